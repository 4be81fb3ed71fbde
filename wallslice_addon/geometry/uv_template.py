"""A picture of where faces lie in their texture, to paint over."""

import numpy as np

from ..core.color import Image

SIZE = 1024
_LINE = (255, 64, 160, 255)
_STEPS = 2 * SIZE


def uv_template(edges: np.ndarray) -> Image:
    """From edges shaped (edges, 2 ends, uv). The texture repeats, so the lines wrap around."""
    image = np.zeros((SIZE, SIZE, 4), np.uint8)
    for start, end in np.unique(edges.round(5), axis=0):
        points = np.linspace(start, end, _STEPS) * SIZE
        for shift in (-0.5, 0.5):
            u, v = (np.floor(points + shift).astype(int) % SIZE).T
            image[SIZE - 1 - v, u] = _LINE
    return image
