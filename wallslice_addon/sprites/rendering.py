"""The settings of `render`."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from ..core import png
from ..core.errors import UsageError
from ..core.settings import setting
from .drawing import Drawing, Quality
from .layouts import LAYOUTS
from .projection import VIEWS

EYE = "eye"
UNSET = -1.0
_BACKGROUNDS = ("auto", "clear", "dark")
_SIDES = (16, 16384)
MAX_RENDERED = 8192 * 8192  # pixels; each takes about 200 bytes while it is rendered and denoised
_LEVEL_TILT = 90
_WITH_LAYOUT = {"layout", "view", "background", *Drawing.specs()}


@dataclass(frozen=True)
class Rendering(Drawing):
    heading = "camera, light and background"
    view: str = setting(
        "auto",
        "Camera; auto is perspective, or oblique with a layout",
        choices=("auto", *VIEWS, "perspective", EYE),
    )
    turn: float = setting(UNSET, "Degrees that the camera turns anticlockwise from facing north", (0, 360))
    tilt: float = setting(UNSET, "Degrees that the camera tilts up from looking straight down", (0, 180))
    at: str = setting("", "See the level at eye level from this marker (its name or glyph), or from COL,ROW")
    cutaway: bool = setting(False, "Lower the walls that hide floor from the camera")
    turntable: int = setting(0, "Go once round in this many frames, as an animated PNG and a folder", (2, 3600))
    layout: str = setting("none", "Use this layout's camera, lights and default style", choices=("none", *LAYOUTS))
    resolution: int = setting(1280, "Pixels along the longer side, unless tile_px or image_size is given", _SIDES)
    image_size: str = setting("", "Exact width and height in pixels, such as 1920x1080")
    background: str = setting("auto", "Clear, dark or #RRGGBB; by default dark under lamps, and else clear")
    daylight: bool = setting(False, "Light it by day even if it has lamps")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.background not in _BACKGROUNDS and not re.fullmatch("#?[0-9A-Fa-f]{6}", self.background):
            raise UsageError(f"background must be clear, dark or a colour such as #3A3A5C, not {self.background!r:.60}")
        if size := self.fixed_size():
            png.refuse_huge(*size, "give a smaller image_size", MAX_RENDERED)

    @property
    def camera(self) -> str:
        """The view, with `auto` decided."""
        if self.view != "auto":
            return self.view
        if self.layout != "none":
            return "oblique"
        return EYE if self.at else "perspective"

    def fixed_size(self) -> tuple[int, int] | None:
        if not self.image_size:
            return None
        found = re.fullmatch("([0-9]{1,5})[xX]([0-9]{1,5})", self.image_size)
        if not found or not all(_SIDES[0] <= int(side) <= _SIDES[1] for side in found.groups()):
            raise UsageError(
                f"image_size must be like 1920x1080, each from {_SIDES[0]} to {_SIDES[1]}, not {self.image_size!r:.60}"
            )
        return int(found[1]), int(found[2])

    def without_effect(self) -> list[tuple[Collection[str], str]]:
        """The settings that do not apply, and the kind of picture that they do not apply to."""
        found: list[tuple[Collection[str], str]] = []
        if self.layout != "none":
            found.append(({"resolution", "image_size"}, "a picture with a layout; give tile_px"))
            found.append((self.specs().keys() - _WITH_LAYOUT, "a picture with a layout"))
        else:
            found.append((Drawing.specs().keys() - Quality.specs().keys(), "a picture without a layout"))
        if self.camera == EYE:
            found.append(({"cutaway", "tile_px"}, "a view at eye level"))
        else:
            found.append(({"at"}, f"the {self.camera} view"))
        if self.camera != EYE and self.tilt > _LEVEL_TILT:
            found.append(({"tilt"}, f"a view from under the floor; give at most {_LEVEL_TILT}"))
        if self.tilt == 0 or (self.camera == "top" and self.tilt == UNSET):
            found.append(({"cutaway"}, "a view from straight above, in which no wall hides floor"))
        if self.renderer == "workbench":
            found.append(({"daylight"}, "workbench, which has a light of its own"))
        return found
