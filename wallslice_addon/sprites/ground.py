"""What lies on the floor round a point of the grid: contact shadows, and the ragged edge of a floor that blends.

Like the sprites of `dual16`, each shows a quarter of four cells, and is numbered by which of them hold a wall or
the floor.
"""

from itertools import pairwise

import numpy as np

from ..core.color import Image, paste, to_bytes
from ..geometry.nine_slice import footprint
from ..styles.style import Profile
from ..tiling.shapes import masks_of, piece_set
from .layout import Key
from .layouts import DUAL16
from .projection import Frame

MASKS = 16
_SHADOW_COLOR = (20, 16, 36)
_DARKEST, _REACH = 0.55, 0.3
_CAST = np.array([0.045, -0.06])  # in tiles east and north, away from the light
_PIXEL_SHADES = ((0.06, 0.42), (0.14, 0.2))  # up to which distance, and how dark
_SPILL = 0.17  # how far a floor runs over its border, in tiles
_RAGS = ((1, 2, 0.05), (3, -1, 0.035), (2, 5, 0.03), (-5, 3, 0.025), (7, 4, 0.02), (-3, 8, 0.02))  # waves


def distance_to(outline: np.ndarray, points: np.ndarray) -> np.ndarray:
    """From a polygon, which is 0 inside it."""
    nearest, is_inside = np.full(points.shape[:-1], np.inf), np.zeros(points.shape[:-1], bool)
    for start, end in pairwise([*outline, outline[0]]):
        edge, to_points = end - start, points - start
        along = np.clip(to_points @ edge / max(edge @ edge, 1e-12), 0, 1)
        nearest = np.minimum(nearest, np.linalg.norm(to_points - along[..., None] * edge, axis=-1))
        is_level = (to_points[..., 1] < 0) != (to_points[..., 1] < edge[1])
        is_inside ^= is_level & ((to_points @ (edge[1], -edge[0]) < 0) == (edge[1] > 0))
    return np.where(is_inside, 0, nearest)


def shadows(profile: Profile, frame: Frame, is_pixel_art: bool) -> Image:
    """By mask."""
    points = _points(frame) - _CAST
    found = np.zeros((MASKS, *points.shape[:2], 4), np.uint8)
    for mask in range(1, MASKS):
        walls, _ = DUAL16.example(Key(mask))
        masks = masks_of(walls)
        distance = np.full(points.shape[:2], np.inf)
        for row, col in np.argwhere(walls).tolist():
            outline = np.array(footprint(piece_set(profile.family).shape(int(masks[row, col])), profile))
            distance = np.minimum(distance, distance_to(outline + np.array([col - 0.5, 0.5 - row]), points))
        if is_pixel_art:
            darkness = np.select([distance < reach for reach, _ in _PIXEL_SHADES], [dark for _, dark in _PIXEL_SHADES])
        else:
            darkness = _DARKEST * np.maximum(1 - distance / _REACH, 0) ** 2
        found[mask] = to_bytes(np.dstack([np.broadcast_to(_SHADOW_COLOR, (*distance.shape, 3)), 255 * darkness]))
    return found * (found[..., 3:] > 0) * (frame.corners() < 4)[..., None]


def spills(floor: Image, frame: Frame) -> Image:
    """By mask: the floor where it runs over into the other cells."""
    shifted = np.zeros_like(floor)
    for cols, rows in ((-1, -1), (0, -1), (-1, 0), (0, 0)):
        paste(shifted, floor, *np.subtract(frame.step(cols, rows), frame.step(-0.5, -0.5)))
    x, y = np.moveaxis(_points(frame), -1, 0)
    rags = sum(size * np.sin(2 * np.pi * (east * x + north * y) + east) for east, north, size in _RAGS)
    nearness = np.stack([(0.5 + x * east) * (0.5 + y * north) for north in (1, -1) for east in (-1, 1)], -1)
    members = np.arange(MASKS)[:, None] >> np.arange(4) & 1
    is_shown = np.moveaxis(nearness @ members.T, -1, 0) > 0.5 - _SPILL + rags
    return shifted * (is_shown & (frame.corners() < 4))[..., None]


def _points(frame: Frame) -> np.ndarray:
    return frame.ground.on_ground(frame.flat.spots())
