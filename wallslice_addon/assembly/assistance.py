"""Lets an artist paint in any order: stairs before their dais, and a dais after the things that stand on it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..maps.regions import changed_box, mask_of, reframed, within
from ..maps.tile import Tile
from ..maps.tilemap import NONE, Region, TileMap
from ..tiling.heights import heights_of
from .twins import names_its_floor, standing_on, with_twin

_WAITING_TINT = "#FF9A3C"
_MARGIN = 6  # cells round a stroke that are looked at first
_RIM = 2  # of those, the outer ones: if they are affected too, so may be those beyond


def assisted(tile_map: TileMap, stroke: Callable[[TileMap], TileMap], lays_floor: bool) -> TileMap:
    """The map after a stroke. Markers and doors keep their heights, unless it lays a floor under the markers."""
    start = _with_stairs(tile_map)
    lifted = np.flatnonzero(start.where("marker")) if lays_floor else np.zeros(0, int)
    bare = replace(start, cells=start.cells.copy())
    bare.cells.flat[lifted] = start.floors_at(lifted)
    painted = stroke(bare)
    if painted.region != start.region:
        return _without_spent(_settled(tile_map, painted, lays_floor))
    box, margin = changed_box(bare, painted) or Region(*start.origin, 1, 1), _MARGIN
    while True:  # only what is near the stroke can need help
        window = box.grown(margin)
        near = _settled(tile_map.cropped(window), painted.cropped(window), lays_floor)
        is_rim, before = ~mask_of(near, window.grown(-_RIM)), start.cropped(window)
        if not (is_rim & (before.where("stairs") | (before.cells != near.cells))).any():
            break
        margin *= 2
    cells = tile_map.cells.copy()
    cells[within(tile_map.region, near.region)] = near.cells
    return _without_spent(replace(tile_map, cells=cells, tiles=near.tiles))


def _settled(before: TileMap, painted: TileMap, lays_floor: bool) -> TileMap:
    """With the markers put back that were lifted for the stroke, and everything on the floor that it should have."""
    floors = np.where(before.where("stairs"), NONE, before.floors)  # stairs have none that should stay
    is_lifted, cells, ground = (
        reframed(grid, before.region, painted.region, fill)
        for grid, fill in ((before.where("marker") & lays_floor, False), (before.cells, 0), (floors, NONE))
    )
    ground[names_its_floor(painted)] = NONE
    ground[is_lifted] = painted.cells[is_lifted]
    painted = replace(painted, cells=np.where(is_lifted, cells, painted.cells))
    return standing_on(_with_waiting(painted, ground), ground)


def _waiting_name(stairs: Tile) -> str:
    return f"unfinished {stairs.label}"


def _waiting(tile_map: TileMap) -> dict[int, int]:
    """The floors that stand in for stairs which lead nowhere yet, each with those stairs."""
    stairs = {_waiting_name(tile): tile_map.legend[tile.glyph] for tile in tile_map.entries if tile.kind == "stairs"}
    floors = ((index, tile) for index, tile in enumerate(tile_map.tiles) if tile.kind == "floor")
    return {index: stairs[tile.name] for index, tile in floors if tile.name in stairs}


def count_waiting(tile_map: TileMap) -> int:
    return np.count_nonzero(tile_map.holding(list(_waiting(tile_map))))


def _with_stairs(tile_map: TileMap) -> TileMap:
    waiting = _waiting(tile_map)
    tiles = [waiting.get(index, index) for index in range(len(tile_map.tiles))]
    return replace(tile_map, cells=tile_map.per_cell(tiles, np.uint16)) if waiting else tile_map


def _with_waiting(tile_map: TileMap, ground: np.ndarray) -> TileMap:
    """The rules refuse stairs that lead nowhere, so those lie flat and tinted until they do."""
    if not tile_map.count("stairs"):
        return tile_map
    lost = np.flatnonzero(tile_map.where("stairs") & (heights_of(tile_map, 1).rise == 0))
    floors = np.where(ground == NONE, tile_map.floors, ground)
    found = np.stack([tile_map.cells.flat[lost], floors.flat[lost]], 1)
    for each in np.unique(found, axis=0):
        stairs, floor = each.tolist()
        name, places = _waiting_name(tile_map.tiles[stairs]), lost[(found == each).all(1)]
        tile_map = with_twin(tile_map, places, floor, name=name, tint=_WAITING_TINT, bare=True)
    return tile_map


def _without_spent(tile_map: TileMap) -> TileMap:
    """So that no brush is left of stairs that have been finished."""
    named = {tile.floor for tile in tile_map.tiles}
    for glyph in {tile_map.tiles[index].glyph for index in _waiting(tile_map)} - named:
        if not tile_map.holding(tile_map.indices_of(glyph)).any():
            tile_map = tile_map.without_entry(glyph)
    return tile_map
