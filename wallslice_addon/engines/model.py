"""A level as a list of nodes, ready for any 3D file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ..assembly.assembly import Assembly, Entity
from ..assembly.entities import refuse_many, unused
from ..assembly.merge import chunks, copied_triangles, floor_surface, merged, refuse_huge
from ..assembly.sharing import Shared, is_heavy, separate, shared
from ..core.errors import WallSliceError
from ..core.settings import Settings, setting
from ..geometry.lightmap import lightmap_uvs
from ..geometry.surface import Attribute, Surface
from ..geometry.weld import Triangles, split_at_creases, weld
from ..kits.extras import split_measure
from .collector import collector_paused

MODEL_SUFFIXES = (".glb", ".gltf", ".fbx", ".obj", ".usdc", ".usda", ".usd")
PIECES = "Pieces"  # the parent of the nodes that share meshes
# Blender reads these back as smooth meshes, and then smears the normals where modelled parts meet.
_REBUILT_NORMALS = (".obj", ".usdc", ".usda", ".usd")
_MAX_PIECES, _MAX_CHUNKS = 500_000, 16_384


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
    instances: bool = setting(
        False, "Write a node for each piece, sharing the kit's meshes, even if the level is light enough to merge"
    )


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
    is_chunk: bool = False  # a square of a merged mesh


def entity_node(entity: Entity) -> Node:
    return Node(entity.name, None, entity.matrix, entity.parent, entity.shows, entity.properties)


def mesh_nodes(
    name: str, assembly: Assembly, meshing: Meshing, suffix: str = "", notes: list[str] | None = None
) -> list[Node]:
    """Merged, unless the user or the level's weight asks for shared meshes. `suffix` is that of the file."""
    obstacle = _against_sharing(meshing, suffix)
    is_too_heavy = is_heavy(assembly)
    if is_too_heavy and obstacle and (suffix == ".obj" or not meshing.instances):
        triangles = copied_triangles(assembly)
        refuse_huge(triangles, f"{obstacle}, or use --detail plain")
        if notes is not None:
            notes.append(f"the level is written out whole, with up to {triangles:,} triangles; {obstacle}")
    if meshing.instances or (is_too_heavy and not obstacle):
        nodes = floor_nodes(f"{name}_floor", assembly) + _shared_nodes(
            assembly, [*shared(assembly), *separate(assembly)]
        )
    else:
        nodes = _in_chunks(name, merged(assembly, meshing.chunk), meshing.chunk)
        nodes += _shared_nodes(assembly, list(separate(assembly)))
    if not nodes:
        raise WallSliceError("there is nothing to export: the level has no wall and no floor")
    if suffix in _REBUILT_NORMALS and copied_triangles(assembly):
        nodes = reshaped(nodes, split_at_creases)
    return reshaped(nodes, _with_lightmap) if meshing.lightmap else nodes


def floor_nodes(name: str, assembly: Assembly, chunk: int = 0) -> list[Node]:
    """The flat areas, which are all that is not a piece."""
    return _in_chunks(name, weld(Triangles.of(floor_surface(assembly, chunk))), chunk)


def _in_chunks(name: str, surface: Surface, chunk: int) -> list[Node]:
    if chunk:
        squares = list(islice(chunks(surface, chunk), _MAX_CHUNKS + 1))
        refuse_many(len(squares), "chunks or more", "give a larger --chunk", _MAX_CHUNKS)
        return [Node(f"{name}_{col}_{row}", part, is_chunk=True) for col, row, part in squares]
    return [Node(name, surface)] if len(surface.sizes) else []


def _against_sharing(meshing: Meshing, suffix: str) -> str:
    """If something needs a heavy level to be merged, how to do without it."""
    if suffix == ".obj":
        return "OBJ cannot share meshes, so write .glb, .fbx or .usda"
    options = [f"--{name}" for name in ("chunk", "lightmap") if getattr(meshing, name)]
    return f"to share its meshes, leave out {' and '.join(options)}" if options else ""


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


@collector_paused()
def _shared_nodes(assembly: Assembly, pieces: Sequence[Shared]) -> list[Node]:
    """An empty, and under it a node for each piece."""
    count = sum(len(each.placements.places) for each in pieces)
    refuse_many(count, "nodes", "split the map, or use --detail plain without --instances", _MAX_PIECES)
    nodes: dict[str, Node] = {}
    for surface, placements in pieces:
        slot = split_measure(placements.key.slot)[0]
        for (col, row), matrix in zip(assembly.map.cell_list(placements.places), placements.matrices(assembly.map)):
            name = unused(f"{slot}_{col}_{row}", nodes)
            nodes[name] = Node(name, surface, matrix, PIECES, mesh_name=slot)
    return [Node(PIECES), *nodes.values()] if nodes else []
