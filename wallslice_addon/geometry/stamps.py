"""Copies one polygon onto many cells, joining the copies into strips and rectangles where it can."""

from typing import NamedTuple

import numpy as np

from ..core.grids import Rectangles, rectangles
from .surface import Polygon, Surface


class Stamp(NamedTuple):
    polygon: Polygon
    cols: np.ndarray
    rows: np.ndarray
    materials: np.ndarray  # of each copy


def stamp(stamp: Stamp, chunk: int = 0) -> Surface:
    """With a `chunk` size, no copy reaches across the border of a chunk."""
    polygon, cols, rows, materials = stamp
    points, uvs = np.array(polygon.points, np.float32), np.array(polygon.uvs, np.float32)
    steps = [_texture_step(points, uvs, axis) for axis in (0, 1)]
    if all(step is None for step in steps):  # nothing to join
        middles = np.stack([cols + 0.5, -0.5 - rows, np.zeros(len(rows))], 1, dtype=np.float32)
        return Surface.loose(middles[:, None] + points, np.tile(uvs, (len(rows), 1)), materials)
    ones = np.ones(len(rows), int)
    cover = Rectangles(materials, cols, rows, ones, ones)
    if len(rows) > 1:
        left, top = cols.min(), rows.min()
        keys = np.zeros((rows.max() - top + 1, cols.max() - left + 1), np.int32)
        keys[rows - top, cols - left] = 2 * materials + 2 + ((rows // chunk + cols // chunk) % 2 if chunk else 0)
        cover = rectangles(keys, wide=steps[0] is not None, tall=steps[1] is not None)
        cover = Rectangles(cover.key // 2 - 1, cover.col + left, cover.row + top, cover.width, cover.height)

    copies = np.empty((len(cover.key), len(points), 3), np.float32)
    copy_uvs = np.empty((len(cover.key), len(points), 2), np.float32)
    for corner, (x, y, z) in enumerate(points):
        east, south = (cover.width - 1) * (x > 0), (cover.height - 1) * (y < 0)
        copies[:, corner, 0] = cover.col + east + (x + 0.5)
        copies[:, corner, 1] = (y - 0.5) - (cover.row + south)
        copies[:, corner, 2] = z
        for axis in (0, 1):
            along_x, along_y = (0 if step is None else step[axis] for step in steps)
            copy_uvs[:, corner, axis] = uvs[corner, axis] + east * along_x - south * along_y
    return Surface.loose(copies, copy_uvs, cover.key)


def _texture_step(points: np.ndarray, uvs: np.ndarray, axis: int) -> np.ndarray | None:
    """For a rectangle that spans the tile along `axis`, how its UVs change from end to end."""
    if len(points) != 4 or (np.abs(points[:, axis]) != 0.5).any():
        return None
    for start in (0, 1):
        step = points[start + 1] - points[start]
        if np.count_nonzero(step) == 1 and step[axis] and (points[start + 2] - points[start - 1] == step).all():
            return (uvs[start + 1] - uvs[start]) * step[axis]
    return None
