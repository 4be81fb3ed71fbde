"""Polygons as flat arrays, laid out as Blender stores them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

Point = tuple[float, float, float]
ROLES = ("top", "side", "cut", "floor", "door")
TOP, SIDE, CUT, FLOOR, DOOR = range(len(ROLES))

# Quarter turns, anticlockwise from above, for row vectors.
TURNS = np.array([[[c, s, 0], [-s, c, 0], [0, 0, 1]] for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1))], float)


class Polygon(NamedTuple):
    points: Sequence[Point]
    uvs: Sequence[tuple[float, float]]
    slot: int


def flat(points: Sequence[Point], slot: int) -> Polygon:
    """A level polygon, textured from above."""
    return Polygon(points, [(x + 0.5, y + 0.5) for x, y, _ in points], slot)


def next_corners(sizes: np.ndarray) -> np.ndarray:
    """For each corner of faces of these sizes, the next one around its face."""
    following = np.arange(1, sizes.sum() + 1, dtype=np.int32)
    following[np.cumsum(sizes) - 1] -= sizes
    return following


@dataclass(frozen=True, eq=False)
class Surface:
    points: np.ndarray
    corners: np.ndarray  # the point of each corner of each face
    uvs: np.ndarray  # for each corner
    sizes: np.ndarray  # corners in each face
    slots: np.ndarray  # the material of each face
    smooth: np.ndarray
    normals: np.ndarray | None = None  # for each corner, where an artist's mesh has its own

    @classmethod
    def of(cls, polygons: Sequence[Polygon]) -> Self:
        """Joins the polygons where their points coincide."""
        index: dict[Point, int] = {}
        corners = [index.setdefault(point, len(index)) for polygon in polygons for point in polygon.points]
        return cls(
            np.array(list(index), float).reshape(-1, 3),
            np.array(corners, np.int32),
            np.array([uv for polygon in polygons for uv in polygon.uvs], float).reshape(-1, 2),
            np.array([len(polygon.points) for polygon in polygons], np.int32),
            np.array([polygon.slot for polygon in polygons], np.int32),
            np.zeros(len(polygons), bool),
        )

    @classmethod
    def loose(cls, points: np.ndarray, uvs: np.ndarray, slots: np.ndarray) -> Self:
        """Unconnected faces of one size, from points shaped (faces, corners, 3)."""
        faces, size = points.shape[:2]
        corners = np.arange(faces * size, dtype=np.int32)
        sizes = np.full(faces, size, np.int32)
        return cls(points.reshape(-1, 3), corners, uvs.reshape(-1, 2), sizes, slots, np.zeros(faces, bool))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        parts = parts or [cls.of([])]
        offsets = np.cumsum([0, *(len(part.points) for part in parts)], dtype=np.int32)
        corners = np.concatenate([part.corners + offset for part, offset in zip(parts, offsets)])
        rest = ("points", "uvs", "sizes", "slots", "smooth")
        return cls(corners=corners, **{name: np.concatenate([getattr(p, name) for p in parts]) for name in rest})

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes, dtype=np.int32) - self.sizes

    def scaled(self, factor: float) -> Self:
        return replace(self, points=self.points * factor)

    def triangle_corners(self) -> np.ndarray:
        """Fans out each face, which must be convex, as rows of three corners."""
        counts = self.sizes - 2
        first = np.repeat(self.starts, counts)
        step = np.arange(len(first)) - np.repeat(np.cumsum(counts) - counts, counts)
        return np.stack([first, first + step + 1, first + step + 2], 1)
