"""Which variant of its sprites each cell shows."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..assembly import dressing
from ..assembly.chance import dice
from ..maps.tilemap import NONE
from ..tiling.plan import Plan
from .layers import Layer
from .sheet import Sheet
from .tilesets import (
    Tileset,
)


def choose_variants(
    plan: Plan, places: np.ndarray, tiles: np.ndarray, choices: Sequence[tuple[str, float]]
) -> np.ndarray:
    """By chance, unless the tile names one. Walls that something hangs on have the first."""
    shares = np.cumsum([weight for _, weight in choices])
    by_chance = np.searchsorted(shares[:-1], dice(plan, places) * shares[-1], "right")
    by_chance[np.isin(places, dressing.hung_walls(plan))] = 0
    numbers = {name.casefold(): number for number, (name, _) in enumerate(choices)}
    pinned = [numbers.get(tile.variant.casefold(), 0) if tile.variant else NONE for tile in plan.map.tiles]
    named = np.take(pinned, tiles)
    return np.where(named == NONE, by_chance, named)


def vary(layer: Layer, kind: str, plan_3d: Plan, tilesets: dict[int, Tileset]) -> None:
    for index, tileset in tilesets.items():
        if tileset.kind == kind and len(tileset.variants) > 1:
            places = np.flatnonzero(layer.tileset == index)
            variants = choose_variants(plan_3d, places, np.full(len(places), index), tileset.variants)
            layer.number.ravel()[places] += (variants * (tileset.length // len(tileset.variants))).astype(np.int16)


def too_few_variants(sheet: Sheet, wanted: int) -> Iterator[str]:
    for art in sheet.sets:
        walls, floors = 1 + len(art.wall_variants), 1 + len(art.floor_variants)
        if art.keys and walls < wanted and not art.layout.shows_whole_walls:
            yield f"a sprite of {art.layout.name} shows parts of several walls, so they do not vary"
        elif art.keys and walls < wanted:
            yield f"{art.name} has only {walls} of {wanted} wall variants"
        if floors < wanted:
            yield f"{art.name} has only {floors} of {wanted} floor variants"
