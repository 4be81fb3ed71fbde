"""Chooses the reader for a map's file, and runs it."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError, WallSliceError
from ..core.files import note_input, read_bytes
from .legend import Legend, legend_beside, read_legend
from .lines import LeftOut
from .reading import Asked, Found, Reading
from .tiled.signature import is_tiled
from .tilemap import TileMap

SAMPLE = "sample:"
_HEAD = 4096  # bytes that a signature is looked for in


class Reader(NamedTuple):
    module: str  # with `read(data: bytes, asked: Asked) -> Found`; loaded on demand, which keeps `check` quick
    suffixes: tuple[str, ...]
    has_signature: Callable[[bytes], bool]  # for a file with any other suffix


_TEXT = Reader("text_maps", (".txt", ".json", ".csv", ".tsv", ".map", ".sok", ".xsb", ".lay", ".maze", ".md"), bool)
_TILED = Reader("tiled.reader", (".tmx", ".tmj"), is_tiled)
# The first that has the file's suffix or signature is taken.
READERS = (_TILED, _TEXT)
SUFFIXES = tuple(suffix for reader in READERS for suffix in reader.suffixes)


class MapFile(NamedTuple):
    """A map, and how it was understood."""

    map: TileMap
    name: str
    family: str
    walls: str
    levels: int
    notes: tuple[str, ...]
    left_out: tuple[LeftOut, ...] = ()  # the lines of a text that are not rows


def samples() -> dict[str, Path]:
    """The sample maps: inside the package once it is built, beside it in a checkout."""
    package = Path(__file__).parents[1]
    folder = next(each / "sample_maps" for each in (package, package.parent) if (each / "sample_maps").is_dir())
    return {path.stem: path for path in sorted(folder.iterdir()) if path.suffix in _TEXT.suffixes}


def map_path(source: str | Path) -> Path:
    """The file that a path or `sample:NAME` stands for."""
    if not str(source).startswith(SAMPLE):
        return Path(source)
    name = str(source).removeprefix(SAMPLE)
    if name not in samples():
        raise WallSliceError(f"there is no sample {name!r}; there are {', '.join(samples())}")
    return samples()[name]


def level_name(path: Path, reading: Reading) -> str:
    """A file's name may hold anything, and be in any encoding."""
    return "".join(each if each.isprintable() else "_" for each in reading.name or path.stem)


def read_map(source: str | Path, reading: Reading) -> MapFile:
    path = map_path(source)
    data = read_bytes(path)
    reader = _reader_for(path, data)
    legend_path = Path(reading.legend) if reading.legend else legend_beside(path)
    holds_legend = reader is _TEXT and path.suffix.lower() == ".json"
    if not holds_legend:
        note_input(legend_path)
    is_beside = not holds_legend and os.path.exists(legend_path)  # noqa: PTH110  its name may be too long
    legend = read_legend(legend_path) if reading.legend or is_beside else Legend()
    return _read(reader, data, Asked(path, reading, legend))


def parse_map(text: str, path: Path, reading: Reading, legend: Legend | None = None) -> MapFile:
    """`path` names the text in messages, and is where the files that it mentions are looked for."""
    return _read(_TEXT, text.encode(errors="replace"), Asked(path, reading, legend or Legend()))


def _reader_for(path: Path, data: bytes) -> Reader:
    head = data[:_HEAD]
    return next((each for each in READERS if path.suffix.lower() in each.suffixes or each.has_signature(head)), _TEXT)


def _read(reader: Reader, data: bytes, asked: Asked) -> MapFile:
    try:
        found: Found = import_module(f"{__package__}.{reader.module}").read(data, asked)
        if asked.reading.level > found.levels:
            raise WallSliceError(f"there is no level {asked.reading.level}; the file holds {found.levels}")
    except InputError:
        raise
    except WallSliceError as error:
        raise InputError(asked.path, str(error)) from None
    name = level_name(asked.path, asked.reading)
    return MapFile(found.map, name, found.family, found.walls, found.levels, found.notes, found.left_out)
