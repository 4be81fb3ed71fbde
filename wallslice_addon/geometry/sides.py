"""The faces that lie in the four sides of a tile, and whether a neighbour's hide them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.grids import pack_bits
from .weld import Triangles

SIDES = {"north": (1, 0.5), "east": (0, 0.5), "south": (1, -0.5), "west": (0, -0.5)}  # (axis, place)
_TOLERANCE = 1e-4


class Patch(NamedTuple):
    """Enough about the faces in one side to compare them with a neighbour's: along the side, and up."""

    area: float = 0
    start: float = 0
    end: float = 0
    bottom: float = 0
    top: float = 0
    middle_along: float = 0
    middle_up: float = 0


def side_of(points: np.ndarray) -> np.ndarray:
    """For faces shaped (faces, corners, 3): a bit for the side of the tile that each lies in, or 0."""
    return pack_bits([(np.abs(points[..., axis] - place) < _TOLERANCE).all(-1) for axis, place in SIDES.values()])


def patches(triangles: Triangles) -> list[Patch]:
    """One for each of `SIDES`."""
    sides, areas = side_of(triangles.points), np.linalg.norm(triangles.crosses(), axis=1) / 2
    found = []
    for bit, (axis, _) in enumerate(SIDES.values()):
        chosen = (sides == 1 << bit) & (areas > 0)
        if not chosen.any():
            found.append(Patch())
            continue
        points = triangles.points[chosen][..., [1 - axis, 2]]
        (start, bottom), (end, top) = points.min((0, 1)), points.max((0, 1))
        middle = np.average(points.mean(1), 0, areas[chosen])
        found.append(Patch(*np.round([areas[chosen].sum(), start, end, bottom, top, *middle], 6).tolist()))
    return found


def hiding_table(known: Sequence[Patch]) -> np.ndarray:
    """Whether patch i is hidden by patch j: j is the same, or a whole rectangle that holds it."""
    rows = np.array(known)
    area, start, end, bottom, top = rows.T[:5]
    is_whole = area > (end - start) * (top - bottom) - _TOLERANCE
    holds = np.logical_and.reduce([edge[:, None] <= edge + _TOLERANCE for edge in (-start, end, -bottom, top)])
    return (np.abs(rows[:, None] - rows) < _TOLERANCE).all(-1) | (holds & is_whole)
