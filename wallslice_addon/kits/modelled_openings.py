"""Doorways, windows and leaves in a modelled kit's own wall. Each stands on its floor, whose height is `lift`."""

from dataclasses import replace

import numpy as np

from ..art import doorways, leaves
from ..geometry.clipping import clipped
from ..geometry.plain_openings import RIDGE, in_a_row, pierced
from ..geometry.surface import TURNS, Point, Surface
from ..geometry.weld import Triangles, weld
from ..tiling.apertures import Aperture
from ..tiling.shapes import Corner
from .modelled import Modeller
from .terrain import FOOTINGS, TERRAIN

_BEHIND = 0.996  # the wall, so that no plinth or coping lies in the same plane as the frame
_END = (Corner.CUT, Corner.AFTER, Corner.BEFORE, Corner.CUT)  # of a wall that comes from the west


def opening(modeller: Modeller, aperture: Aperture, cells: int, lift: float) -> Surface:
    frame = _frame(modeller, aperture, lift)
    footing = _footing(modeller, -lift) if lift < 0 else []
    if frame.is_between_ends:
        ends = in_a_row(_ends(modeller, aperture, cells, lift), 1, lift)
        walls = [pierced(ends, []), *([pierced(in_a_row(footing, cells, lift), frame.hole)] if footing else [])]
    else:
        ridge = _set_back(modeller.wall(RIDGE), (1, _BEHIND, _BEHIND if aperture.is_gateway else 1))
        walls = [pierced(in_a_row([ridge, *footing], cells, lift), frame.hole)]
    return weld(Triangles.joined([*walls, Triangles.of(modeller.made_uncut(_frame_surface, aperture, lift))]))


def follows_slice(modeller: Modeller, aperture: Aperture, lift: float) -> bool:
    """Most are cut from a straight wall, which has no corner to slice."""
    return lift < 0 or _frame(modeller, aperture, lift).is_between_ends


def _frame(modeller: Modeller, aperture: Aperture, lift: float) -> doorways.Frame:
    return doorways.Frame(modeller.style, modeller.design.jambs, aperture, lift)


def _frame_surface(modeller: Modeller, aperture: Aperture, lift: float) -> Surface:
    return _frame(modeller, aperture, lift).surface()


def _set_back(wall: Surface, scale: Point) -> Surface:
    """Except at its ends, where a step would show as a hairline."""
    is_at_end = np.abs(wall.points[:, :1]) > 0.5 - 1e-6
    return replace(wall, points=np.where(is_at_end, wall.points, wall.points * scale))


def leaf(modeller: Modeller, aperture: Aperture) -> Surface:
    return weld(Triangles.of(leaves.leaf(aperture, modeller.design.jambs)))


def _ends(modeller: Modeller, aperture: Aperture, cells: int, lift: float) -> list[Surface]:
    """A short end of wall on each side, and under a window a low wall."""
    length = (cells - aperture.width) / 2
    tip = clipped(Triangles.of(modeller.wall(_END)), (1, 0, 0), 0).loose()
    west = tip.transformed(np.diag([2 * length, 1, 1])).moved((-cells / 2, 0, 0))
    ends = [west, west.transformed(TURNS[2])]
    if aperture.bottom > 0 and (sill := aperture.bottom + lift) > 0:
        ends.append(modeller.wall(RIDGE).transformed(np.diag([1, 0.9, sill / modeller.style.rise])))
    return ends


def _footing(modeller: Modeller, depth: float) -> list[Surface]:
    """As the walls on each side have."""
    quarters = []
    for turns, corner in enumerate(RIDGE):
        modelled = TERRAIN[FOOTINGS[corner]].modelled
        assert modelled
        quarters.append(
            modelled(modeller, depth)[0].make().transformed(TURNS[turns] * (1, _BEHIND, 1)).moved((0, 0, -depth))
        )
    return quarters
