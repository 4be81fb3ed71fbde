"""Renders the parts that a sheet is assembled from."""

import math
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

import bmesh
import numpy as np
from mathutils import Vector

from ..core import png
from ..geometry import nine_slice
from ..geometry.door import door
from ..geometry.surface import ROLES, TURNS, Surface
from ..sprites.assemble import DOORS, FLOOR, FLOOR_TILE, Cutout, Part, recipes
from ..sprites.finishing import finish
from ..sprites.layouts import LAYOUTS, refuse_unfit
from ..sprites.sheet import COLOR, NORMAL, Baking, Sheet, WallSet
from ..styles.style import Style
from ..tiling.placements import DOOR
from ..tiling.shapes import HALVES
from . import meshes, stage
from .kit import Kit
from .layer_materials import layer_material
from .own_kits import check_fit, piece_mesh, rise_of
from .scratch import new_object, scratch

OWN_SAMPLES = 16  # for materials that are not ours
_SAMPLES_PER_STEP = 6_000_000  # about a second, so that a window can show progress and hear Esc
_MAX_WIDTH = 8192
_NORMALS = "wallslice_normals"


class KitSource(NamedTuple):
    name: str
    kit: Callable[[], Kit]  # called inside each step, so it may make a kit that lasts only for that step
    has_walls: bool = True  # if not, it is baked for its floor or door, and need not fit the layout


class _Subject(NamedTuple):
    name: str
    style: Style
    is_stock: bool
    rise: float
    faults: list[str]


def bake_steps(sources: Sequence[KitSource], baking: Baking) -> Generator[float, None, Sheet]:
    """Yields the share that is done. Between steps the file holds nothing of ours, so stopping is safe."""
    layout, tile = LAYOUTS[baking.layout], baking.tile()
    subjects = [_survey(source) for source in sources]
    walled = [subject for source, subject in zip(sources, subjects) if source.has_walls]
    for subject in walled:
        refuse_unfit(layout, subject.name, subject.style)
    frame = layout.frame(baking.view, tile, [subject.rise for subject in walled])
    png.refuse_huge(len(layout.grid[0]) * tile, len(layout.grid) * frame.height, "use smaller tiles or lower walls")
    layers = [COLOR, *[NORMAL] * baking.normals, *baking.overlays()]
    sets: list[WallSet] = []
    for source, subject in zip(sources, subjects):
        plans = recipes(layout, subject.style.tapered, whole=not subject.is_stock)
        placed = [each for recipe in (*plans.values(), *DOORS) for each in recipe.surroundings] + FLOOR_TILE
        parts = list(dict.fromkeys(each.part for each in placed))
        samples = baking.samples or (1 if subject.is_stock else OWN_SAMPLES)
        at_once = max(min(_SAMPLES_PER_STEP // (tile * frame.height * samples), _MAX_WIDTH // tile), 1)
        steps = [(layer, parts[start : start + at_once]) for layer in layers for start in range(0, len(parts), at_once)]
        rendered: dict[str, dict[Part, Cutout]] = {layer: {} for layer in layers}
        for done, (layer, some) in enumerate(steps):
            yield (len(sets) + done / len(steps)) / len(sources)
            with scratch():
                scene = stage.new_stage(*((baking.renderer, samples) if layer == COLOR else ("cycles", 1)))
                lift = layout.lift(baking.view, subject.style.rise)
                rendered[layer] |= _render(scene, source.kit(), some, layer, tile, lift, subject.rise)
        sets.append(finish(subject.name, subject.style, plans, rendered, frame, baking))
    return Sheet(
        layout, baking.view, frame, tuple(sets), tuple(fault for subject in subjects for fault in subject.faults)
    )


def finished(steps: Generator[float, None, Sheet]) -> Sheet:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def _survey(source: KitSource) -> _Subject:
    with scratch():
        kit = source.kit()
        is_stock = kit.is_stock()
        return _Subject(source.name, kit.style, is_stock, rise_of(kit), [] if is_stock else check_fit(kit))


def _render(
    scene: Any, kit: Kit, parts: list[Part], layer: str, tile: int, lift: float, rise: float
) -> dict[Part, Cutout]:
    """Sets the parts side by side, each in a box just large enough, and renders them at once."""
    size, pieces = kit.style.size, kit.pieces()
    swaps: dict[Any, Any] = {}
    boxes, width = [], 0
    for part in parts:
        mesh = _mesh(kit, pieces, part, lift)
        if layer != COLOR:
            originals = list(mesh.materials) or [None]
            for material in (material for material in originals if material not in swaps):
                swaps[material] = layer_material(layer, material, kit)
            meshes.set_materials(mesh, [swaps[material] for material in originals])
        x, y, z = (meshes.points_of(mesh) @ TURNS[part.turns] / size).T
        seen = np.stack([x + 0.5, 0.5 - y - lift * z], 1) * tile if len(x) else np.zeros((1, 2))
        (left, top), (right, bottom) = (np.floor(seen.min(0) + 0.01).astype(int), np.ceil(seen.max(0)).astype(int))
        shown = new_object("part", mesh, scene.collection)
        shown.location = (((width - left) / tile + 0.5) * size, (top / tile - 0.5) * size, 0)
        shown.rotation_euler.z = part.turns * math.pi / 2
        boxes.append((part, int(width), int(right - left), int(bottom - top), int(left), int(top)))
        width += right - left + 1
    stage.light_flat(scene)
    stage.aim_flat(scene, (int(width), max(box[3] for box in boxes)), 0, tile / size, lift, rise * size)
    if layer == NORMAL:
        scene.view_settings.view_transform = "Raw"
    image = stage.crisp(stage.render_pixels(scene))
    return {part: Cutout(image[:height, x : x + across], left, top) for part, x, across, height, left, top in boxes}


def _mesh(kit: Kit, pieces: dict[str, list[Any]], part: Part, lift: float) -> Any:
    if part.piece in (FLOOR, DOOR):
        surface = door(kit.style.rise) if part.piece == DOOR else Surface.of([nine_slice.floor_tile()])
        return meshes.mesh_of(part.piece, surface.scaled(kit.style.size), lambda slot: kit.material(ROLES[slot]))
    mesh = piece_mesh(kit, pieces[part.piece][0])
    if part.corner is not None:
        _keep_quarter(mesh, (part.corner - part.turns) % 4, Vector(TURNS[part.turns] @ (0, -lift, 1)))
    return mesh


def _keep_quarter(mesh: Any, corner: int, to_camera: Vector) -> None:
    """Cuts the other three quarters away, and with them the faces that the camera cannot see."""
    is_smooth = meshes.values(mesh.polygons, "use_smooth", 1, bool).any()
    if is_smooth:  # a face's shading must not change when its neighbours go
        normals = meshes.values(mesh.corner_normals, "vector", 3)
        mesh.attributes.new(_NORMALS, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", normals.ravel())
    work: Any = bmesh.new()
    work.from_mesh(mesh)
    east, south = HALVES[corner]
    for away in ((1 - 2 * east, 0, 0), (0, 2 * south - 1, 0)):
        everything = [*work.verts, *work.edges, *work.faces]
        bmesh.ops.bisect_plane(work, geom=everything, dist=1e-7, plane_no=away, clear_outer=True)
    work.normal_update()
    unseen = [face for face in work.faces if face.normal.dot(to_camera) < 1e-6]
    bmesh.ops.delete(work, geom=unseen, context="FACES")
    work.to_mesh(mesh)
    work.free()
    if is_smooth and mesh.loops:
        mesh.normals_split_custom_set(meshes.values(mesh.attributes[_NORMALS].data, "vector", 3).tolist())
