"""The whole level as one mesh: hidden faces gone, flat areas joined, welded."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import compress

import numpy as np

from ..core.errors import WallSliceError
from ..core.grids import around, groups, pack_bits
from ..geometry.sides import Patch, hiding_table, patches, side_of
from ..geometry.stamps import Stamp, stamp
from ..geometry.surface import TURNS, Polygon, Surface
from ..geometry.weld import Triangles, weld
from .assembly import Assembly, Placements

MAX_TRIANGLES = 8_000_000


def merged(assembly: Assembly, chunk: int = 0) -> Surface:
    """With a `chunk` size, no joined face reaches across the border of a chunk."""
    count = copied_triangles(assembly)
    refuse_huge(count)
    every = list(zip(assembly.joinable, hidden_sides(assembly)))
    joined = [(each, hidden) for each, hidden in every if _is_stamped(assembly, each)]
    copied = [(each, hidden) for each, hidden in every if not _is_stamped(assembly, each)]
    parts = []
    for each in _stamps(assembly, joined):
        parts.append(stamp(each, chunk))
        count += len(parts[-1].sizes) * (len(each.polygon.points) - 2)
        refuse_huge(count)
    triangles = [Triangles.of(Surface.joined(parts)), Triangles.of(floor_surface(assembly, chunk))]
    triangles += [copies for each, hidden in copied for copies in _copies(assembly, each, hidden)]
    return weld(Triangles.joined(triangles), may_overlap=bool(copied))


def _is_stamped(assembly: Assembly, placements: Placements) -> bool:
    return placements.is_on_grid and assembly.asset(placements.key).model.repeats


def floor_surface(assembly: Assembly, chunk: int = 0) -> Surface:
    if assembly.edited_floors:
        return Triangles.joined([Triangles.of(assembly.numbered(each)) for each in assembly.edited_floors]).loose()
    return laid(assembly, assembly.floor_numbers(), chunk)


def laid(assembly: Assembly, numbers: np.ndarray, chunk: int = 0) -> Surface:
    """The flat areas. `numbers` holds a material for each floor tile."""
    parts = []
    for area in assembly.areas:
        cells, materials = assembly.map.cells_of(area.places), numbers.take(area.floors)
        parts += [stamp(Stamp(_lifted(polygon, area.lift), *cells, materials), chunk) for polygon in area.polygons]
    return Surface.joined(parts)


def _lifted(polygon: Polygon, lift: float) -> Polygon:
    return polygon._replace(points=[(x, y, z + lift) for x, y, z in polygon.points]) if lift else polygon


def copied_triangles(assembly: Assembly) -> int:
    """Of all the pieces whose faces cannot be joined with their neighbours', hidden ones included."""
    copied = (each for each in assembly.joinable if not _is_stamped(assembly, each))
    return sum(len(each.places) * int((assembly.asset(each.key).model.surface.sizes - 2).sum()) for each in copied)


def refuse_huge(triangles: int, remedy: str = "split the map, or save it as .blend, which uses instances") -> None:
    if triangles > MAX_TRIANGLES:
        raise WallSliceError(
            f"the merged level would have over {triangles:,} triangles, and the limit is {MAX_TRIANGLES:,}; {remedy}"
        )


def is_underside(triangles: Triangles, placements: Placements) -> np.ndarray:
    """Of what stands on the level's ground."""
    return placements.is_on_grid & (np.abs(triangles.points[..., 2]) < 1e-4).all(1) & (triangles.crosses()[:, 2] < 0)


def hidden_sides(assembly: Assembly) -> list[np.ndarray]:
    """For each joinable placement, and each copy in it: a bit for each side where a joined wall hides it."""
    # A wall's cell may hold pieces of floor too, which neither hide nor are hidden.
    joinable = assembly.joinable
    is_wall = [each.is_on_grid and assembly.map.tiles[each.tiles[0]].kind == "wall" for each in joinable]
    by_place = _hidden_by_place(assembly, list(compress(joinable, is_wall)))
    return [
        by_place[each.places] if wall else np.zeros(len(each.places), np.uint8) for each, wall in zip(joinable, is_wall)
    ]


