"""Copies one polygon onto many cells, joining the copies into strips and rectangles where it can."""

from collections.abc import Container, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ..core.grids import Rectangles, groups, rectangles
from ..tiling.plan import NONE, Plan
from ..tiling.shapes import Corner
from . import nine_slice
from .surface import Polygon, Surface

SLOTS = 256  # a level's material is numbered look * SLOTS + the slot in its kit


class Stamp(NamedTuple):
    polygon: Polygon
    places: np.ndarray
    looks: np.ndarray


def stamp(stamp: Stamp, width: int, chunk: int = 0) -> Surface:
    """With a `chunk` size, no copy reaches across the border of a chunk."""
    points, uvs = np.array(stamp.polygon.points, np.float32), np.array(stamp.polygon.uvs, np.float32)
    steps = [_texture_step(points, uvs, axis) for axis in (0, 1)]
    rows, cols = np.divmod(stamp.places, width)
    ones = np.ones(len(rows), int)
    cover = Rectangles(stamp.looks, cols, rows, ones, ones)
    if len(rows) > 1 and any(step is not None for step in steps):
        left, top = cols.min(), rows.min()
        keys = np.zeros((rows.max() - top + 1, cols.max() - left + 1), np.int32)
        keys[rows - top, cols - left] = 2 * stamp.looks + 2 + ((rows // chunk + cols // chunk) % 2 if chunk else 0)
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
    return Surface.loose(copies, copy_uvs, cover.key * SLOTS + stamp.polygon.slot)


def _texture_step(points: np.ndarray, uvs: np.ndarray, axis: int) -> np.ndarray | None:
    """For a rectangle that spans the tile along `axis`, how its UVs change from end to end."""
    if len(points) != 4 or (np.abs(points[:, axis]) != 0.5).any():
        return None
    for start in (0, 1):
        step = points[start + 1] - points[start]
        if np.count_nonzero(step) == 1 and step[axis] and (points[start + 2] - points[start - 1] == step).all():
            return (uvs[start + 1] - uvs[start]) * step[axis]
    return None


def floor_stamps(plan: Plan, own_styles: Container[str]) -> Iterator[Stamp]:
    """The floors, and the ground that walls leave bare. `own_styles` have an artist's meshes."""
    if not plan.rules.floor:
        return
    places = np.flatnonzero(plan.floors != NONE)
    yield Stamp(nine_slice.floor_tile(), places, plan.look_of_tile.take(plan.floors.ravel()[places]))
    for (style, walls), turns in product(plan.walls_by_style(), range(4)):
        bare = walls[plan.ground[walls, turns] != NONE]
        for corner, which in groups(plan.corners[bare, turns]):
            exact = nine_slice.ground(Corner(corner), plan.profiles[style], turns)
            for polygon in nine_slice.ground_quarter(turns) if style in own_styles else exact:
                yield Stamp(polygon, plan.walls[bare[which]], plan.look_of_tile[plan.ground[bare[which], turns]])


def floor_surface(plan: Plan, own_styles: Container[str]) -> Surface:
    return Surface.joined([stamp(each, plan.map.width) for each in floor_stamps(plan, own_styles)])
