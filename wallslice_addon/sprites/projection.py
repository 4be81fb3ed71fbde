"""How a level becomes a flat picture, and the frame in which its sprites are drawn."""

import math
from typing import NamedTuple

import numpy as np

# In pixels. Without it, diagonal edges and texel borders would run through the very middle of pixels.
NUDGE = (0.031, 0.073)
# Where a step east and a step south lead in the picture, in tiles to the right and down.
_SQUARE, _DIAMOND = np.eye(2), np.array([(0.5, 0.25), (-0.5, 0.25)])

_FROM_DIAMOND = np.array([[1.0, -1.0], [2.0, 2.0]])  # its inverse


class Projection(NamedTuple):
    """The ground is seen at true scale with north up, or as diamonds with north up to the right."""

    lift: float  # how far up the picture a point moves for each unit of its height
    is_iso: bool = False

    @property
    def steps(self) -> np.ndarray:
        return _DIAMOND if self.is_iso else _SQUARE

    @property
    def turn(self) -> float:
        """Of the camera, anticlockwise from facing north."""
        return math.pi / 4 if self.is_iso else 0.0

    @property
    def scales(self) -> tuple[float, float]:
        """Of the ground, across the picture and up it."""
        across, up = np.linalg.norm(self.steps, axis=0).tolist()
        return across, up

    @property
    def tilt(self) -> float:
        """Of the camera, from straight down."""
        return math.atan(self.lift / self.scales[1])

    @property
    def to_camera(self) -> np.ndarray:
        lean = math.tan(self.tilt)
        return np.array([lean * math.sin(self.turn), -lean * math.cos(self.turn), 1])

    def seen(self, points: np.ndarray) -> np.ndarray:
        """Where points are in the picture, in tiles right and down from the origin."""
        return (points[..., :2] * (1, -1)) @ self.steps - points[..., 2:] * (0, self.lift)

    def on_ground(self, spots: np.ndarray) -> np.ndarray:
        """The x and y of the ground that is seen at these spots."""
        return spots @ (_FROM_DIAMOND if self.is_iso else _SQUARE) * (1, -1)


ISO = "iso"
VIEWS = {"oblique": Projection(1.0), "top": Projection(0.0), ISO: Projection(math.sqrt(3 / 8), is_iso=True)}


class Frame(NamedTuple):
    """A sprite is one tile wide. It stands on the bottom of its tile and rises `overhang` pixels above it."""

    tile: int
    overhang: int
    is_iso: bool = False

    @property
    def depth(self) -> int:
        """The height of a cell's ground."""
        return self.tile // 2 if self.is_iso else self.tile

    @property
    def height(self) -> int:
        return self.depth + self.overhang

    @property
    def flat(self) -> "Frame":
        """The frame of what lies on the floor."""
        return self._replace(overhang=0)

    @property
    def ground(self) -> Projection:
        return Projection(0.0, self.is_iso)

    def times(self, factor: int) -> "Frame":
        return Frame(self.tile * factor, self.overhang * factor, self.is_iso)

    def step(self, cols: float, rows: float) -> tuple[int, int]:
        """In pixels."""
        x, y = np.floor((cols, rows) @ self.ground.steps * self.tile).tolist()
        return int(x), int(y)

    def spots(self) -> np.ndarray:
        """For each pixel, where it is from the middle of the cell, in tiles right and down."""
        across = np.arange(self.tile) + 0.5 + NUDGE[0] - self.tile / 2
        down = np.arange(self.height) + 0.5 + NUDGE[1] - self.overhang - self.depth / 2
        return np.dstack(np.meshgrid(across, down)) / self.tile

    def corners(self) -> np.ndarray:
        """For each pixel of the ground, the corner whose quarter it is in, or 4 beside a diamond."""
        x, y = np.moveaxis(self.ground.on_ground(self.flat.spots()), -1, 0)
        corner = np.where(y > 0, np.where(x > 0, 0, 1), np.where(x > 0, 3, 2))
        return np.where(np.maximum(abs(x), abs(y)) > 0.5, 4, corner)

    def picture_size(self, columns: int, rows: int) -> tuple[int, int]:
        if self.is_iso:
            return (columns + rows) * self.tile // 2, (columns + rows) * self.depth // 2 + self.overhang
        return columns * self.tile, rows * self.tile + self.overhang

    def map_corner(self, rows: int) -> tuple[int, int]:
        """Where the north-west corner of a map is in its picture."""
        return (rows * self.tile // 2 if self.is_iso else 0), self.overhang
