"""A sheet in memory, and the settings of a bake."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ..core.color import Image
from ..core.errors import WallSliceError
from ..core.formats import Format
from ..core.settings import Settings, setting
from ..maps.kinds import KINDS
from ..maps.tile import Finish, Tile
from ..styles.patterns import OVERLAYS
from ..styles.style import Profile, style_key, style_name
from .drawing import Drawing
from .fittings import Fitting
from .jambs import Jambs
from .layout import Key, Layout
from .layouts import LAYOUTS
from .palettes import Palette
from .projection import ISO, VIEWS, Frame

SHEET_FORMAT = Format()
PROPS = "props"  # as the kind of an entry
_LEAST_ISO_TILE = 32


@dataclass(frozen=True)
class Recolor(Settings):
    heading = "recolouring sprites"
    color: tuple[float, ...] = setting((), "Colourise the walls: hue, saturation, brightness, contrast", subtype="hsbc")
    tint: str = setting("", "Multiply the walls by this colour", subtype="rgb")

    def under(self, tile: Tile) -> Finish:
        """A wall that has a colour or a tint of its own keeps just that."""
        finish = tile.look.finish
        is_bare = tile.kind == "wall" and not (finish.color or finish.tint)
        return finish._replace(color=self.color, tint=self.tint) if is_bare else finish


@dataclass(frozen=True)
class Baking(Drawing, Recolor):
    heading = "sprite sheets"
    layout: str = setting("edge16", "Arrangement of the sheet", choices=LAYOUTS)
    view: str = setting("oblique", "Show tops and fronts, tops only, or 2:1 diamonds", choices=VIEWS)
    normals: bool = setting(False, "Also write a normal map")
    grey: bool = setting(False, "Also write a grey layer, for tinting in the engine")
    overlay: str = setting("none", "Also write a layer of ore or gems", choices=("none", *OVERLAYS, "all"))
    cap_rows: int = setting(
        0, "Squeeze the caps of 16 tiles into this many rows; 0 to keep them whole", (1, 1024), usual=8
    )
    atlas: bool = setting(False, "Also pack all wall types into atlas pages, with extruded edges")

    def overlays(self) -> list[str]:
        return [name for name in OVERLAYS if self.overlay in (name, "all")]

    def tile(self) -> int:
        layout = LAYOUTS[self.layout]
        tile = tile_for(layout, self.view, self)
        if self.cap_rows and ("cap_rows" not in layout.settings or self.view != "oblique" or self.cap_rows > tile):
            raise WallSliceError(f"cap_rows is for edge16 in the oblique view, and at most {tile}")
        if self.cap_rows and self.drawn_height:
            raise WallSliceError("cap_rows sets how high walls are drawn, so give it or drawn_height, not both")
        return tile


def tile_for(layout: Layout, view: str, drawing: Drawing) -> int:
    """Refuses what the layout cannot show."""
    if view not in layout.views:
        raise WallSliceError(f"{layout.name} is seen from {' or '.join(layout.views)}, not {view}")
    if layout.drawn_height and drawing.drawn_height:
        raise WallSliceError(f"{layout.name} draws all walls at one height, so drawn_height does not apply")
    tile = drawing.tile_px or max(layout.tile_px, _LEAST_ISO_TILE if view == ISO else 0)
    if view == ISO and tile % 4:
        raise WallSliceError(f"diamonds meet on whole pixels only if tile_px is a multiple of 4, not {tile}")
    if reason := layout.tile_objection(tile):
        raise WallSliceError(reason)
    return tile


@dataclass(frozen=True)
class SheetFile(Settings):
    heading = "sprite sheets"
    sheet: str = setting(
        "", "A baked folder, a bare PNG or a folder of five tiles; without it, one is baked", subtype="path"
    )


class Variant(NamedTuple):
    """A further set of walls, or a further floor."""

    name: str
    weight: float  # beside that of the first, which is 1
    layers: Mapping[str, np.ndarray]


class Entry(NamedTuple):
    """The entry of a legend that sprites were baked for."""

    kind: str
    style: str  # as `names_for` has it
    finish: Finish = Finish()
    glyph: str = ""
    is_wet: bool = False  # a floor, with its water on it


def entry_name(tile: Tile) -> str:
    """It depends on no other entry, so that files keep their names as a legend grows."""
    if tile.name or tile.key in (KINDS[tile.kind].glyphs[:1], tile.kind):
        return tile.label
    if tile.id:
        return f"{tile.kind}-{tile.id.removeprefix('#')}"
    is_plain = tile.glyph.isascii() and tile.glyph.isalnum()
    return f"{tile.kind}-{tile.glyph}" if is_plain else f"{tile.kind}-{ord(tile.glyph):x}"


@dataclass(frozen=True, eq=False)
class WallSet:
    """The sprites of one style, or of one entry of a legend.

    Each layer is a stack of frames: one for each key, then for each fitting.
    """

    name: str
    profile: Profile
    layout: Layout
    drawn_height: float  # of the walls, in tiles
    keys: tuple[Key, ...]  # the layout's own in order, then the room corners
    layers: Mapping[str, np.ndarray]
    floors: Mapping[str, Image] = field(default_factory=dict)  # one tile, in the layers that a floor has
    fittings: tuple[Fitting, ...] = ()
    wall_variants: tuple[Variant, ...] = ()
    floor_variants: tuple[Variant, ...] = ()
    shadows: Image | None = None  # by the mask of dual16
    entry: Entry | None = None
    is_painted: bool = False  # by hand, in a bare image
    jambs: Mapping[Fitting, Jambs] = field(default_factory=dict)  # of openings, if read or apart from their wall

    def numbers_of(self, name: str) -> list[int]:
        """Where a fitting's turns are in the stacks."""
        return [len(self.keys) + number for number, each in enumerate(self.fittings) if each.name == name]


