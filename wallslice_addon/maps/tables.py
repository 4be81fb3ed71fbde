"""CSV and TSV: rows of cells -> rows of glyphs."""

import csv
import re
from string import ascii_uppercase

from ..core.errors import InputError
from .families import PLAIN_WALLS
from .lines import Line, dedented

NAMES = {",": "CSV", ";": "CSV", "\t": "TSV"}
_PLAIN_ROW = re.compile(f"[{re.escape(PLAIN_WALLS)}.]{{2,}}")
_NUMBER = re.compile(r"(\d)[.,]0+")
_WORD = re.compile(r"[^\W\d_]{2}")
_TITLE = "\n"  # stands for any line that is not a row
_SAMPLE = 200  # lines, and characters of each


def find_separator(lines: list[Line], known: str) -> str:
    """What stands between the cells of a table; empty for any other text. `known` are glyphs of the legend."""
    sample = [text[:_SAMPLE] for line in lines[:_SAMPLE] if (text := line.text.strip())]
    rows = [text for text in sample if not _WORD.search(text)]
    votes = {mark: sum(_is_row(text, mark) for text in rows) for mark in NAMES if mark not in known}
    best = max(votes, key=votes.__getitem__, default="")
    is_plain = any(_PLAIN_ROW.match(text) and best not in text for text in rows)
    return best if best and 2 * votes[best] > len(rows) and not is_plain else ""


def _is_row(text: str, separator: str) -> bool:
    """Most cells are one character or none. The others will be reported."""
    cells = [_cell(field) for field in text.split(separator)]
    return len(cells) > 1 and 3 * sum(len(cell) > 1 for cell in cells) <= len(cells) and bool(cells[-1] or cells[2:])


def _cell(field: str) -> str:
    field = field.strip().strip('"').strip() if len(field) > 1 else field
    return number[1] if len(field) > 2 and (number := _NUMBER.fullmatch(field)) else field


def table_levels(lines: list[Line], separator: str, source: str) -> list[list[Line]]:
    """Titles part the levels of a table, and so do empty lines between two closing walls."""
    rows = [row for line in lines if (row := _row(line, separator, source)) is not None]
    filled = [row.text for row in rows if row.text.strip() and row.text != _TITLE]
    # Where floor has a glyph and no cell is empty, a row of empty cells is a slip.
    keeps_empty = any(" " in text.strip() for text in filled) or not any("." in text or "0" in text for text in filled)
    levels: list[list[Line]] = [[]]
    for row in rows:
        last = levels[-1][-1] if levels[-1] else None
        if row.text == _TITLE or (last and row.number > last.number + 1 and _is_wall(row) and _is_wall(last)):
            levels.append([])
        is_heading = not levels[-1] and _is_heading(row.text.strip())
        if row.text != _TITLE and not is_heading and (row.text.strip() or (keeps_empty and levels[-1])):
            levels[-1].append(row.holding(row.text.rstrip()))
    for level in levels:
        while level and not level[-1].text:
            level.pop()
    return dedented([level[1:] if _is_size(level) else level for level in levels if level])


def _is_size(level: list[Line]) -> bool:
    """Whether the first row only gives the width and the height."""
    width = max(len(row.text) for row in level)
    return width > 2 and sorted(level[0].text) == sorted([str(width), str(len(level) - 1)])


def _row(line: Line, separator: str, source: str) -> Line | None:
    try:
        fields = next(csv.reader([line.text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(source, f"not a row of a table: {error}", line.number) from None
    cells = {field: _cell(field) or " " for field in set(fields)}
    if separator not in line.text and not line.text.strip():
        return None
    long = next((field for field in fields if len(cells[field]) > 1), None)
    if long and 2 * sum(len(cells[field].strip()) == 1 for field in fields) >= len(fields) > 1:
        cause = f"a cell holds one character, not {long!r:.30}"
        raise InputError(source, cause, line.number, max(line.text.find(long), 0) + 1)
    is_title = long or separator not in line.text
    return Line(line.number, _TITLE if is_title else "".join(map(cells.__getitem__, fields)), pitch=2)


def _is_wall(row: Line) -> bool:
    return len(set(row.text.strip())) == 1 and row.text[0] in PLAIN_WALLS + "1"


def _is_heading(text: str) -> bool:
    """Column letters or numbers."""
    return len(text) > 2 and any(
        series.startswith(text.upper()) for series in (ascii_uppercase, "0123456789", "123456789")
    )
