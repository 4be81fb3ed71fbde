"""From the mouse to the level's grid, wherever the level has been moved, turned or scaled."""

import math

import bpy
import numpy as np
from bpy.types import Context
from bpy_extras import view3d_utils
from mathutils import Matrix, Vector

from ..blender.access import unit_of
from ..blender.level import Level
from ..blender.ownership import world_matrix
from ..maps.tilemap import Cell, Region
from ..styles.style import Profile

_REACH = 128  # cells beyond the map; a ray near the horizon must not grow it by miles
_FIRST_REACH = 1000  # cells from the origin, where there is no level yet
_DEPTH_STEPS = 12


def profile_of(level: Level | None) -> Profile:
    kit = level and level.kits.get("")
    return kit.style if kit else Profile()


def grid_matrix(level: Level | None) -> Matrix:
    """From tiles, counted from the level's root, to the world."""
    if not level:
        return Matrix.Scale(Profile().size / unit_of(bpy.context.scene), 4)
    return world_matrix(level.root) @ Matrix.Scale(level.pitch, 4)


def point_on_plane(context: Context, mouse: tuple[int, int], matrix: Matrix, height: float) -> Vector | None:
    """Where the mouse, in window pixels, points on the plane z = `height` of the space `matrix`."""
    region, view = context.region, context.region_data
    place = Vector((mouse[0] - region.x, mouse[1] - region.y))
    inverse = matrix.inverted_safe()
    start = inverse @ view3d_utils.region_2d_to_origin_3d(region, view, place)
    direction = inverse.to_3x3() @ view3d_utils.region_2d_to_vector_3d(region, view, place)
    if abs(direction.z) < 1e-4 * direction.length:
        return None
    distance = (height - start.z) / direction.z
    return None if view.is_perspective and distance < 0 else start + distance * direction


def cell_at(context: Context, mouse: tuple[int, int], level: Level | None, height: float) -> Cell | None:
    """Counted from the level's root, so it stays the same while the map grows."""
    point = point_on_plane(context, mouse, grid_matrix(level), height)
    if point is None:
        return None
    cell = math.floor(point.x), math.floor(-point.y)
    reach = level.region.grown(_REACH) if level else Region(0, 0, 0, 0).grown(_FIRST_REACH)
    return cell if reach.holds(*np.array(cell)) else None


def aim(context: Context, mouse: tuple[int, int], level: Level | None, at_walls: bool) -> tuple[Cell | None, float]:
    """The cell under the mouse, and the height at which it was met: on the floor, or on the first wall."""
    if level and at_walls:
        tile_map = level.built_map
        for height in np.linspace(profile_of(level).rise, 0, _DEPTH_STEPS, endpoint=False).tolist():
            cell = cell_at(context, mouse, level, height)
            tile = cell and tile_map.tile_at(*cell)
            if tile and tile.kind == "wall":
                return cell, height
    return cell_at(context, mouse, level, 0), 0.0
