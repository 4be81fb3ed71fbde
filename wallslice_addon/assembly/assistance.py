"""Lets an artist paint in any order: stairs before their dais, and a dais after the things that stand on it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..maps.regions import reframed
from ..maps.tilemap import NONE, Tile, TileMap
from ..tiling.heights import heights_of
from .twins import names_its_floor, standing_on, with_twin

_WAITING_TINT = "#FF9A3C"


def assisted(tile_map: TileMap, stroke: Callable[[TileMap], TileMap], lays_floor: bool) -> TileMap:
    """The map after a stroke. Markers and doors keep their heights, unless it lays a floor under the markers."""
    start = _with_stairs(tile_map)
    is_lifted = start.where("marker") & lays_floor
    painted = stroke(replace(start, cells=np.where(is_lifted, start.floors, start.cells).astype(np.uint16)))
    floors = np.where(tile_map.where("stairs"), NONE, tile_map.floors)  # stairs have none that should stay
    is_lifted, cells, ground = (
        reframed(grid, start.region, painted.region, fill)
        for grid, fill in ((is_lifted, False), (start.cells, 0), (floors, NONE))
    )
    ground[names_its_floor(painted)] = NONE
    ground[is_lifted] = painted.cells[is_lifted]
    painted = replace(painted, cells=np.where(is_lifted, cells, painted.cells))
    return _without_spent(standing_on(_with_waiting(painted, ground), ground))


def _waiting_name(stairs: Tile) -> str:
    return f"unfinished {stairs.label}"


def _waiting(tile_map: TileMap) -> dict[int, int]:
    """The floors that stand in for stairs which lead nowhere yet, each with those stairs."""
    stairs = {_waiting_name(tile): tile_map.legend[tile.glyph] for tile in tile_map.entries if tile.kind == "stairs"}
    floors = ((index, tile) for index, tile in enumerate(tile_map.tiles) if tile.kind == "floor")
    return {index: stairs[tile.name] for index, tile in floors if tile.name in stairs}


def count_waiting(tile_map: TileMap) -> int:
    return int(tile_map.counts[list(_waiting(tile_map))].sum())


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
    in_use = {tile.glyph for tile, count in zip(tile_map.tiles, tile_map.counts) if count}
    in_use |= {tile.floor for tile in tile_map.tiles}
    for glyph in {tile_map.tiles[index].glyph for index in _waiting(tile_map)} - in_use:
        tile_map = tile_map.without_entry(glyph)
    return tile_map
