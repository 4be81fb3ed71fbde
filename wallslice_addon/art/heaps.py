"""Walls for sprites that are heaps of whole stones, or of clumps of leaves.

A panel that is bent round a small, low wall is pinched, and its outline is the plain wall's. Here the tile is divided
into stones, and each is as high as it is far from the open sides. One that lies in two quarters heeds only the sides
that both know of, so any quarter meets any other.
"""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise, product
from random import Random
from typing import NamedTuple

import numpy as np

from ..geometry.clipping import clipped
from ..geometry.nine_slice import Point2
from ..geometry.surface import Point, Surface
from ..geometry.weld import Triangles
from ..styles.materials import Shaping
from ..styles.ramps import VEINS
from ..styles.style import Profile
from ..tiling.shapes import Corner, Shape
from .cells import cell_of
from .design import FIRST, Heap
from .sketch import SIDE, TOP, Paint, Rect, Sketch, inset, middle_of, raised
from .tiles import as_surface

_AROUND = Rect(-2, -2, 2, 2).outline()
_LEAST_PIXELS = (7, 6)  # the width and depth of a stone
_FLATNESS = 0.72  # its depth, as a share of its width
_JITTER = 0.3  # of the distance between stones
_CRUMB = 0.06  # a stone that is cut narrower than this is left out
_LOWEST = 0.5  # of the wall's height
_WORN = 0.3  # the wear of the stones on the outside
_TALLEST = 0.33  # a higher stone stands on another
_PEBBLES = 1
_VEIN_REACH = 0.16
_SEAMS = ("ore", "gems", "ore", "ore", "gems")  # in turn, for the stones that lie well inside the tile


class _Stone(NamedTuple):
    outline: list[Point2]
    seed: str
    is_pebble: bool = False  # it lies on the others


class _Open(NamedTuple):
    """The sides that bound a stone."""

    in_x: bool
    in_y: bool
    is_cut: bool = False
    is_notch: bool = False  # only the corner between them is open


