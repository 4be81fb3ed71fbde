"""A level's lamps as point lights. One that the artist has moved, changed or deleted stays so."""

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Matrix, Vector

from ..assembly.assembly import Assembly
from ..assembly.lamps import Lamp, lamps
from ..core.color import rgb
from ..maps.tilemap import Cell
from . import fingerprints
from .colors import scene_color
from .marker_edits import cell_of, present
from .marker_objects import model_basis
from .names import LAMP
from .ownership import Holding
from .parts import Parts
from .scratch import free_name


def lamp_name(cell: Cell) -> str:
    return f"lamp_{cell[0]}_{cell[1]}"


def new_lamp(name: str, lamp: Lamp, pitch: float, unit: float) -> Object:
    """In no collection. Light falls off by the scene's units, whatever their length."""
    data: Any = bpy.data.lights.new(name, "POINT")
    data.energy, data.shadow_soft_size = lamp.watts / unit**2, lamp.radius * pitch
    data.color = scene_color(rgb(lamp.color))[:3]
    return bpy.data.objects.new(free_name(bpy.data.objects, name), data)


def show_lamps(assembly: Assembly, parts: Parts, pitch: float, unit: float) -> None:
    """A marker's is its child, and so follows it."""
    wanted = _wanted(assembly, parts, pitch)
    recipes = {
        key: fingerprints.of_values(lamp.watts, lamp.color, lamp.radius, pitch, unit)
        for key, (lamp, _, _) in wanted.items()
    }

    def is_unwanted(key: str, holding: Holding) -> bool:
        if not key.startswith(LAMP):
            return False
        if key not in wanted:
            return True
        is_deleted = holding.block not in parts.census.placed
        return holding.details["recipe"] != recipes[key] and not is_deleted and not holding.is_touched()

    parts.release(is_unwanted)
    for key, (lamp, parent, place) in wanted.items():
        if key in parts.held:
            _follow(parts.held[key], place)
            continue
        light = new_lamp(lamp_name(lamp.cell), lamp, pitch, unit)
        parts.collection.objects.link(light)
        light.location = place
        details = {"recipe": recipes[key], "place": place[:], "pose": fingerprints.of_pose(light)}
        parts.add(key, light, parent).details = details | {"data": fingerprints.of_data(light)}


def _wanted(assembly: Assembly, parts: Parts, pitch: float) -> Mapping[str, tuple[Lamp, Object, Vector]]:
    """By key, each with its parent and its place under that."""
    found = lamps(assembly)
    markers = {cell_of(each): (key, each) for key, each in present(parts.held).items()} if found else {}
    wanted = {}
    for lamp in found:
        if lamp.cell not in markers:
            wanted[f"{LAMP}{lamp.cell[0]} {lamp.cell[1]}"] = lamp, parts.root, Vector(lamp.place * pitch)
            continue
        key, marker = markers[lamp.cell]
        has_copy = marker.details.get("has_own_children") and any(
            each.type == "LIGHT" for each in parts.census.children[marker.block]
        )
        if LAMP + key in parts.held or not has_copy:  # a duplicate may have come with its lamp
            wanted[LAMP + key] = lamp, marker.block, model_basis(marker).inverted_safe() @ Vector(lamp.offset * pitch)
    return wanted


def _follow(holding: Holding, place: Vector) -> None:
    """Whatever the artist has added to its place stays."""
    step = place - Vector(holding.details["place"])
    if step.length > 1e-6:
        holding.block.location += step
        holding.details |= {"place": place[:], "pose": fingerprints.rounded(Matrix.Translation(place))}
