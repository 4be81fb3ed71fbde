"""The frame and the leaves of a door in a modelled wall. They are sketched from the south, and span the tile."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from ..geometry.surface import Surface
from ..geometry.weld import Triangles
from ..styles.style import Profile
from .courses import divided
from .design import WallDesign
from .sketch import ACCENT, DOOR, TOP, TRIM, Paint, Rect, Sketch
from .tiles import STANDING, as_surface

POST = 0.1  # its width
_HEADROOM, _LOWEST_ROOFED = 2.2, 2.4  # metres
_LINTEL = 0.12
_JAMB_STONE, _PALING = 0.27, 0.115
_BEVEL = 0.012
_LEAF = 0.028  # its thickness
_AJAR = np.radians(72)
_PROUD = 0.012  # of a thin wall's frame


def is_gateway(profile: Profile) -> bool:
    """A wall too low to walk under is left open to the sky, so the way through also shows from above."""
    return profile.height < _LOWEST_ROOFED


def opening_height(profile: Profile) -> float:
    return profile.rise if is_gateway(profile) else min(_HEADROOM / profile.size, 0.78 * profile.rise)


def lintel_top(profile: Profile) -> float:
    return opening_height(profile) + min(_LINTEL, 0.11 * profile.rise)


def frame(profile: Profile, design: WallDesign) -> Surface:
    """It lines the whole thickness of the wall, and leans with it."""
    sketch, reach = Sketch(), min(0.5 - profile.inset + _PROUD, 0.5)
    for side in (-1, 1):
        if design.jambs == "palings":
            _palings(sketch, profile, side, reach)
        else:
            _jamb(sketch, profile, side, reach, is_stone=design.jambs == "stones")
    if not is_gateway(profile):
        _lintel(sketch, profile, design, reach)
    upright = sketch.triangles()
    points = upright.points.copy()
    points[..., 2] *= 1 - profile.taper * points[..., 1] / profile.rise / reach
    return _standing(replace(upright, points=points))


def _at_side(side: int, width: float, bottom: float, top: float) -> Rect:
    left, right = sorted((side * 0.5, side * (0.5 - width)))
    return Rect(left, bottom, right, top)


def _bevel(profile: Profile) -> float:
    return min(_BEVEL, 0.02 * profile.rise)


def _jamb(sketch: Sketch, profile: Profile, side: int, reach: float, is_stone: bool) -> None:
    chance, height, bevel = Random(side), opening_height(profile), _bevel(profile)
    levels = divided(0, height, _JAMB_STONE if is_stone else height, chance, 0.2)
    for number, (bottom, top) in enumerate(reversed(list(pairwise(levels)))):
        outline = _at_side(side, POST * (0.8 if number % 2 else 1), bottom, top).outline(bevel if is_stone else 0)
        joints = divided(-reach, reach, 2 * _JAMB_STONE if is_stone else 1, chance, 0.5)
        for back, front in pairwise(joints):
            sketch.box(outline, back, front, bevel, Paint(TRIM).varied(chance, 0.06 * is_stone))


def _palings(sketch: Sketch, profile: Profile, side: int, reach: float) -> None:
    """In a gateway they fall away to each side, as the hedge does."""
    chance, height = Random(side), opening_height(profile)
    for back, front in pairwise(divided(-0.92 * reach, 0.92 * reach, _PALING, chance, 0)):
        drop = 0.35 * min(height, 1) * ((back + front) / 2 / reach) ** 4 if is_gateway(profile) else 0
        outline = _at_side(side, 0.55 * POST, 0, height - drop).outline()
        sketch.box(outline, back, front, _bevel(profile), Paint(TRIM).varied(chance, 0.08))
    post = _at_side(side, POST, 0, height).outline((0, 0, _bevel(profile), _bevel(profile)))
    sketch.box(post, -min(0.05, reach), min(0.05, reach), _bevel(profile), Paint(TRIM, 0.85))


def _lintel(sketch: Sketch, profile: Profile, design: WallDesign, reach: float) -> None:
    height, top, bevel = opening_height(profile), lintel_top(profile), _bevel(profile)
    face = reach - 0.002  # so that a lamp on it stays inside the tile
    sketch.box(Rect(-0.5, height, 0.5, top).outline(), -face, face, bevel, Paint(TRIM))
    if design.glow:
        lamp = Rect(-0.2, (2 * height + top) / 3, 0.2, (height + 2 * top) / 3)
        sketch.box(lamp.outline(), -reach, reach, 0, Paint(ACCENT))
    if design.jambs == "stones":  # corbels and a keystone make an arch of it
        steps = [(0.5 - 0.7 * POST, 0.8 * height), (0.5 - 0.7 * POST, height), (0.5 - 2.6 * POST, height)]
        for side in (-1, 1):
            corbel = [(side * across, up) for across, up in steps][::side]
            sketch.box(corbel, 2 * bevel - reach, reach - 2 * bevel, bevel / 2, Paint(TRIM, 0.92))
        rim = 0.2 * (top - height)
        keystone = [(-0.05, height - rim), (0.05, height - rim), (0.075, top + rim), (-0.075, top + rim)]
        sketch.box(keystone, -reach, reach, 0, Paint(TRIM, 1.12))


def leaves(profile: Profile, design: WallDesign) -> list[Surface]:
    """Both stand open, towards the south."""
    height = opening_height(profile) * (0.79 if design.jambs == "stones" or is_gateway(profile) else 0.99)
    leaf = _standing(_leaf(Rect(0, 0.02 * height, 0.5 - POST - _LEAF, height), design).triangles())
    cos, sin = np.cos(_AJAR), np.sin(_AJAR)
    west = leaf.transformed(np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])).moved((POST + _LEAF / 2 - 0.5, 0, 0))
    return [west, west.transformed(np.diag([-1.0, 1, 1]))]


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
