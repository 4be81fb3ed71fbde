"""The objects that stand on an editor's map -> its doors and markers."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import WallSliceError, refuse_past
from ..core.tables import table_text
from ..core.wording import listed, printable
from .ids import Symbol, in_legend, kind_named, refuse_too_many_tiles
from .legend import Legend
from .tile import MAX_SHIFT, Tile
from .tilemap import MAX_CELLS

MAX_OBJECTS = 100_000
MAX_COVERED = 64 * MAX_CELLS  # cells, of all objects together
_REACHES = (1, 4, 32)  # how far a free cell is looked for
# Stairs need floors of two heights, which only a legend gives. Without one, "Stairs" is the way to another level.
OPENINGS = ("door", "window")


class MapObject(NamedTuple):
    identity: str  # the editor's own, which stays when the object is moved
    type: str
    name: str
    box: tuple[float, float, float, float]  # left, top, right and bottom, in cells of the grid
    properties: Mapping[str, Any]
    turn: float = 0  # degrees anticlockwise
    aliases: tuple[str, ...] = ()  # what else a legend may call it, such as its layer
    tile: Tile | None = None  # if the file says all that it is; it has an id

    @property
    def label(self) -> str:
        return plain_name(self.name) or plain_name(self.type) or "object"


def plain_name(text: str) -> str:
    """An editor's name for something, as a tile may have it."""
    return printable(text.replace("\ufffd", "?"), " ").strip()


def with_objects(
    grid: np.ndarray, symbols: Sequence[Symbol], objects: Sequence[MapObject], legend: Legend
) -> tuple[np.ndarray, list[Symbol], list[str]]:
    """The grid and symbols with the objects among them, and notes.

    A door, or whatever else the legend makes terrain, fills its box. A marker never replaces a wall or another object:
    it takes the nearest free cell, and is shifted back to its own.
    """
    refuse_past(len(objects), MAX_OBJECTS, "objects")
    if not objects:
        return grid, list(symbols), []
    board = _Board(grid, symbols, legend)
    kinds = [board.kind_of(board.symbol(each)) for each in objects]
    left_out = [each for each, kind in zip(objects, kinds) if kind != "marker" and not board.fill(each)]
    # Those that have a free cell take it before any other looks for one.
    crowded = [each for each, kind in zip(objects, kinds) if kind == "marker" and not board.mark(each)]
    left_out += [each for each in crowded if not board.mark_nearby(each)]
    labels = dict.fromkeys(each.label for each in left_out)
    notes = [
        f"left out objects that are off the map or have no floor near them, {len(left_out):,} in all: {listed(labels)}"
    ]
    return board.grid, board.symbols, notes if left_out else []


def _kind_in_file(thing: MapObject) -> str:
    kind = kind_named(thing.type) or ("" if thing.type else kind_named(thing.name))
    return kind if kind in OPENINGS else "marker"


def properties_text(properties: Mapping[str, Any]) -> str:
    """A value that an engine's node cannot hold as it is goes as its JSON."""
    pairs = {}
    for name, value in properties.items():
        key = plain_name(name).encode()[:60].decode(errors="ignore") or "_"
        for form in (value, json.dumps(value)) if value is not None else ():
            with suppress(ValueError):
                pairs[key] = table_text({key: form})
                break
    return ", ".join(pairs.values())


def _symbol(thing: MapObject, settings: dict[str, Any]) -> Symbol:
    if known := thing.tile:
        shifts = {name: getattr(known, name) + settings[name] for name in ("shift_x", "shift_y") if name in settings}
        if shifts and max(map(abs, shifts.values())) <= MAX_SHIFT:
            known = replace(known, id=f"{known.label} {plain_name(thing.identity)}", **shifts)
        return Symbol(known, (known.label, *thing.aliases))
    kind, type_name = _kind_in_file(thing), plain_name(thing.type) or thing.label
    properties = properties_text(
        {"class": thing.type, **thing.properties} if thing.label != type_name else thing.properties
    )
    if kind == "door" and isinstance(thing.properties.get("open"), bool):
        settings = settings | {"open": thing.properties["open"]}
    if thing.label != type_name or properties or settings.keys() - {"floor"}:
        identity = f"{type_name} {plain_name(thing.identity)}"
    else:
        identity = f"{type_name} on {settings['floor']}" if settings else type_name
    tile = Tile(kind=kind, id=identity, name=thing.label, properties=properties, **settings)
    return Symbol(tile, (thing.label, type_name, *thing.aliases))


