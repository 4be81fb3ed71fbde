"""The rule of doors."""

from collections.abc import Mapping

import numpy as np

from ..kits.art import KitArt
from ..kits.door import DOOR
from ..tiling.plan import Plan
from ..tiling.shapes import E, N, S, W
from .rule import Choice, Rule, in_one_slot


def _choose(plan: Plan, kits: Mapping[str, KitArt]) -> Choice:
    """A door takes a quarter turn in a wall that runs north to south."""
    places = np.flatnonzero(plan.map.where("door"))
    masks = plan.masks.ravel()[places]
    north, east, south, west = (((masks & side) > 0).astype(int) for side in (N, E, S, W))
    return in_one_slot(plan, places, plan.map.cells.ravel()[places], (north + south > east + west).astype(np.uint8))


DOORS = Rule(lambda kit: [DOOR.name], _choose)
