"""Reads a baked folder, as its images are now."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..core.color import Image, rgb
from ..core.errors import InputError, WallSliceError
from ..core.files import note_input, read_text
from ..maps.tilemap import Finish, Tile
from ..styles.style import Profile
from ..tiling.shapes import CORNER_NAMES
from .atlas import crop
from .film import COLOR, GREY, NORMAL
from .fittings import fitting_in
from .layout import Key
from .layouts import DUAL16, LAYOUTS
from .projection import VIEWS, Frame
from .repainting import repainted
from .sheet import SHEET_FORMAT, Entry, Sheet, Variant, WallSet
from .sheet_writer import INDEX, Members, layer_file
from .tilesets import ImageReader

_DAMAGE = (WallSliceError, AttributeError, LookupError, TypeError, ValueError, RecursionError, zlib.error)


def index_in(path: Path) -> Path | None:
    """That of a baked sheet, if the path is one."""
    index = path if path.suffix.lower() == ".json" else path / INDEX
    note_input(index)
    return index if index.is_file() else None


def read_baked(path: Path, read_image: ImageReader) -> Sheet:
    try:
        index = SHEET_FORMAT.upgraded(json.loads(read_text(path)), path)
        if index["view"] not in VIEWS or not {COLOR} <= {*index["layers"]} or not index["wall_types"]:
            raise ValueError("its view, layers or wall types are unknown")
        flat = Frame(index["tile_px"], 0, VIEWS[index["view"]].is_iso)
        palette = np.array(list(map(rgb, index["palette"])), np.uint8) if "palette" in index else None
        frame = flat._replace(overhang=index["sprite_size"][1] - flat.depth)
        sheet = Sheet(LAYOUTS[index["layout"]], index["view"], frame, (), palette=palette)
        reader = _Reader(sheet, index["layers"], path.parent, read_image)
        return replace(sheet, sets=tuple(map(reader.wall_set, index["wall_types"])))
    except json.JSONDecodeError as error:
        raise InputError(path, f"not valid JSON: {error.msg}", error.lineno, error.colno) from None
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(path, f"not the index of a baked sheet ({type(error).__name__}: {error})") from None


class _Reader:
    def __init__(self, sheet: Sheet, layers: list[str], folder: Path, read_image: ImageReader) -> None:
        self._sheet, self._layers, self._folder, self._read = sheet, layers, folder, cache(read_image)

    def wall_set(self, members: Members) -> WallSet:
        sprites, layout = members["sprites"], LAYOUTS[members.get("layout", self._sheet.layout.name)]
        keys = tuple(
            Key(sprite["mask"], sum(1 << CORNER_NAMES.index(name) for name in sprite.get("square", "")))
            for sprite in sprites
            if "mask" in sprite
        )
        masks = [key.mask for key in keys]
        if keys and (masks[: len(layout.masks)] != layout.masks or set(masks) - set(layout.masks)):
            raise ValueError(f"the masks are not those of {layout.name}")
        profile, walls = Profile(**members["profile"]), members.get("wall_variants", ())
        if any(len(each["sprites"]) != len(keys) for each in walls):
            raise ValueError("a variant lacks some walls")
        art = WallSet(
            str(members["name"]),
            profile,
            layout,
            float(members.get("drawn_height", layout.drawn_height or profile.rise)),
            keys,
            self._stacks(sprites),
            self._floor(members["floor"]) if "floor" in members else {},
            tuple(fitting_in(sprite) for sprite in sprites if "mask" not in sprite),
            tuple(_variant(each, self._stacks(each["sprites"])) for each in walls),
            tuple(_variant(each, self._floor(each)) for each in members.get("floor_variants", ())),
            self._shadows(members["shadow"]) if "shadow" in members else None,
            _entry(members["entry"]) if "entry" in members else None,
        )
        checksums = [[sprite.get("checksum", "") for sprite in each["sprites"]] for each in (members, *walls)]
        in_walls = {number: each["wall_pixels"] for number, each in enumerate(sprites) if "wall_pixels" in each}
        return repainted(art, self._sheet, checksums, in_walls)

    def _stacks(self, sprites: Sequence[Members]) -> dict[str, Image]:
        frame = self._sheet.frame
        return {layer: self._cut(sprites, layer, frame) for layer in self._layers}

    def _floor(self, floor: Members) -> dict[str, Image]:
        layers = (each for each in self._layers if each in (COLOR, GREY, NORMAL))
        return {layer: self._cut([floor], layer, self._sheet.frame.flat)[0] for layer in layers}

    def _shadows(self, shadow: Members) -> Image:
        frame = self._sheet.frame.flat
        sprites = [{"image": shadow["image"], "rect": rect} for rect in DUAL16.rects(frame)]
        return self._cut(sprites, COLOR, frame)[np.argsort(DUAL16.masks)]

    def _cut(self, sprites: Sequence[Members], layer: str, frame: Frame) -> Image:
        if any(list(sprite["rect"][2:]) != [frame.tile, frame.height] for sprite in sprites):
            raise ValueError("the rectangles are not of the sprite size")
        images = {}
        for name in {sprite["image"] for sprite in sprites}:
            path = self._folder / layer_file(Path(name).stem, layer)
            rects = np.array([sprite["rect"] for sprite in sprites if sprite["image"] == name])
            (width, height), image = (rects[:, :2] + rects[:, 2:]).max(0), self._read(path)
            if image.shape[:2] != (height, width):
                raise InputError(path, f"is {image.shape[1]} x {image.shape[0]} pixels; expected {width} x {height}")
            images[name] = image
        cut = [crop(images[sprite["image"]], sprite["rect"]) for sprite in sprites]
        return np.array(cut, np.uint8).reshape(len(sprites), frame.height, frame.tile, 4)


def _variant(members: Members, layers: dict[str, Image]) -> Variant:
    if not 0 <= float(members["weight"]) < np.inf:
        raise ValueError("a weight must be 0 or more")
    return Variant(str(members["name"]), float(members["weight"]), layers)


def _entry(members: dict[str, Any]) -> Entry:
    finish = Finish(**{name: Tile.cleaned(name, members[name]) for name in Finish._fields if name in members})
    return Entry(str(members["kind"]), str(members["style"]), finish)
