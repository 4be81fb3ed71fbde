"""Where a body of a given width can go."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.grids import around, pack_bits
from ..core.settings import Settings, setting
from .plan import Plan
from .shapes import Corner


@dataclass(frozen=True)
class Body(Settings):
    body_width: float = setting(0.5, "Width of a character, in metres", (0, 100), kind="length")


def gaps(plan: Plan) -> tuple[np.ndarray, np.ndarray]:
    """The room in metres at each inner grid point, going north-east and going south-east."""
    walkable = plan.map.where("floor", "marker")
    setback = plan.per_wall(lambda profile: profile.gap / profile.size / 2)
    clear = np.repeat((walkable * math.sqrt(0.5)).reshape(-1, 1).astype(np.float32), 4, 1)
    clear[plan.walls] = (plan.corners == Corner.CUT) * setback[:, None]
    a, b, c, d = np.moveaxis(clear.reshape(*walkable.shape, 4), -1, 0) * plan.size
    return d[:-1, :-1] + b[1:, 1:], c[:-1, 1:] + a[1:, :-1]


def legal_moves(plan: Plan, body: Body) -> np.ndarray:
    """A mask for each cell of the neighbours that can be reached from it in one step."""
    walkable = plan.map.where("floor", "marker", "door")
    moves = [walkable & other for other in around(walkable, False)]
    rising, falling = (np.pad(gap + 1e-6 >= max(body.body_width, 1e-5), 1) for gap in gaps(plan))
    for bit, fits in ((1, rising[:-1, 1:]), (3, falling[1:, 1:]), (5, rising[1:, :-1]), (7, falling[:-1, :-1])):
        moves[bit] &= fits
    return pack_bits(moves)


def tight_diagonals(plan: Plan, body: Body) -> np.ndarray:
    """The grid points (x, y) where two walls touch diagonally and the body does not fit between them."""
    wall, walkable = plan.group > 0, plan.map.where("floor", "marker", "door")
    rising, falling = (gap + 1e-6 < body.body_width for gap in gaps(plan))
    rising &= wall[:-1, :-1] & wall[1:, 1:] & walkable[:-1, 1:] & walkable[1:, :-1]
    falling &= wall[:-1, 1:] & wall[1:, :-1] & walkable[:-1, :-1] & walkable[1:, 1:]
    return np.argwhere(rising | falling)[:, ::-1] + 1
