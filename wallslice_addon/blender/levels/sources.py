"""Keeps a level in step with the file or Text block that its map came from."""

import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bpy.types import Scene, Text

from ...core.errors import WallSliceError
from ...core.files import json_text
from ...maps.alignment import corner_step
from ...maps.ids import with_glyphs_of
from ...maps.legend import Legend, legend_beside
from ...maps.reader import MapFile, parse_map, read_map
from ...maps.reading import Reading
from ...maps.tile import Tile
from ...maps.tilemap import MAX_TILES, Cell, TileMap
from ...maps.writer import map_document
from ..access import put
from ..images import decode_png
from ..names import MARKER
from ..scratch import busy
from ..stored import blend_folder
from .blueprint import Blueprint
from .level import Level, set_aside_notes
from .map_storage import map_fingerprint
from .removal import back_up, new_text
from .restyling import rebuild_users
from .watching import Opened, content_of, existing, opening, state_of

CONFLICT = "conflict"
_SOURCE = "source"
Source = Path | Text


class Read(NamedTuple):
    """One read of a source."""

    source: Source
    reading: Reading
    shift: Cell = (0, 0)  # from the source's cells to the level's
    opened: Opened | None = None


def follow(level: Level, read: Read) -> None:
    """Notes that the level now equals its source."""
    source, reading = read.source, read.reading.with_paths(lambda path: str(Path(path).resolve()))
    place = {"path": str(source.resolve())} if isinstance(source, Path) else {"text": source}
    data = level.writable()
    put(data, {_SOURCE: place | {"reading": json.dumps(vars(reading)), "shift": read.shift}})
    _note_as_seen(level, read)
    data["unpainted"] = map_fingerprint(level.built_map)


def _note_as_seen(level: Level, read: Read) -> None:
    stored = level.writable()[_SOURCE]
    if read.opened and isinstance(read.source, Path):
        stored["others"] = json.dumps(_others(read.source, read.reading, read.opened))
    stored.update({"status": "", "seen": "", "content": ""})
    with suppress(WallSliceError):  # the editor is saving again, and the timer will see to it
        seen = {"seen": _state(level), "content": _content(level)}
        stored.update({} if read.opened and read.opened.is_outdated() else seen)


def _others(source: Path, reading: Reading, opened: Opened) -> list[str]:
    """The files that a map names, such as levels and tilesets. They are relative to it, so that they move with it."""
    others = opened.files - {path.absolute() for path in _main_files(source, reading)}
    names = []
    for path in sorted(others):
        names.append(str(path))
        with suppress(ValueError):  # another drive
            names[-1] = Path(os.path.relpath(path, source.absolute().parent)).as_posix()
    return names


def source_of(level: Level) -> Source | None:
    stored = level.data.get(_SOURCE, {})
    return Path(stored["path"]) if "path" in stored else stored.get("text")


def status_of(level: Level) -> str:
    """Empty when all is well; otherwise CONFLICT, or why the source cannot be read."""
    return str(level.data.get(_SOURCE, {}).get("status", ""))


def change_paths(level: Level, change: Callable[[str], str]) -> None:
    if "path" in level.data.get(_SOURCE, {}):
        reading = _reading(level).with_paths(change)
        stored = level.writable()[_SOURCE]
        stored.update({"path": change(stored["path"]), "reading": json.dumps(vars(reading))})


def _reading(level: Level) -> Reading:
    return Reading(**json.loads(level.data[_SOURCE]["reading"]))


def _shift(level: Level) -> Cell:
    cols, rows = level.data[_SOURCE]["shift"]
    return cols, rows


def _main_files(source: Path, reading: Reading) -> list[Path]:
    return [source, Path(reading.legend or legend_beside(source))]


def _stored_others(level: Level) -> list[str]:
    return json.loads(level.data[_SOURCE].get("others", "[]"))


def _watched(level: Level) -> list[Path]:
    """With those that would be read if they were there."""
    source = source_of(level)
    if not isinstance(source, Path):
        return []
    return _main_files(source, _reading(level)) + [source.parent / name for name in _stored_others(level)]


def files_of(level: Level) -> list[Path]:
    return existing(_watched(level))


def _content(level: Level) -> str:
    text = level.data[_SOURCE].get("text")
    return f"{zlib.crc32(text.as_string().encode(errors='replace')):08x}" if text else content_of(_watched(level))


def _state(level: Level) -> str:
    """Cheap to find, and different after any change to the source."""
    files = _watched(level)
    return state_of(files) if files else _content(level)


def _read(level: Level, opened: Opened | None = None) -> tuple[TileMap, Read]:
    source = source_of(level)
    if source is None:
        raise WallSliceError(f"{level.name} follows no file or Text block")
    reading = _reading(level)
    if isinstance(source, Path):
        found = read_map(source, reading, decode_png)
    else:
        # Plain text has no legend of its own, so the level's stays.
        tile_map, text = level.built_map, source.as_string()
        legend = None if '"legend"' in text else Legend(tile_map.entries, tile_map.style)
        found = parse_map(text, _text_path(source), reading, legend)
    tile_map, shift = continued(level, found)
    return tile_map, Read(source, reading, shift, opened)


