"""From the mouse to the level's grid, wherever the level has been moved, turned or scaled."""

import math
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context, Event
from bpy_extras import view3d_utils
from mathutils import Matrix, Vector

from ...api.scenes import NEW_SIZE
from ...blender.access import unit_of
from ...blender.kits.kit import chosen_kit
from ...blender.levels.level import Level
from ...blender.ownership import world_matrix
from ...maps.tilemap import Cell, Region
from ...styles.style import Profile
from ...tiling.relief import Hit, Relief

Mouse = tuple[int, int]  # in window pixels
_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "NUMPAD", "MOUSEROTATE", "MOUSESMARTZOOM")  # event types
_REACH = 128  # cells beyond the map; a ray near the horizon must not grow it by miles
_FIRST_REACH = 1000  # cells from the origin, where there is no level yet
_SOUTHWARDS = (1, -1, 1)  # from the root's axes to (col, row, height)


class Ray(NamedTuple):
    start: Vector
    direction: Vector

    def on_plane(self, height: float) -> Vector | None:
        if abs(self.direction.z) < 1e-4 * self.direction.length:
            return None
        distance = (height - self.start.z) / self.direction.z
        return None if distance < 0 else self.start + distance * self.direction


def mouse_of(event: Event) -> Mouse:
    return event.mouse_x, event.mouse_y


def keep_running(event: Event) -> set[Any]:
    """What a modal operator answers, so that the view can still be moved."""
    return {"PASS_THROUGH" if event.type.startswith(_NAVIGATION) else "RUNNING_MODAL"}


def profile_of(level: Level | None) -> Profile:
    kit = level and level.kits.get("")
    return kit.style if kit else Profile()


def grid_matrix(level: Level | None) -> Matrix:
    """From tiles, counted from the level's root, to the world."""
    if not level:
        kit = chosen_kit(bpy.context.scene)
        return Matrix.Scale((kit.style.size if kit else NEW_SIZE) / unit_of(bpy.context.scene), 4)
    return world_matrix(level.root) @ Matrix.Scale(level.pitch, 4)


def relief_of(level: Level) -> Relief:
    profiles = {style: kit.style for style, kit in level.kits.items()} | {"": profile_of(level)}
    return Relief(level.built_map, profiles)


def _holds(region: bpy.types.Region, mouse: Mouse) -> bool:
    return 0 <= mouse[0] - region.x < region.width and 0 <= mouse[1] - region.y < region.height


def _view_at(context: Context, mouse: Mouse) -> bpy.types.Region | None:
    """An operator that a button has started does not have the viewport as its region."""
    if context.region and context.region.type == "WINDOW" and context.region_data:
        return context.region
    regions = (each for area in context.screen.areas if area.type == "VIEW_3D" for each in area.regions)
    return next((each for each in regions if each.type == "WINDOW" and _holds(each, mouse)), None)


def is_over_level(context: Context, mouse: Mouse) -> bool:
    """Rather than over the sidebar or a header, which lie on top of the viewport."""
    areas = (area for area in context.screen.areas if area.type == "VIEW_3D")
    return {each.type for area in areas for each in area.regions if _holds(each, mouse)} == {"WINDOW"}


def _ray(context: Context, mouse: Mouse, matrix: Matrix) -> Ray | None:
    """In the space `matrix`."""
    if not (region := _view_at(context, mouse)):
        return None
    place, inverse = Vector((mouse[0] - region.x, mouse[1] - region.y)), matrix.inverted_safe()
    start = view3d_utils.region_2d_to_origin_3d(region, region.data, place)
    return Ray(inverse @ start, inverse.to_3x3() @ view3d_utils.region_2d_to_vector_3d(region, region.data, place))


def point_on_plane(context: Context, mouse: Mouse, matrix: Matrix, height: float) -> Vector | None:
    """Where the mouse points on the plane z = `height` of the space `matrix`."""
    ray = _ray(context, mouse, matrix)
    return ray.on_plane(height) if ray else None


def cell_at(context: Context, mouse: Mouse, level: Level | None, height: float) -> Cell | None:
    """Counted from the level's root, so it stays the same while the map grows."""
    point = point_on_plane(context, mouse, grid_matrix(level), height)
    if point is None:
        return None
    cell = math.floor(point.x), math.floor(-point.y)
    reach = level.region.grown(_REACH) if level else Region(0, 0, 0, 0).grown(_FIRST_REACH)
    return cell if reach.has(cell) else None


def aim(
    context: Context, mouse: Mouse, level: Level | None, at_walls: bool, relief: Relief | None = None
) -> Hit | None:
    """The floor, step or wall under the mouse. Unless `at_walls`, walls are looked through.

    A stroke gives the `relief` from before it began, so that what it paints does not get in its way.
    """
    ray = _ray(context, mouse, grid_matrix(level))
    if level and ray:
        start, direction = (np.array(each) * _SOUTHWARDS for each in ray)
        if hit := (relief or relief_of(level)).first_hit(start, direction, at_walls):
            return hit
    cell = cell_at(context, mouse, level, 0)
    return Hit(cell, 0.0) if cell else None
