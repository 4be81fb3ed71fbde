"""Stand-in materials that render a sprite's other layers on the same geometry."""

from typing import Any, cast

from bpy.types import Material

from ..sprites.sheet import NORMAL
from ..styles.patterns import texture
from . import compat, images
from .kit import Kit
from .materials import feeder, new_material, principled, set_value, shader_of, show_image


def layer_material(layer: str, original: Material | None, kit: Kit, is_wall: bool) -> Material:
    if layer == NORMAL:
        return _normals(original)
    material = new_material(layer)
    set_value(principled(material).inputs[0], (0, 0, 0, 1))
    if is_wall:
        face = kit.faces().get(original, "side") if original else "side"
        show_image(material, images.packed_pixels(layer, texture(layer, face, "#FFFFFF")), is_crisp=True)
    return material


def _normals(original: Material | None) -> Material:
    """Emits the normal, with the material's own bump or normal map: east is red, north green, up blue."""
    shader = shader_of(original)
    is_bumpy = shader and "Normal" in shader.inputs and shader.inputs["Normal"].is_linked
    material = original.copy() if original and is_bumpy else new_material(NORMAL)
    tree = compat.node_tree(material)
    normal = feeder(principled(material).inputs["Normal"]) or tree.nodes.new("ShaderNodeNewGeometry").outputs["Normal"]
    encode: Any = tree.nodes.new("ShaderNodeVectorMath")
    encode.operation = "MULTIPLY_ADD"
    encode.inputs[1].default_value = (0.5, 0.5, 0.5)
    encode.inputs[2].default_value = (0.499, 0.499, 0.499)  # so that level is 127, not a toss-up with 128
    tree.links.new(normal, encode.inputs[0])
    tree.links.new(encode.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])
    cast(Any, material.cycles).emission_sampling = "NONE"
    return material
