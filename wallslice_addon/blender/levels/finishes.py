"""Per-tile colour and overlays in 3D: copies of a kit's materials, with the formula of the sprites applied.

The result is baked into the texture, so it looks the same in every renderer and survives every export.
"""

from collections.abc import Mapping
from itertools import compress
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Material

from ...assembly.entities import refuse_many
from ...core.color import Image, paint_over, recolor, resized, to_bytes
from ...core.settings import HSBC_RANGES
from ...maps.tile import Finish
from ...maps.tilemap import TileMap
from ...styles.noise import SIZE
from ...styles.patterns import texture
from .. import fingerprints, images, shaders
from ..colors import scene_color, srgb
from ..materials import feeder, set_value, shader_of, show_image, texture_node, value_of
from ..node_graphs import Place, add_node, all_nodes, feed, output_of, private_copy
from ..ownership import Holding, Holdings
from ..scratch import free_name

MAX_FINISHES = 1024  # in one level; Blender visits every material whenever one of them changes
_RAMP_STOPS = 17
_CLEAR = ()  # as a colour


class Role(NamedTuple):
    name: str = ""  # that its style has for a material
    face: str = "side"  # of an overlay, to fit its UVs


def refuse_too_many_finishes(tile_map: TileMap, before: TileMap | None = None) -> None:
    """A level that had more `before` may keep as many."""
    if len(tile_map.tiles) > MAX_FINISHES:
        limit = max(MAX_FINISHES, _count_finishes(before) if before else 0)
        refuse_many(_count_finishes(tile_map), "different colours", "let more cells share a colour", limit)


def _count_finishes(tile_map: TileMap) -> int:
    return len({tile.look.finish for tile in compress(tile_map.tiles, tile_map.counts)} - {Finish()})


def finish_key(base: str, finish: Finish, role: str) -> str:
    """`base` is a fingerprint, so a finished copy is made again when its original changes."""
    return f"{base} {fingerprints.of_values(tuple(finish), role)}"


class Finisher:
    """Finds finished materials among those that a level holds, or makes them. It lives for one action."""

    def __init__(self, held: Holdings, roles: Mapping[Material, Role]) -> None:
        self.held = held
        self._roles = roles
        self._wanted: set[str] = set()
        self._prints: dict[Any, str] = {}
        self._palettes: dict[Any, tuple[Image, np.ndarray]] = {}
        self._last_image: bpy.types.Image | None = None

    def material(self, base: Material | None, finish: Finish) -> Material | None:
        if finish == Finish() or not base:
            return base
        if base not in self._prints:
            self._prints[base] = fingerprints.of_material(base)
        key = finish_key(self._prints[base], finish, self._roles.get(base, Role()).name)
        if key not in self.held:
            has_groups = any(each.groups for each in _colors_of(base))
            material, name = private_copy(base) if has_groups else base.copy(), f"{base.name[:32]} {_describe(finish)}"
            material.name = free_name(bpy.data.materials, name)
            material.use_fake_user = False
            image = self._apply(material, name, finish, self._roles.get(base, Role()).face)
            groups = [node.node_tree for node in all_nodes(material.node_tree) if has_groups and node.type == "GROUP"]
            self.held |= {_group_key(key, n): Holding.of(group) for n, group in enumerate(groups) if group}
            self.held[key] = Holding.of(material, image=image, name=name, groups=len(groups))
        details = self.held[key].details
        self._wanted |= {key, details["image"], *(_group_key(key, n) for n in range(details.get("groups", 0)))}
        return self.held[key].block

    def take_unwanted(self) -> list[Holding]:
        return [self.held.pop(key) for key in sorted(self.held.keys() - self._wanted)]

    def _apply(self, material: Material, name: str, finish: Finish, face: str) -> str:
        """Returns the key of the image that it shows, if it needs one."""
        shader, node = shader_of(material), texture_node(material)
        material.diffuse_color = _recolored(material.diffuse_color, finish)
        colors = _colors_of(material)
        is_simple = shader and colors == [Place(shader.inputs[0])]
        base: Any
        if is_simple and node and node.image and node.image.size[0]:
            base, base_print = node.image, fingerprints.of_image(node.image)
        elif not shader or not is_simple or feeder(shader.inputs[0]):
            key = self._image(_CLEAR, "clear", name, finish, face) if finish.overlay and colors else ""
            for each in colors:
                _recolor_with_nodes(each.socket, finish, self.held[key].block if key else None)
            return key
        else:
            base = tuple(value_of(shader.inputs[0]))
            base_print = fingerprints.of_values(base)
            set_value(shader.inputs[0], _recolored(base, finish))
            if not finish.overlay:
                return ""
        key = self._image(base, base_print, name, finish, face)
        show_image(material, self.held[key].block, is_crisp=bool(node and node.interpolation == "Closest"))
        return key

    def _image(self, base: Any, base_print: str, name: str, finish: Finish, face: str) -> str:
        key = "image " + finish_key(base_print, finish, face)
        if key not in self.held or self.held[key].is_touched():  # the materials of an atlas share one
            self._last_image = images.packed_pixels(name, self._pixels(base, finish, face), like=self._last_image)
            self.held[key] = Holding.of(self._last_image, name=name)
        return key

    def _pixels(self, base: Any, finish: Finish, face: str) -> Image:
        """`base` is an image, or a plain colour."""
        is_plain = isinstance(base, tuple)
        palette, index = (_bytes(base)[None], np.zeros((SIZE, SIZE), int)) if is_plain else self._palette(base)
        result = recolor(palette, finish.color, finish.tint).take(index, axis=0)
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


