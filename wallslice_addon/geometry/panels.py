"""Bends one straight wall round every shape of wall.

A panel is one tile's length of wall face. Its points are (u along the wall from 0 to 1, depth behind its
frontmost point, z). It is bent and never capped, so its UVs, colours and trims run on round each corner.
Its relief goes inwards from the plain wall's outline, so the gaps and collision do not depend on it. A plain
core behind it keeps daylight out. As in `nine_slice`, each corner is written as the north-east one and turned.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.remembering import remembered
from ..styles.style import Profile
from ..tiling.shapes import Corner, Shape
from .clipping import clipped
from .nine_slice import Point2, chain_of, loop_of
from .surface import NORMALS, TURNS, Attribute, Polygon, Surface, flat
from .weld import Triangles, weld

_MAX_SHARE = 0.9  # of a thin wall's half that the relief may take
_LEAST_DEPTH = 0.004  # of the core, which would otherwise flicker through a flat wall
_SNAP = 1e-4
_STRAIGHT = (Corner.BEFORE, Corner.AFTER)  # two corners that have a straight face between them
_MITRE = math.tan(math.pi / 8)  # how far a straight cut's ends move along the sides, for each unit of depth


class _Stretch(NamedTuple):
    """A straight part of an outline, the same part of the core's, and the length of panel that it takes."""

    outer: np.ndarray
    inner: np.ndarray
    start: float
    end: float
    is_in_corner: bool = False


class Mass(NamedTuple):
    """What stands behind the panels of a kit."""

    front: float  # the y of the foremost point of any of them
    back: float
    top: int  # materials
    side: int  # of its faces in the tile's sides
    sunk: float = 0.0  # below the top of the wall
    cap: Surface | None = None  # relief on its top, for a whole tile
    paint: Mapping[Attribute, tuple[float, ...]] = {}  # of the faces that have the top's material


