"""Tells the rows of a plain text map from its titles and comments.

`REMARKS` says what a line looks like by itself. A line that looks like none of them is a row. `RESCUES` then gives the
map back whatever touches a row and belongs to it, so no line is lost for its looks alone.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from .families import BOX_DRAWING, PLAIN_WALLS
from .lines import Line

ROW, BLANK = "row", "blank"
COMMENT, TITLE, FRAME = "comment", "title", "frame of a title"
NUMBER, RULE, LABEL, OTHER = "number", "rule", "label", "none of the map's glyphs"
_ALPHABETS = (PLAIN_WALLS + "." + BOX_DRAWING, "01", "+-|o")
_SAMPLE = 2000  # lines
_SAMPLED_GLYPHS, _LEAST_WIDTH = 8000, 30  # in all, and of each line
_NEAR = 20  # lines
_WIDTH = 200  # characters of a line that are looked at

_LETTER, _SMALL = r"[^\W\d_]", r"[^\W\dA-Z_]"
_SPACED_WORD = re.compile(rf"(?<=\s){_LETTER}{_SMALL}{{2,}}|{_LETTER}{_SMALL}{{2,}}(?=[\s:])")
_LETTERS = re.compile(rf"{_LETTER}{{2,}}")
_VOWEL = re.compile(r"[aeiouyAEIOUY]|[^\x00-\x7f]")
_TRIPLE = re.compile(r"(.)\1\1")
_COMMENT = re.compile(r"(;+|//+)(\s.*|\w.*)?|::.*|#+ \w.*")
_NUMBER = re.compile(r"#? ?\d+[.:)]?")
_SIZE_OR_DATE = re.compile(r"\d+([-/x×:]\d+)+|\d+ \d+")
_RULE = re.compile(r"#? ?([-=~_*+\]\[])\1*[,;]?")
_FRAME = re.compile(r"(# )?\S?([^\w\s.])\2+\S?")


class Glyphs(NamedTuple):
    """What this file's maps are made of."""

    terrain: frozenset[str]  # walls and floor
    seen: frozenset[str] = frozenset()  # on the lines that are plainly rows


