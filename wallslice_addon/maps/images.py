"""Reads a PNG in which each cell is one pixel, or one square block of pixels, and each colour one tile."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.color import LUMA, Image, rgb
from ..core.errors import WallSliceError
from ..core.wording import listed
from .ids import Symbol, in_legend, tile_map_of
from .png_check import checked
from .reading import Asked, FoundMap
from .tile import Tile
from .tilemap import refuse_too_many

MAX_COLORS = 256
_CLEAR = 1 << 24  # beyond every colour
_BLENDS = 3  # so many shades between the two main colours are taken for soft edges
_BLEND_TOLERANCE = 4  # of 255
_HARD_EDGES = "draw it in flat colours with a hard pencil, and scale it only by nearest neighbour"


def read(data: bytes, asked: Asked) -> FoundMap:
    png = checked(data)
    if not asked.decode_png:
        raise WallSliceError("an image can only be read with Blender")
    pixels = _packed(asked.decode_png(png.data))
    block = asked.reading.cell_px or _largest_block(pixels)
    cells = _cells(pixels, block)
    colors = np.unique(cells)
    if len(colors) > MAX_COLORS:
        raise WallSliceError(
            f"the image has {len(colors):,} colours and the limit is {MAX_COLORS}, so it looks like a photograph or "
            f"a render, not a map; {_HARD_EDGES}"
        )
    refuse_too_many(cells.shape[1], cells.shape[0])
    grid = np.searchsorted(colors, cells)
    symbols = [_symbol(color, asked) for color in colors.tolist()]
    commonest_first = [symbols[index] for index in np.argsort(-np.bincount(grid.ravel()), kind="stable")]
    opaque = [symbol for symbol in commonest_first if symbol.tile.id.startswith("#")]
    unnamed = [symbol for symbol in opaque if not _is_named(symbol, asked)]
    if block == 1:
        _refuse_soft_edges(opaque, unnamed)
    rule, wall = _find_wall(symbols, opaque, unnamed, asked)
    symbols = [each._replace(tile=replace(each.tile, kind="wall")) if each == wall else each for each in symbols]
    tile_map = tile_map_of(grid, symbols, asked.legend, asked.reading.wall_names)

    notes = ["took the first frame of the animation"] if png.is_animated else []
    if block > 1 and not asked.reading.cell_px:
        notes.append(
            f"took each block of {block} x {block} pixels for one cell; if a cell is one pixel, say --cell-px 1"
        )
    if len(floors := [symbol.tile.id for symbol in unnamed if symbol != wall]) > 1:
        notes.append(f"no legend entry for {listed(floors)}: taken as floor")
    taken = [tile.key for tile in tile_map.used_tiles if tile.kind == "wall"]
    return FoundMap(tile_map, "PNG", f"{listed(taken)} ({rule})" if taken else "", tuple(notes))


def _packed(image: Image) -> np.ndarray:
    """Each pixel as the number 0xRRGGBB, or as _CLEAR."""
    alpha = image[..., 3]
    if (is_soft := (alpha != 0) & (alpha != 255)).any():
        y, x = divmod(int(is_soft.argmax()), alpha.shape[1])
        raise WallSliceError(
            f"the pixel at x {x}, y {y} is partly transparent, as at an anti-aliased edge; {_HARD_EDGES}"
        )
    return np.where(alpha == 0, np.uint32(_CLEAR), image.view(">u4")[..., 0] >> 8)


def _largest_block(pixels: np.ndarray) -> int:
    rows = np.flatnonzero((pixels[1:] != pixels[:-1]).any(1)) + 1
    cols = np.flatnonzero((pixels[:, 1:] != pixels[:, :-1]).any(0)) + 1
    is_blank = not len(rows) and not len(cols)
    return 1 if is_blank else int(np.gcd.reduce([*pixels.shape, *rows, *cols]))


def _cells(pixels: np.ndarray, block: int) -> np.ndarray:
    height, width = pixels.shape
    if height % block or width % block:
        raise WallSliceError(f"an image of {width:,} x {height:,} is not made of whole cells of {block} pixels")
    cells = pixels[::block, ::block]
    is_stray = pixels.reshape(height // block, block, width // block, block) != cells[:, None, :, None]
    if is_stray.any():
        y, x = divmod(int(is_stray.argmax()), width)
        raise WallSliceError(f"the pixel at x {x}, y {y} differs from the rest of its cell of {block} x {block} pixels")
    return cells


def _symbol(color: int, asked: Asked) -> Symbol:
    if color == _CLEAR:
        return Symbol(Tile(kind="floor" if asked.reading.spaces == "floor" else "void", id="transparent"), (" ",))
    return Symbol(Tile(kind="floor", id=f"#{color:06X}"), (f"{color:06X}",))  # a shell takes # for a comment


def _rgb(symbol: Symbol) -> np.ndarray:
    return rgb(symbol.tile.id)


def _darkest(symbols: Sequence[Symbol]) -> Symbol:
    return min(symbols, key=lambda symbol: (float(_rgb(symbol) @ LUMA), symbol.tile.id))


def _is_named(symbol: Symbol, asked: Asked) -> bool:
    return bool(symbol.answers_to(asked.reading.wall_names) or in_legend(symbol, asked.legend))


def _refuse_soft_edges(opaque: Sequence[Symbol], unnamed: Sequence[Symbol]) -> None:
    """Naming the wall's colour would not help such an image: the shades along its edges would become floor."""
    if len(unnamed) < _BLENDS:
        return
    start = _rgb(opaque[0])
    span = max((_rgb(symbol) - start for symbol in opaque), key=lambda step: float(step @ step))

    def is_blend(symbol: Symbol) -> bool:
        step = _rgb(symbol) - start
        share = step @ span / (span @ span)
        return bool(0 < share < 1 and np.abs(step - share * span).max() <= _BLEND_TOLERANCE)

    if len(blends := [symbol.tile.id for symbol in unnamed if is_blend(symbol)]) >= _BLENDS:
        raise WallSliceError(
            f"the image looks anti-aliased, since {listed(blends)} are shades between its main colours; {_HARD_EDGES}. "
            "If they are tiles, give each an entry in a legend"
        )


def _find_wall(
    symbols: Sequence[Symbol], opaque: Sequence[Symbol], unnamed: Sequence[Symbol], asked: Asked
) -> tuple[str, Symbol | None]:
    """The rule, and the colour that is a wall though the user has not said so."""
    ids = listed([symbol.tile.id for symbol in opaque]) or "only transparent pixels"
    if names := asked.reading.wall_names:
        if unknown := [name for name in names if not any(symbol.answers_to([name]) for symbol in symbols)]:
            raise WallSliceError(f"the image has no colour {listed(unknown)}; it has {ids}")
        return "named by --wall", None
    entries = [entry for symbol in symbols if (entry := in_legend(symbol, asked.legend))]
    if asked.reading.has_no_walls or any(entry.kind == "wall" for entry in entries) or (entries and not unnamed):
        return "named by the legend", None
    # A legend whose wall is not in the image may have a slip in it, and the darker colour could be anything.
    if not any(tile.kind == "wall" for tile in asked.legend.ids):
        pair = opaque if len(opaque) == 2 else unnamed
        if len(pair) == 2 and (darker := _darkest(pair)) in unnamed:
            return "the darker of two colours", darker
        if len(symbols) == 2 and len(opaque) == len(unnamed) == 1:
            return "the only colour", unnamed[0]
    raise WallSliceError(
        f'no colour is known to be a wall: the image has {ids}; name the walls with --wall "#RRGGBB", '
        'or give the colours entries such as "#RRGGBB" = "wall" in a legend'
    )
