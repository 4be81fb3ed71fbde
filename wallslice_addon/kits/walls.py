"""The slots of the walls: one for each piece of a kit."""

from dataclasses import replace
from functools import cache, lru_cache, partial

from ..geometry import nine_slice
from ..geometry.nine_slice import Mapped
from ..geometry.surface import Surface
from ..styles.style import Family, Profile
from ..tiling.shapes import Shape, piece_set
from .slot import Collider, Slot

TOP = nine_slice.MATERIALS[nine_slice.TOP]


@lru_cache(128)
def _shell(shape: Shape, profile: Profile, mapped: Mapped) -> Surface:
    return Surface.of(nine_slice.shell(shape, profile, mapped))


def _collider(shape: Shape, profile: Profile) -> Collider:
    """Upright, so that no slope can be climbed."""
    return Collider(_shell(shape, replace(profile, taper=0.0), Mapped()), is_convex=not profile.inset)


@cache
def wall_slots(family: Family) -> tuple[Slot, ...]:
    materials = nine_slice.MATERIALS
    return tuple(
        Slot(name, materials, partial(nine_slice.piece, shape), partial(_shell, shape), 0.5, partial(_collider, shape))
        for name, shape in piece_set(family).pieces
    )
