"""What really stands in a scene, whatever its map says: how far it reaches, its lamps, and what a ray hits."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils import Matrix, Vector

from .lights import lights_in

_SOLID = {"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME"}
_MOST_LAYERS = 32
_STEP = 1e-3


class Survey(NamedTuple):
    box: np.ndarray | None  # its lowest and highest corner
    lamps: list[float]  # the brightness of each, one unit away


def _evaluated(scene: Scene) -> Depsgraph:
    layer = scene.view_layers[0]
    layer.update()
    assert layer.depsgraph
    return layer.depsgraph


def survey(scene: Scene) -> Survey:
    copies: dict[Object, list[Matrix]] = defaultdict(list)
    shapes: dict[Object, np.ndarray] = {}
    for instance in _evaluated(scene).object_instances:
        shown = instance.object
        if not shown or not instance.show_self:
            continue
        original = cast(Object, shown.original)
        if original not in copies and shown.type in _SOLID:
            shapes[original] = np.array(shown.bound_box)
        copies[original].append(instance.matrix_world.copy())
    corners, lamps = [], []
    for original, matrices in copies.items():
        if original.hide_render:
            continue
        if original.type == "LIGHT":
            lit = (each for each in lights_in(original, 1) if each.kind != "SUN" and each.brightness > 0)
            lamps += [each.brightness for each in lit] * len(matrices)
        elif original in shapes and np.ptp(shapes[original], axis=0).any():
            corners += _reach(shapes[original], np.array(matrices))
    return Survey(np.array([np.min(corners, 0), np.max(corners, 0)]) if corners else None, lamps)


def _reach(corners: np.ndarray, matrices: np.ndarray) -> list[np.ndarray]:
    """The lowest and the highest corner of the box round all these copies."""
    middles = matrices[:, :3, :3] @ corners.mean(0) + matrices[:, :3, 3]
    halves = np.abs(matrices[:, :3, :3]) @ np.ptp(corners, axis=0) / 2
    return [(middles - halves).min(0), (middles + halves).max(0)]


def hits(scene: Scene, start: Vector, direction: Vector) -> Iterator[tuple[Vector, Vector]]:
    """The point and normal of each surface along a ray, the nearest first."""
    graph = _evaluated(scene)
    for _ in range(_MOST_LAYERS):
        is_hit, point, normal, _, subject, _ = cast(Any, scene).ray_cast(graph, start, direction)
        if not is_hit:
            return
        if not (subject.hide_render or subject.instance_type == "FACES"):
            yield point, normal
        start = point + direction * _STEP
