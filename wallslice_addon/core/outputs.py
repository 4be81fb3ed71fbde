"""Writing so that an output is whole or absent, and no file of the user's is ever lost.

The work is done in a private folder. Its files are then moved into place, and all the moves are taken back if
one fails. A file that is in the way and not just as we wrote it goes to a folder of kept files.
"""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from .errors import WallSliceError, describe
from .files import file_digest, recording_inputs, write_json
from .formats import Document
from .records import HIDDEN, RECORD_FORMAT, Record, read_record, record_path, records_in, relative
from .wording import and_more

_WORK = "work-"
_ABANDONED = 24 * 3600  # seconds after which a private folder is taken for that of a killed job
_MAX_NAMED = 3
_PACKAGE = Path(__file__).parents[1]
_OUR_FILES = (_PACKAGE, _PACKAGE.parent / "sample_maps")
_HIDDEN_ATTRIBUTE = 2  # of a file on Windows
_serials = count()


@dataclass
class Output:
    folder: Path
    title: str
    stage: Path  # stands for `folder` until the work is done
    previous: Record
    origin: str = ""  # what it stands for; files that stood for something else are kept
    memory: dict[str, Any] = field(default_factory=dict)
    starters: list[Path] = field(default_factory=list)  # in the stage; written only where there is none yet
    shared: set[str] = field(default_factory=set)  # names of files that the folder's other outputs write too
    notes: list[str] = field(default_factory=list)  # the job's are recorded; moving the files into place adds more

    @property
    def file(self) -> Path:
        """Where to write an output that is one file."""
        return self.stage / self.title

    @cached_property
    def others(self) -> list[Record]:
        """Of the folder's other outputs."""
        return [record for record in records_in(self.folder) if record.title != self.title]


@contextmanager
def writing_file(path: Path, order: Document | None = None) -> Iterator[Output]:
    """For one file, and whatever is written beside it."""
    if os.path.isdir(path):  # noqa: PTH112  it does not raise for a name that is too long
        raise WallSliceError(f"{path}: is a folder; name a file")
    with writing(path.parent, path.name, order) as output:
        output.file.touch()  # so that a name which the system refuses fails before the work
        output.file.unlink()
        yield output


@contextmanager
def writing(folder: Path, title: str, order: Document | None = None) -> Iterator[Output]:
    """Entering proves that `folder` can be written, so a bad path fails before the work.

    `title` tells this output from the folder's others. No file that is read meanwhile is ever replaced.
    """
    import shutil  # it would add to the time of `check`

    work = folder.absolute() / HIDDEN / f"{_WORK}{os.getpid()}-{next(_serials)}-{os.urandom(3).hex()}"
    stage, created = work / "new", []
    try:
        created = _make_folders(stage)
        output = Output(folder, title, stage, read_record(record_path(folder, title)))
        with recording_inputs() as inputs:
            yield output
        _Delivery(output, inputs, work).deliver(order)
        created = []
        sweep(folder)
    except OSError as error:
        raise WallSliceError(_explain(error, folder, stage)) from None
    finally:
        shutil.rmtree(work, ignore_errors=True)
        for each in created:
            with suppress(OSError):
                each.rmdir()


def _make_folders(deepest: Path) -> list[Path]:
    """Returns those that were missing, the deepest first."""
    if "\0" in str(deepest):
        raise WallSliceError("a path cannot hold a NUL character")
    missing = [each for each in (deepest, *deepest.parents) if not os.path.lexists(each)]
    try:
        deepest.mkdir(parents=True)
    except OSError:
        for each in missing:
            with suppress(OSError):
                each.rmdir()
        raise
    if sys.platform == "win32":  # where a dot hides nothing
        import ctypes

        for each in (each for each in missing if each.name == HIDDEN):
            ctypes.windll.kernel32.SetFileAttributesW(str(each), _HIDDEN_ATTRIBUTE)
    return missing


def _explain(error: OSError, folder: Path, stage: Path) -> str:
    """Names the file as the user knows it. An error in the middle of writing names none: it was the last one."""
    if not os.path.lexists(stage):
        is_blocked = isinstance(error, FileExistsError | NotADirectoryError)
        return f"{folder}: cannot write here: {'it is a file, not a folder' if is_blocked else error.strerror}"
    written = (each for each in stage.rglob("*") if each.is_file())
    path = Path(os.fsdecode(error.filename)) if error.filename else max(written, key=os.path.getmtime, default=stage)
    if path.is_relative_to(stage):
        return f"{folder / path.relative_to(stage)}: cannot be written: {error.strerror}; nothing was changed"
    return f"{describe(error)}; nothing was written to {folder}"


def sweep(folder: Path, process: int | None = None) -> None:
    """Removes the private folders of a process that has died, or else those that are long abandoned."""
    import shutil

    with suppress(OSError):
        for work in (folder / HIDDEN).glob(f"{_WORK}{process or '*'}-*"):
            if process or time.time() - work.stat().st_mtime > _ABANDONED:
                shutil.rmtree(work, ignore_errors=True)


def refuse_input(output: Path, inputs: Iterable[Path]) -> None:
    if os.path.isfile(output) and any(os.path.exists(each) and output.samefile(each) for each in inputs):  # noqa: PTH110, PTH113
        raise WallSliceError(f"{output}: the output would overwrite an input; write elsewhere")


