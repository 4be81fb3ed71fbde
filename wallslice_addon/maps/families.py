"""The families of text maps, as data: how to recognise each, and what its glyphs mean."""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Literal, NamedTuple

Spaces = Literal["floor", "outside", "guess"]

BOX_DRAWING = "".join(map(chr, range(0x2500, 0x2580)))
PLAIN_WALLS = "#█%*X"
_SAMPLE = 200  # rows
MAZE_POSTS = re.compile(r"([+o])[^+o]+\1")


class TextFamily(NamedTuple):
    name: str
    matches: Callable[[list[str], set[str]], bool]  # given the rows and their glyphs
    walls: str = ""  # empty: whichever of PLAIN_WALLS makes the outline
    floors: str = "."  # a space that is floor becomes the first
    markers: Mapping[str, str] = {}
    spaces: Spaces = "guess"
    doors: str = ""
    drawn: bool = False  # the wall glyphs are strokes of one wall type
    reshape: Callable[[list[str]], list[str]] | None = None


def _is_sokoban(rows: list[str], glyphs: set[str]) -> bool:
    if not {"#"} < glyphs <= set("#@+$*. -_") or not glyphs & set("$*"):
        return False
    text = "".join(rows)
    players = text.count("@") + text.count("+")
    return players == 1 and text.count("$") == text.count(".") + text.count("+")


def _is_line_maze(rows: list[str], glyphs: set[str]) -> bool:
    if len(rows) < 3 or len(rows) % 2 == 0 or "-" not in glyphs or not MAZE_POSTS.match(rows[0]):
        return False
    post, pitch = rows[0][0], rows[0].index(rows[0][0], 1)
    return all(set(row[::pitch]) <= {post, " ", "-"} for row in rows[::2])


def _is_roguelike(rows: list[str], glyphs: set[str]) -> bool:
    """Rooms whose corners are dashes, so that a plus is a door."""
    if not {"-", "|", "."} <= glyphs or 2 * sum(row.count("|.") + row.count(".|") for row in rows) < _count(rows, "|"):
        return False
    corners = [
        upper[found.start()]
        for upper, lower in pairwise(rows[:_SAMPLE])
        for found in re.finditer(r"\|", lower[: len(upper)])
        if "--" in upper[max(found.start() - 2, 0) : found.start() + 3] and upper[found.start()] != "|"
    ]
    return len(corners) > 1 and "+" not in corners and 3 * _count(rows, "-|") > _count(rows, "#")


def _is_outline(rows: list[str], glyphs: set[str]) -> bool:
    return "#" not in glyphs and "|" in glyphs and ("--" in rows[0] or any("+--" in row for row in rows))


def _is_binary(rows: list[str], glyphs: set[str]) -> bool:
    if glyphs.isdisjoint("01"):
        return False
    is_walled = glyphs.isdisjoint(PLAIN_WALLS) and 2 * rows[0].count("1") > len(rows[0])
    return 2 * _count(rows, "01. " if is_walled else "01") > sum(map(len, rows))


def _maze_tiles(rows: list[str]) -> list[str]:
    """One tile for each post, and one for all that lies between two posts."""
    pitch = rows[0].index(rows[0][0], 1)
    between = re.compile(f"(.)(.{{0,{pitch - 1}}})")
    return [between.sub(lambda found: found[1] + (found[2].strip()[:1] or " "), row).rstrip() for row in rows]


SOKOBAN_MARKERS = {"@": "player", "+": "player on goal", "$": "box", "*": "box on goal", ".": "goal"}

# The first that matches is taken.
FAMILIES = (
    TextFamily("line maze", _is_line_maze, "+o-|", spaces="floor", drawn=True, reshape=_maze_tiles),
    TextFamily(
        "box drawing",
        lambda rows, glyphs: not set(rows[0] if "#" in glyphs else glyphs).isdisjoint(BOX_DRAWING),
        BOX_DRAWING + "█#",
        drawn=True,
    ),
    TextFamily("roguelike rooms", _is_roguelike, "-|", ".#", doors="+", drawn=True),
    TextFamily("outline", _is_outline, "+-|", drawn=True),
    TextFamily("Sokoban", _is_sokoban, "#", "-_", SOKOBAN_MARKERS, "outside"),
    TextFamily(
        "Pac-Man",
        lambda rows, glyphs: {"%", "P"} <= glyphs <= set("%. oPG1234"),
        "%",
        markers={"P": "player", "G": "ghost", "o": "capsule"},
        spaces="floor",
    ),
    TextFamily("0/1 grid", _is_binary, "1", "0."),
    TextFamily("plain", lambda rows, glyphs: True),
)
PLAIN = FAMILIES[-1]
MOVING_AI = TextFamily("Moving AI", PLAIN.matches, "@OT", ".GSW")


def _count(rows: list[str], glyphs: str) -> int:
    return sum(map("".join(rows).count, glyphs))


def recognise(rows: list[str]) -> TextFamily:
    glyphs = set().union(*rows)
    return next(family for family in FAMILIES if family.matches(rows, glyphs))
