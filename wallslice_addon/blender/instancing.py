"""Puts a blueprint into a scene, as children of one root, reusing the objects that are there.

Walls are face instances: one carrier mesh for each piece, with a small square for each wall. That is
hundreds of times as fast as an object for each wall and, unlike Geometry Nodes instances, all of
Blender's exporters keep it. Some exporters also write the carrier and the instanced object, so both are
tiny and lie inside the walls. The floor is a plain mesh.
"""

from typing import Any

import bpy
import numpy as np

from ..engines.model import refuse_many
from ..geometry.door import LINTEL
from ..geometry.stamps import floor_surface
from ..geometry.surface import TURNS, Surface
from ..tiling.placements import DOOR, Batch, batches, centres
from . import meshes
from .blueprint import Blueprint
from .finishes import Finisher, purge_unused
from .markers import place_markers
from .own_kits import weight_of
from .parts import PART, SOURCE, Parts, put
from .scratch import free_name, new_object

# Powers of two, so that the instances' scale comes out as exactly 1.
_SQUARE = 1 / 16
_SHRINK = 1 / 256
_SQUARES = (np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * _SQUARE / 2 @ TURNS).astype(np.float32)
_LAID = "wallslice_laid"


def build(blueprint: Blueprint, root: Any) -> None:
    plan, parts, finisher = blueprint.plan, Parts(root), Finisher()
    for batch, model in _batches(blueprint):
        _instance(blueprint, batch, model, parts, finisher)
    if plan.rules.floor:
        _lay_floor(blueprint, parts, finisher)
    place_markers(plan, parts)
    parts.remove_rest()
    purge_unused()


def make_objects(blueprint: Blueprint, root: Any) -> int:
    """Puts one linked object for each wall and door in place of the instances, and lets go of all the parts."""
    plan, parts = blueprint.plan, Parts(root)
    refuse_many(len(plan.walls), "objects", "split the map first")
    for batch, _ in _batches(blueprint):
        source = parts.source_of(parts.peek(_key(batch)))
        places = (centres(plan, batch.places) + plan.offset) * plan.size
        for cell, place, turns in zip(batch.places.tolist(), places.tolist(), batch.turns.tolist()):
            wall = source.copy()
            wall.name = f"{root.name[:24]} {batch.piece} {cell % plan.map.width},{cell // plan.map.width}"
            wall.parent, wall.location, wall.rotation_euler.z = root, place, turns * np.pi / 2
            wall.scale = source.scale * (plan.size / _SHRINK)
            del wall[PART]
            parts.collection.objects.link(wall)
    parts.release(lambda part: part.instance_type != "FACES")
    parts.remove_rest()
    return len(plan.walls)


def _batches(blueprint: Blueprint) -> list[tuple[Batch, Any]]:
    """Each with the kit's object that it shows; doors have none."""
    pieces = {style: kit.pieces() for style, kit in blueprint.kits.items()}
    return [
        (batch, None if batch.piece == DOOR else pieces[batch.look.style][batch.piece][batch.variant])
        for batch in batches(blueprint.plan, lambda style, piece: list(map(weight_of, pieces[style][piece])))
    ]


def _key(batch: Batch) -> str:
    return repr((*batch.look, batch.piece, batch.variant))


def _instance(blueprint: Blueprint, batch: Batch, model: Any, parts: Parts, finisher: Finisher) -> None:
    plan, kit = blueprint.plan, blueprint.kits[batch.look.style]
    key = _key(batch)
    carrier = parts.take(key)
    if not carrier:
        tile = plan.map.tiles[plan.map.cells.flat[batch.places[0]]]
        carrier = parts.add_mesh(
            key, batch.piece if tile.label in ("wall", DOOR) else f"{tile.label[:16]} {batch.piece}"
        )
        carrier.instance_type, carrier.use_instance_faces_scale = "FACES", True
        carrier.instance_faces_scale = 1 / _SQUARE / _SHRINK
        carrier.show_instancer_for_render = carrier.show_instancer_for_viewport = False

    # An instance stands where the instanced object does, moved by its square's place in the carrier.
    # With the carrier twice as high as the hideout, both lie in the hideout and the wall on the floor.
    hideout = kit.style.rise * (sum(LINTEL) / 2 if batch.piece == DOOR else 0.5)
    places = centres(plan, batch.places)
    first = places[0].copy()
    squares = (places - first - (0, 0, hideout)).astype(np.float32)[:, None] + _SQUARES[batch.turns]
    meshes.fill(carrier.data, Surface.loose(squares, np.zeros((0, 2)), np.zeros(len(squares), np.int32)))
    put(carrier, (first + plan.offset + (0, 0, 2 * hideout)) * plan.size, plan.size)

    finish = batch.look.finish
    mesh = (
        finisher.mesh(model.data, finish, kit.material("top"))
        if model
        else finisher.door(kit.material(DOOR), finish, kit.style.rise)
    )
    source = parts.source_of(carrier)
    if source and (source.modifiers or (model and model.modifiers)):
        bpy.data.objects.remove(source)
        source = None
    source = source or _new_source(carrier, model, mesh, parts)
    if source.data != mesh:
        source.data = mesh
    source.location = (0, 0, -hideout)
    source.scale = kit.stretch(model) * _SHRINK / kit.style.size if model else (_SHRINK,) * 3


def _new_source(carrier: Any, model: Any, mesh: Any, parts: Parts) -> Any:
    name = f"{carrier.name} piece"
    if model and model.modifiers:
        source = model.copy()
        source.name, source.parent, source.rotation_euler = (free_name(bpy.data.objects, name), carrier, (0, 0, 0))
        source.id_properties_clear()
        parts.collection.objects.link(source)
    else:
        source = new_object(name, mesh, parts.collection, carrier)
    source[PART] = SOURCE
    return source


def swapped_materials(floor: Any) -> dict[Any, Any]:
    """Our materials of the floor mesh, with what the artist has put in their place."""
    laid = floor.get(_LAID, {})
    return {laid[str(index)]: now for index, now in enumerate(floor.materials) if now and laid.get(str(index))}


def _lay_floor(blueprint: Blueprint, parts: Parts, finisher: Finisher) -> None:
    plan = blueprint.plan
    surface, slots = meshes.compact_slots(floor_surface(plan, blueprint.own_styles))
    if not slots:
        return
    floor = parts.take("floor")
    if floor and meshes.is_edited(floor.data):
        parts.set_aside(floor)
        floor = None
    floor = floor or parts.add_mesh("floor", "floor")
    ours = [blueprint.material(slot, finisher) for slot in slots]
    swapped = swapped_materials(floor.data)
    meshes.set_materials(floor.data, [swapped.get(material, material) for material in ours])
    floor.data[_LAID] = {str(index): material for index, material in enumerate(ours)}
    meshes.fill(floor.data, surface.scaled(plan.size))
    meshes.mark_as_ours(floor.data)
    put(floor, plan.offset * plan.size, 1)
