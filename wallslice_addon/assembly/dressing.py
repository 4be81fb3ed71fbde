"""Places props by the rules of a level's styles. What a cell gets depends only on the cells within three of it.

A prop that collides needs a spare cell: one whose neighbours are a straight wall, a corner or nothing, and one
unbroken arc of level floor. They touch only side by side along a wall, so there is always a way round by that
arc, and none is beside an opening, stairs or a ledge, or in a narrow corridor or a diagonal gap.
"""

import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..art.props import PROPS
from ..core.grids import around, pack_bits
from ..kits.props import box_of, prop_slot
from ..maps.tilemap import NONE, TileMap
from ..styles.dressing import CORNER, EDGE, FLOOR, WALL, PropRule, rules_for
from ..styles.style import Profile, Style
from ..tiling.heights import LEVEL
from ..tiling.plan import Plan
from .chance import rolled
from .rule import Batch
from .stances import Stances, hangs, hung, is_on_wall, nearest_walls, on_floor, to_wall, wall_behind

_CHANCE, _RANK, _TURN, _ACROSS, _DOWN = range(1, 6)  # what dice are rolled for
_BACKS = (0, 6, 4, 2)  # by turns, the direction of the wall in `STEPS`
_PRECEDENCE = {FLOOR: 1, WALL: 2, EDGE: 2, CORNER: 3}
_SIDEWAYS = 0.6  # of the room that a prop has in its cell, the share by which it may stray
_ROOMY = 5  # open neighbours that scattered props need, which keeps them out of corridors


class Dressed(NamedTuple):
    """What one rule has placed."""

    rule: PropRule
    places: np.ndarray
    turns: np.ndarray  # those that put its back to its wall
    stances: Stances


_DRESSED: WeakKeyDictionary[Plan, list[Dressed]] = WeakKeyDictionary()


def rules_of(profile: Profile) -> list[PropRule]:
    return rules_for(profile.dressing, profile.pattern) if isinstance(profile, Style) else []


def dressed(plan: Plan) -> list[Dressed]:
    if not plan.rules.dress:
        return []
    if plan not in _DRESSED:
        _DRESSED[plan] = list(_dress(plan))
    return _DRESSED[plan]


def batches(plan: Plan) -> Iterator[Batch]:
    """They count as the void's, so that they have the level's own kit and no tile's colour."""
    for rule, places, _, (shifts, angles) in dressed(plan):
        tiles, turns = np.full(len(places), plan.map.first("void")), np.zeros(len(places), np.uint8)
        yield Batch(prop_slot(rule.name), places, tiles, turns, shifts, angles)


def prop_names(plan: Plan) -> list[str]:
    """All that its markers and its rules may show."""
    rules = (rule for profile in plan.profiles.values() for rule in rules_of(profile)) if plan.rules.dress else ()
    return list(dict.fromkeys([*marker_props(plan.map), *(rule.name for rule in rules)]))


def refuse_unknown_props(plan: Plan) -> None:
    for name in prop_names(plan):
        prop_slot(name)


def marker_props(tile_map: TileMap) -> list[str]:
    return [tile.prop for tile in tile_map.tiles if tile.kind == "marker" and tile.prop]


def colliding_places(plan: Plan) -> dict[str, np.ndarray]:
    """By slot."""
    found: dict[str, np.ndarray] = {}
    for each in (each for each in dressed(plan) if each.rule.collides):
        slot = prop_slot(each.rule.name)
        found[slot] = np.append(found.get(slot, each.places[:0]), each.places)
    return found


def hung_walls(plan: Plan) -> np.ndarray:
    """The places of the walls that have something on them, or furniture before them."""
    by_walls = (
        each for each in dressed(plan) if each.rule.where == WALL or (each.rule.where == EDGE and each.rule.collides)
    )
    found = [wall_behind(plan, each.places, each.turns) for each in by_walls]
    sides = [tile.side if tile.kind == "marker" and is_on_wall(tile) else "" for tile in plan.map.tiles]
    for side in sorted(set(sides) - {""}):
        places = np.flatnonzero(plan.map.per_cell([each == side for each in sides]))
        turns, has_wall = nearest_walls(plan, places, 1, side)
        found.append(wall_behind(plan, places[has_wall], turns[has_wall]))
    return np.concatenate([np.zeros(0, int), *found])