class Heaper:
    def __init__(self, heap: Heap, profile: Profile, shaping: Shaping, stays_in_tile: bool) -> None:
        """`stays_in_tile`: as it is seen from the south."""
        self.heap, self.profile, self.shaping, self.stays_in_tile = heap, profile, shaping, stays_in_tile
        self._laid = cache(self._new_laid)  # a stone is the same in every piece that bounds it alike

    def wall(self, shape: Shape, variant: str) -> Surface:
        stones = enumerate(_stones(self.heap, self.shaping, variant))
        laid = [
            self._laid(variant, number, sides)
            for number, stone in stones
            for sides in _open_sides(stone.outline, shape)
        ]
        triangles = Triangles.joined(laid)
        for inwards in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)):
            triangles = clipped(triangles, inwards, -0.5)
        return as_surface(triangles)

    def _new_laid(self, variant: str, number: int, sides: _Open) -> Triangles:
        sketch = Sketch()
        self._lay(sketch, _stones(self.heap, self.shaping, variant)[number], sides)
        return sketch.triangles()

    def _lay(self, sketch: Sketch, stone: _Stone, sides: _Open) -> None:
        chance, heap = Random(stone.seed), self.heap
        east, north = (math.copysign(1, each) for each in middle_of(stone.outline))
        edge = 0.5 - self.profile.inset - heap.ragged * chance.random() * (0.6 if self.shaping.is_pixel_art else 1)
        cut = (2 * edge - self.profile.cut * (0.6 if self.profile.round else 1)) / math.sqrt(2)
        limits = [((east, 0.0), edge)] * sides.in_x + [((0.0, north), edge)] * sides.in_y
        limits += [((east / math.sqrt(2), north / math.sqrt(2)), cut)] * sides.is_cut
        outline = _within(stone.outline, limits)
        if not outline or (stone.is_pebble and outline != stone.outline):
            return
        x, y = middle_of(outline)
        distances = [reach - x * way[0] - y * way[1] for way, reach in limits]
        distances += [math.hypot(edge - abs(x), edge - abs(y))] * sides.is_notch
        climbed = min(min(distances, default=1) / max(self.profile.taper, heap.slope), 1)
        is_high = climbed > (0.95 if self.shaping.is_pixel_art else 0.75)
        top = self.shaping.rise * self._height(climbed, is_high, chance.random() * (not stone.is_pebble))
        if self.stays_in_tile and north > 0 and sides.in_y:
            top = min(top, 0.75 * (edge - y))
            outline = _within(outline, [((0.0, 1.0), edge - 0.8 * top)])
        paint = Paint(TOP if is_high else SIDE, heap.shades[is_high]).varied(chance, heap.mottle)
        if outline and climbed > 0.5 and not (stone.is_pebble or self.shaping.is_pixel_art):  # a core fills the gaps
            core = raised(outline, max(top - 1.6 * self._rounding(outline) - 0.004, 0.5 * top))
            sketch.band(raised(outline, 0), core, Paint(SIDE, 0.55))
            sketch.face(core, Paint(SIDE, 0.55))
        if outline:
            self._boulder(sketch, outline, 0.6 * top * stone.is_pebble, top, paint, chance, is_worn=not is_high)
        if outline and outline != stone.outline and not self.shaping.is_pixel_art:
            self._rubble(sketch, outline, limits, chance)

    def _rubble(
        self, sketch: Sketch, outline: list[Point2], limits: list[tuple[Point2, float]], chance: Random
    ) -> None:
        """In the room that a stone leaves before it."""
        (east, north), reach = limits[-1]
        radius, (x, y) = chance.uniform(0.045, 0.075), middle_of(outline)
        room = 0.5 - self.profile.inset - reach
        if len(limits) == 1 and room > 0.05 and not (self.stays_in_tile and north > 0):
            step = reach + room - 1.05 * radius - x * east - y * north
            pebble = _ring((x + step * east, y + step * north), radius, chance)
            paint = Paint(SIDE, self.heap.shades[0] * 1.08).varied(chance, self.heap.mottle)
            self._boulder(sketch, pebble, 0, radius, paint, chance, is_worn=True)

    def _height(self, climbed: float, is_high: bool, luck: float) -> float:
        """As a share of the wall's. In pixel art, a small step would be a speck."""
        if self.shaping.is_pixel_art:
            return 1.0 if is_high else 0.75
        return (_LOWEST + (1 - _LOWEST) * climbed) * (1 - 0.12 * luck)

    def _rounding(self, outline: list[Point2]) -> float:
        width = min(max(column) - min(column) for column in zip(*outline))
        return 0 if self.shaping.is_pixel_art else self.heap.rounding * width

    def _boulder(
        self,
        sketch: Sketch,
        outline: list[Point2],
        base: float,
        top: float,
        paint: Paint,
        chance: Random,
        is_worn: bool,
    ) -> None:
        """Those on the outside are worn rounder."""
        radius = min(self._rounding(outline) * (1.7 if is_worn else 1), 0.8 * (top - base))
        is_plain = self.shaping.is_pixel_art and not is_worn  # a gap between worn corners would be a speck
        worn = outline if is_plain else inset(_worn(outline, _WORN if is_worn else self.heap.wear, chance), -0.008)
        tilt = (radius * chance.uniform(-2.5, 2.5), radius * chance.uniform(-2, 2))
        top -= chance.uniform(0, 0.003)  # so that no two lie in one plane
        shoulder, face = raised(worn, top - 0.8 * radius), raised(inset(worn, radius), top, tilt)
        shades = (1, 1) if self.shaping.is_pixel_art else (0.82, 0.94)
        waist = raised(worn, base + (top - base) * chance.uniform(0.35, 0.6) * (top - base > _TALLEST))
        sketch.band(raised(worn, base), waist, paint.varied(chance, 0.04), shades)
        sketch.band(waist, shoulder, paint, shades)
        for this, after in pairwise([*range(len(worn)), 0]) if radius else ():
            vein = _vein_at(middle_of([worn[this], worn[after]]))
            corners = [shoulder[this], shoulder[after], face[after], face[this]]
            sketch.face(corners, paint._replace(warmth=vein or paint.warmth))
        sketch.face(face, paint)
        self._inlay(sketch, face, paint, chance)

    def _inlay(self, sketch: Sketch, face: list[Point], paint: Paint, chance: Random) -> None:
        """A patch that only an overlay shows. None touches the side of the tile, so no vein ends in a straight line."""
        middle, share = np.mean(face, 0), chance.uniform(0.45, 0.7) if self.shaping.is_pixel_art else 0.5
        patch = middle + share * (np.array(face) - middle) * [[chance.uniform(0.7, 1.2)] for _ in face] + (0, 0, 0.001)
        vein = VEINS[chance.choice(_SEAMS)]
        if np.abs(patch[:, :2]).max() < 0.5 and (self.shaping.is_pixel_art or vein == VEINS["gems"]):
            sketch.face([(x, y, z) for x, y, z in patch.tolist()], paint._replace(warmth=vein))


def _vein_at(point: Point2) -> float:
    """Ore winds through the cracks from west to east and from north to south, and thins out near the tile's sides."""
    x, y = point
    astray = min(abs(y - 0.14 * math.sin(math.tau * x)), 2.5 * abs(x + 0.12 * math.sin(math.tau * y)))
    return VEINS["ore"] if astray < _VEIN_REACH * min(5 * (0.47 - max(abs(x), abs(y))), 1) else 0


