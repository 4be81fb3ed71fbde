"""What the artist is working on. Found afresh each time, so that undo can never leave a stale reference."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import bpy
from bpy.types import ID, Area, Context, Object, RegionView3D, SpaceView3D

from ..api.kits import KitUser
from ..assembly.twins import without_pose
from ..blender.kits import workshop
from ..blender.kits.kit import Kit
from ..blender.levels.level import Level
from ..core.errors import WallSliceError
from ..maps.tile import Tile, entries_of

_BRUSH = "brush"  # in a level's data
# Why the last change in the sidebar was refused. A property has no way to report.
refusal = ""


@contextmanager
def noting_refusal() -> Iterator[None]:
    global refusal
    refusal = ""
    try:
        yield
    except WallSliceError as error:
        refusal = str(error)


def settings_of(owner: ID) -> Any:
    """Our properties of a scene, a collection or an object. They are declared at run time."""
    return cast(Any, owner).wallslice


def active_level(context: Context) -> Level | None:
    """The selected level, or else the one last worked on."""
    last: Object | None = context.scene.objects.get(settings_of(context.scene).last_level)
    level = Level.holding(context.view_layer.objects.active) or Level.holding(last)
    return level or next(iter(Level.all(context.scene)), None)


def brush_tile(level: Level) -> Tile:
    tiles = level.tiles
    glyph = chr(level.data.get(_BRUSH, ord("#")))
    return next((tile for tile in tiles if tile.glyph == glyph), tiles[0])


def brushes(level: Level) -> list[Tile]:
    """Of entries that differ only in their floor or pose, the first stands for all but the one in hand."""
    return _brushes(level.tiles, brush_tile(level).glyph)


@lru_cache(8)
def _brushes(tiles: tuple[Tile, ...], in_hand: str) -> list[Tile]:
    shown: dict[object, Tile] = {}
    for tile in entries_of(tiles):
        first = shown.get(without_pose(tile))
        if first is None:
            shown[without_pose(tile)] = tile
        elif tile.glyph == in_hand or tile == replace(first, glyph=tile.glyph, id=tile.id):
            shown[tile.glyph] = tile
    return list(shown.values())


def set_brush(level: Level, glyph: str) -> None:
    level.writable()[_BRUSH] = ord(glyph)


def kit_user(context: Context) -> KitUser:
    """Of a level's kits, the sidebar shows that of the brush."""
    level = active_level(context)
    return KitUser(context.scene, level, brush_tile(level).style if level else "")


def has_own_style(context: Context) -> bool:
    """Whether the brush has another style than the level."""
    with suppress(WallSliceError):
        return bool(kit_user(context).style)
    return False


def active_kit(context: Context) -> Kit | None:
    return workshop.kit_on_show(context.scene) if workshop.is_workshop(context.scene) else kit_user(context).kit


def note_export(context: Context, level: Level, path: Path, engine: str) -> None:
    """A path within the project's folder goes along when that is moved."""
    settings, folder = settings_of(context.scene), Path(bpy.data.filepath).parent
    is_inside = bool(bpy.data.filepath) and path.is_relative_to(folder)
    settings.last_export = f"//{path.relative_to(folder).as_posix()}" if is_inside else str(path)
    settings.last_export_from = "" if is_inside else bpy.data.filepath
    settings.last_engine, settings.last_exported = engine, level.name


def last_export(context: Context) -> Path | None:
    """None also if the project has been moved or copied away from it, since it may now be another project's."""
    settings = settings_of(context.scene)
    is_valid = settings.last_export and settings.last_export_from in ("", bpy.data.filepath)
    return Path(bpy.path.abspath(settings.last_export)) if is_valid else None


def was_exported(context: Context) -> bool:
    level = active_level(context)
    return bool(level and level.name == settings_of(context.scene).last_exported and last_export(context))


def select(context: Context, level: Level) -> None:
    settings_of(context.scene).last_level = level.name
    context.view_layer.update()
    if context.mode == "OBJECT" and level.name in context.view_layer.objects:
        for each in context.selected_objects:
            each.select_set(False)
        level.root.select_set(True)
        context.view_layer.objects.active = level.root


def viewport_area(context: Context) -> Area | None:
    """The one that the artist is using, if there is a window."""
    areas = [] if bpy.app.background or not context.screen else [context.area, *context.screen.areas]
    return next((area for area in areas if area and area.type == "VIEW_3D"), None)


def viewport(context: Context) -> RegionView3D | None:
    area = viewport_area(context)
    return cast(SpaceView3D, area.spaces.active).region_3d if area else None


def active_tool(context: Context) -> str:
    tool = context.workspace and context.workspace.tools.from_space_view3d_mode(context.mode)
    return tool.idname if tool else ""


def our_active_tool(context: Context) -> str:
    """Empty if the tool in hand is not one of ours."""
    tool = active_tool(context)
    return tool if tool.startswith("wallslice.") else ""


def is_dragging() -> bool:
    running = [each.bl_idname for window in bpy.context.window_manager.windows for each in window.modal_operators]
    return any(name.startswith(("WALLSLICE", "TRANSFORM", "OBJECT_OT_duplicate")) for name in running)


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()
