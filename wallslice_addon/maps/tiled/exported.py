"""A map that we exported, with whatever has been done to it in Tiled since -> tile map."""

import math
import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.files import file_name
from ...core.grids import beside, components
from ...core.tables import table_in
from ...core.wording import listed
from ..ids import Symbol, meaning, usual_glyphs
from ..kinds import KINDS, WALKABLE
from ..objects import MapObject, plain_name, properties_text, with_objects
from ..reading import Asked, FoundMap
from ..regions import union
from ..tile import MAX_SHIFT, Tile, spare_glyphs
from ..tilemap import Region, TileMap
from . import rules
from .canvas import NO_MARK, Canvas, Mark, Rank
from .foreign import Palette, TileRole, map_object, role_of_shape, role_of_tile
from .model import Lattice, Sprite, Thing, TiledMap, TileLayer
from .names import Naming
from .outlines import bounds_of
from .stamp import FLOOR_TILES, OBSTACLE, PROPERTY, UNSEEN, MarkerStamp, Stamp, marker_stamp

_SCENERY = ("shadow", "blend")  # kinds of tileset that follow from the cells
_EXACT = 0.02  # cells; Tiled rounds the places of objects


def read_exported(tiled_map: TiledMap, stamp: Stamp, asked: Asked) -> FoundMap:
    naming = Naming(
        tiled_map, asked.reading, asked.legend, [name for tile in stamp.blank.tiles for name in _names(tile)]
    )
    naming.refuse_unknown_walls()
    unseen = {thing: index for thing in tiled_map.things if (index := _unseen_tile(thing, stamp)) is not None}
    added = [thing for thing in tiled_map.things if thing not in unseen and PROPERTY not in thing.properties]
    shapes = {thing: role for thing in added if (role := role_of_shape(thing, naming))}

    symbols = [_symbol(tile) for tile in stamp.blank.tiles]
    canvas = Canvas(_region(tiled_map, [*unseen, *shapes]), symbols, stamp.blank.first("void"))
    painter = _Painter(canvas, stamp, naming)
    for thing, index in unseen.items():
        canvas.draw(thing, (index, _rank(stamp.blank.tiles[index])))
    for layer in tiled_map.layers:
        canvas.lay(layer, [painter.mark(layer, sprite, count) for sprite, count in zip(layer.sprites, layer.counts)])
    for thing, role in shapes.items():
        canvas.draw(thing, painter.palette.mark(role))
    _keep_reached_floor(canvas, stamp, asked.reading.spaces)

    others = [thing for thing in tiled_map.things if thing not in unseen and thing not in shapes]
    others = [thing for thing in others if thing.shape != "text" and thing.properties.get(PROPERTY) != OBSTACLE]
    markers = _Markers(stamp, canvas, tiled_map.lattice, naming)
    grid, symbols, left_out = with_objects(canvas.grid, canvas.symbols, list(map(markers.object, others)), asked.legend)
    tile_map = _tile_map(grid, symbols, stamp, asked, canvas.region)
    if stamp.has_spare_edge:
        tile_map = _without_spare_edge(tile_map)
    walls = "".join(tile.glyph for tile in tile_map.entries if tile.kind == "wall")
    return FoundMap(
        tile_map, "Tiled, exported by WallSlice", walls, (*stamp.notes, *painter.notes(), *naming.notes(), *left_out)
    )


def _names(tile: Tile) -> tuple[str, ...]:
    return (tile.key, tile.name) if tile.name else (tile.key,)


def _symbol(tile: Tile) -> Symbol:
    return Symbol(replace(tile, id=tile.key), _names(tile)[1:])


def _rank(tile: Tile) -> Rank:
    """Walls and doors are equals, so that either can be painted over the other."""
    return Rank.FLOOR if tile.kind in ("floor", "void") else Rank.WALL


def _unseen_tile(thing: Thing, stamp: Stamp) -> int | None:
    """The tile of a rectangle that stands for cells without sprites."""
    index = thing.properties.get(PROPERTY)
    return index if type(index) is int and 0 <= index < len(stamp.blank.tiles) else None


