"""CSV and TSV: lines -> rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection
from string import ascii_uppercase

from ..core.errors import InputError
from .cells import EMPTY, CellRow, cell_of
from .families import PLAIN_WALLS
from .lines import LeftOut, Line

NAMES = {",": "CSV", ";": "CSV", "\t": "TSV", " ": "table"}
_PLAIN_ROW = re.compile(f"[{re.escape(PLAIN_WALLS)}.]{{2,}}")
_ID = re.compile(r".|-?\d+|(?!.*([^\d])\1\1)\w[\w-]{0,39}|#[0-9A-Fa-f]{6}")
_WORD = re.compile(r"([^\W\d_])(?!\1)[^\W\d_]")
_INTEGERS = re.compile(r"-?\d+( +-?\d+){2,}")
_SAMPLE = 200  # lines, and characters of each
_LONG_HEADING = 10  # columns; fewer counting numbers could be tiles


def find_separator(lines: list[Line], known: Collection[str]) -> str:
    """What stands between the cells of a table; empty for any other text. `known` are the user's glyphs and ids."""
    sample = [text[:_SAMPLE] for line in lines[:_SAMPLE] if (text := line.text.strip())]
    votes = {
        mark: [text for text in sample if mark in text and _is_row(text, mark)] for mark in ",;\t" if mark not in known
    }
    best = max(votes, key=lambda mark: len(votes[mark]), default="")
    if best and votes[best] and _outvotes(votes[best], best, [text for text in sample if text not in votes[best]]):
        return best
    return " " if _is_spaced_table([text for text in sample if not _WORD.search(text)], known) else ""


def _outvotes(rows: list[str], separator: str, others: list[str]) -> bool:
    """Whether the lines that are rows of a table outweigh those that would be rows of plain text."""
    widths = set(map(len, rows))
    if len(widths) == 1 and len({text.count(separator) for text in rows}) > 1 and _SAMPLE not in widths:
        return False  # rows of one width with any number of cells
    others = [text for text in others if not _WORD.search(text) or (len(text) in widths and separator in text)]
    if any(
        _PLAIN_ROW.match(text) and (len(set(text)) > 1 or len(text) in widths)
        for text in others
        if separator not in text
    ):
        return False
    is_grid = Counter(text.count(separator) for text in rows).most_common(1)[0][1] > 2
    return (is_grid and not any(len(text) in widths for text in others)) or len(rows) > len(others)


def _is_row(text: str, separator: str) -> bool:
    cells = [cell_of(field) for field in text.split(separator)]
    is_ids = 3 * sum(not _ID.fullmatch(cell) for cell in cells) <= len(cells)
    return len(cells) > 1 and is_ids and (cells[-1] != EMPTY or len(cells) > 2)


def _is_spaced_table(rows: list[str], known: Collection[str]) -> bool:
    """Numbers between spaces, of which some have several digits. A map of digits can look so, but has uneven rows."""
    numbers = [text.split()[:40] for text in rows if _INTEGERS.fullmatch(text.rstrip("- "))]
    ids = {cell for row in numbers for cell in row}
    is_grid = 2 * len(numbers) > len(rows) > 1 and len({len(row) for row in numbers[1:]}) == 1
    is_digit_map = set("".join(ids)) <= {"0", "1"} or len({len(cell) for cell in ids}) == 1
    return is_grid and any(len(cell) > 1 and (cell in known or not is_digit_map) for cell in ids)


def table_levels(lines: list[Line], separator: str, source: str) -> tuple[list[list[CellRow]], list[LeftOut]]:
    """Titles part the levels of a table, and so do empty lines between two closing walls."""
    rows = [CellRow(line._replace(pitch=2), _cells(line, separator, source)) for line in lines if line.text.strip(" ")]
    width = Counter(len(row.cells) for row in rows if len(row.cells) > 1).most_common(1)[0][0]
    levels: list[list[CellRow]] = [[]]
    left_out = []
    for row in rows:
        last = levels[-1][-1] if levels[-1] else None
        if _is_title(row.cells, width):
            left_out.append(LeftOut(row.line.number, "title"))
            levels.append([])
        elif last and row.line.number > last.line.number + 1 and _is_wall(row) and _is_wall(last):
            levels.append([row])
        else:
            levels[-1].append(row)
    return [rows for level in levels if (rows := _trimmed(level, left_out))], sorted(left_out)


