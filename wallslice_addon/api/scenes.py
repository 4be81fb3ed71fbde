"""The verbs that add levels to the open file, and take them away."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from bpy.types import Scene

from ..blender.access import current_scene
from ..blender.kits.kit import Kit, kit_for_new_levels
from ..blender.levels import events, removal, sources
from ..blender.levels.blueprint import Blueprint, kits_for
from ..blender.levels.level import Level
from ..blender.levels.watching import opening
from ..blender.scratch import all_or_nothing
from ..core.errors import plain_errors
from ..core.requests import Request
from ..kits.hints import Hints
from ..maps import starters, strokes
from ..maps.reader import SAMPLE
from ..maps.reading import Reading
from ..maps.tilemap import Cell, TileMap
from ..styles.style import Style, load_style, style_key
from ..tiling.plan import Rules
from .opening import blueprint_notes, new_kit
from .options import MapSource, Notes, Styling, adjusted, kit_file, main_style, read, request_for

__all__ = ["delete_level", "import_map", "levels", "make_objects", "new_level"]

NEW_STYLE, NEW_SIZE = "brick", 2.0
_WALKABLE: dict[str, Any] = {"size": NEW_SIZE, "height": 3.0}


class Imported(NamedTuple):
    level: Level
    notes: Notes


def levels(scene: Scene | None = None) -> list[Level]:
    """The levels of a scene, or of the whole open file."""
    events.attach()
    return Level.all(scene)


@plain_errors()
def import_map(map: MapSource, scene: Scene | None = None, **options: Any) -> Imported:
    """Builds the map in a scene. A level that came from the same file is replaced in place."""
    request = request_for("import_map", options)
    scene, reading = scene or current_scene(), request.read(Reading)
    with opening() as opened:
        found = read(map, request)
    events.attach()
    removal.finish_deleting()
    file = Path(map) if isinstance(map, str | Path) and not str(map).startswith(SAMPLE) else None
    level = sources.level_from(file, found, reading, scene) if file else None
    shift = (0, 0)
    if level and (not found.is_text or any(tile.id for tile in found.map.tiles)):
        tile_map, shift = sources.continued(level, found)
        found = found._replace(map=tile_map)
    notes = []
    with all_or_nothing():
        kits = _kits_asked_for(found.map, request)
        taken = kits[""].taken if "kit" in request else []
        if level and file:
            blueprint = replace(level.blueprint(found.map, kits), rules=request.over(level.rules))
            notes = sources.replace_map(level, blueprint, sources.Read(file, reading, shift, opened))
        else:
            if not found.map.style and (chosen := kit_for_new_levels(scene)):
                kits.setdefault("", chosen)
            blueprint = Blueprint(found.name, found.map, kits_for(found.map, kits), request.read(Rules))
            level = Level.create(blueprint, scene)
            if file:
                sources.follow(level, sources.Read(file, reading, opened=opened))
    return Imported(level, (*found.notes, *taken, *notes, *blueprint_notes(blueprint, level.models(found.map.tiles))))


def new_level(
    scene: Scene | None = None, *, map: TileMap | None = None, blank_at: Cell | None = None, is_board: bool = False
) -> Imported:
    """Adds a level to paint on, at human scale or as a board of 1 m blocks, unless the scene has a kit of its choice.

    It holds this map, or only room for this cell, or else a walled room.
    """
    scene = scene or current_scene()
    tile_map = starters.with_brushes(map or (strokes.blank_map(blank_at) if blank_at else starters.room()))
    look = {} if is_board or kit_for_new_levels(scene) else {"style": tile_map.style or NEW_STYLE, **_WALKABLE}
    return import_map(replace(tile_map, style=""), scene, name="Level", **look)


def make_objects(level: Level) -> Notes:
    """Turns a level into one linked object for each wall. Its map is kept in a Text block."""
    return tuple(removal.dissolve(level))


def delete_level(level: Level) -> Notes:
    """Its kits, the artist's props and anything that they have changed stay in the file, and so does a painted map."""
    return tuple(removal.delete(level))


def _kits_asked_for(tile_map: TileMap, request: Request) -> dict[str, Kit]:
    """Without options of style, a level uses the file's kits as the artist has left them."""
    if not request.given(Style, Styling):
        return {}
    return {name: _shared_kit(name or main_style(tile_map, request), request, not name) for name in tile_map.styles}


def _shared_kit(source: str, request: Request, is_main: bool) -> Kit:
    """A kit that is already just as asked serves again, so that importing twice adds nothing."""
    if is_main and "kit" in request:
        path, collection = kit_file(request.read(Styling).kit)
        key = style_key(str(path)) + (f":{collection}" if collection else "")
        key += "".join(f" {name}={value}" for name, value in request.read(Hints).changes().items())
        kit = next((kit for kit in Kit.all() if kit.source == key and adjusted(kit.style, request) == kit.style), None)
        kit = kit or new_kit(source, request)
        kit.writable()["source"] = key
        return kit
    style = adjusted(load_style(source), request, is_main)
    same = next((kit for kit in Kit.all() if kit.style == style and kit.is_untouched()), None)
    return same or new_kit(source, request, is_main)
