"""The navigation mesh and the occluders of a Godot scene."""

from collections.abc import Callable

import numpy as np

from ..assembly.assembly import Assembly
from ..assembly.navigation import MAX_CELLS, WIDEST_BODY, Navigation, navigation
from ..assembly.obstacles import in_the_way
from ..core.grids import rectangles
from ..tiling.passages import Body
from ..tiling.shapes import E, S
from .export import Export
from .godot_text import Code, Document, call, y_up

_SPACING = 0.0036  # metres; at its finest, Godot may merge corners that are nearer than this
_FLAT_SPACING = 0.5  # pixels, likewise
_SMALLEST_TILE = 0.1
_SOLID = 0.75  # the share of its height to which a wall of any style is surely solid


def add_navigation(scene: Document, export: Export) -> None:
    if found := _navigation(export, _SPACING):
        vertices = call("PackedVector3Array", y_up(found.points * export.assembly.stretch * export.assembly.size))
        mesh = scene.internal("NavigationMesh", {"vertices": vertices, "polygons": _polygons(found)})
        # Godot's search for edges that nearly meet is quadratic, and ours meet exactly.
        settings = {"navigation_mesh": mesh, "use_edge_connections": False, "script": scene.script("navigation")}
        scene.node("Navigation", "NavigationRegion3D", ".", **settings)


def add_flat_navigation(scene: Document, export: Export, seen: Callable[[np.ndarray], np.ndarray]) -> None:
    """`seen` takes points in tiles to pixels."""
    least_step = np.abs(seen(np.eye(3)[0]) - seen(np.zeros(3))).max()
    if found := _navigation(export, _FLAT_SPACING * export.assembly.size / least_step):
        vertices = call("PackedVector2Array", seen(found.points))
        polygon = scene.internal("NavigationPolygon", {"vertices": vertices, "polygons": _polygons(found)})
        scene.node("Navigation", "NavigationRegion2D", navigation_polygon=polygon, use_edge_connections=False)


def _navigation(export: Export, spacing: float) -> Navigation | None:
    """`spacing` is in metres. Without one, it notes why."""
    assembly, width = export.assembly, export.request.read(Body).body_width
    scale = np.multiply(assembly.stretch, assembly.size)
    limits = {
        f"the body is over {WIDEST_BODY} tiles wide; see --body-width": width > WIDEST_BODY * scale[:2].min(),
        f"the map has over {MAX_CELLS:,} cells": assembly.map.cells.size > MAX_CELLS,
        f"the tiles are under {_SMALLEST_TILE} m wide": scale[:2].min() < _SMALLEST_TILE,
    }
    if reason := next((reason for reason, is_past in limits.items() if is_past), None):
        export.notes.append(f"there is no navigation mesh: {reason}")
        return None
    radii = (width / 2 / scale[0], width / 2 / scale[1])
    return navigation(assembly.plan, radii, in_the_way(assembly), spacing / scale[:2].min())


def _polygons(found: Navigation) -> Code:
    texts = np.array([f"{number}, " for number in range(len(found.points))], object)[found.corners]
    lasts = np.cumsum(found.sizes) - 1
    texts[lasts] = [f"{number}), " for number in found.corners[lasts].tolist()]
    texts[lasts - found.sizes + 1] = "PackedInt32Array(" + texts[lasts - found.sizes + 1]
    return Code(f"[{''.join(texts.tolist()).removesuffix(', ')}]")


def add_occluders(scene: Document, assembly: Assembly) -> None:
    """An upright sheet along the middle of each run of walls, where no relief, cut or taper reaches."""
    plan = assembly.plan
    rises = np.array([plan.profiles[tile.style].rise * _SOLID for tile in plan.map.tiles])
    sheets = []
    for side, (east, south) in ((E, (1, 0)), (S, (0, 1))):
        is_joined = (plan.masks & side > 0) & (plan.group == np.roll(plan.group, (-south, -east), (0, 1)))
        is_joined[plan.map.height - south :] = is_joined[:, plan.map.width - east :] = False
        _, col, row, width, height = rectangles(plan.group * is_joined, wide=bool(east), tall=bool(south))
        starts = plan.map.centres(row * plan.map.width + col)
        along, up = np.outer(width * height, (east, -south, 0)), np.outer(rises[plan.map.cells[row, col]], (0, 0, 1))
        sheets.append(np.stack([starts, starts + along, starts + along + up, starts + up], 1))
    points = np.concatenate(sheets).reshape(-1, 3) * assembly.stretch * assembly.size
    if len(points):
        indices = np.arange(0, len(points), 4)[:, None] + (0, 1, 2, 0, 2, 3)
        shape = {"vertices": call("PackedVector3Array", y_up(points)), "indices": call("PackedInt32Array", indices)}
        scene.node("Occluders", "OccluderInstance3D", occluder=scene.internal("ArrayOccluder3D", shape))
