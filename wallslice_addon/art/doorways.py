"""The frame and the leaves of a door in a modelled wall. They are sketched from the south, and span the tile."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from ..geometry.surface import TURNS, Surface
from ..geometry.weld import Triangles
from ..styles.style import Profile
from .courses import divided
from .design import WallDesign
from .sketch import ACCENT, DOOR, TOP, TRIM, Paint, Rect, Sketch
from .tiles import STANDING, as_surface

POST = 0.1  # its width
_HEADROOM = 2.2  # metres
_LINTEL = 0.12
_BEVEL = 0.012
_LEAF = 0.028  # its thickness
_PROUD = 0.012  # of a thin wall's frame


def opening_height(profile: Profile) -> float:
    return min(_HEADROOM / profile.size, 0.72 * profile.rise)


def lintel_top(profile: Profile) -> float:
    return opening_height(profile) + min(_LINTEL, 0.11 * profile.rise)


def frame(profile: Profile, design: WallDesign) -> Surface:
    """It lines the whole thickness of the wall, and leans with it."""
    sketch, chance, height = Sketch(), Random("frame"), opening_height(profile)
    reach, bevel = min(0.5 - profile.inset + _PROUD, 0.5), min(_BEVEL, 0.02 * profile.rise)
    levels = divided(0, height, 0.27 if design.has_stone_doorway else height, chance, 0.2)

    def add(rect: Rect, corners: tuple[float, ...] | float, recess: float = 0) -> None:
        paint = Paint(TRIM).varied(chance, 0.06 if design.has_stone_doorway else 0)
        sketch.box(rect.outline(corners), recess - reach, reach - recess, bevel, paint)

    for number, (bottom, top) in enumerate(pairwise(levels)):
        width = POST * (0.8 if number % 2 else 1)
        for left, right in ((0, width), (1 - width, 1)):
            add(Rect(left, bottom, right, top), bevel if design.has_stone_doorway else 0)
    add(Rect(0, height, 1, lintel_top(profile)), 0)
    if design.has_stone_doorway:  # corbels make an arch of it
        for side in (-1, 1):
            steps = [(0.5 - 0.7 * POST, height - 0.2 * height), (0.5 - 0.7 * POST, height), (0.5 - 2.6 * POST, height)]
            corbel = [(0.5 + side * across, up) for across, up in steps][::side]
            sketch.box(corbel, 2 * bevel - reach, reach - 2 * bevel, bevel / 2, Paint(TRIM, 0.92))
    if design.glow:
        lamp = Rect(0.3, height + 0.03 * height, 0.7, height + 0.06 * height)
        sketch.box(lamp.outline(), -reach - 1e-3, reach + 1e-3, 0, Paint(ACCENT))
    upright = sketch.triangles()
    points = upright.points.copy()
    points[..., 2] *= (1 - profile.taper * points[..., 1] / profile.rise / reach) * min(1, 0.4995 / reach)
    return _standing(replace(upright, points=points)).moved((-0.5, 0, 0))


def leaves(profile: Profile, design: WallDesign) -> list[Surface]:
    """Both stand open, towards the south."""
    height = opening_height(profile) * (0.79 if design.has_stone_doorway else 0.99)
    leaf = _standing(_leaf(Rect(0, 0.02 * height, 0.5 - POST, height), design).triangles()).transformed(TURNS[3])
    return [leaf.moved((side * (0.5 - POST - _LEAF), 0, 0)) for side in (-1, 1)]


def _leaf(rect: Rect, design: WallDesign) -> Sketch:
    sketch, chance, half = Sketch(), Random("leaf"), _LEAF / 2
    height = rect.top - rect.bottom
    if design.is_rustic:
        for left, right in pairwise(divided(rect.left, rect.right, 0.1, chance, 0.15)):
            plank = rect._replace(left=left, right=right)
            sketch.box(plank.outline(), -half, half, 0.005, Paint(DOOR).varied(chance, 0.08))
        for share in (0.2, 0.76):
            strap = Rect(
                -0.003, rect.bottom + share * height, rect.right - 0.03, rect.bottom + (share + 0.055) * height
            )
            sketch.box(strap.outline(), -1.5 * half, 1.5 * half, 0, Paint(DOOR, 0.35, -1))
    else:
        sketch.box(rect.outline(), -half, half, 0.004, Paint(DOOR))
        pane = Rect(0.09, rect.bottom + 0.55 * height, rect.right - 0.09, rect.bottom + 0.88 * height)
        sketch.box(pane.outline(), -1.2 * half, 1.2 * half, 0, Paint(TOP, 1.3))
    handle = Rect(rect.right - 0.07, rect.bottom + 0.42 * height, rect.right - 0.045, rect.bottom + 0.5 * height)
    sketch.box(handle.outline(), -1.9 * half, 1.9 * half, 0, Paint(TRIM, 1.1))
    return sketch


def _standing(triangles: Triangles) -> Surface:
    return as_surface(triangles.take(np.abs(triangles.points[..., 1]).max(1) > 0)).transformed(STANDING)
