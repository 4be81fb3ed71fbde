"""A plain face that closes the gaps in an artist's mesh, in one of its own colours."""

import numpy as np

from .surface import NORMALS
from .weld import Triangles


def backing(seen: Triangles, z: float = 0) -> Triangles:
    """A whole tile that faces up, in the colour of the lowest of these faces."""
    two = seen.take(np.repeat(seen.points[..., 2].mean(1).argmin(), 2))
    square = np.array([(-0.5, -0.5, z), (0.5, -0.5, z), (0.5, 0.5, z), (-0.5, 0.5, z)])

    def even(values: np.ndarray) -> np.ndarray:
        return values.mean(1, keepdims=True).repeat(3, 1)

    attributes = {name: even(values) for name, values in two.attributes.items() if name != NORMALS}
    points = square[np.array([(0, 1, 2), (0, 2, 3)])]
    return Triangles(points, even(two.uvs), two.materials, np.zeros(2, bool), attributes)
