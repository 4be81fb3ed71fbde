"""Closed convex shapes."""

from itertools import pairwise

from .surface import Polygon, Surface


def prism(outline: list[tuple[float, float]], low: float, high: float) -> Surface:
    """`outline` runs anticlockwise."""
    outline = list(dict.fromkeys((round(x, 5), round(y, 5)) for x, y in outline))
    faces = [[(x, y, high) for x, y in outline], [(x, y, low) for x, y in reversed(outline)]]
    faces += [[(*a, low), (*b, low), (*b, high), (*a, high)] for a, b in pairwise([*outline, outline[0]])]
    return Surface.of([Polygon(face, [(0, 0)] * len(face)) for face in faces])
