"""Which cell a line of sight meets first. Each cell is a column with a flat or sloping top; all is in tiles."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.grids import around
from ..maps.kinds import FIXTURES
from ..maps.regions import box_round, mask_of, places_of
from ..maps.tilemap import Cell, TileMap
from ..styles.style import Profile
from .heights import UPHILL, heights_of
from .openings import OPENINGS

_MARGIN = 1e-3
_REACH = 3  # a wall stands on the floor beside it, which may be that of a marker
_UPRIGHT = ("wall", *OPENINGS, *FIXTURES)


class Hit(NamedTuple):
    cell: Cell
    height: float
    is_wall: bool = False


class _Columns(NamedTuple):
    """One value for each of some cells."""

    ground: np.ndarray  # in its middle
    rise: np.ndarray  # of stairs
    turns: np.ndarray
    tops: np.ndarray  # of walls, doorways and windows; NaN elsewhere


@dataclass(frozen=True, eq=False)
class Relief:
    """Outside the map, the ground lies at 0. Only the cells that are asked about are worked out."""

    map: TileMap
    profiles: Mapping[str, Profile]

    @cached_property
    def _rises(self) -> list[float]:
        return [self.profiles.get(tile.style, self.profiles[""]).rise for tile in self.map.tiles]

    @cached_property
    def span(self) -> tuple[float, float]:
        """Heights below and above all that there is."""
        floors = [(tile.height, tile.height + tile.water) for tile in self.map.tiles if tile.kind == "floor"]
        heights = [0, *self._rises, *np.ravel(floors) / self.profiles[""].size]
        return min(heights) - _MARGIN, max(heights) + _MARGIN

    def _round(self, cells: np.ndarray) -> TileMap:
        """All that these depend on: a flight of stairs takes its heights from its two ends."""
        box, margin = box_round(cells), _REACH
        while True:
            near = self.map.cropped(box.grown(margin + _REACH))
            if not (near.where("stairs") & ~mask_of(near, box.grown(margin))).any():
                return near
            margin *= 2

    def _columns(self, cells: np.ndarray) -> _Columns:
        """They must be in the map."""
        near, size = self._round(cells), self.profiles[""].size
        low, rise, turns = heights_of(near, 1 / size)
        water = near.per_cell([tile.water / size if tile.kind == "floor" else 0 for tile in near.tiles])
        ground = low + rise / 2 + water
        ground = np.where(near.where("wall"), np.fmax.reduce(around(ground, np.nan)), ground)
        tops = np.where(near.where(*_UPRIGHT), near.per_cell(self._rises), np.nan)
        places = places_of(near, cells)
        return _Columns(*(grid.ravel()[places] for grid in (np.nan_to_num(ground), rise, turns, tops)))

    def heights(self, cells: np.ndarray, points: np.ndarray, with_walls: bool) -> np.ndarray:
        """Of the top of each cell, at a point (col, row) that is in it or on its edge."""
        found, inside = np.zeros(len(cells)), self.map.region.holds(*cells.T)
        if inside.any():
            ground, rise, turns, tops = self._columns(cells[inside])
            sloping = ground + rise * ((points - cells - 0.5)[inside] * UPHILL[turns]).sum(1)
            found[inside] = np.fmax(sloping, tops) if with_walls else sloping
        return found

    def is_wall(self, cell: Cell) -> bool:
        tile = self.map.tile_at(*cell)
        return tile is not None and tile.kind in _UPRIGHT

    def first_hit(self, start: np.ndarray, direction: np.ndarray, with_walls: bool) -> Hit | None:
        """The ray is in (col, row, height). None if it meets nothing on the map or just round it."""
        box = self.map.region.grown(1)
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
