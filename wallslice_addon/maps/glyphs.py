"""Rows of glyphs -> tile map: the step that all families of text share."""

import numpy as np

from ..core.errors import InputError, WallSliceError, refuse_past
from ..core.grids import border
from .families import PLAIN, PLAIN_WALLS, TextFamily, recognise
from .legend import Legend
from .lines import Line
from .reading import Asked, FoundMap
from .spaces import floor_spaces
from .tile import Tile, is_glyph
from .tilemap import MAX_TILES, TileMap, refuse_too_many

SPACE = ord(" ")
_STRAY = 5  # how many times fewer than the outline's cells
_FIRST_IN_LEGEND = {"wall": 0, "floor": 1}


def interpret(lines: list[Line], asked: Asked, family: TextFamily | None = None) -> FoundMap:
    """Given a family, the file has said what it is, and may have no walls."""
    rows, legend, wall = [line.text for line in lines], asked.legend, asked.reading.wall_glyphs
    if not any(rows):
        raise WallSliceError("the map has no cells")
    if legend.ids:
        raise WallSliceError(f"legend entry {legend.ids[0].id!r:.20} is not one character, as this map's cells are")
    may_be_open = family is not None or asked.reading.has_no_walls
    family = family or _family_of(rows, legend)
    _refuse_unprintable(lines, str(asked.path))
    codes = _code_points(family.reshape(rows) if family.reshape else rows)
    present = "".join(map(chr, np.flatnonzero(np.bincount(codes.ravel()))))
    refuse_past(len(present), MAX_TILES, "different glyphs: this is not a map")
    if wall and set(wall).isdisjoint(present):
        raise WallSliceError(f"the map has none of the wall glyphs {wall!r}; it has {present!r:.60}")

    entries = {tile.glyph: tile for tile in legend.tiles}
    entries |= {each: Tile(each, "wall") for each in wall if each in present and not _is_wall(entries.get(each))}
    free = "".join(glyph for glyph in present if glyph not in entries)
    walls = "" if asked.reading.wall else family.walls or _plain_wall(codes, free, legend)
    floors = family.floors + (family.walls if wall and family.walls == "1" else "")
    meaning = {glyph: entries.get(glyph) or _usual(glyph, walls, floors, family, entries) for glyph in present}
    unknown = [glyph for glyph in free if meaning[glyph].kind == "marker" and glyph not in family.markers]
    taken = "".join(glyph for glyph in present if _is_wall(meaning[glyph]))
    if not (taken or may_be_open or (entries and not unknown)):
        raise WallSliceError(_without_walls(present))

    floor = _floor_for_spaces(floors, entries) if " " in free else None
    tile_map = _tile_map(codes, meaning, entries, floor, legend)
    notes = [f"no legend entry for {' '.join(unknown[:40])}: placed as markers on floor"] if unknown else []
    if " " in free and asked.reading.spaces != "void":
        rule = "floor" if asked.reading.spaces == "floor" else family.spaces
        is_floor = floor_spaces(codes == SPACE, tile_map.where("floor"), rule)
        if rule == "guess" and is_floor.any() and "." in present:
            notes.append("took the spaces that adjoin floor as floor; if they are holes, say --spaces void")
        tile_map.cells[is_floor] = tile_map.tiles.index(floor) if floor else tile_map.first("floor")
    return FoundMap(tile_map, family.name, taken, tuple(notes))


def _is_wall(tile: Tile | None) -> bool:
    return tile is not None and tile.kind == "wall"


def _family_of(rows: list[str], legend: Legend) -> TextFamily:
    """A legend that only styles a family's walls leaves it the rest."""
    family = recognise(rows)
    walls = {tile.glyph for tile in legend.tiles if tile.kind == "wall"}
    if not walls:
        return family
    present = set().union(*rows)
    agrees = walls.isdisjoint(present) if family.drawn else not walls.isdisjoint(family.walls)
    return family if agrees else PLAIN


