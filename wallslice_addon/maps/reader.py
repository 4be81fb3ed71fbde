"""Chooses the reader for a map's file, and runs it."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from ..core.errors import InputError, WallSliceError
from ..core.files import file_name, note_input, read_bytes
from ..core.wording import printable
from .legend import Legend, legend_beside, read_legend
from .lines import LeftOut
from .reading import Asked, FoundMap, PngDecoder, Reading, level_index
from .tiled.signature import is_tiled
from .tilemap import TileMap

SAMPLE = "sample:"
_MAX_NAME = 100  # bytes
_HEAD = 4096  # bytes that a signature is looked for in
_LDTK_SIGNATURE = re.compile(rb'"(jsonVersion|appBuildId|layerInstances)"\s*:|"fileType"\s*:\s*"LDtk')


class Reader(NamedTuple):
    module: str  # with `read(data: bytes, asked: Asked) -> FoundMap`; loaded on demand, which keeps `check` quick
    suffixes: tuple[str, ...]
    has_signature: Callable[[bytes], bool]  # for a file with any other suffix
    names_levels: bool = False  # then its module also has `level_names(data: bytes, path: Path) -> tuple[str, ...]`

    def load(self) -> ModuleType:
        return import_module(f"{__package__}.{self.module}")


def _is_ldtk(head: bytes) -> bool:
    return bool(_LDTK_SIGNATURE.search(head.replace(b"\0", b"")))  # UTF-16 too


_TEXT = Reader("text_maps", (".txt", ".json", ".csv", ".tsv", ".map", ".sok", ".xsb", ".lay", ".maze", ".md"), bool)
_IMAGE = Reader("images", (".png",), lambda head: head.startswith(b"\x89PNG"))
_LDTK = Reader("ldtk", (".ldtk", ".ldtkl"), _is_ldtk, names_levels=True)
_TILED = Reader("tiled.reader", (".tmx", ".tmj"), is_tiled)
# The first that has the file's suffix or signature is taken.
READERS = (_IMAGE, _LDTK, _TILED, _TEXT)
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
    level_names: tuple[str, ...] = ()
    is_anchored: bool = False
    is_text: bool = True  # and not an image or an editor's file

    def is_same_level(self, one: int | str, other: int | str) -> bool:
        """Whether two choices, by number or by name, mean the same level of the file."""
        with suppress(WallSliceError):
            return level_index(one, self.level_names) == level_index(other, self.level_names)
        return one == other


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


def level_suffix(name: str) -> str:
    """What a level's name adds to that of its file."""
    return file_name(name, _MAX_NAME)


def level_name(path: Path, reading: Reading) -> str:
    """A file's name may hold anything, and be in any encoding."""
    usual = f"{path.stem}_{level_suffix(reading.level)}" if isinstance(reading.level, str) else path.stem
    return printable(reading.name or usual, "_")


def levels_of(source: str | Path, reading: Reading) -> list[int | str]:
    """What `level` may be: each level's name, or its number if it has no name of its own."""
    path = map_path(source)
    data = read_bytes(path)
    reader = _reader_for(path, data)
    if not reader.names_levels:
        return list(range(1, read_map(path, reading).levels + 1)) if reader is _TEXT else [1]
    with _naming(path):
        names: tuple[str, ...] = reader.load().level_names(data, path)
    counts = Counter(level_suffix(name).casefold() for name in names)

    def is_usable(name: str) -> bool:
        return name.replace("/", "_").isidentifier() and counts[level_suffix(name).casefold()] == 1

    return [name if is_usable(name) else number for number, name in enumerate(names, 1)]


def is_foreign(path: Path) -> bool:
    """Whether this is an image or an editor's file, which we read but never write."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return _reader_for(path, file.read(_HEAD)) is not _TEXT
    return False


def read_map(source: str | Path, reading: Reading, decode_png: PngDecoder | None = None) -> MapFile:
    path = map_path(source)
    data = read_bytes(path)
    reader = _reader_for(path, data)
    legend_path = Path(reading.legend) if reading.legend else legend_beside(path)
    holds_legend = reader is _TEXT and path.suffix.lower() == ".json"
    if not holds_legend:
        note_input(legend_path)
    is_beside = not holds_legend and os.path.exists(legend_path)  # noqa: PTH110  its name may be too long
    legend = read_legend(legend_path) if reading.legend or is_beside else Legend()
    return _read(reader, data, Asked(path, reading, legend, decode_png))


def parse_map(text: str, path: Path, reading: Reading, legend: Legend | None = None) -> MapFile:
    """`path` names the text in messages, and is where the files that it mentions are looked for."""
    return _read(_TEXT, text.encode(errors="replace"), Asked(path, reading, legend or Legend()))


def _reader_for(path: Path, data: bytes) -> Reader:
    head = data[:_HEAD]
    return next((each for each in READERS if path.suffix.lower() in each.suffixes or each.has_signature(head)), _TEXT)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except WallSliceError as error:
        raise InputError(path, str(error)) from None


def _read(reader: Reader, data: bytes, asked: Asked) -> MapFile:
    reading = asked.reading
    with _naming(asked.path):
        if reading.cell_px and reader is not _IMAGE:
            raise WallSliceError("cell_px applies only to images")
        number = 1 if reader.names_levels else reading.number
        found: FoundMap = reader.load().read(data, asked)
        if number > found.levels:
            raise WallSliceError(f"there is no level {number}; the file holds {found.levels}")
    return MapFile(**found._asdict(), name=level_name(asked.path, reading), is_text=reader is _TEXT)
