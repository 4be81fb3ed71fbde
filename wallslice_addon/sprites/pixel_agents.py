"""Sprites as Pixel Agents shows them: grey art, which each tile colourises."""

import colorsys
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..core.color import Image, lightness, with_rgb
from ..core.requests import Request
from .film import COLOR, GREY
from .layouts import EDGE16
from .shading import OUTLINE
from .sheet import Baking, Sheet, WallSet

BAKING = Baking(layout=EDGE16.name, cap_rows=8, outline=True, grey=True)
# The game's own walls are 198 and 255, and the colour of its default office leaves little of a grey below 180.
WALL_GREYS = (180, 255)
GAME_FLOOR_GREY = 160  # about the mean of the game's own floors
_MAX_SHIFT = 0.5  # of lightness, at a brightness of 100
_MAX_GAIN = 2  # at a contrast of 100


def usual_baking(request: Request) -> Baking | None:
    """The game's, unless the request is for sprites of another shape."""
    return None if {"layout", "view", "tile_px"} & set(request.given(Baking)) else BAKING


def with_game_corners(sheet: Sheet, request: Request) -> Sheet:
    """Square unless a slice is asked for: under a sliced corner the game shows a flat fill, and not the floor."""
    if any(name in request for name in ("slice", "gap", "round")) or sheet.layout is not EDGE16:
        return sheet
    return replace(sheet, sets=tuple(map(_squared, sheet.sets)))


def _squared(wall_set: WallSet) -> WallSet:
    """With each wall's sprite replaced by the one of its mask that keeps the most corners."""
    by_corners = sorted(enumerate(wall_set.keys), key=lambda each: each[1].kept)
    squarest = {key.mask: number for number, key in by_corners}
    order = [squarest[key.mask] for key in wall_set.keys]
    order += range(len(order), len(wall_set.layers[COLOR]))

    def reordered(layers: Mapping[str, Image]) -> dict[str, Image]:
        return {name: stack[order[: len(stack)]] for name, stack in layers.items()}

    variants = tuple(each._replace(layers=reordered(each.layers)) for each in wall_set.wall_variants)
    return replace(wall_set, layers=reordered(wall_set.layers), wall_variants=variants)


def greyed(art: WallSet) -> WallSet:
    """With walls and floors in the greys that the game's colours are meant for."""

    def walls(layers: Mapping[str, Image]) -> Mapping[str, Image]:
        sprites, count = layers[COLOR].copy(), len(art.keys)
        sprites[:count] = _grey_walls(layers.get(GREY, sprites)[:count], is_baked=GREY in layers)
        return {**layers, COLOR: sprites}

    def floor(layers: Mapping[str, Image]) -> Mapping[str, Image]:
        light = lightness(layers[COLOR])
        return {**layers, COLOR: with_rgb(layers[COLOR], GAME_FLOOR_GREY + 255 * (light - light.mean())[..., None])}

    return replace(
        art,
        layers=walls(art.layers),
        floors=floor(art.floors) if art.floors else {},
        wall_variants=tuple(each._replace(layers=walls(each.layers)) for each in art.wall_variants),
        floor_variants=tuple(each._replace(layers=floor(each.layers)) for each in art.floor_variants),
    )


def _grey_walls(sprites: Image, is_baked: bool) -> Image:
    body = is_body(sprites)
    light = lightness(sprites[body])
    if not body.any() or (not is_baked and 255 * np.quantile(light, 0.25) >= WALL_GREYS[0]):
        return sprites  # painted for the game already
    greys = np.interp(light, (light.min() - 1e-6, light.max()), WALL_GREYS)
    result = sprites.copy()
    result[body] = with_rgb(sprites[body], greys[:, None])
    return result


def is_body(sprites: Image) -> np.ndarray:
    """The pixels that are neither clear nor outline."""
    return (sprites[..., 3] > 0) & (sprites != OUTLINE).any(-1)


def nearest_color(grey: Image, wanted: Image) -> tuple[float, ...]:
    """The H,S,B,C that gives the grey pixels the mean colour of the wanted ones, and their contrast if it can."""
    if not len(grey) or not len(wanted):
        return ()
    hue, light, saturation = colorsys.rgb_to_hls(*wanted[:, :3].mean(0) / 255)
    have = lightness(grey)
    gain = min(lightness(wanted).std() / have.std(), _MAX_GAIN) if have.std() > 1e-6 else 1
    # Contrast turns about mid-grey, so it also lightens light art. Brightness can take back only so much.
    above_middle = have.mean() - 0.5
    if above_middle > 0:
        gain = min(gain, light / above_middle)
    shift = np.clip(light - (0.5 + gain * above_middle), -_MAX_SHIFT, _MAX_SHIFT)
    return round(360 * hue), round(100 * saturation), round(100 * shift / _MAX_SHIFT), round(100 * (gain - 1))
