"""Convex shapes whose sides run at multiples of 45 degrees, in whole numbers.

Each is its eight *bounds*: the largest value of x·dx + y·dy in it, for each of `STEPS`. Growing one is an addition.
If the diagonal bounds are even, any two sides cross at whole numbers, so neighbours meet exactly.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from ..core.grids import STEPS

DIRECTIONS = np.array(STEPS)
Corners = list[tuple[int, int]]
_AXES_FIRST = (0, 2, 4, 6, 1, 3, 5, 7)


def boxes(left: np.ndarray, top: np.ndarray, right: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """A row of bounds for each."""
    return np.stack([-top, right - top, right, right + bottom, bottom, bottom - left, -left, -left - top], -1)


def remainder(whole: Corners, holes: Iterable[Sequence[int]]) -> list[Corners]:
    """What the holes leave of a shape, as few convex pieces."""
    pieces = [whole]
    for hole in holes:
        pieces = [part for piece in pieces for part in _without(piece, hole)]
    return _joined(pieces)


def _without(piece: Corners, hole: Sequence[int]) -> list[Corners]:
    outside, rest = [], piece
    for side in _AXES_FIRST:
        dx, dy = STEPS[side]
        beyond = [x * dx + y * dy - hole[side] for x, y in rest]
        if min(beyond) >= 0:
            return [piece]
        if max(beyond) > 0:
            outside.append(_behind(rest, [-each for each in beyond]))
            rest = _behind(rest, beyond)
    return outside


def _behind(corners: Corners, beyond: Sequence[int]) -> Corners:
    """The part behind a line, given how far each corner lies beyond it."""
    kept = []
    (last_x, last_y), last = corners[-1], beyond[-1]
    for (x, y), this in zip(corners, beyond):
        if this * last < 0:
            kept.append((x + (last_x - x) * this // (this - last), y + (last_y - y) * this // (this - last)))
        if this <= 0:
            kept.append((x, y))
        last_x, last_y, last = x, y, this
    return kept


def _joined(pieces: list[Corners]) -> list[Corners]:
    """Two pieces make one if the octagon round both holds nothing else."""
    shapes = [tuple(max(x * dx + y * dy for x, y in piece) for dx, dy in STEPS) for piece in pieces]
    areas = {shape: _double_area(shape) for shape in shapes}
    while True:
        for first, second in combinations(areas, 2):
            both = tuple(map(max, first, second))
            if _double_area(both) == areas[first] + areas[second]:
                areas[both] = areas.pop(first) + areas.pop(second)
                break
        else:
            return [_corners(shape) for shape in areas]


def _double_area(bounds: Sequence[int]) -> int:
    n, ne, e, se, s, sw, w, nw = bounds
    return 2 * (n + s) * (e + w) - (n + e - ne) ** 2 - (s + e - se) ** 2 - (s + w - sw) ** 2 - (n + w - nw) ** 2


def _corners(bounds: Sequence[int]) -> Corners:
    """Clockwise on the map, where y runs south."""
    n, ne, e, se, s, sw, w, nw = bounds
    north, south = [(n - nw, -n), (ne - n, -n)], [(se - s, s), (s - sw, s)]
    east, west = [(e, e - ne), (e, se - e)], [(-w, sw - w), (-w, w - nw)]
    return list(dict.fromkeys([*north, *east, *south, *west]))
