"""Collision shapes. They keep the slices and the inset, but stand upright so that no slope can be climbed."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.grids import STEPS, groups, rectangles
from ..geometry import nine_slice
from ..geometry.solids import prism
from ..geometry.surface import Surface
from ..geometry.weld import Triangles, weld
from ..kits import floor
from ..kits.art import Asset, Model
from ..kits.terrain import STAIRS
from ..maps.kinds import FIXTURES
from ..maps.tilemap import NONE
from ..styles.style import Profile
from ..tiling.openings import OPENINGS
from ..tiling.plan import Plan
from ..tiling.shapes import HALVES, Corner
from .assembly import Assembly, Placements
from .doors import opening_solids
from .merge import merged
from .obstacles import obstacles
from .rules import assemble


def collision_mesh(assembly: Assembly) -> Surface:
    """All that has a collider as one welded skin, with no inner edge for a body to catch on."""
    plan = assembly.plan
    # Without colours and floor types, more of the faces join.
    tiles = tuple(
        replace(tile, style=tile.style if tile.kind == "wall" else "", color=(), tint="", overlay="none", water=0.0)
        for tile in plan.map.tiles
    )
    upright = {style: replace(profile, taper=0.0, detail="plain") for style, profile in plan.profiles.items()}
    bare = replace(plan.rules, dress=False)
    plain = assemble(replace(plan, map=replace(plan.map, tiles=tiles), profiles=upright, rules=bare))
    solid = [
        each
        for each in plain.joinable
        if plain.asset(each.key).collider() and tiles[each.tiles[0]].kind not in OPENINGS
    ]
    shapes = {each.key: _as_collider(plain.asset(each.key)) for each in solid if not each.is_on_grid}
    surface = merged(replace(plain, placements=solid, edited=shapes))
    if boxes := [*opening_solids(plan), *prop_hulls(assembly)]:
        surface = weld(Triangles.of(Surface.joined([surface, *boxes])))
    return replace(surface, materials=np.zeros_like(surface.materials))


def prop_hulls(assembly: Assembly) -> Iterator[Surface]:
    return (prism(outline.tolist(), base, top) for outline, base, top in obstacles(assembly))


def _as_collider(asset: Asset) -> Asset:
    collider = asset.collider()
    assert collider
    return replace(asset, read=lambda: Model(collider.surface, ("",)))


def hulls(assembly: Assembly) -> Iterator[Surface]:
    """Closed convex prisms that together make the walls, and the floor if the level has one."""
    plan = assembly.plan
    corner = (plan.map.origin[0], -plan.map.origin[1], 0)
    for style, which in plan.walls_by_style():
        for _, members in groups(plan.group.ravel()[plan.walls[which]]):
            yield from (hull.moved(corner) for hull in _wall_hulls(plan, which[members], plan.profiles[style]))
    yield from prop_hulls(assembly)
    yield from opening_solids(plan)
    yield from _placed_colliders(assembly, [each for each in assembly.placements if each.key.slot in FIXTURES])
    if not plan.rules.floor:
        return
    yield from (hull.moved(corner) for hull in _floor_hulls(plan))
    stairs = [each for each in assembly.joinable if not each.is_on_grid and each.key.slot.startswith(STAIRS)]
    yield from _placed_colliders(assembly, stairs)


def _placed_colliders(assembly: Assembly, chosen: list[Placements]) -> Iterator[Surface]:
    for placements in chosen:
        if collider := assembly.asset(placements.key).collider():
            for matrix in placements.matrices(assembly.map):
                yield collider.surface.transformed(matrix[:3, :3].T).moved(matrix[:3, 3])


def _floor_hulls(plan: Plan) -> Iterator[Surface]:
    """Each reaches below the lowest floor, so it is also the side of its own."""
    levels = np.where(plan.map.floors == NONE, np.nan, plan.heights.low if plan.heights else 0)
    bottom = float(np.nanmin(levels, initial=0)) - floor.THICKNESS
    levels.ravel()[plan.walls] = plan.ground_heights.min(1)
    distinct, numbers = np.unique(np.nan_to_num(levels), return_inverse=True)
    keys = np.where(np.isnan(levels), 0, numbers.reshape(levels.shape) + 1)
    for key, col, row, width, height in zip(*(each.tolist() for each in rectangles(keys))):
        yield prism([(col + width * x, -(row + height * y)) for x, y in HALVES], bottom, float(distinct[key - 1]))


def _wall_hulls(plan: Plan, which: np.ndarray, profile: Profile) -> Iterator[Surface]:
    """Covers the walls with rectangles. A cut has no wall beside it, so it is always a rectangle's corner."""
    lines = [0.0, profile.inset, 1 - profile.inset] if profile.inset else [0.0]
    parts, middle = len(lines), len(lines) // 2
    rows, cols = np.divmod(plan.walls[which], plan.map.width)
    filled = np.zeros((plan.map.height * parts, plan.map.width * parts), np.uint8)
    cuts = np.zeros((*filled.shape, 4), bool)
    rows, cols, masks = rows * parts + middle, cols * parts + middle, plan.masks[rows, cols]
    filled[rows, cols], cuts[rows, cols] = 1, plan.corners[which] == Corner.CUT
    for bit, (dx, dy) in enumerate(STEPS if profile.inset else ()):
        filled[rows + dy, cols + dx] = (masks >> bit) & 1

    foot, bottom = 0.5 - profile.inset, float(np.nanmin(plan.heights.low, initial=0)) if plan.heights else 0
    for _, col, row, width, height in zip(*(each.tolist() for each in rectangles(filled))):
        outline = []
        for corner, (east, south) in enumerate(HALVES):
            x, y = (n // parts + lines[n % parts] for n in (col + width * east, row + height * south))
            if cuts[row + (height - 1) * south, col + (width - 1) * east, corner]:
                x, y = x + foot * (1 - 2 * east), y + foot * (1 - 2 * south)
                outline += [(x + dx, dy - y) for dx, dy in nine_slice.corner_foot(Corner.CUT, profile, corner)]
            else:
                outline.append((x, -y))
        yield prism(outline, bottom, profile.rise)
