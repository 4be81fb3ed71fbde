"""What lies behind a picture."""

import numpy as np

from ..core.color import Image, rgb, to_bytes

_DARK = ("#1D1B2C", "#08080E")  # in the middle, and in the corners
_SKY = ("#6F9FD8", "#E4EDF3")  # at the top, and from the middle down
# Ordered dither, or a dark gradient would show bands.
_DITHER = (np.array([[0, 2], [3, 1]], np.float32) - 1.5) / 4


def with_backdrop(image: Image, background: str) -> Image:
    """`background` is clear, dark, sky or a colour."""
    if background == "clear":
        return image
    height, width = image.shape[:2]
    result = np.full_like(image, 255)
    across = np.linspace(-1, 1, width)
    for row, down in enumerate(np.linspace(-1, 1, height)):  # by rows, since a picture may be huge
        behind = _row(background, across, down) + np.resize(_DITHER[row % 2], width)[:, None]
        alpha = image[row, :, 3:] / 255
        result[row, :, :3] = to_bytes(image[row, :, :3] * alpha + behind * (1 - alpha))
    return result


def _row(background: str, across: np.ndarray, down: float) -> np.ndarray:
    """`across` and `down` run from -1 to 1."""
    if background == "dark":
        return _mix(*_DARK, np.sqrt((across**2 + down**2) / 2)[:, None] ** 1.4)
    if background == "sky":
        return _mix(*_SKY, min(down + 1, 1))
    return rgb("#" + background[-6:])


def _mix(first: str, second: str, share: np.ndarray | float) -> np.ndarray:
    return rgb(first) * (1 - share) + rgb(second) * share
