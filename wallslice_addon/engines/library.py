"""The tilesets of a 2D export. Levels in one folder may share them, and each then adds what it needs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..core.errors import WallSliceError
from ..core.files import file_name
from ..core.outputs import Output
from ..core.settings import Settings, setting
from ..sprites.sheet_writer import distinct_stems

_MEMORY = "tileset"


@dataclass(frozen=True)
class Sharing(Settings):
    heading = "sprite sheets"
    tileset: str = setting("", "Name of a tileset that all levels exported with it into this folder share")


class Shelved(NamedTuple):
    """What must stay the same for a tileset, whichever level writes it."""

    id: int
    stem: str
    label: str
    terrain: int = 0  # 0 unless it is a wall's
    has_diagonals: bool = False
    joins: tuple[int, ...] = ()  # masks of the neighbours that are of another terrain


@dataclass
class Library:
    name: str = ""  # empty unless it is shared
    shelf: dict[str, Shelved] = field(default_factory=dict)  # by what each shows; the other levels' too
    _own: set[str] = field(default_factory=set)
    _earlier: dict[str, Shelved] = field(default_factory=dict)  # as this level last wrote them
    _shapes: list[tuple[str, Any]] = field(default_factory=list)  # by the other levels' titles
    _output: Output | None = None

    @classmethod
    def of(cls, name: str, output: Output) -> Self:
        library = cls(file_name(name) if name else "", _output=output)
        for record in (*(output.others if name else ()), output.previous):
            memory = record.memory.get(_MEMORY)
            if isinstance(memory, dict) and memory.get("name") == library.name:
                library._recall(record.title, memory, is_own=record is output.previous)
        return library

    def _recall(self, title: str, memory: dict[str, Any], is_own: bool) -> None:
        try:
            shelved = {key: _checked(Shelved(*values)) for key, values in memory["shelf"].items()}
        except (AttributeError, KeyError, TypeError, ValueError):  # a damaged record vouches for nothing
            return
        if is_own:
            self._earlier = shelved
        elif self._output and title.endswith(self._output.title.rpartition(" for ")[2]):
            self._shapes.append((title, memory.get("shape")))
            for key, each in shelved.items():
                self.shelf[key] = each._replace(joins=_union(each.joins, self.shelf.get(key, each).joins))

    def refuse_other_shape(self, shape: str) -> None:
        for title, theirs in self._shapes:
            if theirs != shape:
                raise WallSliceError(
                    f'the tileset {self.name} is {theirs} in "{title}", and would be {shape} for this level; '
                    "give the same --layout, --tile-px and --view, or another --tileset"
                )

    def shelve(self, wanted: dict[str, Shelved]) -> dict[str, Shelved]:
        """Gives each the id, name and terrain that it had before, or else those that it wants if they are free."""
        known = {key: old for key in wanted if (old := self.shelf.get(key) or self._earlier.get(key))}
        for key in sorted(wanted, key=lambda key: key not in known):
            others = [each for other, each in self.shelf.items() if other != key]
            new, old = wanted[key], known.get(key, wanted[key])
            joins = _union(new.joins, old.joins)
            (stem,) = distinct_stems([old.stem], [each.stem for each in others])
            terrain = _first_free(old.terrain or 1, {each.terrain for each in others}) if new.terrain else 0
            number = _first_free(old.id, {each.id for each in others})
            self.shelf[key] = new._replace(id=number, stem=stem, terrain=terrain, joins=joins)
        self._own |= wanted.keys()
        return {key: self.shelf[key] for key in wanted}

    def remember(self, shape: str, files: list[Path]) -> None:
        """`files` are the tileset's, in the stage."""
        if output := self._output:
            shelf = {key: self.shelf[key] for key in sorted(self._own)}
            output.memory[_MEMORY] = {"name": self.name, "shape": shape, "shelf": shelf}
            output.shared |= {each.relative_to(output.stage).as_posix() for each in files if self.name}


def _checked(shelved: Shelved) -> Shelved:
    number, stem, label, terrain, has_diagonals, joins = shelved
    masks = tuple(int(mask) % 256 for mask in joins)
    return Shelved(int(number) % 2**15, file_name(stem), str(label), int(terrain) % 2**12, bool(has_diagonals), masks)


def _union(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted({*first, *second}))


def _first_free(number: int, taken: set[int]) -> int:
    while number in taken:
        number += 1
    return number
