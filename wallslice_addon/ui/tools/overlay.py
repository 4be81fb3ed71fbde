"""What we draw over the viewport: the edge loops, the gap, and the diagonals that are too tight."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import bpy
import numpy as np
from bpy.types import Context
from bpy_extras import view3d_utils
from mathutils import Matrix, Vector

from ...assembly.rules import assemble_part
from ...blender.kits import workshop
from ...blender.levels.level import Level
from ...core.errors import WallSliceError
from ...kits.art import generated_art
from ...kits.walls import wall_slots
from ...maps.kinds import KINDS
from ...maps.tilemap import Cell, Region
from ...styles.style import Profile
from ...tiling.passages import Body, tight_diagonals
from ...tiling.plan import make_plan
from .. import state
from . import picking
from .drawing import HIGHLIGHT, DrawHandlers, draw_lines, draw_text, outlined_text
from .tool_settings import SLICE_TOOL

Remembered = TypeVar("Remembered")
_BLOCKED = (1.0, 0.15, 0.12, 1.0)
_CROSS = np.array([(-1, -1, 0), (1, 1, 0), (-1, 1, 0), (1, -1, 0)]) * 0.22
_OPENING = (0.95, 0.55, 0.25, 0.8)
_SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])[[0, 1, 1, 2, 2, 3, 3, 0]] * 0.2
_handlers = DrawHandlers()
_NEAR = 12  # cells from the middle of the view, in which an example is looked for first
# Arrays only, by what they were worked out from: a redraw must not plan the level again.
_remembered: dict[str, tuple[object, Any]] = {}


def _remember(name: str, key: object, work: Callable[[], Remembered]) -> Remembered:
    if name not in _remembered or _remembered[name][0] != key:
        _remembered[name] = key, work()
    return _remembered[name][1]


def _profiles(level: Level) -> dict[str, Profile] | None:
    """None if a kit has been deleted."""
    kits, styles = level.kits, {"", *(tile.style for tile in level.tiles)}
    return {style: kits[style].style for style in sorted(styles)} if kits.keys() >= styles else None


def _revision(level: Level) -> object:
    return level.data["cells"], level.data["tiles"], level.region, level.rules


def _crosses(level: Level, body: Body) -> np.ndarray:
    """The ends of the lines that mark the diagonals which are too tight, in tiles."""
    profiles = _profiles(level)

    def work() -> np.ndarray:
        if not profiles:
            return np.zeros((0, 3))
        points = tight_diagonals(make_plan(level.built_map, profiles, level.rules), body) * (1, -1)
        return (np.pad(points, ((0, 0), (0, 1)))[:, None] + _CROSS + (0, 0, profiles[""].rise)).reshape(-1, 3)

    return _remember("crosses", (_revision(level), profiles, body), work)


def _example(level: Level, profiles: dict[str, Profile], style: str, near: Cell) -> tuple[list[float], int] | None:
    """The place and turn of the wall of this style that has the most cuts, among those near a cell."""
    tile_map, kits, reach = level.built_map, {name: generated_art(each) for name, each in profiles.items()}, _NEAR
    walls = [slot.name for slot in wall_slots(profiles[style].family)]  # ever more cuts
    while True:
        part = assemble_part(tile_map, kits, level.rules, Region(*near, 1, 1).grown(reach))
        found = [each for each in part.placements if each.key.look.style == style and each.key.slot in walls]
        if found:
            best = max(found, key=lambda each: walls.index(each.key.slot))
            places = part.map.centres(best.places)
            nearest = np.linalg.norm(places[:, :2] - (near[0], -near[1]), axis=1).argmin()
            return places[nearest].tolist(), int(best.turns[nearest])
        if reach > max(tile_map.cells.shape):
            return None
        reach *= 4


def is_slicing(context: Context) -> bool:
    return state.active_tool(context) == SLICE_TOOL


def example_wall(context: Context) -> Matrix | None:
    """The space, in tiles, of the sliced wall that the gizmo sits on: the one nearest the middle of the view."""
    kit, level = state.active_kit(context), state.active_level(context)
    if kit and workshop.is_workshop(context.scene):
        pieces = list(kit.pieces().values())[-1]
        return pieces[0].matrix_world @ Matrix.Scale(kit.style.size, 4) if pieces else None
    if not level or not kit or not (profiles := _profiles(level)):
        return None
    matrix, style, (left, top, width, height) = picking.grid_matrix(level), state.kit_user(context).style, level.region
    middle = matrix.inverted_safe() @ context.region_data.view_location
    near = int(np.clip(middle.x, left, left + width - 1)), int(np.clip(-middle.y, top, top + height - 1))
    key = (_revision(level), [each.tapered for each in profiles.values()], style, near)
    found = _remember("example", key, lambda: _example(level, profiles, style, near))
    return matrix @ Matrix.Translation(found[0]) @ Matrix.Rotation(found[1] * math.pi / 2, 4, "Z") if found else None


def _openings(level: Level) -> np.ndarray:
    """The ends of the lines round the top of each opening, which its lintel hides from above. In tiles."""

    def work() -> np.ndarray:
        tile_map = level.built_map
        kinds = (name for name, kind in KINDS.items() if kind.joins_all_walls)
        middles = tile_map.centres(np.flatnonzero(tile_map.where(*kinds)))
        return (middles[:, None] + _SQUARE).reshape(-1, 3)

    return _remember("openings", _revision(level), work)


def _draw_openings() -> None:
    context = bpy.context
    is_revising = state.our_active_tool(context) and not workshop.is_workshop(context.scene)
    with suppress(WallSliceError):  # data from a newer WallSlice, which the sidebar tells of
        if is_revising and (level := state.active_level(context)) and len(ends := _openings(level)):
            lift = Matrix.Translation((0, 0, picking.profile_of(level).rise))
            draw_lines(ends, _OPENING, picking.grid_matrix(level) @ lift)


def _draw_in_scene() -> None:
    context = bpy.context
    slicing = is_slicing(context)
    if not (slicing or state.settings_of(context.scene).show_tight):
        return
    level, kit = state.active_level(context), state.active_kit(context)
    if level and len(crosses := _crosses(level, Body(state.settings_of(context.scene).body_width))):
        draw_lines(crosses, _BLOCKED, picking.grid_matrix(level))
    if slicing and kit and (wall := example_wall(context)):
        loop, top = 0.5 - kit.style.inset - kit.style.cut, kit.style.rise
        along = [(side * loop, end, top) for side in (-1, 1) for end in (-0.5, 0.5)]
        draw_lines(along + [(y, x, z) for x, y, z in along], HIGHLIGHT, wall)


def _draw_label() -> None:
    context = bpy.context
    if not is_slicing(context) or not (kit := state.active_kit(context)) or not (wall := example_wall(context)):
        return
    place = view3d_utils.location_3d_to_region_2d(
        context.region, context.region_data, wall @ Vector((0, 0, kit.style.rise))
    )
    if place:
        units, scale = context.scene.unit_settings, context.preferences.system.ui_scale
        gap = bpy.utils.units.to_string(units.system, "LENGTH", kit.style.gap, precision=3)
        with outlined_text(16 * scale):
            draw_text(f"Gap {gap}", place.x + 36 * scale, place.y - 28 * scale)


def attach() -> None:
    _handlers.add_in_scene(_draw_in_scene)
    _handlers.add_in_scene(_draw_openings)
    _handlers.add_in_pixels(_draw_label)


def detach() -> None:
    _handlers.remove_all()
