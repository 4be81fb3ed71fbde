"""What an artist has done to a level in the scene, beyond its map and kits, so that exports can show it too."""

from dataclasses import replace
from typing import Any

import numpy as np
from mathutils import Matrix

from ..engines.model import Node
from .blueprint import Blueprint
from .instancing import swapped_materials
from .markers import PLACED
from .parts import PART


def with_touches(blueprint: Blueprint, root: Any) -> tuple[Blueprint, list[str]]:
    """The root's scale, moved markers, props under the root and swapped floor materials; and notes."""
    plan, scale = blueprint.plan, root.matrix_basis.to_scale()
    is_uniform = np.allclose(scale, scale.x, rtol=1e-3) and scale.x > 0
    to_tiles = Matrix.Translation(-plan.offset) @ Matrix.Scale(1 / plan.size, 4)
    poses, props, swaps = {}, [], {}
    for each in root.children_recursive:
        matrix = _within(root, each)
        place, angle = tuple(to_tiles @ matrix.translation), matrix.to_euler().z
        if PART not in each and not each.hide_render:
            props.append(
                Node(
                    each.name,
                    None,
                    place,
                    shows=each.name,
                    basis=np.array(matrix.to_3x3()) * (scale.x if is_uniform else 1),
                )
            )
        elif PLACED in each and (angle or not np.allclose(matrix.translation, list(each[PLACED]), atol=1e-4)):
            col, row = np.floor(np.abs(np.array(each[PLACED][:2]) / plan.size - plan.offset[:2])).astype(int).tolist()
            poses[col, row] = (*place, angle)
        elif each.get(PART) == "floor":
            swaps = swapped_materials(each.data)
    notes = (
        []
        if is_uniform
        else [f"{root.name} is scaled unevenly, which is left out; set the kit's size and height instead"]
    )
    touched = replace(blueprint, scale=scale.x if is_uniform else 1.0, poses=poses, props=tuple(props), swaps=swaps)
    return touched, notes


def _within(root: Any, each: Any) -> Any:
    """Without asking for `matrix_world`, which is stale until the scene is next evaluated."""
    return Matrix() if each == root else _within(root, each.parent) @ each.matrix_parent_inverse @ each.matrix_basis
