"""Sixteen sprites on the dual grid: each shows the quarters of the four cells around one grid point."""

import numpy as np

from ...tiling.shapes import HALVES
from ..layout import Key, Layout
from ..projection import Frame


class Dual16(Layout):
    name = "dual16"
    label = "16 Tiles, Dual Grid"
    summary = "16 sprites on a grid shifted by half a tile"
    grid = ((4, 10, 13, 12), (9, 14, 15, 7), (2, 3, 11, 5), (0, 8, 6, 1))
    bits = {"NW": 1, "NE": 2, "SW": 4, "SE": 8}
    style = "blocks"
    tile_px = 16
    is_dual = True
    shows_whole_walls = False

    def tile_objection(self, tile: int) -> str:
        return f"{self.name} is shifted by half a tile, so tile_px must be even, not {tile}" if tile % 2 else ""

    def anchor(self, frame: Frame) -> tuple[int, int]:
        return frame.tile // 2, frame.overhang + frame.depth // 2

    def example(self, key: Key) -> tuple[np.ndarray, np.ndarray]:
        walls = (key.mask & np.reshape(list(self.bits.values()), (2, 2))) > 0
        kept = np.zeros((2, 2), np.uint8)
        for corner, (east, south) in enumerate(HALVES):  # each cell turns one corner to the grid point
            kept[1 - south, 1 - east] = key.kept & (1 << corner)
        return walls, kept

    def can_occur(self, key: Key) -> bool:
        return True


DUAL16 = Dual16()
