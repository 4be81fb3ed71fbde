"""What every reader is asked, and what it answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..core.color import Image
from ..core.errors import WallSliceError
from ..core.settings import Settings, setting
from ..core.wording import listed
from .legend import Legend
from .lines import LeftOut
from .tilemap import TileMap

PngDecoder = Callable[[bytes], Image]  # Blender's, which this package may not import


@dataclass(frozen=True)
class Reading(Settings):
    """How to read a map where its own form does not settle it."""

    heading = "reading the map"
    wall: str = setting(
        "", "The walls, if they are not recognised: glyphs, or ids, layers or colours between commas", label="Walls"
    )
    level: int | str = setting(
        1, "Which level of the file to take: its number from 1, or its name", (1, 1_000_000), subtype="number or name"
    )
    cell_px: int = setting(
        0, "Pixels along one cell of an image, if not the largest block that fits", (0, 4096), label="Pixels per Cell"
    )
    legend: str = setting("", "Legend file, if it is not NAME.legend.toml beside the map", subtype="path")
    spaces: str = setting("auto", "What a space or an empty cell means", choices=("auto", "floor", "void"))
    name: str = setting("", "Name of the level, if not that of its file")

    @property
    def number(self) -> int:
        """`level` for a file whose levels have no names."""
        if isinstance(self.level, str):
            raise WallSliceError(f"there is no level {self.level!r:.60}; this file's levels have numbers, not names")
        return self.level

    @property
    def has_no_walls(self) -> bool:
        return self.wall == "none"

    @property
    def wall_names(self) -> tuple[str, ...]:
        """`wall` for a map whose cells hold ids."""
        return () if self.has_no_walls else tuple(name.strip() for name in self.wall.split(",") if name.strip())

    @property
    def wall_glyphs(self) -> str:
        """`wall` for a map whose cells hold glyphs. A comma is one of them unless it parts the others."""
        if self.has_no_walls:
            return ""
        return self.wall.replace(",", "") if re.fullmatch(r"[^,]+(,[^,]+)+", self.wall) else self.wall


class Asked(NamedTuple):
    path: Path  # names the map in messages, and is where the files that it mentions are looked for
    reading: Reading
    legend: Legend
    decode_png: PngDecoder | None = None


class FoundMap(NamedTuple):
    map: TileMap
    family: str
    walls: str  # which cells were taken for walls
    notes: tuple[str, ...] = ()
    levels: int = 1
    left_out: tuple[LeftOut, ...] = ()
    level_names: tuple[str, ...] = ()
    is_anchored: bool = False  # its cells keep their places in the file when it grows, as in an infinite map


def level_index(level: int | str, names: Sequence[str]) -> int:
    """A name may be in any case. One such as `World/Cave` may go without its world, if that leaves no doubt."""
    if isinstance(level, int):
        if level > len(names):
            raise WallSliceError(f"there is no level {level}; the file holds {len(names)}: {listed(names)}")
        return level - 1
    for form in (str, str.casefold):
        matches = [n for n, name in enumerate(names) if form(level) in (form(name), form(name.rpartition("/")[2]))]
        if len(matches) == 1:
            return matches[0]
        if matches:
            choices = listed([f"{names[n]} (number {n + 1})" for n in matches])
            raise WallSliceError(f"{len(matches):,} levels are called {level!r:.60}; choose one of {choices}")
    raise WallSliceError(f"there is no level {level!r:.60}; there are {listed(names)}")
