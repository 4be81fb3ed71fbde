"""The rule of floors. Modelled ones are placed like any piece; flat ones, and the ground beside walls, are areas."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from ..core.grids import groups
from ..geometry import nine_slice
from ..kits.art import KitArt
from ..kits.floor import FLOOR
from ..maps.tilemap import NONE
from ..tiling.plan import Plan
from ..tiling.shapes import Corner
from .assembly import Area
from .rule import Choice, Rule, in_one_slot
from .walls import WALLS


def _covered(plan: Plan, kits: Mapping[str, KitArt], is_flat: bool) -> tuple[np.ndarray, np.ndarray]:
    """The places with a flat floor, or with a modelled one, and the floor tile in each."""
    styles = {style for style, kit in kits.items() if kit.has_flat_floor == is_flat and plan.rules.floor}
    if not styles:
        return np.zeros(0, int), np.zeros(0, int)
    floors = plan.map.floors.ravel()
    places = np.flatnonzero(floors != NONE)
    if len(styles) < len(kits):
        places = places[np.array([tile.style in styles for tile in plan.map.tiles])[floors[places]]]
    return places, floors[places]


def floor_areas(plan: Plan, kits: Mapping[str, KitArt]) -> Iterator[Area]:
    if not plan.rules.floor:
        return
    yield Area([nine_slice.floor_tile()], *_covered(plan, kits, is_flat=True))
    for (style, walls), corner in product(plan.walls_by_style(), range(4)):
        ground = plan.ground_under_relief if kits[style].family == "panelled" else plan.ground
        bare = walls[ground[walls, corner] != NONE]
        is_known = kits[style].is_generated(*WALLS.slots(kits[style]))
        for state, which in groups(plan.corners[bare, corner]):
            exact = nine_slice.ground(Corner(state), plan.profiles[style], corner)
            polygons = exact if is_known else nine_slice.ground_quarter(corner)
            yield Area(polygons, plan.walls[bare[which]], ground[bare[which], corner], corner)


def _choose(plan: Plan, kits: Mapping[str, KitArt]) -> Choice:
    return in_one_slot(*_covered(plan, kits, is_flat=False))


FLOORS = Rule(lambda kit: [FLOOR.name], _choose, layer="Floor")
