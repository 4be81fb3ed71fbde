"""`rock`: a mass of boulders, ragged along its top, with rubble at its foot."""

import math
from functools import partial
from itertools import pairwise
from random import Random

from ..geometry.nine_slice import Point2
from ..geometry.surface import Point
from ..geometry.weld import Triangles
from ..styles.materials import Shaping
from ..styles.ramps import VEINS
from .caps import images_of, pinwheel
from .cells import cell_of
from .courses import MAX_ROWS, divided
from .design import FIRST, Heap, WallDesign, sunk_by
from .sketch import SIDE, TOP, Paint, Rect, Sketch, inset, middle_of, raised

_BOULDER = 0.5  # its usual width
_FLATNESS = 0.62  # boulders lie in beds, which also suits the corners, where they are squeezed
_DEPTH = 0.125
_SUNK = 0.085
_BURIED = -0.002
_VEIN_WIDTH = 0.17
# Boulders of the cap's first quarter. The first two lie over its border, so they are alike in every variant.
_CAP_SITES = ((0.15, 0.04), (0.53, 0.11), (0.33, 0.36))
_AROUND = Rect(-1, -1, 2, 2).outline()


def _rounded(outline: list[Point2], chance: Random) -> list[Point2]:
    """With each corner worn off. Its even edges are what is left of the outline's own."""
    points = []
    for (a, b), (x, y) in pairwise([*outline, outline[0]]):
        shares = (chance.uniform(0.1, 0.28), chance.uniform(0.72, 0.9))
        points += [(a + (x - a) * share, b + (y - b) * share) for share in shares]
    return points


def _boulder(
    sketch: Sketch,
    outline: list[Point2],
    out: float,
    paint: Paint,
    chance: Random,
    veins: list[float],
    is_worn: bool = True,
) -> None:
    """`veins` has the warmth of the crack along each edge."""
    size = min(max(column) - min(column) for column in zip(*outline))
    lean = min(0.3 * out / size, 0.25)
    tilt = (chance.uniform(-lean, lean) / 2, chance.uniform(-lean, 0.4 * lean))

    def ring(shape: list[Point2], margin: float, share: float, roughness: float) -> list[Point]:
        points = raised(inset(shape, margin * size), share * out, tilt)
        return [(a, b, min(max(level - chance.uniform(0, roughness * out), 0.1 * out), out)) for a, b, level in points]

    foot = raised(inset(outline, -0.02), _BURIED)
    face = ring(outline, 0.22, 0.94, 0.05)
    shoulder = ring(_rounded(outline, chance) if is_worn else outline, 0.03, 0.62, 0.14)
    for (this, after), vein in zip(pairwise([*range(len(outline)), 0]), veins):
        crack, facet = paint._replace(warmth=vein) if vein else paint, paint.times(chance.uniform(0.97, 1.05))
        start, end = shoulder[2 * this : 2 * this + 2] if is_worn else (shoulder[this], shoulder[after])
        sketch.face([foot[this], foot[after], end, start], crack, (0.58, 0.58, 0.92, 0.92))
        sketch.face(
            [start, end, face[after], face[this]], facet if is_worn or not vein else crack, (0.94, 0.94, 1.05, 1.05)
        )
        if is_worn:
            sketch.face([foot[this], start, shoulder[2 * this - 1]], crack, (0.58, 0.92, 0.92))
            sketch.face([shoulder[2 * this - 1], start, face[this]], facet, (0.94, 0.94, 1.05))
    sketch.face(face, paint.times(1.05))


def _edge_middles(outline: list[Point2]) -> list[Point2]:
    return [middle_of(edge) for edge in pairwise([*outline, outline[0]])]


