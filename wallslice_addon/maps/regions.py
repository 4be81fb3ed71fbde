"""Moving, copying, turning, mirroring and clearing a box of a tile map. Void is nothing: it overwrites nothing."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .tilemap import NONE, Cell, Region, TileMap, refuse_too_many

LEAVES = ("auto", "void", "floor", "wall")  # what takes the place of cells that have gone
_QUARTER_TURN = np.array([[0, 1], [-1, 0]])  # anticlockwise, of (col, row)


class Motion(NamedTuple):
    """A region is mirrored from east to west, then turned anticlockwise about its middle, then moved."""

    region: Region
    by: Cell = (0, 0)
    turns: int = 0
    is_mirrored: bool = False

    @property
    def is_upright(self) -> bool:
        return not self.turns % 4 and not self.is_mirrored

    @property
    def target(self) -> Region:
        col, row, width, height = self.region
        if self.turns % 2:
            step = int((width - height) / 2)  # towards zero, so that a second turn undoes the rounding
            col, row, width, height = col + step, row - step, height, width
        return Region(col + self.by[0], row + self.by[1], width, height)

    @property
    def linear(self) -> np.ndarray:
        """What becomes of a step of (cols, rows)."""
        mirror = np.diag([-1 if self.is_mirrored else 1, 1])
        return np.linalg.matrix_power(_QUARTER_TURN, self.turns % 4) @ mirror

    def points(self, points: np.ndarray) -> np.ndarray:
        """Where these go. A cell spans from its (col, row) to one more."""
        return (points - middle_of(self.region)) @ self.linear.T + middle_of(self.target)

    def cells(self, cells: np.ndarray) -> np.ndarray:
        return np.floor(self.points(cells + 0.5)).astype(int)

    def degrees(self, angle: float) -> float:
        """The new heading of something whose front is to the south at 0, and whose left is like its right."""
        return (-angle if self.is_mirrored else angle) + 90 * (self.turns % 4)


def middle_of(region: Region) -> np.ndarray:
    return np.array([region.col + region.width / 2, region.row + region.height / 2])


def box_round(cells: np.ndarray) -> Region:
    low, high = cells.min(0), cells.max(0)
    return Region(*low.tolist(), *(high - low + 1).tolist())


def mask_of(tile_map: TileMap, region: Region) -> np.ndarray:
    mask = np.zeros(tile_map.cells.shape, bool)
    mask[within(tile_map.region, clipped(region, tile_map.region))] = True
    return mask


def cells_in(tile_map: TileMap, mask: np.ndarray) -> np.ndarray:
    return np.stack(tile_map.cells_of(np.flatnonzero(mask)), 1)


def changed_box(before: TileMap, after: TileMap) -> Region | None:
    """Round the cells in which two maps of one region and legend differ."""
    cells = cells_in(after, before.cells != after.cells)
    return box_round(cells) if len(cells) else None


def places_of(tile_map: TileMap, cells: np.ndarray) -> np.ndarray:
    return (cells - tile_map.origin) @ (1, tile_map.width)


def contents(tile_map: TileMap, region: Region) -> np.ndarray:
    """The cells of a region that are not void."""
    return cells_in(tile_map, mask_of(tile_map, region) & ~tile_map.where("void"))


def union(regions: list[Region]) -> Region:
    filled = [each for each in regions if each.width and each.height]
    if not filled:
        return Region(0, 0, 0, 0)
    col, row = min(each.col for each in filled), min(each.row for each in filled)
    right, bottom = max(each.col + each.width for each in filled), max(each.row + each.height for each in filled)
    return Region(col, row, right - col, bottom - row)


def clipped(part: Region, whole: Region) -> Region:
    col, row = max(part.col, whole.col), max(part.row, whole.row)
    right = min(part.col + part.width, whole.col + whole.width)
    bottom = min(part.row + part.height, whole.row + whole.height)
    return Region(col, row, max(right - col, 0), max(bottom - row, 0))


def within(whole: Region, part: Region) -> tuple[slice, slice]:
    """Where `part` is in an array of `whole`."""
    left, top = part.col - whole.col, part.row - whole.row
    return slice(top, top + part.height), slice(left, left + part.width)


def reframed(grid: np.ndarray, old: Region, new: Region, fill: int) -> np.ndarray:
    """A grid that covers one region, cut or padded to cover another."""
    result = np.full((new.height, new.width), fill, grid.dtype)
    shared = clipped(old, new)
    if shared.width and shared.height:
        result[within(new, shared)] = grid[within(old, shared)]
    return result


def grown(tile_map: TileMap, cells: np.ndarray) -> TileMap:
    """With room for these cells, in a grid of its own."""
    col, row, width, height = tile_map.region
    region = box_round(np.concatenate([cells, [(col, row), (col + width - 1, row + height - 1)]]))
    refuse_too_many(region.width, region.height)
    grid = reframed(tile_map.cells, tile_map.region, region, tile_map.first("void"))
    return replace(tile_map, cells=grid, origin=(region.col, region.row))


def moved(tile_map: TileMap, motion: Motion, leave: str = "auto") -> TileMap:
    return _trimmed(_stamped(_emptied(tile_map, motion.region, leave), tile_map, motion), tile_map)


def copied(tile_map: TileMap, motion: Motion) -> TileMap:
    return _stamped(tile_map, tile_map, motion)


def cleared(tile_map: TileMap, region: Region, leave: str = "auto") -> TileMap:
    return _trimmed(_emptied(tile_map, region, leave), tile_map)


def replaced(tile_map: TileMap, old: str, new: str, region: Region) -> TileMap:
    """By their glyphs. A cell keeps a colour of its own if it stays of the same kind."""
    is_old = tile_map.per_cell([tile.glyph == old for tile in tile_map.tiles], bool) & mask_of(tile_map, region)
    old_entry, new_entry = tile_map.legend[old], tile_map.legend[new]
    result = replace(tile_map, cells=np.where(is_old, np.uint16(new_entry), tile_map.cells))
    if tile_map.tiles[old_entry].kind != tile_map.tiles[new_entry].kind:
        return result
    places = np.flatnonzero(is_old & (tile_map.cells != old_entry))
    return result.with_colors(places, [tile_map.tiles[index].color for index in tile_map.cells.flat[places]])


def _stamped(ground: TileMap, source: TileMap, motion: Motion) -> TileMap:
    cells = contents(source, motion.region)
    result = grown(ground, landed := motion.cells(cells))
    result.cells.flat[places_of(result, landed)] = source.cells.flat[places_of(source, cells)]
    return result


def _emptied(tile_map: TileMap, region: Region, leave: str) -> TileMap:
    is_gone = mask_of(tile_map, region) & ~tile_map.where("void")
    return replace(tile_map, cells=np.where(is_gone, np.uint16(_left_behind(tile_map, region, leave)), tile_map.cells))


def _left_behind(tile_map: TileMap, region: Region, leave: str) -> int:
    """A room leaves void, a room in solid rock leaves rock, and what stood in a room leaves that room's floor."""
    inside = mask_of(tile_map, region)
    outside = mask_of(tile_map, region.grown(1)) & ~inside
    is_wall, has_floor = tile_map.where("wall"), tile_map.floors != NONE
    if leave == "auto":
        rim = inside & ~mask_of(tile_map, region.grown(-1))
        is_enclosed = (outside & ~tile_map.where("void")).sum() == 2 * (region.width + region.height) + 4
        is_in_rock = is_enclosed and is_wall[outside].mean() > 0.5 and is_wall[rim].mean() > 0.5
        leave = "wall" if is_in_rock else "floor" if is_enclosed else "void"
    near = {
        "wall": [tile_map.cells[outside & is_wall]],
        "floor": [tile_map.floors[outside & has_floor], tile_map.floors[inside & has_floor]],
    }
    commonest = (int(np.bincount(tiles).argmax()) for tiles in near.get(leave, ()) if len(tiles))
    return next(commonest, tile_map.first(leave))


def _trimmed(tile_map: TileMap, before: TileMap) -> TileMap:
    """An edge that had no margin of void gains none, so moving away and back leaves no trace."""
    cells = contents(tile_map, tile_map.region)
    if not len(cells):
        return tile_map
    was_used, (col, row, width, height) = ~before.where("void"), tile_map.region
    low = np.where([was_used[:, 0].any(), was_used[0].any()], cells.min(0), (col, row))
    high = np.where([was_used[:, -1].any(), was_used[-1].any()], cells.max(0), (col + width - 1, row + height - 1))
    return tile_map.cropped(box_round(np.array([low, high])))
