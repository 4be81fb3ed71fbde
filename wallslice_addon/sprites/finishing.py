"""Rendered shots -> the finished layers of one wall type."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..core.color import Image, lightness, recolor, with_rgb
from ..styles.style import Profile
from . import ground, palettes
from .drawing import PIXEL
from .film import COLOR, GREY, NORMAL, Developed, Views
from .fittings import BUILT, Fitting
from .layout import Key, Layout
from .palettes import Palette
from .projection import Frame
from .recipes import Cutout, Recipe, Shot, views
from .shading import OUTLINE
from .sheet import Baking, Variant, WallSet

FLOOR_GREY = 205
_GREY_SPAN = (0.01, 0.96)  # the shares of the pixels below the darkest grey and the lightest
_SOUTH = 4  # in edge16
_PIXELS_AT_ONCE = 4_000_000
# The variants of plain art, which has none of its own, are these shades of it.
_SHADES = (1, 0.965, 1.03, 0.94, 1.015, 0.98, 1.045, 0.95)

Layers = dict[str, Image]
Choices = Sequence[tuple[str, float]]  # the names and weights of variants


class Programme(NamedTuple):
    """All the sprites of one wall type."""

    name: str
    profile: Profile
    layout: Layout
    shading: str
    drawn_height: float
    walls: Sequence[Mapping[Key, Recipe]]  # for each variant
    wall_choices: Choices
    floors: Sequence[Recipe]
    floor_choices: Choices
    fittings: Mapping[Fitting, Recipe]

    def shots(self) -> list[Shot]:
        every = [*(recipe for each in self.walls for recipe in each.values()), *self.fittings.values(), *self.floors]
        return list(dict.fromkeys(each.shot for recipe in every for each in (*recipe.shown, *recipe.surroundings)))


class SetMaker(NamedTuple):
    film: Developed
    cutouts: Mapping[Shot, Cutout]
    frame: Frame
    baking: Baking
    palette: Palette | None

    def wall_set(self, programme: Programme) -> WallSet:
        baking, layout, profile = self.baking, programme.layout, programme.profile
        walls = [self._walls(each) for each in programme.walls]
        floors = [self._floor(each) for each in programme.floors]
        fittings = self._fittings(programme.fittings)
        to_grey = _grey_scale(walls[0][COLOR] if walls else fittings[COLOR], layout.greys, baking.outline)
        for layers in (*walls, fittings) if baking.grey else ():
            layers[GREY] = to_grey(layers[COLOR])
        for layers in walls:
            layers[COLOR] = self._recolored(layers[COLOR])
        stacks = _joined([*walls[:1], fittings])
        is_shaded = not profile.is_modelled and self.palette is None
        varies = is_shaded and layout.shows_whole_walls
        return WallSet(
            programme.name,
            profile,
            layout,
            programme.drawn_height,
            tuple(programme.walls[0]) if walls else (),
            stacks,
            floors[0],
            tuple(programme.fittings),
            _further(walls, programme.wall_choices, baking.variants if varies else 1),
            _further(floors, programme.floor_choices, baking.variants if is_shaded else 1),
            ground.shadows(profile, self.frame, programme.shading == PIXEL) if baking.shadow and walls else None,
        )

    def _walls(self, recipes: Mapping[Key, Recipe]) -> Layers:
        """A wall that runs on to the south keeps its whole cap."""
        return self._sprites(list(recipes.values()), [not key.mask & _SOUTH for key in recipes])

    def _fittings(self, recipes: Mapping[Fitting, Recipe]) -> Layers:
        """The props come last."""
        built, props = (
            [each for key, each in recipes.items() if (key.name in BUILT) == side] for side in (True, False)
        )
        return _joined([self._sprites(built), self._sprites(props, are_props=True)])

    def _sprites(self, recipes: list[Recipe], has_front: Sequence[bool] = (), are_props: bool = False) -> Layers:
        fine, margin = self.frame.times(self.baking.fineness), self.film.margin
        at_once = max(_PIXELS_AT_ONCE // (fine.tile * fine.height), 1)
        parts = []
        for first in range(0, len(recipes) or 1, at_once):
            seen = views(recipes[first : first + at_once], self.cutouts, fine, margin)
            if self.baking.cap_rows:
                _squeeze_caps(seen, np.flatnonzero(has_front[first : first + at_once]), fine, self.baking)
            parts.append(self.film.layers(seen._replace(are_props=are_props)))
        return self._wanted(_joined(parts))

    def _floor(self, recipe: Recipe) -> Layers:
        seen = views([recipe], self.cutouts, self.frame.flat.times(self.baking.fineness), self.film.margin)
        layers = self._wanted(self.film.layers(seen, has_lines=False, is_crisp=True))
        floor = {name: stack[0] for name, stack in layers.items() if name in (COLOR, NORMAL)}
        if self.baking.grey:
            light = lightness(floor[COLOR])
            mean = np.average(light, weights=floor[COLOR][..., 3] + 1e-9)
            floor[GREY] = with_rgb(floor[COLOR], FLOOR_GREY + 255 * (light - mean)[..., None])
        return floor

    def _wanted(self, layers: Layers) -> Layers:
        return {name: each for name, each in layers.items() if name != NORMAL or self.baking.normals}

    def _recolored(self, sprites: Image) -> Image:
        if not (self.baking.color or self.baking.tint):
            return sprites
        is_kept = (sprites == OUTLINE).all(-1, keepdims=True) | (sprites[..., 3:] == 0)
        changed = np.where(is_kept, sprites, recolor(sprites, self.baking.color, self.baking.tint))
        return changed if self.palette is None else palettes.snapped(changed, self.palette)


def _joined(parts: Sequence[Layers]) -> Layers:
    return {name: np.concatenate([each[name] for each in parts]) for name in parts[0]}


def _squeeze_caps(seen: Views, which: np.ndarray, fine: Frame, baking: Baking) -> None:
    cap_rows = baking.cap_rows * baking.fineness
    cap = np.linspace(0, fine.tile - 1, cap_rows)
    face = np.linspace(fine.tile, fine.height - 1, fine.height - cap_rows)
    rows = seen.margin + np.rint(np.concatenate([cap, face])).astype(int)
    for stack in (seen.alone, seen.among):
        stack[which, seen.margin : -seen.margin] = stack[which][:, rows]


def _grey_scale(walls: Image, greys: tuple[int, int], is_outlined: bool) -> Callable[[Image], Image]:
    """Spreads the lightness of these walls over the greys, whatever their few brightest and darkest pixels."""

    def is_body(sprites: Image) -> np.ndarray:
        return (sprites[..., 3] > 0) & ~(is_outlined & (sprites == OUTLINE).all(-1))

    def to_grey(sprites: Image) -> Image:
        seen = lightness(walls[is_body(walls)])
        darkest, lightest = np.quantile(seen, _GREY_SPAN) if len(seen) else (0, 1)
        grey = with_rgb(sprites, np.interp(lightness(sprites), (darkest - 1e-6, lightest), greys)[..., None])
        return np.where(is_body(sprites)[..., None], grey, sprites)

    return to_grey


def _further(variants: list[Layers], choices: Choices, least: int) -> tuple[Variant, ...]:
    if len(variants) == 1:
        return tuple(Variant("", 1.0, _in_shade(variants[0], shade)) for shade in _SHADES[1:least])
    return tuple(
        Variant(name, round(weight / (choices[0][1] or 1), 4), layers)
        for (name, weight), layers in zip(choices[1:], variants[1:])
    )


def _in_shade(layers: Layers, shade: float) -> Layers:
    return {
        name: with_rgb(image, image[..., :3] * np.float32(shade)) if name in (COLOR, GREY) else image
        for name, image in layers.items()
    }
