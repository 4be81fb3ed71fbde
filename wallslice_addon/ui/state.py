"""What the artist is working on. Found afresh each time, so that undo can never leave a stale reference."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ..blender import workshop
from ..blender.kit import Kit, chosen_kit
from ..blender.level import Level
from ..core.errors import WallSliceError
from ..maps.tilemap import Tile

BRUSH = "brush"  # in a level's data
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


def active_level(context: Any) -> Level | None:
    """The selected level, or else the one last worked on."""
    last = context.scene.objects.get(context.scene.wallslice.last_level)
    level = Level.holding(context.view_layer.objects.active) or Level.holding(last)
    return level or next(iter(Level.all(context.scene)), None)


def brush_tile(level: Level) -> Tile:
    tiles = level.tiles
    glyph = chr(level.data.get(BRUSH, ord("#")))
    return next((tile for tile in tiles if tile.glyph == glyph), tiles[0])


def active_style(context: Any) -> str:
    """Which of the level's kits the sidebar shows: that of the brush."""
    level = active_level(context)
    return brush_tile(level).style if level else ""


def active_kit(context: Any) -> Kit | None:
    if workshop.is_workshop(context.scene):
        return workshop.kit_on_show(context.scene)
    level = active_level(context)
    return level.kits.get(active_style(context)) if level else chosen_kit(context.scene)


def select(context: Any, level: Level) -> None:
    context.scene.wallslice.last_level = level.name
    context.view_layer.update()
    if context.mode == "OBJECT" and level.name in context.view_layer.objects:
        for each in context.selected_objects:
            each.select_set(False)
        level.root.select_set(True)
        context.view_layer.objects.active = level.root


def viewport(context: Any) -> Any:
    """The view that the artist is using, if there is a window."""
    areas = [] if bpy.app.background or not context.screen else [context.area, *context.screen.areas]
    return next((area.spaces.active.region_3d for area in areas if area and area.type == "VIEW_3D"), None)


def look_at(context: Any, corners: Any) -> None:
    if view := viewport(context):
        view.view_location = np.mean(corners, axis=0)
        view.view_distance = max(1.25 * float(np.linalg.norm(np.ptp(corners, axis=0))), 1)


def redraw() -> None:
    manager: Any = bpy.context.window_manager
    for window in manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()
