"""Loose triangles -> one welded mesh without T-junctions.

Long faces meet short ones only along the axes. Sorting the points along an axis puts those that lie
on one edge next to each other, so every junction is found without a search, and its triangle is
fanned out from the opposite corner. That adds no point and leaves no triangle without area.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .surface import NORMALS, Attribute, Surface

GRID = 4096  # points closer than one part in this of a tile are one point
_NORMAL_STEPS = 50


@dataclass(frozen=True, eq=False)
class Triangles:
    points: np.ndarray  # (triangles, 3, 3)
    uvs: np.ndarray  # (triangles, 3, 2)
    materials: np.ndarray
    smooth: np.ndarray
    attributes: Mapping[Attribute, np.ndarray]  # each (triangles, 3, its width)

    @classmethod
    def of(cls, surface: Surface) -> Self:
        corners = surface.triangle_corners()
        materials, smooth = (np.repeat(each, surface.sizes - 2) for each in (surface.materials, surface.smooth))
        attributes = {attribute: values[corners] for attribute, values in surface.attributes.items()}
        return cls(surface.points[surface.corners[corners]], surface.uvs[corners], materials, smooth, attributes)

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        parts = [part for part in parts if len(part.materials)] or parts[:1]
        every = dict.fromkeys(attribute for part in parts for attribute in part.attributes)
        attributes = {attribute: np.concatenate([part._values(attribute) for part in parts]) for attribute in every}
        names = ("points", "uvs", "materials", "smooth")
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        return cls(**arrays, attributes=attributes)

    def _values(self, attribute: Attribute) -> np.ndarray:
        if attribute in self.attributes:
            return self.attributes[attribute]
        return np.tile(np.array(attribute.neutral, np.float32), (len(self.points), 3, 1))

    def take(self, which: np.ndarray) -> Self:
        attributes = {attribute: values[which] for attribute, values in self.attributes.items()}
        return type(self)(self.points[which], self.uvs[which], self.materials[which], self.smooth[which], attributes)

    def loose(self) -> Surface:
        """With no point shared."""
        attributes = {attribute: values.reshape(-1, values.shape[2]) for attribute, values in self.attributes.items()}
        surface = Surface.loose(self.points, self.uvs.reshape(-1, 2), self.materials)
        return replace(surface, smooth=self.smooth, attributes=attributes)

    def crosses(self) -> np.ndarray:
        """Each triangle's normal, twice as long as its area."""
        # `np.cross` spends longer on its arguments than on a piece's few triangles.
        (x, y, z), (a, b, c) = ((self.points[:, corner] - self.points[:, 0]).T for corner in (1, 2))
        return np.stack([y * c - z * b, z * a - x * c, x * b - y * a], 1)


def _line_keys(steps: np.ndarray, axis: int) -> np.ndarray:
    """One integer for each point, in order along lines that run parallel to `axis`."""
    first, second = (other for other in range(3) if other != axis)
    spans = [column.max() + 1 for column in steps.T]
    return (steps[:, first] * spans[second] + steps[:, second]) * spans[axis] + steps[:, axis]


def weld(triangles: Triangles, may_overlap: bool = True) -> Surface:
    if not len(triangles.materials):
        return Surface.of([])
    loose = triangles.points.reshape(-1, 3)
    steps = np.rint(loose * np.float64(GRID)).astype(np.int64)
    steps -= [column.min() for column in steps.T]
    keys, index = np.unique(_line_keys(steps, 0), return_inverse=True)
    source = np.empty(len(keys), int)
    source[index] = np.arange(len(index))
    points, steps = loose[source], steps[source]

    corners = index.reshape(-1, 3)
    face = _with_three_points(corners)
    corners = corners[face]
    values = np.concatenate([triangles.uvs, *triangles.attributes.values()], 2, dtype=np.float32)[face]
    for axis in range(3):
        corners, values, parent = _split_along(axis, steps, corners, values)
        face = face[parent]
    if len(whole := _with_three_points(corners)) < len(face):  # a sliver's own apex can lie on its long edge
        corners, values, face = corners[whole], values[whole], face[whole]
    if may_overlap:
        points, corners = _with_twins_apart(points, corners)
    ends = np.cumsum([2, *(len(attribute.neutral) for attribute in triangles.attributes)])
    uvs, *others = np.split(values.reshape(-1, values.shape[2]), ends[:-1], axis=1)
    sizes, attributes = np.full(len(face), 3, np.int32), dict(zip(triangles.attributes, others))
    return Surface(points, corners.ravel(), uvs, sizes, triangles.materials[face], triangles.smooth[face], attributes)


def split_at_creases(surface: Surface) -> Surface:
    """Of triangles. Only corners with one normal keep sharing a point."""
    crosses = Triangles.of(surface).crosses()
    normals = np.repeat(crosses / np.maximum(np.linalg.norm(crosses, axis=1, keepdims=True), 1e-30), 3, 0)
    own = surface.attributes.get(NORMALS, np.zeros_like(normals))
    steps = np.rint(np.where(own.any(1, keepdims=True), own, normals) * _NORMAL_STEPS).astype(np.int64) + _NORMAL_STEPS
    keys = np.ravel_multi_index(
        (surface.corners, *steps.clip(0, 2 * _NORMAL_STEPS).T), (len(surface.points), *[2 * _NORMAL_STEPS + 1] * 3)
    )
    _, first, corners = np.unique(keys, return_index=True, return_inverse=True)
    return replace(surface, points=surface.points[surface.corners[first]], corners=corners)


def _with_twins_apart(points: np.ndarray, corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Blender's exporters drop the second of two faces on the same points, even if it faces the other way."""
    ordered = np.sort(corners, 1)
    order = np.lexsort(ordered.T)
    twins = order[1:][(ordered[order[1:]] == ordered[order[:-1]]).all(1)]
    apart = corners.copy()
    apart[twins] = len(points) + np.arange(3 * len(twins)).reshape(-1, 3)
    return np.concatenate([points, points[corners[twins].ravel()]]), apart


def _with_three_points(corners: np.ndarray) -> np.ndarray:
    """Blender crashes on custom normals for a face that has one point twice."""
    return np.flatnonzero((corners != np.roll(corners, 1, 1)).all(1))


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
