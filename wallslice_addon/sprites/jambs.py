"""How the sprite of an opening follows the straight wall that it stands in, when that is painted over.

Where the two look the same, the paint is copied. A jamb faces another way and has no such twin, so each of its pixels
takes what the wall's pixels of that shade have become.
"""

import numpy as np

from ..core.color import Image

# Two grids of numbers: for each pixel of the opening and of the wall, one of these or the number of a shade.
Jambs = np.ndarray
_NOT_WALL, _TWIN, _FIRST_SHADE = 0, 1, 2
_MOST_SHADES, _SHADE_WIDTH = 48, 8
_SAME, _ALIKE = 10, 32  # how far apart bytes may be


def traced(opening: Image, wall: Image) -> Jambs:
    """From the sprites as they were baked."""
    rounded = wall[wall[..., 3] > 0, :3] // _SHADE_WIDTH * _SHADE_WIDTH + _SHADE_WIDTH // 2
    shades, counts = np.unique(rounded, axis=0, return_counts=True)
    shades = shades[np.argsort(-counts, kind="stable")[:_MOST_SHADES]]
    jambs = np.stack([_shade_numbers(opening, shades), _shade_numbers(wall, shades)])
    jambs[0][(_distance(opening, wall) < _SAME) & (opening[..., 3] > 0)] = _TWIN
    return jambs


def following(opening: Image, wall: Image, jambs: Jambs) -> Image:
    """The opening as it was baked, with the paint of the wall as it is now."""
    result, (own, of_wall) = opening.copy(), jambs
    for shade in range(_FIRST_SHADE, int(own.max()) + 1):
        painted = wall[(of_wall == shade) & (wall[..., 3] > 0), :3]
        if len(painted):
            # The middle one by brightness is a colour that the artist used, and not a detail.
            result[own == shade, :3] = painted[np.argsort(painted.sum(1), kind="stable")[len(painted) // 2]]
    result[own == _TWIN] = wall[own == _TWIN]
    return result


def _shade_numbers(sprite: Image, shades: np.ndarray) -> np.ndarray:
    numbers, nearest = np.full(sprite.shape[:2], _NOT_WALL, np.uint8), np.where(sprite[..., 3] > 0, _ALIKE, 0)
    for number, shade in enumerate(shades, _FIRST_SHADE):
        distance = _distance(sprite[..., :3], shade)
        numbers[distance < nearest] = number
        nearest = np.minimum(nearest, distance)
    return numbers


def _distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.abs(first.astype(np.int16) - second).max(-1)
