"""Keeps a level in step with the file or Text block that its map came from."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bpy.types import Scene, Text

from ..core.errors import WallSliceError
from ..core.files import json_text, read_bytes
from ..maps.legend import Legend, legend_beside
from ..maps.reader import parse_map, read_map
from ..maps.reading import Reading
from ..maps.tilemap import Cell, TileMap
from ..maps.writer import map_document
from .access import put
from .blueprint import Blueprint
from .level import Level, set_aside_notes
from .map_storage import map_fingerprint
from .removal import back_up, new_text
from .restyling import rebuild_users
from .scratch import busy
from .stored import blend_folder

CONFLICT = "conflict"
_SOURCE = "source"
Source = Path | Text


def follow(level: Level, source: Source, reading: Reading, shift: Cell = (0, 0)) -> None:
    """Notes that the level now equals `source`, with the source's cells moved by `shift`."""
    place = {"path": str(source.resolve())} if isinstance(source, Path) else {"text": source}
    reading = reading.with_paths(lambda path: str(Path(path).resolve()))
    data = level.writable()
    put(data, {_SOURCE: place | {"reading": json.dumps(vars(reading)), "shift": shift, "status": ""}})
    data[_SOURCE].update({"seen": _state(level), "content": _content(level)})
    data["unpainted"] = map_fingerprint(level.built_map)


def source_of(level: Level) -> Source | None:
    stored = level.data.get(_SOURCE, {})
    return Path(stored["path"]) if "path" in stored else stored.get("text")


def status_of(level: Level) -> str:
    """Empty when all is well; otherwise CONFLICT, or why the source cannot be read."""
    return str(level.data.get(_SOURCE, {}).get("status", ""))


def with_paths(level: Level, change: Callable[[str], str]) -> None:
    if "path" in level.data.get(_SOURCE, {}):
        reading = _reading(level).with_paths(change)
        stored = level.writable()[_SOURCE]
        stored.update({"path": change(stored["path"]), "reading": json.dumps(vars(reading))})


def _reading(level: Level) -> Reading:
    return Reading(**json.loads(level.data[_SOURCE]["reading"]))


def _shift(level: Level) -> Cell:
    cols, rows = level.data[_SOURCE]["shift"]
    return cols, rows


def files_of(level: Level) -> list[Path]:
    source = source_of(level)
    files = [source, Path(_reading(level).legend or legend_beside(source))] if isinstance(source, Path) else []
    return [path for path in files if path.is_file()]


def _content(level: Level) -> str:
    text = level.data[_SOURCE].get("text")
    parts = [text.as_string().encode(errors="replace")] if text else map(read_bytes, files_of(level))
    return f"{zlib.crc32(b''.join(parts)):08x}"


def _state(level: Level) -> str:
    """Cheap to find, and different after any change to the source."""
    stats = [(stat.st_mtime_ns, stat.st_size) for stat in map(Path.stat, files_of(level))]
    return repr(stats) if stats else _content(level)


def _read(level: Level) -> TileMap:
    source = source_of(level)
    if source is None:
        raise WallSliceError(f"{level.name} follows no file or Text block")
    if isinstance(source, Path):
        found = read_map(source, _reading(level)).map
    else:
        # Plain text has no legend of its own, so the level's stays.
        tile_map, text = level.built_map, source.as_string()
        legend = None if '"legend"' in text else Legend(tile_map.entries, tile_map.style)
        found = parse_map(text, _text_path(source), _reading(level), legend).map
    (col, row), (cols, rows) = found.origin, _shift(level)
    return replace(found, origin=(col + cols, row + rows))


def _text_path(text: Text) -> Path:
    """The files that a Text block names are looked for beside the .blend."""
    return Path(blend_folder(), text.name)


def catch_up(level: Level) -> bool:
    """Follows the source if it has changed, and says whether it had. Painting is never overwritten."""
    if (source := source_of(level)) is None or (state := _state(level)) == level.data[_SOURCE]["seen"]:
        return False
    stored = level.writable()[_SOURCE]
    stored["seen"] = state
    try:
        if _content(level) == stored["content"]:  # only touched, copied, or put back as it was
            stored["status"] = ""
            return True
        tile_map = _read(level)
        if level.is_painted and tile_map != level.map:
            stored["status"] = CONFLICT
        else:
            replace_map(level, level.blueprint(tile_map), source, _reading(level), _shift(level))
    except WallSliceError as error:
        stored["status"] = str(error)
    return True


def catch_up_with_images(level: Level) -> bool:
    """Reads the kits' image files again if they have changed, and says whether they had."""
    behind = [kit for kit in level.kits.values() if kit.has_new_images()]
    for kit in behind:
        with busy():
            kit.repair()
            rebuild_users(kit)
    return bool(behind)


def replace_map(
    level: Level, blueprint: Blueprint, source: Source, reading: Reading, shift: Cell = (0, 0)
) -> list[str]:
    """Gives the level a map that was just read, and returns notes. What was painted is kept in a Text block."""
    before = level.map
    is_lost = level.differs_from_source(before) and blueprint.map != before
    notes = set_aside_notes(level.build(blueprint, is_retyped=True))
    follow(level, source, reading, shift)
    return [back_up(level.name, before), *notes] if is_lost else notes


def reload(level: Level) -> list[str]:
    blueprint, source = level.blueprint(_read(level)), source_of(level)
    assert source
    return replace_map(level, blueprint, source, _reading(level), _shift(level))


def keep_painted(level: Level) -> None:
    """Settles a conflict by no longer following the source, which stays as it is."""
    level.writable().pop(_SOURCE, None)


def as_text_block(level: Level) -> Text:
    """Puts the map into a Text block, which the level follows from now on."""
    level.rebuild()
    tile_map = level.map
    text = new_text(f"{level.name} map", "\n".join(tile_map.rows()) + "\n")
    follow(level, text, Reading(), tile_map.origin)
    with suppress(WallSliceError):
        if _read(level) == tile_map:
            return text
    text.from_string(json_text(map_document(tile_map, _text_path(text))))
    follow(level, text, Reading())
    return text


def level_from(path: Path, reading: Reading, scene: Scene) -> Level | None:
    """The scene's level that was read from this level of this file."""
    for level in Level.all(scene):
        source = source_of(level)
        if isinstance(source, Path) and source.resolve() == path.resolve() and _reading(level).level == reading.level:
            return level
    return None
