"""What an artist has done to a level in the scene, beyond its map and kits, so that exports can show it too."""

from dataclasses import replace
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from ..engines.model import Node
from .blueprint import Blueprint
from .instancing import swapped_materials
from .markers import PLACED
from .parts import PART


def with_touches(blueprint: Blueprint, root: Any) -> tuple[Blueprint, list[str]]:
    """The root's scale, moved markers, props under the root and swapped floor materials; and notes."""
    plan, (scale, *others) = blueprint.plan, root.matrix_basis.to_scale()
    notes = []
    if scale <= 0 or not np.allclose(others, scale, rtol=1e-3):
        scale = 1.0
        notes.append(f"{root.name} is scaled unevenly, which is left out; set the kit's size and height instead")
    to_tiles = Matrix.Translation(-plan.offset) @ Matrix.Scale(1 / plan.size, 4)
    poses, props, swaps = {}, [], {}
    for each in root.children_recursive:
        matrix = _within(root, each)
        place, angle = tuple(to_tiles @ matrix.translation), matrix.to_euler().z
        if PART not in each and not each.hide_render:
            props.append(Node(each.name, None, place, shows=each.name, basis=np.array(matrix.to_3x3()) * scale))
        elif PLACED in each and (angle or not np.allclose(matrix.translation, list(each[PLACED]), atol=1e-4)):
            cell = to_tiles @ Vector(each[PLACED])
            poses[int(cell.x), int(-cell.y)] = (*place, angle)
        elif each.get(PART) == "floor":
            swaps = swapped_materials(each.data)
    return replace(blueprint, scale=scale, poses=poses, props=tuple(props), swaps=swaps), notes


def _within(root: Any, each: Any) -> Any:
    """Without asking for `matrix_world`, which is stale until the scene is next evaluated."""
    return Matrix() if each == root else _within(root, each.parent) @ each.matrix_parent_inverse @ each.matrix_basis
