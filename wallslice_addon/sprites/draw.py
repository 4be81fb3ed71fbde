"""Paints a whole level from its tilesets, one row of cells at a time."""

import numpy as np

from ..core import png
from ..core.color import Image, paste
from ..core.grids import groups
from ..maps.tilemap import NONE
from .projection import Frame
from .sheet import COLOR
from .tilesets import Layer, Picture


def picture_size(frame: Frame, columns: int, rows: int) -> tuple[int, int]:
    width, height = columns * frame.tile, rows * frame.tile + frame.overhang
    png.refuse_huge(width, height, "use smaller tiles (--tile-px) or a smaller map")
    return width, height


def draw(picture: Picture) -> Image:
    frame = picture.sheet.frame
    rows, columns = picture.standing.number.shape
    canvas = np.zeros((*picture_size(frame, columns, rows)[::-1], 4), np.uint8)
    for layer in picture.floors:
        strips = _Strips(picture, layer)
        for row in range(rows):
            strips.paint(canvas, row, 0, frame.overhang + row * frame.tile)
    standing, dual = _Strips(picture, picture.standing), [_Strips(picture, layer) for layer in picture.dual]
    half = frame.tile // 2
    for row in range(rows + 1):
        for strips in dual:
            strips.paint(canvas, row, -half, row * frame.tile - half)
        if row < rows:
            standing.paint(canvas, row, 0, row * frame.tile)
    return canvas


class _Strips:
    """The sprites that one layer uses, and which of them each cell shows."""

    def __init__(self, picture: Picture, layer: Layer) -> None:
        places = np.flatnonzero(layer.tileset != NONE)
        self.index = np.zeros(layer.tileset.shape, np.int32)
        stacks, count = [], 1
        for tileset, which in groups(layer.tileset.ravel()[places]):
            used, index = np.unique(layer.number.ravel()[places[which]], return_inverse=True)
            self.index.ravel()[places[which]] = count + index
            stacks.append(picture.tilesets[tileset].sprites(COLOR, used.astype(int)))
            count += len(used)
        # Indexed [row of pixels, sprite], so that one `take` lays a strip out in the canvas's order.
        self.sprites = np.concatenate([stacks[0][:1] * 0, *stacks]).swapaxes(0, 1).copy() if stacks else None

    def paint(self, canvas: Image, row: int, x: int, y: int) -> None:
        if self.sprites is not None and self.index[row].any():
            paste(canvas, self.sprites.take(self.index[row], axis=1).reshape(len(self.sprites), -1, 4), x, y)
