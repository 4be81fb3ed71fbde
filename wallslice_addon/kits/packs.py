"""Sorts the pieces of an asset pack: a name says what one may be, and its measures whether it suits the wall."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ..core.errors import WallSliceError
from ..geometry.door_assets import opening_of
from ..geometry.floor_assets import copies_in, footprint_of
from ..geometry.surface import Surface
from ..geometry.wall_assets import COMPASS, Bearings, bearings_of
from ..maps.ids import words_of
from .hints import Hints

WALL, BLOCK, FLOOR, DOORWAY, LEAF = ROLES = ("wall", "block", "floor", "doorway", "leaf")
UNKNOWN = "not named as a wall, block, floor or door"
_ARCH, _SHAPED, _PROP = "arch", "corners and ends are made from the straight wall", "props and other parts"
# The first row that has a word of the name decides.
_WORDS = {
    _SHAPED: "corner junction split tsplit cross crossing intersection end endcap diagonal curve curved bend",
    _PROP: "stair step roof ceiling torch lamp banner trapdoor collision collider",
    FLOOR: "floor ground",
    DOORWAY: "door doorway doorframe gate gateway entrance leaf",
    _ARCH: "arch archway opening portal",
    WALL: "wall",
    BLOCK: "block cube solid",
}
_SIZES = {"small", "medium", "large", "big"}
_SAME_LENGTH, _SAME_HEIGHT, _DOORWAY_HEIGHT = 0.06, 0.1, 0.3
_MOST_JUT = 0.25  # of its length, by which a variant may be deeper than the wall
_MOST_NAMES = 20  # in one note
_RARE = 0.25  # the weight of a variant that its name marks as special


class Taken(NamedTuple):
    name: str
    role: str
    weight: float = 1.0
    filler: str = ""  # for a small floor tile that is special: the plain one to lay round it


class Sorted(NamedTuple):
    stance: Bearings  # of the first piece, which gives the scale
    taken: list[Taken]
    left_out: dict[str, str]  # why, by name


def named_as(name: str) -> str:
    words = {form for word in words_of(name) for form in (word, word.removesuffix("s"))}
    return next((kind for kind, known in _WORDS.items() if words & set(known.split())), UNKNOWN)


def unwanted(names: Sequence[str], are_picked: bool) -> dict[str, str]:
    """Those that need not be opened, and why. Any name will do if the artist has picked it, or none says wall."""
    kinds = {name: named_as(name) for name in names}
    has_wall = not {WALL, BLOCK}.isdisjoint(kinds.values())
    reasons = (_SHAPED, _PROP, UNKNOWN) if has_wall and not are_picked else (_SHAPED, _PROP)
    return {name: kind for name, kind in kinds.items() if kind in reasons and len(names) > 1}


def measured(name: str, asset: Surface, hints: Hints) -> Bearings:
    """Refuses what can be neither a wall nor a block, and a front that a wall cannot have."""
    width, depth, height = np.ptp(asset.points, axis=0).tolist() if len(asset.sizes) else (0, 0, 0)
    if min(max(width, depth), height) < 1e-6:
        raise WallSliceError(f"{name} is {width:.3g} x {depth:.3g} x {height:.3g}; a wall or a block needs height")
    front = COMPASS.get(hints.front)
    stance = bearings_of(asset, {WALL: True, BLOCK: False}.get(hints.take_as), front)
    if not stance.is_wall and min(stance.length, stance.depth) < 1e-3 * height:
        raise WallSliceError(f"{name} has no thickness, so it cannot be a block")
    if front and np.dot(front, stance.front) < 0.3:
        raise WallSliceError(f"{name} has an end to the {hints.front}; its front is {stance.facing} or the opposite")
    return stance


def sort_out(assets: Mapping[str, Surface], hints: Hints, are_picked: bool = True) -> Sorted:
    """One alone is a wall or a block, whatever its name. All that the artist has picked are mixed."""
    first = _first(assets, hints)
    stance = measured(first, assets[first], hints)
    verdicts = {name: _verdict(name, asset, stance) for name, asset in sorted(assets.items()) if name != first}
    own_role, taken = WALL if stance.is_wall else BLOCK, []
    for role in (own_role, DOORWAY, LEAF, FLOOR):
        names = sorted((name for name in verdicts if verdicts[name] == role), key=lambda name: len(_stem(name)))
        names = [first, *names] if role == own_role else names
        # A folder may hold other sets too, and a fridge_door beside the door.
        own_set = [name for name in names if _prefix(name) == _prefix(first)]
        is_set = not are_picked and len(own_set) > (role == own_role)
        mixed = own_set if is_set else names
        if role == own_role and not are_picked:  # a wall has a core, so a window in it would be blind
            mixed = [name for name in mixed if name == first or "window" not in words_of(name)]
        if role == FLOOR:
            taken += _floors({name: assets[name] for name in names}, mixed, stance.length, are_picked)
            continue
        taken += [Taken(name, role, weight) for name, weight in _weights(mixed).items()]
        taken += [Taken(name, role, 0) for name in names if name not in mixed and role != LEAF]
    unused = {FLOOR: "floors larger than the wall is long", LEAF: "doors of something else"}
    used = {each.name for each in taken}
    return Sorted(stance, taken, {name: unused.get(why, why) for name, why in verdicts.items() if name not in used})


def are_separate(assets: Mapping[str, Surface], hints: Hints) -> bool:
    """As against the parts of one wall: there is a floor or a doorway, or another wall that stands somewhere else."""
    try:
        stance, (first, *others), _ = sort_out(assets, hints)
    except WallSliceError:
        return False

    def middle(name: str) -> np.ndarray:
        return (assets[name].points.min(0) + assets[name].points.max(0))[:2] / 2

    return any(
        each.role in (FLOOR, DOORWAY) or np.linalg.norm(middle(each.name) - middle(first.name)) > stance.length / 2
        for each in others
    )


def _prefix(name: str) -> list[str]:
    """The words before the first that says what it is."""
    return list(takewhile(lambda word: named_as(word) == UNKNOWN, _stem(name)))


def _stem(name: str) -> tuple[str, ...]:
    """Without sizes, numbers and letters that only count."""
    return tuple(word for word in words_of(name) if len(word) > 1 and word not in _SIZES)


def _first(assets: Mapping[str, Surface], hints: Hints) -> str:
    """The most plainly named wall, and of those one of the commonest length."""
    if len(assets) == 1:
        return next(iter(assets))
    heights = {name: np.ptp(asset.points[:, 2]) for name, asset in assets.items() if len(asset.sizes)}
    kinds = (BLOCK, WALL, UNKNOWN) if hints.take_as == BLOCK else (WALL, BLOCK, UNKNOWN)
    groups = ([name for name in heights if named_as(name) == kind] for kind in kinds)
    if not (names := next(filter(None, groups), [])):
        raise WallSliceError("there is no straight wall or block among the pieces")
    tallest = max(heights[name] for name in names)
    lengths = {name: footprint_of(assets[name]).max() for name in names if heights[name] >= tallest / 3}

    def rank(name: str) -> tuple[int, int, float, str]:
        alike = sum(_is_near(each, lengths[name], _SAME_LENGTH) for each in lengths.values())
        return len(_stem(name)), -alike, -float(f"{lengths[name]:.2g}"), name

    return min(lengths, key=rank)


def _is_near(length: float, wanted: float, share: float) -> bool:
    return bool(abs(length - wanted) <= share * wanted)


def _verdict(name: str, asset: Surface, wall: Bearings) -> str:
    """Its role, or why it has none."""
    kind = named_as(name)
    if not len(asset.sizes):
        return "no faces"
    footprint, height = footprint_of(asset), np.ptp(asset.points[:, 2])
    is_flat = height < 0.35 * footprint.min()
    if kind == FLOOR or (kind == UNKNOWN and is_flat):
        return FLOOR if is_flat else "floors that are not flat"
    if is_flat or not height or not footprint.max():
        return "of another height than the wall"
    is_door = kind in (DOORWAY, _ARCH)
    own = bearings_of(asset, True if is_door else None, usual=wall.front)
    is_open = is_door and opening_of(own.in_tiles(asset)) is not None
    is_lower = own.height < (1 - _SAME_HEIGHT) * wall.height
    if not _is_near(own.length, wall.length, _SAME_LENGTH):
        is_leaf = kind == DOORWAY and not is_open and own.length < wall.length
        is_leaf = is_leaf and (is_lower or WALL not in words_of(name))
        return LEAF if is_leaf and own.depth < own.length < 1.5 * own.height else "of another length than the wall"
    if kind == DOORWAY or is_open:
        is_leaf = not is_open and is_lower and WALL not in words_of(name)
        is_as_high = _is_near(own.height, wall.height, _DOORWAY_HEIGHT)
        return LEAF if is_leaf else DOORWAY if is_as_high else "of another height than the wall"
    if not _is_near(own.height, wall.height, _SAME_HEIGHT):
        return "of another height than the wall"
    if abs(own.depth - wall.depth) > _MOST_JUT * wall.length:
        return "of another thickness than the wall"
    return WALL if wall.is_wall else BLOCK


def _weights(names: Sequence[str]) -> dict[str, float]:
    """One whose name adds to the first's, as wall_cracked does to wall, is rare: a third of all at most."""
    special = [name for name in names if set(_stem(name)) > set(_stem(names[0]))]
    rare = min(_RARE, (len(names) - len(special)) / max(2 * len(special), 1))
    return {name: round(rare, 3) if name in special else 1.0 for name in names}


