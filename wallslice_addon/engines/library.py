"""Keeps the ids and names of tilesets from one export to the next, and among the levels that share them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import WallSliceError
from ..core.files import file_name
from ..core.outputs import Output
from ..core.records import Record
from ..core.settings import Settings, setting
from ..sprites.sheet_writer import distinct_stems

_MEMORY = "tileset"
_MAX_ID, _MAX_TERRAIN, _MASKS = 2**15, 2**12, 256


@dataclass(frozen=True)
class Sharing(Settings):
    heading = "sprite sheets"
    tileset: str = setting("", "Name of a tileset that all levels exported with it into this folder share")


class Shelved(NamedTuple):
    """What must stay the same for a tileset, whichever level writes it."""

    id: int
    stem: str
    label: str
    length: int = 0
    terrain: int = 0  # from 1 for a wall's
    has_diagonals: bool = False
    joins: tuple[int, ...] = ()  # masks of the neighbours that are of another terrain


class _Stock(NamedTuple):
    """What one level has written."""

    title: str
    shape: str
    shelf: dict[str, Shelved]


class Library:
    def __init__(self, name: str, engine: str, output: Output) -> None:
        self.name = file_name(name) if name else ""  # empty unless it is shared
        self.shelf: dict[str, Shelved] = {}  # by what each shows; the other levels' too
        self._engine, self._output = engine, output

    def shelve(self, shape: str, wanted: dict[str, Shelved]) -> list[Shelved]:
        """Gives each the id, name and terrain that it had before, or else those that it wants if they are free."""
        for stock in map(self._stock, self._output.others if self.name else ()):
            self._refuse_to_break(stock, shape, wanted)
            for key, theirs in stock.shelf.items():
                self.shelf[key] = _with_joins(theirs, self.shelf.get(key, theirs))
        known = self._stock(self._output.previous).shelf | self.shelf
        for key in sorted(wanted, key=lambda key: key not in known):  # newcomers take what is left
            new, old = wanted[key], known.get(key, wanted[key])
            others = [each for other, each in self.shelf.items() if other != key]
            (stem,) = distinct_stems([old.stem], [each.stem for each in others])
            number = _first_free(old.id, {each.id for each in others})
            terrain = _first_free(old.terrain or 1, {each.terrain for each in others}) if new.terrain else 0
            self.shelf[key] = _with_joins(new, old)._replace(id=number, stem=stem, terrain=terrain)
        own = {key: self.shelf[key] for key in wanted}
        self._output.memory[_MEMORY] = {"name": self.name, "engine": self._engine, "shape": shape, "shelf": own}
        return list(own.values())

    def share(self, folder: Path) -> None:
        """Says that the files written so far are the tileset's, which the other levels write too."""
        if self.name:
            self._output.shared |= {each.name for each in folder.iterdir()}

    def _stock(self, record: Record) -> _Stock:
        """Empty if the record is of another tileset, or damaged."""
        try:
            memory = record.memory[_MEMORY]
            if (memory["name"], memory["engine"]) == (self.name, self._engine):
                shelf = {key: _checked(*values) for key, values in memory["shelf"].items()}
                return _Stock(record.title, memory["shape"], shelf)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            pass
        return _Stock(record.title, "", {})

    def _refuse_to_break(self, stock: _Stock, shape: str, wanted: dict[str, Shelved]) -> None:
        if stock.shelf and stock.shape != shape:
            raise WallSliceError(
                f'the tileset {self.name} is {stock.shape} in "{stock.title}", and would be {shape} for this level; '
                "give the same --layout, --tile-px and --view, or another --tileset"
            )
        for key, theirs in stock.shelf.items():
            if key in wanted and wanted[key].length < theirs.length:
                raise WallSliceError(
                    f'in the tileset {self.name}, {theirs.label} has {theirs.length} tiles for "{stock.title}", and '
                    f"would have {wanted[key].length} for this level; give the same --variants, or another --tileset"
                )


def _checked(number: Any, stem: Any, label: Any, length: Any, terrain: Any, has_diagonals: Any, joins: Any) -> Shelved:
    return Shelved(
        int(number) % _MAX_ID,
        file_name(stem),
        str(label),
        int(length),
        int(terrain) % _MAX_TERRAIN,
        bool(has_diagonals),
        tuple(int(mask) % _MASKS for mask in joins),
    )


def _with_joins(shelved: Shelved, other: Shelved) -> Shelved:
    """Scenes may use the alternatives of either."""
    return shelved._replace(joins=tuple(sorted({*shelved.joins, *other.joins})))


def _first_free(number: int, taken: set[int]) -> int:
    while number in taken:
        number += 1
    return number
