"""Unreal: an FBX file for each mesh, with its convex hulls and its markers as sockets."""

from itertools import islice
from pathlib import Path

import numpy as np

from ..assembly.colliders import collision_mesh, hulls
from ..assembly.entities import MAX_NODES, refuse_many
from ..assembly.sharing import is_heavy
from ..core.errors import WallSliceError
from .export import Export
from .model import PIECES, Meshing, Node, reshaped, rotation_of

# The axes of Epic's own add-on. We scale the geometry, since the exporter would give each node a scale of 100.
_PER_METRE = 100
_FBX = {"axis_forward": "Y", "axis_up": "Z", "apply_scale_options": "FBX_SCALE_NONE", "global_scale": 1 / _PER_METRE}


def write(export: Export, folder: Path) -> None:
    if export.request.read(Meshing).instances:
        raise WallSliceError("Unreal reads the hulls of only one mesh in a file, so it needs the merged level")
    colliders = list(islice(hulls(export.assembly), MAX_NODES + 1))
    refuse_many(len(colliders), "hulls or more", "split the map")
    name = export.name.replace(" ", "_")
    meshes = export.meshes(name)
    pieces = [node for node in meshes if PIECES in (node.name, node.parent)]
    if pieces and len(pieces) < len(meshes) and not _is_shared(export):
        _write_shared(export, pieces, folder / f"{name}_pieces.fbx")
        meshes = [node for node in meshes if PIECES not in (node.name, node.parent)]
        export.notes.append(
            f"pieces that can move are in {name}_pieces.fbx: bring it in with File > Import Into Level, "
            f"at the same origin as {name}.fbx"
        )
    elif pieces:
        _write_shared(export, meshes, folder / f"{name}.fbx")
        # Hulls belong to one mesh, so the plain walls stand in for all the pieces.
        meshes = [Node(f"{name}_collision", collision_mesh(export.assembly), is_drawn=False)]
        export.notes.append(
            f"the level shares its meshes: bring {name}.fbx in with File > Import Into Level, "
            f"and place {name}_collision.fbx at the same origin, hidden in game"
        )
    files = [[mesh] for mesh in meshes]
    middles = np.array([nodes[0].surface.points.mean(0) for nodes in files if nodes[0].surface])

    def nearest(point: np.ndarray) -> list[Node]:
        return files[int(np.linalg.norm(middles - point, axis=1).argmin())]

    scale = np.diag(export.assembly.stretch) * _PER_METRE
    for hull in colliders:
        nodes = nearest(hull.points.mean(0))
        nodes.append(Node(f"UCX_{nodes[0].name}_{len(nodes) - 1:02}", hull, is_drawn=False))
    for marker, _ in export.assembly.marker_entities:
        nodes, matrix = nearest(marker.place), np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = rotation_of(marker.matrix[:3, :3]), scale @ marker.place
        nodes.append(Node(f"SOCKET_{marker.name}", None, matrix, parent=nodes[0].name))
    if any(entity.shows for entity in export.assembly.entities):
        export.notes.append("lights and objects are left out, because Unreal takes one mesh from a file with hulls")
    for nodes in files:
        scaled, path = reshaped(nodes, lambda surface: surface.transformed(scale)), folder / f"{nodes[0].name}.fbx"
        export.save_model(scaled, path, _FBX, textures=f"{name}_textures", is_part=True, axes=scale)


def _is_shared(export: Export) -> bool:
    meshing = export.request.read(Meshing)
    return is_heavy(export.assembly) and not (meshing.chunk or meshing.lightmap)


def _write_shared(export: Export, nodes: list[Node], path: Path) -> None:
    def in_centimetres(node: Node) -> Node:
        if node.matrix is None:
            return node
        matrix = node.matrix.copy()
        matrix[:3, 3] *= _PER_METRE
        return node._replace(matrix=matrix)

    scaled = reshaped(list(map(in_centimetres, nodes)), lambda surface: surface.scaled(_PER_METRE))
    export.save_model(scaled, path, _FBX, textures=f"{path.stem}_textures", axes=np.eye(3) * _PER_METRE)
