"""The Paint Walls tool."""

from typing import Any

import bpy
from bpy.types import Context, Event, UILayout, WorkSpaceTool
from bpy_extras import view3d_utils
from mathutils import Vector

from .. import api
from ..blender import workshop
from ..blender.level import Level, set_aside_notes
from ..blender.scratch import Scratch
from ..core.errors import WallSliceError
from . import overlay, picking, state
from .operator import Action, Outcome

_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "NUMPAD", "MOUSEROTATE", "MOUSESMARTZOOM")
_props: Any = bpy.props


def _aims_at_walls(level: Level | None) -> bool:
    """A wall brush draws on the floor, even behind a wall. Any other is meant for the wall that it touches."""
    return bool(level and state.brush_tile(level).kind != "wall")


class Paint(Action):
    """Draw on the level's grid"""

    bl_idname = "wallslice.paint"
    bl_label = "Paint Walls"
    bl_options = {"UNDO"}
    needs = ("object mode",)
    __annotations__ = {"erase": _props.BoolProperty(name="Erase", options={"SKIP_SAVE"})}

    def invoke(self, context: Context, event: Event) -> Outcome:
        if not context.region_data or workshop.is_workshop(context.scene):
            return {"PASS_THROUGH"}
        level = state.active_level(context)
        try:  # so that the grid is where the walls are, after Apply Transform or a change of units
            self.warn(api.rebuild(level) if level else ())
        except WallSliceError as error:
            return self.fail(error)
        cell, self._height = picking.aim(
            context, (event.mouse_x, event.mouse_y), level, self.erase or _aims_at_walls(level)
        )
        if cell is None or (self.erase and not level):
            return {"CANCELLED"}
        self._made = None if level else Scratch()
        if not level:
            level = api.new_level(context.scene, blank_at=cell).level
            state.select(context, level)
        settings = state.settings_of(context.scene)
        self._before = self._base = level.map
        self._shape, self._points, self._aside = settings.shape, [cell], level.set_aside
        settings.last_level = self._name = level.name
        brush, touched = state.brush_tile(level), self._before.tile_at(*cell)
        self._glyph, self._down_to = brush.glyph, "void" if brush.kind == "void" else ""
        if self.erase:
            self._down_to = "void" if brush.kind == "floor" and touched and touched.kind == "floor" else "floor"
        self._apply(context, level)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        level = Level.holding(context.scene.objects.get(self._name))
        if not level or event.type in ("ESC", "RIGHTMOUSE"):
            self._take_back(level)
            return self._end(context, "CANCELLED")
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            self.warn(set_aside_notes(name for name in level.set_aside if name not in self._aside))
            return self._end(context, "FINISHED")
        if event.type == "MOUSEMOVE" and self._shape != "fill":
            cell = picking.cell_at(context, (event.mouse_x, event.mouse_y), level, self._height)
            if cell and cell != self._points[-1]:
                self._points = [self._points[-1 if self._shape == "freehand" else 0], cell]
                self._apply(context, level)
        return {"PASS_THROUGH" if event.type.startswith(_NAVIGATION) else "RUNNING_MODAL"}

    def _apply(self, context: Context, level: Level) -> None:
        try:
            if self._down_to:
                api.erase(level, self._points, self._shape, down_to=self._down_to, over=self._base)
            else:
                api.paint(level, self._glyph, self._points, self._shape, over=self._base)
        except WallSliceError as error:
            self.report({"WARNING"}, str(error))
        if self._shape == "freehand":
            self._base = level.built_map
        (col, row), (first_col, first_row) = self._points[-1], self._points[0]
        size = "" if self._shape == "freehand" else f"{abs(col - first_col) + 1} x {abs(row - first_row) + 1}    "
        context.workspace.status_text_set(
            f"{self._shape.title()}    {size}Release: confirm    Esc or right click: cancel"
        )

    def _take_back(self, level: Level | None) -> None:
        if self._made:
            self._made.discard()
        elif level:
            api.set_map(level, self._before)

    def _end(self, context: Context, outcome: str) -> Outcome:
        self.cancel(context)
        return {outcome}

    def cancel(self, context: Context) -> None:
        context.workspace.status_text_set(None)
        state.redraw()


class PaintTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = "wallslice.paint_tool"
    bl_label = "Paint Walls"
    bl_description = "Draw with the brush on the level's grid. Hold Ctrl to erase"
    bl_icon = "ops.mesh.polybuild_hover"
    bl_cursor = "PAINT_CROSS"
    bl_keymap = (
        (Paint.bl_idname, {"type": "LEFTMOUSE", "value": "PRESS"}, None),
        (Paint.bl_idname, {"type": "LEFTMOUSE", "value": "PRESS", "ctrl": True}, {"properties": [("erase", True)]}),
    )

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, tool: WorkSpaceTool) -> None:
        layout.prop(state.settings_of(context.scene), "shape", text="")
        if level := state.active_level(context):
            layout.prop(state.settings_of(level.root), "brush", text="")
        layout.label(text="Ctrl: erase")

    @staticmethod
    def draw_cursor(context: Context, tool: WorkSpaceTool, mouse: tuple[int, int]) -> None:
        if not context.region_data or workshop.is_workshop(context.scene):
            return
        level, region = state.active_level(context), context.region
        cell, height = picking.aim(context, mouse, level, _aims_at_walls(level))
        if cell is None:
            return
        top, matrix = picking.profile_of(level).rise if height else 0, picking.grid_matrix(level)
        corners = [matrix @ Vector((cell[0] + x, -cell[1] - y, top)) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
        seen = [view3d_utils.location_3d_to_region_2d(region, context.region_data, corner) for corner in corners]
        if all(point is not None for point in seen):
            points = [(point.x + region.x, point.y + region.y, 0) for point in seen]
            overlay.draw_lines(
                [points[index % 4] for edge in range(4) for index in (edge, edge + 1)], overlay.HIGHLIGHT
            )
