"""The level plan: everything that the rules decide, for the whole map at once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..core.errors import WallSliceError
from ..core.grids import around, groups, pack_bits
from ..core.settings import Settings, setting
from ..maps.tilemap import Look, Tile, TileMap
from ..styles.style import Profile
from .shapes import AROUND, Corner, E, Kind, N, S, W, kit_kind, neighbourhood, reduced

# For markers that an artist has moved: (col, row) -> (x, y, z in tiles, and the turn in radians).
Poses = Mapping[tuple[int, int], tuple[float, ...]]
NONE = -1
_JOINS_ALL = -1  # the group of doors, and of the outside when it counts as wall


@dataclass(frozen=True)
class Rules(Settings):
    floor: bool = setting(True, "Lay floors, and fill the ground under sliced corners")
    slice_room_corners: bool = setting(False, "Slice the outer corners of rooms too")
    outside_is_wall: bool = setting(False, "Count the outside as wall, for one chunk of a larger world")
    seed: int = setting(0, "Changes which variant of a piece each wall gets", (0, 2**31 - 1))


@dataclass(frozen=True, eq=False)
class Plan:
    """Grids have the map's shape. Lists of walls are in reading order, like `walls`."""

    map: TileMap
    profiles: Mapping[str, Profile]  # by the style that a tile names; "" is the level's own
    rules: Rules
    group: np.ndarray  # grid; walls of one group join, and 0 is no wall
    masks: np.ndarray  # grid; the neighbours that each wall or door joins
    walls: np.ndarray  # flat places in the grid
    neighbourhoods: np.ndarray  # for each wall
    origin: tuple[int, int] = (0, 0)  # where cell (0, 0) stands, once painting has grown the map
    poses: Poses = field(default_factory=dict)

    @property
    def size(self) -> float:
        return self.profiles[""].size

    @property
    def offset(self) -> np.ndarray:
        """From the level's root to the map's north-west corner, in tiles."""
        return np.array([self.origin[0], -self.origin[1], 0])

    @cached_property
    def looks(self) -> tuple[Look, ...]:
        return tuple(dict.fromkeys(tile.look for tile in self.map.tiles))

    @cached_property
    def look_of_tile(self) -> np.ndarray:
        index = {look: number for number, look in enumerate(self.looks)}
        return np.array([index[tile.look] for tile in self.map.tiles], np.int32)

    @cached_property
    def wall_tiles(self) -> np.ndarray:
        return self.map.cells.ravel()[self.walls]

    def per_wall(self, value: Callable[[Profile], Any]) -> np.ndarray:
        return np.array([value(self.profiles[tile.style]) for tile in self.map.tiles]).take(self.wall_tiles)

    def walls_by_style(self) -> list[tuple[str, np.ndarray]]:
        styles = list(self.profiles)
        if len(styles) == 1:
            return [(styles[0], np.arange(len(self.walls)))]
        numbers = np.array([styles.index(tile.style) for tile in self.map.tiles])
        return [(styles[number], which) for number, which in groups(numbers[self.wall_tiles])]

    def _look_up(self, table: Callable[[Kind], np.ndarray]) -> np.ndarray:
        """Each wall's row of a table, from its own kind of kit."""
        rows = table(kit_kind(False)).take(self.neighbourhoods, axis=0)
        if (tapered := self.per_wall(lambda profile: profile.tapered)).any():
            rows[tapered] = table(kit_kind(True))[self.neighbourhoods[tapered]]
        return rows

    @cached_property
    def corners(self) -> np.ndarray:
        """The four `Corner` values of each wall."""
        return self._look_up(lambda kind: kind.corners)

    @cached_property
    def pieces(self) -> np.ndarray:
        return self._look_up(lambda kind: kind.piece)

    @cached_property
    def turns(self) -> np.ndarray:
        return self._look_up(lambda kind: kind.turns)

    @cached_property
    def doors(self) -> tuple[np.ndarray, np.ndarray]:
        """The places of doors, and a quarter turn for those in a wall that runs north to south."""
        places = np.flatnonzero(self.map.where("door"))
        north, east, south, west = ((self.masks.ravel()[places] & side > 0).astype(int) for side in (N, E, S, W))
        return places, (north + south > east + west).astype(np.uint8)

    @cached_property
    def floors(self) -> np.ndarray:
        """A grid of the floor tile that covers each cell, or NONE. Doors and markers stand on floor."""
        tiles, legend = self.map.tiles, self.map.legend
        own = [
            index if tile.kind == "floor" else legend.get(tile.floor, NONE) if tile.kind in ("door", "marker") else NONE
            for index, tile in enumerate(tiles)
        ]
        floors = self.map.per_cell([i if tiles[i].kind == "floor" else NONE for i in own], np.int16)
        bare = self.map.where("door", "marker") & (floors == NONE)
        if bare.any():
            beside = [grid[bare] for grid in around(floors, NONE)]
            choices = [beside[bit] for bit in (6, 2, 0, 4, 7, 1, 5, 3)]
            floors[bare] = np.select([choice != NONE for choice in choices], choices, self.map.first("floor"))
        return floors

    @cached_property
    def ground(self) -> np.ndarray:
        """For each wall and corner, the floor tile that a cut or an inset uncovers there, or NONE."""
        inset = self.per_wall(lambda profile: profile.inset > 0)
        bare = self.corners == Corner.CUT
        if inset.any():
            bare |= inset[:, None] & (self.corners != Corner.FULL)
        ground = np.full(bare.shape, NONE, np.int16)
        floors = around(self.floors, NONE)
        others = around(self.group, 0)
        for corner, bits in enumerate(AROUND):
            which = np.flatnonzero(bare[:, corner])
            cells = np.divmod(self.walls[which], self.map.width)
            before, diagonal, after = (floors[bit.bit_length() - 1][cells] for bit in bits)
            upright, level = (after, before) if corner % 2 == 0 else (before, after)
            # Between two floors the diagonal decides, and failing that the north or south one.
            chosen = np.where((upright == NONE) | ((level == diagonal) & (level != NONE)), level, upright)
            if (chosen == NONE).any():
                walled = [
                    (others[bit.bit_length() - 1][cells] != 0) & (self.masks[cells] & bit == 0) for bit in bits[::2]
                ]
                joined = self.corners[which, corner] == Corner.INNER
                hemmed = np.where(diagonal != NONE, diagonal, self.map.first("floor"))
                fallback = np.select([walled[0] | walled[1], joined], [hemmed, diagonal], NONE)
                chosen = np.where(chosen == NONE, fallback, chosen)
            ground[which, corner] = chosen
        return ground


