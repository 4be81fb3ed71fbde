"""A level in 2D: tilesets, and layers that say which tile each cell shows.

`draw` paints this and the 2D exporters write it, so an engine shows what `draw` does.
"""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..assembly.assembly import Assembly
from ..assembly.rules import RULES
from ..core.color import multiply, paint_over, paste, recolor, resized
from ..core.grids import groups, pack_bits
from ..kits.slots import sprites_for
from ..maps.pixel_agents import game_values
from ..maps.tilemap import NONE, Finish, Tile, TileMap
from ..styles.style import Profile, style_name
from ..tiling.heights import has_heights
from ..tiling.openings import OPENINGS, turns_at
from ..tiling.plan import Plan
from ..tiling.shapes import HALVES, Corner
from .layout import Key
from .pixel_agents import greyed
from .projection import Frame
from .sheet import NORMAL, Recolor, Sheet, WallSet
from .sheet_reader import ImageReader

WHOLE_FLOOR = 0  # a floor's tile n lacks the quarters whose bits are in n
FLOOR_TILES = 15


class Tileset(NamedTuple):
    tile: Tile
    length: int
    # Given a layer and the numbers of tiles. Made on demand: a level may have thousands of colours.
    sprites: Callable[[str, np.ndarray], np.ndarray]
    keys: tuple[Key, ...] = ()  # of a wall's tiles


class Layer(NamedTuple):
    name: str
    tileset: np.ndarray  # for each cell; NONE where it is empty
    number: np.ndarray


@dataclass(frozen=True)
class Picture:
    sheet: Sheet
    tilesets: dict[int, Tileset]  # by the index of a tile in the map
    floors: list[Layer]
    standing: Layer  # all that is not floor: it sorts by row
    dual: list[Layer]  # the walls of a dual layout, one layer for each group that joins
    notes: list[str]


def sheet_profiles(sheet: Sheet, tile_map: TileMap) -> dict[str, Profile]:
    return {style: sheet.set_for(style).profile for style in tile_map.styles}


def compose(assembly: Assembly, sheet: Sheet, walls: Recolor, read_image: ImageReader) -> Picture:
    plan, sheet = assembly.plan, sheet.with_whole_tiles()
    tiles, cells = plan.map.tiles, plan.map.cells
    arts = zip(tiles, _wall_sets(plan.map, sheet))
    made = (_tileset(tile, wall_set, sheet.frame, walls, read_image) for tile, wall_set in arts)
    tilesets = {index: tileset for index, tileset in enumerate(made) if tileset}

    elsewhere = ("floor", "wall") if sheet.layout.is_dual else ("floor",)
    stands = [index if index in tilesets and tile.kind not in elsewhere else NONE for index, tile in enumerate(tiles)]
    standing = Layer("Walls", plan.map.per_cell(stands, np.int16), np.zeros(cells.shape, np.uint8))
    fitted = np.flatnonzero(plan.map.where(*OPENINGS))
    standing.number.ravel()[fitted] = turns_at(plan, fitted)
    square = np.zeros(cells.shape, np.uint8)
    square.ravel()[plan.walls] = (plan.corners != Corner.CUT) @ (1, 2, 4, 8)
    dual = list(_dual_layers(plan, square, tilesets)) if sheet.layout.is_dual else []
    if not sheet.layout.is_dual:
        _choose_walls(standing, plan.walls, sheet.layout.to_own_bits(plan.masks), square, tilesets)
    floors = _floor_layers(plan) if plan.rules.floor else []
    notes = _missing(plan.map, sheet, tilesets) + ["2D leaves out the dressing"] * plan.rules.dress
    return Picture(sheet, tilesets, floors, standing, dual, notes)


def _wall_sets(tile_map: TileMap, sheet: Sheet) -> list[WallSet]:
    """The art of each tile. The colours of a Pixel Agents layout are meant for grey art."""
    from_game = game_values(tile_map)
    grey = greyed(sheet.sets[0]) if from_game else sheet.sets[0]
    return [grey if index in from_game else sheet.set_for(tile.style) for index, tile in enumerate(tile_map.tiles)]


def _missing(tile_map: TileMap, sheet: Sheet, tilesets: Container[int]) -> list[str]:
    notes = ["2D draws all floors flat, and stairs as floor"] if has_heights(tile_map) else []
    for index in np.flatnonzero(tile_map.counts).tolist():
        tile = tile_map.tiles[index]
        wall_set = sheet.set_for(tile.style)
        if sheet.number_of(tile.style) is None:
            notes.append(f"the sheet has no {style_name(tile.style)}, so {wall_set.name} stands in for it")
        if tile.look.finish.overlay not in ("", *wall_set.layers):
            notes.append(f"the sheet has no {tile.overlay} layer; bake it with --overlay {tile.overlay}")
        if tile.kind in RULES and index not in tilesets:
            notes.append(f"the sheet has no {tile.kind}, so those cells show only their floor")
    return list(dict.fromkeys(notes))


def _fittings(wall_set: WallSet, tile: Tile) -> list[int]:
    found = ([n for n, fitting in enumerate(wall_set.fittings) if fitting.slot == name] for name in sprites_for(tile))
    return next(filter(None, found), [])


