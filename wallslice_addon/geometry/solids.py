"""Closed convex shapes."""

from itertools import pairwise

import numpy as np

from .surface import Polygon, Surface

_NORMALS = np.stack([np.cos(np.arange(8) * np.pi / 4), np.sin(np.arange(8) * np.pi / 4)], 1)
_SHORTEST_SIDE = 1e-4


def prism(outline: list[tuple[float, float]], low: float, high: float) -> Surface:
    """`outline` runs anticlockwise."""
    outline = list(dict.fromkeys((round(x, 5), round(y, 5)) for x, y in outline))
    faces = [[(x, y, high) for x, y in outline], [(x, y, low) for x, y in reversed(outline)]]
    faces += [[(*a, low), (*b, low), (*b, high), (*a, high)] for a, b in pairwise([*outline, outline[0]])]
    return Surface.of([Polygon(face, [(0, 0)] * len(face)) for face in faces])


def footprint(points: np.ndarray) -> np.ndarray:
    """The smallest octagon round these points from above, anticlockwise. It has fewer corners if they form a box."""
    reach = (points[:, :2] @ _NORMALS.T).max(0)
    (x, y), (next_x, next_y), next_reach = _NORMALS.T, np.roll(_NORMALS, -1, 0).T, np.roll(reach, -1)
    corners = np.stack([reach * next_y - next_reach * y, next_reach * x - reach * next_x], 1) / np.sin(np.pi / 4)
    return corners[np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1) > _SHORTEST_SIDE]
