"""Finds the levels in a text file, among its titles, comments, fences and separators."""

import csv
import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from ..core.errors import InputError
from .families import BOX_DRAWING, PLAIN_WALLS

SEPARATORS = ",;\t"
_FENCE = re.compile(r"\s*(```|~~~)\w*\s*")
_WORD = re.compile(r"[^\W\d_]{2,}")
_REMARK = re.compile(r"(;|//).*|#? ?([-=~_]{3,})|#? ?\d{1,4}[.:)]")
_NUMBER = re.compile(r"(\d)[.,]0+")


class Line(NamedTuple):
    number: int
    text: str
    indent: int = 0  # characters that were cut from the left
    pitch: int = 1  # characters for each cell

    def column(self, cell: int) -> int:
        return self.indent + cell * self.pitch + 1


def split_lines(text: str) -> list[Line]:
    """The lines, or only those inside Markdown fences if there are any."""
    lines = [Line(number, line) for number, line in enumerate(re.split(r"\r*\n|\r", text), 1)]
    fences = [line.number for line in lines if "```" in line.text and _FENCE.fullmatch(line.text)]
    if len(fences) < 2:
        return [line._replace(text="") if line.number in fences else line for line in lines]
    spans = zip(fences[::2], fences[1::2])
    return [line for start, end in spans for line in [*lines[start : end - 1], Line(end, "")]]


def find_separator(lines: list[Line], known: str) -> str:
    """What stands between the cells of a CSV or TSV file; empty for any other text."""
    sample = [line.text.strip()[:400] for line in lines[:200] if line.text.strip()]
    glued = re.compile(f"[{re.escape(PLAIN_WALLS + '.01')}]{{2}}")
    votes: Counter[str] = Counter()
    for text in sample:
        for separator in SEPARATORS:
            cells = [_cell(field) for field in text.split(separator)]
            if len(cells) > 1 and 4 * sum(len(cell) == 1 for cell in cells) >= 2 * len(cells) + 1:
                votes[separator] += separator not in known
                break
        else:
            votes[""] += bool(glued.search(text)) and not _WORD.search(text)
    best, count = max(votes.items(), key=lambda vote: (vote[1], not vote[0]), default=("", 0))
    return best if count else ""


def _cell(field: str) -> str:
    field = field.strip().strip('"').strip() if len(field) > 1 else field
    return number[1] if len(field) > 2 and (number := _NUMBER.fullmatch(field)) else field


