"""The verbs that change a level of the open file. Cells are (col, row) from its root, and may be negative."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import index
from pathlib import Path
from typing import Any

from bpy.types import Text

from ..assembly.assistance import assisted
from ..blender.levels import events, sources
from ..blender.levels.level import Level, set_aside_notes
from ..blender.scratch import all_or_nothing
from ..core.errors import WallSliceError
from ..core.files import note_input
from ..core.outputs import writing_file
from ..core.records import Record
from ..core.requests import Request
from ..core.settings import names_file
from ..maps import strokes
from ..maps.kinds import KINDS
from ..maps.reader import is_foreign
from ..maps.reading import Reading
from ..maps.tile import Tile
from ..maps.tilemap import MAX_CELLS, Cell, TileMap
from ..maps.writer import write_map
from ..styles.style import preset_name
from ..tiling.plan import Rules
from .options import Notes, Result

__all__ = [
    "add_tile",
    "change_rules",
    "change_tile",
    "dismiss_notes",
    "edit_as_text",
    "erase",
    "keep_painted",
    "paint",
    "rebuild",
    "reload",
    "remove_tile",
    "save_map",
    "set_map",
]

Lines = tuple[float | None, float | None]


def set_map(level: Level, tile_map: TileMap) -> Notes:
    """Markers that are still in their cells keep their objects."""
    events.attach()
    return tuple(set_aside_notes(level.edit(level.blueprint(tile_map))))


def rebuild(level: Level) -> Notes:
    """Builds the level again from its map and its kits, and reads their image files again."""
    events.attach()
    return tuple(set_aside_notes(level.rebuild()))


def paint(
    level: Level,
    glyph: str,
    cells: Iterable[Cell],
    shape: str = strokes.CELLS,
    *,
    over: TileMap | None = None,
    symmetry: Lines = (None, None),
    assist: bool = False,
) -> Notes:
    """Puts a glyph or id in these cells, or in a shape through them. The map grows to hold them.

    `over` is the map to paint on, if not the level's: a drag paints each new size of its shape over the same one.
    `symmetry` is the column and the row to mirror it in. With `assist`, as in the window, floors go under markers, and
    stairs that lead nowhere wait instead of being refused.
    """
    tile_map = over or level.map
    notes: Notes = ()
    glyph = tile_map.glyph_for(glyph)
    if glyph not in tile_map.legend:  # as in a text map
        tile_map = tile_map.with_tile(Tile(glyph, "marker"))
        notes = (f"no legend entry for {glyph}: placed as markers",)
    brush = tile_map.legend[glyph]
    stroke = partial(strokes.paint, shape=_shape(shape), points=_cells(cells), brush=brush, symmetry=_lines(symmetry))
    lays_floor = tile_map.tiles[brush].kind == "floor"
    return notes + set_map(level, assisted(tile_map, stroke, lays_floor) if assist else stroke(tile_map))


def erase(
    level: Level,
    cells: Iterable[Cell],
    shape: str = strokes.CELLS,
    *,
    down_to: str = "floor",
    over: TileMap | None = None,
    symmetry: Lines = (None, None),
    assist: bool = False,
) -> Notes:
    """Clears cells down to "floor" or to "void"."""
    if down_to not in ("floor", "void"):
        raise WallSliceError(f"down_to must be floor or void, not {down_to!r}")
    tile_map, lines = over or level.map, _lines(symmetry)
    stroke = partial(strokes.erase, shape=_shape(shape), points=_cells(cells), down_to=down_to, symmetry=lines)
    return set_map(level, assisted(tile_map, stroke, lays_floor=False) if assist else stroke(tile_map))


def _lines(given: Lines) -> strokes.Symmetry:
    with suppress(TypeError):
        if len(given) == 2 and all(line is None or (abs(line) <= MAX_CELLS and line % 0.5 == 0) for line in given):
            return strokes.Symmetry(*given)
    raise WallSliceError("symmetry is a column and a row in whole or half cells, or None for one, such as (4.5, None)")


def _shape(name: str) -> str:
    if name not in strokes.SHAPES:
        raise WallSliceError(f"there is no shape {name!r}; there are {', '.join(strokes.SHAPES)}")
    return name


def _cells(cells: Iterable[Cell]) -> list[Cell]:
    try:
        found = [(index(col), index(row)) for col, row in cells]
    except (TypeError, ValueError):
        raise WallSliceError("cells must be pairs of whole numbers, such as [(2, 3), (-1, 0)]") from None
    if any(abs(number) > MAX_CELLS for cell in found for number in cell):
        raise WallSliceError(f"a cell is at most {MAX_CELLS:,} from the root")
    return found


def change_rules(level: Level, **options: Any) -> Notes:
    blueprint = replace(level.blueprint(), rules=Request.parse(options, [Rules]).over(level.rules))
    return tuple(set_aside_notes(level.build(blueprint)))


def add_tile(level: Level, kind: str, **options: Any) -> Tile:
    """Adds an entry to the legend, with a glyph that is free. The options are its keys."""
    if kind not in KINDS:
        raise WallSliceError(f"there is no kind {kind!r}; there are {', '.join(KINDS)}")
    tile_map = level.map.with_new_tile(kind)
    return _with_entry(level, tile_map, tile_map.tiles[-1].glyph, options)[0]


def change_tile(level: Level, glyph: str, /, **options: Any) -> Notes:
    """Changes a legend entry. The options are its keys, and `glyph`."""
    return _with_entry(level, level.map, glyph, options)[1]


def _with_entry(level: Level, tile_map: TileMap, glyph: str, options: dict[str, Any]) -> tuple[Tile, Notes]:
    tile = Request.parse(options, [Tile]).over(tile_map.entry(glyph))
    tile = tile.with_paths(lambda path: str(Path(path).resolve()))
    if tile.style and not names_file(tile.style):
        tile = replace(tile, style=preset_name(tile.style))
    if tile.floor and tile.floor not in [each.glyph for each in tile_map.tiles if each.kind == "floor"]:
        raise WallSliceError(f"{tile.floor!r} is not the glyph of a floor")
    with all_or_nothing():
        blueprint = level.blueprint(tile_map.with_entry(glyph, **vars(tile)))
        blueprint.assembly  # noqa: B018  a kit that was made for it goes again if the rules refuse it
    return tile, tuple(set_aside_notes(level.build(blueprint)))


def remove_tile(level: Level, glyph: str) -> Notes:
    """Removes an entry that no cell uses from the legend."""
    tile_map = level.map
    return set_map(level, tile_map.without_entry(tile_map.entry(glyph).glyph))


def save_map(level: Level, output: str | Path) -> Result:
    """Writes the map as text or JSON. The level then follows that file."""
    path = Path(output)
    path = path if path.suffix.lower() in (".txt", ".json") else path.with_name(path.name + ".json")
    notes = rebuild(level)
    with writing_file(path) as written:
        written.origin = "a saved map"
        if isinstance(source := sources.source_of(level), Path) and is_foreign(source):
            for file in sources.files_of(level):  # its legend and tilesets are not ours to replace either
                note_input(file)
        if path.resolve() not in map(Path.resolve, sources.files_of(level)):  # then it is another level's
            written.previous = Record()
        write_map(level.map, path, written)
    sources.follow(level, sources.Read(path, Reading()))
    return Result(path, (*notes, *written.notes))


def edit_as_text(level: Level) -> Text:
    """Puts the map in a Text block, which the level follows."""
    return sources.as_text_block(level)


def reload(level: Level) -> Notes:
    """Takes the map from the level's file or Text block. What was painted is kept in a Text block."""
    return tuple(sources.reload(level))


def keep_painted(level: Level) -> None:
    """Stops following the source, which is left as it is."""
    sources.keep_painted(level)


def dismiss_notes(level: Level) -> None:
    """Empties the sidebar's list of what has been set aside. Those things stay in the file."""
    level.writable()["set_aside"] = "[]"
