"""The verbs that rearrange a level. A region is (col, row, width, height), in cells from its root."""

from collections.abc import Callable, Sequence
from operator import index
from typing import NamedTuple

from ..assembly import twins
from ..blender.levels import belongings, events
from ..blender.levels.carrying import Porter
from ..blender.levels.level import Level, set_aside_notes
from ..core.errors import WallSliceError
from ..maps import regions
from ..maps.regions import Motion
from ..maps.tilemap import MAX_CELLS, NONE, Cell, Region, TileMap
from .options import Notes

__all__ = ["copy", "delete", "lift_props", "mirror", "move", "replace_tile", "turn"]

MIRRORS = {"east-west": 0, "north-south": 2}  # the quarter turns that make each from the first


class Revised(NamedTuple):
    region: Region  # where it is now
    notes: Notes = ()


def move(level: Level, region: Sequence[int], by: Cell, *, leave: str = "auto") -> Revised:
    """Moves a region with its markers and props. `leave` is "void", "floor" or "wall", or whichever surrounds it."""
    return _move(level, Motion(_region(region), _step(by)), leave)


def turn(level: Level, region: Sequence[int], turns: int = 1, *, leave: str = "auto") -> Revised:
    """Turns a region about its middle, by quarter turns anticlockwise."""
    (turns,) = _numbers([turns], 1, "turns must be a whole number of quarter turns")
    return _move(level, Motion(_region(region), turns=turns % 4), leave)


def mirror(level: Level, region: Sequence[int], way: str = "east-west", *, leave: str = "auto") -> Revised:
    """Swaps a region's sides, "east-west" or "north-south"."""
    if way not in MIRRORS:
        raise WallSliceError(f"way must be {' or '.join(MIRRORS)}, not {way!r}")
    return _move(level, Motion(_region(region), turns=MIRRORS[way], is_mirrored=True), leave)


def copy(level: Level, region: Sequence[int], by: Cell) -> Revised:
    """Copies a region. Its markers and props get linked duplicates."""
    motion = Motion(_region(region), _step(by))
    if motion.by == (0, 0):
        return Revised(motion.region)
    before = level.map
    after = twins.after_motion(before, regions.copied(before, motion), motion)
    return Revised(motion.target, _build(level, before, after, lambda porter: porter.copy(before, motion)))


def delete(level: Level, region: Sequence[int], *, leave: str = "auto") -> Revised:
    """Clears a region. The artist's props there, and markers that they have changed, are set aside."""
    box, before = _region(region), level.map
    after = regions.cleared(before, box, _leave(leave))
    after = twins.standing_on(after, regions.reframed(before.floors, before.region, after.region, NONE))
    return Revised(box, _build(level, before, after, lambda porter: porter.delete(box)))


def replace_tile(level: Level, old: str, new: str, region: Sequence[int] | None = None) -> Revised:
    """Puts one glyph or id wherever another is. A marker that becomes another type keeps its object."""
    before = level.map
    box = before.region if region is None else _region(region)
    old, new = (before.entry(before.glyph_for(key)).glyph for key in (old, new))
    after = twins.replaced(before, old, new, box)
    return Revised(box, _build(level, before, after, lambda porter: porter.relabel(box)))


def lift_props(level: Level, before: TileMap) -> None:
    """Raises or lowers the artist's props with the floors that they rested on when the level had this map."""
    level.writable()
    belongings.follow_floors(level.parts(), before, level.built_map, level.pitch, level.unit)


def _move(level: Level, motion: Motion, leave: str) -> Revised:
    before = level.map
    after = twins.after_motion(before, regions.moved(before, motion, _leave(leave)), motion)
    return Revised(motion.target, _build(level, before, after, lambda porter: porter.move(before, motion)))


def _build(level: Level, before: TileMap, after: TileMap, errand: Callable[[Porter], None]) -> Notes:
    events.attach()
    blueprint, aside = level.blueprint(after), []
    if before != level.built_map:  # markers that were duplicated must have their cells before they can travel
        blueprint.assembly  # noqa: B018  unless the rules refuse
        aside = level.build(level.blueprint(before))
    return tuple(set_aside_notes(aside + level.build(blueprint, errand=errand)))


def _numbers(given: Sequence[int], count: int, complaint: str) -> list[int]:
    try:
        numbers = [index(each) for each in given]
    except TypeError:
        raise WallSliceError(complaint) from None
    if len(numbers) != count:
        raise WallSliceError(complaint)
    if any(abs(number) > MAX_CELLS for number in numbers):
        raise WallSliceError(f"a cell is at most {MAX_CELLS:,} from the root")
    return numbers


def _region(given: Sequence[int]) -> Region:
    region = Region(*_numbers(given, 4, "a region is four whole numbers: (col, row, width, height)"))
    if region.width < 1 or region.height < 1:
        raise WallSliceError("a region is at least one cell wide and high")
    return region


def _step(given: Cell) -> Cell:
    cols, rows = _numbers(given, 2, "by must be two whole numbers: (cols, rows)")
    return cols, rows


def _leave(given: str) -> str:
    if given not in regions.LEAVES:
        raise WallSliceError(f"leave must be one of {', '.join(regions.LEAVES)}, not {given!r}")
    return given
