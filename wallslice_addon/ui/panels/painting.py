"""The tools, the brushes, and all that a brush paints."""

from bpy.types import Context, UILayout

from ...maps.kinds import KINDS
from .. import menus, state
from ..fields import draw_fields
from ..operator import the_level
from ..operators import levels
from ..tools import paint, region_tool
from ..tools.paint import PaintTool
from .base import Open, Popover, beside_thumbnail, tall_row, tool_button

_COLUMNS, _ROWS = 3, 4  # of brushes; further ones are behind the thumbnail


class BrushPopover(Popover):
    """All that this brush paints: style, colour, height, prop and light"""

    bl_idname, bl_label = "WALLSLICE_PT_brush", "Brush Settings"
    needs = ("level",)

    def fill(self, layout: UILayout, context: Context) -> None:
        tile = state.settings_of(the_level(context).root).tile
        layout.label(text=f"Changes every tile of {tile.name or tile.kind}", icon="INFO")
        draw_fields(layout.column(align=True), tile, "name", "kind", *KINDS[tile.kind].settings)
        if tile.kind == "wall" and tile.overlay != "none":
            layout.prop(tile, "overlay_color")
        layout.separator()
        layout.prop(tile, "glyph")


class PaintPanel(Open):
    bl_idname, bl_label = "WALLSLICE_PT_paint", "Paint"
    needs = ("level",)
    is_split = False

    def fill(self, layout: UILayout, context: Context) -> None:
        column = layout.column(align=True)
        tools = tall_row(column)
        tool_button(tools, context, PaintTool.bl_idname, "Paint", "BRUSH_DATA")
        tool_button(tools, context, region_tool.RegionTool.bl_idname, "Select", "SELECT_SET")
        paint.draw_options(column, context)
        region_tool.draw_buttons(column, context)
        self._brushes(layout.column(align=True), context)
        self._brush(layout, context)

    def _brushes(self, layout: UILayout, context: Context) -> None:
        level = the_level(context)
        glyphs = [tile.glyph for tile in state.brushes(level)]
        for start in range(0, _COLUMNS * _ROWS, _COLUMNS):
            row = layout.split(align=True)
            for number in range(start, start + _COLUMNS):
                if number < len(glyphs):
                    row.prop_enum(state.settings_of(level.root), "brush", glyphs[number])
                else:
                    row.label()

    def _brush(self, layout: UILayout, context: Context) -> None:
        settings = state.settings_of(the_level(context).root)
        column, tile = beside_thumbnail(layout, settings, "brush"), settings.tile
        row = column.row(align=True)
        row.prop(tile, "name", text="", placeholder=tile.kind.title())
        row.menu(menus.BrushMenu.bl_idname, text="", icon="ADD")
        row.operator(levels.RemoveTile.bl_idname, text="", icon="REMOVE")
        applies = KINDS[tile.kind].settings
        if "height" in applies:
            draw_fields(column, tile, "height")
        elif "prop" in applies:
            column.prop(tile, "prop", text="", icon="OUTLINER_OB_LIGHT", placeholder="No prop")
        elif "open" in applies:
            column.prop(tile, "open", toggle=True)
        elif "style" in applies:
            column.prop(tile, "style", text="", icon="MOD_BEVEL", placeholder="The level's style")
        else:
            column.label(text="Paints nothing")
        column.popover(BrushPopover.bl_idname)


CLASSES = (BrushPopover, PaintPanel)
