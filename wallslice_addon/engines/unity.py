"""Unity: one FBX file, and an import script that turns its collision mesh into a collider."""

import zlib
from pathlib import Path

from ..assembly.colliders import collision_mesh
from ..core.files import write_text
from .export import Export
from .model import Node, entity_node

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


def write(export: Export, folder: Path) -> None:
    collider = Node(COLLIDER, collision_mesh(export.assembly), is_drawn=False)
    nodes = [*export.meshes(export.name), collider, *map(entity_node, export.assembly.entities)]
    export.save_model(nodes, folder / f"{export.name}.fbx", _FBX)
    name = f"WallSliceImport{zlib.crc32(export.name.encode()):08X}"  # so that two levels can share a project
    (folder / "Editor").mkdir()
    write_text(folder / "Editor" / f"{name}.cs", _SCRIPT % (name, COLLIDER))
