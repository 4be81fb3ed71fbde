"""Which cell a line of sight meets first. Each cell is a column with a flat or sloping top; all is in tiles."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.grids import around
from ..maps.kinds import FIXTURES
from ..maps.tilemap import Cell, Region, TileMap
from ..styles.style import Profile
from .heights import UPHILL, heights_of
from .openings import OPENINGS

_MARGIN = 1e-3


class Hit(NamedTuple):
    cell: Cell
    height: float
    is_wall: bool = False


@dataclass(frozen=True, eq=False)
class Relief:
    """Grids of a map's shape. Outside it, the ground lies at 0."""

    region: Region
    ground: np.ndarray  # in the middle of each cell
    rise: np.ndarray  # of stairs
    turns: np.ndarray
    tops: np.ndarray  # of walls, doorways and windows; NaN elsewhere

    @classmethod
    def of(cls, tile_map: TileMap, profiles: Mapping[str, Profile]) -> "Relief":
        size = profiles[""].size
        low, rise, turns = heights_of(tile_map, 1 / size)
        water = tile_map.per_cell([tile.water / size if tile.kind == "floor" else 0 for tile in tile_map.tiles])
        ground = low + rise / 2 + water
        ground = np.where(tile_map.where("wall"), np.fmax.reduce(around(ground, np.nan)), ground)
        tops = tile_map.per_cell([profiles.get(tile.style, profiles[""]).rise for tile in tile_map.tiles])
        tops = np.where(tile_map.where("wall", *OPENINGS, *FIXTURES), tops, np.nan)
        return cls(tile_map.region, np.nan_to_num(ground), rise, turns, tops)

    @cached_property
    def span(self) -> tuple[float, float]:
        """Heights below and above all that there is."""
        highest = np.fmax(self.ground + self.rise, self.tops).max()
        return min(float((self.ground - self.rise).min()), 0) - _MARGIN, max(float(highest), 0) + _MARGIN

    def heights(self, cells: np.ndarray, points: np.ndarray, with_walls: bool) -> np.ndarray:
        """Of the top of each cell, at a point (col, row) that is in it or on its edge."""
        inside = self.region.holds(*cells.T)
        at = tuple((cells[inside] - self.region[:2]).T[::-1])
        uphill = ((points - cells - 0.5)[inside] * UPHILL[self.turns[at]]).sum(1)
        found = np.zeros(len(cells))
        found[inside] = self.ground[at] + uphill * self.rise[at]
        if with_walls:
            found[inside] = np.fmax(found[inside], self.tops[at])
        return found

    def is_wall(self, cell: Cell) -> bool:
        col, row = np.subtract(cell, self.region[:2])
        return bool(self.region.holds(*np.array(cell)) and not np.isnan(self.tops[row, col]))

    def first_hit(self, start: np.ndarray, direction: np.ndarray, with_walls: bool) -> Hit | None:
        """The ray is in (col, row, height). None if it meets nothing on the map or just round it."""
        box = self.region.grown(1)
        low = np.array([box.col, box.row, self.span[0]])
        high = np.array([box.col + box.width, box.row + box.height, self.span[1]])
        direction = np.where(np.abs(direction) < 1e-12, 1e-12, direction)
        limits = np.sort([(low - start) / direction, (high - start) / direction], 0)
        first, last = max(limits[0].max(), 0), limits[1].min()
        if first >= last or start[2] + first * direction[2] < 0:  # it has met the ground before it reaches the map
            return None
        crossings = [(np.arange(low[axis], high[axis]) - start[axis]) / direction[axis] for axis in (0, 1)]
        times = np.unique(np.clip(np.concatenate([*crossings, [first, last]]), first, last))
        points = start + times[:, None] * direction
        enters, leaves = points[:-1], points[1:]
        cells = np.floor((enters + leaves)[:, :2] / 2).astype(int)
        above_in, above_out = (at[:, 2] - self.heights(cells, at[:, :2], with_walls) for at in (enters, leaves))
        met = np.flatnonzero((above_in < 0) | (above_out <= 0))
        if not len(met):
            return None
        n = met[0]
        share = above_in[n] / (above_in[n] - above_out[n]) if above_in[n] > 0 else 0
        cell = int(cells[n, 0]), int(cells[n, 1])
        return Hit(cell, float(enters[n, 2] + share * (leaves[n, 2] - enters[n, 2])), with_walls and self.is_wall(cell))