def _region(tiled_map: TiledMap, shapes: list[Thing]) -> Region:
    """An empty layer that was added in Tiled lacks the offset of the others, and must not count."""
    ours = [each.region for each in tiled_map.layers if each.sprites or each.heading.name == "Walls"]
    return union([*(ours or [each.region for each in tiled_map.layers]), *map(bounds_of, shapes)])


class _Painter:
    """Says what each sprite stands for, and counts those that stand for nothing."""

    def __init__(self, canvas: Canvas, stamp: Stamp, naming: Naming) -> None:
        self.palette, self._stamp, self._naming = Palette(canvas, naming), stamp, naming
        self._strangers: Counter[str] = Counter()
        self._props: Counter[str] = Counter()

    def mark(self, layer: TileLayer, sprite: Sprite, count: int) -> Mark:
        tileset = sprite.tileset
        index = self._stamp.tilesets.get(tileset.stem, str(tileset.properties.get(PROPERTY)))
        kind = self._stamp.blank.tiles[index].kind if isinstance(index, int) else index
        if kind in _SCENERY:
            return NO_MARK
        if kind in ("prop", "marker"):
            self._props[tileset.name] += count
            return NO_MARK
        if isinstance(index, int):
            is_ground = kind == "floor" and (
                sprite.id % FLOOR_TILES or layer.heading.properties.get(PROPERTY) == UNSEEN
            )
            return index, Rank.UNSEEN if is_ground else _rank(self._stamp.blank.tiles[index])
        if kind in KINDS:  # from another level that shares the tileset
            return self.palette.mark(TileRole(tileset.name or kind, kind))
        role = role_of_tile(layer.heading, sprite, self._naming, rules.BY_LAYER)
        if role and (role.is_named or role.kind != "floor"):
            return self.palette.mark(role)
        self._strangers[layer.heading.name] += count
        return NO_MARK

    def notes(self) -> list[str]:
        notes = []
        if self._strangers:
            notes.append(f"did not use the tiles from other tilesets in {listed(self._strangers)}")
        if self._props:
            notes.append(f"did not use the sprites of {listed(self._props)}: props come from markers and from --dress")
        return notes


def _keep_reached_floor(canvas: Canvas, stamp: Stamp, spaces: str) -> None:
    """An erased wall leaves the floor that was hidden under it, if that can be walked to."""
    bared = canvas.ranks == Rank.UNSEEN
    if spaces == "floor":
        canvas.grid[canvas.ranks == Rank.NOTHING] = stamp.blank.first("floor")
    elif bared.any():
        walkable = np.array([symbol.tile.kind in WALKABLE for symbol in canvas.symbols])[canvas.grid] & ~bared
        component = components(bared)
        reached = component[beside(walkable)] if spaces == "auto" else []
        canvas.grid[bared & ~np.isin(component, reached)] = stamp.blank.first("void")


