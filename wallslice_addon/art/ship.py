"""`ship`: the ribbed plating of a spaceship's corridor, with glowing strips."""

from itertools import pairwise
from random import Random

from ..styles.materials import Shaping
from ..styles.ramps import VEINS
from .courses import divided
from .design import FIRST, WallDesign, sunk_by
from .sketch import ACCENT, DOOR, SIDE, TOP, TRIM, Paint, Rect, Sketch

_HULL = 0.07  # from the mass
_JUT = 0.085  # of the kerb and the cornice, from the hull
_KERB, _CORNICE = 0.2, 0.22  # their heights, on a wall that is high enough
_RIB = 0.055  # half its width
_SUNK = 0.02
_BEVEL = 0.012
_STUD = 0.14  # half the width of the plate that a tile's gems colour in a sprite


def _panel(shaping: Shaping, variant: str) -> Sketch:
    sketch, rise = Sketch(), shaping.rise
    jut, kerb, cornice = _JUT * shaping.relief, min(_KERB, 0.17 * rise), min(_CORNICE, 0.19 * rise)
    front, head, sunk = _HULL + jut, rise - cornice, sunk_by(_SUNK, rise)

    slope = [(0, front), (0.4 * kerb, front), (0.8 * kerb, _HULL + 0.3 * jut)]
    sketch.moulding(slope, Paint(TRIM), (0.95, 1.3))
    sketch.moulding([slope[-1], (0.9 * kerb, _HULL + 0.14 * jut)], Paint(ACCENT, 0.9))
    sketch.moulding([(0.9 * kerb, _HULL + 0.14 * jut), (kerb, _HULL), (head, _HULL)], Paint(TRIM), (1.1, 0.55))
    lamp = [(head + 0.12 * cornice, _HULL + 0.22 * jut), (head + 0.3 * cornice, _HULL + 0.55 * jut)]
    sketch.moulding([(head, _HULL), lamp[0]], Paint(TRIM, 0.9, VEINS["gems"]))
    sketch.moulding(lamp, Paint(ACCENT))
    eave = [lamp[1], (head + 0.52 * cornice, front), (rise - 0.16 * cornice, front), (rise, front - 0.3 * jut)]
    sketch.moulding(eave, Paint(TRIM), (0.85, 1.05, 1.4))
    rim = [eave[-1], (rise, 0.4 * _HULL), (rise - sunk, 0)]
    sketch.moulding(rim, Paint(SIDE), (0.92, 0.6))

    if shaping.grain:  # a sprite sees neither strip, so it gets one that is a pixel high
        sketch.plate(Rect(0, kerb, 1, kerb + shaping.grain), _HULL + 0.5 * jut, Paint(ACCENT))
        stud = Rect(0.5 - _STUD, rise - 0.5 * cornice - shaping.grain, 0.5 + _STUD, rise - 0.16 * cornice)
        sketch.plate(stud, front + 0.002, Paint(TRIM, 1.05, VEINS["gems"]))

    rib = Rect(-_RIB, 0.45 * kerb, _RIB, head + 0.5 * cornice)
    sketch.block(rib.outline(), _HULL, _HULL + 0.72 * jut, 0.022 * min(shaping.relief, 1), Paint(TRIM, 1.15))
    bay = Rect(_RIB + 0.012, kerb + 0.012 * min(rise, 1), 1 - _RIB - 0.012, head - 0.012 * min(rise, 1))
    _plating(sketch, shaping, variant, bay, _HULL + 0.28 * jut)
    return sketch


def _plating(sketch: Sketch, shaping: Shaping, variant: str, bay: Rect, out: float) -> None:
    chance, height = Random(variant), bay.top - bay.bottom
    waist, stripe = bay.bottom + min(0.3 * height, 0.32), min(0.035, 0.06 * height)
    step, bevel = (out - _HULL) / 3, min(_BEVEL, out - _HULL)
    for left, right in pairwise(divided(bay.left, bay.right, 0.45 * shaping.stone_size, chance, 0)):
        lower = Rect(left, bay.bottom, right, waist).shrunk(0.004 * min(height, 1))
        sketch.slab(lower.outline(), _HULL, out, bevel, Paint(SIDE, 0.8).varied(chance, 0.05 * shaping.wear))
    band = Rect(bay.left, waist + 0.15 * stripe, bay.right, waist + stripe)
    sketch.slab(band.outline(), _HULL, out - step, 0.004, Paint(DOOR, warmth=VEINS["ore"]))
    upper = bay._replace(bottom=waist + 1.2 * stripe)
    sketch.slab(upper.outline((0, 0, 0.07, 0.07)), _HULL, out, bevel, Paint(SIDE).varied(chance, 0.05 * shaping.wear))
    tall = min(upper.top - upper.bottom, 0.75)
    low = upper.bottom + 0.22 * tall
    if variant == "vent":
        grille = Rect(0.27, low, 0.73, low + 0.5 * tall)
        sketch.slab(grille.outline(0.03), out, out + step, 0.008, Paint(TRIM, 0.6))
        for bottom, top in pairwise(
            divided(grille.bottom + 0.05 * tall, grille.top - 0.05 * tall, 0.08 * tall, chance, 0)
        ):
            slat = Rect(grille.left + 0.03, bottom, grille.right - 0.03, (bottom + 2 * top) / 3)
            sketch.slab(slat.outline(), out + step, out + 2.5 * step, 0.008, Paint(TRIM, 1.5))
    elif variant == "screen":
        case = Rect(0.24, low, 0.76, low + 0.46 * tall)
        sketch.block(case.outline(0.03), out, out + 3 * step, bevel, Paint(TRIM))
        glass = case.shrunk(0.06 * tall)
        sketch.plate(glass, out + 3.2 * step, Paint(TOP, 0.6))
        for number in range(6):
            left = glass.left + (glass.right - glass.left) * (0.08 + 0.145 * number)
            reading = glass.bottom + (glass.top - glass.bottom) * chance.uniform(0.3, 0.85)
            sketch.plate(Rect(left, glass.bottom + 0.03 * tall, left + 0.03, reading), out + 3.4 * step, Paint(ACCENT))
    elif variant == "pipes":
        for left, width, paint in (
            (0.33, 0.085, Paint(TRIM, 1.7)),
            (0.45, 0.055, Paint(DOOR)),
            (0.54, 0.085, Paint(TRIM, 1.7)),
        ):
            pipe = Rect(left, bay.bottom - 0.03 * tall, left + width, bay.top + 0.03 * tall)
            sketch.block(pipe.outline(), _HULL, out + 4.5 * step, min(0.3 * width, 4 * step), paint)
        for share in (0.2, 0.78):
            clamp = Rect(0.3, bay.bottom + share * height, 0.655, bay.bottom + share * height + 0.06 * tall)
            sketch.block(clamp.outline(), out, out + 5.5 * step, bevel / 2, Paint(TRIM))
    else:
        sketch.slab(Rect(0.2, low, 0.8, upper.top - 0.2 * tall).outline(0.05), out, out + step, 0.01, Paint(SIDE, 1.05))


SHIP = WallDesign(
    _panel, {FIRST: 5, "vent": 1.5, "screen": 1, "pipes": 1.2}, _SUNK, glow=1.3, is_rustic=False, jambs="hatch"
)
