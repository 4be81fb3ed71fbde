"""The table of a kit's slots."""

from functools import cache

from ..styles.style import Family
from .door import DOOR
from .floor import FLOOR, GROUNDS
from .slot import Slot
from .walls import wall_slots

FITTINGS = (DOOR,)  # what stands in a cell of its own, turned to suit the walls beside it


@cache
def slots_of(family: Family) -> dict[str, Slot]:
    return {slot.name: slot for slot in (*wall_slots(family), FLOOR, *FITTINGS, *GROUNDS)}
