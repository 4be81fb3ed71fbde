"""UVs for baking: islands of whole pixels, with a margin, in an image that is just large enough.

An island is all the connected faces that look most along one axis, so a round shape has six and not one for each face.
"""

from typing import NamedTuple

import numpy as np

from .lightmap import boxes_of, halved, joined_islands, numbered, packed
from .surface import Surface

MARGIN = 3  # pixels on each side of an island
_MIN_ISLAND = 2
_MIN_PIXELS = 256 * 256  # so that a small prop is sharp too
_BLOCK = 4  # compressed textures need sides that are a multiple of this
_HALVINGS = 6
_BIAS = (1, 1.001, 1.002)  # so that a face at 45 degrees does not choose its axis by rounding
_ACROSS = np.array([(1, 2), (0, 2), (0, 1)])  # the other two axes


class Atlas(NamedTuple):
    uvs: np.ndarray  # for each corner
    size: tuple[int, int]
    density: float  # pixels in one unit of length


def atlas_of(triangles: Surface, density: float, longest: int) -> Atlas:
    """The density gives way if a side would have more than `longest` pixels."""
    points = triangles.points[triangles.corners].reshape(-1, 3, 3).astype(float)
    crosses = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
    axes = (np.abs(crosses) * _BIAS).argmax(1)
    facing = np.take_along_axis(crosses, axes[:, None], 1)[:, 0]
    flat = np.take_along_axis(points, _ACROSS[axes][:, None], 2)
    flat[(facing < 0) != (axes == 1), :, 0] *= -1  # as seen from the front
    lows, highs, face_of = flat.min(1), flat.max(1), np.repeat(np.arange(len(flat)), 3)
    islands = joined_islands(triangles, face_of, 2 * axes + (facing < 0))
    islands = numbered(halved(islands, lows, highs, np.abs(facing) / 2, _HALVINGS)[0])
    low, high = boxes_of(islands, lows, highs)
    spans = np.maximum(high - low, 1e-9)

    area = spans.prod(1).sum()
    density = min(max(density, np.sqrt(_MIN_PIXELS / area)), longest / np.sqrt(area), longest / spans.max())
    while True:
        inner = np.maximum(np.rint(spans * density), _MIN_ISLAND)
        boxes = inner + 2 * MARGIN
        places = packed(boxes, max(min(1.1 * np.sqrt(boxes.prod(1).sum()), longest), boxes[:, 0].max()))
        size = np.ceil((places + boxes).max(0) / _BLOCK) * _BLOCK
        if size.max() <= longest or (inner == _MIN_ISLAND).all():
            break
        density *= min(np.sqrt(longest / size.max()), 0.97)
    within = (flat - low[islands, None]) * (inner / spans)[islands, None]
    uvs = (places[islands, None] + MARGIN + within) / size
    return Atlas(uvs.reshape(-1, 2), (int(size[0]), int(size[1])), float(density))
