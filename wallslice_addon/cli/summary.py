"""A planned map as text for the terminal."""

import numpy as np

from ..api.maps import Report
from ..core.wording import listed
from ..maps.kinds import KINDS
from ..maps.reader import MapFile
from ..maps.tilemap import TileMap
from ..tiling.shapes import Corner, piece_set

MAX_SIDE = 100  # cells; more would wrap and scroll out of sight
_MAX_POCKETS = 5
_NOT_LETTERED = ("wall", "floor", "void")
# Each wall is two characters, west and east, by whether its south corner is cut, and then its north.
_WEST, _EAST = np.array([["█", "▟"], ["▜", "▐"]]), np.array([["█", "▙"], ["▛", "▌"]])


def describe(report: Report) -> str:
    file, plan = report.file, report.plan
    tile_map = file.map
    kinds = ", ".join(f"{count:,} {kind}" for kind in KINDS if kind != "wall" and (count := tile_map.count(kind)))
    tapered = plan.per_wall(lambda profile: profile.tapered)
    counts = np.bincount(plan.pieces[~tapered], minlength=4)
    pieces = [
        f"{count:,} {piece.name}" for piece, count in zip(piece_set("sliced").pieces, counts) if not tapered.all()
    ]
    pieces += [f"{tapered.sum():,} tapered"] if tapered.any() else []
    lines = [
        *_picture(report),
        "",
        f"{file.name}: {tile_map.width} x {tile_map.height}, read as {file.family}",
        f"{_walls(file)}; levels in the file: {file.levels}",
        f"{len(plan.walls):,} walls" + (f": {', '.join(pieces)}" if pieces else ""),
        f"other cells: {kinds or 'none'}",
        *_ids(tile_map),
        *_reach(report),
        *(f"note: {note}" for note in file.notes),
    ]
    if max(tile_map.cells.shape) > MAX_SIDE:
        lines.append(f"note: the picture shows only the first {MAX_SIDE} columns and rows")
    return "\n".join(lines)


def _walls(file: MapFile) -> str:
    has_glyphs = file.is_text and not file.family.endswith("ids")
    return f"wall glyphs: {' '.join(file.walls) or 'none'}" if has_glyphs else f"walls: {file.walls or 'none'}"


def _ids(tile_map: TileMap) -> list[str]:
    """What the letters in the picture stand for."""
    drawn = [tile for tile in tile_map.used_tiles if tile.kind not in _NOT_LETTERED]
    # An object's id is its type and then the editor's long number, which tells a reader less than its name.
    pairs = [f"{tile.glyph} {tile.label if ' ' in tile.id else tile.id}" for tile in drawn if tile.id]
    return [f"ids in the picture: {listed(pairs)}"] if pairs else []


def _reach(report: Report) -> list[str]:
    pockets, body = report.unreachable, f"a body {report.body.body_width:g} m wide"
    if pockets is None:
        return []
    if not pockets:
        return [f"{body} reaches all the floor from the spawn"]
    lines = [f"  {cells:,} from column {col}, row {row}" for col, row, cells in pockets[:_MAX_POCKETS]]
    more = [f"  and {len(pockets) - _MAX_POCKETS:,} more; --json lists them all"] if pockets[_MAX_POCKETS:] else []
    return [f"cells that {body} cannot reach from the spawn: {sum(each.cells for each in pockets):,}", *lines, *more]


def _picture(report: Report) -> list[str]:
    plan, tile_map = report.plan, report.plan.map
    pairs = [{"floor": "· ", "void": "  "}.get(tile.kind, tile.glyph + " ") for tile in tile_map.tiles]
    halves = np.array([list(pair) for pair in pairs])[tile_map.cells[:MAX_SIDE, :MAX_SIDE]]
    rows, cols = np.divmod(plan.walls, tile_map.width)
    shown = (rows < MAX_SIDE) & (cols < MAX_SIDE)
    north_east, north_west, south_west, south_east = (plan.corners[shown] == Corner.CUT).astype(int).T
    halves[rows[shown], cols[shown]] = np.stack([_WEST[south_west, north_west], _EAST[south_east, north_east]], 1)
    return ["".join(row).rstrip() for row in halves.reshape(len(halves), -1).tolist()]
