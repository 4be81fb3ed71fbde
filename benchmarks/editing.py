"""Times building and editing in the open file. Each row's function gives our time and the baseline's, in seconds."""

import json
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import inputs
import numpy as np
from timing import Target, empty_file, timed

from wallslice_addon import api

_MARKER_GLYPHS = "abcdefgh"


def _evaluated(work: Callable[[], Any], runs: int, before: Callable[[], Any] = lambda: None) -> float:
    """The median time of the work and of the scene's evaluation after it."""
    import bpy

    return timed(lambda: (work(), bpy.context.view_layer.update()), runs, before)


def _import_time(path: Path, runs: int = 3, **options: Any) -> float:
    return _evaluated(lambda: api.import_map(path, **options), runs, before=empty_file)


def _colours_time(colours: int) -> float:
    cells = [{"color": [n % 360, 20 + n // 360, 0, 0], "cells": [[n % 64, n // 64]]} for n in range(colours)]
    path = Path("colours.json")
    path.write_text(json.dumps({"tiles": ["#" * 64] * 64, "colors": cells}))
    return _import_time(path)


def _markers_time(side: int) -> float:
    rows = ["".join(_MARKER_GLYPHS[(col + row) % 8] for col in range(side)) for row in range(side)]
    path = Path("markers.json")
    path.write_text(json.dumps({"legend": {"#": "wall"}, "tiles": ["#" * side, *rows]}))
    return _import_time(path, runs=5)


def _dab_time(style: str, size: int, assist: bool, is_busy: bool) -> float:
    """Each dab turns a floor into a wall, anywhere on the map."""
    empty_file()
    path = inputs.write_busy_map(size) if is_busy else inputs.write_map("caves", size)
    level = api.import_map(path, style=style).level
    rows, cols = (~inputs.walls_of("caves", size)).nonzero()
    floors = iter(np.random.default_rng(size).permutation(np.stack([cols, rows], 1)).tolist())
    return _evaluated(lambda: api.paint(level, "#", [next(floors)], assist=assist), 21)


def _slice_time(style: str) -> float:
    empty_file()
    level, slices = api.import_map("sample:dungeon", style=style).level, count(0.2, 0.003)
    return _evaluated(lambda: api.change_style(level.kits[""], slice=next(slices)), 9)


def colours() -> tuple[float, float]:
    return _colours_time(1000), _colours_time(250)


def markers() -> tuple[float, float]:
    return _markers_time(64), _markers_time(32)


def dab(style: str, assist: bool = False, is_busy: bool = False) -> tuple[float, float]:
    """With `assist`, it is the call that the brush makes in the window."""
    return _dab_time(style, 1024, assist, is_busy), _dab_time(style, 64, assist, is_busy)


def build(style: str, dress: bool) -> tuple[float, float]:
    """The median leaves out the first build of a process, which also models the style's pieces."""
    import baselines

    ours = _import_time(inputs.write_map("caves", 256), runs=5, style=style, dress=dress)
    return ours, _evaluated(lambda: baselines.linked_objects(inputs.walls_of("caves", 256)), 1, before=empty_file)


def slice_step(style: str) -> tuple[float, float]:
    return _slice_time(style), _slice_time("blocks")


TARGETS: list[Target] = [
    ("Build 256×256 caves, plain", "One linked object a cell", 300, build, "blocks", False),
    ("Build 256×256 caves, `brick`, dressed", "One linked object a cell", 100, build, "brick", True),
    *((f"A dab on 1024×1024, `{style}`", "A dab on 64×64", 1 / 4, dab, style) for style in ("blocks", "brick")),
    ("A dab on 1024×1024, as the brush makes it", "A dab on 64×64", 1 / 4, dab, "blocks", True),
    ("The same with heights, doors and markers", "A dab on 64×64", 1 / 4, dab, "blocks", True, True),
    *(
        (f"A step of the slice, `{style}`", "`blocks`", 1 / 5, slice_step, style)
        for style in ("brick", "rock", "garden")
    ),
    ("Import 1,000 cell colours", "250 colours", 1 / 5, colours),
    ("Import 4,096 markers", "1,024 markers", 1 / 5, markers),
]
