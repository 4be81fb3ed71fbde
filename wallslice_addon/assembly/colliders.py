"""Collision shapes. They keep the slices and the inset, but stand upright so that no slope can be climbed."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.grids import STEPS, groups, rectangles
from ..geometry import nine_slice
from ..geometry.solids import prism
from ..geometry.surface import Surface
from ..kits import floor
from ..maps.tilemap import NONE, Tile
from ..styles.style import Profile
from ..tiling.plan import Plan
from ..tiling.shapes import HALVES, Corner
from .assembly import Assembly
from .merge import merged
from .rules import assemble


def collision_mesh(assembly: Assembly) -> Surface:
    """All that has a collider as one welded skin, with no inner edge for a body to catch on."""
    plan = assembly.plan
    # Without colours and floor types, more of the faces join.
    tiles = tuple(Tile(t.glyph, t.kind, style=t.style if t.kind == "wall" else "") for t in plan.map.tiles)
    upright = {style: replace(profile, taper=0.0) for style, profile in plan.profiles.items()}
    bare = replace(plan, map=replace(plan.map, tiles=tiles), profiles=upright)
    plain = assemble(bare)
    solid = [each for each in plain.placements if plain.asset(each.key).collider()]
    surface = merged(replace(plain, placements=solid))
    return replace(surface, materials=np.zeros_like(surface.materials))


def hulls(assembly: Assembly) -> Iterator[Surface]:
    """Closed convex prisms that together make the walls, and the floor if the level has one."""
    plan = assembly.plan
    corner = (plan.map.origin[0], -plan.map.origin[1], 0)
    for style, which in plan.walls_by_style():
        for _, members in groups(plan.group.ravel()[plan.walls[which]]):
            yield from (hull.moved(corner) for hull in _wall_hulls(plan, which[members], plan.profiles[style]))
    if not plan.rules.floor:
        return
    solid = plan.map.floors != NONE
    solid.ravel()[plan.walls] = True
    for _, col, row, width, height in zip(*(each.tolist() for each in rectangles(solid.view(np.uint8)))):
        outline = [(col + width * x, -(row + height * y)) for x, y in HALVES]
        yield prism(outline, -floor.THICKNESS, 0).moved(corner)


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

    foot = 0.5 - profile.inset
    for _, col, row, width, height in zip(*(each.tolist() for each in rectangles(filled))):
        outline = []
        for corner, (east, south) in enumerate(HALVES):
            x, y = (n // parts + lines[n % parts] for n in (col + width * east, row + height * south))
            if cuts[row + (height - 1) * south, col + (width - 1) * east, corner]:
                x, y = x + foot * (1 - 2 * east), y + foot * (1 - 2 * south)
                outline += [(x + dx, dy - y) for dx, dy in nine_slice.corner_foot(Corner.CUT, profile, corner)]
            else:
                outline.append((x, -y))
        yield prism(outline, 0, profile.rise)
