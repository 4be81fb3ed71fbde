"""Where the doors and windows of a plan are, and which way they face. Lengths are in tiles."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..core.grids import around, rectangles
from ..maps.kinds import FIXTURES
from ..maps.tilemap import TileMap
from .apertures import Aperture, door_aperture, roomiest, wall_above, window_aperture
from .plan import Plan

OPENINGS = ("door", "window")  # the kinds of tile
_PULLS = {"wall": 2, "window": 2} | dict.fromkeys(("door", *FIXTURES), 1)
LONGEST = 6  # cells in one door; a longer run is shared out among several


class Opening(NamedTuple):
    """One door, which is a run of cells, or one window."""

    places: tuple[int, ...]  # in reading order
    tile: int
    turn: int  # 0 in a wall that runs west to east, and 1, a quarter turn, in one that runs north to south
    centre: tuple[float, float, float]  # on its floor, from the level's root
    aperture: Aperture

    @property
    def width(self) -> float:
        """What is clear when the leaves stand open."""
        return self.aperture.clear_width

    @property
    def height(self) -> float:
        """What is clear; infinite in a gateway."""
        return np.inf if self.aperture.is_gateway else self.aperture.top - self.aperture.bottom

    @property
    def lift(self) -> float:
        """The height of its floor, as exact as the name of a slot has it."""
        return round(self.centre[2], 4)


_DOORWAYS: WeakKeyDictionary[Plan, list[Opening]] = WeakKeyDictionary()  # several rules ask


def has_openings(tile_map: TileMap, *kinds: str) -> bool:
    entries = [index for index, tile in enumerate(tile_map.tiles) if tile.kind in (kinds or OPENINGS)]
    return bool(entries and tile_map.counts[entries].any())


def step_widths(plan: Plan, turn: int) -> np.ndarray:
    """The room that openings leave in each cell for a step north or south, or after a turn for one east or west."""
    widths = np.full(plan.map.cells.shape, np.inf)
    for door in doorways(plan):
        widths.ravel()[list(door.places)] = door.width if door.turn == turn else 0  # 0 would be through a jamb
    return widths


def turns_at(plan: Plan, places: np.ndarray) -> np.ndarray:
    """An opening follows the walls beside it, and failing those the doors and fixtures."""
    if not len(places):
        return np.zeros(0, np.uint8)
    pull = plan.map.per_cell([_PULLS.get(tile.kind, 0) for tile in plan.map.tiles], np.uint8)
    cells = np.divmod(places, plan.map.width)
    north, east, south, west = (each[cells] for each in around(pull, 2 * plan.rules.outside_is_wall)[::2])
    return (north + south > east + west).astype(np.uint8)


def doorways(plan: Plan) -> list[Opening]:
    """In reading order. Door cells that are alike and side by side, on floors of one height, make one door."""
    if plan not in _DOORWAYS:
        _DOORWAYS[plan] = _find_doorways(plan) if has_openings(plan.map, "door") else []
    return _DOORWAYS[plan]


def _find_doorways(plan: Plan) -> list[Opening]:
    @cache
    def aperture(style: str, cells: int, lift: float) -> Aperture:
        profile = plan.profiles[style].scaled(1 / plan.scale)  # a door grows with the level's root
        widest = roomiest(plan.apertures.get(style, {}).values())
        if widest and widest.is_own:
            return widest.under(wall_above(profile, lift))
        return widest if widest and cells == 1 and not lift else door_aperture(profile, cells, lift)

    found = []
    for places, turn in sorted(_runs(plan)):
        tile, centre = _tile_and_centre(plan, places)
        style = plan.map.tiles[tile].style
        found.append(Opening(places, tile, turn, centre, aperture(style, len(places), round(centre[2], 4))))
    return found


def windows(plan: Plan) -> list[Opening]:
    """In reading order."""
    if not has_openings(plan.map, "window"):
        return []
    places, found = np.flatnonzero(plan.map.where("window")), []
    profiles = {style: profile.scaled(1 / plan.scale) for style, profile in plan.profiles.items()}
    for place, turn in zip(places.tolist(), turns_at(plan, places).tolist()):
        tile, centre = _tile_and_centre(plan, (place,))
        aperture = window_aperture(profiles[plan.map.tiles[tile].style], round(centre[2], 4))
        found.append(Opening((place,), tile, turn, centre, aperture))
    return found


def _tile_and_centre(plan: Plan, places: tuple[int, ...]) -> tuple[int, tuple[float, float, float]]:
    (top, left), (bottom, right) = divmod(places[0], plan.map.width), divmod(places[-1], plan.map.width)
    x, y = plan.map.origin[0] + (left + right + 1) / 2, -plan.map.origin[1] - (top + bottom + 1) / 2
    return int(plan.map.cells[top, left]), (x, y, float(plan.heights.low[top, left]) if plan.heights else 0.0)


def _runs(plan: Plan) -> Iterator[tuple[tuple[int, ...], int]]:
    """The places of each door, and its turn."""
    tile_map = plan.map
    places = np.flatnonzero(tile_map.where("door"))
    tiles, turns = tile_map.cells.ravel()[places], turns_at(plan, places)
    lifts = plan.heights.low.ravel()[places].round(4) if plan.heights else np.zeros(len(places))
    is_open = np.take([tile.open for tile in tile_map.tiles], tiles)
    sorts = np.unique(np.stack([plan.look_of_tile[tiles], is_open, lifts], 1), axis=0, return_inverse=True)[1].ravel()
    own = {style for style, apertures in plan.apertures.items() if any(each.is_own for each in apertures.values())}
    for turn, step in enumerate((1, tile_map.width)):
        keys = np.zeros(tile_map.cells.shape, np.int32)
        keys.ravel()[places] = np.where(turns == turn, sorts + 1, 0)
        found = rectangles(keys, wide=turn == 0, tall=turn == 1)
        for _, col, row, width, height in zip(*(each.tolist() for each in found)):
            # A sheet has one sprite for a door, so a picture that must match it has no wide ones.
            can_widen = plan.has_variants and tile_map.tiles[tile_map.cells[row, col]].style not in own
            length, first = width * height, row * tile_map.width + col
            count = -(-length // LONGEST) if can_widen else length
            for part in range(count):
                steps = range(length * part // count, length * (part + 1) // count)
                yield tuple(first + step * each for each in steps), turn
