"""How a marker or a prop stands in its cell: on the floor, against a wall or hung on one."""

from typing import NamedTuple

import numpy as np

from ..art.props import PROPS
from ..kits.props import box_of, tiles_per_metre
from ..maps.tile import SIDES, Tile
from ..styles.style import Profile, Style
from ..tiling.heights import UPHILL
from ..tiling.plan import Plan
from .chance import rolled

# By the quarter turns of what has its back to a wall: the step to that wall, as (col, row).
BEHIND = UPHILL
CLEARANCE = 0.02  # tiles between a wall and what stands by it
_HEADROOM = 0.12  # of a wall's height, left over what hangs on it
_HANGS_AT = 1.6  # metres at human scale, for a user's model
SIGHT = 16  # cells within which a marker looks for a wall to face
# How far the body of a modelled wall lies behind its plinth, in tiles.
_RECESS = {"brick": 0.05, "rock": 0.05, "office": 0.02, "hedge": 0.04, "ship": 0.075}


class Stances(NamedTuple):
    shifts: np.ndarray  # from the middle of each cell at height 0, in tiles
    angles: np.ndarray  # anticlockwise; at 0 its front is to the south

    def moved(self, point: np.ndarray) -> np.ndarray:
        """Where a point of the model is in each cell."""
        cos, sin = np.cos(self.angles), np.sin(self.angles)
        x, y, z = point
        return self.shifts + np.stack([x * cos - y * sin, x * sin + y * cos, np.full(len(cos), z)], 1)


def on_floor(plan: Plan, places: np.ndarray, lift: float = 0.0) -> np.ndarray:
    shifts = np.zeros((len(places), 3))
    shifts[:, 2] = lift + (np.nan_to_num(plan.heights.low.ravel()[places]) if plan.heights else 0)
    return shifts


def wall_behind(plan: Plan, places: np.ndarray, turns: np.ndarray) -> np.ndarray:
    return places + BEHIND[turns] @ (1, plan.map.width)


def _recess(profile: Profile) -> float:
    return _RECESS.get(profile.pattern, 0) * profile.relief if isinstance(profile, Style) and profile.is_modelled else 0


def _walls(plan: Plan, places: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """The rise, inset, taper and recess of the wall behind each."""
    table = {style: (each.rise, each.inset, each.taper, _recess(each)) for style, each in plan.profiles.items()}
    tiles = plan.map.cells.ravel()[wall_behind(plan, places, turns)]
    return np.array([table[tile.style] for tile in plan.map.tiles])[tiles].T


def to_wall(plan: Plan, places: np.ndarray, turns: np.ndarray, depth: float) -> np.ndarray:
    """The step that brings something to the foot of the wall behind it, if it reaches `depth` back."""
    _, inset, _, _ = _walls(plan, places, turns)
    return _towards(turns, 0.5 + inset - depth - CLEARANCE)


def _towards(turns: np.ndarray, distances: np.ndarray) -> np.ndarray:
    return np.pad(BEHIND[turns] * (1, -1) * distances[:, None], ((0, 0), (0, 1)))


def hung(plan: Plan, places: np.ndarray, turns: np.ndarray, name: str, lift: float) -> np.ndarray:
    """On the wall behind each. Without a `lift` in metres, at the prop's own height, or lower if the wall is low."""
    rise, inset, taper, recess = _walls(plan, places, turns)
    box = box_of(name, plan) if name else np.zeros((2, 3))
    shifts = on_floor(plan, places, lift * plan.tiles_per_metre or own_lift(plan, name))
    if not lift:
        shifts[:, 2] = np.minimum(shifts[:, 2], rise * (1 - _HEADROOM) - box[1, 2])
    # A built-in that hangs has its origin on the wall, and a stub behind that.
    depth = 0 if hangs(name) else box[1, 1]
    lean = taper * np.clip(shifts[:, 2] / rise, 0, 1)
    return shifts + _towards(turns, 0.5 + inset + lean + recess - depth)


def hangs(name: str) -> bool:
    return name in PROPS and PROPS[name].hangs_at > 0


def own_lift(plan: Plan, name: str) -> float:
    return (PROPS[name].hangs_at if hangs(name) else _HANGS_AT) * tiles_per_metre(plan.profiles[""])


def nearest_walls(plan: Plan, places: np.ndarray, sight: int, side: str = "auto") -> tuple[np.ndarray, np.ndarray]:
    """Along its row and column: the turns that put each one's back to it, and whether there is one in sight."""
    is_wall = np.pad(plan.map.where("wall"), sight)
    rows, cols = np.divmod(places, plan.map.width)
    turns = np.roll(np.arange(4), -SIDES.index(side) if side in SIDES else 0)  # the first of equals wins
    steps = (np.arange(1, sight + 1)[:, None, None] * BEHIND[turns]).reshape(-1, 2) + sight
    found = np.stack([is_wall[rows + row, cols + col] for col, row in steps], 1)
    return turns[found.argmax(1) % 4], found.any(1)


def is_on_wall(tile: Tile) -> bool:
    return tile.place == "wall" or (tile.place == "auto" and hangs(tile.prop))


def follows_walls(tile: Tile) -> bool:
    return is_on_wall(tile) or tile.place == "facing"


def is_turned(tile: Tile) -> bool:
    return follows_walls(tile) or bool(tile.turn) or tile.random_turn


def marker_stances(plan: Plan, tile: Tile, places: np.ndarray) -> Stances:
    shifts, angles = on_floor(plan, places, tile.lift * plan.tiles_per_metre), np.zeros(len(places))
    if hangs(tile.prop) and not tile.lift:
        shifts[:, 2] += own_lift(plan, tile.prop)
    if tile.place == "facing":
        turns, has_wall = nearest_walls(plan, places, SIGHT, tile.side)
        angles[has_wall] = (turns[has_wall] + 2) % 4 * np.pi / 2
    elif is_on_wall(tile):
        turns, has_wall = nearest_walls(plan, places, 1, tile.side)
        angles[has_wall] = turns[has_wall] * np.pi / 2
        by_wall = places[has_wall], turns[has_wall]
        if tile.lift or hangs(tile.prop):
            shifts[has_wall] = hung(plan, *by_wall, tile.prop, tile.lift)
        else:
            shifts[has_wall] += to_wall(plan, *by_wall, box_of(tile.prop, plan)[1, 1] if tile.prop else -CLEARANCE)
    shifts[:, :2] += tile.shift_x, tile.shift_y
    if tile.random_turn:
        angles += rolled(plan, places, purpose=0) * 2 * np.pi
    return Stances(shifts, angles + np.radians(tile.turn))
