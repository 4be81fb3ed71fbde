"""Reads a baked folder, or hand-painted art: one bare PNG, or a folder of five tiles."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..core.color import Image, resized
from ..core.errors import InputError, WallSliceError
from ..core.files import note_input, read_text
from ..kits.slots import SPRITES
from ..styles.patterns import texture
from ..styles.style import Profile, Style
from ..tiling.shapes import CORNER_NAMES
from .atlas import crop
from .layout import Key, Layout
from .layouts import LAYOUTS, QUAD5
from .projection import VIEWS, Frame
from .sheet import COLOR, FITTING_DIRECTIONS, GREY, NORMAL, SHEET_FORMAT, Fitting, Sheet, WallSet
from .sheet_writer import INDEX, layer_file

ImageReader = Callable[[Path], Image]
# We cannot know where painted walls leave the ground bare. An inset puts floor under every open corner.
_PAINTED = Profile(inset=0.01)
_INVISIBLE = 2  # alpha below this is nothing


def read_sheet(path: Path, read_image: ImageReader, layout: str = "") -> Sheet:
    """`layout` settles which layout a bare PNG is in, where its shape does not."""
    index = path if path.suffix.lower() == ".json" else path / INDEX
    note_input(index)
    if index.is_file():
        sheet = _baked(index, cache(read_image))
        if layout not in ("", sheet.layout.name):
            raise InputError(index, f"was baked as {sheet.layout.name}, not {layout}")
        return sheet
    if path.is_dir():
        return _five_files(path, read_image)
    return _bare(path, read_image(path), layout)


def _baked(path: Path, read_image: ImageReader) -> Sheet:
    try:
        index = SHEET_FORMAT.upgraded(json.loads(read_text(path)), path)
        frame = Frame(index["tile_px"], index["sprite_size"][1] - index["tile_px"])
        sets = tuple(_baked_set(each, index["layers"], path.parent, read_image) for each in index["wall_types"])
        if {each.layers[COLOR].shape[1:3] for each in sets} != {(frame.height, frame.tile)}:
            raise ValueError("the rectangles are not of the sprite size")
        layout = LAYOUTS[index["layout"]]
        if any(
            [key.mask for key in each.keys[: len(layout.masks)]] != layout.masks
            or {key.mask for key in each.keys} - {*layout.masks}
            for each in sets
        ):
            raise ValueError(f"the masks are not those of {layout.name}")
        if index["view"] not in VIEWS or not {COLOR} <= {*index["layers"]}:
            raise ValueError("its view or layers are unknown")
        return Sheet(layout, index["view"], frame, sets)
    except json.JSONDecodeError as error:
        raise InputError(path, f"not valid JSON: {error.msg}", error.lineno, error.colno) from None
    except InputError:
        raise
    except (WallSliceError, AttributeError, KeyError, IndexError, TypeError, ValueError, RecursionError) as error:
        raise InputError(path, f"not the index of a baked sheet ({type(error).__name__}: {error})") from None


def _baked_set(entry: dict[str, Any], layers: list[str], folder: Path, read_image: ImageReader) -> WallSet:
    sprites = entry["sprites"]

    def cut(sprite: dict[str, Any], layer: str) -> Image:
        path = folder / layer_file(Path(sprite["image"]).stem, layer)
        rects = np.array([other["rect"] for other in (*sprites, entry["floor"]) if other["image"] == sprite["image"]])
        (width, height), image = (rects[:, :2] + rects[:, 2:]).max(0), read_image(path)
        if image.shape[:2] != (height, width):
            raise InputError(path, f"is {image.shape[1]} x {image.shape[0]} pixels; expected {width} x {height}")
        return crop(image, sprite["rect"])

    keys = tuple(
        Key(sprite["mask"], sum(1 << CORNER_NAMES.index(name) for name in sprite.get("square", "")))
        for sprite in sprites
        if "mask" in sprite
    )
    fittings = tuple(
        Fitting(name, FITTING_DIRECTIONS.index(sprite[name]))
        for sprite in sprites
        for name in SPRITES
        if name in sprite
    )
    stacks = {layer: np.stack([cut(sprite, layer) for sprite in sprites]) for layer in layers}
    floors = {layer: cut(entry["floor"], layer) for layer in layers if layer in (COLOR, GREY, NORMAL)}
    return WallSet(entry["name"], Profile(**entry["profile"]), keys, stacks, floors, fittings)


def _bare(path: Path, image: Image, layout_name: str) -> Sheet:
    height, width = image.shape[:2]
    layouts = [LAYOUTS[layout_name]] if layout_name else list(LAYOUTS.values())
    for layout in layouts:
        if (sprites := layout.unpack(image)) is not None:
            return _painted(path.stem, layout, sprites)
    sizes = ["{} x {} for {}".format(*each.usual_size, each.name) for each in layouts]
    raise InputError(path, f"is {width} x {height} pixels; expected {', '.join(sizes)}, or that at another tile size")


def _five_files(folder: Path, read_image: ImageReader) -> Sheet:
    files = sorted(folder.iterdir())
    tiles = []
    for mask in QUAD5.masks:
        pattern = re.compile(rf"(.*\D_)?{mask}(_\d+)?\.png", re.IGNORECASE)
        path = next((each for each in files if pattern.fullmatch(each.name)), None)
        if path is None:
            raise InputError(folder, f"has no {INDEX}, and no tile such as wall_{mask}_0.png of a set of five")
        tiles.append(read_image(path))
        size = tiles[0].shape[1]
        if tiles[-1].shape[:2] != (size, size):
            raise InputError(path, f"is {tiles[-1].shape[1]} x {len(tiles[-1])} pixels; expected {size} x {size}")
    return _painted(folder.name, QUAD5, np.stack(tiles))


def _painted(name: str, layout: Layout, sprites: np.ndarray) -> Sheet:
    sprites[sprites[..., 3] < _INVISIBLE] = 0
    frame = Frame(sprites.shape[2], sprites.shape[1] - sprites.shape[2])
    floor = resized(texture(Style().floor_pattern, "floor", Style().floor_color), frame.tile, frame.tile)
    keys = tuple(map(Key, layout.masks))
    return Sheet(layout, "oblique", frame, (WallSet(name, _PAINTED, keys, {COLOR: sprites}, {COLOR: floor}),))
