"""A sheet of exactly what some maps need: one set of sprites for each entry of their legends, in its own colours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..core.color import Image
from ..maps.pixel_agents import game_values
from ..maps.tile import Finish, Tile
from ..maps.tilemap import NONE, TileMap
from ..styles.patterns import OVERLAYS
from .film import COLOR, GREY
from .fittings import BUILT, names_for_tile
from .pixel_agents import greyed
from .repainting import jambs_of
from .sheet import PROPS, Baking, Entry, Recolor, Sheet, Variant, WallSet, entry_name
from .tilesets import Colorist


def by_entries(baked: Sequence[tuple[TileMap, Sheet]], baking: Baking) -> Sheet:
    """Each sheet was baked for its map, with a set for each style. They differ at most in how high they reach."""
    tallest = max((sheet for _, sheet in baked), key=lambda sheet: sheet.frame.overhang)
    unasked = set(OVERLAYS) - set(baking.overlays())  # an entry's own ore is in its colours already
    layers = [name for name in tallest.sets[0].layers if name not in unasked]
    if any(GREY not in sheet.sets[0].layers for _, sheet in baked):
        layers = [name for name in layers if name != GREY]
    sets: dict[object, WallSet] = {}
    for tile_map, sheet in baked:
        for each in _entry_sets(tile_map, sheet, baking):
            sets.setdefault(_identity(each), _fitted(each, layers, tallest.frame.height))
    notes = dict.fromkeys(note for _, sheet in baked for note in sheet.notes)
    walls_first = sorted(sets.values(), key=lambda each: not each.keys)
    return replace(tallest, layout=baked[0][1].layout, sets=tuple(walls_first), notes=tuple(notes), styles=())


def _identity(art: WallSet) -> object:
    """Entries that differ only in their glyph share their files."""
    assert art.entry
    return art.name, art.entry._replace(glyph=""), frozenset(art.fittings)


def _entry_sets(tile_map: TileMap, sheet: Sheet, walls: Recolor) -> Iterator[WallSet]:
    from_game = game_values(tile_map)
    for index in _needed(tile_map):
        tile = tile_map.tiles[index]
        art, entry = sheet.set_for(tile), tile_map.tiles[tile_map.legend[tile.glyph]]
        if index in from_game:  # each cell has its own colour, which is meant for grey art
            yield _entry_set(entry, Colorist(sheet, greyed(art), Finish()))
        else:
            # A cell's own colour can be given to an entry's sprites later, unless they have one already.
            shown = tile if any(walls.under(entry)) else entry
            yield _entry_set(shown, Colorist(sheet, art, walls.under(shown)))
    own = sheet.sets[0]
    if props := [each.name for each in own.fittings if each.name not in BUILT]:
        yield replace(_only(own, props), name=PROPS, entry=Entry(PROPS, own.name))


def _needed(tile_map: TileMap) -> list[int]:
    """The tiles with sprites that some cell holds or stands on."""
    used = {*np.flatnonzero(tile_map.counts).tolist(), *np.unique(tile_map.floors).tolist()} - {NONE}
    for kind in ("wall", "floor"):  # any sheet has both, if only for the ground between walls
        if all(tile_map.tiles[index].kind != kind for index in used):
            used.add(tile_map.first(kind))
    return [index for index in sorted(used) if tile_map.tiles[index].kind in ("wall", "floor", *BUILT)]


def _entry_set(tile: Tile, colorist: Colorist) -> WallSet:
    art, is_wet = colorist.art, tile.kind == "floor" and bool(tile.water)

    def colored(layers: Mapping[str, Image]) -> dict[str, Image]:
        color = colorist(layers, COLOR)
        return {**layers, COLOR: colorist.under_water(color) if is_wet else color}

    def varied(variants: tuple[Variant, ...]) -> tuple[Variant, ...]:
        return tuple(each._replace(layers=colored(each.layers)) for each in variants)

    entry = Entry(tile.kind, art.name, colorist.finish, tile.glyph, is_wet)
    part = replace(_only(art, names_for_tile(tile)), name=entry_name(tile), entry=entry)
    if tile.kind == "floor":
        return replace(part, floors=colored(art.floors), floor_variants=varied(art.floor_variants))
    if tile.kind == "wall":
        walls = colored({name: stack[: len(art.keys)] for name, stack in art.layers.items()})
        return replace(part, keys=art.keys, layers=walls, wall_variants=varied(art.wall_variants), shadows=art.shadows)
    return replace(part, layers=colored(part.layers), jambs=jambs_of(art))


def _only(art: WallSet, names: Sequence[str]) -> WallSet:
    """With nothing but these fittings."""
    numbers = [number for name in dict.fromkeys(names) for number in art.numbers_of(name)]
    layers = {name: stack[numbers] for name, stack in art.layers.items()}
    fittings = tuple(art.fittings[number - len(art.keys)] for number in numbers)
    return WallSet(art.name, art.profile, art.layout, art.drawn_height, (), layers, fittings=fittings)


def _fitted(art: WallSet, names: Sequence[str], height: int) -> WallSet:
    """With just these layers, and sprites of this height."""

    def padded(layers: Mapping[str, Image]) -> dict[str, Image]:
        above = height - layers[COLOR].shape[1]
        return {name: np.pad(layers[name], ((0, 0), (above, 0), (0, 0), (0, 0))) for name in names}

    def chosen(layers: Mapping[str, Image]) -> dict[str, Image]:
        return {name: image for name, image in layers.items() if name in names}

    return replace(
        art,
        layers=padded(art.layers),
        floors=chosen(art.floors),
        wall_variants=tuple(each._replace(layers=padded(each.layers)) for each in art.wall_variants),
        floor_variants=tuple(each._replace(layers=chosen(each.layers)) for each in art.floor_variants),
        jambs={name: np.pad(each, ((0, 0), (height - each.shape[1], 0), (0, 0))) for name, each in art.jambs.items()},
    )
