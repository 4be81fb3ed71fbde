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
_LEAF_HEIGHT, _SILL = 0.88, 0.3  # as shares of the wall's
_PLANK, _BAR = 0.105, 0.16  # from one to the next
_END_STONE, _PROUD = 0.3, 0.004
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
        # Where the leaves hang. In the middle of a thick wall, they would be half hidden from the south.
        self._line = 0 if turns else min(1.5 * self._half - self._reach, 0)

    def open_door(self) -> Surface:
        """Its leaves lie back, along the way through."""
        self._frame()
        length, top = min(self._inner + self._half, 0.5 - self._half), _LEAF_HEIGHT * self._rise
        start = -self._half - length if self._turns else self._line
        for side in (-1, 1):
            left, right = sorted((side * self._inner, side * (self._inner - max(0.7 * self._half, 2 * self._grain))))
            for near, far in self._planks(start, start + length) if self._turns else [(start, start + length)]:
                self._box(Rect(left, near, right, far), 0, top, self._wood())
        sill = Rect(-self._inner, self._line - 1.4 * self._half, self._inner, self._line + 1.4 * self._half)
        self._sketch.face(raised(sill.outline(), 0.012), self._masonry().times(0.9))
        return self._done()

    def shut_door(self) -> Surface:
        self._frame()
        near, far, top = self._line - self._half, self._line + self._half, _LEAF_HEIGHT * self._rise
        for left, right in self._planks(-self._inner, self._inner):
            self._box(Rect(left, near, right, far), 0, top, self._wood())
        band = max(0.1 * top, self._grain)
        paint = {"hatch": Paint(ACCENT), "palings": Paint(DOOR, 0.8), "casing": Paint(ACCENT)}.get(self._jambs, _METAL)
        strap = Rect(-self._inner, near - _PROUD, self._inner, far + _PROUD)
        for share in (0.45,) if band > 0.12 * top else (0.2, 0.66):
            self._box(strap, share * top, share * top + band, paint, has_bevel=False)
        return self._done()

    def window(self) -> Surface:
        self._frame()
        sill, head, line = _SILL * self._rise, _LEAF_HEIGHT * self._rise, self._line
        self._box(Rect(-self._inner, -self._reach, self._inner, self._reach), 0, sill, self._filling().times(0.8))
        is_glazed = self._jambs in ("hatch", "casing", "plain")
        pane = Paint(ACCENT, 1.3) if is_glazed else _METAL.times(0.6)
        self._box(Rect(-self._inner, line - self._half, self._inner, line + self._half), sill, head, pane, False)
        count = 2 if is_glazed else max(round(2 * self._inner / max(_BAR, 3 * self._grain)), 2)
        half, depth = max(0.02, self._grain / 2), self._half + _PROUD
        for x in np.linspace(-self._inner, self._inner, count + 1)[1:-1].tolist():
            bar = Rect(x - half, line - depth, x + half, line + depth)
            self._box(bar, sill, head + _PROUD, self._masonry()._replace(part=0), has_bevel=False)
        return self._done()

    def _frame(self) -> None:
        """Posts, and behind them whatever closes the ends of the wall."""
        depth = max(1.5 * self._half, 0.1)
        for side in (-1, 1):
            left, right = sorted((side * self._inner, side * self._outer))
            post = Rect(left, max(self._line - depth, -0.5), right, self._line + depth)
            courses = 2 if self._jambs == "stones" else 1
            for bottom, top in pairwise(np.linspace(0, self._rise, courses + 1).tolist()):
                self._box(post, bottom, top, self._masonry())
            for near, far in ((-self._reach, post.bottom), (post.top, self._reach)):
                if far - near > self._grain:
                    self._end_of_wall(Rect(left, near, right, far))

    def _end_of_wall(self, plan: Rect) -> None:
        count = max(round((plan.top - plan.bottom) / max(_END_STONE, 5 * self._grain)), 1)
        is_rough = self._jambs in ("timbers", "palings")
        for near, far in pairwise(np.linspace(plan.bottom, plan.top, count + 1).tolist()):
            slope = 1 - min(max(abs(near), abs(far)) / self._reach, 1) ** 2 * 0.3 * is_rough
            paint = self._filling() if is_rough else self._masonry()
            outline = plan._replace(bottom=near, top=far).outline(0.04 * is_rough)
            self._sketch.box(outline, 0, slope * self._rise * (1 - 0.1 * is_rough), self._bevel, paint)

    def _masonry(self) -> Paint:
        paints = {"timbers": Paint(DOOR, 0.8), "palings": Paint(TRIM), "casing": Paint(TOP, 1.2)}
        return paints.get(self._jambs, Paint(TRIM)).varied(self._chance, 0.04)

    def _filling(self) -> Paint:
        return Paint(SIDE).varied(self._chance, 0.04)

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
