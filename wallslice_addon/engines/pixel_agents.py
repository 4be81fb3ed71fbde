"""Pixel Agents: a grey wall sheet, grey floors, and the layout that colours them."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from ..core import png
from ..core.color import recolor
from ..core.errors import WallSliceError
from ..core.files import write_text
from ..core.settings import HSBC_RANGES
from ..maps.kinds import ON_FLOOR, WALKABLE
from ..maps.pixel_agents import (
    BUNDLED_FLOORS,
    FLOOR_GLYPHS,
    VOID,
    WALL,
    Document,
    game_values,
    tile_colors,
    tile_values,
)
from ..maps.tile import Finish, Tile
from ..maps.tilemap import NONE, TileMap
from ..sprites.film import COLOR
from ..sprites.layouts import EDGE16
from ..sprites.pixel_agents import BAKING, greyed, is_body, nearest_color, with_game_corners
from ..sprites.projection import Frame
from ..sprites.sheet import Recolor, Sheet, WallSet
from .export import Export

Color = tuple[float, ...]

_FRAME = Frame(16, 16)
_EDITOR_LIMIT = 64
_GRIDS = ("carpetTiles", "areaTiles")  # the other members that have an item for each cell


def write(export: Export, folder: Path) -> None:
    tile_map = export.assembly.plan.map
    kit = export.assembly.kits[""]
    if "sheet" not in export.request and (reason := EDGE16.objection(kit.profile)):
        raise WallSliceError(f"Pixel Agents chooses walls by their four sides, and {reason}; use another style")
    sheet = with_game_corners(export.bake(BAKING), export.request)
    if sheet.frame != _FRAME or sheet.layout is not EDGE16 or sheet.view != "oblique":
        raise WallSliceError("Pixel Agents reads only edge16 sprites of 16 x 32, from walls at most one tile high")
    greys = {wall_set: greyed(wall_set) for wall_set in sheet.sets}
    walls = greys[_commonest_walls(export, sheet)]
    if walls.layout is not EDGE16:
        raise WallSliceError(f"Pixel Agents reads only edge16 sprites, and {walls.name} is {walls.layout.name}")
    _write_image(folder / "walls" / "wall_0.png", EDGE16.pack(_wall_sprites(walls)))

    shown = np.where(tile_map.floors != NONE, tile_map.floors, tile_map.cells)
    blocking = [kind for kind in ON_FLOOR if kind not in WALKABLE]
    shown = np.where(tile_map.where(*blocking), tile_map.first("wall"), shown).ravel().tolist()
    theirs = game_values(tile_map)
    ours = _number_floors(tile_map, [index for index in sorted(set(shown)) if index not in theirs])
    for glyph, value in ours.items():
        wall_set = sheet.set_for(tile_map.tiles[tile_map.legend[glyph]])
        _write_image(folder / "floors" / f"floor_{value - 1}.png", greys[wall_set].floors[COLOR])

    values, colors = {}, {}
    for index in set(shown):
        tile = tile_map.tiles[index]
        own = sheet.set_for(tile)
        values[index] = theirs.get(index, WALL if tile.kind == "wall" else ours.get(tile.glyph, VOID))
        grey = walls if tile.kind == "wall" else greys[own]
        colors[index] = _color(tile, grey, None if index in theirs else own, export.request.read(Recolor))
    layout = _layout(tile_map, [values[index] for index in shown], [colors[index] for index in shown])
    write_text(folder / f"{export.name}.json", json.dumps(layout, indent=2) + "\n")

    export.notes.extend(
        f"Pixel Agents has no {kind}; those cells are {'floor' if kind in WALKABLE else 'wall'}"
        for kind in ON_FLOOR
        if tile_map.count(kind)
    )
    if max(tile_map.cells.shape) > _EDITOR_LIMIT:
        export.notes.append(f"the game's editor stops at {_EDITOR_LIMIT} x {_EDITOR_LIMIT}")


def _write_image(path: Path, image: np.ndarray) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(png.encode(image))


def _wall_sprites(wall_set: WallSet) -> np.ndarray:
    return wall_set.layers[COLOR][: len(EDGE16.masks)]


def _commonest_walls(export: Export, sheet: Sheet) -> WallSet:
    tile_map = export.assembly.plan.map
    cells: Counter[WallSet] = Counter()
    for tile, count in zip(tile_map.tiles, tile_map.counts.tolist()):
        if tile.kind == "wall" and count:
            cells[sheet.set_for(tile)] += count
    commonest = max(cells, key=cells.__getitem__, default=sheet.sets[0])
    if len(cells) > 1:
        export.notes.append(
            f"Pixel Agents draws one wall sheet, so all walls are {commonest.name} in their own colours"
        )
    return commonest


def _number_floors(tile_map: TileMap, ours: list[int]) -> dict[str, int]:
    """By glyph. They come after the floors that the game has, so that none of those is overwritten."""
    taken = json.loads(tile_map.pixel_agents)["tiles"] if tile_map.pixel_agents else []
    last = max({BUNDLED_FLOORS, *taken} - {VOID})
    glyphs = dict.fromkeys(tile_map.tiles[index].glyph for index in ours if tile_map.tiles[index].kind == "floor")
    if len(glyphs) > (room := len(FLOOR_GLYPHS) - last):
        raise WallSliceError(f"a Pixel Agents layout has room for {room} more floors, and the map has {len(glyphs)}")
    return {glyph: value for value, glyph in enumerate(glyphs, last + 1)}


def _color(tile: Tile, grey: WallSet, own: WallSet | None, walls: Recolor) -> Color:
    """What the game must do to `grey` to show the tile. `own` is its art in colour, unless the tile is the game's."""
    if tile.kind not in ("wall", "floor"):
        return ()
    finish = walls.under(tile)
    color, tint, *_ = Finish() if own and own.entry and own.entry.finish == finish else finish  # it may be baked in
    if not own and not tint:
        return color
    return nearest_color(_pixels(grey, tile.kind), recolor(_pixels(own or grey, tile.kind), color, tint))


