"""Where a new level goes, and the view that shows it."""

import numpy as np
from bpy.types import Area, Context, SpaceView3D
from mathutils import Euler, Vector

from ..blender.levels.level import Level
from . import state
from .tools import picking

_FROM_THE_SOUTH = Euler((np.radians(42), 0, 0)).to_quaternion()
_SENSOR = 72  # a viewport's, in millimetres along its longer side
_FILLED = 0.8  # of the free part of the view


def corners_of(level: Level) -> np.ndarray:
    (left, top, width, height), matrix = level.region, picking.grid_matrix(level)
    sides = ((0, width), (0, height), (0, picking.profile_of(level).rise))
    return np.array([matrix @ Vector((left + x, -top - y, z)) for x in sides[0] for y in sides[1] for z in sides[2]])


def put_clear(context: Context, level: Level) -> None:
    """Moves it east, by whole tiles, until nothing that can be seen stands in or over it."""
    context.view_layer.update()
    boxes = [corners_of(other) for other in Level.all(context.scene) if other != level]
    boxes += [
        np.array([each.matrix_world @ Vector(corner) for corner in each.bound_box])
        for each in context.visible_objects
        if not Level.holding(each)
    ]
    own, step = corners_of(level)[:, :2], 0.0
    low, high = own.min(0) - level.pitch, own.max(0) + level.pitch
    for box in sorted(boxes, key=lambda box: box[:, 0].min()):
        moved = box[:, :2] - (step, 0)
        if (moved.min(0) < high).all() and (moved.max(0) > low).all():
            step = np.ceil((box[:, 0].max() - low[0]) / level.pitch) * level.pitch
    level.root.location.x += step


def look_at(context: Context, corners: np.ndarray, is_from_south: bool = False) -> None:
    """Fits these points between the toolbar and the sidebar."""
    if not (area := state.viewport_area(context)):
        return
    space = area.spaces.active
    assert isinstance(space, SpaceView3D)
    view = space.region_3d
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
    if is_from_south and view.is_perspective:
        view.view_rotation = _FROM_THE_SOUTH
    axes, middle = np.array(view.view_rotation.to_matrix()), corners.mean(0)
    left, right, top = np.array(_free_part(area)) * _SENSOR / space.lens
    x, y, z = ((corners - middle) @ axes).T
    nearness = z if view.is_perspective else np.zeros_like(z)
    aside, half = (left + right) / 2, (right - left) / 2 * _FILLED
    distance = (nearness + np.maximum(np.abs(x + aside * nearness) / half, np.abs(y) / (top * _FILLED))).max()
    view.view_location, view.view_distance = middle - axes[:, 0] * aside * distance, distance


def _free_part(area: Area) -> tuple[float, float, float]:
    """Its left, right and top from the middle of the view, as shares of the longer side."""
    regions = {str(each.type): each for each in area.regions}
    window, covered = regions["WINDOW"], {"TOOLS": 0, "UI": 0}
    for name in covered:
        if window.x <= regions[name].x < window.x + window.width:
            covered[name] = min(regions[name].width, window.width // 3)
    longer, half = max(window.width, window.height), window.width / 2
    return (covered["TOOLS"] - half) / longer, (half - covered["UI"]) / longer, window.height / 2 / longer
