"""Renders the parts that a sheet is assembled from."""

import math
from collections.abc import Callable, Container, Generator, Mapping, Sequence
from typing import Any, NamedTuple

import bmesh
import numpy as np
from bpy.types import Material, Mesh, Scene
from mathutils import Matrix, Vector

from ..core import png
from ..geometry.surface import TURNS
from ..kits.slots import SPRITES
from ..sprites.finishing import finish
from ..sprites.layouts import LAYOUTS, refuse_unfit
from ..sprites.projection import Frame, Projection
from ..sprites.recipes import FITTING_RECIPES, FLOOR_RECIPE, Cutout, Shot, recipes
from ..sprites.sheet import COLOR, NORMAL, Baking, Sheet, WallSet
from ..styles.style import Style
from ..tiling.shapes import HALVES
from . import meshes, studio
from .apertures import posed_leaves
from .kit import Kit, Piece
from .layer_materials import layer_material
from .own_kits import check_fit, rise_of
from .scratch import new_object, scratch

OWN_SAMPLES = 16  # for materials that one sample does not render exactly
_SAMPLES_PER_STEP = 6_000_000  # about a second, so that a window can show progress and hear Esc
_MAX_WIDTH = 8192


class KitSource(NamedTuple):
    name: str
    kit: Callable[[], Kit]  # called inside each step, so it may make a kit that lasts only for that step
    has_walls: bool = True  # if not, it is baked for its other slots, and need not fit the layout


class _Subject(NamedTuple):
    source: KitSource
    style: Style
    is_exact: bool  # in one sample
    has_like_quarters: bool  # any quarter of a wall can stand in for any other of the same form
    rise: float
    faults: list[str]


def bake_steps(
    sources: Sequence[KitSource], baking: Baking, fittings: Container[str] = SPRITES
) -> Generator[float, None, Sheet]:
    """Yields the share that is done. Between steps the file holds nothing of ours, so stopping is safe."""
    layout, tile = LAYOUTS[baking.layout], baking.tile()
    subjects = [_survey(source) for source in sources]
    walled = [subject for subject in subjects if subject.source.has_walls]
    for subject in walled:
        refuse_unfit(layout, subject.source.name, subject.style)
    frame = layout.frame(baking.view, tile, [subject.rise for subject in walled])
    png.refuse_huge(len(layout.grid[0]) * tile, len(layout.grid) * frame.height, "use smaller tiles or lower walls")
    sets = []
    for number, subject in enumerate(subjects):
        sets.append((yield from _bake_set(subject, baking, fittings, frame, number / len(subjects), 1 / len(subjects))))
    return Sheet(layout, baking.view, frame, tuple(sets), tuple(fault for each in subjects for fault in each.faults))


