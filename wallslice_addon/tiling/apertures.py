"""How large the opening of a door or window is, and where its leaves hang.

Lengths are in tiles, from the middle of the opening on its own floor, with the wall running west to east.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ..styles.style import Profile

WEST, EAST = -1, 1  # the side of a leaf that its hinge is on
# In metres:
_DOOR_WIDTH, _DOOR_HEIGHT, _LEAF_THICKNESS = 1.1, 2.25, 0.07
_LOWEST_ROOFED, _GATE_ON_TOP = 2.4, 0.9
_WINDOW_WIDTH, _SILL, _WINDOW_HEAD = 1.0, 1.0, 2.1
# As shares of the tile, and of the wall above the floor:
_WIDEST_DOOR, _WIDEST_WINDOW, _THICKEST_LEAF = 0.76, 0.56, 0.04
_HIGHEST_DOOR, _HIGHEST_SILL, _HIGHEST_HEAD = 0.84, 0.36, 0.76
_AJAR = 0.5
_SWING, _FURTHEST_SWING = 0.38, 0.49  # south of the wall's middle, where an open leaf should end and where it must


class Hinge(NamedTuple):
    x: float
    y: float
    side: int
    leaf: str = ""  # the variant that was made for it; if empty, any, which is turned round for an east hinge

    def turns(self, is_open: bool) -> int:
        """Of its leaf, which opens to the south."""
        shut = 2 if self.side == EAST and not self.leaf else 0
        return shut + self.side if is_open else shut

    def ajar(self, is_open: bool) -> float:
        """A further turn in radians for sprites, in which a leaf that stood wide open would be seen edge-on."""
        return -self.side * _AJAR if is_open else 0.0


class Aperture(NamedTuple):
    width: float  # between the jambs
    top: float
    wall: float  # the top of the wall, which in a gateway is that of the opening
    bottom: float = 0.0
    hinges: tuple[Hinge, ...] = ()
    leaf_thickness: float = 0.0
    is_own: bool = False  # the artist has modelled it, so it cannot be widened

    @property
    def is_gateway(self) -> bool:
        return self.top >= self.wall

    @property
    def clear_width(self) -> float:
        """Between the leaves, when they stand open."""
        return self.width - self.leaf_thickness * len(self.hinges)

    @property
    def leaf_width(self) -> float:
        """From the hinge."""
        return self.width / max(len(self.hinges), 1) - self.leaf_thickness / 2

    def under(self, wall: float) -> "Aperture":
        """The same in a wall of another height."""
        top = wall if self.is_gateway else min(self.top, wall * max(self.top / self.wall, _HIGHEST_DOOR))
        return self._replace(top=top, wall=wall)


def roomiest(apertures: Iterable[Aperture]) -> Aperture | None:
    """The one that stands for all of a kit's variants, so that no unseen wall is in a body's way."""
    return max(apertures, key=lambda each: (each.is_own, each.width), default=None)


def wall_above(profile: Profile, lift: float) -> float:
    """On a floor as high as the walls, there is still a gate."""
    gate = min(_GATE_ON_TOP / profile.size, profile.rise)
    return profile.rise - lift if profile.rise - lift > gate / 4 else gate


def door_aperture(profile: Profile, cells: int = 1, lift: float = 0.0) -> Aperture:
    """A wall too low to walk under is left open to the sky, so the way through also shows from above."""
    wall = wall_above(profile, lift)
    is_gateway = wall * profile.size < _LOWEST_ROOFED - 1e-3
    top = wall if is_gateway else min(_DOOR_HEIGHT / profile.size, _HIGHEST_DOOR * wall)
    width = cells - 1 + min(_DOOR_WIDTH / profile.size, _WIDEST_DOOR)
    thickness = min(_LEAF_THICKNESS / profile.size, _THICKEST_LEAF)
    deepest = 0.8 * (0.5 - profile.inset - profile.taper)
    # A sprite shows one tile, so a leaf that would swing out of its own becomes a pair.
    sides = (WEST, EAST) if is_gateway or width > deepest + _FURTHEST_SWING else (WEST,)
    y = min(max(width / len(sides) - _SWING, 0.0), deepest)
    hinges = tuple(Hinge(side * (width - thickness) / 2, y, side) for side in sides)
    return Aperture(width, top, wall, 0.0, hinges, thickness)


def window_aperture(profile: Profile, lift: float = 0.0) -> Aperture:
    wall = wall_above(profile, lift)
    sill, head = min(_SILL / profile.size, _HIGHEST_SILL * wall), min(_WINDOW_HEAD / profile.size, _HIGHEST_HEAD * wall)
    return Aperture(min(_WINDOW_WIDTH / profile.size, _WIDEST_WINDOW), head, wall, sill)
