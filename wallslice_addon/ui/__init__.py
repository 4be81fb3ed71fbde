"""Operators, panels and tools: properties in, one call, a report out. This is the one list of what is registered."""

import atexit
from typing import Any

import bpy

from ..blender.levels import events
from . import icons, menus, panels, properties, watch
from .operators import (
    bake,
    brushes,
    export,
    generate,
    kits,
    levels,
    props,
    stage,
    walk,
)
from .tools import guides, hints, marker_labels, overlay, paint, region_tool, slice_tool, tool_settings

_CLASSES: tuple[Any, ...] = (
    *properties.CLASSES,
    *levels.CLASSES,
    *kits.CLASSES,
    *props.CLASSES,
    *bake.CLASSES,
    export.ExportLevel,
    generate.GenerateLevel,
    stage.Stage,
    walk.Walk,
    export.ExportAgain,
    tool_settings.ToolSettings,
    paint.Paint,
    *brushes.CLASSES,
    *region_tool.CLASSES,
    *slice_tool.CLASSES,
    *menus.CLASSES,
    *panels.CLASSES,
)
_TOOLS: tuple[Any, ...] = (paint.PaintTool, region_tool.RegionTool, slice_tool.SliceTool)
# Each has `attach` and `detach`.
_HOOKS = (events, icons, properties, menus, overlay, marker_labels, watch, bake, tool_settings, guides, hints)
_commands: list[Any] = []


def register() -> None:
    if hasattr(bpy.types.Scene, "wallslice"):
        return
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for hooks in _HOOKS:
        hooks.attach()
    if not bpy.app.background:
        for tool in _TOOLS:
            bpy.utils.register_tool(tool, separator=tool is _TOOLS[0])
    utils: Any = bpy.utils
    _commands.append(utils.register_cli_command("wallslice", _command_line))
    if not bpy.app.binary_path:  # the bpy module can hang at exit while classes are registered
        atexit.register(unregister)


def unregister() -> None:
    if not _commands:
        return
    atexit.unregister(unregister)
    bpy.utils.unregister_cli_command(_commands.pop())
    if not bpy.app.background:
        for tool in reversed(_TOOLS):
            bpy.utils.unregister_tool(tool)
    for hooks in reversed(_HOOKS):
        hooks.detach()
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)


def _command_line(argv: list[str]) -> int:
    from ..cli import run

    run(argv, launcher=[bpy.app.binary_path, "--command", "wallslice"])
