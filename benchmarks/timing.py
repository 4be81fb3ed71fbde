"""How a row is timed."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
# The work, what it is beside, the least ratio of the baseline's time to ours, the function, and its arguments.
Target = tuple[Any, ...]


def empty_file() -> None:
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)


def timed(work: Callable[[], Any], runs: int = 5, before: Callable[[], Any] = empty_file) -> float:
    """The median, in seconds."""
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)
