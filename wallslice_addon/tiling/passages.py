"""Where a body of a given width can go."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.grids import around, pack_bits
from ..core.settings import Settings, setting
from ..maps.kinds import WALKABLE
from .heights import LEVEL, Heights
from .openings import has_openings, step_widths
from .plan import Plan
from .shapes import Corner

STEEPEST = 1.0  # the rise in one cell that a body can climb: 45 degrees
_SLACK = 1e-6  # metres; a body exactly as wide as an opening passes


@dataclass(frozen=True)
class Body(Settings):
    heading = "walking"
    body_width: float = setting(0.5, "Width of a character, in metres", (0, 100), subtype="length")


def gaps(plan: Plan) -> tuple[np.ndarray, np.ndarray]:
    """The room in metres at each inner grid point, going north-east and going south-east."""
    is_open = plan.map.where(*WALKABLE) & (plan.group == 0)
    setback = plan.per_wall(lambda profile: profile.gap / profile.size / 2)
    clear = np.repeat((is_open * math.sqrt(0.5)).reshape(-1, 1).astype(np.float32), 4, 1)
    clear[plan.walls] = (plan.corners == Corner.CUT) * setback[:, None]
    a, b, c, d = np.moveaxis(clear.reshape(*is_open.shape, 4), -1, 0) * plan.size
    return d[:-1, :-1] + b[1:, 1:], c[:-1, 1:] + a[1:, :-1]


def _openings(walkable: np.ndarray, insets: np.ndarray) -> np.ndarray:
    """For the step south from each cell but those of the last row: how many tiles wide the opening is."""
    is_open = np.pad(walkable[:-1] & walkable[1:], ((0, 0), (1, 1)))
    # An opening ends at whichever of the two cells beside it stands further in.
    stands_back = np.where(walkable, np.inf, insets)
    jambs = np.pad(np.minimum(stands_back[:-1], stands_back[1:]), ((0, 0), (1, 1))).ravel()
    changes = np.diff(is_open.ravel().astype(np.int8))
    west, east = np.flatnonzero(changes > 0), np.flatnonzero(changes < 0) + 1
    cells = east - west - 1
    widths = np.zeros(is_open.shape)
    widths[is_open] = np.repeat(cells + jambs[west] + jambs[east], cells)
    return widths[:, 1:-1]


def _is_level(heights: Heights, turns: int, here: Any, there: Any) -> np.ndarray:
    """Whether two cells meet without a step. A body climbs nothing but stairs, and leaves those only at their ends."""
    is_along = (heights.rise == 0) | (heights.turns % 2 == turns % 2)
    is_parallel = (heights.turns[here] == heights.turns[there]) & (
        np.abs(heights.rise[here] - heights.rise[there]) < LEVEL
    )
    meets = np.abs(heights.at_side(turns)[here] - heights.at_side((turns + 2) % 4)[there]) < LEVEL
    is_gentle = heights.rise <= STEEPEST + LEVEL
    return meets & ((is_along[here] & is_along[there]) | is_parallel) & is_gentle[here] & is_gentle[there]


def _is_flat_point(plan: Plan) -> np.ndarray | bool:
    """For each inner grid point, whether all the floors round it lie at one height."""
    if not plan.heights:
        return True
    lows, highs = _round_points(plan.heights.low), _round_points(plan.heights.low + plan.heights.rise)
    return np.fmax.reduce(highs) - np.fmin.reduce(lows) < LEVEL


def legal_moves(plan: Plan, body: Body) -> np.ndarray:
    """A mask for each cell of the neighbours that can be reached from it in one step."""
    walkable, needed = plan.map.where(*WALKABLE), max(body.body_width - _SLACK, _SLACK * 10)
    insets = np.zeros(walkable.shape)
    insets.ravel()[plan.walls] = plan.per_wall(lambda profile: profile.inset)
    southward = _openings(walkable, insets) * plan.size >= needed
    eastward = _openings(walkable.T, insets.T).T * plan.size >= needed
    if has_openings(plan.map):
        ahead, aside = (step_widths(plan, turn) * plan.size >= needed for turn in (0, 1))
        southward &= ahead[:-1] & ahead[1:]
        eastward &= aside[:, :-1] & aside[:, 1:]
    if plan.heights:
        southward &= _is_level(plan.heights, 2, np.s_[:-1], np.s_[1:])
        eastward &= _is_level(plan.heights, 3, np.s_[:, :-1], np.s_[:, 1:])
    # Where all four steps round a grid point are wide enough, so are the two across it.
    is_hall = southward[:, :-1] & southward[:, 1:] & eastward[:-1] & eastward[1:]
    is_hall &= np.logical_and.reduce([corner == 0 for corner in _round_points(plan.group)])
    rising, falling = (np.pad(((gap >= needed) | is_hall) & _is_flat_point(plan), 1) for gap in gaps(plan))
    southward, eastward = np.pad(southward, ((1, 1), (0, 0))), np.pad(eastward, ((0, 0), (1, 1)))
    fits = (
        *(southward[:-1], rising[:-1, 1:], eastward[:, 1:], falling[1:, 1:]),
        *(southward[1:], rising[1:, :-1], eastward[:, :-1], falling[:-1, :-1]),
    )
    steps = [walkable & other & is_wide for other, is_wide in zip(around(walkable, False), fits)]
    if has_openings(plan.map):  # they are entered straight on
        is_clear = plan.group == 0
        steps[1::2] = [step & is_clear & other for step, other in zip(steps[1::2], around(is_clear, False)[1::2])]
    return pack_bits(steps)


def _round_points(grid: np.ndarray) -> tuple[np.ndarray, ...]:
    """The cells to the NW, NE, SW and SE of each inner grid point."""
    return grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]


def tight_diagonals(plan: Plan, body: Body) -> np.ndarray:
    """The grid points (col, row) where two walls touch diagonally and the body does not fit between them."""
    wall_nw, wall_ne, wall_sw, wall_se = _round_points(plan.group > 0)
    open_nw, open_ne, open_sw, open_se = _round_points(plan.map.where(*WALKABLE))
    rising, falling = (gap + _SLACK < body.body_width for gap in gaps(plan))
    rising &= wall_nw & wall_se & open_ne & open_sw
    falling &= wall_ne & wall_sw & open_nw & open_se
    return np.argwhere(rising | falling)[:, ::-1] + 1 + plan.map.origin
