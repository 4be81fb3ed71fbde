"""Stacks of equal sprites -> one image."""

from typing import NamedTuple

import numpy as np

from ..core.color import Image

MAX_PAGE = 8192


class Grid(NamedTuple):
    """Sprites in rows, each with its edge pixels repeated `extrude` times so that filtering cannot bleed."""

    width: int
    height: int
    columns: int
    extrude: int = 0

    def rect(self, slot: int) -> list[int]:
        row, col = divmod(slot, self.columns)
        pad = self.extrude
        return [col * (self.width + 2 * pad) + pad, row * (self.height + 2 * pad) + pad, self.width, self.height]

    def pack(self, sprites: np.ndarray, slots: list[int] | None = None) -> Image:
        slots = slots or list(range(len(sprites)))
        pad = (self.extrude, self.extrude)
        padded = np.pad(sprites, ((0, 0), pad, pad, (0, 0)), "edge")
        rows = max(slots) // self.columns + 1
        cells = np.zeros((rows * self.columns, *padded.shape[1:]), np.uint8)
        cells[slots] = padded
        return (
            cells.reshape(rows, self.columns, *padded.shape[1:]).swapaxes(1, 2).reshape(rows * padded.shape[1], -1, 4)
        )


def crop(image: Image, rect: list[int]) -> Image:
    x, y, width, height = rect
    return image[y : y + height, x : x + width]


def page_grid(count: int, width: int, height: int, extrude: int) -> tuple[Grid, int]:
    """A grid that is near to square and at most MAX_PAGE a side, and how many sprites one page holds."""
    across, down = width + 2 * extrude, height + 2 * extrude
    columns = min(int(np.ceil(np.sqrt(count * down / across))), MAX_PAGE // across)
    return Grid(width, height, columns, extrude), columns * (MAX_PAGE // down)
