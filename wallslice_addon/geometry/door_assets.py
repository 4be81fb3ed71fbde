"""Fits an artist's doorway to a wall of any thickness, and hangs their leaves in it.

A doorway is split down its middle. Each half moves out to a face of the wall, and the slice that was at the
middle is repeated between them, mirrored each time, so that neither a texture nor an atlas is smeared.
All is in tiles, with the wall along X.
"""

from typing import NamedTuple

import numpy as np

from ..styles.style import Profile
from ..tiling.apertures import EAST
from .clipping import clipped
from .probing import bounds, slab, spans, spread
from .surface import TURNS, Polygon, Surface, flat
from .wall_assets import ends_of, has_back
from .weld import Triangles, weld

_MAX_SHARE = 0.9  # of a thin wall's half that a half may take, as for panels
_THINNEST = 0.002
_MOST_PAIRS = 6  # of slices in the lining
_RAYS = 200
_PAIR = 1.5  # an opening this many times as wide as a leaf of its height gets two
_MIRROR_X, _MIRROR_Y = np.diag([-1.0, 1, 1]), np.diag([1.0, -1, 1])


class Hole(NamedTuple):
    west: float
    east: float
    bottom: float
    top: float


class WallDepths(NamedTuple):
    """Of the walls beside a doorway, behind their foremost point."""

    ends: float = 0.0
    back: float = 0.0


class LeafAsset(NamedTuple):
    surface: Surface  # closed, with its hinge on the Z axis
    hinge: tuple[float, float, float]
    turns: int  # quarter turns that open it


def two_sided(doorway: Surface) -> Surface:
    """One that has only a front gets its mirror image for a back."""
    if has_back(Triangles.of(doorway)):
        return doorway
    front = doorway.moved((0, -max(doorway.points[:, 1].max(), _THINNEST), 0))
    return Triangles.joined([Triangles.of(front), Triangles.of(front.transformed(_MIRROR_Y))]).loose()


