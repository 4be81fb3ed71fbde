"""A sheet as a folder of images, with `sheet.json` to say what is where."""

from pathlib import Path
from typing import Any

import numpy as np

from ..core import png
from ..core.errors import WallSliceError
from ..core.files import FORMAT, write_json
from ..styles.style import Profile
from ..tiling.shapes import CORNER_NAMES, HALVES
from .atlas import MAX_PAGE, Grid, page_grid
from .layouts import BLOB47, QUAD5, quad5
from .sheet import COLOR, Sheet, WallSet

INDEX = "sheet.json"
EXTRUDE = 2
EXTRA_COLUMNS = 8


def layer_file(stem: str, layer: str) -> str:
    return f"{stem}.png" if layer == COLOR else f"{stem}_{layer}.png"


def wall_image(sheet: Sheet, stack: np.ndarray) -> np.ndarray:
    """The standard sheet: the layout's slots, with no padding."""
    grid, slots = _wall_grid(sheet)
    return grid.pack(stack[: len(slots)], slots)


def _wall_grid(sheet: Sheet) -> tuple[Grid, list[int]]:
    columns = len(sheet.layout.grid[0])
    slots = [row * columns + col for _, col, row in sheet.layout.slots]
    return Grid(sheet.frame.tile, sheet.frame.height, columns), slots


def write_sheet(sheet: Sheet, folder: Path, atlas: bool = False) -> None:
    tile, overhang = sheet.frame
    half = tile // 2
    shift = half if sheet.layout.dual else 0
    wall_types = [_write_set(sheet, each, number, folder) for number, each in enumerate(sheet.sets)]
    index: dict[str, Any] = {
        "format": FORMAT,
        "layout": sheet.layout.name,
        "view": sheet.view,
        "tile_px": tile,
        "sprite_size": [tile, sheet.frame.height],
        "anchor": [shift, overhang + shift],
        "sort_origin": sheet.frame.height,
        "extrude": 0,
        "bits": dict(sheet.layout.bits),
        "layers": list(sheet.sets[0].layers),
        "floor_quarters": {
            name: [half * east, half * south, tile - half if east else half, tile - half if south else half]
            for name, (east, south) in zip(CORNER_NAMES, HALVES)
        },
        "wall_types": wall_types,
    }
    if sheet.layout is QUAD5:
        index["split"] = quad5.split(tile, sheet.view)
        index["quadrants"] = {
            int(QUAD5.to_own_bits(np.array(mask))): {
                name: QUAD5.slots[source][0] for name, source in zip(CORNER_NAMES, quad5.quadrant_tiles(mask))
            }
            for mask, _, _ in BLOB47.slots
        }
    if atlas:
        index["atlas"] = _write_atlas(sheet, wall_types, folder)
    write_json(folder / INDEX, index)


def _write_set(sheet: Sheet, wall_set: WallSet, number: int, folder: Path) -> dict[str, Any]:
    walls, slots = _wall_grid(sheet)
    extras = walls._replace(columns=min(EXTRA_COLUMNS, len(wall_set.layers[COLOR]) - len(slots)))
    for layer, stack in wall_set.layers.items():
        images = {f"wall_{number}": wall_image(sheet, stack)}
        if extras.columns:
            images[f"extras_{number}"] = extras.pack(stack[len(slots) :])
        if layer in wall_set.floors:
            images[f"floor_{number}"] = wall_set.floors[layer]
        for stem, image in images.items():
            (folder / layer_file(stem, layer)).write_bytes(png.encode(image))

    sprites: list[dict[str, Any]] = [
        {"mask": key.mask} | ({"square": _letters(key.kept)} if key.kept else {}) for key in wall_set.keys
    ]
    sprites += [{"door": "west-east"}, {"door": "north-south"}] if wall_set.has_doors else []
    for place, sprite in enumerate(sprites):
        stem, rect = (
            ("wall", walls.rect(slots[place])) if place < len(slots) else ("extras", extras.rect(place - len(slots)))
        )
        sprite |= {"image": f"{stem}_{number}.png", "rect": rect}
    return {
        "name": wall_set.name,
        "profile": Profile.own(vars(wall_set.profile)),
        "floor": {"image": f"floor_{number}.png", "rect": [0, 0, sheet.frame.tile, sheet.frame.tile]},
        "sprites": sprites,
    }


def _letters(corners: int) -> str:
    return "".join(name for bit, name in enumerate(CORNER_NAMES) if corners >> bit & 1)


def _write_atlas(sheet: Sheet, wall_types: list[dict[str, Any]], folder: Path) -> dict[str, Any]:
    sprites = [sprite for wall_type in wall_types for sprite in wall_type["sprites"]]
    grid, per_page = page_grid(len(sprites), sheet.frame.tile, sheet.frame.height, EXTRUDE)
    if not per_page:
        raise WallSliceError(f"a sprite {sheet.frame.height} pixels tall does not fit an atlas page of {MAX_PAGE}")
    for place, sprite in enumerate(sprites):
        sprite["atlas"] = {"page": place // per_page, "rect": grid.rect(place % per_page)}
    pages = range(0, len(sprites), per_page)
    for layer in sheet.sets[0].layers:
        stack = np.concatenate([each.layers[layer] for each in sheet.sets])
        for page, start in enumerate(pages):
            image = grid.pack(stack[start : start + per_page])
            (folder / layer_file(f"atlas_{page}", layer)).write_bytes(png.encode(image))
    return {"pages": [f"atlas_{page}.png" for page in range(len(pages))], "extrude": EXTRUDE}
