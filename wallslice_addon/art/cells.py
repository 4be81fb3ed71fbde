"""Divides a tile into the cells round some sites, for boulders to stand in."""

import math
from collections.abc import Sequence
from itertools import pairwise

from ..geometry.nine_slice import Point2

_NEIGHBOURS = 12
_SHORTEST = 0.035  # an edge shorter than this would only cost triangles


def cell_of(site: Point2, others: Sequence[Point2], bounds: list[Point2]) -> list[Point2]:
    """All within `bounds` that is nearer to the site than to the others."""
    outline = bounds
    apart = [other for other in others if math.dist(site, other) > 1e-9]
    for other in sorted(apart, key=lambda other: round(math.dist(site, other), 9))[:_NEIGHBOURS]:
        outline = _nearer(outline, site, other)
    fewer = [point for point, after in pairwise([*outline, outline[0]]) if math.dist(point, after) > _SHORTEST]
    return fewer if len(fewer) > 3 else outline


def _nearer(outline: list[Point2], site: Point2, other: Point2) -> list[Point2]:
    leads = [math.dist(point, other) ** 2 - math.dist(point, site) ** 2 for point in outline]
    kept = []
    for this, after in pairwise([*range(len(outline)), 0]):
        if leads[this] >= 0:
            kept.append(outline[this])
        if leads[this] * leads[after] < 0:
            share, (a, b), (x, y) = leads[this] / (leads[this] - leads[after]), outline[this], outline[after]
            kept.append((a + (x - a) * share, b + (y - b) * share))
    return kept