def _usual(glyph: str, walls: str, floors: str, family: TextFamily, entries: dict[str, Tile]) -> Tile:
    """What a glyph means without a legend entry."""
    if glyph in walls:
        drawn = "|" if "#" in floors else "#"
        return entries.get(drawn, Tile(drawn, "wall")) if family.drawn else Tile(glyph, "wall")
    if glyph == " " or glyph in floors:
        return Tile(glyph, "void" if glyph == " " else "floor")
    return Tile(glyph, "door") if glyph in family.doors else Tile(glyph, "marker", family.markers.get(glyph, ""))


def _without_walls(present: str) -> str:
    glyphs = present.replace(" ", "")
    return f"found no walls among {glyphs!r:.60}; name them with --wall, or say --wall none if the map has none"


def _floor_for_spaces(floors: str, entries: dict[str, Tile]) -> Tile | None:
    tiles = (entries.get(glyph, Tile(glyph, "floor")) for glyph in floors)
    return next((tile for tile in tiles if tile.kind == "floor"), None)


def _tile_map(
    codes: np.ndarray, meaning: dict[str, Tile], entries: dict[str, Tile], floor: Tile | None, legend: Legend
) -> TileMap:
    found = sorted([*meaning.values(), *filter(None, [floor])], key=lambda tile: _FIRST_IN_LEGEND.get(tile.kind, 2))
    tiles = tuple(dict.fromkeys([*entries.values(), *found]))
    numbers = {tile: number for number, tile in enumerate(tiles)}
    lookup = np.zeros(ord(max(meaning)) + 1, np.uint16)
    lookup[[ord(glyph) for glyph in meaning]] = [numbers[tile] for tile in meaning.values()]
    return TileMap(lookup[codes], tiles, legend.style, legend.origin).completed()


def _refuse_unprintable(lines: list[Line], source: str) -> None:
    for line in lines:
        if not line.text.isprintable() or "\ufffd" in line.text:
            cell, glyph = next((cell, glyph) for cell, glyph in enumerate(line.text) if not is_glyph(glyph))
            causes = {
                "\t": "a tab inside the map has no clear width; use spaces",
                "\ufffd": "this character is not UTF-8; save the file as UTF-8",
            }
            cause = causes.get(glyph, f"the invisible character U+{ord(glyph):04X} cannot be a tile")
            raise InputError(source, cause, line.number, line.column(cell))


def _code_points(rows: list[str]) -> np.ndarray:
    width = max(map(len, rows))
    refuse_too_many(width, len(rows))
    text = "".join(row.ljust(width) for row in rows)
    return np.frombuffer(text.encode("utf-32-le"), "<u4").reshape(len(rows), width)


def _plain_wall(codes: np.ndarray, glyphs: str, legend: Legend) -> str:
    """The usual wall glyph that makes most of the outline, or failing that most of the map."""
    if any(map(_is_wall, legend.tiles)):
        return "#"
    candidates = [glyph for glyph in PLAIN_WALLS if glyph in glyphs]
    _refuse_another_outline(codes, glyphs, candidates)
    if len(candidates) < 2:
        return "".join(candidates)
    outline = border(codes)
    cells = outline if np.isin(outline, [ord(glyph) for glyph in candidates]).any() else codes
    (second, rival), (first, best) = sorted((int((cells == ord(g)).sum()), g) for g in candidates)[-2:]
    if 3 * second > first:
        raise WallSliceError(
            f"both {best!r} and {rival!r} look like walls; say which with --wall '{best}' or --wall '{best}{rival}'"
        )
    return best


def _refuse_another_outline(codes: np.ndarray, glyphs: str, candidates: list[str]) -> None:
    """A stray `*` or `%` is no reason to take it for the walls, where some unusual glyph encloses the map."""
    edge = border(codes)
    commonest = chr(np.bincount(edge).argmax())
    is_enclosed = (
        commonest in glyphs and commonest not in f"{PLAIN_WALLS} .-~" and 5 * (edge == ord(commonest)).mean() > 4
    )
    walls = np.isin(codes, list(map(ord, candidates))).sum()
    if candidates and is_enclosed and _STRAY * walls < len(edge):
        raise WallSliceError(f"both {commonest!r} and {candidates[0]!r} could be the walls; say which with --wall")
