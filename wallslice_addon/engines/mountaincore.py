"""Mountaincore: for each wall type, five grey tiles with normals, an ore overlay and their definitions."""

from pathlib import Path

import numpy as np

from ..core import png
from ..core.errors import WallSliceError
from ..core.files import file_name, write_json
from ..sprites.layouts import QUAD5
from ..sprites.sheet import GREY, NORMAL, Baking, SheetFile
from ..styles.patterns import OVERLAYS
from .export import Export


def write(export: Export, folder: Path) -> None:
    if not export.request.given(SheetFile) and (reason := QUAD5.objection(export.assembly.plan.profiles[""])):
        raise WallSliceError(f"Mountaincore's walls are tapered: {reason}; use the rock style")
    sheet = export.bake(Baking(layout=QUAD5.name, grey=True, normals=True, overlay="ore"))
    if sheet.layout is not QUAD5 or not {GREY, NORMAL} <= sheet.sets[0].layers.keys():
        raise WallSliceError("Mountaincore needs a quad5 sheet with its grey and normal layers")
    for wall_set in (each for each in sheet.sets if not QUAD5.objection(each.profile) or len(sheet.sets) == 1):
        name = file_name(wall_set.name).replace(" ", "_")
        overlays = {f"{name}_{layer}": layer for layer in OVERLAYS if layer in wall_set.layers}
        normals = wall_set.layers[NORMAL]
        link = {"overlayWallTypeName": next(iter(overlays))} if overlays else {}
        _write_type(folder, name, wall_set.layers[GREY], normals, "STONE", link)
        for overlay, layer in overlays.items():
            sprites = wall_set.layers[layer]
            own_normals = np.concatenate([normals[..., :3], sprites[..., 3:]], -1)
            _write_type(folder, overlay, sprites, own_normals, "GEM" if layer == "gems" else "ORE", {})


def _write_type(root: Path, name: str, sprites: np.ndarray, normals: np.ndarray, material: str, more: dict) -> None:
    folder = root / "terrain" / "walls" / name
    folder.mkdir(parents=True, exist_ok=True)
    for mask, sprite, normal in zip(QUAD5.masks, sprites, normals):
        (folder / f"{name}_{mask}_0.png").write_bytes(png.encode(sprite))
        (folder / f"{name}_{mask}_0_NORMALS.png").write_bytes(png.encode(normal))
    definition = {"wallTypeName": name, "i18nKey": f"WALL.{name.upper()}", "materialType": material}
    write_json(folder / "definition.json", definition | {"useMaterialColor": True} | more)
