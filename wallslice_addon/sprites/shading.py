"""From rendered pixels to the colours of a sprite: painted, or in a few flat shades."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.color import Image, from_linear, lightness, rgb, to_bytes, to_hex, to_linear
from . import palettes
from .drawing import PAINTED, PIXEL, Drawing
from .edges import BODY, JOINT, LIGHT, MATERIAL, RIM, SILHOUETTE
from .palettes import Palette

OUTLINE = (27, 27, 43, 255)
PIXEL_INK = (40, 36, 54)  # the rim of pixel art
# The light that sprites are rendered in. It shows a top in exactly its own colour.
AMBIENT = 0.42
TO_SUN = np.array([-0.45, -0.45, 0.77]) / np.linalg.norm([-0.45, -0.45, 0.77])
# A painter's light: a key from the top left of the picture, and a fill on the fronts.
_SHADE, _FILL, _TO_KEY = 0.32, 0.27, np.array([-0.5, 0.32, 1])
_PAINTED_SHADES = {LIGHT: 1.1, JOINT: 0.62, RIM: 0.46, SILHOUETTE: 0.46}
_INK_SHADES = np.array([0.46, 0.32, 0.32])[:, None, None]  # of joints, rims and silhouettes
_WARMTH = np.array([0.12, 0.03, -0.2])  # darks lean to blue and lights to yellow
_STEP = 1.22  # from one flat shade to the next
_BIAS = 0.2  # towards the lighter step, since lines will darken the picture
_LEVELS = np.arange(-8, 4)
_BODY_LEVELS = (-2, 1)  # of a material with one colour
_TEXTURE_LIGHTNESS, _HUE_STEPS = 0.6, 12
_HUE_AXES = np.array([(1, 1, 1), (1, -0.315, -1), (-1, 0.704, -1)])  # grey, warm and green, the last two without light
_LINEAR = to_linear(np.arange(256)).astype(np.float32)


class Swatch(NamedTuple):
    """How one material is drawn."""

    shading: str
    color: str = ""  # empty if it has many
    beside: tuple[str, ...] = ()  # colours that a palette must not confuse with it


class Painter(NamedTuple):
    drawing: Drawing
    palette: Palette | None = None

    def darkest(self, usual: tuple[int, ...]) -> np.ndarray:
        return np.array(usual[:3]) if self.palette is None else palettes.darkest(self.palette)


def tones(color: Image, normal: Image, form: Image, swatches: Sequence[Swatch], painter: Painter) -> Image:
    """For rows of pixels: the colour that each takes under each mark."""
    materials = np.minimum(form[:, MATERIAL], len(swatches) - 1)
    # Faces are flat, so most pixels are like another in all that counts here, and each kind is shaded once.
    keys = np.column_stack([color, normal[:, :3], materials]).view(np.uint64).ravel()
    distinct, numbers = np.unique(keys, return_inverse=True)
    kinds = distinct[:, None].view(np.uint8)
    return _tones(kinds[:, :4], kinds[:, 4:7], kinds[:, 7], swatches, painter).take(numbers, 1)


def _tones(color: Image, normal: Image, materials: np.ndarray, swatches: Sequence[Swatch], painter: Painter) -> Image:
    found = np.repeat(color[None], SILHOUETTE + 1, 0)
    for shading in {each.shading for each in swatches} & {PAINTED, PIXEL}:
        which = np.flatnonzero(np.take([each.shading == shading for each in swatches], materials) & (color[:, 3] > 0))
        albedo, light = _unlit(color[which], normal[which])
        lit = from_linear(albedo * light)
        if shading == PAINTED:
            found[:, which, :3] = _painted(lit)
        else:
            own = np.array([rgb(each.color) if each.color else (-1, -1, -1) for each in swatches])[materials[which]]
            found[:, which, :3] = _flat_shades(lit, from_linear(albedo), own, swatches, painter)
    if painter.drawing.ink:
        is_pixel_art = np.take([each.shading == PIXEL for each in swatches], materials)[:, None]
        found[JOINT:, :, :3] = np.where(
            is_pixel_art, painter.darkest(PIXEL_INK), to_bytes(_shaded(found[BODY, :, :3], _INK_SHADES))
        )
    if painter.drawing.outline:
        found[SILHOUETTE, :, :3] = painter.darkest(OUTLINE)
    return found


def _unlit(color: Image, normal: Image) -> tuple[np.ndarray, np.ndarray]:
    """The linear colour without the light that it was rendered in, and the painter's light there."""
    facing = normal[:, :3].astype(np.float32) / 127 - 1
    rendered = AMBIENT + (1 - AMBIENT) / TO_SUN[2] * np.maximum(facing @ TO_SUN, 0)
    painted = _SHADE + (1 - _SHADE) * np.maximum(facing @ _TO_KEY, 0) + _FILL * np.maximum(-facing[:, 1], 0)
    return _LINEAR[color[:, :3]] / rendered[:, None], painted[:, None]


