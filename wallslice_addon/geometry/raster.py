"""Which triangle each pixel of a small picture shows."""

import numpy as np

_EDGE_ON = 1e-9


def foremost(corners: np.ndarray, width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, the triangle that it shows or -1, and the weights of that one's corners.

    `corners` are in pixels from the top left, with z towards the viewer.
    """
    faces, weights = np.full((height, width), -1), np.zeros((height, width, 3))
    nearest = np.full((height, width), -np.inf)
    pixels = np.dstack([*np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5), np.ones((height, width))])
    flat = np.dstack([corners[..., :2], np.ones(corners.shape[:2])])
    shown = np.flatnonzero(np.abs(np.linalg.det(flat)) > _EDGE_ON)
    lows, highs = np.floor(corners.min(1)).clip(0).astype(int), np.ceil(corners.max(1)).clip(0).astype(int)
    for face, to_weights in zip(shown.tolist(), np.linalg.inv(flat[shown])):
        box = np.s_[lows[face, 1] : highs[face, 1], lows[face, 0] : highs[face, 0]]
        blend = pixels[box] @ to_weights
        out = blend @ corners[face, :, 2]
        is_shown = (blend > -1e-9).all(-1) & (out > nearest[box])
        faces[box][is_shown], weights[box][is_shown], nearest[box][is_shown] = face, blend[is_shown], out[is_shown]
    return faces, weights
