"""Where a body starts, and which floor it cannot reach from there."""

from typing import NamedTuple

import numpy as np

from ..core.grids import roots
from ..maps.kinds import WALKABLE
from ..maps.tile import Tile
from .passages import Body, legal_moves
from .plan import Plan
from .shapes import SE, SW, S, W


class Pocket(NamedTuple):
    """Floor that hangs together, by its first cell in reading order."""

    col: int
    row: int
    cells: int


def is_spawn(tile: Tile) -> bool:
    return tile.kind == "marker" and (tile.name.casefold() == "spawn" if tile.name else tile.glyph == "@")


def areas(plan: Plan, body: Body) -> np.ndarray:
    """A grid in which cells have the same number if the body can walk between them; 0 where it cannot stand."""
    moves, walkable = legal_moves(plan, body), plan.map.where(*WALKABLE)
    runs = np.cumsum(walkable & (moves & W == 0), dtype=np.int32).reshape(moves.shape) * walkable
    uppers, lowers = [], []
    for bit, east in ((SW, -1), (S, 0), (SE, 1)):
        places = np.flatnonzero(moves & bit)
        upper, lower = runs.ravel()[places], runs.ravel()[places + plan.map.width + east]
        is_new = (np.diff(upper, prepend=0) != 0) | (np.diff(lower, prepend=0) != 0)
        uppers.append(upper[is_new])
        lowers.append(lower[is_new])
    return roots(int(runs.max()) + 1, np.concatenate(uppers), np.concatenate(lowers))[runs]


def unreachable(plan: Plan, body: Body) -> list[Pocket] | None:
    """From every spawn, the largest first. None if the map has no spawn."""
    spawns = plan.map.per_cell([is_spawn(tile) for tile in plan.map.tiles], bool)
    if not spawns.any():
        return None
    numbers = areas(plan, body)
    places = np.flatnonzero(~np.isin(numbers, [0, *np.unique(numbers[spawns])]))
    _, firsts, counts = np.unique(numbers.ravel()[places], return_index=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    columns = (*plan.map.cells_of(places[firsts[order]]), counts[order])
    return [Pocket(*each) for each in zip(*(column.tolist() for column in columns))]


def middle_of_largest_area(plan: Plan, body: Body) -> int | None:
    """The place of a bare floor to start on, for a map without a spawn."""
    numbers = areas(plan, body) * plan.map.where("floor")
    if not numbers.any():
        return None
    rows, cols = np.nonzero(numbers == np.bincount(numbers[numbers > 0]).argmax())
    nearest = np.hypot(rows - rows.mean(), cols - cols.mean()).argmin()
    return int(rows[nearest] * plan.map.width + cols[nearest])
