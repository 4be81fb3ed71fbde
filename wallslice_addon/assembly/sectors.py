"""A large level stands in the scene in square sectors, so that an edit costs only the sectors that it touches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, product

import numpy as np

from ..core.grids import components, groups
from ..maps.regions import clipped, mask_of
from ..maps.tilemap import Region, TileMap
from ..tiling.plan import Rules
from .assembly import Area, Assembly, Placements
from .stances import SIGHT

WHOLE = ""  # the one sector of a level that is not divided; its side is 0
MOST_CELLS_UNDIVIDED = 256 * 256
LEAST_SIDE = 128
_MOST_CARRIERS = 1024  # each is two objects, which every full rebuild must visit
# How many cells away a change can be felt. The side of a floor depends on the ground beside the next wall, that on
# the floor beyond, and a marker's floor on its own neighbours.
_REACH = 4
_REACH_OF_DRESSING = 7


def fitting_side(assembly: Assembly) -> int:
    """Sectors are larger if a level has many different pieces, since each needs its own objects for them."""
    region = assembly.map.region
    if assembly.map.cells.size <= MOST_CELLS_UNDIVIDED:
        return 0
    in_each = len(assembly.placements) + 1  # with the floor
    for side in count(LEAST_SIDE, LEAST_SIDE // 2):
        if side >= max(region.width, region.height):
            break
        if len(sector_names(region, side)) * in_each <= _MOST_CARRIERS:
            return side
    return 0


def whole_sectors(region: Region, side: int) -> Region:
    """All that this region touches."""
    left, top = region.col // side, region.row // side
    right, bottom = (region.col + region.width - 1) // side + 1, (region.row + region.height - 1) // side + 1
    return Region(left * side, top * side, (right - left) * side, (bottom - top) * side)


def sector_names(region: Region, side: int) -> list[str]:
    """In reading order. Each is called after its first cell."""
    col, row, width, height = whole_sectors(region, side)
    return [f"{left},{top}" for top, left in product(range(row, row + height, side), range(col, col + width, side))]


def divided(assembly: Assembly, side: int, region: Region | None = None) -> dict[str, Assembly]:
    """The placements and areas of each sector, or only of those in a region."""
    if not side:
        return {WHOLE: assembly}
    tile_map, box = assembly.map, whole_sectors(region or assembly.map.region, side)
    names = sector_names(box, side)
    cols, rows = (np.arange(length) + first for length, first in zip(tile_map.region[2:], tile_map.origin))
    down, across = ((rows - box.row) // side * (box.width // side)), (cols - box.col) // side
    numbers = (down.astype(np.uint16)[:, None] + across.astype(np.uint16)).ravel()
    numbers[~mask_of(tile_map, box).ravel()] = len(names)

    def shares(places: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        return ((names[number], which) for number, which in groups(numbers[places]) if number < len(names))

    placements: dict[str, list[Placements]] = {name: [] for name in names}
    for each in assembly.placements:
        for name, which in shares(each.places):
            placements[name].append(each.some(which)._replace(key=each.key._replace(sector=name)))
    areas: dict[str, list[Area]] = {name: [] for name in names}
    for area in assembly.areas:
        for name, which in shares(area.places):
            areas[name].append(area.some(which))
    return {name: replace(assembly, placements=placements[name], areas=areas[name]) for name in names}


def set_apart(placements: Sequence[Placements], shares: Sequence[Placements]) -> list[Placements]:
    """With these shares of them, which are those of single sectors, under their own keys."""
    shares = [each for each in shares if each.key.sector]
    found = []
    for each in placements:
        own = [share for share in shares if share.key._replace(sector=WHOLE) == each.key]
        rest = each.some(~np.isin(each.places, np.concatenate([share.places for share in own]))) if own else each
        found += [rest, *own] if len(rest.places) else own
    return found


def surroundings(tile_map: TileMap, rules: Rules, region: Region) -> Region:
    """The cells on which those of a region depend, and which depend on them."""
    reach = _REACH_OF_DRESSING if rules.dress else _REACH
    if any(tile.kind == "marker" and tile.place == "facing" for tile in tile_map.tiles):
        reach = SIGHT + 1
    margin = reach
    while _runs_on(tile_map, region.grown(reach), region.grown(margin)):
        margin *= 2
    # A run that is within reach depends on what is near its far end.
    return clipped(region.grown(margin + reach), tile_map.region)


def _runs_on(tile_map: TileMap, inner: Region, outer: Region) -> bool:
    """Whether doors or stairs lead from inside one region to outside another. A run of them is laid out as one."""
    near = tile_map.cropped(outer.grown(1))
    is_in_run = near.where("door", "stairs")
    if not is_in_run.any():
        return False
    runs = components(is_in_run)
    return bool(np.intersect1d(runs[is_in_run & mask_of(near, inner)], runs[is_in_run & ~mask_of(near, outer)]).size)
