"""The Paint Walls tool."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Event, UILayout, WorkSpaceTool

from ... import api
from ...assembly.assistance import count_waiting
from ...blender.kits import workshop
from ...blender.levels.level import Level, set_aside_notes
from ...blender.scratch import Scratch
from ...core.errors import WallSliceError
from ...maps.strokes import NO_SYMMETRY
from ...maps.tilemap import Cell
from .. import state
from ..fields import bpy_props
from ..operator import Action, Outcome
from ..operators.brushes import SHAPE_KEYS, CycleSymmetry, PickBrush, PlaceMirror, SetShape
from . import guides, picking, tool_settings
from .keymaps import key

_MEANT_FOR_WALLS = ("door", "window", "void")  # other brushes draw on the floor, even behind a wall
_WAITING = "The orange stairs will rise once there are floors of different heights at their two ends"


def _aims_at_walls(context: Context, level: Level | None, is_erasing: bool = False) -> bool:
    aim = tool_settings.of(context).aim
    if aim != "auto" or not level:
        return aim == "walls"
    return is_erasing or state.brush_tile(level).kind in _MEANT_FOR_WALLS


class Paint(Action):
    """Draw on the level's grid"""

    bl_idname = "wallslice.paint"
    bl_label = "Paint Walls"
    bl_options = {"UNDO"}
    needs = ("object mode",)
    __annotations__ = {"erase": bpy_props.BoolProperty(name="Erase", options={"SKIP_SAVE"})}

    def invoke(self, context: Context, event: Event) -> Outcome:
        if not context.region_data or workshop.is_workshop(context.scene):
            return {"PASS_THROUGH"}
        level = state.active_level(context)
        try:  # so that the grid is where the walls are, after Apply Transform or a change of units
            self.warn(api.set_map(level, level.map) if level else ())
        except WallSliceError as error:
            return self.fail(error)
        hit = picking.aim(context, picking.mouse_of(event), level, _aims_at_walls(context, level, self.erase))
        if hit is None or (self.erase and not level):
            return {"CANCELLED"}
        self._first, cell = hit, hit.cell
        self._symmetry = tool_settings.symmetry(context, level)
        self._made = None if level else Scratch()
        if not level:
            level = api.new_level(context.scene, blank_at=cell).level
            state.select(context, level)
        settings = state.settings_of(context.scene)
        self._before = self._base = level.map
        self._relief, self._refusal = picking.relief_of(level), ""
        if self._symmetry != NO_SYMMETRY:  # the middle of the level moves as it grows, and the lines must not
            tool_settings.set_axes(context, level, tool_settings.axes(context, level))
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
            api.lift_props(level, self._before)  # only now, so that a cancelled stroke has moved none
            self._tell(level)
            return self._end(context, "FINISHED")
        if event.type == "MOUSEMOVE" and self._shape != "fill":
            cell = self._cell_at(context, picking.mouse_of(event), level)
            if cell and cell != self._points[-1]:
                self._points = [self._points[-1 if self._shape == "freehand" else 0], cell]
                self._apply(context, level)
        return picking.keep_running(event)

    def _cell_at(self, context: Context, mouse: picking.Mouse, level: Level) -> Cell | None:
        """A stroke that began on the floor stays on floors. One that slips off a wall goes on at that height."""
        hit = picking.aim(context, mouse, level, self._first.is_wall, self._relief)
        if self._first.is_wall and not (hit and hit.is_wall):
            return picking.cell_at(context, mouse, level, self._first.height)
        return hit.cell if hit else None

    def _tell(self, level: Level) -> None:
        self.warn(set_aside_notes(name for name in level.set_aside if name not in self._aside))
        if self._refusal:
            self.warn([self._refusal])
        elif count_waiting(level.built_map) > count_waiting(self._before):
            self.report({"INFO"}, _WAITING)

    def _apply(self, context: Context, level: Level) -> None:
        how: dict[str, Any] = {"over": self._base, "symmetry": self._symmetry, "assist": True}
        self._refusal = ""
        try:
            if self._down_to:
                api.erase(level, self._points, self._shape, down_to=self._down_to, **how)
            else:
                api.paint(level, self._glyph, self._points, self._shape, **how)
        except WallSliceError as error:
            self._refusal = str(error)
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
    bl_idname = tool_settings.PAINT_TOOL
    bl_label = "Paint Walls"
    bl_description = "Draw with the brush on the level's grid. Hold Ctrl to erase"
    bl_icon = "ops.mesh.polybuild_hover"
    bl_cursor = "PAINT_CROSS"
    bl_keymap = (
        key(Paint, "LEFTMOUSE"),
        key(Paint, "LEFTMOUSE", "ctrl", erase=True),
        key(PickBrush, "LEFTMOUSE", "alt", at_once=True),
        key(PickBrush, "E", at_once=True),
        key(CycleSymmetry, "Y"),
        key(PlaceMirror, "Y", "shift", at_once=True),
        *(key(SetShape, pressed, shape=shape) for shape, pressed in SHAPE_KEYS.items()),
    )

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, tool: WorkSpaceTool) -> None:
        settings = tool_settings.of(context)
        if level := state.active_level(context):
            layout.prop(state.settings_of(level.root), "brush", text="")
        draw_options(layout, context)
        layout.prop(settings, "aim")
        if settings.mirror_east_west or settings.mirror_north_south:
            lines = layout.row(align=True)
            lines.ui_units_x = 11
            lines.prop(settings, "axes", index=0, text="Column")
            lines.prop(settings, "axes", index=1, text="Row")

    @staticmethod
    def draw_cursor(context: Context, tool: WorkSpaceTool, mouse: picking.Mouse) -> None:
        if not context.region_data or workshop.is_workshop(context.scene) or state.is_dragging():
            return
        level = state.active_level(context)
        at_walls = _aims_at_walls(context, level)
        if hit := picking.aim(context, mouse, level, at_walls):
            images = tool_settings.symmetry(context, level).images(np.array([hit.cell]))
            guides.draw_cursor(context, level, [(col, row) for col, row in images.tolist()], at_walls)


def draw_options(layout: UILayout, context: Context) -> None:
    """One row: the shapes, the eyedropper and the symmetry."""
    row = layout.split(align=True) if context.region.type == "UI" else layout.row(align=True)  # to fill the sidebar
    settings = tool_settings.of(context)
    row.use_property_split, row.operator_context = False, "INVOKE_DEFAULT"
    for shape in SHAPE_KEYS:
        row.prop_enum(state.settings_of(context.scene), "shape", shape, text="")
    row.operator(PickBrush.bl_idname, text="", icon="EYEDROPPER")
    row.prop(settings, "mirror_east_west", text="", icon="SPLIT_VERTICAL")
    row.prop(settings, "mirror_north_south", text="", icon="SPLIT_HORIZONTAL")
    row.operator(PlaceMirror.bl_idname, text="", icon="PIVOT_CURSOR")
