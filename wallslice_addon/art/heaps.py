"""Walls for sprites that are heaps of whole stones, or of clumps of leaves.

A panel that is bent round a small, low wall is pinched, and its outline is the plain wall's. Here the tile is divided
into stones, and each is as high as it is far from the open sides. One that lies in two quarters heeds only the sides
that both know of, so any quarter meets any other.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product
from random import Random
from typing import NamedTuple

from ..geometry.clipping import clipped
from ..geometry.nine_slice import Point2
from ..geometry.surface import Surface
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
_LEAST_PIXELS = 5  # across a stone
_JITTER = 0.2  # of the distance between stones
_CRUMB = 0.05  # a stone that is cut narrower than this is left out
_LOWEST = 0.36  # of the wall's height
_NUGGETS = ("ore", "ore", "gems", "ore", "gems", "ore", "ore", "gems", "ore", "ore")


class _Stone(NamedTuple):
    outline: list[Point2]
    seed: str
    vein: float = 0.0  # a nugget's, which lies on the others


class _Open(NamedTuple):
    """The sides that bound a stone."""

    in_x: bool
    in_y: bool
    is_cut: bool = False
    is_notch: bool = False  # only the corner between them is open


class Heaper(NamedTuple):
    heap: Heap
    profile: Profile
    shaping: Shaping
    stays_in_tile: bool  # seen from the south

    def wall(self, shape: Shape, variant: str) -> Surface:
        sketch = Sketch()
        for stone in _stones(self.heap, self.shaping, variant):
            for sides in _open_sides(stone.outline, shape):
                self._lay(sketch, stone, sides)
        triangles = sketch.triangles()
        for inwards in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)):
            triangles = clipped(triangles, inwards, -0.5)
        return as_surface(Triangles.joined([triangles]))

    def _lay(self, sketch: Sketch, stone: _Stone, sides: _Open) -> None:
        chance, rise = Random(stone.seed), self.shaping.rise
        east, north = (math.copysign(1, each) for each in middle_of(stone.outline))
        edge = 0.5 - self.profile.inset - chance.uniform(0, self.heap.ragged)
        cut = (2 * edge - self.profile.cut * (0.6 if self.profile.round else 1)) / math.sqrt(2)
        limits = [((east, 0.0), edge)] * sides.in_x + [((0.0, north), edge)] * sides.in_y
        limits += [((east / math.sqrt(2), north / math.sqrt(2)), cut)] * sides.is_cut
        outline = _within(stone.outline, limits)
        if not outline or (stone.vein and outline != stone.outline):
            return
        x, y = middle_of(outline)
        distances = [reach - x * way[0] - y * way[1] for way, reach in limits]
        distances += [math.hypot(edge - abs(x), edge - abs(y))] * sides.is_notch
        climbed = min(min(distances, default=1) / max(self.profile.taper, self.heap.slope), 1)
        top = rise * (_LOWEST + (1 - _LOWEST) * climbed) * (1 if stone.vein else chance.uniform(0.86, 0.97))
        if self.stays_in_tile and north > 0 and sides.in_y:
            top = min(top, 0.75 * (edge - y))
            outline = _within(outline, [((0.0, 1.0), 0.5 - 0.85 * top)])
        is_high = climbed > 0.7
        paint = Paint(TOP if is_high else SIDE, self.heap.shades[is_high]).varied(chance, self.heap.mottle)
        if outline and stone.vein:
            self._boulder(sketch, outline, 0.5 * top, top, paint._replace(warmth=stone.vein), chance)
        elif outline:
            self._pile(sketch, outline, top, paint, chance, is_inner=climbed > 0.45)

    def _pile(
        self, sketch: Sketch, outline: list[Point2], top: float, paint: Paint, chance: Random, is_inner: bool
    ) -> None:
        """A tall stone stands on another. A dark core fills the gaps inside the heap."""
        if is_inner:
            core = raised(outline, max(top - 1.6 * self._rounding(outline), 0.5 * top))
            sketch.band(raised(outline, 0), core, Paint(SIDE, 0.45))
            sketch.face(core, Paint(SIDE, 0.45))
        base = top * chance.uniform(0.4, 0.6) if top > 1.3 * _spacing(self.heap, self.shaping) else 0
        if base:
            self._boulder(sketch, outline, 0, base, Paint(SIDE, self.heap.shades[0]).varied(chance, 0.08), chance)
        self._boulder(sketch, outline, base, top, paint, chance)

    def _rounding(self, outline: list[Point2]) -> float:
        return self.heap.rounding * min(max(column) - min(column) for column in zip(*outline))

    def _boulder(
        self, sketch: Sketch, outline: list[Point2], base: float, top: float, paint: Paint, chance: Random
    ) -> None:
        radius = min(self._rounding(outline), 0.7 * (top - base))
        worn = inset(_worn(outline, self.heap.wear, chance), -0.008)
        tilt = (chance.uniform(-0.16, 0.16), chance.uniform(-0.12, 0.16))
        rings = [raised(worn, base - radius * (base > 0)), raised(worn, top - radius)]
        if not self.shaping.is_pixel_art:
            rings.append(raised(inset(worn, 0.3 * radius), top - 0.45 * radius, (tilt[0] / 2, tilt[1] / 2)))
        rings.append(raised(inset(worn, radius), top - 0.15 * radius, tilt))
        for number, (low, high) in enumerate(pairwise(rings)):
            sketch.band(low, high, paint, (0.84, 1) if number == 0 else (1, 1))
        sketch.face(rings[-1], paint)


def _spacing(heap: Heap, shaping: Shaping) -> float:
    return min(max(heap.size * shaping.stone_size, _LEAST_PIXELS * shaping.grain, 0.15), 1 / 3)


@lru_cache(32)
def _stones(heap: Heap, shaping: Shaping, variant: str) -> list[_Stone]:
    """All that reach into the tile. Those that lie across its sides are alike in every variant."""
    count, chance = round(1 / _spacing(heap, shaping)), Random(heap.seed)
    stagger = round(0.45 * count) / count
    sites = [
        tuple((step + chance.uniform(-_JITTER, _JITTER)) / count % 1 - 0.5 for step in (col + row * stagger, row + 0.3))
        for row, col in product(range(count), repeat=2)
    ]
    steps = list(product((-1, 0, 1), repeat=2))
    around = [(x + east, y + north) for x, y in sites for east, north in steps]
    stones, own = [], Random(variant)
    for number, (x, y) in enumerate(sites):
        outline = cell_of((x, y), around, _AROUND)
        if _is_inside(outline, 0):
            parts = _split(outline, own) if variant != FIRST and own.random() < 0.35 * (count > 3) else [outline]
            stones += [_Stone(part, f"{variant} {number} {index}") for index, part in enumerate(parts)]
        else:
            copies = ([(a + east, b + north) for a, b in outline] for east, north in steps)
            stones += [_Stone(each, str(number)) for each in copies if _reaches_tile(each)]
    return stones + list(_nuggets(stones, shaping, own))


def _nuggets(stones: list[_Stone], shaping: Shaping, chance: Random) -> Iterator[_Stone]:
    """Small stones where three meet. None touches the side of the tile, so a vein never ends in a straight line."""
    radius = max(0.05, 1.5 * shaping.grain)
    spots = sorted({(round(x, 4), round(y, 4)) for stone in stones for x, y in stone.outline})
    chance.shuffle(spots)
    taken: list[Point2] = []
    for x, y in spots:
        is_free = all(math.dist((x, y), other) > 3.4 * radius for other in taken)
        if is_free and len(taken) < len(_NUGGETS) and _is_inside([(x, y)], 1.4 * radius):
            turns = [(math.tau * (side + chance.uniform(0, 0.6)) / 5, chance.uniform(0.85, 1.35)) for side in range(5)]
            outline = [(x + radius * far * math.cos(turn), y + radius * far * math.sin(turn)) for turn, far in turns]
            yield _Stone(outline, f"nugget {x} {y}", VEINS[_NUGGETS[len(taken)]])
            taken.append((x, y))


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
