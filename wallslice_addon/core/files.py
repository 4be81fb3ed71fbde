"""Reading and writing text, and noting which files a job has read."""

import json
import re
import time
import tomllib
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from .errors import InputError
from .formats import Document, Format

MAX_BYTES = 128 * 2**20
_SETTLED = 2  # seconds

_recordings: dict[int, set[Path]] = {}


@contextmanager
def recording_inputs() -> Iterator[set[Path]]:
    """The files that are read meanwhile."""
    inputs: set[Path] = set()
    _recordings[id(inputs)] = inputs
    try:
        yield inputs
    finally:
        del _recordings[id(inputs)]


@contextmanager
def not_recording() -> Iterator[None]:
    """For looking at a file that is about to be replaced."""
    paused = _recordings.copy()
    _recordings.clear()
    try:
        yield
    finally:
        _recordings.update(paused)


def note_input(path: Path) -> None:
    """For a file that is read by other means than `read_bytes`, or that would be read if it were there."""
    for inputs in _recordings.values():
        inputs.add(path.absolute())


def read_bytes(path: Path) -> bytes:
    note_input(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(path, f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    except ValueError:
        raise InputError(path, "a path cannot hold a NUL character") from None


def file_digest(path: Path) -> str:
    """Changes with the file's content, or with the names in a folder; empty if there is no such file."""
    try:
        if path.is_dir():
            return f"{zlib.crc32(ascii(sorted(each.name for each in path.glob('[!.]*'))).encode()):08x}"
        stat = path.stat()
        # A file that was written a moment ago could change again without its time changing.
        digest = _digest if time.time() - stat.st_mtime > _SETTLED else _digest.__wrapped__
        return digest(path.absolute(), stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size)
    except (OSError, ValueError):
        return ""


@lru_cache(256)
def _digest(path: Path, *state: int) -> str:
    import hashlib  # it would add to the time of `check`

    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def read_text(path: Path) -> str:
    return decoded(read_bytes(path))


def decoded(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def read_toml(path: Path, stored_as: Format) -> Document:
    """The table, upgraded and without its version."""
    try:
        table = tomllib.loads("\n".join(read_text(path).splitlines()))
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"not valid TOML: {error}") from None
    table = stored_as.upgraded(table, path)
    del table["format"]
    return table


def toml_pairs(values: Mapping[str, Any]) -> list[str]:
    """`key = value` lines. JSON's strings, numbers, booleans and lists are valid TOML."""
    return [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in values.items()]


def write_text(path: Path, text: str) -> None:
    path.write_bytes(text.encode(errors="backslashreplace"))  # a file's name may be in another encoding


def write_json(path: Path, data: Mapping[str, Any]) -> None:
    write_text(path, json_text(data))


def json_text(data: Mapping[str, Any]) -> str:
    """One member a line, and one item a line in lists of lists or objects: short, and easy to diff."""

    def member(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict | list | str):
            return "[\n    " + ",\n    ".join(json.dumps(v, ensure_ascii=False) for v in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    return "{\n" + ",\n".join(f'  "{k}": {member(v)}' for k, v in data.items()) + "\n}\n"


def file_name(text: str, limit: int = 48) -> str:
    """`text` as one plain name that is safe on every system, and as a node's name in every engine."""
    name = re.sub(r"[^\w\- ]", "_", text).strip(" ").encode()[:limit].decode(errors="ignore").strip() or "level"
    return name + "_" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", name) else name
