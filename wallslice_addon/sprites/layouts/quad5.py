"""Five tiles of thick wall whose quadrants make all 47 neighbourhoods, as Mountaincore draws them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...styles.style import Profile
from ...tiling.shapes import CORNER_NAMES, HALVES, Corner, piece_set
from ..layout import Layout
from ..projection import VIEWS, Frame
from .blob47 import BLOB47

RISE = 18 / 64  # any wall is drawn this many tiles high, so that it stays inside its tile
SPLIT = 0.5 - RISE  # the middle of the cap, from the top of the tile


class Quad5(Layout):
    name = "quad5"
    label = "5 Tiles (Mountaincore)"
    summary = "5 tiles of thick wall, whose quadrants make all 47"
    grid = ((0, 24, 66, 90, 255),)
    bits = {"NW": 1, "N": 2, "NE": 4, "W": 8, "E": 16, "SW": 32, "S": 64, "SE": 128}
    style = "rock"
    tile_px = 64
    shows_whole_walls = False
    shown_halves = 3  # the southern neighbour rises into the tile
    heights = (1,)
    views = ("oblique", "top")
    drawn_height = RISE
    greys = (64, 255)  # the game multiplies them

    def objection(self, profile: Profile) -> str:
        if profile.inset + profile.taper < RISE - 1e-6:
            return f"to stay inside its tile a wall needs inset and taper of {RISE:.3f} or more together"
        if profile.inset + profile.slice > SPLIT + 1e-6:
            return f"inset and slice of more than {SPLIT:.3f} together would cross the split between quadrants"
        return ""

    def frame(self, view: str, tile: int, heights: Iterable[float]) -> Frame:
        return Frame(tile, 0)

    @property
    def drawn_as(self) -> Layout:
        return BLOB47

    def expanded(self, sprites: np.ndarray, view: str) -> np.ndarray:
        x, y = _split(sprites.shape[2], view)
        whole = np.empty((len(BLOB47.masks), *sprites.shape[1:]), np.uint8)
        for sprite, mask in zip(whole, BLOB47.masks):
            for (east, south), tile in zip(HALVES, self._quadrant_tiles(mask)):
                quadrant = np.s_[y:] if south else np.s_[:y], np.s_[x:] if east else np.s_[:x]
                sprite[quadrant] = sprites[tile][quadrant]
        return whole

    def index_members(self, tile: int, view: str) -> dict[str, Any]:
        quadrants = {
            int(self.to_own_bits(np.array(mask))): {
                corner: self.masks[source] for corner, source in zip(CORNER_NAMES, self._quadrant_tiles(mask))
            }
            for mask in BLOB47.masks
        }
        return {"split": _split(tile, view), "quadrants": quadrants}

    def _quadrant_tiles(self, mask: int) -> list[int]:
        """For corners a to d of a wall with our `mask`, which of the five tiles has the same corner."""
        pieces = piece_set("tapered")
        five = [pieces.shape(self.from_own_bits(own)) for own in self.masks]
        return [[shape[n] for shape in five].index(Corner(state)) for n, state in enumerate(pieces.shape(mask))]


def _split(tile: int, view: str) -> tuple[int, int]:
    """The column and row at which a tile's quadrants meet."""
    return tile // 2, int(tile * SPLIT + 0.5) if VIEWS[view].lift else tile // 2


QUAD5 = Quad5()
