"""The verbs that add to the open file."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ..blender import sources
from ..blender.blueprint import Blueprint, kits_for
from ..blender.kit import Kit, choose_kit, chosen_kit
from ..blender.level import Level
from ..blender.scratch import all_or_nothing
from ..maps.reader import SAMPLE, Reading
from ..maps.tilemap import TileMap
from ..styles.style import Style, load_style
from ..tiling.plan import Rules
from .blueprints import blueprint_notes, new_kit, source_key
from .options import MapSource, Options, Styling, adjusted, checked, main_style, read


class Imported(NamedTuple):
    level: Level
    notes: tuple[str, ...]


def build_kit(**options: Any) -> Kit:
    """Adds a kit to the file. Levels that are imported into this scene afterwards use it."""
    options = checked("build_kit", options)
    with all_or_nothing():
        kit = new_kit(options.get("style", ""), options)
    kit.collection.use_fake_user = True
    choose_kit(bpy.context.scene, kit)
    return kit


def import_map(map: MapSource, scene: Any = None, **options: Any) -> Imported:
    """Builds the map in a scene. A level that came from the same file is replaced in place."""
    options = checked("import_map", options)
    scene, found, reading = scene or bpy.context.scene, read(map, options), Reading.pick(options)
    file = Path(map) if isinstance(map, str | Path) and not str(map).startswith(SAMPLE) else None
    level = sources.level_from(file, reading, scene) if file else None
    notes = []
    with all_or_nothing():
        kits = _kits_asked_for(found.map, options)
        if level and file:
            rules = Rules(**vars(level.rules) | Rules.own(options))
            blueprint = replace(level.blueprint(found.map, kits), rules=rules)
            notes = sources.replace_map(level, blueprint, file, reading)
        else:
            if not found.map.style and (chosen := chosen_kit(scene)):
                kits.setdefault("", chosen)
            blueprint = Blueprint(found.name, found.map, kits_for(found.map, kits), Rules.pick(options))
            level = Level.create(blueprint, scene)
            if file:
                sources.follow(level, file, reading)
    return Imported(level, (*found.notes, *notes, *blueprint_notes(blueprint)))


def _kits_asked_for(tile_map: TileMap, options: Options) -> dict[str, Kit]:
    """Without options of style, a level uses the file's kits as the artist has left them."""
    if not Style.own(options) and not Styling.own(options):
        return {}
    return {name: _shared_kit(name or main_style(tile_map, options), options, not name) for name in tile_map.styles}


def _shared_kit(source: str, options: Options, is_main: bool) -> Kit:
    """A kit that is already just as asked serves again, so that importing twice adds nothing."""
    if is_main and options.get("kit"):
        key = repr((source_key(options["kit"]), Style.own(options), options.get("gap")))
        kit = next((kit for kit in Kit.all() if kit.source == key), None) or new_kit(source, options)
        kit.set_source(key)
        return kit
    style = adjusted(load_style(source), options, is_main)
    same = next((kit for kit in Kit.all() if kit.style == style and kit.is_stock()), None)
    return same or new_kit(source, options, is_main)
