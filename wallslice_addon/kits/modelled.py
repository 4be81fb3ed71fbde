"""The pieces of a modelled kit, from a style's own panels or an artist's.

Faces number the style's materials first, and an artist's after them.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from ..art import catalogue
from ..art.design import sunk_by
from ..art.floors import FLOORS
from ..art.sketch import SIDE, TONE, TOP
from ..core.remembering import remembered
from ..geometry.panels import Bender, Mass
from ..geometry.surface import Surface
from ..geometry.weld import Triangles, weld
from ..styles.materials import Shaping
from ..styles.style import Style
from ..tiling.shapes import Corner, Shape, piece_set

_SHAPES = dict(piece_set("panelled").pieces)
# Where a repeat would show: the long runs, and the top of a mass.
_STRAIGHT, _MASS = ("face", "ridge"), "mass"
_KEPT_MODELLERS = 6  # two for each wall type of a level


class Variant(NamedTuple):
    name: str
    weight: float
    make: Callable[[], Surface]


class Modeller:
    def __init__(
        self,
        style: Style,
        own_panels: Sequence[Variant] = (),
        shaping: Shaping | None = None,
        uncut: "Modeller | None" = None,
    ) -> None:
        """An artist's panels are the front halves of walls that span a tile and face south, with their ends alike.

        `uncut` differs only in its slice. What does not depend on that is taken from it.
        """
        self.design = catalogue.wall_design("plain" if own_panels else style.pattern)
        self.style, self._shaping = style, shaping or style.shaping
        self._has_own = bool(own_panels)
        self._uncut = uncut
        self._panels = list(own_panels) or [
            Variant(name, weight, partial(catalogue.panel, style.pattern, self._shaping, name))
            for name, weight in self.design.variants.items()
        ]

    @remembered
    def made(self, make: Callable[..., Surface], *arguments: Hashable) -> Surface:
        """Such as a doorway. `make` takes the modeller first."""
        return make(self, *arguments)

    def made_uncut(self, make: Callable[..., Surface], *arguments: Hashable) -> Surface:
        """The same for what does not depend on the slice."""
        return (self._uncut or self).made(make, *arguments)

    def wall(self, shape: Shape) -> Surface:
        return self.bent(shape, 0)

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

    @remembered
    def bent(self, shape: Shape, variant: int) -> Surface:
        if self._uncut and Corner.CUT not in shape:
            return self._uncut.bent(shape, variant)
        return self._bender(variant).wall(shape)

    @remembered
    def _surfaces(self) -> list[Surface]:
        return [panel.make() for panel in self._panels]

    @remembered
    def _bender(self, variant: int) -> Bender:
        style, design, surfaces = self.style, self.design, self._surfaces()
        front = min(each.points[:, 1].min() for each in surfaces)
        back = max(each.points[:, 1].max() for each in surfaces) if self._has_own else 0
        cap = None if self._has_own else catalogue.cap(style.pattern, self._shaping, self._panels[variant].name)
        sunk = sunk_by(design.sunk, style.rise)
        mass = Mass(front, back, TOP, SIDE, sunk, cap, {TONE: (0, design.mass_shade - 1)})
        return Bender(surfaces[variant], style, mass, self._uncut._bender(variant) if self._uncut else None)


@lru_cache(_KEPT_MODELLERS)
def modeller_of(style: Style) -> Modeller:
    """Of a style's own panels. It is kept for the next step of a drag, and for the next level of a batch."""
    return Modeller(style, uncut=modeller_of(replace(style, slice=0.0)) if style.slice else None)


def depends_on_slice(slot: str) -> bool:
    return Corner.CUT in _SHAPES.get(slot, ())


def joined(surfaces: Sequence[Surface]) -> Surface:
    return weld(Triangles.joined([Triangles.of(each) for each in surfaces]))


def renumbered(surface: Surface, first: int) -> Surface:
    return replace(surface, materials=surface.materials + first)


def _welded(make: Callable[[], Surface]) -> Surface:
    return joined([make()])
