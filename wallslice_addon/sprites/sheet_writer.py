"""A sheet as a folder of images, with `sheet.json` to say what is where."""

from pathlib import Path
from typing import Any

import numpy as np

from ..core import png
from ..core.errors import WallSliceError
from ..core.files import write_json
from ..styles.style import Profile
from ..tiling.shapes import CORNER_NAMES, HALVES
from .atlas import MAX_PAGE, Grid, page_grid
from .sheet import COLOR, FITTING_DIRECTIONS, SHEET_FORMAT, Sheet, WallSet

INDEX = "sheet.json"
EXTRUDE = 2
EXTRA_COLUMNS = 8


def layer_file(stem: str, layer: str) -> str:
    return f"{stem}.png" if layer == COLOR else f"{stem}_{layer}.png"


def write_sheet(sheet: Sheet, folder: Path, atlas: bool = False) -> None:
    tile = sheet.frame.tile
    half = tile // 2
    wall_types = [_write_set(sheet, each, number, folder) for number, each in enumerate(sheet.sets)]
    index: dict[str, Any] = {
        "layout": sheet.layout.name,
        "view": sheet.view,
        "tile_px": tile,
        "sprite_size": [tile, sheet.frame.height],
        "anchor": sheet.layout.anchor(sheet.frame),
        "sort_origin": sheet.frame.height,
        "extrude": 0,
        "bits": dict(sheet.layout.bits),
        "layers": list(sheet.sets[0].layers),
        "floor_quarters": {
            name: [half * east, half * south, tile - half if east else half, tile - half if south else half]
            for name, (east, south) in zip(CORNER_NAMES, HALVES)
        },
        "wall_types": wall_types,
        **sheet.layout.index_members(tile, sheet.view),
    }
    if atlas:
        index["atlas"] = _write_atlas(sheet, wall_types, folder)
    write_json(folder / INDEX, SHEET_FORMAT.stamped(index))


def _write_set(sheet: Sheet, wall_set: WallSet, number: int, folder: Path) -> dict[str, Any]:
    rects = sheet.layout.rects(sheet.frame)
    extras = Grid(sheet.frame.tile, sheet.frame.height, min(EXTRA_COLUMNS, len(wall_set.layers[COLOR]) - len(rects)))
    for layer, stack in wall_set.layers.items():
        images = {f"wall_{number}": sheet.layout.pack(stack)}
        if extras.columns:
            images[f"extras_{number}"] = extras.pack(stack[len(rects) :])
        if layer in wall_set.floors:
            images[f"floor_{number}"] = wall_set.floors[layer]
        for stem, image in images.items():
            (folder / layer_file(stem, layer)).write_bytes(png.encode(image))

    sprites: list[dict[str, Any]] = [
        {"mask": key.mask} | ({"square": _letters(key.kept)} if key.kept else {}) for key in wall_set.keys
    ]
    sprites += [{slot: FITTING_DIRECTIONS[turns]} for slot, turns in wall_set.fittings]
    for place, sprite in enumerate(sprites):
        stem, rect = ("wall", rects[place]) if place < len(rects) else ("extras", extras.rect(place - len(rects)))
        sprite |= {"image": f"{stem}_{number}.png", "rect": rect}
    return {
        "name": wall_set.name,
        "profile": Profile.own(vars(wall_set.profile)),
        "floor": {"image": f"floor_{number}.png", "rect": [0, 0, sheet.frame.tile, sheet.frame.tile]},
        "sprites": sprites,
    }


def _letters(corners: int) -> str:
    return "".join(name for bit, name in enumerate(CORNER_NAMES) if corners & (1 << bit))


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
