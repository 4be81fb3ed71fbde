"""What the panels share."""

import textwrap
from typing import Any

import bpy
from bpy.types import Context, UILayout

from ...core.errors import WallSliceError
from ...core.wording import sentence
from .. import state
from ..operator import lacking

TALL = 1.3
THUMBNAIL_ROWS = 3.2
_POPOVER_UNITS = 14
_LETTER_WIDTH = 6.2  # pixels
_MARGINS, _SHORTEST_LINE = 14, 16  # letters


def message(layout: UILayout, context: Context, text: str, icon: Any = "ERROR", letters: int = 0) -> UILayout:
    """Labels do not wrap by themselves."""
    box = layout.box()
    column = box.column(align=True)
    width = letters or _letters_that_fit(context)
    for number, line in enumerate(textwrap.wrap(sentence(text), width)):
        column.label(text=line, icon="BLANK1" if number else icon)
    return box


def _letters_that_fit(context: Context) -> int:
    pixels = context.region.width / context.preferences.system.ui_scale
    return max(int(pixels / _LETTER_WIDTH) - _MARGINS, _SHORTEST_LINE)


def tool_button(row: UILayout, context: Context, tool: str, text: str, icon: Any) -> None:
    cell = row.row(align=True)
    cell.enabled = context.mode == "OBJECT"
    is_active = state.active_tool(context) == tool
    button = cell.operator("wm.tool_set_by_id", text=text, icon=icon, depress=is_active)
    button.name = "builtin.select_box" if is_active else tool  # a second press puts it down


def tall_row(layout: UILayout) -> UILayout:
    row = layout.row(align=True)
    row.scale_y = TALL
    return row


def beside_thumbnail(layout: UILayout, holder: Any, choice: str) -> UILayout:
    """A picture that opens the others to choose from, and room for three rows."""
    split = layout.split(factor=0.3)
    split.template_icon_view(holder, choice, show_labels=True, scale=THUMBNAIL_ROWS, scale_popup=5)
    return split.column(align=True)


class Panel(bpy.types.Panel):
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "UI"
    needs: tuple[str, ...] = ()
    is_split = True  # into labels and values

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not lacking(cls.needs, context)

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = self.is_split, False
        try:
            self.fill(layout, context)
        except WallSliceError as error:  # data from a newer WallSlice
            message(layout, context, str(error))

    def fill(self, layout: UILayout, context: Context) -> None:
        raise NotImplementedError


class Open(Panel):
    bl_category = "WallSlice"


class Folded(Open):
    bl_options = {"DEFAULT_CLOSED"}


class Popover(Panel):
    bl_region_type = "HEADER"
    bl_ui_units_x = _POPOVER_UNITS
