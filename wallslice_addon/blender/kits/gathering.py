"""Reads an artist's objects as one surface, as they are seen: with children, instances and modifiers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Material, Object
from mathutils import Matrix

from ...geometry.surface import Surface
from ...geometry.weld import Triangles
from .. import meshes
from ..ownership import world_matrix
from ..scratch import inside
from .kit_labels import is_hull

_CONVERTED = ("CURVE", "SURFACE", "FONT")


class Art(NamedTuple):
    surface: Surface
    materials: list[Material | None]


def family_of(root: Object) -> list[Object]:
    return [root, *root.children_recursive]


def shown_parts(objects: Sequence[Object]) -> list[Object]:
    """Without collision hulls, coarser levels of detail and helpers. If the first is hidden, all were put away."""
    parts = [each for each in objects if _has_faces(each)]
    parts = [each for each in parts if not (is_hull(each) or re.search(r"(?i)_LOD[1-9]", each.name))] or parts
    parts = [each for each in parts if each.display_type not in ("WIRE", "BOUNDS")] or parts
    is_put_away = bool(objects) and objects[0].hide_render and bool(objects[0].children)
    return [each for each in parts if is_put_away or not each.hide_render] or parts


def loose_children(piece: Object) -> list[Object]:
    """Those that are part of its look."""
    return [each for each in shown_parts(family_of(piece)) if each != piece]


def _has_faces(candidate: Object) -> bool:
    return candidate.type in ("MESH", *_CONVERTED) or (
        candidate.instance_type == "COLLECTION" and bool(candidate.instance_collection)
    )


def gathered(parts: Iterable[Object], frame: Matrix | None = None) -> Art:
    """Where they stand in the world, or as seen from `frame`."""
    found, materials = [Triangles.of(Surface.of([]))], list[Material | None]()
    for part, matrix in _placed(parts, frame.inverted_safe() if frame else Matrix()):
        surface, shown = meshes.seen_surface(part) if part.type == "MESH" else _converted(part)
        used = [shown[number] for number in np.unique(surface.materials)]
        materials += [material for material in dict.fromkeys(used) if material not in materials]
        numbers = np.array([materials.index(material) if material in used else 0 for material in shown])
        rows = np.array(matrix).T
        surface = replace(surface, materials=numbers[surface.materials]).transformed(rows[:3, :3]).moved(rows[3, :3])
        found.append(Triangles.of(surface))
    return Art(Triangles.joined(found).loose(), materials)


def _placed(parts: Iterable[Object], above: Matrix) -> Iterator[tuple[Object, Matrix]]:
    for part in parts:
        matrix = above @ world_matrix(part)
        if part.instance_type != "COLLECTION":
            yield part, matrix
        elif collection := part.instance_collection:
            offset = Matrix.Translation(-collection.instance_offset)
            yield from _placed(shown_parts(list(collection.all_objects)), matrix @ offset)


def _converted(curve: Object) -> tuple[Surface, list[Material | None]]:
    scene, visible = bpy.data.scenes.new("WallSlice"), curve.copy()
    visible.hide_viewport = False
    scene.collection.objects.link(visible)
    with inside(scene):
        mesh = bpy.data.meshes.new_from_object(visible.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    surface, shown = meshes.triangles_of(mesh), meshes.shown_materials(curve) or [None]
    bpy.data.batch_remove([scene, visible, mesh])
    return replace(surface, materials=np.minimum(surface.materials, len(shown) - 1)), shown
