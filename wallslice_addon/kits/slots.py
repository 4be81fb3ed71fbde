"""The table of a kit's slots."""

from functools import lru_cache

from ..styles.style import Family
from .door import DOOR, LEAF, WINDOW
from .extras import extra_slot
from .floor import FLOOR, GROUNDS
from .slot import Slot
from .walls import wall_slots

FITTINGS = (DOOR, WINDOW)  # what stands in a cell of its own, turned to suit the walls beside it


@lru_cache(64)
def slots_of(family: Family, extras: tuple[str, ...] = ()) -> dict[str, Slot]:
    return {
        slot.name: slot for slot in (*wall_slots(family), FLOOR, *FITTINGS, LEAF, *map(extra_slot, extras), *GROUNDS)
    }
