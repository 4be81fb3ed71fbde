"""What a rule is: it places the kit's slots for one kind of tile."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..kits.art import KitArt
from ..tiling.plan import Plan


class Choice(NamedTuple):
    """Which of the rule's slots stands in each of some places."""

    places: np.ndarray
    tiles: np.ndarray  # the tile whose look it has
    slots: np.ndarray  # numbered as the rule lists them
    turns: np.ndarray


class Rule(NamedTuple):
    slots: Callable[[KitArt], Sequence[str]]
    choose: Callable[[Plan, Mapping[str, KitArt]], Choice]
    layer: str = "Walls"  # for outputs in which a cell of one layer holds one thing


def in_one_slot(places: np.ndarray, tiles: np.ndarray, turns: np.ndarray | None = None) -> Choice:
    zeros = np.zeros(len(places), np.uint8)
    return Choice(places, tiles, zeros, zeros if turns is None else turns)
