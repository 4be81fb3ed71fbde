"""What a walking body must keep clear of, as octagons in tiles from the map's north-west corner, with y south."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..core.grids import STEPS, around
from ..geometry.octagons import DIRECTIONS, boxes
from ..geometry.surface import TURNS
from ..maps.kinds import WALKABLE
from ..maps.tilemap import NONE
from ..tiling.heights import LEVEL, UPHILL
from ..tiling.openings import doorways
from ..tiling.passages import STEEPEST
from ..tiling.plan import Plan
from ..tiling.shapes import AROUND, HALVES, Corner, E, N, S, W


class Ground(NamedTuple):
    """Grids with a value for each quarter of a cell."""

    height: np.ndarray  # at its middle; NaN where nothing can be stood on
    east: np.ndarray  # its rise in one tile
    south: np.ndarray

    def at(self, points: np.ndarray, inside: np.ndarray) -> np.ndarray:
        """The height of each point, on the plane of the quarter that holds the matching one of `inside`."""
        quarters = (2 * inside).astype(int)
        height, east, south = (grid[quarters[:, 1], quarters[:, 0]] for grid in self)
        across, down = (points - (quarters + 0.5) / 2).T
        return height + east * across + south * down


def ground_of(plan: Plan) -> Ground:
    shape = plan.map.cells.shape
    low, rise, turns = plan.heights or (np.zeros(shape), np.zeros(shape), np.zeros(shape, int))
    middles = np.where(plan.map.where(*WALKABLE) & (rise <= STEEPEST + LEVEL), low + rise / 2, np.nan)
    height, east, south = (
        grid.repeat(2, 0).repeat(2, 1) for grid in (middles, rise * UPHILL[turns, 0], rise * UPHILL[turns, 1])
    )
    rows, cols = np.divmod(plan.walls, plan.map.width)
    for corner, (right, lower) in enumerate(HALVES):
        quarter = np.s_[lower::2, right::2]
        height[quarter] += east[quarter] * (right - 0.5) / 2 + south[quarter] * (lower - 0.5) / 2
        height[quarter][rows, cols] = np.where(plan.ground[:, corner] == NONE, np.nan, plan.ground_heights[:, corner])
    return Ground(height, east, south)


def has_ground(ground: Ground) -> np.ndarray:
    """A grid of the cells that have any."""
    return np.logical_or.reduce([~np.isnan(ground.height[lower::2, right::2]) for right, lower in HALVES])


def barriers(plan: Plan, ground: Ground) -> np.ndarray:
    return np.concatenate([upright_barriers(plan, ground), *(_ledges(ground) if plan.heights else ())])


def upright_barriers(plan: Plan, ground: Ground) -> np.ndarray:
    """Without ledges, for a body that can drop from them."""
    is_open = has_ground(ground)
    is_near = is_open | np.logical_or.reduce(around(is_open, False))
    return np.concatenate([*_walls(plan, is_near.ravel()[plan.walls]), *_holes(plan, is_open, is_near), _doors(plan)])


def _walls(plan: Plan, is_near: np.ndarray) -> Iterator[np.ndarray]:
    """A thin wall is two bars that cross. A round cut counts as the straight one that leaves the same gap."""
    places, corners = plan.walls[is_near], plan.corners[is_near]
    masks, foot = plan.masks.ravel()[places], 0.5 - plan.per_wall(lambda profile: profile.inset)[is_near]
    to_cut = 1 - plan.per_wall(lambda profile: profile.gap / profile.size / math.sqrt(2))[is_near]
    rows, cols = np.divmod(places, plan.map.width)
    middles = (np.stack([cols, rows], 1) + 0.5) @ DIRECTIONS.T
    west, north, east, south = (np.where(masks & side, 0.5, foot) for side in (W, N, E, S))
    across, down, is_thin = boxes(-west, -foot, east, foot), boxes(-foot, -north, foot, south), foot < 0.5
    for corner, (right, lower) in enumerate(HALVES):
        is_cut, diagonal = corners[:, corner] == Corner.CUT, STEPS.index((2 * right - 1, 2 * lower - 1))
        across[is_cut, diagonal] = down[is_cut, diagonal] = to_cut[is_cut]
        # The quarter is either all wall, or bare with nothing to stand on.
        is_full = is_thin & (masks & AROUND[corner][1] > 0)
        is_whole = is_full | ((is_thin | is_cut) & (plan.ground[is_near, corner] == NONE))
        left, top = cols[is_whole] + right / 2, rows[is_whole] + lower / 2
        yield boxes(left, top, left + 0.5, top + 0.5)
    yield across + middles
    yield (down + middles)[is_thin]


def _holes(plan: Plan, is_open: np.ndarray, is_near: np.ndarray) -> Iterator[np.ndarray]:
    """The void, windows, stairs that are too steep, and all round the map."""
    is_hole = np.pad(is_near & ~is_open & (plan.group <= 0), 1, constant_values=True)
    rows, cols = np.nonzero(is_hole)
    yield boxes(cols - 1, rows - 1, cols, rows)


def _doors(plan: Plan) -> np.ndarray:
    """The wall on each side of the opening, and the leaves as they stand when open."""
    found = []
    for door in doorways(plan):
        end, depth = len(door.places) / 2, 0.5 - plan.profiles[plan.map.tiles[door.tile].style].inset
        half = door.aperture.leaf_thickness / 2
        corners = [[(side * door.aperture.width / 2, -depth), (side * end, depth)] for side in (-1, 1)]
        corners += [[(x - half, y), (x + half, y - door.aperture.leaf_width)] for x, y, *_ in door.aperture.hinges]
        found.append(np.array(corners) @ TURNS[door.turn][:2, :2] + door.centre[:2])
    points = _on_map(plan, np.concatenate([np.zeros((0, 2, 2)), *found]))
    return boxes(*points.min(1).T, *points.max(1).T)


def round_outlines(plan: Plan, outlines: Sequence[np.ndarray]) -> np.ndarray:
    """Each is rows of x and y from the root."""
    return np.array([(_on_map(plan, outline) @ DIRECTIONS.T).max(0) for outline in outlines]).reshape(-1, 8)


def _on_map(plan: Plan, points: np.ndarray) -> np.ndarray:
    return points * (1, -1) - plan.map.origin


def _ledges(ground: Ground) -> Iterator[np.ndarray]:
    """The lines along which two quarters do not meet."""
    height, east, south = ground
    rows, cols = _steps_eastwards(height, east, south)
    yield boxes(cols + 1, rows, cols + 1, rows + 1) / 2
    cols, rows = _steps_eastwards(height.T, south.T, east.T)
    yield boxes(cols, rows + 1, cols + 1, rows + 1) / 2


def _steps_eastwards(height: np.ndarray, east: np.ndarray, south: np.ndarray) -> tuple[np.ndarray, ...]:
    step = (height + east / 4)[:, :-1] - (height - east / 4)[:, 1:]
    return np.nonzero(np.abs(step) + np.abs(np.diff(south)) / 4 > LEVEL)