def _crystals(sketch: Sketch, place: Point2, out: float, material: int, chance: Random) -> None:
    """Splinters in a crack, which a tile's gems colour."""
    for _ in range(2):
        a, b = (each + chance.uniform(-0.03, 0.03) for each in place)
        radius, start = chance.uniform(0.032, 0.05), chance.uniform(0, math.tau)
        angles = [start + math.tau * side / 4 for side in range(4)]
        base = [(a + radius * math.cos(angle), b + radius * math.sin(angle), _BURIED) for angle in angles]
        waist = [(x, y, 0.6 * out) for x, y, _ in base]
        sketch.band(base, waist, Paint(material, 0.85, VEINS["gems"]), (0.6, 1))
        for side, (left, right) in enumerate(pairwise([*waist, waist[0]])):
            sketch.face([left, right, (a, b, out)], Paint(material, 0.85 + 0.15 * (side % 2), VEINS["gems"]))


def _face_sites(shaping: Shaping, top: float) -> list[Point2]:
    """Staggered rows. The first of each lies over the side of the tile."""
    size, chance = _BOULDER * shaping.stone_size, Random("sites")
    across, rows = max(round(1 / size), 2), min(max(round(top / (_FLATNESS * size)), 1), MAX_ROWS)
    return [
        (
            (col + 0.2 * (-1) ** row + chance.uniform(-0.14, 0.14)) / across,
            (row + 0.5 + chance.uniform(-0.36, 0.36)) / rows * top,
        )
        for row in range(rows)
        for col in range(across)
    ]


def _panel(shaping: Shaping, variant: str) -> Sketch:
    sketch, depth = Sketch(), _DEPTH * min(shaping.relief, 1.5)
    top = shaping.rise - sunk_by(_SUNK, shaping.rise)
    sites, own = _face_sites(shaping, top), Random(variant)
    bounds = Rect(-1, -0.15, 2, top / _FLATNESS).outline()

    def cells(sites: list[Point2]) -> list[list[Point2]]:
        around = [(a + step, b / _FLATNESS) for a, b in sites for step in (-1, 0, 1)]
        return [[(x, y * _FLATNESS) for x, y in cell_of((a, b / _FLATNESS), around, bounds)] for a, b in sites]

    usual = cells(sites)
    is_shared = [not all(0 < a < 1 for a, _ in outline) for outline in usual]
    reach = 0.16 * _BOULDER * shaping.stone_size
    moved = [
        site if shared else (site[0] + own.uniform(-reach, reach), min(site[1] + own.uniform(-reach, reach) / 2, top))
        for site, shared in zip(sites, is_shared)
    ]
    for number, inner in enumerate(cells(moved)):
        chance = Random(f"boulder {number}") if is_shared[number] else own
        outline = usual[number] if is_shared[number] else [(min(max(a, 0.025), 0.975), b) for a, b in inner]
        out = depth * chance.uniform(0.55, 0.78 if is_shared[number] else 1)
        veins = _veins(outline, top)
        if not is_shared[number] and variant != FIRST and own.random() < 0.4:
            for part in _split(outline, own):
                _boulder(sketch, part, out * own.uniform(0.7, 1), Paint(SIDE).varied(own, 0.1), own, _veins(part, top))
        else:
            _boulder(
                sketch, outline, out, Paint(SIDE).varied(chance, 0.03 if is_shared[number] else 0.1), chance, veins
            )
    cracks = (point for outline in usual for point in outline if 0.1 < point[0] < 0.9 and point[1] < top - 0.09)
    for spot in sorted(cracks, key=lambda point: _from_vein(point, top))[:6:3]:
        _crystals(sketch, spot, 0.75 * depth, SIDE, own)
    _crest(sketch, shaping, depth, top, own)
    _rubble(sketch, shaping, depth, own)
    return sketch


def _split(outline: list[Point2], chance: Random) -> list[list[Point2]]:
    angle, (a, b) = chance.uniform(-0.7, 0.7), middle_of(outline)
    halves = [(a + step * math.cos(angle), b + step * math.sin(angle)) for step in (-0.04, chance.uniform(0.01, 0.1))]
    return [cell_of(half, halves, outline) for half in halves]


def _from_vein(point: Point2, top: float) -> float:
    return abs(point[1] - top * (0.5 + 0.16 * math.sin(math.tau * point[0])))


def _veins(outline: list[Point2], top: float) -> list[float]:
    return [VEINS["ore"] if _from_vein(point, top) < _VEIN_WIDTH else 0.0 for point in _edge_middles(outline)]


