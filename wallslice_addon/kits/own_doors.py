"""The variants of the door, from an artist's doorways and leaves. Each is a frame, and leaves that can turn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ..art.sketch import TOP
from ..geometry.door_assets import Hole, LeafAsset, WallDepths, filling, hung, opening_of, thickened
from ..geometry.probing import bounds
from ..geometry.surface import Surface
from ..geometry.wall_assets import ends_of
from ..geometry.weld import Triangles
from ..styles.style import Style
from ..tiling.apertures import Aperture, Hinge, door_aperture
from .modelled import Variant, joined


class OwnDoor(NamedTuple):
    """Its parts are made only when they are asked for."""

    doorway: Variant
    aperture: Callable[[], Aperture]
    leaves: list[Variant]


class OwnLeaf(NamedTuple):
    variant: Variant
    hinge: int  # its side
    doorway: str  # the one that it was made for and stands closed in; empty if it is to fit any


class DoorMaker:
    def __init__(self, style: Style, panels: Callable[[], list[Surface]], frame: Callable[[], Surface]) -> None:
        """`panels` are the artist's walls, if any. `frame` is the generated one."""
        self._style, self._panels, self._frame = style, panels, frame

    def doors(self, own: Sequence[Variant], leaves: Sequence[OwnLeaf]) -> list[OwnDoor]:
        """Each doorway with the leaves that came with it, and with each leaf that came alone."""
        names, doors = [each.name for each in own], []
        frames: Sequence[Variant | None] = own or (None,)
        loose = [leaf for leaf in leaves if not leaf.doorway]
        for doorway in frames:
            name, weight = (doorway.name, doorway.weight) if doorway else ("", 1.0)
            its_own = [leaf for leaf in leaves if doorway and leaf.doorway == name]
            if its_own or not loose:
                doors.append(self._door(name, weight, doorway, its_own))
            for leaf in loose:
                both = f"{name} {leaf.variant.name}" if len(names) > 1 else leaf.variant.name
                title = name if name and len(loose) == 1 and not its_own else both
                doors.append(self._door(title, weight * leaf.variant.weight, doorway, [leaf]))
        return doors

    def _door(self, name: str, weight: float, doorway: Variant | None, leaves: Sequence[OwnLeaf]) -> OwnDoor:
        usual = door_aperture(self._style)
        source = cache(doorway.make) if doorway else None
        # A leaf that came alone may turn out to be one of a pair.
        names = [f"{name} {number + 1}" for number in range(sum(1 if leaf.doorway else 2 for leaf in leaves))]

        def frame() -> Surface:
            return thickened(source(), self._style, self._relief(), TOP) if source else self._frame()

        @cache
        def opening() -> Hole:
            return (opening_of(source()) if source else None) or Hole(-usual.width / 2, usual.width / 2, 0, usual.top)

        @cache
        def hanging() -> list[LeafAsset]:
            closed = []
            for leaf in leaves:
                surface = leaf.variant.make()
                closed += [(surface, leaf.hinge)] if leaf.doorway else filling(surface, leaf.hinge, opening())
            return [hung(surface, side, self._style) for surface, side in closed]

        def aperture() -> Aperture:
            hinges = tuple(Hinge(*leaf.hinge[:2], leaf.turns, name) for leaf, name in zip(hanging(), names))
            thickness = max((float(np.abs(leaf.surface.points[:, 1]).max()) for leaf in hanging()), default=0.0)
            top = usual.wall if usual.is_gateway else min(float(opening().top), usual.wall)
            return Aperture(float(opening().east - opening().west), top, usual.wall, 0.0, hinges, thickness, True)

        def leaf(number: int) -> Surface:
            return joined([hanging()[min(number, len(hanging()) - 1)].surface])

        variants = [Variant(each, 1, partial(leaf, number)) for number, each in enumerate(names)]
        return OwnDoor(Variant(name, weight, frame), aperture, variants)

    def _relief(self) -> WallDepths:
        if not (panels := list(map(Triangles.of, self._panels()))):
            return WallDepths()
        low, high = bounds(Triangles.joined(panels))
        return WallDepths(ends_of(panels[0])[0] - low[1], high[1] - low[1])


def refitted(surface: Surface, made: Aperture, wanted: Aperture) -> Surface:
    """A doorway or leaf for a wall of another height. The wall above the opening gives way first."""
    if made.is_gateway:
        return surface.transformed(np.diag([1, 1, wanted.wall / made.wall]))
    points = surface.points.copy()
    heights = np.clip(points[:, 2], 0, made.wall)
    points[:, 2] += np.interp(heights, (0, made.top, made.wall), (0, wanted.top, wanted.wall)) - heights
    return replace(surface, points=points)