def _pixels(wall_set: WallSet, kind: str) -> np.ndarray:
    image = _wall_sprites(wall_set) if kind == "wall" else wall_set.floors[COLOR]
    return image[is_body(image)]


def _layout(tile_map: TileMap, values: list[int], colors: list[Color]) -> Document:
    members = {color: _color_member(color) for color in set(colors)}
    cells: Document = {"tiles": values, "tileColors": [members[color] for color in colors]}
    size = {"cols": tile_map.width, "rows": tile_map.height}
    if not tile_map.pixel_agents:  # the game discards a layout without a revision
        return {"version": 1, **size, "layoutRevision": 1, **cells, "furniture": []}

    original = json.loads(tile_map.pixel_agents)
    places = _original_places(tile_map, original)
    _restore_unchanged(cells, colors, original, places)
    if not any(cells["tileColors"]) and not original.get("tileColors"):
        del cells["tileColors"]  # the game then chooses colours of its own
    return original | size | cells | _moved_members(original, places, tile_map)


def _color_member(color: Color) -> dict[str, float] | None:
    return {name: int(number) if number % 1 == 0 else number for name, number in zip(HSBC_RANGES, color)} or None


def _original_places(tile_map: TileMap, original: Document) -> list[int]:
    """For each cell, where it was in the original's lists, or NONE."""
    cols, rows = tile_map.cells_of(np.arange(tile_map.cells.size))
    was_there = (cols >= 0) & (cols < original["cols"]) & (rows >= 0) & (rows < original["rows"])
    return np.where(was_there, rows * original["cols"] + cols, NONE).tolist()


def _restore_unchanged(cells: Document, colors: list[Color], original: Document, places: list[int]) -> None:
    """What was not changed goes back to the letter, with whatever a map cannot hold, such as the colour of a void."""
    old_values, old_colors = tile_values(original).ravel().tolist(), tile_colors(original)
    for place, old in enumerate(places):
        if old == NONE or cells["tiles"][place] != old_values[old]:
            continue
        cells["tiles"][place] = original["tiles"][old]
        if old_values[old] == VOID or colors[place] == Tile.cleaned("color", old_colors[old]):
            cells["tileColors"][place] = old_colors[old]


def _moved_members(original: Document, places: list[int], tile_map: TileMap) -> Document:
    """The members that are tied to cells, as they are once the map has grown."""
    moved: Document = {}
    for name in _GRIDS:
        items = original.get(name)
        if isinstance(items, list) and len(items) == len(original["tiles"]):
            moved[name] = [None if old == NONE else items[old] for old in places]
    if isinstance(original.get("furniture"), list):
        moved["furniture"] = [_moved_piece(piece, tile_map) for piece in original["furniture"]]
    return moved


def _moved_piece(piece: Any, tile_map: TileMap) -> Any:
    match piece:
        case {"col": int(col) | float(col), "row": int(row) | float(row)}:
            return piece | {"col": col - tile_map.origin[0], "row": row - tile_map.origin[1]}
    return piece
