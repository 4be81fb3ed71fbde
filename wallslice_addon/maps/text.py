"""Finds the levels in plain text, among its titles and comments.

Only a line that reads as words is passed over, and only above, below or between levels. Whatever
else is strange stays in the map, where it is reported as a marker.
"""

import re
from collections import Counter
from itertools import groupby

from .families import BOX_DRAWING, PLAIN_WALLS
from .lines import Line, dedented, unquoted

_ALPHABETS = (PLAIN_WALLS + "." + BOX_DRAWING, "01", "+-|o")
_WORD = re.compile(r"[^\W\d_]{2,}")
_SPACED_WORD = re.compile(r"(?<=\s)[^\W\d_][^\W\dA-Z_]{2,}|[^\W\d_][^\W\dA-Z_]{2,}(?=[\s:])")
_COMMENT = re.compile(r"(;+|//+)(\s.*|\w.*)?")
_HEADING = re.compile(r"#+ [^\W\d_]{3,} \d+")
_NUMBER = re.compile(r"#? ?\d+[.:)]?")
_LONG_WALL = re.compile(r"(\S)\1\1")
_RULE = re.compile(r"#? ?([-=~_*\]\[])\1*[,;]?")
_SAMPLE = 2000  # lines
_WIDTH = 200  # characters of a line that are looked at


def text_levels(lines: list[Line], known: str) -> list[list[Line]]:
    """The blocks of rows in a file. `known` holds the glyphs that the user has named."""
    lines = unquoted(lines)
    judge = _Judge(lines, known)
    blocks: list[list[Line]] = []
    for is_row, run in groupby(range(len(lines)), judge.may_be_row):
        if is_row and (rows := judge.trimmed([lines[index] for index in run])):
            is_after_blank = rows[0].number in judge.after_blank
            if (
                is_after_blank
                and blocks
                and rows[0].number == blocks[-1][-1].number + 2
                and _continues(blocks[-1], rows)
            ):
                blocks[-1] += rows
            else:
                blocks.append(rows)
    boards = [block for block in blocks if len(block) > 1 or not _is_uniform(block[0].text)] or blocks  # not rules
    return [_unspaced(_without_trailing_separator(board, known)) for board in dedented(boards)]


