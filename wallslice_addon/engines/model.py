"""A level as a list of nodes, ready for any 3D file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..assembly.assembly import Assembly, Entity
from ..assembly.entities import refuse_many, unused
from ..assembly.merge import chunks, floor_surface, merged
from ..core.errors import WallSliceError
from ..core.settings import Settings, setting
from ..geometry.lightmap import lightmap_uvs
from ..geometry.surface import TURNS, Attribute, Surface
from ..geometry.weld import Triangles, weld

MODEL_SUFFIXES = (".glb", ".gltf", ".fbx", ".obj", ".usdc", ".usda", ".usd")


@dataclass(frozen=True)
class Meshing(Settings):
    heading = "3D meshes"
    chunk: int = setting(
        0,
        "Split the mesh into squares of this many cells, for culling; 0 for one mesh",
        (1, 4096),
        label="Chunk (0: none)",
    )
    lightmap: bool = setting(False, "Add a second UV set without overlaps", label="Lightmap UVs")
    instances: bool = setting(False, "Write a node for each wall, sharing the kit's meshes, instead of merging them")


class Node(NamedTuple):
    """Nodes with the very same surface share one mesh."""

    name: str
    surface: Surface | None = None  # in tiles
    matrix: np.ndarray | None = None  # as an entity's; none for the root's own place
    parent: str = ""  # the name of an earlier node
    shows: Any = None  # as an entity's
    properties: Mapping[str, Any] = {}
    is_drawn: bool = True  # colliders have no materials
    mesh_name: str = ""  # if it is not the node's own


def entity_node(entity: Entity) -> Node:
    return Node(entity.name, None, entity.matrix, entity.parent, entity.shows, entity.properties)


def mesh_nodes(name: str, assembly: Assembly, meshing: Meshing) -> list[Node]:
    if meshing.instances:
        nodes = list(_instances(name, assembly))
    elif meshing.chunk:
        parts = chunks(merged(assembly, meshing.chunk), meshing.chunk)
        nodes = [Node(f"{name}_{col}_{row}", surface) for col, row, surface in parts]
    else:
        nodes = [Node(name, merged(assembly))]
    nodes = [node for node in nodes if node.surface and len(node.surface.sizes)]
    if not nodes:
        raise WallSliceError("there is nothing to export: the level has no wall and no floor")
    return reshaped(nodes, _with_lightmap) if meshing.lightmap else nodes


def reshaped(nodes: Sequence[Node], change: Callable[[Surface], Surface]) -> list[Node]:
    """Nodes that share a surface still do afterwards."""
    changed = {surface: change(surface) for surface in {node.surface for node in nodes} if surface}
    return [node._replace(surface=changed[node.surface]) if node.surface else node for node in nodes]


def rotation_of(basis: np.ndarray) -> np.ndarray:
    """The turn in a 3 x 3 matrix, without its scale or shear. If it mirrors, X gives way."""
    if np.linalg.det(basis) < 0:
        basis = basis * (-1, 1, 1)
    left, _, right = np.linalg.svd(basis)
    return left @ right


def _with_lightmap(surface: Surface) -> Surface:
    name = unused("Lightmap", [each.name for each in surface.attributes])
    return replace(surface, attributes={**surface.attributes, Attribute(name, "uv"): lightmap_uvs(surface)})


def _instances(name: str, assembly: Assembly) -> Iterator[Node]:
    refuse_many(sum(len(each.places) for each in assembly.placements), "nodes", "merge it instead")
    yield Node(f"{name}_floor", weld(Triangles.of(floor_surface(assembly))))
    for key, places, turns, _ in assembly.placements:
        surface, matrices = assembly.surface(key), np.tile(np.eye(4), (len(places), 1, 1))
        matrices[:, :3, :3], matrices[:, :3, 3] = TURNS[turns].swapaxes(1, 2), assembly.map.centres(places)
        for col, row, matrix in zip(*assembly.map.cells_of(places), matrices):
            yield Node(f"{key.slot}_{col}_{row}", surface, matrix, mesh_name=key.slot)
