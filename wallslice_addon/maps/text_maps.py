"""Reads the maps that are text: plain, tables, Moving AI and JSON."""

from functools import lru_cache
from pathlib import Path

from ..core.errors import WallSliceError
from ..core.files import decoded
from . import documents, pixel_agents, tables
from .families import MOVING_AI, PLAIN
from .glyphs import interpret
from .legend import MAP_FORMAT, Legend, parse_legend
from .lines import Line, split_lines
from .reading import Asked, Found, Reading
from .text import text_levels
from .tilemap import MAX_CELLS

MAX_LINES = 262_144


def read(data: bytes, asked: Asked) -> Found:
    found, levels = _parse(decoded(data), asked.path, asked.reading, asked.legend)
    return found._replace(levels=levels)


def _parse(text: str, path: Path, reading: Reading, legend: Legend) -> tuple[Found, int]:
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
    lines = list(_lines_of_collection(text)) if reading.number > 1 else split_lines(text)
    if (json_text := documents.find_json(lines, path.suffix.lower() == ".json")) is not None:
        return _parse_json(json_text, path, reading, legend)
    if (moving_ai := documents.moving_ai_rows(lines, source)) is not None:
        return interpret(moving_ai, source, legend, reading.wall, reading.spaces, MOVING_AI), 1

    known = reading.wall + "".join(tile.glyph for tile in legend.tiles)
    separator, boards = _boards(tuple(lines), known, source)
    if not boards:
        raise WallSliceError("no map found; if its walls are not # % * X █ or lines, name them with --wall")
    found = interpret(boards[min(reading.number, len(boards)) - 1], source, legend, reading.wall, reading.spaces)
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


def _parse_json(text: str, path: Path, reading: Reading, legend: Legend) -> tuple[Found, int]:
    document = documents.parse_json(text, str(path))
    if pixel_agents.is_layout(document):
        notes = ("the layout's furniture is not shown, but is kept for the game",) if document.get("furniture") else ()
        return Found(pixel_agents.layout_map(document), "Pixel Agents", "#", notes), 1
    document = MAP_FORMAT.upgraded(document, path)
    inline = parse_legend(document, path.parent)
    legend = legend if legend.tiles and (reading.legend or not inline.tiles) else inline
    rows = documents.json_rows(document, text, str(path))
    found = interpret(rows, str(path), legend, reading.wall, reading.spaces)
    colored = documents.with_cell_colors(found.map, document.get("colors", []))
    if pixel_agents.MEMBER in document:
        colored = pixel_agents.with_layout(colored, document[pixel_agents.MEMBER])
    return found._replace(map=colored, family=f"JSON, {found.family}"), 1
