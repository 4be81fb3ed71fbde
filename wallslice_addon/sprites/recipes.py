"""The one baker behind every layout: says what to render, and assembles sprites from the results.

A quarter of a wall is cut out in 3D, not from a picture, and has one of five forms. The camera looks
north, so painting quarters from north to south hides exactly what the 3D level hides, at any height.
Twenty small renders therefore make every sprite of every layout.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.color import Image, paste
from ..core.grids import around, pack_bits
from ..kits.floor import FLOOR
from ..kits.slots import SPRITES
from ..styles.style import Profile
from ..tiling.shapes import HALVES, Corner, by_sides_alone, neighbourhood, piece_set, reduced
from .layout import Key, Layout
from .projection import Frame
from .sheet import Fitting


class Shot(NamedTuple):
    """Something to render: what a slot holds, turned, or one quarter of it."""

    slot: str
    turns: int = 0
    corner: int | None = None
    is_shut: bool = False  # if leaves hang in it


class Cutout(NamedTuple):
    """A rendered shot, and where its top left lies from the top left of its cell."""

    image: Image
    x: int
    y: int


class Placed(NamedTuple):
    """A shot, and the place of its cell in half tiles from the sprite's tile."""

    shot: Shot
    x: int
    y: int


class Recipe(NamedTuple):
    shown: list[Placed]
    surroundings: list[Placed]  # the walls that the mask promises, for finding the true outline


class _Quarter(NamedTuple):
    whole: Shot
    corner: int
    state: Corner
    x: int
    y: int

    @property
    def place(self) -> tuple[int, int]:
        return self.x + HALVES[self.corner][0], self.y + HALVES[self.corner][1]


def _quarters(layout: Layout, profile: Profile, key: Key) -> list[_Quarter]:
    """The quarters of a tiny map that has this key in the middle, from north to south."""
    walls, kept = layout.example(key)
    size = len(walls)
    masks = reduced(pack_bits(around(np.pad(walls, 1, "edge"), False)))[1:-1, 1:-1]
    pieces, keys = piece_set(profile.kit_family), neighbourhood(masks, kept)
    if not layout.has_diagonals:
        keys = by_sides_alone(keys, profile.inset > 0)
    quarters = []
    for row, col in np.argwhere(walls).tolist():
        whole = Shot(pieces.pieces[pieces.piece[keys[row, col]]].name, int(pieces.turns[keys[row, col]]))
        for corner, state in enumerate(pieces.corners[keys[row, col]].tolist()):
            quarters.append(_Quarter(whole, corner, Corner(state), 2 * col - size + 1, 2 * row - size + 1))
    return sorted(quarters, key=lambda quarter: quarter.place[1])


def _is_on_tile(quarter: _Quarter, halves: int = 2) -> bool:
    return 0 <= quarter.place[0] < 2 and 0 <= quarter.place[1] < halves


def keys_of(layout: Layout, profile: Profile) -> list[Key]:
    """The sheet's own sprites, and then each way in which the corners of a room can differ from them."""
    keys = list(map(Key, layout.masks))
    for mask in () if profile.tapered else layout.masks:
        shown = filter(_is_on_tile, _quarters(layout, profile, Key(mask)))
        cut = sum(1 << quarter.corner for quarter in shown if quarter.state == Corner.CUT)
        keys += filter(layout.can_occur, (Key(mask, kept) for kept in range(1, 16) if (kept & cut) == kept))
    return keys


@lru_cache(32)
def recipes(layout: Layout, profile: Profile, whole: bool) -> dict[Key, Recipe]:
    """How to make each sprite. `whole` is for art whose quarters cannot stand in for each other."""
    whole = whole and layout.shows_whole_walls
    stand_ins: dict[tuple[int, Corner], Shot] = {}

    def placed(quarters: list[_Quarter]) -> list[Placed]:
        if whole:
            return list(dict.fromkeys(Placed(q.whole, q.x, q.y) for q in quarters))
        return [
            Placed(stand_ins.setdefault((q.corner, q.state), q.whole._replace(corner=q.corner)), q.x, q.y)
            for q in quarters
        ]

    result = {}
    for key in keys_of(layout, profile):
        quarters = _quarters(layout, profile, key)
        shown = [quarter for quarter in quarters if _is_on_tile(quarter, layout.shown_halves)]
        result[key] = Recipe(placed(shown), placed(quarters))
    return result


def _alone(shot: Shot) -> Recipe:
    return Recipe([Placed(shot, 0, 0)], [Placed(shot, 0, 0)])


FLOOR_RECIPE = _alone(Shot(FLOOR.name))
FITTING_RECIPES = {
    Fitting(name, turns): _alone(Shot(slot.name, turns, is_shut=is_shut))
    for name, (slot, is_shut) in SPRITES.items()
    for turns in (0, 1)
}


def assemble(placed: list[Placed], cutouts: Mapping[Shot, Cutout], frame: Frame, margin: int = 0) -> Image:
    canvas = np.zeros((frame.height + 2 * margin, frame.tile + 2 * margin, 4), np.uint8)
    for shot, x, y in placed:
        image, left, top = cutouts[shot]
        paste(canvas, image, margin + left + x * frame.tile // 2, margin + frame.overhang + top + y * frame.tile // 2)
    return canvas
