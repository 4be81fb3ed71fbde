"""The objects that we keep under a level's root, as distinct from those that an artist puts there."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import meshes
from .scratch import free_name, new_object

PART = "wallslice_part"
SOURCE = "source"  # the part that a carrier instances
_PUT = "wallslice_put"


def _hand_up(child: Any) -> None:
    """Moves an object from a part to the level's root, without moving it in space."""
    part = child.parent
    inverse = part.matrix_basis @ child.matrix_parent_inverse
    child.parent, child.matrix_parent_inverse = part.parent, inverse


def put(part: Any, location: Any, scale: float) -> None:
    part.matrix_parent_inverse.identity()
    part.matrix_basis = matrix = Matrix.Translation(location) @ Matrix.Scale(scale, 4)
    part[_PUT] = np.array(matrix).ravel().tolist()


def _move_to_root(root: Any, children: list[Any]) -> None:
    """After Apply Transform, gives the root back what Blender pushed down into its parts. Nothing moves."""
    drifts = [
        np.array(part.matrix_parent_inverse @ part.matrix_basis) @ np.linalg.inv(np.reshape(part[_PUT], (4, 4)))
        for part in children
        if _PUT in part and PART in part
    ]
    if drifts and not np.allclose(drifts[0], np.eye(4), atol=1e-3) and np.allclose(drifts, drifts[0], atol=1e-3):
        drift = Matrix(drifts[0].tolist())
        root.matrix_basis = root.matrix_basis @ drift
        for child in children:
            child.matrix_basis = drift.inverted_safe() @ child.matrix_parent_inverse @ child.matrix_basis
            child.matrix_parent_inverse.identity()


def tidy() -> dict[Any, list[Any]]:
    """Mends what everyday editing does to the parts of levels, and returns every object's children."""
    children: dict[Any, list[Any]] = defaultdict(list)  # `children` would scan all objects for each
    each: Any
    for each in list(bpy.data.objects):
        parent = each.parent
        if each.library:
            continue
        if not parent and each.get(PART) == SOURCE:  # its carrier was deleted
            bpy.data.objects.remove(each)
            continue
        if parent and parent.is_instancer and PART in parent and PART not in each:
            _hand_up(each)  # parented to a wall, it would be instanced on every wall
        children[each.parent].append(each)
    for parent, some in children.items():
        if parent and PART not in parent:
            _move_to_root(parent, some)
    return children


class Parts:
    """During one rebuild: take the parts that are still wanted, add new ones, and remove the rest."""

    def __init__(self, root: Any) -> None:
        self.root = root
        self.collection = root.users_collection[0]
        self._children = tidy()
        self._unclaimed: dict[str, Any] = {}
        for child in self._children[root]:
            # A second with the same key is the artist's duplicate, and from now on theirs alone.
            if PART in child and self._unclaimed.setdefault(child[PART], child) != child:
                del child[PART]

    def take(self, key: str) -> Any:
        part = self._unclaimed.pop(key, None)
        if part and part.type == "MESH" and part.data.get(PART) and part.data.users > 1:  # a linked duplicate
            part.data = part.data.copy()
        return part

    def peek(self, key: str) -> Any:
        return self._unclaimed[key]

    def release(self, is_wanted: Callable[[Any], bool]) -> None:
        """Hands parts over to the artist."""
        for key in [key for key, part in self._unclaimed.items() if is_wanted(part)]:
            part = self._unclaimed.pop(key)
            del part[PART]
            part.lock_location = part.lock_rotation = part.lock_scale = (False, False, False)

    def claim(self, key: str, part: Any) -> Any:
        part[PART], part.parent = key, self.root
        return part

    def add_mesh(self, key: str, title: str) -> Any:
        mesh = meshes.new_mesh(f"{self.root.name[:24]} {title}")
        mesh[PART] = True
        part = self.claim(key, new_object(mesh.name, mesh, self.collection))
        part.lock_location = part.lock_rotation = part.lock_scale = (True, True, True)  # move the root instead
        return part

    def source_of(self, carrier: Any) -> Any:
        return next((child for child in self._children[carrier] if PART in child), None)

    def set_aside(self, part: Any) -> None:
        """Keeps a part that the artist has edited, out of the way of its replacement."""
        del part[PART]
        part.name = part.data.name = free_name(bpy.data.objects, f"{part.name} (edited)")
        part.hide_render = True
        part.hide_viewport = part.mode != "EDIT"

    def remove_rest(self) -> None:
        doomed = []
        for part in self._unclaimed.values():
            if part.type == "MESH" and part.data.get(PART):
                if meshes.was_ours(part.data) and meshes.is_edited(part.data):
                    self.set_aside(part)
                    continue
                doomed += [part.data] * (part.data.users == 1)
            doomed += [part, *(child for child in self._children[part] if PART in child)]
            for child in (child for child in self._children[part] if PART not in child):
                _hand_up(child)
        if doomed:
            bpy.data.batch_remove(doomed)
