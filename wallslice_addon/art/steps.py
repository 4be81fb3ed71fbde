"""One cell of stairs, which climb to the north."""

from itertools import pairwise
from random import Random

from ..geometry.surface import Surface
from ..styles.style import Profile, Style
from .catalogue import wall_design
from .courses import MAX_ROWS, divided
from .masonry import chipped
from .sketch import SIDE, TRIM, Paint, Rect, Sketch, raised
from .tiles import as_surface

_RISER = 0.19  # metres
_LEAST_STEPS = 3
_NOSING = 0.015
_BEVEL = 0.012


def step_count(profile: Profile, rise: float) -> int:
    return min(max(round(rise * profile.size / _RISER), _LEAST_STEPS), MAX_ROWS)


def flight(style: Style, rise: float) -> Surface:
    """Slabs on a core."""
    sketch, chance, count = Sketch(), Random("steps"), step_count(style, rise)
    is_stone, slab = wall_design(style.pattern).is_rustic, 0.45 * rise / count
    for number in range(count):
        tread, top = Rect(-0.5, number / count - 0.5, 0.5, (number + 1) / count - 0.5), rise * (number + 1) / count
        core = tread._replace(
            left=tread.left + _BEVEL / 2, right=tread.right - _BEVEL / 2, bottom=tread.bottom + _NOSING
        )
        sketch.band(raised(core.outline(), 0), raised(core.outline(), top - slab), Paint(SIDE), (0.7, 0.8))
        sketch.face(raised(core.outline(), top - slab), Paint(SIDE, 0.5))
        for left, right in pairwise(divided(-0.5, 0.5, chance.uniform(0.33, 0.6) if is_stone else 1, chance, 0.4)):
            stone = tread._replace(left=left, right=right, top=min(tread.top + 2 * _NOSING, 0.5))
            outline = chipped(stone, 0.6 * style.wear * is_stone, chance)
            paint = Paint(TRIM, 0.92).varied(chance, 0.06 * is_stone)
            sketch.block(outline, top - slab, top, min(_BEVEL, slab), paint)
            sketch.face(raised(outline, top - slab)[::-1], paint.times(0.6))
    return as_surface(sketch.triangles())
