"""Merged levels as 3D files, read back by other programs."""

from pathlib import Path

import numpy as np
import oracle
import pytest
import shapely
import trimesh
from model_readers import read_back, validate
from seen import gltf_json
from support import ROOMS, TOUR, assert_is_level, census, facing_up, noise, scene_triangles, tree, write_map, z_up

from wallslice_addon import api
from wallslice_addon.engines.glb import Glb


def world_triangles(each):
    points = np.array([each.matrix_world @ vertex.co for vertex in each.data.vertices])
    return points[np.array([triangle.vertices for triangle in each.data.loop_triangles])]


@pytest.mark.parametrize("options", [{}, {"chunk": 4}, {"instances": True}, {"floor": False}], ids=str)
def test_trimesh_reads_the_solid_that_the_map_describes(blender, options):
    api.build(write_map(ROOMS), "level.glb", **options)
    mesh = trimesh.load("level.glb").to_mesh()
    assert_is_level(z_up(mesh), ROOMS, floor=options.get("floor", True))
    assert mesh.volume == pytest.approx(oracle.walls_from_above(ROOMS).area, abs=1e-3)


def test_instances_are_plain_nodes_on_the_kits_meshes(blender):
    api.build("sample:tour", "level.glb", instances=True)
    gltf = gltf_json("level.glb")
    assert (len(gltf["nodes"]), len(gltf["meshes"])) == (len(oracle.cells(TOUR, "#")) + 2, 11)
    assert "EXT_mesh_gpu_instancing" not in gltf.get("extensionsUsed", [])


@pytest.mark.parametrize(
    ("sample", "name", "options"),
    [
        ("dungeon", "a b.glb", {}),
        ("mine", "a b.gltf", {"chunk": 8}),
        ("garden", "a.glb", {"lightmap": True}),
        ("office", "a.glb", {"instances": True}),
    ],
)
def test_khronos_validator_finds_nothing(blender, gltf_validator, sample, name, options):
    api.build(f"sample:{sample}", f"out/{name}", **options)
    Path("out").rename("moved")
    assert validate(gltf_validator, f"moved/{name}") == []


def test_colours_doors_and_markers_survive(blender):
    api.build("sample:dungeon", "level.glb")
    nodes = {node["name"]: node.get("translation") for node in gltf_json("level.glb")["nodes"]}
    assert nodes["spawn"] == [4.5, 0, 3.5] and {"pickup_16_2", "light_1_13"} < nodes.keys()
    materials = [mesh.visual.material for mesh in trimesh.load("level.glb").geometry.values()]
    means = [np.array(each.baseColorTexture.convert("RGB")).mean((0, 1)) for each in materials if each.baseColorTexture]
    assert any(red > 1.5 * green for red, green, _ in means)  # the throne room
    assert "brick door" in [each.name for each in materials]


@pytest.mark.parametrize("suffix", ["fbx", "obj", "usdc"])
def test_other_formats_read_back_with_their_textures(blender, suffix):
    api.build(write_map(TOUR), f"out/level.{suffix}", size=2, height=2)
    Path("out").rename("moved")
    read_back(blender, f"moved/level.{suffix}")
    assert_is_level(scene_triangles() / 2, TOUR)
    assert len(blender.data.images) >= 3 and all(image.size[:] == (128, 128) for image in blender.data.images)


def test_lightmap_uvs_do_not_overlap(blender):
    api.build("sample:tour", "level.fbx", lightmap=True)
    mesh = read_back(blender, "level.fbx")["tour"].data
    assert mesh.uv_layers.keys() == ["UVMap", "Lightmap"]
    uvs = np.array([each.vector for each in mesh.uv_layers[1].uv]).reshape(-1, 3, 2)
    faces = shapely.polygons(uvs)
    assert uvs.min() >= 0 and uvs.max() <= 1 and shapely.area(faces).sum() > 0.25
    assert shapely.union_all(faces, grid_size=1e-9).area == pytest.approx(shapely.area(faces).sum(), rel=1e-4)


