"""Reads a baked folder, as its images are now."""

import base64
import json
import operator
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
from ..maps.tile import Finish, Tile
from ..styles.style import Profile
from ..tiling.shapes import CORNER_NAMES
from .atlas import crop
from .film import COLOR, GREY, NORMAL
from .fittings import fitting_in
from .jambs import Jambs
from .layout import Key, Layout
from .layouts import DUAL16, LAYOUTS
from .palettes import Palette
from .projection import VIEWS, Frame
from .repainting import SetOnDisk, repainted
from .sheet import SHEET_FORMAT, Baking, Entry, Sheet, Variant, WallSet
from .sheet_writer import INDEX, Members, layer_file
from .tilesets import ImageReader

_DAMAGE = (
    WallSliceError,
    ArithmeticError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    RecursionError,
    zlib.error,
)


def index_in(path: Path) -> Path | None:
    """That of a baked sheet, if the path is one."""
    index = path if path.suffix.lower() == ".json" else path / INDEX
    note_input(index)
    return index if index.is_file() else None


def read_baked(path: Path, read_image: ImageReader) -> Sheet:
    try:
        index = SHEET_FORMAT.upgraded(json.loads(read_text(path)), path)
        sheet = _empty_sheet(index)
        reader = _Reader(sheet, index["layers"], path.parent, read_image)
        return replace(sheet, sets=repainted(list(map(reader.found, index["wall_types"])), sheet))
    except json.JSONDecodeError as error:
        raise InputError(path, f"not valid JSON: {error.msg}", error.lineno, error.colno) from None
    except InputError:
        raise
    except _DAMAGE as error:
        reason = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(path, f"not the index of a baked sheet ({reason}); bake it again") from None


def _empty_sheet(index: Members) -> Sheet:
    if COLOR not in index["layers"] or not index["wall_types"]:
        raise ValueError("it has no colour layer or no wall type")
    flat = Frame(Baking.cleaned("tile_px", index["tile_px"]), 0, VIEWS[index["view"]].is_iso)
    height = operator.index(index["sprite_size"][1])
    if not flat.tile or height < flat.depth:
        raise ValueError("its sprites are smaller than a tile")
    frame = flat._replace(overhang=height - flat.depth)
    return Sheet(LAYOUTS[index["layout"]], index["view"], frame, (), palette=_palette(index))


def _palette(index: Members) -> Palette | None:
    if "palette" not in index:
        return None
    colors = [rgb(Baking.cleaned("tint", each)) for each in index["palette"]]
    if len(colors) < 2:
        raise ValueError("its palette has too few colours")
    return np.array(colors, np.uint8).reshape(len(colors), 3)


def _keys(sprites: Sequence[Members], layout: Layout) -> tuple[Key, ...]:
    keys = tuple(
        Key(operator.index(sprite["mask"]), sum({1 << CORNER_NAMES.index(name) for name in sprite.get("square", "")}))
        for sprite in sprites
        if "mask" in sprite
    )
    standard = tuple(map(Key, layout.masks))
    if keys and (keys[: len(standard)] != standard or {key.mask for key in keys} - set(layout.masks)):
        raise ValueError(f"the masks are not those of {layout.name}")
    return keys


class _Reader:
    def __init__(self, sheet: Sheet, layers: list[str], folder: Path, read_image: ImageReader) -> None:
        self._sheet, self._layers, self._folder, self._read = sheet, layers, folder, cache(read_image)

    def found(self, members: Members) -> SetOnDisk:
        walls = [members, *members.get("wall_variants", ())]
        floors = [members["floor"], *members.get("floor_variants", ())] if "floor" in members else []
        return SetOnDisk(
            self._wall_set(members, walls[1:], floors),
            [[sprite.get("checksum", "") for sprite in each["sprites"]] for each in walls],
            [floor.get("checksum", "") for floor in floors],
        )

    def _wall_set(self, members: Members, variants: list[Members], floors: list[Members]) -> WallSet:
        sprites, layout = members["sprites"], LAYOUTS[members.get("layout", self._sheet.layout.name)]
        keys, profile = _keys(sprites, layout), Profile(**members["profile"])
        if any(len(each["sprites"]) != len(keys) for each in variants):
            raise ValueError("a variant lacks some walls")
        others = sprites[len(keys) :]
        return WallSet(
            name=str(members["name"]),
            profile=profile,
            layout=layout,
            drawn_height=_amount(members.get("drawn_height", layout.drawn_height or profile.rise)),
            keys=keys,
            layers=self._stacks(sprites),
            floors=self._floor(floors[0]) if floors else {},
            fittings=tuple(map(fitting_in, others)),
            wall_variants=tuple(_variant(each, self._stacks(each["sprites"])) for each in variants),
            floor_variants=tuple(_variant(each, self._floor(each)) for each in floors[1:]),
            shadows=self._shadows(members["shadow"]) if "shadow" in members else None,
            entry=_entry(members["entry"]) if "entry" in members else None,
            jambs={fitting_in(each): self._jambs(each["jambs"]) for each in others if "jambs" in each},
        )

    def _jambs(self, text: str) -> Jambs:
        shape = 2, self._sheet.frame.height, self._sheet.frame.tile
        numbers = zlib.decompressobj().decompress(base64.b64decode(text), int(np.prod(shape)))
        return np.frombuffer(numbers, np.uint8).reshape(shape)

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


def _amount(value: Any) -> float:
    if not 0 <= float(value) < np.inf:
        raise ValueError("a weight or a height must be 0 or more")
    return float(value)


def _variant(members: Members, layers: dict[str, Image]) -> Variant:
    return Variant(str(members["name"]), _amount(members["weight"]), layers)


def _entry(members: Members) -> Entry:
    finish = Finish(**{name: Tile.cleaned(name, members[name]) for name in Finish._fields if name in members})
    return Entry(str(members["kind"]), str(members["style"]), finish, str(members["glyph"]), "water" in members)
