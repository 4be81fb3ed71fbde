"""Finds the lines of a picture from its form: the rim of each wall, and the joints between its stones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..core.color import Image

BODY, LIGHT, JOINT, RIM, SILHOUETTE = range(5)  # what a pixel is; a rim lies before something lower
# The channels of the form. Heights are stored as shares of their span.
HEIGHT, PART, MATERIAL = range(3)
LOWEST, SPAN = -0.5, 3.0
_LEAST_DROP, _DROP_PIXELS = 0.09, 2.6  # what makes a rim, in tiles and in pixels
_FOLD = 60  # how far two normals differ at a crease, in their bytes
_PIXELS_A_LINE = 48


class Beside(NamedTuple):
    """In a whole level, what is at some step from each pixel."""

    is_behind: np.ndarray = np.array(False)  # a wall that its own does not join
    is_before: np.ndarray = np.array(False)
    is_door: np.ndarray = np.array(False)


Sight = Callable[[int, int], Beside]  # given a step down and right


def line_width(tile: int) -> int:
    return max(round(tile / _PIXELS_A_LINE), 1)


def marks(form: Image, tile: int, width: int, normals: Image | None, sight: Sight | None) -> np.ndarray:
    """For pictures in the last three axes. With `normals`, creases count as joints where the art names no parts.

    Joints look only up and to the left, where nearer walls seldom hide what a sprite would see.
    """
    is_solid, part = form[..., 3] > 0, np.ascontiguousarray(form[..., PART])
    height = np.where(is_solid, form[..., HEIGHT].astype(np.int16), 0)
    drop = max(_LEAST_DROP, _DROP_PIXELS * width / tile) / SPAN * 255
    is_joint, is_rim, is_edge = np.zeros((3, *part.shape), bool)
    for down, right in _within(width):
        beside = sight(down, right) if sight else Beside()
        may_end = ~(beside.is_before | beside.is_door)
        is_edge |= (beside.is_behind | ~_beside(is_solid, down, right)) & may_end
        is_rim |= (height - _beside(height, down, right) > drop) & may_end
        if down <= 0 and right <= 0:
            other = _beside(part, down, right)
            is_joint |= (other != part) & (other > 0) & (part > 0) & ~beside.is_before
    if normals is not None:
        is_joint |= _creases(normals, width) & (part == 0)
    is_light = _beside(is_joint | is_rim | is_edge, -width, 0) & (part > 0)
    found = np.full(part.shape, BODY, np.uint8)
    for mark, is_marked in ((LIGHT, is_light), (JOINT, is_joint), (RIM, is_rim), (SILHOUETTE, is_edge)):
        found[is_marked] = mark
    return found


def sparing_thin(marks: np.ndarray, is_solid: np.ndarray, width: int) -> np.ndarray:
    """Without the outline of what is so thin that it would be all outline."""
    is_inside = is_solid & (marks < RIM)
    steps = (0, width, -width)
    has_inside = np.logical_or.reduce([_beside(is_inside, down, right) for down in steps for right in steps])
    return np.where(has_inside, marks, BODY)


def _within(width: int) -> list[tuple[int, int]]:
    """Steps down and right that reach a line of this width, in any direction."""
    reaches = {width, (width + 1) // 2}
    straight = [step for reach in reaches for step in ((reach, 0), (-reach, 0), (0, reach), (0, -reach))]
    slant = int(width * 0.75)
    return straight + [(down, right) for down in (slant, -slant) for right in (slant, -slant) if slant]


def _beside(grid: np.ndarray, down: int, right: int) -> np.ndarray:
    """Each pixel's neighbour. It wraps round, so a picture needs a margin."""
    return np.roll(grid, (-down, -right), (-2, -1))


def _creases(normals: Image, width: int) -> np.ndarray:
    """Where two faces lean towards each other."""
    east, north = (normals[..., channel].astype(np.int16) for channel in (0, 1))
    return (_beside(east, 0, -width) - east > _FOLD) | (north - _beside(north, -width, 0) > _FOLD)
