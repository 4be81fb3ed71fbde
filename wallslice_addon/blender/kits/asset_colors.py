"""The colours of an artist's wall, for the parts of a kit that we still have to make."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from bpy.types import Material, Node, ShaderNodeTexImage

from ...core.color import to_hex, to_linear
from ...geometry.weld import Triangles
from ...styles.style import Style
from .. import materials
from ..colors import srgb
from ..images import pixels
from .gathering import Art

_CORE_SHADE = 0.62  # the mass behind the coping should be dark and quiet
_TRIM_SHADE = 0.85
_WOOD = "#8A6240"
_UNPAINTED = (0.8, 0.8, 0.8)


def suited(style: Style, art: Art) -> Style:
    """`art` is a panel or a block that faces south."""
    triangles = Triangles.of(art.surface)
    colors, crosses = _colors(triangles, art.materials), triangles.crosses()
    side = _commonest(colors, -crosses[:, 1])
    heights = triangles.points[..., 2]
    tops = crosses[:, 2].clip(min=0) * (heights.min(1) > 0.8 * heights.max())
    top, trim = _commonest(colors, tops) if tops.any() else side, to_hex(side * _TRIM_SHADE)
    if style.is_modelled:
        core = to_hex(top * _CORE_SHADE)
        return replace(
            style, top_color=core, side_color=to_hex(side), trim_color=trim, side_texture="", door_color=_WOOD
        )
    return replace(style, top_color=to_hex(top), door_color=trim)


def _commonest(colors: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """The median by lightness, since a mean of stone and trim would be neither."""
    order = np.argsort(colors.sum(1))
    covered = np.cumsum(areas.clip(min=0)[order])
    return colors[order[np.searchsorted(covered, covered[-1] / 2)]]


def _colors(triangles: Triangles, shown: list[Material | None]) -> np.ndarray:
    """Of each triangle, in sRGB."""
    linear = np.tile(_UNPAINTED, (len(triangles.points), 1))
    paint = next((values for name, values in triangles.attributes.items() if name.holds == "color"), None)
    for number, material in enumerate(shown):
        which, shader = triangles.materials == number, materials.shader_of(material)
        nodes = list(_feeding(shader)) if shader else []
        image = next((each.image for each in nodes if isinstance(each, ShaderNodeTexImage) and each.image), None)
        is_painted = paint is not None and any(each.type in ("VERTEX_COLOR", "ATTRIBUTE") for each in nodes)
        if image and image.size[0]:
            linear[which] = _sampled(pixels(image), triangles.uvs[which])
        elif is_painted:
            linear[which] = 1
        elif material:
            linear[which] = (materials.value_of(shader.inputs[0]) if shader else material.diffuse_color)[:3]
        if paint is not None and is_painted:
            linear[which] *= paint[which].mean(1)[:, :3]
    return srgb(linear.clip(0, 1))


def _feeding(shader: Node) -> Iterator[Node]:
    """The nodes that its base colour comes from, nearest first."""
    sockets = [shader.inputs[0]]
    for socket in sockets:
        if (source := materials.feeder(socket)) and source.node:
            yield source.node
            sockets += [each for each in source.node.inputs if each not in sockets]


def _sampled(picture: np.ndarray, uvs: np.ndarray) -> np.ndarray:
    """The mean of some places in each triangle, linear."""
    places = np.random.default_rng(0).dirichlet((1, 1, 1), 16) @ uvs % 1
    height, width = picture.shape[:2]
    rows, cols = ((1 - places[..., 1]) * height).astype(int), (places[..., 0] * width).astype(int)
    return to_linear(picture[rows.clip(0, height - 1), cols.clip(0, width - 1), :3].astype(float)).mean(1)
