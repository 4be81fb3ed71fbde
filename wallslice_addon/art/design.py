"""What each style's module supplies."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from ..geometry.weld import Triangles
from ..styles.materials import Shaping
from .sketch import Sketch

FIRST = "plain"  # the variant that corners and sprites show. The others share its borders
Jambs = Literal["stones", "timbers", "palings", "hatch", "casing", "plain"]  # the make of its doors and windows
FLOOR_RELIEF = 0.008  # floors stand on the level's ground, so nothing can show under a wall


def sunk_by(depth: float, rise: float) -> float:
    """How far a mass lies below the top of its wall, which may be very low."""
    return min(depth, 0.1 * rise)


class Heap(NamedTuple):
    """Of a wall that sprites show as a heap of whole stones. Lengths are in tiles."""

    size: float  # of a stone
    slope: float  # how far in the heap reaches its full height, at least
    ragged: float  # how far a stone may stand back from the outline
    rounding: float  # of its top, as a share of its width
    wear: float  # of its corners, as a share of each edge
    shades: tuple[float, float]  # of the low stones and the high ones
    mottle: float
    seed: int
    is_for_pixels: bool = False  # its panel is better when it is painted


class WallDesign(NamedTuple):
    panel: Callable[[Shaping, str], Sketch]
    variants: Mapping[str, float]  # their weights
    sunk: float = 0.0  # how far the mass lies below the top of the wall
    cap: Callable[[Shaping, str], Triangles] | None = None  # stands on the mass. The first is the same when turned
    mass_shade: float = 1.0
    glow: float = 0.0  # of the accent colour
    is_rustic: bool = True  # its windows have no glass
    foundation: str = ""  # the pattern below it and at the sides of floors, if not its own
    jambs: Jambs = "plain"
    heap: Heap | None = None


class FloorDesign(NamedTuple):
    tile: Callable[[Shaping, str], Sketch]
    variants: Mapping[str, float]
