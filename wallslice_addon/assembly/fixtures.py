"""The rule of the kinds that are one piece in a cell, such as a column or a fence."""

from collections.abc import Mapping

import numpy as np

from ..kits.art import KitArt
from ..tiling.openings import turns_at
from ..tiling.plan import Plan
from .rule import Choice, Rule, in_one_slot


def fixture_rule(kind: str) -> Rule:
    """It turns to suit the walls beside it, as an opening does."""

    def choose(plan: Plan, kits: Mapping[str, KitArt]) -> Choice:
        places = np.flatnonzero(plan.map.where(kind))
        return in_one_slot(plan, places, plan.map.cells.ravel()[places], turns_at(plan, places))

    return Rule(lambda kit: [kind], choose)
