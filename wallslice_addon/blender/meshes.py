"""Surfaces to meshes and back, in whole arrays."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import Any, cast

import bpy
import bmesh
import numpy as np
from bmesh.types import BMesh
from bpy.types import Material, Mesh, MeshUVLoopLayer, Object

from ..geometry.surface import NORMALS, Attribute, Surface, next_corners
from .access import mesh_in
from .scratch import free_name, inside

MAIN_UVS = "UVMap"
SOLIDS = ("MESH", "CURVE", "SURFACE", "FONT")  # the types of object that have faces
# By Blender's type of attribute: the field that holds its values, how many there are, and their type.
FIELDS: dict[str, tuple[str, int, type]] = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, bool),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
}
_TYPES = {"uv": "FLOAT2", "color": "FLOAT_COLOR", "vector": "FLOAT_VECTOR", "value": "FLOAT"}
_HOLDS: dict[int, Any] = {1: "value", 2: "uv", 3: "vector", 4: "color"}  # by width
_NORMALS = "wallslice_normals"
_BUILT_IN = ("position", "material_index", "sharp_face", "custom_normal")


def new_mesh(name: str) -> Mesh:
    return bpy.data.meshes.new(free_name(bpy.data.meshes, name))


def store(mesh: Mesh, name: str, data_type: Any, domain: Any, array: np.ndarray) -> None:
    field, _, dtype = FIELDS.get(data_type, ("value", 2, np.int32))
    attribute: Any = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, domain)
    attribute.data.foreach_set(field, array.astype(dtype, copy=False).ravel())


def fill(mesh: Mesh, surface: Surface) -> None:
    """Replaces the mesh's geometry, and keeps its materials."""
    mesh.clear_geometry()
    mesh.vertices.add(len(surface.points))
    if len(surface.points):
        store(mesh, "position", "FLOAT_VECTOR", "POINT", surface.points)
    if len(surface.sizes):
        _fill_faces(mesh, surface)
    mesh.update(calc_edges=not mesh.edges)
    if NORMALS in surface.attributes:
        _set_normals(mesh, surface.attributes[NORMALS])


def _set_normals(mesh: Mesh, normals: np.ndarray) -> None:
    """As tuples, since so many small lists would keep Python's garbage collector busy."""
    mesh.normals_split_custom_set(cast(Any, list(zip(*normals.T.tolist()))))


def _fill_faces(mesh: Mesh, surface: Surface) -> None:
    mesh.loops.add(len(surface.corners))
    mesh.polygons.add(len(surface.sizes))
    mesh.polygons.foreach_set("loop_start", surface.starts)
    store(mesh, ".corner_vert", "INT", "CORNER", surface.corners)
    store(mesh, "material_index", "INT", "FACE", surface.materials)
    store(mesh, "sharp_face", "BOOLEAN", "FACE", ~surface.smooth)
    if len(surface.uvs):
        store(mesh, free_name([each.name for each in surface.attributes], MAIN_UVS), "FLOAT2", "CORNER", surface.uvs)
        mesh.uv_layers.active_index = 0
        mesh.uv_layers[0].active_render = True
    for attribute, array in surface.attributes.items():
        if attribute != NORMALS and attribute.name not in mesh.attributes:
            store(mesh, attribute.name, _TYPES[attribute.holds], "CORNER", array)
    if len(mesh.color_attributes):
        mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0
    if len(surface.points) == len(surface.corners):  # no shared points: spare Blender the search for edges
        mesh.edges.add(len(surface.corners))
        ends = np.stack([surface.corners, surface.corners[next_corners(surface.sizes)]], 1, dtype=np.int32)
        store(mesh, ".edge_verts", "INT32_2D", "EDGE", ends)
        store(mesh, ".corner_edge", "INT", "CORNER", np.arange(len(ends), dtype=np.int32))


