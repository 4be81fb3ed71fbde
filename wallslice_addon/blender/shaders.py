"""Any material, read as the inputs of one Principled BSDF.

A *probe* is a copy in which each shader emits one such input instead of reflecting light. The Mix Shaders and groups
around them stay, so Cycles works out the mixture.
"""

from collections.abc import Callable
from typing import Any

from bpy.types import Material

from .node_graphs import Place, add_node, all_nodes, feed, output_of, private_copy, reroute, source, unlink, upstream

COLOR, EMISSION, ALPHA, NORMAL = "Base Color", "Emission Color", "Alpha", "Normal"
STRENGTH, SPECULAR, TRANSMISSION = "Emission Strength", "Specular IOR Level", "Transmission Weight"
OCCLUSION = "Occlusion"  # no shader has it: glTF's exporter looks for it on a group
PRINCIPLED = "BSDF_PRINCIPLED"

# For each input of the Principled BSDF: a value, or the name of the other shader's own input.
_DIFFUSE: dict[str, Any] = {COLOR: "Color", "Metallic": 0, "Roughness": 1, ALPHA: 1, EMISSION: 0}
_DIFFUSE |= {SPECULAR: 0, TRANSMISSION: 0, NORMAL: NORMAL, STRENGTH: 1}
_SHINY = {"Roughness": "Roughness", SPECULAR: 0.5}
_DIFFERENCES: dict[str, dict[str, Any]] = {
    "BSDF_GLOSSY": _SHINY | {"Metallic": 1},
    "BSDF_METALLIC": _SHINY | {"Metallic": 1, COLOR: COLOR},
    "BSDF_GLASS": _SHINY | {TRANSMISSION: 1},
    "BSDF_REFRACTION": _SHINY | {TRANSMISSION: 1},
    "EEVEE_SPECULAR": _SHINY | {COLOR: COLOR},
    "EMISSION": {COLOR: 0, EMISSION: "Color", STRENGTH: "Strength"},
    "BACKGROUND": {COLOR: 0, EMISSION: "Color", STRENGTH: "Strength"},
    "BSDF_TRANSPARENT": {ALPHA: 0},
    "HOLDOUT": {ALPHA: 0},
}
CHANNELS = tuple(name for name in _DIFFUSE if name != STRENGTH)
_JOINS = ("MIX_SHADER", "ADD_SHADER", "GROUP", "GROUP_INPUT", "REROUTE")

Lighting = Callable[[Any], Any]  # from a normal's socket to the brightness there


def is_shader(node: Any) -> bool:
    return node.type not in _JOINS and len(node.outputs) == 1 and node.outputs[0].type == "SHADER"


def surface_of(material: Material | None) -> Place | None:
    output = output_of(material)
    return source(output.inputs["Surface"]) if output else None


def shaders_in(material: Material | None) -> list[Place]:
    """Those that its surface is made of."""
    surface = surface_of(material)
    return list(dict.fromkeys(each for each, _ in upstream(surface) if is_shader(each.node))) if surface else []


def setting(shader: Any, channel: str) -> Any:
    """An input of the shader, or a value."""
    if shader.type == PRINCIPLED:
        return shader.inputs[channel]
    found = (_DIFFUSE | _DIFFERENCES.get(shader.type, {})).get(channel, 0)
    return shader.inputs.get(found, 0) if isinstance(found, str) else found


def normal_of(shader: Any) -> Any:
    given = setting(shader, NORMAL)
    if given and given.is_linked:
        return given
    return shader.id_data.nodes.new("ShaderNodeNewGeometry").outputs["Normal"]


def occlusion_of(material: Material) -> Any:
    """That input, if something is plugged into it."""
    nodes = output_of(material).id_data.nodes
    found = (each.inputs.get(OCCLUSION) for each in nodes if each.type == "GROUP" and not each.outputs)
    return next((each for each in found if each and each.is_linked), None)


def is_toon(material: Material) -> bool:
    surface = surface_of(material)
    return bool(surface and any(each.kind == "SHADERTORGB" for each, _ in upstream(surface)))


def for_cycles(material: Material, lighting: Lighting | None = None) -> Material:
    """A private copy with one output, and only shaders in the sockets for shaders.

    Cycles has no Shader to RGB, so that becomes the shader's colour in this `lighting`. Without one it is fully lit,
    and the result becomes a plain surface for an engine to light.
    """
    copy = private_copy(material)
    if not output_of(copy):
        return copy
    keep_one_output(copy)
    is_relit = is_toon(copy) and not lighting
    for node in all_nodes(copy.node_tree):
        if node.type == "SHADERTORGB":
            reroute(node.outputs["Color"], _lit_color(node, lighting))
            reroute(node.outputs["Alpha"], 1)
        for socket in node.inputs:
            if socket.type == "SHADER" and socket.is_linked and socket.links[0].from_socket.type != "SHADER":
                socket.id_data.links.new(add_node(node, "ShaderNodeEmission", socket), socket)
    for node in all_nodes(copy.node_tree) if is_relit else ():
        if node.type == "EMISSION":
            reroute(node.outputs[0], add_node(node, "ShaderNodeBsdfDiffuse", node.inputs["Color"]))
    return copy


def keep_one_output(copy: Material) -> None:
    """Each renderer and exporter would choose its own."""
    output = output_of(copy)
    for other in [each for each in output.id_data.nodes if each.type == output.type and each != output]:
        output.id_data.nodes.remove(other)
    if output.target != "ALL" or not output.is_active_output:
        output.target, output.is_active_output = "ALL", True


def _lit_color(to_rgb: Any, lighting: Lighting | None) -> Any:
    shaders = [each.node for each, _ in upstream(source(to_rgb.inputs[0])) if is_shader(each.node) and not each.groups]
    shader = shaders[0] if shaders else to_rgb.id_data.nodes.new("ShaderNodeBsdfDiffuse")
    light = lighting(normal_of(shader)) if lighting else 1
    return add_node(to_rgb, "ShaderNodeVectorMath", setting(shader, COLOR), light, operation="MULTIPLY")


def replace_shaders(copy: Material, replacement: Callable[[Any], Any]) -> None:
    for node in all_nodes(copy.node_tree):
        if is_shader(node) and node.outputs[0].is_linked:
            reroute(node.outputs[0], replacement(node))


def probe(prepared: Material, channel: str) -> Material:
    """Of a material from `for_cycles`."""
    copy = private_copy(prepared)
    if channel == OCCLUSION:
        output = output_of(copy)
        feed(output.inputs["Surface"], add_node(output, "ShaderNodeEmission", occlusion_of(copy)))
        return copy
    if channel != EMISSION:
        skip_beside(copy, "ADD_SHADER", "EMISSION")
    if channel != ALPHA:
        skip_beside(copy, "MIX_SHADER", "BSDF_TRANSPARENT")

    def emitter(shader: Any) -> Any:
        strength = setting(shader, STRENGTH) if channel == EMISSION else 1
        return add_node(shader, "ShaderNodeEmission", setting(shader, channel), strength)

    replace_shaders(copy, emitter)
    unlink(output_of(copy).inputs["Volume"])
    return copy


def skip_beside(copy: Material, join: str, kind: str) -> None:
    """Where two shaders are joined and one is of this kind, which says nothing of the rest, takes the other alone."""
    for node in all_nodes(copy.node_tree):
        sides = [each for each in node.inputs if each.type == "SHADER" and each.is_linked] if node.type == join else []
        others = [each for each in sides if source(each).kind != kind]
        if len(sides) == 2 and len(others) == 1:
            reroute(node.outputs[0], others[0])
