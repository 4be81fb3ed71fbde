"""Many pictures on one sheet, each above its name."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core import png
from ...core.color import Image, paste, rgb, to_bytes
from ...core.errors import WallSliceError
from .. import studio
from ..images import read_image
from ..scratch import new_object, scratch

_PAPER, _CARD, _INK = "#0E0E17", "#1F2031", "#D8D6E4"
# In pixels.
_CELL_WIDTHS = (160, 480)
_SHEET_WIDTH = 4096  # beyond which cells get narrower
_GAP = 12
_CAPTION = 28
_TYPE_SIZE = 17
_LETTER = 8  # about as wide as one is


def contact_sheet_of(paths: Sequence[Path]) -> Image:
    if not paths:
        raise WallSliceError("a contact sheet needs at least one picture")
    cols = math.ceil(math.sqrt(len(paths)))
    most = min(max(_SHEET_WIDTH // cols, _CELL_WIDTHS[0]), _CELL_WIDTHS[1])
    pictures = [_shrunk(read_image(path), most) for path in paths]
    width = max(_CELL_WIDTHS[0], *(each.shape[1] for each in pictures))
    height = max(each.shape[0] for each in pictures)
    across, down = width + _GAP, height + _CAPTION + _GAP
    size = cols * across + _GAP, math.ceil(len(paths) / cols) * down + _GAP
    png.refuse_huge(*size, "put fewer pictures on the sheet")
    sheet, names = _filled(*size, _PAPER), _names(paths)
    for row, first in enumerate(range(0, len(paths), cols)):
        top = _GAP + row * down
        for col, picture in enumerate(pictures[first : first + cols]):
            left = _GAP + col * across
            paste(sheet, _filled(width, height + _CAPTION, _CARD), left, top)
            paste(sheet, picture, left + (width - picture.shape[1]) // 2, top + (height - picture.shape[0]) // 2)
        paste(sheet, _captions(names[first : first + cols], across), _GAP // 2, top + height)
    return sheet


def _names(paths: Sequence[Path]) -> list[str]:
    """What tells the files apart."""
    parts = [path.absolute().with_suffix("").parts for path in paths]
    shared = next((n for n, names in enumerate(zip(*parts)) if len(set(names)) > 1), -1)
    return ["/".join(each[shared:]).encode(errors="replace").decode() for each in parts]


def _filled(width: int, height: int, color: str) -> Image:
    return np.full((height, width, 4), (*rgb(color), 255), np.uint8)


def _shrunk(image: Image, most: int) -> Image:
    """To at most so many pixels a side, each the mean of those that it covers."""
    scale = most / max(image.shape[:2])
    if scale >= 1:
        return image
    values = image.astype(np.float32)
    values[..., :3] *= values[..., 3:]  # so that clear pixels lend no colour
    for axis, old in enumerate(image.shape[:2]):
        edges = np.linspace(0, old, max(round(old * scale), 1) + 1).astype(int)
        counts = np.expand_dims(np.diff(edges), (1 - axis, 2))
        values = np.add.reduceat(values, edges[:-1], axis) / counts
    values[..., :3] /= np.maximum(values[..., 3:], 1e-6)
    return np.ascontiguousarray(to_bytes(values))


def _captions(names: Sequence[str], pitch: int) -> Image:
    """A strip of names in Blender's own font, which has to be rendered: before 4.5 it cannot be drawn on an image."""
    width, letters = pitch * len(names), (pitch - 2 * _GAP) // _LETTER
    with scratch():
        scene = studio.new_studio("cycles", 16)
        scene.render.resolution_x, scene.render.resolution_y = width, _CAPTION
        camera, lens = studio.camera_of(scene)
        camera.location, lens.type, lens.ortho_scale = (width / 2, 0, 1), "ORTHO", width
        for number, name in enumerate(names):
            text: Any = bpy.data.curves.new("Caption", "FONT")
            text.body = name if len(name) <= letters else f"{name[: letters // 2 - 1]}…{name[-(letters // 2) :]}"
            text.size, text.align_x = _TYPE_SIZE, "CENTER"
            new_object("Caption", text, scene.collection).location = ((number + 0.5) * pitch, -_TYPE_SIZE / 4, 0)
        strip = _filled(width, _CAPTION, _INK)
        strip[..., 3] = studio.render_pixels(scene)[..., 3]
    return strip
