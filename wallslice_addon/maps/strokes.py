"""Painting on a tile map. Cells are (col, row), and may lie outside the map."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..core.grids import regions
from .tilemap import Tile, TileMap, refuse_too_many

Cell = tuple[int, int]
# Given the cells with room for the stroke, its points, the brush and the floor, paints in place.
Painter = Callable[[np.ndarray, Sequence[Cell], int, int], None]


def _freehand(cells: np.ndarray, points: Sequence[Cell], brush: int, floor: int) -> None:
    for start, end in pairwise([points[0], *points]):
        steps = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
        cols, rows = np.floor(np.linspace(start, end, steps) + 0.5).astype(int).T
        cells[rows, cols] = brush


def _box(cells: np.ndarray, points: Sequence[Cell]) -> np.ndarray:
    (left, top), (right, bottom) = np.min(points, 0), np.max(points, 0)
    return cells[top : bottom + 1, left : right + 1]


def _rectangle(cells: np.ndarray, points: Sequence[Cell], brush: int, floor: int) -> None:
    _box(cells, points)[:] = brush


def _room(cells: np.ndarray, points: Sequence[Cell], brush: int, floor: int) -> None:
    _rectangle(cells, points, brush, floor)
    _box(cells, points)[1:-1, 1:-1] = floor


def _fill(cells: np.ndarray, points: Sequence[Cell], brush: int, floor: int) -> None:
    col, row = points[0]
    region = regions(cells == cells[row, col])
    cells[region == region[row, col]] = brush


SHAPES: dict[str, Painter] = {
    "freehand": _freehand,
    "line": _freehand,
    "rectangle": _rectangle,
    "room": _room,
    "fill": _fill,
}


def blank_map() -> TileMap:
    """One void cell, and a legend with one of everything."""
    tiles = (Tile("#", "wall"), Tile(".", "floor"), Tile("+", "door"), Tile("@", "marker", "spawn"), Tile(" ", "void"))
    return TileMap(np.full((1, 1), len(tiles) - 1, np.uint16), tiles)


def paint(tile_map: TileMap, shape: str, points: Sequence[Cell], brush: int) -> tuple[TileMap, Cell]:
    """The painted map, and how many columns and rows it grew by to the west and the north."""
    points = {"freehand": points, "fill": points[:1]}.get(shape, [points[0], points[-1]])
    size = np.array([tile_map.width, tile_map.height])
    before = np.maximum(-np.min(points, 0), 0)
    after = np.maximum(np.max(points, 0) + 1 - size, 0)
    if shape == "fill" and (before.any() or after.any()):
        return tile_map, (0, 0)
    refuse_too_many(*(size + before + after).tolist())
    padding = ((before[1], after[1]), (before[0], after[0]))
    cells = np.pad(tile_map.cells, padding, constant_values=tile_map.first("void"))
    shifted = [(col + before[0], row + before[1]) for col, row in points]
    SHAPES[shape](cells, shifted, brush, tile_map.first("floor"))
    return replace(tile_map, cells=cells), (int(before[0]), int(before[1]))


def erase(tile_map: TileMap, shape: str, points: Sequence[Cell], down_to: str) -> TileMap:
    """Clears cells down to "floor" or to "void". It never grows the map or lays new floor."""
    void = tile_map.first("void")
    painted, (left, top) = paint(tile_map, "rectangle" if shape == "room" else shape, points, void)
    cleared = painted.cells[top : top + tile_map.height, left : left + tile_map.width] == void
    if down_to == "floor":
        cleared &= tile_map.where("wall", "door", "marker")
    return replace(tile_map, cells=np.where(cleared, np.uint16(tile_map.first(down_to)), tile_map.cells))
