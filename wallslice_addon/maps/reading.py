"""What every reader is asked, and what it answers."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..core.settings import Settings, setting
from .legend import Legend
from .lines import LeftOut
from .tilemap import TileMap


@dataclass(frozen=True)
class Reading(Settings):
    """How to read a map where its own form does not settle it."""

    heading = "reading the map"
    wall: str = setting(
        "", "The walls, if they are not recognised: glyphs, or ids, layers or colours between commas", label="Walls"
    )
    level: int = setting(1, "Which level of a collection to take, from 1", (1, 1_000_000))
    legend: str = setting("", "Legend file, if it is not NAME.legend.toml beside the map", subtype="path")
    spaces: str = setting("auto", "What a space or an empty cell means", choices=("auto", "floor", "void"))
    name: str = setting("", "Name of the level, if not that of its file")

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


class Found(NamedTuple):
    map: TileMap
    family: str
    walls: str  # which cells were taken for walls
    notes: tuple[str, ...] = ()
    levels: int = 1
    left_out: tuple[LeftOut, ...] = ()
