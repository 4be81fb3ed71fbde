"""The pieces of a modelled kit, from a style's own panels or an artist's.

Faces number the style's materials first, and an artist's after them.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from ..art import catalogue
from ..art.design import sunk_by
from ..art.floors import FLOORS
from ..art.sketch import SIDE, TONE, TOP
from ..geometry.panels import Bender, Mass
from ..geometry.surface import Surface
from ..geometry.weld import Triangles, weld
from ..styles.materials import Shaping
from ..styles.style import Style
from ..tiling.shapes import Corner, Shape, piece_set

_SHAPES = dict(piece_set("panelled").pieces)
# Where a repeat would show: the long runs, and the top of a mass.
_STRAIGHT, _MASS = ("face", "ridge"), "mass"


class Variant(NamedTuple):
    name: str
    weight: float
    make: Callable[[], Surface]


class Modeller:
    def __init__(self, style: Style, own_panels: Sequence[Variant] = (), shaping: Shaping | None = None) -> None:
        """An artist's panels are the front halves of walls that span a tile and face south, with their ends alike."""
        self.design = catalogue.wall_design("plain" if own_panels else style.pattern)
        self.style, self._shaping = style, shaping or style.shaping
        self._has_own = bool(own_panels)
        self._panels = list(own_panels) or [
            Variant(name, weight, partial(catalogue.panel, style.pattern, self._shaping, name))
            for name, weight in self.design.variants.items()
        ]
        self._surfaces = cache(lambda: [panel.make() for panel in self._panels])
        self._bender = cache(self._new_bender)
        self.wall = cache(partial(self.bent, variant=0))  # openings are cut from the same few

    def walls(self, slot: str) -> list[Variant]:
        is_varied = self.design.cap if slot == _MASS else self._has_own or slot in _STRAIGHT
        return [
            panel._replace(make=partial(self.bent, _SHAPES[slot], number))
            for number, panel in enumerate(self._panels if is_varied else self._panels[:1])
        ]

    def floors(self) -> list[Variant]:
        pattern, shaping = self.style.floor_pattern, self.style.shaping._replace(rise=1.0)
        return [
            Variant(name, weight, partial(_welded, partial(catalogue.floor, pattern, shaping, name)))
            for name, weight in FLOORS[pattern].variants.items()
        ]

    def bent(self, shape: Shape, variant: int) -> Surface:
        return self._bender(variant).wall(shape)

    def _new_bender(self, variant: int) -> Bender:
        style, design, surfaces = self.style, self.design, self._surfaces()
        front = min(each.points[:, 1].min() for each in surfaces)
        back = max(each.points[:, 1].max() for each in surfaces) if self._has_own else 0
        cap = None if self._has_own else catalogue.cap(style.pattern, self._shaping, self._panels[variant].name)
        sunk = sunk_by(design.sunk, style.rise)
        mass = Mass(front, back, TOP, SIDE, sunk, cap, {TONE: (0, design.mass_shade - 1)})
        return Bender(surfaces[variant], style, mass)


def depends_on_slice(slot: str) -> bool:
    return Corner.CUT in _SHAPES.get(slot, ())


def joined(surfaces: Sequence[Surface]) -> Surface:
    return weld(Triangles.joined([Triangles.of(each) for each in surfaces]))


def renumbered(surface: Surface, first: int) -> Surface:
    return replace(surface, materials=surface.materials + first)


def _welded(make: Callable[[], Surface]) -> Surface:
    return joined([make()])
