"""A grid of ids -> tile map: the step that tables of numbers, images and the files of editors share.

An id is a tile's identity, such as `395`, `#FF0000` or `Chest`. Each is also given a glyph, for text and the sidebar.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.errors import WallSliceError, refuse_past
from ..core.tables import table_in, table_text
from ..core.wording import listed
from .kinds import KINDS
from .legend import Legend
from .tile import Tile, spare_glyphs
from .tilemap import MAX_TILES, TileMap, refuse_too_many

_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_KIND_WORDS = {
    "door": {"door", "doorway", "gate"},
    "window": {"window"},
    "stairs": {"stair", "staircase"},
    "wall": {"wall", "collision", "collider", "solid", "block", "blocked", "obstacle"},
    "floor": {"floor", "ground"},
}


@lru_cache(8)
def _folded(names: tuple[str, ...]) -> dict[str, str]:
    """Thousands of symbols may be looked up in one legend."""
    return {name.casefold(): name for name in names}


class Symbol(NamedTuple):
    """One thing that a file's cells can hold."""

    tile: Tile  # what the file makes of it; it has an id
    aliases: tuple[str, ...] = ()  # what else a legend or --wall may call it, the closest first

    def answers_to(self, names: Collection[str]) -> str | None:
        """The closest of these names that means it. Case matters only in a single glyph."""
        folded = _folded(tuple(names))
        for own in filter(None, (self.tile.id, *self.aliases)):
            if own in names:
                return own
            if len(own) > 1 and own.casefold() in folded:
                return folded[own.casefold()]
        return None


def words_of(name: str) -> list[str]:
    """In lower case, however they are joined."""
    return [word.lower() for word in _WORDS.findall(name)]


def kind_named(name: str) -> str:
    """The kind of tile that a name such as "StoneWalls" or "front_door" ends in; empty for any other."""
    words = words_of(name)
    last = words[-1].removesuffix("s") if words else ""
    return next((kind for kind, names in _KIND_WORDS.items() if last in names), "")


def refuse_too_many_tiles(count: int) -> None:
    refuse_past(count, MAX_TILES, "different tiles and objects")


def refuse_unknown_walls(walls: Collection[str], symbols: Sequence[Symbol]) -> None:
    if walls and not any(symbol.answers_to(walls) for symbol in symbols):
        ids = dict.fromkeys(symbol.tile.id for symbol in symbols)
        raise WallSliceError(f"the map has none of the walls {listed(walls)}; it has {listed(ids)}")


def in_legend(symbol: Symbol, legend: Legend) -> Tile | None:
    entries = legend.by_key
    key = symbol.answers_to(entries)
    return entries[key] if key else None


def tile_map_of(grid: np.ndarray, symbols: Sequence[Symbol], legend: Legend, walls: Collection[str] = ()) -> TileMap:
    """`grid` holds indices into `symbols`. What `walls` names is a wall; after that the legend has the last word."""
    refuse_too_many(grid.shape[1], grid.shape[0])
    counts = np.bincount(grid.ravel(), minlength=len(symbols))
    used = np.flatnonzero(counts)
    refuse_too_many_tiles(len(used))
    meant = [meaning(symbols[index], legend, walls) for index in used]
    called = {symbols[index].answers_to(legend.by_key): tile for index, tile in zip(used[::-1], meant[::-1])}
    unused = [replace(tile, id=key) for key, tile in legend.by_key.items() if key not in called]
    # The first wall and floor are the map's usual ones, so the commonest come first.
    tiles = list(dict.fromkeys([*(meant[index] for index in np.argsort(-counts[used], kind="stable")), *unused]))
    numbers = {tile: number for number, tile in enumerate(tiles)}
    lookup = np.zeros(len(symbols), np.uint16)
    lookup[used] = [numbers[tile] for tile in meant]
    floor_ids = {key: tile.id for key, tile in called.items() if key}
    return TileMap(lookup[grid], _with_glyphs(tiles, floor_ids), legend.style, legend.origin).completed()


def meaning(symbol: Symbol, legend: Legend, walls: Collection[str]) -> Tile:
    own, entry = symbol.tile, in_legend(symbol, legend)
    if entry is None:
        meant = own
    elif entry.kind != own.kind:
        meant = replace(entry, id=own.id, name=entry.name or own.name)
    else:
        properties = table_text(table_in(entry.properties) | table_in(own.properties))
        # One object's own name says more than that of its class.
        is_own_entry = symbol.answers_to(legend.by_key) == own.id
        is_named = own.kind == "marker" and own.name not in ("", *symbol.aliases[-1:])
        name = own.name if is_named and not is_own_entry else entry.name or own.name
        meant = Tile.pick(vars(own) | entry.changes() | {"id": own.id, "name": name, "properties": properties})
    if meant.kind != "wall" and symbol.answers_to(walls):
        return Tile(kind="wall", id=own.id, name=own.name)
    return meant


def _with_glyphs(tiles: list[Tile], floor_ids: dict[str, str]) -> tuple[Tile, ...]:
    """An id of one character is its own glyph. Each `floor` comes as the legend's key, and leaves as a glyph."""
    taken = {tile.id for tile in tiles if len(tile.id) == 1}
    spare = (glyph for glyph in spare_glyphs() if glyph not in taken)
    glyphs: list[str] = []
    for tile in tiles:
        usual = (glyph for glyph in usual_glyphs(tile) if glyph not in taken)
        is_own = len(tile.id) == 1
        glyphs.append(tile.id if is_own else next(usual, "") or next(spare))
        taken.add(glyphs[-1])
    by_id = {tile.id: glyph for tile, glyph in zip(tiles, glyphs)}
    return tuple(
        replace(
            tile,
            glyph=glyph,
            id="" if tile.id == glyph else tile.id,
            floor=by_id.get(floor_ids.get(tile.floor, tile.floor), ""),
        )
        for tile, glyph in zip(tiles, glyphs)
    )


def usual_glyphs(tile: Tile) -> str:
    initial = tile.name[:1] if tile.name[:1].isascii() and tile.name[:1].isalpha() else ""
    if tile.kind == "marker" and tile.name.casefold() != "spawn":  # "@" is where the player starts
        return initial + initial.swapcase()
    return KINDS[tile.kind].glyphs + initial


def with_glyphs_of(tile_map: TileMap, before: TileMap) -> TileMap:
    """Ids keep the glyphs that they had, so that markers stay themselves when a file is read again."""
    fixed = {tile.glyph for tile in tile_map.tiles if not tile.id}
    kept = {tile.id: tile.glyph for tile in before.entries if tile.id and tile.glyph not in fixed}
    taken = fixed | set(kept.values())
    if not any(tile.id in kept for tile in tile_map.tiles):
        return tile_map
    spare = (glyph for glyph in spare_glyphs() if glyph not in taken)
    renamed = {}
    for tile in tile_map.entries:
        if tile.id:
            renamed[tile.glyph] = kept.get(tile.id) or (next(spare) if tile.glyph in taken else tile.glyph)
            taken.add(renamed[tile.glyph])
    tiles = tuple(
        replace(tile, glyph=renamed.get(tile.glyph, tile.glyph), floor=renamed.get(tile.floor, tile.floor))
        for tile in tile_map.tiles
    )
    return replace(tile_map, tiles=tiles)
