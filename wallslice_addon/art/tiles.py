"""Sketches -> one tile of wall, floor or cap."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.clipping import clipped
from ..geometry.nine_slice import Point2
from ..geometry.surface import NORMALS, Surface
from ..geometry.weld import Triangles
from ..styles.ramps import ramp_uvs
from .sketch import PART, TONE, Paint, Sketch

STANDING = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]], float)  # from a sketch's axes to those of a south face
_FOOT = ((0, 0.2, 0.7), (0.8, 0.9, 1))  # walls darken towards the floor: heights, and shades
_ON_SIDE = 1e-6


class _Edge(NamedTuple):
    """Where a face meets the end of a panel, as (up, out)."""

    low: Point2
    high: Point2
    is_front: bool
    material: int

    def out(self, up: float) -> float:
        return self.low[1] + (self.high[1] - self.low[1]) * (up - self.low[0]) / (self.high[0] - self.low[0])


def wrapped(triangles: Triangles, axis: int) -> Triangles:
    """What reaches over one side of the tile comes back in at the other."""
    along = np.eye(3)[axis]
    copies = [replace(triangles, points=triangles.points + step * along) for step in (-1, 0, 1)]
    return clipped(clipped(Triangles.joined(copies), tuple(along), 0), tuple(-along), -1)


def as_panel(sketch: Sketch, rise: float, has_dark_foot: bool = True) -> Surface:
    """Facing south, with its backing in the plane y = 0."""
    relief = clipped(wrapped(sketch.triangles(), 0), (0, 1, 0), 0)
    relief = relief.take(relief.points[..., 1].max(1) > _ON_SIDE)
    relief.points[..., 1] = np.minimum(relief.points[..., 1], rise)
    whole = Triangles.joined([relief, _ends(relief)])
    tones = whole.attributes[TONE]
    if has_dark_foot:
        tones[..., 1] = (tones[..., 1] + 1) * np.interp(whole.points[..., 1] / min(rise, 1), *_FOOT) - 1
    return as_surface(whole).transformed(STANDING).moved((-0.5, 0, 0))


def as_floor(triangles: Triangles) -> Surface:
    return as_surface(wrapped(wrapped(triangles, 0), 1)).moved((-0.5, -0.5, 0))


def as_surface(triangles: Triangles) -> Surface:
    """With UVs at true scale, each face seen along its nearest axis, for materials that show an artist's image."""
    facing = np.abs(triangles.crosses()).argmax(1)
    others = np.array([(2, 1), (0, 2), (0, 1)])[facing]
    uvs = np.take_along_axis(triangles.points, others[:, None], 2)
    return replace(triangles, uvs=uvs).loose()


def _ends(relief: Triangles) -> Triangles:
    """Closes both ends, which show where another type of wall joins."""
    ends = Sketch()
    for paint, section in _section(relief):
        ends.face([(0, up, out) for up, out in section], paint)
        ends.face([(1, up, out) for up, out in reversed(section)], paint)
    return ends.triangles()


def _section(relief: Triangles) -> Iterator[tuple[Paint, list[Point2]]]:
    """Strips that fill whatever is solid in the end."""
    is_on_end, facing = np.abs(relief.points[..., 0]) < _ON_SIDE, relief.crosses()[:, 2]
    faces = np.flatnonzero((is_on_end.sum(1) == 2) & (np.abs(facing) > 1e-12))
    ends = relief.points[faces][is_on_end[faces]].reshape(-1, 2, 3)[..., 1:].round(6).tolist()
    edges = [
        _Edge(min(each), max(each), facing[face] > 0, int(relief.materials[face])) for each, face in zip(ends, faces)
    ]
    for bottom, top in pairwise(sorted({up for edge in edges for up, _ in (edge.low, edge.high)})):
        spanning = [edge for edge in edges if edge.low[0] <= bottom and edge.high[0] >= top]
        for front, back in _solid_between(sorted(spanning, key=lambda edge: -edge.out((bottom + top) / 2))):
            low, high = ((back.out(up) if back else min(front.out(up), 0)) for up in (bottom, top))
            yield (
                Paint(front.material, 0.9),
                [(bottom, low), (bottom, front.out(bottom)), (top, front.out(top)), (top, high)],
            )


def _solid_between(from_the_front: list[_Edge]) -> Iterator[tuple[_Edge, _Edge | None]]:
    """Parts may overlap. One that is open behind is set in the backing."""
    entered: list[_Edge] = []
    for edge in from_the_front:
        if edge.is_front:
            entered.append(edge)
        elif entered:
            front = entered.pop()
            if not entered:
                yield front, edge
    if entered:
        yield entered[0], None


def on_ramps(surface: Surface, ramped: Collection[int], keeps_parts: bool = False) -> Surface:
    """The faces of these materials get their tones as UVs. The others keep UVs at true scale."""
    tones = surface.attributes.get(TONE, np.zeros_like(surface.uvs))
    is_ramped = np.repeat(np.isin(surface.materials, list(ramped)), surface.sizes)
    dropped = {TONE} if keeps_parts else {TONE, PART}
    attributes = {attribute: values for attribute, values in surface.attributes.items() if attribute not in dropped}
    if NORMALS in attributes and not attributes[NORMALS].any():
        del attributes[NORMALS]
    return replace(surface, uvs=np.where(is_ramped[:, None], ramp_uvs(tones), surface.uvs), attributes=attributes)
