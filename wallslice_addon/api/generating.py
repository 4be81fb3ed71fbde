"""The verbs that make a map from a seed. They need no Blender."""

from pathlib import Path
from typing import Any

from ..core.errors import plain_errors
from ..core.outputs import writing_file
from ..maps import generator
from ..maps.tilemap import TileMap
from .options import Result, request_for

__all__ = ["generate", "generate_map"]


def generate_map(**options: Any) -> TileMap:
    """Rooms, caves or a maze, for any verb that takes a map."""
    return generator.generate(request_for("generate", options).read(generator.Generating))


@plain_errors()
def generate(output: str | Path, **options: Any) -> Result:
    """Writes such a map as plain text or JSON."""
    from ..maps.writer import write_map
    from .orders import order_for

    order = order_for("generate", [], output, options)
    with writing_file(order.output, order.recorded()) as written:
        written.origin = "a seed"
        write_map(generate_map(**options), order.output, written)
    return Result(order.output, tuple(written.notes))
