"""The operators round the brush: its shape, the eyedropper, the mirror lines, and replacing one brush with another."""

from functools import lru_cache
from typing import Any

import bpy
from bpy.types import Context, Event

from ... import api
from ...assembly.twins import on_any_floor
from ...maps.kinds import KINDS
from ...maps.tile import Tile
from .. import state
from ..fields import bpy_props
from ..operator import Action, Outcome, the_level
from ..tools import picking, tool_settings

SHAPE_KEYS = {"freehand": "ONE", "line": "TWO", "rectangle": "THREE", "room": "FOUR", "fill": "FIVE"}


class SetShape(Action):
    """Choose what a drag draws"""

    bl_idname, bl_label = "wallslice.set_shape", "Brush Shape"
    bl_options = {"UNDO", "INTERNAL"}  # without a step of its own, undoing the next stroke would take it back too
    __annotations__ = {"shape": bpy_props.EnumProperty(items=[(name, name.title(), "") for name in SHAPE_KEYS])}

    def act(self, context: Context) -> None:
        state.settings_of(context.scene).shape = self.shape


class CycleSymmetry(Action):
    """Mirror strokes east-west, north-south, both ways or not at all"""

    bl_idname, bl_label = "wallslice.cycle_symmetry", "Next Paint Symmetry"
    bl_options = {"UNDO", "INTERNAL"}

    def act(self, context: Context) -> None:
        settings = tool_settings.of(context)
        if settings.mirror_east_west:
            settings.mirror_north_south = not settings.mirror_north_south
        settings.mirror_east_west = not settings.mirror_east_west


class _Pointing(Action):
    """From a key it acts where the mouse is. From a button or a menu it waits for a click."""

    bl_options = {"UNDO"}
    needs = ("level", "level's scene", "object mode")
    prompt = ""
    cursor: Any = "CROSSHAIR"

    def point_at(self, context: Context, mouse: picking.Mouse) -> bool:
        """Whether there was anything there."""
        raise NotImplementedError

    def invoke(self, context: Context, event: Event) -> Outcome:
        if self.at_once:
            is_done = self.point_at(context, picking.mouse_of(event))
            state.redraw()
            return {"FINISHED" if is_done else "CANCELLED"}
        context.window.cursor_modal_set(self.cursor)
        context.workspace.status_text_set(f"{self.prompt}    Esc or right click: cancel")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        mouse, is_click = picking.mouse_of(event), event.type == "LEFTMOUSE" and event.value == "PRESS"
        if not (is_click or event.type in ("ESC", "RIGHTMOUSE")):
            return picking.keep_running(event)
        is_done = is_click and picking.is_over_level(context, mouse) and self.point_at(context, mouse)
        self.cancel(context)
        return {"FINISHED" if is_done else "CANCELLED"}

    def cancel(self, context: Context) -> None:
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)
        state.redraw()


_AT_ONCE = {"at_once": bpy_props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"})}


class PickBrush(_Pointing):
    """Take up the brush of a cell of the level. While painting: E or Alt+click"""

    bl_idname, bl_label = "wallslice.pick_brush", "Pick Brush"
    prompt, cursor = "Click the wall, floor or marker to paint with", "EYEDROPPER"
    __annotations__ = dict(_AT_ONCE)

    def point_at(self, context: Context, mouse: picking.Mouse) -> bool:
        level = the_level(context)
        hit = picking.aim(context, mouse, level, at_walls=tool_settings.of(context).aim != "floor")
        tile_map = level.map
        tile = tile_map.tile_at(*hit.cell) if hit else None
        if tile:
            state.set_brush(level, on_any_floor(tile_map, tile.glyph))
        return bool(tile)


class PlaceMirror(_Pointing):
    """Put the mirror lines on the middle or the edge of a cell. While painting: Shift+Y"""

    bl_idname, bl_label = "wallslice.place_mirror", "Place Mirror Lines"
    prompt = "Click where the mirror lines should cross"
    __annotations__ = dict(_AT_ONCE)

    def point_at(self, context: Context, mouse: picking.Mouse) -> bool:
        level, settings = the_level(context), tool_settings.of(context)
        hit = picking.aim(context, mouse, level, at_walls=False)
        point = picking.point_on_plane(context, mouse, picking.grid_matrix(level), hit.height) if hit else None
        if point is None:
            return False
        tool_settings.set_axes(context, level, (point.x, -point.y))
        settings.mirror_east_west |= not settings.mirror_north_south  # so that there is a line to see
        return True


@lru_cache(16)  # Blender does not copy the strings, so they must outlive the call
def _items(tiles: tuple[Tile, ...]) -> list[tuple[str, str, str, str, int]]:
    entries = {tile.glyph: tile for tile in tiles}
    names = {
        glyph: "Empty Space" if tile.label == "void" else tile.label.capitalize() for glyph, tile in entries.items()
    }
    return [(glyph, names[glyph], "", KINDS[tile.kind].icon, ord(glyph)) for glyph, tile in entries.items()]


def _brushes(self: object, context: Context | None) -> list[tuple[str, str, str, str, int]]:
    level = state.active_level(context or bpy.context)
    return _items(level.tiles if level else (Tile(),))


class ReplaceBrush(Action):
    """Repaint all that one brush has painted with another, in the selected region or else in the whole level"""

    bl_idname, bl_label = "wallslice.replace_brush", "Replace Brush"
    needs = ("level", "object mode")
    __annotations__ = {
        "old": bpy_props.EnumProperty(name="Replace", items=_brushes),
        "new": bpy_props.EnumProperty(name="With", items=_brushes),
    }

    def invoke(self, context: Context, event: Event) -> Outcome:
        """It offers to put the brush in hand in place of the commonest other of its kind."""
        level, region = the_level(context), tool_settings.selection(context)
        brush, tile_map = state.brush_tile(level), level.built_map.cropped(region or level.region)
        ranks = {
            tile.glyph: (count > 0, tile.glyph != brush.glyph, tile.kind == brush.kind, count)
            for tile, count in zip(tile_map.entries, tile_map.counts[list(tile_map.legend.values())])
        }
        self.old, self.new = max(ranks, key=ranks.__getitem__), brush.glyph
        title = "Replace in the Selected Region" if region else "Replace in the Whole Level"
        return context.window_manager.invoke_props_dialog(self, title=title, confirm_text="Replace")

    def act(self, context: Context) -> str:
        level = the_level(context)
        before = level.map
        self.warn(api.replace_tile(level, self.old, self.new, tool_settings.selection(context)).notes)
        return f"Cells repainted: {(level.built_map.cells != before.cells).sum():,}"


CLASSES = (SetShape, CycleSymmetry, PickBrush, PlaceMirror, ReplaceBrush)
