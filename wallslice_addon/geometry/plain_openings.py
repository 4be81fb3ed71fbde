"""Doorways, windows and leaves without art: what plain kits show, and what collides. The wall runs along X."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from ..styles.style import Profile
from ..tiling.apertures import Aperture
from ..tiling.shapes import Corner
from . import nine_slice
from .clipping import clipped
from .nine_slice import SIDE, Mapped, Point2
from .solids import prism
from .surface import Point, Polygon, Surface
from .weld import Triangles, weld

FRAME = len(nine_slice.MATERIALS)  # its material
RIDGE: Final = (Corner.BEFORE, Corner.AFTER, Corner.BEFORE, Corner.AFTER)
_FRAME_WIDTH, _FRAME_DEPTH, _BAR = 0.05, 0.07, 0.012
_LEAF_GAP = 0.004
_GATE = (0.06, 0.8)  # its bottom and top, as shares of the gateway's height


def pierced(wall: Triangles, hole: Sequence[Point2]) -> Triangles:
    """Without what lies below the floor, or in a convex hole right through it. That is (x, z), anticlockwise."""
    inside, kept = clipped(wall, (0, 0, 1), 0), []
    if not hole:
        return inside
    sides = np.roll(hole, -1, 0) - hole
    outwards = np.stack([sides[:, 1], np.zeros(len(sides)), -sides[:, 0]], 1) / np.linalg.norm(sides, axis=1)[:, None]
    offsets = (outwards[:, ::2] * hole).sum(1)
    for normal, offset in zip(outwards, offsets):
        is_clear = (inside.points @ outwards.T > offsets).all(1).any(1)  # so it need not be cut
        near = inside.take(~is_clear)
        kept += [inside.take(is_clear), clipped(near, tuple(normal), offset)]
        inside = clipped(near, tuple(-normal), -offset)
    return Triangles.joined(kept)


def in_a_row(wall: Sequence[Surface], cells: int, lift: float) -> Triangles:
    """The parts of one tile of wall, repeated, and measured from a floor at the height `lift`."""
    steps = [(cell - (cells - 1) / 2, 0.0, -lift) for cell in range(cells)]
    return Triangles.joined([Triangles.of(part.moved(step)) for step in steps for part in wall])


def half_thickness(profile: Profile, height: float) -> float:
    """Of a wall, at this height above the level's ground."""
    return 0.5 - profile.inset - profile.taper * min(max(height / profile.rise, 0), 1)


def pierced_wall(profile: Profile, aperture: Aperture, cells: int, lift: float, mapped: Mapped) -> Surface:
    shell = nine_slice.shell(RIDGE if profile.tapered else (Corner.SQUARE,) * 4, profile, mapped)
    wall, foot = [Surface.of(shell)], 0.5 - profile.inset
    if lift < 0:
        wall.append(_box((-0.5, -foot, lift), (0.5, foot, 0), SIDE, is_lidded=False))
    x, bottom, top = aperture.width / 2, aperture.bottom, aperture.top * (2 if aperture.is_gateway else 1)
    row = in_a_row(wall, cells, lift)
    is_between = (np.ptp(row.points[..., 0], axis=1) < 1e-6) & (np.abs(row.points[:, 0, 0]) < cells / 2 - 1e-6)
    around = pierced(row.take(~is_between), [(x, bottom), (x, top), (-x, top), (-x, bottom)])
    parts = [_reveals(profile, aperture, lift), *(_bars(aperture) if aperture.bottom else _frame(profile, aperture))]
    return weld(Triangles.joined([around, *map(Triangles.of, parts)]))


