"""Random choices that a seed decides for good.

Of Python's generator only `random()` is promised to stay the same between versions, and numpy's `Generator` promises
nothing, so every choice is made from that one method.
"""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")


class Chance:
    def __init__(self, seed: int) -> None:
        self._roll = Random(seed).random

    def happens(self, share: float) -> bool:
        return self._roll() < share

    def between(self, least: int, most: int) -> int:
        return least + int(self._roll() * (most - least + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._roll() * len(items))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._roll())

    def grid(self, shape: tuple[int, ...]) -> np.ndarray:
        """Of numbers from 0 to 1."""
        return np.fromiter(iter(self._roll, None), float, shape[0] * shape[1]).reshape(shape)