class _Markers:
    """Gives each object the entry that it was written from or has the class of, with what was changed in Tiled."""

    def __init__(self, stamp: Stamp, canvas: Canvas, lattice: Lattice, naming: Naming) -> None:
        self._stamp, self._canvas, self._lattice, self._naming = stamp, canvas, lattice, naming
        self._by_label = {tile.label: tile for tile in reversed(stamp.blank.tiles) if tile.kind == "marker"}
        self._keyed = {tile: symbol.tile for tile, symbol in zip(stamp.blank.tiles, canvas.symbols)}

    def object(self, thing: Thing) -> MapObject:
        written = marker_stamp(thing.properties.get(PROPERTY), self._stamp)
        thing = replace(thing, properties={name: value for name, value in thing.properties.items() if name != PROPERTY})
        if self._stamp.is_first_version and _is_numbered(thing):
            thing = replace(thing, name="")
        entry = self._stamp.blank.tiles[written.tile] if written else None
        if not entry or entry.label != thing.class_name:
            entry, written = self._by_label.get(thing.class_name or thing.name), None
        plain = map_object(thing, self._canvas, self._lattice, self._naming)
        if not entry:
            return plain
        changes = self._changes(thing, entry, written)
        col, row, *_ = box = plain.box
        if written:
            col, row = col - written.east, row - written.south
            if max(abs(col % 1 - 0.5), abs(row % 1 - 0.5)) < _EXACT:  # it has not moved, or only by whole cells
                changes |= _shifted(entry, written)
            else:
                col, row = box[0] - entry.shift_x, box[1] + entry.shift_y
            box = (col, row, col, row)
        tile = self._keyed[entry]
        if changes:
            tile = replace(tile, id=f"{entry.label} {thing.id}", color=(), **changes)
        return plain._replace(box=box, turn=0, tile=tile, aliases=(entry.key,))

    def _changes(self, thing: Thing, entry: Tile, written: MarkerStamp | None) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        if plain_name(thing.name) not in ("", entry.label, written.name if written else ""):
            changes["name"] = plain_name(thing.name)
        own = table_in(entry.properties)
        properties = thing.properties if written else {**own, **thing.properties}
        if properties != own:
            changes["properties"] = properties_text(properties)
        angle = self._lattice.ground_angle
        turned = math.remainder(angle(thing.rotation) - angle(written.rotation if written else 0), 360)
        if abs(turned) > _EXACT:
            changes["turn"] = round(math.remainder(entry.turn + turned, 360), 2)
        return changes


def _is_numbered(thing: Thing) -> bool:
    """Whether its name is one that version 1 made from its class."""
    stem = re.sub(r"(_\d+){1,3}$", "", thing.name[:80])
    return thing.name.startswith("marker ") or stem == file_name(thing.class_name)


def _shifted(entry: Tile, written: MarkerStamp) -> dict[str, float]:
    if not written.moved_east and not written.moved_south:
        return {}
    shifts = {"shift_x": entry.shift_x + written.moved_east, "shift_y": entry.shift_y - written.moved_south}
    return {name: round(value, 4) for name, value in shifts.items() if abs(value) <= MAX_SHIFT}


def _tile_map(grid: np.ndarray, symbols: list[Symbol], stamp: Stamp, asked: Asked, region: Region) -> TileMap:
    """The stamp's tiles keep their glyphs and their order, which decides the usual floor and how floors blend."""
    legend, walls, stamped = asked.legend, asked.reading.wall_names, stamp.blank.tiles
    numbers = {symbol.tile: number for number, symbol in reversed(list(enumerate(symbols[: len(stamped)])))}
    glyphs = {tile.key: tile.glyph for tile in stamped}
    taken = set(stamp.blank.legend)
    spare = (glyph for glyph in spare_glyphs() if glyph not in taken)
    tiles = [replace(meaning(each, legend, walls), glyph=own.glyph, id=own.id) for each, own in zip(symbols, stamped)]
    for symbol in symbols[len(stamped) :]:
        if numbers.setdefault(symbol.tile, len(tiles)) == len(tiles):
            tile = meaning(symbol, legend, walls)
            usual = (glyph for glyph in usual_glyphs(tile) if glyph not in taken)
            glyphs[tile.id] = glyph = next(usual, "") or next(spare)
            taken.add(glyph)
            tiles.append(replace(tile, glyph=glyph))
    glyphs |= {glyph: glyph for glyph in taken}
    tiles = [replace(tile, floor=glyphs.get(tile.floor, "")) if tile.floor else tile for tile in tiles]
    cells = np.array([numbers[symbol.tile] for symbol in symbols], np.uint16)[grid]
    origin = legend.origin if any(legend.origin) else region[:2]
    style = legend.style or stamp.blank.style
    return replace(stamp.blank, cells=cells, tiles=tuple(tiles), style=style, origin=origin).completed()


def _without_spare_edge(tile_map: TileMap) -> TileMap:
    """Unless something has been painted there."""
    is_void, cells = tile_map.where("void"), tile_map.cells
    if tile_map.width > 1 and is_void[:, -1].all():
        cells = cells[:, :-1]
    if tile_map.height > 1 and is_void[-1].all():
        cells = cells[:-1]
    return replace(tile_map, cells=cells.copy())
