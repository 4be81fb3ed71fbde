"""The lines of a text file, without what a chat or a program wrapped around them."""

import re
from typing import NamedTuple

_FENCE = "```"
_FENCE_LINE = re.compile(r"\s*```+ ?[a-zA-Z]*\s*")
_FRAME = re.compile(r"(# )?\S?([^\w\s.])\2+\S?")
_TITLE = re.compile(r"(?<!\S)[^\W\d_]{2,}\S?(?!\S)")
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
    text = re.sub(r"(?<![^\r\n])~~~[a-z]*(?![^\r\n])", _FENCE, text)
    lines = [Line(number, line) for number, line in enumerate(re.split(r"\r*\n|\r", text), 1)]
    if 2 * sum(line.text.startswith("> ") for line in lines) > sum(bool(line.text) for line in lines):
        lines = [line.holding(line.text[2:] if line.text.startswith(">") else "", 2) for line in lines]
    return _without_banners(_fenced(lines) if _FENCE in text else lines)


def _fenced(lines: list[Line]) -> list[Line]:
    fences = [index for index, line in enumerate(lines) if _FENCE in line.text]
    for index in fences:
        text = lines[index].text
        lines[index] = lines[index].holding("" if _FENCE_LINE.fullmatch(text) else text.replace(_FENCE, ""))
    fenced = [line for start, end in zip(fences[::2], fences[1::2]) for line in lines[start : end + 1]]
    return fenced or lines


def _without_banners(lines: list[Line]) -> list[Line]:
    """Blanks titles that are framed or underlined, whose rules could pass for walls."""
    texts = ["", *(line.text.strip() for line in lines), "", ""]
    doomed: set[int] = set()
    for top in (index for index, text in enumerate(texts) if len(text) < 200 and _FRAME.fullmatch(text)):
        if set(texts[top]) <= set("-=") and _TITLE.match(texts[top - 1]):
            doomed.add(top)
        elif not texts[top - 1]:
            bottom = next(index for index in range(top + 1, len(texts)) if not _TITLE.search(texts[index][:200]))
            after = texts[min(bottom + 1, len(texts) - 1)]
            is_apart = len(after) != len(texts[bottom]) or _FRAME.fullmatch(after)
            if bottom > top + 1 and texts[bottom][1:-1] == texts[top][1:-1] and is_apart:
                doomed.update(range(top, bottom + 1))
    kept = [line.holding("") if index in doomed else line for index, line in enumerate(lines, 1)]
    return kept if any(line.text.strip() for line in kept) else lines


def unquoted(lines: list[Line]) -> list[Line]:
    """Rows that were pasted from a program as a list of strings."""
    matches = [_QUOTED.fullmatch(line.text) for line in lines]
    if sum(map(bool, matches)) < max(2, sum(len(line.text.strip()) > 2 for line in lines) - 2):
        return lines
    return [line.holding(found[2], len(found[1])) if found else line.holding("") for line, found in zip(lines, matches)]


def dedented(boards: list[list[Line]]) -> list[list[Line]]:
    """Without the indentation that the whole file shares; a collection's levels keep their own."""
    cut = min((len(row.text) - len(row.text.lstrip()) for rows in boards for row in rows if row.text), default=0)
    return [[row.holding(row.text[cut:], cut) for row in rows] for rows in boards] if cut else boards
