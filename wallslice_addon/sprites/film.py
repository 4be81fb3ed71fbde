"""Rendered pixels, from which pictures are put together by number.

A picture is first a grid of the numbers of its pixels. Each layer is then one look-up, so all share one shape.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..core.color import Image, to_bytes
from . import edges
from .drawing import FLAT, UNLIT
from .shading import Painter, Swatch, tones

COLOR, GREY, NORMAL = "color", "grey", "normal"  # the other layers of a sheet are named after their overlay
FORM = "form"  # rendered only to find the lines
FLAT_NORMAL = (127, 127, 255, 255)
AIR = 0  # the number of the pixel that is clear


class Views(NamedTuple):
    """Pictures of some sprites, as the numbers of their pixels, with a margin."""

    alone: np.ndarray
    among: np.ndarray  # with the neighbours that they join
    margin: int
    sight: edges.Sight | None = None  # of a whole level
    are_props: bool = False


def layers_to_render(painter: Painter, shadings: Sequence[str]) -> list[str]:
    is_shaded = painter.drawing.ink or not {FLAT, UNLIT}.issuperset(shadings)
    return [COLOR, NORMAL, FORM] if is_shaded else [COLOR]


class Film:
    def __init__(self) -> None:
        self._strips: list[dict[str, Image]] = []
        self._length = AIR + 1

    def add(self, layers: Mapping[str, Image]) -> np.ndarray:
        """Takes the layers of one render, and returns the numbers of its pixels."""
        is_solid = layers[COLOR][..., 3] > 0
        places = np.flatnonzero(is_solid)
        self._strips.append({name: _take(np.ascontiguousarray(image), places) for name, image in layers.items()})
        numbers = np.full(is_solid.shape, AIR, np.int32)
        numbers[is_solid] = self._length + np.arange(len(places))
        self._length += len(places)
        return numbers

    def developed(self, swatches: Sequence[Swatch], painter: Painter, tile: int) -> "Developed":
        air = np.zeros((1, 4), np.uint8)
        layers = {name: np.concatenate([air, *(each[name] for each in self._strips)]) for name in self._strips[0]}
        return Developed(layers, swatches, painter, tile)


class Developed:
    """Makes finished layers of the pictures that are asked for."""

    def __init__(self, layers: dict[str, Image], swatches: Sequence[Swatch], painter: Painter, tile: int) -> None:
        color, drawing = layers[COLOR], painter.drawing
        self._fineness, self._tile, self._is_inked = drawing.fineness, tile, drawing.ink
        self._has_lines = FORM in layers or drawing.outline
        self._form = layers.pop(FORM, np.zeros_like(color))
        self._form[:, 3] = color[:, 3]
        self._normal = layers.pop(NORMAL, None)
        if self._normal is not None:
            self._normal[self._normal[:, 3] == 0] = FLAT_NORMAL
            self._normal[:, 3] = color[:, 3]
        normal = color if self._normal is None else self._normal
        self._tones = tones(color, normal, self._form, swatches, painter)
        self._overlays = {name: _bare_made_clear(image) for name, image in layers.items() if name != COLOR}

    @property
    def margin(self) -> int:
        """What its pictures need on each side, in the pixels that were rendered."""
        return 2 * self._width * self._fineness

    @property
    def _width(self) -> int:
        return edges.line_width(self._tile)

    def layers(self, views: Views, has_lines: bool = True, is_crisp: bool = False) -> dict[str, Image]:
        """`is_crisp`: its outline stays hard even if it is smooth inside."""
        has_lines &= self._has_lines
        among = self._layers(views.among, has_lines, views)
        is_hidden = (views.alone != AIR) & (views.alone != views.among)
        alone = self._layers(views.alone, has_lines, views._replace(sight=None)) if is_hidden.any() else among
        inner = np.s_[..., views.margin : -views.margin, views.margin : -views.margin, :]
        is_own, is_any = ((each != AIR)[..., None][inner] for each in (views.alone, views.among))
        found = {}
        for name, image in among.items():
            own = _unpacked(np.where(is_hidden[..., None], _packed(alone[name]), _packed(image))[inner] * is_own)
            found[name] = own if self._fineness == 1 else self._smoothed(own, image[inner], is_own, is_any, is_crisp)
        if NORMAL in found:
            found[NORMAL][found[NORMAL][..., 3] == 0] = (*FLAT_NORMAL[:3], 0)
        return found

    def _layers(self, numbers: np.ndarray, has_lines: bool, views: Views) -> dict[str, Image]:
        marks = np.zeros(numbers.shape, np.uint8)
        if has_lines:
            normals = _take(self._normal, numbers) if self._is_inked and self._normal is not None else None
            fine = self._tile * self._fineness
            width = max(edges.line_width(fine), self._fineness)
            marks = edges.marks(_take(self._form, numbers), fine, width, normals, views.sight)
            marks = edges.sparing_thin(marks, numbers != AIR, width) if views.are_props else marks
        found = {COLOR: _take(self._tones.reshape(-1, 4), marks.astype(np.int64) * len(self._form) + numbers)}
        if self._normal is not None:
            found[NORMAL] = _take(self._normal, numbers)
        inside = np.where(marks == edges.SILHOUETTE, AIR, numbers)
        return found | {name: _take(pixels, inside) for name, pixels in self._overlays.items()}

    def _smoothed(self, own: Image, among: Image, is_own: np.ndarray, is_any: np.ndarray, is_crisp: bool) -> Image:
        """A pixel that it shares with its neighbours is drawn whole by each of them, or a hairline would show."""
        share, is_covered = self._mean(is_own), self._mean(is_any) == 1
        found = np.where(is_covered & (share > 0), self._blended(among), self._blended(own))
        middle = np.s_[..., self._fineness // 2 :: self._fineness, self._fineness // 2 :: self._fineness, :]
        return found * is_own[middle] if is_crisp else found

    def _blended(self, image: Image) -> Image:
        alpha = self._mean(image[..., 3:])
        weighted = self._mean(image[..., :3] * image[..., 3:].astype(np.float32))
        return to_bytes(np.concatenate([weighted / np.maximum(alpha, 1e-6), alpha], -1))

    def _mean(self, image: np.ndarray) -> np.ndarray:
        step = self._fineness
        parts = (image[..., row::step, col::step, :] for row in range(step) for col in range(step))
        return np.sum(list(parts), 0, np.float32) / step**2


def _take(pixels: Image, numbers: np.ndarray) -> Image:
    return _unpacked(_packed(pixels).take(numbers)[..., None])


def _packed(image: Image) -> np.ndarray:
    """One number for each pixel, which numpy moves much faster than four."""
    return image.view(np.uint32)


def _unpacked(pixels: np.ndarray) -> Image:
    return pixels.view(np.uint8)


def _bare_made_clear(overlay: Image) -> Image:
    """Bare wall was rendered black, so that it hides the ore behind it."""
    return overlay * overlay[:, :3].any(1, keepdims=True)
