"""The sprites of things that stand in a cell of their own: doors, windows, stairs and props."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..maps.kinds import FIXTURES
from ..maps.tile import SIDES, Tile

DOOR, SHUT_DOOR, WINDOW, STAIRS = "door", "shut_door", "window", "stairs"
IN_WALLS = (DOOR, SHUT_DOOR, WINDOW)
BUILT = (*IN_WALLS, STAIRS, *FIXTURES)  # the other fittings are props, named by their slots
BY_WALL = 4  # added to the turns of a prop that has its back to a wall
_WAYS = ("west-east", "north-south")
_FACINGS = (*SIDES[2:], *SIDES[:2])


class Fitting(NamedTuple):
    name: str
    turns: int

    def members(self) -> dict[str, Any]:
        """As `sheet.json` has it."""
        if self.name in BUILT:
            return {self.name: (SIDES if self.name == STAIRS else _WAYS)[self.turns]}
        return {"prop": self.name, "facing": _FACINGS[self.turns % BY_WALL], "by_wall": self.turns >= BY_WALL}


def fitting_in(members: Mapping[str, Any]) -> Fitting:
    for name in BUILT:
        if name in members:
            return Fitting(name, (SIDES if name == STAIRS else _WAYS).index(members[name]))
    return Fitting(str(members["prop"]), _FACINGS.index(members["facing"]) + BY_WALL * bool(members["by_wall"]))


def fittings_named(names: Iterable[str]) -> list[Fitting]:
    """Each in all its turns."""
    counts = {name: len(SIDES) if name == STAIRS else len(_WAYS) if name in BUILT else 2 * BY_WALL for name in names}
    return [Fitting(name, turns) for name, count in counts.items() for turns in range(count)]


def names_for_tile(tile: Tile) -> list[str]:
    """Its own first. A door has both, so that a game can open it."""
    if tile.kind == DOOR:
        return [DOOR, SHUT_DOOR] if tile.open else [SHUT_DOOR, DOOR]
    return [tile.kind] if tile.kind in BUILT else []
