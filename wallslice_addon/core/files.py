"""Reading text, and writing so that an output is whole or absent."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from .errors import InputError, WallSliceError
from .formats import Document, Format

MAX_BYTES = 128 * 2**20
STAGING = ".wallslice-part-"

_recordings: list[set[Path]] = []


@contextmanager
def recording_inputs() -> Iterator[set[Path]]:
    """The files that are read meanwhile."""
    _recordings.append(set())
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def note_input(path: Path) -> None:
    """For a file that is read by other means than `read_bytes`."""
    for inputs in _recordings:
        inputs.add(path.absolute())


def read_bytes(path: Path) -> bytes:
    note_input(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(path, f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None


def file_digest(path: Path) -> str:
    """Changes with the file's content; empty if there is no such file."""
    try:
        stat = path.stat()
        return _digest(path.absolute(), stat.st_mtime_ns, stat.st_size)
    except (OSError, ValueError):
        return ""


@lru_cache(256)
def _digest(path: Path, time: int, size: int) -> str:
    import hashlib  # it would add to the time of `check`

    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def read_text(path: Path) -> str:
    data = read_bytes(path)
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
    path.write_bytes(text.encode())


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


def refuse_input(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_file() and any(each.exists() and output.samefile(each) for each in inputs):
        raise WallSliceError(f"{output}: the output would overwrite an input; write elsewhere")


@contextmanager
def staged(folder: Path, tag: str = "") -> Iterator[Path]:
    """A private folder whose files move into `folder` only if the block succeeds.

    Entering proves that `folder` can be written, so a bad path fails before the work. No file
    that is read inside the block is ever replaced.
    """
    import shutil  # these two would add a tenth to the time of `check`
    import tempfile

    created = [each for each in (folder, *folder.parents) if not each.exists()]
    stage = None
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=f"{STAGING}{file_name(tag)}.", dir=folder.absolute()))
        with recording_inputs() as inputs:
            yield stage
        moves = [(each, folder / each.relative_to(stage)) for each in sorted(stage.rglob("*"))]
        for source, target in moves:
            refuse_input(target, inputs)
            if target.exists() and target.is_dir() != source.is_dir():
                raise WallSliceError(f"{target}: is in the way of the output; move it or write elsewhere")
        # Deepest first, so that a scene never appears before the textures it names.
        for source, target in sorted(moves, key=lambda move: (-len(move[0].parts), move[0].name == tag)):
            if source.is_file():
                target.parent.mkdir(parents=True, exist_ok=True)
                source.replace(target)
    except OSError as error:
        cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise WallSliceError(f"{folder}: cannot write here: {cause}") from None
    finally:
        if stage:
            shutil.rmtree(stage, ignore_errors=True)
        for each in created:
            with suppress(OSError):
                each.rmdir()


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """Like `staged`, for one file and whatever is written beside it."""
    if path.is_dir():
        raise WallSliceError(f"{path}: is a folder; name a file")
    with staged(path.parent, path.name) as stage:
        yield stage / path.name
