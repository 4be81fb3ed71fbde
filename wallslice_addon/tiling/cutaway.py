"""Which walls a cutaway lowers.

They become wall types of their own, which join only each other. So the rules give every wall that is left
standing a finished end, in any kit, and nothing needs to be cut open.
"""

import math
from dataclasses import replace

import numpy as np

from ..maps.kinds import KINDS, WALKABLE
from ..maps.tilemap import TileMap

LOWERED = "lowered:"  # before the style and the group of such a wall
_OPENINGS = tuple(name for name, kind in KINDS.items() if kind.joins_all_walls)
_EDGE_ON = 0.38  # the sine of the angle within which a wall runs away from the camera, and hides little
_SHORT_RUN = 2  # cells; so few between lowered walls are lowered too
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))


def near_walls(tile_map: TileMap, turn: float, reach: int) -> np.ndarray:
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


def with_lowered(tile_map: TileMap, near: np.ndarray) -> TileMap:
    """An opening joins every wall, so it cannot stay: it becomes a gap, or wall if one cannot walk through it."""
    cells, tiles = tile_map.cells.copy(), list(tile_map.tiles)
    gaps = near & tile_map.where(*WALKABLE)
    cells[gaps] = tile_map.floors[gaps]
    for index in np.unique(tile_map.cells[near & ~gaps]):
        tile = tiles[index] if tiles[index].kind == "wall" else tiles[tile_map.first("wall")]
        cells[near & (tile_map.cells == index)] = len(tiles)
        glyph = next(each for each in map(chr, range(0x4E00, 0x9FFF)) if all(each != other.glyph for other in tiles))
        tiles.append(replace(tile, glyph=glyph, style=LOWERED + tile.style, group=LOWERED + (tile.group or tile.style)))
    return replace(tile_map, cells=cells, tiles=tuple(tiles))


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
