"""Per-tile colour and overlays in 3D: copies of a kit's materials, with the formula of the sprites applied.

The result is baked into the texture, so it looks the same in every renderer and survives every export.
"""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Node, NodeSocket, ShaderNodeTree

from ..core.color import Image, paint_over, recolor, resized, to_bytes
from ..core.settings import HSBC_RANGES
from ..maps.tilemap import Finish
from ..styles.noise import SIZE
from ..styles.patterns import texture
from . import compat, fingerprints, images
from .colors import scene_color, srgb
from .materials import feeder, set_value, shader_of, show_image, texture_node, value_of
from .ownership import Holding, Holdings
from .scratch import free_name

_RAMP_STOPS = 17


def finish_key(base: str, finish: Finish, role: str) -> str:
    """`base` is a fingerprint, so a finished copy is made again when its original changes."""
    return f"{base} {fingerprints.of_values(tuple(finish), role)}"


class Finisher:
    """Finds finished materials among those that a level holds, or makes them. It lives for one action."""

    def __init__(self, held: Holdings, roles: Mapping[Material, str]) -> None:
        self.held = held
        self._roles = roles
        self._wanted: set[str] = set()
        self._prints: dict[Any, str] = {}
        self._palettes: dict[Any, tuple[Image, np.ndarray]] = {}

    def material(self, base: Material | None, finish: Finish) -> Material | None:
        if finish == Finish() or not base:
            return base
        if base not in self._prints:
            self._prints[base] = fingerprints.of_material(base)
        key = finish_key(self._prints[base], finish, self._roles.get(base, ""))
        if key not in self.held:
            material, name = base.copy(), f"{base.name[:32]} {_describe(finish)}"
            material.name = free_name(bpy.data.materials, name)
            material.use_fake_user = False
            image = self._apply(material, name, finish, self._roles.get(base, "side"))
            self.held[key] = Holding.of(material, image=image, name=name)
        self._wanted |= {key, self.held[key].details["image"]}
        return self.held[key].block

    def take_unwanted(self) -> list[Holding]:
        return [self.held.pop(key) for key in self.held.keys() - self._wanted]

    def _apply(self, material: Material, name: str, finish: Finish, face: str) -> str:
        """Returns the key of the image that it shows, if it needs one."""
        shader, node = shader_of(material), texture_node(material)
        material.diffuse_color = _recolored(material.diffuse_color, finish)
        if not shader:
            return ""
        base: Any
        if node and node.image and node.image.size[0]:
            base, base_print = node.image, fingerprints.of_image(node.image)
        elif color := feeder(shader.inputs[0]):
            _insert_ramp(compat.node_tree(material), shader, color, finish)
            return ""
        else:
            base = tuple(value_of(shader.inputs[0]))
            base_print = fingerprints.of_values(base)
            set_value(shader.inputs[0], _recolored(base, finish))
            if not finish.overlay:
                return ""
        key = "image " + finish_key(base_print, finish, face)
        if key not in self.held or self.held[key].is_touched():  # the materials of an atlas share one
            self.held[key] = Holding.of(images.packed_pixels(name, self._pixels(base, finish, face)), name=name)
        show_image(material, self.held[key].block, is_crisp=bool(node and node.interpolation == "Closest"))
        return key

    def _pixels(self, base: Any, finish: Finish, face: str) -> Image:
        """`base` is an image, or a plain colour."""
        is_plain = isinstance(base, tuple)
        palette, index = (_bytes(base)[None], np.zeros((SIZE, SIZE), int)) if is_plain else self._palette(base)
        result = recolor(palette, finish.color, finish.tint)[index]
        if finish.overlay:
            overlay = texture(finish.overlay, face, finish.overlay_color)
            paint_over(result, resized(overlay, result.shape[1], len(result)))
        return result

    def _palette(self, image: bpy.types.Image) -> tuple[Image, np.ndarray]:
        if image not in self._palettes:
            if image.source == "FILE" and not (image.packed_file or image.is_dirty):
                image.reload()  # its fingerprint is that of the file
            packed = images.pixels(image).view(np.uint32)[..., 0]
            colors, index = np.unique(packed, return_inverse=True)
            self._palettes[image] = colors[:, None].view(np.uint8), index.reshape(packed.shape)
        return self._palettes[image]


def _describe(finish: Finish) -> str:
    """Such as `h38 s45 FF8080 ore FFC83D`."""
    numbers = [f"{letter}{number:g}" for letter, number in zip(HSBC_RANGES, finish.color) if number or letter == "h"]
    words = [*numbers, finish.tint[1:], finish.overlay, finish.overlay_color[1:]]
    return " ".join(filter(None, words))


def _bytes(color: Any) -> Image:
    return to_bytes(np.append(srgb(np.array(color[:3])), 255))


def _recolored(color: Any, finish: Finish) -> tuple[float, ...]:
    return scene_color(recolor(_bytes(color), finish.color, finish.tint))


def _insert_ramp(tree: ShaderNodeTree, shader: Node, color: NodeSocket, finish: Finish) -> None:
    """For a procedural colour, which has no pixels to change: the same formula as nodes."""
    if finish.color:
        ramp: Any = tree.nodes.new("ShaderNodeValToRGB")
        stops = ramp.color_ramp.elements
        for number, grey in enumerate(np.linspace(0, 255, _RAMP_STOPS)):
            value = scene_color(np.full(3, grey))
            stop = stops[0] if number == 0 else stops[-1] if grey == 255 else stops.new(value[0])
            stop.color = _recolored(value, finish._replace(tint=""))
        tree.links.new(color, ramp.inputs[0])
        color = ramp.outputs[0]
    if finish.tint:
        product: Any = tree.nodes.new("ShaderNodeVectorMath")
        product.operation = "MULTIPLY"
        product.inputs[1].default_value = _recolored((1, 1, 1), Finish(tint=finish.tint))[:3]
        tree.links.new(color, product.inputs[0])
        color = product.outputs[0]
    tree.links.new(color, shader.inputs[0])
