"""From whatever a verb was given to a level that outputs can read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import bpy

from ..assembly.prop_records import prop_notes
from ..assembly.rules import RULES
from ..blender.kits.kit import Kit
from ..blender.kits.kit_files import load_kit
from ..blender.kits.own_kits import check_fit
from ..blender.levels import events, sources
from ..blender.levels.blueprint import Blueprint
from ..blender.levels.level import Level
from ..blender.levels.shown import Portrait, bring_up_to_date, portray_level, portray_map
from ..blender.scratch import Scratch, scratch
from ..core.errors import WallSliceError
from ..core.files import note_input
from ..core.requests import Request
from ..kits.hints import Hints
from ..styles.style import load_style, style_key, style_name
from ..tiling.plan import Rules
from .options import LEVEL_GROUPS, MapSource, Styling, adjusted, kit_file, main_style, read

LevelSource = MapSource | Level


class OpenedLevel(NamedTuple):
    portrait: Portrait
    style: str  # of the level's own kit: a name or a file
    notes: list[str]
    work: Scratch


def new_kit(source: str, request: Request, is_main: bool = True) -> Kit:
    """The kit of a style, or for the level's own the one that the request names."""
    base = load_style(source)
    if is_main and "kit" in request:
        path, collection = kit_file(request.read(Styling).kit)
        kit = load_kit(path, base, request.read(Hints), collection)
        waiting = kit.waiting()
        kit.set_style(adjusted(kit.style, request))
        if kit.waiting() != waiting and kit.family != "sliced":
            raise WallSliceError(f"{path}: its walls are blocks, which take no inset, taper or full detail")
        return kit
    style = adjusted(base, request, is_main)
    # One with another surface is no longer what legends mean by that style.
    is_findable = style == adjusted(base, request, is_main=False)
    return Kit.create(style_name(source), style, base, style_key(source) if is_findable else "")


def blueprint_notes(blueprint: Blueprint, found: Iterable[str]) -> list[str]:
    """`found` holds the names of the markers' objects that exist."""
    own = [style for style, art in blueprint.art.items() if not art.is_generated(*art.slots)]
    notes = [fault for style in own for fault in check_fit(blueprint.kits[style])]
    notes += [*_unknown_variants(blueprint), *prop_notes(blueprint.assembly)]
    missing = {tile.object for tile in blueprint.map.tiles if tile.kind == "marker" and tile.object} - set(found)
    return notes + [
        f"there is no object or collection {name!r}, so its markers are empties" for name in sorted(missing)
    ]


def _unknown_variants(blueprint: Blueprint) -> Iterator[str]:
    pinned = {(tile.kind, tile.style, tile.variant) for tile in blueprint.map.tiles if tile.variant}
    for kind, style, variant in sorted(each for each in pinned if each[0] in RULES):
        art = blueprint.art[style]
        names = dict.fromkeys(asset.name for slot in RULES[kind].slots(art) for asset in art.slots[slot] if asset.name)
        if variant.casefold() not in map(str.casefold, names):
            kit = blueprint.kits[style].name
            yield f"{kit} has no {kind} variant {variant!r}; it has {', '.join(names) or 'none'}"


@contextmanager
def opened(source: LevelSource, request: Request, fallback_style: str = "") -> Iterator[OpenedLevel]:
    """Whatever is made for the level, or while it is open, is removed afterwards."""
    if bpy.data.filepath:
        note_input(Path(bpy.data.filepath))
    notes = _prepare(source, request) if isinstance(source, Level) else []
    with scratch() as work:
        if isinstance(source, Level):
            portrait = portray_level(source)
            style = portrait.blueprint.kits[""].name
        else:
            found = read(source, request)
            main = main_style(found.map, request, fallback_style)
            kits = {name: new_kit(name or main, request, is_main=not name) for name in found.map.styles}
            portrait = portray_map(Blueprint(found.name, found.map, kits, request.read(Rules)))
            notes = [*found.notes, *kits[""].taken]
            style = kits[""].name if "kit" in request else main
        for kit in set(portrait.blueprint.kits.values()):
            kit.note_images()
        yield OpenedLevel(portrait, style, notes + blueprint_notes(portrait.blueprint, portrait.models), work)


def _prepare(level: Level, request: Request) -> list[str]:
    if fixed := request.given(*LEVEL_GROUPS):
        raise WallSliceError(f"a level in the scene has its own {fixed[0]}; change it on the level or its kit")
    events.attach()
    for path in sources.files_of(level):
        note_input(path)
    return bring_up_to_date(level)
