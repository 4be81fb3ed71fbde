"""Measures a wall or a block as it comes from an asset pack, at any scale, origin and facing, and finds its panel."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .backing import backing
from .blocks import body_of
from .clipping import clipped
from .nine_slice import Point2
from .probing import bounds, slab, usual_top
from .surface import TURNS, Surface
from .weld import Triangles, weld

COMPASS = {"south": (0.0, -1.0), "east": (1.0, 0.0), "north": (0.0, 1.0), "west": (-1.0, 0.0)}
_AXES = ("-Y", "+X", "+Y", "-X")
_USUAL_FRONT = (0.6, -0.8)  # south, or else east
_SQUARE_ENOUGH = 0.8
_PLAINER = 1.5  # a back with this many times the triangles of the front is taken for the front
_TIGHTER = 0.93  # a turn must shrink the footprint's box to this share, or a rough wall would be set askew
_TOO_DEEP, _DEEPEST = 0.35, 0.25  # a thicker half would leave nothing of the core in a pillar
_CLEAR = 0.005
_FLAT = 1e-4


class Bearings(NamedTuple):
    """How an asset stands, in its own units."""

    turn: np.ndarray  # after which it faces south
    foot: np.ndarray  # its middle on the floor, after the turn
    length: float
    depth: float
    height: float
    is_wall: bool  # as against a block, whose footprint is square

    @property
    def front(self) -> Point2:
        x, y, _ = (-self.turn[:, 1]).tolist()
        return x, y

    @property
    def facing(self) -> str:
        quarters = math.atan2(self.front[0], -self.front[1]) / (math.pi / 2)
        side, askew = round(quarters) % 4, round(90 * abs(quarters - round(quarters)))
        return f"{f'{askew} degrees off ' if askew else ''}{list(COMPASS)[side]} ({_AXES[side]})"

    def in_tiles(self, surface: Surface, rise: float | None = None) -> Surface:
        """On the middle of a tile, as long as that is, and `rise` high if that is given."""
        across, up = self.length if self.is_wall else self.depth, self.height / rise if rise else self.length
        scale = np.diag([1 / self.length, 1 / across, 1 / up])
        return surface.transformed(self.turn).moved(-self.foot).transformed(scale)


def squaring(asset: Surface) -> np.ndarray:
    """The least turn that lays its footprint along X and Y."""
    points = np.unique(asset.points[:, :2], axis=0)

    def area(angle: float) -> float:
        return float(np.ptp(points @ _turn(angle)[:2, :2], axis=0).prod())

    best = 0.0
    for reach in math.pi / 4 / 12.0 ** np.arange(6):
        best = min(best + np.linspace(-reach, reach, 25), key=area)
    return _turn(best if area(best) < _TIGHTER * area(0) else 0)


def _turn(angle: float) -> np.ndarray:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def bearings_of(
    asset: Surface, is_wall: bool | None = None, front: Point2 | None = None, usual: Point2 | None = None
) -> Bearings:
    """What is not given is found from its shape. `usual` is its front unless the back is far more detailed."""
    square = squaring(asset)
    width, depth, _ = np.ptp(asset.points @ square, axis=0).tolist()
    is_oblong = min(width, depth) <= _SQUARE_ENOUGH * max(width, depth)
    is_wall = is_oblong if is_wall is None else is_wall
    sides = range(int(depth > width), 4, 2) if is_wall and is_oblong else range(4)
    towards = front or usual or _USUAL_FRONT
    turn = max((square @ TURNS[-side] for side in sides), key=lambda turn: -turn[:2, 1] @ towards)
    stance = _measured(asset, turn, is_wall)
    if front or not is_wall or not (stance.length and stance.height):
        return stance
    behind = _measured(asset, turn @ TURNS[2], is_wall)
    return behind if _detail(behind.in_tiles(asset)) > _PLAINER * _detail(stance.in_tiles(asset)) else stance


def _measured(asset: Surface, turn: np.ndarray, is_wall: bool) -> Bearings:
    triangles = Triangles.of(asset.transformed(turn))
    low, high = bounds(triangles) if is_wall else body_of(triangles)
    length, depth, _ = (high - low).tolist()
    middle = sum(ends_of(triangles)) / 2 if is_wall else (low[1] + high[1]) / 2
    foot = np.array([(low[0] + high[0]) / 2, middle, low[2]])
    return Bearings(turn, foot, length, depth, usual_top(triangles) - float(low[2]), is_wall)


def ends_of(wall: Triangles) -> tuple[float, float]:
    """The y of its front and of its back where it meets the next wall. Whatever juts out between does not count."""
    low, high = bounds(wall)
    length, _, height = high - low
    for share in (0.01, 0.05, 0.15):
        ends = [slab(wall, 0, x - share * length, x + share * length).points for x in (low[0], high[0])]
        if all(len(end) and np.ptp(end[..., 2]) > height / 2 for end in ends):
            thinner = min(ends, key=lambda end: np.ptp(end[..., 1]))
            return float(thinner[..., 1].min()), float(thinner[..., 1].max())
    return float(low[1]), float(high[1])


def has_back(wall: Triangles) -> bool:
    facing = wall.crosses()[:, 1]
    return bool(facing.clip(min=0).sum() > -facing.clip(max=0).sum() / 2)


def panel_of(wall: Surface) -> Surface:
    """The half that shows of a wall in tiles. The front of its ends is on the tile's south side, as for any variant."""
    triangles = Triangles.of(wall)
    front, _ = ends_of(triangles)
    half = _front_half(triangles)
    if half.points[..., 1].max() - front > _TOO_DEEP:
        half = clipped(half, (0, -1, 0), -front - _DEEPEST)
    return weld(half if has_back(triangles) else _with_lid(half)).moved((0, -0.5 - front, 0))


def _with_lid(face: Triangles) -> Triangles:
    """A wall that is only a front must stand clear of the core, or the two would flicker. This shuts the gap."""
    top, back = usual_top(face), face.points[..., 1].max() + _CLEAR
    highest = face.take(face.points[..., 2].max(1) > top - _FLAT)
    rim = highest.points[..., 1][highest.points[..., 2] > top - _FLAT].max()
    lid = backing(highest, top).loose().transformed(np.diag([1, back - rim, 1])).moved((0, (rim + back) / 2, 0))
    return Triangles.joined([face, Triangles.of(lid)])


def of_one_depth(panels: Sequence[Surface]) -> list[Surface]:
    """Each reaches as far back as the deepest, where the core begins."""
    back = max(panel.points[:, 1].max() for panel in panels)
    deepened = []
    for panel in panels:
        points = panel.points.copy()
        if np.ptp(points[:, 1]) > _FLAT:
            points[points[:, 1] > points[:, 1].max() - _FLAT, 1] = back
        deepened.append(replace(panel, points=points))
    return deepened


def _front_half(wall: Triangles) -> Triangles:
    """Without its underside. A wall that has no back is all front."""
    wall = wall.take(wall.points[..., 2].max(1) > _FLAT)
    return clipped(wall, (0, -1, 0), 0) if has_back(wall) else wall


def _detail(wall: Surface) -> int:
    return int((_front_half(Triangles.of(wall)).crosses()[:, 1] < -1e-9).sum())
