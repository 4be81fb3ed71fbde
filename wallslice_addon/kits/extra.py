"""A slot that a kit gets only once a level needs it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..geometry.surface import Surface
from ..styles.style import Profile
from .slot import Collider

if TYPE_CHECKING:
    from .modelled import Modeller, Variant


class Extra(NamedTuple):
    """Its name may be followed by a measure in tiles, as in `stairs 0.5`. Each measure has meshes of its own."""

    materials: tuple[str, ...]  # of the plain mesh
    plain: Callable[[Profile, float], Surface]
    modelled: Callable[["Modeller", float], list["Variant"]] | None = None  # its faces number a sketch's materials
    collider: Callable[[Profile, float], Collider | None] = lambda profile, measure: None
    is_separate: bool = False  # each copy is a node of its own in every export
    is_overhead: bool = False  # views from above leave it out
    modelled_materials: tuple[str, ...] = ("top", "side", "trim", "accent", "door", "floor")  # those that it uses