def compact_materials(surface: Surface) -> tuple[Surface, list[int]]:
    """The surface with its materials numbered from 0, and the number that each had."""
    used = np.flatnonzero(np.bincount(surface.materials))
    return replace(surface, materials=np.searchsorted(used, surface.materials)), used.tolist()


def set_materials(mesh: Mesh, materials: Sequence[Material | None]) -> None:
    """Without `materials.clear()`, which would also reset every face's slot."""
    for index, material in enumerate(materials):
        if index == len(mesh.materials):
            mesh.materials.append(material)
        elif mesh.materials[index] != material:
            mesh.materials[index] = material
    while len(mesh.materials) > len(materials):
        mesh.materials.pop()


def shown_materials(mesh_object: Object) -> list[Material | None]:
    """Whether they are linked to the object or to its mesh."""
    return [slot.material for slot in mesh_object.material_slots]


def mesh_of(name: str, surface: Surface, material: Callable[[int], Material | None]) -> Mesh:
    mesh = new_mesh(name)
    surface, numbers = compact_materials(surface)
    set_materials(mesh, [material(number) for number in numbers])
    fill(mesh, surface)
    return mesh


def values(items: Any, field: str, width: int, dtype: Any = np.float32) -> np.ndarray:
    array = np.empty(len(items) * width, dtype)
    items.foreach_get(field, array)
    return array.reshape(-1, width) if width > 1 else array


def attribute_values(mesh: Mesh, name: str, missing: np.ndarray) -> np.ndarray:
    attribute: Any = mesh.attributes.get(name)
    return values(attribute.data, *FIELDS[attribute.data_type]) if attribute else missing


def points_of(mesh: Mesh) -> np.ndarray:
    return attribute_values(mesh, "position", np.zeros((0, 3), np.float32))


def corners_of(mesh: Mesh) -> np.ndarray:
    return attribute_values(mesh, ".corner_vert", np.zeros(0, np.int32))


def materials_of(mesh: Mesh) -> np.ndarray:
    return attribute_values(mesh, "material_index", np.zeros(len(mesh.polygons), np.int32))


def flat_faces(mesh: Mesh) -> np.ndarray:
    return attribute_values(mesh, "sharp_face", np.zeros(len(mesh.polygons), bool))


def main_uv_layer(mesh: Mesh) -> MeshUVLoopLayer | None:
    return next((layer for layer in mesh.uv_layers if layer.active_render), None)


def uvs_of(mesh: Mesh) -> np.ndarray:
    layer = main_uv_layer(mesh)
    return values(layer.uv, "vector", 2) if layer else np.zeros((len(mesh.loops), 2), np.float32)


def further_attributes(mesh: Mesh) -> Iterator[Any]:
    """All that someone has added to it, with the colours that renders use first."""
    main = main_uv_layer(mesh)
    skipped = (*_BUILT_IN, main.name if main else "")
    found = [each for each in mesh.attributes if each.name not in skipped and not each.name.startswith(".")]
    yield from sorted(found, key=lambda each: each.name != mesh.color_attributes.default_color_name)


def triangles_of(mesh: Mesh) -> Surface:
    """With all that it has at its points, corners and faces, and its normals if they are not the faces' own."""
    loops = values(mesh.loop_triangles, "loops", 3, np.int32).ravel()
    faces = values(mesh.loop_triangles, "polygon_index", 1, np.int32)
    corners, smooth = corners_of(mesh)[loops], ~flat_faces(mesh)[faces]
    attributes = {}
    if smooth.any() or mesh.has_custom_normals:
        attributes[NORMALS] = values(mesh.corner_normals, "vector", 3)[loops]
    by_domain = {"POINT": corners, "CORNER": loops, "FACE": np.repeat(faces, 3)}
    for each in further_attributes(mesh):
        if each.domain in by_domain and each.data_type in FIELDS:
            field, width, dtype = FIELDS[each.data_type]
            array = values(each.data, field, width, dtype).reshape(-1, width).astype(np.float32)
            attributes[Attribute(each.name, _HOLDS[width])] = array[by_domain[each.domain]]
    points, sizes = points_of(mesh).astype(float), np.full(len(faces), 3, np.int32)
    return Surface(points, corners, uvs_of(mesh)[loops], sizes, materials_of(mesh)[faces], smooth, attributes)


