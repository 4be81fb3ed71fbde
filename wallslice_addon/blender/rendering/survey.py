"""What really stands in a scene, whatever its map says: how far it reaches, its lamps, and what a ray hits.

Blender's own list of instances would take seconds to go through for a large level, so instancers are read whole.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple, cast

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix, Vector

from ..access import mesh_in
from ..lights import lights_in
from ..members import members_of
from ..ownership import world_matrix

_MOST_LAYERS = 32
_STEP = 1e-3


class Survey(NamedTuple):
    box: np.ndarray | None  # its lowest and highest corner
    lamps: list[float]  # the brightness of each, one unit away


def survey(scene: Scene) -> Survey:
    corners, lamps = [], []
    for subject, frame in _shown(scene.objects, Matrix()):
        if subject.type == "LIGHT":
            lamps += [each.brightness for each in lights_in(subject, 1) if each.kind != "SUN" and each.brightness > 0]
        elif np.any(subject.bound_box) and not _is_carrier(subject):
            corners += _reach(subject, frame)
    return Survey(np.array([np.min(corners, 0), np.max(corners, 0)]) if corners else None, lamps)


def _shown(objects: Iterable[Object], frame: Matrix) -> Iterator[tuple[Object, Matrix]]:
    """Also what their collections show. With each comes the matrix from its own world to the scene's."""
    for each in objects:
        if each.hide_render:
            continue
        yield each, frame
        if each.instance_type == "COLLECTION" and (collection := each.instance_collection):
            inner = frame @ world_matrix(each) @ Matrix.Translation(-collection.instance_offset)
            yield from _shown(members_of(collection), inner)


def _is_carrier(subject: Object) -> bool:
    return subject.type == "MESH" and subject.instance_type in ("FACES", "VERTS")


def _reach(subject: Object, frame: Matrix) -> list[np.ndarray]:
    """The lowest and the highest corner of the box round it, or round its copies on a carrier."""
    own, spread, carrier = np.array(subject.bound_box), np.zeros((1, 3)), subject.parent
    if carrier and _is_carrier(carrier):
        spread = np.array(carrier.bound_box) @ np.array(frame @ world_matrix(carrier))[:3, :3].T
        faces = mesh_in(carrier).polygons
        if carrier.instance_type == "FACES" and faces:
            half = np.abs(own[:, :2]).max()  # since a copy may be turned
            own = np.array(list(product((-half, half), (-half, half), (own[:, 2].min(), own[:, 2].max()))))
            own *= carrier.instance_faces_scale * math.sqrt(faces[0].area) if carrier.use_instance_faces_scale else 1
    matrix = np.array(frame @ world_matrix(subject))
    points = own @ matrix[:3, :3].T + matrix[:3, 3]
    return [points.min(0) + spread.min(0), points.max(0) + spread.max(0)]


def hits(scene: Scene, start: Vector, direction: Vector) -> Iterator[tuple[Vector, Vector]]:
    """The point and normal of each surface along a ray, the nearest first."""
    layer = scene.view_layers[0]
    layer.update()
    for _ in range(_MOST_LAYERS):
        is_hit, point, normal, _, subject, _ = cast(Any, scene).ray_cast(layer.depsgraph, start, direction)
        if not is_hit:
            return
        if not (subject.hide_render or subject.instance_type == "FACES"):
            yield point, normal
        start = point + direction * _STEP
