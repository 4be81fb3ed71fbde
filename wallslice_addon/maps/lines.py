"""The lines of a text file, without what a chat or a program wrapped around them."""

import re
from typing import NamedTuple

_FENCE = "```"
_FENCE_LINE = re.compile(r"\s*```+ ?[a-zA-Z]*\s*")
_QUOTED = re.compile(r"""(\s*["'])([^"']*)["'],?\s*""")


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


def split_lines(text: str) -> list[Line]:
    """Only the lines inside Markdown fences, if there are any, and without the "> " of a quotation."""
    # Chat programs and web pages put these in place of spaces, and after symbols.
    text = text.replace("\xa0", " ").replace("\ufe0f", "").replace("\u200b", "").rstrip("\x1a")
    lines = [Line(number, line) for number, line in enumerate(re.split(r"\r*\n|\r", text), 1)]
    if 2 * sum(line.text.startswith("> ") for line in lines) > sum(bool(line.text) for line in lines):
        lines = [line.holding(line.text[2:] if line.text.startswith(">") else "", 2) for line in lines]
    if _FENCE not in text:
        return lines
    fences = [index for index, line in enumerate(lines) if _FENCE in line.text]
    for index in fences:
        text = lines[index].text
        lines[index] = lines[index].holding("" if _FENCE_LINE.fullmatch(text) else text.replace(_FENCE, ""))
    fenced = [line for start, end in zip(fences[::2], fences[1::2]) for line in lines[start : end + 1]]
    return fenced or lines


def unquoted(lines: list[Line]) -> list[Line]:
    """Rows that were pasted from a program as a list of strings."""
    matches = [_QUOTED.fullmatch(line.text) for line in lines]
    if sum(map(bool, matches)) < max(2, sum(len(line.text.strip()) > 2 for line in lines) - 2):
        return lines
    return [line.holding(found[2], len(found[1])) if found else line.holding("") for line, found in zip(lines, matches)]
