"""The Slice Corners tool: a gizmo that drags the kit's edge loops."""

import math
from typing import Any

import bpy
from bpy.types import Context, Event, UILayout, WorkSpaceTool
from mathutils import Matrix

from ... import api
from ...blender.kits.kit import Kit
from ...blender.levels import restyling
from ...styles.style import Style
from .. import state
from ..fields import draw_fields
from ..operator import Action, Outcome, the_kit
from . import overlay, picking
from .drawing import HIGHLIGHT
from .tool_settings import SLICE_TOOL

_SNAP = 0.05


class DragSlice(Action):
    """Drag the edge loops to set the slice. Hold Ctrl to snap"""

    bl_idname = "wallslice.drag_slice"
    bl_label = "Drag Slice"
    bl_options = {"UNDO", "INTERNAL", "BLOCKING"}
    needs = ("kit",)

    def _along(self, context: Context, event: Event) -> float | None:
        point = picking.point_on_plane(context, picking.mouse_of(event), self._wall, self._before.rise)
        return point.y if point else None

    def invoke(self, context: Context, event: Event) -> Outcome:
        if not (wall := overlay.example_wall(context)):
            return {"CANCELLED"}
        self._wall: Matrix = wall
        self._before: Style = the_kit(context).style
        if (start := self._along(context, event)) is None:
            return {"CANCELLED"}
        self._start = start
        self._styles = {kit.name: kit.style for kit in Kit.all()}
        context.workspace.status_text_set("Release: confirm    Ctrl: snap    Esc or right click: cancel")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        is_cancelled = event.type in ("ESC", "RIGHTMOUSE")
        if is_cancelled:
            self._take_back()
        if is_cancelled or (event.type == "LEFTMOUSE" and event.value == "RELEASE"):
            context.workspace.status_text_set(None)
            return {"CANCELLED" if is_cancelled else "FINISHED"}
        if event.type == "MOUSEMOVE" and (along := self._along(context, event)) is not None:
            wanted = min(max(self._before.slice + self._start - along, 0), 0.5)
            wanted = round(wanted / _SNAP) * _SNAP if event.ctrl else wanted
            api.change_style(the_kit(context), slice=round(wanted, 3))
            state.redraw()
        return {"RUNNING_MODAL"}

    def _take_back(self) -> None:
        """The level's other wall types had slices of their own."""
        restyling.restore({kit: self._styles[kit.name] for kit in Kit.all() if kit.name in self._styles})


class SliceGizmo(bpy.types.GizmoGroup):
    bl_idname = "WALLSLICE_GGT_slice"
    bl_label = "Slice"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "SHOW_MODAL_ALL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not overlay.is_slicing(context):
            context.window_manager.gizmo_group_type_unlink_delayed(cls.bl_idname)
            return False
        return True

    def setup(self, context: Context) -> None:
        arrow: Any = self.gizmos.new("GIZMO_GT_arrow_3d")
        arrow.target_set_operator(DragSlice.bl_idname)
        arrow.color, arrow.color_highlight = HIGHLIGHT[:3], (1, 1, 1)
        arrow.alpha, arrow.alpha_highlight, arrow.line_width = 1, 1, 3

    def draw_prepare(self, context: Context) -> None:
        arrow, wall = self.gizmos[0], overlay.example_wall(context)
        arrow.hide = wall is None
        if wall:
            style = the_kit(context).style
            handle = Matrix.Translation((0, 0.5 - style.inset - style.cut, style.rise))
            arrow.matrix_basis = (wall @ handle @ Matrix.Rotation(-math.pi / 2, 4, "X")).normalized()


class SliceTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = SLICE_TOOL
    bl_label = "Slice Corners"
    bl_description = "Drag the edge loops of the walls, and see which diagonals a character cannot pass"
    bl_icon = "ops.mesh.bevel"
    bl_widget = SliceGizmo.bl_idname

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, tool: WorkSpaceTool) -> None:
        if kit := state.active_kit(context):
            draw_fields(layout, state.settings_of(kit.collection), "slice", "gap", "round")
        draw_fields(layout, state.settings_of(context.scene), "body_width")


CLASSES = (DragSlice, SliceGizmo)
