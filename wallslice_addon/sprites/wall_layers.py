"""The layers of a picture that hold its walls, and what is built into them."""

from collections.abc import Iterator

import numpy as np

from ..core.grids import groups, pack_bits
from ..maps.kinds import FIXTURES
from ..maps.tilemap import NONE
from ..tiling.openings import OPENINGS, turns_at
from ..tiling.plan import Plan
from ..tiling.shapes import Corner
from .film import COLOR
from .fittings import STAIRS
from .layers import CORNER_BITS, Layer, at_points, southernmost
from .layout import Key
from .sheet import Sheet
from .tilesets import (
    Tileset,
)
from .variants import vary


def standing_layers(plan: Plan, plan_3d: Plan, sheet: Sheet, tilesets: dict[int, Tileset]) -> tuple[Layer, list[Layer]]:
    tile_map = plan.map
    elsewhere = ("floor", "wall") if sheet.layout.is_dual else ("floor",)
    stands = [n if n in tilesets and tile.kind not in elsewhere else NONE for n, tile in enumerate(tile_map.tiles)]
    standing = Layer.of("Walls", tile_map.per_cell(stands, np.int16))
    fitted = np.flatnonzero(tile_map.where(*OPENINGS, *FIXTURES))
    standing.number.ravel()[fitted] = turns_at(plan, fitted)
    if plan_3d.heights:
        np.copyto(standing.number, plan_3d.heights.turns, where=tile_map.where(STAIRS), casting="unsafe")
    square = np.zeros(tile_map.cells.shape, np.uint8)
    square.ravel()[plan.walls] = (plan.corners != Corner.CUT) @ CORNER_BITS
    if sheet.layout.is_dual:
        return standing, list(_dual_layers(plan, square, tilesets, has_own_ground(sheet)))
    _choose_walls(standing, plan.walls, plan.masks, square, tilesets)
    vary(standing, "wall", plan_3d, tilesets)
    return standing, []


def _choose_walls(
    layer: Layer, places: np.ndarray, masks: np.ndarray, square: np.ndarray, tilesets: dict[int, Tileset]
) -> None:
    """The `masks` of a dual layer are in its layout's own bits already."""
    places = places[layer.tileset.ravel()[places] != NONE]
    for index, which in groups(layer.tileset.ravel()[places]):
        # By mask and square corners: the sprite that keeps the most of those corners, and no others.
        table, tileset, cells = np.zeros((256, 16), np.uint8), tilesets[index], places[which]
        for number, key in sorted(enumerate(tileset.keys), key=lambda each: each[1].kept):
            table[key.mask, (np.arange(16) & key.kept) == key.kept] = number
        assert tileset.art
        own = masks.ravel()[cells] if layer.is_dual else tileset.art.layout.to_own_bits(masks.ravel()[cells])
        layer.number.ravel()[cells] = table[own, square.ravel()[cells]]


def has_own_ground(sheet: Sheet) -> bool:
    """As most flat art for a dual grid has, whose tile without any wall is all ground."""
    art = sheet.sets[0]
    if not (sheet.layout.is_dual and art.is_painted):
        return False
    return not sheet.frame.overhang and bool(art.layers[COLOR][art.keys.index(Key(0))].any())


def _dual_layers(plan: Plan, square: np.ndarray, tilesets: dict[int, Tileset], has_ground: bool) -> Iterator[Layer]:
    has_art = plan.map.per_cell([index in tilesets for index in range(len(plan.map.tiles))], bool)
    for number, group in enumerate(np.unique(plan.group.ravel()[plan.walls]).tolist()):
        member = plan.group == group
        chosen = southernmost(np.where(member & has_art, plan.map.cells.astype(np.int16), NONE))
        if has_ground and number == 0:
            is_ground = (chosen == NONE) & (southernmost(plan.map.floors) != NONE)
            chosen[is_ground] = plan.wall_tiles[0]
        layer = Layer.of(f"Walls {group}", chosen, is_dual=True)
        masks = pack_bits(at_points(member, plan.rules.outside_is_wall))
        facing = [corners & bit for corners, bit in zip(at_points(square * member, 0), (8, 4, 1, 2))]
        _choose_walls(layer, np.flatnonzero(chosen != NONE), masks, np.bitwise_or.reduce(facing), tilesets)
        yield layer
