"""Ceilings, sketched as floors and hung upside down."""

from dataclasses import replace

import numpy as np

from ..geometry.surface import Surface
from ..geometry.weld import Triangles
from ..styles.materials import Shaping
from . import catalogue
from .design import FIRST
from .floors import FLOORS
from .sketch import DOOR, FLOOR, SIDE, TOP, TRIM, Paint, Rect, Sketch
from .tiles import as_floor

# By the pattern of the walls: the floor that it is laid like, and its material.
_LIKE = {"brick": ("planks", DOOR), "hedge": ("planks", TRIM), "ship": ("deck", TRIM)}
_BEAM = (0.43, 0.57, 0.07)  # its sides and its depth


def ceiling(pattern: str, shaping: Shaping) -> Surface:
    if pattern == "rock" and (boulders := catalogue.cap(pattern, shaping, "third")):
        bed = Sketch()
        bed.plate(Rect(0, 0, 1, 1), 0, Paint(TOP, 0.4))
        return Triangles.joined([Triangles.of(boulders), Triangles.of(as_floor(bed.triangles()))]).loose()
    if pattern not in _LIKE:
        return as_floor(_panels().triangles())
    floor, material = _LIKE[pattern]
    sketch = FLOORS[floor].tile(shaping, FIRST)
    if floor == "planks":
        sketch.block(Rect(_BEAM[0], 0, _BEAM[1], 1).outline(), 0, _BEAM[2], 0, Paint(FLOOR, 0.72))
    triangles = sketch.triangles()
    return as_floor(replace(triangles, materials=np.full_like(triangles.materials, material)))


def _panels() -> Sketch:
    sketch = Sketch()
    sketch.plate(Rect(0, 0, 1, 1), 0, Paint(SIDE, 0.75))
    for left, bottom in ((0, 0), (0.5, 0), (0, 0.5), (0.5, 0.5)):
        sketch.slab(Rect(left, bottom, left + 0.5, bottom + 0.5).shrunk(0.006).outline(), 0, 0.005, 0.006, Paint(SIDE))
    return sketch
