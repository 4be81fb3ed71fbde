"""What the Paint and Select Region tools remember. It is in the scene, so undo brings it back."""

from typing import Any, cast

import bpy
from bpy.types import Context, PropertyGroup

from ...blender.levels.level import Level
from ...maps.regions import middle_of
from ...maps.strokes import NO_SYMMETRY, Symmetry
from ...maps.tilemap import Region
from .. import state
from ..fields import bpy_props

PAINT_TOOL, REGION_TOOL, SLICE_TOOL = "wallslice.paint_tool", "wallslice.region_tool", "wallslice.slice_tool"
_AIMS = (
    ("auto", "By Brush", "Doors, windows and erasing land on the wall under the cursor; other brushes on the floor"),
    ("floor", "Through Walls", "Every brush lands on the floor, even behind a wall"),
    ("walls", "On Walls", "Every brush lands on the wall under the cursor, if there is one"),
)
_LEAVES = (
    ("auto", "Surroundings", "A room leaves empty space, and what stood in a room leaves its floor"),
    ("void", "Empty Space", ""),
    ("floor", "Floor", ""),
    ("wall", "Wall", ""),
)


def of(context: Context) -> Any:
    return cast(Any, context.scene).wallslice_tools


def axes(context: Context, level: Level) -> tuple[float, float]:
    """The column and the row of the mirrors. Until they are set for this level, they cross in its middle."""
    settings = of(context)
    col, row = settings.stored_axes if settings.axes_level == level.name else middle_of(level.region)
    return float(col), float(row)


def set_axes(context: Context, level: Level, lines: tuple[float, float]) -> None:
    """To the nearest edge or middle of a cell."""
    of(context).axes_level, of(context).stored_axes = level.name, [round(2 * line) / 2 for line in lines]


def symmetry(context: Context, level: Level | None) -> Symmetry:
    if not level:
        return NO_SYMMETRY
    settings, (col, row) = of(context), axes(context, level)
    return Symmetry(col if settings.mirror_east_west else None, row if settings.mirror_north_south else None)


def selection(context: Context) -> Region | None:
    """It counts only while it is shown, which is while its tool is in hand."""
    settings, level = of(context), state.active_level(context)
    is_shown = bpy.app.background or state.active_tool(context) == REGION_TOOL
    if not (is_shown and level and settings.selection_level == level.name):
        return None
    return Region(*settings.selection)


def select(context: Context, level: Level, region: Region | None) -> None:
    of(context).selection_level, of(context).selection = (level.name, region) if region else ("", (0, 0, 0, 0))
    state.settings_of(context.scene).last_level = level.name


def _get_axes(self: PropertyGroup) -> tuple[float, float]:
    level = state.active_level(bpy.context)
    return axes(bpy.context, level) if level else (0, 0)


def _set_axes(self: PropertyGroup, lines: tuple[float, float]) -> None:
    if level := state.active_level(bpy.context):
        set_axes(bpy.context, level, lines)


def _redraw(self: PropertyGroup, context: Context) -> None:
    state.redraw()


def _mirror(name: str, description: str) -> Any:
    return bpy_props.BoolProperty(name=name, description=description, update=_redraw, options=set())


class ToolSettings(PropertyGroup):
    __annotations__ = {
        "mirror_east_west": _mirror("Mirror East-West", "Repeat each stroke east or west of the mirror line"),
        "mirror_north_south": _mirror("Mirror North-South", "Repeat each stroke north or south of the mirror line"),
        "axes": bpy_props.FloatVectorProperty(
            name="Mirror Lines",
            description="The column and the row at which strokes are mirrored; a half is the middle of a cell",
            size=2,
            step=50,
            precision=1,
            get=_get_axes,
            set=_set_axes,
            update=_redraw,
            options=set(),
        ),
        "stored_axes": bpy_props.FloatVectorProperty(size=2, options={"HIDDEN"}),
        "axes_level": bpy_props.StringProperty(options={"HIDDEN"}),
        "aim": bpy_props.EnumProperty(name="Aim", description="Where the brush lands", items=_AIMS, options=set()),
        "leave": bpy_props.EnumProperty(
            name="Leave", description="What is left where the region was", items=_LEAVES, options=set()
        ),
        "selection": bpy_props.IntVectorProperty(size=4, options={"HIDDEN"}),
        "selection_level": bpy_props.StringProperty(options={"HIDDEN"}),
    }


def attach() -> None:
    cast(Any, bpy.types.Scene).wallslice_tools = bpy_props.PointerProperty(type=ToolSettings)


def detach() -> None:
    del cast(Any, bpy.types.Scene).wallslice_tools
