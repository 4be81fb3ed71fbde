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
_CHANNEL_SHIFTS = np.array([16, 8, 0])


def traced(opening: Image, wall: Image) -> Jambs:
    """From the sprites as they were baked."""
    rounded = wall[wall[..., 3] > 0, :3] // _SHADE_WIDTH * _SHADE_WIDTH + _SHADE_WIDTH // 2
    shades, numbers = _distinct(rounded)
    shades = shades[np.argsort(-np.bincount(numbers), kind="stable")[:_MOST_SHADES]]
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
    """The nearest shade of each pixel, if one is alike. Of two that are as near, the first."""
    numbers, is_solid = np.full(sprite.shape[:2], _NOT_WALL, np.uint8), sprite[..., 3] > 0
    if len(shades):
        colors, of_pixels = _distinct(sprite[is_solid, :3])
        distances = _distance(colors[:, None], shades)
        nearest = np.where(distances.min(1) < _ALIKE, _FIRST_SHADE + distances.argmin(1), _NOT_WALL)
        numbers[is_solid] = nearest[of_pixels]
    return numbers


def _distinct(colors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different rows of red, green and blue in order, and the place of each row among them."""
    keys, numbers = np.unique(colors @ (1 << _CHANNEL_SHIFTS), return_inverse=True)
    return (keys[:, None] >> _CHANNEL_SHIFTS) & 255, numbers


def _distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Channel by channel, since numpy is slow along a short axis."""
    channels = range(first.shape[-1])
    return np.max([np.abs(np.subtract(first[..., each], second[..., each], dtype=np.int16)) for each in channels], 0)
