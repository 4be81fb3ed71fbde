"""The table of a kit's slots."""

from functools import cache

from ..styles.materials import MaterialSpec
from ..styles.style import Family, Style
from .door import DOOR
from .floor import FLOOR
from .slot import Slot
from .walls import wall_slots

FITTINGS = (DOOR,)  # what stands in a cell of its own, turned to suit the walls beside it


@cache
def slots_of(family: Family) -> dict[str, Slot]:
    return {slot.name: slot for slot in (*wall_slots(family), FLOOR, *FITTINGS)}


def material_specs(style: Style) -> dict[str, MaterialSpec]:
    """All the materials of a generated kit, by name."""
    makers = {name: make for slot in slots_of(style.family).values() for name, make in slot.materials.items()}
    return {name: make(style) for name, make in makers.items()}
