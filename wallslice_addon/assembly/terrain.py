"""The rules of heights: stairs, the sides of floors, the footings of walls, water and ceilings.

They work on quarters of cells, since the ground beside one wall may lie at several heights.
"""

from collections.abc import Iterator

import numpy as np

from ..core.grids import around, groups
from ..kits.extras import measured
from ..kits.terrain import BANKS, CEILING, CEILING_EDGE, FOOTINGS, STAIRS, WATER
from ..maps.tilemap import NONE
from ..tiling.heights import LEVEL, lowest_beside
from ..tiling.plan import Plan
from ..tiling.shapes import AROUND, HALVES, Corner, piece_set
from .rule import Batch

# A bank's face looks south. By turns: the direction of the lower quarter in `STEPS`, and the way to it.
_FACING = ((4, (0, -1)), (2, (1, 0)), (0, (0, 1)), (6, (-1, 0)))


def by_measure(name: str, measures: np.ndarray, every: Batch) -> Iterator[Batch]:
    distinct, numbers = np.unique(measures.round(4), return_inverse=True)
    for number, which in groups(numbers):
        yield every.some(which)._replace(slot=measured(name, distinct[number]))


def _lifted(lifts: np.ndarray) -> np.ndarray:
    return np.pad(lifts[:, None], ((0, 0), (2, 0)))


def stairs(plan: Plan) -> Iterator[Batch]:
    if plan.heights:
        low, rise, turns = (grid.ravel() for grid in plan.heights)
        places = np.flatnonzero(rise)
        tiles = plan.map.cells.ravel()[places]
        yield from by_measure(STAIRS, rise[places], Batch("", places, tiles, turns[places], _lifted(low[places])))


def _in_quarters(plan: Plan, of_cells: np.ndarray, of_ground: np.ndarray) -> np.ndarray:
    """A grid twice as fine. `of_ground` has a value for each wall and corner."""
    grid = of_cells.repeat(2, 0).repeat(2, 1)
    rows, cols = np.divmod(plan.walls, plan.map.width)
    for corner, (east, south) in enumerate(HALVES):
        grid[2 * rows + south, 2 * cols + east] = of_ground[:, corner]
    return grid


