"""The level plan: everything that the rules decide, for the whole map at once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..core.errors import WallSliceError
from ..core.grids import STEPS, around, groups, pack_bits
from ..core.settings import Settings, setting
from ..maps.kinds import KINDS
from ..maps.regions import mask_of
from ..maps.tile import Look, Tile
from ..maps.tilemap import NONE, Region, TileMap
from ..styles.style import Profile
from .apertures import Aperture
from .heights import Heights, has_heights, heights_of
from .shapes import AROUND, Corner, PieceSet, neighbourhood, piece_set, reduced

_JOINS_ALL = -1  # the group of openings, and of the outside when it counts as wall


@dataclass(frozen=True)
class Rules(Settings):
    heading = "rules of the walls"
    floor: bool = setting(True, "Lay floors, and fill the ground under sliced corners")
    slice_room_corners: bool = setting(False, "Slice the outer corners of rooms too")
    outside_is_wall: bool = setting(False, "Count the outside as wall, for one chunk of a larger world")
    ceiling: bool = setting(False, "Roof the rooms")
    dress: bool = setting(False, "Place the style's props and lamps", label="Dress with Props")
    seed: int = setting(0, "Changes which variant of a piece each wall gets, and where props stand", (0, 2**31 - 1))


@dataclass(frozen=True, eq=False)
class Plan:
    """Grids have the map's shape. Lists of walls are in reading order, like `walls`."""

    map: TileMap
    profiles: Mapping[str, Profile]  # by the style that a tile names; "" is the level's own
    rules: Rules
    group: np.ndarray  # grid; walls of one group join, and 0 is no wall
    masks: np.ndarray  # grid; the neighbours that each wall or opening joins
    walls: np.ndarray  # flat places in the grid
    neighbourhoods: np.ndarray  # for each wall
    scale: float = 1.0  # of the level's root, which the profiles have already and the legend has not
    apertures: Mapping[str, Mapping[str, Aperture]] = field(default_factory=dict)  # as kits have them, by variant
    prop_boxes: Mapping[str, np.ndarray] = field(default_factory=dict)  # of the user's own models, in tiles
    is_of_raised_level: bool = False  # its map is cut from one that has heights
    # For pictures that must match a sheet:
    has_diagonals: bool = True
    has_variants: bool = True

    @property
    def size(self) -> float:
        return self.profiles[""].size

    @property
    def tiles_per_metre(self) -> float:
        """For the lengths of the legend."""
        return self.scale / self.size

    @cached_property
    def heights(self) -> Heights | None:
        """None if all floors lie at 0."""
        return heights_of(self.map, self.tiles_per_metre) if has_heights(self.map) else None

    @cached_property
    def ground_heights(self) -> np.ndarray:
        """For each wall and corner, that of the floor beside it from which its ground comes."""
        found = np.zeros((len(self.walls), 4))
        if self.heights:
            floors, lows = around(self.map.floors, NONE), around(self.heights.low, np.nan)
            cells = np.divmod(self.walls, self.map.width)
            for corner, bits in enumerate(AROUND):
                ways = [bit.bit_length() - 1 for bit in bits]
                own = self.ground_under_relief[:, corner]
                found[:, corner] = np.fmin.reduce(
                    [np.where(floors[way][cells] == own, lows[way][cells], np.nan) for way in ways]
                )
        return np.nan_to_num(found)

    def leans_from_floors(self, profile: Profile) -> bool:
        """Whether a raised floor may have to run on to meet this wall."""
        return profile.taper > 0 and (self.is_of_raised_level or bool(self.heights))

    def refuse_bad_heights(self, region: Region | None = None) -> None:
        """A part of a map answers only for a region, since stairs that it cuts short lead nowhere."""
        if not self.heights:
            return
        is_inside = mask_of(self.map, region or self.map.region)
        top = self.profiles[self.map.tiles[self.map.first("wall")].style].rise if self.rules.ceiling else np.inf
        if len(high := np.flatnonzero(is_inside & (self.heights.low >= top))):
            (col,), (row,) = self.map.cells_of(high[:1])
            raise WallSliceError(f"the floor at column {col}, row {row} is above the ceiling; make the walls higher")
        if len(lost := np.flatnonzero(is_inside & self.map.where("stairs") & (self.heights.rise == 0))):
            (col,), (row,) = self.map.cells_of(lost[:1])
            raise WallSliceError(
                f"the stairs at column {col}, row {row} lead nowhere; "
                "a straight run of them needs floors of different heights at its two ends"
            )

    @cached_property
    def looks(self) -> tuple[Look, ...]:
        return tuple(dict.fromkeys(tile.look for tile in self.map.tiles))

    @cached_property
    def look_of_tile(self) -> np.ndarray:
        index = {look: number for number, look in enumerate(self.looks)}
        return np.array([index[tile.look] for tile in self.map.tiles], np.int32)

    @cached_property
    def names_variants(self) -> bool:
        return any(tile.variant for tile in self.map.tiles)

    @cached_property
    def wall_tiles(self) -> np.ndarray:
        return self.map.cells.ravel()[self.walls]

    def per_wall(self, value: Callable[[Profile], Any]) -> np.ndarray:
        values = np.array([value(self.profiles[tile.style]) for tile in self.map.tiles])
        return np.full(len(self.walls), values[0]) if len(self.profiles) == 1 else values.take(self.wall_tiles)

    def walls_by_style(self) -> list[tuple[str, np.ndarray]]:
        styles = list(self.profiles)
        if len(styles) == 1:
            return [(styles[0], np.arange(len(self.walls)))]
        numbers = np.array([styles.index(tile.style) for tile in self.map.tiles])
        return [(styles[number], which) for number, which in groups(numbers[self.wall_tiles])]

    def _look_up(self, table: Callable[[PieceSet], np.ndarray]) -> np.ndarray:
        """Each wall's row of a table, from the pieces of its own kit."""
        rows = table(piece_set("sliced")).take(self.neighbourhoods, axis=0)
        if (tapered := self.per_wall(lambda profile: profile.tapered)).any():
            rows[tapered] = table(piece_set("tapered"))[self.neighbourhoods[tapered]]
        return rows

    @cached_property
    def corners(self) -> np.ndarray:
        """The four `Corner` values of each wall."""
        return self._look_up(lambda pieces: pieces.corners)

    @cached_property
    def pieces(self) -> np.ndarray:
        return self._look_up(lambda pieces: pieces.piece)

    @cached_property
    def turns(self) -> np.ndarray:
        return self._look_up(lambda pieces: pieces.turns)

    @cached_property
    def ground(self) -> np.ndarray:
        """For each wall and corner, the floor tile that a cut or an inset uncovers there, or NONE."""
        inset = self.per_wall(lambda profile: profile.inset > 0)
        bare = self.corners == Corner.CUT
        if inset.any():
            bare |= inset[:, None] & (self.corners != Corner.FULL)
        return self._ground_under(bare, self.corners)

    @cached_property
    def ground_under_relief(self) -> np.ndarray:
        """The same for modelled walls, whose relief may show the floor along every face."""
        corners = piece_set("panelled").corners.take(self.neighbourhoods, axis=0)
        return self._ground_under(corners != Corner.FULL, corners)

    @cached_property
    def ground_seen(self) -> np.ndarray:
        """Whichever of the two each wall's profile asks for."""
        is_modelled = self.per_wall(lambda profile: profile.is_modelled or self.leans_from_floors(profile))
        return (
            np.where(is_modelled[:, None], self.ground_under_relief, self.ground) if is_modelled.any() else self.ground
        )

    def _ground_under(self, bare: np.ndarray, corners: np.ndarray) -> np.ndarray:
        ground = np.full(bare.shape, NONE, np.int16)
        floors, others = np.pad(self.map.floors, 1, constant_values=NONE), np.pad(self.group, 1)
        for corner in range(4):
            which = np.flatnonzero(bare[:, corner])
            is_inner = corners[which, corner] == Corner.INNER
            ground[which, corner] = self._ground_at(corner, which, is_inner, floors, others)
        return ground

    def _ground_at(
        self, corner: int, which: np.ndarray, is_inner: np.ndarray, floors: np.ndarray, others: np.ndarray
    ) -> np.ndarray:
        """`floors` and `others` are the grids of floors and of groups, with a margin of one cell."""
        walls, width = self.walls[which], self.map.width
        places = walls + 2 * (walls // width) + width + 3  # in those grids
        steps = (STEPS[bit.bit_length() - 1] for bit in AROUND[corner])
        neighbours = [places + (down * (width + 2) + across) for across, down in steps]
        before, diagonal, after = map(floors.take, neighbours)
        upright, across = (after, before) if corner % 2 == 0 else (before, after)
        # Between two floors the diagonal decides, and failing that the north or south one.
        chosen = np.where((upright == NONE) | ((across == diagonal) & (across != NONE)), across, upright)
        if not (chosen == NONE).any():
            return chosen
        # With no floor beside it, a corner still needs ground if it faces a wall that it does not join.
        own = others.take(places)
        foreign_before, foreign_diagonal, foreign_after = (
            (other > 0) & (other != own) for other in map(others.take, neighbours)
        )
        is_hemmed = foreign_before | foreign_after | (is_inner & foreign_diagonal)
        any_floor = np.where(diagonal != NONE, diagonal, self.map.first("floor"))
        return np.select([chosen != NONE, is_hemmed, is_inner], [chosen, any_floor, diagonal], NONE)


def make_plan(tile_map: TileMap, profiles: Mapping[str, Profile], rules: Rules) -> Plan:
    group = tile_map.per_cell(_join_groups(tile_map, profiles), np.int16)
    beside = around(group, _JOINS_ALL if rules.outside_is_wall else 0)
    joins_all = group == _JOINS_ALL
    masks = reduced(
        pack_bits([(other != 0) & ((other == group) | (other == _JOINS_ALL) | joins_all) for other in beside])
    )
    masks *= group != 0
    walls = np.flatnonzero(group > 0)
    keeps = np.array([not (rules.slice_room_corners or profiles[tile.style].tapered) for tile in tile_map.tiles])
    kept = _room_corners(tile_map, masks, rules).ravel()[walls] * keeps.take(tile_map.cells.ravel()[walls])
    neighbourhoods = neighbourhood(masks.ravel()[walls], kept)
    return Plan(tile_map, profiles, rules, group, masks, walls, neighbourhoods)


def _join_groups(tile_map: TileMap, profiles: Mapping[str, Profile]) -> list[int]:
    numbers: dict[object, int] = {}
    founders: dict[object, Tile] = {}
    result = []
    for tile in tile_map.tiles:
        if tile.kind != "wall":
            result.append(_JOINS_ALL if KINDS[tile.kind].joins_all_walls else 0)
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
