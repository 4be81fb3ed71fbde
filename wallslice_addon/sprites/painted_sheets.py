"""Reads art from elsewhere: one bare PNG, or a folder of five tiles."""

import re
from pathlib import Path

import numpy as np

from ..core.color import Image, resized
from ..core.errors import InputError
from ..styles.patterns import texture
from ..styles.style import Profile, Style
from .atlas import crop
from .film import COLOR
from .layout import Key, Layout
from .layouts import LAYOUTS, QUAD5
from .projection import ISO, Frame
from .sheet import Sheet, WallSet
from .sheet_writer import INDEX
from .tilesets import ImageReader

_INVISIBLE = 2  # alpha below this is nothing
_CLEARLY_BETTER = 0.15  # how much more of an image a later layout must explain
# Where a neighbour shows in a sprite, in tiles east and north of its middle.
_SPOTS = {"N": (0, 0.44), "E": (0.44, 0), "S": (0, -0.44), "W": (-0.44, 0)}
_DUAL_SPOTS = {"NW": (-0.3, 0.3), "NE": (0.3, 0.3), "SW": (-0.3, -0.3), "SE": (0.3, -0.3)}


def read_painted(path: Path, read_image: ImageReader, layout_name: str, view: str) -> Sheet:
    """Without a layout's name, it is the one that the image's shape and its seams suit best."""
    if path.is_dir():
        tiles = _five_files(path, read_image)
        return _painted(path.name, QUAD5, view, Frame(tiles.shape[2], 0), tiles)
    image, layouts = read_image(path), [LAYOUTS[layout_name]] if layout_name else list(LAYOUTS.values())
    fitting = [(layout, frame) for layout in layouts if (frame := layout.frame_in(image, view))]
    if not fitting and view == ISO:
        raise InputError(
            path,
            f"is {image.shape[1]} x {len(image)} pixels; isometric sprites are a multiple of 4 pixels wide, "
            "and 1 to 4 times half of that high",
        )
    if not fitting:
        sizes = ", ".join("{} x {} for {}".format(*each.usual_size, each.name) for each in layouts)
        raise InputError(
            path, f"is {image.shape[1]} x {len(image)} pixels; expected {sizes}, or that at another tile size"
        )
    scores = [
        _likeness(layout, image, frame) + _blank_slots(layout, image, frame) - _CLEARLY_BETTER * rank
        for rank, (layout, frame) in enumerate(fitting)
    ]
    layout, frame = fitting[int(np.argmax(scores))]
    others = " or ".join(other.name for other, _ in fitting if other is not layout)
    notes = (f"took {path.name} for {layout.name}; if it is {others}, give --layout",) if others else ()
    return _painted(path.stem, layout, view, frame, layout.unpack(image, frame), notes)


def _likeness(layout: Layout, image: Image, frame: Frame) -> float:
    """How much of the differences between its sprites the layout's bits explain, from 0 to 1."""
    sprites = layout.unpack(image, frame).astype(float)
    sprites[..., :3] *= sprites[..., 3:] / 255
    explained = total = 1e-9
    for name, spot in (_DUAL_SPOTS if layout.is_dual else _SPOTS).items():
        right, down = frame.ground.seen(np.array([*spot, 0])) * frame.tile
        seen = sprites[:, int(frame.overhang + frame.depth / 2 + down), int(frame.tile / 2 + right)]
        is_set = (np.array(layout.masks) & layout.bits[name]) > 0
        explained += np.square(seen[is_set].mean(0) - seen[~is_set].mean(0)).sum() * is_set.var()
        total += seen.var(0).sum()
    return explained / total if total > 1e-6 else 0.0


def _blank_slots(layout: Layout, image: Image, frame: Frame) -> int:
    """How many of the slots that the layout leaves empty are so in the image."""
    slots = [(col, row) for row, masks in enumerate(layout.grid) for col, mask in enumerate(masks) if mask is None]
    rects = [[col * frame.tile, row * frame.height, frame.tile, frame.height] for col, row in slots]
    return sum(not crop(image, rect)[..., 3].any() for rect in rects)


def _five_files(folder: Path, read_image: ImageReader) -> np.ndarray:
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
    return np.stack(tiles)


def _painted(name: str, layout: Layout, view: str, frame: Frame, sprites: Image, notes: tuple[str, ...] = ()) -> Sheet:
    sprites[sprites[..., 3] < _INVISIBLE] = 0
    floor = resized(texture(Style().floor_pattern, "floor", Style().floor_color), frame.tile, frame.depth)
    floors = {COLOR: floor * (frame.corners() < 4)[..., None]}
    # We cannot know where painted walls leave the ground bare. Modelled ones have floor under every open corner.
    profile = Profile(slice=_slice_of(layout, frame, sprites), detail="full")
    height = layout.drawn_height or frame.overhang / frame.tile
    art = WallSet(
        name, profile, layout, height, tuple(map(Key, layout.masks)), {COLOR: sprites}, floors, is_painted=True
    )
    return Sheet(layout, view, frame, (art,), notes)


def _slice_of(layout: Layout, frame: Frame, sprites: Image) -> float:
    """From how much the foot of the lone wall lacks at each end."""
    rows = (sprites[layout.masks.index(0), :, :, 3] > 0).sum(1)
    if layout.is_dual or frame.is_iso or not rows.any():
        return 0.0
    lacking = (frame.tile - rows[rows > 0][-1]) / 2
    return 0.0 if lacking <= 1 else round(min((lacking + 0.5) / frame.tile, 0.5), 2)
