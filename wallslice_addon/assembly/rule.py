"""What a rule is: it places the kit's slots for one kind of tile."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..kits.art import KitArt
from ..maps.tilemap import TileMap
from ..tiling.plan import Plan, Rules


class Choice(NamedTuple):
    """Which of the rule's slots stands in each of some places."""

    places: np.ndarray
    tiles: np.ndarray  # the tile whose look it has
    slots: np.ndarray  # numbered as the rule lists them
    turns: np.ndarray
    lifts: np.ndarray | None = None


class Batch(NamedTuple):
    """The copies of one of the slots that kits get on demand. Its members are those of `Placements`."""

    slot: str
    places: np.ndarray
    tiles: np.ndarray
    turns: np.ndarray
    shifts: np.ndarray | None = None
    angles: np.ndarray | None = None

    def some(self, which: np.ndarray) -> "Batch":
        shifts, angles = (None if each is None else each[which] for each in (self.shifts, self.angles))
        return Batch(self.slot, self.places[which], self.tiles[which], self.turns[which], shifts, angles)

    @classmethod
    def joined(cls, parts: Sequence["Batch"]) -> "Batch":
        """Of one slot, and alike in which members they have."""
        _, *columns = zip(*parts)
        return cls._make([parts[0].slot, *(None if each[0] is None else np.concatenate(each) for each in columns)])


class ExtraRule(NamedTuple):
    applies: Callable[[TileMap, Rules], bool]  # quick, so that other levels pay nothing
    batches: Callable[[Plan], Iterable[Batch]]


class Rule(NamedTuple):
    slots: Callable[[KitArt], Sequence[str]]
    choose: Callable[[Plan, Mapping[str, KitArt]], Choice]
    layer: str = "Walls"  # for outputs in which a cell of one layer holds one thing


def in_one_slot(plan: Plan, places: np.ndarray, tiles: np.ndarray, turns: np.ndarray | None = None) -> Choice:
    """Each stands on its floor."""
    zeros = np.zeros(len(places), np.uint8)
    return Choice(
        places,
        tiles,
        zeros,
        zeros if turns is None else turns,
        plan.heights.low.ravel()[places] if plan.heights else None,
    )
