"""Between sRGB bytes and the scene's linear colours, whose primaries depend on the colour management in use."""

import math
from typing import Any

import numpy as np
from mathutils import Color

from ..core.color import from_linear, to_linear


def to_rec709() -> np.ndarray | None:
    """A matrix for row vectors; none if the scene has sRGB's primaries, as it has by default."""
    red = Color((1, 0, 0)).from_scene_linear_to_rec709_linear()
    if math.dist(red[:], (1, 0, 0)) < 3e-3:
        return None
    return np.array([Color(row).from_scene_linear_to_rec709_linear() for row in np.eye(3).tolist()])


def scene_color(channels: np.ndarray) -> tuple[float, ...]:
    linear, matrix = to_linear(channels[:3].astype(float)), to_rec709()
    return (*(linear if matrix is None else linear @ np.linalg.inv(matrix)).tolist(), 1.0)


def rec709_color(color: Any) -> tuple[float, ...]:
    """Still linear, and with its alpha if it has one."""
    matrix = to_rec709()
    return tuple(color) if matrix is None else (*np.maximum(np.array(color[:3]) @ matrix, 0).tolist(), *color[3:])


def srgb(scene_colors: np.ndarray) -> np.ndarray:
    """From 0 to 255."""
    matrix = to_rec709()
    return from_linear(scene_colors if matrix is None else scene_colors @ matrix.astype(scene_colors.dtype))
