"""Other programs' readers of the model files that we write."""

import json
import subprocess
from pathlib import Path

import numpy as np
import trimesh

VALIDATE = """
const fs = require("fs"), path = require("path"), [, validator, file] = process.argv;
require(validator).validateBytes(new Uint8Array(fs.readFileSync(file)), {
  externalResourceFunction: async uri =>
    new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)))),
}).then(report => console.log(JSON.stringify(report.issues)));
"""
READ_USD = """
import json, sys
from pxr import Usd, UsdGeom, UsdShade, UsdUtils
stage, triangles, meshes = Usd.Stage.Open(sys.argv[1]), [], set()
for prim in stage.Traverse(Usd.TraverseInstanceProxies()):
    if mesh := UsdGeom.Mesh(prim):
        for part in UsdGeom.Subset.GetAllGeomSubsets(mesh) or [mesh]:
            assert UsdShade.MaterialBindingAPI(part.GetPrim()).ComputeBoundMaterial()[0], prim
        meshes.add(str(mesh.GetPointsAttr().GetPropertyStack(0)[0].path))
        matrix = mesh.ComputeLocalToWorldTransform(0)
        points = [list(matrix.Transform(each)) for each in mesh.GetPointsAttr().Get()]
        corners = iter(mesh.GetFaceVertexIndicesAttr().Get())
        for size in mesh.GetFaceVertexCountsAttr().Get():
            face = [points[next(corners)] for _ in range(size)]
            triangles += [[face[0], *face[n : n + 2]] for n in range(1, size - 1)]
_, textures, missing = UsdUtils.ComputeAllDependencies(sys.argv[1])
print(json.dumps({"triangles": triangles, "meshes": len(meshes), "textures": len(textures), "missing": missing}))
"""


def validate(validator, path):
    """The errors and warnings that Khronos's validator finds."""
    output = subprocess.check_output(["node", "-e", VALIDATE, validator, path], timeout=60)
    return [issue for issue in json.loads(output)["messages"] if issue["severity"] < 2]


def read_back(blender, path):
    blender.ops.wm.read_homefile(use_empty=True)
    readers = {
        ".fbx": blender.ops.import_scene.fbx,
        ".obj": blender.ops.wm.obj_import,
        ".usdc": blender.ops.wm.usd_import,
    }
    readers[Path(path).suffix](filepath=str(Path(path).absolute()))
    return blender.data.objects


def read_fbx(assimp, path):
    """Each node by name: its parent, its own matrix, and its matrix and triangles in the world."""
    subprocess.run([assimp, "export", path, "read.json", "-fassjson"], check=True, capture_output=True, timeout=120)
    scene, nodes = json.loads(Path("read.json").read_text(encoding="utf-8")), {}

    def visit(node, parent, above):
        own = np.reshape(node["transformation"], (4, 4))
        meshes = [scene["meshes"][number] for number in node.get("meshes", ())]
        points = [trimesh.transform_points(np.reshape(each["vertices"], (-1, 3)), above @ own) for each in meshes]
        faces = [some[face] for some, mesh in zip(points, meshes) for face in mesh["faces"]]
        nodes[node["name"]] = {"parent": parent, "own": own, "world": above @ own, "faces": faces}
        for child in node.get("children", ()):
            visit(child, node["name"], above @ own)

    for top in scene["rootnode"]["children"]:
        visit(top, None, np.eye(4))
    return nodes
