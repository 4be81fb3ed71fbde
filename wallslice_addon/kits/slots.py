"""The table of a kit's slots."""

from functools import lru_cache

from ..maps.tilemap import Tile
from ..styles.style import Family
from .door import DOOR, LEAF, WINDOW
from .extras import extra_slot
from .floor import FLOOR, GROUNDS
from .slot import Slot
from .walls import wall_slots

FITTINGS = (DOOR, WINDOW)  # what stands in a cell of its own, turned to suit the walls beside it
# By their names in a sheet: the fitting that each sprite shows, and whether it is shut.
SPRITES = {DOOR.name: (DOOR, False), "shut_door": (DOOR, True), WINDOW.name: (WINDOW, False)}


def sprites_for(tile: Tile) -> list[str]:
    """The best first. Older sheets have none that is shut."""
    names = [name for name, (slot, _) in SPRITES.items() if slot.name == tile.kind]
    return names[:1] if tile.open else names[::-1]


@lru_cache(64)
def slots_of(family: Family, extras: tuple[str, ...] = ()) -> dict[str, Slot]:
    return {
        slot.name: slot for slot in (*wall_slots(family), FLOOR, *FITTINGS, LEAF, *map(extra_slot, extras), *GROUNDS)
    }
