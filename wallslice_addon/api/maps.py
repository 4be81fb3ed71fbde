"""The verbs that need no Blender."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..core.errors import WallSliceError, plain_errors
from ..core.outputs import writing_file
from ..core.requests import Request
from ..maps.kinds import KINDS
from ..maps.reader import MapFile
from ..tiling.passages import Body
from ..tiling.plan import Plan, Rules, make_plan
from ..tiling.reach import Pocket, unreachable
from ..tiling.records import wall_records
from .options import MapSource, Result, read, request_for, styles_of

__all__ = ["check", "convert"]


@dataclass(frozen=True)
class Report:
    file: MapFile
    plan: Plan
    body: Body

    @cached_property
    def unreachable(self) -> list[Pocket] | None:
        """The floor that the body cannot reach from the spawn; None if there is no spawn."""
        return unreachable(self.plan, self.body)

    def as_dict(self) -> dict[str, Any]:
        """What `wallslice check --json` prints."""
        tile_map = self.file.map
        return {
            "width": tile_map.width,
            "height": tile_map.height,
            "family": self.file.family,
            "wall_glyphs": self.file.walls,
            "levels": self.file.levels,
            "counts": {kind: tile_map.count(kind) for kind in KINDS if kind != "wall"},
            "left_out": [each._asdict() for each in self.file.left_out],
            "notes": list(self.file.notes),
            "unreachable": self.unreachable and [pocket._asdict() for pocket in self.unreachable],
            "walls": wall_records(self.plan),
        }


@plain_errors()
def check(map: MapSource, **options: Any) -> Report:
    """Reads a map and plans its walls. The report also knows which floor cannot be reached."""
    request = request_for("check", options)
    found = read(map, request)
    return Report(found, _plan_of(map, found, request), request.read(Body))


def _plan_of(source: MapSource, found: MapFile, request: Request) -> Plan:
    styles = styles_of(found.map, request)
    try:
        plan = make_plan(found.map, styles, request.read(Rules))
        plan.refuse_bad_heights()
        if any(tile.prop for tile in found.map.tiles) or any(style.dressing for style in styles.values()):
            from ..assembly.dressing import refuse_unknown_props  # all the art comes with it, which takes time

            refuse_unknown_props(plan)
        return plan
    except WallSliceError as error:
        raise WallSliceError(f"{source if isinstance(source, str | Path) else found.name}: {error}") from None


def convert(map: MapSource, output: str | Path, **options: Any) -> Result:
    """Writes a map of any family as plain text or JSON."""
    from ..maps.writer import write_map
    from .orders import order_for

    order = order_for("convert", map, output, options)
    with writing_file(order.output, order.recorded()) as written:
        written.origin = order.origin()
        found = read(map, order.request)
        written.notes += found.notes
        write_map(found.map, order.output, written)
    return Result(order.output, tuple(written.notes))
