"""`brick`: chamfered stones between a plinth and a coping."""

import math
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from ..geometry.nine_slice import Point2
from ..styles.materials import Shaping
from ..styles.ramps import VEINS
from .courses import Laid, courses, divided
from .design import FIRST, WallDesign, sunk_by
from .sketch import ACCENT, SIDE, TOP, TRIM, Paint, Rect, Sketch, inset, raised

_STONE = (0.38, 0.195)  # length and height
_PLINTH, _COPING = 0.17, 0.16  # their heights, on a wall that is high enough
_MORTAR = 0.1  # from the mass; the coping is this much wider than it juts
_STONE_OUT, _TRIM_OUT = 0.026, 0.07  # from the mortar
_JOINT = 0.002
_BEVEL = 0.013
_SUNK = 0.025
_PILASTER = (0.36, 0.64)
_NICHE = (0.34, 0.66)
_BARS = 3


def chipped(rect: Rect, wear: float, chance: Random) -> list[Point2]:
    """Its outline, a little out of true, and perhaps without a corner."""
    size = min(rect.right - rect.left, rect.top - rect.bottom)
    chips = [size * chance.uniform(0.1, 0.26) if chance.random() < 0.3 * wear else 0 for _ in range(4)]
    slack = min(0.07 * size, 0.012) * wear
    a, b = (rect.left + rect.right) / 2, (rect.bottom + rect.top) / 2
    return [
        (x + math.copysign(chance.uniform(0, slack), a - x), y + math.copysign(chance.uniform(0, slack), b - y))
        for x, y in rect.outline(chips)
    ]


