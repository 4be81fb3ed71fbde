"""Which walls a cutaway lowers.

They become wall types of their own, which join only each other. So the rules give every wall that is left
standing a finished end, in any kit, and nothing needs to be cut open.
"""

import math
from dataclasses import replace
from itertools import count, product
from typing import NamedTuple

import numpy as np

from ..core.grids import around
from ..maps.kinds import KINDS, WALKABLE
from ..maps.tilemap import TileMap
from .plan import Plan

_STUB = 0.22  # of a wall's height, above the floor
_MOST_REACH = 4  # tiles
_ON_WALL = 0.25  # tiles; a prop in the air this near a wall is taken to hang on it
_FIRST_GLYPH = 0x4E00  # of a long run of printable characters
_OPENINGS = tuple(name for name, kind in KINDS.items() if kind.joins_all_walls)
_EDGE_ON = 0.38  # the sine of the angle within which a wall runs away from the camera, and hides little
_SHORT_RUN = 2  # cells; so few between lowered walls are lowered too
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))


class Lowered(NamedTuple):
    style: str  # that it stands for
    share: float  # of that style's height


class Cutaway(NamedTuple):
    map: TileMap
    lowered: dict[str, Lowered]  # by the made-up style of each new type of wall
    tops: np.ndarray  # grid; the height in tiles of each lowered wall, and NaN elsewhere

    def leaves_hanging(self, feet: np.ndarray) -> np.ndarray:
        """For the lowest point under the middle of each prop, in tiles: whether it was on a wall that has gone."""
        tops = np.pad(self.tops, 1, constant_values=np.nan)
        found = np.zeros(len(feet), bool)
        for across, down in product((-_ON_WALL, _ON_WALL), repeat=2):
            cells = np.floor(feet[:, :2] * (1, -1) + (across, down) - self.map.origin).astype(int) + 1
            cols, rows = np.clip(cells, 0, (self.map.width + 1, self.map.height + 1)).T
            found |= feet[:, 2] > tops[rows, cols]
        return found


def _near_walls(tile_map: TileMap, turn: float, reach: int) -> np.ndarray:
    """A grid of the walls and openings with floor at most `reach` cells behind them. Lone pillars are left.

    The camera is turned by `turn` radians from facing north.
    """
    col, row = (int(np.sign(part)) if abs(part) > _EDGE_ON else 0 for part in (-math.sin(turn), -math.cos(turn)))
    standing = tile_map.where("wall", *_OPENINGS)
    floor = tile_map.where(*WALKABLE) & ~standing
    near = np.zeros_like(standing)
    for step in {(col, 0), (0, row), (col, row)} - {(0, 0)}:
        # Further on along a diagonal, the end of a far wall would count for the room beside it.
        near |= _leading_to(floor, standing, step, 1 if all(step) else reach)
    near &= _touches(standing)
    west, east, north, south = (_leading_to(near, standing, side, _SHORT_RUN) for side in _SIDES)
    near |= (west & east) | (north & south)
    near |= tile_map.where(*_OPENINGS) & _touches(near)
    return near | (standing & _touches(near) & ~_touches(standing & ~near))  # or it would be left as a tower


def cut_away(plan: Plan, turn: float, tilt: float) -> Cutaway:
    """An opening joins every wall, so it cannot stay: it becomes a gap, or wall if one cannot walk through it."""
    tile_map, rise = plan.map, plan.profiles[""].rise
    near = _near_walls(tile_map, turn, min(max(round(rise * math.tan(tilt)), 1), _MOST_REACH))
    tops = np.where(near, _floor_beside(plan) + _STUB * rise, np.nan)
    cells, tiles, lowered = tile_map.cells.copy(), list(tile_map.tiles), {}
    gaps = near & tile_map.where(*WALKABLE)
    cells[gaps] = tile_map.floors[gaps]
    walls = near & ~gaps
    glyphs = (each for each in map(chr, count(_FIRST_GLYPH)) if each not in tile_map.legend)
    for index, top in sorted(set(zip(tile_map.cells[walls].tolist(), tops[walls].tolist()))):
        tile = tiles[index] if tiles[index].kind == "wall" else tiles[tile_map.first("wall")]
        share = min(top / plan.profiles[tile.style].rise, 1)
        prefix = f"lowered to {share:.4f}:"
        lowered[prefix + tile.style] = Lowered(tile.style, share)
        cells[walls & (tile_map.cells == index) & (tops == top)] = len(tiles)
        tiles.append(
            replace(tile, glyph=next(glyphs), style=prefix + tile.style, group=prefix + (tile.group or tile.style))
        )
    return Cutaway(replace(tile_map, cells=cells, tiles=tuple(tiles)), lowered, tops)


def _floor_beside(plan: Plan) -> np.ndarray | float:
    """The highest, since a raised floor has no side of its own where it meets a wall."""
    if not plan.heights:
        return 0.0
    return np.fmax(np.fmax.reduce(around(plan.heights.low + plan.heights.rise, np.nan)), 0)


def _leading_to(goal: np.ndarray, standing: np.ndarray, step: tuple[int, int], reach: int) -> np.ndarray:
    """The standing cells from which at most `reach` such steps lead through others to a goal."""
    found = np.zeros_like(standing)
    for _ in range(reach):
        goal = standing & _beside(goal, *step)
        found |= goal
    return found


def _beside(grid: np.ndarray, col: int, row: int) -> np.ndarray:
    """For each cell, the value one step away."""
    height, width = grid.shape
    return np.pad(grid, 1)[1 + row : 1 + row + height, 1 + col : 1 + col + width]


def _touches(grid: np.ndarray) -> np.ndarray:
    return np.logical_or.reduce([_beside(grid, *side) for side in _SIDES])
