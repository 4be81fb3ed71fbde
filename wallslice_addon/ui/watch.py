"""The timer that lets levels follow their maps and image files. It only looks at sources."""

import time
from contextlib import suppress

import bpy

from ..blender.levels import sources
from ..blender.levels.level import Level
from ..core.errors import WallSliceError
from . import state

_SECONDS = 0.3
_PAUSE_PER_WORK = 50


def tick() -> float:
    if state.is_dragging() or bpy.app.is_job_running("RENDER"):  # type: ignore[func-returns-value]
        return _SECONDS
    started = time.perf_counter()
    levels = Level.all()
    pause = max(_SECONDS, _PAUSE_PER_WORK * (time.perf_counter() - started))  # stay unnoticed in a file of many objects
    for level in levels:
        with suppress(WallSliceError, OSError):  # a kit of a newer format, or a drive that has gone
            if sources.catch_up(level) | sources.catch_up_with_images(level):
                state.redraw()
    return pause


def attach() -> None:
    bpy.app.timers.register(tick, first_interval=_SECONDS, persistent=True)


def detach() -> None:
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
