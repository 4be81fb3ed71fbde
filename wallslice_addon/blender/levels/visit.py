"""A walk through a level, in the space of its scene: wherever the root stands, and however it is turned or scaled."""

import math

import numpy as np
from mathutils import Euler, Matrix, Quaternion, Vector

from ...assembly.outlook import EYE_HEIGHT, eye_height
from ...assembly.walker import Walker
from ...core.errors import WallSliceError
from ..ownership import world_matrix
from ..rendering.cameras import map_box
from .shown import Portrait

_PACE = 3.0  # metres in a second, for a person of full size
_FIRST_TILT = math.radians(86)  # from straight down
_TILTS = (math.radians(5), math.radians(175))


class Visit:
    """It holds no reference to Blender's data."""

    def __init__(self, portrait: Portrait) -> None:
        level, assembly = portrait.level, portrait.with_entities().assembly
        assert level
        self._to_world = world_matrix(level.root) @ Matrix.Scale(level.pitch, 4)
        axes = self._to_world.to_3x3()
        if not np.linalg.det(np.array(axes)):
            raise WallSliceError(f"{level.name} is scaled to nothing")
        self._to_tiles, self._walker = np.linalg.inv(np.array(axes)), Walker(assembly)
        # The level's own up and north, but never mirrored, so that right stays right.
        up = axes.col[2].normalized()
        east = Vector(axes.col[1].cross(up)).normalized()
        self._frame = Matrix(np.array([east, up.cross(east), up]).T.tolist())
        wall = assembly.plan.profiles[""].rise * axes.col[2].length * portrait.unit
        self._pace = _PACE * eye_height(wall) / EYE_HEIGHT / portrait.unit
        # How near and how far a camera has to see.
        self.nearest = self._walker.radius * min(axes.col[0].length, axes.col[1].length) / 4
        self.furthest = 2 * float(np.linalg.norm(np.ptp(map_box(portrait), axis=0)))
        self.restart()

    @property
    def eye(self) -> Vector:
        return self._to_world @ Vector(self._walker.eye.tolist())

    @property
    def rotation(self) -> Quaternion:
        """As a camera's."""
        return (self._frame @ Euler((self._tilt, 0, self._turn)).to_matrix()).to_quaternion()

    def restart(self) -> None:
        self._walker.restart()
        turn = self._walker.first_turn
        ahead = self._frame.transposed() @ self._to_world.to_3x3() @ Vector((-math.sin(turn), math.cos(turn), 0))
        self._turn, self._tilt = math.atan2(-ahead.x, ahead.y), _FIRST_TILT

    def look(self, left: float, up: float) -> None:
        """In radians."""
        self._turn += left
        self._tilt = min(max(self._tilt + up, _TILTS[0]), _TILTS[1])

    def walk(self, seconds: float, ahead: float = 0, right: float = 0) -> None:
        """At these multiples of a walking pace."""
        way = self._frame @ Matrix.Rotation(self._turn, 3, "Z") @ Vector((right, ahead, 0))
        east, north, _ = self._to_tiles @ np.array(way) * self._pace * seconds
        self._walker.go((east, north), seconds)
