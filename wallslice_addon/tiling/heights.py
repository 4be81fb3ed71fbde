"""How high each floor lies, and which way stairs climb. Heights are in tiles."""

from typing import NamedTuple

import numpy as np

from ..core.grids import around
from ..maps.kinds import WALKABLE
from ..maps.tilemap import NONE, TileMap

LEVEL = 1e-4  # heights nearer than this are the same
_NORTH, _WEST, _SOUTH, _EAST = range(4)  # the way up after this many quarter turns
UPHILL = np.array([(0, -1), (-1, 0), (0, 1), (1, 0)])  # the same as steps of (col, row)


class Heights(NamedTuple):
    """Grids of the map's shape."""

    low: np.ndarray  # of the floor, or of the foot of a cell's stairs; NaN where there is no floor
    rise: np.ndarray  # of the stairs within a cell; 0 elsewhere, and for stairs that lead nowhere
    turns: np.ndarray  # unturned stairs climb to the north

    def at_side(self, turns: int) -> np.ndarray:
        """Where a body crosses that side of each cell. At the flank of stairs, half way up."""
        share = np.select([self.turns == turns, self.turns == (turns + 2) % 4], [1, 0], 0.5)
        return self.low + share * self.rise


def has_heights(tile_map: TileMap) -> bool:
    """A brush that has painted nothing does not count."""
    raised = [
        index
        for index, tile in enumerate(tile_map.tiles)
        if tile.kind == "stairs" or (tile.kind == "floor" and tile.height)
    ]
    named = {tile.floor for tile in tile_map.tiles} | {tile_map.tiles[tile_map.first("floor")].glyph} if raised else ()
    return any(tile_map.tiles[index].glyph in named for index in raised) or bool(tile_map.holding(raised).any())


def heights_of(tile_map: TileMap, tiles_per_metre: float) -> Heights:
    floors = tile_map.floors
    low = np.where(floors == NONE, np.nan, np.take([tile.height * tiles_per_metre for tile in tile_map.tiles], floors))
    is_stairs = tile_map.where("stairs")
    rise, turns = np.zeros(low.shape), np.zeros(low.shape, np.uint8)
    if not is_stairs.any():
        return Heights(low, rise, turns)
    landings = np.where(tile_map.where(*WALKABLE) & ~is_stairs, low, np.nan)
    across = _flights(is_stairs, landings)
    down = _Flights(*(grid.T for grid in _flights(is_stairs.T, landings.T)))
    # Where both ways lead somewhere, the longer run is the flight.
    is_across = (across.step != 0) & ((down.step == 0) | (across.length > down.length))
    start, step = np.where(is_across, across.start, down.start), np.where(is_across, across.step, down.step)
    turns = np.where(is_across, np.where(step > 0, _EAST, _WEST), np.where(step > 0, _SOUTH, _NORTH)).astype(np.uint8)
    return Heights(np.where(step != 0, start + np.minimum(step, 0), low), np.abs(step), turns)


class _Flights(NamedTuple):
    start: np.ndarray  # the height at each cell's west side
    step: np.ndarray  # from there to its east side; 0 unless its run joins two floors of different heights
    length: np.ndarray


def _flights(is_stairs: np.ndarray, landings: np.ndarray) -> _Flights:
    """Of the runs along each row."""
    stairs, ends = np.pad(is_stairs, ((0, 0), (1, 1))), np.pad(landings, ((0, 0), (1, 1)), constant_values=np.nan)
    cols = np.arange(stairs.shape[1])
    before = np.maximum.accumulate(np.where(stairs, 0, cols), 1)
    after = np.minimum.accumulate(np.where(stairs, cols[-1], cols)[:, ::-1], 1)[:, ::-1]
    west, east = (np.take_along_axis(ends, each, 1) for each in (before, after))
    length = np.maximum(after - before - 1, 1)
    step = np.where(stairs & (np.abs(east - west) > LEVEL), (east - west) / length, 0)
    return _Flights(*(grid[:, 1:-1] for grid in (west + step * (cols - before - 1), step, length)))


def lowest_beside(heights: Heights, directions: tuple[int, ...]) -> np.ndarray:
    """Of the floors in these of `STEPS` from each cell; NaN if there is none."""
    beside = around(heights.low, np.nan)
    return np.fmin.reduce([beside[direction] for direction in directions])