class _Board:
    def __init__(self, grid: np.ndarray, symbols: Sequence[Symbol], legend: Legend) -> None:
        self.grid, self.symbols, self._legend = grid.astype(np.int32), list(symbols), legend
        self._numbers: dict[Symbol, int] = {}
        self._made: dict[tuple[Tile | None, str], Symbol] = {}
        self._kinds: dict[Symbol, str] = {}
        self._tiles = {symbol.tile.id: symbol.tile for symbol in symbols}
        self._covered = 0
        kinds = np.array([self.kind_of(symbol) for symbol in symbols])
        self._is_free = (kinds == "floor")[grid]
        self._is_empty = (kinds == "void")[grid]

    def symbol(self, thing: MapObject, **settings: Any) -> Symbol:
        """Objects that differ in nothing but their cell share one, which has the identity of the first."""
        key = (thing.tile, repr((thing.type, thing.name, thing.properties, thing.aliases, settings)))
        if key not in self._made:
            self._made[key] = _symbol(thing, settings)
        return self._made[key]

    def kind_of(self, symbol: Symbol) -> str:
        if symbol not in self._kinds:
            refuse_too_many_tiles(len(self._kinds) - len(self.symbols) + 1)
            self._kinds[symbol] = (in_legend(symbol, self._legend) or symbol.tile).kind
        return self._kinds[symbol]

    def _number(self, symbol: Symbol) -> int:
        if symbol not in self._numbers:
            refuse_too_many_tiles(len(self._numbers) + 1)
            self._numbers[symbol] = len(self.symbols)
            self.symbols.append(self._with_own_id(symbol))
        return self._numbers[symbol]

    def _with_own_id(self, symbol: Symbol) -> Symbol:
        """A class of objects may have the name of a layer or a value."""
        tile = symbol.tile
        while self._tiles.setdefault(tile.id, tile) != tile:
            tile = replace(tile, id=f"{tile.id} {tile.kind}")
        return symbol if tile == symbol.tile else Symbol(tile, (symbol.tile.id, *symbol.aliases))

    def fill(self, thing: MapObject) -> bool:
        left, top, right, bottom = thing.box
        rows, cols = (
            slice(max(each.start, 0), max(each.stop, 0)) for each in (covered(top, bottom), covered(left, right))
        )
        if not (size := self.grid[rows, cols].size):
            return False
        self._covered += size
        if self._covered > MAX_COVERED:
            raise WallSliceError(f"the objects cover more than the limit of {MAX_COVERED:,} cells")
        symbol = self.symbol(thing)
        self.grid[rows, cols] = self._number(symbol)
        self._is_free[rows, cols] = self.kind_of(symbol) == "floor"
        self._is_empty[rows, cols] = self.kind_of(symbol) == "void"
        return True

    def mark(self, thing: MapObject) -> bool:
        col, row = _middle(thing)
        height, width = self.grid.shape
        if not (0 <= col < width and 0 <= row < height and (self._is_free[row, col] or self._is_empty[row, col])):
            return False
        self._put(thing, col, row)
        return True

    def mark_nearby(self, thing: MapObject) -> bool:
        col, row = _middle(thing)
        for reach in _REACHES:
            left, top = max(col - reach, 0), max(row - reach, 0)
            rows, cols = np.nonzero(self._is_free[top : max(row + reach + 1, 0), left : max(col + reach + 1, 0)])
            if len(rows):
                nearest = np.hypot(cols + left - col, rows + top - row).argmin()
                self._put(thing, int(cols[nearest]) + left, int(rows[nearest]) + top)
                return True
        return False

    def _put(self, thing: MapObject, col: int, row: int) -> None:
        own_col, own_row = _middle(thing)
        pose = {"shift_x": own_col - col, "shift_y": row - own_row, "turn": round(math.remainder(thing.turn, 360), 3)}
        settings: dict[str, Any] = {name: float(value) for name, value in pose.items() if value}
        under = self.symbols[self.grid[row, col]]
        # A floor that the legend names may differ from the one beside it.
        if self._is_free[row, col] and in_legend(under, self._legend):
            settings["floor"] = under.tile.id
        self.grid[row, col] = self._number(self.symbol(thing, **settings))
        self._is_free[row, col] = self._is_empty[row, col] = False


def _middle(thing: MapObject) -> tuple[int, int]:
    left, top, right, bottom = thing.box
    return math.floor((left + right) / 2), math.floor((top + bottom) / 2)


def covered(low: float, high: float) -> range:
    """The cells whose middles lie between, or else the one that the middle of the span is in."""
    first, end = math.ceil(low - 0.5), math.ceil(high - 0.5)
    if end <= first:
        first = math.floor((low + high) / 2)
        end = first + 1
    return range(first, end)
