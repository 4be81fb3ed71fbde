"""What a sheet layout declares, and the frame in which its sprites are drawn."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..styles.style import Profile

DIRECTIONS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")  # bits 0 to 7 of our own masks


class Frame(NamedTuple):
    """A sprite is one tile wide. It stands on the bottom of its tile and rises `overhang` pixels above it."""

    tile: int
    overhang: int

    @property
    def height(self) -> int:
        return self.tile + self.overhang


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    summary: str
    grid: tuple[tuple[int | None, ...], ...]  # the mask in each slot of the sheet, in this layout's own bits
    bits: Mapping[str, int]
    style: str  # baked unless another is asked for
    tile_px: int
    # Why this layout cannot show a kit; empty if it can.
    objection: Callable[[Profile], str] = lambda profile: ""
    # Sprites are centred on the grid's points, and a bit stands for the cell in that direction.
    dual: bool = False
    # If set, walls are drawn this many tiles high and stay inside their tiles.
    fixed_rise: float | None = None

    @cached_property
    def slots(self) -> tuple[tuple[int, int, int], ...]:
        """(mask, column, row) for each sprite of the sheet."""
        return tuple((m, col, row) for row, ms in enumerate(self.grid) for col, m in enumerate(ms) if m is not None)

    def to_own_bits(self, masks: np.ndarray) -> np.ndarray:
        table = [
            sum(bit for name, bit in self.bits.items() if mask >> DIRECTIONS.index(name) & 1) for mask in range(256)
        ]
        return np.array(table, np.uint8)[masks]

    def from_own_bits(self, mask: int) -> int:
        return sum(1 << DIRECTIONS.index(name) for name, bit in self.bits.items() if mask & bit)

    def lift(self, view: str, rise: float) -> float:
        """How far up the picture a point moves for each unit of its height."""
        return 0.0 if view == "top" else self.fixed_rise / rise if self.fixed_rise else 1.0

    def frame(self, view: str, tile: int, rises: Iterable[float]) -> Frame:
        is_flat = view == "top" or self.fixed_rise
        return Frame(tile, 0 if is_flat else tile * math.ceil(max(rises) - 1e-4))
