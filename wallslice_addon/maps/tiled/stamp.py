"""What our export adds to a Tiled map so that it reads back: the legend, and what each tileset and marker stands for.

It holds no cell. Those are read from the layers and objects, so edits made in Tiled show.
"""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...core.errors import WallSliceError
from ...core.files import note_input
from ...core.records import relative
from ...core.wording import listed
from .. import pixel_agents
from ..legend import MAP_FORMAT, legend_document, parse_legend
from ..tile import FIRST_IDEOGRAPH, Tile
from ..tilemap import MAX_TILES, TileMap
from .model import TiledMap

PROPERTY = "wallslice"  # of the map, a tileset, a layer or an object
OBSTACLE = "obstacle"  # its value for the outline of a prop that collides, which follows from the cells
UNSEEN = "unseen"  # its value for a layer that holds what has no sprite in the picture
FLOOR_TILES = 15  # of each variant in a floor's tileset; all but the first are the ground under cut corners
_FIRST_STEM = re.compile(r".*_(wall|floor|door|marker)_([0-9]{2,4})")  # version 1 said no more than this


class Stamp(NamedTuple):
    blank: TileMap  # with all the tiles and no cells
    tilesets: Mapping[str, int | str]  # by the stem of each one's file: its tile's index, or its kind if it has none
    has_spare_edge: bool = False  # a last column and row that only shadows and blends reach into
    notes: tuple[str, ...] = ()
    is_first_version: bool = False


class MarkerStamp(NamedTuple):
    """How a marker was written, so that what has changed since can be told."""

    tile: int
    name: str
    east: float  # from the middle of its cell, in cells
    south: float
    rotation: float  # that its entry gives it
    moved_east: float  # by hand, in Blender
    moved_south: float

    @property
    def text(self) -> str:
        return json.dumps(self, ensure_ascii=False)


def marker_stamp(value: object, stamp: Stamp) -> MarkerStamp | None:
    """None for an object that was added in Tiled."""
    try:
        tile, name, *numbers = json.loads(str(value))
        found = MarkerStamp(int(tile), str(name), *map(float, numbers))
        is_sound = stamp.blank.tiles[found.tile].kind == "marker" and all(abs(each) < 1e6 for each in found[2:])
    except (ValueError, TypeError, IndexError, OverflowError, RecursionError):
        return None
    return found if is_sound else None


def stamped_order(tile_map: TileMap) -> list[int]:
    """For each of the map's tiles, its index among those of its stamp, where the legend's entries come first."""
    entries = list(tile_map.legend.values())
    return np.argsort([*entries, *sorted(set(range(len(tile_map.tiles))) - set(entries))]).tolist()


def stamp_text(tile_map: TileMap, tilesets: Mapping[str, int | str], has_spare_edge: bool, path: Path) -> str:
    document = legend_document(tile_map.with_paths(lambda name: _nearby(name, path.parent)), path)
    document.pop("origin", None)  # the layers' offset says it
    colored = [tile for index, tile in enumerate(tile_map.tiles) if tile_map.legend[tile.glyph] != index]
    document |= {
        "colors": [[tile.glyph, tile.color] for tile in colored],
        "tilesets": tilesets,
        "spare": has_spare_edge,
    }
    if tile_map.pixel_agents:
        document[pixel_agents.MEMBER] = json.loads(tile_map.pixel_agents)
    return json.dumps(document, ensure_ascii=False)


def _nearby(name: str, folder: Path) -> str:
    """A file that shares no folder with the export keeps only its name: the way there is this machine's."""
    way = Path(relative(name, folder))
    is_far = way.is_absolute() or way.parts.count("..") >= len(folder.resolve().parts) - 1
    return str(folder / way.name) if is_far else name


def stamp_of(tiled_map: TiledMap, path: Path) -> Stamp | None:
    if PROPERTY not in tiled_map.properties:
        return _first_version(tiled_map)
    try:
        document = json.loads(tiled_map.properties[PROPERTY])
        return _parsed(MAP_FORMAT.upgraded(dict(document), path), path.parent)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
        raise WallSliceError(f'the map\'s property "{PROPERTY}" is damaged; export the level again') from None


def _parsed(document: dict[str, Any], folder: Path) -> Stamp:
    if len(document["legend"]) + len(document["colors"]) > MAX_TILES:
        raise ValueError
    legend = parse_legend(document, folder)
    by_glyph = {tile.glyph: tile for tile in legend.tiles}
    tiles = (*legend.tiles, *(replace(by_glyph[glyph], color=color) for glyph, color in document["colors"]))
    tilesets = {
        stem: each if isinstance(each, str) else range(len(tiles)).index(each)
        for stem, each in document["tilesets"].items()
    }
    blank = TileMap(np.zeros((0, 0), np.uint16), tiles, legend.style).completed()
    if pixel_agents.MEMBER in document:
        blank = pixel_agents.with_layout(blank, document[pixel_agents.MEMBER])
    missing: dict[str, None] = {}

    def if_present(name: str) -> str:
        note_input(Path(name))
        if os.path.exists(name):  # noqa: PTH110  its name may be too long
            return name
        missing[relative(name, folder)] = None
        return ""

    blank = blank.with_paths(if_present)
    notes = (f"left out files that its legend names, as they are not found: {listed(missing)}",) if missing else ()
    return Stamp(blank, tilesets, bool(document["spare"]), notes)


def _first_version(tiled_map: TiledMap) -> Stamp | None:
    """Version 1 named each tileset's file after the kind and the glyph of its tile."""
    matches = {each: found for each in tiled_map.tilesets if (found := _FIRST_STEM.fullmatch(each.stem))}
    has_walls = any(found[1] == "wall" for found in matches.values())
    if not {"Walls", "Markers"} <= {each.name for each in tiled_map.headings} or not has_walls:
        return None
    tiles: list[Tile] = []
    for tileset, found in matches.items():
        kind, glyph = found[1], chr(int(found[2]))
        name = "" if tileset.fault or tileset.name in (kind, f"marker {glyph}") else tileset.name
        is_free = glyph.isascii() and glyph.isprintable() and all(glyph != tile.glyph for tile in tiles)
        tiles.append(Tile(glyph if is_free else chr(FIRST_IDEOGRAPH + len(tiles)), kind, name))
    blank = TileMap(np.zeros((0, 0), np.uint16), tuple(tiles)).completed()
    return Stamp(blank, {each.stem: index for index, each in enumerate(matches)}, is_first_version=True)