def opening_of(doorway: Surface) -> Hole | None:
    """The widest way through at knee height."""
    triangles = Triangles.of(doorway)
    low, high = bounds(triangles)
    xs, zs = spread(low[0], high[0], _RAYS), spread(low[2], high[2], _RAYS)
    knee = _RAYS // 5
    gaps = _runs(np.isinf(spans(triangles, 1, xs, zs[[knee]])[0][:, 0]))
    first, last = max(gaps, key=lambda run: run[1] - run[0], default=(0, 0))
    if last - first < _RAYS / 8:
        return None
    is_free = np.isinf(spans(triangles, 1, xs[[(first + last) // 2]], zs)[0][0])
    bottom, top = next(run for run in _runs(is_free) if run[0] <= knee < run[1])
    x, _, z = (high - low) / _RAYS
    return Hole(low[0] + first * x, low[0] + last * x, low[2] + bottom * z, low[2] + top * z)


def _runs(flags: np.ndarray) -> list[list[int]]:
    """Where each run of true values starts and stops."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


def thickened(doorway: Surface, profile: Profile, relief: WallDepths, core: int) -> Surface:
    """`doorway` has its middle at y = 0. The wall's core, in the material `core`, runs on over it."""
    edge, half = 0.5 - profile.inset, max(-ends_of(Triangles.of(doorway))[0], 0)
    room = _MAX_SHARE * (edge - profile.taper)
    recess = relief.ends * min(room / max(relief.back, _THINNEST), 1)
    squeeze = min(room / max(relief.back, _THINNEST), (room - recess) / max(half, _THINNEST), 1)
    apart, lean = edge - recess - squeeze * half, profile.taper / profile.rise

    outwards = np.array([[1, 0, 0], [0, squeeze, 0], [0, lean, 1]])
    halves = []
    for turn in TURNS[::2]:
        front = clipped(Triangles.of(doorway.transformed(turn)), (0, -1, 0), 0).loose()
        halves.append(Triangles.of(front.transformed(outwards).moved((0, -apart, 0)).transformed(turn)))
    opening = opening_of(doorway)
    lintel = min(opening.top + 2 * profile.rise / _RAYS, profile.rise) if opening else 0.75 * profile.rise
    lining = _lining(Triangles.of(doorway), 2 * apart, lintel)
    lining.points[..., 1] *= 1 - lean * np.minimum(lining.points[..., 2], profile.rise) / apart
    is_roofed = not opening or lintel < profile.rise
    cores = [_core(apart - lean * lintel, apart - profile.taper, lintel, profile.rise, core)] if is_roofed else []
    return weld(Triangles.joined([*halves, lining, *cores]))


def _lining(doorway: Triangles, length: float, lintel: float) -> Triangles:
    """Its middle slice, there and back along `length`, without the top that the core takes the place of."""
    crosses = doorway.crosses()
    is_across = np.abs(crosses[:, 1]) > 0.3 * np.linalg.norm(crosses, axis=1)
    depths = doorway.points[is_across][..., 1]
    reach = max(float(depths[depths.max(1) > 0].min(initial=length / 2)), _THINNEST)
    middle = slab(doorway.take(~is_across), 1, 0, reach)
    if lintel < doorway.points[..., 2].max():
        middle = middle.take((middle.points[..., 2].min(1) < lintel) | (middle.crosses()[:, 2] <= 1e-9))
    pairs = int(np.clip(round(length / reach / 2), 1, _MOST_PAIRS))
    there = middle.loose().transformed(np.diag([1, length / (2 * pairs * reach), 1]))
    back, step = there.transformed(_MIRROR_Y), length / pairs
    starts = -length / 2 + step * np.arange(pairs)
    copies = [each for y in starts for each in (there.moved((0, y, 0)), back.moved((0, y + step, 0)))]
    return Triangles.joined(list(map(Triangles.of, copies)))


def _core(foot: float, head: float, bottom: float, top: float, material: int) -> Triangles:
    """It reaches `foot` from the middle at its bottom, and `head` at its top."""
    polygons = [flat([(-0.5, -head, top), (0.5, -head, top), (0.5, head, top), (-0.5, head, top)], material)]
    south = [(-0.5, -foot, bottom), (0.5, -foot, bottom), (0.5, -head, top), (-0.5, -head, top)]
    for side in (1, -1):
        points = [(side * x, side * y, z) for x, y, z in south]
        polygons.append(Polygon(points, [(x + 0.5, z) for x, _, z in south], material))
    return Triangles.of(Surface.of(polygons))


def filling(leaf: Surface, side: int, opening: Hole) -> list[tuple[Surface, int]]:
    """A leaf that was not made for this opening, closed in it, or a pair; each with the side of its hinge."""
    low, high = bounds(Triangles.of(leaf))
    width, _, height = high - low
    across, up = (opening.east - opening.west) / width, (opening.top - opening.bottom) / height
    is_pair = across > _PAIR * up
    across /= 2 if is_pair else 1
    leaf = leaf.moved((-(low[0] + high[0]) / 2, 0, -low[2])).transformed(np.diag([across, min(across, up), up]))
    middle = ((opening.west + opening.east) / 2, 0, opening.bottom)
    if not is_pair:
        return [(leaf.moved(middle), side)]
    leaf = leaf.moved((side * across * width / 2, 0, 0))
    return [(leaf.moved(middle), side), (leaf.transformed(_MIRROR_X).moved(middle), -side)]


def hung(leaf: Surface, side: int, profile: Profile) -> LeafAsset:
    """It opens to the south, against its jamb, and stays in the tile if the wall is thick enough for that."""
    triangles = Triangles.of(leaf)
    low, high = bounds(triangles)
    fronts, _ = spans(triangles, 1, spread(low[0], high[0], 7), spread(low[2], high[2], 7))
    face = float(np.median(fronts[np.isfinite(fronts)])) if np.isfinite(fronts).any() else low[1]  # behind any handle
    x = float(high[0] if side == EAST else low[0])
    y = float(np.clip(high[0] - low[0] - 0.5, 0, _MAX_SHARE * (0.5 - profile.inset - profile.taper)))
    return LeafAsset(leaf.moved((-x, -face, 0)), (x, y, 0.0), side)
