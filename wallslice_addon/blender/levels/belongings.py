"""The artist's objects in a level: which stand in a region, and how they are carried and copied."""

import math
from collections.abc import Container, Iterator, Sequence

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...maps.regions import Motion
from ...maps.tilemap import NONE, Cell, Region, TileMap
from .. import fingerprints
from ..names import CHILD, LAMP, MARKER
from ..ownership import from_root, set_aside
from .parts import Parts

FLIP = Matrix.Diagonal((-1, 1, 1, 1))  # swaps an object's own left and right
_RESTING = 0.1  # tiles between a prop's foot and the floor
_FOLDER_SPREAD = 1.0  # tiles; an empty with children further off than this only keeps things in order


def motion_matrix(motion: Motion, pitch: float) -> Matrix:
    """In the space of the level's root, where y is to the north."""
    to_cells, matrix = np.diag([1, -1]), np.eye(4)
    matrix[:2, :2] = to_cells @ motion.linear @ to_cells
    matrix[:2, 3] = to_cells @ motion.points(np.zeros(2)) * pitch
    return Matrix(matrix.tolist())


def _middle(subject: Object) -> Vector:
    """Of what it shows, in its own space. Its origin may be anywhere."""
    return Vector(np.mean(np.array(subject.bound_box), axis=0).tolist())


def own_flip(subject: Object) -> Matrix:
    return Matrix.Translation((2 * _middle(subject).x, 0, 0)) @ FLIP


def props_in(region: Region, parts: Parts, pitch: float) -> list[Object]:
    """Without their children, and without those of markers."""
    found = []
    for prop in _props_under(parts.root, parts, {each.block: key for key, each in parts.held.items()}, pitch):
        x, y, _ = (from_root(parts.root, prop) @ _middle(prop) / pitch)[:]
        if region.holds(np.array(x), np.array(-y)):
            found.append(prop)
    return found


def follow_floors(parts: Parts, before: TileMap, after: TileMap, pitch: float, unit: float) -> None:
    """Props that rest on a floor rise or sink with it. `unit` is the metres in one of the scene's."""
    for prop in props_in(before.region, parts, pitch):
        matrix = from_root(parts.root, prop)
        x, y, _ = (matrix @ _middle(prop) / pitch)[:]
        old, new = (_floor_height(each, (math.floor(x), math.floor(-y))) for each in (before, after))
        if old is None or new is None or old == new:
            continue
        foot = min((matrix @ Vector(corner)).z for corner in np.array(prop.bound_box).tolist())
        if abs(foot - old / unit) <= _RESTING * pitch:
            carry(prop, Matrix.Translation((0, 0, (new - old) / unit)), Matrix(), parts.root)


def _floor_height(tile_map: TileMap, cell: Cell) -> float | None:
    floor = tile_map.floors.flat[tile_map.place_of(cell)] if tile_map.tile_at(*cell) else NONE
    return None if floor == NONE else tile_map.tiles[floor].height


def _props_under(parent: Object, parts: Parts, keys: dict[Object, str], pitch: float) -> Iterator[Object]:
    for child in parts.census.children[parent]:
        if keys.get(child, "").startswith((MARKER, LAMP, CHILD)) or child not in parts.census.placed:
            continue
        if child in keys or _is_folder(child, parts, pitch):
            yield from _props_under(child, parts, keys, pitch)
        elif not _is_set_aside(child):
            yield child


def _is_folder(subject: Object, parts: Parts, pitch: float) -> bool:
    if subject.type != "EMPTY" or subject.is_instancer or subject.animation_data:
        return False
    here = from_root(parts.root, subject).translation
    places = (from_root(parts.root, each) @ _middle(each) for each in parts.census.descendants(subject))
    return any((place - here).xy.length > _FOLDER_SPREAD * pitch for place in places)


def _is_set_aside(subject: Object) -> bool:
    return subject.hide_viewport and subject.hide_render and "(edited)" in subject.name


def carry(subject: Object, change: Matrix, flip: Matrix, root: Object) -> None:
    """`change` is in the root's space. If that mirrors, so does `flip` in its own, which keeps its faces outside."""
    parent = from_root(root, subject.parent) if subject.parent else root.matrix_world.inverted_safe()
    if subject.parent and (subject.animation_data or subject.matrix_basis.is_negative):
        # Its channels stay as they are, so the whole of a keyframed path goes along.
        subject.matrix_parent_inverse = parent.inverted_safe() @ change @ parent @ subject.matrix_parent_inverse
        if change.is_negative:
            subject.delta_scale.x *= -1
        return
    above = parent @ subject.matrix_parent_inverse if subject.parent else parent
    local = above.inverted_safe() @ change @ above
    if change.to_3x3() == Matrix.Identity(3):
        subject.location += local.translation
    else:
        subject.matrix_basis = local @ subject.matrix_basis @ (flip if change.is_negative else Matrix())


def linked_copies(originals: Sequence[Object], parts: Parts) -> dict[Object, Object]:
    """As Alt+D makes them: a copy has the copy of its parent, and aims at the copy of its target."""
    copies = {each: each.copy() for each in originals}
    homes: dict[Object, list[bpy.types.Collection]] = {each: [] for each in originals}
    for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
        for each in () if collection.library else homes.keys() & collection.objects:
            homes[each].append(collection)
    for original, copy in copies.items():
        for collection in homes[original] or [parts.collection]:
            collection.objects.link(copy)
        if original.parent in copies:
            copy.parent, copy.matrix_parent_inverse = copies[original.parent], original.matrix_parent_inverse
        for user in (*copy.modifiers, *copy.constraints):
            for name in fingerprints.object_settings(user):
                if (target := getattr(user, name)) in copies:
                    setattr(user, name, copies[target])
    return copies


def put_away(prop: Object, parts: Parts, ours: Container[Object]) -> None:
    """With its children."""
    parts.set_aside.append(set_aside(prop))
    for child in parts.census.descendants(prop):
        if child not in ours:
            child.hide_render = child.hide_viewport = True
