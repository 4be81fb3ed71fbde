"""Caves. A chamber in each plot and tunnels through its gates are roughened with noise, and then worn smooth.

Smoothed noise alone falls apart into pockets, or makes one great hall. Here the tunnels stay open whatever it does.
"""

import numpy as np

from ...core.grids import around, components
from .chance import Chance
from .plots import Box, joined_plots
from .site import FLOOR, Spot, hang_door

_SIDES = (5, 11)  # of a plot
_OPEN_AT_EDGE, _OPEN_WITHIN = 0.55, 0.82  # the share of a plot's cells that start open
_WEARING = 2  # rounds
_MAJORITY = 5  # of a cell and its eight neighbours
_NECKS = 0.5  # the share of gates that stay one cell wide
_DOORS = 0.6  # the share of those that get one
_PILLARS = 0.06  # the share of the cells far from any wall that stay rock


def dig_caves(site: np.ndarray, chance: Chance) -> Spot:
    plots = joined_plots(site.shape, *_SIDES, chance)
    spawn = max(plots, key=lambda plot: plot.box.area).box.middle
    odds, is_tunnel = np.zeros(site.shape), np.zeros(site.shape, bool)
    for box, gates in plots:
        odds[box.cells] = _OPEN_AT_EDGE
        odds[box.cells][1:-1, 1:-1] = _OPEN_WITHIN
        for gate in gates:
            _wind(is_tunnel, gate, box, chance)
    is_tunnel[_square(spawn)] = True
    necks = []
    for gate in sorted({gate for plot in plots for gate in plot.gates}):
        if chance.happens(_NECKS):
            necks.append(gate)
        else:
            is_tunnel[_square(gate)] = True
    is_tunnel[[0, -1]] = is_tunnel[:, [0, -1]] = False

    is_open = chance.grid(site.shape) < odds
    for _ in range(_WEARING):
        is_open = (_open_around(is_open | is_tunnel) >= _MAJORITY) & (odds > 0)
    is_far = _open_around(_open_around(is_open) == 9) >= _MAJORITY
    is_open &= ~(is_far & (chance.grid(site.shape) < _PILLARS))
    numbers = components(is_open | is_tunnel)
    site[numbers == numbers[spawn]] = FLOOR
    for neck in necks:
        if chance.happens(_DOORS):
            hang_door(site, neck)
    return spawn


def _square(middle: Spot) -> tuple[slice, slice]:
    row, col = middle
    return Box(row - 1, col - 1, row + 1, col + 1).cells


def _wind(is_tunnel: np.ndarray, gate: Spot, box: Box, chance: Chance) -> None:
    """From the gate to the middle of the plot."""
    (row, col), (to_row, to_col) = box.nearest(gate), box.middle
    is_tunnel[gate] = is_tunnel[row, col] = True
    while rest := abs(to_row - row) + abs(to_col - col):
        if chance.happens(abs(to_row - row) / rest):
            row += 1 if to_row > row else -1
        else:
            col += 1 if to_col > col else -1
        is_tunnel[row, col] = True


def _open_around(is_open: np.ndarray) -> np.ndarray:
    """How many are open of each cell and its neighbours."""
    return np.sum([is_open, *around(is_open, False)], axis=0, dtype=np.uint8)
