"""What the 2D engines share: an image for each tileset, and the shape of each of its tiles."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core import png
from ..core.errors import WallSliceError
from ..core.grids import around, pack_bits
from ..geometry.nine_slice import footprint
from ..geometry.plain_openings import RIDGE
from ..maps.tilemap import NONE, Tile
from ..sprites.atlas import Grid
from ..sprites.film import COLOR, NORMAL
from ..sprites.fittings import DOOR, IN_WALLS, WINDOW
from ..sprites.ground import MASKS
from ..sprites.picture import Picture
from ..sprites.projection import VIEWS
from ..sprites.sheet_writer import layer_file
from ..sprites.tilesets import BLEND, PROP, SHADOW, Tileset
from ..styles.style import style_name
from ..tiling.shapes import piece_set
from .export import Export, stable_ids
from .library import Shelved

EXTRUDE = 1
_FIRST_IDS = {SHADOW: 1024, BLEND: 2048, PROP: 3072}  # those of the legend's tiles come before
_PROP_IDS = 20_000
_JOINING = ("wall", DOOR, WINDOW)
_LEAF = 0.08  # half the thickness of a shut door, in tiles


class Atlas(NamedTuple):
    key: int  # of its tileset in the picture
    shelved: Shelved
    stem: str
    tileset: Tileset
    grid: Grid
    size: tuple[int, int]

    @property
    def has_diagonals(self) -> bool:
        return self.shelved.has_diagonals


class Solid(NamedTuple):
    """A tile that bodies cannot pass."""

    number: int
    outline: np.ndarray  # in pixels from the middle of the cell, y down
    shade: np.ndarray | None  # the same for its top, which stops light
    mask: int | None = None  # a wall's, in our own bits
    weight: float = 0.0  # how often a terrain brush picks it; it should never pick the corner of a room


def write_atlases(export: Export, picture: Picture, folder: Path) -> list[Atlas]:
    if picture.sheet.layout.is_dual:
        raise WallSliceError("dual16 needs a plug-in in this engine; export edge16, blob47 or quad5")
    export.library.refuse_other_shape(shape_of(picture))
    keys, atlases = _keys(export, picture), []
    shelved = export.library.shelve(dict(zip(keys.values(), _wanted(picture))))
    for index, tileset in picture.tilesets.items():
        stem, numbers = f"{export.library.name or export.name}_{shelved[keys[index]].stem}", np.arange(tileset.length)
        columns = MASKS if tileset.kind in (SHADOW, BLEND) else len(picture.sheet.layout.grid[0])
        columns = len(tileset.art.layout.grid[0]) if tileset.art and tileset.keys else columns
        for layer in [COLOR, NORMAL] if tileset.has_normals else [COLOR]:
            sprites = tileset.sprites(layer, numbers)
            grid = Grid(sprites.shape[2], sprites.shape[1], min(columns, len(sprites)), EXTRUDE)
            image = grid.pack(sprites)
            (folder / layer_file(stem, layer)).write_bytes(png.encode(image))
        atlases.append(Atlas(index, shelved[keys[index]], stem, tileset, grid, (image.shape[1], len(image))))
    return atlases


def shape_of(picture: Picture) -> str:
    return f"{picture.sheet.view} {picture.sheet.layout.name} at {picture.sheet.frame.tile} px"


def _keys(export: Export, picture: Picture) -> dict[int, str]:
    """What each tileset shows. A level's own go by their glyphs, and shared ones by their names and looks."""
    tiles, ids = picture.plan.map.tiles, stable_ids(picture.plan.map)

    def look(tile: Tile, tileset: Tileset) -> str:
        style = tileset.art.name if tileset.art else style_name(tile.sprite or tile.style)
        return repr((tile.label, style, tuple(tile.look.finish), tile.open, bool(tile.water)))

    keys: dict[int, str] = {}
    for index, tileset in picture.tilesets.items():
        if tileset.kind == PROP:
            key = f"{PROP} {tileset.label}"
        else:
            key = f"{tileset.kind} {look(tiles[tileset.tile], tileset) if export.library.name else ids[tileset.tile]}"
        keys[index] = key if key not in keys.values() else f"{key} {index}"
    return keys


def _wanted(picture: Picture) -> Iterator[Shelved]:
    ids, joins = stable_ids(picture.plan.map), foreign_joins(picture)
    for index, tileset in picture.tilesets.items():
        number = (
            zlib.crc32(tileset.label.encode(errors="replace")) % _PROP_IDS
            if tileset.tile == NONE
            else ids[tileset.tile]
        )
        layout = tileset.art.layout if tileset.art and tileset.keys else picture.sheet.layout
        masks = np.unique(joins[picture.standing.tileset == index]).tolist() if tileset.kind in _JOINING else []
        label, is_wall = tileset.label, int(bool(tileset.keys))
        yield Shelved(
            _FIRST_IDS.get(tileset.kind, 0) + number,
            label,
            label,
            is_wall,
            layout.has_diagonals,
            tuple(filter(None, masks)),
        )


def foreign_joins(picture: Picture) -> np.ndarray:
    """A grid of masks: where a wall joins anything but its own tileset, and wherever a door or window joins."""
    own, masks = picture.standing.tileset, picture.plan.masks
    differs = [each != own for each in around(own, NONE)]
    if picture.plan.rules.outside_is_wall:
        differs = [each & ~is_outside for each, is_outside in zip(differs, around(np.zeros(own.shape, bool), True))]
    for corner in (1, 3, 5, 7):  # all four cells round a corner must agree on it
        differs[corner] = differs[corner] | differs[corner - 1] | differs[(corner + 1) % 8]
    return np.where(picture.plan.map.where("wall"), masks & pack_bits(differs), masks)


def solids(picture: Picture, tileset: Tileset) -> Iterator[Solid]:
    if not (art := tileset.art):
        return
    frame, lift = picture.sheet.frame, VIEWS[picture.sheet.view].lift * art.drawn_height

    def seen(points: list[tuple[float, float]], height: float = 0.0) -> np.ndarray:
        return ((np.array(points) * (1, -1)) @ frame.ground.steps - (0, height)) * frame.tile + 0.0

    top = art.profile.top_section()
    for number, (name, turns) in enumerate(tileset.fittings):
        if name in IN_WALLS and name != DOOR:
            outline = footprint(RIDGE[turns:] + RIDGE[:turns], art.profile)
            leaf = [
                (x * _LEAF * 2, y) if turns else (x, y * _LEAF * 2)
                for x, y in ((0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5))
            ]
            yield (
                Solid(number, seen(outline), None) if name == WINDOW else Solid(number, seen(outline), seen(leaf, lift))
            )
    for number in range(tileset.length if tileset.keys else 0):
        variant, key = number // len(tileset.keys), tileset.keys[number % len(tileset.keys)]
        mask = art.layout.from_own_bits(key.mask)
        shape = piece_set(art.profile.family).shape(mask, key.kept)
        weight = 0.0 if key.kept else tileset.variants[variant][1]
        yield Solid(number, seen(footprint(shape, art.profile)), seen(footprint(shape, top), lift), mask, weight)
