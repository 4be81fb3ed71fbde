"""How a level becomes a flat picture, and the frame in which its sprites are drawn."""

import math
from typing import NamedTuple

import numpy as np


class Projection(NamedTuple):
    """The ground is seen at true scale, with north up."""

    lift: float  # how far up the picture a point moves for each unit of its height

    @property
    def tilt(self) -> float:
        """Of the camera, from straight down."""
        return math.atan(self.lift)

    @property
    def to_camera(self) -> np.ndarray:
        return np.array([0, -self.lift, 1])

    def seen(self, points: np.ndarray) -> np.ndarray:
        """Where points of a cell are in its picture, in tiles right and down from the cell's top left."""
        x, y, z = points.T
        return np.stack([x + 0.5, 0.5 - y - self.lift * z], 1)


VIEWS = {"oblique": Projection(1.0), "top": Projection(0.0)}


class Frame(NamedTuple):
    """A sprite is one tile wide. It stands on the bottom of its tile and rises `overhang` pixels above it."""

    tile: int
    overhang: int

    @property
    def height(self) -> int:
        return self.tile + self.overhang
