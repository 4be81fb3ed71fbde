"""Doors, windows and stairs for sprites. They are bold, and open to the sky, or a wall would hide them."""

from collections.abc import Callable
from itertools import pairwise
from random import Random

import numpy as np

from ..geometry.surface import TURNS, Surface
from ..styles.materials import Shaping
from ..styles.style import Profile
from .design import Jambs
from .sketch import ACCENT, DOOR, SIDE, TOP, TRIM, Paint, Rect, Sketch, raised
from .tiles import as_surface

_STUB, _POST, _LEAF = 1 / 16, 1 / 8, 1 / 8  # their widths
_LEAF_HEIGHT, _SILL = 0.88, 0.4  # as shares of the wall's
_PLANK, _BAR = 0.105, 0.16  # from one to the next
_STEPS, _CLIMB = 4, 0.25
_METAL = Paint(DOOR, 0.42, -1)


def stub_start(shaping: Shaping) -> float:
    """From the middle of the opening."""
    return 0.5 - max(_STUB, 1.1 * shaping.grain)


class Gate:
    """In a wall that runs from west to east, until it is turned."""

    def __init__(self, profile: Profile, shaping: Shaping, jambs: Jambs, turns: int) -> None:
        self._sketch, self._chance = Sketch(), Random("gate")
        self._jambs, self._turns, self._grain, self._rise = jambs, turns, shaping.grain, profile.rise
        self._bevel = 0 if shaping.is_pixel_art else 0.014
        self._outer = stub_start(shaping)
        self._inner = self._outer - max(_POST, 2 * self._grain)
        self._reach = max(0.5 - profile.inset - 0.6 * profile.taper, _LEAF)
        self._half = min(max(_LEAF, 3 * self._grain) / 2, self._reach)

    def open_door(self) -> Surface:
        """Its leaves lie back, along the way through."""
        self._frame()
        length = min(self._inner, 0.5 - self._half)
        for side in (-1, 1):
            left, right = sorted((side * self._inner, side * (self._inner - self._half)))
            start = 0 if self._turns else self._half - length / 2 - max(self._reach - length / 2, 0)
            for near, far in self._planks(start - length, start) if self._turns else [(start, start + length)]:
                self._box(Rect(left, near, right, far), 0, _LEAF_HEIGHT * self._rise, self._wood())
        return self._done()

    def shut_door(self) -> Surface:
        self._frame()
        # From the south, one that stood in the middle of a thick wall would be half out of sight.
        middle = 0 if self._turns else min(self._half + 0.12 - self._reach, 0)
        near, far, top = middle - self._half, middle + self._half, _LEAF_HEIGHT * self._rise
        for left, right in self._planks(-self._inner, self._inner):
            self._box(Rect(left, near, right, far), 0, top, self._wood())
        band, proud = max(0.1 * top, self._grain), 0.004
        paint = {"hatch": Paint(ACCENT), "palings": Paint(DOOR, 0.8), "casing": Paint(ACCENT)}.get(self._jambs, _METAL)
        strap = Rect(-self._inner, near - proud, self._inner, far + proud)
        for share in (0.45,) if band > 0.12 * top else (0.2, 0.66):
            self._box(strap, share * top, share * top + band, paint, has_bevel=False)
        return self._done()

    def window(self) -> Surface:
        self._frame()
        sill, rail = _SILL * self._rise, max(0.1 * self._rise, self._grain)
        self._box(Rect(-self._inner, -self._reach, self._inner, self._reach), 0, sill, self._masonry())
        half, head = max(0.02, self._grain / 2), _LEAF_HEIGHT * self._rise
        if self._jambs in ("hatch", "casing", "plain"):
            self._box(Rect(-self._inner, -half, self._inner, half), sill, head, Paint(ACCENT, 1.35), has_bevel=False)
        else:
            count = max(round(2 * self._inner / max(_BAR, 3 * self._grain)), 2)
            for x in np.linspace(-self._inner, self._inner, count + 1)[1:-1].tolist():
                self._box(Rect(x - half, -half, x + half, half), sill, head, _METAL, has_bevel=False)
        self._box(Rect(-self._inner, -self._half, self._inner, self._half), head - rail, head, self._masonry())
        return self._done()

    def _frame(self) -> None:
        for side in (-1, 1):
            left, right = sorted((side * self._inner, side * self._outer))
            courses = 2 if self._jambs == "stones" else 1
            for bottom, top in pairwise(np.linspace(0, self._rise, courses + 1).tolist()):
                self._box(Rect(left, -self._reach, right, self._reach), bottom, top, self._masonry())

    def _masonry(self) -> Paint:
        paints = {"timbers": Paint(DOOR, 0.72), "palings": Paint(TRIM), "casing": Paint(TOP, 1.2)}
        return paints.get(self._jambs, Paint(TRIM)).varied(self._chance, 0.04)

    def _wood(self) -> Paint:
        return Paint(DOOR, 1.12).varied(self._chance, 0.06)

    def _planks(self, start: float, end: float) -> list[tuple[float, float]]:
        count = 2 if self._jambs in ("hatch", "casing") else round((end - start) / max(_PLANK, 3 * self._grain))
        return list(pairwise(np.linspace(start, end, max(count, 1) + 1).tolist()))

    def _box(self, plan: Rect, bottom: float, top: float, paint: Paint, has_bevel: bool = True) -> None:
        self._sketch.box(plan.outline(), bottom, top, self._bevel * has_bevel, paint)

    def _done(self) -> Surface:
        return as_surface(self._sketch.triangles()).transformed(TURNS[self._turns])


Maker = Callable[[Gate], Surface]


def stairs(rise: float) -> Surface:
    """They climb to the north, and each step is lighter than the last."""
    sketch, chance, climb = Sketch(), Random("stairs"), min(_CLIMB, rise / 2)
    for step in range(_STEPS):
        tread = Rect(-0.5, step / _STEPS - 0.5, 0.5, (step + 1) / _STEPS - 0.5).outline()
        paint, top = Paint(SIDE, 0.9 + 0.11 * step).varied(chance, 0.01), climb * (step + 1) / _STEPS
        sketch.band(raised(tread, 0), raised(tread, top), paint)
        sketch.face(raised(tread, top), paint)
    return as_surface(sketch.triangles())
