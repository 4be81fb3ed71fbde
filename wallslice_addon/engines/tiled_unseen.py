"""What a level holds and its picture does not show, which a Tiled map needs if it is to read back."""

import math
from typing import NamedTuple

import numpy as np

from ..assembly.assembly import Assembly
from ..assembly.stances import marker_stances
from ..core.grids import Rectangles, around, rectangles
from ..maps.tiled.stamp import PROPERTY, MarkerStamp, stamped_order
from ..maps.tilemap import NONE, TileMap
from ..sprites.picture import Layer, Picture
from ..sprites.projection import Frame
from .atlases import facing

_DIGITS = 4


class Unseen(NamedTuple):
    layers: list[Layer]  # the floor that an erased wall leaves, if there is a sprite for it
    boxes: Rectangles  # of the cells that have no sprite; each key is a tile's index


def unseen_of(assembly: Assembly, picture: Picture) -> Unseen:
    tile_map = picture.plan.map
    cells, floors = tile_map.cells.astype(np.int16), _floors_under_all(tile_map)
    is_drawn = np.isin(floors, list(picture.tilesets)) & bool(picture.floors)
    under_walls = np.where(tile_map.where("wall") & is_drawn, floors, NONE)

    is_told = tile_map.where("floor") | (cells == tile_map.first("void"))
    is_told |= (picture.standing.tileset == cells) & ~tile_map.where("marker")
    is_told.ravel()[[tile_map.place_of(marker.cell) for marker, _ in assembly.marker_entities]] = True
    parts = [rectangles(np.where(shown, NONE, each) + 1) for shown, each in ((is_drawn, floors), (is_told, cells))]
    keys, *places = (np.concatenate(each) for each in zip(*parts))
    layers = [Layer.of("Under walls", under_walls)] if (under_walls != NONE).any() else []
    return Unseen(layers, Rectangles(keys - 1, *places))


def _floors_under_all(tile_map: TileMap) -> np.ndarray:
    """A wall has the floor beside it, or else the map's usual one."""
    floors, is_wall = tile_map.floors.copy(), tile_map.where("wall")
    beside = [each[is_wall] for each in around(floors, NONE)[::2]]
    floors[is_wall] = np.select([each != NONE for each in beside], beside, tile_map.first("floor"))
    return floors


def marker_stamps(assembly: Assembly, frame: Frame) -> list[dict[str, str]]:
    """For each marker, the property that says which entry it is of and how that entry stands it in its cell."""
    tile_map, order = assembly.map, stamped_order(assembly.map)
    stances: dict[int, tuple[np.ndarray, float]] = {}
    for tile, places in assembly.markers:
        stances.update(zip(places.tolist(), zip(*marker_stances(assembly.plan, tile, places))))
    stamps: list[dict[str, str]] = []
    for marker, _ in assembly.marker_entities:
        place = tile_map.place_of(marker.cell)
        shift, angle = stances[place]
        offset = (marker.place[:2] - (marker.cell[0] + 0.5, -marker.cell[1] - 0.5)) * (1, -1)
        numbers = (*offset, math.degrees(facing(frame, angle)), *(offset - shift[:2] * (1, -1)))
        rounded = (round(float(each), _DIGITS) + 0.0 for each in numbers)
        stamps.append({PROPERTY: MarkerStamp(order[tile_map.cells.flat[place]], marker.name, *rounded).text})
    return stamps
