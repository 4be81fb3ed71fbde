"""Lays stones or planks in rows that run on from tile to tile."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from .sketch import Rect

MAX_ROWS = 24  # past this, the rows of a very tall wall grow instead
_STAGGER = (0.55, 0.08, 0.7, 0.3, 0.85, 0.2)  # how much of a row's shared stone lies in the tile before


class Laid(NamedTuple):
    rect: Rect
    row: int
    chance: Random  # for a shared stone, the same in every variant
    is_shared: bool  # it lies across the side of the tile


def divided(start: float, end: float, length: float, chance: Random, spread: float) -> list[float]:
    """The ends of parts of about this length."""
    count = min(max(round((end - start) / length), 1), MAX_ROWS)
    ends = [0.0, *accumulate(1 + chance.uniform(-spread, spread) for _ in range(count))]
    return [start + (end - start) * each / ends[-1] for each in ends]


def courses(levels: Sequence[float], length: float, variant: str, spread: float = 0.35) -> Iterator[Laid]:
    for row, (bottom, top) in enumerate(pairwise(levels)):
        shared, own = Random(f"shared {row}"), Random(f"{variant} {row}")
        width = min(length * shared.uniform(0.8, 1.15), 0.62)
        left = -width * _STAGGER[row % len(_STAGGER)]
        yield Laid(Rect(left, bottom, left + width, top), row, shared, is_shared=True)
        for start, end in pairwise(divided(left + width, left + 1, length * own.uniform(0.8, 1.25), own, spread)):
            yield Laid(Rect(start, bottom, end, top), row, own, is_shared=False)