def _tileset(tile: Tile, wall_set: WallSet, frame: Frame, walls: Recolor, read_image: ImageReader) -> Tileset | None:
    finish = tile.look.finish
    if tile.kind == "wall":
        finish = finish._replace(color=finish.color or walls.color, tint=finish.tint or walls.tint)
        return Tileset(tile, len(wall_set.keys), _finished(wall_set, finish, 0), wall_set.keys)
    if tile.kind == "floor":
        return Tileset(tile, FLOOR_TILES, lambda layer, numbers: _floor_sprites(wall_set, finish, layer, numbers))
    if own := _fittings(wall_set, tile):
        return Tileset(tile, len(own), _finished(wall_set, finish, len(wall_set.keys) + own[0]))
    if tile.kind == "marker" and tile.sprite:
        sprite = recolor(_fitted(read_image(Path(tile.sprite)), frame), finish.color, finish.tint)
        return Tileset(tile, 1, lambda layer, numbers: sprite[None][numbers])
    return None


def _finished(wall_set: WallSet, finish: Finish, first: int) -> Callable[[str, np.ndarray], np.ndarray]:
    def sprites(layer: str, numbers: np.ndarray) -> np.ndarray:
        stack = wall_set.layers[layer][first + numbers]
        if layer == NORMAL:
            return stack
        stack = recolor(stack, finish.color, finish.tint)
        if finish.overlay in wall_set.layers:
            paint_over(stack, multiply(wall_set.layers[finish.overlay][first + numbers], finish.overlay_color))
        return stack

    return sprites


def _floor_sprites(wall_set: WallSet, finish: Finish, layer: str, numbers: np.ndarray) -> np.ndarray:
    floor = wall_set.floors[layer] if layer == NORMAL else recolor(wall_set.floors[layer], finish.color, finish.tint)
    far = np.arange(len(floor)) >= len(floor) // 2
    corner = np.array([[HALVES.index((east, south)) for east in (0, 1)] for south in (0, 1)])
    shown = (numbers[:, None, None] & (1 << corner[far.astype(int)[:, None], far.astype(int)])) == 0
    return floor * shown[..., None]


def _fitted(image: np.ndarray, frame: Frame) -> np.ndarray:
    """A marker's image standing in the middle of its tile, shrunk if it is too large."""
    scale = min(1, frame.tile / image.shape[1], frame.height / len(image))
    image = resized(image, max(int(image.shape[1] * scale), 1), max(int(len(image) * scale), 1))
    canvas = np.zeros((frame.height, frame.tile, 4), np.uint8)
    paste(canvas, image, (frame.tile - image.shape[1]) // 2, frame.height - len(image))
    return canvas


def _choose_walls(
    layer: Layer, places: np.ndarray, masks: np.ndarray, square: np.ndarray, tilesets: dict[int, Tileset]
) -> None:
    for index, which in groups(layer.tileset.ravel()[places]):
        # By mask and square corners: the sprite that keeps the most of those corners, and no others.
        table = np.zeros((256, 16), np.uint8)
        for number, key in sorted(enumerate(tilesets[index].keys), key=lambda each: each[1].kept):
            table[key.mask, (np.arange(16) & key.kept) == key.kept] = number
        cells = places[which]
        layer.number.ravel()[cells] = table[masks.ravel()[cells], square.ravel()[cells]]


def _dual_layers(plan: Plan, square: np.ndarray, tilesets: dict[int, Tileset]) -> Iterator[Layer]:
    def at_points(grid: np.ndarray, outside: int) -> list[np.ndarray]:
        """The cells to the NW, NE, SW and SE of each grid point."""
        padded = np.pad(grid, 1, constant_values=outside)
        return [padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]]

    for group in np.unique(plan.group.ravel()[plan.walls]).tolist():
        member = plan.group == group
        looks = at_points(np.where(member, plan.map.cells.astype(np.int16), NONE), NONE)[::-1]
        chosen = np.select([look != NONE for look in looks], looks, NONE)  # the southern cell gives the colour
        layer = Layer(f"Walls {group}", chosen, np.zeros(chosen.shape, np.uint8))
        masks = pack_bits(at_points(member, plan.rules.outside_is_wall))
        facing = [corners & bit for corners, bit in zip(at_points(square * member, 0), (8, 4, 1, 2))]
        _choose_walls(layer, np.flatnonzero(chosen != NONE), masks, np.bitwise_or.reduce(facing), tilesets)
        yield layer


def _floor_layers(plan: Plan) -> list[Layer]:
    """One layer, and more only where a single wall stands on several floors."""
    ground = plan.ground_seen.copy()
    layers = [Layer("Floor", plan.map.floors.copy(), np.full(plan.map.floors.shape, WHOLE_FLOOR, np.uint8))]
    while len(bare := np.flatnonzero((ground != NONE).any(1))):
        if layers[-1].tileset.ravel()[plan.walls[bare[0]]] != NONE:
            empty = np.full_like(layers[0].tileset, NONE)
            layers.append(Layer(f"Floor {len(layers) + 1}", empty, np.zeros_like(layers[0].number)))
        floor = ground[bare].max(1)
        others = ground[bare] != floor[:, None]
        layers[-1].tileset.ravel()[plan.walls[bare]] = floor
        layers[-1].number.ravel()[plan.walls[bare]] = others @ (1, 2, 4, 8)
        ground[bare] = np.where(others, ground[bare], NONE)
    return layers