class Bender:
    """Makes the walls of one panel and one profile."""

    def __init__(self, wall: Surface, profile: Profile, mass: Mass, uncut: "Bender | None" = None) -> None:
        """`wall` is the front half of a wall that faces south and spans a tile, in tiles.

        `uncut` differs only in its slice, and supplies the quarters that have no cut.
        """
        self._profile, self._mass, self._uncut = profile, mass, uncut
        self._edge, self._top = 0.5 - profile.inset, profile.rise - mass.sunk
        modelled = max(mass.back - mass.front, _LEAST_DEPTH)
        self._relief = min(modelled, _MAX_SHARE * (self._edge - profile.taper))
        self._depth = self._relief + profile.taper
        lean = np.array([[1, 0, 0], [0, self._relief / modelled, 0], [0, profile.taper / self._top, 1]])
        art = Triangles.of(wall.moved((0.5, -mass.front, 0)).transformed(lean))
        depths = art.points[..., 1]
        depths -= profile.taper * np.maximum(art.points[..., 2] / self._top - 1, 0)  # above the mass it is upright
        np.minimum(depths, self._edge - _LEAST_DEPTH, out=depths)
        self._deepest = max(depths.max(), self._depth)  # a crest may lie over the mass
        self._closed = Triangles.joined([art, self._core()])
        along = self._closed.points[..., 0]
        self._open = self._closed.take((along.max(1) > _SNAP) & (along.min(1) < 1 - _SNAP))

    def wall(self, shape: Shape) -> Surface:
        parts = []
        for turns, corner in enumerate(shape):
            maker = self if corner == Corner.CUT else self._uncut or self
            is_straight = _STRAIGHT in ((corner, shape[(turns + 1) % 4]), (shape[turns - 1], corner))
            parts += maker._turned(corner, turns, is_straight)
        return weld(Triangles.joined(parts))

    @remembered
    def _turned(self, corner: Corner, turns: int, is_straight: bool) -> list[Triangles]:
        """One quarter of a wall, in its place."""
        quarter = []
        if not is_straight:
            quarter.append(self._face(corner))
        elif corner == _STRAIGHT[0]:  # the face of both in one piece, which spares a cut through each stone
            quarter.append(self._straight())
        quarter.append(self._top_of(corner))
        if self._mass.cap:
            quarter.append(self._cap(self._mass.cap.transformed(TURNS[-turns]), corner))
        return [Triangles.of(each.transformed(TURNS[turns])) for each in quarter]

    def quarter(self, corner: Corner) -> Surface:
        """The north-east one, without the mass."""
        return weld(Triangles.of(self._face(corner)))

    def _core(self) -> Triangles:
        points = [
            (0.0, self._relief, 0.0),
            (1.0, self._relief, 0.0),
            (1.0, self._depth, self._top),
            (0.0, self._depth, self._top),
        ]
        return self._painted([Polygon(points, [(u, z) for u, _, z in points], self._mass.top)])

    def _painted(self, polygons: list[Polygon]) -> Triangles:
        triangles = Triangles.of(Surface.of(polygons))
        is_top = np.repeat(triangles.materials == self._mass.top, 3).reshape(-1, 3, 1)
        paint = {name: np.where(is_top, value, name.neutral) for name, value in self._mass.paint.items()}
        return replace(triangles, attributes=paint)

    @remembered
    def _straight(self) -> Surface:
        return self._bent(self._closed, _north(self._edge, self._edge - self._depth, until=-0.5)).loose()

    @remembered
    def _face(self, corner: Corner) -> Surface:
        return Triangles.joined([*self._faces(corner), Triangles.of(Surface.of([]))]).loose()

    @remembered
    def _top_of(self, corner: Corner) -> Surface:
        return self._painted(list(self._core_top(corner))).loose()

    def _cap(self, whole: Surface, corner: Corner) -> Surface:
        """Its north-east quarter. Where the mass ends, the relief is drawn down into it."""
        quarter = clipped(clipped(Triangles.of(whole), (1, 0, 0), 0), (0, 1, 0), 0)
        edges = [
            (np.array(start), np.array(end))
            for start, end in pairwise(self._outline(corner, self._depth))
            if math.dist(start, end) > _SNAP and not _is_in_side(start, end)
        ]
        if corner == Corner.INNER:
            core = self._edge - self._depth
            beside = clipped(clipped(quarter, (0, 1, 0), core), (-1, 0, 0), -core)
            quarter = Triangles.joined([clipped(quarter, (0, -1, 0), -core), beside])
        for start, end in edges:
            along = (end - start) / math.dist(start, end)
            inwards = (-along[1], along[0], 0)
            if corner != Corner.INNER:
                quarter = clipped(quarter, inwards, start @ inwards[:2])
            from_start = quarter.points[..., :2] - start
            nearest = np.clip(from_start @ along, 0, math.dist(start, end))[..., None] * along
            quarter.points[np.linalg.norm(from_start - nearest, axis=2) < _SNAP, 2] -= self._mass.sunk
        return quarter.loose().moved((0, 0, self._top))

    def _faces(self, corner: Corner) -> Iterator[Triangles]:
        """Where a face meets a neighbour's, it keeps the panel's end, which an opening shows."""
        edge, core = self._edge, self._edge - self._depth
        if corner == Corner.BEFORE:
            yield self._bent(self._closed, _north(edge, core, until=0))
        elif corner == Corner.AFTER:
            yield self._bent(self._closed, _east(edge, core, since=0))
        elif corner == Corner.INNER:  # both run on to the mitre
            yield clipped(self._bent(self._closed, _north(edge, core, until=edge - self._deepest)), (1, -1, 0), 0)
            yield clipped(self._bent(self._closed, _east(edge, core, since=edge - self._deepest)), (-1, 1, 0), 0)
        elif corner != Corner.FULL:
            yield from self._round_the_corner(corner)

    def _round_the_corner(self, corner: Corner) -> Iterator[Triangles]:
        """From the middle of one panel to the middle of the next, by length."""
        outer, inner = (np.array(self._outline(corner, depth)) for depth in (0, self._depth))
        lengths = np.cumsum([0, *np.linalg.norm(np.diff(outer, axis=0), axis=1)])
        for number, (start, end) in enumerate(pairwise(0.5 + lengths / lengths[-1])):
            for copy in (0, 1):
                if min(end, copy + 1) - max(start, copy) > _SNAP:
                    ends = slice(number, number + 2)
                    yield self._bent(self._open, _Stretch(outer[ends], inner[ends], start - copy, end - copy, True))

    def _outline(self, corner: Corner, depth: float) -> list[Point2]:
        """Of the quarter at this depth, anticlockwise from the east to the north."""
        edge = self._edge - depth
        loop = loop_of(self._profile) - (0 if self._profile.round else _MITRE * depth)
        chain = chain_of(corner, edge, min(max(loop, 0), edge), self._profile.round)
        chain = chain if corner == Corner.CUT else chain[1:-1]
        return [(chain[0][0], 0.0), *chain, (0.0, chain[-1][1])]

    def _bent(self, panel: Triangles, stretch: _Stretch) -> Triangles:
        part = clipped(clipped(panel, (1, 0, 0), stretch.start), (-1, 0, 0), -stretch.end)
        along = ((part.points[..., 0] - stretch.start) / (stretch.end - stretch.start))[..., None]
        outer, inner = (ends[0] + along * (ends[1] - ends[0]) for ends in (stretch.outer, stretch.inner))
        level = outer + (inner - outer) * part.points[..., 1:2] / self._depth
        if stretch.is_in_corner:  # over the mass it draws in to the middle, or a short cut would turn inside out
            beyond = (part.points[..., 1:2] - self._depth) / (self._edge - self._depth)
            level = np.where(beyond > 0, inner * (1 - beyond), level)
        attributes = dict(part.attributes)
        if NORMALS in attributes:
            x, y = (stretch.outer[1] - stretch.outer[0]) / math.dist(*stretch.outer)
            attributes[NORMALS] = attributes[NORMALS] @ np.array([[x, y, 0], [-y, x, 0], [0, 0, 1]])
        return replace(part, points=np.concatenate([level, part.points[..., 2:]], 2), attributes=attributes)

    def _core_top(self, corner: Corner) -> Iterator[Polygon]:
        """With the core's faces in the tile's sides, which a joined wall hides."""
        feet = [(x, y, 0.0) for x, y in self._outline(corner, self._relief)]
        heads = [(x, y, self._top) for x, y in self._outline(corner, self._depth)]
        for (foot, next_foot), (head, next_head) in zip(pairwise(feet), pairwise(heads)):
            yield flat([(0.0, 0.0, self._top), head, next_head], self._mass.top)
            if _is_in_side(head, next_head):
                points = [foot, next_foot, next_head, head]
                yield Polygon(points, [(x + y, z) for x, y, z in points], self._mass.side)


def _is_in_side(start: Sequence[float], end: Sequence[float]) -> bool:
    return any(start[axis] == end[axis] == 0.5 for axis in (0, 1))


def _north(edge: float, core: float, until: float) -> _Stretch:
    """The north face, from the tile's east side."""
    return _Stretch(np.array([(0.5, edge), (until, edge)]), np.array([(0.5, core), (until, core)]), 0, 0.5 - until)


def _east(edge: float, core: float, since: float) -> _Stretch:
    """The east face, up to the tile's north side."""
    return _Stretch(np.array([(edge, since), (edge, 0.5)]), np.array([(core, since), (core, 0.5)]), 0.5 + since, 1)
