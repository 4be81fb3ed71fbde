"""Unreal: an FBX file for each mesh, with its convex hulls and its markers as sockets."""

from itertools import islice
from pathlib import Path

import numpy as np

from ..core.errors import WallSliceError
from ..geometry.colliders import hulls
from .job import Job
from .model import MAX_NODES, Node, named_markers, refuse_many

# As Epic's own add-on exports.
_FBX = {"axis_forward": "Y", "axis_up": "Z", "apply_scale_options": "FBX_SCALE_NONE", "bake_space_transform": False}


def write(job: Job, folder: Path) -> None:
    if job.options.get("instances"):
        raise WallSliceError("Unreal reads the hulls of only one mesh in a file, so it needs the merged level")
    colliders = list(islice(hulls(job.plan), MAX_NODES + 1))
    refuse_many(len(colliders), "hulls or more", "split the map")
    files = [[mesh] for mesh in job.meshes(job.name.replace(" ", "_"))]
    middles = np.array([nodes[0].surface.points.mean(0) for nodes in files if nodes[0].surface])

    def nearest(point: np.ndarray) -> list[Node]:
        return files[int(np.linalg.norm(middles - point, axis=1).argmin())]

    for hull in colliders:
        nodes = nearest(hull.points.mean(0))
        nodes.append(Node(f"UCX_{nodes[0].name}_{len(nodes) - 1:02}", hull, drawn=False))
    for marker in named_markers(job.plan):
        socket = marker.node("SOCKET_")._replace(shows="")
        nearest(np.array(socket.place)).append(socket)
    if job.props:
        job.notes.append("props are left out, because Unreal takes one mesh from a file with hulls")
    for nodes in files:
        job.save_model(nodes, folder / f"{nodes[0].name}.fbx", _FBX, textures=f"{job.name}_textures")
