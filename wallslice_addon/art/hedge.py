"""`garden`: a soft, rounded hedge. Its leaves are shaded as the body under them is, so it reads as one mass."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from random import Random

import numpy as np

from ..geometry.weld import Triangles
from ..styles.materials import Shaping
from ..styles.ramps import VEINS
from .caps import pinwheel
from .courses import MAX_ROWS
from .design import FIRST, WallDesign
from .sketch import ACCENT, SIDE, TOP, Paint, Sketch

_DEPTH = 0.2
_SUNK = 0.055
_COLUMNS = 4
_LEAF = 0.125  # its length
_LEAF_LIFT = 0.022
# Along, aside and lifted, anticlockwise from the stalk.
_LEAF_OUTLINE = ((-0.55, 0, -1.2), (-0.2, -0.32, -0.4), (0.2, -0.28, 0.5), (0.5, 0, 1.15), (0.2, 0.28, 0.5), (-0.2, 0.32, -0.4))
_LEAVES = 62  # on each square tile
_MAX_LEAVES = 400


class _Body:
    """A smooth sheet through a grid of points, each with a normal and a shade."""

    def __init__(self, points: np.ndarray, normals: np.ndarray, shades: np.ndarray) -> None:
        self._grids = points, normals / np.linalg.norm(normals, axis=2, keepdims=True), shades

    def draw(self, sketch: Sketch, material: int) -> None:
        points, normals, shades = (grid.tolist() for grid in self._grids)
        for row, col in product(range(len(points) - 1), range(len(points[0]) - 1)):
            corners = ((row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col))
            places, tones, facings = ([grid[r][c] for r, c in corners] for grid in (points, shades, normals))
            sketch.face(places, Paint(material), tones, facings)

    def at(self, across: float, up: float) -> list[np.ndarray]:
        """The point, normal and shade at these shares of the grid."""
        rows, cols = self._grids[2].shape
        (row, down), (col, right) = divmod(up * (rows - 1.001), 1), divmod(across * (cols - 1.001), 1)
        weights = np.outer((1 - down, down), (1 - right, right))
        return [np.tensordot(weights, grid[int(row) : int(row) + 2, int(col) : int(col) + 2]) for grid in self._grids]


def _leaf(sketch: Sketch, spot: list[np.ndarray], length: float, paint: Paint, chance: Random) -> None:
    """Its stalk is sunk in the body and its tip is lifted. It has an underside, so no back face shows."""
    point, normal, shade = spot
    across = np.array([1, 0, 0]) - normal[0] * normal
    up, angle = np.cross(normal, across), chance.uniform(0, math.tau)
    along, aside = math.cos(angle) * across + math.sin(angle) * up, math.cos(angle) * up - math.sin(angle) * across
    lift = _LEAF_LIFT / _LEAF * chance.uniform(0.7, 1.3)
    rim = [(point + length * (a * along + b * aside + lift * c * normal)).tolist() for a, b, c in _LEAF_OUTLINE]
    facing = normal + 0.35 * along
    normals, paint = [(facing / np.linalg.norm(facing)).tolist()] * len(rim), paint.times(float(shade))
    sketch.face(rim, paint, (0.9, 1.03, 1.13, 1.16, 1.13, 1.03), normals)
    root = (point - length * (0.1 * along + 0.3 * normal)).tolist()
    for left, right in pairwise(rim[1:]):
        sketch.face([right, left, root], paint.times(0.85), normals=normals)


def _foliage(sketch: Sketch, spots: list[list[np.ndarray]], shaping: Shaping, material: int, chance: Random) -> None:
    for spot in spots:
        paint = Paint(material, 1.04).varied(chance, 0.11)
        berry = chance.random()
        if berry < 0.2:
            paint = paint._replace(warmth=VEINS["ore" if berry < 0.13 else "gems"])
        _leaf(sketch, spot, _LEAF * min(shaping.stone_size, 1.4) * chance.uniform(0.8, 1.3), paint, chance)


def _blossom(sketch: Sketch, spot: list[np.ndarray], chance: Random) -> None:
    point, normal, _ = spot
    across = np.array([1, 0, 0]) - normal[0] * normal
    up, radius = np.cross(normal, across), chance.uniform(0.022, 0.034)
    petals = [radius * (math.cos(turn) * across + math.sin(turn) * up) for turn in np.arange(5) * math.tau / 5]
    rim = [(point + petal + 1.15 * _LEAF_LIFT * normal).tolist() for petal in petals]
    paint, stalk = Paint(ACCENT).varied(chance, 0.1), (point - 0.01 * normal).tolist()
    sketch.face(rim, paint, normals=[normal.tolist()] * 5)
    for left, right in pairwise([*rim, rim[0]]):
        sketch.face([right, left, stalk], paint.times(0.8))


def _swell(shape: tuple[int, int], variant: str, is_shared: Callable[[int, int], bool]) -> np.ndarray:
    """From -1 to 1 at each point of a grid."""
    own = Random(variant)
    places = product(*map(range, shape))
    return np.reshape([0 if is_shared(row, col) else own.uniform(-1, 1) for row, col in places], shape)


def _side(shaping: Shaping, variant: str, top: float) -> _Body:
    depth = _DEPTH * min(shaping.relief, 1.5)
    radius, foot = min(depth, 0.45 * top), min(0.16, 0.2 * top)
    rows = min(max(round((top - radius - foot) / 0.24), 1), MAX_ROWS)
    upright = [(height, depth, 0.0) for height in np.linspace(foot, top - radius, rows + 1)]
    turns = np.radians([30, 60, 90])
    shoulder = [(top - radius + radius * math.sin(turn), depth * math.cos(turn), turn) for turn in turns]
    ups, outs, leans = np.array([(0, 0.68 * depth, -0.5), *upright, *shoulder]).T[..., None]
    swell = _swell((len(ups), _COLUMNS + 1), variant, lambda row, col: col % _COLUMNS == 0 or row == len(ups) - 1)
    outs = outs * (1 + 0.15 * (0.5 + shaping.wear) * swell)
    points = np.dstack(np.broadcast_arrays(np.linspace(0, 1, _COLUMNS + 1), ups, outs))
    slope = np.gradient(swell, axis=1) * (np.arange(_COLUMNS + 1) % _COLUMNS > 0)
    normals = np.dstack(
        np.broadcast_arrays(-0.3 * slope, np.sin(leans) - 0.2 * np.gradient(swell, axis=0), np.cos(leans))
    )
    return _Body(points, normals, np.interp(ups / top, (0, 0.2, 1), (0.7, 0.9, 1.1)) * (1 + 0.09 * swell))


def _panel(shaping: Shaping, variant: str) -> Sketch:
    sketch, own = Sketch(), Random(variant)
    body = _side(shaping, variant, shaping.rise - min(_SUNK, 0.1 * shaping.rise))
    body.draw(sketch, SIDE)
    count = min(round(_LEAVES * (shaping.rise + _DEPTH) / shaping.stone_size**2), _MAX_LEAVES)
    usual = _side(shaping, FIRST, shaping.rise - min(_SUNK, 0.1 * shaping.rise))
    shared = Random("leaves")
    on_border = [usual.at(shared.uniform(-0.08, 0.08) % 1, shared.uniform(0.05, 0.94)) for _ in range(count // 5)]
    _foliage(sketch, on_border, shaping, SIDE, shared)
    _foliage(sketch, [body.at(*place) for place in _scattered(count - count // 5, own)], shaping, SIDE, own)
    if variant == "flowering":
        for place in _scattered(count // 7, own):
            _blossom(sketch, body.at(*place), own)
    return sketch


def _scattered(count: int, chance: Random) -> list[tuple[float, float]]:
    """Evenly, by steps of the golden ratio, and clear of the sides."""
    start = chance.random()
    return [
        (0.11 + 0.78 * ((start + 0.618 * number + chance.uniform(0, 0.08)) % 1), 0.05 + 0.91 * number / count)
        for number in range(count)
    ]


def _cap_quarter(shaping: Shaping, seed: str) -> Sketch:
    sketch, own, sunk = Sketch(), Random(seed), min(_SUNK, 0.1 * shaping.rise)
    swell = _swell((4, 4), seed, lambda row, col: row % 3 == 0 or col % 3 == 0)
    across, up = np.meshgrid(np.linspace(0, 0.5, 4), np.linspace(0, 0.5, 4))
    normals = np.dstack([np.zeros((4, 4, 2)), np.ones((4, 4))])
    body = _Body(np.dstack([across, up, sunk * (0.18 + 0.12 * swell)]), normals, 1 + 0.05 * swell)
    body.draw(sketch, TOP)
    shared, count = Random("cap"), round(_LEAVES / 4 / shaping.stone_size**2)
    on_border = [body.at((number + shared.random()) / 3, 0) for number in range(3)]
    _foliage(sketch, on_border, shaping, TOP, shared)
    inner = [body.at(0.1 + 0.9 * a, 0.14 + 0.86 * b) for a, b in _scattered(min(count, _MAX_LEAVES // 4) - 3, own)]
    _foliage(sketch, inner, shaping, TOP, own)
    return sketch


def _cap(shaping: Shaping, variant: str) -> Triangles:
    return pinwheel(partial(_cap_quarter, shaping), variant)


HEDGE = WallDesign(_panel, {FIRST: 2, "second": 3, "third": 3, "flowering": 2}, _SUNK, _cap)
