"""The verbs that take one prop out of the hands of the dressing rules."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..assembly.dressing import Dressed, dressed
from ..assembly.stances import hangs, marker_stances, on_floor
from ..blender.levels import events
from ..blender.levels.level import Level, set_aside_notes
from ..core.errors import WallSliceError
from ..kits.props import label_of
from ..maps import strokes
from ..maps.tile import SIDES, Tile
from ..maps.tilemap import Cell, TileMap
from ..styles.dressing import FLOOR, WALL
from ..tiling.plan import Plan
from .editing import set_map
from .options import Notes

__all__ = ["keep_prop", "nearest_prop", "remove_prop"]

_DIGITS = 5


def nearest_prop(level: Level, point: tuple[float, float]) -> Cell:
    """The cell of the dressing's prop that is nearest to (x, y), in tiles from the root with y to the north."""
    plan = level.blueprint().plan
    if not (every := dressed(plan)):
        raise WallSliceError(f"{level.name} has no dressing; switch on Dress in its rules")
    places = np.concatenate([each.places for each in every])
    points = plan.map.centres(places) + np.concatenate([each.stances.shifts for each in every])
    col, row = plan.map.cells_of(places[np.linalg.norm(points[:, :2] - point, axis=1).argmin()])
    return int(col), int(row)


def remove_prop(level: Level, cell: Cell) -> Notes:
    """Paints the cell with a `bare` twin of its floor, so the choice is saved with the map."""
    plan = level.blueprint().plan
    _find(plan, cell)
    floor = plan.map.tile_at(*cell)
    assert floor
    return set_map(level, _painted(plan.map, cell, replace(floor, name=f"bare {floor.label}", bare=True)))


def keep_prop(level: Level, cell: Cell) -> Notes:
    """Makes it a marker in the same place. That is an object, and no seed or edit nearby takes it away."""
    plan = level.blueprint().plan
    painted = _painted(plan.map, cell, _marker_for(plan, cell))
    events.attach()
    return tuple(set_aside_notes(level.build(level.blueprint(painted), kept=(cell[0], cell[1]))))


def _marker_for(plan: Plan, cell: Cell) -> Tile:
    """Its whole pose is in its legend entry, and so is saved with the map."""
    (rule, places, turns, (shifts, angles)), number = _find(plan, cell)
    floor, place = plan.map.tile_at(*cell), places[[number]]
    assert floor
    settings: dict[str, Any] = {name: getattr(rule, name) for name in ("lift", "collides", "light", "light_color")}
    if not rule.lift and (rule.where == WALL) != hangs(rule.name):  # a marker would choose another height
        lift = (shifts[number, 2] - on_floor(plan, place)[0, 2]) / plan.tiles_per_metre
        settings["lift"] = max(round(float(lift), _DIGITS), 10**-_DIGITS)
    settings |= {"place": "middle"} if rule.where == FLOOR else {"place": "wall", "side": SIDES[turns[number]]}
    marker = Tile("?", "marker", label_of(rule.name), floor=floor.glyph, prop=rule.name, **settings)
    usual = marker_stances(plan, marker, place)
    # Adding 0.0 keeps -0.0 out of the legend.
    x, y, _ = (np.round(shifts[number] - usual.shifts[0], _DIGITS) + 0.0).tolist()
    turn = round(math.degrees(angles[number] - usual.angles[0]), _DIGITS) + 0.0
    return replace(marker, shift_x=x, shift_y=y, turn=turn)


def _find(plan: Plan, cell: Cell) -> tuple[Dressed, int]:
    """The props of one rule, and which of them is in this cell."""
    for each in dressed(plan) if plan.map.tile_at(*cell) else ():
        numbers = np.flatnonzero(each.places == plan.map.place_of(cell))
        if len(numbers):
            return each, int(numbers[0])
    raise WallSliceError(f"the dressing has no prop at column {cell[0]}, row {cell[1]}")


def _painted(tile_map: TileMap, cell: Cell, tile: Tile) -> TileMap:
    """With a legend entry that is like `tile` in all but its glyph."""
    glyph = next((each.glyph for each in tile_map.entries if replace(tile, glyph=each.glyph) == each), None)
    if glyph is None:
        glyph = tile_map.free_glyph()
        tile_map = tile_map.with_tile(replace(tile, glyph=glyph))
    return strokes.paint(tile_map, strokes.CELLS, [cell], tile_map.legend[glyph])
