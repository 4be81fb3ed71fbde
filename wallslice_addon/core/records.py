"""What we have written into a folder, and from what.

Each output has a small file of its own in the folder's hidden `.wallslice`, so that the workers of a batch or
a render farm never write to the same one. All paths in it are relative, so the folder can be moved.
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from .errors import WallSliceError
from .files import file_digest, file_name
from .formats import Document, Format

HIDDEN = ".wallslice"
RECORD_FORMAT = Format()


class Record(NamedTuple):
    title: str = ""  # which of the folder's outputs it is
    order: Document | None = None  # the verb, map and options, if they are enough to make it again
    inputs: dict[str, str] = {}  # digests by path; empty for a file that was looked for and not found
    files: dict[str, str] = {}
    memory: dict[str, Any] = {}  # names that must be the same next time
    origin: str = ""
    starters: list[str] = []  # files that are the user's once they are written
    notes: list[str] = []  # what the user was told of it

    def is_current(self, folder: Path, order: Document | None) -> bool:
        """Whether making it again would change nothing."""
        is_same = order is not None and self.order == order
        return (
            is_same
            and all(file_digest(folder / path) == digest for path, digest in (self.inputs | self.files).items())
            and all((folder / name).exists() for name in self.starters)
        )


def record_path(folder: Path, title: str) -> Path:
    return folder / HIDDEN / f"{file_name(title, limit=32)} {zlib.crc32(title.encode(errors='replace')):08x}.json"


def read_record(path: Path) -> Record:
    """One that is missing or damaged vouches for nothing, so every file then counts as the user's."""
    with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError, WallSliceError):
        document = RECORD_FORMAT.upgraded(json.loads(path.read_bytes()), path)
        record = Record(**{name: document.get(name) for name in Record._fields})  # type: ignore[arg-type]
        record = record._replace(notes=list(map(str, record.notes or ())))
        has_tables = isinstance(record.inputs, dict) and isinstance(record.memory, dict)
        if has_tables and all(map(_is_inside, [*record.files.keys(), *record.starters])):
            return record
    return Record()


def _is_inside(name: str) -> bool:
    """A record may have come with someone else's project, and must not lead us out of its folder."""
    return not (set(name) & set("\\:\0") or name.startswith("/") or ".." in PurePosixPath(name).parts)


def records_in(folder: Path) -> Iterator[Record]:
    return map(read_record, sorted((folder / HIDDEN).glob("*.json")))


def relative(path: str | Path, folder: Path) -> str:
    """`path` as a file in `folder` should name it, so that the two can be moved together."""
    with suppress(ValueError):  # another drive
        return Path(os.path.relpath(os.path.realpath(path), os.path.realpath(folder))).as_posix()
    return Path(path).absolute().as_posix()
