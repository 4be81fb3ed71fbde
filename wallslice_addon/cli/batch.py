"""Runs many jobs in worker processes, each of which starts Blender once."""

import asyncio
import json
import os
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..core.errors import WallSliceError
from ..core.files import STAGING, file_name, staged_file, write_json
from ..core.formats import Format
from ..maps.legend import legend_beside
from ..maps.reader import map_path
from . import WORKER
from .jobs import REPLY, Job

_BAR = 30
REPORT_FORMAT = Format()


class _Log:
    """A progress bar on a terminal, and plain lines anywhere else."""

    def __init__(self, jobs: list[Job]) -> None:
        self.outcomes = [{"input": job.title, "output": job.output, "status": "not run"} for job in jobs]
        self._done = 0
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
            print(
                f"{count} failed {outcome['input']}: {details['error'].removeprefix(outcome['input'] + ': ')}",
                file=sys.stderr,
            )
        elif not self._is_terminal:
            print(f"{count} {'wrote' if status == 'done' else status} {outcome['output']}", flush=True)
        for note in details.get("notes", ()):
            print(f"note: {outcome['input']}: {note}", file=sys.stderr)
        if self._is_terminal and self._done < total:
            print(f"{'█' * (_BAR * self._done // total):░<{_BAR}} {count}", end="", file=sys.stderr, flush=True)


def run_batch(jobs: list[Job], launcher: Sequence[str], workers: int, resume: bool, report: str | None) -> int:
    log, started = _Log(jobs), time.perf_counter()
    if report:
        _write_report(Path(report), log)  # a bad path should not wait for the end of the night
    waiting = []
    for index, job in enumerate(jobs):
        if resume and _is_finished(job):
            log.add(index, "skipped")
        else:
            waiting.append((index, job))
            if resume:
                _sweep(job)

    async def work() -> None:
        queue = iter(waiting)
        async with asyncio.TaskGroup() as group:
            for _ in range(min(workers, len(waiting))):
                group.create_task(_keep_worker(queue, launcher, log))

    try:
        asyncio.run(work())
    finally:
        counts = Counter(outcome["status"] for outcome in log.outcomes)
        summary = ", ".join(
            f"{counts[name]} {name}" for name in ("done", "skipped", "failed", "not run") if counts[name]
        )
        print(f"{summary} in {time.perf_counter() - started:.1f} s")
        for outcome in (outcome for outcome in log.outcomes if outcome["status"] == "failed"):
            print(f"  failed: {outcome['input']}")
        if report:
            _write_report(Path(report), log)
    return 1 if counts["failed"] else 0


async def _keep_worker(queue: Iterator[tuple[int, Job]], launcher: Sequence[str], log: _Log) -> None:
    """Feeds one worker until the queue is empty, and starts another if it dies."""
    pipe, worker, job = asyncio.subprocess.PIPE, None, None
    try:
        for index, job in queue:
            started = time.perf_counter()
            worker = worker or await asyncio.create_subprocess_exec(
                *launcher,
                WORKER,
                stdin=pipe,
                stdout=pipe,
                stderr=asyncio.subprocess.DEVNULL,
                limit=2**24,
                env=_environment(),
            )
            outcome = await _ask(worker, job)
            if outcome is None:
                outcome, worker = {"error": f"Blender crashed (exit status {await worker.wait()})"}, None
                _sweep(job)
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
            _sweep(job)
        raise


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


def _leftovers(job: Job) -> list[Path]:
    """The private folders that a killed job leaves: inside a folder that it writes, or beside a file."""
    output = Path(job.output)
    return [*output.glob(f"{STAGING}{file_name('')}.*"), *output.parent.glob(f"{STAGING}{file_name(output.name)}.*")]


def _sweep(job: Job) -> None:
    for folder in _leftovers(job):
        shutil.rmtree(folder, ignore_errors=True)


def _is_finished(job: Job) -> bool:
    output = Path(job.output)
    written = [path for path in (output, *output.rglob("*")) if path.is_file()]
    try:
        inputs = [map_path(job.source), legend_beside(map_path(job.source))] if job.source else []
    except WallSliceError:  # the job will report it
        return False
    newest = max((path.stat().st_mtime_ns for path in inputs if path.exists()), default=0)
    return not _leftovers(job) and any(path.stat().st_mtime_ns >= newest for path in written)


def _write_report(path: Path, log: _Log) -> None:
    with staged_file(path) as stage:
        write_json(stage, REPORT_FORMAT.stamped({"jobs": log.outcomes}))
