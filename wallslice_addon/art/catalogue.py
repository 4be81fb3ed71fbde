"""The art of each pattern, as one tile."""

from dataclasses import replace
from functools import lru_cache

from ..geometry.surface import Surface
from ..styles.materials import Shaping
from ..styles.ramps import VEINS
from .design import FIRST, WallDesign
from .floors import FLOORS
from .hedge import HEDGE
from .masonry import BRICK
from .office import OFFICE
from .parts import flattened
from .rock import ROCK
from .ship import SHIP
from .sketch import PART, SIDE, TOP, Paint, Sketch
from .tiles import as_floor, as_panel

_CHAMFER = 0.03


def _chamfered(shaping: Shaping, variant: str) -> Sketch:
    sketch, chamfer = Sketch(), min(_CHAMFER * shaping.relief, shaping.rise / 4)
    head, rise = shaping.rise - chamfer, shaping.rise
    sketch.moulding([(0, 2 * chamfer), (head, 2 * chamfer)], Paint(SIDE))
    sketch.moulding([(head, 2 * chamfer), (rise, chamfer)], Paint(TOP, 1.1, VEINS["ore"]))
    sketch.moulding([(rise, chamfer), (rise, 0)], Paint(TOP, 0.8, VEINS["gems"]))
    return sketch


CHAMFERED = WallDesign(_chamfered, {FIRST: 1}, is_rustic=False)  # for the patterns that have no art of their own
WALLS = {"brick": BRICK, "rock": ROCK, "office": OFFICE, "hedge": HEDGE, "ship": SHIP}


def wall_design(pattern: str) -> WallDesign:
    return WALLS.get(pattern, CHAMFERED)


@lru_cache(64)
def panel(pattern: str, shaping: Shaping, variant: str) -> Surface:
    sketch = wall_design(pattern).panel(shaping, variant)
    return _for_grain(as_panel(sketch, shaping.rise, has_dark_foot=not shaping.is_pixel_art), shaping)


@lru_cache(64)
def cap(pattern: str, shaping: Shaping, variant: str) -> Surface | None:
    make = wall_design(pattern).cap
    return _for_grain(as_floor(make(shaping, variant)), shaping) if make else None


@lru_cache(64)
def floor(pattern: str, shaping: Shaping, variant: str) -> Surface:
    return _for_grain(as_floor(FLOORS[pattern].tile(shaping, variant).triangles()), shaping)


def _for_grain(surface: Surface, shaping: Shaping) -> Surface:
    """Only sprites need to know its parts."""
    if not shaping.grain:
        return replace(surface, attributes={name: each for name, each in surface.attributes.items() if name != PART})
    return flattened(surface, shaping)
