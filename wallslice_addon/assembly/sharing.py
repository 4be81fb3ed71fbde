"""The level as copies of a few meshes, for art that is too heavy to merge."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.grids import groups
from ..geometry.sides import side_of
from ..geometry.surface import TURNS, Surface
from ..geometry.weld import Triangles, weld
from .assembly import Assembly, Placements
from .merge import copied_triangles, hidden_sides, is_underside

HEAVY = 250_000  # triangles; merged, they make a .glb of about 15 MB


class Shared(NamedTuple):
    """A piece without the faces that are hidden in any of these placements."""

    surface: Surface
    placements: Placements


def is_heavy(assembly: Assembly) -> bool:
    return copied_triangles(assembly) > HEAVY


def shared(assembly: Assembly) -> Iterator[Shared]:
    """Each piece, once for each set of its sides that joined walls hide."""
    for placements, hidden in zip(assembly.placements, hidden_sides(assembly)):
        triangles = Triangles.of(assembly.surface(placements.key))
        sides, is_above = side_of(triangles.points), ~is_underside(triangles)
        hidden_faces = _unturned(hidden, placements.turns) & np.bitwise_or.reduce(sides)
        for bits, which in groups(hidden_faces):
            surface = weld(triangles.take(is_above & ((sides & bits) == 0)))
            if len(surface.sizes):
                yield Shared(surface, placements.some(which))


def matrices(assembly: Assembly, placements: Placements) -> np.ndarray:
    """Of each copy, as an entity's."""
    found = np.tile(np.eye(4), (len(placements.places), 1, 1))
    found[:, :3, :3] = TURNS[placements.turns].swapaxes(1, 2)
    found[:, :3, 3] = assembly.map.centres(placements.places)
    return found


def _unturned(sides: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """From sides of the cell to sides of the piece. After one turn, its east side is the cell's north."""
    shifted = sides.astype(int) << turns
    return (shifted | (shifted >> 4)) & 0b1111
