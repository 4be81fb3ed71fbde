"""Walking through a level in the viewport.

Blender's own walk mode passes through walls, and takes its gravity and eye height from the preferences.
"""

import math
import time
from copy import copy
from typing import Any

import bpy
from bpy.types import Context, Event, SpaceView3D
from mathutils import Quaternion, Vector

from ... import api
from ...core.errors import WallSliceError
from .. import state
from ..operator import Action, Outcome, the_level

_HELP = "W A S D or arrows: walk    Mouse: look    Shift: run    R: back to the start    Esc or right click: leave"
# What each key adds to going ahead, going right and turning left.
_KEYS = {
    "W": (1, 0, 0),
    "S": (-1, 0, 0),
    "A": (0, -1, 0),
    "D": (0, 1, 0),
    "UP_ARROW": (1, 0, 0),
    "DOWN_ARROW": (-1, 0, 0),
    "LEFT_ARROW": (0, 0, 1),
    "RIGHT_ARROW": (0, 0, -1),
}
_RUNNING = 2.2  # times the pace
_TURNING = 2.0  # radians in a second
_PER_PIXEL = 0.0025  # radians
_TICK = 1 / 60
_LONGEST_TICK = 0.25  # seconds; a stall must not become a leap
_LENS = 38  # millimetres, which in a viewport is nearly a right angle across
# All that a walk changes, by the path from the viewport to its owner.
_BORROWED = {
    "": ("lens", "clip_start", "clip_end", "lock_cursor", "show_gizmo"),
    "overlay": ("show_overlays",),
    "region_3d": ("view_perspective", "view_rotation", "view_location", "view_distance"),
}


def _owner(space: Any, path: str) -> Any:
    return getattr(space, path) if path else space


def _put_down_our_tool(context: Context) -> str:
    """It would go on drawing under the hidden pointer. Returns its name, if one was in hand."""
    name = state.our_active_tool(context)
    if name:
        bpy.ops.wm.tool_set_by_id(name="builtin.select_box")
    return name


class Walk(Action):
    """Walk through the level at eye height, from its spawn. Esc gives your view back"""

    bl_idname = "wallslice.walk"
    bl_label = "Walk Through"
    bl_options = {"BLOCKING", "GRAB_CURSOR"}
    needs = ("level", "level's scene")

    def act(self, context: Context) -> None:
        raise WallSliceError("start a walk from a button or a menu of the 3D viewport")

    def invoke(self, context: Context, event: Event) -> Outcome:
        if not isinstance(context.space_data, SpaceView3D):
            return self.execute(context)
        try:
            self._visit = api.visit(the_level(context))
        except WallSliceError as error:
            return self.fail(error)
        self._held: set[str] = set()
        self._pose: tuple[Vector, Quaternion] | None = None
        self._mouse, self._time = (event.mouse_x, event.mouse_y), time.monotonic()
        self._tool = _put_down_our_tool(context)
        self._borrow(context.space_data)
        self._show(context.space_data)
        self._timer = context.window_manager.event_timer_add(_TICK, window=context.window)
        context.window.cursor_modal_set("NONE")
        context.workspace.status_text_set(_HELP)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        if not context.space_data or (event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS"):
            self.cancel(context)
            if self._tool and context.space_data:
                bpy.ops.wm.tool_set_by_id(name=self._tool)
            return {"CANCELLED"}
        if event.type == "MOUSEMOVE":
            (x, y), self._mouse = self._mouse, (event.mouse_x, event.mouse_y)
            self._visit.look((x - event.mouse_x) * _PER_PIXEL, (event.mouse_y - y) * _PER_PIXEL)
        elif event.type != "INBETWEEN_MOUSEMOVE":
            self._advance(_RUNNING if event.shift else 1)
            self._note_key(event)
        self._show(context.space_data)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        if context.window:
            context.window.cursor_modal_restore()
            context.workspace.status_text_set(None)
        if context.space_data:
            self._give_back(context.space_data)

    def _note_key(self, event: Event) -> None:
        if event.type == "WINDOW_DEACTIVATE":  # its keys will be released in another window
            self._held.clear()
        elif event.type == "R" and event.value == "PRESS":
            self._visit.restart()
        elif event.type in _KEYS and event.value == "PRESS":
            self._held.add(event.type)
        elif event.value == "RELEASE":
            self._held.discard(event.type)

    def _advance(self, pace: float) -> None:
        before, self._time = self._time, time.monotonic()
        seconds = min(self._time - before, _LONGEST_TICK)
        ahead, right, left = (sum(_KEYS[key][axis] for key in self._held) for axis in range(3))
        pace /= math.hypot(ahead, right) or 1
        self._visit.look(left * _TURNING * seconds, 0)
        self._visit.walk(seconds, ahead * pace, right * pace)

    def _show(self, space: Any) -> None:
        pose = (self._visit.eye, self._visit.rotation)
        if pose != self._pose:  # or a rendered viewport would never settle
            eye, rotation = self._pose = pose
            view = space.region_3d
            view.view_rotation = rotation
            view.view_location = eye + rotation @ Vector((0, 0, -view.view_distance))

    def _borrow(self, space: Any) -> None:
        self._before = {
            (path, name): copy(getattr(_owner(space, path), name))
            for path, names in _BORROWED.items()
            for name in names
        }
        self._locked_to = space.lock_object.name if space.lock_object else ""
        space.lock_object, space.lock_cursor = None, False
        space.show_gizmo = space.overlay.show_overlays = False
        space.lens, space.clip_start, space.clip_end = _LENS, self._visit.nearest, self._visit.furthest
        space.region_3d.view_perspective, space.region_3d.view_distance = "PERSP", self._visit.nearest

    def _give_back(self, space: Any) -> None:
        for (path, name), value in self._before.items():
            setattr(_owner(space, path), name, value)
        space.lock_object = bpy.data.objects.get(self._locked_to)
