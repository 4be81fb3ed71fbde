"""The navigation mesh: where the middle of a body can be.

An engine's own bake works on voxels, and misses the diagonal gaps. Here each barrier is an octagon, grown by the
body's radius, which is exact along the axes and the diagonals. A cell is what these leave of its square, and
since a map has few different cells, each is worked out once.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..core.grids import groups, rectangles
from ..geometry.octagons import DIRECTIONS, Corners, boxes, remainder
from ..tiling.plan import Plan
from .barriers import Ground, barriers, ground_of, has_ground, round_outlines

_FINEST = 1024  # steps in a tile of the lattice on which all corners lie
WIDEST_BODY = 4  # tiles; the work grows with its square
MAX_CELLS = 1024 * 1024
_LONGEST = 8  # cells; paths over longer polygons wander
_STEP = np.tile([1, 2], 4)  # diagonal bounds are even
_MIXERS = np.random.default_rng(0).integers(1 << 62, size=8).astype(np.uint64)


class Navigation(NamedTuple):
    """Convex polygons, clockwise from above. Neighbours share whole edges."""

    points: np.ndarray  # in tiles from the root, with Z up
    corners: np.ndarray  # the points of each polygon in turn; its first three are never in line
    sizes: np.ndarray


def navigation(
    plan: Plan, radii: tuple[float, float], outlines: Sequence[np.ndarray] = (), spacing: float = 1 / _FINEST
) -> Navigation:
    """`radii` are the body's along x and y, and `outlines` those of obstacles.

    No two corners are nearer than `spacing`. All lengths are in tiles.
    """
    units = 2 * int(min(1 / spacing, _FINEST) / 2)
    ground = ground_of(plan)
    grown = _grown(np.concatenate([barriers(plan, ground), round_outlines(plan, outlines)]), radii, units)
    patterns, pieces = _patterns(grown, has_ground(ground), units)
    polygons = list(_polygons(patterns, pieces, ground, units))
    if not polygons:
        return Navigation(np.zeros((0, 3)), np.zeros(0, int), np.zeros(0, int))
    sizes = np.concatenate([np.full(len(each), each.shape[1]) for each in polygons])
    flat = np.concatenate([each.reshape(-1, 2) for each in polygons])
    middles = np.concatenate([each.mean(1) for each in polygons]).repeat(sizes, 0)
    _, firsts, corners = np.unique(flat[:, 1] << 32 | flat[:, 0], return_index=True, return_inverse=True)
    lattice = flat[firsts]
    heights = ground.at(lattice / units, middles[firsts] / units)
    points = np.column_stack([(lattice / units + plan.map.origin) * (1, -1), heights])
    return Navigation(points, *_without_t_junctions(lattice, corners, sizes))


def _grown(bounds: np.ndarray, radii: tuple[float, float], units: int) -> np.ndarray:
    """A hair less than the body, so that one exactly as wide as an opening passes. Even a ledge gets some width."""
    margins = np.maximum(np.hypot(*(DIRECTIONS * radii).T) * units, 2 * _STEP)
    return np.floor((bounds * units + margins) / _STEP - 1e-4).astype(np.int64) * _STEP


def _in_cells(bounds: np.ndarray, is_open: np.ndarray, units: int) -> tuple[np.ndarray, np.ndarray]:
    """Each overlap of a barrier and an open cell: the place, and the bounds from the corner of that cell."""
    (height, width), cell = is_open.shape, boxes(*np.array([0, 0, units, units]))
    left, top = np.maximum(-bounds[:, 6] // units, 0), np.maximum(-bounds[:, 0] // units, 0)
    across = np.maximum(np.minimum((bounds[:, 2] - 1) // units + 1, width) - left, 0)
    down = np.maximum(np.minimum((bounds[:, 4] - 1) // units + 1, height) - top, 0)
    which = np.arange(len(bounds)).repeat(across * down)
    rows, cols = np.divmod(_counting(across * down), across[which])
    rows, cols = rows + top[which], cols + left[which]
    which, rows, cols = (each[is_open[rows, cols]] for each in (which, rows, cols))
    local = np.minimum(bounds[which] - np.stack([cols, rows], 1) @ (DIRECTIONS.T * units), cell)
    overlaps = (local > -np.roll(cell, 4)).all(1)
    local = local[overlaps]
    # A diagonal side that misses the cell says nothing about it.
    at_corners = local[:, ::2] + np.roll(local[:, ::2], -1, 1)
    local[:, 1::2] = np.minimum(local[:, 1::2], at_corners + at_corners % 2)
    return (rows * width + cols)[overlaps], local


def _counting(counts: np.ndarray) -> np.ndarray:
    """0, 1, 2 and so on up to each count, end to end."""
    return np.arange(counts.sum()) - (np.cumsum(counts) - counts).repeat(counts)


def _patterns(bounds: np.ndarray, is_open: np.ndarray, units: int) -> tuple[np.ndarray, list[list[Corners]]]:
    """A grid of numbers, and the pieces that each stands for. Number 0 has none."""
    places, local = _in_cells(bounds, is_open, units)
    hashes = local.astype(np.uint64) @ _MIXERS
    hashes = (hashes ^ (hashes >> np.uint64(29))) * _MIXERS[0]
    sums = np.zeros(is_open.size, np.uint64)
    np.add.at(sums, places, hashes ^ (hashes >> np.uint64(32)))
    opens = np.flatnonzero(is_open)
    _, firsts, kinds = np.unique(sums[opens], return_index=True, return_inverse=True)
    order = np.argsort(places, kind="stable")
    starts, ends = (np.searchsorted(places[order], opens[firsts], side).tolist() for side in ("left", "right"))
    numbers: dict[tuple[tuple[tuple[int, int], ...], ...], int] = {(): 0}
    square, of_kind = [(0, 0), (units, 0), (units, units), (0, units)], []
    for start, end in zip(starts, ends):
        largest_first = sorted(local[order[start:end]].tolist(), key=lambda hole: (-sum(hole), hole))
        pieces = tuple(sorted(map(tuple, remainder(square, largest_first))))
        of_kind.append(numbers.setdefault(pieces, len(numbers)))
    patterns = np.zeros(is_open.shape, np.int64)
    patterns.ravel()[opens] = np.array(of_kind, int)[kinds]
    return patterns, [list(map(list, pieces)) for pieces in numbers]


def _spans(pieces: list[Corners], axis: int, units: int) -> bool:
    """Whether they are all strips from one side of the cell to the other."""
    is_strip = (len(piece) == 4 and len({point[1 - axis] for point in piece}) == 2 for piece in pieces)
    return all(is_strip) and all(point[axis] in (0, units) for piece in pieces for point in piece)


def _polygons(patterns: np.ndarray, pieces: list[list[Corners]], ground: Ground, units: int) -> Iterator[np.ndarray]:
    """Arrays of equal polygons on the lattice. Strips run on over level cells, which must then be at one height."""
    rows, cols = np.indices(patterns.shape)
    is_level = (ground.east[::2, ::2] == 0) & (ground.south[::2, ::2] == 0)
    is_wide, is_tall = (
        np.array([_spans(each, axis, units) for each in pieces])[patterns] & is_level for axis in (0, 1)
    )
    keys = (2 * patterns + (rows // _LONGEST + cols // _LONGEST) % 2) * (patterns > 0)
    for wide, tall in ((False, False), (False, True), (True, False), (True, True)):
        found = rectangles(keys * ((is_wide == wide) & (is_tall == tall)), wide, tall)
        starts, extents = np.stack([found.col, found.row], 1) * units, np.stack([found.width, found.height], 1)
        for number, which in groups(found.key // 2):
            for piece in pieces[number]:
                yield starts[which, None] + np.array(piece) * extents[which, None]


def _without_t_junctions(points: np.ndarray, corners: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each edge gets the points that lie on it. With the points sorted along its direction, those are a range."""
    firsts = np.cumsum(sizes) - sizes
    following = np.arange(1, len(corners) + 1)
    following[firsts + sizes - 1] = firsts
    x, y = points.T
    orders = np.stack([np.lexsort(keys) for keys in ((x, y), (y, x), (x, x - y), (x, x + y))])
    ranks = np.argsort(orders, 1)
    dx, dy = (points[corners[following]] - points[corners]).T
    lines = np.select([dy == 0, dx == 0, dx == dy], [0, 1, 2], 3)
    start, end = ranks[lines, corners], ranks[lines, corners[following]]
    counts = np.abs(end - start)
    # From just after each edge's start to its end.
    steps = (_counting(counts) + 1) * np.sign(end - start).repeat(counts)
    filled, filled_sizes = orders[lines.repeat(counts), start.repeat(counts) + steps], np.add.reduceat(counts, firsts)
    # Godot takes a polygon's plane from its first three points, so the second must be a true corner.
    turned = (_counting(filled_sizes) + (counts[firsts] - 2).repeat(filled_sizes)) % filled_sizes.repeat(filled_sizes)
    return filled[(np.cumsum(filled_sizes) - filled_sizes).repeat(filled_sizes) + turned], filled_sizes
