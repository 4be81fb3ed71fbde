"""Rows of the benchmarks that time outputs. Each function gives our time and the baseline's, in seconds."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import inputs
from timing import ROOT, Target, timed

from wallslice_addon import api

FIRST_VERSION = "e0ea9de"
_MOST_BYTES = 20_000_000
_TIMED_RENDER = """
import os, time
from wallslice_addon import api
api.render("caves32.txt", "first.png", resolution=16)
start = time.perf_counter()
api.render("caves32.txt", "render.png")
with open("seconds.txt", "w") as file:
    file.write(str(time.perf_counter() - start))
os._exit(0)
"""


def modelled_to_glb() -> tuple[float, float]:
    """160 x 160 noise in `brick`, beside linked objects and Blender's exporter."""
    import baselines

    path, walls = inputs.write_map("noise", 160), inputs.walls_of("noise", 160)
    ours = timed(lambda: api.build(path, "ours.glb", style="brick"), 3)
    assert Path("ours.glb").stat().st_size < _MOST_BYTES
    return ours, timed(lambda: baselines.linked_objects_to_glb(walls), 1)


def _with_colours(times: int) -> tuple[Path, dict[str, Any]]:
    colors = [{"color": [n % 360, 20 + n // 360, 0, 0], "cells": [[n % 64, n // 64]]} for n in range(250 * times)]
    path = Path(f"colours{times}.json")
    path.write_text(json.dumps({"tiles": ["#" * 64] * 64, "colors": colors}))
    return path, {}


def _with_markers(times: int) -> tuple[Path, dict[str, Any]]:
    rows = ["#" * 32, *["abcdefgh" * 4] * (32 * times)]
    path = Path(f"markers{times}.json")
    path.write_text(json.dumps({"legend": {"#": "wall"}, "tiles": rows}))
    return path, {}


def _noise(times: int) -> Path:
    return inputs.write_map("noise", round(64 * times**0.5))


# Each gives a map with so many times the least number of things, and the options that go with it.
GROWING: dict[str, Callable[[int], tuple[Path, dict[str, Any]]]] = {
    "cell colours": _with_colours,
    "markers": _with_markers,
    "instances": lambda times: (_noise(times), {"instances": True}),
    "lightmapped chunks": lambda times: (_noise(times), {"chunk": 4, "lightmap": True}),
}


def four_times(things: str, output: str = "ours.glb") -> tuple[float, float]:
    """Four times as many of one of `GROWING`, beside the least number. An `output` without a suffix is an engine."""

    def seconds(times: int) -> float:
        path, options = GROWING[things](times)
        if Path(output).suffix:
            return timed(lambda: api.build(path, output, **options), 3)
        return timed(lambda: api.export(path, f"{output}{times}", output, **options), 3)

    return seconds(4), seconds(1)


def has_history() -> bool:
    """Whether `default_render` can be run."""
    call = ["git", "-C", str(ROOT), "cat-file", "-e", FIRST_VERSION]
    return bool(shutil.which("git")) and subprocess.run(call, capture_output=True, check=False).returncode == 0


def default_render() -> tuple[float, float]:
    """Of a plain level, beside version 1.0."""
    inputs.write_map("caves", 32)
    archive = Path("first.tar").absolute()
    subprocess.run(["git", "-C", str(ROOT), "archive", "-o", str(archive), FIRST_VERSION], check=True)
    shutil.unpack_archive(archive, "first")
    return _render_seconds(ROOT), _render_seconds(Path("first").absolute())


def _render_seconds(source: Path) -> float:
    """With the package in this folder. A tiny render comes first, so that loading Blender is left out."""
    script = f"import sys; sys.path.insert(0, {str(source)!r})\n{_TIMED_RENDER}"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    return float(Path("seconds.txt").read_text())


def targets() -> list[Target]:
    rows: list[Target] = [
        ("160×160 noise to .glb, modelled `brick`", "Linked objects, exported", 10, modelled_to_glb),
        *((f"4× the {things} to .glb", "Our own, with a quarter", 1 / 5, four_times, things) for things in GROWING),
    ]
    if has_history():
        rows.append(("Default `render` of a plain level", "Version 1.0", 3, default_render))
    return rows
