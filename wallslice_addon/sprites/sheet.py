"""A sheet in memory, and the settings of a bake."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ..core.color import Image
from ..core.errors import WallSliceError
from ..core.formats import Format
from ..core.settings import Settings, setting
from ..styles.patterns import OVERLAYS
from ..styles.style import Profile, style_key, style_name
from .layout import Key, Layout
from .layouts import LAYOUTS
from .projection import VIEWS, Frame

COLOR, GREY, NORMAL = "color", "grey", "normal"  # the other layers are named after their overlay
SHEET_FORMAT = Format()


@dataclass(frozen=True)
class Quality(Settings):
    """What baking and rendering share."""

    heading = "size and quality of the picture"
    tile_px: int = setting(0, "Width of a tile in pixels; 0 for the usual", (2, 1024), label="Tile (0: auto)")
    samples: int = setting(
        0, "Samples for each pixel; 0 for as many as the materials need", (1, 4096), label="Samples (0: auto)"
    )
    renderer: str = setting("cycles", "Render engine", choices=("cycles", "eevee", "workbench"))


@dataclass(frozen=True)
class Recolor(Settings):
    heading = "recolouring sprites"
    color: tuple[float, ...] = setting((), "Colourise the walls: hue, saturation, brightness, contrast", subtype="hsbc")
    tint: str = setting("", "Multiply the walls by this colour", subtype="rgb")


@dataclass(frozen=True)
class Baking(Quality, Recolor):
    heading = "sprite sheets"
    layout: str = setting("edge16", "Arrangement of the sheet", choices=LAYOUTS)
    view: str = setting("oblique", "Show tops and fronts, or tops only", choices=VIEWS)
    normals: bool = setting(False, "Also write a normal map")
    grey: bool = setting(False, "Also write a light grey layer, for tinting in the engine")
    overlay: str = setting("none", "Also write a layer of ore or gems", choices=("none", *OVERLAYS, "all"))
    outline: bool = setting(False, "Draw a dark pixel outline around the walls")
    cap_rows: int = setting(0, "edge16: squeeze the cap into this many rows; 0 to keep it whole", (1, 1024))
    atlas: bool = setting(False, "Also pack all wall types into atlas pages, with extruded edges")

    def overlays(self) -> list[str]:
        return [name for name in OVERLAYS if self.overlay in (name, "all")]

    def tile(self) -> int:
        layout = LAYOUTS[self.layout]
        tile = self.tile_px or layout.tile_px
        if reason := layout.tile_objection(tile):
            raise WallSliceError(reason)
        if self.cap_rows and ("cap_rows" not in layout.settings or self.view != "oblique" or self.cap_rows > tile):
            raise WallSliceError(f"cap_rows is for edge16 in the oblique view, and at most {tile}")
        return tile


@dataclass(frozen=True)
class SheetFile(Settings):
    heading = "sprite sheets"
    sheet: str = setting(
        "", "A baked folder, a bare PNG or a folder of five tiles; without it, one is baked", subtype="path"
    )


class Fitting(NamedTuple):
    """The sprite of something that stands in a cell of its own."""

    slot: str
    turns: int


FITTING_DIRECTIONS = ("west-east", "north-south")  # by turns


@dataclass(frozen=True, eq=False)
class WallSet:
    """The sprites of one wall type. Each layer is a stack of frames: one for each key, then for each fitting."""

    name: str
    profile: Profile
    keys: tuple[Key, ...]  # the layout's own in order, then the room corners
    layers: Mapping[str, np.ndarray]
    floors: Mapping[str, Image]  # one tile, in the layers that a floor has
    fittings: tuple[Fitting, ...] = ()


@dataclass(frozen=True, eq=False)
class Sheet:
    layout: Layout
    view: str
    frame: Frame
    sets: tuple[WallSet, ...]
    notes: tuple[str, ...] = ()  # on the kits that it was baked from
    styles: tuple[str, ...] = ()  # if it was just baked for a level: how the legend names each wall type

    def number_of(self, style: str) -> int | None:
        """Which wall type is that of a style. Of two with one stem, the name of each holds its folder too."""
        if not style or style in self.styles:
            return self.styles.index(style) if style else 0
        names = [each.name for each in self.sets]
        return next((names.index(name) for name in reversed(names_for(style)) if name in names), None)

    def set_for(self, style: str) -> WallSet:
        return self.sets[self.number_of(style) or 0]

    def led_by(self, style: str) -> Self:
        """With this style's wall type, if there is one, as the one for tiles that name no style."""
        first = self.set_for(style)
        return replace(self, sets=(first, *(each for each in self.sets if each is not first)))

    def with_whole_tiles(self) -> Self:
        """With a sprite for every neighbourhood."""
        layout = self.layout
        if layout.drawn_as is layout:
            return self

        def expanded(each: WallSet) -> WallSet:
            layers = {
                name: np.concatenate([layout.expanded(stack, self.view), stack[len(each.keys) :]])
                for name, stack in each.layers.items()
            }
            return replace(each, keys=tuple(map(Key, layout.drawn_as.masks)), layers=layers)

        return replace(self, layout=layout.drawn_as, sets=tuple(map(expanded, self.sets)))


def names_for(style: str) -> list[str]:
    """Ever longer names for a style's wall type: `wall`, then `caves/wall` and so on."""
    folders = Path(style_key(style)).parent.parts[1:] if style else ()
    return ["/".join([*folders[len(folders) - depth :], style_name(style)]) for depth in range(len(folders) + 1)]


def distinct_names(styles: Sequence[str]) -> list[str]:
    """For each style, the shortest name that no other has."""
    choices = [names_for(style) for style in styles]
    return [
        next((name for name in own if all(name not in other for other in choices if other != own)), own[-1])
        for own in choices
    ]
