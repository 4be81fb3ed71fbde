"""Last changes to the private copies of meshes, without which an exporter would show their materials wrongly."""

from typing import Any

import bmesh
import numpy as np
from bpy.types import Material, Mesh, Object

from .. import compat, meshes
from ..materials import has_normal_map, nodes_of


def allow_tangents(copy: Object, mesh: Mesh) -> None:
    """Blender works out none for a mesh that has a face of more than four corners."""
    if not any(has_normal_map(each) for each in meshes.shown_materials(copy) if each):
        return
    if copy.modifiers:
        modifier: Any = copy.modifiers.new("WallSlice", "TRIANGULATE")
        modifier.min_vertices = 5
        compat.keep_custom_normals(modifier)
    elif (_sizes(mesh) > 4).any():
        with meshes.editing(mesh, mesh) as work:
            ngons: Any = [face for face in work.faces if len(face.verts) > 4]
            bmesh.ops.triangulate(work, faces=ngons)


def whiten_unpainted(copy: Object, mesh: Mesh) -> None:
    """In glTF, vertex colours that one material of a mesh uses tint all its others too."""
    layer = mesh.color_attributes.get(mesh.color_attributes.default_color_name)
    is_painted = np.array([_is_painted(each) for each in meshes.shown_materials(copy)] if layer else [], bool)
    if not layer or is_painted.all() or not is_painted.any():
        return
    name, colors = layer.name, meshes.attribute_values(mesh, layer.name, np.zeros(0))
    if layer.domain == "POINT":
        colors = colors[meshes.corners_of(mesh)]
        mesh.color_attributes.remove(layer)
    colors[np.repeat(~is_painted.take(meshes.materials_of(mesh), mode="clip"), _sizes(mesh))] = 1
    meshes.store(mesh, name, "FLOAT_COLOR", "CORNER", colors)
    mesh.color_attributes.default_color_name = name


def _is_painted(material: Material | None) -> bool:
    return any(node.type in ("VERTEX_COLOR", "ATTRIBUTE") and node.outputs[0].is_linked for node in nodes_of(material))


def _sizes(mesh: Mesh) -> np.ndarray:
    return meshes.values(mesh.polygons, "loop_total", 1, np.int32)
