"""The few shapes that all our art is modelled from.

Art is a relief on one tile. A point of it is (across from 0 to 1, up, out from the backing), whether it becomes a
wall or a floor. Colour is a shade and a warmth at each corner, which become UVs on a small ramp of the material's
colour: that looks the same in every renderer and format.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from ..geometry.nine_slice import Point2
from ..geometry.surface import NORMALS, Attribute, Point
from ..geometry.weld import Triangles

MATERIALS = ("top", "side", "trim", "accent", "floor", "door")
TOP, SIDE, TRIM, ACCENT, FLOOR, DOOR = range(len(MATERIALS))
TONE = Attribute("tone", "uv")  # warmth, and shade less 1, so that a face without it has the material's own colour
PART = Attribute("wallslice part", "value")  # tells stones apart, so that sprites can draw lines between them
_PARTS = 254
_JOINT_SHADE = 0.55  # at the foot of a block, as a share of its own
_EDGE_SHADE = 1.12  # of a bevel, which wear has polished


class Paint(NamedTuple):
    material: int
    shade: float = 1.0
    warmth: float = 0.0  # from -1 to 1, or that of an overlay
    part: float = 0.0  # up to 1; 0 for a backing or a trim

    def times(self, factor: float) -> "Paint":
        return self._replace(shade=self.shade * factor)

    def varied(self, chance: Random, amount: float) -> "Paint":
        """For a part of its own."""
        luck = chance.uniform(-6, 6)
        warmth, part = max(min(luck * amount, 1), -1), (int(luck * 1e4) % _PARTS + 1) / 255
        return Paint(self.material, self.shade * (1 + chance.uniform(-amount, amount)), warmth, part)


class Rect(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def shrunk(self, margin: float) -> "Rect":
        return Rect(self.left + margin, self.bottom + margin, self.right - margin, self.top - margin)

    def outline(self, corners: float | Sequence[float] = 0) -> list[Point2]:
        """Anticlockwise from the bottom left, with this much cut off each corner."""
        points = [(self.left, self.bottom), (self.right, self.bottom), (self.right, self.top), (self.left, self.top)]
        most = 0.4 * min(self.right - self.left, self.top - self.bottom)
        outline: list[Point2] = []
        for number, cut in enumerate(corners if isinstance(corners, Sequence) else [corners] * 4):
            neighbours = (points[number - 1], points[(number + 1) % 4])
            outline += [_towards(points[number], each, min(cut, most)) for each in neighbours][: 2 if cut else 1]
        return outline


def _towards(start: Point2, goal: Point2, distance: float) -> Point2:
    share = distance / (math.dist(start, goal) or 1)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share


def middle_of(outline: Sequence[Point2]) -> Point2:
    return sum(a for a, _ in outline) / len(outline), sum(b for _, b in outline) / len(outline)


def inset(outline: Sequence[Point2], margin: float) -> list[Point2]:
    """Scaled about its middle, which unlike a true offset can never turn an edge inside out."""
    columns = list(zip(*outline))
    scales = [max(1 - 2 * margin / ((max(each) - min(each)) or 1), 0.2) for each in columns]
    a, b = ((max(each) + min(each)) / 2 for each in columns)
    return [(a + (x - a) * scales[0], b + (y - b) * scales[1]) for x, y in outline]


def raised(outline: Sequence[Point2], out: float, tilt: Point2 = (0, 0)) -> list[Point]:
    a, b = middle_of(outline)
    return [(x, y, out + (x - a) * tilt[0] + (y - b) * tilt[1]) for x, y in outline]


class Sketch:
    def __init__(self) -> None:
        self._points: list[Point] = []
        self._tones: list[Point2] = []
        self._normals: list[Point] = []
        self._materials: list[int] = []
        self._parts: list[float] = []

    def face(
        self, points: Sequence[Point], paint: Paint, shades: Sequence[float] = (), normals: Sequence[Point] = ()
    ) -> None:
        """Convex and anticlockwise. `shades` multiply the paint's at each corner; with `normals` it is smooth."""
        for second in range(1, len(points) - 1):
            self._materials.append(paint.material)
            self._parts.append(paint.part)
            for corner in (0, second, second + 1):
                self._points.append(points[corner])
                self._tones.append((paint.warmth, paint.shade * (shades[corner] if shades else 1) - 1))
                self._normals.append(normals[corner] if normals else (0, 0, 0))

    def plate(self, rect: Rect, out: float, paint: Paint, shades: Point2 = (1, 1)) -> None:
        """`shades` are those of its bottom and top."""
        self.face(raised(rect.outline(), out), paint, [shades[0], shades[0], shades[1], shades[1]])

    def band(self, low: Sequence[Point], high: Sequence[Point], paint: Paint, shades: Point2 = (1, 1)) -> None:
        """The faces between two rings."""
        for this, following in pairwise([*range(len(low)), 0]):
            corners = [low[this], low[following], high[following], high[this]]
            self.face(corners, paint, [shades[0], shades[0], shades[1], shades[1]])

    def slab(
        self,
        outline: Sequence[Point2],
        base: float,
        out: float,
        bevel: float,
        paint: Paint,
        tilt: Point2 = (0, 0),
        vein: float = 0,
    ) -> None:
        """Set in a backing, from which its edges slope. `vein` is their warmth, if an overlay is to colour them."""
        face = raised(inset(outline, bevel), out, tilt)
        self.band(
            raised(outline, base), face, paint._replace(warmth=vein or paint.warmth), (_JOINT_SHADE + 0.2, _EDGE_SHADE)
        )
        self.face(face, paint)

    def block(
        self, outline: Sequence[Point2], base: float, out: float, bevel: float, paint: Paint, tilt: Point2 = (0, 0)
    ) -> None:
        """Stands clear of its backing, with square sides and a bevelled face."""
        shoulder, face = raised(outline, max(out - bevel, base), tilt), raised(inset(outline, bevel), out, tilt)
        self.band(raised(outline, base), shoulder, paint, (0.92, 1))
        self.band(shoulder, face, paint.times(_EDGE_SHADE))
        self.face(face, paint)

    def box(self, outline: Sequence[Point2], back: float, front: float, bevel: float, paint: Paint) -> None:
        """Closed, and bevelled at both ends."""
        inner = inset(outline, bevel)
        rings = [
            raised(inner, back),
            raised(outline, back + bevel),
            raised(outline, front - bevel),
            raised(inner, front),
        ]
        for (low, high), shade in zip(pairwise(rings), (_EDGE_SHADE, 1, _EDGE_SHADE)):
            if low != high:
                self.band(low, high, paint.times(shade))
        self.face(rings[0][::-1], paint)
        self.face(rings[-1], paint)

    def recess(self, outline: Sequence[Point2], rim: float, floor: float, slope: float, paint: Paint) -> None:
        face = raised(inset(outline, slope), floor)
        self.band(raised(outline, rim), face, paint, (1, 0.8))
        self.face(face, paint.times(0.9))

    def around(self, whole: Rect, hole: Rect, out: float, paint: Paint) -> None:
        """A plate with a hole in it."""
        self.band(raised(whole.outline(), out), raised(hole.outline(), out), paint)

    def moulding(self, section: Sequence[Point2], paint: Paint, shades: Sequence[float] = ()) -> None:
        """A section of (up, out) from the bottom, run along the whole tile. `shades` has one for each face."""
        for number, (low, high) in enumerate(pairwise(section)):
            self.face([(0, *low), (1, *low), (1, *high), (0, *high)], paint.times(shades[number] if shades else 1))

    def lump(self, middle: Point, radii: Point, paint: Paint, chance: Random, sides: int = 5) -> None:
        """A closed, faceted boulder that stands along `up`. It stays within its radii."""
        start = chance.uniform(0, math.tau)
        angles = [start + math.tau * (side + chance.uniform(-0.25, 0.25)) / sides for side in range(sides)]
        reaches = [chance.uniform(0.82, 1) for _ in angles]

        def ring(level: float, width: float, roughness: float) -> list[Point]:
            return [
                (
                    middle[0] + radii[0] * width * reach * math.cos(angle),
                    middle[1] + radii[1] * (level - chance.uniform(0, roughness)),
                    middle[2] - radii[2] * width * reach * math.sin(angle),
                )
                for angle, reach in zip(angles, reaches)
            ]

        foot, waist, head = ring(-1, 0.8, 0), ring(0.45, 1, 0.3), ring(1, 0.62, 0.12)
        self.band(foot, waist, paint, (_JOINT_SHADE, 0.95))
        self.band(waist, head, paint, (1, 1.05))
        self.face(head, paint.times(1.08))
        if foot[0][1] > 0:
            self.face(foot[::-1], paint.times(_JOINT_SHADE))

    def triangles(self) -> Triangles:
        points = np.array(self._points, float).reshape(-1, 3, 3)
        parts = np.repeat(np.array(self._parts, np.float32), 3).reshape(-1, 3, 1)
        attributes = {TONE: np.array(self._tones, np.float32).reshape(-1, 3, 2), PART: parts}
        normals = np.array(self._normals, np.float32).reshape(-1, 3, 3)
        is_smooth = normals.any((1, 2))
        if is_smooth.any():
            attributes[NORMALS] = normals
        return Triangles(points, points[..., :2], np.array(self._materials, np.int32), is_smooth, attributes)
