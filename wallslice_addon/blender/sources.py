"""Keeps a level in step with the file or Text block that its map came from."""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from ..core.errors import WallSliceError
from ..core.files import json_text, read_bytes
from ..maps.legend import Legend, legend_beside
from ..maps.reader import MapFile, Reading, parse_map, read_map
from ..maps.tilemap import TileMap
from ..maps.writer import map_document
from .blueprint import Blueprint
from .level import Level
from .scratch import free_name

CONFLICT = "conflict"
_SOURCE = "source"


def follow(level: Level, source: Path | Any, reading: Reading) -> None:
    """Notes that the level now equals `source`: a file, or a Text block."""
    place = (
        {"path": _blend_relative(source), "absolute": str(source.absolute())}
        if isinstance(source, Path)
        else {"text": source}
    )
    level.data.pop(_SOURCE, None)
    level.data[_SOURCE] = place | {"reading": json.dumps(vars(reading)), "map": level.map_digest, "status": ""}
    level.data[_SOURCE].update({"seen": _state(level), "content": _content(level)})


def _blend_relative(path: Path) -> str:
    with suppress(ValueError):  # another drive
        return str(bpy.path.relpath(str(path.absolute())))
    return str(path.absolute())


def source_of(level: Level) -> Path | Any | None:
    """A file is looked for beside the .blend first, so that a project can be moved as a whole."""
    stored = level.data.get(_SOURCE, {})
    if "path" not in stored:
        return stored.get("text")
    beside = Path(bpy.path.abspath(stored["path"])).resolve()
    return beside if beside.exists() else Path(stored["absolute"])


def status_of(level: Level) -> str:
    """Empty when all is well; otherwise CONFLICT, or why the source cannot be read."""
    return str(level.data.get(_SOURCE, {}).get("status", ""))


def is_painted(level: Level) -> bool:
    """Whether the level holds changes that its source lacks."""
    return bool(level.data.get(_SOURCE, {}).get("map") != level.map_digest)


def _reading(level: Level) -> Reading:
    return Reading(**json.loads(level.data[_SOURCE]["reading"]))


def _files(level: Level) -> list[Path]:
    source = source_of(level)
    files = [source, Path(_reading(level).legend or legend_beside(source))] if isinstance(source, Path) else []
    return [path for path in files if path.is_file()]


def _content(level: Level) -> str:
    text = level.data[_SOURCE].get("text")
    parts = [text.as_string().encode(errors="replace")] if text else map(read_bytes, _files(level))
    return f"{zlib.crc32(b''.join(parts)):08x}"


def _state(level: Level) -> str:
    """Cheap to find, and different after any change to the source."""
    stats = [(stat.st_mtime_ns, stat.st_size) for stat in map(Path.stat, _files(level))]
    return repr(stats) if stats else _content(level)


def _read(level: Level) -> MapFile:
    source = source_of(level)
    if isinstance(source, Path):
        return read_map(source, _reading(level))
    if source is None:
        raise WallSliceError(f"{level.name} follows no file or Text block")
    # Plain text has no legend of its own, so the level's stays.
    tile_map, text = level.map, source.as_string()
    legend = None if '"legend"' in text else Legend(tile_map.entries, tile_map.style)
    return parse_map(text, Path(source.name), _reading(level), legend)


def catch_up(level: Level) -> bool:
    """Follows the source if it has changed, and says whether it had. Painting is never overwritten."""
    if source_of(level) is None or (state := _state(level)) == level.data[_SOURCE]["seen"]:
        return False
    stored = level.data[_SOURCE]
    stored["seen"] = state
    try:
        if _content(level) == stored["content"]:  # only touched, copied, or put back as it was
            stored["status"] = ""
            return True
        tile_map = _read(level).map
        if is_painted(level) and tile_map != level.map:
            stored["status"] = CONFLICT
        else:
            level.set_map(tile_map)
            follow(level, source_of(level), _reading(level))
    except WallSliceError as error:
        stored["status"] = str(error)
    return True


def replace_map(level: Level, blueprint: Blueprint, source: Path | Any, reading: Reading) -> list[str]:
    """Gives the level a map that was just read. What was painted is kept in a Text block."""
    painted = level.map if is_painted(level) and blueprint.map != level.map else None
    level.set_blueprint(blueprint)
    follow(level, source, reading)
    if not painted:
        return []
    backup = back_up(level, painted)
    return [f'the painted map is kept in the Text block "{backup.name}"']


def back_up(level: Level, tile_map: TileMap) -> Any:
    return _new_text(f"{level.name} painted", json_text(map_document(tile_map, Path(bpy.data.filepath))))


def reload(level: Level) -> list[str]:
    return replace_map(level, level.blueprint(_read(level).map), source_of(level), _reading(level))


def keep_painted(level: Level) -> None:
    """Settles a conflict by no longer following the source, which stays as it is."""
    level.data.pop(_SOURCE, None)


def as_text_block(level: Level) -> Any:
    """Puts the map into a Text block, which the level follows from now on."""
    text = _new_text(f"{level.name} map", "\n".join(level.map.rows()) + "\n")
    follow(level, text, Reading())
    if _differs(level):
        text.from_string(json_text(map_document(level.map, Path(text.name))))
        follow(level, text, Reading())
    return text


def _differs(level: Level) -> bool:
    with suppress(WallSliceError):
        return _read(level).map != level.map
    return True


def _new_text(name: str, content: str) -> Any:
    text = bpy.data.texts.new(free_name(bpy.data.texts, name))
    text.from_string(content)
    return text


def level_from(path: Path, reading: Reading, scene: Any) -> Level | None:
    """The scene's level that was read from this level of this file."""
    for level in Level.all(scene):
        source = source_of(level)
        if isinstance(source, Path) and source.resolve() == path.resolve() and _reading(level).level == reading.level:
            return level
    return None
