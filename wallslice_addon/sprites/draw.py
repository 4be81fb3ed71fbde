"""Paints a whole level from its tilesets, one row of the picture at a time."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..core import png
from ..core.color import Image, paste
from ..core.grids import groups
from ..maps.tilemap import NONE
from .film import COLOR
from .picture import Layer, Picture
from .projection import Frame
from .tilesets import Tileset


def picture_size(frame: Frame, columns: int, rows: int) -> tuple[int, int]:
    size = frame.picture_size(columns, rows)
    png.refuse_huge(*size, "use smaller tiles (--tile-px) or a smaller map")
    return size


def draw(picture: Picture) -> Image:
    frame, (rows, columns) = picture.sheet.frame, picture.standing.number.shape
    canvas = np.zeros((*picture_size(frame, columns, rows)[::-1], 4), np.uint8)
    for layer in picture.floors:
        paint_layers(canvas, [layer], picture.tilesets, frame)
    paint_layers(canvas, [*picture.dual, picture.standing], picture.tilesets, frame)
    return canvas


def paint_layers(canvas: Image, layers: Sequence[Layer], tilesets: Mapping[int, Tileset], frame: Frame) -> None:
    """Together, from the furthest row to the nearest."""
    every = [_Strips(layer, tilesets, frame) for layer in layers]
    rows = [(strips.top_of(row), order, row) for order, strips in enumerate(every) for row in strips.rows()]
    for _, order, row in sorted(rows):
        every[order].paint(canvas, row)


class _Strips:
    """The sprites that one layer uses, and which of them each cell shows.

    A row of an isometric picture is a diagonal of the map.
    """

    def __init__(self, layer: Layer, tilesets: Mapping[int, Tileset], frame: Frame) -> None:
        self._frame, self._shift = frame, -0.5 if layer.is_dual else 0
        self._corner = frame.map_corner(len(layer.tileset) - 1 if layer.is_dual else len(layer.tileset))
        places = np.flatnonzero(layer.tileset != NONE)
        self._index = np.zeros(layer.tileset.shape, np.int32)
        stacks, count = [] if len(places) else [np.zeros((0, 1, frame.tile, 4), np.uint8)], 1
        for tileset, which in groups(layer.tileset.ravel()[places]):
            used, index = np.unique(layer.number.ravel()[places[which]], return_inverse=True)
            self._index.ravel()[places[which]] = count + index
            stacks.append(tilesets[tileset].sprites(COLOR, used.astype(int)))
            count += len(used)
        # Indexed [row of pixels, sprite], so that one `take` lays a strip out in the canvas's order.
        self._sprites = np.concatenate([stacks[0][:1] * 0, *stacks]).swapaxes(0, 1).copy()

    def rows(self) -> range:
        return range(sum(self._index.shape) - 1 if self._frame.is_iso else len(self._index))

    def top_of(self, row: int) -> int:
        return self._place(row)[1]

    def _first_cell(self, row: int) -> tuple[int, int]:
        """Its column and row in the map."""
        last = len(self._index) - 1
        return (max(row - last, 0), min(row, last)) if self._frame.is_iso else (0, row)

    def _place(self, row: int) -> tuple[int, int]:
        """Of the top left of its ground."""
        x, y = self._frame.step(*np.add(self._first_cell(row), self._shift))
        return self._corner[0] + x - (self._frame.tile // 2 if self._frame.is_iso else 0), self._corner[1] + y

    def paint(self, canvas: Image, row: int) -> None:
        cells = self._index[::-1].diagonal(row + 1 - len(self._index)) if self._frame.is_iso else self._index[row]
        if cells.any():
            x, y = self._place(row)
            strip = self._sprites.take(cells, axis=1).reshape(len(self._sprites), -1, 4)
            paste(canvas, strip, x, y + self._frame.depth - len(strip))
