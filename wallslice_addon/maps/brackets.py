"""A grid of numbers in brackets or braces, as a program holds or prints it.

The one rule: each innermost pair of brackets is a row. If there is only one pair, each of its lines is.
"""

import re
from itertools import groupby

from .cells import CellRow, cell_of
from .lines import MAX_LINES, LeftOut, Line, refuse_source_code

_OPEN, _CLOSE = r"[\[{(]", r"[\]})]"
_NUMBERS = r"[-\d.,\s]++"
_ROW = re.compile(rf"{_OPEN}({_NUMBERS}){_CLOSE}")
_GRID = re.compile(rf"(?<![\w\]])(?:{_OPEN}{_NUMBERS}{_CLOSE}[,\s]*+)++")
_NUMBER = re.compile(r"-?\d+\.?\d*")
_COMMENT = re.compile(r"//.*|/\*.*?\*/|(?<=\s)(#|--)\s.*")


def bracketed_levels(lines: list[Line], source: str) -> tuple[list[list[CellRow]], list[LeftOut]]:
    """Empty unless the text holds such grids, and all its brackets are closed."""
    if not any(re.search(_OPEN, line.text[:200]) for line in lines[:200]):
        return [], []
    texts = [_COMMENT.sub("", line.text) for line in lines]
    text = "\n".join(texts)
    opened, closed = sum(map(text.count, "[{(")), sum(map(text.count, "]})"))
    if opened != closed or opened > MAX_LINES:
        return [], []
    levels, used, line, counted = [], set(), 0, 0
    for grid in _GRID.finditer(text):
        rows = []
        for start, numbers in _rows(grid):
            line += text.count("\n", counted, start)
            counted = start
            rows.append(CellRow(lines[line]._replace(pitch=2), list(map(cell_of, _NUMBER.findall(numbers)))))
        if len(rows) > 1 and all(len(row.cells) > 1 for row in rows):
            levels.append(rows)
            used |= set(range(rows[0].line.number, rows[-1].line.number + 1))
    others = [
        line for line, text in zip(lines, texts) if line.number not in used and re.search(r"[^\s,;\[\]{}()]", text)
    ]
    if not levels or any(_is_plain_map(list(run)) for _, run in groupby(others, lambda line: len(line.text))):
        return [], []
    refuse_source_code(others, source)
    return levels, [LeftOut(line.number, "outside the brackets") for line in others]


def _rows(grid: re.Match[str]) -> list[tuple[int, str]]:
    """Where each starts in the whole text, and its numbers."""
    pairs = list(_ROW.finditer(grid.string, *grid.span()))
    if len(pairs) > 1:
        return [(pair.start(), pair[1]) for pair in pairs]
    lines = re.compile(r"[^\n]*\d[^\n]*").finditer(grid.string, *pairs[0].span(1))
    return [(line.start(), line[0]) for line in lines]


def _is_plain_map(lines: list[Line]) -> bool:
    """Then the numbers are only a remark on it."""
    return len(lines) > 2 and not any(re.search(r"[A-Za-z]{3}", line.text) for line in lines)
