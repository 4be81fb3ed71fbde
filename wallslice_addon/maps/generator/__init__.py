"""Makes maps from a seed. Each kind digs in solid rock; what is left beside the floor becomes the walls."""

from dataclasses import dataclass

import numpy as np

from ...core.grids import around, components
from ...core.settings import Settings, setting
from ..strokes import blank_map
from ..tilemap import TileMap
from .caves import dig_caves
from .chance import Chance
from .maze import dig_maze
from .rooms import dig_rooms
from .site import DOOR, FLOOR, ROCK, SPAWN

_DIGGERS = {"rooms": dig_rooms, "caves": dig_caves, "maze": dig_maze}
_STYLES = {"rooms": "brick", "caves": "rock", "maze": "garden"}
_SIDES = (9, 1024)
_SMALLEST_YARD = 12  # cells; a smaller void among walls would look like a hole in them


@dataclass(frozen=True)
class Generating(Settings):
    heading = "the map"
    kind: str = setting("rooms", "Rooms and corridors, caves or a maze", choices=_DIGGERS)
    width: int = setting(31, "Cells from west to east", _SIDES)
    height: int = setting(23, "Cells from north to south", _SIDES)
    seed: int = setting(1, "Each number gives another map", (0, 2**31 - 1))


def generate(wanted: Generating) -> TileMap:
    site = np.full((wanted.height, wanted.width), ROCK, np.uint8)
    spawn = _DIGGERS[wanted.kind](site, Chance(wanted.seed))
    site[spawn] = SPAWN
    blank = blank_map()
    cells = np.where(_void(site), blank.first("void"), blank.first("wall")).astype(np.uint16)
    for dug, kind in ((FLOOR, "floor"), (DOOR, "door"), (SPAWN, "marker")):
        cells[site == dug] = blank.first(kind)
    return TileMap(cells, blank.tiles, _STYLES[wanted.kind])


def _void(site: np.ndarray) -> np.ndarray:
    is_dug = site != ROCK
    is_deep = ~(is_dug | np.logical_or.reduce(around(is_dug, False)))
    numbers = components(np.pad(is_deep, 1, constant_values=True))  # so that the outside counts as large
    is_large = np.bincount(numbers.ravel()) >= _SMALLEST_YARD
    return is_deep & is_large[numbers[1:-1, 1:-1]]
