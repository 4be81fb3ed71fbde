"""The slots that heights need. Each stands on its origin, and its measure is its height."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from ..art import catalogue, overhead, steps
from ..art.design import FIRST, sunk_by
from ..art.sketch import SIDE, TOP, TRIM
from ..geometry.clipping import clipped
from ..geometry.nine_slice import Point2, corner_foot, floor_tile
from ..geometry.panels import Bender, Mass
from ..geometry.solids import prism
from ..geometry.surface import Polygon, Surface, flat
from ..geometry.weld import Triangles, weld
from ..styles.style import Profile
from ..tiling.shapes import CORNER_NAMES, Corner
from .extra import Extra
from .floor import quarter_of
from .modelled import Modeller, Variant
from .slot import Collider

STAIRS, WATER, CEILING, SEAL = "stairs", "water", "ceiling", "seal"
CEILING_EDGE = tuple(f"ceiling {name}" for name in CORNER_NAMES)  # by corner, over the ground beside a wall
BANKS = ("bank west", "bank east")  # the halves of the side of a floor, each with its face at y = 0, looking south
# North-east quarters.
FOOTINGS: dict[Corner, str] = {state: f"footing {state.name.lower()}" for state in Corner if state != Corner.FULL}
_PROUD = 0.035  # of a bank's relief, from the edge of its floor
_UNDER = 0.002  # so that its top never lies in the floor's own plane
_SEAL = (0.04, 0.3)
_DOWN = np.diag([1.0, 1, -1])


def _faces(outline: list[Point2], height: float) -> Surface:
    """Upright, along an outline that has the open side on its right."""
    polygons = []
    for start, end in ((start, end) for start, end in pairwise(outline) if start != end):
        along = np.subtract(end, start) / np.hypot(*np.subtract(end, start))
        points = [(*start, 0.0), (*end, 0.0), (*end, height), (*start, height)]
        polygons.append(Polygon(points, [(0.5 + x * along[0] + y * along[1], 0.25 + z / 4) for x, y, z in points]))
    return Surface.of(polygons)


def _concave(make: Callable[[Profile, float], Surface]) -> Callable[[Profile, float], Collider]:
    return lambda profile, measure: Collider(make(profile, measure), is_convex=False)


def _one(make: Callable[[Modeller, float], Surface]) -> Callable[[Modeller, float], list[Variant]]:
    return lambda modeller, measure: [Variant(FIRST, 1, partial(make, modeller, measure))]


def _plain_bank(profile: Profile, height: float) -> Surface:
    return _faces([(-0.25, 0), (0.25, 0)], height)


def _masonry(modeller: Modeller, height: float) -> Surface:
    """A panel of this height. Hedges and partitions stand on stone, which then has the colour of their trim."""
    style = modeller.style
    pattern = catalogue.wall_design(style.pattern).foundation or style.pattern
    panel = catalogue.panel(pattern, style.shaping._replace(rise=height), FIRST)
    if pattern == style.pattern:
        return panel
    return replace(panel, materials=np.where(np.isin(panel.materials, (SIDE, TOP)), TRIM, panel.materials))


def _modelled_bank(half: int, modeller: Modeller, height: float) -> Surface:
    panel = _masonry(modeller, height - _UNDER)
    depth, side = -panel.points[:, 1].min(), 2 * half - 1
    squeezed = panel.transformed(np.diag([1, _PROUD / depth, 1]))
    backing = _faces([(-0.5, 0), (0.5, 0)], height)
    whole = Triangles.joined(
        [Triangles.of(squeezed), Triangles.of(replace(backing, materials=backing.materials + TOP))]
    )
    return weld(clipped(whole, (side, 0, 0), 0)).moved((-0.25 * side, 0, 0))


def _plain_footing(state: Corner, profile: Profile, height: float) -> Surface:
    foot = corner_foot(state, replace(profile, taper=0.0), 0)
    outline = [(foot[0][0], 0.0), *foot, (0.0, foot[-1][1])]
    return _faces(
        {Corner.BEFORE: outline[1:], Corner.AFTER: outline[:-1], Corner.INNER: foot}.get(state, outline), height
    )


def _modelled_footing(state: Corner, modeller: Modeller, height: float) -> Surface:
    panel, style = _masonry(modeller, height), modeller.style
    profile = Profile(1.0, max(height, 0.01), style.slice, style.round, style.inset)
    return Bender(panel, profile, Mass(panel.points[:, 1].min(), 0, TOP, SIDE)).quarter(state)


def _plain_stairs(profile: Profile, rise: float) -> Surface:
    count, polygons = steps.step_count(profile, rise), []
    for number in range(count):
        south, north, low, high = (
            number / count - 0.5,
            (number + 1) / count - 0.5,
            rise * number / count,
            rise * (number + 1) / count,
        )
        polygons.append(flat([(-0.5, south, high), (0.5, south, high), (0.5, north, high), (-0.5, north, high)]))
        uprights = [
            [(-0.5, south, low), (0.5, south, low), (0.5, south, high), (-0.5, south, high)],
            [(0.5, south, 0.0), (0.5, north, 0.0), (0.5, north, high), (0.5, south, high)],
            [(-0.5, north, 0.0), (-0.5, south, 0.0), (-0.5, south, high), (-0.5, north, high)],
        ]
        polygons += [Polygon(points, [(0.5, 0.5)] * 4, 1) for points in uprights]
    return Surface.of(polygons)


def _ramp(profile: Profile, rise: float) -> Collider:
    (sw, se, ne, nw) = ((-0.5, -0.5, 0.0), (0.5, -0.5, 0.0), (0.5, 0.5, 0.0), (-0.5, 0.5, 0.0))
    east, west = (0.5, 0.5, rise), (-0.5, 0.5, rise)
    faces = [[sw, se, east, west], [se, ne, east], [nw, sw, west], [ne, nw, west, east], [nw, ne, se, sw]]
    return Collider(Surface.of([Polygon(face, [(0, 0)] * len(face)) for face in faces]))


def _seal(profile: Profile, rise: float) -> Surface:
    """From the core of one wall to that of the other, to its south."""
    across, along = _SEAL
    return prism([(-across, -along), (across, -along), (across, along), (-across, along)], 0, rise - _UNDER)


def _water(profile: Profile, measure: float) -> Surface:
    return Surface.of([floor_tile()]).scaled(0.5)


def _plain_ceiling(corner: int | None, profile: Profile, measure: float) -> Surface:
    whole = Surface.of([floor_tile()]).transformed(_DOWN).moved((0, 0, -_UNDER))
    return whole if corner is None else quarter_of(whole, corner)


def _modelled_ceiling(corner: int | None, modeller: Modeller, measure: float) -> Surface:
    style = modeller.style
    sunk = sunk_by(catalogue.wall_design(style.pattern).sunk, style.rise) + _UNDER
    whole = overhead.ceiling(style.pattern, style.shaping._replace(rise=1.0)).transformed(_DOWN).moved((0, 0, -sunk))
    return weld(Triangles.of(whole)) if corner is None else quarter_of(whole, corner)


def _ceiling(corner: int | None) -> Extra:
    plain = partial(_plain_ceiling, corner)
    return Extra(("top",), plain, _one(partial(_modelled_ceiling, corner)), is_overhead=True)


def _footing(state: Corner) -> Extra:
    plain = partial(_plain_footing, state)
    return Extra(("side",), plain, _one(partial(_modelled_footing, state)), _concave(plain))


TERRAIN = {
    STAIRS: Extra(
        ("top", "side"), _plain_stairs, _one(lambda modeller, rise: steps.flight(modeller.style, rise)), _ramp
    ),
    SEAL: Extra(("top",), _seal, _one(lambda modeller, rise: _seal(modeller.style, rise))),
    WATER: Extra(("water",), _water),
    CEILING: _ceiling(None),
    **{name: _ceiling(corner) for corner, name in enumerate(CEILING_EDGE)},
    **{
        name: Extra(("side",), _plain_bank, _one(partial(_modelled_bank, half)), _concave(_plain_bank))
        for half, name in enumerate(BANKS)
    },
    **{name: _footing(state) for state, name in FOOTINGS.items()},
}
