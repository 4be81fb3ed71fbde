"""Makes art fit for pixels: no face is so narrow that it would be a speck."""

from dataclasses import replace

import numpy as np

from ..geometry.surface import NORMALS, Point, Surface
from ..geometry.weld import Triangles
from ..styles.materials import Shaping
from .sketch import PART, TONE

_NARROW = 0.7  # of a pixel
_LEAST_SHADE = 0.115  # stones that differ by less would fall on either side of a flat shade by chance
_LEAST_VEIN = 1.1  # as a warmth


def flattened(triangles: Triangles, shaping: Shaping, to_viewer: Point = (0, 1, 1)) -> Triangles:
    """A narrow face takes the normal and shade of its part's most seen one. In pixel art all faces take that shade."""
    crosses, parts = triangles.crosses(), triangles.attributes[PART][:, 0, 0]
    areas = np.maximum(np.linalg.norm(crosses, axis=1), 1e-12)
    widths = areas / np.linalg.norm(triangles.points - np.roll(triangles.points, 1, 1), axis=2).max(1).clip(1e-9)
    by_size = np.argsort(-(crosses @ to_viewer).round(9), kind="stable")
    _, firsts, numbers = np.unique(parts[by_size], return_index=True, return_inverse=True)
    most_seen = np.empty(len(parts), int)
    most_seen[by_size] = by_size[firsts][numbers]
    tones, is_part = triangles.attributes[TONE].copy(), parts != 0
    is_narrow = is_part & (widths < _NARROW * shaping.grain)
    is_flat = is_part if shaping.is_pixel_art else is_narrow
    tones[is_flat, :, 1] = tones[most_seen, :, 1].mean(1, keepdims=True)[is_flat]
    if shaping.is_pixel_art:
        tones[is_part, :, 1] *= np.abs(tones[is_part, :, 1]) > _LEAST_SHADE
        tones[..., 0] *= tones[..., 0] > _LEAST_VEIN
    shown = np.where(is_narrow, most_seen, np.arange(len(parts)))
    return _with_normals(replace(triangles, attributes={**triangles.attributes, TONE: tones}), shown)


def with_normals(surface: Surface) -> Surface:
    """Each face keeps the normals that it has now, however it is squashed later."""
    triangles = Triangles.of(surface)
    return _with_normals(triangles, np.arange(len(triangles.points))).loose()


def _with_normals(triangles: Triangles, faces: np.ndarray) -> Triangles:
    crosses = triangles.crosses()[faces, None]
    flat = np.repeat(crosses / np.maximum(np.linalg.norm(crosses, axis=2, keepdims=True), 1e-12), 3, 1)
    own = triangles.attributes.get(NORMALS, np.zeros_like(flat))
    attributes = {**triangles.attributes, NORMALS: np.where(own.any(2, keepdims=True), own, flat)}
    return replace(triangles, smooth=np.ones(len(faces), bool), attributes=attributes)