def _reveals(profile: Profile, aperture: Aperture, lift: float) -> Surface:
    """The faces that line the opening."""
    x, bottom, top = aperture.width / 2, aperture.bottom, min(aperture.top, profile.rise - lift)
    if top <= bottom:
        return Surface.of([])
    heights = [bottom, *([-lift] if bottom < -lift < top else []), top]
    # Round the opening, anticlockwise from the top left.
    ring = [*((-x, z) for z in reversed(heights)), *((x, z) for z in heights)]
    polygons = []
    for (x0, z0), (x1, z1) in zip(ring, [*ring[1:], ring[0]]):
        if z0 == z1 and (z0 == 0 or (z0 == top and aperture.is_gateway)):
            continue
        y0, y1 = half_thickness(profile, z0 + lift), half_thickness(profile, z1 + lift)
        points = [(x0, -y0, z0), (x1, -y1, z1), (x1, y1, z1), (x0, y0, z0)]
        uvs = [(y + 0.5, 0.5 + across / 4 / x if z0 == z1 else 0.2 + 0.6 * z / top) for across, y, z in points]
        polygons.append(Polygon(points, uvs, SIDE))
    return Surface.of(polygons)


def _frame(profile: Profile, aperture: Aperture) -> list[Surface]:
    """A post for each jamb and a head, where the leaves hang. They stand only a little into the opening."""
    x, y, top = aperture.width / 2 - _LEAF_GAP, aperture.hinges[0].y, aperture.top - _LEAF_GAP
    south, north = y - _FRAME_DEPTH, y + _FRAME_DEPTH
    posts = [_box((left, south, 0), (left + _FRAME_WIDTH, north, top), FRAME) for left in (-x - _FRAME_WIDTH, x)]
    return posts if aperture.is_gateway else [*posts, _box((-x, south, top), (x, north, top + _FRAME_WIDTH), FRAME)]


def _bars(aperture: Aperture) -> list[Surface]:
    x, middle = aperture.width / 2, (aperture.bottom + aperture.top) / 2
    bar = min(_BAR, (aperture.top - aperture.bottom) / 8)
    upright = _box((-_BAR, -2 * _BAR, aperture.bottom), (_BAR, 2 * _BAR, aperture.top), FRAME)
    return [upright, _box((-x, -_BAR, middle - bar), (x, _BAR, middle + bar), FRAME)]


def leaf_heights(aperture: Aperture) -> tuple[float, float]:
    if aperture.is_gateway:
        return _GATE[0] * aperture.top, _GATE[1] * aperture.top
    return 0.012 * aperture.top, 0.995 * aperture.top


def leaf(aperture: Aperture) -> Surface:
    """Shut, with its hinge on the Z axis in the west."""
    half, (bottom, top) = aperture.leaf_thickness / 2, leaf_heights(aperture)
    return _box((0, -half, bottom), (0.99 * aperture.leaf_width, half, top), 0)


def pane(aperture: Aperture) -> Surface:
    x = aperture.width / 2
    return _box((-x, -_LEAF_GAP, aperture.bottom), (x, _LEAF_GAP, aperture.top), 0)


def solids(profile: Profile, aperture: Aperture, cells: int) -> list[Surface]:
    """Upright boxes for the wall beside and above a door. A window is solid."""
    end, y, x = cells / 2, 0.5 - profile.inset, aperture.width / 2
    spans = [(-end, -x, 0.0), (x, end, 0.0), *([] if aperture.is_gateway else [(-x, x, aperture.top)])]
    return [
        prism([(west, -y), (east, -y), (east, y), (west, y)], bottom, aperture.wall)
        for west, east, bottom in ([(-end, end, 0.0)] if aperture.bottom else spans)
        if east - west > 1e-3
    ]


def box_round(surface: Surface) -> Surface:
    points = surface.points if len(surface.points) else np.zeros((1, 3))
    (west, south, low), (east, north, high) = points.min(0).tolist(), (points.max(0) + 1e-4).tolist()
    return prism([(west, south), (east, south), (east, north), (west, north)], low, high)


def _box(low: Point, high: Point, material: int, is_lidded: bool = True) -> Surface:
    faces = []
    for axis in range(3 if is_lidded else 2):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        for end in (0, 1):
            picks = [{axis: end, u: i, v: j} for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))][:: 1 if end else -1]
            points = [((low, high)[p[0]][0], (low, high)[p[1]][1], (low, high)[p[2]][2]) for p in picks]
            uvs = [
                (x + 0.5, y + 0.5) if axis == 2 else (0.5 + (x if axis else y), 0.25 + (z - low[2]) / 4)
                for x, y, z in points
            ]
            faces.append(Polygon(points, uvs, material))
    return Surface.of(faces)
