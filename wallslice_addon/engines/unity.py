"""Unity: one FBX file, and an import script that turns its collision mesh into a collider."""

import zlib
from pathlib import Path

from ..core.files import write_text
from ..geometry.colliders import collision_mesh
from .job import Job
from .model import Node, named_markers

COLLIDER = "WallSlice_Collider"
# Metres, with no turn or scale left on the root. Unity mirrors X, so facing +Z keeps east at +X and north at +Z.
_FBX = {"axis_forward": "Z", "axis_up": "Y", "apply_scale_options": "FBX_SCALE_ALL", "bake_space_transform": True}
_SCRIPT = """\
using UnityEditor;
using UnityEngine;

// Turns the collision mesh of a WallSlice level into a collider when the model is imported.
class %s : AssetPostprocessor
{
    void OnPostprocessModel(GameObject model)
    {
        foreach (var filter in model.GetComponentsInChildren<MeshFilter>())
        {
            if (filter.name != "%s") continue;
            filter.gameObject.AddComponent<MeshCollider>().sharedMesh = filter.sharedMesh;
            Object.DestroyImmediate(filter.GetComponent<MeshRenderer>());
            Object.DestroyImmediate(filter);
        }
    }
}
"""


def write(job: Job, folder: Path) -> None:
    collider = Node(COLLIDER, collision_mesh(job.plan), drawn=False)
    nodes = [*job.meshes(job.name), collider, *job.props, *(marker.node() for marker in named_markers(job.plan))]
    job.save_model(nodes, folder / f"{job.name}.fbx", _FBX)
    name = f"WallSliceImport{zlib.crc32(job.name.encode()):08X}"  # so that two levels can share a project
    (folder / "Editor").mkdir()
    write_text(folder / "Editor" / f"{name}.cs", _SCRIPT % (name, COLLIDER))
