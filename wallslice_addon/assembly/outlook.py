"""Where a person stands to see a level from within, how high, and which way they look."""

import math
from collections.abc import Sequence

import numpy as np

from ..core.errors import WallSliceError
from ..core.grids import around
from ..maps.kinds import WALKABLE
from ..tiling.plan import Plan
from ..tiling.reach import is_spawn
from .assembly import Assembly

EYE_HEIGHT = 1.6  # metres
_SHARE_OF_WALL = 0.6  # its height where walls are too low for that
LOOKS = np.arange(24) * math.tau / 24  # the turns to choose from, anticlockwise from the north
_IN_VIEW = (1, 2, 3, 2, 1)  # what each of the directions round a view's middle counts for
_ALONG_SIGHT = np.arange(1, 128) / 4  # tiles
_ROOMIEST = 16  # cells from any wall; further is no better
UNTURNED = 1e-4


def eye_height(wall: float) -> float:
    """Both are in metres."""
    return min(EYE_HEIGHT, _SHARE_OF_WALL * wall)


def best_look(depths: Sequence[float]) -> float:
    """The turn with the most in front of it, given how far one sees along each of `LOOKS`."""
    roots = np.sqrt(depths)  # so that no single slit wins
    scores = sum(weight * np.roll(roots, step) for step, weight in enumerate(_IN_VIEW, -(len(_IN_VIEW) // 2)))
    return float(LOOKS[np.argmax(np.round(scores, 3))])


def starts(assembly: Assembly) -> list[tuple[np.ndarray, float | None]]:
    """The best first: the spawns, and then floor in the largest room. Each has its turn if the artist gave it one."""
    spawns = [marker for marker, tile in assembly.marker_entities if is_spawn(tile)]
    found = [(each.place[:2], each.angle if abs(each.angle) > UNTURNED else None) for each in spawns]
    return found + [(centre[:2], None) for centre in assembly.map.centres(_roomiest(assembly.plan))]


def _roomiest(plan: Plan) -> np.ndarray:
    """Some places of floor, by their distance from the walls and then from the middle of the map."""
    inner = plan.map.where(*WALKABLE) & (plan.group == 0)
    if not inner.any():
        raise WallSliceError("the level has no floor to stand on")
    places, depths = np.flatnonzero(inner), inner.astype(int)
    for _ in range(_ROOMIEST):
        inner = inner & np.logical_and.reduce(around(inner, False))
        depths += inner
    centres = plan.map.centres(places)
    off_middle = np.linalg.norm(centres - centres.mean(0), axis=1)
    return places[np.lexsort((off_middle, -depths.ravel()[places]))[: _ROOMIEST**2]]


def deepest_view(plan: Plan, place: np.ndarray) -> float:
    """The best look from a place in tiles from the root, going by the map alone."""
    is_clear = np.pad(plan.map.where(*WALKABLE) & (plan.group == 0), 1)
    ways = np.stack([-np.sin(LOOKS), np.cos(LOOKS)], 1)
    points = (place + ways[:, None] * _ALONG_SIGHT[:, None]) * (1, -1) - plan.map.origin
    cells = np.clip(np.floor(points).astype(int) + 1, 0, (plan.map.width + 1, plan.map.height + 1))
    return best_look(np.logical_and.accumulate(is_clear[cells[..., 1], cells[..., 0]], 1).sum(1))
