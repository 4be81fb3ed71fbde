"""A sheet of exactly what some maps need: one set of sprites for each entry of their legends, in its own colours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..maps.tilemap import Tile, TileMap
from .film import COLOR
from .fittings import BUILT, names_for_tile
from .sheet import PROPS, Entry, Recolor, Sheet, Variant, WallSet
from .tilesets import Colorist


def by_entries(baked: Sequence[tuple[TileMap, Sheet]], walls: Recolor) -> Sheet:
    """Each sheet was baked for its map, with a set for each style. They differ at most in how high they reach."""
    tallest = max((sheet for _, sheet in baked), key=lambda sheet: sheet.frame.overhang)
    sets: dict[object, WallSet] = {}
    for tile_map, sheet in baked:
        for each in _entry_sets(tile_map, sheet, walls):
            key = (each.name, each.entry, each.fittings if each.entry and each.entry.kind == PROPS else ())
            sets.setdefault(key, _as_tall(each, tallest.frame.height))
    notes = dict.fromkeys(note for _, sheet in baked for note in sheet.notes)
    walls_first = sorted(sets.values(), key=lambda each: not each.keys)
    return replace(tallest, layout=baked[0][1].layout, sets=tuple(walls_first), notes=tuple(notes), styles=())


def _entry_sets(tile_map: TileMap, sheet: Sheet, walls: Recolor) -> Iterator[WallSet]:
    for tile in needed_entries(tile_map):
        art, finish = sheet.set_for(tile), walls.under(tile)
        yield _entry_set(tile, art, Colorist(sheet, art, finish))
    own = sheet.sets[0]
    if props := [each.name for each in own.fittings if each.name not in BUILT]:
        yield replace(_only(own, props), name=PROPS, entry=Entry(PROPS, own.name))


def needed_entries(tile_map: TileMap) -> list[Tile]:
    """Those with sprites that some cell holds or stands on."""
    used = {tile.glyph for tile, count in zip(tile_map.tiles, tile_map.counts) if count}
    used |= {tile_map.tiles[index].glyph for index in np.unique(tile_map.floors).tolist() if index >= 0}
    if not any(tile.kind == "floor" and tile.glyph in used for tile in tile_map.entries):
        used.add(tile_map.tiles[tile_map.first("floor")].glyph)  # for the ground between walls
    return [tile for tile in tile_map.entries if tile.glyph in used and tile.kind in ("wall", "floor", *BUILT)]


def _entry_set(tile: Tile, art: WallSet, colorist: Colorist) -> WallSet:
    def colored(layers: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {**layers, COLOR: colorist(layers, COLOR)}

    def varied(variants: tuple[Variant, ...]) -> tuple[Variant, ...]:
        return tuple(each._replace(layers=colored(dict(each.layers))) for each in variants)

    part = replace(_only(art, names_for_tile(tile)), name=tile.label, entry=Entry(tile.kind, art.name, colorist.finish))
    if tile.kind == "floor":
        return replace(part, floors=colored(dict(art.floors)), floor_variants=varied(art.floor_variants))
    if tile.kind == "wall":
        layers = {name: stack[: len(art.keys)] for name, stack in art.layers.items()}
        part = replace(part, keys=art.keys, layers=layers, wall_variants=varied(art.wall_variants), shadows=art.shadows)
    return replace(part, layers=colored(dict(part.layers)))


def _only(art: WallSet, names: Sequence[str]) -> WallSet:
    """With nothing but these fittings."""
    numbers = [number for name in dict.fromkeys(names) for number in art.numbers_of(name)]
    layers = {name: stack[numbers] for name, stack in art.layers.items()}
    fittings = tuple(art.fittings[number - len(art.keys)] for number in numbers)
    return WallSet(art.name, art.profile, art.layout, art.drawn_height, (), layers, fittings=fittings)


def _as_tall(art: WallSet, height: int) -> WallSet:
    def padded(layers: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {
            name: np.pad(each, ((0, 0), (height - each.shape[1], 0), (0, 0), (0, 0))) for name, each in layers.items()
        }

    variants = tuple(each._replace(layers=padded(dict(each.layers))) for each in art.wall_variants)
    return replace(art, layers=padded(dict(art.layers)), wall_variants=variants)