def _cells(line: Line, separator: str, source: str) -> list[str]:
    try:
        text = line.text.strip() if separator == " " else line.text
        fields = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(source, f"not a row of a table: {error}", line.number) from None
    cells = {field: cell_of(field) for field in set(fields)}
    return list(map(cells.__getitem__, fields))


def _is_title(cells: list[str], width: int) -> bool:
    """Text that leaves most of a row empty, or mostly could not be ids."""
    filled = [cell for cell in cells if cell != EMPTY] if cells.count(EMPTY) else cells
    has_words = any(_WORD.search(cell) for cell in set(filled))
    prose = {cell for cell in set(filled) if not _ID.fullmatch(cell)}
    is_prose = has_words and 2 * sum(cell in prose for cell in filled) >= len(filled)
    return len(cells) == 1 or is_prose or (has_words and (len(filled) == 1 or 2 * len(cells) <= width))


def _is_wall(row: CellRow) -> bool:
    cells = set(row.cells) - {EMPTY}
    return len(cells) == 1 and cells <= {*PLAIN_WALLS, "1"}


def _is_size(first: list[str], body: list[CellRow]) -> bool:
    width = max(len(_filled(row.cells)) for row in body)
    return width > 2 and sorted(first) == sorted([str(width), str(len(body))])


def _is_heading(first: list[str], body: list[CellRow]) -> bool:
    """Letters, counting numbers or names that no other row uses."""
    names = first[1:] if first[0] == EMPTY else first
    counting = ([str(number + start) for number in range(len(names))] for start in (0, 1))
    used = set().union(*(row.cells[len(first) - len(names) :] for row in body))
    is_lettered = "".join(names).upper() == ascii_uppercase[: len(names)] and not used.issuperset(names)
    is_among_glyphs = used <= {"0", "1", EMPTY} or not any(cell.isdigit() for cell in used)
    is_numbered = names in counting and (len(names) >= _LONG_HEADING or is_among_glyphs or first[0] == EMPTY)
    is_named = len(set(names)) == len(names) and all(len(name) > 1 and name[0].isalpha() for name in names)
    return len(names) > 2 and (is_lettered or is_numbered or (is_named and used.isdisjoint(names)))


_HEADERS: dict[str, Callable[[list[str], list[CellRow]], bool]] = {"size": _is_size, "heading": _is_heading}


def _filled(cells: list[str]) -> list[str]:
    """Without the empty cells at its end."""
    end = len(cells)
    while end and cells[end - 1] == EMPTY:
        end -= 1
    return cells[:end]


def _trimmed(level: list[CellRow], left_out: list[LeftOut]) -> list[CellRow]:
    """Without its header, and the empty rows round it. It adds to `left_out`."""
    rows = [CellRow(row.line, _filled(row.cells)) for row in level]
    filled = [row for row in rows if row.cells]
    for reason, is_header in _HEADERS.items():
        if len(filled) > 1 and is_header(filled[0].cells, filled[1:]):
            header = filled.pop(0)
            left_out.append(LeftOut(header.line.number, reason))
            if header.cells[0] == EMPTY and all(row.cells[0].isdigit() for row in filled):  # the rows are numbered too
                rows = [CellRow(row.line, row.cells[1:]) for row in rows]
    if not filled:
        return []
    rows = [row for row in rows if filled[0].line.number <= row.line.number <= filled[-1].line.number]
    # Where floor has a glyph and no cell is empty, a row of empty cells is a slip.
    if any("." in row.cells or "0" in row.cells for row in filled) and not any(EMPTY in row.cells for row in filled):
        left_out += [LeftOut(row.line.number, "empty, inside the map") for row in rows if not row.cells]
        return [row for row in rows if row.cells]
    return rows
