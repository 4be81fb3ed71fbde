"""Tells whether the files that a map was read from have changed."""

import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISREG

from ...core.files import read_bytes, recording_inputs


def state_of(files: Sequence[Path]) -> str:
    """Cheap to find, and different after any of them is written, replaced, made or removed."""
    return repr([_stamp(path) for path in files])


def _stamp(path: Path) -> tuple[int, ...]:
    with suppress(OSError, ValueError):
        if S_ISREG((stat := path.stat()).st_mode):
            return stat.st_mtime_ns, stat.st_size, stat.st_ino
    return ()


def existing(files: Sequence[Path]) -> list[Path]:
    return [path for path in files if _stamp(path)]


def content_of(files: Sequence[Path]) -> str:
    checksum = 0
    for path in existing(files):
        checksum = zlib.crc32(read_bytes(path), checksum)
    return f"{checksum:08x}"


@dataclass
class Opened:
    """The files that one read has opened or looked for."""

    files: set[Path] = field(default_factory=set)
    since: int = field(default_factory=time.time_ns)

    def is_outdated(self) -> bool:
        """Whether one has been saved since the read began, as may happen while a large level is built."""
        now = time.time_ns()
        return any(self.since < stamp[0] <= now for stamp in map(_stamp, self.files) if stamp)


@contextmanager
def opening() -> Iterator[Opened]:
    with recording_inputs() as files:
        yield Opened(files)
