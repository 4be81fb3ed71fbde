"""The tile map that every reader ends in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.errors import WallSliceError, refuse_past
from ..core.grids import around
from ..core.settings import names_file
from .kinds import KINDS, ON_FLOOR
from .tile import Tile, entries_of, spare_glyphs

MAX_CELLS = 4_194_304
MAX_TILES = 8192
_FEW_TILES = 8  # comparing a grid with each of these is quicker than looking every cell up
NONE = -1  # in a grid of tiles

# As bits of a mask: W, E, N and S, and then the diagonals.
_NEAREST_FIRST = (6, 2, 0, 4, 7, 1, 5, 3)

Cell = tuple[int, int]  # (col, row) from the level's root


class Region(NamedTuple):
    col: int
    row: int
    width: int
    height: int

    def grown(self, margin: int) -> "Region":
        return Region(self.col - margin, self.row - margin, self.width + 2 * margin, self.height + 2 * margin)

    def has(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.col < self.width and 0 <= cell[1] - self.row < self.height

    def holds(self, cols: np.ndarray, rows: np.ndarray) -> np.ndarray:
        cols, rows = cols - self.col, rows - self.row
        return (cols >= 0) & (cols < self.width) & (rows >= 0) & (rows < self.height)


def refuse_too_many(width: int, height: int) -> None:
    if width * height > MAX_CELLS:
        raise WallSliceError(f"a map of {width:,} x {height:,} is past the limit of {MAX_CELLS:,} cells")


@dataclass(frozen=True, eq=False)
class TileMap:
    """A grid of indices into `tiles`, with row 0 in the north.

    The first tile with a glyph is that glyph's legend entry. A later one with the same glyph differs
    only in its colour: that is how single cells are coloured.

    A *place* is a flat index into the grid. A *cell* is counted from the level's root, so it stays the
    same when the map grows.
    """

    cells: np.ndarray
    tiles: tuple[Tile, ...]
    style: str = ""  # for tiles that name none
    origin: Cell = (0, 0)  # the cell in the north-west corner
    pixel_agents: str = ""  # the JSON of the layout that it was read from, if it came from that game

    def __post_init__(self) -> None:
        refuse_past(len(self.tiles), MAX_TILES, "different glyphs and colours")

    def __eq__(self, other: object) -> bool:
        """Whether every cell holds the same tile; the order of the legend does not matter."""
        if not isinstance(other, TileMap):
            return NotImplemented
        theirs = {tile: index for index, tile in enumerate(other.tiles)}
        ours = np.array([theirs.get(tile, -1) for tile in self.tiles])
        canonical = np.array([theirs[tile] for tile in other.tiles])
        is_alike = (self.style, self.origin, self.pixel_agents) == (other.style, other.origin, other.pixel_agents)
        return is_alike and np.array_equal(ours[self.cells], canonical[other.cells])

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def region(self) -> Region:
        return Region(*self.origin, self.width, self.height)

    def cells_of(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The columns and the rows."""
        rows = places // self.width  # several times as quick as divmod
        return places - rows * self.width + self.origin[0], rows + self.origin[1]

    def cell_list(self, places: np.ndarray) -> list[Cell]:
        return list(zip(*(each.tolist() for each in self.cells_of(places))))

    def place_of(self, cell: Cell) -> int:
        return (cell[1] - self.origin[1]) * self.width + cell[0] - self.origin[0]

    def centres(self, places: np.ndarray) -> np.ndarray:
        """The middles of these places on the floor, in tiles from the root."""
        cols, rows = self.cells_of(places)
        return np.stack([cols + 0.5, -(rows + 0.5), np.zeros(len(places))], 1)

    def cropped(self, region: Region) -> Self:
        """The part that lies in `region`."""
        left, top = region.col - self.origin[0], region.row - self.origin[1]
        cells = self.cells[max(top, 0) : max(top + region.height, 0), max(left, 0) : max(left + region.width, 0)]
        return replace(self, cells=cells, origin=(max(region.col, self.origin[0]), max(region.row, self.origin[1])))

    @cached_property
    def floors(self) -> np.ndarray:
        """A grid of the floor tile that covers each cell, or NONE."""

        def own_floor(index: int, tile: Tile) -> int:
            named = self.legend.get(tile.floor, index) if tile.kind in ON_FLOOR else index
            return named if self.tiles[named].kind == "floor" else NONE

        floors = self.per_cell([own_floor(index, tile) for index, tile in enumerate(self.tiles)], np.int16)
        bare = self.where(*ON_FLOOR) & (floors == NONE)
        if bare.any():
            beside = around(floors, NONE)
            choices = [beside[bit][bare] for bit in _NEAREST_FIRST]
            floors[bare] = np.select([choice != NONE for choice in choices], choices, self.first("floor"))
        return floors

    def floors_at(self, places: np.ndarray) -> np.ndarray:
        """The same for some places, at the cost of the box round them."""
        if not len(places):
            return np.zeros(0, np.int16)
        cols, rows = self.cells_of(places)
        near = self.cropped(Region(int(cols.min()), int(rows.min()), np.ptp(cols) + 1, np.ptp(rows) + 1).grown(1))
        return near.floors[rows - near.origin[1], cols - near.origin[0]]

    @cached_property
    def legend(self) -> dict[str, int]:
        """Each glyph's index in `tiles`."""
        legend: dict[str, int] = {}
        for index, tile in enumerate(self.tiles):
            legend.setdefault(tile.glyph, index)
        return legend

    @property
    def entries(self) -> tuple[Tile, ...]:
        """The legend's tiles, without those that only colour single cells."""
        return tuple(entries_of(self.tiles))

    @cached_property
    def counts(self) -> np.ndarray:
        """How many cells hold each tile."""
        return np.bincount(self.cells.ravel(), minlength=len(self.tiles))

    @property
    def used_tiles(self) -> list[Tile]:
        """Those that some cell holds."""
        return [tile for tile, count in zip(self.tiles, self.counts) if count]

    @property
    def styles(self) -> list[str]:
        """The styles that tiles name, after "", which is the level's own."""
        return list(dict.fromkeys(["", *(tile.style for tile in self.tiles)]))

    def count(self, kind: str) -> int:
        return sum(int(count) for tile, count in zip(self.tiles, self.counts) if tile.kind == kind)

    def per_cell(self, values: list[Any], dtype: Any = None) -> np.ndarray:
        """A grid from one value for each tile."""
        return np.array(values, dtype).take(self.cells)

    def where(self, *kinds: str) -> np.ndarray:
        return self.holding([index for index, tile in enumerate(self.tiles) if tile.kind in kinds])

    def holding(self, indices: list[int]) -> np.ndarray:
        """A grid of the cells that hold one of these tiles."""
        if len(indices) > _FEW_TILES:
            return np.isin(np.arange(len(self.tiles)), indices).take(self.cells)
        found = np.zeros(self.cells.shape, bool)
        for index in indices:
            found |= self.cells == index
        return found

    def tile_at(self, col: int, row: int) -> Tile | None:
        col, row = col - self.origin[0], row - self.origin[1]
        return self.tiles[self.cells[row, col]] if 0 <= col < self.width and 0 <= row < self.height else None

    def glyph_for(self, key: str) -> str:
        """That of the tile with this id; any other key is taken for a glyph."""
        return next((tile.glyph for tile in self.tiles if tile.id and tile.id == key), key)

    def entry(self, glyph: str) -> Tile:
        if glyph not in self.legend:
            raise WallSliceError(f"the legend has no {glyph!r}; it has {' '.join(self.legend):.80}")
        return self.tiles[self.legend[glyph]]

    def indices_of(self, glyph: str) -> list[int]:
        """Its entry, and the tiles that colour single cells of it."""
        return [index for index, tile in enumerate(self.tiles) if tile.glyph == glyph]

    def first(self, kind: str) -> int:
        return next(index for index, tile in enumerate(self.tiles) if tile.kind == kind)

    def code_points(self) -> np.ndarray:
        """That of each cell's glyph."""
        return self.per_cell([ord(tile.glyph) for tile in self.tiles], "<u4")

    def rows(self) -> list[str]:
        text = self.code_points().tobytes().decode("utf-32-le")
        return [text[start : start + self.width] for start in range(0, len(text), self.width)]

    def completed(self) -> Self:
        """With a wall, a floor and a void in the legend, which the rules and the brush rely on."""
        result = self
        for kind in ("wall", "floor", "void"):
            if all(tile.kind != kind for tile in result.tiles):
                result = result.with_new_tile(kind)
        return result

    def with_new_tile(self, kind: str) -> Self:
        return self.with_tile(Tile(self.free_glyph(KINDS[kind].glyphs), kind))

    def free_glyph(self, preferred: str = "") -> str:
        return next(glyph for glyph in chain(preferred, spare_glyphs()) if glyph not in self.legend)

    def with_tile(self, tile: Tile) -> Self:
        return replace(self, tiles=(*self.tiles, tile))

    def with_paths(self, change: Callable[[str], str]) -> Self:
        """With the name of each style file and sprite changed."""
        style = change(self.style) if names_file(self.style) else self.style
        return replace(self, tiles=tuple(tile.with_paths(change) for tile in self.tiles), style=style)

    def with_entry(self, old_glyph: str, **changes: Any) -> Self:
        """With one legend entry changed. Cells that have a colour of their own keep it."""
        entry = self.legend[old_glyph]
        new = replace(self.tiles[entry], **changes)
        if new.glyph != old_glyph and new.glyph in self.legend:
            raise WallSliceError(f"{new.glyph!r} is already in the legend")
        tiles = [
            replace(new, color=tile.color if index != entry else new.color) if tile.glyph == old_glyph else tile
            for index, tile in enumerate(self.tiles)
        ]
        tiles = [replace(tile, floor=new.glyph) if tile.floor == old_glyph else tile for tile in tiles]
        return replace(self, tiles=tuple(tiles)).completed()

    def without_entry(self, glyph: str) -> Self:
        """Without a legend entry that no cell uses."""
        kept = np.array([tile.glyph != glyph for tile in self.tiles])
        if self.counts[~kept].any():
            raise WallSliceError(f"{self.counts[~kept].sum():,} cells still hold {glyph!r}; paint over them first")
        tiles = tuple(replace(t, floor="") if t.floor == glyph else t for t in self.tiles if t.glyph != glyph)
        return replace(self, cells=self.per_cell(list(np.cumsum(kept) - 1), np.uint16), tiles=tiles).completed()

    def with_colors(self, places: np.ndarray, colors: list[Any]) -> Self:
        """With the cells at these flat places given these colours."""
        index = {tile: number for number, tile in reversed(list(enumerate(self.tiles)))}
        cells, tiles, recolored = self.cells.copy(), list(self.tiles), {}
        for place, old, color in zip(places.tolist(), self.cells.ravel()[places].tolist(), colors):
            key = (old, repr(color))
            if key not in recolored:
                tile = replace(tiles[old], color=color)
                if tile not in index:
                    index[tile] = len(tiles)
                    tiles.append(tile)
                recolored[key] = index[tile]
            if len(tiles) > MAX_TILES:
                break
            cells.flat[place] = recolored[key]
        return replace(self, cells=cells, tiles=tuple(tiles))
