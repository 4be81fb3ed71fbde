"""Our own JSON maps: whole, as a bare list of rows, or as they were pasted."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ..core.errors import InputError, WallSliceError
from ..core.formats import Document
from .cells import CellRow, cell_of
from .json_text import parse_json
from .lines import Line
from .tilemap import TileMap

_JSON_START = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(["\[{\]]|\d+\s*,|$)|"tiles"\s*:)')
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)|,(?=\s*+(?:[\]}]|\Z))')
_MOST_TITLE_LINES = 50
_OPENING_LINES = 9  # that are enough to tell JSON from a row of brackets


def find_json(lines: list[Line], is_json_file: bool) -> str | None:
    """The JSON in these lines with every character still on its line and column, if they hold any."""
    kept = ["" if line.text.lstrip().startswith("//") else line.text for line in lines]
    openings = [index for index, text in enumerate(kept[:_MOST_TITLE_LINES]) if text.lstrip()[:1] in ("{", "[", '"')]
    start = next(
        (index for index in openings if _JSON_START.match("\n".join(kept[index : index + _OPENING_LINES]))), None
    )
    if start is None:
        return "\n".join(kept) if is_json_file else None
    return "\n" * (lines[start].number - 1) + "\n".join(kept[start:])


def parse_document(text: str, source: str) -> Document:
    """The document as an object, whether it is one, a bare list of rows or a pasted `"tiles"` member."""
    if re.search(r",\s*+(?:[\]}]|\Z)", text):
        text = _STRING_OR_TRAILING_COMMA.sub(lambda found: found[1] or " ", text)
    is_member = text.lstrip().startswith('"') and '":' in text.replace(" ", "")
    try:
        document = parse_json(text, source, lacks_braces=is_member)
    except RecursionError:
        raise InputError(source, "the JSON is nested too deeply to be a map") from None
    document = {"tiles": document} if isinstance(document, list) else document
    if not isinstance(document, dict) or not isinstance(document.get("tiles"), list):
        raise InputError(source, 'expected a list of rows, or an object with one as "tiles"', 1)
    return document


def json_rows(document: Document, text: str, source: str) -> list[Line | CellRow]:
    rows: list[Line | CellRow] = []
    for row, (line, column) in zip(document["tiles"], _row_places(text)):
        if isinstance(row, str):
            rows.append(Line(line, row, indent=column))
        elif isinstance(row, list) and set(map(type, row)) <= {int, str, float}:
            cells = {value: cell_of(str(value)) for value in set(row)}
            rows.append(CellRow(Line(line, "", indent=column), list(map(cells.__getitem__, row))))
        else:
            cause = f"a row is text, or a list of glyphs or ids, not {json.dumps(row):.30}"
            raise InputError(source, cause, line, column)
    widths = [len(row.text if isinstance(row, Line) else row.cells) for row in rows]
    for name, count in (("height", len(rows)), ("width", max(widths, default=0))):
        if document.get(name, count) != count:
            raise InputError(source, f'"{name}" says {document[name]!r:.20}, but the rows make it {count}')
    return rows


def _row_places(text: str) -> Iterator[tuple[int, int]]:
    """The line and column of each item of the list of rows, without end."""
    opening = re.match(r"\s*\[", text) or re.search(r'"tiles"\s*:\s*\[', text)
    skip, decoder = re.compile(r"[\s,]*"), json.JSONDecoder()
    end, counted, line, line_start = opening.end() if opening else 0, 0, 1, 0
    while True:
        start = skip.match(text, end).end()  # type: ignore[union-attr]
        if newlines := text.count("\n", counted, start):
            line, line_start = line + newlines, text.rfind("\n", counted, start) + 1
        counted = start
        yield line, start - line_start + 1
        with suppress(ValueError):  # a row with a trailing comma: later places are approximate
            end = decoder.raw_decode(text, start)[1]


def with_cell_colors(tile_map: TileMap, entries: Any) -> TileMap:
    """Applies `"colors"`: a list of `{"color": [h, s, b, c], "cells": [[col, row], ...]}`."""
    places, colors = [], []
    try:
        for entry in entries:
            cols, rows = np.array(entry["cells"]).T
            places += np.ravel_multi_index((rows, cols), tile_map.cells.shape).tolist()
            colors += [entry["color"]] * len(cols)
    except (TypeError, KeyError, ValueError, IndexError):
        raise WallSliceError('each of "colors" needs a "color", and "cells" as [col, row] inside the map') from None
    return tile_map.with_colors(np.array(places, int), colors)
