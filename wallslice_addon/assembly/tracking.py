"""Tells which marker is which after a map has been edited as text, where nothing says what was moved."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ..maps.tilemap import Cell, TileMap

_MOST_STEPS = 4  # tried at each end of the range of shifts
# A marker's surroundings. Text is typed a row at a time, so its own row counts for most.
_STEPS = np.array([(col, row) for col in range(-3, 4) for row in range(-2, 3)])
_WEIGHTS = np.where(_STEPS[:, 1] == 0, 6, 1)


def track(old_map: TileMap, new_map: TileMap, old: Sequence[Cell], new: Sequence[Cell]) -> dict[Cell, Cell]:
    """For markers of one type: the new cell of each old one that is still there.

    Inserting or deleting columns and rows shifts markers together with their surroundings. What is left
    over has been moved by hand, to the nearest cell that is left.
    """
    if not old or not new:
        return {}
    if len(old) == len(new) == 1:  # an editor's map may have thousands of types with one marker each
        return {old[0]: new[0]}
    shifts = _all_shifts(old_map, new_map)
    targets = set(new)
    pairs = [(cell, to) for dx, dy in shifts for cell in old if (to := (cell[0] + dx, cell[1] + dy)) in targets]
    found: dict[Cell, Cell] = {}
    if pairs:
        before, after = np.array(pairs).swapaxes(0, 1)
        likeness = (_surroundings(old_map, before) == _surroundings(new_map, after)) @ _WEIGHTS
        _take(found, targets, [pairs[index] for index in np.argsort(-likeness, kind="stable")])
    left, free = [cell for cell in old if cell not in found], sorted(targets)
    if left and free:
        distances = np.linalg.norm(np.array(left)[:, None] - np.array(free), axis=2)
        nearest_first = zip(*np.unravel_index(np.argsort(distances, axis=None, kind="stable"), distances.shape))
        _take(found, targets, [(left[first], free[second]) for first, second in nearest_first])
    return found


def carried(old_map: TileMap, new_map: TileMap, cells: Sequence[Cell]) -> dict[Cell, Cell]:
    """Where these cells have gone with their surroundings. No two go to one."""
    shifts = _all_shifts(old_map, new_map)
    return track(old_map, new_map, cells, [(col + dx, row + dy) for col, row in cells for dx, dy in shifts])


def _all_shifts(old_map: TileMap, new_map: TileMap) -> list[Cell]:
    """The smallest first."""
    shifts = product(_shifts(new_map.width - old_map.width), _shifts(new_map.height - old_map.height))
    return sorted(shifts, key=lambda shift: abs(shift[0]) + abs(shift[1]))


def _shifts(growth: int) -> set[int]:
    steps = range(min(growth, 0), max(growth, 0) + 1)
    return {-1, 1, *steps[:_MOST_STEPS], *steps[-_MOST_STEPS:]}


def _take(found: dict[Cell, Cell], targets: set[Cell], best_first: list[tuple[Cell, Cell]]) -> None:
    for cell, target in best_first:
        if cell not in found and target in targets:
            found[cell] = target
            targets.remove(target)


def _surroundings(tile_map: TileMap, cells: np.ndarray) -> np.ndarray:
    cols, rows = np.moveaxis(cells[:, None] + _STEPS, -1, 0)
    inside = tile_map.region.holds(cols, rows)
    glyphs = np.full(cols.shape, ord(" "))
    tiles = tile_map.cells[rows[inside] - tile_map.origin[1], cols[inside] - tile_map.origin[0]]
    glyphs[inside] = np.array([ord(tile.glyph) for tile in tile_map.tiles])[tiles]
    return glyphs
