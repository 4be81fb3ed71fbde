"""What the 2D engines share: an image for each tileset, and the outline of each wall tile."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core import png
from ..core.errors import WallSliceError
from ..geometry.nine_slice import footprint
from ..geometry.plain_openings import RIDGE
from ..sprites.atlas import Grid
from ..sprites.sheet import COLOR, NORMAL
from ..sprites.sheet_writer import layer_file
from ..sprites.tilesets import Picture, Tileset
from ..tiling.shapes import piece_set
from .export import Export, stable_ids

EXTRUDE = 1


class Atlas(NamedTuple):
    tile: int  # its index in the map
    id: int
    stem: str
    tileset: Tileset
    grid: Grid
    size: tuple[int, int]
    has_normals: bool


class WallTile(NamedTuple):
    number: int
    mask: int | None  # in our own bits; none for a room corner, which no terrain brush should pick
    outline: np.ndarray  # in pixels from the middle of the cell, y down


def write_atlases(export: Export, picture: Picture, folder: Path) -> list[Atlas]:
    layout, ids = picture.sheet.layout, stable_ids(export.assembly.map)
    if layout.is_dual:
        raise WallSliceError("dual16 needs a plug-in in this engine; export edge16, blob47 or quad5")
    atlases = []
    for index, tileset in picture.tilesets.items():
        tile, numbers = tileset.tile, np.arange(tileset.length)
        has_normals = tile.kind != "marker" and NORMAL in picture.sheet.sets[0].layers
        stem = f"{export.name}_{tile.kind}_{ids[index]}"
        for layer in [COLOR, NORMAL] if has_normals else [COLOR]:
            sprites = tileset.sprites(layer, numbers)
            grid = Grid(sprites.shape[2], sprites.shape[1], min(len(layout.grid[0]), len(sprites)), EXTRUDE)
            image = grid.pack(sprites)
            (folder / layer_file(stem, layer)).write_bytes(png.encode(image))
        atlases.append(Atlas(index, ids[index], stem, tileset, grid, (image.shape[1], len(image)), has_normals))
    return atlases


def wall_tiles(picture: Picture, tileset: Tileset) -> Iterator[WallTile]:
    sheet = picture.sheet
    profile = sheet.set_for(tileset.tile.style).profile
    for turns in range(tileset.length) if tileset.tile.kind == "window" else ():  # it collides as a straight wall
        outline = np.array(footprint(RIDGE[turns:] + RIDGE[:turns], profile))
        yield WallTile(turns, None, outline * (sheet.frame.tile, -sheet.frame.tile) + 0.0)
    for number, key in enumerate(tileset.keys):
        mask = sheet.layout.from_own_bits(key.mask)
        outline = np.array(footprint(piece_set(profile.family).shape(mask, key.kept), profile))
        yield WallTile(number, None if key.kept else mask, outline * (sheet.frame.tile, -sheet.frame.tile) + 0.0)


def uses_diagonals(picture: Picture) -> bool:
    return picture.sheet.layout.has_diagonals
