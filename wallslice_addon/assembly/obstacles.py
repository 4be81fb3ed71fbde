"""The props and markers that bodies cannot pass, each as an upright convex prism."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ..geometry.solids import footprint
from ..kits.props import box_of, prop_surface
from ..maps.tile import Tile
from .assembly import Assembly
from .dressing import colliding_places
from .entities import marker_entities

_BARE = 0.3  # tiles from its middle, for a marker that shows nothing
_THINNEST = 1e-3
_HEADROOM = 1.8  # metres


class Obstacle(NamedTuple):
    """In tiles from the root."""

    outline: np.ndarray  # rows of (x, y): convex, and anticlockwise from above
    base: float
    top: float


def obstacles(assembly: Assembly) -> list[Obstacle]:
    """Markers are where the artist has put them if the assembly has its entities, and otherwise where the map does."""
    found = [*_of_dressing(assembly), *_of_markers(assembly)]
    return [each for each in found if len(each.outline) >= 3 and each.top - each.base > _THINNEST]


def in_the_way(assembly: Assembly) -> list[np.ndarray]:
    """The outlines of the obstacles that do not hang above a person's head."""
    plan, found = assembly.plan, []
    for outline, base, _ in obstacles(assembly):
        cell = np.floor(outline.mean(0) * (1, -1)).astype(int) - plan.map.origin
        col, row = np.clip(cell, 0, (plan.map.width - 1, plan.map.height - 1))
        floor = np.nan_to_num(plan.heights.low[row, col] + plan.heights.rise[row, col]) if plan.heights else 0
        if (base - floor) * assembly.size * assembly.stretch[2] < _HEADROOM:
            found.append(outline)
    return found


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
