"""The table of rules, and assembling a level by them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from ..art.design import FIRST
from ..core.grids import groups
from ..kits.art import Asset, KitArt, generated_art
from ..kits.door import leaf_slot_for
from ..maps.kinds import FIXTURES
from ..maps.regions import mask_of
from ..maps.tile import Look, Tile
from ..maps.tilemap import NONE, Region, TileMap
from ..tiling.heights import has_heights
from ..tiling.openings import has_openings
from ..tiling.plan import Plan, Rules, make_plan
from . import dressing, seals, terrain
from .assembly import Assembly, AssetKey, Markers, Placements
from .chance import dice
from .doors import DOORS, WINDOWS, leaf_placements, made_to_measure
from .entities import refuse_many
from .fixtures import fixture_rule
from .floors import FLOORS, GROUND, floor_areas
from .rule import Batch, ExtraRule, Rule
from .sectors import surroundings
from .walls import WALLS

RULES = {"wall": WALLS, "floor": FLOORS, "door": DOORS, "window": WINDOWS}  # by the kind of tile
RULES |= {kind: fixture_rule(kind) for kind in FIXTURES}
EXTRA_RULES = (
    ExtraRule(lambda tile_map, rules: has_heights(tile_map), terrain.stairs),
    ExtraRule(lambda tile_map, rules: has_heights(tile_map), terrain.banks),
    ExtraRule(lambda tile_map, rules: has_heights(tile_map), terrain.footings),
    ExtraRule(lambda tile_map, rules: any(tile.water for tile in tile_map.tiles), terrain.water),
    ExtraRule(seals.has_several_wall_types, seals.seals),
    ExtraRule(lambda tile_map, rules: rules.ceiling, terrain.ceilings),
    ExtraRule(lambda tile_map, rules: has_openings(tile_map), made_to_measure),
    ExtraRule(lambda tile_map, rules: rules.dress, dressing.batches),
)
_MAX_EXTRAS = 600
_BATCHES: WeakKeyDictionary[Plan, list[tuple[Look, Batch]]] = WeakKeyDictionary()  # the kits ask, and then the assembly


def assemble(plan: Plan, kits: Mapping[str, KitArt] | None = None) -> Assembly:
    """Without `kits`, from the shapes that the plan's profiles generate."""
    batches = _batches(plan)
    kits = kits or {
        style: generated_art(profile, _slots_in(batches, style)) for style, profile in plan.profiles.items()
    }
    placements = [each for rule in (*RULES.values(), GROUND) for each in _placements(rule, plan, kits)]
    for look, (slot, places, tiles, turns, shifts, angles) in batches:
        if slot in kits[look.style].slots:  # the kits for a part of a level may have been made without it
            placements += _in_variants(
                plan, kits, Placements(AssetKey(look, slot), places, turns, tiles, shifts, angles)
            )
    placements += list(leaf_placements(plan, kits, placements, partial(_in_variants, plan, kits)))
    return Assembly(plan, kits, placements, list(floor_areas(plan, kits)), marker_groups(plan.map))


def has_extras(tile_map: TileMap, rules: Rules) -> bool:
    return any(rule.applies(tile_map, rules) for rule in EXTRA_RULES)


def needed_extras(plan: Plan) -> dict[str, tuple[str, ...]]:
    """By style."""
    batches = _batches(plan)
    needed = {style: _slots_in(batches, style) for style in plan.profiles}
    refuse_many(max(map(len, needed.values())), "different pieces for its heights", "use fewer heights", _MAX_EXTRAS)
    return needed


def _batches(plan: Plan) -> list[tuple[Look, Batch]]:
    if plan not in _BATCHES:
        _BATCHES[plan] = _find_batches(plan)
    return _BATCHES[plan]


def _find_batches(plan: Plan) -> list[tuple[Look, Batch]]:
    found = (batch for rule in EXTRA_RULES if rule.applies(plan.map, plan.rules) for batch in rule.batches(plan))
    by_slot: dict[str, list[Batch]] = defaultdict(list)
    for batch in found:
        by_slot[batch.slot].append(batch)
    whole = map(Batch.joined, by_slot.values())
    return [
        (plan.looks[look], each.some(which)) for each in whole for look, which in groups(plan.look_of_tile[each.tiles])
    ]


