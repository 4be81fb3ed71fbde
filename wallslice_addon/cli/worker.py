"""Does a job, for a single command or as one process of a batch."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from .. import api
from ..core.errors import WallSliceError
from .arguments import as_typed
from .jobs import Job

REPLY = "\x1ewallslice "  # opens a worker's answer, among whatever Blender prints as it starts


def do(job: Job, owns_blender: bool) -> tuple[str, ...]:
    """Does a job in this process, and returns its notes."""
    with _silenced():
        closing = {"may_close_file": owns_blender} if job.verb == "build" else {}
        sources = [job.source] if job.source else []
        return getattr(api, job.verb)(*sources, output=job.output, **job.options, **closing).notes


@cache
def _null() -> TextIO:
    """Never closed, because the exporters' loggers keep the stream that they first saw."""
    return Path(os.devnull).open("w", encoding="utf-8")


@contextmanager
def _silenced() -> Iterator[None]:
    """Hides Blender's chatter, most of which does not pass through Python."""
    with ExitStack() as stack:
        null = _null()
        for stream, number in ((sys.stdout, 1), (sys.stderr, 2)):
            stream.flush()
            saved = os.dup(number)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, number)
            stack.callback(stream.flush)
            os.dup2(null.fileno(), number)
        stack.enter_context(redirect_stdout(null))
        stack.enter_context(redirect_stderr(null))
        yield


def serve() -> None:
    """A batch's worker: a job in and its outcome out, a line each, until the input ends."""
    for line in sys.stdin:
        job = Job(*json.loads(line))
        try:
            outcome: dict[str, Any] = {"notes": do(job, owns_blender=True)}
        except WallSliceError as error:
            outcome = {"error": as_typed(error, job.verb)}
        except Exception as error:
            outcome = {"error": f"unexpected {type(error).__name__}: {error}"}
        print(f"\n{REPLY}{json.dumps(outcome)}", flush=True)
