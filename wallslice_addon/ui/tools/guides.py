"""What the Paint and Select Region tools draw over the level: the cursor, the mirror lines and the selection."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context
from bpy_extras import view3d_utils
from mathutils import Vector

from ...blender.kits import workshop
from ...blender.levels.level import Level
from ...core.errors import WallSliceError
from ...maps.tilemap import Cell, Region, TileMap
from .. import state
from . import picking, tool_settings
from .drawing import HIGHLIGHT, DrawHandlers, draw_lines, draw_pane

_MIRROR = (0.2, 0.85, 1.0, 1.0)
_GHOST = (1.0, 1.0, 1.0, 0.9)
_FAINT_ALPHA = 0.45
_MIRROR_OVERHANG = 2  # cells
_MAX_GHOST = 100_000  # ends of lines
_ROUND = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_EDGES = [0, 1, 1, 2, 2, 3, 3, 0]
_handlers = DrawHandlers()


class Preview(NamedTuple):
    """Of a drag. Nothing in the level changes until it ends."""

    region: Region
    walls: np.ndarray | None = None  # their outlines, from the region's corner


preview: Preview | None = None


def show(new: Preview | None) -> None:
    global preview
    preview = new
    state.redraw()


def _in_tiles(points: np.ndarray, heights: Any) -> np.ndarray:
    return np.column_stack([points * (1, -1), np.broadcast_to(heights, len(points))])


def wall_outlines(tile_map: TileMap, region: Region) -> np.ndarray | None:
    """The ends of lines round the walls of a region, as (col, row) from its corner."""
    part = tile_map.cropped(region)
    is_wall = np.pad(part.where("wall"), 1)
    upright = np.argwhere(is_wall[1:-1, 1:] != is_wall[1:-1, :-1])[:, None, ::-1] + [(0, 0), (0, 1)]
    across = np.argwhere(is_wall[1:, 1:-1] != is_wall[:-1, 1:-1])[:, None, ::-1] + [(0, 0), (1, 0)]
    ends = np.concatenate([upright, across]).reshape(-1, 2) + np.subtract(part.origin, region[:2])
    return ends if 0 < len(ends) <= _MAX_GHOST else None


def draw_cursor(context: Context, level: Level | None, cells: Sequence[Cell], at_walls: bool) -> None:
    """Outlines each on the surface that the brush would land on. A cursor is drawn in the window's pixels."""
    region, matrix = context.region, picking.grid_matrix(level)
    relief = picking.relief_of(level) if level else None
    for cell in cells:
        corners = _ROUND + cell
        heights = relief.heights(np.tile(cell, (4, 1)), corners, at_walls) if relief else 0
        points = [matrix @ Vector(each) for each in _in_tiles(corners, heights)]
        seen = [view3d_utils.location_3d_to_region_2d(region, context.region_data, point) for point in points]
        if all(point is not None for point in seen):
            color = HIGHLIGHT if cell == cells[0] else _MIRROR
            draw_lines([(seen[n].x + region.x, seen[n].y + region.y, 0) for n in _EDGES], color)


def _draw_box(level: Level, box: Preview) -> None:
    """As tall as the walls, so that it is plain which of them are in it."""
    matrix, rise, color = picking.grid_matrix(level), picking.profile_of(level).rise, HIGHLIGHT
    corners = _ROUND * box.region[2:] + box.region[:2]
    foot, top = _in_tiles(corners, 0), _in_tiles(corners, rise)
    draw_pane(foot, color, matrix)
    draw_lines(foot[_EDGES], color, matrix)
    posts = np.stack([foot, top], 1).reshape(-1, 3)
    draw_lines(np.concatenate([top[_EDGES], posts]), (*color[:3], _FAINT_ALPHA), matrix)
    if box.walls is not None:
        draw_lines(_in_tiles(box.walls + box.region[:2], 0), _GHOST, matrix)


def _draw_mirrors(context: Context, level: Level) -> None:
    col, row, width, height = level.region.grown(_MIRROR_OVERHANG)
    matrix, rise = picking.grid_matrix(level), picking.profile_of(level).rise
    for axis, line in enumerate(tool_settings.symmetry(context, level)):
        if line is not None:
            ends = np.array([(col, row), (col + width, row + height)], float)
            ends[:, axis] = line
            pane = _in_tiles(ends[[0, 1, 1, 0]], (0, 0, rise, rise))
            draw_pane(pane, _MIRROR, matrix)
            draw_lines(pane[:2], _MIRROR, matrix)
            draw_lines(pane[_EDGES[2:]], (*_MIRROR[:3], _FAINT_ALPHA), matrix)


def _draw() -> None:
    context = bpy.context
    tool = state.active_tool(context)
    if tool not in (tool_settings.PAINT_TOOL, tool_settings.REGION_TOOL) or workshop.is_workshop(context.scene):
        return
    with suppress(WallSliceError):  # the sidebar says what is wrong with the level
        if not (level := state.active_level(context)):
            return
        selection = tool_settings.selection(context)
        if tool == tool_settings.PAINT_TOOL:
            _draw_mirrors(context, level)
        elif box := preview or (selection and Preview(selection)):
            _draw_box(level, box)


def attach() -> None:
    _handlers.add_in_scene(_draw)


def detach() -> None:
    _handlers.remove_all()
