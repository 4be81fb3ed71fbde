"""Runs a parsed command."""

import json
import sys
from collections.abc import Sequence

from .. import api
from ..core.wording import for_terminal
from .arguments import Command


def execute(command: Command, launcher: Sequence[str], owns_blender: bool) -> int:
    if command.verb == "check":
        from .summary import describe

        report = api.check(command.flags.map, **command.options)
        print(json.dumps(report.as_dict()) if command.flags.json else for_terminal(describe(report)))
        return 0

    from .jobs import list_jobs
    from .worker import do

    flags = command.flags
    jobs, is_batch = list_jobs(command)
    if is_batch or flags.resume or flags.report or flags.contact_sheet:
        from .batch import run_batch

        workers = 1 if command.options.get("tileset") else flags.jobs  # each level adds to what the last one wrote
        return run_batch(jobs, launcher, workers, flags.resume, flags.report, flags.contact_sheet)
    for note in do(jobs[0], owns_blender):
        print(for_terminal(f"note: {note}"), file=sys.stderr)
    print(for_terminal(f"wrote {jobs[0].output}"))
    return 0
