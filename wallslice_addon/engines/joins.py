"""Where a wall joins something that is not of its own tileset, which a terrain brush must know."""

import numpy as np

from ..core.grids import around, pack_bits
from ..maps.tilemap import NONE
from ..sprites.picture import Picture
from ..tiling.openings import OPENINGS

_CORNERS = (1, 3, 5, 7)  # as bits of a mask


def foreign_joins(picture: Picture) -> np.ndarray:
    """A mask for each cell. All the joins of an opening are foreign."""
    plan, own = picture.plan, picture.standing.tileset
    differs = [neighbour != own for neighbour in around(own, NONE)]
    if plan.rules.outside_is_wall:
        inside = around(np.ones(own.shape, bool), False)
        differs = [each & is_inside for each, is_inside in zip(differs, inside)]
    for corner in _CORNERS:  # all four cells round a corner must agree on it
        differs[corner] = differs[corner - 1] | differs[corner] | differs[(corner + 1) % 8]
    of_walls = plan.masks & pack_bits(differs)
    return np.select([plan.map.where("wall"), plan.map.where(*OPENINGS)], [of_walls, plan.masks], 0)
