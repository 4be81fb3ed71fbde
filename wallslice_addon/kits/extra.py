"""A slot that a kit gets only once a level needs it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..geometry.nine_slice import Mapped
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
    mapped: Callable[[Profile, float, Mapped], Surface] | None = None  # in place of `plain`, if it has a wall's UVs
    follows_slice: Callable[["Modeller", float], bool] = lambda modeller, measure: True  # when it is modelled

    def generated(self, profile: Profile, measure: float, mapped: Mapped) -> Surface:
        return self.mapped(profile, measure, mapped) if self.mapped else self.plain(profile, measure)


def measured(name: str, measure: float) -> str:
    return f"{name} {round(measure, 4) + 0.0:g}"
