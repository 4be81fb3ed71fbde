"""The layers of a picture that lie flat: floors, their ragged borders, and shadows."""

from collections.abc import Sequence

import numpy as np

from ..core.color import Image
from ..core.grids import pack_bits
from ..maps.tilemap import NONE
from ..tiling.plan import Plan
from . import ground
from .layers import CORNER_BITS, Layer, at_points, free_index, southernmost
from .projection import Frame
from .sheet import Sheet
from .tilesets import (
    Tileset,
    blend_tileset,
    shadow_tileset,
)
from .variants import vary

_AT_POINTS = (1, 0, 2, 3)  # for corners a to d, which of the cells round a point is there


def floor_layers(plan: Plan, plan_3d: Plan, tilesets: dict[int, Tileset]) -> list[Layer]:
    """One layer, and more only where a single wall stands on several floors."""
    under_walls = plan.ground_seen.copy()
    layers = [Layer.of("Floor", plan.map.floors)]
    vary(layers[0], "floor", plan_3d, tilesets)
    while len(bare := np.flatnonzero((under_walls != NONE).any(1))):
        if layers[-1].tileset.ravel()[plan.walls[bare[0]]] != NONE:
            layers.append(Layer.of(f"Floor {len(layers) + 1}", np.full_like(layers[0].tileset, NONE)))
        floor = under_walls[bare].max(1)
        others = under_walls[bare] != floor[:, None]
        layers[-1].tileset.ravel()[plan.walls[bare]] = floor
        layers[-1].number.ravel()[plan.walls[bare]] = others @ CORNER_BITS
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
        found.append(at_points(floors, NONE)[place])
    return found


def _layer_at_points(name: str, tileset: np.ndarray, members: list[np.ndarray], shown: list[np.ndarray]) -> Layer:
    masks, lacking = pack_bits(members), pack_bits([~shown[place] for place in _AT_POINTS])
    layer = Layer.of(name, np.where((masks > 0) & np.logical_or.reduce(shown), tileset, NONE), is_dual=True)
    layer.number[:] = masks + ground.MASKS * lacking.astype(np.int16)
    return layer


def blend_layers(plan: Plan, sheet: Sheet, tilesets: dict[int, Tileset]) -> list[Layer]:
    """A floor that blends runs over those that do not, and over those before it in the legend."""
    blending = [index for index, tile in enumerate(plan.map.tiles) if tile.blend and index in tilesets]
    floors, layers = _floors_at_points(plan) if blending else [], []
    for rank, floor in enumerate(blending):
        index = free_index(plan.map, tilesets)
        tilesets[index] = blend_tileset(tilesets[floor], sheet.frame)
        shown = [~np.isin(each, [NONE, *blending[rank:]]) for each in floors]
        name = f"Blend {rank + 1}" if rank else "Blend"
        layers.append(_layer_at_points(name, np.array(index), [each == floor for each in floors], shown))
    return layers


def shadow_layer(plan: Plan, shadows: Sequence[Image | None], frame: Frame, tilesets: dict[int, Tileset]) -> Layer:
    """`shadows` has those of each tile's art. Tiles that share theirs share a tileset, which is added."""
    tiles = plan.map.tiles
    of_tiles, by_pixels = [NONE] * len(tiles), dict[bytes, int]()
    for index, (tile, own) in enumerate(zip(tiles, shadows)):
        if tile.kind != "wall" or own is None:
            continue
        pixels = own.tobytes()
        if pixels not in by_pixels:
            by_pixels[pixels] = free_index(plan.map, tilesets)
            tilesets[by_pixels[pixels]] = shadow_tileset(tile.label, index, own, frame)
        of_tiles[index] = by_pixels[pixels]
    of_wall = of_tiles[plan.map.first("wall")]
    of_tiles = [of_wall if tile.kind == "window" else own for own, tile in zip(of_tiles, tiles)]
    casters = at_points(plan.map.where("wall", "window"), plan.rules.outside_is_wall)
    shown = [each != NONE for each in _floors_at_points(plan)]
    return _layer_at_points("Shadows", southernmost(plan.map.per_cell(of_tiles, np.int16)), casters, shown)
