"""What a kit holds, as arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from ..geometry.nine_slice import Mapped
from ..geometry.surface import Surface
from ..styles.style import Family, Profile
from .floor import FLOOR, GROUND_NAMES
from .slot import Collider, Slot
from .slots import slots_of


class Model(NamedTuple):
    surface: Surface
    materials: tuple[str, ...]  # the name of each that its faces number
    repeats: bool = False  # its textures run on from tile to tile, so the flat faces of copies can be joined
    is_finished: bool = False  # its materials have a tile's colour already


@dataclass(frozen=True, eq=False)
class Asset:
    """One variant of a slot. Its model is read only when it is needed, which in the viewport is never."""

    read: Callable[[], Model]
    collider: Callable[[], Collider | None]
    weight: float = 1.0
    is_generated: bool = False  # its outline is exactly the profile's
    has_full_foot: bool = True  # it meets the floor at the sides of its tile, so no ground shows there
    name: str = ""  # by which a tile can ask for it
    is_separate: bool = False  # each copy is a node of its own in every export

    @cached_property
    def model(self) -> Model:
        return self.read()


@dataclass(frozen=True, eq=False)
class KitArt:
    profile: Profile
    slots: Mapping[str, Sequence[Asset]]
    ground: str  # the material of flat floor
    family: Family

    def is_generated(self, *slots: str) -> bool:
        return all(asset.is_generated for slot in slots for asset in self.slots[slot])

    @property
    def has_flat_floor(self) -> bool:
        return len(self.slots[FLOOR.name]) == 1 and self.is_generated(FLOOR.name)

    @property
    def has_modelled_ground(self) -> bool:
        return not self.has_flat_floor and all(self.slots[name] for name in GROUND_NAMES)


def generated_asset(slot: Slot, profile: Profile) -> Asset:
    def read() -> Model:
        return Model(slot.lean(profile, Mapped()), slot.materials, repeats=True)

    return Asset(read, partial(slot.collider, profile), is_generated=True, is_separate=slot.is_separate)


def generated_art(profile: Profile, extras: tuple[str, ...] = ()) -> KitArt:
    """For work that needs shapes and no materials."""
    slots = {name: [generated_asset(slot, profile)] for name, slot in slots_of(profile.family, extras).items()}
    return KitArt(profile, slots, FLOOR.name, profile.family)
