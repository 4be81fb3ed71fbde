"""Markers in a scene: named empties, or instances of an object or a collection."""

from typing import Any

import bpy
import numpy as np

from ..tiling.placements import Markers, centres, markers
from ..tiling.plan import Plan
from .parts import PART, SOURCE, Parts
from .scratch import free_name, new_object

MAX_OBJECTS = 1000  # of one kind; more become the points of one mesh
_MAX_LABELS = 20
PLACED = "wallslice_placed"


def shown_by(name: str) -> Any:
    return bpy.data.collections.get(name) or bpy.data.objects.get(name)


def new_marker(name: str, shows: str, collection: Any, size: float, is_object: bool = False) -> Any:
    model = bpy.data.objects[shows] if is_object else shown_by(shows)
    if isinstance(model, bpy.types.Object):
        marker: Any = model.copy()
        marker.name, marker.parent = free_name(bpy.data.objects, name), None
        marker.hide_render = marker.hide_viewport = False
        collection.objects.link(marker)
        return marker
    marker = new_object(name, None, collection)
    marker.empty_display_type, marker.empty_display_size = "SINGLE_ARROW", 0.8 * size
    if model and collection != model and collection not in model.children_recursive:
        marker.instance_type, marker.instance_collection = "COLLECTION", model
    return marker


def place_markers(plan: Plan, parts: Parts) -> None:
    for group in markers(plan):
        places = (centres(plan, group.places) + plan.offset) * plan.size
        shows = group.tile.object if shown_by(group.tile.object) else ""
        if len(places) > MAX_OBJECTS:
            _place_points(group, shows, places, parts, plan.size)
            continue
        for name, place in zip(group.names(), places.tolist()):
            key = repr((group.tile.label, shows, round(place[0] / plan.size, 1), round(place[1] / plan.size, 1)))
            if not (marker := parts.take(key)):
                marker = parts.claim(key, new_marker(name, shows, parts.collection, plan.size))
                marker.show_name = not shows and len(places) <= _MAX_LABELS
            if list(marker.get(PLACED, ())) != place:  # otherwise leave it where the artist nudged it
                marker.location = marker[PLACED] = place


def _place_points(group: Markers, shows: str, places: np.ndarray, parts: Parts, size: float) -> None:
    key = repr((group.tile.label, shows))
    cloud = parts.take(key)
    if not cloud:
        cloud = parts.add_mesh(key, group.tile.label)
        if shows:
            cloud.instance_type = "VERTS"
            source = new_marker(group.tile.label, shows, parts.collection, size)
            source[PART], source.parent, source.location = SOURCE, cloud, (0, 0, 0)
    cloud.location = places[0]
    cloud.data.clear_geometry()
    cloud.data.vertices.add(len(places))
    cloud.data.vertices.foreach_set("co", (places - places[0]).astype(np.float32).ravel())
    cloud.data.update()
