"""What we draw over the viewport: the edge loops, the gap, and the diagonals that are too tight."""

import math
from typing import Any, NamedTuple

import bpy
import blf
import gpu
import numpy as np
from bpy_extras import view3d_utils
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

from ..blender import workshop
from ..blender.level import Level
from ..tiling.passages import Body, tight_diagonals
from ..tiling.placements import centres
from ..tiling.plan import Plan, make_plan
from ..tiling.shapes import Corner
from . import picking, state

SLICE_TOOL = "wallslice.slice_tool"
HIGHLIGHT = (1.0, 0.72, 0.15, 1.0)
_BLOCKED = (1.0, 0.15, 0.12, 1.0)
_CROSS = np.array([(-1, -1, 0), (1, 1, 0), (-1, 1, 0), (1, -1, 0)]) * 0.22
_handlers: list[Any] = []


class _Survey(NamedTuple):
    key: object
    plan: Plan
    crosses: np.ndarray


_last: list[_Survey] = []  # arrays only; a redraw must not plan the level again


def _survey(context: Any, level: Level) -> _Survey | None:
    profiles = {style: kit.style for style, kit in level.kits.items()}
    body = Body(context.scene.wallslice.body_width)
    key = (level.map_digest, level.size, level.origin, level.rules, profiles, body)
    if not {tile.style for tile in level.tiles} | {""} <= profiles.keys():
        return None
    if not _last or _last[0].key != key:
        plan = make_plan(level.map, profiles, level.rules, level.origin)
        points = np.pad(tight_diagonals(plan, body) * (1, -1), ((0, 0), (0, 1))) + plan.offset
        _last[:] = [_Survey(key, plan, (points[:, None] + _CROSS + (0, 0, profiles[""].rise)).reshape(-1, 3))]
    return _last[0]


def is_slicing(context: Any) -> bool:
    tool = context.workspace.tools.from_space_view3d_mode(context.mode)
    return bool(tool and tool.idname == SLICE_TOOL)


def example_wall(context: Any) -> Matrix | None:
    """The space, in tiles, of the sliced wall that the gizmo sits on: the one nearest the middle of the view."""
    kit, level = state.active_kit(context), state.active_level(context)
    if kit and workshop.is_workshop(context.scene):
        pieces = list(kit.pieces().values())[-1]
        return pieces[0].matrix_world @ Matrix.Scale(kit.style.size, 4) if pieces else None
    survey = _survey(context, level) if kit and level else None
    if not survey or not len(survey.plan.walls):
        return None
    plan, matrix, style = survey.plan, picking.grid_matrix(level), state.active_style(context)
    places = centres(plan, plan.walls) + plan.offset
    distances = np.linalg.norm(places - matrix.inverted_safe() @ context.region_data.view_location, axis=1)
    is_ours = np.array([tile.style == style for tile in plan.map.tiles])[plan.wall_tiles]
    nearest = (distances + 1e4 * (plan.corners != Corner.CUT).all(1) + 1e5 * ~is_ours).argmin()
    return matrix @ Matrix.Translation(places[nearest]) @ Matrix.Rotation(plan.turns[nearest] * math.pi / 2, 4, "Z")


def draw_lines(points: Any, color: tuple[float, ...], matrix: Matrix | None = None) -> None:
    """`points` are the two ends of each line."""
    gl: Any = gpu  # its stubs leave out what functions return
    shader = gl.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    batch = batch_for_shader(shader, "LINES", {"pos": np.ascontiguousarray(points, np.float32)})
    gpu.state.blend_set("ALPHA")
    with gl.matrix.push_pop():
        gpu.matrix.multiply_matrix(matrix or Matrix())
        shader.bind()
        shader.uniform_float("viewportSize", gl.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", 3.0)
        shader.uniform_float("color", color)
        batch.draw(shader)
    gpu.state.blend_set("NONE")


def _draw_in_scene() -> None:
    context: Any = bpy.context
    slicing = is_slicing(context)
    if not (slicing or context.scene.wallslice.show_tight):
        return
    level, kit = state.active_level(context), state.active_kit(context)
    if level and (survey := _survey(context, level)) and len(survey.crosses):
        draw_lines(survey.crosses, _BLOCKED, picking.grid_matrix(level))
    if slicing and kit and (wall := example_wall(context)):
        loop, top = 0.5 - kit.style.inset - kit.style.cut, kit.style.rise
        along = [(side * loop, end, top) for side in (-1, 1) for end in (-0.5, 0.5)]
        draw_lines(along + [(y, x, z) for x, y, z in along], HIGHLIGHT, wall)


def _draw_label() -> None:
    context: Any = bpy.context
    if not is_slicing(context) or not (kit := state.active_kit(context)) or not (wall := example_wall(context)):
        return
    place = view3d_utils.location_3d_to_region_2d(
        context.region, context.region_data, wall @ Vector((0, 0, kit.style.rise))
    )
    if place:
        units, scale = context.scene.unit_settings, context.preferences.system.ui_scale
        gap = bpy.utils.units.to_string(units.system, "LENGTH", kit.style.gap * units.scale_length, precision=3)
        blf.size(0, 16 * scale)
        blf.color(0, 1, 1, 1, 1)
        blf.enable(0, blf.SHADOW)
        blf.shadow(0, 6, 0, 0, 0, 1)
        blf.position(0, place.x + 36 * scale, place.y - 28 * scale, 0)
        blf.draw(0, f"Gap {gap}")
        blf.disable(0, blf.SHADOW)


def attach() -> None:
    for draw, when in ((_draw_in_scene, "POST_VIEW"), (_draw_label, "POST_PIXEL")):
        _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", when))


def detach() -> None:
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
