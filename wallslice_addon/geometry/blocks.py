"""Slices an artist's block by bending each corner in to the cut.

Nothing is removed and no cap is made, so an atlas, paint, trims and overlapping parts all survive. A corner is
split into wedges about the point where its edge loops cross, and each wedge has one linear map that takes its
share of the square outline to its share of the cut. As in `nine_slice`, it is written as the north-east one.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..styles.style import Profile
from ..tiling.shapes import Corner, Shape
from .clipping import clipped
from .nine_slice import chain_of, loop_of
from .probing import bounds, spans, spread
from .surface import TURNS, Point, Surface
from .weld import Triangles, weld

_COLUMNS, _ROWS = 32, 17
_BEVEL = 0.08  # of the height, at the foot and at the top, that may stand back
_LEAST_BODY = 0.7  # of the whole width
_PROUD = 0.004  # less than this is no trim
_TUCK = 0.02


def body_of(block: Triangles) -> tuple[np.ndarray, np.ndarray]:
    """The box by which copies must be spaced to close the seams between them. Trim may stand proud of it."""
    low, high = bounds(block)
    margin = _BEVEL * (high[2] - low[2])
    heights = spread(low[2] + margin, high[2] - margin, _ROWS)
    near, far = low.copy(), high.copy()
    for axis, other in ((0, 1), (1, 0)):
        enters, leaves = spans(block, axis, spread(low[other], high[other], _COLUMNS), heights)
        # A seam is closed if one upright line of it is.
        start, end, width = enters.max(1).min(), leaves.min(1).max(), high[axis] - low[axis]
        if _LEAST_BODY * width < end - start < (1 - _PROUD) * width:
            near[axis], far[axis] = start, end
    return near, far


def tucked(block: Surface) -> Surface:
    """Trim that reaches into the next tile slopes a little, or it would flicker with that of the block there."""
    if np.abs(block.points[:, :2]).max() < 0.5 + _PROUD:
        return block
    triangles = Triangles.of(block)
    for inwards in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)):
        triangles = Triangles.joined(list(_split(triangles, inwards, -0.5)))
    points = triangles.points.copy()
    over = np.maximum(np.abs(points[..., :2]) - 0.5, 0)
    points[..., :2] *= 1 - _TUCK * over[..., ::-1]
    points[..., 2] -= _TUCK * over.sum(2) * np.minimum(10 * points[..., 2], 1)
    return replace(triangles, points=points).loose()


def sliced(block: Surface, shape: Shape, profile: Profile) -> Surface:
    """`block` is in tiles, and its body fills one."""
    loop = loop_of(profile)
    for corner in shape:
        if corner == Corner.CUT and loop < 0.5:
            block = _with_corner_bent(block, loop, profile.round)
        block = block.transformed(TURNS[-1])
    return weld(Triangles.of(block))


def _with_corner_bent(block: Surface, loop: float, is_round: bool) -> Surface:
    east, west = _split(Triangles.of(block.moved((-loop, -loop, 0))), (1, 0, 0), 0)
    rest, south_east = _split(east, (0, 1, 0), 0)
    parts = [south_east, *_split(west, (0, 1, 0), 0)]
    cut = chain_of(Corner.CUT, 1, 0, True) if is_round else [(1, 0), (0.5, 0.5), (0, 1)]
    square = [(min(2 - step, 1), min(step, 1)) for step in np.linspace(0, 2, len(cut))]
    for before, after in zip(pairwise(square), pairwise(cut)):
        x, y = before[1]
        wedge, rest = _split(rest, (y, -x, 0), 0) if x else (rest, rest)
        bend = np.eye(3)
        bend[:2, :2] = np.linalg.solve(before, after)
        parts.append(Triangles.of(wedge.loose().transformed(bend)))
    return Triangles.joined(parts).loose().moved((loop, loop, 0))


def _split(triangles: Triangles, inwards: Point, offset: float) -> tuple[Triangles, Triangles]:
    x, y, z = inwards
    return clipped(triangles, inwards, offset), clipped(triangles, (-x, -y, -z), -offset)