def _shaded(colors: np.ndarray, shade: float | np.ndarray) -> np.ndarray:
    return colors * shade * (1 + (np.minimum(shade, 1.5) - 1) * _WARMTH)


def _painted(lit: np.ndarray) -> np.ndarray:
    return to_bytes(np.stack([_shaded(lit, _PAINTED_SHADES.get(mark, 1)) for mark in range(SILHOUETTE + 1)]))


def _ramp(base: np.ndarray, beside: Sequence[str], palette: Palette | None) -> np.ndarray:
    """A colour for each level."""
    wanted = to_bytes(_shaded(base, _STEP ** _LEVELS[:, None].astype(float)))
    if palette is None:
        return wanted
    is_main = _LEVELS == 0
    taken = np.reshape([_ramp(rgb(other), (), palette)[is_main] for other in beside], (-1, 3))
    is_usual = np.isin(_LEVELS, range(_BODY_LEVELS[0], _BODY_LEVELS[1] + 1))
    return palettes.ramp(palette, wanted, is_usual, taken)


def _flat_shades(
    lit: np.ndarray, albedo: np.ndarray, own: np.ndarray, swatches: Sequence[Swatch], painter: Painter
) -> np.ndarray:
    """Each pixel takes a step on the ramp of its material's `own` colour, or failing that of its hue."""
    has_own = own[:, 0] >= 0
    tints = albedo / np.maximum(lightness(albedo), 0.05)[:, None] / 255 @ np.linalg.inv(_HUE_AXES)
    hues = np.rint(tints * _HUE_STEPS) / _HUE_STEPS @ _HUE_AXES
    bases = np.where(has_own[:, None], own, hues * 255 * _TEXTURE_LIGHTNESS)
    keys = bases.clip(0, 1023).astype(np.int64) @ (1 << 20, 1 << 10, 1)
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    beside = {each.color: each.beside for each in swatches if each.beside}
    ramps = [_ramp(base, beside.get(to_hex(base), ()), painter.palette) for base in bases[firsts]]
    levels = np.rint(np.log((lightness(lit) + 0.004) / (lightness(bases) + 0.004)) / np.log(_STEP) + _BIAS).astype(int)
    levels = np.where(has_own, levels.clip(*_BODY_LEVELS), levels)
    joints = np.minimum(levels - 1, _BODY_LEVELS[0])
    by_mark = np.stack([levels, np.minimum(levels + 1, _BODY_LEVELS[1]), np.where(has_own, joints, levels - 2)])
    shades = np.reshape(ramps, (-1, len(_LEVELS), 3))[numbers, (by_mark - _LEVELS[0]).clip(0, len(_LEVELS) - 1)]
    return np.concatenate([shades, np.broadcast_to(painter.darkest(PIXEL_INK), (2, *lit.shape))])
