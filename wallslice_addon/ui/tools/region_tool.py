"""The Select Region tool, and what can be done with a region."""

from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.types import Context, Event, OperatorProperties, UILayout, WorkSpaceTool

from ... import api
from ...api.revising import MIRRORS, Revised
from ...blender.kits import workshop
from ...maps.regions import Motion, box_round, middle_of
from ...maps.tilemap import Cell, Region
from ...tiling.relief import Hit
from .. import state
from ..fields import bpy_props
from ..operator import Action, Outcome, lacking, the_level
from ..operators.brushes import ReplaceBrush
from . import guides, picking, tool_settings
from .keymaps import key

_CANCEL = "Esc or right click: cancel"


def _under(context: Context, event: Event) -> Hit | None:
    return picking.aim(context, picking.mouse_of(event), the_level(context), at_walls=True)


def _is_on(region: Region | None, hit: Hit | None) -> bool:
    return bool(region and hit and region.has(hit.cell))


class _RegionAction(Action):
    needs = ("level", "level's scene", "object mode")

    def end_drag(self, context: Context, outcome: str) -> Outcome:
        self.cancel(context)
        return {outcome}

    def cancel(self, context: Context) -> None:
        context.workspace.status_text_set(None)
        guides.show(None)


class _OnSelection(_RegionAction):
    @classmethod
    def poll(cls, context: Context) -> bool:
        reason = lacking(cls.needs, context) or ("" if tool_settings.selection(context) else "Select a region first")
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def revise(self, context: Context, region: Region) -> Revised:
        raise NotImplementedError

    def act(self, context: Context) -> None:
        region, notes = self.revise(context, tool_settings.selection(context))
        tool_settings.select(context, the_level(context), region)
        self.warn(notes)


class SelectRegion(_RegionAction):
    """Drag a box over the level"""

    bl_idname, bl_label = "wallslice.select_region", "Select Region"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"region": bpy_props.IntVectorProperty(name="Region", size=4, options={"SKIP_SAVE"})}

    def act(self, context: Context) -> None:
        region = Region(*self.region)
        tool_settings.select(context, the_level(context), region if min(region[2:]) > 0 else None)

    def invoke(self, context: Context, event: Event) -> Outcome:
        if not (hit := _under(context, event)):
            return {"CANCELLED"}
        if _is_on(tool_settings.selection(context), hit) and not event.shift:
            return {"PASS_THROUGH"}  # the same button moves
        self._first = hit.cell
        self._stretch(context, hit.cell)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _stretch(self, context: Context, cell: Cell) -> None:
        self.region = region = box_round(np.array([self._first, cell]))
        context.workspace.status_text_set(f"{region.width} x {region.height}    Release: select    {_CANCEL}")
        guides.show(guides.Preview(region))

    def modal(self, context: Context, event: Event) -> Outcome:
        if event.type in ("ESC", "RIGHTMOUSE") or lacking(self.needs, context):
            return self.end_drag(context, "CANCELLED")
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            level, region = the_level(context), Region(*self.region)
            if level.built_map.cropped(region).where("void").all():
                self.region = Region(0, 0, 0, 0)  # a click on nothing deselects
            self.cancel(context)
            return self.execute(context)
        if event.type == "MOUSEMOVE" and (hit := _under(context, event)):
            self._stretch(context, hit.cell)
        return picking.keep_running(event)


class Deselect(_OnSelection):
    """Select no region"""

    bl_idname, bl_label = "wallslice.deselect_region", "Deselect Region"
    bl_options = {"UNDO", "INTERNAL"}

    def act(self, context: Context) -> None:
        tool_settings.select(context, the_level(context), None)


class MoveRegion(_OnSelection):
    """Move the selected region with its markers and props. Drag inside it, or press G"""

    bl_idname, bl_label = "wallslice.move_region", "Move Region"
    __annotations__ = {
        "east": bpy_props.IntProperty(name="East", description="Cells to the east", options={"SKIP_SAVE"}),
        "south": bpy_props.IntProperty(name="South", description="Cells to the south", options={"SKIP_SAVE"}),
        "copy": bpy_props.BoolProperty(name="Copy", description="Leave the original", options={"SKIP_SAVE"}),
        "is_drag": bpy_props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"}),
    }

    if TYPE_CHECKING:
        east: int
        south: int

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        copying = "Copy the selected region with its markers and props. Ctrl+drag inside it, or press Shift+D"
        return copying if getattr(properties, "copy") else cls.__doc__  # noqa: B009

    def revise(self, context: Context, region: Region) -> Revised:
        level, by = the_level(context), (self.east, self.south)
        if self.copy:
            return api.copy(level, region, by)
        return api.move(level, region, by, leave=tool_settings.of(context).leave)

    def invoke(self, context: Context, event: Event) -> Outcome:
        region = tool_settings.selection(context)
        is_aimed = self.is_drag or picking.is_over_level(context, picking.mouse_of(event))
        hit = _under(context, event) if is_aimed else None
        if not _is_on(region, hit):
            if self.is_drag:
                return {"PASS_THROUGH"}  # the same button selects
            col, row = np.floor(middle_of(region)).astype(int).tolist()
            self._grip, self._height = (col, row), 0.0
        else:  # on the face of a wall, the plane at that height may show the cell in front of it
            self._height = hit.height
            self._grip = picking.cell_at(context, picking.mouse_of(event), the_level(context), hit.height) or hit.cell
        self._walls = guides.wall_outlines(the_level(context).built_map, region)
        self._preview(context)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _preview(self, context: Context) -> None:
        target = Motion(tool_settings.selection(context), (self.east, self.south)).target
        across = f"{abs(self.east)} {'west' if self.east < 0 else 'east'}"
        down = f"{abs(self.south)} {'north' if self.south < 0 else 'south'}"
        keys = "Release: confirm    Ctrl: copy" if self.is_drag else "Click: confirm"
        context.workspace.status_text_set(f"{'Copy' if self.copy else 'Move'} {across}, {down}    {keys}    {_CANCEL}")
        guides.show(guides.Preview(target, self._walls))

    def modal(self, context: Context, event: Event) -> Outcome:
        if event.type in ("ESC", "RIGHTMOUSE") or not self.poll(context):
            return self.end_drag(context, "CANCELLED")
        mouse = picking.mouse_of(event)
        is_aimed = self.is_drag or picking.is_over_level(context, mouse)
        if (event.type, event.value) in (("LEFTMOUSE", "RELEASE"), ("RET", "PRESS")):
            self.cancel(context)
            return self.execute(context) if is_aimed and (self.east or self.south) else {"CANCELLED"}
        if self.is_drag:
            self.copy = event.ctrl
        if is_aimed and (cell := picking.cell_at(context, mouse, the_level(context), self._height)):
            self.east, self.south = cell[0] - self._grip[0], cell[1] - self._grip[1]
        self._preview(context)
        return picking.keep_running(event)


