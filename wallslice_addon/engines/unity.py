"""Unity: one FBX file, and an import script that turns its collision mesh into a collider."""

import zlib
from pathlib import Path

import numpy as np

from ..assembly.colliders import collision_mesh
from ..core.files import write_text
from .export import Export
from .model import Node, entity_node, reshaped

COLLIDER = "WallSlice_Collider"
_CRISP = "point_filtered"  # the folder of the textures that are not smoothed
_FBX = {"axis_forward": "-Z", "axis_up": "Y", "apply_scale_options": "FBX_SCALE_ALL"}  # metres, and the usual axes
# Unity mirrors X, so half a turn keeps east at +X and north at +Z.
_HALF_TURN = np.diag([-1.0, -1, 1, 1])
_TO_FILE = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]]) @ _HALF_TURN
_SCRIPT = """\
#if UNITY_EDITOR
using UnityEditor;
using UnityEngine;

// Sets up WallSlice levels on import: the collision mesh becomes a collider, and pixel art stays crisp.
class %s : AssetPostprocessor
{
    void OnPreprocessTexture()
    {
        if (!assetPath.Contains("_textures/%s/")) return;
        var importer = (TextureImporter)assetImporter;
        importer.filterMode = FilterMode.Point;
        importer.textureCompression = TextureImporterCompression.Uncompressed;
    }

    void OnPostprocessModel(GameObject model)
    {
        foreach (var filter in model.GetComponentsInChildren<MeshFilter>())
        {
            var parent = filter.transform.parent;
            if (filter.name.StartsWith("leaf") && parent != null && parent.name == "Pieces")
                filter.gameObject.AddComponent<BoxCollider>();
            if (filter.name != "%s") continue;
            filter.gameObject.AddComponent<MeshCollider>().sharedMesh = filter.sharedMesh;
            Object.DestroyImmediate(filter.GetComponent<MeshRenderer>());
            Object.DestroyImmediate(filter);
        }
    }
}
#endif
"""


def write(export: Export, folder: Path) -> None:
    collision = collision_mesh(export.assembly)
    colliders = [Node(COLLIDER, collision, is_drawn=False)] if len(collision.sizes) else []
    nodes = [*export.meshes(export.name), *colliders, *map(entity_node, export.assembly.entities)]
    nodes = reshaped(nodes, lambda surface: surface.transformed(_TO_FILE[:3, :3].T))
    model = folder / f"{export.name}.fbx"
    textures, axes = f"{export.name}_textures", _TO_FILE[:3, :3].T
    export.save_model(list(map(_turned, nodes)), model, _FBX, textures=textures, crisp=_CRISP, axes=axes)
    (folder / "Editor").mkdir()
    script = _SCRIPT % (_class_name(export.destination, model), _CRISP, COLLIDER)
    write_text(folder / "Editor" / f"{export.name}_import.cs", script)


def _turned(node: Node) -> Node:
    """Our meshes are in the file's axes already, so their nodes and empties undo the turn that the exporter adds.

    Its own option for that misplaces grandchildren.
    """
    matrix = _HALF_TURN @ (np.eye(4) if node.matrix is None else node.matrix)
    return node._replace(matrix=matrix if node.shows else matrix @ _TO_FILE.T)


def _class_name(destination: Path, model: Path) -> str:
    """No two classes of a project may share a name. Two exports differ in their folder, or else in their model."""
    folders = destination.resolve().parts
    if "Assets" in folders:  # the rest differs between the machines of a team
        folders = folders[folders.index("Assets") :]
    place = "/".join((*folders, model.name)).encode(errors="replace")
    return f"WallSliceImport{zlib.crc32(place):08X}{zlib.crc32(model.read_bytes()):08X}"