def _quarters(plan: Plan, rows: np.ndarray, cols: np.ndarray, heights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The place of each one's cell, and its middle from that cell's."""
    shifts = np.stack([cols % 2 / 2 - 0.25, 0.25 - rows % 2 / 2, heights], 1)
    return rows // 2 * plan.map.width + cols // 2, shifts


def _ground_levels(plan: Plan) -> np.ndarray:
    """Of each quarter: NaN inside walls, and in the void."""
    low = plan.heights.low if plan.heights else np.where(plan.map.floors == NONE, np.nan, 0)
    return _in_quarters(plan, low, np.where(plan.ground_seen == NONE, np.nan, plan.ground_heights))


def banks(plan: Plan) -> Iterator[Batch]:
    """Wherever a floor meets a lower one. The void lies at 0."""
    if not (plan.heights and plan.rules.floor):
        return
    levels = np.pad(_ground_levels(plan), 2)
    is_void = np.pad(plan.map.where("void"), 1, constant_values=True).repeat(2, 0).repeat(2, 1)
    levels[is_void] = 0
    for turns, (direction, (east, north)) in enumerate(_FACING):
        below, is_void_below = around(levels, np.nan)[direction], around(is_void, True)[direction]
        rows, cols = np.nonzero(levels - below > LEVEL)
        drops, feet = levels[rows, cols] - below[rows, cols], below[rows, cols]
        # It belongs to the higher cell, unless that is the void, which may be off the map.
        from_below = is_void[rows, cols] & ~is_void_below[rows, cols]
        rows, cols = rows - 2 - north * from_below, cols - 2 + east * from_below
        places, shifts = _quarters(plan, rows, cols, feet)
        shifts[:, :2] += np.where(from_below, -0.25, 0.25)[:, None] * (east, north)
        is_second = shifts[:, :2] @ (-north, east) > 0
        every = Batch("", places, np.full(len(places), plan.map.first("wall")), np.full(len(places), turns), shifts)
        for half, name in enumerate(BANKS):
            yield from by_measure(name, drops[is_second == half], every.some(is_second == half))


def footings(plan: Plan) -> Iterator[Batch]:
    """Walls reach down to the lowest floor beside them."""
    if not plan.heights:
        return
    states = piece_set("panelled").corners[plan.neighbourhoods]
    for corner, bits in enumerate(AROUND):
        lowest = lowest_beside(plan.heights, tuple(bit.bit_length() - 1 for bit in bits)).ravel()[plan.walls]
        for state, name in FOOTINGS.items():
            which = np.flatnonzero((lowest < -LEVEL) & (states[:, corner] == state))
            if state == Corner.INNER:  # a plain wall that fills its tile has no face there
                which = which[plan.per_wall(lambda profile: profile.is_modelled or profile.inset > 0)[which]]
            turns = np.full(len(which), corner)
            every = Batch("", plan.walls[which], plan.wall_tiles[which], turns, _lifted(lowest[which]))
            yield from by_measure(name, -lowest[which], every)


def water(plan: Plan) -> Iterator[Batch]:
    """It also covers the ground beside walls, and stairs that lead down into it."""
    depths = np.array([tile.water if tile.kind == "floor" else 0 for tile in plan.map.tiles]) * plan.tiles_per_metre
    if not (depths.any() and plan.rules.floor):
        return
    surfaces = np.where(depths > 0, depths + [tile.height * plan.tiles_per_metre for tile in plan.map.tiles], np.nan)
    of_cells = np.where(plan.map.floors == NONE, np.nan, surfaces[plan.map.floors])
    is_stairs = plan.map.where("stairs")
    of_cells[is_stairs] = np.nan
    while plan.heights:
        beside = np.fmax.reduce(around(of_cells, np.nan)[::2])
        is_flooded = is_stairs & np.isnan(of_cells) & (beside > plan.heights.low)
        if not is_flooded.any():
            break
        of_cells[is_flooded] = beside[is_flooded]
    beside = around(of_cells, np.nan)
    of_ground = np.stack([np.fmax.reduce([beside[bit.bit_length() - 1] for bit in bits]) for bits in AROUND], 2)
    of_ground = of_ground.reshape(-1, 4)[plan.walls]
    of_ground[(plan.ground_seen == NONE) | (plan.ground_heights >= of_ground)] = np.nan
    levels = _in_quarters(plan, of_cells, of_ground)
    rows, cols = np.nonzero(~np.isnan(levels))
    places, shifts = _quarters(plan, rows, cols, levels[rows, cols])
    yield Batch(WATER, places, np.full(len(places), plan.map.first("floor")), np.zeros(len(places), np.uint8), shifts)


def ceilings(plan: Plan) -> Iterator[Batch]:
    if not plan.rules.ceiling:
        return
    wall, top = plan.map.first("wall"), plan.profiles[plan.map.tiles[plan.map.first("wall")].style].rise
    places = np.flatnonzero(plan.map.floors != NONE)
    yield Batch(
        CEILING, places, np.full(len(places), wall), np.zeros(len(places), np.uint8), _lifted(np.full(len(places), top))
    )
    # A tapered wall leans back from under the ceiling, though it leaves no ground.
    for corner, name in enumerate(CEILING_EDGE):
        is_open = np.where(
            plan.per_wall(lambda profile: profile.tapered), plan.ground_under_relief.T, plan.ground_seen.T
        )
        places = plan.walls[is_open[corner] != NONE]
        turns, lifts = np.zeros(len(places), np.uint8), _lifted(np.full(len(places), top))
        yield Batch(name, places, np.full(len(places), wall), turns, lifts)
