"""Measures a mesh that nobody has described, with parallel rays and thin slabs."""

import numpy as np

from .clipping import clipped
from .weld import Triangles

_MOST_PAIRS = 1_000_000  # of a ray and a triangle, at a time
_SLABS = 9
_AS_TALL = 0.97


def bounds(triangles: Triangles) -> tuple[np.ndarray, np.ndarray]:
    return triangles.points.min((0, 1)), triangles.points.max((0, 1))


def spread(low: float, high: float, count: int) -> np.ndarray:
    """The middles of equal steps."""
    return low + (np.arange(count) + 0.5) * (high - low) / count


def slab(triangles: Triangles, axis: int, low: float, high: float) -> Triangles:
    along = np.eye(3)[axis]
    return clipped(clipped(triangles, tuple(along), low), tuple(-along), -high)


def spans(triangles: Triangles, axis: int, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each of a grid of rays along `axis` enters and leaves. One that misses enters at inf and leaves at -inf.

    `first` and `second` are places along the other two axes, in order.
    """
    crosses = triangles.crosses()[:, axis]
    points = triangles.points[np.abs(crosses) > 1e-9 * np.abs(crosses).max(initial=0)]
    seen, depths = np.delete(points, axis, 2), points[..., axis]
    to_shares = np.linalg.inv(np.concatenate([seen, np.ones((len(seen), 3, 1))], 2))
    rays = np.array([(a, b, 1) for a in first for b in second])
    enters, leaves = np.full(len(rays), np.inf), np.full(len(rays), -np.inf)
    step = max(_MOST_PAIRS // len(rays), 1)
    for start in range(0, len(points), step):
        shares = rays @ to_shares[start : start + step]
        is_hit, depth = (shares > -1e-9).all(2), (shares * depths[start : start + step, None]).sum(2)
        enters = np.minimum(enters, np.where(is_hit, depth, np.inf).min(0))
        leaves = np.maximum(leaves, np.where(is_hit, depth, -np.inf).max(0))
    return enters.reshape(len(first), -1), leaves.reshape(len(first), -1)


def usual_top(triangles: Triangles) -> float:
    """The height that most of its length reaches, which a post or a finial does not change."""
    low, high = bounds(triangles)
    half = (high[0] - low[0]) / _SLABS / 4
    parts = [slab(triangles, 0, x - half, x + half) for x in spread(low[0], high[0], _SLABS)]
    top = float(np.median([part.points[..., 2].max(initial=low[2]) for part in parts]))
    share = (top - low[2]) / max(high[2] - low[2], 1e-12)
    return top if 0.5 < share < _AS_TALL else float(high[2])
