"""Runs many jobs in worker processes, each of which starts Blender once."""

import asyncio
import json
import os
import signal
import sys
import time
from asyncio.subprocess import DEVNULL, PIPE
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from ..core.errors import describe
from ..core.files import write_json
from ..core.formats import Format
from ..core.outputs import sweep, writing_file
from ..core.wording import for_terminal
from . import WORKER
from .jobs import Job, contact_sheet_job
from .worker import REPLY

_BAR = 30
_PAUSE = 1  # seconds
REPORT_FORMAT = Format()


def _say(text: str, stream: TextIO | None = None) -> None:
    print(for_terminal(text), file=stream, flush=True)


class _Log:
    """A progress bar on a terminal, and plain lines anywhere else."""

    def __init__(self, jobs: list[Job]) -> None:
        self.outcomes = [{"input": job.title, "output": job.output, "status": "not run"} for job in jobs]
        self._jobs, self._done = jobs, 0
        self._is_terminal = sys.stderr.isatty()

    def add(self, index: int, status: str, **details: Any) -> None:
        outcome = self.outcomes[index]
        outcome |= {"status": status, **details}
        self._done += 1
        total = len(self.outcomes)
        count = f"[{self._done:>{len(str(total))}}/{total}]"
        if self._is_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        if status == "failed":
            cause = details["error"].removeprefix(f"{self._jobs[index].source}: ")
            _say(f"{count} failed {outcome['input']}: {cause}", sys.stderr)
        elif not self._is_terminal:
            _say(f"{count} {'wrote' if status == 'done' else status} {outcome['output']}")
        for note in details.get("notes", ()):
            _say(f"note: {outcome['input']}: {note}", sys.stderr)
        if self._is_terminal and self._done < total:
            print(f"{'█' * (_BAR * self._done // total):░<{_BAR}} {count}", end="", file=sys.stderr, flush=True)


def _as_interrupt(number: int, frame: object) -> None:
    """A scheduler or a shutdown ends a batch as Ctrl-C does, with a true report."""
    signal.raise_signal(signal.SIGINT)


def run_batch(
    jobs: list[Job], launcher: Sequence[str], workers: int, resume: bool, report: str | None, sheet: str | None
) -> int:
    log, started = _Log([*jobs, contact_sheet_job(jobs, sheet)] if sheet else jobs), time.perf_counter()
    if report:
        _write_report(Path(report), log)  # a bad path should not wait for the end of the night

    async def work(numbered: Iterable[tuple[int, Job]]) -> None:
        waiting = []
        for index, job in numbered:
            if resume and (record := job.order().current_record()):
                log.add(index, "skipped", notes=record.notes)
            else:
                waiting.append((index, job))
        queue = iter(waiting)
        async with asyncio.TaskGroup() as group:
            for _ in range(min(workers, len(waiting))):
                group.create_task(_keep_worker(queue, launcher, log))

    usual_handler = signal.signal(signal.SIGTERM, _as_interrupt)
    try:
        asyncio.run(work(enumerate(jobs)))
        # A failed job may have left an older picture, which must not pass for a new one.
        made = [job for job, outcome in zip(jobs, log.outcomes) if outcome["status"] != "failed"]
        if sheet and made:
            asyncio.run(work([(len(jobs), contact_sheet_job(made, sheet))]))
    finally:
        signal.signal(signal.SIGTERM, usual_handler)
        counts = Counter(outcome["status"] for outcome in log.outcomes)
        summary = ", ".join(
            f"{counts[name]} {name}" for name in ("done", "skipped", "failed", "not run") if counts[name]
        )
        print(f"{summary} in {time.perf_counter() - started:.1f} s")
        for outcome in (outcome for outcome in log.outcomes if outcome["status"] == "failed"):
            _say(f"  failed: {outcome['input']}")
        if report:
            _write_report(Path(report), log)
    return 1 if counts["failed"] else 0


async def _keep_worker(queue: Iterator[tuple[int, Job]], launcher: Sequence[str], log: _Log) -> None:
    """Feeds one worker until the queue is empty, and starts another if it dies."""
    worker, job = None, None
    try:
        for index, job in queue:
            started = time.perf_counter()
            try:
                worker = worker or await _start_worker(launcher)
            except OSError as error:
                log.add(index, "failed", error=f"Blender could not be started: {describe(error)}")
                continue
            outcome = await _ask(worker, job)
            if outcome is None:
                outcome = {"error": f"Blender crashed (exit status {await worker.wait()})"}
                sweep(job.order().folder, worker.pid)
                worker = None
            log.add(
                index,
                "failed" if "error" in outcome else "done",
                seconds=round(time.perf_counter() - started, 3),
                **outcome,
            )
        if worker and worker.stdin:
            worker.stdin.close()
            await worker.wait()
    except asyncio.CancelledError:
        if worker and job:
            with suppress(ProcessLookupError):
                worker.kill()
            await worker.wait()
            sweep(job.order().folder, worker.pid)
        raise


async def _start_worker(launcher: Sequence[str]) -> asyncio.subprocess.Process:
    """A system that is short of memory for a moment gets a second chance."""
    streams: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": DEVNULL, "limit": 2**24}
    start = partial(asyncio.create_subprocess_exec, *launcher, WORKER, **streams, env=_environment())
    with suppress(OSError):
        return await start()
    await asyncio.sleep(_PAUSE)
    return await start()


def _environment() -> dict[str, str]:
    """A worker must find this very package, even if it is not installed."""
    folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}


async def _ask(worker: asyncio.subprocess.Process, job: Job) -> dict[str, Any] | None:
    assert worker.stdin and worker.stdout
    worker.stdin.write(json.dumps(job).encode() + b"\n")
    async for line in worker.stdout:
        if line.startswith(REPLY.encode()):
            return json.loads(line[len(REPLY) :])
    return None


def _write_report(path: Path, log: _Log) -> None:
    with writing_file(path) as written:
        write_json(written.file, REPORT_FORMAT.stamped({"jobs": log.outcomes}))
    for note in written.notes:
        _say(f"note: {note}", sys.stderr)
