"""Two plain walls that do not join still touch. Relief would leave a slit between them, so a post closes it."""

from collections.abc import Iterator

import numpy as np

from ..core.grids import around
from ..kits.terrain import SEAL
from ..maps.tilemap import TileMap
from ..tiling.plan import Plan, Rules
from .rule import Batch
from .terrain import by_measure

_SOUTH_AND_EAST = ((4, 0, (0, -0.5, 0)), (2, 1, (0.5, 0, 0)))  # the direction in `STEPS`, turns, and the shared side


def has_several_wall_types(tile_map: TileMap, rules: Rules) -> bool:
    return len({(tile.style, tile.group) for tile in tile_map.tiles if tile.kind == "wall"}) > 1


def seals(plan: Plan) -> Iterator[Batch]:
    profiles = [plan.profiles[tile.style] for tile in plan.map.tiles]
    if not any(profile.is_modelled for profile in profiles):
        return
    rises = np.where(plan.group > 0, plan.map.per_cell([0 if each.tapered else each.rise for each in profiles]), 0)
    is_modelled = plan.map.per_cell([each.is_modelled for each in profiles])
    for direction, turns, side in _SOUTH_AND_EAST:
        rise, group, other_is_modelled = (around(grid, 0)[direction] for grid in (rises, plan.group, is_modelled))
        lower = np.minimum(rises, rise)
        places = np.flatnonzero((lower > 0) & (group != plan.group) & (is_modelled | other_is_modelled))
        shifts = np.tile(side, (len(places), 1))
        every = Batch("", places, plan.map.cells.ravel()[places], np.full(len(places), turns), shifts)
        yield from by_measure(SEAL, lower.ravel()[places], every)
