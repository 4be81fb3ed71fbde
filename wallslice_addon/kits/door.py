"""The slots of doors, leaves and windows. Each stands on its floor, in a wall that runs from west to east.

Every kit has them for one cell on a floor at 0. The others come on demand, and their measure is the floor's height.
"""

from collections.abc import Callable
from functools import lru_cache, partial

from ..art import catalogue
from ..geometry import nine_slice, plain_openings
from ..geometry.nine_slice import Mapped
from ..geometry.surface import Surface
from ..styles.style import Profile, Style
from ..tiling.apertures import Aperture, door_aperture, window_aperture
from .extra import Extra, measured
from .slot import Collider, Slot

_WIDTHS = ("single", "double", "triple", "quadruple", "quintuple", "sextuple")
DOORS = {f"door {width}": cells for cells, width in enumerate(_WIDTHS, 1)}
LEAVES = {f"leaf {width}": cells for cells, width in enumerate(_WIDTHS, 1)}
OTHER_WINDOW, PANE = "window single", "pane"
_MATERIALS = (*nine_slice.MATERIALS, "door")
_UNDER_FLOOR = -1 / 16


def door_slot(cells: int, lift: float) -> str:
    name = f"door {_WIDTHS[cells - 1]}"
    return measured(name, lift) if lift else name if cells > 1 else DOOR.name


def window_slot(lift: float) -> str:
    return measured(OTHER_WINDOW, lift) if lift else WINDOW.name


def leaf_slot_for(slot: str) -> str:
    """Empty unless it is a door's."""
    if slot == DOOR.name:
        return LEAF.name
    return "leaf" + slot.removeprefix("door") if slot.startswith(tuple(DOORS)) else ""


def is_glazed(profile: Profile) -> bool:
    return isinstance(profile, Style) and profile.is_modelled and not catalogue.wall_design(profile.pattern).is_rustic


@lru_cache(32)
def _door(cells: int, profile: Profile, lift: float, mapped: Mapped = Mapped()) -> Surface:
    return plain_openings.pierced_wall(profile, door_aperture(profile, cells, lift), cells, lift, mapped)


@lru_cache(32)
def _window(profile: Profile, lift: float, mapped: Mapped = Mapped()) -> Surface:
    return plain_openings.pierced_wall(profile, window_aperture(profile, lift), 1, lift, mapped)


@lru_cache(32)
def _leaf(cells: int, profile: Profile, lift: float, mapped: Mapped = Mapped()) -> Surface:
    return plain_openings.leaf(door_aperture(profile, cells, lift))


def _pane(profile: Profile, lift: float) -> Surface:
    return plain_openings.pane(window_aperture(profile, lift))


def _wall_collider(aperture: Aperture, cells: int, profile: Profile) -> Collider:
    return Collider(Surface.joined(plain_openings.solids(profile, aperture, cells)), is_convex=aperture.bottom > 0)


def _door_collider(cells: int, profile: Profile, lift: float) -> Collider:
    return _wall_collider(door_aperture(profile, cells, lift), cells, profile)


def _window_collider(profile: Profile, lift: float) -> Collider:
    return _wall_collider(window_aperture(profile, lift), 1, profile)


def _leaf_collider(cells: int, profile: Profile, lift: float) -> Collider:
    return Collider(plain_openings.box_round(_leaf(cells, profile, lift)))


def _extra(
    materials: tuple[str, ...], make: Callable[..., Surface], collider: Callable[..., Collider], is_leaf: bool = False
) -> Extra:
    return Extra(materials, make, collider=collider, is_separate=is_leaf, mapped=make)


OPENINGS = {
    **{name: _extra(_MATERIALS, partial(_door, n), partial(_door_collider, n)) for name, n in DOORS.items()},
    **{name: _extra(("door",), partial(_leaf, n), partial(_leaf_collider, n), True) for name, n in LEAVES.items()},
    OTHER_WINDOW: _extra(_MATERIALS, _window, _window_collider),
    PANE: Extra(("glass",), _pane),
}


def _usual(name: str, extra: Extra) -> Slot:
    def make(profile: Profile, mapped: Mapped) -> Surface:
        return extra.generated(profile, 0.0, mapped)

    def collider(profile: Profile) -> Collider | None:
        return extra.collider(profile, 0.0)

    return Slot(name, extra.materials, make, make, _UNDER_FLOOR, collider, is_separate=extra.is_separate)


DOOR = _usual("door", OPENINGS["door single"])
LEAF = _usual("leaf single", OPENINGS["leaf single"])
WINDOW = _usual("window", OPENINGS[OTHER_WINDOW])
