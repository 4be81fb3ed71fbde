"""The names and ids of markers."""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Mapping

from ..core.errors import WallSliceError
from ..core.files import file_name
from ..maps.tile import Tile
from ..maps.tilemap import Cell
from .assembly import Assembly, Entity, upright_poses
from .stances import marker_stances

MAX_NODES = 100_000
_MAX_NAME = 60  # bytes


def refuse_many(count: int, what: str, remedy: str, limit: int = MAX_NODES) -> None:
    if count > limit:
        raise WallSliceError(f"the level would have {count:,} {what}, and the limit is {limit:,}; {remedy}")


def type_name(tile: Tile) -> str:
    """A sign is spelt out, since engines do not allow it in names."""
    return tile.label if tile.name or tile.id or tile.glyph.isalnum() else f"marker {_spelt(tile.glyph)}"


def _spelt(glyph: str) -> str:
    return unicodedata.name(glyph, "").lower()


def unused(wanted: str, taken: Container[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}_{number}"
    return name


def new_id(cell: Cell, taken: Container[str] = ()) -> str:
    """The cell in which a marker first stood, so that no other marker has a say in it."""
    return unused(f"{cell[0]}_{cell[1]}", taken)


def marker_name(tile: Tile, id: str, is_alone: bool) -> str:
    """`spawn` for one that was the only one of its type, and names like `coin_4_7` for the others."""
    return type_name(tile) if is_alone else f"{file_name(type_name(tile))}_{id}"


def marker_entities(assembly: Assembly, first: Mapping[str, str]) -> list[Entity]:
    """Each where its legend entry puts it. `first` holds the id of the one that had its type's name last time."""
    counts: Counter[str] = Counter()
    for tile, places in assembly.markers:
        counts[type_name(tile)] += len(places)
    refuse_many(counts.total(), "markers", "make some of their glyphs floor in a legend")
    entities = []
    for tile, places in assembly.markers:
        shifts, angles = marker_stances(assembly.plan, tile, places)
        matrices = upright_poses(assembly.map.centres(places) + shifts, angles)
        for matrix, cell in zip(matrices, assembly.map.cell_list(places)):
            id = new_id(cell)
            name = marker_name(tile, id, counts[type_name(tile)] == 1 or first.get(type_name(tile)) == id)
            entities.append(Entity(name, matrix, id, tile, cell))
    return entities


def first_markers(entities: Iterable[Entity]) -> dict[str, str]:
    """For `marker_entities`, next time."""
    return {type_name(e.tile): e.id for e in entities if e.tile and e.name == file_name(type_name(e.tile), _MAX_NAME)}


def safe_names(wanted: Iterable[str]) -> list[str]:
    """Names that every format takes, and no two alike."""
    names: dict[str, None] = {}
    for name in wanted:
        names[unused(file_name(name, _MAX_NAME), names)] = None
    return list(names)
