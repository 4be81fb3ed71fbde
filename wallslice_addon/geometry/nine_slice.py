"""The one generator of walls: a shape and a profile in, polygons out.

Four edge loops cut a wall into 3x3 parts. The centre is constant, an edge part depends on one
neighbour, and a corner part on three. Each corner is written once, as the north-east one, and
turned. Its outline is a chain of posts, each with a foot and a head; a side is the face between
two posts. Where loops coincide their points are equal, and the faces between them drop out.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..styles.style import Profile
from ..tiling.shapes import Corner, Shape
from .surface import Point, Polygon, Surface, flat

MATERIALS = ("top", "side", "cut")
TOP, SIDE, CUT = range(len(MATERIALS))
# Shaded flat: smooth shading would make one sample noisy, and a corner's look depend on the next one.
ARC_SEGMENTS = 8
# Loops closer than this to each other or to an edge would leave slivers, so they merge. In tiles.
_THINNEST = 5e-4
Point2 = tuple[float, float]


class Mapped(NamedTuple):
    """How UVs differ from the usual, in which one unit is one tile, to suit a generated texture."""

    whole_height: bool = False  # a side's run from 0 at its foot to 1 at its top
    outlined: bool = False  # a top's border follows the cuts


class Post(NamedTuple):
    foot: Point
    head: Point


def chain_of(corner: Corner, edge: float, loop: float, is_round: bool) -> list[Point2]:
    """The outline of the north-east part at one height, anticlockwise from loop to loop."""
    if corner == Corner.CUT:
        steps = ARC_SEGMENTS if is_round else 1
        angles = (math.pi / 2 * step / steps for step in range(steps + 1))
        return [(loop + (edge - loop) * math.cos(a), loop + (edge - loop) * math.sin(a)) for a in angles]
    return {
        Corner.SQUARE: [(edge, loop), (edge, edge), (loop, edge)],
        Corner.BEFORE: [(0.5, loop), (0.5, edge), (loop, edge)],
        Corner.AFTER: [(edge, loop), (edge, 0.5), (loop, 0.5)],
        Corner.INNER: [(0.5, loop), (0.5, edge), (edge, edge), (edge, 0.5), (loop, 0.5)],
        Corner.FULL: [(0.5, loop), (0.5, 0.5), (loop, 0.5)],
    }[corner]


def _place(x: float, y: float, z: float, turns: int) -> Point:
    for _ in range(turns):
        x, y = -y, x
    return round(x, 6) + 0.0, round(y, 6) + 0.0, z


def _thinnest(profile: Profile) -> float:
    return _THINNEST * (2 * ARC_SEGMENTS if profile.round else 1)  # an arc's first step is a small part of it


def loop_of(profile: Profile) -> float:
    """How far the edge loops are from the middle, on the floor."""
    foot = 0.5 - profile.inset
    nearest_end = min((0.0, foot), key=lambda end: abs(end - profile.cut))
    return foot - (nearest_end if abs(nearest_end - profile.cut) < _thinnest(profile) else profile.cut)


@lru_cache(256)
def _part(corner: Corner, profile: Profile, turns: int) -> tuple[Post, list[Post]]:
    """Where the loops of a corner part cross, and its outline."""
    foot, head = 0.5 - profile.inset, 0.5 - profile.inset - profile.taper
    low = loop_of(profile)
    high = head if head - low < _thinnest(profile) else low
    feet, heads = chain_of(corner, foot, low, profile.round), chain_of(corner, head, high, profile.round)
    posts = [
        Post(_place(*f, 0.0, turns), _place(*h, profile.rise, turns))
        for f, h in zip([(low, low), *feet], [(high, high), *heads])
    ]
    return posts[0], posts[1:]


def _without_loops(corner: Corner, profile: Profile, turns: int) -> list[Post]:
    chain = _part(corner, profile, turns)[1]
    return chain if corner == Corner.CUT else chain[1:-1]


def _distinct(points: Sequence[Point]) -> list[Point]:
    return [point for point, following in zip(points, [*points[1:], points[0]]) if point != following]


def _area(points: Sequence[Point]) -> float:
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in pairwise([*points, *points[:1]])) / 2


def _side(start: Post, end: Post, material: int, arc_step: float | None, mapped: Mapped) -> Iterator[Polygon]:
    """The face between two posts. Its UVs are true lengths: along the wall, and down from the top."""
    points = _distinct([start.foot, end.foot, end.head, start.head])
    if len(points) < 3:
        return
    a, b = (start.foot, end.foot) if start.foot != end.foot else (start.head, end.head)
    length = math.dist(a, b)
    tx, ty = (b[0] - a[0]) / length, (b[1] - a[1]) / length
    lean = (start.foot[0] - start.head[0]) * ty - (start.foot[1] - start.head[1]) * tx
    slant = 1 if mapped.whole_height else math.hypot(start.head[2], lean)
    shift = 0.5 if arc_step is None else 0.5 + arc_step * length - (a[0] * tx + a[1] * ty)
    uvs = [(x * tx + y * ty + shift, 1.0 if z else 1 - slant) for x, y, z in points]
    yield Polygon(points, uvs, material)


def _sides(shape: Shape, chains: list[list[Post]], mapped: Mapped) -> Iterator[Polygon]:
    for corner, chain, following in zip(shape, chains, [*chains[1:], chains[0]]):
        is_arc = corner == Corner.CUT and len(chain) > 2
        for step, (start, end) in enumerate(pairwise(chain)):
            material = CUT if corner == Corner.CUT else SIDE
            yield from _side(start, end, material, step - ARC_SEGMENTS / 2 if is_arc else None, mapped)
        yield from _side(chain[-1], following[0], SIDE, None, mapped)


def _fan(hub: Point, rim: Sequence[Point]) -> Iterator[Polygon]:
    """Triangles of a top. The edge of the texture lies along the rim in each."""
    for a, b in pairwise(rim):
        if abs(_area([hub, a, b])) > 1e-12:
            length = math.dist(a, b)
            tx, ty = (b[0] - a[0]) / length, (b[1] - a[1]) / length
            middle = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
            steps = [(x - middle[0], y - middle[1]) for x, y, _ in (hub, a, b)]
            uvs = [(0.5 + (x * tx + y * ty) / 2, y * tx - x * ty) for x, y in steps]
            yield Polygon([hub, a, b], uvs, TOP)


@lru_cache(64)
def piece(shape: Shape, profile: Profile, mapped: Mapped = Mapped()) -> Surface:
    """A closed wall with its four edge loops."""
    hubs, chains = zip(*(_part(corner, profile, turns) for turns, corner in enumerate(shape)))
    parts, fans = [list(hubs)], {}
    for turns in range(4):
        following = (turns + 1) % 4
        if mapped.outlined and shape[turns] == Corner.CUT:
            fans[len(parts)] = list(_fan(hubs[turns].head, [post.head for post in chains[turns]]))
        parts += [
            [hubs[turns], *chains[turns]],
            [hubs[turns], chains[turns][-1], chains[following][0], hubs[following]],
        ]
    caps = [_distinct([post.head for post in part]) for number, part in enumerate(parts) if number not in fans]
    bottoms = [_distinct([post.foot for post in reversed(part)]) for part in parts]
    level = [flat(points, TOP) for points in caps + bottoms if abs(_area(points)) > 1e-12]
    return Surface.of([*level, *(each for fan in fans.values() for each in fan), *_sides(shape, list(chains), mapped)])


def shell(shape: Shape, profile: Profile, mapped: Mapped = Mapped()) -> list[Polygon]:
    """The same wall in the fewest convex faces: no loops and no bottom."""
    chains = [_without_loops(corner, profile, turns) for turns, corner in enumerate(shape)]
    rim = _distinct([post.head for chain in chains for post in chain])
    if mapped.outlined and Corner.CUT in shape and profile.cut:
        return [*_outlined(shape, chains, profile.rise), *_sides(shape, chains, mapped)]
    if Corner.INNER in shape and profile.tapered:
        caps = [[(0.0, 0.0, profile.rise), a, b] for a, b in pairwise([*rim, rim[0]])]
    else:
        caps = [rim]
    return [*(flat(cap, TOP) for cap in caps), *_sides(shape, chains, mapped)]


def _outlined(shape: Shape, chains: list[list[Post]], rise: float) -> Iterator[Polygon]:
    middle = (0.0, 0.0, rise)
    for corner, chain, following in zip(shape, chains, [*chains[1:], chains[0]]):
        rim = [post.head for post in chain]
        if corner == Corner.CUT:
            yield from _fan(middle, rim)
        straight = [*rim[-1 if corner == Corner.CUT else 0 :], following[0].head]
        yield from (flat([middle, a, b], TOP) for a, b in pairwise(straight) if _area([middle, a, b]) > 1e-12)


def corner_foot(corner: Corner, profile: Profile, turns: int) -> list[Point2]:
    """The outline of one corner on the floor, anticlockwise."""
    return [post.foot[:2] for post in _without_loops(corner, profile, turns)]


def footprint(shape: Shape, profile: Profile) -> list[Point2]:
    points = (point for turns, corner in enumerate(shape) for point in corner_foot(corner, profile, turns))
    return list(dict.fromkeys(points))


@lru_cache(64)
def ground(corner: Corner, profile: Profile, turns: int) -> list[Polygon]:
    """Triangles over exactly the part of one quarter of the tile that the wall leaves bare."""
    feet = [post.foot for post in _part(corner, profile, 0)[1]]
    outline = [(0.5, 0.0, 0.0), (feet[0][0], 0.0, 0.0), *feet, (0.0, feet[-1][1], 0.0), (0.0, 0.5, 0.0)]
    fan = [[(0.5, 0.5, 0.0), b, a] for a, b in pairwise(outline)]
    return [flat([_place(*p, turns) for p in points]) for points in fan if _area(points) > 1e-12]


def ground_quarter(turns: int) -> list[Polygon]:
    """A whole quarter of the tile, for walls whose outline we do not know."""
    return [flat([_place(x, y, 0.0, turns) for x, y in ((0, 0), (0.5, 0), (0.5, 0.5), (0, 0.5))])]


def floor_tile() -> Polygon:
    return flat([_place(0.5, 0.5, 0.0, turns) for turns in range(4)])
