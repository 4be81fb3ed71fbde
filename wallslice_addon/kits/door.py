"""The slots of doors, leaves and windows. Each stands on its floor, in a wall that runs from west to east.

Every kit has them for one cell on a floor at 0. The others come on demand, and their measure is the floor's height.
"""

from collections.abc import Callable
from functools import lru_cache, partial

from ..art import catalogue
from ..art.design import FIRST
from ..geometry import nine_slice, plain_openings
from ..geometry.nine_slice import Mapped
from ..geometry.surface import Surface
from ..styles.style import Profile, Style
from ..tiling.apertures import Aperture, door_aperture, window_aperture
from . import modelled_openings
from .extra import Extra, measured
from .modelled import Modeller, Variant
from .slot import Collider, Slot

_WIDTHS = ("single", "double", "triple", "quadruple", "quintuple", "sextuple")
DOORS = {f"door {width}": cells for cells, width in enumerate(_WIDTHS, 1)}
LEAVES = {f"leaf {width}": cells for cells, width in enumerate(_WIDTHS, 1)}
OTHER_DOOR, OTHER_WINDOW, PANE = "door single", "window single", "pane"
_MATERIALS = (*nine_slice.MATERIALS, "door")
MODELLED_MATERIALS = ("door", "top", "side", "trim", "accent")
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


def aperture_for(name: str, profile: Profile, lift: float) -> Aperture:
    cells = (DOORS | LEAVES).get(name)
    return door_aperture(profile, cells, lift) if cells else window_aperture(profile, lift)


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


def wall_collider(aperture: Aperture, cells: int, profile: Profile) -> Collider:
    return Collider(Surface.joined(plain_openings.solids(profile, aperture, cells)), is_convex=aperture.bottom > 0)


def _door_collider(cells: int, profile: Profile, lift: float) -> Collider:
    return wall_collider(door_aperture(profile, cells, lift), cells, profile)


def _window_collider(profile: Profile, lift: float) -> Collider:
    return wall_collider(window_aperture(profile, lift), 1, profile)


def _leaf_collider(cells: int, profile: Profile, lift: float) -> Collider:
    return Collider(plain_openings.box_round(_leaf(cells, profile, lift)))


def _modelled_door(cells: int, modeller: Modeller, lift: float) -> Surface:
    return modelled_openings.opening(modeller, door_aperture(modeller.style, cells, lift), cells, lift)


def _modelled_window(modeller: Modeller, lift: float) -> Surface:
    return modelled_openings.opening(modeller, window_aperture(modeller.style, lift), 1, lift)


def _modelled_leaf(cells: int, modeller: Modeller, lift: float) -> Surface:
    return modelled_openings.leaf(modeller, door_aperture(modeller.style, cells, lift))


def _follows_slice(name: str, modeller: Modeller, lift: float) -> bool:
    return modelled_openings.follows_slice(modeller, aperture_for(name, modeller.style, lift), lift)


def _extra(
    plain: Callable[..., Surface],
    modelled: Callable[[Modeller, float], Surface],
    collider: Callable[[Profile, float], Collider],
) -> Extra:
    def variants(modeller: Modeller, lift: float) -> list[Variant]:
        return [Variant(FIRST, 1, partial(modeller.made, modelled, lift))]

    return Extra(_MATERIALS, plain, variants, collider, modelled_materials=MODELLED_MATERIALS, mapped=plain)


def _door_extra(name: str, cells: int) -> Extra:
    extra = _extra(partial(_door, cells), partial(_modelled_door, cells), partial(_door_collider, cells))
    return extra._replace(follows_slice=partial(_follows_slice, name))


def _window_extra() -> Extra:
    extra = _extra(_window, _modelled_window, _window_collider)
    return extra._replace(follows_slice=partial(_follows_slice, OTHER_WINDOW))


def _leaf_extra(cells: int) -> Extra:
    extra = _extra(partial(_leaf, cells), partial(_modelled_leaf, cells), partial(_leaf_collider, cells))
    return extra._replace(materials=("door",), is_separate=True, follows_slice=lambda modeller, lift: False)


OPENINGS = {
    **{name: _door_extra(name, cells) for name, cells in DOORS.items()},
    **{name: _leaf_extra(cells) for name, cells in LEAVES.items()},
    OTHER_WINDOW: _window_extra(),
    PANE: Extra(("glass",), _pane),
}


def _usual(name: str, extra: Extra) -> Slot:
    def make(profile: Profile, mapped: Mapped) -> Surface:
        return extra.generated(profile, 0.0, mapped)

    def collider(profile: Profile) -> Collider | None:
        return extra.collider(profile, 0.0)

    return Slot(name, extra.materials, make, make, _UNDER_FLOOR, collider, is_separate=extra.is_separate)


DOOR = _usual("door", OPENINGS[OTHER_DOOR])
LEAF = _usual("leaf single", OPENINGS["leaf single"])
WINDOW = _usual("window", OPENINGS[OTHER_WINDOW])
