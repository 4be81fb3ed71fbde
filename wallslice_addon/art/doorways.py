"""The frames of doors and windows in a modelled wall. They are sketched from the south, and line all of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from ..geometry.nine_slice import Point2
from ..geometry.plain_openings import half_thickness
from ..geometry.surface import Surface
from ..geometry.weld import Triangles
from ..styles.style import Profile
from ..tiling.apertures import Aperture
from . import outlines
from .courses import divided
from .design import Jambs
from .outlines import grown, ring
from .sketch import ACCENT, DOOR, SIDE, TOP, TRIM, Paint, Rect, Sketch, inset
from .tiles import STANDING, as_surface

Outliner = Callable[[Aperture], list[Point2]]
# Of a door, and of a window.
_OUTLINES: dict[Jambs, tuple[Outliner, Outliner]] = {
    "stones": (outlines.arched, outlines.arched),
    "palings": (outlines.arched, outlines.round_),
    "hatch": (outlines.chamfered, outlines.round_),
}
_RIM, _RIM_METRES = 0.115, 0.25  # the width of a frame, at most
_CASING = 0.5  # of a rim, for joinery
_JAMB_STONE, _BOARD = 0.24, 0.16
_PROUD = 0.012  # of a thin wall's frame
IRON = Paint(DOOR, 0.3, -1)


def outline_of(aperture: Aperture, jambs: Jambs) -> list[Point2]:
    if aperture.is_gateway:
        return outlines.square(aperture)
    return _OUTLINES.get(jambs, (outlines.square, outlines.square))[aperture.bottom > 0](aperture)


def standing(triangles: Triangles) -> Surface:
    """Without what lies in the floor."""
    return as_surface(triangles.take(np.abs(triangles.points[..., 1]).max(1) > 0)).transformed(STANDING)


class Frame:
    """Of one opening, on a floor at the height `lift`."""

    def __init__(self, profile: Profile, jambs: Jambs, aperture: Aperture, lift: float) -> None:
        self._profile, self._jambs, self._aperture, self._lift = profile, jambs, aperture, lift
        self._is_window = aperture.bottom > 0
        self._outline = outline_of(aperture, jambs)
        headroom = np.inf if aperture.is_gateway else 0.6 * (aperture.wall - aperture.top)
        self._rim = min(_RIM, _RIM_METRES / profile.size, headroom) * (0.75 if self._is_window else 1)
        self._rim *= _CASING if jambs in ("plain", "casing") else 1
        self._reach = min(0.5 - profile.inset + _PROUD, 0.5)
        self._bevel = min(0.11 * self._rim, self._reach / 8)
        self._sketch, self._chance = Sketch(), Random("frame")

    @property
    def hole(self) -> list[Point2]:
        """Where the wall is cut, which the frame hides."""
        hole = grown(self._outline, 0.4 * self._rim)
        return [(across, 2 * up if self._aperture.is_gateway else up) for across, up in hole]

    @property
    def is_between_ends(self) -> bool:
        """Whether the wall stops on each side as it does elsewhere. Low hedges and rocks do, having no jambs."""
        is_low_hedge = self._jambs == "palings" and self._profile.height - self._lift * self._profile.size < 2
        return is_low_hedge or (self._aperture.is_gateway and self._jambs in ("palings", "timbers"))

    def surface(self) -> Surface:
        """It leans with the wall."""
        if self.is_between_ends:
            self._fence() if self._is_window else self._gateposts()
        elif self._aperture.is_gateway:
            self._piers()
        else:
            makers = {"stones": self._stones, "timbers": self._timbers, "palings": self._arbour, "hatch": self._hatch}
            makers.get(self._jambs, self._casing)()
        upright = self._sketch.triangles()
        points, profile = upright.points.copy(), self._profile
        if profile.taper and not self.is_between_ends:
            heights = np.array([0, profile.rise])
            shares = [half_thickness(profile, height) / half_thickness(profile, 0) for height in heights]
            points[..., 2] *= np.interp(points[..., 1] + self._lift, heights, shares)
        return standing(replace(upright, points=points))

    def _ring(self, margins: Point2, depths: Point2, paint: Paint, is_bevelled: bool = False) -> None:
        """`margins` are shares of the rim."""
        inner, outer = (share * self._rim for share in margins)
        ring(self._sketch, self._outline, (inner, outer), depths, self._bevel * is_bevelled, paint)

    def _lining(self, paint: Paint, margin: float = 0.1) -> None:
        self._ring((margin, 0.7), (2 * self._bevel - self._reach, self._reach - 2 * self._bevel), paint)

    def _faces(self, depth: float, recess: float = 0.0) -> list[Point2]:
        """The depths of something that lies in each face of the wall, or right through a thin one."""
        front = self._reach - recess
        return [(-front, depth - front), (front - depth, front)] if front > 2 * depth else [(-front, front)]

    def _beside(self, side: int, width: float, bottom: float, top: float) -> Rect:
        left, right = sorted((side * self._aperture.width / 2, side * (self._aperture.width / 2 + width)))
        return Rect(left, bottom, right, top)

    def _stone(self, outline: Sequence[Point2], joints: Sequence[float], shade: float = 1.0) -> None:
        for back, front in pairwise(joints):
            paint = Paint(TRIM, shade).varied(self._chance, 0.06)
            self._sketch.box(inset(outline, self._bevel / 4), back, front, self._bevel, paint)

    def _quoins(self, bottom: float, top: float) -> None:
        for side in (-1, 1):
            levels = divided(bottom, top, _JAMB_STONE, self._chance, 0.15)
            for number, (low, high) in enumerate(reversed(list(pairwise(levels)))):
                joints = divided(-self._reach, self._reach, 2 * _JAMB_STONE, self._chance, 0.5)
                self._stone(self._beside(side, self._rim * (0.75 if number % 2 else 1), low, high).outline(), joints)

    def _stones(self) -> None:
        self._lining(Paint(TRIM, 0.5))
        self._quoins(self._aperture.bottom, self._outline[1][1])
        arch, backs, keys = (grown(self._outline, share * self._rim)[1:-1] for share in (0, 1, 1.35))
        for ends in (backs, keys):  # the lowest stones sit flat on the jambs
            ends[0], ends[-1] = (arch[0][0] + self._rim, arch[0][1]), (arch[-1][0] - self._rim, arch[-1][1])
        for number in range(len(arch) - 1):
            is_key = 2 * number == len(arch) - 2
            outer = (keys if is_key else backs)[number : number + 2]
            self._stone([arch[number], *outer, arch[number + 1]], (-self._reach, self._reach), 1.12 if is_key else 1)
        if self._is_window:
            self._sill(Paint(TRIM, 1.05), 0.8)
            self._bars()

    def _sill(self, paint: Paint, thickness: float) -> None:
        half, top = self._aperture.width / 2 + 1.2 * self._rim, self._aperture.bottom + self._bevel / 2
        sill = Rect(-half, top - thickness * self._rim, half, top)
        reach = min(self._reach + _PROUD, 0.5)
        self._sketch.box(sill.outline(), -reach, reach, self._bevel, paint)

    def _bars(self) -> None:
        rect, half = outlines.rect_of(self._aperture), 0.11 * self._rim
        for back, front in self._faces(2 * half, self._reach / 5):
            for across in np.linspace(rect.left, rect.right, 5)[1:-1].tolist():
                self._sketch.box(rect._replace(left=across - half, right=across + half).outline(), back, front, 0, IRON)
            middle = rect.bottom + 0.45 * (rect.top - rect.bottom)
            rail = rect._replace(bottom=middle - half, top=middle + half)
            self._sketch.box(rail.outline(), back - half / 2, front + half / 2, 0, IRON)

    def _timbers(self) -> None:
        """A miner's props, with boards behind them."""
        rect, rim = outlines.rect_of(self._aperture), self._rim
        for back, front in pairwise(divided(-0.96 * self._reach, 0.96 * self._reach, _BOARD, self._chance, 0.1)):
            self._ring((0.25, 0.7), (back, front), Paint(DOOR, 0.62).varied(self._chance, 0.12))
        cap = Rect(rect.left - 1.04 * rim, rect.top, rect.right + 1.04 * rim, rect.top + rim)
        for back, front in self._faces(1.3 * rim):
            for post in (self._beside(side, 0.85 * rim, rect.bottom, rect.top) for side in (-1, 1)):
                self._sketch.box(post.outline(), back, front, self._bevel, Paint(DOOR, 0.85))
            self._sketch.box(cap.outline(self._bevel), back, front, self._bevel, Paint(DOOR))
        if self._is_window:
            self._sill(Paint(DOOR, 0.9), 0.8)
            self._bars()

    def _arbour(self) -> None:
        """Clipped through a tall hedge, and held by hoops."""
        self._lining(Paint(SIDE, 0.72), 0.22)
        for depths in (*self._faces(0.6 * self._rim), (-self._bevel * 3, self._bevel * 3)):
            self._ring((0, 0.55), depths, Paint(DOOR), True)
        if self._is_window:
            self._cross(Paint(DOOR, 0.92), self._faces(0.3 * self._rim, self._bevel))

    def _cross(self, paint: Paint, depths: Sequence[Point2]) -> None:
        acrosses, ups = zip(*self._outline)
        rect, half = Rect(min(acrosses), min(ups), max(acrosses), max(ups)), 0.02 * self._aperture.width
        middle = (rect.bottom + rect.top) / 2
        for back, front in depths:
            self._sketch.box(rect._replace(left=-half, right=half).outline(), back, front, 0, paint)
            rail = rect._replace(bottom=middle - half, top=middle + half)
            self._sketch.box(rail.outline(), back + half / 4, front - half / 4, 0, paint)

    def _hatch(self) -> None:
        self._lining(Paint(SIDE, 0.8), 0.15)
        for back, front in self._faces(self._rim, self._bevel / 3):
            self._ring((0, 1), (back, front), Paint(TRIM, 1.1), True)
            self._ring((0.42, 0.6), (back - self._bevel / 3, front + self._bevel / 3), Paint(ACCENT))
        y = -self._aperture.hinges[0].y if self._aperture.hinges else 0
        self._ring((0, 0.5), (y - self._rim / 2, y + self._rim / 2), Paint(TRIM, 0.9))

    def _casing(self) -> None:
        self._lining(Paint(TRIM, 0.92), 0.05)
        for depths in self._faces(self._rim):
            self._ring((0, 1), depths, Paint(TOP, 1.15) if self._jambs == "casing" else Paint(TRIM), True)
        if self._is_window:
            self._sill(Paint(TRIM), 0.9)
            self._cross(Paint(TRIM), [(-self._rim / 4, self._rim / 4)])

    def _piers(self) -> None:
        top = self._aperture.top
        if self._jambs == "stones":
            self._quoins(0, top)
        for side in (-1, 1):
            pier, reach = self._beside(side, self._rim, 0, top), self._reach
            if self._jambs == "stones":  # mortar
                core = pier.shrunk(self._bevel)._replace(bottom=0)
                self._sketch.box(core.outline(), 2 * self._bevel - reach, reach - 2 * self._bevel, 0, Paint(TRIM, 0.5))
                continue
            reach -= self._bevel / 3
            self._sketch.box(pier.outline(), -reach, reach, self._bevel, Paint(TRIM))
            if self._jambs == "hatch":
                lamp = Rect(pier.left, 0.2 * top, pier.right, 0.8 * top).shrunk(0.38 * self._rim)
                self._sketch.box(lamp.outline(), -self._reach, self._reach, 0, Paint(ACCENT))

    def _post(self, side: int, y: float, top: float) -> None:
        width = 0.62 * self._rim
        paint = Paint(DOOR, 0.95 if self._jambs == "palings" else 0.75)
        outline = self._beside(side, width, 0, top).outline((0, 0, width / 3, width / 3))
        self._sketch.box(outline, -y - width / 2, -y + width / 2, self._bevel, paint)

    def _gateposts(self) -> None:
        for hinge in self._aperture.hinges:
            self._post(hinge.side, hinge.y, 0.94 * self._aperture.top)

    def _fence(self) -> None:
        """Across a gap in a hedge."""
        rect, half = outlines.rect_of(self._aperture), 0.12 * self._rim
        for side in (-1, 1):
            self._post(side, 0, 1.15 * rect.top)
        for share in (0.62, 0.95):
            rail = rect._replace(bottom=share * rect.top - 0.06 * rect.top, top=share * rect.top + 0.04 * rect.top)
            self._sketch.box(rail.outline(), -half, half, 0, Paint(DOOR))
