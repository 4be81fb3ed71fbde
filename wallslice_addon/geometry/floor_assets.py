"""Makes one cell of floor from a floor tile as it comes from an asset pack."""

from dataclasses import replace
from itertools import product

import numpy as np

from .backing import backing
from .clipping import clipped
from .probing import bounds, spans, spread
from .surface import Surface
from .wall_assets import squaring
from .weld import Triangles, weld

_MOST_COPIES = 8  # along a cell. A tile that would need more is at another scale than the wall
_LEAST_RISE = 0.001  # of the deepest joint, above the backing
_RAYS = 15


def footprint_of(tile: Surface) -> np.ndarray:
    return np.ptp(tile.points @ squaring(tile), axis=0)[:2]


def copies_in(cell: float, tile: Surface) -> tuple[int, int]:
    """Along X and Y. `cell` is the width of one in the tile's units."""
    across, along = (max(round(cell / length), 1) for length in footprint_of(tile).tolist())
    return (across, along) if min(across, along) <= _MOST_COPIES and across * along <= 256 else (1, 1)


def floor_of(tile: Surface, cell: float, relief: float, filler: Surface | None = None) -> Surface:
    """It is walked on at `relief`, and none of it lies below 0, where the eye could pass under a wall.

    A small tile is repeated, or else laid once among copies of `filler`.
    """
    across, along = copies_in(cell, tile)
    own = _laid(tile, across, along, relief)
    usual = _laid(filler, across, along, relief) if filler else own
    places = list(product(spread(-0.5, 0.5, across), spread(-0.5, 0.5, along)))
    odd = across // 2 * along + along // 2
    copies = [Triangles.of((own if n == odd else usual).moved((x, y, 0))) for n, (x, y) in enumerate(places)]
    seen = _facing_up(Triangles.of(usual))
    return weld(Triangles.joined([*copies, backing(seen if len(seen.points) else copies[0])]))


def _laid(tile: Surface, across: int, along: int, relief: float) -> Surface:
    tile = tile.transformed(squaring(tile))
    low, high = bounds(Triangles.of(tile))
    x, y = 1 / (high - low)[:2] / (across, along)
    triangles = Triangles.of(tile.moved(-(low + high) / 2).transformed(np.diag([x, y, min(x, y)])))
    if not len(_facing_up(triangles).points):  # a plane that is upside down
        triangles = Triangles.of(triangles.loose().transformed(np.diag([1.0, 1, -1])))
    _, tops = spans(triangles, 2, spread(-0.5, 0.5, _RAYS) / across, spread(-0.5, 0.5, _RAYS) / along)
    points = triangles.points.copy()
    top = np.median(tops[np.isfinite(tops)]) if np.isfinite(tops).any() else points[..., 2].max()
    deepest = top - _facing_up(triangles).points[..., 2].min(initial=top)
    squeeze = min((relief - _LEAST_RISE) / max(deepest, 1e-9), 1)
    heights = points[..., 2] - top
    points[..., 2] = relief + np.where(heights < 0, squeeze * heights, heights)
    triangles = replace(triangles, points=points)
    is_underside = (triangles.crosses()[:, 2] < 0) & (points[..., 2].max(1) <= relief + 1e-6)
    return clipped(triangles.take(~is_underside), (0, 0, 1), 0).loose()


def _facing_up(triangles: Triangles) -> Triangles:
    crosses = triangles.crosses()
    return triangles.take(crosses[:, 2] > 0.1 * np.linalg.norm(crosses, axis=1))
