"""The rules of doors, their leaves, and windows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ..geometry import plain_openings
from ..geometry.surface import TURNS, Surface
from ..kits.art import KitArt
from ..kits.door import DOOR, PANE, WINDOW, door_slot, is_glazed, leaf_slot_for, window_slot
from ..kits.extras import measured
from ..maps.tilemap import Cell
from ..tiling.apertures import EAST, Hinge
from ..tiling.openings import Opening, doorways, windows
from ..tiling.plan import Plan
from .assembly import Assembly, AssetKey, Placements
from .rule import Batch, Choice, Rule

_QUARTER = np.pi / 2


class Leaf(NamedTuple):
    """One leaf of a door."""

    key: AssetKey
    shut: np.ndarray  # 4 x 4, as an entity's, with its origin on the hinge
    swing: float  # the turn about the vertical that opens it, anticlockwise in radians
    is_open: bool
    cell: Cell  # the one that its hinge is in
    name: str  # unique, and the same whatever changes elsewhere
    door: Opening


class _Hung(NamedTuple):
    door: Opening
    hinge: Hinge
    slot: str
    variant: int | None  # if it was made for this hinge

    @property
    def place(self) -> int:
        # After a quarter turn, the west side is in the south.
        return self.door.places[-1 if (self.hinge.side == EAST) != bool(self.door.turn) else 0]

    @property
    def position(self) -> np.ndarray:
        return self.door.centre + np.array([self.hinge.x, self.hinge.y, 0]) @ TURNS[self.door.turn]

    def turns(self, is_open: bool) -> int:
        return (self.door.turn + self.hinge.turns(is_open)) % 4


def _door_slot(door: Opening) -> str:
    return door_slot(len(door.places), door.lift)


def _usual_doors(plan: Plan, kits: Mapping[str, KitArt]) -> Choice:
    return _choice([door for door in doorways(plan) if _door_slot(door) == DOOR.name])


def _usual_windows(plan: Plan, kits: Mapping[str, KitArt]) -> Choice:
    return _choice([window for window in windows(plan) if not window.lift])


def _choice(openings: Sequence[Opening]) -> Choice:
    places, tiles, turns = np.array([(each.places[0], each.tile, each.turn) for each in openings], int).reshape(-1, 3).T
    return Choice(places, tiles, np.zeros(len(places), np.uint8), turns.astype(np.uint8))


DOORS = Rule(lambda kit: [DOOR.name], _usual_doors)
WINDOWS = Rule(lambda kit: [WINDOW.name], _usual_windows)


def made_to_measure(plan: Plan) -> Iterator[Batch]:
    """Wide doors, the openings on floors that do not lie at 0, and the glass of windows."""
    by_slot = defaultdict(list)
    for door in doorways(plan):
        by_slot[_door_slot(door)].append(door)
    for window in windows(plan):
        by_slot[window_slot(window.lift)].append(window)
        profile = plan.profiles[plan.map.tiles[window.tile].style]
        if plan.has_variants and is_glazed(profile):  # a sprite's pixels are either clear or opaque
            by_slot[measured(PANE, window.lift)].append(window)
    for slot, openings in by_slot.items():
        if slot not in (DOOR.name, WINDOW.name):
            places, tiles, _, turns, _ = _choice(openings)
            yield Batch(slot, places, tiles, turns, [each.centre for each in openings] - plan.map.centres(places))


def _hung(plan: Plan, kits: Mapping[str, KitArt], placements: Iterable[Placements]) -> Iterator[_Hung]:
    doors = {door.places[0]: door for door in doorways(plan)}
    for key, places, *_ in placements if doors else ():
        slots, slot = kits[key.look.style].slots, leaf_slot_for(key.slot)
        if slot not in slots:
            continue
        modelled = plan.apertures.get(key.look.style, {}).get(slots[key.slot][key.variant].name)
        numbers = {asset.name: number for number, asset in enumerate(slots[slot]) if asset.name}
        for door in (doors[place] for place in places.tolist()):
            is_as_modelled = key.slot == DOOR.name or door.aperture.is_own
            for hinge in (modelled if modelled and is_as_modelled else door.aperture).hinges:
                if not hinge.leaf or hinge.leaf in numbers:  # the artist may have deleted it
                    yield _Hung(door, hinge, slot, numbers.get(hinge.leaf))


def leaf_placements(
    plan: Plan,
    kits: Mapping[str, KitArt],
    doors: Sequence[Placements],
    in_variants: Callable[[Placements], list[Placements]],
) -> Iterator[Placements]:
    """For the doorways among these placements."""
    alike = defaultdict(list)
    for each in _hung(plan, kits, doors):
        alike[plan.map.tiles[each.door.tile].look, each.slot, each.variant].append(each)
    for (look, slot, variant), hung in alike.items():
        places, tiles = np.array([each.place for each in hung]), np.array([each.door.tile for each in hung])
        poses = [(each, plan.map.tiles[each.door.tile].open) for each in hung]
        turns = np.array([each.turns(is_open) for each, is_open in poses], np.uint8)
        angles = None if plan.has_variants else np.array([each.hinge.ajar(is_open) for each, is_open in poses])
        shifts = [each.position for each in hung] - plan.map.centres(places)
        every = Placements(AssetKey(look, slot, variant or 0), places, turns, tiles, shifts, angles)
        yield from in_variants(every) if variant is None else [every]


def leaves(assembly: Assembly) -> list[Leaf]:
    """In the reading order of their doors."""
    tile_map, found, counts = assembly.map, [], defaultdict[int, int](int)
    keys = defaultdict(list)
    for key, places, *_ in (each for each in assembly.separate if each.key.slot.startswith("leaf")):
        for place in places.tolist():
            keys[key.slot, place].append(key)
    for each in sorted(_hung(assembly.plan, assembly.kits, assembly.placements), key=lambda each: each.door.places):
        tile, (row, col) = tile_map.tiles[each.door.tile], divmod(each.place, tile_map.width)
        shut = np.eye(4)
        shut[:3, :3], shut[:3, 3] = TURNS[each.turns(False)].T, each.position
        cell = (col + tile_map.origin[0], row + tile_map.origin[1])
        counts[each.place] += 1
        name = f"leaf_{cell[0]}_{cell[1]}" + (f"_{counts[each.place]}" if counts[each.place] > 1 else "")
        key = next(key for key in keys[each.slot, each.place] if each.variant in (None, key.variant))
        found.append(Leaf(key, shut, each.hinge.side * _QUARTER, tile.open, cell, name, each.door))
    return found


def opening_solids(plan: Plan) -> Iterator[Surface]:
    """Closed boxes for windows, and for the wall beside and above each door."""
    boxes = cache(plain_openings.solids)
    for each in (*doorways(plan), *windows(plan)):
        for box in boxes(plan.profiles[plan.map.tiles[each.tile].style], each.aperture, len(each.places)):
            yield replace(box, points=box.points @ TURNS[each.turn] + each.centre)
