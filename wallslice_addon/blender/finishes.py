"""Per-tile colour and overlays in 3D: copies of a kit's materials, with the formula of the sprites applied.

The result is baked into the texture, so it looks the same in every renderer and survives every export.
"""

import zlib
from typing import Any

import bpy
import numpy as np

from ..core.color import Image, from_linear, paint_over, recolor, resized, to_bytes
from ..geometry.door import door
from ..maps.tilemap import Finish
from ..styles.noise import SIZE
from ..styles.patterns import texture
from . import images, meshes
from .materials import linear, shader_of, show_image, texture_node
from .scratch import free_name, marked

DERIVED = "wallslice_derived"
_RAMP_STOPS = 17


class Finisher:
    """Finds or makes finished materials and meshes. It holds references, so it lives for one action."""

    def __init__(self) -> None:
        self._known = {block[DERIVED]: block for block in _derived()}
        self._images: dict[Any, Any] = {}
        self._prints: dict[Any, str] = {}
        self._palettes: dict[Any, tuple[Image, np.ndarray]] = {}

    def material(self, base: Any, finish: Finish, is_top: bool) -> Any:
        if finish == Finish() or not base:
            return base
        if base not in self._prints:
            self._prints[base] = _fingerprint(base)
        key = f"{self._prints[base]} {finish}"
        if key not in self._known:
            material = self._known[key] = base.copy()
            material.name = free_name(bpy.data.materials, f"{base.name[:40]} {_tag(finish)}")
            material[DERIVED], material.use_fake_user = key, False
            self._apply(material, finish, is_top)
        return self._known[key]

    def mesh(self, base: Any, finish: Finish, top: Any) -> Any:
        """A copy, because the FBX exporter confuses materials that are linked to objects."""
        if finish == Finish():
            return base
        materials = [self.material(material, finish, material == top) for material in base.materials]
        key = f"{base.name} {meshes.fingerprint(base)} {finish}"
        if key not in self._known:
            mesh = self._known[key] = base.copy()
            mesh.name = free_name(bpy.data.meshes, f"{base.name[:40]} {_tag(finish)}")
            mesh[DERIVED], mesh.use_fake_user = key, False
        meshes.set_materials(self._known[key], materials)
        return self._known[key]

    def door(self, base: Any, finish: Finish, rise: float) -> Any:
        material = self.material(base, finish, is_top=False)
        key = f"door {material.name} {rise}"
        if key not in self._known:
            self._known[key] = meshes.mesh_of(f"{material.name} frame", door(rise), lambda slot: material)
            self._known[key][DERIVED] = key
        meshes.set_materials(self._known[key], [material])
        return self._known[key]

    def _apply(self, material: Any, finish: Finish, is_top: bool) -> None:
        shader, node = shader_of(material), texture_node(material)
        material.diffuse_color = _recolored(material.diffuse_color, finish)
        if not shader:
            return
        if node and node.image.size[0]:
            base = node.image
        elif shader.inputs[0].is_linked:
            _insert_ramp(material.node_tree, shader, finish)
            return
        else:
            base = tuple(shader.inputs[0].default_value)
            shader.inputs[0].default_value = _recolored(base, finish)
            if not finish.overlay:
                return
        key = (base, finish, is_top)
        if key not in self._images:  # sides and cuts share one
            image = self._images[key] = images.packed_pixels(material.name, self._pixels(*key))
            image[DERIVED] = image.name
        show_image(material, self._images[key], crisp=bool(node) and node.interpolation == "Closest")

    def _pixels(self, base: Any, finish: Finish, is_top: bool) -> Image:
        """`base` is an image, or a plain colour."""
        is_plain = isinstance(base, tuple)
        palette, index = (_bytes(base)[None], np.zeros((SIZE, SIZE), int)) if is_plain else self._palette(base)
        result = recolor(palette, finish.color, finish.tint)[index]
        if finish.overlay:
            overlay = texture(finish.overlay, "top" if is_top else "side", finish.overlay_color)
            paint_over(result, resized(overlay, result.shape[1], len(result)))
        return result

    def _palette(self, image: Any) -> tuple[Image, np.ndarray]:
        if image not in self._palettes:
            packed = images.pixels(image).view(np.uint32)[..., 0]
            colors, index = np.unique(packed, return_inverse=True)
            self._palettes[image] = colors[:, None].view(np.uint8), index.reshape(packed.shape)
        return self._palettes[image]


def _derived() -> list[Any]:
    return [block for kind in ("meshes", "materials", "images") for block in marked(kind, DERIVED)]


def purge_unused() -> None:
    while unused := [block for block in _derived() if not block.users]:
        bpy.data.batch_remove(unused)


def _tag(finish: Finish) -> str:
    return f"{finish.overlay} {zlib.crc32(repr(finish).encode()):08x}".strip()


def _bytes(color: Any) -> Image:
    return to_bytes(np.append(from_linear(np.array(color[:3])), 255))


def _recolored(color: Any, finish: Finish) -> tuple[float, ...]:
    return linear(recolor(_bytes(color), finish.color, finish.tint))


def _fingerprint(material: Any) -> str:
    state: list[object] = [material.name, material.diffuse_color[:]]
    for node in material.node_tree.nodes if material.node_tree else ():
        sockets: list[Any] = [getattr(socket, "default_value", None) for socket in node.inputs]
        state += [node.type, [tuple(value) if hasattr(value, "__len__") else value for value in sockets]]
        if node.type == "TEX_IMAGE" and node.image:
            state += [images.digest(node.image), node.interpolation]
    return f"{zlib.crc32(repr(state).encode()):08x}"


def _insert_ramp(tree: Any, shader: Any, finish: Finish) -> None:
    """For a procedural colour, which has no pixels to change: the same formula as nodes."""
    color = shader.inputs[0].links[0].from_socket
    if finish.color:
        ramp = tree.nodes.new("ShaderNodeValToRGB")
        stops = ramp.color_ramp.elements
        for number, grey in enumerate(np.linspace(0, 255, _RAMP_STOPS)):
            value = linear(np.full(3, grey))
            stop = stops[0] if number == 0 else stops[-1] if grey == 255 else stops.new(value[0])
            stop.color = _recolored(value, finish._replace(tint=""))
        tree.links.new(color, ramp.inputs[0])
        color = ramp.outputs[0]
    if finish.tint:
        product = tree.nodes.new("ShaderNodeVectorMath")
        product.operation = "MULTIPLY"
        product.inputs[1].default_value = _recolored((1, 1, 1), Finish(tint=finish.tint))[:3]
        tree.links.new(color, product.inputs[0])
        color = product.outputs[0]
    tree.links.new(color, shader.inputs[0])
