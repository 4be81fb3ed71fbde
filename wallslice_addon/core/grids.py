"""Whole-grid algorithms. They work on runs of cells, so no Python code runs per cell."""

from typing import NamedTuple

import numpy as np

# (column step, row step) for mask bits 0 to 7: N, NE, E, SE, S, SW, W, NW.
STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


class Rectangles(NamedTuple):
    key: np.ndarray
    col: np.ndarray
    row: np.ndarray
    width: np.ndarray
    height: np.ndarray


def around(grid: np.ndarray, outside: float) -> list[np.ndarray]:
    """For each of `STEPS`, the grid of every cell's neighbour in that direction."""
    height, width = grid.shape
    padded = np.full((height + 2, width + 2), outside, grid.dtype)
    padded[1:-1, 1:-1] = grid
    return [padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] for dx, dy in STEPS]


def beside(mask: np.ndarray) -> np.ndarray:
    """The cells that share a side with one of `mask`."""
    north, _, east, _, south, _, west, _ = around(mask, False)
    return north | east | south | west


def pack_bits(flags: list[np.ndarray]) -> np.ndarray:
    """Up to eight boolean grids as one grid of bytes; the first is bit 0."""
    packed = np.zeros(flags[0].shape, np.uint8)
    for bit, flag in enumerate(flags):
        packed |= flag.view(np.uint8) * np.uint8(1 << bit)
    return packed


def groups(keys: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """Each distinct key, with the places where it stands in the flat array."""
    if not len(keys):
        return []
    order = np.argsort(keys.astype(np.min_scalar_type(keys.max())), kind="stable")
    starts = np.flatnonzero(np.diff(keys[order])) + 1
    return [(int(keys[places[0]]), places) for places in np.split(order, starts)]


def rectangles(keys: np.ndarray, wide: bool = True, tall: bool = True) -> Rectangles:
    """Covers the cells of each key above 0: runs along rows, then equal runs joined downwards."""
    height, width = keys.shape
    first, last = keys > 0, keys > 0
    if wide:
        differs = keys[:, 1:] != keys[:, :-1]
        first[:, 1:] &= differs
        last[:, :-1] &= differs
    start = np.flatnonzero(first)
    length = np.flatnonzero(last) - start + 1
    row, col = np.divmod(start, width)
    order = np.argsort(col.astype(np.min_scalar_type(width)), kind="stable")
    key, col, row, length = keys.ravel()[start][order], col[order], row[order], length[order]
    opens = np.ones(len(key), bool)
    if tall and height > 1:
        opens[1:] = (np.diff(col) != 0) | (np.diff(row) != 1) | (np.diff(length) != 0) | (key[1:] != key[:-1])
    top = np.flatnonzero(opens)
    return Rectangles(key[top], col[top], row[top], length[top], np.diff(top, append=len(key)))


def components(mask: np.ndarray) -> np.ndarray:
    """Numbers the 4-connected components of `mask` from 1, with gaps in the numbering; 0 elsewhere."""
    first = mask.copy()
    first[:, 1:] &= ~mask[:, :-1]
    run = np.where(mask, np.cumsum(first, dtype=np.int32).reshape(mask.shape), 0)
    touching = mask[1:] & mask[:-1] & (first[1:] | first[:-1])
    return roots(run.max() + 1, run[:-1][touching], run[1:][touching])[run]


def roots(count: int, upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    """For each number below `count`, the least one that a chain of these pairs links it to."""
    root = np.arange(count, dtype=np.int32)
    while (apart := root[upper] != root[lower]).any():
        upper, lower = root[upper[apart]], root[lower[apart]]
        np.minimum.at(root, np.maximum(upper, lower), np.minimum(upper, lower))
        while not np.array_equal(shorter := root[root], root):
            root = shorter
    return root


def border(grid: np.ndarray) -> np.ndarray:
    return np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])
