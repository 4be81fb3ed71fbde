"""Modelled floors: large, calm shapes that stand a little above the level's ground."""

import math
from itertools import pairwise, product
from random import Random

from ..styles.materials import Shaping
from .courses import courses, divided
from .design import FIRST, FLOOR_RELIEF, FloorDesign
from .masonry import chipped
from .sketch import ACCENT, FLOOR, SIDE, Paint, Rect, Sketch, inset, raised

_TILE = Rect(0, 0, 1, 1)
_JOINT = 0.002
_DRAWN_JOINT_SHADE = 0.82  # a whole pixel of it must not be louder than the walls
_FINE = 1 / 48  # with coarser pixels, a chip is only a kink in a joint
_SPECKS = ((0.8, 2), (1.2, 1), (0.8, 1), (1.2, 2), (0.8, 2))  # their shades and lengths in pixels
_STUD = 0.064  # where four plates of deck meet


def _bedded(shade: float, shaping: Shaping) -> Sketch:
    sketch = Sketch()
    sketch.plate(_TILE, 0, Paint(FLOOR, _DRAWN_JOINT_SHADE if shaping.grain else shade))
    return sketch


def _joint(shaping: Shaping) -> float:
    """Half its width. In a sprite it is one pixel, or it would break into dashes."""
    return max(_JOINT, shaping.grain / 2)


def _flagstones(shaping: Shaping, variant: str) -> Sketch:
    sketch = _bedded(0.6, shaping)
    size, joint = max(shaping.stone_size, 22 * shaping.grain), _joint(shaping)
    levels = divided(0, 1, 0.34 * size, Random("flags"), 0.25)
    for rect, _, chance, is_shared in courses(levels, 0.45 * size, f"floor {variant}"):
        wear = shaping.wear * (1.8 if variant == "cracked" and not is_shared else 0.8)
        parts = [chipped(rect.shrunk(joint), 0 if shaping.grain > _FINE else wear, chance)]
        if variant == "cracked" and not is_shared and chance.random() < 0.6 * wear:
            left, bottom, right, top = rect.shrunk(joint)
            low, high = (left + (right - left) * chance.uniform(0.2, 0.8) for _ in range(2))
            parts = [
                [(left, bottom), (low, bottom), (high, top), (left, top)],
                [(low, bottom), (right, bottom), (right, top), (high, top)],
            ]
        paint = Paint(FLOOR).varied(chance, 0.015 if is_shared else 0.06)
        for outline in parts:
            tilt = (wear * chance.uniform(-0.008, 0.008), wear * chance.uniform(-0.008, 0.008))
            sketch.slab(outline, 0, FLOOR_RELIEF, 0.011 if shaping.grain > _FINE else shaping.bevel(0.011), paint, tilt)
    return sketch


def _planks(shaping: Shaping, variant: str) -> Sketch:
    sketch = _bedded(0.62, shaping)
    levels = divided(0, 1, max(0.125 * shaping.stone_size, 4 * shaping.grain), Random("planks"), 0)
    for whole, _, chance, is_shared in courses(levels, 0.6, f"floor {variant}"):
        paint = Paint(FLOOR).varied(chance, 0.025 if is_shared else 0.03 + 0.06 * shaping.wear)
        rect = whole.shrunk(shaping.grain / 2)
        if shaping.grain:  # with one joint in each row, or they would look like bricks
            rect = rect._replace(left=rect.left if is_shared else whole.left, right=whole.right)
        face = raised(inset(rect.outline(), 0 if shaping.grain else 0.003), FLOOR_RELIEF / 4)
        sketch.band(raised(rect.outline(), 0), face, paint, (0.62, 0.85))
        sketch.face(face, paint, (0.98, 1.03, 1.02, 0.97))
    return sketch


def _ground(variant: str, mottle: float, facets: float, height: float) -> Sketch:
    """Uneven inside the tile, and level along its sides."""
    sketch, chance, steps = Sketch(), Random(f"ground {variant}"), 4
    points, shades = {}, {}
    for col, row in product(range(steps + 1), repeat=2):
        is_inside = 0 < col < steps and 0 < row < steps
        a, b, out, shade = (chance.uniform(-1, 1) if is_inside else 0 for _ in range(4))
        points[col, row] = ((col + 0.35 * a) / steps, (row + 0.35 * b) / steps, height * abs(out))
        shades[col, row] = 1 + mottle * shade
    for col, row in product(range(steps), repeat=2):
        corners = [(col, row), (col + 1, row), (col + 1, row + 1), (col, row + 1)]
        corners = corners[1:] + corners[:1] if (col + row) % 2 else corners
        for half in (corners[:3], [corners[0], *corners[2:]]):
            paint = Paint(FLOOR, 1 + chance.uniform(-facets, facets))
            sketch.face([points[each] for each in half], paint, [shades[each] for each in half])
    return sketch


def _ring(chance: Random, middle: tuple[float, float], radius: float, sides: int) -> list[tuple[float, float]]:
    start = chance.uniform(0, math.tau)
    turns = [(start + math.tau * side / sides, radius * chance.uniform(0.75, 1.1)) for side in range(sides)]
    return [(middle[0] + reach * math.cos(angle), middle[1] + reach * math.sin(angle)) for angle, reach in turns]


def _spot(chance: Random, margin: float = 0.08) -> tuple[float, float]:
    return chance.uniform(margin, 1 - margin), chance.uniform(margin, 1 - margin)


