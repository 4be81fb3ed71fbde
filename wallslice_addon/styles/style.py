"""A style, and the TOML file that holds one."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from ..core.errors import InputError, WallSliceError
from ..core.files import read_toml, toml_pairs, write_text
from ..core.formats import Format
from ..core.outputs import writing_file
from ..core.records import Record, relative
from ..core.settings import Settings, names_file, refuse_unknown, setting
from .dressing import rules_in, with_prop_paths
from .materials import Shaping
from .patterns import FLOOR_PATTERNS, WALL_PATTERNS

PRESETS = {path.stem: path for path in sorted((Path(__file__).parent / "presets").glob("*.toml"))}
STYLE_FORMAT = Format()
Family = Literal["sliced", "tapered", "panelled"]  # which pieces of wall a kit has
DEFAULT_STYLE = "blocks"
MAX_SETBACK = 0.45  # inset plus taper; at 0.5 a wall would have no top


@dataclass(frozen=True)
class Profile(Settings):
    """The shape of a wall."""

    heading = "size and shape of the walls"
    size: float = setting(1.0, "Width of a tile, in metres", (0.01, 100), subtype="length")
    height: float = setting(1.0, "Height of a wall, in metres", (0.01, 100), subtype="length")
    slice: float = setting(
        0.4, "Distance of the edge loops from the tile's edges, as a share of the tile", (0, 0.5), subtype="factor"
    )
    round: bool = setting(False, "Cut corners along an arc instead of a straight line", label="Round Cut")
    inset: float = setting(
        0.0, "How far the foot of a wall stands back, as a share of the tile", (0, MAX_SETBACK), subtype="factor"
    )
    taper: float = setting(
        0.0, "How much further its top stands back, as a share of the tile", (0, MAX_SETBACK), subtype="factor"
    )

    detail: str = setting(
        "plain", "Full is modelled; plain is the same style flat, for huge maps", choices=("plain", "full")
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.inset + self.taper > MAX_SETBACK + 1e-6:
            raise WallSliceError(f"inset and taper together must be at most {MAX_SETBACK}")

    @property
    def tapered(self) -> bool:
        """Whether this makes a tapered kit (15 shapes) rather than a sliced one (4 pieces)."""
        return self.inset + self.taper > 0

    @property
    def family(self) -> Family:
        """Of its plain walls."""
        return "tapered" if self.tapered else "sliced"

    @property
    def is_modelled(self) -> bool:
        return self.detail == "full"

    @property
    def kit_family(self) -> Family:
        return "panelled" if self.is_modelled else self.family

    @property
    def rise(self) -> float:
        """The height in tiles."""
        return self.height / self.size

    @property
    def cut(self) -> float:
        """The slice that fits on the foot of the wall."""
        return min(self.slice, 0.5 - self.inset)

    @property
    def cross_section(self) -> tuple[float, float, float]:
        """What must be equal for two wall types to join."""
        return round(self.rise, 6), self.inset, self.taper

    @property
    def gap(self) -> float:
        """The distance in metres between two walls that touch diagonally."""
        return self.size * (self.cut * self._gap_per_slice + self.inset * math.sqrt(8))

    def scaled(self, factor: float) -> Self:
        return self if factor == 1 else replace(self, size=self.size * factor, height=self.height * factor)

    def with_gap(self, gap: float) -> Self:
        narrowest, widest = replace(self, slice=0.0).gap, replace(self, slice=0.5).gap
        if not narrowest - 1e-6 <= gap <= widest + 1e-3:
            raise WallSliceError(f"gap must be from {narrowest:.3g} to {widest:.3g} for this wall, not {gap:g}")
        return self.with_nearest_gap(gap)

    def with_nearest_gap(self, gap: float) -> Self:
        narrowest = replace(self, slice=0.0).gap
        wanted = (gap - narrowest) / self.size / self._gap_per_slice
        return replace(self, slice=min(max(wanted, 0.0), 0.5))

    @property
    def _gap_per_slice(self) -> float:
        return math.sqrt(8) - 2 if self.round else math.sqrt(2)


@dataclass(frozen=True)
class Style(Profile):
    """A profile and its surface. The defaults are the `blocks` style."""

    heading = "colours and textures"
    pattern: str = setting("blocks", "What the walls are built of", choices=WALL_PATTERNS)
    relief: float = setting(1.0, "How far stones and trims stand out, as a multiple of the usual", (0.25, 2))
    stone_size: float = setting(1.0, "Size of stones, planks and leaves, as a multiple of the usual", (0.5, 2))
    wear: float = setting(0.5, "How chipped, crooked and littered it is", (0, 1), subtype="factor")
    top_color: str = setting("#B4B9CC", "Colour of the tops of walls", subtype="rgb", label="Top")
    side_color: str = setting("#989EB4", "Colour of the sides of walls", subtype="rgb", label="Side")
    trim_color: str = setting("#C2B59C", "Colour of plinths, copings and frames", subtype="rgb", label="Trim")
    accent_color: str = setting("#6F9C9E", "Colour of bars, dados, flowers and lights", subtype="rgb", label="Accent")
    floor_pattern: str = setting("tiles", "What the floor is laid with", choices=FLOOR_PATTERNS)
    floor_color: str = setting("#D9CDB4", "Colour of the floor", subtype="rgb", label="Floor")
    door_color: str = setting("#B9793F", "Colour of doors", subtype="rgb", label="Door")
    top_texture: str = setting("", "Image to use on tops instead of the pattern", subtype="path")
    side_texture: str = setting("", "Image to use on sides instead of the pattern", subtype="path")
    floor_texture: str = setting("", "Image to use on the floor instead of the pattern", subtype="path")
    dressing: str = setting("", "Rules for the props of a dressed level; empty for the pattern's own", subtype="tables")

    def __post_init__(self) -> None:
        super().__post_init__()
        rules_in(self.dressing)

    def with_paths(self, change: Callable[[str], str]) -> Self:
        changed = super().with_paths(change)
        return replace(changed, dressing=with_prop_paths(self.dressing, change)) if self.dressing else changed

    @property
    def shaping(self) -> Shaping:
        return Shaping(round(self.rise, 6), self.relief, self.stone_size, self.wear)


_TEXTURES = [name for name, spec in Style.specs().items() if spec.subtype == "path"]


def style_name(name_or_path: str) -> str:
    path = Path(name_or_path)
    return path.stem if path.suffix else name_or_path.strip().lower() or DEFAULT_STYLE


def style_key(name_or_path: str) -> str:
    """The one way in which legends and kits name this style."""
    return str(Path(name_or_path).resolve()) if names_file(name_or_path) else style_name(name_or_path)


def preset_name(name: str) -> str:
    if (tidy := name.strip().lower()) not in PRESETS:
        raise WallSliceError(f"there is no style {name!r}; name a TOML file or one of {', '.join(PRESETS)}")
    return tidy


def load_style(name_or_path: str = "") -> Style:
    """A built-in style by name, or a style file. `base` in a file names the built-in to start from."""
    path = Path(name_or_path) if names_file(name_or_path) else PRESETS[preset_name(name_or_path or DEFAULT_STYLE)]
    values = read_toml(path, STYLE_FORMAT)
    base = values.pop("base", None)
    try:
        refuse_unknown(values, Style)
        style = replace(load_style(preset_name(str(base))) if base else Style(), **values)
    except WallSliceError as error:
        raise InputError(path, str(error)) from None
    images: dict[str, Any] = {
        name: str((path.parent / values[name]).absolute()) for name in _TEXTURES if values.get(name)
    }
    dressing = with_prop_paths(style.dressing, lambda model: str((path.parent / model).absolute()))
    return replace(style, dressing=dressing, **images)


def save_style(style: Style, path: Path) -> list[str]:
    """Returns notes."""
    values = asdict(style.with_paths(lambda image: relative(image, path.parent)))
    with writing_file(path) as output:
        output.origin, output.previous = "a saved style", Record()  # the one that is there may be another kit's
        pairs = toml_pairs(STYLE_FORMAT.stamped({name: value for name, value in values.items() if value != ""}))
        write_text(output.file, "\n".join(pairs) + "\n")
    return output.notes
