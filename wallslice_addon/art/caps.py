"""The tops of walls turn with their pieces, so a cap's border must be the same on all four sides."""

from collections.abc import Callable
from dataclasses import replace

from ..geometry.nine_slice import Point2
from ..geometry.surface import NORMALS, TURNS
from ..geometry.weld import Triangles
from .design import FIRST
from .sketch import Sketch

_MIDDLE = (0.5, 0.5, 0)


def pinwheel(quarter: Callable[[str], Sketch], variant: str) -> Triangles:
    """Four quarters turned about the middle. Each is made from a seed, which in the first variant is the same."""
    parts = []
    for turns, turn in enumerate(TURNS):
        part = quarter(variant if variant == FIRST else f"{variant} {turns}").triangles()
        turned = {NORMALS: part.attributes[NORMALS] @ turn} if NORMALS in part.attributes else {}
        points = (part.points - _MIDDLE) @ turn + _MIDDLE
        parts.append(replace(part, points=points, attributes={**part.attributes, **turned}))
    return Triangles.joined(parts)


def images_of(point: Point2) -> list[Point2]:
    """Where a point of one quarter recurs, in this tile and those around it."""
    a, b = point
    turned = ((a, b), (1 - b, a), (1 - a, 1 - b), (b, 1 - a))
    return [(x + east, y + north) for x, y in turned for east in (-1, 0, 1) for north in (-1, 0, 1)]
