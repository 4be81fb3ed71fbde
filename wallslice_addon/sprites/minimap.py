"""A map in flat colours, seen from above, with its corners sliced."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ..core.color import Image, recolor, rgb, to_bytes
from ..core.grids import groups
from ..core.settings import Settings, setting
from ..geometry.nine_slice import footprint
from ..kits.materials import WATER
from ..maps.kinds import ON_FLOOR, WALKABLE
from ..maps.tile import Tile
from ..maps.tilemap import NONE
from ..styles.style import Style
from ..tiling.plan import Plan
from ..tiling.shapes import Corner
from .draw import picture_size
from .ground import distance_to
from .projection import Frame

USUAL_TILE = 6
_DARK, _LIGHT = rgb("#14121F"), rgb("#FFFAF0")
_MARKER, _WINDOW = "#E0483C", "#8FD0E8"
_MARKER_RADIUS = 0.33
# Shares of the way from a tile's own colour to dark or light:
_DARKER_WALL, _LIGHTER_STAIRS, _LIGHTER_FLOOR = 0.58, 0.75, 0.4
_LIGHTER_A_METRE, _LIGHTER_LIMITS = 0.2, (0.05, 0.8)  # of raised floors


@dataclass(frozen=True)
class Minimap(Settings):
    heading = "sprite sheets"
    minimap: bool = setting(False, "Draw the map in flat colours instead, without sprites")


def minimap(plan: Plan, tile_px: int) -> Image:
    """Its profiles are whole styles."""
    tile_map, frame = plan.map, Frame(tile_px or USUAL_TILE, 0)
    width, height = picture_size(frame, tile_map.width, tile_map.height)
    colors = np.stack([*(_color(tile, cast(Style, plan.profiles[tile.style])) for tile in tile_map.tiles), _clear()])
    colors = colors.view(np.uint32)[:, 0]  # NONE takes the last
    points, corners = frame.ground.on_ground(frame.spots()), frame.corners()
    cells = tile_map.cells.ravel()
    floors = tile_map.floors.ravel() if plan.rules.floor else np.full(len(cells), NONE)
    is_covered = tile_map.where(*(kind for kind in ON_FLOOR if kind != "marker")).ravel()
    squares = np.empty((len(cells), frame.tile, frame.tile), np.uint32)
    squares[:] = np.where(is_covered, colors[cells], colors[floors])[:, None, None]
    markers, dot = np.flatnonzero(tile_map.where("marker")), np.linalg.norm(points, axis=-1) < _MARKER_RADIUS
    squares[markers] = np.where(dot, colors[cells[markers], None, None], squares[markers])
    for style, walls in plan.walls_by_style():
        for _, which in groups(plan.neighbourhoods[walls]):
            alike = walls[which]
            shape = tuple(map(Corner, plan.corners[alike[0]]))
            is_wall = distance_to(np.array(footprint(shape, plan.profiles[style])), points) < 0.25 / frame.tile
            under = colors[plan.ground[alike]][:, corners] if plan.rules.floor else 0
            squares[plan.walls[alike]] = np.where(is_wall, colors[plan.wall_tiles[alike], None, None], under)
    rows = squares.reshape(tile_map.height, tile_map.width, frame.tile, frame.tile).swapaxes(1, 2)
    return np.ascontiguousarray(rows).reshape(height, width, 1).view(np.uint8)


def _clear() -> Image:
    return np.zeros(4, np.uint8)


def _color(tile: Tile, style: Style) -> Image:
    """Walls are dark and floors light, whatever the style."""
    if tile.kind == "void":
        return _clear()
    own = {"wall": style.side_color, "door": style.door_color, "window": _WINDOW, "marker": _MARKER}
    usual = style.floor_color if tile.kind in WALKABLE else style.side_color
    base = WATER.color if tile.water else own.get(tile.kind, usual)
    color = recolor(to_bytes(np.append(rgb(base), 255)), tile.color, tile.tint)[:3].astype(float)
    if tile.look.finish.overlay:
        color = rgb(tile.overlay_color)
    if tile.kind == "wall":
        color += (_DARK - color) * _DARKER_WALL
    elif tile.kind == "stairs":
        color += (_LIGHT - color) * _LIGHTER_STAIRS
    elif tile.kind == "floor":
        color += (_LIGHT - color) * np.clip(_LIGHTER_FLOOR + _LIGHTER_A_METRE * tile.height, *_LIGHTER_LIMITS)
    return to_bytes(np.append(color, 255))
