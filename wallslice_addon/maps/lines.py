"""The lines of a text file, without what a chat or a program wrapped around them."""

import re
from typing import NamedTuple

from ..core.errors import InputError

MAX_LINES = 262_144
_FENCE = "```"
_FENCE_LINE = re.compile(r"\s*```+ ?[a-zA-Z]*\s*")
# A string with what may stand before and after it in a list: `rows = ["#.#",` or `"#.#\n" +`.
_QUOTED = re.compile(
    r"""(?P<before>(?:[\w\s\[\]*:.<>]{1,80}=)?[\s\[{(+]*+(?P<quote>["']))(?P<row>(?:(?!(?P=quote)).)*?)(?:\\n)?(?P=quote)"""
    r"""[\s,;+\\\]})]*+(?:(?://|#\s).*)?"""
)
_LONGEST_QUOTED = 5000  # characters
_CODE = re.compile(
    r"\s*(#include|#!|(def|class|import|from|return|const|let|var|local|function|void|int|for|if|while)\s.*[=(:;.{])"
    r"|\s*(import \w+$|\w+ = .*(\"{3}|\w [*+/-] \w))"
    r"|.*([A-Za-z_]{2}\(.*\)|[A-Za-z]{2}.*[;{]\s*$)"
)
_LINES_OF_A_PROGRAM = 3
SOURCE_CODE = (
    "this is source code or a script, and maps are not read out of those; copy the rows into a file of their own"
)


class Line(NamedTuple):
    number: int
    text: str
    indent: int = 0  # characters that were cut from the left
    pitch: int = 1  # characters for each cell

    def column(self, cell: int) -> int:
        return self.indent + cell * self.pitch + 1

    def holding(self, text: str, cut: int = 0) -> "Line":
        """The same line with other text, `cut` cells further in."""
        return Line(self.number, text, self.indent + cut * self.pitch, self.pitch)


class LeftOut(NamedTuple):
    """A line that is not a row of the map."""

    line: int
    reason: str


def split_lines(text: str) -> tuple[list[Line], list[LeftOut]]:
    """Only the lines inside Markdown fences, if there are any, and without the "> " of a quotation."""
    # Chat programs and web pages put these in place of spaces, and after symbols.
    text = text.replace("\xa0", " ").replace("\ufe0f", "").replace("\u200b", "").rstrip("\x1a")
    text = re.sub(r"(?<![^\r\n])~~~[a-z]+(?![^\r\n])", _FENCE, text) if "~~~" in text else text
    text = re.sub(r"\r*\n|\r", "\n", text) if "\r" in text else text
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
    lines, unquoted = _quotation(lines)
    lines, unfenced = _fenced(lines)
    return lines, sorted(unquoted + unfenced)


def _quotation(lines: list[Line]) -> tuple[list[Line], list[LeftOut]]:
    quoted = [line for line in lines if line.text.startswith("> ")]
    others = [line for line in lines if line.text.strip() and not line.text.startswith(">")]
    widths = {len(line.text) for line in quoted}
    if len(quoted) <= len(others) or any(len(line.text) in widths and " " not in line.text for line in others):
        return lines, []
    kept = [line.holding(line.text[2:] if line.text.startswith(">") else "", 2) for line in lines]
    return kept, [LeftOut(line.number, "outside the quotation") for line in others]


def _fenced(lines: list[Line]) -> tuple[list[Line], list[LeftOut]]:
    fences = [index for index, line in enumerate(lines) if _is_fence(lines, index)] if _may_fence(lines) else []
    if len(fences) == 1 and not _FENCE_LINE.fullmatch(lines[fences[0]].text):
        return lines, []
    for index in fences:
        text = lines[index].text
        is_bare = _FENCE_LINE.fullmatch(text) or text == "~~~"
        lines[index] = lines[index].holding("" if is_bare else text.replace(_FENCE, ""))
    fenced = [line for start, end in zip(fences[::2], fences[1::2]) for line in lines[start : end + 1]]
    numbers = {line.number for line in fenced}
    outside = [LeftOut(line.number, "outside the fence") for line in lines if line.number not in numbers and line.text]
    return (fenced, outside) if fenced else (lines, [])


def _may_fence(lines: list[Line]) -> bool:
    return any(_FENCE in line.text or line.text == "~~~" for line in lines)


def _is_fence(lines: list[Line], index: int) -> bool:
    """A row of a map can look like one, but is as wide as the row beside it."""
    text = lines[index].text.strip()
    beside = [line.text.strip() for line in lines[max(index - 1, 0) : index + 2] if line is not lines[index]]
    is_row = any(len(other) == len(text) and (len(text) != 3 or text == "~~~") for other in beside)
    return (text.startswith(_FENCE) or text.endswith(_FENCE) or text == "~~~") and not is_row


def unquoted(lines: list[Line], source: str) -> tuple[list[Line], list[LeftOut]]:
    """Rows that were pasted from a program as a list of strings."""
    strings = {
        line.number: found
        for line in lines
        if ('"' in line.text or "'" in line.text) and (found := _QUOTED.fullmatch(line.text[:_LONGEST_QUOTED]))
    }
    others = [line for line in lines if line.number not in strings and len(line.text.strip()) > 2]
    widths = {len(line.text) for line in lines if line.number in strings}
    is_grid = any(len(line.text) in widths and not re.search(r"\w{2}", line.text) for line in others)
    if len(strings) < max(2, len(others)) or is_grid:
        return lines, []
    for line in others:
        if min(strings) < line.number < max(strings) and not line.text.lstrip().startswith(("//", "# ")):
            raise InputError(source, "the rows above and below are in quotes, but this is not", line.number)
    rows = [
        line.holding(found["row"], len(found["before"])) if (found := strings.get(line.number)) else line.holding("")
        for line in lines
        if line.number in strings or not line.text.strip(" \t") or len(line.text.strip()) <= 2
    ]
    return rows, [LeftOut(line.number, "not in quotes") for line in others]


def refuse_source_code(lines: list[Line], source: str) -> None:
    """`lines` are those that are not plainly rows. In a program, some of the others would only look like rows."""
    code = [line for line in lines if not line.text.lstrip().startswith(";") and _CODE.match(line.text[:200])]
    if len(code) >= _LINES_OF_A_PROGRAM:
        raise InputError(source, SOURCE_CODE, code[0].number)


def dedented(boards: list[list[Line]]) -> list[list[Line]]:
    """Without the indentation that the whole file shares; a collection's levels keep their own."""
    cut = min((len(row.text) - len(row.text.lstrip()) for rows in boards for row in rows if row.text), default=0)
    return [[row.holding(row.text[cut:], cut) for row in rows] for rows in boards] if cut else boards
