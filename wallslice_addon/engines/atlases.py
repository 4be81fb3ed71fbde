"""What the 2D engines share: an image for each tileset."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core import png
from ..core.errors import WallSliceError
from ..sprites.atlas import Grid
from ..sprites.film import COLOR, NORMAL
from ..sprites.ground import MASKS
from ..sprites.picture import Picture
from ..sprites.projection import Frame
from ..sprites.sheet_writer import layer_file
from ..sprites.tilesets import BLEND, SHADOW, Tileset
from .export import Export
from .library import Shelved
from .tileset_names import wanted_places

EXTRUDE = 1


class Atlas(NamedTuple):
    key: int  # of its tileset in the picture
    shelved: Shelved
    stem: str
    tileset: Tileset
    grid: Grid
    size: tuple[int, int]

    def offset(self, frame: Frame) -> tuple[int, int]:
        """In pixels. Shadows and blends lie on the points of the grid, each at its cell's north-west corner."""
        return frame.step(-0.5, -0.5) if self.tileset.kind in (SHADOW, BLEND) else (0, 0)


def write_atlases(export: Export, picture: Picture, folder: Path) -> list[Atlas]:
    sheet, library = picture.sheet, export.library
    if sheet.layout.is_dual:
        raise WallSliceError("dual16 needs a plug-in in this engine; export edge16, blob47 or quad5")
    places = library.shelve(
        f"{sheet.view} {sheet.layout.name} at {sheet.frame.tile} px", wanted_places(export, picture)
    )
    atlases = []
    for (key, tileset), shelved in zip(picture.tilesets.items(), places):
        stem = f"{library.name or export.name}_{shelved.stem}"
        for layer in [COLOR, NORMAL] if tileset.has_normals else [COLOR]:
            sprites = tileset.sprites(layer, np.arange(tileset.length))
            grid = Grid(sprites.shape[2], sprites.shape[1], _columns(picture, tileset), EXTRUDE)
            image = grid.pack(sprites)
            (folder / layer_file(stem, layer)).write_bytes(png.encode(image))
        atlases.append(Atlas(key, shelved, stem, tileset, grid, (image.shape[1], len(image))))
    return atlases


def _columns(picture: Picture, tileset: Tileset) -> int:
    if tileset.kind in (SHADOW, BLEND):
        return MASKS
    layout = picture.layout_of(tileset)
    return min(len(layout.grid[0]), tileset.length)


def facing(frame: Frame, angle: float) -> float:
    """A turn on the ground as it is seen in the picture, where it runs clockwise."""
    right, down = frame.ground.seen(np.array([np.cos(angle), np.sin(angle), 0]))
    return float(np.arctan2(down, right)) + 0.0
