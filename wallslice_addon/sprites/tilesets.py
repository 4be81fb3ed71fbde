"""The tiles that an entry of a legend, a prop or a layer of the floor has, with their colours applied."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.color import Image, multiply, paint_over, paste, recolor, resized, rgb, with_rgb
from ..kits.materials import WATER
from ..maps.tile import Finish, Tile
from ..maps.tilemap import NONE
from . import ground, palettes
from .film import NORMAL
from .fittings import Fitting, names_for_tile
from .layout import Key
from .projection import Frame
from .sheet import Sheet, WallSet

ImageReader = Callable[[Path], Image]
# The kinds of tileset that stand for no kind of tile.
PROP, SHADOW, BLEND = "prop", "shadow", "blend"
ON_THE_FLOOR = ("floor", SHADOW, BLEND)
# What lies on the floor has a tile for each set of quarters that it may lack, with a bit for each corner.
FLOOR_TILES, QUARTER_SETS = 15, 16


class Tileset(NamedTuple):
    label: str
    kind: str
    tile: int  # its index in the map; NONE for a prop
    length: int
    # Given a layer and the numbers of tiles. Made on demand: a level may have thousands of colours.
    sprites: Callable[[str, np.ndarray], np.ndarray]
    art: WallSet | None  # none for shadows and for the sprite of a marker
    keys: tuple[Key, ...] = ()  # of a wall's tiles; each further variant has them all again
    variants: tuple[tuple[str, float], ...] = (("", 1.0),)  # names and weights
    fittings: tuple[Fitting, ...] = ()

    @property
    def has_normals(self) -> bool:
        return bool(self.art and NORMAL in {*self.art.layers, *self.art.floors})


class Colorist(NamedTuple):
    """Gives sprites a tile's colours, unless they were baked with them."""

    sheet: Sheet
    art: WallSet
    finish: Finish

    def __call__(self, layers: Mapping[str, Image], layer: str) -> Image:
        finish, baked = self.finish, self.art.entry.finish if self.art.entry else Finish()
        if layer == NORMAL or finish == baked:
            return layers[layer]
        sprites = recolor(layers[layer], finish.color, finish.tint).copy()
        if finish.overlay in layers:
            paint_over(sprites, multiply(layers[finish.overlay], finish.overlay_color))
        return self.on_palette(sprites)

    def under_water(self, floors: Image) -> Image:
        return self.on_palette(with_rgb(floors, floors[..., :3] * (1 - WATER.alpha) + rgb(WATER.color) * WATER.alpha))

    def on_palette(self, sprites: Image) -> Image:
        return sprites if self.sheet.palette is None else palettes.snapped(sprites, self.sheet.palette)


def tileset_of(index: int, tile: Tile, colorist: Colorist, read_image: ImageReader) -> Tileset | None:
    art, frame = colorist.art, colorist.sheet.frame
    new = partial(Tileset, tile.label, tile.kind, index)
    if tile.kind == "wall" and art.keys:
        variants = (("", 1.0), *(each[:2] for each in art.wall_variants))
        return new(len(art.keys) * len(variants), partial(_walls, colorist), art, art.keys, variants)
    if tile.kind == "floor" and art.floors:
        variants = (("", 1.0), *(each[:2] for each in art.floor_variants))
        return new(FLOOR_TILES * len(variants), partial(_floors, colorist, tile), art, (), variants)
    if tile.kind == "marker" and tile.sprite:
        image = _fitted(read_image(Path(tile.sprite)), frame)
        sprite = colorist.on_palette(recolor(image, tile.color, tile.tint))
        return new(1, lambda layer, numbers: sprite[None][numbers], None)
    return _of_fittings(new, names_for_tile(tile), colorist)


def prop_tileset(label: str, slot: str, colorist: Colorist) -> Tileset | None:
    return _of_fittings(partial(Tileset, label, PROP, NONE), [slot], colorist)


def shadow_tileset(label: str, tile: int, shadows: Image, frame: Frame) -> Tileset:
    sprites = partial(_round_points, lambda layer: shadows, frame)
    return Tileset(f"{label} {SHADOW}", SHADOW, tile, ground.MASKS * QUARTER_SETS, sprites, None)


def blend_tileset(floor: Tileset, frame: Frame) -> Tileset:
    sprites = partial(_round_points, lambda layer: ground.spills(floor.sprites(layer, np.array([0]))[0], frame), frame)
    return Tileset(f"{floor.label} {BLEND}", BLEND, floor.tile, ground.MASKS * QUARTER_SETS, sprites, floor.art)


def _round_points(by_mask: Callable[[str], Image], frame: Frame, layer: str, numbers: np.ndarray) -> Image:
    lacking, masks = np.divmod(numbers, ground.MASKS)
    return _without_quarters(by_mask(layer)[masks], lacking, frame)


def _of_fittings(new: Callable[..., Tileset], names: list[str], colorist: Colorist) -> Tileset | None:
    art = colorist.art
    own = np.array([number for name in names for number in art.numbers_of(name)], int)

    def sprites(layer: str, numbers: np.ndarray) -> Image:
        return colorist({name: stack[own[numbers]] for name, stack in art.layers.items()}, layer)

    fittings = tuple(art.fittings[number - len(art.keys)] for number in own)
    return new(len(own), sprites, art, fittings=fittings) if len(own) else None


def _walls(colorist: Colorist, layer: str, numbers: np.ndarray) -> Image:
    art, wanted = colorist.art, {layer, colorist.finish.overlay} & colorist.art.layers.keys()
    stacks = [art.layers, *(each.layers for each in art.wall_variants)]
    places = list(zip(*np.divmod(numbers, len(art.keys))))
    return colorist({name: np.stack([stacks[variant][name][key] for variant, key in places]) for name in wanted}, layer)


def _floors(colorist: Colorist, tile: Tile, layer: str, numbers: np.ndarray) -> Image:
    art = colorist.art
    floors = np.stack([art.floors[layer], *(each.layers[layer] for each in art.floor_variants)])
    floors = colorist({layer: floors}, layer)
    if tile.water and layer != NORMAL and not (art.entry and art.entry.is_wet):
        floors = colorist.under_water(floors)
    variants, lacking = np.divmod(numbers, FLOOR_TILES)
    return _without_quarters(floors[variants], lacking, colorist.sheet.frame)


def _without_quarters(sprites: Image, lacking: np.ndarray, frame: Frame) -> Image:
    return sprites * ((lacking[:, None, None] & (1 << frame.corners())) == 0)[..., None]


def _fitted(image: Image, frame: Frame) -> Image:
    """A marker's image standing in the middle of its tile, shrunk if it is too large."""
    foot = frame.height - (frame.depth // 4 if frame.is_iso else 0)
    scale = min(1, frame.tile / image.shape[1], foot / len(image))
    image = resized(image, max(int(image.shape[1] * scale), 1), max(int(len(image) * scale), 1))
    canvas = np.zeros((frame.height, frame.tile, 4), np.uint8)
    paste(canvas, image, (frame.tile - image.shape[1]) // 2, foot - len(image))
    return canvas
