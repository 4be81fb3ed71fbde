"""The rules of floors and of the ground beside walls. Modelled ones are placed like any piece; flat ones are areas."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from ..core.grids import groups
from ..geometry import nine_slice
from ..kits.art import KitArt
from ..kits.floor import FLOOR, GROUND_NAMES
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


def _ground(plan: Plan, kits: Mapping[str, KitArt], is_flat: bool) -> Iterator[tuple[str, int, np.ndarray, np.ndarray]]:
    """For each style of wall and corner: the walls with flat ground there, or with modelled, and its floor tiles."""
    is_wanted = [kits[tile.style].has_modelled_ground != is_flat for tile in plan.map.tiles]
    if not (plan.rules.floor and any(is_wanted)):
        return
    for (style, walls), corner in product(plan.walls_by_style(), range(4)):
        floors = (plan.ground_under_relief if _has_relief(plan, kits[style]) else plan.ground)[:, corner]
        floors = floors if len(walls) == len(floors) else floors[walls]
        bare = np.flatnonzero(floors != NONE if all(is_wanted) else (floors != NONE) & np.take(is_wanted, floors))
        yield style, corner, walls[bare], floors[bare]


def _has_relief(plan: Plan, kit: KitArt) -> bool:
    if kit.family == "panelled" or plan.leans_from_floors(kit.profile):
        return True
    return not all(asset.has_full_foot for asset in kit.slots.get("solid", ()))


def _has_known_outline(plan: Plan, kit: KitArt) -> bool:
    return kit.is_generated(*WALLS.slots(kit)) and not plan.leans_from_floors(kit.profile)


def floor_areas(plan: Plan, kits: Mapping[str, KitArt]) -> Iterator[Area]:
    if not plan.rules.floor:
        return
    whole = Area([nine_slice.floor_tile()], *_covered(plan, kits, is_flat=True))
    yield from _at_heights(whole, plan.heights.low.ravel()[whole.places]) if plan.heights else [whole]
    for style, corner, walls, floors in _ground(plan, kits, is_flat=True):
        for state, which in groups(plan.corners[walls, corner]):
            exact = nine_slice.ground(Corner(state), plan.profiles[style], corner)
            polygons = exact if _has_known_outline(plan, kits[style]) else nine_slice.ground_quarter(corner)
            area = Area(polygons, plan.walls[walls[which]], floors[which], corner)
            yield from _at_heights(area, plan.ground_heights[walls[which], corner]) if plan.heights else [area]


def _at_heights(area: Area, lifts: np.ndarray) -> Iterator[Area]:
    distinct, numbers = np.unique(lifts, return_inverse=True)
    for number, which in groups(numbers):
        yield area.some(which)._replace(lift=float(distinct[number]))


def _choose_ground(plan: Plan, kits: Mapping[str, KitArt]) -> Choice:
    found = [
        (walls, floors, np.full(len(walls), corner)) for _, corner, walls, floors in _ground(plan, kits, is_flat=False)
    ]
    walls, floors, corners = map(np.concatenate, zip(np.zeros((3, 0), int), *found))
    lifts = plan.ground_heights[walls, corners] if plan.heights else None
    return Choice(plan.walls[walls], floors, corners, np.zeros(len(walls), np.uint8), lifts)


def _choose(plan: Plan, kits: Mapping[str, KitArt]) -> Choice:
    return in_one_slot(plan, *_covered(plan, kits, is_flat=False))


FLOORS = Rule(lambda kit: [FLOOR.name], _choose, layer="Floor")
GROUND = Rule(lambda kit: GROUND_NAMES, _choose_ground, layer="Ground")
