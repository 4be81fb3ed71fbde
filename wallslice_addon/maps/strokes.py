"""Painting on a tile map. Cells are (col, row) from the level's root, and may lie outside the map."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.grids import components
from .kinds import KINDS, ON_FLOOR
from .regions import cells_in, grown, places_of
from .tile import Tile
from .tilemap import NONE, Cell, TileMap

_BRUSH, _INSIDE = 1, 2  # what a stroke does to a cell; the inside of a room gets floor
# Given a grid of those with room for the stroke, the stroke's points in it and the map's grid, marks in place.
Painter = Callable[[np.ndarray, np.ndarray, np.ndarray], None]


class Symmetry(NamedTuple):
    """The lines that a stroke is mirrored in, in cells: 4 is the west edge of column 4, and 4.5 its middle."""

    col: float | None = None
    row: float | None = None

    def images(self, cells: np.ndarray) -> np.ndarray:
        """These cells, and then their mirror images."""
        for axis, line in enumerate(self):
            if line is not None:
                mirrored = cells.copy()
                mirrored[:, axis] = round(2 * line) - 1 - cells[:, axis]
                cells = np.concatenate([cells, mirrored])
        return cells


NO_SYMMETRY = Symmetry()


def _dots(marks: np.ndarray, points: np.ndarray, cells: np.ndarray) -> None:
    marks[points[:, 1], points[:, 0]] = _BRUSH


def _freehand(marks: np.ndarray, points: np.ndarray, cells: np.ndarray) -> None:
    for start, end in pairwise([points[0], *points]):
        steps = np.abs(end - start).max() + 1
        _dots(marks, np.floor(np.linspace(start, end, steps) + 0.5).astype(int), cells)


def _box(marks: np.ndarray, points: np.ndarray) -> np.ndarray:
    (left, top), (right, bottom) = points.min(0), points.max(0)
    return marks[top : bottom + 1, left : right + 1]


def _rectangle(marks: np.ndarray, points: np.ndarray, cells: np.ndarray) -> None:
    _box(marks, points)[:] = _BRUSH


def _room(marks: np.ndarray, points: np.ndarray, cells: np.ndarray) -> None:
    _rectangle(marks, points, cells)
    _box(marks, points)[1:-1, 1:-1] = _INSIDE


def _fill(marks: np.ndarray, points: np.ndarray, cells: np.ndarray) -> None:
    for col, row in points:
        component = components(cells == cells[row, col])
        marks[component == component[row, col]] = _BRUSH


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


def paint(
    tile_map: TileMap, shape: str, points: Sequence[Cell], brush: int, symmetry: Symmetry = NO_SYMMETRY
) -> TileMap:
    """The map grows to hold the stroke, except for a fill."""
    if not len(points):
        return tile_map
    through = np.array(points if shape in (CELLS, "freehand") else [points[0], points[-1]])
    if shape == "fill":  # each image fills what it finds on its own side
        starts = symmetry.images(through[:1])
        through, symmetry = starts[tile_map.region.holds(*starts.T)], NO_SYMMETRY
    result = grown(tile_map, symmetry.images(through))
    marks = np.zeros(result.cells.shape, np.uint8)
    SHAPES[shape](marks, through - result.origin, result.cells)
    # Insides come last, so that a room and its image become one where they overlap.
    for mark, tile in ((_BRUSH, brush), (_INSIDE, tile_map.first("floor"))):
        result.cells.flat[places_of(result, symmetry.images(cells_in(result, marks == mark)))] = tile
    return result


def erase(
    tile_map: TileMap, shape: str, points: Sequence[Cell], down_to: str, symmetry: Symmetry = NO_SYMMETRY
) -> TileMap:
    """Clears cells down to "floor" or to "void". It never grows the map or lays new floor."""
    void = tile_map.first("void")
    painted = paint(tile_map, "rectangle" if shape == "room" else shape, points, void, symmetry)
    cleared = np.flatnonzero(painted.cropped(tile_map.region).cells != tile_map.cells)
    cells = tile_map.cells.copy()
    if down_to == "void":
        cells.flat[cleared] = void
    else:  # what stood on a floor leaves that one
        cleared = cleared[tile_map.where("wall", *ON_FLOOR).flat[cleared]]
        under = tile_map.floors_at(cleared)
        cells.flat[cleared] = np.where(under == NONE, tile_map.first("floor"), under)
    return replace(tile_map, cells=cells)
