"""The lamps of a level's markers and props."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..art.props import PROPS
from ..kits.props import box_of, tiles_per_metre
from ..maps.tile import Tile
from ..maps.tilemap import Cell
from ..styles.dressing import WALL, WARM, PropRule
from ..tiling.plan import Plan
from .assembly import Assembly
from .chance import rolled
from .dressing import dressed
from .stances import Stances, is_on_wall, marker_stances

MAX_LAMPS = 256  # each is an object, and engines and viewports slow down with every one
_LUCK = 6
_RADIUS = 0.08  # metres at human scale, as are the next two
_CLEAR_OF = 0.25  # a model or a wall
_HEAD_HEIGHT = 1.8


class Lamp(NamedTuple):
    """A point light."""

    cell: Cell
    place: np.ndarray  # in tiles from the root
    offset: np.ndarray  # in tiles, from its marker or prop before that is turned
    watts: float
    color: str
    radius: float  # in tiles
    rank: float = 0.0  # of too many, the lowest are lit


class _Row(NamedTuple):
    """All of one marker or rule."""

    places: np.ndarray
    stances: Stances
    lamp: Lamp


def _lamp(plan: Plan, name: str, owner: Tile | PropRule, is_by_wall: bool) -> Lamp | None:
    """`name` is that of the prop, if there is one."""
    scale, own = tiles_per_metre(plan.profiles[""]), PROPS[name].lamp if name in PROPS else None
    if own:
        offset = np.array(own.place) * scale
    else:
        box = box_of(name, plan) if name else np.zeros((2, 3))
        height = box[1, 2] + _CLEAR_OF * scale if name else 0 if owner.lift else _HEAD_HEIGHT * scale
        offset = np.array([0, -_CLEAR_OF * scale if is_by_wall else 0, height])
    # Light falls off with the square of the distance, so a small board needs much less of it.
    watts = owner.light or (own.watts * (scale / plan.tiles_per_metre) ** 2 if own else 0)
    color = own.color if own and owner.light_color == WARM else owner.light_color
    return Lamp((0, 0), np.zeros(3), offset, round(watts, 6), color, _RADIUS * scale) if watts else None


def _rows(assembly: Assembly) -> Iterator[_Row]:
    plan = assembly.plan
    for tile, places in assembly.markers:
        if (tile.light or tile.prop) and (lamp := _lamp(plan, tile.prop, tile, is_on_wall(tile))):
            yield _Row(places, marker_stances(plan, tile, places), lamp)
    for rule, places, _, stances in dressed(plan):
        if lamp := _lamp(plan, rule.name, rule, rule.where == WALL):
            yield _Row(places, stances, lamp)


def lamp_notes(assembly: Assembly) -> list[str]:
    count = sum(len(row.places) for row in _rows(assembly))
    if count <= MAX_LAMPS:
        return []
    return [f"only {MAX_LAMPS} of the level's {count:,} lamps cast light; the others just glow"]


def lamps(assembly: Assembly, last_rank: float | None = None) -> list[Lamp]:
    """In reading order. Of too many, those of markers come first, and then a thin spread of the others.

    For a part of a level, `last_rank` is that of the last one which the whole has lit.
    """
    rows, tile_map = list(_rows(assembly)), assembly.map
    if not rows:
        return []
    places = np.concatenate([row.places for row in rows])
    numbers = np.repeat(np.arange(len(rows)), [len(row.places) for row in rows])
    points = tile_map.centres(places) + np.concatenate([row.stances.moved(row.lamp.offset) for row in rows])
    ranks = rolled(assembly.plan, places, _LUCK) - tile_map.where("marker").ravel()[places]
    kept = np.argsort(ranks, kind="stable")[:MAX_LAMPS] if last_rank is None else np.flatnonzero(ranks <= last_rank)
    kept = kept[np.argsort(places[kept])]
    return [
        rows[numbers[n]].lamp._replace(cell=cell, place=points[n], rank=float(ranks[n]))
        for n, cell in zip(kept, tile_map.cell_list(places[kept]))
    ]
