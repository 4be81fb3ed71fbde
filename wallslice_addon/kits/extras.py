"""The table of the slots that kits get on demand."""

from functools import lru_cache

from ..geometry.nine_slice import Mapped
from ..geometry.surface import Surface
from ..styles.style import Profile
from .door import OPENINGS
from .extra import Extra
from .extra import measured as measured
from .props import PROP_SLOTS
from .slot import Slot
from .terrain import TERRAIN

EXTRAS: dict[str, Extra] = {
    **TERRAIN,
    **OPENINGS,
    **PROP_SLOTS,
}


def split_measure(slot: str) -> tuple[str, float]:
    """The reverse of `measured`, for a name with or without one."""
    name, _, measure = slot.rpartition(" ")
    return (name, float(measure)) if slot not in EXTRAS and name in EXTRAS else (slot, 0.0)


def is_overhead(slot: str) -> bool:
    return split_measure(slot)[0] in EXTRAS and extra_slot(slot).is_overhead


@lru_cache(512)
def extra_slot(slot: str) -> Slot:
    name, measure = split_measure(slot)
    extra = EXTRAS[name]

    def plain(profile: Profile, mapped: Mapped) -> Surface:
        return extra.generated(profile, measure, mapped)

    return Slot(
        slot,
        extra.materials,
        plain,
        plain,
        core=-1 / 16,
        collider=lambda profile: extra.collider(profile, measure),
        is_upright=False,
        is_separate=extra.is_separate,
        is_overhead=extra.is_overhead,
    )
