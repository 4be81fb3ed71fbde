"""The materials of a kit, made from its style."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..core.color import rgb, to_linear
from ..styles.patterns import PIXEL_ART, texture
from ..styles.style import Style
from . import compat, images
from .scratch import free_name

_RECIPE = "wallslice_recipe"
_PATTERNED = "wallslice_patterned"
_SHADERS = ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION")
_MATTE = {"Specular IOR Level": 0.0, "Roughness": 1.0, "Metallic": 0.0, "Alpha": 1.0}


def linear(channels: np.ndarray) -> tuple[float, ...]:
    return (*to_linear(channels[:3].astype(float)).tolist(), 1.0)


def shader_of(material: Any) -> Any:
    """The node whose first input is the material's base colour, if it has one."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return next((node for node in nodes if node.type in _SHADERS and node.outputs[0].is_linked), None)


def texture_node(material: Any) -> Any:
    """The image node that feeds the base colour directly, if one does."""
    shader = shader_of(material)
    feeder = shader.inputs[0].links[0].from_node if shader and shader.inputs[0].is_linked else None
    return feeder if feeder and feeder.type == "TEX_IMAGE" and feeder.image else None


def is_procedural(material: Any) -> bool:
    shader = shader_of(material)
    return bool(shader and shader.inputs[0].is_linked and not images_in(material))


def images_in(material: Any) -> list[Any]:
    nodes = material.node_tree.nodes if material.node_tree else ()
    return [node.image for node in nodes if node.type == "TEX_IMAGE" and node.image]


def new_material(name: str) -> Any:
    """Without a highlight, so that it looks the same from everywhere and one sample is exact."""
    material: Any = bpy.data.materials.new(free_name(bpy.data.materials, name))
    compat.node_tree(material)
    inputs = shader_of(material).inputs
    inputs["Specular IOR Level"].default_value = material.specular_intensity = 0
    inputs["Roughness"].default_value = material.roughness = 1
    material.use_backface_culling = True
    return material


def show_image(material: Any, image: Any, crisp: bool) -> None:
    node = texture_node(material)
    if not node:
        tree, shader = material.node_tree, shader_of(material)
        node = tree.nodes.new("ShaderNodeTexImage")
        node.location = shader.location.x - 320, shader.location.y
        tree.links.new(node.outputs["Color"], shader.inputs[0])
        tree.nodes.active = node  # solid mode shows the active image
    node.image = image
    node.interpolation = "Closest" if crisp else "Linear"


def _recipe(style: Style, role: str) -> tuple[str, str, str]:
    """The pattern, colour and image file of a role."""
    return {
        "top": (style.pattern, style.top_color, style.top_texture),
        "side": (style.pattern, style.side_color, style.side_texture),
        "cut": (style.pattern, style.side_color, style.side_texture),
        "floor": (style.floor_pattern, style.floor_color, style.floor_texture),
        "door": ("", style.door_color, ""),
    }[role]


def is_painted_by_hand(material: Any) -> bool:
    shader, node = shader_of(material), texture_node(material)
    return not shader or (shader.inputs[0].is_linked and not (node and images.is_ours(node.image)))


def paint(materials: dict[str, Any], style: Style, name: str) -> None:
    """Brings the materials of each role up to date, except those that an artist has textured."""
    made: dict[object, Any] = {}
    for role, material in materials.items():
        pattern, color, path = recipe = _recipe(style, role)
        if material.get(_RECIPE) == repr(recipe) or is_painted_by_hand(material):
            continue
        material.diffuse_color = linear(rgb(color))
        if role == "door":
            shader_of(material).inputs[0].default_value = material.diffuse_color
        else:
            drawn = "side" if role == "cut" else role
            if drawn not in made:
                title = f"{name} {drawn}"
                made[drawn] = (
                    images.packed_file(title, Path(path))
                    if path
                    else images.packed_pixels(title, texture(pattern, drawn, color))
                )
            _replace_image(material, made[drawn], crisp=pattern in PIXEL_ART)
        material[_RECIPE], material[_PATTERNED] = repr(recipe), not path


def _replace_image(material: Any, image: Any, crisp: bool) -> None:
    old = (node := texture_node(material)) and node.image
    show_image(material, image, crisp)
    data: Any = bpy.data
    if old and not data.user_map(subset=[old])[old]:  # 4.2 miscounts `users`
        name = old.name
        bpy.data.images.remove(old)
        image.name = name


def is_stock(material: Any) -> bool:
    """Whether this is still just one of our patterns on a matte surface."""
    if not material or is_painted_by_hand(material) or not material.get(_PATTERNED):
        return False
    inputs = shader_of(material).inputs
    is_matte = all(name in inputs and inputs[name].default_value == value for name, value in _MATTE.items())
    return is_matte and len(material.node_tree.links) <= 2
