"""Reads the maps that are text: JSON, Moving AI, numbers in brackets, tables and plain text, tried in that order."""

from functools import lru_cache
from typing import NamedTuple

from ..core.errors import InputError, WallSliceError
from ..core.files import decoded
from ..core.formats import Document
from ..core.wording import and_more
from . import json_maps, pixel_agents, tables
from .brackets import bracketed_levels
from .cells import CellRow, interpret_cells
from .families import MOVING_AI, PLAIN
from .glyphs import interpret
from .legend import MAP_FORMAT, parse_legend
from .lines import MAX_LINES, LeftOut, Line, split_lines
from .moving_ai import moving_ai_rows
from .reading import Asked, FoundMap
from .text import refuse_doubtful_ends, text_levels
from .tilemap import MAX_CELLS

_MAX_LISTED = 8


class _Levels(NamedTuple):
    """What loose text holds: levels of either glyphs or cells."""

    form: str
    of_glyphs: list[list[Line]]
    of_cells: list[list[CellRow]]
    left_out: list[LeftOut]


def read(data: bytes, asked: Asked) -> FoundMap:
    text = decoded(data)
    _refuse_unreadable(text)
    if asked.legend.literal:
        return interpret([Line(number, row) for number, row in enumerate(text.splitlines(), 1)], asked, PLAIN)
    if not text.strip():
        raise WallSliceError("the file is empty")
    lines, unwrapped = _lines_of_collection(text) if asked.reading.number > 1 else split_lines(text)
    found = _read_structured(lines, asked) or _read_loose(lines, asked)
    left_out = tuple(sorted([*unwrapped, *found.left_out]))
    return found._replace(left_out=left_out, notes=(*found.notes, *_note_on(left_out)))


# A batch reads one collection once for each of its levels.
_lines_of_collection = lru_cache(1)(split_lines)


def _refuse_unreadable(text: str) -> None:
    if "\0" in text:
        raise WallSliceError("this is a binary file, not a map; if it is text, save it as UTF-8")
    cells = max(sum(map(text.count, glyphs)) for glyphs in ("#.@%", ",;\t"))  # roughly, before any work
    cells = max(cells, text.count("0") + text.count("1")) if "," not in text and " " not in text else cells
    if cells > 1.05 * MAX_CELLS or max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise WallSliceError(f"the file is past the limit of {MAX_CELLS:,} cells or {MAX_LINES:,} lines")


def _note_on(left_out: tuple[LeftOut, ...]) -> list[str]:
    if not left_out:
        return []
    lines = ", ".join(f"{line} ({reason})" for line, reason in left_out[:_MAX_LISTED])
    return [f"left out {'lines' if len(left_out) > 1 else 'line'} {lines}{and_more(len(left_out), _MAX_LISTED)}"]


def _read_structured(lines: list[Line], asked: Asked) -> FoundMap | None:
    source, is_json_file = str(asked.path), asked.path.suffix.lower() == ".json"
    if (text := json_maps.find_json(lines, is_json_file)) is not None:
        try:
            document = json_maps.parse_document(text, source)
        except InputError:
            if '"' in text or not bracketed_levels(lines, source)[0]:
                raise
            return None
        first = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
        titles = [LeftOut(line.number, "title") for line in lines if line.number < first and line.text.strip()]
        return _read_json(document, text, asked)._replace(left_out=tuple(titles))
    if (rows := moving_ai_rows(lines, source)) is not None:
        return interpret(rows, asked, MOVING_AI)
    return None


def _read_json(document: Document, text: str, asked: Asked) -> FoundMap:
    if pixel_agents.is_layout(document):
        notes = ("the layout's furniture is not shown, but is kept for the game",) if document.get("furniture") else ()
        return FoundMap(pixel_agents.layout_map(document), "Pixel Agents", "#", notes)
    document = MAP_FORMAT.upgraded(document, asked.path)
    inline = parse_legend(document, asked.path.parent)
    if not (asked.legend.by_key and (asked.reading.legend or not inline.by_key)):
        asked = asked._replace(legend=inline)
    rows = json_maps.json_rows(document, text, str(asked.path))
    if all(isinstance(row, Line) for row in rows):
        found = interpret([row for row in rows if isinstance(row, Line)], asked)
    else:
        found = interpret_cells([CellRow(row, list(row.text)) if isinstance(row, Line) else row for row in rows], asked)
    colored = json_maps.with_cell_colors(found.map, document.get("colors", []))
    if pixel_agents.MEMBER in document:
        colored = pixel_agents.with_layout(colored, document[pixel_agents.MEMBER])
    return found._replace(map=colored, family=f"JSON, {found.family}")


def _read_loose(lines: list[Line], asked: Asked) -> FoundMap:
    glyphs = asked.reading.wall_glyphs + "".join(tile.glyph for tile in asked.legend.tiles)
    ids = (*asked.reading.wall_names, *(tile.id for tile in asked.legend.ids))
    form, of_glyphs, of_cells, left_out = _levels(tuple(lines), glyphs, ids, str(asked.path))
    spans = [(rows[0].number, rows[-1].number) for rows in of_glyphs]
    spans += [(rows[0].line.number, rows[-1].line.number) for rows in of_cells]
    if not spans:
        raise WallSliceError("no map found; if its walls are not # % * X █ or lines, name them with --wall")
    index = min(asked.reading.number, len(spans)) - 1
    if of_cells:
        found = interpret_cells(of_cells[index], asked)
    else:
        refuse_doubtful_ends(of_glyphs[index], glyphs, str(asked.path))
        found = interpret(of_glyphs[index], asked)
    # Of a collection, only the lines round this level.
    after = spans[index - 1][1] if index else 0
    before = spans[index + 1][0] if index + 1 < len(spans) else MAX_LINES + 2
    near = tuple(each for each in left_out if after < each.line < before)
    return found._replace(family=f"{form}, {found.family}" if form else found.family, levels=len(spans), left_out=near)


@lru_cache(1)
def _levels(lines: tuple[Line, ...], glyphs: str, ids: tuple[str, ...], source: str) -> _Levels:
    """`glyphs` and `ids` are those that the user has named."""
    levels, left_out = bracketed_levels(list(lines), source)
    if levels:
        return _Levels("numbers in brackets", [], levels, left_out)
    if separator := tables.find_separator(list(lines), {*glyphs, *ids}):
        return _Levels(tables.NAMES[separator], [], *tables.table_levels(list(lines), separator, source))
    blocks, left_out = text_levels(list(lines), glyphs, source)
    return _Levels("", blocks, [], left_out)
