"""An entry of a legend, and the glyphs that stand for one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from ..core.errors import WallSliceError
from ..core.settings import Settings, setting
from ..styles.dressing import WARM
from ..styles.patterns import OVERLAYS
from .kinds import KINDS

MAX_SHIFT = 100  # tiles, of a marker from its cell
FIRST_IDEOGRAPH, _PAST_IDEOGRAPHS = 0x4E00, 0x9F00  # the glyphs that are left when the letters are taken
SIDES = ("north", "west", "south", "east")  # by the quarter turns of what has its back to a wall there
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")  # in XML or on one line


class Finish(NamedTuple):
    """What a tile adds to its style's own colours."""

    color: tuple[float, ...] = ()
    tint: str = ""
    overlay: str = ""
    overlay_color: str = ""


class Look(NamedTuple):
    """Tiles with one look share their materials and sprites."""

    style: str
    finish: Finish


@dataclass(frozen=True)
class Tile(Settings):
    """One entry of a legend."""

    glyph: str = setting("#", "The character that stands for this tile in a text map", label="Letter in Text")
    kind: str = setting("wall", "What the tile is", choices=KINDS)
    name: str = setting("", "Name in the sidebar, in engines and on markers")
    style: str = setting("", "Built-in style or style file; empty for the level's own", subtype="style")
    color: tuple[float, ...] = setting((), "Colourise with hue, saturation, brightness, contrast", subtype="hsbc")
    tint: str = setting("", "Colour to multiply by", subtype="rgb")
    group: str = setting(
        "", "Walls join within their group; without one, with all of the same cross-section", label="Joins Group"
    )
    variant: str = setting("", "Name of the one variant to show; empty to mix them all")
    overlay: str = setting("none", "What is embedded in the wall", choices=("none", *OVERLAYS), label="Veins")
    overlay_color: str = setting("#FFC83D", "Colour of its veins", subtype="rgb", label="Vein Colour")
    height: float = setting(0.0, "Height of the floor in metres; below 0 for a pit", (-100, 100), subtype="length")
    water: float = setting(0.0, "Depth of the water on it, in metres", (0, 100), subtype="length")
    open: bool = setting(True, "Whether its leaves stand open")
    floor: str = setting("", "Letter of the floor under it; empty for the floor beside it", label="Stands On")
    object: str = setting("", "Object or collection that a marker shows")
    prop: str = setting("", "Built-in prop or model file that a marker shows instead", subtype="style")
    place: str = setting(
        "auto",
        "In the middle of its cell, there and facing the nearest wall, or with its back on the wall beside it",
        choices=("auto", "middle", "facing", "wall"),
    )
    side: str = setting("auto", "Which wall it takes, of several that are as near", choices=("auto", *SIDES))
    lift: float = setting(0.0, "Height above the floor, in metres", (0, 100), subtype="length")
    shift_x: float = setting(0.0, "A further step to the east, in tiles", (-MAX_SHIFT, MAX_SHIFT))
    shift_y: float = setting(0.0, "A further step to the north, in tiles", (-MAX_SHIFT, MAX_SHIFT))
    turn: float = setting(0.0, "A further turn, in degrees anticlockwise", (-360, 360))
    random_turn: bool = setting(False, "Turn each one at random")
    collides: bool = setting(False, "Bodies cannot pass through it")
    light: float = setting(0.0, "Power of its lamp in watts; 0 for none, or the prop's own", (0, 100_000))
    light_color: str = setting(WARM, "Colour of its lamp", subtype="rgb", label="Light Colour")
    properties: str = setting("", 'For the engine, such as hp = 3, loot = "gold"', subtype="table")
    bare: bool = setting(False, "Dressing leaves this floor empty", label="No Props")
    blend: bool = setting(False, "In 2D it runs raggedly over the floors beside it", label="Blend in 2D")
    sprite: str = setting("", "Image that a marker shows in 2D", subtype="path")
    id: str = setting("", "What stands for this tile in a table, an image or an editor's file, if not its glyph")

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.glyph) != 1 or not is_glyph(self.glyph):
            raise WallSliceError(f"a glyph is one printable character, not {self.glyph!r:.40}")
        names = (self.id, self.name, self.style, self.group, self.variant, self.object, self.prop, self.sprite)
        if _UNWRITABLE.search("".join(names)):
            raise WallSliceError("names must be printable text on one line")
        if self.object and self.prop:
            raise WallSliceError("a marker shows an object or a prop, not both")

    @property
    def key(self) -> str:
        """What its map's file and legend call it."""
        return self.id or self.glyph

    @property
    def shows(self) -> str:
        """A marker's object or prop, under a name that neither shares with the other."""
        return f"\0{self.prop}" if self.prop else self.object

    @property
    def label(self) -> str:
        return self.name or (self.kind if self.kind != "marker" else f"marker {self.key}")

    @property
    def look(self) -> Look:
        overlaid = self.kind == "wall" and self.overlay != "none"
        overlay = (self.overlay, self.overlay_color) if overlaid else ("", "")
        return Look(self.style, Finish(self.color, self.tint, *overlay))


def is_glyph(character: str) -> bool:
    return character.isprintable() and character != "\ufffd"


def spare_glyphs() -> Iterator[str]:
    return chain(ascii_uppercase, ascii_lowercase, map(chr, range(FIRST_IDEOGRAPH, _PAST_IDEOGRAPHS)))


def entries_of(tiles: Iterable[Tile]) -> list[Tile]:
    """The first with each glyph. The others only colour single cells."""
    entries: dict[str, Tile] = {}
    for tile in tiles:
        entries.setdefault(tile.glyph, tile)
    return list(entries.values())
