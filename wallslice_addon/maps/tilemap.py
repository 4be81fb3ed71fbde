"""The tile map that every reader ends in."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.errors import WallSliceError
from ..core.settings import Settings, setting
from ..styles.patterns import OVERLAYS

MAX_CELLS = 4_194_304
MAX_TILES = 8192
KINDS = ("wall", "floor", "door", "marker", "void")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")  # in XML or on one line


class Finish(NamedTuple):
    """What a tile adds to its style's own colours."""

    color: tuple[float, ...] = ()
    tint: str = ""
    overlay: str = ""
    overlay_color: str = ""


class Look(NamedTuple):
    """Tiles with one look share their materials and sprites."""

    style: str
    finish: Finish


@dataclass(frozen=True)
class Tile(Settings):
    """One entry of a legend."""

    glyph: str = setting("#", "The character that stands for this tile in a text map")
    kind: str = setting("wall", "What the tile is", choices=KINDS)
    name: str = setting("", "Name in the sidebar, in engines and on markers")
    style: str = setting("", "Built-in style or style file; empty for the level's own")
    color: tuple[float, ...] = setting((), "Colourise with hue, saturation, brightness, contrast", kind="hsbc")
    tint: str = setting("", "Colour to multiply by", kind="rgb")
    group: str = setting("", "Walls join within their group; without one, with all of the same cross-section")
    overlay: str = setting("none", "What is embedded in the wall", choices=("none", *OVERLAYS))
    overlay_color: str = setting("#FFC83D", "Colour of the overlay", kind="rgb")
    floor: str = setting("", "Glyph of the floor under a door or marker; empty for the floor beside it")
    object: str = setting("", "Object or collection that a marker shows")
    sprite: str = setting("", "Image that a marker shows in 2D", kind="path")

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.glyph) != 1 or not is_glyph(self.glyph):
            raise WallSliceError(f"a glyph is one printable character, not {self.glyph!r:.40}")
        if _UNWRITABLE.search(self.name + self.style + self.group + self.object + self.sprite):
            raise WallSliceError("names must be printable text on one line")

    @property
    def label(self) -> str:
        return self.name or (self.kind if self.kind != "marker" else f"marker {self.glyph}")

    @property
    def look(self) -> Look:
        overlaid = self.kind == "wall" and self.overlay != "none"
        overlay = (self.overlay, self.overlay_color) if overlaid else ("", "")
        return Look(self.style, Finish(self.color, self.tint, *overlay))


def is_glyph(character: str) -> bool:
    return character.isprintable() and character != "\ufffd"


def refuse_too_many(width: int, height: int) -> None:
    if width * height > MAX_CELLS:
        raise WallSliceError(f"a map of {width:,} x {height:,} is past the limit of {MAX_CELLS:,} cells")


@dataclass(frozen=True, eq=False)
class TileMap:
    """A grid of indices into `tiles`, with row 0 in the north.

    The first tile with a glyph is that glyph's legend entry. A later one with the same glyph differs
    only in its colour: that is how single cells are coloured.
    """

    cells: np.ndarray
    tiles: tuple[Tile, ...]
    style: str = ""  # for tiles that name none

    def __post_init__(self) -> None:
        if len(self.tiles) > MAX_TILES:
            raise WallSliceError(f"more than the limit of {MAX_TILES:,} different glyphs and colours")

    def __eq__(self, other: object) -> bool:
        """Whether every cell holds the same tile; the order of the legend does not matter."""
        if not isinstance(other, TileMap):
            return NotImplemented
        theirs = {tile: index for index, tile in enumerate(other.tiles)}
        ours = np.array([theirs.get(tile, -1) for tile in self.tiles])
        canonical = np.array([theirs[tile] for tile in other.tiles])
        return self.style == other.style and np.array_equal(ours[self.cells], canonical[other.cells])

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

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
        return tuple(self.tiles[index] for index in self.legend.values())

    @cached_property
    def counts(self) -> np.ndarray:
        """How many cells hold each tile."""
        return np.bincount(self.cells.ravel(), minlength=len(self.tiles))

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
        return self.per_cell([tile.kind in kinds for tile in self.tiles], bool)

    def tile_at(self, col: int, row: int) -> Tile | None:
        return self.tiles[self.cells[row, col]] if 0 <= col < self.width and 0 <= row < self.height else None

    def first(self, kind: str) -> int:
        return next(index for index, tile in enumerate(self.tiles) if tile.kind == kind)

    def rows(self) -> list[str]:
        text = self.per_cell([ord(tile.glyph) for tile in self.tiles], "<u4").tobytes().decode("utf-32-le")
        return [text[start : start + self.width] for start in range(0, len(text), self.width)]

    def completed(self) -> Self:
        """With a wall, a floor and a void in the legend, which the rules and the brush rely on."""
        result = self
        for kind in ("wall", "floor", "void"):
            if all(tile.kind != kind for tile in result.tiles):
                result = result.with_new_tile(kind)
        return result

    def with_new_tile(self, kind: str) -> Self:
        usual = {"wall": "#%X", "floor": ".,:", "door": "+D", "marker": "@$!", "void": " ~"}[kind]
        spare = map(chr, [*map(ord, usual), *range(65, 91), *range(97, 123), *range(0x4E00, 0x9F00)])
        glyph = next(glyph for glyph in spare if glyph not in self.legend)
        return replace(self, tiles=(*self.tiles, Tile(glyph, kind)))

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
