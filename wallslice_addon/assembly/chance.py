"""Numbers from 0 to 1 that depend only on the level's seed and a cell, so that an edit changes none elsewhere."""

import numpy as np

from ..tiling.plan import Plan

_FIRST, _SECOND, _THIRD = 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F  # multipliers that stir bits well


def _stirred(plan: Plan, places: np.ndarray, rounds: list[tuple[int, int]]) -> np.ndarray:
    """Each round has a salt and a multiplier."""
    cols, rows = plan.map.cells_of(places.astype(np.int64))
    value = (cols * 73856093 + rows * 19349663).astype(np.uint32)
    for salt, multiplier in rounds:
        if salt:
            value ^= np.uint32(salt * 2654435761 % 2**32)
        value = (value ^ (value >> 15)) * np.uint32(multiplier)
    return value / 2**32


def dice(plan: Plan, places: np.ndarray) -> np.ndarray:
    """For the variants of pieces."""
    return _stirred(plan, places, [(plan.rules.seed, _FIRST), (0, _SECOND), (0, _THIRD)])


def rolled(plan: Plan, places: np.ndarray, purpose: int) -> np.ndarray:
    """For anything else. Those of different purposes have nothing to do with each other."""
    return _stirred(plan, places, [(plan.rules.seed, _FIRST), (purpose, _SECOND), (0, _THIRD), (0, _FIRST)])
