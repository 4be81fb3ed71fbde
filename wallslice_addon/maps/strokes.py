"""Painting on a tile map. Cells are (col, row) from the level's root, and may lie outside the map."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..core.grids import regions
from .kinds import KINDS, ON_FLOOR
from .tilemap import NONE, Cell, Tile, TileMap, refuse_too_many

# Given the grid with room for the stroke, the stroke's points in it, the brush and the floor, paints in place.
Painter = Callable[[np.ndarray, np.ndarray, int, int], None]


def _dots(cells: np.ndarray, points: np.ndarray, brush: int, floor: int) -> None:
    cells[points[:, 1], points[:, 0]] = brush


def _freehand(cells: np.ndarray, points: np.ndarray, brush: int, floor: int) -> None:
    for start, end in pairwise([points[0], *points]):
        steps = np.abs(end - start).max() + 1
        _dots(cells, np.floor(np.linspace(start, end, steps) + 0.5).astype(int), brush, floor)


def _box(cells: np.ndarray, points: np.ndarray) -> np.ndarray:
    (left, top), (right, bottom) = points.min(0), points.max(0)
    return cells[top : bottom + 1, left : right + 1]


def _rectangle(cells: np.ndarray, points: np.ndarray, brush: int, floor: int) -> None:
    _box(cells, points)[:] = brush


def _room(cells: np.ndarray, points: np.ndarray, brush: int, floor: int) -> None:
    _rectangle(cells, points, brush, floor)
    _box(cells, points)[1:-1, 1:-1] = floor


def _fill(cells: np.ndarray, points: np.ndarray, brush: int, floor: int) -> None:
    col, row = points[0]
    region = regions(cells == cells[row, col])
    cells[region == region[row, col]] = brush


CELLS = "cells"  # just the cells that are named
SHAPES: dict[str, Painter] = {
    CELLS: _dots,
    "freehand": _freehand,
    "line": _freehand,
    "rectangle": _rectangle,
    "room": _room,
    "fill": _fill,
}


def blank_map(origin: Cell = (0, 0)) -> TileMap:
    """One void cell, and a legend with one of everything."""
    tiles = tuple(Tile(kind.glyphs[0], name, "spawn" if name == "marker" else "") for name, kind in KINDS.items())
    return TileMap(np.full((1, 1), list(KINDS).index("void"), np.uint16), tiles, origin=origin)


def paint(tile_map: TileMap, shape: str, points: Sequence[Cell], brush: int) -> TileMap:
    """The map grows to hold the stroke, except for a fill."""
    if not len(points) or (shape == "fill" and not tile_map.tile_at(*points[0])):
        return tile_map
    ends = [points[0], points[-1]]
    in_grid = np.subtract({CELLS: points, "freehand": points, "fill": ends[:1]}.get(shape, ends), tile_map.origin)
    size = np.array([tile_map.width, tile_map.height])
    west, north = before = np.maximum(-in_grid.min(0), 0)
    east, south = after = np.maximum(in_grid.max(0) + 1 - size, 0)
    refuse_too_many(*(size + before + after).tolist())
    cells = np.pad(tile_map.cells, ((north, south), (west, east)), constant_values=tile_map.first("void"))
    SHAPES[shape](cells, in_grid + before, brush, tile_map.first("floor"))
    return replace(tile_map, cells=cells, origin=(int(tile_map.origin[0] - west), int(tile_map.origin[1] - north)))


def erase(tile_map: TileMap, shape: str, points: Sequence[Cell], down_to: str) -> TileMap:
    """Clears cells down to "floor" or to "void". It never grows the map or lays new floor."""
    void = tile_map.first("void")
    painted = paint(tile_map, "rectangle" if shape == "room" else shape, points, void)
    cleared = painted.cropped(tile_map.region).cells == void
    if down_to == "floor":
        cleared &= tile_map.where("wall", *ON_FLOOR)
    under = np.full(cleared.shape, tile_map.first(down_to))
    if down_to == "floor":  # what stood on a floor leaves that one
        under = np.where(tile_map.floors == NONE, under, tile_map.floors)
    return replace(tile_map, cells=np.where(cleared, under.astype(np.uint16), tile_map.cells))
