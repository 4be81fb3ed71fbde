"""A cell is only an entry of the legend. So one that needs another floor or pose gets a *twin* of its entry."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ..maps import regions
from ..maps.kinds import KINDS
from ..maps.regions import Motion, contents, places_of, reframed
from ..maps.tile import SIDES, Tile
from ..maps.tilemap import NONE, Region, TileMap
from .entities import type_name
from .stances import follows_walls

_DIGITS = 5
# Not stairs, which take their heights from their two ends.
_STANDING = tuple(name for name, kind in KINDS.items() if "floor" in kind.settings)


@lru_cache(1024)
def _essence(tile: Tile) -> Tile:
    """Without what only tells entries apart. Engines know a marker by the name of its type, so that stays."""
    name = type_name(tile) if tile.kind == "marker" else tile.name
    return replace(tile, glyph="?", id="", name=name, turn=round(tile.turn % 360, _DIGITS) % 360)


@lru_cache(1024)
def without_pose(tile: Tile) -> Tile:
    return replace(_essence(tile), floor="", side="auto", shift_x=0.0, shift_y=0.0, turn=0.0)


def are_twins(one: Tile, other: Tile) -> bool:
    return without_pose(one) == without_pose(other)


def on_any_floor(tile_map: TileMap, glyph: str) -> str:
    """The glyph of the entry that is like this one but names no floor; its own if there is none."""
    entry = tile_map.tiles[tile_map.legend[glyph]]
    plain = _essence(replace(entry, floor=""))
    return next((each.glyph for each in (entry, *tile_map.entries) if _essence(each) == plain), glyph)


def with_twin(tile_map: TileMap, places: np.ndarray, index: int, **changes: Any) -> TileMap:
    """With the tile `index`, so changed, at these places. An entry that is already like that serves."""
    tile = tile_map.tiles[index]
    entry = tile_map.tiles[tile_map.legend[tile.glyph]]
    wanted = _essence(replace(entry, **changes))
    glyph = next((each.glyph for each in (entry, *tile_map.entries) if _essence(each) == wanted), None)
    if glyph is None:
        glyph = tile_map.free_glyph()
        tile_map = tile_map.with_tile(replace(wanted, glyph=glyph))
    cells = tile_map.cells.copy()
    cells.flat[places] = tile_map.legend[glyph]
    result = replace(tile_map, cells=cells)
    return result if tile == entry else result.with_colors(places, [tile.color] * len(places))


def names_its_floor(tile_map: TileMap) -> np.ndarray:
    return tile_map.per_cell([bool(tile.floor) for tile in tile_map.tiles], bool)


def standing_on(tile_map: TileMap, ground: np.ndarray) -> TileMap:
    """`ground` holds the floor that each cell should have, or NONE.

    A marker or a door takes the floor beside it, which at the edge of a dais may be the wrong one.
    """
    has_ground = tile_map.where(*_STANDING) & (ground != NONE)
    while True:  # one that is given a floor passes it on to those beside it
        places = np.flatnonzero(has_ground & (tile_map.floors != ground))
        found = np.stack([grid.flat[places] for grid in (tile_map.cells, tile_map.floors, ground)], 1)
        wrong = [each for each in np.unique(found, axis=0) if _is_misplaced(*(tile_map.tiles[n] for n in each))]
        if not wrong:
            return tile_map
        for each in wrong:
            index, _, floor = each.tolist()
            tile_map = with_twin(tile_map, places[(found == each).all(1)], index, floor=tile_map.tiles[floor].glyph)


def _is_misplaced(tile: Tile, floor: Tile, wanted: Tile) -> bool:
    if tile.floor:
        return tile.floor != wanted.glyph
    return (floor.height, floor.water) != (wanted.height, wanted.water)


def replaced(tile_map: TileMap, old: str, new: str, region: Region) -> TileMap:
    """On whichever floor the old ones stand. A new floor also goes under what stood on the old."""
    result = tile_map
    for glyph in tile_map.legend:
        if glyph == old or (tile_map.tiles[tile_map.legend[glyph]].floor and on_any_floor(tile_map, glyph) == old):
            result = regions.replaced(result, glyph, new, region)
    ground, brush = tile_map.floors.copy(), tile_map.tiles[tile_map.legend[new]]
    if brush.kind == "floor":
        is_old = np.isin(ground, [index for index, tile in enumerate(tile_map.tiles) if tile.glyph == old])
        ground[is_old & regions.mask_of(tile_map, region)] = tile_map.legend[new]
    elif brush.floor:
        ground[result.cells != tile_map.cells] = NONE
    return standing_on(result, ground)


def after_motion(before: TileMap, after: TileMap, motion: Motion) -> TileMap:
    """`after` has the cells of `before` moved or copied. This sees to the floors and poses of what stands in them."""
    cells = contents(before, motion.region)
    old, new = places_of(before, cells), places_of(after, motion.cells(cells))
    ground = reframed(before.floors, before.region, after.region, NONE)
    # What travels without its floor stands on the one where it lands.
    brings_floor = np.isin(before.floors.flat[old], before.cells.flat[old]) | names_its_floor(before).flat[old]
    ground.flat[new[brings_floor]] = before.floors.flat[old[brings_floor]]
    if not motion.is_upright:
        tiles = before.cells.flat[old]
        for index in np.unique(tiles).tolist():
            if before.tiles[index].kind == "marker":
                after = with_twin(after, new[tiles == index], index, **_turned(before, before.tiles[index], motion))
    return standing_on(after, ground)


def _turned(tile_map: TileMap, tile: Tile, motion: Motion) -> dict[str, Any]:
    """An entry that says nothing of a direction needs no twin: its objects are turned instead."""
    east, south = (motion.linear @ (tile.shift_x, -tile.shift_y)).tolist()
    changes: dict[str, Any] = {"shift_x": east + 0.0, "shift_y": 0.0 - south}
    if tile.side in SIDES:
        changes["side"] = SIDES[round(motion.degrees(90 * SIDES.index(tile.side)) / 90) % 4]
    if follows_walls(tile):
        changes["turn"] = -tile.turn if motion.is_mirrored else tile.turn
    elif any(each.turn and are_twins(each, tile_map.tiles[tile_map.legend[tile.glyph]]) for each in tile_map.entries):
        changes["turn"] = motion.degrees(tile.turn) % 360
    return changes
