"""Generated textures. A pattern is a field of shades, which the style's colour multiplies.

Lines that must survive in a 16 px sprite cover the middle of one of its pixels.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.color import Image, rgb, to_bytes
from .noise import COL, PIXEL, ROW, SIZE, clouds, margin, random, stones, turns

Shades = Callable[[], np.ndarray]


class WallPattern(NamedTuple):
    top: Shades
    side: Shades


def _edge() -> np.ndarray:
    return np.minimum(margin(ROW), margin(COL))


def _plain() -> np.ndarray:
    return np.ones((SIZE, SIZE))


def _blocks_top() -> np.ndarray:
    return np.select([_edge() < 5, _edge() < 9], [0.72, 1.12], 1.0)


def _blocks_side() -> np.ndarray:
    return np.select([_edge() < 5, ROW < 16, ROW >= SIZE - 24], [0.62, 1.42, 0.88], 1.0)


def _brick_top() -> np.ndarray:
    rim = np.minimum(margin(ROW + 32, 64), margin(COL + 32, 64))
    slab = np.array([[0.94, 1.04], [1.04, 1.0]])[(ROW + 32) // 64 % 2, (COL + 32) // 64 % 2]
    wear = 0.035 * clouds(1, 30) + 0.03 * clouds(2, 5)
    return slab * np.interp(rim + 0.8 * clouds(3, 12), [1, 3, 5, 7, 10], [0.62, 0.8, 0.9, 1.04, 1]) + wear


def _brick_side() -> np.ndarray:
    course = ROW // 32
    along = (COL + 32 * (course % 2) + 20) % SIZE
    rim = np.minimum(margin(ROW + 4, 32), margin(along, 64)) + 0.6 * clouds(4, 10)
    tone = 1 + 0.13 * random(5, 4, 2)[course, along // 64]
    lit = np.interp((ROW + 4) % 32, [3, 6, 9, 24, 30], [1.18, 1.18, 1.03, 0.97, 0.82])
    face = tone * lit + 0.04 * clouds(6, 24) + 0.03 * clouds(7, 4)
    return 0.5 + (face - 0.5) * np.clip(rim - 1.2, 0, 1)


def _rock_top() -> np.ndarray:
    paving = stones(12, 2, 2, turning=True)
    crack = np.interp(paving.rim + 1.2 * clouds(8, 16), [0, 3], [0.86, 1])
    return (1 + 0.025 * paving.tone) * crack + 0.025 * clouds(9, 22) + 0.04 * clouds(10, 5)


def _rock_side() -> np.ndarray:
    paving = stones(21, 5, 3)
    crack = np.interp(paving.rim + 0.7 * clouds(11, 10), [0, 1.2, 3.5], [0.55, 0.8, 1])
    facet = 1 + 0.12 * paving.tone - 0.008 * paving.down
    glint = 0.3 * (clouds(14, 9) > 2.5)
    return facet * crack + 0.04 * clouds(13, 6) + glint


def _office_side() -> np.ndarray:
    bands = np.array([0.45, 1.08, 1, 1, 1, 1, 1, 1, 1, 0.62, 0.86, 0.8, 0.8, 0.8, 0.56, 0.42])
    row, col = ROW // PIXEL, COL // PIXEL
    return bands[row] - 0.07 * ((row > 10) & (row < 14) & (col % 4 == 0))


def _leaves(turning: bool) -> np.ndarray:
    leaf = stones(31, 4, 4, turning=True) if turning else stones(33, 8, 8)
    return 1.16 + 0.1 * leaf.tone - 0.028 * leaf.reach - (0 if turning else 0.014 * leaf.down)


def _hedge_side() -> np.ndarray:
    return _leaves(turning=False) * np.interp(ROW, [0, 80, SIZE], [1.08, 1, 0.72])


def _tiles() -> np.ndarray:
    return np.where((ROW >= SIZE - 5) | (COL >= SIZE - 5), 0.92, 1.0)


def _flagstones() -> np.ndarray:
    paving = stones(41, 3, 3)
    joint = np.interp(paving.rim + 0.4 * clouds(15, 12), [0.4, 1.4, 4], [0.72, 0.92, 1])
    return (1 + 0.06 * paving.tone) * joint + 0.02 * clouds(16, 6)


def _dirt() -> np.ndarray:
    return 1 + 0.018 * clouds(17, 26) + 0.025 * clouds(18, 5) + 0.14 * (clouds(19, 10) > 2.4)


def _planks() -> np.ndarray:
    row, col = ROW // PIXEL, COL // PIXEL
    butt = col == np.array([2, 10, 6, 14])[row // 4]
    return np.where((row % 4 == 3) | butt, 0.87, np.array([1, 0.96, 1.03, 0.98])[row // 4])


def _grass() -> np.ndarray:
    blades = np.repeat(clouds(20, 4)[::2], 2, axis=0)
    return 1 + 0.02 * clouds(22, 30) + 0.04 * blades


def _ore(turning: bool) -> np.ndarray:
    lump = stones(52, 2, 2, turning=True) if turning else stones(54, 4, 3)
    radius = 9.5 + 3 * lump.tone + (0 if turning else 1.3 * clouds(23, 14))
    depth = (radius - lump.reach) * (lump.tone > -0.4)
    return np.select([depth > 6.5, depth > 2.2, depth > 0], [1.0, 0.84, 0.42], 0)


def _gems(middles: list[tuple[int, int, int]]) -> np.ndarray:
    shades = np.zeros((SIZE, SIZE))
    for y, x, radius in middles:
        depth = 1 - (abs(ROW + 0.5 - y) + abs(COL + 0.5 - x)) / radius
        facet = np.select([depth > 0.55, depth > 0.2], [1.0, 0.9 - 0.14 * (y < ROW) - 0.08 * (x < COL)], 0.5)
        shades = np.where(depth > 0, facet, shades)
    return shades


WALL_PATTERNS = {
    "blocks": WallPattern(_blocks_top, _blocks_side),
    "brick": WallPattern(_brick_top, _brick_side),
    "rock": WallPattern(_rock_top, _rock_side),
    "office": WallPattern(_plain, _office_side),
    "hedge": WallPattern(lambda: _leaves(turning=True), _hedge_side),
    "plain": WallPattern(_plain, _plain),
}
FLOOR_PATTERNS = {
    "tiles": _tiles,
    "flagstones": _flagstones,
    "dirt": _dirt,
    "planks": _planks,
    "grass": _grass,
    "plain": _plain,
}
# A shade of 0 lets the wall show through.
OVERLAYS = {
    "ore": WallPattern(lambda: _ore(turning=True), lambda: _ore(turning=False)),
    "gems": WallPattern(
        lambda: _gems([(64, 64, 14), (24, 36, 9)]),
        lambda: _gems([(36, 44, 16), (76, 84, 19), (100, 36, 13), (28, 104, 11)]),
    ),
}
PIXEL_ART = {"blocks", "office", "tiles", "planks"}  # shown without smoothing


@lru_cache(64)
def texture(pattern: str, role: str, color: str) -> Image:
    """One tile of a pattern or an overlay, for the role "top", "side" or "floor"."""
    shades = FLOOR_PATTERNS[pattern]() if role == "floor" else getattr((WALL_PATTERNS | OVERLAYS)[pattern], role)()
    levels = to_bytes(shades * 128)
    if role == "top":
        levels = turns(levels).max(0)  # pieces turn, and their tops must not show it
    palette = np.full((256, 4), 255, np.uint8)
    palette[:, :3] = to_bytes(np.arange(256)[:, None] / 128 * rgb(color))
    palette[0] = 0
    return palette.view(np.uint32)[levels].view(np.uint8)
