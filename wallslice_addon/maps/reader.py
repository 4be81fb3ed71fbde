"""Reads a map of any family."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError, WallSliceError
from ..core.files import note_input, read_text
from ..core.settings import Settings, setting
from . import documents, pixel_agents, tables
from .families import MOVING_AI, PLAIN
from .glyphs import Interpreted, interpret
from .legend import MAP_FORMAT, Legend, legend_beside, parse_legend, read_legend
from .lines import Line, split_lines
from .text import text_levels
from .tilemap import MAX_CELLS, TileMap

SUFFIXES = (".txt", ".json", ".csv", ".tsv", ".map", ".sok", ".xsb", ".lay", ".maze", ".md")
SAMPLE = "sample:"
MAX_LINES = 262_144


@dataclass(frozen=True)
class Reading(Settings):
    """How to read a map where its own form does not settle it."""

    heading = "reading the map"
    wall: str = setting("", "The glyphs that are walls, if they are not recognised", label="Wall Glyphs")
    level: int = setting(1, "Which level of a collection to take, from 1", (1, 1_000_000))
    legend: str = setting("", "Legend file, if it is not NAME.legend.toml beside the map", subtype="path")
    spaces: str = setting("auto", "What a space means", choices=("auto", "floor", "void"))
    name: str = setting("", "Name of the level, if not that of its file")


class MapFile(NamedTuple):
    """A map, and how it was understood."""

    map: TileMap
    name: str
    family: str
    walls: str
    levels: int
    notes: tuple[str, ...]


def samples() -> dict[str, Path]:
    """The sample maps: inside the package once it is built, beside it in a checkout."""
    package = Path(__file__).parents[1]
    folder = next(each / "sample_maps" for each in (package, package.parent) if (each / "sample_maps").is_dir())
    return {path.stem: path for path in sorted(folder.iterdir()) if path.suffix in SUFFIXES}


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
    text = read_text(path)
    legend_path = Path(reading.legend) if reading.legend else legend_beside(path)
    is_own = path.suffix.lower() != ".json" and os.path.exists(legend_path)  # noqa: PTH110  its name may be too long
    if path.suffix.lower() != ".json":
        note_input(legend_path)
    return parse_map(text, path, reading, read_legend(legend_path) if reading.legend or is_own else None)


def parse_map(text: str, path: Path, reading: Reading, legend: Legend | None = None) -> MapFile:
    """`path` names the text in messages, and is where the files that it mentions are looked for."""
    try:
        found, levels = _parse(text, path, reading, legend or Legend())
        if reading.level > levels:
            raise WallSliceError(f"there is no level {reading.level}; the file holds {levels}")
    except InputError:
        raise
    except WallSliceError as error:
        raise InputError(path, str(error)) from None
    return MapFile(found.map, level_name(path, reading), found.family, found.walls, levels, found.notes)


def _parse(text: str, path: Path, reading: Reading, legend: Legend) -> tuple[Interpreted, int]:
    source = str(path)
    if "\0" in text:
        raise WallSliceError("this is a binary file, not a map; if it is text, save it as UTF-8")
    cells = max(sum(map(text.count, glyphs)) for glyphs in ("#.@%", "01"))  # roughly, before any work
    if cells > 1.05 * MAX_CELLS or max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise WallSliceError(f"the file is past the limit of {MAX_CELLS:,} cells or {MAX_LINES:,} lines")
    if legend.literal:
        rows = [Line(number, row) for number, row in enumerate(text.splitlines(), 1)]
        return interpret(rows, source, legend, reading.wall, reading.spaces, PLAIN), 1
    if not text.strip():
        raise WallSliceError("the file is empty")
    lines = list(_lines_of_collection(text)) if reading.level > 1 else split_lines(text)
    if (json_text := documents.find_json(lines, path.suffix.lower() == ".json")) is not None:
        return _parse_json(json_text, path, reading, legend)
    if (moving_ai := documents.moving_ai_rows(lines, source)) is not None:
        return interpret(moving_ai, source, legend, reading.wall, reading.spaces, MOVING_AI), 1

    known = reading.wall + "".join(tile.glyph for tile in legend.tiles)
    separator, boards = _boards(tuple(lines), known, source)
    if not boards:
        raise WallSliceError("no map found; if its walls are not # % * X █ or lines, name them with --wall")
    found = interpret(boards[min(reading.level, len(boards)) - 1], source, legend, reading.wall, reading.spaces)
    if separator:
        found = found._replace(family=f"{tables.NAMES[separator]}, {found.family}")
    return found, len(boards)


# A batch reads one collection once for each of its levels.
_lines_of_collection = lru_cache(1)(split_lines)


@lru_cache(1)
def _boards(lines: tuple[Line, ...], known: str, source: str) -> tuple[str, list[list[Line]]]:
    if separator := tables.find_separator(list(lines), known):
        return separator, tables.table_levels(list(lines), separator, source)
    return "", text_levels(list(lines), known)


def _parse_json(text: str, path: Path, reading: Reading, legend: Legend) -> tuple[Interpreted, int]:
    document = documents.parse_json(text, str(path))
    if pixel_agents.is_layout(document):
        notes = ("the layout's furniture is not shown, but is kept for the game",) if document.get("furniture") else ()
        return Interpreted(pixel_agents.layout_map(document), "Pixel Agents", "#", notes), 1
    document = MAP_FORMAT.upgraded(document, path)
    inline = parse_legend(document, path.parent)
    legend = legend if legend.tiles and (reading.legend or not inline.tiles) else inline
    rows = documents.json_rows(document, text, str(path))
    found = interpret(rows, str(path), legend, reading.wall, reading.spaces)
    colored = documents.with_cell_colors(found.map, document.get("colors", []))
    if pixel_agents.MEMBER in document:
        colored = pixel_agents.with_layout(colored, document[pixel_agents.MEMBER])
    return found._replace(map=colored, family=f"JSON, {found.family}"), 1
