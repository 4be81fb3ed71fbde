"""The whole level as one mesh: hidden faces gone, flat areas joined, welded."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.errors import WallSliceError
from ..core.grids import around, groups, pack_bits
from ..styles.style import Profile
from ..tiling.placements import DOOR, Batch, batches, centres
from ..tiling.plan import Plan
from ..tiling.shapes import Shape, kit_kind
from . import nine_slice
from .door import door
from .fit import is_sealed, side_of
from .stamps import SLOTS, Stamp, floor_stamps, stamp
from .surface import TURNS, Polygon, Surface
from .weld import Triangles, weld

MAX_TRIANGLES = 8_000_000


class Variant(NamedTuple):
    surface: Surface
    weight: float


OwnKit = Mapping[str, Sequence[Variant]]  # an artist's meshes, in tiles, by piece


def level_batches(plan: Plan, own: Mapping[str, OwnKit]) -> list[Batch]:
    return batches(plan, lambda style, piece: [v.weight for v in own[style][piece]] if style in own else [1])


def piece_surface(plan: Plan, own: Mapping[str, OwnKit], batch: Batch) -> Surface:
    """One unturned copy of what a batch places, with the level's material numbers. Ours have no bottom."""
    profile = plan.profiles[batch.look.style]
    if batch.piece == DOOR:
        surface = door(profile.rise)
    elif batch.look.style in own:
        surface = own[batch.look.style][batch.piece][batch.variant].surface
    else:
        surface = Surface.of(nine_slice.shell(dict(kit_kind(profile.tapered).pieces)[batch.piece], profile))
    return replace(surface, slots=surface.slots + plan.looks.index(batch.look) * SLOTS)


def merged(plan: Plan, own: Mapping[str, OwnKit], chunk: int = 0, doors: bool = True) -> Surface:
    """Materials are numbered as in `stamps`."""
    covered = _covered_sides(plan, own)
    copied = [
        (piece_surface(plan, own, batch), batch)
        for batch in level_batches(plan, own)
        if (doors if batch.piece == DOOR else batch.look.style in own)
    ]
    count = sum(len(batch.places) * len(surface.triangle_corners()) for surface, batch in copied)
    parts = []
    for each in (*_wall_stamps(plan, own, covered), *floor_stamps(plan, own)):
        parts.append(stamp(each, plan.map.width, chunk))
        count += len(parts[-1].sizes) * (len(each.polygon.points) - 2)
        _refuse_huge(count)
    _refuse_huge(count)
    triangles = [Triangles.of(Surface.joined(parts))]
    triangles += [copy for surface, batch in copied for copy in _copies(plan, surface, batch, covered)]
    return weld(Triangles.joined(triangles))


def _refuse_huge(triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise WallSliceError(
            f"the merged level would have over {triangles:,} triangles, and the limit is {MAX_TRIANGLES:,}; "
            "split the map, or save it as .blend, which uses instances"
        )


def _is_sealed(kit: OwnKit, rise: float) -> bool:
    """Whether the sides that meet other walls are whole, so that what they face cannot be seen."""
    return "solid" in kit and all(is_sealed(v.surface, name, rise) for name, variants in kit.items() for v in variants)


def _covered_sides(plan: Plan, own: Mapping[str, OwnKit]) -> np.ndarray:
    """For each cell, a bit for each side that a joined wall hides."""
    sealed = {style: style not in own or _is_sealed(own[style], p.rise) for style, p in plan.profiles.items()}
    covers = np.maximum(plan.group, 0) * plan.map.per_cell([sealed[tile.style] for tile in plan.map.tiles])
    return pack_bits([(other == plan.group) & (other > 0) for other in around(covers, 0)[::2]]).ravel()


def _wall_stamps(plan: Plan, own: Mapping[str, OwnKit], covered: np.ndarray) -> Iterator[Stamp]:
    """Each distinct face of the generated walls, with all the cells that show it."""
    walls_with: dict[Polygon, list[np.ndarray]] = defaultdict(list)
    for style, walls in plan.walls_by_style():
        profile = plan.profiles[style]
        for key, which in groups(plan.neighbourhoods[walls]) if style not in own else ():
            hidden = covered[plan.walls[walls[which]]]
            for polygon, side in _faces(kit_kind(profile.tapered).shape(key & 255, key >> 8), profile):
                walls_with[polygon].append(walls[which[hidden & side == 0]])
    for polygon, lists in walls_with.items():
        walls = np.concatenate(lists)
        yield Stamp(polygon, plan.walls[walls], plan.look_of_tile[plan.wall_tiles[walls]])


@lru_cache(128)
def _faces(shape: Shape, profile: Profile) -> list[tuple[Polygon, int]]:
    """The faces of a wall in a form that can be compared, each with the side that it lies in."""
    return [
        (face._replace(points=tuple(face.points), uvs=tuple(face.uvs)), int(side_of(np.array([face.points]))[0]))
        for face in nine_slice.shell(shape, profile)
    ]


def _copies(plan: Plan, surface: Surface, batch: Batch, covered: np.ndarray) -> Iterator[Triangles]:
    whole = Triangles.of(surface)
    whole = whole.take(~((np.abs(whole.points[..., 2]) < 1e-4).all(1) & (whole.crosses()[:, 2] < 0)))
    for turns, which in groups(batch.turns):
        points = whole.points @ TURNS[turns]
        normals = whole.normals @ TURNS[turns] if whole.normals.size else whole.normals
        cell, face = np.nonzero(covered[batch.places[which], None] & side_of(points) == 0)
        copies = replace(whole, points=points, normals=normals).take(face)
        offsets = centres(plan, batch.places[which])[cell, None]
        yield replace(copies, points=(copies.points + offsets).astype(np.float32))


def chunks(surface: Surface, size: int) -> Iterator[tuple[int, int, Surface]]:
    """A merged level in squares of `size` cells, each with its column and row."""
    triangles = Triangles.of(surface)
    # A side on a chunk's border belongs to the wall behind it.
    inside = triangles.points.mean(1) - 1e-3 * np.sign(triangles.crosses())
    cols, rows = (np.maximum(inside[:, :2] * (1, -1), 0) // size).astype(int).T
    across = cols.max(initial=0) + 1
    for key, which in groups(rows * across + cols):
        corners = (which[:, None] * 3 + np.arange(3)).ravel()
        used, index = np.unique(surface.corners[corners], return_inverse=True)
        normals = None if surface.normals is None else surface.normals[corners]
        faces = (surface.sizes[which], surface.slots[which], surface.smooth[which])
        yield (key % across, key // across, Surface(surface.points[used], index, surface.uvs[corners], *faces, normals))
