"""The props and markers that bodies cannot pass, each as an upright convex prism."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ..geometry.solids import footprint
from ..kits.props import box_of, prop_surface
from ..maps.tilemap import Tile
from .assembly import Assembly
from .dressing import colliding_places
from .entities import marker_entities

_BARE = 0.3  # tiles from its middle, for a marker that shows nothing
_THINNEST = 1e-3


class Obstacle(NamedTuple):
    """In tiles from the root."""

    outline: np.ndarray  # rows of (x, y): convex, and anticlockwise from above
    base: float
    top: float


def obstacles(assembly: Assembly) -> list[Obstacle]:
    """Markers are where the artist has put them if the assembly has its entities, and otherwise where the map does."""
    found = [*_of_dressing(assembly), *_of_markers(assembly)]
    return [each for each in found if len(each.outline) >= 3 and each.top - each.base > _THINNEST]


def _around(points: np.ndarray) -> Obstacle:
    return Obstacle(footprint(points), float(points[:, 2].min()), float(points[:, 2].max()))


def _of_dressing(assembly: Assembly) -> Iterator[Obstacle]:
    colliding = colliding_places(assembly.plan)
    for placements in (each for each in assembly.placements if each.key.slot in colliding):
        points = assembly.asset(placements.key).model.surface.points
        if not len(points):  # the artist has hidden them
            continue
        outline, base, top = _around(points)
        for matrix in placements.some(np.isin(placements.places, colliding[placements.key.slot])).matrices(
            assembly.map
        ):
            height = float(matrix[2, 3])
            yield Obstacle(outline @ matrix[:2, :2].T + matrix[:2, 3], base + height, top + height)


def _of_markers(assembly: Assembly) -> Iterator[Obstacle]:
    if not any(tile.collides for tile, _ in assembly.markers):
        return
    for entity in assembly.entities or marker_entities(assembly, {}):
        if entity.tile and entity.tile.collides:
            points = _usual_points(assembly, entity.tile) if entity.points is None else entity.points / assembly.size
            if len(points):
                yield _around(points @ entity.matrix[:3, :3].T + entity.place)


def _usual_points(assembly: Assembly, tile: Tile) -> np.ndarray:
    profile = assembly.plan.profiles[""]
    if tile.prop:
        points = prop_surface(tile.prop, profile).points
        return points if len(points) else np.array(list(product(*box_of(tile.prop, assembly.plan).T)))
    return np.array(list(product((-_BARE, _BARE), (-_BARE, _BARE), (0, profile.rise))))