class _Wall:
    def __init__(self, shaping: Shaping, variant: str) -> None:
        self.sketch, self._shaping, self._variant = Sketch(), shaping, variant
        self._chance, self._rise = Random(variant), shaping.rise
        self._plinth = min(_PLINTH, 0.14 * self._rise)
        self._coping = self._rise - min(_COPING, 0.14 * self._rise)
        self._levels = divided(self._plinth, self._coping, _STONE[1] * shaping.stone_size, Random("rows"), 0.22)
        self._front = _MORTAR + _TRIM_OUT * shaping.relief
        self._face = _MORTAR + _STONE_OUT * shaping.relief

    def build(self) -> Sketch:
        body, opening = Rect(0, 0, 1, self._coping), None
        if self._variant == "barred" and len(self._levels) > 3:
            opening = self._niche()
            self.sketch.around(body, opening, _MORTAR, Paint(SIDE, 0.6))
        else:
            self.sketch.plate(body, _MORTAR, Paint(SIDE, 0.6))
        if self._variant == "pilaster":
            self._pilaster()
        for stone in courses(self._levels, _STONE[0] * self._shaping.stone_size, self._variant):
            for rect in _beside(stone, opening):
                self._stone(stone._replace(rect=rect))
        self._lay_plinth()
        self._lay_coping()
        return self.sketch

    def _stone(self, stone: Laid) -> None:
        chance, relief = stone.chance, self._shaping.relief
        is_worn = self._variant == "worn" and not stone.is_shared
        wear = min(self._shaping.wear * (2 if is_worn else 1), 1.3)
        outline = chipped(stone.rect.shrunk(_JOINT), wear, chance)
        paint = Paint(SIDE).varied(chance, 0.035 if stone.is_shared else 0.085)
        out = self._face + relief * wear * chance.uniform(-0.008, 0.01)
        fate = 1 if stone.is_shared else chance.random()
        if is_worn and fate < 0.2 * wear:  # its face has flaked off
            paint, out = paint.times(0.86), _MORTAR + 0.011 * relief
        elif fate < 0.34 * wear:
            paint, out = paint.times(1.09), out + 0.017 * relief
        tilt = (relief * wear * chance.uniform(-0.035, 0.035), relief * wear * chance.uniform(-0.06, 0.06))
        middle = (len(self._levels) - 2) / 2
        is_gem = not stone.is_shared and stone.rect.left < 0.5 < stone.rect.right and stone.row % 3 == round(middle) % 3
        vein = VEINS["ore"] if abs(stone.row - middle) < 1 + (len(self._levels) > 7) else 0
        paint = paint._replace(warmth=VEINS["gems"]) if is_gem else paint
        self.sketch.slab(outline, _MORTAR, out, self._shaping.bevel(_BEVEL), paint, tilt, vein)

    def _lay_plinth(self) -> None:
        height, shoulder = self._plinth, 0.3 * self._plinth
        for left, right in pairwise((-0.25, 0.25, 0.75)):
            paint = self._trim_paint(is_shared=left < 0).times(0.94)
            foot = Rect(left + _JOINT, -_BEVEL, right - _JOINT, height)
            face = Rect(foot.left + _BEVEL, foot.bottom, foot.right - _BEVEL, height - shoulder).outline()
            waist = raised(
                foot._replace(top=height - shoulder / 2).outline(), self._front - _BEVEL * self._shaping.relief
            )
            self.sketch.band(raised(foot.outline(), _MORTAR), waist, paint, (0.8, 1.08))
            self.sketch.band(waist, raised(face, self._front), paint.times(1.14))
            self.sketch.face(raised(face, self._front), paint)

    def _lay_coping(self) -> None:
        bed = self._rise - sunk_by(_SUNK, self._rise)
        self.sketch.moulding([(self._coping, _MORTAR), (bed, _MORTAR), (bed, 0)], Paint(TRIM, 0.45))
        # In a sprite, a joint in the mitre of a corner would be a row of specks.
        for left, right in pairwise((-0.25, 0.25, 0.75) if self._shaping.grain else (0, 0.5, 1)):
            outline = Rect(left + _JOINT, self._coping, right - _JOINT, self._rise).outline((0, 0, _BEVEL, _BEVEL))
            paint = Paint(TRIM).varied(Random("coping"), 0.02) if left < 0 else self._trim_paint(is_shared=False)
            back, shoulder = raised(outline, 0), raised(outline, self._front - 1.3 * _BEVEL)
            face = raised(inset(outline, 1.3 * _BEVEL), self._front)
            self.sketch.face(back[::-1], paint.times(0.7))
            self.sketch.band(back, shoulder, paint, (0.9, 1.02))
            self.sketch.band(shoulder, face, paint._replace(warmth=VEINS["ore"]).times(1.14))
            self.sketch.face(face, paint)

    def _trim_paint(self, is_shared: bool) -> Paint:
        return Paint(TRIM) if is_shared else Paint(TRIM).varied(self._chance, 0.055)

    def _pilaster(self) -> None:
        levels = divided(self._plinth * 0.7, self._coping, 2 * _STONE[1], self._chance, 0.15)
        out = self._front - 0.006 * self._shaping.relief
        for number, (bottom, top) in enumerate(pairwise(levels)):
            waist = 0.025 if 0 < number < len(levels) - 2 else 0
            rect = Rect(_PILASTER[0] + waist, bottom, _PILASTER[1] - waist, top)
            self.sketch.block(rect.outline(), _MORTAR, out, _BEVEL, self._trim_paint(is_shared=False).times(0.95))

    def _niche(self) -> Rect:
        """A barred recess between a sill and a lintel. Returns the hole."""
        last = len(self._levels) - 2
        bottom, top = self._levels[max(last - 3, 1)], self._levels[last]
        hole = Rect(_NICHE[0], bottom, _NICHE[1], top)
        self.sketch.band(raised(hole.outline(), _MORTAR), raised(hole.outline(), 0.01), Paint(SIDE), (0.7, 0.3))
        self.sketch.plate(hole, 0.01, Paint(TOP, 0.4))
        for number in range(1, _BARS + 1):
            middle = hole.left + (hole.right - hole.left) * number / (_BARS + 1)
            bar = Rect(middle - 0.011, bottom, middle + 0.011, top).outline()
            self.sketch.block(bar, _MORTAR - 0.04, _MORTAR - 0.015, 0.006, Paint(ACCENT))
        out = self._front - 0.004 * self._shaping.relief
        sill = Rect(hole.left - 0.04, bottom - 0.045, hole.right + 0.04, bottom + 0.004)
        lintel = Rect(hole.left - 0.06, top - 0.004, hole.right + 0.06, min(top + 0.09, self._coping - _JOINT))
        for rect, cuts in ((sill, (0.02, 0.02, 0, 0)), (lintel, (0, 0, 0.035, 0.035))):
            self.sketch.block(rect.outline(cuts), _MORTAR - 0.01, out, _BEVEL * 0.7, Paint(TRIM))
        return hole


def _beside(stone: Laid, hole: Rect | None) -> Iterator[Rect]:
    """What is left of a stone beside an opening."""
    rect = stone.rect
    if not hole or stone.is_shared or rect.top <= hole.bottom or rect.bottom >= hole.top:
        yield rect
        return
    for part in (rect._replace(right=min(rect.right, hole.left)), rect._replace(left=max(rect.left, hole.right))):
        if part.right - part.left > 3 * _BEVEL:
            yield part


BRICK = WallDesign(
    lambda shaping, variant: _Wall(shaping, variant).build(),
    {FIRST: 3, "second": 3, "third": 3, "worn": 2.5, "pilaster": 1.6, "barred": 0.7},
    _SUNK,
    jambs="stones",
)