def lightmap_triangles(path):
    model = Glb(Path(path))
    parts = model.tree["meshes"][0]["primitives"]
    return np.concatenate(
        [model.array(p["attributes"]["TEXCOORD_1"])[model.array(p["indices"]).reshape(-1, 3)] for p in parts]
    ).astype(float)


RING = ["#" * 256, *["#" + "." * 254 + "#"] * 254, "#" * 256]


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (["#"], {}),
        (["#" * 200], {}),
        (RING, {}),
        (RING, {"floor": False}),
        (noise(48, 48), {}),
        (noise(24, 24), {"style": "rock", "detail": "plain"}),
        (noise(256, 256, glyphs="#" + "." * 40), {}),
    ],
    ids=["pillar", "line", "hall", "ring", "noise", "rock", "large"],
)
@pytest.mark.slow
def test_a_lightmap_fills_a_good_share_whatever_the_map(blender, rows, options):
    api.build(write_map(rows), "level.glb", lightmap=True, **options)
    uvs = lightmap_triangles("level.glb")
    faces = shapely.polygons(uvs)
    assert uvs.min() > 0 and uvs.max() < 1 and shapely.area(faces).min() > 0
    assert shapely.area(faces).sum() > 0.35
    assert shapely.union_all(faces, grid_size=1e-9).area == pytest.approx(shapely.area(faces).sum(), rel=1e-4)


@pytest.mark.parametrize("engine", ["unity", "unreal"])
def test_without_a_floor_there_is_none_to_collide_with(blender, engine):
    api.export(write_map(TOUR), "out", engine, floor=False)
    read_back(blender, "out/map.fbx")
    triangles = scene_triangles()
    assert triangles[..., 2].min() > -1e-4 and not len(facing_up(triangles, 0))


@pytest.mark.parametrize("engine", ["godot", "unity", "unreal"])
def test_a_level_with_nothing_to_collide_with_is_exported(blender, engine):
    api.export(write_map(["+"]), "out", engine, floor=False)
    assert tree("out")


def test_obj_says_that_it_leaves_markers_out(blender):
    path = write_map(["#@@"])
    assert api.build(path, "a.obj").notes == (
        "OBJ holds only meshes, so it leaves out 2 markers; use .glb, .fbx or .usdc",
    )
    assert api.build(path, "a.glb").notes == api.build(write_map(["#."]), "a.obj").notes == ()


def test_berlin_has_at_most_a_fifth_of_the_triangles(blender, shared):
    api.build(shared / "maps/Berlin_1_256.map", "berlin.glb")
    assert len(trimesh.load("berlin.glb").to_mesh().faces) <= (17996 * 12 + (256 * 256 - 17996) * 2) / 5


def test_unreal_hulls_are_closed_convex_and_exactly_named(blender):
    level = api.import_map(write_map(TOUR, "my map.json")).level
    for name in ("my_map", "UCX_my_map_00"):
        blender.context.scene.collection.objects.link(blender.data.objects.new(name, blender.data.meshes.new(name)))
    before = census()
    api.export(level, "out", "unreal")
    assert census() == before
    objects = read_back(blender, "out/my_map.fbx")
    names = [f"UCX_my_map_{number:02}" for number in range(len(objects) - 1)]
    assert sorted(objects.keys()) == sorted(["my_map", *names])
    assert_is_level(world_triangles(objects["my_map"]), TOUR)
    hulls = [trimesh.Trimesh(**trimesh.triangles.to_kwargs(world_triangles(objects[name]))) for name in names]
    assert all(hull.is_watertight and hull.is_convex for hull in hulls)
    assert sum(hull.volume for hull in hulls if hull.centroid[2] > 0) == pytest.approx(
        oracle.walls_from_above(TOUR).area
    )


