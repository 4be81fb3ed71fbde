"""The small texture from which modelled art takes its colour: warmth across, and shade up.

Two more columns look like the middle one, until a tile's overlay colours them. The veins are mapped there.
"""

import numpy as np

from ..core.color import Image, rgb, to_bytes

RAMP = "ramp"  # as the face of a texture
VEINS = {"ore": 1.72, "gems": 2.86}  # as a warmth
_WIDTH, _HEIGHT = 32, 64
_MIDDLE, _REACH = 8, 7  # of the warmths, in texels
_VEIN_REACH = 0.57
_WARM = np.array([0.055, 0.005, -0.06])
_SUNLIT = np.array([0.1, 0.04, -0.16])  # darks lean to blue and lights to yellow, as a painter has them


def ramp_uvs(tones: np.ndarray) -> np.ndarray:
    """From rows of (warmth, shade less 1)."""
    return np.stack([(_MIDDLE + _REACH * tones[..., 0]) / _WIDTH, 0.5 + np.clip(tones[..., 1], -0.95, 0.95) / 2], -1)


def toned(color: np.ndarray, warmth: np.ndarray, shade: np.ndarray) -> np.ndarray:
    warmth = np.where(warmth > min(VEINS.values()) - _VEIN_REACH, 0, warmth)
    return color * shade[..., None] * (1 + warmth[..., None] * _WARM + (shade[..., None] - 1) * _SUNLIT)


def ramp(color: str, overlay: str = "") -> Image:
    """With an `overlay`, only its column is opaque."""
    warmths = (np.arange(_WIDTH) + 0.5 - _MIDDLE) / _REACH
    warmth, shade = np.meshgrid(warmths, 2 - 2 * (np.arange(_HEIGHT) + 0.5) / _HEIGHT)
    is_opaque = np.abs(warmth - VEINS[overlay]) < _VEIN_REACH if overlay else np.ones(warmth.shape, bool)
    if overlay:  # it glints, though it lies in the dark of a crack
        shade = np.minimum(0.45 + 0.55 * shade, 1)
    image = to_bytes(np.dstack([toned(rgb(color), warmth, shade), np.full(shade.shape, 255)]))
    image[~is_opaque] = 0
    return image
