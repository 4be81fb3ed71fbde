"""What the artist has done to a level's map by deleting and duplicating its markers in the scene."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...core.grids import around
from ...maps.tilemap import NONE, Cell, TileMap
from ..access import custom
from ..names import LEVEL, MARKER
from ..ownership import OWNER, Census, Holding, Holdings, ancestors, world_matrix
from .parts import root_of


class Duplicate(NamedTuple):
    object: Object
    glyph: str
    cell: Cell


class MarkerEdits(NamedTuple):
    map: TileMap
    duplicates: list[Duplicate]


def cell_of(marker: Holding) -> Cell:
    col, row = marker.details["cell"]
    return col, row


def present(held: Holdings) -> dict[str, Holding]:
    """The markers that have a cell."""
    return {key: each for key, each in held.items() if key.startswith(MARKER) and not each.details["is_away"]}


def has_moved_out(marker: Object, root: Object) -> bool:
    """Whether the artist has parented it to another level."""
    if marker.parent == root:
        return False
    return next((each for each in ancestors(marker) if LEVEL in custom(each)), root) not in (root, root_of(marker))


def marker_edits(
    tile_map: TileMap, root: Object, held: Holdings, census: Census, cells: list[Cell], pitch: float
) -> MarkerEdits:
    """`cells` are those whose markers had objects when the level was last built."""
    standing = {
        cell_of(each)
        for each in present(held).values()
        if each.block in census.placed and not has_moved_out(each.block, root)
    }
    deleted = [tile_map.place_of(cell) for cell in cells if cell not in standing]
    copies = list(_copies(tile_map, root, held, census))
    if not deleted and not copies:
        return MarkerEdits(tile_map, [])
    grid = tile_map.cells.copy()
    grid.flat[deleted] = tile_map.floors.flat[deleted]
    edited = replace(tile_map, cells=grid.copy())  # a map remembers its floors, so its cells must not change
    free, to_root = np.flatnonzero(edited.where("floor")), world_matrix(root).inverted_safe()
    centres, duplicates = edited.centres(free)[:, :2] * pitch, []
    for copy, glyph in copies[: len(free)]:
        distances = np.linalg.norm(centres - (to_root @ world_matrix(copy)).translation[:2], axis=1)
        distances[~_keeps_its_height(edited, glyph).ravel()[free]] = np.inf
        if np.isinf(distances[nearest := distances.argmin()]):
            continue
        centres[nearest] = np.inf
        grid.flat[free[nearest]] = tile_map.legend[glyph]
        col, row = edited.cells_of(free[nearest])
        duplicates.append(Duplicate(copy, glyph, (int(col), int(row))))
    return MarkerEdits(replace(tile_map, cells=grid), duplicates)


def _keeps_its_height(tile_map: TileMap, glyph: str) -> np.ndarray:
    """A grid of the cells in which this marker would not raise or lower the floor."""
    of_tiles = [tile.height for tile in tile_map.tiles]
    heights = np.where(tile_map.floors == NONE, np.nan, np.take(of_tiles, tile_map.floors))
    named = tile_map.legend.get(tile_map.tiles[tile_map.legend[glyph]].floor)
    if named is not None:
        return heights == of_tiles[named]
    return np.logical_and.reduce([np.isnan(each) | (each == heights) for each in around(heights, np.nan)])


def _copies(tile_map: TileMap, root: Object, held: Holdings, census: Census) -> Iterator[tuple[Object, str]]:
    glyphs = {tile.glyph for tile in tile_map.entries if tile.kind == "marker"}
    ours = {each.block for each in held.values()}
    for each in census.descendants(root) if glyphs else ():
        mark = None if each in ours else custom(each).get(OWNER)
        if mark and mark.get("glyph") in glyphs and mark.get("root") == root and each in census.placed:
            yield each, mark["glyph"]
