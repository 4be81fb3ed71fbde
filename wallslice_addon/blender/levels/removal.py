"""The end of a level: deleted, or turned into plain objects. Its map is never lost with it."""

from pathlib import Path

import bpy
from bpy.types import Scene, Text

from ...core.files import json_text
from ...maps.tilemap import TileMap
from ...maps.writer import map_document
from ..access import custom, marked, put
from ..names import LEVEL, MARKER, SPARE_MAPS
from ..ownership import EDITED, Holding, discard, read_holdings
from ..scratch import busy, free_name
from ..stored import is_linked, is_readable
from . import instancing
from .level import LEVEL_FORMAT, Level
from .map_storage import read_stored_map
from .markers import is_worked_on


def new_text(name: str, content: str) -> Text:
    text = bpy.data.texts.new(free_name(bpy.data.texts, name))
    text.from_string(content)
    return text


def back_up(name: str, tile_map: TileMap) -> str:
    """Returns a note for the artist."""
    text = new_text(f"{name} painted", json_text(map_document(tile_map, Path(bpy.data.filepath))))
    return f'the painted map is kept in the Text block "{text.name}"'


def dissolve(level: Level) -> list[str]:
    """Turns the level into plain objects, one for each wall."""
    blueprint = level.blueprint()
    level.build(blueprint)
    with busy():
        parts = level.parts()
        instancing.make_objects(blueprint, parts, level.pitch, level.sector_side)
        for key in list(parts.held):
            parts.let_go(key)
        _forget(level)
    return [back_up(level.name, blueprint.map)]


def delete(level: Level) -> list[str]:
    """Removes all that we made for a level. What the artist has added or changed stays."""
    level.writable()
    with busy():
        root, name = level.root, level.name
        collections, is_standing = root.users_collection, level in Level.all()
        # Once all of it is deleted, so are its markers, and that is no edit of the map.
        tile_map = level.map if is_standing else level.built_map
        notes = [back_up(name, tile_map)] if level.differs_from_source(tile_map) else []
        finishes, parts = read_holdings(level.data["finishes"]), level.parts()
        materials = level.floor_materials.values()
        _forget(level)
        parts.drop_borrowed()
        for key in [key for key in parts.held if key.startswith(MARKER) and is_worked_on(key, parts)]:
            parts.held[key].made = EDITED
        parts.release(lambda key, holding: True)
        aside = parts.set_aside + discard(finishes.values(), root)
        for material in materials:
            material.use_fake_user |= not material.users
        for collection in collections:
            collection.objects.unlink(root)
        discard([Holding(root)], root)
        bpy.data.batch_remove(
            [each for each in collections if each.name == name and not each.all_objects and not each.children]
        )
    return notes + [f"{each} is kept, hidden" for each in aside]


def _forget(level: Level) -> None:
    del custom(level.root)[LEVEL]
    for scene in marked("scenes", SPARE_MAPS):
        _keep_spares(scene, [each for each in custom(scene)[SPARE_MAPS] if each["root"] != level.root])


def _keep_spares(scene: Scene, spares: list) -> None:
    put(custom(scene), {SPARE_MAPS: [each.to_dict() for each in spares]})


def rescue_maps(scene: Scene) -> None:
    """Puts the map of each level whose root is gone from the file into a Text block."""
    spares = custom(scene).get(SPARE_MAPS, ())
    if all(each["root"] for each in spares) or is_linked(scene):
        return
    for spare in (each for each in spares if not each["root"]):
        back_up(spare["name"], read_stored_map(spare))
    _keep_spares(scene, [each for each in spares if each["root"]])


def finish_deleting() -> None:
    """Of a level that the artist has deleted, the objects linger in the file, because they point to each other."""
    standing = Level.all()
    for root in marked("objects", LEVEL):
        if Level(root) not in standing and not is_linked(root) and is_readable(root, LEVEL, LEVEL_FORMAT):
            delete(Level(root))
    for scene in bpy.data.scenes:
        rescue_maps(scene)
