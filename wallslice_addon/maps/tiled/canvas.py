"""Lays layers and shapes over each other, into one grid of symbols."""

from enum import IntEnum

import numpy as np

from ...core.errors import WallSliceError, refuse_past
from ..ids import Symbol, refuse_too_many_tiles
from ..objects import MAX_COVERED
from ..regions import clipped, within
from ..tilemap import MAX_CELLS, Region, refuse_too_many
from .model import Thing, TileLayer
from .outlines import bounds_of, cells_under, is_upright_box


class Rank(IntEnum):
    """What has the higher rank shows, whichever layer it is in. Among equals the upper layer does."""

    NOTHING = 0
    UNSEEN = 1
    FLOOR = 2
    NAMED_FLOOR = 3
    MARKER = 4
    WALL = 5
    OPENING = 6


Mark = tuple[int, Rank]  # the number of a symbol, and its rank
NO_MARK = (0, Rank.NOTHING)


class Canvas:
    def __init__(self, region: Region, symbols: list[Symbol], empty: int = 0) -> None:
        refuse_too_many(region.width, region.height)
        if not region.width or not region.height:
            raise WallSliceError("the map is empty")
        if max(abs(region.col), abs(region.row)) > MAX_CELLS:
            raise WallSliceError(f"the map begins more than the limit of {MAX_CELLS:,} cells from Tiled's origin")
        self.region, self.symbols = region, list(symbols)
        self.grid = np.full((region.height, region.width), empty, np.uint16)
        self.ranks = np.zeros(self.grid.shape, np.uint8)
        self._covered = 0

    def add(self, symbol: Symbol) -> int:
        refuse_too_many_tiles(len(self.symbols) + 1)
        self.symbols.append(symbol)
        return len(self.symbols) - 1

    def lay(self, layer: TileLayer, marks: list[Mark]) -> None:
        """With one mark for each of its sprites."""
        if not any(rank for _, rank in marks):
            return
        part = clipped(layer.region, self.region)
        theirs, ours = within(layer.region, part), within(self.region, part)
        ranks = layer.per_cell([rank for _, rank in marks], np.uint8)[theirs]
        shows = (ranks >= self.ranks[ours]) & (ranks > 0)
        np.copyto(self.grid[ours], layer.per_cell([number for number, _ in marks], np.uint16)[theirs], where=shows)
        np.maximum(self.ranks[ours], ranks, out=self.ranks[ours])

    def draw(self, thing: Thing, mark: Mark) -> bool:
        """Whether any of it is on the map."""
        part = clipped(bounds_of(thing), self.region)
        if not part.width or not part.height:
            return False
        self._covered += part.width * part.height * (1 if is_upright_box(thing) else len(thing.outline))
        refuse_past(self._covered, MAX_COVERED, "cells under objects, counted for each corner of a polygon")
        ours, (number, rank) = within(self.region, part), mark
        shows = cells_under(thing, part) & (self.ranks[ours] <= rank)
        self.grid[ours][shows], self.ranks[ours][shows] = number, rank
        return True

    def box_of(self, thing: Thing) -> tuple[float, float, float, float]:
        """In cells of the grid."""
        left, top, right, bottom = thing.box
        return left - self.region.col, top - self.region.row, right - self.region.col, bottom - self.region.row
