"""The textures that are not pictures of modelled art: fields of shades, which the style's colour multiplies.

Lines that must survive in a 16 px sprite cover the middle of one of its pixels.
"""

from functools import lru_cache

import numpy as np

from ..core.color import Image, rgb, to_bytes
from .materials import FRONT, OUTLINED
from .noise import COL, ROW, SIZE, clouds, margin, turns
from .ramps import RAMP, VEINS, ramp

WALL_PATTERNS = ("blocks", "brick", "rock", "office", "hedge", "ship", "plain")
FLOOR_PATTERNS = ("tiles", "flagstones", "dirt", "planks", "grass", "deck", "plain")
OVERLAYS = tuple(VEINS)


def _edge() -> np.ndarray:
    return np.minimum(margin(ROW), margin(COL))


def _blocks_top() -> np.ndarray:
    return np.select([_edge() < 5, _edge() < 8], [0.76, 1.05], 1.0)


def _blocks_side() -> np.ndarray:
    return np.select([margin(ROW) < 5, margin(COL) < 5, ROW < 16, ROW >= SIZE - 24], [0.72, 0.86, 1.12, 0.9], 1.0)


def _tiles() -> np.ndarray:
    return np.where((ROW >= SIZE - 5) | (COL >= SIZE - 5), 0.92, 1.0)


def _vein(is_top: bool, seed: int) -> np.ndarray:
    """Texels from a line that runs on into the next tile. That of a top does so however it is turned."""
    wave = (8 if is_top else 20) * np.sin(2 * np.pi * (COL + 0.5) / SIZE)
    wobble = np.where(margin(COL) > 6, 2.5 * clouds(seed, 14), 0)  # none at the sides, where tiles meet
    return np.abs(ROW + 0.5 - SIZE / 2 - wave + wobble)


def _ore(is_top: bool) -> np.ndarray:
    depth = 5 + 1.8 * clouds(23, 12) - _vein(is_top, 24)
    return np.select([depth > 3.5, depth > 1.2, depth > 0], [1.0, 0.84, 0.5], 0)


def _gems(is_top: bool) -> np.ndarray:
    shades = np.where(_vein(is_top, 25) < 1.5, 0.55, 0)
    for y, x, radius in [(72, 30, 10)] if is_top else [(80, 22, 13), (72, 54, 9), (48, 92, 15), (56, 116, 8)]:
        depth = 1 - (abs(ROW + 0.5 - y) + abs(COL + 0.5 - x)) / radius
        slope = 0.9 - np.where(y < ROW, 0.14, 0) - np.where(x < COL, 0.08, 0)  # lit from the top left
        facet = np.select([depth > 0.55, depth > 0.2], [1.0, slope], 0.5)
        shades = np.where(depth > 0, facet, shades)
    return shades


def _shades(pattern: str, face: str) -> np.ndarray:
    """A shade of 0 lets the wall show through an overlay."""
    is_top = face in ("top", OUTLINED)
    if pattern in OVERLAYS:
        shades = (_ore if pattern == "ore" else _gems)(is_top)
        return turns(shades).max(0) if is_top else shades  # pieces turn, and their tops must not show it
    if pattern == "blocks":
        return _blocks_side() if face in ("side", FRONT) else _blocks_top()
    return _tiles() if pattern == "tiles" else np.ones((SIZE, SIZE))


@lru_cache(64)
def texture(pattern: str, face: str, color: str) -> Image:
    """One tile of a pattern or an overlay."""
    if face == RAMP:
        return ramp(color, pattern if pattern in OVERLAYS else "")
    palette = np.full((256, 4), 255, np.uint8)
    palette[:, :3] = to_bytes(np.arange(256)[:, None] / 128 * rgb(color))
    palette[0] = 0
    return palette.view(np.uint32)[to_bytes(_shades(pattern, face) * 128)].view(np.uint8)
