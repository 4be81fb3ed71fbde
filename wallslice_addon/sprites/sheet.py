"""A sheet in memory, and the settings of a bake."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..core.color import Image
from ..core.errors import WallSliceError
from ..core.settings import Settings, setting
from ..styles.patterns import OVERLAYS
from ..styles.style import Profile
from .layout import Frame, Layout
from .layouts import BLOB47, LAYOUTS, QUAD5, quad5

COLOR, GREY, NORMAL = "color", "grey", "normal"  # the other layers are named after their overlay
VIEWS = ("oblique", "top")


@dataclass(frozen=True)
class Quality(Settings):
    """What baking and rendering share."""

    tile_px: int = setting(0, "Width of a tile in pixels; 0 for the usual", (2, 1024), label="Tile (0: auto)")
    samples: int = setting(
        0, "Samples for each pixel; 0 for as many as the materials need", (1, 4096), label="Samples (0: auto)"
    )
    renderer: str = setting("cycles", "Render engine", choices=("cycles", "eevee", "workbench"))


@dataclass(frozen=True)
class Recolor(Settings):
    color: tuple[float, ...] = setting((), "Colourise the walls: hue, saturation, brightness, contrast", kind="hsbc")
    tint: str = setting("", "Multiply the walls by this colour", kind="rgb")


@dataclass(frozen=True)
class Baking(Quality, Recolor):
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
        tile = self.tile_px or LAYOUTS[self.layout].tile_px
        if tile % 2 and LAYOUTS[self.layout].dual:
            raise WallSliceError(f"{self.layout} is shifted by half a tile, so tile_px must be even, not {tile}")
        if self.cap_rows and (self.layout != "edge16" or self.view != "oblique" or self.cap_rows > tile):
            raise WallSliceError(f"cap_rows is for edge16 in the oblique view, and at most {tile}")
        return tile


@dataclass(frozen=True)
class Rendering(Quality):
    view: str = setting(
        "auto", "Camera; auto is perspective, or oblique with a layout", choices=("auto", *VIEWS, "iso", "perspective")
    )
    layout: str = setting("none", "Use this layout's camera, lights and default style", choices=("none", *LAYOUTS))
    resolution: int = setting(1280, "Pixels along the longer side, unless tile_px is given", (16, 16384))


@dataclass(frozen=True)
class SheetFile(Settings):
    sheet: str = setting(
        "", "A baked folder, a bare PNG or a folder of five tiles; without it, one is baked", kind="path"
    )


class Key(NamedTuple):
    """Which sprite: a mask in the layout's own bits, and a bit for each corner that is kept square."""

    mask: int
    kept: int = 0


@dataclass(frozen=True, eq=False)
class WallSet:
    """The sprites of one wall type. Each layer is a stack of frames: one for each key, then any doors."""

    name: str
    profile: Profile
    keys: tuple[Key, ...]  # the layout's slots in order, then the room corners
    layers: Mapping[str, np.ndarray]
    floors: Mapping[str, Image]  # one tile, in the layers that a floor has

    @property
    def has_doors(self) -> bool:
        return len(self.layers[COLOR]) > len(self.keys)


@dataclass(frozen=True, eq=False)
class Sheet:
    layout: Layout
    view: str
    frame: Frame
    sets: tuple[WallSet, ...]
    notes: tuple[str, ...] = ()  # on the kits that it was baked from

    def set_named(self, name: str) -> WallSet:
        return next((each for each in self.sets if each.name == name), self.sets[0])

    def led_by(self, name: str) -> Self:
        """With this wall type, if there is one, as the one for tiles that name no style."""
        return replace(self, sets=tuple(sorted(self.sets, key=lambda each: each.name != name)))

    def with_whole_tiles(self) -> Self:
        """Five tiles expanded to 47; any other sheet as it is."""
        if self.layout is not QUAD5:
            return self
        masks = [mask for mask, _, _ in BLOB47.slots]
        sets = [
            replace(
                each,
                keys=tuple(map(Key, masks)),
                layers={
                    name: np.concatenate([quad5.expand(stack, masks, self.view), stack[len(each.keys) :]])
                    for name, stack in each.layers.items()
                },
            )
            for each in self.sets
        ]
        return replace(self, layout=BLOB47, sets=tuple(sets))
