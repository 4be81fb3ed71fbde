"""How much of a level a build has to look at: all of it, or the sectors round an edit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...assembly.assembly import Assembly, Markers
from ...assembly.lamps import MAX_LAMPS, Lamp, lamps
from ...assembly.rules import marker_groups
from ...assembly.sectors import WHOLE, divided, sector_names, surroundings, whole_sectors
from ...maps.regions import changed_box, union
from ...maps.tilemap import Cell, Region, TileMap
from ...tiling.heights import has_heights
from .blueprint import Blueprint

ALL_LIT = 2.0  # as the rank of the last lamp that is lit: past that of any


@dataclass(frozen=True, eq=False)
class Scope:
    whole: Blueprint
    near: Blueprint  # of the map in and round the region
    side: int  # of a sector
    region: Region | None = None  # whole sectors; None for all that there is
    last_rank: float = ALL_LIT

    @classmethod
    def of_edit(cls, whole: Blueprint, before: TileMap, shown: TileMap, side: int, last_rank: float) -> "Scope | None":
        """None if more has changed than some cells. `shown` is `before` with the markers as they now stand."""
        after, rules = whole.map, whole.rules
        is_raised = has_heights(after)
        if (before.region, before.tiles, has_heights(before)) != (after.region, after.tiles, is_raised):
            return None
        boxes = [box for each in (after, shown) if (box := changed_box(before, each))]
        changed = union(boxes or [Region(*after.origin, 1, 1)])
        region = whole_sectors(union([surroundings(each, rules, changed) for each in (before, after)]), side)
        near_map = after.cropped(surroundings(after, rules, region))
        near = replace(whole, map=near_map, stands_for=region, is_of_raised_level=is_raised)
        return cls(whole, near, side, region, last_rank)

    def holds(self, cell: Cell) -> bool:
        return not self.region or self.region.has(cell)

    @cached_property
    def sector_names(self) -> list[str] | None:
        """With the parts that belong to no sector. None for all."""
        return [WHOLE, *sector_names(self.region, self.side)] if self.region else None

    @cached_property
    def sectors(self) -> dict[str, Assembly]:
        return divided(self.near.assembly, self.side, self.region)

    @cached_property
    def markers(self) -> Sequence[Markers]:
        """Of the whole map."""
        return marker_groups(self.whole.map) if self.region else self.whole.assembly.markers

    @cached_property
    def lamps(self) -> list[Lamp]:
        if not self.region:
            return lamps(self.whole.assembly)
        return [each for each in lamps(self.near.assembly, self.last_rank) if self.holds(each.cell)]

    def lamp_cells(self, before: Sequence[Cell]) -> list[Cell]:
        """Of the whole level."""
        return sorted([cell for cell in before if not self.holds(cell)] + [each.cell for each in self.lamps])

    def keeps_other_lamps(self, before: Sequence[Cell]) -> bool:
        """Only so many are lit, so one more or less here may put out or light another anywhere."""
        count = len(self.lamp_cells(before))
        return count < MAX_LAMPS if self.last_rank == ALL_LIT else count == MAX_LAMPS

    def new_last_rank(self) -> float:
        if self.region or len(self.lamps) < MAX_LAMPS:
            return self.last_rank
        return max(each.rank for each in self.lamps)
