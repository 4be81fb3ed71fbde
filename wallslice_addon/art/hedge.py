"""`garden`: a soft, rounded hedge. Its leaves are shaded as the body under them is, so it reads as one mass."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, product
from random import Random
from typing import NamedTuple

import numpy as np

from ..geometry.nine_slice import Point2
from ..geometry.surface import Point
from ..geometry.weld import Triangles
from ..styles.materials import Shaping
from ..styles.ramps import VEINS
from .caps import pinwheel
from .courses import MAX_ROWS
from .design import FIRST, Heap, WallDesign, sunk_by
from .sketch import ACCENT, SIDE, TOP, Paint, Sketch

_DEPTH = 0.2
_SUNK = 0.06
_COLUMNS = 4
_ROW = 0.24  # the height of one
_LEAF = 0.135  # its length
_LEAVES = 50  # on each square tile
_MAX_LEAVES = 300
_BORDER = 0.115  # leaves this near a side of the tile reach over it, so every variant has the same
_BERRIES = {"gems": 0.07, "ore": 0.2}  # the share of the leaves up to which each overlay colours them
# In a leaf's lengths, along it, aside and lifted: its rim from the stalk, and then a root that closes its underside.
_LEAF_RIM = [
    (-0.55, 0, -0.08),
    (-0.22, -0.3, 0.02),
    (0.2, -0.28, 0.1),
    (0.5, 0, 0.16),
    (0.2, 0.28, 0.1),
    (-0.22, 0.3, 0.02),
]
_LEAF_POINTS = np.array([*_LEAF_RIM, (-0.15, 0, -0.3)])
_PETALS = [(math.cos(math.tau * petal / 5), math.sin(math.tau * petal / 5), 1.1) for petal in range(5)]
_BLOSSOM_POINTS = np.array([*_PETALS, (0, 0, -0.3)])


class _Body(NamedTuple):
    """A smooth sheet through a grid of points, each with a normal and a shade."""

    points: np.ndarray
    normals: np.ndarray
    shades: np.ndarray

    def draw(self, sketch: Sketch, material: int) -> None:
        points, normals, shades = (grid.tolist() for grid in self)
        for row, col in product(range(len(points) - 1), range(len(points[0]) - 1)):
            corners = ((row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col))
            places, tones, facings = ([grid[r][c] for r, c in corners] for grid in (points, shades, normals))
            sketch.face(places, Paint(material), tones, facings)

    def at(self, places: Sequence[Point2]) -> "_Body":
        """At these shares of its width and height."""
        spots = np.reshape(places, (-1, 2)) * (np.array(self.shades.shape[::-1]) - 1.001)
        (cols, rows), (right, up) = spots.astype(int).T, (spots % 1).T
        weights = np.stack([(1 - up) * (1 - right), (1 - up) * right, up * (1 - right), up * right])
        corners = (rows + np.array([[0], [0], [1], [1]]), cols + np.array([[0], [1], [0], [1]]))
        points, normals, shades = (np.einsum("cn,cn...->n...", weights, grid[corners]) for grid in self)
        return _Body(points, _unit(normals), shades)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _strewn(spots: _Body, shape: np.ndarray, size: float, chance: Random) -> Iterator[tuple[list[Point], Point, float]]:
    """A copy of the shape on each spot, turned at random: its points, its normal and its shade."""
    angles, sizes = np.reshape(
        [(chance.uniform(0, math.tau), chance.uniform(0.8, 1.3)) for _ in spots.shades], (-1, 2)
    ).T
    across = _unit((1, 0, 0) - spots.normals[:, :1] * spots.normals)
    along = np.cos(angles)[:, None] * across + np.sin(angles)[:, None] * np.cross(spots.normals, across)
    frames = np.stack([along, np.cross(spots.normals, along), spots.normals], 1)
    points = spots.points[:, None] + size * sizes[:, None, None] * shape @ frames
    return zip(points.tolist(), _unit(spots.normals + 0.3 * along).tolist(), spots.shades.tolist())


def _leaf_size(shaping: Shaping) -> float:
    return min(shaping.stone_size, 1.1)


def _foliage(sketch: Sketch, spots: _Body, shaping: Shaping, material: int, chance: Random) -> None:
    length = _LEAF * _leaf_size(shaping)
    for (*rim, root), normal, shade in _strewn(spots, _LEAF_POINTS, length, chance):
        paint, fate = Paint(material, 1.04 * shade).varied(chance, 0.11), chance.random()
        paint = paint._replace(
            warmth=next((VEINS[name] for name, share in _BERRIES.items() if fate < share), paint.warmth)
        )
        sketch.face(rim, paint, (0.9, 1.02, 1.12, 1.16, 1.12, 1.02), [normal] * len(rim))
        for left, right in pairwise([*rim, rim[0]]):
            sketch.face([right, left, root], paint)


def _blossoms(sketch: Sketch, spots: _Body, chance: Random) -> None:
    for (*petals, stalk), normal, _ in _strewn(spots, _BLOSSOM_POINTS, 0.027, chance):
        paint = Paint(ACCENT).varied(chance, 0.08)
        sketch.face(petals, paint, normals=[normal] * len(petals))
        for left, right in pairwise([*petals, petals[0]]):
            sketch.face([right, left, stalk], paint.times(0.85))


def _swell(shape: tuple[int, int], seed: str, is_shared: Callable[[int, int], bool]) -> np.ndarray:
    """From -1 to 1 at each point of a grid."""
    own = Random(seed)
    return np.reshape([0 if is_shared(*place) else own.uniform(-1, 1) for place in product(*map(range, shape))], shape)


def _side(shaping: Shaping, variant: str) -> _Body:
    """It tucks in at the foot, and rounds over to the mass."""
    depth, top = _DEPTH * min(shaping.relief, 1.5), shaping.rise - sunk_by(_SUNK, shaping.rise)
    radius, foot = min(depth, 0.45 * top), min(0.16, 0.2 * top)
    rows = min(max(round((top - radius - foot) / _ROW), 1), MAX_ROWS)
    upright = [(height, depth, 0.0) for height in np.linspace(foot, top - radius, rows + 1)]
    shoulder = [
        (top - radius * (1 - math.sin(turn)), depth * math.cos(turn), turn) for turn in np.radians([30, 60, 90])
    ]
    ups, outs, leans = np.array([(0, 0.68 * depth, -0.5), *upright, *shoulder]).T[..., None]
    swell = _swell((len(ups), _COLUMNS + 1), variant, lambda row, col: col % _COLUMNS == 0 or row == len(ups) - 1)
    outs = outs * (1 + 0.15 * (0.5 + shaping.wear) * swell)
    points = np.dstack(np.broadcast_arrays(np.linspace(0, 1, _COLUMNS + 1), ups, outs))
    sideways, upwards = np.gradient(swell, axis=1) * (swell != 0), np.gradient(swell, axis=0) * (swell != 0)
    normals = np.dstack(np.broadcast_arrays(-0.3 * sideways, np.sin(leans) - 0.25 * upwards, np.cos(leans)))
    return _Body(points, _unit(normals), np.interp(ups / top, (0, 0.2, 1), (0.7, 0.9, 1.1)) * (1 + 0.12 * swell))


def _scattered(count: int, margin: float, chance: Random) -> list[Point2]:
    """Evenly, by steps of the golden ratio, and this far from both sides."""
    start = chance.random()
    shares = [(start + 0.618 * number + chance.uniform(0, 0.1)) % 1 for number in range(count)]
    return [(margin + (1 - 2 * margin) * share, 0.05 + 0.9 * number / count) for number, share in enumerate(shares)]


def _panel(shaping: Shaping, variant: str) -> Sketch:
    sketch, own, shared, body = Sketch(), Random(variant), Random("leaves"), _side(shaping, variant)
    body.draw(sketch, SIDE)
    count = min(round(_LEAVES * (shaping.rise + _DEPTH) / _leaf_size(shaping) ** 2), _MAX_LEAVES)
    on_border = [
        ((across - 0.5) % 1, up) for across, up in _scattered(round(2 * _BORDER * count), 0.5 - _BORDER, shared)
    ]
    _foliage(sketch, _side(shaping, FIRST).at(on_border), shaping, SIDE, shared)
    _foliage(sketch, body.at(_scattered(count - len(on_border), _BORDER, own)), shaping, SIDE, own)
    if variant == "flowering":
        sprays = _scattered(count // 22, 2 * _BORDER, own)
        places = [(a + own.uniform(-0.1, 0.1), 0.25 + 0.65 * b + own.uniform(-0.05, 0.05)) for a, b in sprays * 3]
        _blossoms(sketch, body.at(places), own)
    return sketch


def _cap_quarter(shaping: Shaping, seed: str) -> Sketch:
    sketch, own, shared, sunk = Sketch(), Random(seed), Random("cap"), sunk_by(_SUNK, shaping.rise)
    swell = _swell((3, 3), seed, lambda row, col: (row, col) != (1, 1))
    across, up = np.meshgrid(np.linspace(0, 0.5, 3), np.linspace(0, 0.5, 3))
    body = _Body(
        np.dstack([across, up, sunk * (0.2 + 0.15 * swell)]), np.tile((0, 0, 1.0), (3, 3, 1)), 1 + 0.12 * swell
    )
    body.draw(sketch, TOP)
    _foliage(sketch, body.at([(0.1, 0.02), (0.45, 0), (0.8, 0.06)]), shaping, TOP, shared)
    count = min(round(_LEAVES / 5 / _leaf_size(shaping) ** 2), _MAX_LEAVES // 5) - 3
    _foliage(
        sketch, body.at([(0.2 + 0.8 * a, 0.16 + 0.85 * b) for a, b in _scattered(count, 0, own)]), shaping, TOP, own
    )
    return sketch


def _cap(shaping: Shaping, variant: str) -> Triangles:
    return pinwheel(partial(_cap_quarter, shaping), variant)


HEDGE = WallDesign(
    _panel,
    {FIRST: 2, "second": 3, "third": 3, "flowering": 2},
    _SUNK,
    _cap,
    jambs="palings",
    foundation="brick",
    heap=Heap(0.3, 0.2, ragged=0.1, rounding=0.3, wear=0.28, shades=(1, 1), mottle=0.03, seed=5, is_for_pixels=True),
)
