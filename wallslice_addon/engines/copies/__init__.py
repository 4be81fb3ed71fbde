"""Saves a model in which many nodes share a mesh.

Blender's exporters take quadratic time in the number of objects. So Blender writes the meshes, the materials and a
few nodes of each kind, and the nodes that differ from those only in name and place are added to its file afterwards.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...assembly.entities import refuse_many
from ..model import Node
from . import fbx, gltf, usda
from .record import Copies

_ADDERS = {".glb": gltf.add, ".gltf": gltf.add, ".fbx": fbx.add, ".usda": usda.add}
_MAX_OBJECTS = 10_000  # in the other formats
_ORIGINALS = 2  # Blender's USD writer makes an instance only of a mesh that is used twice


def save_with_copies(
    save_model: Callable[..., None], size: float, nodes: Sequence[Node], path: Path, *more: Any, **named: Any
) -> None:
    """Takes the arguments of `save_model`. `size` is that of a tile, in metres."""
    suffix = path.suffix.lower()
    if suffix not in _ADDERS:
        remedy = "write .usda or .glb" if suffix.startswith(".usd") else "leave out --instances"
        count = sum(map(_is_placed, nodes))
        refuse_many(count, f"nodes in a {suffix} file", f"{remedy}, or use --detail plain", _MAX_OBJECTS)
    originals, copies = _split(nodes, size) if suffix in _ADDERS else (nodes, [])
    save_model(originals, path, *more, **named)
    if copies:
        _ADDERS[suffix](path, copies)


def _is_placed(node: Node) -> bool:
    """Within a parent, every format keeps a node's place in Blender's own units."""
    return bool(node.surface and node.parent)


def _split(nodes: Sequence[Node], size: float) -> tuple[list[Node], list[Copies]]:
    """The nodes for Blender, and the others."""
    originals: list[Node] = []
    alike: dict[object, list[Node]] = defaultdict(list)
    for node in nodes:
        if _is_placed(node):
            same = alike[node.surface, node.parent, _matrix(node)[:3, :3].tobytes()]
            same.append(node)
            if len(same) > _ORIGINALS:
                continue
        originals.append(node)
    by_name = {node.name: node for node in reversed(originals)}  # a prop may have the name of an earlier node
    copies = []
    for same in alike.values():
        if rest := same[_ORIGINALS:]:
            to_parent = np.linalg.inv(_matrix(by_name[same[0].parent]))
            places = np.array([_matrix(node)[:, 3] for node in rest]) @ to_parent[:3].T * size
            names = [node.name for node in same]
            copies.append(Copies(same[0].parent, names[:_ORIGINALS], names[_ORIGINALS:], places.round(6) + 0.0))
    return originals, copies


def _matrix(node: Node) -> np.ndarray:
    return np.eye(4) if node.matrix is None else node.matrix