def make_plan(
    tile_map: TileMap, profiles: Mapping[str, Profile], rules: Rules, origin: tuple[int, int] = (0, 0)
) -> Plan:
    group = tile_map.per_cell(_join_groups(tile_map, profiles), np.int16)
    beside = around(group, _JOINS_ALL if rules.outside_is_wall else 0)
    is_door = group == _JOINS_ALL
    masks = reduced(
        pack_bits([(other != 0) & ((other == group) | (other == _JOINS_ALL) | is_door) for other in beside])
    )
    masks *= group != 0
    walls = np.flatnonzero(group > 0)
    keeps = np.array([not (rules.slice_room_corners or profiles[tile.style].tapered) for tile in tile_map.tiles])
    kept = _room_corners(tile_map, masks, rules).ravel()[walls] * keeps.take(tile_map.cells.ravel()[walls])
    neighbourhoods = neighbourhood(masks.ravel()[walls], kept)
    return Plan(tile_map, profiles, rules, group, masks, walls, neighbourhoods, origin)


def _join_groups(tile_map: TileMap, profiles: Mapping[str, Profile]) -> list[int]:
    numbers: dict[object, int] = {}
    founders: dict[object, Tile] = {}
    result = []
    for tile in tile_map.tiles:
        if tile.kind != "wall":
            result.append(_JOINS_ALL if tile.kind == "door" else 0)
            continue
        section = profiles[tile.style].cross_section
        founder = founders.setdefault(tile.group or section, tile)
        expected = profiles[founder.style].cross_section
        for name, ours, theirs in zip(("height", "inset", "taper"), section, expected):
            if ours != theirs:
                raise WallSliceError(
                    f"{founder.glyph!r} and {tile.glyph!r} are both in group {tile.group!r}, but their tops and "
                    f"sides would not line up: {name} is {theirs:g} for one and {ours:g} for the other"
                )
        result.append(numbers.setdefault(tile.group or section, len(numbers) + 1))
    return result


def _room_corners(tile_map: TileMap, masks: np.ndarray, rules: Rules) -> np.ndarray:
    """One bit for each corner that has void on both sides."""
    voids = around(tile_map.where("void"), not rules.outside_is_wall)
    kept = pack_bits([voids[before.bit_length() - 1] & voids[after.bit_length() - 1] for before, _, after in AROUND])
    # No piece has three cuts: a lone wall in a room's corner keeps only the cut that faces the room.
    lone = np.arange(16, dtype=np.uint8)
    lone[[1, 2, 4, 8]] = [0b1011, 0b0111, 0b1110, 0b1101]
    alone = (masks == 0) & (kept > 0)
    kept[alone] = lone[kept[alone]]
    return kept
