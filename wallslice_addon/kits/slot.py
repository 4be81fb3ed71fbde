"""A place in a kit, and the plain art that we generate for it."""

from collections.abc import Callable
from typing import NamedTuple

from ..geometry.nine_slice import Mapped
from ..geometry.surface import Surface
from ..styles.style import Profile

Generator = Callable[[Profile, Mapped], Surface]


class Collider(NamedTuple):
    surface: Surface
    is_convex: bool = True


class Slot(NamedTuple):
    name: str
    materials: tuple[str, ...]  # by name, in the order that its faces number them
    editable: Generator  # as an artist gets it
    lean: Generator  # the same in the fewest faces
    core: float  # a height at which its middle is out of sight, as a share of the wall's
    collider: Callable[[Profile], Collider | None] = lambda profile: None
    is_upright: bool = True  # so that an artist's mesh is stretched with the height of the walls
    is_separate: bool = False  # as for an extra
    is_overhead: bool = False
