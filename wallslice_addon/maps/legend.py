"""Legends: what the glyphs of a map mean, inline in JSON or in a TOML file beside a text map."""

import json
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..core.errors import InputError, WallSliceError
from ..core.files import read_toml, toml_pairs
from ..core.formats import Format
from ..core.records import relative
from ..core.settings import names_file, refuse_unknown
from ..styles.style import preset_name
from .kinds import KINDS
from .tile import Tile
from .tilemap import MAX_CELLS, Cell, TileMap

SUFFIX = ".legend.toml"
MAP_FORMAT = Format()  # of legend files and JSON maps


@dataclass(frozen=True)
class Legend:
    tiles: tuple[Tile, ...] = ()
    style: str = ""
    literal: bool = False  # every line of the map is a row, exactly as it stands
    origin: Cell = (0, 0)
    ids: tuple[Tile, ...] = ()  # the entries whose keys are longer than a glyph

    @cached_property
    def by_key(self) -> Mapping[str, Tile]:
        return {tile.key: tile for tile in (*self.tiles, *self.ids)}


def legend_beside(path: Path) -> Path:
    return path.with_name(path.stem + SUFFIX)


def read_legend(path: Path) -> Legend:
    table = read_toml(path, MAP_FORMAT)
    try:
        if unknown := table.keys() - {"legend", "style", "literal", "origin"}:
            raise WallSliceError(f"{min(unknown)!r} is not legend, style, literal or origin; put glyphs under [legend]")
        return parse_legend(table, path.parent)
    except WallSliceError as error:
        raise InputError(path, str(error)) from None


def parse_legend(document: Mapping[str, Any], folder: Path) -> Legend:
    entries, style = document.get("legend", {}), document.get("style", "")
    if not isinstance(entries, dict):
        raise WallSliceError('"legend" must give each glyph its meaning, such as {"#": "wall"}')
    tiles = {key: _parse_entry(key, entry, folder) for key, entry in entries.items()}
    floors = {key for key, tile in tiles.items() if tile.kind == "floor"} | ({"."} - entries.keys())
    for key, tile in tiles.items():
        if tile.floor and tile.floor not in floors:
            raise WallSliceError(f"legend entry {key!r} stands on {tile.floor!r}, which is not a floor")
    return Legend(
        tiles=tuple(tile for key, tile in tiles.items() if len(key) == 1),
        style=_style(Tile(style=style).style, folder),
        literal=bool(document.get("literal")),
        origin=_origin(document),
        ids=tuple(tile for key, tile in tiles.items() if len(key) > 1),
    )


def _origin(document: Mapping[str, Any]) -> Cell:
    match document.get("origin", [0, 0]):
        case [int(col), int(row)] if max(abs(col), abs(row)) <= MAX_CELLS:
            return col, row
    raise WallSliceError('"origin" must be the column and row of the north-west cell, such as [-2, 0]')


def _parse_entry(key: str, entry: Any, folder: Path) -> Tile:
    try:
        values: Any = {"kind": entry} if isinstance(entry, str) else entry
        if not isinstance(values, dict) or "kind" not in values:
            raise WallSliceError(f"it needs a kind: {', '.join(KINDS)}")
        refuse_unknown(values, Tile)
        identity = {"id": key} if len(key) > 1 else {"glyph": key}
        tile = Tile.pick({name: value for name, value in values.items() if value is not None} | identity)
    except WallSliceError as error:
        raise WallSliceError(f"legend entry {key!r:.20}: {error}") from None
    return replace(
        tile, style=_style(tile.style, folder), sprite=_locate(tile.sprite, folder), prop=_locate(tile.prop, folder)
    )


def _style(name: str, folder: Path) -> str:
    if names_file(name):
        return _locate(name, folder)
    return preset_name(name) if name else ""


def _locate(name: str, folder: Path) -> str:
    return str((folder / name).resolve()) if names_file(name) else name


def legend_document(tile_map: TileMap, path: Path) -> dict[str, Any]:
    """The legend and style as they are written to `path`; the reverse of `parse_legend`."""
    portable = tile_map.with_paths(lambda name: relative(name, path.parent))
    entries = {}
    for tile in portable.entries:
        entry = {"kind": tile.kind} | tile.changes()
        entry.pop("glyph", None)
        entries[tile.glyph] = entry
    style = {"style": portable.style} if portable.style else {}
    origin = {"origin": list(portable.origin)} if any(portable.origin) else {}
    return MAP_FORMAT.stamped({**style, **origin, "legend": entries})


def legend_text(tile_map: TileMap, path: Path, literal: bool) -> str:
    document: dict[str, Any] = legend_document(tile_map, path) | ({"literal": True} if literal else {})
    entries = [
        f"{json.dumps(glyph, ensure_ascii=False)} = {{ {', '.join(toml_pairs(entry))} }}"
        for glyph, entry in document.pop("legend").items()
    ]
    return "\n".join([*toml_pairs(document), "", "[legend]", *entries, ""])


def with_comments(text: str, old: str) -> str:
    """A legend that we have just written, with the comments of the one that it replaces above the same keys."""
    above: dict[str, list[str]] = {}
    after: dict[str, str] = {}
    waiting: list[str] = []
    for line in old.splitlines():
        if line.lstrip().startswith("#"):
            waiting.append(line)
        elif key := _key_of(line):
            above[key], waiting = waiting, []
            marks = (index for index, each in enumerate(line) if each == "#" and _key_of(line[:index]))
            after[key] = next((f"  {line[index:]}" for index in marks), "")
    lines = []
    for line in text.splitlines():
        lines += [*above.pop(_key_of(line), []), line + after.get(_key_of(line), "")]
    return "\n".join([*lines, *(line for each in above.values() for line in each), *waiting, ""])


def _key_of(line: str) -> str:
    """Empty unless the line is TOML by itself."""
    with suppress(ValueError, RecursionError):
        return repr(next(iter(tomllib.loads(line)))) if line.strip() and not line.lstrip().startswith("#") else ""
    return ""
