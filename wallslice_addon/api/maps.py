"""The verbs that need no Blender."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core.errors import WallSliceError
from ..core.files import refuse_input
from ..maps.reader import MapFile
from ..tiling.placements import wall_records
from ..tiling.plan import Plan, Rules, make_plan
from .options import MapSource, Result, checked, inputs_of, output_path, read, styles_of


@dataclass(frozen=True)
class Report:
    file: MapFile
    plan: Plan

    def as_dict(self) -> dict[str, Any]:
        """What `wallslice check --json` prints."""
        tile_map = self.file.map
        return {
            "width": tile_map.width,
            "height": tile_map.height,
            "family": self.file.family,
            "wall_glyphs": self.file.walls,
            "levels": self.file.levels,
            "counts": {kind: tile_map.count(kind) for kind in ("floor", "door", "marker", "void")},
            "notes": list(self.file.notes),
            "walls": wall_records(self.plan),
        }


def check(map: MapSource, **options: Any) -> Report:
    """Reads a map and plans its walls."""
    options = checked("check", options)
    found = read(map, options)
    return Report(found, plan_of(map, found, options))


def plan_of(source: MapSource, found: MapFile, options: dict[str, Any]) -> Plan:
    styles = styles_of(found.map, options)
    try:
        return make_plan(found.map, styles, Rules.pick(options))
    except WallSliceError as error:
        raise WallSliceError(f"{source if isinstance(source, str | Path) else found.name}: {error}") from None


def convert(map: MapSource, output: str | Path, **options: Any) -> Result:
    """Writes a map of any family as plain text or JSON."""
    from ..maps.writer import write_map

    path = output_path(output, (".txt", ".json"))
    refuse_input(path, inputs_of(map, {}))
    found = read(map, checked("convert", options))
    legends = tuple(f"its legend is in {each}" for each in write_map(found.map, path)[1:])
    return Result(path, found.notes + legends)
