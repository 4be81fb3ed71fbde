"""Rooms and corridors. A plot holds one room, or just the corridors between its gates."""

import numpy as np

from .chance import Chance
from .plots import Box, Plot, joined_plots
from .site import FLOOR, ROCK, Spot, hang_door

_SIDES = (3, 8)  # of a plot
_PASSAGES = 0.4  # the share without a room, of the small plots that lead somewhere
_SMALL = 30  # cells in a plot
_SET_BACK = 0.3  # the share of a room's sides that stand back from the plot's
_ROOMY = 5  # the shortest side of a room that can lose corners or take pillars
_PILLARS = 0.65


def dig_rooms(site: np.ndarray, chance: Chance) -> Spot:
    plots = joined_plots(site.shape, *_SIDES, chance)
    largest = max(plots, key=lambda plot: plot.box.area)
    entrances, spawn = [], largest.box.middle
    for plot in plots:
        if plot is not largest and len(plot.gates) > 1 and plot.box.area <= _SMALL and chance.happens(_PASSAGES):
            _dig_passage(site, plot)
            continue
        room = _room_in(plot, chance)
        floor = site[room.cells]
        floor[:] = FLOOR
        is_whole = _shape(floor, chance)
        entrances += [_dig_entrance(site, gate, room) for gate in plot.gates]
        if is_whole and chance.happens(_PILLARS):
            _raise_pillars(floor)
        if plot is largest:
            spawn = _end_of(room)
    for entrance in entrances:
        for spot in reversed(entrance):  # as near to the room as one fits
            if hang_door(site, spot):
                break
    return spawn


def _dig_passage(site: np.ndarray, plot: Plot) -> None:
    """One corridor along the plot, and one to it from each gate."""
    box, gates = plot
    is_wide = box.width >= box.height
    ends = [row for row, col in gates if not box.left <= col <= box.right]
    if not is_wide:
        ends = [col for row, col in gates if not box.top <= row <= box.bottom]
    line = ends[0] if ends else box.middle[0 if is_wide else 1]
    joints = []
    for gate in gates:
        row, col = box.nearest(gate)
        joints.append((line, col) if is_wide else (row, line))
        site[gate] = FLOOR
        _dig_straight(site, (row, col), joints[-1])
    _dig_straight(site, min(joints), max(joints))


def _dig_straight(site: np.ndarray, start: Spot, end: Spot) -> None:
    site[Box(*min(start, end), *max(start, end)).cells] = FLOOR


def _room_in(plot: Plot, chance: Chance) -> Box:
    """Every gate still faces it."""
    box, gates = plot

    def span(first: int, last: int, faced: list[int]) -> tuple[int, int]:
        if chance.happens(_SET_BACK):
            first = min([first + min(chance.between(2, 3), last - first + 1 - _SIDES[0]), *faced])
        if chance.happens(_SET_BACK):
            last = max([last - min(chance.between(2, 3), last - first + 1 - _SIDES[0]), *faced])
        return first, last

    top, bottom = span(box.top, box.bottom, [row for row, _ in gates if box.top <= row <= box.bottom])
    left, right = span(box.left, box.right, [col for _, col in gates if box.left <= col <= box.right])
    return Box(top, left, bottom, right)


def _shape(floor: np.ndarray, chance: Chance) -> bool:
    """Fills corners in again, but never the middle row or column. Says whether there is still room for pillars."""
    height, width = floor.shape
    if min(height, width) < _ROOMY:
        return False
    corners = [floor, floor[::-1], floor[:, ::-1], floor[::-1, ::-1]]
    shape = chance.pick(("plain", "plain", "round", "cross", "bent"))
    if shape == "bent":
        chance.pick(corners)[: (height - 1) // 2, : (width - 1) // 2] = ROCK
    for corner in corners:
        if shape == "cross":
            corner[: (height + 1) // 4, : (width + 1) // 4] = ROCK
        elif shape == "round":
            reach = min(height, width) // 3
            for row in range(reach):
                corner[row, : reach - row] = ROCK
    return shape == "plain"


def _raise_pillars(floor: np.ndarray) -> None:
    """Two rows, a cell from the long walls, alike from both ends."""
    hall = floor if floor.shape[1] >= floor.shape[0] else floor.T
    length = hall.shape[1]
    for col in range(1, (length - 1) // 2 + length % 2, 3 if length % 3 == 0 else 2):
        hall[1, col] = hall[-2, col] = hall[1, -1 - col] = hall[-2, -1 - col] = ROCK


def _dig_entrance(site: np.ndarray, gate: Spot, room: Box) -> list[Spot]:
    """Straight from the gate to the room's floor. Returns the cells in that order."""
    (row, col), (to_row, to_col) = gate, room.nearest(gate)
    down, across = np.sign([to_row - row, to_col - col]).tolist()
    dug: list[Spot] = []
    while not dug or site[row, col] == ROCK:
        site[row, col] = FLOOR
        dug.append((row, col))
        row, col = row + down, col + across
    return dug


def _end_of(room: Box) -> Spot:
    """From there one looks down its length, between its pillars."""
    row, col = room.middle
    return (row, room.left) if room.width > room.height else (room.bottom, col)
