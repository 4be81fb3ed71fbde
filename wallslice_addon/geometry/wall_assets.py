"""Finds the panel in a straight wall as it comes from an asset pack: at any scale, origin and facing."""

from typing import NamedTuple

import numpy as np

from .clipping import clipped
from .surface import TURNS, Surface
from .weld import Triangles, weld

_SIDES = ("-Y", "+X", "+Y", "-X")  # that face south after this many clockwise quarter turns
_SQUARE_ENOUGH = 0.8
_PLAINER = 1.5  # a back with this many times the triangles of the front is taken for the front
_FLAT = 1e-4


class FoundWall(NamedTuple):
    front: Surface  # the half that shows, one unit long, facing south at the tile's south side
    side: str  # of the asset


def is_wall(width: float, depth: float) -> bool:
    """As against a block, whose footprint is square."""
    return min(width, depth) <= _SQUARE_ENOUGH * max(width, depth)


def find_wall(asset: Surface) -> FoundWall:
    width, depth, _ = np.ptp(asset.points, axis=0).tolist()
    low, high = asset.points.min(0), asset.points.max(0)
    length, usual = max(width, depth), int(depth > width)
    centred = asset.moved((*(-(low + high)[:2] / 2), -low[2])).scaled(1 / length)
    halves = {turns: _front_half(centred.transformed(TURNS[-turns])) for turns in (usual, usual + 2)}
    turns = usual + 2 if _detail(halves[usual + 2]) > _PLAINER * _detail(halves[usual]) else usual
    front = weld(halves[turns])
    return FoundWall(front.moved((0, -0.5 - front.points[:, 1].min(), 0)), _SIDES[turns])


def _front_half(wall: Surface) -> Triangles:
    """Without its underside. A wall that has no back is all front."""
    triangles = Triangles.of(wall)
    triangles = triangles.take(triangles.points[..., 2].max(1) > _FLAT)
    facing = triangles.crosses()[:, 1]
    has_back = facing.clip(min=0).sum() > -facing.clip(max=0).sum() / 2
    return clipped(triangles, (0, -1, 0), 0) if has_back else triangles


def _detail(half: Triangles) -> int:
    return int((half.crosses()[:, 1] < 0).sum())
