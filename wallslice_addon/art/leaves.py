"""The leaves of doors. Each is shut, with its hinge on the left, and is the same from both sides."""

from itertools import pairwise
from random import Random

from ..geometry.nine_slice import Point2
from ..geometry.plain_openings import leaf_heights
from ..geometry.surface import Surface
from ..tiling.apertures import Aperture
from . import outlines
from .courses import divided
from .design import Jambs
from .doorways import IRON, outline_of, standing
from .sketch import ACCENT, DOOR, TOP, TRIM, Paint, Rect, Sketch

_PLANK, _PICKET = 0.1, 0.085
_BODY, _FITTINGS = 0.6, 0.85  # as shares of its thickness; only a handle takes all of that


def leaf(aperture: Aperture, jambs: Jambs) -> Surface:
    art = _Leaf(aperture, jambs)
    makers = {"stones": art.planks, "timbers": art.planks, "palings": art.pickets, "hatch": art.hatch}
    makers.get(jambs, art.glazed if jambs == "casing" else art.panelled)()
    return standing(art.sketch.triangles())


class _Leaf:
    def __init__(self, aperture: Aperture, jambs: Jambs) -> None:
        self.sketch, self._chance = Sketch(), Random("leaf")
        self._aperture, self._opening = aperture, outline_of(aperture, jambs)
        self._bottom, self._top = leaf_heights(aperture)
        self._width, self._half = 0.995 * aperture.leaf_width, aperture.leaf_thickness / 2
        self._unit = min(self._width, 0.5 * (self._top - self._bottom))  # which keeps details in proportion

    def _top_at(self, across: float) -> float:
        """It follows the opening."""
        return min(outlines.top_at(self._opening, across + self._aperture.hinges[0].x), self._top)

    def _part(self, left: float, bottom: float, right: float, top: float) -> Rect:
        """From shares of the whole."""
        low, high = (self._bottom + share * (self._top - self._bottom) for share in (bottom, top))
        return Rect(left * self._width, low, right * self._width, high)

    def _add(self, outline: list[Point2], thickness: float, paint: Paint, is_bevelled: bool = False) -> None:
        half = thickness * self._half
        self.sketch.box(outline, -half, half, 0.4 * half * is_bevelled, paint)

    def _board(self, left: float, right: float) -> list[Point2]:
        return [(left, self._bottom), (right, self._bottom), (right, self._top_at(right)), (left, self._top_at(left))]

    def _at_hand(self) -> Point2:
        return self._width - 0.16 * self._unit, self._part(0, 0, 1, 0.46).top

    def _handle(self, paint: Paint) -> None:
        (across, up), unit = self._at_hand(), self._unit
        bar = Rect(across + 0.04 * unit, up - 0.14 * unit, across + 0.085 * unit, up + 0.14 * unit)
        self._add(bar.outline(), 1, paint)

    def planks(self) -> None:
        for left, right in pairwise(divided(0, self._width, _PLANK, self._chance, 0.15)):
            self._add(self._board(left, right), _BODY, Paint(DOOR).varied(self._chance, 0.1), True)
        for share in (0.16, 0.7):
            strap = self._part(-0.005, share, 0.82, share + 0.05)
            tip = strap.top - strap.bottom
            self._add(strap.outline((0, tip, tip, 0)), _FITTINGS, IRON)
        radius = 0.07 * self._unit
        pull = outlines.circle(self._at_hand(), radius, 6)
        outlines.ring(self.sketch, pull, (-0.4 * radius, 0.1 * radius), (-self._half, self._half), 0, IRON)

    def pickets(self) -> None:
        for left, right in pairwise(divided(0, self._width, _PICKET, self._chance, 0)):
            middle, half = (left + right) / 2, 0.34 * (right - left)
            dip = 0.14 * (1 - middle / self._width) ** 2 if self._aperture.is_gateway else 0
            picket = Rect(middle - half, self._bottom, middle + half, self._top_at(middle) * (1 - dip))
            self._add(picket.outline((0, 0, half, half)), 0.5, Paint(DOOR).varied(self._chance, 0.03))
        low, high = (self._part(0, share, 1, share + 0.08) for share in (0.12, 0.6))
        for rail in (low, high):
            self._add(rail.outline(), 1, Paint(DOOR, 0.9))
        run = 0.14 * self._unit
        brace = [(0, low.top), (run, low.top), (self._width, high.bottom), (self._width - run, high.bottom)]
        self._add(brace, _FITTINGS, Paint(DOOR, 0.85))

    def hatch(self) -> None:
        hinge = self._aperture.hinges[0].x
        bends = sorted(across - hinge for across, up in self._opening if 0 < across - hinge < self._width)
        head = [(across, self._top_at(across)) for across in (self._width, *reversed(bends), 0)]
        self._add([(0, self._bottom), (self._width, self._bottom), *head], _BODY, Paint(TRIM, 1.25), True)
        cut = 0.1 * self._unit
        self._add(self._part(0.12, 0.07, 0.88, 0.33).outline(cut), _FITTINGS, Paint(DOOR), True)
        self._add(self._part(0.2, 0.62, 0.8, 0.82).outline(cut), 0.75, Paint(TOP))
        self._add(self._part(0.3, 0.69, 0.7, 0.75).outline(cut / 3), _FITTINGS, Paint(ACCENT))
        middle, radius = (self._width / 2, self._part(0, 0, 1, 0.475).top), 0.19 * self._unit
        wheel = outlines.circle(middle, radius, 8)
        outlines.ring(self.sketch, wheel, (-0.28 * radius, 0), (-self._half, self._half), 0, Paint(DOOR))
        spoke = Rect(middle[0] - 0.8 * radius, middle[1] - radius / 8, middle[0] + 0.8 * radius, middle[1] + radius / 8)
        self._add(spoke.outline(), _FITTINGS, Paint(DOOR, 0.8))

    def glazed(self) -> None:
        """Frosted, so that its sprite can be opaque."""
        glass = self._part(0, 0.16, 1, 1).shrunk(0.17 * self._unit)
        whole = self._part(0, 0, 1, 1)
        for member in (
            whole._replace(right=glass.left),
            whole._replace(left=glass.right),
            glass._replace(bottom=whole.bottom, top=glass.bottom),
            glass._replace(bottom=glass.top, top=whole.top),
        ):
            self._add(member.outline(), _BODY, Paint(DOOR), True)
        self._add(glass.outline(), 0.2, Paint(ACCENT, 1.45, -1))
        for start, width in ((0.3, 0.12), (0.48, 0.04)):
            low, high = (glass.bottom + share * (glass.top - glass.bottom) for share in (start, start + width))
            slope = 0.3 * (glass.top - glass.bottom)
            glint = [(glass.left, low), (glass.right, low + slope), (glass.right, high + slope), (glass.left, high)]
            self._add(glint, 0.3, Paint(TRIM, 0.95, -1))
        self._handle(Paint(TOP, 1.2))

    def panelled(self) -> None:
        self._add(self._board(0, self._width), _BODY, Paint(DOOR), True)
        for bottom, top in ((0.08, 0.4), (0.52, 0.92)):
            self._add(self._part(0.18, bottom, 0.8, top).outline(), _FITTINGS, Paint(DOOR, 0.88), True)
        self._handle(IRON)