def _hidden_by_place(assembly: Assembly, walls: list[Placements]) -> np.ndarray:
    group = np.maximum(assembly.plan.group, 0)
    numbers = {Patch(): 0}
    shown = np.zeros((4, *group.shape), np.uint16)
    for key, places, turns, *_ in walls:
        by_turn = _patches(assembly.asset(key).model.surface)
        table = np.array([[numbers.setdefault(patch, len(numbers)) for patch in four] for four in by_turn])
        shown.reshape(4, -1)[:, places] = table.astype(np.uint16).T.take(turns, axis=1)
    is_hidden, groups_beside = hiding_table(list(numbers)), around(group, 0)[::2]
    sides = []
    for side, other_group in enumerate(groups_beside):
        facing = around(shown[(side + 2) % 4], 0)[2 * side]
        sides.append((other_group == group) & (group > 0) & is_hidden[shown[side], facing])
    return pack_bits(sides).ravel()


@lru_cache(128)
def _patches(surface: Surface) -> list[list[Patch]]:
    """For each quarter turn, those of the four sides."""
    triangles = Triangles.of(surface)
    return [patches(replace(triangles, points=triangles.points @ turn)) for turn in TURNS]


@lru_cache(256)
def _faces(surface: Surface, turns: int) -> list[tuple[Polygon, int]]:
    """The faces of a turned surface, each with the side that it lies in."""
    turned = replace(surface, points=surface.points @ TURNS[turns], uvs=surface.uvs.round(6))
    return [(face, int(side_of(np.array([face.points]))[0])) for face in turned.polygons()]


def _stamps(assembly: Assembly, placements: list[tuple[Placements, np.ndarray]]) -> Iterator[Stamp]:
    """Each distinct face, with all the cells that show it."""
    shown_in: dict[Polygon, list[tuple[np.ndarray, int]]] = defaultdict(list)
    for (key, places, turns, *_), hidden in placements:
        materials = assembly.surface(key).materials.tolist()
        for turn, which in groups(turns):
            some, sides = places[which], hidden[which]
            for (face, side), material in zip(_faces(assembly.asset(key).model.surface, turn), materials):
                shown_in[face._replace(material=0)].append((some[(sides & side) == 0] if side else some, material))
    for face, found in shown_in.items():
        lists, materials = zip(*found)
        cells = assembly.map.cells_of(np.concatenate(lists))
        yield Stamp(face, *cells, np.repeat(materials, list(map(len, lists))))


def _copies(assembly: Assembly, placements: Placements, hidden: np.ndarray) -> Iterator[Triangles]:
    """Whatever has angles of its own is separate, and so is never here."""
    surface = assembly.surface(placements.key)
    for turns, which in groups(placements.turns):
        some, whole = placements.some(which), Triangles.of(surface.transformed(TURNS[turns]))
        place, face = np.nonzero(((hidden[which, None] & side_of(whole.points)) == 0) & ~is_underside(whole, some))
        copies = whole.take(face)
        yield replace(copies, points=(copies.points + some.origins(assembly.map)[place, None]).astype(np.float32))


def chunks(surface: Surface, size: int) -> Iterator[tuple[int, int, Surface]]:
    """A merged level in squares of `size` cells, each with its column and row."""
    if not len(surface.sizes):
        return
    triangles = Triangles.of(surface)
    # A side on a chunk's border belongs to the wall behind it.
    inside = triangles.points.mean(1) - 1e-3 * np.sign(triangles.crosses())
    cols, rows = (inside[:, :2] * (1, -1) // size).astype(int).T
    left, top, across = int(cols.min()), int(rows.min()), int(np.ptp(cols)) + 1
    for key, which in groups((rows - top) * across + cols - left):
        yield left + key % across, top + key // across, surface.faces(which)
