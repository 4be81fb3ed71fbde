"""A built-in style modelled afresh for sprites: as low as it is drawn, and with nothing finer than its pixels.

Faces number a sketch's materials.
"""

from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ..art import catalogue, gates
from ..art.floors import FLOORS
from ..art.heaps import Heaper
from ..art.parts import flattened, with_normals
from ..geometry.clipping import clipped
from ..geometry.plain_openings import RIDGE
from ..geometry.surface import NORMALS, Surface
from ..geometry.weld import Triangles
from ..styles.style import Style
from ..tiling.shapes import Shape, piece_set
from .modelled import Modeller

_PIXEL_RELIEF = 0.5
_THINNEST = 4  # pixels, of which the rim takes two
_THICKEST_INSET = 0.15  # of a wall that can be a heap
_UPRIGHT = 0.001
_KEPT_EDITIONS = 3
_FLAT = 0.01  # what is left of a floor's relief, so that no part of it leaves its tile


class Purpose(NamedTuple):
    height: float  # in tiles, like the width of a pixel
    grain: float
    is_pixel_art: bool
    stays_in_tile: bool  # seen from the south
    has_diagonals: bool


class Edition:
    def __init__(self, style: Style, purpose: Purpose) -> None:
        height, grain, is_pixel_art, stays_in_tile, has_diagonals = purpose
        style = replace(style, size=1.0, height=height)
        if is_pixel_art:
            inset = max(min(style.inset, 0.5 - _THINNEST / 2 * grain), 0.0)
            style = replace(style, wear=0.0, relief=_PIXEL_RELIEF, inset=inset)
        self._style, self._shaping = style, style.shaping._replace(grain=grain, is_pixel_art=is_pixel_art)
        self._design = catalogue.wall_design(style.pattern)
        heap = self._design.heap
        if heap and not has_diagonals:  # so that it still meets its neighbours where an inner corner is left out
            heap = heap._replace(slope=_UPRIGHT, ragged=0.0)
        is_heap = heap and style.inset <= _THICKEST_INSET and (is_pixel_art or not heap.is_for_pixels)
        self._heaper = Heaper(heap, style, self._shaping, stays_in_tile) if heap and is_heap else None
        self._modeller = Modeller(style, shaping=self._shaping)
        self._shaped = cache(self._new_wall)
        self.floor, self.opening = cache(self._new_floor), cache(self._new_opening)

    def wall_choices(self) -> list[tuple[str, float]]:
        return list(self._design.variants.items())

    def floor_choices(self) -> list[tuple[str, float]]:
        return list(FLOORS[self._style.floor_pattern].variants.items())

    def is_varied(self, slot: str) -> bool:
        return bool(self._heaper) or len(self._modeller.walls(slot)) > 1

    def wall(self, slot: str, turns: int, variant: int) -> Surface:
        """Made as it stands, since its stones need not be alike on all four sides."""
        shape = dict(piece_set("panelled").pieces)[slot]
        return self._shaped(shape[-turns:] + shape[:-turns] if turns else shape, variant)

    def _new_wall(self, shape: Shape, variant: int) -> Surface:
        if self._heaper:
            return with_normals(self._heaper.wall(shape, self.wall_choices()[variant][0]))
        return with_normals(self._modeller.bent(shape, variant))

    def _new_floor(self, variant: int) -> Surface:
        name, shaping = self.floor_choices()[variant][0], self._shaping._replace(rise=1.0, wear=0.5)
        floor = with_normals(catalogue.floor(self._style.floor_pattern, shaping, name))
        normals = np.tile((0, 0, 1.0), (len(floor.corners), 1)) if shaping.is_pixel_art else floor.attributes[NORMALS]
        return replace(floor, points=floor.points * (1, 1, _FLAT), attributes={**floor.attributes, NORMALS: normals})

    def _new_opening(self, make: gates.Maker, turns: int) -> Surface:
        """Between two stubs of wall."""
        wall = Triangles.of(self._shaped(RIDGE[-turns:] + RIDGE[:-turns] if turns else RIDGE, 0))
        gate = make(gates.Gate(self._style, self._shaping, self._design.jambs, turns))
        along = np.eye(3)[turns]
        stubs = map(partial(clipped, wall, offset=gates.stub_start(self._shaping)), (tuple(along), tuple(-along)))
        return Triangles.joined([*stubs, flattened(Triangles.of(gate), self._shaping, (0.01, -1, 1))]).loose()


@lru_cache(_KEPT_EDITIONS)
def edition_of(style: Style, purpose: Purpose) -> Edition:
    """It is kept for the next step of a bake, and for the next level of a batch."""
    return Edition(style, purpose)