def evaluated_mesh(original: Object) -> Mesh:
    """A new mesh with the object's modifiers and shape keys applied, and the materials that it shows."""
    if original.mode == "EDIT":
        original.update_from_editmode()
    if original.modifiers or mesh_in(original).shape_keys:
        scene, visible = bpy.data.scenes.new("WallSlice"), original.copy()
        visible.hide_viewport = False
        scene.collection.objects.link(visible)
        helpers = [_realize_instances(visible)] if has_geometry_nodes(original) else []
        with inside(scene):
            graph = bpy.context.evaluated_depsgraph_get()
            evaluated = visible.evaluated_get(graph)
            mesh = bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=graph)
        bpy.data.batch_remove([scene, visible, *helpers])
    else:
        mesh = mesh_in(original).copy()
    for index, slot in enumerate(original.material_slots):
        if slot.link == "OBJECT" and index < len(mesh.materials):
            mesh.materials[index] = slot.material
    return mesh


def seen_surface(mesh_object: Object) -> tuple[Surface, list[Material | None]]:
    """Its triangles as they are seen, modifiers and all, and the materials that they number."""
    mesh = evaluated_mesh(mesh_object)
    surface, shown = triangles_of(mesh), list(mesh.materials) or [None]
    bpy.data.meshes.remove(mesh)
    return replace(surface, materials=np.minimum(surface.materials, len(shown) - 1)), shown


def has_geometry_nodes(subject: Object) -> bool:
    return any(each.type == "NODES" for each in subject.modifiers)


def _realize_instances(subject: Object) -> Any:
    """Or what Geometry Nodes scatter would be no part of the mesh. Returns the node group that does it."""
    tree: Any = bpy.data.node_groups.new("WallSlice", cast(Any, "GeometryNodeTree"))
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    chain = [tree.nodes.new(kind) for kind in ("NodeGroupInput", "GeometryNodeRealizeInstances", "NodeGroupOutput")]
    for before, after in pairwise(chain):
        tree.links.new(before.outputs[0], after.inputs[0])
    cast(Any, subject.modifiers.new("WallSlice", "NODES")).node_group = tree
    return tree


@contextmanager
def editing(source: Mesh, target: Mesh) -> Iterator[BMesh]:
    """Fills `target` with `source` as it is edited meanwhile. A face that stays keeps its shading."""
    work = bmesh.new()
    work.from_mesh(source)
    has_normals = source.has_custom_normals or not flat_faces(source).all()
    if has_normals:  # as a plain layer, which is interpolated where a face is cut
        layers: Any = work.loops.layers
        layer = layers.float_vector.new(_NORMALS)
        loops: Any = (loop for face in work.faces for loop in face.loops)
        for loop, normal in zip(loops, values(source.corner_normals, "vector", 3).tolist()):
            loop[layer] = normal
    yield work
    work.to_mesh(target)
    work.free()
    if has_normals and _NORMALS in target.attributes:
        normals = attribute_values(target, _NORMALS, np.zeros((0, 3)))
        target.attributes.remove(target.attributes[_NORMALS])
        _set_normals(target, normals)
    target.update()


def uv_edges(mesh: Mesh) -> tuple[np.ndarray, np.ndarray]:
    """The two ends of every face's edges in UV space, and each edge's material slot."""
    sizes = values(mesh.polygons, "loop_total", 1, np.int32)
    uvs = uvs_of(mesh)
    return np.stack([uvs, uvs[next_corners(sizes)]], 1), np.repeat(materials_of(mesh), sizes)
