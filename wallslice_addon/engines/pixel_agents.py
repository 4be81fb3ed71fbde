"""Pixel Agents: wall sheets, floors and the layout."""

from pathlib import Path

import numpy as np

from ..core import png
from ..core.color import recolor
from ..core.errors import WallSliceError
from ..core.files import write_json
from ..core.settings import HSBC_RANGES
from ..maps.documents import PIXEL_AGENTS_VOID
from ..maps.kinds import ON_FLOOR
from ..maps.tilemap import NONE, Tile
from ..sprites.projection import Frame
from ..sprites.sheet import COLOR, Baking, WallSet
from .export import Export

_FRAME = Frame(16, 16)
_FLOOR_VALUES = range(1, 10)
_EDITOR_LIMIT = 64


def write(export: Export, folder: Path) -> None:
    plan, tiles = export.assembly.plan, export.assembly.map.tiles
    sheet = export.bake(Baking(layout="edge16", cap_rows=8, outline=True))
    if sheet.frame != _FRAME or sheet.layout.name != "edge16":
        raise WallSliceError("Pixel Agents reads only edge16 sprites of 16 x 32, from walls at most one tile high")
    for name in ("walls", "floors"):
        (folder / name).mkdir()
    # The game paints a flat fill under walls, which a sliced corner would show instead of the floor.
    is_sliced = "slice" in export.request or "gap" in export.request
    for number, wall_set in enumerate(sheet.sets):
        sprites = wall_set.layers[COLOR] if is_sliced else _squared(wall_set)
        (folder / "walls" / f"wall_{number}.png").write_bytes(png.encode(sheet.layout.pack(sprites)))

    floors = _number_floors([tile for tile in plan.map.entries if tile.kind == "floor"])
    for value in range(1, max(floors) + 1):
        tile = floors.get(value, floors[min(floors)])
        image = recolor(sheet.set_for(tile.style).floors[COLOR], (), tile.tint)
        (folder / "floors" / f"floor_{value - 1}.png").write_bytes(png.encode(image))

    values = {tile.glyph: value for value, tile in floors.items()}
    shown = np.where(plan.map.floors != NONE, plan.map.floors, plan.map.cells).ravel()
    codes = [0 if tile.kind == "wall" else values.get(tile.glyph, PIXEL_AGENTS_VOID) for tile in tiles]
    colors = np.array([dict(zip(HSBC_RANGES, tile.color)) or None for tile in tiles], object)
    layout = {"version": 1, "cols": plan.map.width, "rows": plan.map.height, "layoutRevision": 1}
    cells = {"tiles": np.array(codes)[shown].tolist(), "furniture": [], "tileColors": colors[shown].tolist()}
    write_json(folder / f"{export.name}.json", layout | cells)
    export.notes.extend(
        f"Pixel Agents has no {kind}; those cells are floor" for kind in ON_FLOOR if plan.map.count(kind)
    )
    if max(plan.map.cells.shape) > _EDITOR_LIMIT:
        export.notes.append(f"the game's editor stops at {_EDITOR_LIMIT} x {_EDITOR_LIMIT}")


def _squared(wall_set: WallSet) -> np.ndarray:
    """For each mask, the sprite that keeps the most corners square."""
    last = {key.mask: number for number, key in sorted(enumerate(wall_set.keys), key=lambda each: each[1].kept)}
    return wall_set.layers[COLOR][[last[mask] for mask in range(16)]]


def _number_floors(floors: list[Tile]) -> dict[int, Tile]:
    """A floor whose glyph is a digit keeps that value, so a layout that came from the game goes back unchanged."""
    if len(floors) > len(_FLOOR_VALUES):
        raise WallSliceError(f"Pixel Agents has {len(_FLOOR_VALUES)} floors, and the legend has {len(floors)}")
    numbered = {int(tile.glyph): tile for tile in floors if tile.glyph in "123456789"}
    free = (value for value in _FLOOR_VALUES if value not in numbered)
    return numbered | dict(zip(free, (tile for tile in floors if tile not in numbered.values())))