def _has(masks: np.ndarray, *directions: int) -> np.ndarray:
    bits = sum(1 << direction % 8 for direction in directions)
    return masks & bits == bits


def _masks(flags: list[np.ndarray]) -> np.ndarray:
    return pack_bits(flags).ravel()


class _Sites:
    """The cells that each kind of rule may use, each with the turns that put a prop's back to its wall."""

    def __init__(self, plan: Plan) -> None:
        tile_map = self._map = plan.map
        is_wet = np.take([tile.water > 0 for tile in tile_map.tiles], tile_map.floors)
        is_dry = tile_map.where("floor", "marker") & (tile_map.floors != NONE) & ~is_wet
        levels = np.where(is_dry, plan.heights.low if plan.heights else 0, np.nan)
        is_open = [np.abs(each - levels) < LEVEL for each in around(levels, np.nan)]
        self._is_dry, self._open, self._open_count = is_dry.ravel(), _masks(is_open), np.sum(is_open, 0).ravel()
        self._is_deep = [(each & around(each, False)[way]).ravel() for way, each in enumerate(is_open)]
        self._walls, self._joined = (_masks(around(each, False)) for each in (plan.group > 0, plan.group != 0))

    def of(self, rule: PropRule) -> tuple[np.ndarray, np.ndarray]:
        if rule.where == WALL:
            return self._edges if rule.collides else self._faces
        if rule.where == FLOOR:
            is_roomy = (self._open_count >= _ROOMY) & (self._open | self._walls == 0xFF)
            places = np.flatnonzero(self._open == 0xFF if rule.collides else is_roomy)
            return places, np.zeros(len(places), int)
        return self._edges if rule.where == EDGE else self._corners

    def _by_turns(self, found: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        turns, places = np.nonzero(np.stack(found) & self._is_dry)
        return places, turns

    @cached_property
    def _faces(self) -> tuple[np.ndarray, np.ndarray]:
        """Before a wall that runs on to both sides."""
        return self._by_turns([_has(self._walls, back) & _has(self._joined, back - 1, back + 1) for back in _BACKS])

    @cached_property
    def _edges(self) -> tuple[np.ndarray, np.ndarray]:
        """Along the side of a room that is at least three cells across."""
        return self._by_turns(
            [
                _has(self._walls, back - 1, back, back + 1)
                & _has(self._open, *range(back + 2, back + 7))
                & self._is_deep[(back + 4) % 8]
                for back in _BACKS
            ]
        )

    @cached_property
    def _corners(self) -> tuple[np.ndarray, np.ndarray]:
        """The second wall is a quarter turn on from the first."""
        return self._by_turns(
            [
                _has(self._walls, *range(back - 3, back + 2)) & _has(self._open, back + 2, back + 3, back + 4)
                for back in _BACKS
            ]
        )


def _dress(plan: Plan) -> Iterator[Dressed]:
    sites, is_taken = _Sites(plan), np.zeros(plan.map.cells.size, bool)
    wanted = []
    for style, profile in plan.profiles.items():
        is_styled = np.array([tile.style == style for tile in plan.map.tiles])
        phases: Counter[tuple[str, int]] = Counter()  # so that rules with one spacing take turns along a wall
        for rule in rules_of(profile):
            phases[rule.where, rule.spacing] += 1
            phase = 1 - phases[rule.where, rule.spacing]
            places, turns = sites.of(rule)
            by = plan.map.floors.flat[places] if rule.where == FLOOR else _wall_tiles(plan, places, turns)
            is_wanted = is_styled[by] & ~is_taken[places] & _is_chosen(plan, rule, phase, places, turns)
            places, first = np.unique(places[is_wanted], return_index=True)
            is_taken[places] = True
            wanted.append((rule, places, turns[is_wanted][first]))
    # Last of all, so that removing or keeping one prop changes no other.
    is_allowed = ~_reserved(plan.map).ravel()
    has_room = _have_room(plan, [(rule, places) for rule, places, _ in wanted if rule.collides])
    for rule, places, turns in wanted:
        stances = _stances(plan, rule, places, turns)
        is_kept = is_allowed[places] & (has_room[places] | (not rule.collides))
        if rule.where == WALL:  # over a dais, the wall may be too low
            is_kept &= stances.shifts[:, 2] + box_of(rule.name, plan)[0, 2] > on_floor(plan, places)[:, 2]
        if is_kept.any():
            yield Dressed(rule, places[is_kept], turns[is_kept], Stances(*(each[is_kept] for each in stances)))


def _wall_tiles(plan: Plan, places: np.ndarray, turns: np.ndarray) -> np.ndarray:
    return plan.map.cells.ravel()[wall_behind(plan, places, turns)]


def _purpose(rule: PropRule, purpose: int) -> int:
    """Not the rule's number, so that adding a rule leaves the others' props alone."""
    return zlib.crc32(f"{prop_slot(rule.name)} {rule.where} {purpose}".encode())


def _is_chosen(plan: Plan, rule: PropRule, phase: int, places: np.ndarray, turns: np.ndarray) -> np.ndarray:
    cols, rows = ((each + phase + plan.rules.seed) % rule.spacing == 0 for each in plan.map.cells_of(places))
    is_spaced = np.where(turns % 2, rows, cols) if rule.where in (WALL, EDGE) else rows & cols
    return is_spaced & (rolled(plan, places, _purpose(rule, _CHANCE)) < rule.chance)


def _reserved(tile_map: TileMap) -> np.ndarray:
    return tile_map.per_cell([tile.kind == "marker" or tile.bare for tile in tile_map.tiles], bool)


def _have_room(plan: Plan, colliding: list[tuple[PropRule, np.ndarray]]) -> np.ndarray:
    """Of two that may not touch, one stays: a marker, else the one in a corner, else the luckier."""
    ranks = np.zeros(plan.map.cells.shape)
    for rule, places in colliding:
        ranks.flat[places] = _PRECEDENCE[rule.where] + rolled(plan, places, _RANK)
    ranks[plan.map.per_cell([tile.kind == "marker" and tile.collides for tile in plan.map.tiles], bool)] = np.inf
    is_by_wall = np.any(around(plan.map.where("wall"), False)[::2], 0)
    beside, loose_beside = around(ranks, 0), around(np.where(is_by_wall, 0, ranks), 0)
    in_line = np.where(is_by_wall, np.max(loose_beside[::2], 0), np.max(beside[::2], 0))
    return (ranks > np.maximum(np.max(beside[1::2], 0), in_line)).ravel()


def _stances(plan: Plan, rule: PropRule, places: np.ndarray, turns: np.ndarray) -> Stances:
    angles = turns * np.pi / 2
    if rule.where == WALL:
        return Stances(hung(plan, places, turns, rule.name, rule.lift), angles)

    def roll(purpose: int) -> np.ndarray:
        return 2 * rolled(plan, places, _purpose(rule, purpose)) - 1

    shifts, box = on_floor(plan, places, rule.lift * plan.tiles_per_metre), box_of(rule.name, plan)
    half_width, half_depth = np.abs(box[:, :2]).max(0)
    if rule.where == FLOOR:
        room = max(0.5 - np.hypot(half_width, half_depth), 0)
        shifts[:, :2] += np.stack([roll(_ACROSS), roll(_DOWN)], 1) * room
        return Stances(shifts, roll(_TURN) * np.pi)
    askew = PROPS[rule.name].askew if rule.name in PROPS and not hangs(rule.name) else 0
    shifts += to_wall(plan, places, turns, box[1, 1] + half_width * np.sin(askew))
    if rule.where == CORNER:
        shifts += to_wall(plan, places, (turns + 1) % 4, half_width + half_depth * np.sin(askew))
    else:
        along = np.stack([np.cos(angles), np.sin(angles)], 1)
        shifts[:, :2] += along * (roll(_ACROSS) * _SIDEWAYS * (0.5 - half_width))[:, None]
    return Stances(shifts, angles + roll(_TURN) * askew)