@dataclass(frozen=True, eq=False)
class Sheet:
    layout: Layout  # a wall type that it cannot show may have another
    view: str
    frame: Frame
    sets: tuple[WallSet, ...]
    notes: tuple[str, ...] = ()  # on what it was baked or read from
    styles: tuple[str, ...] = ()  # if it was just baked for a level: how the legend names each wall type
    palette: Palette | None = None
    own_style: str = ""  # for tiles that name none

    def has_style(self, style: str) -> bool:
        return not style or bool(self._of_style(style))

    def _of_style(self, style: str) -> list[WallSet]:
        """Of two styles with one stem, the name of each holds its folder too."""
        if style in self.styles:
            return [self.sets[self.styles.index(style)]]
        for name in reversed(names_for(style) if style else ()):
            if found := [each for each in self.sets if (each.entry.style if each.entry else each.name) == name]:
                return found
        return []

    def set_for(self, tile: Tile) -> WallSet:
        """The one that was baked for this entry, or else for its style, or else the first that may do."""
        of_level = self._of_style(self.own_style)
        of_style, name = self._of_style(tile.style) or of_level, entry_name(tile)

        def fitness(art: WallSet) -> tuple[bool, ...]:
            """What matters most comes first."""
            entry = art.entry
            if entry is None:
                return True, art in of_style, art in of_level
            is_alike = (entry.finish, entry.is_wet) == (tile.look.finish, bool(tile.water))
            is_bare = not (any(entry.finish) or entry.is_wet)  # so it can take any colour
            return (
                entry.kind == tile.kind,
                art in of_style,
                art.name == name,
                is_alike,
                entry.glyph == tile.glyph,
                is_bare,
            )

        return max(self.sets, key=fitness)

    def with_whole_tiles(self) -> Self:
        """With a sprite for every neighbourhood."""
        return replace(self, layout=self.layout.drawn_as, sets=tuple(_expanded(each, self.view) for each in self.sets))


def _expanded(wall_set: WallSet, view: str) -> WallSet:
    layout = wall_set.layout
    if layout.drawn_as is layout or not wall_set.keys:
        return replace(wall_set, layout=layout.drawn_as)
    layers = {
        name: np.concatenate([layout.expanded(stack, view), stack[len(wall_set.keys) :]])
        for name, stack in wall_set.layers.items()
    }
    return replace(wall_set, layout=layout.drawn_as, keys=tuple(map(Key, layout.drawn_as.masks)), layers=layers)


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
