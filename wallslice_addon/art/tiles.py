"""Sketches -> one tile of wall, floor or cap."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..geometry.clipping import clipped
from ..geometry.surface import NORMALS, Surface
from ..geometry.weld import Triangles
from ..styles.ramps import ramp_uvs
from .sketch import TONE, Paint, Sketch

STANDING = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]], float)  # from a sketch's axes to those of a south face
_FOOT = ((0, 0.2, 0.7), (0.8, 0.9, 1))  # walls darken towards the floor: heights, and shades
_ON_SIDE = 1e-6


def wrapped(triangles: Triangles, axis: int) -> Triangles:
    """What reaches over one side of the tile comes back in at the other."""
    along = np.eye(3)[axis]
    copies = [replace(triangles, points=triangles.points + step * along) for step in (-1, 0, 1)]
    return clipped(clipped(Triangles.joined(copies), tuple(along), 0), tuple(-along), -1)


def as_panel(sketch: Sketch, rise: float) -> Surface:
    """Facing south, with its backing in the plane y = 0."""
    relief = clipped(wrapped(sketch.triangles(), 0), (0, 1, 0), 0)
    relief = relief.take(relief.points[..., 1].max(1) > _ON_SIDE)
    relief.points[..., 1] = np.minimum(relief.points[..., 1], rise)
    whole = Triangles.joined([relief, _ends(relief)])
    tones = whole.attributes[TONE]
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


def _section(relief: Triangles) -> Iterator[tuple[Paint, list[tuple[float, float]]]]:
    """Strips that fill the end, each from the backing to whatever is foremost at that height."""
    is_on_end = np.abs(relief.points[..., 0]) < _ON_SIDE
    faces = np.flatnonzero((is_on_end.sum(1) == 2) & (relief.crosses()[:, 2] > 1e-12))
    edges = relief.points[faces][is_on_end[faces]].reshape(-1, 2, 3)[..., 1:].round(6)
    edges = np.take_along_axis(edges, edges[..., :1].argsort(1), 1)
    (lows, low_outs), (highs, high_outs) = edges.transpose(1, 2, 0)
    for bottom, top in pairwise(np.unique(edges[..., 0]).tolist()):
        spanning = np.flatnonzero((lows <= bottom) & (highs >= top))
        if len(spanning):
            shares = (np.array([[bottom], [top]]) - lows[spanning]) / (highs - lows)[spanning]
            outs = low_outs[spanning] + shares * (high_outs - low_outs)[spanning]
            foremost = outs.sum(0).argmax()
            section = [(bottom, 0), (bottom, outs[0, foremost]), (top, outs[1, foremost]), (top, 0)]
            yield Paint(int(relief.materials[faces[spanning[foremost]]]), 0.9), section


def on_ramps(surface: Surface, ramped: Collection[int]) -> Surface:
    """The faces of these materials get their tones as UVs. The others keep UVs at true scale."""
    tones = surface.attributes.get(TONE, np.zeros_like(surface.uvs))
    is_ramped = np.repeat(np.isin(surface.materials, list(ramped)), surface.sizes)
    attributes = {attribute: values for attribute, values in surface.attributes.items() if attribute != TONE}
    if NORMALS in attributes and not attributes[NORMALS].any():
        del attributes[NORMALS]
    return replace(surface, uvs=np.where(is_ramped[:, None], ramp_uvs(tones), surface.uvs), attributes=attributes)