def join_cells(lines: list[Line], separator: str, source: str) -> list[Line]:
    """Rows of a table as rows of glyphs. Titles and headings above or below it become blank lines."""
    joined: list[Line] = []
    for line in lines:
        try:
            fields = next(csv.reader([line.text], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise InputError(source, f"not a row of a table: {error}", line.number) from None
        cells = {field: _cell(field) or " " for field in set(fields)}
        long = next((field for field in fields if len(cells[field]) > 1), None)
        text = "" if long else "".join(map(cells.__getitem__, fields))
        is_mostly_cells = long and 2 * sum(len(cells[field].strip()) == 1 for field in fields) >= len(fields) > 2
        follows_row = joined and joined[-1].text.strip()
        if long and (is_mostly_cells or (follows_row and not _WORD.search(long))):
            cause = f"a cell holds one character, not {long!r:.30}"
            raise InputError(source, cause, line.number, max(line.text.find(long), 0) + 1)
        joined.append(Line(line.number, "" if _is_heading(text) else text, pitch=2))
    if not any(" " in line.text.strip() for line in joined):  # no cell is empty, so an empty row is no row
        return [line._replace(text=line.text.rstrip()) for line in joined]
    return joined


def _is_heading(text: str) -> bool:
    return text.strip().upper().startswith(("ABC", "0123", "1234"))


def find_levels(lines: list[Line], known: str, is_table: bool) -> list[list[Line]]:
    """The blocks of rows in a file. `known` holds the glyphs that the user has named."""
    terrain = set(PLAIN_WALLS + BOX_DRAWING + ".+-|01" + known) - {" "}
    blocks: list[list[Line]] = []
    for is_row, run in groupby(_without_breaks(lines, terrain), lambda line: bool(line.text)):
        if is_row and (rows := _without_prose([line._replace(text=line.text.rstrip()) for line in run], terrain)):
            if blocks and rows[0].number - blocks[-1][-1].number == 2 and _continues(blocks[-1], rows):
                blocks[-1] += rows
            else:
                blocks.append(rows)
    boards = [block for block in blocks if not _is_banner(block)] or blocks
    return [board if is_table else _unspaced(board) for board in _dedented(boards)]


def _continues(upper: list[Line], lower: list[Line]) -> bool:
    """Whether one blank line between these rows is a slip or double spacing, rather than the end of a level."""
    top, last, first = (line.text.replace(" ", "") for line in (upper[0], upper[-1], lower[0]))
    if len(upper[-1].text) != len(lower[0].text):
        return len(lower) == 1 and upper[-1].number - upper[0].number == 2 * (len(upper) - 1)
    if min(len(upper), len(lower)) < 3:
        return len(lower) == 1 or last != first or len(set(last)) > 1  # not a rule drawn above the map
    # A level that is closed at the top ends only where a wall closes it again.
    return len(set(top)) == 1 and all(4 * row.count(top[0]) < 3 * len(row) for row in (last, first))


def _without_breaks(lines: list[Line], terrain: set[str]) -> list[Line]:
    """With every line that parts two levels emptied. Spaces as wide as the rows around them are a row."""
    kept = []
    for index, line in enumerate(lines):
        text = line.text.strip()
        if not text:
            near = lines[index - 1 : index + 2 : 2]
            breaks = len(near) < 2 or any(len(n.text) != len(line.text) or not n.text.strip() for n in near)
        else:
            is_title = terrain.isdisjoint(text.replace("1", "").replace("0", "")) and _has_words(text, terrain)
            breaks = (text.startswith((";", "//")) and text[0] not in terrain) or is_title
        kept.append(line._replace(text="") if breaks else line)
    return kept


def _has_words(text: str, terrain: set[str]) -> bool:
    return any(len(set(word)) > 1 and not terrain.issuperset(word) for word in _WORD.findall(text))


def _is_prose(text: str, neighbour: str, terrain: set[str]) -> bool:
    """Whether the first or last line of a block is a remark rather than a row."""
    fits = len(text) == len(neighbour)
    text = text.strip()
    if _has_words(text, terrain):
        mostly_terrain = 2 * sum(glyph in terrain for glyph in text) >= len(text)
        framed = fits and text[0] in terrain and text[-1] in terrain
        return bool(re.search(r"\s[^\W\d_]{2}|[^\W\d_]{2}\s", text)) or not (mostly_terrain or framed)
    if terrain.isdisjoint(text):
        return not fits or bool(_REMARK.fullmatch(text))
    numbered = re.fullmatch(r"(# ?)?\d{1,4}", text) and not fits
    return bool(numbered or (_REMARK.fullmatch(text) and not set(neighbour) & set("-_")))


def _without_prose(rows: list[Line], terrain: set[str]) -> list[Line]:
    for _ in range(2):  # from the top, then from the bottom
        start = 0
        for index, row in enumerate(rows):
            following = rows[index + 1].text if index + 1 < len(rows) else ""
            if _is_prose(row.text, following, terrain):
                start = index + 1
            elif row.text.strip() != "#":  # a bare # may be an empty line of a comment
                break
            elif start and start == index and following.strip("# ") == "" and len(following.strip()) != 1:
                start = index + 1
        rows = rows[start:][::-1]
    return rows if any(not terrain.isdisjoint(row.text) for row in rows) else []


def _is_banner(block: list[Line]) -> bool:
    """A rule of one glyph, alone or around a title."""
    texts = [line.text.strip() for line in block]
    titles = [text for text in texts if len(set(text)) > 1]
    return len(texts) - len(titles) == min(len(texts), 2) and all(re.search(r" [^\W\d_]{3}", t) for t in titles)


def _dedented(boards: list[list[Line]]) -> list[list[Line]]:
    """Without the indentation that the whole file shares; a collection's levels keep their own."""
    cut = min((len(row.text) - len(row.text.lstrip()) for rows in boards for row in rows if row.text), default=0)
    return [[Line(row.number, row.text[cut:], cut * row.pitch, row.pitch) for row in rows] for rows in boards]


def _unspaced(rows: list[Line]) -> list[Line]:
    """Without the space that some people put between all glyphs, to make cells look square."""
    if any(row.text[1::2].strip() for row in rows):
        return rows
    return [row._replace(text=row.text[::2], pitch=2) for row in rows]