def _bake_set(
    subject: _Subject, baking: Baking, fittings: Container[str], frame: Frame, start: float, share: float
) -> Generator[float, None, WallSet]:
    layout, layers = LAYOUTS[baking.layout], [COLOR, *([NORMAL] if baking.normals else []), *baking.overlays()]
    walls = recipes(layout, subject.style, whole=not subject.has_like_quarters)
    every = (*walls.values(), *(each for key, each in FITTING_RECIPES.items() if key.slot in fittings), FLOOR_RECIPE)
    shots = list(dict.fromkeys(each.shot for recipe in every for each in recipe.surroundings))
    samples = baking.samples or (1 if subject.is_exact else OWN_SAMPLES)
    at_once = max(min(_SAMPLES_PER_STEP // (frame.tile * frame.height * samples), _MAX_WIDTH // frame.tile), 1)
    steps = [(layer, shots[first : first + at_once]) for layer in layers for first in range(0, len(shots), at_once)]
    projection = layout.projection(baking.view, subject.style.rise)
    rendered: dict[str, dict[Shot, Cutout]] = {layer: {} for layer in layers}
    for done, (layer, some) in enumerate(steps):
        yield start + share * done / len(steps)
        with scratch():
            scene = studio.new_studio(*((baking.renderer, samples) if layer == COLOR else ("cycles", 1)))
            shown = _meshes(subject.source.kit(), some, layer, projection)
            rendered[layer] |= _render(scene, shown, layer, frame.tile, projection, subject)
    return finish(subject.source.name, subject.style, walls, rendered, frame, baking)


def finished(steps: Generator[float, None, Sheet]) -> Sheet:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def _survey(source: KitSource) -> _Subject:
    with scratch():
        kit = source.kit()
        kit.note_images()
        survey, is_exact = kit.survey(), kit.has_plain_materials()
        walls = [piece for name in kit.pieces() for piece in survey[name]]
        is_uniform = all(_is_as_made(kit, piece) and piece.materials == walls[0].materials for piece in walls)
        return _Subject(source, kit.style, is_exact, is_uniform and is_exact, rise_of(kit), check_fit(kit))


def _is_as_made(kit: Kit, piece: Piece) -> bool:
    """A modelled wall is put together from quarters, each of which is the same in every piece."""
    return piece.is_generated or (kit.style.is_modelled and piece.is_ours and not piece.shaping)


def _meshes(kit: Kit, shots: list[Shot], layer: str, projection: Projection) -> dict[Shot, list[Mesh]]:
    """In metres."""
    survey, walls, size = kit.survey(), kit.pieces(), kit.style.size
    stand_ins: dict[tuple[Material | None, bool], Material] = {}
    found = {}
    for shot in shots:
        shown = found[shot] = [_mesh(survey[shot.slot][0], size)]
        if shot.corner is not None:
            _keep_quarter(shown[0], (shot.corner - shot.turns) % 4, Vector(TURNS[shot.turns] @ projection.to_camera))
        for leaf, matrix in posed_leaves(survey, shot.slot, kit.style, not shot.is_shut):
            shown.append(_mesh(leaf, size))
            shown[-1].transform(matrix)
        for mesh in shown if layer != COLOR else ():
            keys = [(material, shot.slot in walls) for material in list(mesh.materials) or [None]]
            stand_ins |= {key: layer_material(layer, key[0], kit, key[1]) for key in keys if key not in stand_ins}
            meshes.set_materials(mesh, [stand_ins[key] for key in keys])
    return found


def _mesh(piece: Piece, size: float) -> Mesh:
    mesh = meshes.evaluated_mesh(piece.object)
    if not np.allclose(piece.stretch * size, 1, rtol=1e-9):
        mesh.transform(Matrix.Diagonal((*piece.stretch * size, 1)))
    return mesh


def _render(
    scene: Scene, shown: Mapping[Shot, list[Mesh]], layer: str, tile: int, projection: Projection, subject: _Subject
) -> dict[Shot, Cutout]:
    """Sets the shots side by side, each in a box just large enough, and renders them at once."""
    size, boxes, width = subject.style.size, [], 0
    for shot, parts in shown.items():
        points = np.concatenate(list(map(meshes.points_of, parts))) @ TURNS[shot.turns] / size
        seen = projection.seen(points) * tile if len(points) else np.zeros((1, 2))
        (left, top), (right, bottom) = (np.floor(seen.min(0) + 0.01).astype(int), np.ceil(seen.max(0)).astype(int))
        for mesh in parts:
            placed = new_object("shot", mesh, scene.collection)
            placed.location = (((width - left) / tile + 0.5) * size, (top / tile - 0.5) * size, 0)
            placed.rotation_euler.z = shot.turns * math.pi / 2
        boxes.append((shot, int(width), int(right - left), int(bottom - top), int(left), int(top)))
        width += right - left + 1
    studio.light_flat(scene)
    studio.aim_flat(
        scene, (int(width), max(box[3] for box in boxes)), (0, 0), tile / size, projection, subject.rise * size
    )
    image = studio.crisp(studio.render_pixels(scene, is_color=layer != NORMAL))
    return {shot: Cutout(image[:height, x : x + across], left, top) for shot, x, across, height, left, top in boxes}


def _keep_quarter(mesh: Mesh, corner: int, to_camera: Vector) -> None:
    """Cuts the other three quarters away, and with them the faces that the camera cannot see."""
    with meshes.editing(mesh, mesh) as work:
        east, south = HALVES[corner]
        for away in ((1 - 2 * east, 0, 0), (0, 2 * south - 1, 0)):
            everything: Any = [*work.verts, *work.edges, *work.faces]
            bmesh.ops.bisect_plane(work, geom=everything, dist=1e-7, plane_no=away, clear_outer=True)
        if any(face.smooth for face in work.faces):  # such as foliage, whose inside may show
            return
        work.normal_update()
        unseen: Any = [face for face in work.faces if face.normal.dot(to_camera) < 1e-6]
        bmesh.ops.delete(work, geom=unseen, context="FACES")