def _floors(floors: Mapping[str, Surface], own_set: list[str], cell: float, are_picked: bool) -> list[Taken]:
    """In a folder the most that share a name are mixed. Others, as wood among stone, show only where a tile asks."""
    names = [name for name, floor in floors.items() if footprint_of(floor).max() < 1.4 * cell] or list(floors)
    copies = {name: copies_in(cell, floors[name]) for name in names}
    own_set = [name for name in names if name in own_set] or names
    kin = {name: [other for other in own_set if set(_stem(other)) >= set(_stem(name))] for name in names}
    names.sort(key=lambda name: (name not in own_set, -len(kin[name]), copies[name], name))
    mixed = names
    if names and not are_picked:
        first = names[0]
        resized = [name for name in names if _stem(name) == _stem(first) and copies[name] != copies[first]]
        mixed = [name for name in (kin[first] if len(kin[first]) > 1 else own_set) if name not in resized]
    weights = _weights([name for name in names if name in mixed])

    def filler(name: str) -> str:
        plainer = (other for other in names if copies[other] == copies[name] and set(_stem(other)) < set(_stem(name)))
        return next(plainer, "") if copies[name] != (1, 1) else ""

    return [Taken(name, FLOOR, weights.get(name, 0.0), filler(name)) for name in names]


def account(found: Sorted, left_out: Mapping[str, str]) -> list[str]:
    """What became of each piece but the first."""
    own = WALL if found.stance.is_wall else BLOCK
    uses = {own: f"variants of the {own}", FLOOR: "floors", DOORWAY: "doorways", LEAF: "door leaves"}
    groups: dict[str, list[str]] = {}
    for each in found.taken[1:]:
        use = uses[each.role] + ("" if each.weight else " that show only where a tile names them")
        groups.setdefault(f"took for {use}", []).append(each.name)
    for name, why in sorted({**left_out, **found.left_out}.items()):
        groups.setdefault(f"left out ({why})", []).append(name)
    return [f"{fate}: {_listed(names)}" for fate, names in groups.items()]


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more
