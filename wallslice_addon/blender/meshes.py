"""Surfaces to meshes and back, in whole arrays."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..geometry.surface import Surface, next_corners
from .scratch import free_name

_MADE = "wallslice_made"
_LAYERS = ("position", "material_index", "sharp_face", "UVMap")


def new_mesh(name: str) -> Any:
    return bpy.data.meshes.new(free_name(bpy.data.meshes, name))


def _store(mesh: Any, name: str, kind: str, domain: str, field: str, values: np.ndarray) -> None:
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
    attribute.data.foreach_set(field, values.ravel())


def fill(mesh: Any, surface: Surface) -> None:
    """Replaces the mesh's geometry, and keeps its materials."""
    mesh.clear_geometry()
    if len(surface.sizes):
        mesh.vertices.add(len(surface.points))
        mesh.loops.add(len(surface.corners))
        mesh.polygons.add(len(surface.sizes))
        mesh.polygons.foreach_set("loop_start", surface.starts)
        _store(mesh, "position", "FLOAT_VECTOR", "POINT", "vector", surface.points.astype(np.float32, copy=False))
        _store(mesh, ".corner_vert", "INT", "CORNER", "value", surface.corners.astype(np.int32, copy=False))
        _store(mesh, "material_index", "INT", "FACE", "value", surface.slots.astype(np.int32, copy=False))
        _store(mesh, "sharp_face", "BOOLEAN", "FACE", "value", ~surface.smooth)
        if len(surface.uvs):
            _store(mesh, "UVMap", "FLOAT2", "CORNER", "vector", surface.uvs.astype(np.float32, copy=False))
            mesh.uv_layers.active_index = 0
            mesh.uv_layers[0].active_render = True
        if len(surface.points) == len(surface.corners):  # no shared points: spare Blender the search for edges
            mesh.edges.add(len(surface.corners))
            ends = np.stack([surface.corners, surface.corners[next_corners(surface.sizes)]], 1, dtype=np.int32)
            _store(mesh, ".edge_verts", "INT32_2D", "EDGE", "value", ends)
            _store(mesh, ".corner_edge", "INT", "CORNER", "value", np.arange(len(ends), dtype=np.int32))
    mesh.update(calc_edges=not mesh.edges)
    if surface.normals is not None:
        mesh.normals_split_custom_set(surface.normals.tolist())


def compact_slots(surface: Surface) -> tuple[Surface, list[int]]:
    """The surface with its materials numbered from 0, and the number that each had."""
    used = np.flatnonzero(np.bincount(surface.slots))
    return replace(surface, slots=np.searchsorted(used, surface.slots)), used.tolist()


def set_materials(mesh: Any, materials: list[Any]) -> None:
    """Without `materials.clear()`, which would also reset every face's slot."""
    for index, material in enumerate(materials):
        if index == len(mesh.materials):
            mesh.materials.append(material)
        elif mesh.materials[index] != material:
            mesh.materials[index] = material
    while len(mesh.materials) > len(materials):
        mesh.materials.pop()


def mesh_of(name: str, surface: Surface, material: Callable[[int], Any]) -> Any:
    mesh = new_mesh(name)
    surface, slots = compact_slots(surface)
    set_materials(mesh, [material(slot) for slot in slots])
    fill(mesh, surface)
    return mesh


def values(items: Any, field: str, width: int, dtype: Any = np.float32) -> np.ndarray:
    array = np.empty(len(items) * width, dtype)
    items.foreach_get(field, array)
    return array.reshape(-1, width) if width > 1 else array


def points_of(mesh: Any) -> np.ndarray:
    return values(mesh.attributes["position"].data, "vector", 3) if len(mesh.vertices) else np.zeros((0, 3))


def _uvs(mesh: Any) -> np.ndarray:
    layer = next((layer for layer in mesh.uv_layers if layer.active_render), None)
    return values(layer.uv, "vector", 2) if layer else np.zeros((len(mesh.loops), 2), np.float32)


def _slots(mesh: Any) -> np.ndarray:
    slots = mesh.attributes.get("material_index")
    return values(slots.data, "value", 1, np.int32) if slots else np.zeros(len(mesh.polygons), np.int32)


def triangles_of(mesh: Any) -> Surface:
    """With the mesh's own normals, if any face of it is smooth."""
    loops = values(mesh.loop_triangles, "loops", 3, np.int32).ravel()
    faces = values(mesh.loop_triangles, "polygon_index", 1, np.int32)
    smooth = values(mesh.polygons, "use_smooth", 1, bool)[faces]
    has_normals = smooth.any() or mesh.has_custom_normals
    return Surface(
        points_of(mesh).astype(float),
        values(mesh.loops, "vertex_index", 1, np.int32)[loops],
        _uvs(mesh)[loops],
        np.full(len(faces), 3, np.int32),
        _slots(mesh)[faces],
        smooth,
        values(mesh.corner_normals, "vector", 3)[loops] if has_normals else None,
    )


def fingerprint(mesh: Any) -> str:
    """Changes with the shape, the UVs, the faces' materials and shading, and any added layer."""
    sharp = mesh.attributes.get("sharp_face")
    flat = values(sharp.data, "value", 1, bool) if sharp else np.zeros(len(mesh.polygons), bool)
    added = [each for each in mesh.attributes if each.name[0] != "." and each.name not in _LAYERS]
    counts = [len(mesh.loops), len(added), mesh.has_custom_normals]
    digest = 0
    for array in (points_of(mesh), _uvs(mesh), _slots(mesh), flat, np.array(counts, np.int32)):
        digest = zlib.crc32(array.data, digest)
    return f"{digest:08x}"


def mark_as_ours(mesh: Any) -> None:
    mesh[_MADE] = fingerprint(mesh)


def was_ours(mesh: Any) -> bool:
    return _MADE in mesh


def is_edited(mesh: Any) -> bool:
    """Whether anyone but us has had a hand in this mesh."""
    return bool(mesh.is_editmode or mesh.shape_keys or mesh.get(_MADE) != fingerprint(mesh))


def uv_edges(mesh: Any) -> tuple[np.ndarray, np.ndarray]:
    """The two ends of every face's edges in UV space, and each edge's material slot."""
    sizes = values(mesh.polygons, "loop_total", 1, np.int32)
    uvs = _uvs(mesh)
    return np.stack([uvs, uvs[next_corners(sizes)]], 1), np.repeat(_slots(mesh), sizes)
