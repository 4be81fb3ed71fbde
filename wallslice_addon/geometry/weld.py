"""Loose triangles -> one welded mesh without T-junctions.

Long faces meet short ones only along the axes. Sorting the points along an axis puts those that lie
on one edge next to each other, so every junction is found without a search, and its triangle is
fanned out from the opposite corner. That adds no point and leaves no triangle without area.
"""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from .surface import Surface

GRID = 4096  # points closer than one part in this of a tile are one point


@dataclass(frozen=True, eq=False)
class Triangles:
    points: np.ndarray  # (triangles, 3, 3)
    uvs: np.ndarray  # (triangles, 3, 2)
    slots: np.ndarray
    smooth: np.ndarray
    normals: np.ndarray  # (triangles, 3, 3), or (triangles, 3, 0) for the faces' own

    @classmethod
    def of(cls, surface: Surface) -> Self:
        corners = surface.triangle_corners()
        slots, smooth = (np.repeat(each, surface.sizes - 2) for each in (surface.slots, surface.smooth))
        normals = np.zeros((len(corners), 3, 0)) if surface.normals is None else surface.normals[corners]
        return cls(surface.points[surface.corners[corners]], surface.uvs[corners], slots, smooth, normals)

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        any_normals = any(part.normals.size for part in parts)
        parts = [part.with_normals() if any_normals else part for part in parts if len(part.slots)] or parts[:1]
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def take(self, which: np.ndarray) -> Self:
        return type(self)(*(getattr(self, each.name)[which] for each in fields(self)))

    def crosses(self) -> np.ndarray:
        """Each triangle's normal, twice as long as its area."""
        return np.cross(self.points[:, 1] - self.points[:, 0], self.points[:, 2] - self.points[:, 0])

    def with_normals(self) -> Self:
        if self.normals.shape[2]:
            return self
        # Blender reads a zero as "keep this corner's own normal".
        return type(self)(self.points, self.uvs, self.slots, self.smooth, np.zeros(self.points.shape, np.float32))


def _line_keys(steps: np.ndarray, axis: int) -> np.ndarray:
    """One integer for each point, in order along lines that run parallel to `axis`."""
    first, second = (other for other in range(3) if other != axis)
    spans = [column.max() + 1 for column in steps.T]
    return (steps[:, first] * spans[second] + steps[:, second]) * spans[axis] + steps[:, axis]


def weld(triangles: Triangles) -> Surface:
    if not len(triangles.slots):
        return Surface.of([])
    loose = triangles.points.reshape(-1, 3)
    steps = np.rint(loose * np.float64(GRID)).astype(np.int64)
    steps -= [column.min() for column in steps.T]
    keys, index = np.unique(_line_keys(steps, 0), return_inverse=True)
    source = np.empty(len(keys), int)
    source[index] = np.arange(len(index))
    points, steps = loose[source], steps[source]

    corners = index.reshape(-1, 3)
    face = np.flatnonzero((corners != np.roll(corners, 1, 1)).all(1))
    corners = corners[face]
    values = np.concatenate([triangles.uvs, triangles.normals], 2, dtype=np.float32)[face]
    for axis in range(3):
        corners, values, parent = _split_along(axis, steps, corners, values)
        face = face[parent]
    values = values.reshape(-1, values.shape[2])
    normals = values[:, 2:] if triangles.normals.size else None
    sizes = np.full(len(face), 3, np.int32)
    return Surface(
        points, corners.ravel(), values[:, :2], sizes, triangles.slots[face], triangles.smooth[face], normals
    )


def _split_along(
    axis: int, steps: np.ndarray, corners: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The triangles with their edges along `axis` split at every point, and the one that each came from."""
    keys = _line_keys(steps, axis)
    order = np.argsort(keys)
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    line, ranks = (keys // (steps[:, axis].max() + 1))[corners], rank[corners]
    passed = np.roll(ranks, -1, 1) - ranks
    split, edge = np.nonzero((line == np.roll(line, -1, 1)) & (np.abs(passed) > 1))
    split, first = np.unique(split, return_index=True)  # a sliver could have two such edges
    edge = edge[first]
    counts = np.abs(passed[split, edge])

    parent, edge = np.repeat(split, counts), np.repeat(edge, counts)
    step = np.arange(len(parent)) - np.repeat(np.cumsum(counts) - counts, counts)
    start, end, apex = (corners[parent, (edge + turn) % 3] for turn in range(3))
    at_start, at_end, at_apex = (values[parent, (edge + turn) % 3] for turn in range(3))
    ends = [order[rank[start] + np.sign(passed[parent, edge]) * (step + more)] for more in (0, 1)]
    along = steps[:, axis]
    shares = [((along[point] - along[start]) / (along[end] - along[start]))[:, None] for point in ends]
    fan_values = np.stack([*(at_start + (at_end - at_start) * share for share in shares), at_apex], 1)

    whole = np.delete(np.arange(len(corners)), split)
    return (
        np.concatenate([corners[whole], np.stack([*ends, apex], 1)]),
        np.concatenate([values[whole], fan_values], dtype=np.float32),
        np.concatenate([whole, parent]),
    )
