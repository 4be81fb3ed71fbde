"""Mountaincore: a mod that replaces the sprites of the walls that its map generator places.

The game packs the images of all active mods by file name, and a later mod wins. So the mod needs the base's names
and no definitions of its own.
"""

from pathlib import Path

import numpy as np

from ..core import png
from ..core.color import with_rgb
from ..core.errors import WallSliceError
from ..core.files import write_json
from ..sprites.film import GREY, NORMAL
from ..sprites.layouts import QUAD5
from ..sprites.sheet import Baking, SheetFile
from .export import Export

_GAME_VERSION = "1.0.0"
_STONE = "rough_stone_wall"
_ORES = {"ore": "basic_ore", "gems": "basic_gems"}  # by our layer
# The base's further variants of each tile. The game picks among all, so any that we left would show among ours.
_STONE_VARIANTS = {0: (1,), 24: (2, 4), 66: (1, 2, 3), 90: (1,)}
_RIM_SHADE = 0.6
_MASS = 255  # the tile with walls all round it


def write(export: Export, folder: Path) -> None:
    kit = export.assembly.kits[""]
    if not export.request.given(SheetFile) and (reason := QUAD5.objection(kit.profile)):
        raise WallSliceError(f"Mountaincore's walls are tapered: {reason}; use the rock style")
    sheet = export.bake(Baking(layout=QUAD5.name, grey=True, normals=True, overlay="all", ink=True, smooth=True))
    layers = {name: stack[: len(QUAD5.masks)] for name, stack in sheet.sets[0].layers.items()}
    if sheet.layout is not QUAD5 or not {GREY, NORMAL} <= layers.keys():
        raise WallSliceError("Mountaincore needs a quad5 sheet with its grey and normal layers")
    if sheet.frame.tile != QUAD5.tile_px or sheet.view != "oblique":
        raise WallSliceError(f"Mountaincore reads only tiles of {QUAD5.tile_px} pixels in the oblique view")

    layers[NORMAL] = _levelled(layers[NORMAL])
    _write_type(folder, _STONE, layers[GREY], layers[NORMAL], _STONE_VARIANTS)
    for layer, name in _ORES.items():
        if layer in layers:
            _write_type(folder, name, layers[layer], layers[NORMAL], {})
            _write_type(folder, f"{name}_overlay", _rim(layers[layer], layers[GREY]), layers[NORMAL], {})
        else:
            export.notes.append(f"the sheet has no {layer} layer, so the game keeps its own; bake with --overlay all")
    info = {"name": f"WallSlice {export.name}", "description": "Replaces rough stone, ore and gem walls."}
    write_json(folder / "modInfo.json", info | {"version": "1.0.0", "gameVersion": _GAME_VERSION})

    tile_map = export.assembly.map
    used = {sheet.set_for(tile) for tile, n in zip(tile_map.tiles, tile_map.counts) if n and tile.kind == "wall"}
    if used - {sheet.sets[0]}:
        export.notes.append(f"Mountaincore generates one kind of stone wall, so the mod has only {sheet.sets[0].name}")


def _levelled(normals: np.ndarray) -> np.ndarray:
    """The view sees more of each stone's south side, but the game lights the top of the mass as level ground."""
    vectors = normals[..., :3] / 127.5 - 1
    _, north, up = vectors[QUAD5.masks.index(_MASS)].mean((0, 1))
    lean = np.arctan2(north, up)
    turn = np.array([[1, 0, 0], [0, np.cos(lean), np.sin(lean)], [0, -np.sin(lean), np.cos(lean)]])
    return with_rgb(normals, (vectors @ turn + 1) * 127.5)


def _rim(ore: np.ndarray, stone: np.ndarray) -> np.ndarray:
    """A line of shaded stone around the ore. The game draws it last, in the stone's colour."""
    is_ore = ore[..., 3] > 0
    padded = np.pad(is_ore, ((0, 0), (1, 1), (1, 1)))
    beside_ore = padded[:, :-2, 1:-1] | padded[:, 2:, 1:-1] | padded[:, 1:-1, :-2] | padded[:, 1:-1, 2:]
    rim = with_rgb(stone, stone[..., :3] * _RIM_SHADE)
    rim[is_ore | ~beside_ore] = 0
    return rim


def _write_type(
    root: Path, name: str, sprites: np.ndarray, normals: np.ndarray, variants: dict[int, tuple[int, ...]]
) -> None:
    folder = root / "terrain" / "walls" / name
    folder.mkdir(parents=True)
    for mask, sprite, normal in zip(QUAD5.masks, sprites, normals):
        own_normal = np.concatenate([normal[..., :3], sprite[..., 3:]], -1)
        for variant in (0, *variants.get(mask, ())):
            (folder / f"{name}_{mask}_{variant}.png").write_bytes(png.encode(sprite))
            (folder / f"{name}_{mask}_{variant}_NORMALS.png").write_bytes(png.encode(own_normal))
