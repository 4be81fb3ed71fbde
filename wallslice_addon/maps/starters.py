"""The maps and brushes that a level starts with."""

from dataclasses import replace

from . import strokes
from .tile import Tile
from .tilemap import TileMap

_ROOM = (12, 9)
# Brushes that are more than a bare kind of tile.
READY_MADE = {
    "dais": Tile(":", "floor", "dais", color=(36, 14, 24, 0), height=0.6),
    "pool": Tile("~", "floor", "pool", height=-0.6, water=0.45),
    "torch": Tile("!", "marker", "torch", prop="torch"),
}


def with_brushes(tile_map: TileMap) -> TileMap:
    """With one of everything in its legend."""
    kinds, names = {tile.kind for tile in tile_map.tiles}, {tile.name for tile in tile_map.tiles}
    missing = [tile for tile in strokes.blank_map().tiles if tile.kind not in kinds]
    for tile in (*missing, *(tile for tile in READY_MADE.values() if tile.name not in names)):
        tile_map = tile_map.with_tile(replace(tile, glyph=tile_map.free_glyph(tile.glyph)))
    return tile_map


def room() -> TileMap:
    empty = strokes.blank_map()
    return strokes.paint(empty, "room", [(0, 0), (_ROOM[0] - 1, _ROOM[1] - 1)], empty.first("wall"))
