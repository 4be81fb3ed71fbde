"""Five tiles of thick wall whose quadrants make all 47 neighbourhoods, as Mountaincore draws them."""

import numpy as np

from ...styles.style import Profile
from ...tiling.shapes import HALVES, Corner, kit_kind
from ..layout import Layout

RISE = 18 / 64
SPLIT = 0.5 - RISE  # the middle of the cap, from the top of the tile


def _objection(profile: Profile) -> str:
    if profile.inset + profile.taper < RISE - 1e-6:
        return f"to stay inside its tile a wall needs inset and taper of {RISE:.3f} or more together"
    if profile.inset + profile.slice > SPLIT + 1e-6:
        return f"inset and slice of more than {SPLIT:.3f} together would cross the split between quadrants"
    return ""


QUAD5 = Layout(
    name="quad5",
    summary="5 tiles of thick wall, whose quadrants make all 47",
    grid=((0, 24, 66, 90, 255),),
    bits={"NW": 1, "N": 2, "NE": 4, "W": 8, "E": 16, "SW": 32, "S": 64, "SE": 128},
    style="rock",
    tile_px=64,
    objection=_objection,
    fixed_rise=RISE,
)


def split(tile: int, view: str) -> tuple[int, int]:
    """The column and row at which a tile's quadrants meet."""
    return tile // 2, tile // 2 if view == "top" else int(tile * SPLIT + 0.5)


def quadrant_tiles(mask: int) -> list[int]:
    """For corners a to d of a wall with our `mask`, which of the five tiles has the same corner."""
    kind = kit_kind(tapered=True)
    five = [kind.shape(QUAD5.from_own_bits(own)) for own, _, _ in QUAD5.slots]
    return [[shape[corner] for shape in five].index(Corner(state)) for corner, state in enumerate(kind.shape(mask))]


def expand(five: np.ndarray, masks: list[int], view: str) -> np.ndarray:
    """A sprite for each of our `masks`."""
    x, y = split(five.shape[2], view)
    sprites = np.empty((len(masks), *five.shape[1:]), np.uint8)
    for sprite, mask in zip(sprites, masks):
        for (east, south), tile in zip(HALVES, quadrant_tiles(mask)):
            part = np.s_[y:] if south else np.s_[:y], np.s_[x:] if east else np.s_[:x]
            sprite[part] = five[tile][part]
    return sprites
