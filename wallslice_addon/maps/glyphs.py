"""Rows of glyphs -> tile map: the step that all families share."""

import numpy as np

from ..core.errors import InputError, WallSliceError
from ..core.grids import border
from .families import PLAIN, PLAIN_WALLS, Family, recognise
from .legend import Legend
from .lines import Line
from .reading import Found
from .spaces import floor_spaces
from .tilemap import MAX_TILES, Tile, TileMap, is_glyph, refuse_too_many

SPACE = ord(" ")


def interpret(
    lines: list[Line], source: str, legend: Legend, wall: str, spaces: str, family: Family | None = None
) -> Found:
    rows = [line.text for line in lines]
    if not any(rows):
        raise WallSliceError("the map has no cells")
    entries = {tile.glyph: tile for tile in legend.tiles}
    legend_walls = "".join(tile.glyph for tile in legend.tiles if tile.kind == "wall")
    family = family or (PLAIN if legend_walls else recognise(rows))
    _refuse_unprintable(lines, source)
    rows = family.reshape(rows) if family.reshape else rows
    codes = _code_points(rows)
    present = "".join(map(chr, np.flatnonzero(np.bincount(codes.ravel()))))
    if len(present) > MAX_TILES:
        raise WallSliceError(f"more than the limit of {MAX_TILES:,} different glyphs: this is not a map")
    if wall and set(wall).isdisjoint(present):
        raise WallSliceError(f"the map has none of the wall glyphs {wall!r}; it has {present!r:.60}")

    free = "".join(glyph for glyph in present if glyph not in entries)
    walls = wall or family.walls or ("#" if legend_walls else _plain_wall(codes, free))
    floors = family.floors + (family.walls if wall and family.walls == "1" else "")
    meaning, unknown = {}, ""
    for glyph in present:
        if glyph in wall and (glyph not in entries or entries[glyph].kind != "wall"):
            meaning[glyph] = entries[glyph] = Tile(glyph, "wall")
        elif glyph in entries:
            meaning[glyph] = entries[glyph]
        elif glyph in walls:
            meaning[glyph] = entries.get("#", Tile("#", "wall")) if family.drawn else Tile(glyph, "wall")
        elif glyph == " " or glyph in floors:
            meaning[glyph] = Tile(glyph, "void" if glyph == " " else "floor")
        else:
            meaning[glyph] = Tile(glyph, "marker", family.markers.get(glyph, ""))
            unknown += glyph * (glyph not in family.markers)

    floor_glyph = next((glyph for glyph in floors if glyph not in wall), ".")
    plain_floor = entries.get(floor_glyph) or Tile(floor_glyph, "floor")
    extra = [plain_floor] if " " in free and plain_floor.kind == "floor" and floor_glyph not in wall else []
    order = {"wall": 0, "floor": 1}
    found = sorted([*meaning.values(), *extra], key=lambda tile: order.get(tile.kind, 2))
    tiles = tuple(dict.fromkeys([*entries.values(), *found]))
    index = {tile: number for number, tile in enumerate(tiles)}
    lookup = np.zeros(ord(present[-1]) + 1, np.uint16)
    lookup[[ord(glyph) for glyph in present]] = [index[meaning[glyph]] for glyph in present]
    tile_map = TileMap(lookup[codes], tiles, legend.style, legend.origin).completed()

    notes = [f"no legend entry for {' '.join(unknown[:40])}: placed as markers on floor"] if unknown else []
    if " " in free and " " not in wall and spaces != "void":
        rule = "floor" if spaces == "floor" else family.spaces
        is_floor = floor_spaces(codes == SPACE, tile_map.where("floor"), rule)
        if rule == "guess" and is_floor.any() and "." in present:
            notes.append("took the spaces that adjoin floor as floor; if they are holes, say --spaces void")
        tile_map.cells[is_floor] = index[plain_floor] if extra else tile_map.first("floor")
    taken = "".join(glyph for glyph in present if meaning[glyph].kind == "wall")
    return Found(tile_map, family.name, taken, tuple(notes))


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


def _plain_wall(codes: np.ndarray, glyphs: str) -> str:
    """The usual wall glyph that makes most of the outline, or failing that most of the map."""
    candidates = [glyph for glyph in PLAIN_WALLS if glyph in glyphs]
    if not candidates and "." not in glyphs and glyphs.strip():
        raise WallSliceError(f"no usual wall glyph among {glyphs!r:.60}; name the walls with --wall")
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
