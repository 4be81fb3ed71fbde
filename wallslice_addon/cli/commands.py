"""Runs a parsed command."""

import json
import sys
from collections.abc import Sequence

from .. import api
from .arguments import Command


def execute(command: Command, launcher: Sequence[str], owns_blender: bool) -> int:
    if command.verb == "check":
        from .picture import describe

        report = api.check(command.flags.map, **command.options)
        print(json.dumps(report.as_dict()) if command.flags.json else describe(report))
        return 0

    from .jobs import do, list_jobs

    flags = command.flags
    try:
        jobs, is_batch = list_jobs(command)
    except ValueError as error:
        print(f"wallslice {command.verb}: error: {error}", file=sys.stderr)
        return 2
    if is_batch or flags.resume or flags.report:
        from .batch import run_batch

        return run_batch(jobs, launcher, flags.jobs, flags.resume, flags.report)
    for note in do(jobs[0], owns_blender):
        print(f"note: {note}", file=sys.stderr)
    print(f"wrote {jobs[0].output}")
    return 0
