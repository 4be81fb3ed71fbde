"""Rendered shots -> the finished layers of one wall type."""

from collections.abc import Mapping

import numpy as np

from ..core.color import Image, lightness, recolor, with_rgb
from ..styles.style import Profile
from .layout import Key
from .projection import Frame
from .recipes import FITTING_RECIPES, FLOOR_RECIPE, Cutout, Recipe, Shot, assemble
from .sheet import COLOR, GREY, NORMAL, Baking, WallSet

OUTLINE = (27, 27, 43, 255)
FLAT_NORMAL = (127, 127, 255, 255)
# Games that colourise turn darker greys black.
WALL_GREYS = (160, 250)
FLOOR_GREY = 205
_SOUTH = 4  # in edge16


def finish(
    name: str,
    profile: Profile,
    recipes: Mapping[Key, Recipe],
    rendered: Mapping[str, Mapping[Shot, Cutout]],
    frame: Frame,
    baking: Baking,
) -> WallSet:
    walls = len(recipes)
    fittings = {key: recipe for key, recipe in FITTING_RECIPES.items() if recipe.shown[0].shot in rendered[COLOR]}
    every = [*recipes.values(), *fittings.values()]
    rows = [_row_order(frame, 0 if key.mask & _SOUTH else baking.cap_rows) for key in recipes]
    rows += [_row_order(frame, 0)] * len(fittings)
    layers = {
        layer: np.stack([assemble(recipe.shown, cutouts, frame)[order] for recipe, order in zip(every, rows)])
        for layer, cutouts in rendered.items()
    }
    floors = {
        layer: assemble(FLOOR_RECIPE.shown, rendered[layer], Frame(frame.tile, 0))
        for layer in rendered
        if layer in (COLOR, NORMAL)
    }
    floor = floors[COLOR]
    clear = layers[COLOR][..., 3] == 0
    for overlay in baking.overlays():  # bare wall was rendered black, so that it hides the ore behind it
        layers[overlay][~layers[overlay][..., :3].any(-1)] = 0
    if NORMAL in layers:
        layers[NORMAL][layers[NORMAL][..., 3] == 0] = FLAT_NORMAL
        layers[NORMAL][..., 3] = layers[COLOR][..., 3]
    if baking.grey:
        layers[GREY] = _light_grey(layers[COLOR])
        floors[GREY] = with_rgb(floor, FLOOR_GREY + 255 * (lightness(floor) - lightness(floor).mean())[..., None])
    layers[COLOR][:walls] = recolor(layers[COLOR][:walls], baking.color, baking.tint)
    if baking.outline:
        edges = ~clear & np.stack([_beside_air(r, rendered[COLOR], frame, order) for r, order in zip(every, rows)])
        for layer in layers.keys() - {NORMAL}:
            layers[layer][edges] = OUTLINE if layer in (COLOR, GREY) else 0
    for layer in layers.keys() - {NORMAL}:
        layers[layer][clear] = 0
    return WallSet(name, profile, tuple(recipes), layers, floors, tuple(fittings))


def _row_order(frame: Frame, cap_rows: int) -> np.ndarray:
    """Which rendered row each row of a sprite shows. A wall that runs on to the south keeps its whole cap."""
    if not cap_rows:
        return np.arange(frame.height)
    cap = np.linspace(0, frame.tile - 1, cap_rows)
    face = np.linspace(frame.tile, frame.height - 1, frame.height - cap_rows)
    return np.rint(np.concatenate([cap, face])).astype(int)


def _beside_air(recipe: Recipe, cutouts: Mapping[Shot, Cutout], frame: Frame, rows: np.ndarray) -> np.ndarray:
    """The pixels next to one that neither this wall nor its neighbours cover."""
    air = assemble(recipe.surroundings, cutouts, frame, margin=1)[[0, *(rows + 1), -1], :, 3] == 0
    return air[:-2, 1:-1] | air[2:, 1:-1] | air[1:-1, :-2] | air[1:-1, 2:]


def _light_grey(sprites: Image) -> Image:
    light = lightness(sprites)
    seen = light[sprites[..., 3] > 0]
    span = (seen.min(initial=1), seen.max(initial=0) + 1e-6)
    return with_rgb(sprites, np.interp(light, span, WALL_GREYS)[..., None])
