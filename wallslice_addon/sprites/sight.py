"""For the lines of a whole level's render: what each wall knows of its surroundings, as its sprite does.

A sprite knows only the walls that it joins. It takes a door for one of them, and all that is behind it for air.
"""

import numpy as np

from ..core.color import Image
from ..core.grids import STEPS
from ..tiling.openings import OPENINGS, turns_at
from ..tiling.plan import Plan
from ..tiling.shapes import E, N, S, W
from . import edges
from .projection import NUDGE, Frame, Projection

_INSIDE = 0.03  # tiles behind a face, where it is surely in its own cell
_RETRIES = _INSIDE * np.array([(0, 1), (0, -1), (-1, 0), (1, 0)])
_BITS = np.zeros((5, 5), np.uint8)  # of a mask, by the step to a neighbour plus 2
for _bit, (_cols, _rows) in enumerate(STEPS):
    _BITS[_rows + 2, _cols + 2] = 1 << _bit


class Sight:
    def __init__(self, plan: Plan, view: Projection, frame: Frame, form: Image, normal: Image, margin: int) -> None:
        """The pictures are of the map without its floor, and have a margin."""
        self._view, self._tile, self._shape = view, frame.tile, form.shape[:2]
        masks, openings = plan.masks.copy(), np.flatnonzero(plan.map.where(*OPENINGS))
        masks.ravel()[openings] &= np.where(turns_at(plan, openings), N | S, E | W).astype(np.uint8)
        self._masks, self._is_opening = np.pad(masks, 1), np.pad(plan.map.where(*OPENINGS), 1)
        self._pixels = rows, cols = np.nonzero(form[..., 3])
        heights = form[rows, cols, edges.HEIGHT] / 255 * edges.SPAN + edges.LOWEST
        spots = (np.stack([cols, rows], 1) + 0.5 + NUDGE - margin - frame.map_corner(plan.map.height)) / frame.tile
        spots[:, 1] += view.lift * heights
        self._points = view.on_ground(spots) - _INSIDE * (normal[rows, cols, :2] / 127 - 1)
        self._own, is_built = self._cells(self._points), np.pad(plan.group != 0, 1)
        for step in _RETRIES:  # heights are coarse, so a point at the very edge of a wall may seem to be beside it
            astray = np.flatnonzero(~is_built[self._own[:, 1], self._own[:, 0]])
            nearby = self._cells(self._points[astray] + step)
            is_found = is_built[nearby[:, 1], nearby[:, 0]]
            self._own[astray[is_found]] = nearby[is_found]
        self._seen = np.full((*self._shape, 2), -1, np.int32)
        self._seen[rows, cols] = self._own

    def _cells(self, points: np.ndarray) -> np.ndarray:
        """Their columns and rows in the padded grids."""
        return np.clip(np.floor(points * (1, -1)).astype(np.int32) + 1, 0, np.array(self._masks.shape[::-1]) - 1)

    def __call__(self, down: int, right: int) -> edges.Beside:
        (rows, cols), own = self._pixels, self._own
        seen = self._seen[rows + down, cols + right]
        step = np.clip(seen - own, -2, 2)
        is_joined = self._masks[own[:, 1], own[:, 0]] & _BITS[step[:, 1] + 2, step[:, 0] + 2] > 0
        is_foreign = (seen[:, 0] >= 0) & step.any(1) & ~is_joined
        is_nearer = (step @ self._view.steps)[:, 1] > (-0.1 if self._view.is_iso else 0)
        beyond = self._cells(self._points + self._view.on_ground(np.array([right, down]) / self._tile))
        is_door = self._is_opening[beyond[:, 1], beyond[:, 0]] & ~self._is_opening[own[:, 1], own[:, 0]]
        found = np.zeros((3, *self._shape), bool)
        found[:, rows, cols] = is_foreign & ~is_nearer, is_foreign & is_nearer, is_door
        return edges.Beside(*found)
