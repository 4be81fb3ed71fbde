"""A grid that says which tile each cell shows, or each point between cells."""

from typing import NamedTuple

import numpy as np

from ..maps.tilemap import NONE, TileMap
from .tilesets import (
    Tileset,
)

CORNER_BITS = (1, 2, 4, 8)


class Layer(NamedTuple):
    name: str
    tileset: np.ndarray  # for each cell; NONE where it is empty
    number: np.ndarray
    is_dual: bool = False  # it has a tile for each point of the grid instead

    @classmethod
    def of(cls, name: str, tileset: np.ndarray, is_dual: bool = False) -> "Layer":
        return cls(name, tileset.astype(np.int16), np.zeros(tileset.shape, np.int16), is_dual)


def at_points(grid: np.ndarray, outside: int) -> list[np.ndarray]:
    """The cells to the NW, NE, SW and SE of each point of the grid."""
    padded = np.pad(grid, 1, constant_values=outside)
    return [padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]]


def southernmost(tiles: np.ndarray) -> np.ndarray:
    """Of the cells round each point that are not NONE."""
    around = at_points(tiles.astype(np.int16), NONE)[::-1]
    return np.select([each != NONE for each in around], around, NONE)


def free_index(tile_map: TileMap, tilesets: dict[int, Tileset]) -> int:
    return max([len(tile_map.tiles) - 1, *tilesets]) + 1