@lru_cache(32)
def _stones(heap: Heap, shaping: Shaping, variant: str) -> list[_Stone]:
    """All that reach into the tile. Those that lie across its sides are alike in every variant."""
    width, chance = heap.size * shaping.stone_size, Random(heap.seed)
    columns, rows = (
        min(max(round(1 / max(length, least * shaping.grain)), 3), 7)
        for length, least in zip((width, width * _FLATNESS), _LEAST_PIXELS)
    )
    jitter, stagger = _JITTER * (0.4 if shaping.is_pixel_art else 1), round(0.45 * rows) / rows
    sites = [
        (
            (col + row * stagger + chance.uniform(-jitter, jitter)) / columns % 1 - 0.5,
            ((row + 0.3 + chance.uniform(-jitter, jitter)) / rows % 1 - 0.5) / _FLATNESS,
        )
        for row, col in product(range(rows), range(columns))
    ]
    steps = list(product((-1, 0, 1), repeat=2))
    around = [(x + east, y + north / _FLATNESS) for x, y in sites for east, north in steps]
    stones, own = [], Random(variant)
    for number, site in enumerate(sites):
        outline = [(x, y * _FLATNESS) for x, y in cell_of(site, around, _AROUND)]
        if _is_inside(outline, 0):
            is_split = variant != FIRST and not shaping.is_pixel_art and own.random() < 0.4
            parts = _split(outline, own) if is_split else [outline]
            stones += [_Stone(part, f"{variant} {number} {index}") for index, part in enumerate(parts)]
        else:
            copies = ([(a + east, b + north) for a, b in outline] for east, north in steps)
            stones += [_Stone(each, f"{heap.seed} {number}") for each in copies if _reaches_tile(each)]
    return stones + ([] if shaping.is_pixel_art else list(_pebbles(stones, own)))


def _pebbles(stones: list[_Stone], chance: Random) -> Iterator[_Stone]:
    """Where three stones meet."""
    corners = {(round(x, 4), round(y, 4)) for stone in stones for x, y in stone.outline}
    spots = sorted(each for each in corners if _is_inside([each], 0.1))
    for x, y in chance.sample(spots, min(_PEBBLES, len(spots))):
        yield _Stone(_ring((x, y), 0.08, chance), f"pebble {x} {y}", is_pebble=True)


def _ring(middle: Point2, radius: float, chance: Random) -> list[Point2]:
    turns = [(math.tau * (side + chance.uniform(0, 0.6)) / 5, radius * chance.uniform(0.7, 1)) for side in range(5)]
    return [(middle[0] + reach * math.cos(turn), middle[1] + 0.8 * reach * math.sin(turn)) for turn, reach in turns]


def _is_inside(outline: list[Point2], margin: float) -> bool:
    return all(abs(each) < 0.5 - margin for point in outline for each in point)


def _reaches_tile(outline: list[Point2]) -> bool:
    return all(min(column) < 0.5 and max(column) > -0.5 for column in zip(*outline))


def _split(outline: list[Point2], chance: Random) -> list[list[Point2]]:
    angle, (x, y) = chance.uniform(0, math.tau), middle_of(outline)
    halves = [(x + step * math.cos(angle), y + step * math.sin(angle)) for step in (-0.03, 0.05)]
    return [cell_of(half, halves, outline) for half in halves]


def _open_sides(outline: list[Point2], shape: Shape) -> list[_Open]:
    """For each stone that is made of this one: in an inner corner, one for each neighbour that it reaches."""
    x, y = middle_of(outline)
    corner = (0 if x > 0 else 1) if y > 0 else (3 if x > 0 else 2)
    state, columns = shape[corner], list(zip(*outline))
    knows_x, knows_y = (not min(column) < 0 < max(column) for column in columns)
    crosses_x, crosses_y = (max(map(abs, column)) > 0.5 for column in columns)
    if state == Corner.FULL:
        return [_Open(False, False)]
    if state == Corner.INNER:
        crossed = [_Open(False, knows_y)] * crosses_x + [_Open(knows_x, False)] * crosses_y
        return crossed or [_Open(False, False, is_notch=knows_x and knows_y)]
    if state in (Corner.BEFORE, Corner.AFTER):
        is_joined_in_x = (state == Corner.BEFORE) == (corner % 2 == 0)
        return [_Open(False, knows_y) if is_joined_in_x else _Open(knows_x, False)]
    return [_Open(knows_x, knows_y, state == Corner.CUT and knows_x and knows_y)]


def _within(outline: list[Point2], limits: list[tuple[Point2, float]]) -> list[Point2]:
    """Each limit is a direction, and how far it may go that way. Empty if only a crumb is left."""
    for (x, y), reach in limits:
        if all(a * x + b * y >= reach for a, b in outline):
            return []
        if any(a * x + b * y > reach for a, b in outline):
            inside, beyond = (((reach + step) * x, (reach + step) * y) for step in (-1, 1))
            outline = cell_of(inside, [beyond], outline)
    return outline if all(max(column) - min(column) > _CRUMB for column in zip(*outline)) else []


def _worn(outline: list[Point2], wear: float, chance: Random) -> list[Point2]:
    """With this share of each edge cut off at both ends."""
    points = []
    for (a, b), (x, y) in pairwise([*outline, outline[0]]):
        shares = (wear * chance.uniform(0.6, 1.2), 1 - wear * chance.uniform(0.6, 1.2))
        points += [(a + (x - a) * share, b + (y - b) * share) for share in shares]
    return points
