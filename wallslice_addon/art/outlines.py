"""The outlines of openings, seen from the south, and the rings that frame them. All run anticlockwise."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..geometry.nine_slice import Point2
from ..tiling.apertures import Aperture
from .sketch import Paint, Rect, Sketch, raised

_ARCH_RISE, _MOST_RISE = 0.3, 0.17  # as shares of the opening's width and of the height of its top
_CHAMFER = 0.13  # as a share of its height
_CIRCLE_SIDES = 12


def rect_of(aperture: Aperture) -> Rect:
    return Rect(-aperture.width / 2, aperture.bottom, aperture.width / 2, aperture.top)


def square(aperture: Aperture) -> list[Point2]:
    """Like all but the round one, it starts at the bottom right and ends at the bottom left."""
    first, *others = rect_of(aperture).outline()
    return [*others, first]


def arched(aperture: Aperture) -> list[Point2]:
    """Part of a circle, in an odd number of stones so that one is the keystone."""
    half = aperture.width / 2
    rise = min(_ARCH_RISE * aperture.width, _MOST_RISE * aperture.top)
    radius = (half**2 + rise**2) / (2 * rise)
    widest, stones = math.asin(half / radius), 5 + 2 * int(2 * aperture.width - 0.7)
    angles = np.linspace(widest, -widest, stones + 1).tolist()
    crown = math.cos(widest / stones)
    arch = [(radius * math.sin(angle), aperture.top - radius * (crown - math.cos(angle))) for angle in angles]
    return [(half, aperture.bottom), *arch, (-half, aperture.bottom)]


def chamfered(aperture: Aperture) -> list[Point2]:
    cut = min(_CHAMFER * aperture.top, 0.28 * aperture.width)
    first, *others = rect_of(aperture).outline((0, 0, cut, cut))
    return [*others, first]


def round_(aperture: Aperture) -> list[Point2]:
    radius = min(aperture.width, aperture.top - aperture.bottom) / 2
    return circle((0, (aperture.top + aperture.bottom) / 2), radius, _CIRCLE_SIDES)


def circle(middle: Point2, radius: float, sides: int) -> list[Point2]:
    angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
    return [(middle[0] + radius * math.sin(angle), middle[1] - radius * math.cos(angle)) for angle in angles]


def grown(outline: Sequence[Point2], margin: float) -> list[Point2]:
    """Each side of a convex outline moves out, except one that lies on the floor."""
    points = np.array(outline)
    steps = np.roll(points, -1, 0) - points
    after = steps[:, ::-1] * (1, -1) / np.linalg.norm(steps, axis=1, keepdims=True)
    before = np.roll(after, 1, 0)
    moved = points + margin * (before + after) / (1 + (before * after).sum(1, keepdims=True))
    moved[points[:, 1] == 0, 1] = 0
    return [(across, up) for across, up in moved.tolist()]


def top_at(outline: Sequence[Point2], across: float) -> float:
    heads = [(end, start) for start, end in pairwise(outline) if end[0] < start[0] - 1e-9]
    acrosses, ups = zip(*sorted({point for pair in heads for point in pair}))
    return float(np.interp(across, acrosses, ups))


def ring(
    sketch: Sketch, outline: Sequence[Point2], margins: Point2, depths: Point2, bevel: float, paint: Paint
) -> None:
    """A closed band between two margins round an outline, from one depth to another."""
    (inner, outer), (back, front) = margins, depths
    section = [(inner, back + bevel), (inner + bevel, back), (outer, back)]
    section += [(outer, front), (inner + bevel, front), (inner, front - bevel)]
    loops = [raised(grown(outline, margin), out) for margin, out in dict.fromkeys(section)]
    for low, high in pairwise([*loops, loops[0]]):
        sketch.band(low, high, paint)