class TurnRegion(_OnSelection):
    """Give the selected region a quarter turn. R turns it clockwise, and Shift+R anticlockwise"""

    bl_idname, bl_label = "wallslice.turn_region", "Turn Region"
    __annotations__ = {"clockwise": bpy_props.BoolProperty(name="Clockwise", default=True, options={"SKIP_SAVE"})}

    def revise(self, context: Context, region: Region) -> Revised:
        return api.turn(the_level(context), region, -1 if self.clockwise else 1, leave=tool_settings.of(context).leave)


class MirrorRegion(_OnSelection):
    """Swap two sides of the selected region. F swaps east and west, and Shift+F north and south"""

    bl_idname, bl_label = "wallslice.mirror_region", "Mirror Region"
    __annotations__ = {
        "way": bpy_props.EnumProperty(
            name="Swap", items=[(way, way.title(), "") for way in MIRRORS], options={"SKIP_SAVE"}
        )
    }

    def revise(self, context: Context, region: Region) -> Revised:
        return api.mirror(the_level(context), region, self.way, leave=tool_settings.of(context).leave)


class DeleteRegion(_OnSelection):
    """Clear the selected region. Your props there, and markers that you have changed, are kept out of sight"""

    bl_idname, bl_label = "wallslice.delete_region", "Delete Region"

    def revise(self, context: Context, region: Region) -> Revised:
        return api.delete(the_level(context), region, leave=tool_settings.of(context).leave)


_BUTTONS: tuple[tuple[Any, Any, dict[str, Any]], ...] = (
    (MoveRegion, "VIEW_PAN", {"copy": False}),
    (MoveRegion, "DUPLICATE", {"copy": True}),
    (TurnRegion, "LOOP_BACK", {"clockwise": False}),
    (TurnRegion, "LOOP_FORWARDS", {"clockwise": True}),
    (MirrorRegion, "SPLIT_VERTICAL", {"way": "east-west"}),
    (MirrorRegion, "SPLIT_HORIZONTAL", {"way": "north-south"}),
    (DeleteRegion, "TRASH", {}),
    (ReplaceBrush, "UV_SYNC_SELECT", {}),
)


def draw_buttons(layout: UILayout, context: Context) -> None:
    """One row. Without a selection only Replace is available, for the whole level."""
    row = layout.grid_flow(row_major=True, columns=len(_BUTTONS), even_columns=True, align=True)
    row.operator_context = "INVOKE_DEFAULT"
    for operator, icon, values in _BUTTONS:
        button = row.operator(operator.bl_idname, text="", icon=icon)
        for name, value in values.items():
            setattr(button, name, value)


class RegionTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = tool_settings.REGION_TOOL
    bl_label = "Select Region"
    bl_description = "Drag a box over the level, then drag it to move that part. Hold Ctrl to copy"
    bl_icon = "ops.transform.resize.cage"
    bl_cursor = "CROSSHAIR"
    bl_keymap = (
        key(MoveRegion, "LEFTMOUSE", is_drag=True),
        key(SelectRegion, "LEFTMOUSE"),
        key(MoveRegion, "LEFTMOUSE", "ctrl", is_drag=True, copy=True),
        key(SelectRegion, "LEFTMOUSE", "ctrl"),
        key(SelectRegion, "LEFTMOUSE", "shift"),  # also from inside the last box
        key(MoveRegion, "G"),
        key(MoveRegion, "D", "shift", copy=True),
        key(TurnRegion, "R", clockwise=True),
        key(TurnRegion, "R", "shift", clockwise=False),
        key(MirrorRegion, "F", way="east-west"),
        key(MirrorRegion, "F", "shift", way="north-south"),
        key(DeleteRegion, "X"),
        key(DeleteRegion, "DEL"),
        key(Deselect, "ESC"),
    )

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, tool: WorkSpaceTool) -> None:
        draw_buttons(layout, context)
        layout.prop(tool_settings.of(context), "leave")

    @staticmethod
    def draw_cursor(context: Context, tool: WorkSpaceTool, mouse: picking.Mouse) -> None:
        level = state.active_level(context)
        if not level or not context.region_data or guides.preview or workshop.is_workshop(context.scene):
            return
        hit = picking.aim(context, mouse, level, at_walls=True)
        if hit and not _is_on(tool_settings.selection(context), hit):
            guides.draw_cursor(context, level, [hit.cell], at_walls=True)


CLASSES = (SelectRegion, Deselect, MoveRegion, TurnRegion, MirrorRegion, DeleteRegion)
MENU = (MoveRegion, TurnRegion, MirrorRegion, DeleteRegion, ReplaceBrush)  # for the Object menu
