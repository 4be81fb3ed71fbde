"""Pixel Agents layouts. The map keeps the whole layout that it was read from, so that what is not ours can go back."""

import json
from collections import Counter
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

import numpy as np

from ..core.errors import WallSliceError
from ..core.formats import Document
from .tile import Tile
from .tilemap import TileMap, refuse_too_many

WALL, VOID = 0, 255
BUNDLED_FLOORS = 9  # higher values are floors that have been added to the game
FLOOR_GLYPHS = dict(enumerate("123456789" + ascii_lowercase, 1))
MEMBER = "pixel_agents"  # of our JSON maps
_STYLE = "greys"
_OLD_VOID = 8  # in a layout without a revision
_PLAIN_MEMBERS = ("version", "cols", "rows", "layoutRevision", "tiles", "tileColors")


def is_layout(document: Document) -> bool:
    return "cols" in document and all(type(value) is int for value in document["tiles"][:1])


def layout_map(layout: Document) -> TileMap:
    """Its north-west tile is cell (0, 0), which is how furniture finds its place when the map has grown."""
    grid = tile_values(layout)
    values = grid.ravel().tolist()
    colors = [color if value != VOID else None for value, color in zip(values, tile_colors(layout))]
    used = np.unique(grid)
    # An entry takes the commonest colour of its cells, so that the brush paints more of the same.
    usual = _commonest_colors(values, colors)
    tiles = tuple(replace(_tile(value), color=usual[value]) for value in used.tolist())
    cells = np.searchsorted(used, grid).astype(np.uint16)
    tile_map = TileMap(cells, tiles, style=_STYLE, pixel_agents=json.dumps(layout))
    others = [place for place, value in enumerate(values) if colors[place] != usual[value]]
    return tile_map.completed().with_colors(np.array(others, int), [colors[place] for place in others])


def tile_values(layout: Document) -> np.ndarray:
    """The grid of tiles, as the game understands it."""
    width, height, values = layout.get("cols"), layout.get("rows"), layout.get("tiles")
    if type(width) is not int or type(height) is not int or min(width, height) < 1:
        raise WallSliceError('"cols" and "rows" must be whole numbers above 0')
    refuse_too_many(width, height)
    values = _one_for_each_cell(layout, "tiles")
    if set(map(type, values)) != {int} or not set(values) <= {WALL, VOID, *FLOOR_GLYPHS}:
        raise WallSliceError(f'"tiles" may hold only 0 (wall), 1 to {len(FLOOR_GLYPHS)} (floor) and 255 (void)')
    grid = np.array(values, np.uint16).reshape(height, width)
    if not layout.get("layoutRevision"):
        grid[grid == _OLD_VOID] = VOID
    return grid


def tile_colors(layout: Document) -> list[Any]:
    if not layout.get("tileColors"):
        return [None] * len(layout["tiles"])
    return _one_for_each_cell(layout, "tileColors")


def _one_for_each_cell(layout: Document, name: str) -> list[Any]:
    items, width, height = layout.get(name), layout["cols"], layout["rows"]
    if not isinstance(items, list) or len(items) != width * height:
        raise WallSliceError(f'"{name}" must hold {width} x {height} = {width * height} values')
    return items


def _tile(value: int) -> Tile:
    if value in FLOOR_GLYPHS:
        return Tile(FLOOR_GLYPHS[value], "floor")
    return Tile("#", "wall") if value == WALL else Tile(" ", "void")


def _commonest_colors(values: list[int], colors: list[Any]) -> dict[int, Any]:
    keys = list(zip(values, map(repr, colors)))
    by_key = dict(zip(keys, colors))
    return {key[0]: by_key[key] for key, _ in reversed(Counter(keys).most_common())}


def with_layout(tile_map: TileMap, layout: Any) -> TileMap:
    """Applies the member of our JSON that holds the layout."""
    try:
        if not isinstance(layout, dict):
            raise WallSliceError("it must be a layout of that game")
        return replace(tile_map, pixel_agents=layout_map(layout).pixel_agents)
    except WallSliceError as error:
        raise WallSliceError(f'"{MEMBER}": {error}') from None


def is_furnished(tile_map: TileMap) -> bool:
    """Whether its layout holds anything but tiles and their colours."""
    layout = json.loads(tile_map.pixel_agents or "{}")
    return any(value for name, value in layout.items() if name not in _PLAIN_MEMBERS)


def game_values(tile_map: TileMap) -> dict[int, int]:
    """The value of each tile that is the game's own, by its index in the map.

    The colour of such a tile is meant for the game's grey art. A tile that names a style is ours.
    """
    if not tile_map.pixel_agents:
        return {}
    layout = json.loads(tile_map.pixel_agents)
    known = {*range(1, BUNDLED_FLOORS + 1), *layout["tiles"]}
    if not layout.get("layoutRevision"):
        known.remove(_OLD_VOID)
    floors = {glyph: value for value, glyph in FLOOR_GLYPHS.items() if value in known}
    return {
        index: WALL if tile.kind == "wall" else floors[tile.glyph]
        for index, tile in enumerate(tile_map.tiles)
        if not tile.style and (tile.kind == "wall" or (tile.kind == "floor" and tile.glyph in floors))
    }
