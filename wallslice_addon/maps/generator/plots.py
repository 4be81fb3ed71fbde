"""Shares a map out into plots with one cell of rock between them, and chooses where neighbours are joined."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .chance import Chance
from .site import Spot

_LOOPS = 0.4  # the share that is made of the joins that are not needed to reach every plot
_HALLS = 0.25  # the share of plots left whole, of those that are only a little too large


class Box(NamedTuple):
    """Its first and last rows and columns."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def area(self) -> int:
        return self.height * self.width

    @property
    def middle(self) -> Spot:
        return (self.top + self.bottom) // 2, (self.left + self.right) // 2

    @property
    def cells(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom + 1), slice(self.left, self.right + 1)

    def nearest(self, spot: Spot) -> Spot:
        return min(max(spot[0], self.top), self.bottom), min(max(spot[1], self.left), self.right)


class Plot(NamedTuple):
    box: Box
    gates: list[Spot]  # just outside the box; each is also a neighbour's


def joined_plots(shape: tuple[int, ...], least: int, most: int, chance: Chance) -> list[Plot]:
    """Each can be reached from every other, and some in several ways. `least` and `most` are usual for a side."""
    whole = Box(1, 1, shape[0] - 2, shape[1] - 2)
    most = max(min(most, max(whole.height, whole.width) // 2), 2 * least)  # a small map still gets several
    plots = [Plot(box, []) for box in _divided(whole, least, most, chance)]
    leaders = list(range(len(plots)))

    def leader(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    needed, spare = [], []
    for first, second in chance.shuffled(_neighbours(shape, plots)):
        if leader(first) == leader(second):
            spare.append((first, second))
        else:
            needed.append((first, second))
            leaders[leader(first)] = leader(second)
    for first, second in needed + spare[: int(np.ceil(_LOOPS * len(spare)))]:
        gate = _gate(plots[first].box, plots[second].box, chance)
        plots[first].gates.append(gate)
        plots[second].gates.append(gate)
    return plots


def _divided(whole: Box, least: int, most: int, chance: Chance) -> Iterator[Box]:
    waiting = [whole]
    while waiting:
        box = waiting.pop()
        shorter, longer = sorted((box.height, box.width))
        may_be_hall = longer <= most + least and longer < 2 * shorter and 4 * box.area < whole.area
        if longer <= most or (may_be_hall and chance.happens(_HALLS)):
            yield box
        elif box.width >= box.height:
            col = chance.between(box.left + least, box.right - least)
            waiting += [box._replace(right=col - 1), box._replace(left=col + 1)]
        else:
            row = chance.between(box.top + least, box.bottom - least)
            waiting += [box._replace(bottom=row - 1), box._replace(top=row + 1)]


def _neighbours(shape: tuple[int, ...], plots: list[Plot]) -> list[tuple[int, int]]:
    """Pairs that face each other across the rock. The first lies to the west or the north."""
    owners = np.full(shape, -1, np.int64)
    for number, plot in enumerate(plots):
        owners[plot.box.cells] = number
    pairs = []
    for first, second in ((owners[:, :-2], owners[:, 2:]), (owners[:-2], owners[2:])):
        faces = (first >= 0) & (second >= 0) & (first != second)
        pairs += np.unique(first[faces] * len(plots) + second[faces]).tolist()
    return [divmod(pair, len(plots)) for pair in pairs]


def _gate(first: Box, second: Box, chance: Chance) -> Spot:
    def along(start: int, end: int) -> int:
        margin = 1 if end - start >= 2 else 0  # out of the corners, if there is room
        return chance.between(start + margin, end - margin)

    if first.right < second.left:
        return along(max(first.top, second.top), min(first.bottom, second.bottom)), first.right + 1
    return first.bottom + 1, along(max(first.left, second.left), min(first.right, second.right))