def continued(level: Level, found: MapFile) -> tuple[TileMap, Cell]:
    """A map that has been read again, with the glyphs and in the place that the level has it; and its shift."""
    before, shift = level.built_map, _shift(level)
    tile_map = _shifted(found.map, shift)
    says_how_it_grew = found.is_text or found.is_anchored or tile_map.origin != before.origin
    if not says_how_it_grew:
        step = corner_step(before, tile_map)
        tile_map, shift = _shifted(tile_map, step), (shift[0] + step[0], shift[1] + step[1])
    away = [Tile(glyph, "marker", id=id) for id, glyph in _away(level).items() if glyph not in before.legend]
    known = replace(before, tiles=(*before.tiles, *away)[:MAX_TILES])
    return with_glyphs_of(tile_map, known), shift


def _shifted(tile_map: TileMap, shift: Cell) -> TileMap:
    return replace(tile_map, origin=(tile_map.origin[0] + shift[0], tile_map.origin[1] + shift[1]))


def _away(level: Level) -> dict[str, str]:
    """The glyphs, by id, of markers that have left the source but hold the artist's work. Undo may bring them back."""
    return json.loads(level.data.get(_SOURCE, {}).get("away", "{}"))


def _text_path(text: Text) -> Path:
    """The files that a Text block names are looked for beside the .blend."""
    return Path(blend_folder(), text.name)


def catch_up(level: Level) -> bool:
    """Follows the source if it has changed, and says whether it had. Painting is never overwritten."""
    if source_of(level) is None or (state := _state(level)) == level.data[_SOURCE]["seen"]:
        return False
    stored, status = level.writable()[_SOURCE], status_of(level)
    try:
        content = _content(level)
    except WallSliceError as error:  # on Windows a file is locked while it is saved, so look again next time
        stored["status"] = str(error)
        return status != str(error)
    stored["seen"] = state
    if content == stored["content"]:  # only touched, copied, or put back as it was
        stored["status"] = ""
    else:
        _take_change(level)
    return True


def _take_change(level: Level) -> None:
    with opening() as opened:
        try:
            tile_map, read = _read(level, opened)
        except WallSliceError as error:
            _wait_for(level, opened, str(error))
            return
    try:
        if not level.is_painted or tile_map == level.map:
            replace_map(level, level.blueprint(tile_map), read)
        elif not level.differs_from_source(tile_map) and tile_map.style == level.built_map.style:
            _note_as_seen(level, read)  # the change was to another level of the file, or to its art
        else:
            _wait_for(level, opened, CONFLICT)
    except WallSliceError as error:
        _wait_for(level, opened, str(error))


def _wait_for(level: Level, opened: Opened, status: str) -> None:
    """The level stays as it is. What puts that right may be a file that it has not needed before."""
    source, stored = source_of(level), level.writable()[_SOURCE]
    stored["status"] = status
    if isinstance(source, Path):
        known = _stored_others(level)
        if new := [name for name in _others(source, _reading(level), opened) if name not in known]:
            stored.update({"others": json.dumps(known + new), "seen": ""})


def catch_up_with_images(level: Level) -> bool:
    """Reads the kits' image files again if they have changed, and says whether they had."""
    behind = [kit for kit in level.kits.values() if kit.has_new_images()]
    for kit in behind:
        with busy():
            kit.repair()
            rebuild_users(kit)
    return bool(behind)


def replace_map(level: Level, blueprint: Blueprint, read: Read) -> list[str]:
    """Gives the level a map that was just read, and returns notes. What was painted is kept in a Text block."""
    before = level.map
    glyphs = _away(level) | {tile.id: tile.glyph for tile in before.entries if tile.id}
    is_lost = level.differs_from_source(before) and blueprint.map != before
    notes = set_aside_notes(level.build(blueprint, is_retyped=True))
    follow(level, read)
    held = {holding.details["glyph"] for key, holding in level.held.items() if key.startswith(MARKER)}
    if away := {id: glyph for id, glyph in glyphs.items() if glyph in held and glyph not in blueprint.map.legend}:
        level.writable()[_SOURCE]["away"] = json.dumps(away)
    return [back_up(level.name, before), *notes] if is_lost else notes


def reload(level: Level) -> list[str]:
    with opening() as opened:
        tile_map, read = _read(level, opened)
    return replace_map(level, level.blueprint(tile_map), read)


def keep_painted(level: Level) -> None:
    """Settles a conflict by no longer following the source, which stays as it is."""
    level.writable().pop(_SOURCE, None)


def as_text_block(level: Level) -> Text:
    """Puts the map into a Text block, which the level follows from now on."""
    level.rebuild()
    tile_map = level.map
    text = new_text(f"{level.name} map", "\n".join(tile_map.rows()) + "\n")
    follow(level, Read(text, Reading(), tile_map.origin))
    with suppress(WallSliceError):
        if _read(level)[0] == tile_map:
            return text
    text.from_string(json_text(map_document(tile_map, _text_path(text))))
    follow(level, Read(text, Reading()))
    return text


def level_from(path: Path, found: MapFile, reading: Reading, scene: Scene) -> Level | None:
    """The scene's level that was read from this level of this file."""
    for level in Level.all(scene):
        source = source_of(level)
        is_same_file = isinstance(source, Path) and source.resolve() == path.resolve()
        if is_same_file and found.is_same_level(_reading(level).level, reading.level):
            return level
    return None