class _Judge:
    """Tells rows from remarks, by the glyphs that this file's terrain is made of."""

    def __init__(self, lines: list[Line], known: str) -> None:
        self._lines = lines
        self.after_blank = {line.number + 1 for line in lines if not line.text.strip()}
        sample = [line.text[:_WIDTH] for line in lines[:_SAMPLE] if not _SPACED_WORD.search(line.text[:_WIDTH])]
        counts = Counter("".join(sample))
        self._terrain = {*max(_ALPHABETS, key=lambda glyphs: sum(counts[glyph] for glyph in glyphs)), *known} - {" "}
        # Glyphs that stand on a line with terrain: a line of nothing but these is a row, not a rule.
        self._scenery = set().union(*(text for text in sample if not self._terrain.isdisjoint(text.lstrip("# "))))

    def may_be_row(self, index: int) -> bool:
        """False for the lines that part two levels."""
        line = self._lines[index].text
        text = line.strip()[:_WIDTH]
        near = [other.text for other in self._lines[index - 1 : index + 2 : 2]]
        fits = len(near) == 2 and all(len(other) == len(line) and other.strip() for other in near)
        if not text:  # spaces are a row only in the open: not under a closing wall, nor beside a title
            return fits and not any(_LONG_WALL.search(other) or re.search(r"\w", other) for other in near)
        if _HEADING.fullmatch(text) or (_NUMBER.fullmatch(text) and "0" not in self._terrain and not fits):
            return False
        if text[0] in self._terrain:
            return True
        if _COMMENT.fullmatch(text) and not (fits and text[-1] in self._terrain):
            return False
        if not self._terrain.isdisjoint(text) and not _SPACED_WORD.search(text):
            return True
        is_inset = fits and all(len(other.lstrip()) > len(line.lstrip()) for other in near)
        return is_inset or not (_has_words(text, self._terrain) or self._is_rule(text))

    def _is_rule(self, text: str) -> bool:
        found = _RULE.fullmatch(text)
        return bool(found and found[1] not in self._scenery and found[1] not in self._terrain)

    def _is_remark(self, line: str, neighbour: str) -> bool:
        """Whether the first or last line of a block is not part of the map."""
        text, fits = line.strip()[:_WIDTH], len(line) == len(neighbour) or len(line.rstrip()) == len(neighbour.rstrip())
        strange = [glyph for glyph in text if glyph.isalnum() and glyph not in self._terrain]
        if "0" in self._terrain and not fits and not self._terrain.issuperset(text) and re.search(r"\d\D", text):
            return True  # a size or a date above a grid of digits
        if not strange:
            return self._is_rule(text) or (self._terrain.isdisjoint(text) and not self._scenery.issuperset(text))
        if _SPACED_WORD.search(text):
            return True
        if fits and text[0] in self._terrain and text[-1] in self._terrain:
            return False
        is_creatures = fits and "".join(strange).isupper() and not re.search(r"[A-Z]{4}|\d", text)
        is_stub = len(text) == 2 and text[0] in self._terrain  # such as "#S"
        return not (is_creatures or is_stub) and 2 * len(strange) >= len(text.replace(" ", ""))

    def trimmed(self, rows: list[Line]) -> list[Line]:
        """Without the remarks at its top and bottom."""
        for _ in range(2):  # from the top, then from the bottom
            start = 0
            for index, row in enumerate(rows):
                following = rows[index + 1].text if index + 1 < len(rows) else ""
                is_bare = row.text.strip() == "#" and len(row.text) != len(following)  # an empty line of a comment
                if self._is_remark(row.text, following) or (is_bare and 0 < start == index):
                    start = index + 1
                elif not is_bare:
                    break
            rows = rows[start:][::-1]
        has_terrain = any(not self._terrain.isdisjoint(row.text) for row in rows)
        return [row.holding(row.text.rstrip()) for row in rows] if has_terrain else []


def _has_words(text: str, terrain: set[str]) -> bool:
    return any(len(set(word)) > 1 and not terrain.issuperset(word) for word in _WORD.findall(text))


def _is_uniform(text: str) -> bool:
    return len(set(text) - {" "}) == 1


def _continues(upper: list[Line], lower: list[Line]) -> bool:
    """Whether one blank line between these rows is a slip or double spacing, rather than the end of a level."""
    top, last, first = upper[0].text, upper[-1].text, lower[0].text
    if len(last) != len(first):
        return len(lower) == 1 and upper[-1].number - upper[0].number == 2 * (len(upper) - 1)
    if min(len(upper), len(lower)) < 3:
        return len(lower) == 1 or last != first or not _is_uniform(last)  # not a rule drawn above the map
    # A level that is closed at the top ends only where a wall closes it again.
    return _is_uniform(top) and all(4 * row.count(top[-1]) < 3 * len(row.replace(" ", "")) for row in (last, first))


def _without_trailing_separator(rows: list[Line], known: str) -> list[Line]:
    mark = rows[0].text[-1:]
    if mark in (",", ";") and mark not in known and not any(mark in row.text[:-1] for row in rows):
        return [row.holding(row.text.removesuffix(mark).rstrip()) for row in rows]
    return rows


def _unspaced(rows: list[Line]) -> list[Line]:
    """Without the space that some people put between all glyphs, to make cells look square."""
    if any(row.text[1::2].strip() for row in rows):
        return rows
    cells = [row.text[::2] for row in rows]
    if not any("." in text or re.search(r"\S{3}", text) for text in cells):  # merely sparse
        return rows
    return [Line(row.number, text, row.indent, 2) for row, text in zip(rows, cells)]
