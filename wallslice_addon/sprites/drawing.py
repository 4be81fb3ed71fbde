"""The settings that say how walls are drawn as sprites."""

from dataclasses import dataclass

from ..core.errors import UsageError
from ..core.settings import Settings, setting
from ..styles.style import Profile
from .projection import Projection

FLAT, PAINTED, PIXEL, UNLIT = "flat", "painted", "pixel", "unlit"
MAX_VARIANTS = 8
_LEAST_PAINTED = 32  # pixels along a tile
_LOW_WALL = 0.5  # in tiles; half of a corridor north of it is still seen
_FINER = 3  # odd, so that one sample lies in the middle of each pixel


@dataclass(frozen=True)
class Quality(Settings):
    """What baking and rendering share."""

    heading = "size and quality of the picture"
    tile_px: int = setting(0, "Width of a tile in pixels; 0 for the usual", (2, 1024), label="Tile Width", usual=32)
    samples: int = setting(0, "Samples for each pixel; 0 for as many as the materials need", (1, 4096), usual=16)
    renderer: str = setting("cycles", "Render engine", choices=("cycles", "eevee", "workbench"))


@dataclass(frozen=True)
class Drawing(Quality):
    heading = "the look of sprites"
    shading: str = setting(
        "auto",
        "Auto is flat for plain walls; for modelled ones it is pixel art under 32 px, and painted from there",
        choices=("auto", PAINTED, PIXEL, FLAT, UNLIT),
    )
    drawn_height: float = setting(
        0.0,
        "How high walls are drawn, in tiles; 0 for their own height, or at most 0.5 if modelled",
        (0.1, 8),
        usual=0.5,
    )
    outline: bool = setting(False, "Draw a dark pixel outline around the walls")
    ink: bool = setting(False, "Draw dark lines around each stone, as well as the walls")
    smooth: bool = setting(False, "Anti-alias edges and lines")
    palette: str = setting("", "Use only the colours of this .hex, .gpl or .png, as pixel art", subtype="path")
    shadow: bool = setting(False, "Add a layer of contact shadows on the floor")
    variants: int = setting(1, "How many variants of each wall and floor to mix", (1, MAX_VARIANTS))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.palette and (self.smooth or self.shading not in ("auto", PIXEL)):
            other = "smooth" if self.smooth else f"{self.shading} shading"
            raise UsageError(f"a palette makes pixel art, so give palette or {other}, not both")

    @property
    def fineness(self) -> int:
        """How many samples lie along a pixel."""
        return _FINER if self.smooth else 1

    def shading_for(self, profile: Profile, tile: int, view: Projection) -> str:
        if self.palette or self.shading != "auto":
            return PIXEL if self.palette else self.shading
        if not profile.is_modelled:
            return FLAT
        return PAINTED if self.smooth or 1 / grain(tile, view) >= _LEAST_PAINTED else PIXEL

    def height_for(self, profile: Profile, tile: int, view: Projection) -> float:
        """In tiles. That of a modelled wall is whole pixels, so that its top lies on their grid."""
        if not profile.is_modelled:
            return self.drawn_height or profile.rise
        wanted, pixels = self.drawn_height or min(profile.rise, _LOW_WALL), tile * view.lift
        return max(round(wanted * pixels), 1) / pixels if pixels else wanted


def grain(tile: int, view: Projection) -> float:
    """The width in tiles of a line on the ground that is one pixel thick."""
    return (2 if view.is_iso else 1) / tile