def _group_key(key: str, number: int) -> str:
    """In order, so that a group is discarded before those inside it."""
    return f"{key} group {number:03}"


def _describe(finish: Finish) -> str:
    """Such as `h38 s45 FF8080 ore FFC83D`."""
    numbers = [f"{letter}{number:g}" for letter, number in zip(HSBC_RANGES, finish.color) if number or letter == "h"]
    words = [*numbers, finish.tint[1:], finish.overlay, finish.overlay_color[1:]]
    return " ".join(filter(None, words))


def _bytes(color: Any) -> Image:
    if color == _CLEAR:
        return np.zeros(4, np.uint8)
    return to_bytes(np.append(srgb(np.array(color[:3])), 255))


def _recolored(color: Any, finish: Finish) -> tuple[float, ...]:
    return scene_color(recolor(_bytes(color), finish.color, finish.tint))


def _colors_of(material: Material) -> list[Place]:
    """The inputs that give it its colour. A glow keeps its own, unless there is nothing else."""
    surface, found = shaders.surface_of(material), shaders.shaders_in(material)
    if surface and surface.socket.type != "SHADER":
        return [Place(output_of(material).inputs["Surface"])]
    lit = [each for each in found if each.kind not in ("EMISSION", "BSDF_TRANSPARENT", "HOLDOUT")]
    glowing = [each for each in found if each.kind == "EMISSION"]
    colored = glowing if glowing and (not lit or shaders.is_toon(material)) else lit
    return [Place(each.node.inputs[0], each.groups) for each in colored]


def _recolor_with_nodes(socket: Any, finish: Finish, overlay: bpy.types.Image | None) -> None:
    """For a procedural colour, which has no pixels to change: the same formula as nodes."""
    color = socket
    if finish.color:
        if not socket.is_linked:
            color = add_node(socket, "ShaderNodeRGB")
            set_value(color, value_of(socket))
        color = add_node(socket, "ShaderNodeValToRGB", color)
        stops = color.node.color_ramp.elements
        for number, grey in enumerate(np.linspace(0, 255, _RAMP_STOPS)):
            value = scene_color(np.full(3, grey))
            stop = stops[0] if number == 0 else stops[-1] if grey == 255 else stops.new(value[0])
            stop.color = _recolored(value, finish._replace(tint=""))
    if finish.tint:
        tint = _recolored((1, 1, 1), Finish(tint=finish.tint))
        color = add_node(socket, "ShaderNodeVectorMath", color, tint, operation="MULTIPLY")
    if overlay:
        paint = add_node(socket, "ShaderNodeTexImage", image=overlay, interpolation="Closest")
        color = add_node(socket, "ShaderNodeMix", paint.node.outputs["Alpha"], color, paint, data_type="RGBA")
    if color != socket:
        feed(socket, color)
