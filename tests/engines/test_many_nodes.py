"""Chunks and markers that are added to a .glb after Blender has written it. Blender's own writers are the judges."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from bought import add_box
from model_readers import validate
from seen import gltf_json
from support import noise, write_map

from wallslice_addon import api

pytestmark = pytest.mark.usefixtures("blender")


def test_the_chunks_of_a_glb_are_those_that_blender_writes_one_by_one(gltf_validator):
    level = api.import_map(write_map(noise(7, 6)), style="brick", detail="plain").level
    prop = add_box("statue", (0.5, -0.5, 2), (1, 1, 1))
    prop.parent = level.root
    prop.shape_key_add()
    prop.shape_key_add().data[0].co.z += 1
    level.root.scale = (1, 2, 1)
    for name in ("a.glb", "a.gltf"):
        api.build(level, name, chunk=3, lightmap=True)
    assert validate(gltf_validator, "a.glb") == []
    ours, blenders = gltf_json("a.glb"), json.loads(Path("a.gltf").read_text())
    assert described(ours) == described(blenders)
    ours, blenders = (read_corners(name) for name in ("a.glb", "a.gltf"))
    assert ours.keys() == blenders.keys() and len(ours) > 6
    assert all(np.allclose(ours[name], blenders[name], atol=1e-4) for name in ours)


def described(document):
    """The parent, the mesh's name, and the attributes of each primitive, of every node with a mesh."""
    parents = {child: node["name"] for node in document["nodes"] for child in node.get("children", ())}
    found = {}
    for number, node in enumerate(document["nodes"]):
        if "mesh" in node:
            mesh = document["meshes"][node["mesh"]]
            layers = [(sorted(each["attributes"]), len(each.get("targets", ()))) for each in mesh["primitives"]]
            found[node["name"]] = parents[number], mesh["name"], layers
    return found


def read_corners(path):
    """For each object: the point, the normal and all the UVs of its corners."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    found = {}
    for each in (each for each in bpy.data.objects if each.type == "MESH"):
        mesh = each.data
        found[each.name] = [
            [*mesh.vertices[loop.vertex_index].co, *loop.normal, *(v for uv in mesh.uv_layers for v in uv.uv[n].vector)]
            for n, loop in enumerate(mesh.loops)
        ]
    return found


def test_repeated_markers_keep_their_places_properties_and_models(gltf_validator):
    add_box("coin", (0, 0, 0), (0.2, 0.2, 0.2))
    camp = bpy.data.collections.new("camp")
    camp.objects.link(add_box("tent", (0.1, 0.2, 0), (0.3, 0.3, 0.3)))
    legend = {
        "#": "wall",
        "a": {"kind": "marker", "name": "foe", "properties": {"hp": 3}},
        "b": {"kind": "marker", "name": "boss", "properties": {"hp": 9}},
        "c": {"kind": "marker", "name": "gold", "object": "coin"},
        "d": {"kind": "marker", "name": "rest", "object": "camp"},
    }
    api.build(write_map(["####", *["abcd"] * 4], legend=legend), "a.glb", size=2)
    assert validate(gltf_validator, "a.glb") == []
    document = gltf_json("a.glb")
    nodes = {document["nodes"][number]["name"]: document["nodes"][number] for number in document["scenes"][0]["nodes"]}
    for row in range(1, 5):
        foe, boss, gold, rest = (
            nodes[f"{name}_{col}_{row}"] for col, name in enumerate(["foe", "boss", "gold", "rest"])
        )
        assert (foe["extras"], boss["extras"]) == ({"hp": 3}, {"hp": 9})
        assert [each["translation"] for each in (foe, boss, gold, rest)] == [[x, 0, 2 * row + 1] for x in (1, 3, 5, 7)]
        (tent,) = (document["nodes"][number] for number in rest["children"])
        assert [document["meshes"][each["mesh"]]["name"] for each in (gold, tent)] == ["Cube", "Cube.001"]


def test_too_many_chunks_for_blender_to_write_are_refused():
    with pytest.raises(api.WallSliceError, match=r"4,160 chunks in a \.fbx file.*write \.glb"):
        api.build(write_map(["#" + "." * 64] * 64), "a.fbx", chunk=1)


def test_too_many_markers_for_blender_to_write_are_refused():
    with pytest.raises(api.WallSliceError, match=r"markers, props and hulls in one \.usdc file.*10,000"):
        api.build(write_map(["#" * 100, *["a" * 100] * 101], legend={"#": "wall"}), "a.usdc")


def test_too_many_colours_are_refused_in_3d_alone():
    colors = [{"color": [n % 360, 20 + n // 360, 0, 0], "cells": [[n % 40, n // 40]]} for n in range(1025)]
    Path("map.json").write_text(json.dumps({"tiles": ["#" * 40] * 26, "colors": colors}))
    for job in (lambda: api.build("map.json", "a.glb"), lambda: api.export("map.json", "out", "godot")):
        with pytest.raises(api.WallSliceError, match="1,025 different colours"):
            job()
    assert api.draw("map.json", "a.png").output.exists()
