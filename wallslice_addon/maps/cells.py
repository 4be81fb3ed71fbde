"""Rows of cells, from a table, a list in brackets or JSON -> tile map."""

import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..core.errors import InputError, WallSliceError, refuse_past
from ..core.wording import listed
from .families import PLAIN_WALLS
from .glyphs import interpret
from .ids import Symbol, in_legend, kind_named, refuse_unknown_walls, tile_map_of
from .lines import Line, dedented
from .reading import Asked, FoundMap
from .spaces import floor_spaces
from .tile import Tile, is_glyph
from .tilemap import MAX_TILES, refuse_too_many

EMPTY = " "
_NO_TILE = "-1"  # as Tiled writes an empty cell
_NUMBER = re.compile(r"[-−]?\d{1,15}([.,]\d*)?([eE]\+?\d{1,2})?")


class CellRow(NamedTuple):
    line: Line  # where it is
    cells: list[str]


def cell_of(field: str) -> str:
    """Without the padding, quotes and decimals that a spreadsheet adds."""
    field = field.strip().strip('"').strip() if len(field) > 1 else field
    if _NUMBER.fullmatch(field) and (number := float(field.replace(",", ".").replace("−", "-"))).is_integer():
        return field if field.isascii() and field.isdigit() else str(int(number))
    return field or EMPTY


def interpret_cells(rows: list[CellRow], asked: Asked) -> FoundMap:
    """Cells of one character are glyphs, as in text. With any longer one, all are ids."""
    refuse_too_many(max((len(row.cells) for row in rows), default=0), len(rows))
    counts = Counter(chain.from_iterable(row.cells for row in rows))
    if all(len(cell) == 1 for cell in counts) and not asked.legend.ids:
        lines = [row.line.holding("".join(row.cells).rstrip()) for row in rows]
        return interpret(dedented([lines])[0], asked)
    refuse_past(len(counts), MAX_TILES, "different ids: this is not a map")
    _refuse_odd_cells(rows, counts, asked)
    return _interpret_ids(rows, counts, asked)


def _refuse_odd_cells(rows: list[CellRow], counts: Counter[str], asked: Asked) -> None:
    """Text among numbers is a spreadsheet's error, unless the user has named it."""
    named = {*asked.reading.wall_names, *asked.legend.by_key}
    texts = {cell for cell in counts if len(cell) > 1 and not cell.removeprefix("-").isdigit()}
    is_numeric = 2 * sum(count for cell, count in counts.items() if cell.removeprefix("-").isdigit()) > counts.total()
    odd = {cell: "is not a whole number, or in the legend" for cell in texts - named if is_numeric}
    odd |= {cell: "is not printable UTF-8" for cell in counts if not all(map(is_glyph, cell))}
    if odd:
        line, cell = next((row.line, cell) for row in rows for cell in row.cells if cell in odd)
        raise InputError(
            asked.path, f"the cell {cell!r:.30} {odd[cell]}", line.number, max(line.text.find(cell), 0) + 1
        )


def _interpret_ids(rows: list[CellRow], counts: Counter[str], asked: Asked) -> FoundMap:
    walls, legend = asked.reading.wall_names, asked.legend
    ids = [EMPTY, *(cell for cell, _ in counts.most_common() if cell != EMPTY)]
    symbols = [Symbol(tile) for tile in _tiles(ids, counts, asked)]
    refuse_unknown_walls(walls, symbols)
    numbers = {cell: number for number, cell in enumerate(ids)}
    grid = np.zeros((len(rows), max(len(row.cells) for row in rows)), np.uint16)
    for cells, row in zip(grid, rows):
        cells[: len(row.cells)] = list(map(numbers.__getitem__, row.cells))

    entries = [in_legend(each, legend) for each in symbols]
    kinds = ["wall" if each.answers_to(walls) else (entry or each.tile).kind for each, entry in zip(symbols, entries)]
    if "wall" not in kinds and not asked.reading.has_no_walls and not all(entries[1:]):
        raise WallSliceError(
            f"nothing says which cells are walls; name their ids with --wall. It has {listed(ids[1:])}"
        )
    is_empty = np.array([kind == "void" and not entry for kind, entry in zip(kinds, entries)])[grid]
    if asked.reading.spaces != "void":
        is_floor = (np.array(kinds) == "floor")[grid]
        grid[floor_spaces(is_empty, is_floor, "floor" if asked.reading.spaces == "floor" else "guess")] = len(symbols)
    unnamed = [each.tile for each, kind, entry in zip(symbols, kinds, entries) if kind == each.tile.kind and not entry]
    tile_map = tile_map_of(grid, [*symbols, Symbol(Tile(kind="floor", id="floor"))], legend, walls)
    taken = ", ".join(cell for cell, kind in zip(ids, kinds) if kind == "wall")
    return FoundMap(tile_map, "ids", taken, _notes(unnamed))


def _tiles(ids: list[str], counts: Counter[str], asked: Asked) -> list[Tile]:
    """A grid that is mostly the usual glyphs has markers among them. In any other, ids are kinds of floor."""
    is_binary = 2 * (counts["0"] + counts["1"]) > counts.total() and _NO_TILE not in counts
    usual_walls = ["1"] if is_binary else [glyph for glyph in PLAIN_WALLS if glyph in counts][:1]
    is_told = bool(asked.reading.wall) or any(tile.kind == "wall" for tile in asked.legend.by_key.values())
    tiles = []
    for cell in ids:
        if cell in (EMPTY, _NO_TILE):
            kind = "void"
        elif cell in usual_walls or kind_named(cell) == "wall":
            kind = "floor" if is_told else "wall"
        else:
            kind = kind_named(cell) or ("marker" if usual_walls and cell not in ("0", ".") else "floor")
        tiles.append(Tile(kind=kind, id=cell, name=cell if cell.isalpha() and len(cell) > 1 else ""))
    return tiles


def _notes(unnamed: list[Tile]) -> tuple[str, ...]:
    markers, floors = ([tile.id for tile in unnamed if tile.kind == kind] for kind in ("marker", "floor"))
    notes = [f"no legend entry for {listed(markers)}: placed as markers on floor"] if markers else []
    return (*notes, f"no legend entry for {listed(floors)}: taken as floor") if len(floors) > 1 else tuple(notes)
