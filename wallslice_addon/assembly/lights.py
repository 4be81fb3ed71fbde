"""A light, apart from any renderer."""

from typing import Literal, NamedTuple

import numpy as np


class Light(NamedTuple):
    """It shines along its own -Z."""

    name: str  # within the collection that an entity shows; empty if it is the entity itself
    matrix: np.ndarray  # 4 x 4, from the entity
    kind: Literal["POINT", "SPOT", "AREA", "SUN"]
    color: tuple[float, ...]  # linear
    brightness: float  # of a white, matte surface that faces it from a metre away; linear, and 1 is white
    casts_shadows: bool
    reach: float = 0.0  # in metres, if the artist has set one
    cone: float = 0.0  # a spot's whole angle, in radians
    blend: float = 0.0  # the share of the cone over which it fades
