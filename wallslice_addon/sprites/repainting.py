"""Carries what an artist paints on the standard sheet over to the sprites beside it that they have left alone."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..core.color import Image
from ..tiling.shapes import AROUND, HALVES, E, N, S, W
from .film import COLOR
from .fittings import IN_WALLS
from .layout import Key
from .projection import VIEWS, Frame
from .sheet import Sheet, WallSet

_ALIKE = 48  # how far the bytes of a doorway's wall may be from those of a straight wall


def checksum(sprite: Image) -> str:
    """Editors change the colour of pixels that are clear."""
    return f"{zlib.crc32((sprite * (sprite[..., 3:] > 0)).tobytes()):08x}"


def wall_pixels(art: WallSet, number: int) -> str:
    """Which pixels of a door or window show the wall that it stands in, as text. Empty for any other sprite."""
    straight = _straight_wall(art, number)
    if straight is None:
        return ""
    own, wall = art.layers[COLOR][[number, straight]].astype(int)
    is_wall = (np.abs(own - wall).max(-1) < _ALIKE) & (own[..., 3] > 0)
    return base64.b64encode(zlib.compress(np.packbits(is_wall).tobytes())).decode()


def _straight_wall(art: WallSet, number: int) -> int | None:
    fitting = art.fittings[number - len(art.keys)] if number >= len(art.keys) else None
    if not (fitting and fitting.name in IN_WALLS and art.keys and not art.layout.is_dual):
        return None
    return _number_of(art, N | S if fitting.turns else E | W)


def _number_of(art: WallSet, mask: int) -> int:
    return art.keys.index(Key(int(art.layout.to_own_bits(np.array(mask)))))


def repainted(art: WallSet, sheet: Sheet, checksums: Sequence[Sequence[str]], walls: Mapping[int, str]) -> WallSet:
    """`checksums` are those of each variant's sprites as they were baked, and `walls` come from `wall_pixels`."""
    stacks = [art.layers[COLOR].copy(), *(each.layers[COLOR].copy() for each in art.wall_variants)]
    is_changed = [
        [was not in ("", checksum(each)) for each, was in zip(*pair)] for pair in zip(stacks, checksums, strict=True)
    ]
    standard, first = len(art.layout.masks), stacks[0]
    if not art.keys or not any(is_changed[0][:standard]):
        return art
    for number in (n for n in range(standard, len(first)) if checksums[0][n] and not is_changed[0][n]):
        if number < len(art.keys):
            _square_corners(first, number, art, sheet, is_changed[0])
        elif (straight := _straight_wall(art, number)) is not None and is_changed[0][straight] and number in walls:
            is_wall = _unpacked(walls[number], sheet.frame)
            first[number][is_wall] = first[straight][is_wall]
    is_redrawn = [checksum(each) != was for each, was in zip(first, checksums[0])]
    for stack, is_own in zip(stacks[1:], is_changed[1:]):
        replaced = [number for number in range(len(stack)) if is_redrawn[number] and not is_own[number]]
        stack[replaced] = first[replaced]
    variants = (each._replace(layers={**each.layers, COLOR: own}) for each, own in zip(art.wall_variants, stacks[1:]))
    return replace(art, layers={**art.layers, COLOR: first}, wall_variants=tuple(variants))


def _unpacked(text: str, frame: Frame) -> np.ndarray:
    count = frame.height * frame.tile
    packed = zlib.decompressobj().decompress(base64.b64decode(text), count)
    return np.unpackbits(np.frombuffer(packed, np.uint8), count=count).reshape(frame.height, frame.tile) > 0


def _square_corners(stack: Image, number: int, art: WallSet, sheet: Sheet, is_changed: Sequence[bool]) -> None:
    """A square corner is the two straight walls that meet in it, mitred."""
    key = art.keys[number]
    sources = np.full(stack.shape[1:3], art.keys.index(Key(key.mask)))
    mask = art.layout.from_own_bits(key.mask)
    x, y = _seen_points(sheet, art.drawn_height)
    for corner in (each for each in range(4) if key.kept & (1 << each) and not art.layout.is_dual):
        east, south = HALVES[corner]
        is_inside = ((x > 0) == east) & ((y < 0) == south)
        before, _, after = AROUND[corner]
        sideways, upright = (before, after) if corner % 2 == 0 else (after, before)
        sources[is_inside & (abs(y) >= abs(x))] = _number_of(art, mask | sideways)
        sources[is_inside & (abs(y) < abs(x))] = _number_of(art, mask | upright)
    if any(is_changed[each] for each in np.unique(sources)):
        stack[number] = np.take_along_axis(stack, sources[None, ..., None], 0)[0]


def _seen_points(sheet: Sheet, height: float) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, the x and y at which it meets a square wall."""
    view = VIEWS[sheet.view]
    points = view.on_ground(sheet.frame.spots() + np.array([0, view.lift * height]))
    towards = view.to_camera[:2]
    beyond = [
        (points[..., axis] * np.sign(way) - 0.5) / abs(way) for axis, way in enumerate(towards) if abs(way) > 1e-9
    ]
    x, y = np.moveaxis(points - np.maximum.reduce([0 * points[..., 0], *beyond])[..., None] * towards, -1, 0)
    return x, y
