"""Puts the sprites of props among the walls of a picture."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..assembly import dressing
from ..assembly.rules import marker_groups
from ..assembly.stances import BEHIND, Stances, marker_stances
from ..kits.props import label_of, prop_slot
from ..maps.tile import Finish
from ..tiling.plan import Plan
from .fittings import BY_WALL
from .layers import Layer, free_index
from .sheet import Sheet
from .tilesets import (
    Colorist,
    Tileset,
    prop_tileset,
)

_NEAR_WALL = 0.12  # tiles from the middle of its cell, from where a prop counts as by the wall


class Prop(NamedTuple):
    name: str
    places: np.ndarray
    stances: Stances


def _props_of(plan_3d: Plan) -> Iterator[Prop]:
    for tile, places in marker_groups(plan_3d.map) if dressing.marker_props(plan_3d.map) else ():
        if tile.prop and not tile.sprite:
            yield Prop(tile.prop, places, marker_stances(plan_3d, tile, places))
    yield from (Prop(each.rule.name, each.places, each.stances) for each in dressing.dressed(plan_3d))


def add_props(plan_3d: Plan, sheet: Sheet, standing: Layer, tilesets: dict[int, Tileset]) -> list[str]:
    """Each takes the nearest quarter turn, in the middle of its cell or by the wall behind it. Returns notes."""
    notes, numbers = [], dict[str, int]()
    for name, places, (shifts, angles) in _props_of(plan_3d):
        slot = prop_slot(name)
        art = next((each for each in sheet.sets if each.numbers_of(slot)), sheet.sets[0])
        if not (tileset := prop_tileset(label_of(name), slot, Colorist(sheet, art, Finish()))):
            notes += [f"the sheet has no {label_of(name)}; bake it for this map"] if len(places) else []
            continue
        index = numbers.setdefault(slot, free_index(plan_3d.map, tilesets))
        tilesets[index] = tileset
        turns = np.rint(angles / (np.pi / 2)).astype(int) % 4
        is_by_wall = (shifts[:, :2] * BEHIND[turns] * (1, -1)).sum(1) > _NEAR_WALL
        standing.tileset.ravel()[places], standing.number.ravel()[places] = index, turns + BY_WALL * is_by_wall
    return notes