def _slots_in(batches: list[tuple[Look, Batch]], style: str) -> tuple[str, ...]:
    slots = {batch.slot for look, batch in batches if look.style == style}
    return tuple(sorted(slots | set(filter(None, map(leaf_slot_for, slots)))))


def assemble_part(tile_map: TileMap, kits: Mapping[str, KitArt], rules: Rules, region: Region) -> Assembly:
    """What the whole level has in `region`, at a cost that does not depend on the rest."""
    near = tile_map.cropped(surroundings(tile_map, rules, region))
    whole = assemble(make_plan(near, {style: kit.profile for style, kit in kits.items()}, rules), kits)
    is_inside = mask_of(near, region).ravel()
    placements = [each.some(is_inside[each.places]) for each in whole.placements if is_inside[each.places].any()]
    areas = [area.some(is_inside[area.places]) for area in whole.areas]
    markers = [Markers(tile, places[is_inside[places]]) for tile, places in whole.markers if is_inside[places].any()]
    return replace(whole, placements=placements, areas=areas, markers=markers)


def slots_for(assembly: Assembly, tile: Tile) -> Sequence[str]:
    """The slots that a tile may show."""
    return RULES[tile.kind].slots(assembly.kits[tile.style]) if tile.kind in RULES else ()


def marker_groups(tile_map: TileMap) -> list[Markers]:
    places = np.flatnonzero(tile_map.where("marker"))
    entries = np.array([tile_map.legend[tile.glyph] for tile in tile_map.tiles])[tile_map.cells.ravel()[places]]
    return [Markers(tile_map.tiles[entry], places[which]) for entry, which in groups(entries)]


def _placements(rule: Rule, plan: Plan, kits: Mapping[str, KitArt]) -> Iterator[Placements]:
    choice = rule.choose(plan, kits)
    names = {style: rule.slots(kit) for style, kit in kits.items()}
    most = max(map(len, names.values()))
    for number, which in groups(plan.look_of_tile.take(choice.tiles) * most + choice.slots):
        look = plan.looks[number // most]
        slot = names[look.style][number % most]
        every = Placements(AssetKey(look, slot), choice.places[which], choice.turns[which], choice.tiles[which])
        if choice.lifts is not None:
            every = every._replace(shifts=np.pad(choice.lifts[which, None], ((0, 0), (2, 0))))
        yield from _in_variants(plan, kits, every)


def _in_variants(plan: Plan, kits: Mapping[str, KitArt], every: Placements) -> list[Placements]:
    assets = kits[every.key.look.style].slots[every.key.slot]
    if len(assets) == 1 or not plan.has_variants:
        return [every]
    chosen = groups(_variants(plan, every, assets))
    return [every.some(which)._replace(key=every.key._replace(variant=variant)) for variant, which in chosen]


def _variants(plan: Plan, placements: Placements, assets: Sequence[Asset]) -> np.ndarray:
    """By chance, unless the tile names one."""
    shares = np.cumsum([asset.weight for asset in assets])
    throws, by_chance = dice(plan, placements.places) * shares[-1], np.zeros(len(placements.places), np.int16)
    for share in shares[:-1]:
        by_chance += throws >= share
    numbers = {asset.name.casefold(): number for number, asset in reversed(list(enumerate(assets))) if asset.name}
    plainest = numbers.get(FIRST, 0)  # of an artist's walls, the first
    if assets[plainest].weight and len(hung_walls := dressing.hung_walls(plan)):  # no banner over a niche or a pilaster
        by_chance[np.isin(placements.places, hung_walls)] = plainest
    if not plan.names_variants:
        return by_chance
    pinned = np.take([numbers.get(tile.variant.casefold(), NONE) for tile in plan.map.tiles], placements.tiles)
    return np.where(pinned == NONE, by_chance, pinned)
