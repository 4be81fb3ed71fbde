"""Maps that state their own structure: JSON and Moving AI files."""

import json
import re
from contextlib import suppress
from typing import Any

import numpy as np

from ..core.errors import InputError, WallSliceError
from .cells import Row, cell_of
from .lines import Line
from .tilemap import TileMap, refuse_too_many

_JSON_START = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(["\[{\]]|\d+\s*,|$)|"tiles"\s*:)')
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)|,(?=\s*+(?:[\]}]|\Z))')
_HEADER = re.compile(r"\s*(type|height|width)\s+(\S+)\s*", re.IGNORECASE)


def find_json(lines: list[Line], is_json_file: bool) -> str | None:
    """The JSON in these lines with every character still on its line and column, if they hold any."""
    kept = ["" if line.text.lstrip().startswith("//") else line.text for line in lines]
    openings = [index for index, text in enumerate(kept[:50]) if text.lstrip()[:1] in ("{", "[", '"')]
    start = next((index for index in openings if _JSON_START.match("\n".join(kept[index : index + 9]))), None)
    if start is None:
        return "\n".join(kept) if is_json_file else None
    return "\n" * (lines[start].number - 1) + "\n".join(kept[start:])


def parse_json(text: str, source: str) -> dict[str, Any]:
    """The document as an object, whether it is one, a bare list of rows or a pasted `"tiles"` member."""
    if re.search(r",\s*+(?:[\]}]|\Z)", text):
        text = _STRING_OR_TRAILING_COMMA.sub(lambda found: found[1] or " ", text)
    is_member = text.lstrip().startswith('"') and '":' in text.replace(" ", "")
    try:
        document = json.loads("{" + text + "}" if is_member else text)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the JSON is cut short" if is_cut else f"not valid JSON: {error.msg.removesuffix(' at')}"
        raise InputError(source, cause, error.lineno, error.colno - (is_member and error.lineno == 1)) from None
    except RecursionError:
        raise InputError(source, "the JSON is nested too deeply to be a map") from None
    except ValueError as error:
        raise InputError(source, f"not valid JSON: {error}") from None
    document = {"tiles": document} if isinstance(document, list) else document
    if not isinstance(document, dict) or not isinstance(document.get("tiles"), list):
        raise InputError(source, 'expected a list of rows, or an object with one as "tiles"', 1)
    return document


def json_rows(document: dict[str, Any], text: str, source: str) -> list[Line | Row]:
    rows: list[Line | Row] = []
    for row, (line, column) in zip(document["tiles"], _row_places(text)):
        if isinstance(row, str):
            rows.append(Line(line, row, indent=column))
        elif isinstance(row, list) and set(map(type, row)) <= {int, str, float}:
            cells = {value: cell_of(str(value)) for value in set(row)}
            rows.append(Row(Line(line, "", indent=column), list(map(cells.__getitem__, row))))
        else:
            cause = f"a row is text, or a list of glyphs or ids, not {json.dumps(row):.30}"
            raise InputError(source, cause, line, column)
    widths = [len(row.text if isinstance(row, Line) else row.cells) for row in rows]
    for name, count in (("height", len(rows)), ("width", max(widths, default=0))):
        if document.get(name, count) != count:
            raise InputError(source, f'"{name}" says {document[name]!r:.20}, but the rows make it {count}')
    return rows


def _row_places(text: str) -> Any:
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


def moving_ai_rows(lines: list[Line], source: str) -> list[Line] | None:
    """The rows under a Moving AI header, if the lines have one."""
    header = {found[1].lower(): (found[2], line) for line in lines[:50] if (found := _HEADER.fullmatch(line.text))}
    if "type" not in header or len(header) < 2:
        return None
    for name in ("height", "width"):
        value, line = header.get(name, ("", header["type"][1]))
        if not re.fullmatch(r"0*[1-9][0-9]{0,17}", value):
            raise InputError(source, f"the header needs a {name} above 0", line.number)
    width, height = int(header["width"][0]), int(header["height"][0])
    refuse_too_many(width, height)
    last = max(line.number for _, line in header.values())
    rows = [line._replace(text=line.text.strip()) for line in lines if line.number > last]
    rows = [row for row in rows if row.text.lower() not in ("", "map")]
    for row in rows:
        if len(row.text) != width:
            cause = f"the header says width {width}, but this row has {len(row.text)} cells"
            raise InputError(source, cause, row.number, min(width, len(row.text)) + 1)
    if len(rows) != height:
        cause = f"the header says height {height}, but there are {len(rows)} rows"
        raise InputError(source, cause, header["height"][1].number)
    return rows
