"""Has Cycles bake one channel of a material into an array. Use it inside a scratch."""

from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Material
from mathutils import Matrix

from ...core.errors import WallSliceError
from ...geometry.atlas import MARGIN, Atlas
from ...geometry.surface import Attribute, Surface, flat
from .. import compat, images, meshes
from ..node_graphs import add_node, all_nodes, feed, reroute, unlink
from ..scratch import inside, new_object
from .origins import GENERATED, OBJECT

_TARGET = Attribute("wallslice_target", "uv")


class Canvas(NamedTuple):
    surface: Surface
    matrix: Matrix  # to the world
    atlas: Atlas


def swatch(material: Material, is_normal: bool, size: tuple[int, int], lengths: tuple[float, float]) -> np.ndarray:
    """One repeat of its images, on a rectangle with sides of these lengths, which only bump depends on."""
    for node in all_nodes(material.node_tree):
        if node.type == "TEX_IMAGE":
            unlink(node.inputs["Vector"])
    square = Surface.of([flat([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])])
    return bake(material, is_normal, Canvas(square, Matrix.Diagonal((*lengths, 1, 1)), Atlas(square.uvs, size, 0)))


def bake(material: Material, is_normal: bool, canvas: Canvas) -> np.ndarray:
    """What it emits, or its normals in the atlas's tangent space, top row first. It changes the material."""
    surface, matrix, atlas = canvas
    _use_layers_of(surface, material)
    scene: Any = bpy.data.scenes.new("WallSlice")
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = compat.ENGINES["cycles"], 1, False
    attributes = {**surface.attributes, _TARGET: atlas.uvs}
    surface = replace(surface, materials=np.zeros_like(surface.materials), attributes=attributes)
    mesh = meshes.mesh_of("WallSlice", surface, lambda number: material)
    mesh.uv_layers.active = mesh.uv_layers[_TARGET.name]
    subject = new_object("WallSlice", mesh, scene.collection)
    subject.matrix_basis = matrix

    image = bpy.data.images.new("WallSlice", *atlas.size, alpha=True, float_buffer=True, is_data=True)
    image.generated_color = (0, 0, 0, 0)
    nodes: Any = compat.node_tree(material).nodes
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image, nodes.active.select = image, True
    material.cycles.emission_sampling = "NONE"  # type: ignore[union-attr]
    kind: Any = "NORMAL" if is_normal else "EMIT"
    with inside(scene, subject):
        scene.view_layers[0].update()
        try:
            bpy.ops.object.bake(type=kind, margin=MARGIN, margin_type="EXTEND", use_clear=False)
        except RuntimeError as error:
            raise WallSliceError(f"Blender could not bake a material: {str(error).strip()}") from None
    floats = images.floats_of(image)
    bpy.data.batch_remove([scene, subject, mesh, image])
    is_baked = floats[..., 3:] > 0
    if is_baked.any() and not is_baked.all():  # or the space between the islands would darken them from afar
        np.copyto(floats, floats.mean((0, 1), float, where=is_baked), "same_kind", where=~is_baked)
    return floats[..., :3]


def _use_layers_of(surface: Surface, material: Material) -> None:
    """The surface holds many objects, so their own coordinates are attributes of it."""
    names = {each.name for each in surface.attributes}
    for node in all_nodes(material.node_tree):
        if (
            node.type in ("NORMAL_MAP", "UVMAP") and node.uv_map not in names
        ):  # the main UVs, by the name that they once had
            node.uv_map = ""
        if OBJECT not in surface.attributes:
            continue
        if node.type == "TEX_COORD":
            reroute(node.outputs["Generated"], _coordinates(node, GENERATED))
            if not node.object:
                reroute(node.outputs["Object"], _coordinates(node, OBJECT))
        elif node.type.startswith("TEX_") and node.type not in ("TEX_IMAGE", "TEX_WHITE_NOISE"):
            vector = node.inputs.get("Vector")
            if vector and not vector.is_linked:
                feed(vector, _coordinates(node, GENERATED))


def _coordinates(beside: Any, attribute: Attribute) -> Any:
    return add_node(beside, "ShaderNodeAttribute", attribute_name=attribute.name).node.outputs["Vector"]
