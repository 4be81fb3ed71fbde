"""The keys of the tool in hand, in the status bar. By itself that shows only the mouse's buttons."""

from typing import Any

import bpy
from bpy.types import Context, Header

from .. import state
from ..operators.brushes import SHAPE_KEYS
from . import tool_settings

_PAINT = (
    *((f"{number} {shape.title()}", ()) for number, shape in enumerate(SHAPE_KEYS, 1)),
    ("Erase", ("EVENT_CTRL",)),
    ("Pick Brush", ("EVENT_E",)),
    ("Mirror", ("EVENT_Y",)),
)
_REGION = (
    ("Move", ("EVENT_G",)),
    ("Copy", ("EVENT_CTRL", "MOUSE_LMB_DRAG")),
    ("Turn", ("EVENT_R",)),
    ("Mirror", ("EVENT_F",)),
    ("Delete", ("EVENT_X",)),
    ("Deselect", ("EVENT_ESC",)),
)


def _draw(header: Header, context: Context) -> None:
    tool = state.active_tool(context)
    is_painting = tool == tool_settings.PAINT_TOOL
    if not (is_painting or (tool == tool_settings.REGION_TOOL and tool_settings.selection(context))):
        return
    if state.is_dragging():  # the drag has its own
        return
    for text, keys in _PAINT if is_painting else _REGION:
        row: Any = header.layout.row(align=True)
        for key in keys:
            cell = row.row()
            cell.ui_units_x = 1.6 if key in ("EVENT_CTRL", "EVENT_ESC") else 1  # these are drawn wider
            cell.label(icon=key)
        row.label(text=text)


def attach() -> None:
    bpy.types.STATUSBAR_HT_header.prepend(_draw)


def detach() -> None:
    bpy.types.STATUSBAR_HT_header.remove(_draw)
