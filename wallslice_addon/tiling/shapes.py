"""The shapes that a wall can take, and the pieces of a kit that make them.

Corners are numbered anticlockwise from the north-east: a, b, c, d. Going the same way, each corner
has a side before it and a side after it, so a quarter turn of a wall only shifts its four corners.
"""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.grids import around, pack_bits
from ..styles.style import Family

N, NE, E, SE, S, SW, W, NW = (1 << bit for bit in range(8))
SIDES = N | E | S | W
CORNER_NAMES = "abcd"
# For each corner: the side before it, its diagonal, and the side after it.
AROUND = ((E, NE, N), (N, NW, W), (W, SW, S), (S, SE, E))
# For each corner: which half of the cell it is in, as (column, row).
HALVES = ((1, 0), (0, 0), (0, 1), (1, 1))


class Corner(IntEnum):
    CUT = 0
    SQUARE = 1
    # Only tapered and panelled walls reach out to their neighbours:
    BEFORE = 2
    AFTER = 3
    INNER = 4  # to both, but not to the diagonal
    FULL = 5


Shape = tuple[Corner, ...]


class NamedShape(NamedTuple):
    name: str
    shape: Shape


class PieceSet(NamedTuple):
    """The pieces of one family of kits. Its tables are indexed by `neighbourhood`."""

    pieces: tuple[NamedShape, ...]
    piece: np.ndarray
    turns: np.ndarray
    corners: np.ndarray  # the four `Corner` values

    def shape(self, mask: int, kept: int = 0) -> Shape:
        return tuple(map(Corner, self.corners[neighbourhood(mask, kept)]))


def masks_of(walls: np.ndarray) -> np.ndarray:
    """Of a grid of booleans, whose walls run on past its edges."""
    return reduced(pack_bits(around(np.pad(walls, 1, "edge"), False)))[1:-1, 1:-1]


def neighbourhood(mask: np.ndarray | int, kept: np.ndarray | int) -> np.ndarray:
    """A wall's mask, and one bit for each corner that stays square although the mask would cut it."""
    return (np.asarray(kept, np.uint16) << 8) | mask


def reduced(mask: np.ndarray) -> np.ndarray:
    """Without the diagonals that do not lie between two walls: 47 masks remain of 256."""
    sides = mask & SIDES
    side_before, side_after = sides << 1, (sides >> 1) | (sides << 7)
    return sides | (mask & side_before & side_after)


def by_sides_alone(keys: np.ndarray, is_thin: bool) -> np.ndarray:
    """Neighbourhoods for sprites that know no diagonals. Thick walls have no inner corner, and thin ones have all."""
    masks = keys & SIDES if is_thin else reduced((keys | NE | SE | SW | NW).astype(np.uint8))
    return (keys >> 8 << 8) | masks


def _corner_table(family: Family) -> np.ndarray:
    key = np.arange(16 << 8)
    columns = []
    for corner, bits in enumerate(AROUND):
        before, diagonal, after = ((key & bit) > 0 for bit in bits)
        is_kept = ((key & (1 << (8 + corner))) > 0) & (family != "tapered")
        if family == "sliced":
            columns.append(before | after | is_kept)
        else:
            cases = [before & after & diagonal, before & after, before, after, is_kept]
            columns.append(np.select(cases, [Corner.FULL, Corner.INNER, Corner.BEFORE, Corner.AFTER, Corner.SQUARE]))
    return np.stack(columns, 1).astype(np.uint8)


# Each piece by the mask of the wall that it makes unturned.
_SLICED = {"solid": SIDES, "corner": S | W, "end": S, "pillar": 0}
_TAPERED = {
    "mass": 255,
    "notch": 255 - NE,
    "two notches": 255 - NE - NW,
    "opposite notches": 255 - NE - SW,
    "three notches": SIDES | SW,
    "cross": SIDES,
    "face": W | SW | S | SE | E,
    "tee west": W | SW | S | E,
    "tee east": W | S | SE | E,
    "tee": W | S | E,
    "ridge": W | E,
    "shoulder": S | SW | W,
    "bend": S | W,
    "spur": S,
    "peak": 0,
}
# A panelled wall also keeps the corners of rooms square. The bits of those come above its mask.
_A, _B, _C, _D = (1 << bit for bit in range(8, 12))
_PANELLED = {
    "square shoulder": S | SW | W | _A,
    "square bend": S | W | _A,
    "square spur": S | _A | _B,
    "spur cut east": S | _B,
    "spur cut west": S | _A,
    "square peak": _A | _B | _C | _D,
    "peak cut once": _B | _C | _D,
    "peak cut twice": _C | _D,
} | _TAPERED


@cache
def piece_set(family: Family) -> PieceSet:
    corners = _corner_table(family)
    masks = {"sliced": _SLICED, "tapered": _TAPERED, "panelled": _PANELLED}[family]
    pieces = tuple(NamedShape(name, tuple(map(Corner, corners[mask]))) for name, mask in masks.items())
    # -1 stands for the shapes that the rules never ask for.
    piece, turns = np.full(len(corners), -1, np.int8), np.zeros(len(corners), np.uint8)
    codes = corners.view(np.uint32)[:, 0]
    for index, mask in enumerate(masks.values()):
        for turn in (3, 2, 1, 0):
            matches = codes == np.roll(corners[mask], turn).view(np.uint32)
            piece[matches], turns[matches] = index, turn
    return PieceSet(pieces, piece, turns, corners)
