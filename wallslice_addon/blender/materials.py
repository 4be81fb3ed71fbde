"""Making materials from their specs, and reading what an artist's are made of."""

from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import bpy
from bpy.types import Image, Material, Node, NodeSocket, NodeTree, ShaderNodeGroup, ShaderNodeTexImage

from ..art import flat
from ..core import png
from ..core.color import rgb
from ..core.files import note_input
from ..styles.materials import MaterialSpec, Texture
from . import compat, images
from .colors import scene_color
from .scratch import free_name

_SHADERS = ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION")
_MATTE = {"Specular IOR Level": 0.0, "Roughness": 1.0, "Metallic": 0.0, "Alpha": 1.0}
# Nodes whose result does not depend on where in the level a face is.
_PLACELESS = (*_SHADERS, "OUTPUT_MATERIAL", "TEX_IMAGE", "NORMAL_MAP", "RGB", "VALUE", "FRAME", "REROUTE")


def nodes_of(material: Material | None) -> list[Node]:
    return list(material.node_tree.nodes) if material and material.node_tree else []


def shader_of(material: Material | None) -> Node | None:
    """The node whose first input is the material's base colour, if it has one."""
    return next((node for node in nodes_of(material) if node.type in _SHADERS and node.outputs[0].is_linked), None)


def feeder(socket: NodeSocket) -> NodeSocket | None:
    links: Any = socket.links if socket.is_linked else ()
    return links[0].from_socket if links else None


def set_value(socket: NodeSocket, value: object) -> None:
    cast(Any, socket).default_value = value


def value_of(socket: NodeSocket) -> Any:
    return cast(Any, socket).default_value


def texture_node(material: Material | None) -> ShaderNodeTexImage | None:
    """The image node that feeds the base colour directly, if one does."""
    shader = shader_of(material)
    source = feeder(shader.inputs[0]) if shader else None
    return source.node if source and isinstance(source.node, ShaderNodeTexImage) and source.node.image else None


def base_image(material: Material | None) -> Image | None:
    node = texture_node(material)
    return node.image if node else None


def image_nodes(material: Material) -> list[ShaderNodeTexImage]:
    return [node for node in nodes_of(material) if isinstance(node, ShaderNodeTexImage) and node.image]


def note_images(tree: NodeTree | None) -> None:
    """Records the files that a material shows, so that no output replaces them."""
    for node in tree.nodes if tree else ():
        if isinstance(node, ShaderNodeGroup):
            note_images(node.node_tree)
        elif isinstance(node, ShaderNodeTexImage) and node.image and node.image.filepath and not node.image.packed_file:
            note_input(Path(bpy.path.abspath(node.image.filepath, library=node.image.library)))


def has_normal_map(material: Material) -> bool:
    return any(node.type == "NORMAL_MAP" for node in nodes_of(material))


def repeats(material: Material | None) -> bool:
    """Whether it looks the same one UV unit further on."""
    is_placeless = all(node.type in _PLACELESS for node in nodes_of(material))
    return not material or (is_placeless and all(node.extension == "REPEAT" for node in image_nodes(material)))


def is_matte(material: Material, may_glow: bool = False) -> bool:
    """Whether it is only a colour or an image on a surface that looks the same from everywhere."""
    shader = shader_of(material)
    linked = {socket.name for socket in shader.inputs[1:] if socket.is_linked} if shader else set()
    if not shader or linked - ({"Emission Color"} if may_glow else set()):
        return False
    is_direct = not shader.inputs[0].is_linked or bool(texture_node(material))
    return is_direct and all(name in shader.inputs and value_of(shader.inputs[name]) == v for name, v in _MATTE.items())


def new_material(name: str) -> Material:
    material = bpy.data.materials.new(free_name(bpy.data.materials, name))
    compat.node_tree(material)
    inputs = principled(material).inputs
    for setting, value in _MATTE.items():
        set_value(inputs[setting], value)
    material.specular_intensity, material.roughness, material.use_backface_culling = 0, 1, True
    return material


def twin_of(material: Material, name: str) -> Material:
    """Copying nodes is much quicker than making them."""
    twin = material.copy()
    twin.name = free_name(bpy.data.materials, name)
    return twin


def principled(material: Material) -> Node:
    """Of a material that is known to have a shader."""
    shader = shader_of(material)
    assert shader
    return shader


def show_image(material: Material, image: Image, is_crisp: bool) -> None:
    node = texture_node(material)
    if not node:
        tree, shader = compat.node_tree(material), principled(material)
        node = cast(ShaderNodeTexImage, tree.nodes.new("ShaderNodeTexImage"))
        node.location = shader.location.x - 320, shader.location.y
        tree.links.new(cast(Node, node).outputs["Color"], shader.inputs[0])
        tree.nodes.active = node  # solid mode shows the active image
    node.image, interpolation = image, "Closest" if is_crisp else "Linear"
    if node.interpolation != interpolation:  # each change to a node updates the whole tree
        node.interpolation = cast(Any, interpolation)


@lru_cache(32)
def _encoded(spec: Texture) -> bytes:
    return png.encode(flat.pixels(spec))


def new_image(name: str, spec: Texture) -> Image:
    if spec.file:
        return images.packed_file(name, Path(spec.file))
    return images.packed(name, _encoded(spec))


def apply_spec(material: Material, spec: MaterialSpec, before: MaterialSpec | None, image: Image | None) -> None:
    """Sets only what differs from `before`, so that the artist's other changes stay."""
    inputs, color, usual = principled(material).inputs, scene_color(rgb(spec.color)), before or MaterialSpec(spec.color)
    material.diffuse_color = color
    if image and spec.texture:
        show_image(material, image, spec.texture.is_crisp)
    else:
        if usual.texture and (node := texture_node(material)):
            compat.node_tree(material).nodes.remove(node)
        set_value(inputs[0], color)
    if spec.roughness != usual.roughness and "Roughness" in inputs:
        set_value(inputs["Roughness"], spec.roughness)
        set_value(inputs["Specular IOR Level"], 0.5 * (spec.roughness < 1))
    if spec.alpha != usual.alpha and "Alpha" in inputs:
        set_value(inputs["Alpha"], spec.alpha)
        material.surface_render_method = "BLENDED"
    if (spec.emission or usual.emission) and "Emission Color" in inputs:
        set_value(inputs["Emission Color"], color)
        set_value(inputs["Emission Strength"], spec.emission)