def _crest(sketch: Sketch, shaping: Shaping, depth: float, top: float, own: Random) -> None:
    """Boulders that lie on the edge of the mass."""
    shared = Random("crest")
    spans = [
        (-0.2, 0.2, shared),
        *((*span, own) for span in pairwise(divided(0.16, 0.84, own.uniform(0.3, 0.6), own, 0.5))),
    ]
    for left, right, chance in spans:
        height = min(chance.uniform(0.075, 0.11), 0.2 * shaping.rise)
        peak = shaping.rise - (shaping.rise - top) * chance.uniform(0, 0.55)
        reach = depth * chance.uniform(0.5, 0.6)
        radii = (0.62 * (right - left), height, reach)
        sketch.lump(
            ((left + right) / 2, peak - height, 0.2 * depth), radii, Paint(TOP, 1.05).varied(chance, 0.06), chance, 6
        )


def _rubble(sketch: Sketch, shaping: Shaping, depth: float, own: Random) -> None:
    for _ in range(round(2 + 7 * shaping.wear)):
        radius = min(depth, shaping.rise) * (0.16 + 0.32 * own.random() ** 2)
        height = radius * own.uniform(0.7, 1)
        middle = (own.uniform(0.13, 0.87), height - 1e-6, depth * own.uniform(0.92, 1) - radius)
        sketch.lump(middle, (1.3 * radius, height, radius), Paint(SIDE, 1.25).varied(own, 0.1), own)


def _cap_quarter(shaping: Shaping, seed: str) -> Sketch:
    """The low boulders along the tile's border, and in the first variant those of its middle too."""
    sketch, sunk = Sketch(), sunk_by(_SUNK, shaping.rise)
    around = [image for site in _CAP_SITES for image in images_of(site)]
    for number, site in enumerate(_CAP_SITES if seed == FIRST else _CAP_SITES[:-1]):
        chance, outline = Random(f"cap {number}"), cell_of(site, around, _AROUND)
        veins = [VEINS["ore"] if number < 2 and edge % 3 == number else 0.0 for edge in range(len(outline))]
        _boulder(
            sketch, outline, sunk * (0.55 + 0.15 * number), Paint(TOP, 0.95 + 0.025 * number), chance, veins, False
        )
    if seed == FIRST:
        _crystals(sketch, (0.22, 0.25), sunk, TOP, Random(seed))
    return sketch


def _cap(shaping: Shaping, variant: str) -> Triangles:
    border = pinwheel(partial(_cap_quarter, shaping), variant)
    if variant == FIRST:
        return border
    sketch, own, sunk = Sketch(), Random(variant), sunk_by(_SUNK, shaping.rise)
    start, count = own.uniform(0, math.tau), own.choice((2, 2, 3))
    turns = [(start + math.tau * number / count, own.uniform(0.08, 0.2)) for number in range(count)]
    sites = [(0.5 + reach * math.cos(angle), 0.5 + reach * math.sin(angle)) for angle, reach in turns]
    room = Rect(*(own.uniform(0.04, 0.16) for _ in range(2)), *(own.uniform(0.84, 0.96) for _ in range(2)))
    bounds = room.outline([own.uniform(0.1, 0.28) for _ in range(4)])
    for site in sites:
        outline = cell_of(site, sites, bounds)
        veins = [VEINS["ore"] if math.dist(point, (0.5, 0.5)) < 0.28 else 0.0 for point in _edge_middles(outline)]
        _boulder(sketch, outline, sunk * own.uniform(0.85, 1), Paint(TOP, 1.02).varied(own, 0.07), own, veins)
    _crystals(sketch, middle_of(sites), sunk, TOP, own)
    return Triangles.joined([border, sketch.triangles()])


ROCK = WallDesign(
    _panel,
    {FIRST: 1, "second": 2, "third": 2, "fourth": 2, "fifth": 2, "sixth": 2},
    _SUNK,
    _cap,
    0.36,
    jambs="timbers",
    heap=Heap(size=0.33, slope=0.2, ragged=0.15, rounding=0.17, wear=0.15, shades=(0.88, 1.22), mottle=0.04, seed=3),
)
