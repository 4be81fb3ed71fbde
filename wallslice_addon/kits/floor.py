"""The slots of the floor: one tile, and its four quarters for the ground beside walls."""

from functools import partial

from ..geometry.clipping import clipped
from ..geometry.nine_slice import Mapped, floor_tile, ground_quarter
from ..geometry.solids import prism
from ..geometry.surface import Polygon, Surface
from ..geometry.weld import Triangles, weld
from ..styles.style import Profile
from ..tiling.shapes import CORNER_NAMES, HALVES
from .slot import Collider, Slot

THICKNESS = 0.25  # of its collider


def slab(polygon: Polygon) -> Collider:
    return Collider(prism([(x, y) for x, y, _ in polygon.points], -THICKNESS, 0))


def _flat(polygon: Polygon, profile: Profile, mapped: Mapped) -> Surface:
    return Surface.of([polygon])


def _slot(name: str, polygon: Polygon) -> Slot:
    flat = partial(_flat, polygon)
    return Slot(name, ("floor",), flat, flat, core=-1 / 16, collider=lambda profile: slab(polygon), is_upright=False)


def quarter_of(floor: Surface, corner: int) -> Surface:
    east, south = HALVES[corner]
    return weld(clipped(clipped(Triangles.of(floor), (2 * east - 1, 0, 0), 0), (0, 1 - 2 * south, 0), 0))


FLOOR = _slot("floor", floor_tile())
# By corner. They are cut from a modelled floor, and empty while the floor is flat.
GROUNDS = tuple(_slot(f"ground {name}", ground_quarter(corner)[0]) for corner, name in enumerate(CORNER_NAMES))
GROUND_NAMES = tuple(slot.name for slot in GROUNDS)
