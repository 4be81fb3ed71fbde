"""Caves. A chamber in each plot and tunnels through its gates are roughened with noise, and then worn smooth.

Smoothed noise alone falls apart into pockets, or makes one great hall. Here the tunnels stay open whatever it does.
"""

import numpy as np

from ...core.grids import around, regions
from .chance import Chance
from .plots import Box, joined_plots
from .site import FLOOR, Spot, hang_door

_SIDES = (5, 11)  # of a plot
# The share of cells that start open: in the rock between plots, along a plot's edge, and further in.
_OPEN = (0.22, 0.58, 0.76)
_WEARING = 2  # rounds
_MAJORITY = 5  # of a cell and its eight neighbours
_DOORS = 0.35  # the share of narrow gates that get one
_PILLARS = 0.05  # the share of the cells far from any wall that stay rock


def dig_caves(site: np.ndarray, chance: Chance) -> Spot:
    plots = joined_plots(site.shape, *_SIDES, chance)
    spawn = max(plots, key=lambda plot: plot.box.area).box.middle
    odds, is_tunnel = np.full(site.shape, _OPEN[0]), np.zeros(site.shape, bool)
    for box, gates in plots:
        odds[box.cells] = _OPEN[1]
        odds[box.cells][1:-1, 1:-1] = _OPEN[2]
        for gate in gates:
            _wind(is_tunnel, gate, box, chance)
    is_tunnel[spawn[0] - 1 : spawn[0] + 2, spawn[1] - 1 : spawn[1] + 2] = True

    is_open = _worn(chance.grid(site.shape) < odds, is_tunnel)
    is_far = _open_around(_open_around(is_open) == 9) >= _MAJORITY
    is_open &= is_tunnel | ~(is_far & (chance.grid(site.shape) < _PILLARS))
    numbers = regions(is_open)
    site[numbers == numbers[spawn]] = FLOOR
    for gate in sorted({gate for plot in plots for gate in plot.gates}):
        if chance.happens(_DOORS):
            hang_door(site, gate)
    return spawn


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


def _worn(is_open: np.ndarray, is_tunnel: np.ndarray) -> np.ndarray:
    is_inside = np.pad(np.ones(is_open[1:-1, 1:-1].shape, bool), 1)
    for _ in range(_WEARING):
        is_open = _open_around((is_open | is_tunnel) & is_inside) >= _MAJORITY
    return (is_open | is_tunnel) & is_inside


def _open_around(is_open: np.ndarray) -> np.ndarray:
    """How many are open of each cell and its neighbours."""
    return np.sum([is_open, *around(is_open, False)], axis=0, dtype=np.uint8)
