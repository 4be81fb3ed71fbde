"""The timer that lets levels follow their files and Text blocks."""

import time
from contextlib import suppress
from typing import Any

import bpy

from ..blender import sources
from ..blender.level import Level
from ..blender.parts import tidy
from ..core.errors import WallSliceError
from . import state

_SECONDS = 0.3


def tick() -> float:
    app: Any = bpy.app
    manager: Any = bpy.context.window_manager
    running = [operator.bl_idname for window in manager.windows for operator in window.modal_operators]
    is_busy = app.is_job_running("RENDER") or any(name.startswith(("WALLSLICE", "TRANSFORM")) for name in running)
    if is_busy:
        return _SECONDS
    started = time.perf_counter()
    tidy()
    levels = Level.all()
    pause = max(_SECONDS, 50 * (time.perf_counter() - started))  # stay unnoticed in a file of many objects
    for level in levels:
        with suppress(WallSliceError, OSError):  # a newer format, or a drive that has gone
            if sources.catch_up(level):
                state.redraw()
    return pause


def attach() -> None:
    bpy.app.timers.register(tick, first_interval=_SECONDS, persistent=True)


def detach() -> None:
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
