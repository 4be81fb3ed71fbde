"""Stand-in materials that render a sprite's other layers on the same geometry."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from bpy.types import Material, Object

from ...art.sketch import PART
from ...sprites import edges
from ...sprites.film import NORMAL
from ...sprites.shading import Swatch
from ...styles.patterns import texture
from .. import images, shaders
from ..materials import new_material, principled, set_value, show_image
from ..node_graphs import add_node, all_nodes, reroute
from .matte import Matte

MOST_SWATCHES = 255


def overlay_material(layer: str, face: str) -> Material:
    """Without a `face` it is black, and only hides the ore behind it."""
    material = new_material(layer)
    set_value(principled(material).inputs[0], (0, 0, 0, 1))
    if face:
        show_image(material, images.packed_pixels(layer, texture(layer, face, "#FFFFFF")), is_crisp=True)
    return material


class DataLayer(Matte):
    """Makes a scene emit its normals or its form."""

    def __init__(self, layer: str, size: float, number_of: Callable[[Material | None], int]) -> None:
        """`size` is that of a tile, and `number_of` gives a material's place among the swatches."""
        super().__init__(lambda normal: 1)
        self._layer, self._size, self._number_of = layer, size, number_of

    def _material(self, material: Material | None, subject: Object) -> Material:
        if material not in self._found:
            number = self._number_of(material)
            self._found[material] = _emitting(
                material, _normal if self._layer == NORMAL else lambda shader: _form(shader, self._size, number)
            )
        return self._found[material]


class Swatches:
    """Numbers the materials that are met. The first stands for those of many colours."""

    def __init__(self, known: Mapping[Material, Swatch], found: list[Swatch]) -> None:
        """It adds to `found`."""
        self._known, self.found = known, found

    def number_of(self, material: Material | None) -> int:
        swatch = self._known.get(cast(Material, material), self.found[0])
        if swatch not in self.found and len(self.found) < MOST_SWATCHES:
            self.found.append(swatch)
        return self.found.index(swatch) if swatch in self.found else 0


def _normal(shader: Any) -> Any:
    """With the material's own bump or normal map: east is red, north green, up blue."""
    middle = 0.499  # so that level is 127, not a toss-up with 128
    return add_node(shader, "ShaderNodeVectorMath", shaders.normal_of(shader), 0.5, middle, operation="MULTIPLY_ADD")


def _form(shader: Any, size: float, number: int) -> Any:
    up = add_node(shader, "ShaderNodeSeparateXYZ", add_node(shader, "ShaderNodeNewGeometry")).node.outputs["Z"]
    scale, offset = 1 / size / edges.SPAN, -edges.LOWEST / edges.SPAN
    height = add_node(shader, "ShaderNodeMath", up, scale, offset, operation="MULTIPLY_ADD")
    part = add_node(shader, "ShaderNodeAttribute", attribute_name=PART.name).node.outputs[2]
    return add_node(shader, "ShaderNodeCombineXYZ", height, part, number / 255)


def _emitting(original: Material | None, value: Callable[[Any], Any]) -> Material:
    """It is clear wherever the original is."""
    material = shaders.for_cycles(original) if original and shaders.surface_of(original) else new_material(NORMAL)
    for node in all_nodes(material.node_tree):
        if node.type == "ADD_SHADER":  # a sum of values is none of them
            reroute(node.outputs[0], add_node(node, "ShaderNodeMixShader", 0.5, *node.inputs))

    def emitter(shader: Any) -> Any:
        if shader.type == "BSDF_TRANSPARENT":
            return shader.outputs[0]
        return add_node(shader, "ShaderNodeEmission", value(shader), 1)

    shaders.replace_shaders(material, emitter)
    cast(Any, material.cycles).emission_sampling = "NONE"
    return material
