"""Cuts triangles with a plane, keeping all that they have at their corners."""

from dataclasses import replace

import numpy as np

from .surface import Point
from .weld import Triangles

_ON_PLANE = 1e-6


def clipped(triangles: Triangles, inwards: Point, offset: float) -> Triangles:
    """What lies where `point · inwards >= offset`. A face in the plane stays if it closes that side."""
    depths = triangles.points @ inwards - offset
    depths[np.abs(depths) < _ON_PLANE] = 0
    is_in, is_out = (depths > 0).any(1), (depths < 0).any(1)
    is_whole = is_in & ~is_out
    if len(in_plane := np.flatnonzero(~is_in & ~is_out)):
        is_whole[in_plane] = triangles.take(in_plane).crosses() @ inwards < 0
    crossing = np.flatnonzero(is_in & is_out)
    if not len(crossing):
        return triangles.take(is_whole)
    parents, weights = _inner_parts(depths[crossing])
    parts = triangles.take(crossing[parents])
    attributes = {attribute: weights @ values for attribute, values in parts.attributes.items()}
    parts = replace(parts, points=weights @ parts.points, uvs=weights @ parts.uvs, attributes=attributes)
    return Triangles.joined([triangles.take(is_whole), parts])


def _inner_parts(depths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For triangles that cross the plane: the one that each part is of, and its corners as blends of that one's."""
    is_in = depths > 0
    has_one_in = is_in.sum(1) == 1
    lone = np.where(has_one_in, is_in.argmax(1), is_in.argmin(1))  # the corner that is alone on its side
    a, b, c = (np.eye(3)[(lone + step) % 3] for step in range(3))

    def crossing(start: np.ndarray, end: np.ndarray) -> np.ndarray:
        near, far = ((depths * corner).sum(1, keepdims=True) for corner in (start, end))
        return start + (end - start) * near / (near - far)

    ab, ac = crossing(a, b), crossing(a, c)
    parts = [(has_one_in, (a, ab, ac)), (~has_one_in, (ab, b, c)), (~has_one_in, (ab, c, ac))]
    parents = np.concatenate([np.flatnonzero(which) for which, _ in parts])
    return parents, np.concatenate([np.stack(corners, 1)[which] for which, corners in parts])
