"""A place in a kit, and the art that we generate for it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..geometry.surface import Surface
from ..styles.materials import MaterialSpec
from ..styles.style import Profile, Style

Generator = Callable[[Profile], Surface]


class Collider(NamedTuple):
    surface: Surface
    is_convex: bool = True


class Slot(NamedTuple):
    name: str
    materials: Mapping[str, Callable[[Style], MaterialSpec]]  # by name, in the order that its faces number them
    editable: Generator  # as an artist gets it
    lean: Generator  # the same in the fewest faces
    core: float  # a height at which its middle is out of sight, as a share of the wall's
    collider: Callable[[Profile], Collider | None] = lambda profile: None
