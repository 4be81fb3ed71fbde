"""Gives Blender's glTF exporter the chunks of a level as one mesh, and parts them again in its .glb file.

The exporter compares each array that it writes with all the earlier ones, and every chunk has a dozen.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ...geometry.surface import Attribute, Surface
from ..glb import Glb, siblings_in
from ..model import Node

OPTIONS = {"export_attributes": True}  # which the exporter needs to write the numbers of the chunks
_NUMBER = Attribute("_WALLSLICE_CHUNK", "value")
_MOST_SHORT = 65535  # points that 16-bit indices reach

Primitive = dict[str, Any]


def joined(chunks: Sequence[Node]) -> tuple[list[Node], dict[str, list[str]]]:
    """A node for all those that have the same attributes, and by its name the names of the chunks in it."""
    alike: dict[tuple[Attribute, ...], dict[str, Surface]] = defaultdict(dict)
    for node in chunks:
        assert node.surface
        alike[tuple(node.surface.attributes)][node.name] = node.surface
    groups = {f"WallSlice chunks {number}": each for number, each in enumerate(alike.values())}
    nodes = [Node(name, _numbered(list(each.values()))) for name, each in groups.items()]
    return nodes, {name: list(each) for name, each in groups.items()}


def _numbered(parts: list[Surface]) -> Surface:
    attributes = {each: np.concatenate([part.attributes[each] for part in parts]) for each in parts[0].attributes}
    numbers = np.repeat(np.arange(len(parts), dtype=np.float32), [len(part.corners) for part in parts])
    return replace(Surface.joined(parts), attributes=attributes | {_NUMBER: numbers[:, None]})


def part(path: Path, names: Mapping[str, Sequence[str]]) -> None:
    """`names` is as `joined` gives it."""
    model = Glb(path)
    nodes, meshes = model.tree["nodes"], model.tree["meshes"]
    places = {node["name"]: number for number, node in enumerate(nodes)}
    siblings = siblings_in(model.tree)
    for whole, chunk_names in names.items():
        place = places[whole]
        node = nodes[place]
        primitives: dict[int, list[Primitive]] = defaultdict(list)
        for primitive in meshes[node["mesh"]]["primitives"]:
            for number, piece in _parted(model, primitive):
                primitives[number].append(piece)
        first, *others = (
            {"name": chunk_names[number], "primitives": primitives[number]} for number in sorted(primitives)
        )
        node["name"], meshes[node["mesh"]] = first["name"], first
        for mesh in others:
            siblings[place].append(len(nodes))
            nodes.append(node | {"name": mesh["name"], "mesh": len(meshes)})
            meshes.append(mesh)
    model.drop_unused()
    model.save(path)


def _parted(model: Glb, primitive: Primitive) -> Iterator[tuple[int, Primitive]]:
    """The number of each chunk that has some of it, and what that has. No point is in two chunks."""
    accessors = dict(primitive["attributes"])
    of_points = model.stored(accessors.pop(_NUMBER.name)).ravel().astype(int)
    by_chunk = np.argsort(of_points, kind="stable")
    arrays = {name: model.stored(accessor)[by_chunk] for name, accessor in accessors.items()}
    triangles = model.stored(primitive["indices"]).reshape(-1, 3)
    of_triangles = of_points[triangles[:, 0]]
    triangles = np.argsort(by_chunk)[triangles[np.argsort(of_triangles, kind="stable")]]
    spans = zip(_spans(of_points), _spans(of_triangles))
    for number, ((start, end), (first, last)) in enumerate(spans):
        if first < last:
            attributes = {name: model.add(arrays[name][start:end], like) for name, like in accessors.items()}
            indices = _add_indices(model, triangles[first:last] - start, primitive["indices"])
            yield number, primitive | {"attributes": attributes, "indices": indices}


def _spans(numbers: np.ndarray) -> Iterator[tuple[int, int]]:
    """Where each number starts and ends, once they are sorted."""
    return pairwise([0, *np.cumsum(np.bincount(numbers)).tolist()])


def _add_indices(model: Glb, triangles: np.ndarray, like: int) -> int:
    return model.add(triangles.reshape(-1, 1).astype("<u2" if triangles.max() < _MOST_SHORT else "<u4"), like)
