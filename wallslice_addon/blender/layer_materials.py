"""Stand-in materials that render a sprite's other layers on the same geometry."""

from typing import Any

from ..sprites.sheet import NORMAL
from ..styles.patterns import texture
from . import images
from .kit import Kit
from .materials import new_material, shader_of, show_image


def layer_material(layer: str, original: Any, kit: Kit) -> Any:
    if layer == NORMAL:
        return _normals(original)
    material = new_material(layer)
    shader_of(material).inputs[0].default_value = (0, 0, 0, 1)
    if original not in (kit.material("door"), kit.material("floor")):
        role = "top" if original == kit.material("top") else "side"
        show_image(material, images.packed_pixels(layer, texture(layer, role, "#FFFFFF")), crisp=True)
    return material


def _normals(original: Any) -> Any:
    """Emits the normal, with the material's own bump or normal map: east is red, north green, up blue."""
    shader = shader_of(original)
    is_bumpy = shader and "Normal" in shader.inputs and shader.inputs["Normal"].is_linked
    material = original.copy() if is_bumpy else new_material(NORMAL)
    tree = material.node_tree
    if is_bumpy:
        normal = shader_of(material).inputs["Normal"].links[0].from_socket
    else:
        normal = tree.nodes.new("ShaderNodeNewGeometry").outputs["Normal"]
    encode = tree.nodes.new("ShaderNodeVectorMath")
    encode.operation = "MULTIPLY_ADD"
    encode.inputs[1].default_value = (0.5, 0.5, 0.5)
    encode.inputs[2].default_value = (0.499, 0.499, 0.499)  # so that level is 127, not a toss-up with 128
    tree.links.new(normal, encode.inputs[0])
    tree.links.new(encode.outputs[0], tree.get_output_node("ALL").inputs["Surface"])
    material.cycles.emission_sampling = "NONE"
    return material