def terrain_of(lines: list[Line], known: str) -> frozenset[str]:
    """The usual glyphs of whichever alphabet the file has most of, and those that the user has named."""
    width = min(_WIDTH, max(_SAMPLED_GLYPHS // max(len(lines), 1), _LEAST_WIDTH))
    starts = ((" " + line.text.lstrip() if line.text[:1].isspace() else line.text)[:width] for line in lines[:_SAMPLE])
    sample = [text for text in starts if not _SPACED_WORD.search(text)]
    counts = Counter("".join(text for text in sample if set(text.strip()) != {"-"}))
    in_words = Counter("".join(word for text in sample for word in _words(text)))
    alphabet = max(_ALPHABETS, key=lambda glyphs: sum(counts[glyph] - in_words[glyph] for glyph in glyphs))
    usual = {glyph for glyph in alphabet if not in_words[glyph] or counts[glyph] > in_words[glyph]}
    return frozenset(usual | set(known.replace(" ", "")))


def _words(text: str) -> list[str]:
    """The runs of letters that could be said aloud."""
    return [
        word
        for word in _LETTERS.findall(text)
        if len(set(word.lower())) >= (2 if _is_caseless(word) else 3)
        and _VOWEL.search(word)
        and not _TRIPLE.search(word)
        and (word[1:].islower() or word.isupper() or _is_caseless(word))
    ]


def _is_caseless(word: str) -> bool:
    return word.lower() == word.upper()


def _is_comment(text: str, glyphs: Glyphs) -> bool:
    is_closed = text[-1] in glyphs.terrain and text[-1] != "."
    return bool(_COMMENT.fullmatch(text)) and not is_closed and (text[0] == "#" or text[0] not in glyphs.terrain)


def _is_title(text: str, glyphs: Glyphs) -> bool:
    words = [word for word in _words(text) if not glyphs.terrain.issuperset(word)]
    is_mostly_words = 2 * sum(map(len, words)) > len(text.replace(" ", ""))
    return bool(words) and (is_mostly_words or any(word in words for word in _SPACED_WORD.findall(text)))


def _is_number(text: str, glyphs: Glyphs) -> bool:
    return bool(_NUMBER.fullmatch(text)) and (len(text) <= 2 or glyphs.terrain.isdisjoint("01"))


def _is_rule(text: str, glyphs: Glyphs) -> bool:
    found = _RULE.fullmatch(text)
    return found is not None and found[1] not in glyphs.terrain


def _is_label(text: str, glyphs: Glyphs) -> bool:
    """Such as a version, a size or a date."""
    signs, is_of_digits = text.replace(" ", ""), "0" in glyphs.terrain
    strange = sum((glyph.isalnum() or is_of_digits) and glyph not in glyphs.terrain for glyph in signs)
    return 2 * strange > len(signs) or (is_of_digits and bool(_SIZE_OR_DATE.fullmatch(text)))


def _has_no_terrain(text: str, glyphs: Glyphs) -> bool:
    return glyphs.terrain.isdisjoint(text)


# The first that fits names the line.
REMARKS: dict[str, Callable[[str, Glyphs], bool]] = {
    COMMENT: _is_comment,
    TITLE: _is_title,
    NUMBER: _is_number,
    RULE: _is_rule,
    LABEL: _is_label,
    OTHER: _has_no_terrain,
}


class Touch(NamedTuple):
    """A line that looks like a remark, beside a row."""

    text: str
    role: str
    row: str
    beyond: str  # the row on its other side; empty if there is none
    glyphs: Glyphs

    @property
    def fits(self) -> bool:
        return has_width_of(self.text, self.row)

    @property
    def is_of_the_map(self) -> bool:
        return self.glyphs.seen.issuperset(self.text.strip().replace(" ", ""))


def has_width_of(text: str, other: str) -> bool:
    return len(text) == len(other) or len(text.rstrip()) == len(other.rstrip())


def _has_the_maps_width(line: Touch) -> bool:
    text = line.text.strip()
    is_plain_title = " " in text or any(len(word) > 3 or word.istitle() or _is_caseless(word) for word in _words(text))
    is_plain_comment = any(map(str.isalnum, text)) or " " in text
    return line.fits and not {TITLE: is_plain_title, COMMENT: is_plain_comment}.get(line.role)


def _is_written_in_a_room(line: Touch) -> bool:
    """Words between two walls, or padded to the map's width."""
    text, ends = line.text.strip(), {line.row.strip()[0], line.beyond.strip()[:1]}
    is_walled = text[0] in ends and text[-1] in line.glyphs.terrain and text[-1] != "."
    is_unbroken = " " not in text and not text.istitle() and line.role == TITLE
    is_padded = line.text[0] == " " and line.row[0] != " "
    is_inside = bool(line.beyond) and line.fits and (text[0] in ends or is_unbroken or is_padded)
    return is_inside or (is_walled and (line.fits or bool(line.beyond)))


def _spells_by_chance(line: Touch) -> bool:
    return line.fits and line.is_of_the_map


def _is_ragged(line: Touch) -> bool:
    """A few cells without terrain, whose row has lost its trailing spaces."""
    is_indented = len(line.text) - len(line.text.lstrip()) > len(line.row) - len(line.row.lstrip())
    is_placed = is_indented or line.is_of_the_map or bool(line.beyond)
    is_cells = line.role in (LABEL, OTHER) and not re.search(r"\d\D+\d|\d\d", line.text)
    return is_cells and is_placed and len(line.text.rstrip()) < len(line.row.rstrip())


RESCUES = (_has_the_maps_width, _is_written_in_a_room, _spells_by_chance, _is_ragged)


def roles_of(lines: list[Line], terrain: frozenset[str]) -> list[str]:
    """ROW, BLANK or the name of a remark, for each line."""
    texts = [line.text for line in lines]
    roles = [_own_role(text, Glyphs(terrain)) for text in texts]
    _mark_frames(texts, roles)
    _mark_lone_grids(texts, roles, terrain)
    if any(role not in (ROW, BLANK) for role in roles):
        seen = frozenset().union(*(text for text, role in zip(texts, roles) if role == ROW))
        _rescue(texts, roles, Glyphs(terrain, seen))
    return roles


def _own_role(line: str, glyphs: Glyphs) -> str:
    text = line.strip()
    if len(text) > 2 and glyphs.terrain.issuperset(text) and not _SIZE_OR_DATE.fullmatch(text):
        return ROW
    if len(text) > _WIDTH and not glyphs.terrain.isdisjoint(text) and not _SPACED_WORD.search(text[:_WIDTH]):
        return ROW
    return next((role for role, fits in REMARKS.items() if fits(text[:_WIDTH], glyphs)), ROW) if text else BLANK


def _mark_frames(texts: list[str], roles: list[str]) -> None:
    """The lines under and round a title, which could pass for walls."""
    for top, text in enumerate(texts):
        if len(text) > _WIDTH or not _FRAME.fullmatch(text.strip()) or roles[top] == FRAME:
            continue
        if _is_underline(texts, roles, top):
            roles[top] = FRAME
        elif (bottom := _end_of_banner(texts, roles, top)) is not None:
            roles[top : bottom + 1] = [FRAME, *[TITLE] * (bottom - top - 1), FRAME]


def _is_underline(texts: list[str], roles: list[str], index: int) -> bool:
    text, below = texts[index].strip(), texts[index + 1 : index + 4]
    is_first_row = bool(below) and has_width_of(texts[index], below[0]) and text[0] in "".join(below)
    return index > 0 and roles[index - 1] == TITLE and set(text) <= set("-=") and not is_first_row


def _end_of_banner(texts: list[str], roles: list[str], top: int) -> int | None:
    """A banner is words between two equal lines. With nothing else in the file, it is a room with words in it."""
    if top and roles[top - 1] != BLANK:
        return None
    bottom = top + 1
    while bottom < len(texts) and _has_spaced_word(texts[bottom][:_WIDTH]):
        bottom += 1
    if bottom in (top + 1, len(texts)) or texts[bottom].strip()[1:-1] != texts[top].strip()[1:-1]:
        return None
    after = "".join(texts[bottom + 1 : bottom + 2]).strip()
    is_apart = len(after) != len(texts[bottom].strip()) or _FRAME.fullmatch(after)
    has_more = any(role != BLANK for role in (*roles[max(top - _NEAR, 0) : top], *roles[bottom + 1 : bottom + _NEAR]))
    return bottom if is_apart and has_more else None


def _has_spaced_word(text: str) -> bool:
    return any(_words(part) for part in text.split() if part[0].isalpha())


def _mark_lone_grids(texts: list[str], roles: list[str], terrain: frozenset[str]) -> None:
    """A map may have no line that is plainly a row, if it is tiny or mostly letters."""
    is_one_line = len(roles) - roles.count(BLANK) == 1
    for doubtful in ((LABEL, NUMBER, RULE), (TITLE, COMMENT)):
        if ROW in roles:
            return
        for index, text in enumerate(texts):
            beside = texts[max(index - 1, 0) : index] + texts[index + 1 : index + 2]
            is_in_grid = any(len(other) == len(text) for other in beside) or is_one_line
            is_prose = roles[index] in (TITLE, COMMENT) and " " in text.strip()
            if roles[index] in doubtful and is_in_grid and not is_prose and not terrain.isdisjoint(text):
                roles[index] = ROW


def _rescue(texts: list[str], roles: list[str], glyphs: Glyphs) -> None:
    """Downwards and then upwards, since a line that is rescued can rescue the next."""
    for step in (1, -1):
        for index in range(1, len(texts)) if step > 0 else range(len(texts) - 2, -1, -1):
            if roles[index] in (ROW, BLANK, FRAME) or roles[index - step] != ROW:
                continue
            beyond = texts[index + step] if 0 <= index + step < len(texts) and roles[index + step] == ROW else ""
            touch = Touch(texts[index], roles[index], texts[index - step], beyond, glyphs)
            if any(rescues(touch) for rescues in RESCUES):
                roles[index] = ROW
