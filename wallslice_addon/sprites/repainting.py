"""Carries what an artist paints on the standard sheet over to the sprites beside it that they have left alone."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.color import Image
from ..tiling.shapes import AROUND, HALVES, E, N, S, W
from .film import COLOR
from .fittings import IN_WALLS, Fitting
from .jambs import Jambs, following, traced
from .layout import Key
from .projection import VIEWS
from .sheet import Sheet, Variant, WallSet


class SetOnDisk(NamedTuple):
    """A set as its images are now, and the checksums that they were baked with. Version 1.0 wrote none."""

    art: WallSet
    sprites: Sequence[Sequence[str]]  # for each variant
    floors: Sequence[str]

    def is_painted(self, number: int) -> bool:
        return self.sprites[0][number] not in ("", checksum(self.art.layers[COLOR][number]))

    def is_as_baked(self, number: int) -> bool:
        return self.sprites[0][number] == checksum(self.art.layers[COLOR][number])


def checksum(sprite: Image) -> str:
    """Editors change the colour of pixels that are clear."""
    return f"{zlib.crc32((sprite * (sprite[..., 3:] > 0)).tobytes()):08x}"


def jambs_of(art: WallSet) -> Mapping[Fitting, Jambs]:
    """Those of each opening."""
    if not _has_straight_walls(art):
        return art.jambs
    sprites, found = art.layers[COLOR], {}
    for number, fitting in enumerate(art.fittings, len(art.keys)):
        if fitting.name in IN_WALLS:
            found[fitting] = traced(sprites[number], sprites[_straight_wall(art, fitting)])
    return found


def _has_straight_walls(art: WallSet) -> bool:
    return bool(art.keys) and not art.layout.is_dual


def _straight_wall(art: WallSet, opening: Fitting) -> int:
    return _number_of(art, N | S if opening.turns else E | W)


def _number_of(art: WallSet, mask: int) -> int:
    return art.keys.index(Key(int(art.layout.to_own_bits(np.array(mask)))))


def repainted(every: Sequence[SetOnDisk], sheet: Sheet) -> tuple[WallSet, ...]:
    return tuple(_repainted(each, _host_of(each, every), sheet) for each in every)


def _host_of(found: SetOnDisk, every: Sequence[SetOnDisk]) -> SetOnDisk:
    """The set with the walls that its openings stand in: for an entry, the first wall of its style."""
    style = found.art.entry and found.art.entry.style
    walls = (each for each in every if each.art.keys and each.art.entry and each.art.entry.style == style)
    return found if found.art.keys else next(walls, found)


def _repainted(found: SetOnDisk, host: SetOnDisk, sheet: Sheet) -> WallSet:
    art, stack = found.art, found.art.layers[COLOR].copy()
    is_painted = [found.is_painted(number) for number in range(len(art.keys))]
    for number in range(len(art.layout.masks), len(art.keys)) if any(is_painted) else ():
        if found.is_as_baked(number):
            _square_corners(stack, number, art, sheet, is_painted)
    for number, fitting in enumerate(art.fittings, len(art.keys)):
        if fitting in art.jambs and _has_straight_walls(host.art) and found.is_as_baked(number):
            straight = _straight_wall(host.art, fitting)
            if host.is_painted(straight):
                stack[number] = following(stack[number], host.art.layers[COLOR][straight], art.jambs[fitting])
    walls = (_wall_variant(*each, stack, found.sprites[0]) for each in zip(art.wall_variants, found.sprites[1:]))
    floors = (_floor_variant(*each, found) for each in zip(art.floor_variants, found.floors[1:]))
    return replace(art, layers={**art.layers, COLOR: stack}, wall_variants=tuple(walls), floor_variants=tuple(floors))


def _wall_variant(variant: Variant, baked: Sequence[str], first: Image, first_baked: Sequence[str]) -> Variant:
    """A sprite that is as it was baked gives way to the first variant's, if that is not."""
    stack = variant.layers[COLOR].copy()
    for number, sprite in enumerate(stack):
        if checksum(sprite) == baked[number] and checksum(first[number]) != first_baked[number]:
            sprite[:] = first[number]
    return variant._replace(layers={**variant.layers, COLOR: stack})


def _floor_variant(variant: Variant, baked: str, found: SetOnDisk) -> Variant:
    first = found.art.floors[COLOR]
    if checksum(variant.layers[COLOR]) == baked and checksum(first) != found.floors[0]:
        return variant._replace(layers={**variant.layers, COLOR: first})
    return variant


def _square_corners(stack: Image, number: int, art: WallSet, sheet: Sheet, is_painted: Sequence[bool]) -> None:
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
    if any(is_painted[each] for each in np.unique(sources)):
        stack[number] = np.take_along_axis(stack, sources[None, ..., None], 0)[0]


def _seen_points(sheet: Sheet, height: float) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, the x and y at which it meets a square wall."""
    view = VIEWS[sheet.view]
    points = view.on_ground(sheet.frame.spots() + np.array([0, view.lift * height]))
    towards = view.to_camera[:2]
    below_top = np.zeros(points.shape[:2])  # a ray that misses the top goes on down to a side
    for axis in np.flatnonzero(abs(towards) > 1e-9):
        beyond = points[..., axis] * np.sign(towards[axis]) - 0.5
        below_top = np.maximum(below_top, beyond / abs(towards[axis]))
    x, y = np.moveaxis(points - below_top[..., None] * towards, -1, 0)
    return x, y
