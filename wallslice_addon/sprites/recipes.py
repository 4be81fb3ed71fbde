"""The one baker behind every layout: says what to render, and assembles sprites from the results.

A quarter of a wall is cut out in 3D, not from a picture, and has one of five forms. Painting quarters from the
furthest to the nearest hides exactly what the 3D level hides, at any height. Twenty small renders therefore
make every sprite of every layout.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.color import overlap
from ..kits.floor import FLOOR
from ..styles.style import Profile
from ..tiling.shapes import HALVES, Corner, E, N, S, W, by_sides_alone, masks_of, neighbourhood, piece_set
from .film import AIR, Views
from .fittings import IN_WALLS, Fitting
from .layout import Key, Layout
from .layouts import BLOB47
from .projection import Frame


class Shot(NamedTuple):
    """Something to render: a piece of wall or one quarter of it, the floor, or a fitting."""

    name: str
    turns: int = 0
    corner: int | None = None
    variant: int = 0


class Cutout(NamedTuple):
    """The numbers of a rendered shot's pixels, and where its top left lies from that of its cell's ground."""

    numbers: np.ndarray
    x: int
    y: int


class Placed(NamedTuple):
    """A shot, and the place of its cell in half tiles east and south of the sprite's tile."""

    shot: Shot
    x: int = 0
    y: int = 0


class Recipe(NamedTuple):
    shown: list[Placed]
    surroundings: list[Placed]  # with the walls that the mask promises, for finding the true outline


class Maker(NamedTuple):
    """What the recipes of a kit depend on."""

    profile: Profile
    is_iso: bool
    is_whole: bool  # its quarters cannot stand in for each other
    variant: int = 0
    varied: frozenset[str] = frozenset()  # the pieces that have this variant


class _Quarter(NamedTuple):
    whole: Shot
    corner: int
    state: Corner
    x: int
    y: int

    @property
    def place(self) -> tuple[int, int]:
        return self.x + HALVES[self.corner][0], self.y + HALVES[self.corner][1]

    def is_on_tile(self, halves: int = 2) -> bool:
        return 0 <= self.place[0] < 2 and 0 <= self.place[1] < halves


def _quarters(layout: Layout, maker: Maker, key: Key) -> list[_Quarter]:
    """The quarters of a tiny map that has this key in the middle, from the furthest."""
    walls, kept = layout.example(key)
    size = len(walls)
    masks = masks_of(walls)
    pieces, keys = piece_set(maker.profile.kit_family), neighbourhood(masks, kept)
    if not layout.has_diagonals:
        keys = by_sides_alone(keys, maker.profile.inset > 0)
    quarters = []
    for row, col in np.argwhere(walls).tolist():
        name, turns = pieces.pieces[pieces.piece[keys[row, col]]].name, int(pieces.turns[keys[row, col]])
        is_varied = name in maker.varied and row == col == size // 2
        whole = Shot(name, turns, variant=maker.variant if is_varied else 0)
        for corner, state in enumerate(pieces.corners[keys[row, col]].tolist()):
            quarters.append(_Quarter(whole, corner, Corner(state), 2 * col - size + 1, 2 * row - size + 1))
    return sorted(quarters, key=lambda each: sum(each.place) if maker.is_iso else each.place[1])


def keys_of(layout: Layout, profile: Profile) -> list[Key]:
    """The sheet's own sprites, and then each way in which the corners of a room can differ from them."""
    keys = list(map(Key, layout.masks))
    for mask in () if profile.tapered else layout.masks:
        shown = filter(_Quarter.is_on_tile, _quarters(layout, Maker(profile, False, False), Key(mask)))
        cut = sum(1 << quarter.corner for quarter in shown if quarter.state == Corner.CUT)
        keys += filter(layout.can_occur, (Key(mask, kept) for kept in range(1, 16) if (kept & cut) == kept))
    return keys


@lru_cache(64)
def wall_recipes(layout: Layout, maker: Maker) -> dict[Key, Recipe]:
    stand_ins: dict[tuple[int, Corner, int], Shot] = {}

    def placed(quarters: list[_Quarter]) -> list[Placed]:
        if maker.is_whole and layout.shows_whole_walls:
            return list(dict.fromkeys(Placed(each.whole, each.x, each.y) for each in quarters))
        forms = [(each.corner, each.state, each.whole.variant) for each in quarters]
        shots = [
            stand_ins.setdefault(form, each.whole._replace(corner=each.corner)) for form, each in zip(forms, quarters)
        ]
        return [Placed(shot, each.x, each.y) for shot, each in zip(shots, quarters)]

    # A modelled wall is hollow where it joins another, so its sprite runs on into the cap that will hide that.
    runs_on = maker.profile.is_modelled and not (maker.is_whole or maker.is_iso)
    halves = max(layout.shown_halves, 3) if runs_on else layout.shown_halves
    result = {}
    for key in keys_of(layout, maker.profile):
        quarters = _quarters(layout, maker, key)
        shown = [each for each in quarters if each.is_on_tile(halves)]
        near = [each for each in quarters if min(each.place) >= -1 and max(each.place) <= 2]
        result[key] = Recipe(placed(shown), placed(near))
    return result


def floor_recipe(variant: int) -> Recipe:
    shot = Shot(FLOOR.name, variant=variant)
    around_it = [Placed(shot, x, y) for y in (-2, 0, 2) for x in (-2, 0, 2) if x or y]
    return Recipe([Placed(shot)], [*around_it, Placed(shot)])


def fitting_recipe(fitting: Fitting, maker: Maker) -> Recipe:
    own = Placed(Shot(*fitting))
    if fitting.name not in IN_WALLS:
        return Recipe([own], [own])
    wall = wall_recipes(BLOB47, maker)[Key(N | S if fitting.turns else E | W)].surroundings
    behind, before = ([each for each in wall if (each.x + each.y) * side > 0] for side in (-1, 1))
    return Recipe([own], [*behind, own, *before])


def views(recipes: Sequence[Recipe], cutouts: Mapping[Shot, Cutout], frame: Frame, margin: int) -> Views:
    alone, among = np.full((2, len(recipes), frame.height + 2 * margin, frame.tile + 2 * margin), AIR, np.int32)
    steps = {(x, y): frame.step(x / 2, y / 2) for x in range(-2, 3) for y in range(-2, 3)}
    for canvases, lists in zip((alone, among), zip(*recipes)):
        for canvas, placed in zip(canvases, lists):
            for shot, x, y in placed:
                (numbers, left, top), (right, down) = cutouts[shot], steps[x, y]
                under, over = overlap(canvas, numbers, margin + left + right, margin + frame.overhang + top + down)
                np.copyto(under, over, where=over != AIR)
    return Views(alone, among, margin)