def _speckled(shaping: Shaping, variant: str) -> Sketch:
    """Bare ground as pixel art."""
    sketch, chance, pixel = Sketch(), Random(f"specks {variant}"), shaping.grain
    sketch.plate(_TILE, 0, Paint(FLOOR))
    for number, (shade, length) in enumerate(_SPECKS):
        a, b = 0.05 + 0.78 * ((0.4 * number + chance.uniform(0, 0.25)) % 1), (number + chance.random()) / 5.5
        paint = Paint(ACCENT) if variant == "flowering" and shade > 1 else Paint(FLOOR, shade)
        sketch.plate(Rect(a, b, a + length * pixel, b + pixel), FLOOR_RELIEF, paint)
    return sketch


def _dirt(shaping: Shaping, variant: str) -> Sketch:
    if shaping.is_pixel_art:
        return _speckled(shaping, variant)
    sketch, chance = _ground(variant, 0.02, 0.02, 2 * FLOOR_RELIEF), Random(variant)
    if variant == "slabs":
        a, b = _spot(chance, 0.35)
        for (east, north), radius in (((0, 0), 0.15), ((0.19, 0.11), 0.085), ((-0.06, 0.2), 0.06)):
            paint = Paint(FLOOR, 1.16).varied(chance, 0.04)._replace(warmth=-1)
            sketch.slab(_ring(chance, (a + east, b + north), radius, 6), 0, 2.8 * FLOOR_RELIEF, 0.02, paint)
    for _ in range(round(shaping.wear * {FIRST: 3 if not shaping.grain else 8, "stony": 16}.get(variant, 6))):
        radius = 0.02 + 0.035 * chance.random() ** 2
        paint = Paint(SIDE, 0.95) if chance.random() < 0.5 else Paint(FLOOR, 1.2)
        outline = _ring(chance, _spot(chance), radius, 5)
        sketch.slab(outline, 0, 2 * FLOOR_RELIEF + 0.3 * radius, 0.4 * radius, paint.varied(chance, 0.08))
    return sketch


def _grass(shaping: Shaping, variant: str) -> Sketch:
    if shaping.is_pixel_art:
        return _speckled(shaping, variant)
    sketch, chance = _ground(variant, 0.04, 0, 0), Random(variant)
    for _ in range(3 if variant == FIRST else 6):
        a, b = _spot(chance)
        for tip in _ring(chance, (a, b), 0.035, 3):
            blade = raised(_ring(chance, ((a + tip[0]) / 2, (b + tip[1]) / 2), 0.013, 3), 0)
            height = chance.uniform(0.028, 0.05)
            for left, right in pairwise([*blade, blade[0]]):
                sketch.face([left, right, (*tip, height)], Paint(FLOOR), (0.85, 0.85, 1.2), [(0, 0, 1)] * 3)
    if variant == "flowering":
        a, b = _spot(chance, 0.3)
        for middle in [(a, b), *_ring(chance, (a, b), 0.14, 4)]:
            sketch.slab(_ring(chance, middle, 0.019, 5), 0, FLOOR_RELIEF, 0.004, Paint(ACCENT).varied(chance, 0.1))
    return sketch


def _deck(shaping: Shaping, variant: str) -> Sketch:
    sketch, chance = _bedded(0.45, shaping), Random(variant)
    plates = (
        [_TILE]
        if variant in ("grating", "hatch")
        else [Rect(a, b, a + 0.5, b + 0.5) for a in (0, 0.5) for b in (0, 0.5)]
    )
    for rect in plates:
        towards_corner = [0.07 * (a % 1 == 0 and b % 1 == 0 and not shaping.is_pixel_art) for a, b in rect.outline()]
        outline, paint = (
            rect.shrunk(_joint(shaping)).outline(towards_corner),
            Paint(FLOOR).varied(chance, 0.07 * shaping.wear),
        )
        sketch.slab(outline, 0, FLOOR_RELIEF / 2, 0.008, paint)
    if not shaping.is_pixel_art:
        sketch.slab([(_STUD, 0), (0, _STUD), (-_STUD, 0), (0, -_STUD)], 0, FLOOR_RELIEF / 2, 0.008, Paint(FLOOR, 1.25))
    if variant == "grating":
        sketch.slab(_TILE.shrunk(0.2).outline(0.04), FLOOR_RELIEF / 2, 0.7 * FLOOR_RELIEF, 0.004, Paint(FLOOR, 0.45))
        for left, right in pairwise(divided(0.24, 0.78, 0.075, chance, 0)):
            bar = Rect(left, 0.24, (left + 2 * right) / 3, 0.76)
            sketch.slab(bar.outline(), 0.7 * FLOOR_RELIEF, 1.2 * FLOOR_RELIEF, 0.005, Paint(FLOOR, 1.12))
    elif variant == "hatch":
        sketch.slab(_TILE.shrunk(0.2).outline(0.16), FLOOR_RELIEF / 2, 0.8 * FLOOR_RELIEF, 0.004, Paint(FLOOR, 0.6))
        sketch.slab(
            _TILE.shrunk(0.225).outline(0.147), 0.8 * FLOOR_RELIEF, 1.3 * FLOOR_RELIEF, 0.01, Paint(FLOOR, 1.15)
        )
        sketch.plate(Rect(0.43, 0.49, 0.57, 0.51), 1.4 * FLOOR_RELIEF, Paint(ACCENT))
    return sketch


FLOORS = {
    "flagstones": FloorDesign(_flagstones, {FIRST: 2, "second": 3, "third": 3, "fourth": 3, "cracked": 1.5}),
    "planks": FloorDesign(_planks, {FIRST: 1, "second": 1, "third": 1, "fourth": 1}),
    "dirt": FloorDesign(_dirt, {FIRST: 3, "second": 3, "third": 3, "stony": 1.5, "slabs": 0.7}),
    "grass": FloorDesign(_grass, {FIRST: 3, "second": 3, "third": 3, "flowering": 1}),
    "deck": FloorDesign(_deck, {FIRST: 6, "second": 6, "grating": 1.5, "hatch": 0.6}),
}
