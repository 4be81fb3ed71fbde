"""Tells which marker is which after a map has been edited as text, where nothing says what was moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ..maps.tilemap import Cell, Region, TileMap

_MOST_STEPS = 4  # tried at each end of the range of shifts
# A marker's surroundings. Text is typed a row at a time, so its own row counts for most.
_STEPS = np.array([(col, row) for col in range(-3, 4) for row in range(-2, 3)])
_WEIGHTS = np.where(_STEPS[:, 1] == 0, 6, 1)

Move = tuple[Cell, Cell]


@dataclass
class TextEdit:
    """A map before and after its text was edited.

    Inserting or deleting columns and rows shifts markers together with their surroundings. The *splice* is the
    column and the row where that was done: what lies before it has stayed, and what lies after it has shifted.
    """

    before: TileMap
    after: TileMap

    def track(self, old: Sequence[Cell], new: Sequence[Cell]) -> dict[Cell, Cell]:
        """For markers of one type: the new cell of each old one that is still there.

        One that has not gone with its surroundings has been moved by hand, to the nearest cell that is left.
        """
        if not old or not new:
            return {}
        if len(old) == len(new) == 1:  # an editor's map may have thousands of types with one marker each
            return {old[0]: new[0]}
        found: dict[Cell, Cell] = {}
        targets = set(new)
        _take(found, targets, self._likeliest_moves(old, targets))
        left, free = [cell for cell in old if cell not in found], sorted(targets)
        if left and free:
            distances = np.linalg.norm(np.array(left)[:, None] - np.array(free), axis=2)
            nearest_first = zip(*np.unravel_index(np.argsort(distances, axis=None, kind="stable"), distances.shape))
            _take(found, targets, [(left[first], free[second]) for first, second in nearest_first])
        return found

    def carried(self, cells: Sequence[Cell]) -> dict[Cell, Cell]:
        """Where these cells have gone with their surroundings. No two go to one."""
        return self.track(cells, [(col + dx, row + dy) for col, row in cells for dx, dy in self._shifts])

    def _likeliest_moves(self, cells: Sequence[Cell], targets: set[Cell]) -> list[Move]:
        """Each cell's move by the splice, and by each shift for an edit of several splices. The most alike first."""
        starts = np.array(cells)
        starts = starts[~self._is_deleted(starts)]
        around = starts[:, None] + _STEPS
        ends = self._moved_by_splice(starts)
        spliced = [(tuple(start), tuple(end)) for start, end in zip(starts.tolist(), ends.tolist())]
        alike_by_splice = self._are_alike(around, self._moved_by_splice(around)) | self._is_deleted(around)

        shifted = [
            (cell, to) for dx, dy in self._shifts for cell in cells if (to := (cell[0] + dx, cell[1] + dy)) in targets
        ]
        starts, ends = np.array(shifted, int).reshape(-1, 2, 2).swapaxes(0, 1)
        alike_by_shift = self._are_alike(starts[:, None] + _STEPS, ends[:, None] + _STEPS)

        moves, likeness = spliced + shifted, np.concatenate([alike_by_splice, alike_by_shift]) @ _WEIGHTS
        return [moves[index] for index in np.argsort(-likeness, kind="stable")]

    def _are_alike(self, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        was = _glyphs_at(self._old_glyphs, self.before.region, old)
        return was == _glyphs_at(self._new_glyphs, self.after.region, new)

    def _moved_by_splice(self, cells: np.ndarray) -> np.ndarray:
        return cells + self._growth * (cells >= self._splice)

    def _is_deleted(self, cells: np.ndarray) -> np.ndarray:
        return ((cells >= self._splice) & (cells < self._splice - self._growth)).any(axis=-1)

    @cached_property
    def _splice(self) -> np.ndarray:
        """The one that leaves the fewest glyphs changed."""
        if not self._growth.any():
            return np.array(self.before.origin)
        old, new = self._old_glyphs, self._new_glyphs
        height, width = np.minimum(old.shape, new.shape)
        changed = np.zeros((height + 1, width + 1), np.int32)
        # Each of the four parts round the splice has kept its place in its own corner of the map.
        for axes in ((), (0,), (1,), (0, 1)):
            differs = np.flip(old, axes)[:height, :width] != np.flip(new, axes)[:height, :width]
            changed += np.flip(np.pad(differs, (1, 0)).cumsum(0, np.int32).cumsum(1, np.int32), axes)
        row, col = np.unravel_index(changed.argmin(), changed.shape)
        return np.add((col, row), self.before.origin)

    @cached_property
    def _growth(self) -> np.ndarray:
        return np.array([self.after.width - self.before.width, self.after.height - self.before.height])

    @cached_property
    def _shifts(self) -> list[Cell]:
        """The smallest first."""
        across, down = (_shifts_along(growth) for growth in self._growth.tolist())
        return sorted(product(across, down), key=lambda shift: abs(shift[0]) + abs(shift[1]))

    @cached_property
    def _old_glyphs(self) -> np.ndarray:
        return self.before.code_points()

    @cached_property
    def _new_glyphs(self) -> np.ndarray:
        return self.after.code_points()


def _shifts_along(growth: int) -> set[int]:
    steps = range(min(growth, 0), max(growth, 0) + 1)
    return {-1, 1, *steps[:_MOST_STEPS], *steps[-_MOST_STEPS:]}


def _take(found: dict[Cell, Cell], targets: set[Cell], best_first: list[Move]) -> None:
    for cell, target in best_first:
        if cell not in found and target in targets:
            found[cell] = target
            targets.remove(target)


def _glyphs_at(glyphs: np.ndarray, region: Region, cells: np.ndarray) -> np.ndarray:
    """The glyphs fill the region. Past its edge all is blank."""
    cols, rows = np.moveaxis(cells, -1, 0)
    inside = region.holds(cols, rows)
    found = np.full(inside.shape, ord(" "))
    found[inside] = glyphs[rows[inside] - region.row, cols[inside] - region.col]
    return found
