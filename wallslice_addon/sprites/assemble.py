"""The one baker behind every layout: says what to render, and assembles sprites from the results.

A quarter of a wall is cut out in 3D, not from a picture, and has one of five forms. The camera looks
north, so painting quarters from north to south hides exactly what the 3D level hides, at any height.
Twenty small renders therefore make every sprite of every layout.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.color import Image, paste
from ..core.grids import STEPS, around, pack_bits
from ..tiling.placements import DOOR
from ..tiling.shapes import HALVES, Corner, kit_kind, neighbourhood, reduced
from .layout import Frame, Layout
from .sheet import Key

FLOOR = "floor"


class Part(NamedTuple):
    """Something to render: a turned piece, or one quarter of it."""

    piece: str
    turns: int = 0
    corner: int | None = None


class Cutout(NamedTuple):
    """A rendered part, and where its top left lies from the top left of its cell."""

    image: Image
    x: int
    y: int


class Placed(NamedTuple):
    """A part, and the place of its cell in half tiles from the sprite's tile."""

    part: Part
    x: int
    y: int


class Recipe(NamedTuple):
    shown: list[Placed]
    surroundings: list[Placed]  # the walls that the mask promises, for finding the true outline


class _Quarter(NamedTuple):
    whole: Part
    corner: int
    state: Corner
    x: int
    y: int

    @property
    def place(self) -> tuple[int, int]:
        return self.x + HALVES[self.corner][0], self.y + HALVES[self.corner][1]


def _quarters(layout: Layout, tapered: bool, key: Key) -> list[_Quarter]:
    """The quarters of a tiny map that has this key in the middle, from north to south."""
    size = 2 if layout.dual else 3
    walls, kept = np.zeros((size, size), bool), np.zeros((size, size), np.uint8)
    for bit, (dx, dy) in enumerate(STEPS):
        cell = ((dy + 1) // 2, (dx + 1) // 2) if layout.dual else (dy + 1, dx + 1)
        walls[cell] |= bool(layout.from_own_bits(key.mask) >> bit & 1)
    if layout.dual:
        for corner, (east, south) in enumerate(HALVES):
            kept[1 - south, 1 - east] = key.kept & 1 << corner
    else:
        walls[1, 1], kept[1, 1] = True, key.kept
    masks = reduced(pack_bits(around(np.pad(walls, 1, "edge"), False)))[1:-1, 1:-1]
    kind, keys = kit_kind(tapered), neighbourhood(masks, kept)
    quarters = []
    for row, col in np.argwhere(walls).tolist():
        whole = Part(kind.pieces[kind.piece[keys[row, col]]].name, int(kind.turns[keys[row, col]]))
        for corner, state in enumerate(kind.corners[keys[row, col]].tolist()):
            quarters.append(_Quarter(whole, corner, Corner(state), 2 * col - size + 1, 2 * row - size + 1))
    return sorted(quarters, key=lambda quarter: quarter.place[1])


def _is_on_tile(quarter: _Quarter, rows: int = 2) -> bool:
    return 0 <= quarter.place[0] < 2 and 0 <= quarter.place[1] < rows


def keys_of(layout: Layout, tapered: bool) -> list[Key]:
    """The sheet's slots, and then each way in which the corners of a room can differ from them."""
    keys = [Key(mask) for mask, _, _ in layout.slots]
    for mask, _, _ in () if tapered else layout.slots:
        shown = filter(_is_on_tile, _quarters(layout, tapered, Key(mask)))
        cut = sum(1 << quarter.corner for quarter in shown if quarter.state == Corner.CUT)
        has_piece = kit_kind(tapered).piece[neighbourhood(layout.from_own_bits(mask), np.arange(16))] >= 0
        keys += [Key(mask, kept) for kept in range(1, 16) if kept & cut == kept and (layout.dual or has_piece[kept])]
    return keys


@cache
def recipes(layout: Layout, tapered: bool, whole: bool) -> dict[Key, Recipe]:
    """How to make each sprite. `whole` is for art whose quarters cannot stand in for each other."""
    whole = whole and not layout.dual and not layout.fixed_rise
    stand_ins: dict[tuple[int, Corner], Part] = {}

    def placed(quarters: list[_Quarter]) -> list[Placed]:
        if whole:
            return list(dict.fromkeys(Placed(q.whole, q.x, q.y) for q in quarters))
        return [
            Placed(stand_ins.setdefault((q.corner, q.state), q.whole._replace(corner=q.corner)), q.x, q.y)
            for q in quarters
        ]

    result = {}
    for key in keys_of(layout, tapered):
        quarters = _quarters(layout, tapered, key)
        # A wall that stays inside its tile shows the part of its southern neighbour that rises into it.
        shown = [quarter for quarter in quarters if _is_on_tile(quarter, rows=3 if layout.fixed_rise else 2)]
        result[key] = Recipe(placed(shown), placed(quarters))
    return result


FLOOR_TILE = [Placed(Part(FLOOR), 0, 0)]
DOORS = [Recipe([Placed(Part(DOOR, turns), 0, 0)], [Placed(Part(DOOR, turns), 0, 0)]) for turns in (0, 1)]


def assemble(placed: list[Placed], cutouts: Mapping[Part, Cutout], frame: Frame, margin: int = 0) -> Image:
    canvas = np.zeros((frame.height + 2 * margin, frame.tile + 2 * margin, 4), np.uint8)
    for part, x, y in placed:
        image, left, top = cutouts[part]
        paste(canvas, image, margin + left + x * frame.tile // 2, margin + frame.overhang + top + y * frame.tile // 2)
    return canvas