class _Delivery:
    """Moves one output's files into place."""

    def __init__(self, output: Output, inputs: set[Path], work: Path) -> None:
        self._output, self._inputs, self._work, self._folder = output, inputs, work, output.folder
        self._moves: list[tuple[Path, Path]] = []
        self._kept: list[str] = []
        self._shared: set[str] = set()  # the folder's other outputs that had one of the replaced files

    def deliver(self, order: Document | None) -> None:
        output = self._output
        found = [each for each in output.stage.rglob("*") if each.is_file()]
        # Deepest first, so that a scene never appears before the textures it names.
        found.sort(key=lambda each: (-len(each.parts), each.name == output.title, each))
        staged = {each.relative_to(output.stage).as_posix(): each for each in found}
        starters = {name for name, each in staged.items() if each in output.starters}
        files = {name: file_digest(each) for name, each in staged.items() if name not in starters}
        new = [name for name in staged if name not in starters or not os.path.lexists(self._folder / name)]
        for name in new:
            self._refuse(self._folder / name)
        stale = [name for name in output.previous.files if name not in staged and self._is_stale(name)]
        record = self._write_record(order, files, sorted(starters))
        try:
            for name in stale:
                self._clear(name)
            for name in new:
                self._put(name, staged[name], files.get(name))
            record.replace(record_path(self._folder, output.title))
        except BaseException:
            self._take_back()
            raise
        self._remove_empty_folders(stale)
        self._tell()

    def _refuse(self, target: Path) -> None:
        refuse_input(target, self._inputs)
        blocked = [target] if target.is_dir() else [each for each in target.parents if each.is_file()]
        if blocked:
            raise WallSliceError(f"{blocked[0]}: is in the way of the output; move it or write elsewhere")

    def _is_stale(self, name: str) -> bool:
        path = self._folder / name
        is_needed = any(name in other.files for other in self._output.others) or path.is_symlink()
        return (
            path.is_file() and not is_needed and not any(each.exists() and path.samefile(each) for each in self._inputs)
        )

    def _write_record(self, order: Document | None, files: dict[str, str], starters: list[str]) -> Path:
        theirs = (each for each in self._inputs if not _comes_with_us(each))
        inputs = {relative(each, self._folder): file_digest(each) for each in sorted(theirs)}
        output = self._output
        record = Record(
            output.title,
            order,
            inputs,
            dict(sorted(files.items())),
            output.memory,
            output.origin,
            starters,
            output.notes,
        )
        write_json(self._work / "record", RECORD_FORMAT.stamped(record._asdict()))
        return self._work / "record"

    def _put(self, name: str, source: Path, digest: str | None) -> None:
        target = Path(os.path.realpath(self._folder / name))  # a link stays a link
        if file_digest(target) == digest:
            with suppress(OSError):
                os.utime(target)
            return
        if target.exists():
            self._clear(name)
        self._move(source, target, name)

    def _clear(self, name: str) -> None:
        path = Path(os.path.realpath(self._folder / name))
        digest = file_digest(path)
        output = self._output
        writers = {each.title for each in output.others if each.files.get(name) == digest}
        is_common = bool(writers) and name in output.shared
        if not is_common:
            self._shared |= writers
        if is_common or (output.previous.files.get(name) == digest and output.previous.origin == output.origin):
            self._move(path, self._work / "old" / name, name)
        else:
            self._move(path, self._kept_folder / name, name)
            self._kept.append(name)

    @cached_property
    def _kept_folder(self) -> Path:
        """A new one each time, so that no later run can overwrite what is in it."""
        now = time.strftime("%Y-%m-%d %H.%M.%S")
        for attempt in count(1):
            folder = self._folder / HIDDEN / "kept" / (now if attempt == 1 else f"{now} ({attempt})")
            with suppress(FileExistsError):
                folder.mkdir(parents=True)
                return folder
        raise AssertionError

    def _move(self, source: Path, target: Path, name: str) -> None:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            _rename(source, target)
        except OSError as error:
            hint = " (is it open in another program?)" if isinstance(error, PermissionError) else ""
            raise WallSliceError(
                f"{self._folder / name}: cannot be replaced: {error.strerror}{hint}; nothing was changed"
            ) from None
        self._moves.append((source, target))

    def _take_back(self) -> None:
        for source, target in reversed(self._moves):
            with suppress(OSError):
                _rename(target, source)
        self._remove_empty_folders([relative(target, self._folder) for _, target in self._moves])

    def _remove_empty_folders(self, names: list[str]) -> None:
        for name in names:
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):
                    (self._folder / parent).rmdir()

    def _tell(self) -> None:
        if self._kept:
            names = ", ".join(self._kept[:_MAX_NAMED]) + and_more(len(self._kept), _MAX_NAMED)
            self._output.notes.append(
                f"moved {names} to {self._kept_folder}: not what this job last wrote there from the same source"
            )
        self._output.notes += [f'this replaces files of "{title}" in the same folder' for title in sorted(self._shared)]


def _comes_with_us(path: Path) -> bool:
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in _OUR_FILES)


def _rename(source: Path, target: Path) -> None:
    import shutil

    if source.stat().st_dev == target.parent.stat().st_dev:
        source.rename(target)
    else:  # a link to another disk
        shutil.move(source, target)
