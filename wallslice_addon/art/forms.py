"""The solids that props are built from. Lengths are in metres, Z is up, and a prop's front is to the south."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.nine_slice import Point2
from ..geometry.surface import Point
from ..geometry.weld import Triangles
from .sketch import Paint, Rect, Sketch, raised

# The colour and the glow of each material.
PALETTE = {
    "wood": ("#A2663A", 0.0),
    "iron": ("#4A4E5A", 0.0),
    "stone": ("#928E8C", 0.0),
    "cloth": ("#B42B2E", 0.0),
    "gold": ("#E9AC32", 0.0),
    "ivory": ("#E6E1D2", 0.0),
    "leaf": ("#4C9443", 0.0),
    "teal": ("#2F8794", 0.0),
    "orange": ("#E07A2C", 0.0),
    "flame": ("#FF8A1E", 1.6),
    "lamplight": ("#FFDFA3", 1.2),
    "screen": ("#2CB6E6", 0.55),
}
WOOD, IRON, STONE, CLOTH, GOLD, IVORY, LEAF, TEAL, ORANGE, FLAME, LAMPLIGHT, SCREEN = map(Paint, range(len(PALETTE)))
_BEVEL = 0.015
_FOOT_SHADE = 0.82


class Glow(NamedTuple):
    """A prop's lamp. It lies just outside the mesh, which would otherwise shut it in."""

    place: Point
    watts: float = 60.0
    color: str = "#FFB46B"


class PropDesign(NamedTuple):
    make: Callable[["Form"], None]
    paints: Sequence[Paint]
    hangs_at: float = 0.0  # the height of its origin, which lies on the wall; 0 if it stands on the floor
    askew: float = 0.0  # how far it may be turned from square, in radians
    lamp: Glow | None = None

    @property
    def materials(self) -> tuple[str, ...]:
        return tuple(list(PALETTE)[paint.material] for paint in self.paints)


def _turn(axis: int, degrees: float) -> np.ndarray:
    matrix, (first, second) = np.eye(4), ((axis + 1) % 3, (axis + 2) % 3)
    matrix[first, first] = matrix[second, second] = math.cos(math.radians(degrees))
    matrix[second, first] = math.sin(math.radians(degrees))
    matrix[first, second] = -matrix[second, first]
    return matrix


class Form(Sketch):
    def __init__(self) -> None:
        super().__init__()
        self._frame = np.eye(4)

    @contextmanager
    def at(
        self, place: Point = (0, 0, 0), turn: float = 0, pitch: float = 0, roll: float = 0, scale: float = 1
    ) -> Iterator[None]:
        """Degrees about Z, X and Y. A pitch of 90 lays what stood upright towards the front."""
        before, step = self._frame, _turn(2, turn) @ _turn(0, pitch) @ _turn(1, roll) @ np.diag([scale] * 3 + [1])
        step[:3, 3] = place
        self._frame = before @ step
        yield
        self._frame = before

    def face(
        self, points: Sequence[Point], paint: Paint, shades: Sequence[float] = (), normals: Sequence[Point] = ()
    ) -> None:
        placed = np.array(points) @ self._frame[:3, :3].T + self._frame[:3, 3]
        super().face([(x, y, z) for x, y, z in placed.tolist()], paint, shades)

    def cuboid(self, foot: Point, size: Point, paint: Paint, bevel: float = _BEVEL) -> None:
        """`foot` is the middle of its underside."""
        (x, y, z), (width, depth, height) = foot, size
        bevel = min(bevel, min(size) / 3)
        rect = Rect(x - width / 2, y - depth / 2, x + width / 2, y + depth / 2)
        rings = [raised(rect.outline(bevel), z), raised(rect.outline(bevel), z + height - bevel)]
        self.band(rings[0], rings[1], paint, (_FOOT_SHADE, 1))
        top = raised(rect.shrunk(bevel).outline(bevel / 2), z + height)
        if bevel:
            self.band(rings[1], top, paint.times(1.15))
        self.face(top, paint.times(1.04))
        self.face(rings[0][::-1], paint.times(_FOOT_SHADE))

    def lathe(self, foot: Point, section: Sequence[Point2], paint: Paint, sides: int = 8, staves: float = 0) -> None:
        """A section of (radius, height) from the bottom. `staves` is how much neighbouring sides differ in shade."""
        angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
        rings = [
            [(foot[0] + radius * math.cos(each), foot[1] + radius * math.sin(each), foot[2] + up) for each in angles]
            for radius, up in section
        ]
        heights = [up for _, up in section]
        shades = np.interp(heights, (min(heights), max(heights)), (_FOOT_SHADE, 1.08)).tolist()
        for (low, high), (dark, light) in zip(pairwise(rings), pairwise(shades)):
            for this, following in pairwise([*range(sides), 0]):
                corners = [low[this], low[following], high[following], high[this]]
                shaded = dict(zip(corners, (dark, dark, light, light)))  # at a tip, two corners are one
                self.face(list(shaded), paint.times(1 + staves * (this * 2 % 3 - 1)), list(shaded.values()))
        if section[0][0]:
            self.face(rings[0][::-1], paint.times(_FOOT_SHADE))
        if section[-1][0]:
            self.face(rings[-1], paint)

    def rod(self, foot: Point, radius: float, length: float, paint: Paint, sides: int = 8) -> None:
        self.lathe(foot, [(radius, 0), (radius, length)], paint, sides)

    def ball(self, middle: Point, radius: float, paint: Paint, sides: int = 7) -> None:
        section = [(0, -1), (0.72, -0.68), (1, 0), (0.72, 0.68), (0, 1)]
        self.lathe(middle, [(out * radius, up * radius) for out, up in section], paint, sides, staves=0.05)

    def cutout(self, outline: Sequence[Point2], back: float, thickness: float, paint: Paint) -> None:
        """Upright, from a convex outline of (x, z) that runs anticlockwise as seen from the front."""
        behind, front = ([(x, y, z) for x, z in outline] for y in (back, back - thickness))
        self.band(behind, front, paint.times(0.9))
        self.face(front, paint)
        self.face(behind[::-1], paint.times(_FOOT_SHADE))

    def finished(self, paints: Sequence[Paint]) -> Triangles:
        """With its materials numbered as these are."""
        triangles = self.triangles()
        order = [paint.material for paint in paints]
        triangles.materials[:] = [order.index(each) for each in triangles.materials.tolist()]
        return triangles