def test_unity_has_its_axes_metres_and_a_collider_of_its_own(blender):
    api.export(write_map(TOUR), "out", "unity")
    from io_scene_fbx import parse_fbx

    def children(element, name):
        return [child for child in element.elems if child.id == name]

    root = parse_fbx.parse("out/map.fbx")[0]
    settings = {
        p.props[0]: p.props[-1] for p in children(children(root, b"GlobalSettings")[0], b"Properties70")[0].elems
    }
    assert (settings[b"FrontAxisSign"], settings[b"CoordAxisSign"]) == (1, 1)  # or a reader undoes our half turn
    assert (settings[b"UpAxis"], settings[b"UnitScaleFactor"]) == (1, 100)
    for geometry in children(children(root, b"Objects")[0], b"Geometry"):
        in_unity = np.array(children(geometry, b"Vertices")[0].props[0]).reshape(-1, 3) * (-1, 1, 1)
        assert np.allclose([in_unity.min(0), in_unity.max(0)], [(0, 0, -11), (15, 1, 0)], atol=1e-4)
    objects = read_back(blender, "out/map.fbx")
    assert objects["WallSlice_Collider"].data != objects["map"].data
    assert_is_level(world_triangles(objects["WallSlice_Collider"]) * (-1, -1, 1), TOUR)


@pytest.mark.parametrize(
    "engine", ["glb", "fbx", "obj", "usdc", "json", "godot", "godot-2d", "tiled", "unity", "unreal"]
)
def test_exporting_changes_neither_scene_nor_selection(blender, engine):
    api.import_map("sample:office")
    blender.ops.mesh.primitive_cube_add()
    blender.context.scene.wallslice.lightmap = True
    context, before = blender.context, census()
    state = (context.scene, context.object, context.selected_objects, context.mode)
    blender.ops.wallslice.export_level(filepath="out/level", engine=engine)
    assert tree("out")
    assert census() == before
    assert (context.scene, context.object, context.selected_objects, context.mode) == state


def test_a_failed_export_leaves_the_previous_one_whole(blender):
    api.export(write_map(TOUR), "out", "godot")
    before = tree("out")
    colors = [{"color": [n % 360, n // 360, 0, 0], "cells": [[n % 40, n // 40]]} for n in range(900)]
    with pytest.raises(api.WallSliceError, match="at most 895"):  # fails after the model is written
        api.export(write_map(["." * 40] * 23, legend={".": {"kind": "marker"}}, colors=colors), "out", "godot")
    assert tree("out") == before


@pytest.mark.parametrize("engine", ["godot", "godot-2d", "tiled", "unity", "unreal", "pixel-agents", "mountaincore"])
def test_names_never_lead_outside_the_folder(blender, engine):
    name = '../../é "x" <&> {y}'
    api.export(write_map(["#@."], legend={"@": {"kind": "marker", "name": name}}), "a/b/out", engine, name=name)
    assert all(path.startswith("a/b/out/") or path == "map.json" for path in tree("."))
    assert not any(set(path) & set('"<>&{') for path in tree("a"))


def test_an_export_shows_what_the_artist_did_in_the_scene(blender):
    level = api.import_map(write_map([*TOUR[:-1], "@"], legend={"@": {"kind": "marker", "name": "spawn"}})).level
    blender.ops.mesh.primitive_monkey_add(location=(3, -4, 5))
    blender.context.object.parent, level.root.scale = level.root, (2, 2, 2)
    blender.data.objects["spawn"].location.x += 0.25
    blender.data.meshes["map floor"].materials[0] = blender.data.materials.new("Carpet")
    api.build(level, "level.glb")
    gltf = gltf_json("level.glb")
    nodes = {node["name"]: node for node in gltf["nodes"]}
    assert nodes["spawn"]["translation"] == [1.5, 0, 21]
    assert (nodes["Suzanne"]["translation"], nodes["Suzanne"]["scale"]) == ([6, 10, 8], [2, 2, 2])
    assert "Carpet" in [material["name"] for material in gltf["materials"]]
    assert trimesh.load("level.glb").bounds[1][0] == 30
