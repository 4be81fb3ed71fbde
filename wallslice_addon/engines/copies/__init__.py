"""Saves a model in which many nodes share a mesh.

Blender's exporters take quadratic time in the number of objects. So Blender writes the meshes, the materials and a
few nodes of each kind, and the nodes that differ from those only in name and place are added to its file afterwards.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...assembly.entities import refuse_many
from ..collector import collector_paused
from ..model import Node
from . import chunks, fbx, gltf, usda
from .record import Copies

_ADDERS = {".glb": gltf.add, ".gltf": gltf.add, ".fbx": fbx.add, ".usda": usda.add}
# Of the nodes that Blender writes itself. Past these, its time grows much faster than their number.
_MAX_OBJECTS, _MAX_CHUNKS, _MAX_GLTF_CHUNKS = 10_000, 4096, 2048
_ORIGINALS = 2  # Blender's USD writer makes an instance only of a mesh that is used twice
_LONGEST_NAME = 63  # bytes; Blender 4 cuts a longer one short
_IN_PLACE = np.eye(4)


@collector_paused()
def save_with_copies(
    save_model: Callable[..., None],
    size: float,
    nodes: Sequence[Node],
    path: Path,
    options: Mapping[str, Any] = {},
    **named: Any,
) -> None:
    """Takes the arguments of `save_model`. `size` is that of a tile, in metres."""
    suffix = path.suffix.lower()
    if suffix == ".obj":  # it holds no empty
        parents = {node.parent for node in nodes}
        nodes = [node for node in nodes if node.surface or node.shows or node.name in parents]
    free = _free_names(nodes) if _ADDERS.get(suffix) is gltf.add else set()
    originals, copies = _split(nodes, size, free) if suffix in _ADDERS else (list(nodes), [])
    parts = {node.name: node for node in originals if suffix == ".glb" and node.is_chunk and node.name in free}
    wholes, chunk_names = chunks.joined(list(parts.values()))
    originals = wholes + [node for node in originals if node.name not in parts]
    _refuse_too_many(originals, suffix)
    save_model(originals, path, {**options, **(chunks.OPTIONS if wholes else {})}, **named)
    if wholes:
        chunks.part(path, chunk_names)
    if copies:
        _ADDERS[suffix](path, copies)


def _refuse_too_many(nodes: Sequence[Node], suffix: str) -> None:
    """Of those that Blender is to write."""
    pieces, squares = sum(map(_is_placed, nodes)), sum(node.is_chunk for node in nodes)
    remedy = "write .usda or .glb" if suffix.startswith(".usd") else "leave out --instances"
    if suffix not in _ADDERS:
        refuse_many(pieces, f"nodes in a {suffix} file", f"{remedy}, or use --detail plain", _MAX_OBJECTS)
    most_chunks = _MAX_GLTF_CHUNKS if suffix == ".gltf" else _MAX_CHUNKS
    refuse_many(squares, f"chunks in a {suffix} file", "write .glb, or give a larger --chunk", most_chunks)
    others = len(nodes) - pieces - squares
    refuse_many(others, f"markers, props and hulls in one {suffix} file", "split the map", _MAX_OBJECTS)


def _free_names(nodes: Sequence[Node]) -> set[str]:
    """Of the nodes without parent or child whose names Blender would leave as they are."""
    uses = Counter(node.name.casefold() for node in nodes)
    parents = {node.parent for node in nodes}
    alone = (node.name for node in nodes if not node.parent and node.name not in parents)
    return {name for name in alone if uses[name.casefold()] == 1 and len(name.encode()) <= _LONGEST_NAME}


def _is_placed(node: Node) -> bool:
    """Within a parent, every format keeps a node's place in Blender's own units."""
    return bool(node.surface and node.parent)


def _kind_of(node: Node, free: set[str]) -> Hashable:
    """The same for nodes that differ only in name and place. None for one that cannot be a copy."""
    if _is_placed(node):
        return node.surface, node.parent, _matrix(node)[:3, :3].tobytes()
    is_plain = all(isinstance(value, str | int | float) for value in node.properties.values())
    if node.name in free and not node.surface and is_plain:
        return node.shows, repr(dict(node.properties)), _matrix(node)[:3, :3].tobytes()
    return None


def _split(nodes: Sequence[Node], size: float, free: set[str]) -> tuple[list[Node], list[Copies]]:
    """The nodes for Blender, and the others. Markers and props may be copies if their names are in `free`."""
    originals: list[Node] = []
    alike: dict[Hashable, list[Node]] = defaultdict(list)
    for node in nodes:
        if kind := _kind_of(node, free):
            same = alike[kind]
            same.append(node)
            if len(same) > _ORIGINALS:
                continue
        originals.append(node)
    by_name = {node.name: node for node in reversed(originals)}  # a prop may have the name of an earlier node
    copies = []
    for same in alike.values():
        if rest := same[_ORIGINALS:]:
            parent = same[0].parent
            to_parent = np.linalg.inv(_matrix(by_name[parent])) if parent else _IN_PLACE
            places = np.array([_matrix(node)[:, 3] for node in rest]) @ to_parent[:3].T * size
            names = [node.name for node in same]
            copies.append(Copies(parent, names[:_ORIGINALS], names[_ORIGINALS:], places.round(6) + 0.0))
    return originals, copies


def _matrix(node: Node) -> np.ndarray:
    return _IN_PLACE if node.matrix is None else node.matrix
