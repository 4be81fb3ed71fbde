"""A person on foot in a level, who slides along walls, climbs stairs and drops from ledges.

It keeps clear of the same barriers as the navigation mesh, so the art has no say. Lengths are in tiles.
"""

import math

import numpy as np

from ..core.errors import WallSliceError
from ..geometry.octagons import DIRECTIONS
from .assembly import Assembly
from .barriers import ground_of, round_outlines, upright_barriers
from .obstacles import in_the_way
from .outlook import EYE_HEIGHT, deepest_view, eye_height, starts

# In metres, for a person of full size.
_RADIUS = 0.24
_STEP_UP = 0.3
_GRAVITY = 9.81
_WIDEST = 0.2  # tiles of radius, so that one fits through any opening
_PUSHES = 4  # out of barriers in one step; a corner takes two
_TOUCHING = 1e-6
_LENGTHS = np.linalg.norm(DIRECTIONS, axis=1)
_OUTWARDS = DIRECTIONS / _LENGTHS[:, None]
_SOLES = np.vstack([(0, 0), 0.9 * _OUTWARDS])  # where the body rests on the ground, in radii
_SOUTHWARDS = np.array([1, -1])


class Walker:
    """It holds only arrays, so it may outlive an action."""

    def __init__(self, assembly: Assembly) -> None:
        """The assembly must have its entities."""
        plan, metres = assembly.plan, np.abs(assembly.stretch) * assembly.size  # of a tile along each axis
        eye = eye_height(plan.profiles[""].rise * metres[2])
        stature = eye / EYE_HEIGHT
        self._eye, self._step_up, self._gravity = np.array([eye, _STEP_UP * stature, _GRAVITY * stature]) / metres[2]
        self._radii = np.minimum(_RADIUS * stature / metres[:2], _WIDEST)
        self._origin, self._ground = np.array(plan.map.origin), ground_of(plan)
        bounds = np.concatenate([upright_barriers(plan, self._ground), round_outlines(plan, in_the_way(assembly))])
        # Grown by the body, so that only its middle has to keep out.
        self._barriers = bounds / _LENGTHS + np.hypot(*(_OUTWARDS * self._radii).T)
        self._cell, self._near = np.full(2, np.inf), self._barriers
        for place, turn in starts(assembly):
            spot = self._pushed_out(place * _SOUTHWARDS - self._origin)
            if spot is not None and self._floor_at(spot) > -np.inf:
                self._start, self.first_turn = spot, deepest_view(plan, place) if turn is None else turn
                self.restart()
                return
        raise WallSliceError("the level has no floor with room to stand on")

    @property
    def eye(self) -> np.ndarray:
        """From the root, with y to the north."""
        return np.array([*(self._spot + self._origin) * _SOUTHWARDS, self._feet + self._eye])

    @property
    def radius(self) -> float:
        return float(self._radii.min())

    def restart(self) -> None:
        self._spot, self._feet, self._falling = self._start, self._floor_at(self._start), 0.0

    def go(self, way: tuple[float, float], seconds: float) -> None:
        """Tries to go so far east and north in that time."""
        stride = np.multiply(way, _SOUTHWARDS)
        steps = math.ceil(2 * np.linalg.norm(stride / self._radii))  # each too short to pass through anything
        for _ in range(steps):
            # A ledge is no barrier, so sliding along one means trying each axis alone.
            for axes in ((1, 1), (1, 0), (0, 1)):
                if self._step(stride * axes / steps):
                    break
        floor = self._floor_at(self._spot)
        self._feet = max(self._feet - (self._falling + self._gravity * seconds / 2) * seconds, floor)
        self._falling = self._falling + self._gravity * seconds if self._feet > floor else 0.0

    def _step(self, stride: np.ndarray) -> bool:
        spot = self._pushed_out(self._spot + stride)
        if spot is None:
            return False
        floor = self._floor_at(spot)
        if not -np.inf < floor <= self._feet + self._step_up:
            return False
        is_afoot = not self._falling and self._feet - floor <= self._step_up
        self._spot, self._feet = spot, floor if is_afoot else max(floor, self._feet)
        return True

    def _pushed_out(self, spot: np.ndarray) -> np.ndarray | None:
        """The nearest spot that is clear; None where the body does not fit."""
        near = self._barriers_near(spot)
        for _ in range(_PUSHES + 1):
            depths = near - _OUTWARDS @ spot
            inside = depths.min(1)
            if inside.max(initial=0) <= _TOUCHING:
                return spot
            deepest = depths[inside.argmax()]
            spot = spot + _OUTWARDS[deepest.argmin()] * deepest.min()
        return None

    def _barriers_near(self, spot: np.ndarray) -> np.ndarray:
        """A large level has too many to go through at every step."""
        if np.abs(spot - self._cell).max() > 1:
            self._cell = spot
            self._near = self._barriers[(self._barriers > _OUTWARDS @ spot - 4).all(1)]
        return self._near

    def _floor_at(self, spot: np.ndarray) -> float:
        """The highest under the body; minus infinity if there is none."""
        soles = spot + _SOLES * self._radii
        rows, cols = self._ground.height.shape
        soles = soles[((soles >= 0) & (2 * soles < (cols, rows))).all(1)]
        return float(np.fmax.reduce(self._ground.at(soles, soles), initial=-np.inf))
