"""Whether an artist's mesh fits its place in a sliced kit."""

from collections.abc import Iterator

import numpy as np

from ..styles.style import Profile
from ..tiling.shapes import CORNER_NAMES, HALVES, Corner, piece_set
from .blocks import body_of
from .probing import usual_top
from .sides import SIDES, side_of
from .surface import Surface
from .weld import Triangles, weld

TOLERANCE = 0.02
_JOINING = {"solid": [*SIDES], "corner": ["south", "west"], "end": ["south"], "pillar": []}
_COMPASS = ("north-east", "north-west", "south-west", "south-east")


def misfits(surface: Surface, piece: str, profile: Profile) -> Iterator[str]:
    if not len(surface.sizes):
        yield "has no faces"
        return
    low, high = surface.points.min(0), surface.points.max(0)
    wanted, proud = np.array([1, 1, profile.rise]), 0.0
    if (high - low > (1 + 2 * TOLERANCE) * wanted).any():  # trim may stand proud of the tile
        triangles, width = Triangles.of(surface), (high - low)[:2].max()
        low, high = body_of(triangles)
        high[2], proud = usual_top(triangles), width - (high - low)[:2].max()
    size = high - low
    if (np.abs(size - wanted) > 2 * TOLERANCE * wanted).any():
        is_, should = (" x ".join(f"{n:.3g}" for n in each * profile.size) for each in (size, wanted))
        yield f"wrong size: it is {is_} m, and the kit is {should} m"
    elif np.abs([*(low + high)[:2] / 2, low[2]]).max() > TOLERANCE:
        yield "wrong origin: it belongs in the middle of the footprint, on the floor"
    else:
        yield from _wrong_corners(surface.scaled(1 / (1 + proud)), piece, profile)
        yield from _open_seams(surface, piece)


def corner_depths(surface: Surface) -> np.ndarray:
    """How far each corner is cut back, as a slice."""
    outwards = np.array([(2 * east - 1, 1 - 2 * south) for east, south in HALVES])
    return 1 - (surface.points[:, :2] @ outwards.T).max(0)


def _wrong_corners(surface: Surface, piece: str, profile: Profile) -> Iterator[str]:
    half_cut = profile.gap / profile.size / np.sqrt(8)
    shape = dict(piece_set("sliced").pieces)[piece]
    for name, compass, corner, depth in zip(CORNER_NAMES, _COMPASS, shape, corner_depths(surface)):
        if half_cut > TOLERANCE and (depth > half_cut) != (corner == Corner.CUT):
            yield f"wrong corner: {name} ({compass}) should be {'sliced' if corner == Corner.CUT else 'square'}"


def _open_seams(surface: Surface, piece: str) -> Iterator[str]:
    for side in _JOINING[piece]:
        axis, place = SIDES[side]
        if (surface.points[:, axis] / place).max() < 0.998:
            yield f"open seam: the {side} side stops short of the tile's edge"
    welded = weld(Triangles.of(surface))
    triangles = welded.corners.reshape(-1, 3)
    edges, uses = np.unique(
        np.sort(np.stack([triangles, np.roll(triangles, 1, 1)], -1).reshape(-1, 2)), axis=0, return_counts=True
    )
    open_edges = welded.points[edges[uses == 1]]
    joining = sum(1 << bit for bit, side in enumerate(SIDES) if side in _JOINING[piece])
    seen = (side_of(open_edges) & joining == 0) & (open_edges[..., 2].max(1, initial=0) > TOLERANCE)
    if seen.any():
        yield f"open seam: {seen.sum()} edges border a hole that can be seen"
