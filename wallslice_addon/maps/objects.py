"""The objects that stand on an editor's map -> its doors and markers."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import WallSliceError
from ..core.tables import table_text
from .ids import Symbol, in_legend, kind_named, listed
from .legend import Legend
from .tilemap import MAX_TILES, Tile

MAX_OBJECTS = 100_000
_REACHES = (0, 1, 4, 32)  # how far a free cell is looked for
_OPENINGS = ("door", "window", "stairs")


class MapObject(NamedTuple):
    identity: str  # the editor's own, which stays when the object is moved
    type: str
    name: str
    box: tuple[float, float, float, float]  # left, top, right and bottom, in cells of the grid
    properties: Mapping[str, Any]
    turn: float = 0  # degrees anticlockwise

    @property
    def label(self) -> str:
        return printable(self.name or self.type) or "object"


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text.replace("\ufffd", "?")).strip()


def with_objects(
    grid: np.ndarray, symbols: Sequence[Symbol], objects: Sequence[MapObject], legend: Legend
) -> tuple[np.ndarray, list[Symbol], list[str]]:
    """The grid and symbols with the objects among them, and notes.

    A door, or whatever else the legend makes terrain, fills its box. A marker never replaces a wall or another object:
    it takes the nearest free cell, and is shifted back to its own.
    """
    if len(objects) > MAX_OBJECTS:
        raise WallSliceError(f"more than the limit of {MAX_OBJECTS:,} objects")
    board = _Board(grid, symbols, legend)
    kinds = [board.kind_of(_symbol(each, _kind_in_file(each))) for each in objects]
    left_out = [each.label for each, kind in zip(objects, kinds) if kind != "marker" and not board.fill(each)]
    left_out += [each.label for each, kind in zip(objects, kinds) if kind == "marker" and not board.mark(each)]
    notes = [f"left out objects that are off the map or have no floor near them: {listed(left_out)}"]
    return board.grid, board.symbols, notes if left_out else []


def _kind_in_file(thing: MapObject) -> str:
    kind = kind_named(thing.type) or ("" if thing.type else kind_named(thing.name))
    return kind if kind in _OPENINGS else "marker"


def _symbol(thing: MapObject, kind: str, **settings: Any) -> Symbol:
    """Objects that differ in nothing but their cell share one symbol."""
    type_name = printable(thing.type) or thing.label
    properties = _plain(thing.properties)
    if kind == "door" and isinstance(thing.properties.get("open"), bool):
        settings["open"] = thing.properties["open"]
    is_plain = thing.label == type_name and not properties and not settings
    identity = type_name if is_plain else f"{type_name} {printable(thing.identity)}"
    tile = Tile(kind=kind, id=identity, name=thing.label, properties=properties, **settings)
    return Symbol(tile, (thing.label, type_name))


def _plain(properties: Mapping[str, Any]) -> str:
    """A value that an engine's node cannot hold as it is goes as its JSON."""
    pairs = []
    for name, value in properties.items():
        key = printable(name).encode()[:60].decode(errors="ignore") or "_"
        for form in (value, json.dumps(value)) if value is not None else ():
            with suppress(ValueError):
                pairs.append((key, table_text({key: form})))
                break
    return ", ".join(dict(pairs).values())


class _Board:
    def __init__(self, grid: np.ndarray, symbols: Sequence[Symbol], legend: Legend) -> None:
        self.grid, self.symbols, self._legend = grid.astype(np.int32), list(symbols), legend
        self._numbers: dict[Symbol, int] = {}
        kinds = np.array([self.kind_of(symbol) for symbol in symbols])
        self._is_free = (kinds == "floor")[grid]
        self._is_empty = (kinds == "void")[grid]

    def kind_of(self, symbol: Symbol) -> str:
        return (in_legend(symbol, self._legend) or symbol.tile).kind

    def _number(self, symbol: Symbol) -> int:
        if symbol not in self._numbers:
            if len(self._numbers) >= MAX_TILES:
                raise WallSliceError(f"more than the limit of {MAX_TILES:,} different tiles and objects")
            self._numbers[symbol] = len(self.symbols)
            self.symbols.append(symbol)
        return self._numbers[symbol]

    def fill(self, thing: MapObject) -> bool:
        left, top, right, bottom = thing.box
        cells = np.s_[_covered(top, bottom), _covered(left, right)]
        if not self.grid[cells].size:
            return False
        self.grid[cells] = self._number(_symbol(thing, _kind_in_file(thing)))
        self._is_free[cells] = self._is_empty[cells] = False
        return True

    def mark(self, thing: MapObject) -> bool:
        left, top, right, bottom = thing.box
        col, row = math.floor((left + right) / 2), math.floor((top + bottom) / 2)
        height, width = self.grid.shape
        is_in_void = 0 <= col < width and 0 <= row < height and self._is_empty[row, col]
        cell = (col, row) if is_in_void else next(self._free_cells(col, row), None)
        if cell is None:
            return False
        turn = round(math.remainder(thing.turn, 360), 3)
        pose = {"shift_x": col - cell[0], "shift_y": cell[1] - row, "turn": turn}
        settings: dict[str, Any] = {name: float(value) for name, value in pose.items() if value}
        if (under := self.symbols[self.grid[cell[::-1]]]).tile.kind != "void" and self._is_special(under):
            settings["floor"] = under.tile.id
        self.grid[cell[::-1]] = self._number(_symbol(thing, "marker", **settings))
        self._is_free[cell[::-1]] = self._is_empty[cell[::-1]] = False
        return True

    def _is_special(self, floor: Symbol) -> bool:
        """Whether a marker must name this floor, since the one beside it could be another."""
        return in_legend(floor, self._legend) is not None

    def _free_cells(self, col: int, row: int) -> Iterator[tuple[int, int]]:
        """Nearest first."""
        for reach in _REACHES:
            left, top = max(col - reach, 0), max(row - reach, 0)
            rows, cols = np.nonzero(self._is_free[top : max(row + reach + 1, 0), left : max(col + reach + 1, 0)])
            for index in np.argsort(np.hypot(cols + left - col, rows + top - row), kind="stable"):
                yield int(cols[index]) + left, int(rows[index]) + top


def _covered(low: float, high: float) -> slice:
    """The cells whose middles lie between, or else the one that the middle of the span is in."""
    first, end = math.ceil(low - 0.5), math.ceil(high - 0.5)
    if end <= first:
        first = math.floor((low + high) / 2)
        end = first + 1
    return slice(max(first, 0), max(end, 0))
