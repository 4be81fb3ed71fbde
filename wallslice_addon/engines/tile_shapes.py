"""Where a 2D tile stops bodies, and where it stops light.

An occluder is the part of a wall's ground that its front does not cover in the picture. So a lamp lights the front, and
one that stands behind the wall is never inside the occluder, where it would light nothing. The far edge of a wall's
top, its skyline, stops only the light that comes from beyond it, so that tops are dark all over.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..geometry.nine_slice import footprint
from ..geometry.plain_openings import RIDGE
from ..geometry.solids import footprint as octagon_round
from ..geometry.surface import TURNS
from ..kits.slots import slots_of
from ..maps.kinds import FIXTURES
from ..sprites.fittings import SHUT_DOOR, WINDOW
from ..sprites.projection import VIEWS
from ..sprites.sheet import Sheet
from ..sprites.tilesets import Tileset
from ..tiling.shapes import E, N, S, W, piece_set

_LEAF = 0.05  # half the thickness of a shut door's occluder, in tiles
_MOST_LIT = 0.9  # the share of a wall's thickness that light may enter
_SIDE_STEPS = {N: (0, -1), E: (1, 0), S: (0, 1), W: (-1, 0)}
_SQUARE = np.array([(1, -1), (-1, -1), (-1, 1), (1, 1)])


class Solid(NamedTuple):
    """A tile that bodies cannot pass. Its outlines are in tiles east and south of the middle of its cell."""

    number: int
    outline: np.ndarray
    occluder: np.ndarray | None
    skyline: np.ndarray | None = None  # an open line, from the left of the picture to the right
    mask: int | None = None  # a wall's, in our own bits
    weight: float = 0.0  # how often a terrain brush picks it; it should never pick the corner of a room


def solids(sheet: Sheet, tileset: Tileset) -> Iterator[Solid]:
    if not (art := tileset.art):
        return
    view = VIEWS[sheet.view]
    # How much ground a wall's front covers in the picture, westwards and northwards.
    rise = np.array([0, view.lift * art.drawn_height]) @ np.linalg.inv(view.steps)
    shift = np.minimum(rise, _MOST_LIT * (1 - 2 * art.profile.inset))
    for number, (name, turns) in enumerate(tileset.fittings):
        if name in (SHUT_DOOR, WINDOW):
            outline = _southwards(footprint(RIDGE[turns:] + RIDGE[:turns], art.profile))
            yield Solid(number, outline, _leaf_occluder(outline, turns, shift) if name == SHUT_DOOR else None)
        elif name in FIXTURES and (collider := slots_of(art.profile.family)[name].collider(art.profile)):
            yield Solid(number, _southwards(octagon_round(collider.surface.points @ TURNS[turns]).tolist()), None)
    for place, key in enumerate(tileset.keys):
        mask = art.layout.from_own_bits(key.mask)
        outline = _southwards(footprint(piece_set(art.profile.family).shape(mask, key.kept), art.profile))
        shapes = (outline, _wall_occluder(outline, mask, shift), _skyline(outline, mask, rise, view.steps))
        for variant, (_, weight) in enumerate(tileset.variants):
            yield Solid(variant * len(tileset.keys) + place, *shapes, mask, 0.0 if key.kept else weight)


def _southwards(points: list[tuple[float, float]]) -> np.ndarray:
    return np.array(points) * (1, -1) + 0.0


def _wall_occluder(outline: np.ndarray, mask: int, shift: np.ndarray) -> np.ndarray:
    """The outline moves back by `shift`, but leaves its cell only for that of a wall that it joins."""
    west, north = outline.min(0)
    limits = (-np.inf if mask & W else west, -np.inf if mask & N else north)
    points = []
    for x, y in np.maximum(outline - shift, limits).tolist():
        if x < west and y < north:  # the cell across the corner may be floor
            points += [(west, y), (west, north), (x, north)]
        else:
            points.append((x, y))
    return np.array([point for number, point in enumerate(points) if point != points[number - 1]])


def _skyline(outline: np.ndarray, mask: int, rise: np.ndarray, steps: np.ndarray) -> np.ndarray | None:
    """The bare edges that face up the picture, raised to the top. An end that joins nothing comes down again."""
    joined = np.array([step for side, step in _SIDE_STEPS.items() if mask & side]).reshape(-1, 2)
    on_joins = np.isclose(outline @ joined.T, 0.5)  # by point and joined side
    across = (outline @ steps)[:, 0]
    ends: set[int] = set()
    for end in range(len(outline)):
        start = (end - 1) % len(outline)
        runs_left = across[end] < across[start] - 1e-6  # as far edges do, since outlines run anticlockwise
        if runs_left and not (on_joins[start] & on_joins[end]).any():
            ends |= {start, end}
    if not ends or not rise.any():
        return None
    order = sorted(ends, key=lambda point: (across[point], point))
    first, last = ([] if on_joins[point].any() else [outline[point]] for point in (order[0], order[-1]))
    return np.array([*first, *(outline[order] - rise), *last])


def _leaf_occluder(outline: np.ndarray, turns: int, shift: np.ndarray) -> np.ndarray:
    """A thin one from jamb to jamb."""
    along, across = (1, 0) if turns else (0, 1)
    middle, half = -shift, np.full(2, _LEAF)
    middle[across] = max(middle[across], outline[:, across].min() + _LEAF)
    half[along] = 0.5
    return middle + _SQUARE * half
