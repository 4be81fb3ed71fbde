"""Polygons as flat arrays, laid out as Blender stores them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

Point = tuple[float, float, float]

# Quarter turns, anticlockwise from above, for row vectors.
TURNS = np.array([[[c, s, 0], [-s, c, 0], [0, 0, 1]] for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1))], float)


class Attribute(NamedTuple):
    """Something that a mesh has at each corner, beside its main UVs."""

    name: str
    holds: Literal["normal", "uv", "color", "vector", "value"]

    @property
    def neutral(self) -> tuple[float, ...]:
        """For faces that lack it. Blender reads a zero normal as "keep this corner's own"."""
        return {"uv": (0, 0), "color": (1, 1, 1, 1), "value": (0,)}.get(self.holds, (0, 0, 0))


NORMALS = Attribute("normals", "normal")


class Polygon(NamedTuple):
    points: Sequence[Point]
    uvs: Sequence[tuple[float, float]]
    material: int = 0


def flat(points: Sequence[Point], material: int = 0) -> Polygon:
    """A horizontal polygon, textured from above."""
    return Polygon(points, [(x + 0.5, y + 0.5) for x, y, _ in points], material)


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
    materials: np.ndarray  # a number for each face
    smooth: np.ndarray
    attributes: Mapping[Attribute, np.ndarray] = field(default_factory=dict)  # a row for each corner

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
            np.array([polygon.material for polygon in polygons], np.int32),
            np.zeros(len(polygons), bool),
        )

    @classmethod
    def loose(cls, points: np.ndarray, uvs: np.ndarray, materials: np.ndarray) -> Self:
        """Unconnected faces of one size, from points shaped (faces, corners, 3)."""
        faces, size = points.shape[:2]
        corners = np.arange(faces * size, dtype=np.int32)
        sizes = np.full(faces, size, np.int32)
        return cls(points.reshape(-1, 3), corners, uvs.reshape(-1, 2), sizes, materials, np.zeros(faces, bool))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Of surfaces without attributes."""
        parts = parts or [cls.of([])]
        offsets = np.cumsum([0, *(len(part.points) for part in parts)], dtype=np.int32)
        corners = np.concatenate([part.corners + offset for part, offset in zip(parts, offsets)])
        rest = ("points", "uvs", "sizes", "materials", "smooth")
        return cls(corners=corners, **{name: np.concatenate([getattr(p, name) for p in parts]) for name in rest})

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes, dtype=np.int32) - self.sizes

    def polygons(self) -> Iterator[Polygon]:
        """In a form that can be compared and hashed."""
        points, uvs = (list(map(tuple, each.tolist())) for each in (self.points[self.corners] + 0.0, self.uvs))
        for start, size, material in zip(self.starts.tolist(), self.sizes.tolist(), self.materials.tolist()):
            yield Polygon(tuple(points[start : start + size]), tuple(uvs[start : start + size]), material)

    def scaled(self, factor: float) -> Self:
        return replace(self, points=self.points * factor)

    def moved(self, step: np.ndarray | Point) -> Self:
        return replace(self, points=self.points + step)

    def transformed(self, matrix: np.ndarray) -> Self:
        """By a 3 x 3 matrix for row vectors. A mirrored surface still faces outwards."""
        attributes = dict(self.attributes)
        if NORMALS in attributes:
            normals = attributes[NORMALS] @ np.linalg.pinv(matrix).T
            attributes[NORMALS] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)
        result = replace(self, points=self.points @ matrix, attributes=attributes)
        if np.linalg.det(matrix) >= 0:
            return result
        backwards = np.repeat(2 * self.starts + self.sizes - 1, self.sizes) - np.arange(len(self.corners))
        return result._with_corners(backwards)

    def faces(self, which: np.ndarray) -> Self:
        """Only these faces, and the points that they use."""
        sizes = self.sizes[which]
        corners = np.repeat(self.starts[which] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        part = self._with_corners(corners)
        used, index = np.unique(part.corners, return_inverse=True)
        per_face = {"sizes": sizes, "materials": self.materials[which], "smooth": self.smooth[which]}
        return replace(part, points=self.points[used], corners=index, **per_face)

    def _with_corners(self, which: np.ndarray) -> Self:
        attributes = {attribute: values[which] for attribute, values in self.attributes.items()}
        return replace(self, corners=self.corners[which], uvs=self.uvs[which], attributes=attributes)

    def triangle_corners(self) -> np.ndarray:
        """Fans out each face, which must be convex, as rows of three corners."""
        counts = self.sizes - 2
        first = np.repeat(self.starts, counts)
        step = np.arange(len(first)) - np.repeat(np.cumsum(counts) - counts, counts)
        return np.stack([first, first + step + 1, first + step + 2], 1)
