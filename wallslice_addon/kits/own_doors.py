"""The variants of the door, from an artist's doorways and leaves. Each is a frame, and leaves that can turn."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ..art import doorways
from ..art.sketch import TOP
from ..geometry.door_assets import Leaf, Opening, Relief, filling, hung, opening_of, thickened
from ..geometry.probing import bounds
from ..geometry.surface import Surface
from ..geometry.wall_assets import ends_of
from ..geometry.weld import Triangles
from ..styles.style import Style
from .modelled import Variant, joined


class OwnLeaf(NamedTuple):
    variant: Variant
    hinge: int  # its side
    doorway: str  # the one that it was made for and stands closed in; empty if it is to fit any


class DoorMaker:
    def __init__(self, style: Style, panels: Callable[[], list[Surface]], frame: Callable[[], Surface]) -> None:
        """`panels` are the artist's walls, if any. `frame` is the generated one."""
        self._style, self._panels, self._frame = style, panels, frame

    def doors(self, own: Sequence[Variant], leaves: Sequence[OwnLeaf]) -> list[Variant]:
        """Each doorway with the leaves that came with it, and with each leaf that came alone."""
        names, doors = [each.name for each in own], []
        frames: Sequence[Variant | None] = own or (None,)
        loose = [leaf for leaf in leaves if not leaf.doorway]
        for doorway in frames:
            name, weight = (doorway.name, doorway.weight) if doorway else ("", 1.0)
            its_own = [leaf for leaf in leaves if doorway and leaf.doorway == name]
            if its_own or not loose:
                doors.append(Variant(name, weight, partial(self._door, doorway, its_own)))
            for leaf in loose:
                both = f"{name} {leaf.variant.name}" if len(names) > 1 else leaf.variant.name
                title = name if name and len(loose) == 1 and not its_own else both
                doors.append(Variant(title, weight * leaf.variant.weight, partial(self._door, doorway, [leaf])))
        return doors

    def parts(self, doorway: Variant | None, leaves: Sequence[OwnLeaf]) -> tuple[Surface, list[Leaf]]:
        style, half = self._style, 0.5 - doorways.POST
        if doorway:
            source = doorway.make()
            frame, opening = thickened(source, style, self._relief(), TOP), opening_of(source)
        else:
            frame, opening = self._frame(), None
        opening = opening or Opening(-half, half, 0, doorways.opening_height(style))
        closed = []
        for leaf in leaves:
            surface = leaf.variant.make()
            closed += [(surface, leaf.hinge)] if leaf.doorway else filling(surface, leaf.hinge, opening)
        return frame, [hung(surface, side, style) for surface, side in closed]

    def _door(self, doorway: Variant | None, leaves: Sequence[OwnLeaf]) -> Surface:
        frame, hanging = self.parts(doorway, leaves)
        return joined([frame, *(leaf.standing_open() for leaf in hanging)])

    def _relief(self) -> Relief:
        if not (panels := list(map(Triangles.of, self._panels()))):
            return Relief()
        low, high = bounds(Triangles.joined(panels))
        return Relief(ends_of(panels[0])[0] - low[1], high[1] - low[1])
