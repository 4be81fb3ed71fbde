"""Makes a material again as one Principled BSDF with values and baked images. Use it inside a scratch."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Image, Material

from ...core import png
from ...core.color import to_bytes
from .. import images
from ..colors import srgb
from ..node_graphs import add_node, all_nodes, feed, output_of, private_copy, source, unlink
from ..shaders import ALPHA, COLOR, EMISSION, NORMAL, OCCLUSION, STRENGTH, occlusion_of
from . import oven
from .channels import Channel, MaterialChannels
from .export_fit import Mapping, Reach

_EVEN = 1e-4  # a channel that varies less is a value
_FLAT = (0.5, 0.5, 1)
_MIN_SWATCH = 256  # pixels; a small, smoothed image can have sharp edges once it has been through a ramp


class Baked(NamedTuple):
    """One channel. An alpha that varies is in the colour's image."""

    value: tuple[float, ...] | None  # if it is the same everywhere
    png: bytes = b""
    strength: float = 1.0  # of an emission, whose image goes up to 1
    is_cut_out: bool = False  # of an alpha: all is either solid or clear


def baked_channels(
    reading: MaterialChannels, canvas: oven.Canvas | None, lengths: tuple[float, float], shared: dict[str, Baked]
) -> dict[str, Baked]:
    """On the canvas, or else on a swatch with sides of these lengths.

    `shared` keeps the channels that a tile's colour does not change, for the same material in other colours.
    """
    found = {name: shared[name] for name in reading.channels if name in shared}
    alpha = None
    for name in sorted(reading.channels.keys() - found.keys(), key=lambda name: (name != ALPHA, name)):
        floats, strength = _floats(name, reading.channels[name], canvas, lengths), 1.0
        if name == EMISSION and (reading.fit.strength or _is_even(floats)):
            strength = max(float(floats.max()), 1.0)
            floats = floats / np.float32(strength)
        is_value = _is_even(floats) and (name != COLOR or alpha is None)
        if is_value and (name != NORMAL or np.allclose(floats[0, 0], _FLAT, atol=0.005)):
            found[name] = Baked(tuple(np.clip(floats[0, 0], 0, 1).tolist()), strength=strength)
        elif name == ALPHA:
            alpha = to_bytes(255 * floats[..., 0])
            found[name] = Baked(None, is_cut_out=bool(np.isin(alpha, (0, 255)).all()))
        else:
            pixels = np.empty((*floats.shape[:2], 4), np.uint8)
            for row, values in zip(pixels, floats):  # all at once could take gigabytes
                row[:, :3] = to_bytes(srgb(values) if _is_color(name) else 255 * values)
            pixels[..., 3] = alpha if name == COLOR and alpha is not None else 255
            found[name] = Baked(None, png.encode(pixels), strength)
    shared |= {name: each for name, each in found.items() if name not in (COLOR, ALPHA, EMISSION)}
    return found


def _floats(name: str, channel: Channel, canvas: oven.Canvas | None, lengths: tuple[float, float]) -> np.ndarray:
    if channel.value is not None:
        return np.array([[channel.value]])
    probe = private_copy(channel.probe)
    if canvas and channel.reach > Reach.NOTHING:
        return oven.bake(probe, name == NORMAL, canvas)
    width, height = (max([1, *(each.node.image.size[axis] for each in channel.images)]) for axis in (0, 1))
    times = 1 if _is_crisp(channel) else max(_MIN_SWATCH // max(width, height), 1)
    return oven.swatch(probe, name == NORMAL, (width * times, height * times), lengths)


def _is_even(floats: np.ndarray) -> bool:
    return all(np.abs(row - floats[0, 0]).max() < _EVEN for row in floats)


def _is_color(name: str) -> bool:
    return name.endswith(("Color", "Tint"))


def _is_crisp(channel: Channel) -> bool:
    return all(each.node.interpolation == "Closest" for each in channel.images)


def remade(reading: MaterialChannels, baked: dict[str, Baked], image_of: Callable[[bytes, str], Image]) -> Material:
    """`image_of` is given a PNG file and a word for what it shows."""
    material = private_copy(reading.prepared)
    output = output_of(material)
    if not reading.keeps_shader:
        feed(output.inputs["Surface"], add_node(output, "ShaderNodeBsdfPrincipled"))
    unlink(output.inputs["Displacement"])
    inputs = source(output.inputs["Surface"]).node.inputs
    for name, each in baked.items():
        socket = occlusion_of(material) if name == OCCLUSION else inputs[name]
        if name == EMISSION:
            feed(inputs[STRENGTH], each.strength)
        if each.png:
            image = image_of(each.png, "color" if name == COLOR else name.split()[0].lower())
            images.color_space(image).is_data = not _is_color(name)
            _show(socket, image, reading)
        elif each.value:
            feed(socket, 0 if name == NORMAL else each.value)
    if ALPHA in baked and not baked[ALPHA].value:
        alpha = source(inputs[COLOR]).node.outputs["Alpha"]
        is_masked = baked[ALPHA].is_cut_out and reading.fit.products  # so that engines need not sort the faces
        feed(inputs[ALPHA], add_node(output, "ShaderNodeMath", alpha, operation="ROUND") if is_masked else alpha)
    if reading.needs_atlas or reading.fit.moved != Mapping():
        _use_main_uvs(material)
    _prune(output, keeps_occlusion=reading.fit.occlusion)
    return material


def _show(socket: Any, image: Image, reading: MaterialChannels) -> None:
    channel = reading.channels[socket.name]
    shown = add_node(socket, "ShaderNodeTexImage", image=image)
    mapping = None if reading.needs_atlas else reading.mapping(channel)
    if mapping:
        shown.node.interpolation = "Closest" if _is_crisp(channel) else "Linear"
        shown.node.extension = channel.images[0].node.extension
    if mapping and mapping != Mapping():
        vector = add_node(socket, "ShaderNodeUVMap", uv_map=mapping.uvs)
        feed(shown.node.inputs[0], add_node(socket, "ShaderNodeMapping", vector, mapping.offset, 0, mapping.scale))
    if socket.name == NORMAL:
        shown = add_node(socket, "ShaderNodeNormalMap", 1, shown, uv_map=mapping.uvs if mapping else "")
    else:
        feed(socket, 1)  # some readers multiply the image by this
    feed(socket, shown)


def _use_main_uvs(material: Material) -> None:
    for node in all_nodes(material.node_tree):
        if node.type == "TEX_IMAGE":
            unlink(node.inputs["Vector"])
        elif node.type == "NORMAL_MAP":
            node.uv_map = ""


def _prune(output: Any, keeps_occlusion: bool) -> None:
    """Or images that are no longer used would be exported. glTF's occlusion goes into a group with no output."""
    nodes = output.id_data.nodes
    kept = [output, *(each for each in nodes if keeps_occlusion and each.type == "GROUP" and not each.outputs)]
    for node in kept:
        feeders = {link.from_node for socket in node.inputs if socket.is_linked for link in socket.links}
        kept += feeders.difference(kept)
    for node in [each for each in nodes if each not in kept]:
        nodes.remove(node)
