"""A maze, with a few short cuts and small courts. Its paths cross at odd rows and columns."""

from itertools import pairwise

import numpy as np

from .chance import Chance
from .plots import Box
from .site import FLOOR, Spot, hang_door

_SHORT_CUTS = 0.04  # the share of walls between two paths that are opened
_CELLS_PER_COURT = 12  # each way
_COURT = 3  # cells a side


def dig_maze(site: np.ndarray, chance: Chance) -> Spot:
    height, width = (side - 1 + side % 2 for side in site.shape)  # it needs odd sides
    maze = site[:height, :width]
    maze[_paths(height, width, chance)] = FLOOR
    for walls in (maze[1:-1:2, 2:-1:2], maze[2:-1:2, 1:-1:2]):
        walls[chance.grid(walls.shape) < _SHORT_CUTS] = FLOOR
    courts = [
        Box(top, left, top + _COURT - 1, left + _COURT - 1)
        for rows in _strips(height)
        for cols in _strips(width)
        for top, left in [(chance.pick(rows), chance.pick(cols))]
    ]
    for court in courts:
        maze[court.cells] = FLOOR
    for court in courts:
        for spot in _ways_out(court):
            if 0 < spot[0] < height - 1 and 0 < spot[1] < width - 1:
                hang_door(maze, spot)
    return chance.pick(courts).middle


def _paths(height: int, width: int, chance: Chance) -> np.ndarray:
    """Wanders until it is hemmed in, and then backs up. Flat lists are many times quicker at that than arrays."""
    crossings = np.zeros((height + 2, width + 2), bool)  # with a margin, so that a step never leaves it
    crossings[2:-2:2, 2:-2:2] = True
    is_new, is_dug, stride = crossings.ravel().tolist(), bytearray(crossings.size), width + 2
    steps, trail = (-2 * stride, -2, 2, 2 * stride), [2 * stride + 2]
    while trail:
        here = trail[-1]
        is_new[here] = False
        if ways := [step for step in steps if is_new[here + step]]:
            step = chance.pick(ways)
            is_dug[here + step // 2] = True
            trail.append(here + step)
        else:
            trail.pop()
    return (crossings | np.frombuffer(is_dug, bool).reshape(crossings.shape))[1:-1, 1:-1]


def _strips(side: int) -> list[range]:
    """For each court along one side of the maze, the odd rows or columns at which it may start."""
    count = max(side // _CELLS_PER_COURT, 1)
    edges = [side // 2 * number // count * 2 for number in range(count + 1)]
    return [range(start + 1, end - _COURT + 1, 2) for start, end in pairwise(edges)]


def _ways_out(court: Box) -> list[Spot]:
    top, left, bottom, right = court
    across = [(row, col) for row in (top, bottom) for col in (left - 1, right + 1)]
    return across + [(row, col) for row in (top - 1, bottom + 1) for col in (left, right)]
