"""A level in 2D: tilesets, and layers that say which tile each cell shows.

`draw` paints this and the 2D exporters write it, so an engine shows what `draw` does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..assembly import dressing
from ..assembly.rules import dice, marker_groups
from ..assembly.stances import BEHIND, Stances, marker_stances
from ..core.color import Image
from ..core.grids import groups, pack_bits
from ..kits.props import label_of, prop_slot
from ..maps.pixel_agents import game_values
from ..maps.tilemap import NONE, Finish, TileMap
from ..styles.style import style_name
from ..tiling.heights import has_heights
from ..tiling.openings import OPENINGS, turns_at
from ..tiling.plan import Plan, make_plan
from ..tiling.shapes import Corner
from . import ground
from .film import COLOR
from .fittings import BUILT, BY_WALL, STAIRS
from .layout import Key
from .pixel_agents import greyed
from .projection import Frame
from .sheet import Recolor, Sheet, WallSet
from .tilesets import (
    Colorist,
    ImageReader,
    Tileset,
    blend_tileset,
    prop_tileset,
    shadow_tileset,
    tileset_of,
)

_CORNER_BITS = (1, 2, 4, 8)
_AT_POINTS = (1, 0, 2, 3)  # for corners a to d, which of the cells round a point is there
_NEAR_WALL = 0.12  # tiles from the middle of its cell, from where a prop counts as by the wall


class Layer(NamedTuple):
    name: str
    tileset: np.ndarray  # for each cell; NONE where it is empty
    number: np.ndarray
    is_dual: bool = False  # it has a tile for each point of the grid instead

    @classmethod
    def of(cls, name: str, tileset: np.ndarray, is_dual: bool = False) -> "Layer":
        return cls(name, tileset.astype(np.int16), np.zeros(tileset.shape, np.int16), is_dual)


@dataclass(frozen=True)
class Picture:
    sheet: Sheet
    plan: Plan  # of the shapes that the sheet was baked with
    tilesets: dict[int, Tileset]  # a tile's own is at its index in the map
    floors: list[Layer]
    standing: Layer  # all that is not floor: it sorts by row
    dual: list[Layer]  # the walls of a dual layout, one layer for each group that joins
    notes: list[str]


class Prop(NamedTuple):
    name: str
    places: np.ndarray
    stances: Stances


def compose(level: Plan, sheet: Sheet, walls: Recolor, read_image: ImageReader) -> Picture:
    """`level` is the plan in 3D, which says where props stand."""
    sheet, tile_map = sheet.with_whole_tiles(), level.map
    arts = _arts(tile_map, sheet)
    profiles = dict.fromkeys(tile_map.styles, sheet.sets[0].profile)
    profiles |= {tile.style: art.profile for tile, art in zip(tile_map.tiles, arts) if tile.kind == "wall"}
    plan = make_plan(tile_map, profiles, level.rules)
    made = (
        tileset_of(index, tile, Colorist(sheet, art, walls.under(tile)), read_image)
        for index, (tile, art) in enumerate(zip(tile_map.tiles, arts))
    )
    tilesets = {index: tileset for index, tileset in enumerate(made) if tileset}
    notes = _missing(tile_map, sheet, tilesets)

    standing, dual = _standing_layers(plan, level, sheet, tilesets)
    notes += _add_props(level, sheet, standing, tilesets)
    floors = _floor_layers(plan, level, tilesets) if plan.rules.floor else []
    floors += _blend_layers(plan, sheet, tilesets) if floors else []
    if floors and any(each.shadows is not None for each in arts):
        floors.append(shadow_layer(plan, [each.shadows for each in arts], sheet.frame, tilesets))
    if _has_own_ground(sheet):
        floors, dual = floors + dual, []
    return Picture(sheet, plan, tilesets, floors, standing, dual, list(dict.fromkeys(notes)))


def _arts(tile_map: TileMap, sheet: Sheet) -> list[WallSet]:
    """Of each tile. The colours of a Pixel Agents layout are meant for grey art."""
    from_game, arts = game_values(tile_map), list(map(sheet.set_for, tile_map.tiles))
    greys = {art: greyed(art) for art in {arts[index] for index in from_game}}
    return [greys[art] if index in from_game else art for index, art in enumerate(arts)]


def _missing(tile_map: TileMap, sheet: Sheet, tilesets: dict[int, Tileset]) -> list[str]:
    notes = ["2D draws all floors at one height"] if has_heights(tile_map) else []
    for index in np.flatnonzero(tile_map.counts).tolist():
        tile = tile_map.tiles[index]
        art = sheet.set_for(tile)
        if not sheet.has_style(tile.style):
            notes.append(f"the sheet has no {style_name(tile.style)}, so {art.name} stands in for it")
        is_baked_in = art.entry and art.entry.finish.overlay == tile.overlay
        if tile.look.finish.overlay not in ("", *art.layers) and not is_baked_in:
            notes.append(f"the sheet has no {tile.overlay} layer; bake it with --overlay {tile.overlay}")
        if tile.kind in ("wall", "floor", *BUILT) and index not in tilesets:
            notes.append(f"the sheet has no {tile.kind}, so those cells lack it")
    return notes


def choose_variants(
    plan: Plan, places: np.ndarray, tiles: np.ndarray, choices: Sequence[tuple[str, float]]
) -> np.ndarray:
    """By chance, unless the tile names one. Walls that something hangs on have the first."""
    shares = np.cumsum([weight for _, weight in choices])
    by_chance = np.searchsorted(shares[:-1], dice(plan, places) * shares[-1], "right")
    by_chance[np.isin(places, dressing.hung_walls(plan))] = 0
    numbers = {name.casefold(): number for number, (name, _) in enumerate(choices)}
    named = np.take(
        [numbers.get(tile.variant.casefold(), 0) if tile.variant else NONE for tile in plan.map.tiles], tiles
    )
    return np.where(named == NONE, by_chance, named)


def _vary(layer: Layer, kind: str, level: Plan, tilesets: dict[int, Tileset]) -> None:
    for index, tileset in tilesets.items():
        if tileset.kind == kind and len(tileset.variants) > 1:
            places = np.flatnonzero(layer.tileset == index)
            variants = choose_variants(level, places, np.full(len(places), index), tileset.variants)
            layer.number.ravel()[places] += (variants * (tileset.length // len(tileset.variants))).astype(np.int16)


def _standing_layers(plan: Plan, level: Plan, sheet: Sheet, tilesets: dict[int, Tileset]) -> tuple[Layer, list[Layer]]:
    tile_map = plan.map
    elsewhere = ("floor", "wall") if sheet.layout.is_dual else ("floor",)
    stands = [n if n in tilesets and tile.kind not in elsewhere else NONE for n, tile in enumerate(tile_map.tiles)]
    standing = Layer.of("Walls", tile_map.per_cell(stands, np.int16))
    fitted = np.flatnonzero(tile_map.where(*OPENINGS))
    standing.number.ravel()[fitted] = turns_at(plan, fitted)
    if level.heights:
        np.copyto(standing.number, level.heights.turns, where=tile_map.where(STAIRS), casting="unsafe")
    square = np.zeros(tile_map.cells.shape, np.uint8)
    square.ravel()[plan.walls] = (plan.corners != Corner.CUT) @ _CORNER_BITS
    if sheet.layout.is_dual:
        return standing, list(_dual_layers(plan, square, tilesets, _has_own_ground(sheet)))
    _choose_walls(standing, plan.walls, plan.masks, square, tilesets)
    _vary(standing, "wall", level, tilesets)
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


def _at_points(grid: np.ndarray, outside: int) -> list[np.ndarray]:
    """The cells to the NW, NE, SW and SE of each point of the grid."""
    padded = np.pad(grid, 1, constant_values=outside)
    return [padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]]


def _southernmost(tiles: np.ndarray) -> np.ndarray:
    """Of the cells round each point that are not NONE."""
    around = _at_points(tiles.astype(np.int16), NONE)[::-1]
    return np.select([each != NONE for each in around], around, NONE)


def _has_own_ground(sheet: Sheet) -> bool:
    """As most flat art for a dual grid has, whose tile without any wall is all ground."""
    art = sheet.sets[0]
    if not (sheet.layout.is_dual and art.is_painted):
        return False
    return not sheet.frame.overhang and bool(art.layers[COLOR][art.keys.index(Key(0))].any())


def _dual_layers(plan: Plan, square: np.ndarray, tilesets: dict[int, Tileset], has_ground: bool) -> Iterator[Layer]:
    has_art = plan.map.per_cell([index in tilesets for index in range(len(plan.map.tiles))], bool)
    for number, group in enumerate(np.unique(plan.group.ravel()[plan.walls]).tolist()):
        member = plan.group == group
        chosen = _southernmost(np.where(member & has_art, plan.map.cells.astype(np.int16), NONE))
        if has_ground and number == 0:
            is_ground = (chosen == NONE) & (_southernmost(plan.map.floors) != NONE)
            chosen[is_ground] = plan.wall_tiles[0]
        layer = Layer.of(f"Walls {group}", chosen, is_dual=True)
        masks = pack_bits(_at_points(member, plan.rules.outside_is_wall))
        facing = [corners & bit for corners, bit in zip(_at_points(square * member, 0), (8, 4, 1, 2))]
        _choose_walls(layer, np.flatnonzero(chosen != NONE), masks, np.bitwise_or.reduce(facing), tilesets)
        yield layer


def props_of(level: Plan) -> Iterator[Prop]:
    for tile, places in marker_groups(level.map) if dressing.marker_props(level.map) else ():
        if tile.prop and not tile.sprite:
            yield Prop(tile.prop, places, marker_stances(level, tile, places))
    yield from (Prop(each.rule.name, each.places, each.stances) for each in dressing.dressed(level))


def _add_props(level: Plan, sheet: Sheet, standing: Layer, tilesets: dict[int, Tileset]) -> list[str]:
    """Each takes the nearest quarter turn, in the middle of its cell or by the wall behind it. Returns notes."""
    notes, numbers = [], dict[str, int]()
    for name, places, (shifts, angles) in props_of(level):
        slot = prop_slot(name)
        art = next((each for each in sheet.sets if each.numbers_of(slot)), sheet.sets[0])
        if not (tileset := prop_tileset(label_of(name), slot, Colorist(sheet, art, Finish()))):
            notes += [f"the sheet has no {label_of(name)}; bake it for this map"] if len(places) else []
            continue
        index = numbers.setdefault(slot, _free_index(level.map, tilesets))
        tilesets[index] = tileset
        turns = np.rint(angles / (np.pi / 2)).astype(int) % 4
        is_by_wall = (shifts[:, :2] * BEHIND[turns] * (1, -1)).sum(1) > _NEAR_WALL
        standing.tileset.ravel()[places], standing.number.ravel()[places] = index, turns + BY_WALL * is_by_wall
    return notes


def _free_index(tile_map: TileMap, tilesets: dict[int, Tileset]) -> int:
    return max([len(tile_map.tiles) - 1, *tilesets]) + 1


def _floor_layers(plan: Plan, level: Plan, tilesets: dict[int, Tileset]) -> list[Layer]:
    """One layer, and more only where a single wall stands on several floors."""
    under_walls = plan.ground_seen.copy()
    layers = [Layer.of("Floor", plan.map.floors)]
    _vary(layers[0], "floor", level, tilesets)
    while len(bare := np.flatnonzero((under_walls != NONE).any(1))):
        if layers[-1].tileset.ravel()[plan.walls[bare[0]]] != NONE:
            layers.append(Layer.of(f"Floor {len(layers) + 1}", np.full_like(layers[0].tileset, NONE)))
        floor = under_walls[bare].max(1)
        others = under_walls[bare] != floor[:, None]
        layers[-1].tileset.ravel()[plan.walls[bare]] = floor
        layers[-1].number.ravel()[plan.walls[bare]] = others @ _CORNER_BITS
        under_walls[bare] = np.where(others, under_walls[bare], NONE)
    if lacking := [n for n, tile in enumerate(plan.map.tiles) if tile.kind == "floor" and n not in tilesets]:
        for layer in layers:
            layer.tileset[np.isin(layer.tileset, lacking)] = NONE
    return layers


def _floors_at_points(plan: Plan) -> list[np.ndarray]:
    """For each point, the floor in the quarter of each cell round it, in the order of `_at_points`."""
    found = []
    for place, corner in enumerate((3, 2, 0, 1)):  # the corner that each cell turns to the point
        floors = plan.map.floors.copy()
        floors.ravel()[plan.walls] = plan.ground_seen[:, corner]
        found.append(_at_points(floors, NONE)[place])
    return found


def _layer_at_points(name: str, tileset: np.ndarray, members: list[np.ndarray], shown: list[np.ndarray]) -> Layer:
    masks, lacking = pack_bits(members), pack_bits([~shown[place] for place in _AT_POINTS])
    layer = Layer.of(name, np.where((masks > 0) & np.logical_or.reduce(shown), tileset, NONE), is_dual=True)
    layer.number[:] = masks + ground.MASKS * lacking.astype(np.int16)
    return layer


def _blend_layers(plan: Plan, sheet: Sheet, tilesets: dict[int, Tileset]) -> list[Layer]:
    """A floor that blends runs over those that do not, and over those before it in the legend."""
    blending = [index for index, tile in enumerate(plan.map.tiles) if tile.blend and index in tilesets]
    floors, layers = _floors_at_points(plan) if blending else [], []
    for rank, floor in enumerate(blending):
        index = _free_index(plan.map, tilesets)
        tilesets[index] = blend_tileset(tilesets[floor], sheet.frame)
        shown = [~np.isin(each, [NONE, *blending[rank:]]) for each in floors]
        name = f"Blend {rank + 1}" if rank else "Blend"
        layers.append(_layer_at_points(name, np.array(index), [each == floor for each in floors], shown))
    return layers


def shadow_layer(plan: Plan, shadows: Sequence[Image | None], frame: Frame, tilesets: dict[int, Tileset]) -> Layer:
    """`shadows` has those of each tile's art. Tiles that share theirs share a tileset, which is added."""
    tiles, of_tiles, by_art = plan.map.tiles, [NONE] * len(shadows), dict[int, int]()
    for index in (each for each, tile in enumerate(tiles) if tile.kind == "wall"):
        if (own := shadows[index]) is not None and id(own) not in by_art:
            by_art[id(own)] = _free_index(plan.map, tilesets)
            tilesets[by_art[id(own)]] = shadow_tileset(tiles[index].label, index, own, frame)
        of_tiles[index] = by_art.get(id(own), NONE)
    of_tiles = [of_tiles[plan.map.first("wall")] if tile.kind == "window" else n for n, tile in zip(of_tiles, tiles)]
    casters = _at_points(plan.map.where("wall", "window"), plan.rules.outside_is_wall)
    shown = [each != NONE for each in _floors_at_points(plan)]
    return _layer_at_points("Shadows", _southernmost(plan.map.per_cell(of_tiles, np.int16)), casters, shown)
