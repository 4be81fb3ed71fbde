"""Stand-in materials that render a sprite's other layers on the same geometry."""

from typing import Any, cast

from bpy.types import Material

from ..sprites.sheet import NORMAL
from ..styles.patterns import texture
from . import images, shaders
from .kit import Kit
from .materials import new_material, principled, set_value, show_image
from .node_graphs import add_node, all_nodes, reroute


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
    material = shaders.for_cycles(original) if original and shaders.surface_of(original) else new_material(NORMAL)
    for node in all_nodes(material.node_tree):
        if node.type == "ADD_SHADER":  # a sum of normals is none
            reroute(node.outputs[0], add_node(node, "ShaderNodeMixShader", 0.5, *node.inputs))

    def emitter(shader: Any) -> Any:
        if shader.type == "BSDF_TRANSPARENT":
            return shader.outputs[0]
        middle = 0.499  # so that level is 127, not a toss-up with 128
        normal = shaders.normal_of(shader)
        encoded = add_node(shader, "ShaderNodeVectorMath", normal, 0.5, middle, operation="MULTIPLY_ADD")
        return add_node(shader, "ShaderNodeEmission", encoded, 1)

    shaders.replace_shaders(material, emitter)
    cast(Any, material.cycles).emission_sampling = "NONE"
    return material
