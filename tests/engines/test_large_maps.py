"""Heavy levels share their meshes. The merged level is the judge, and other programs read the files."""

import json
import subprocess
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from bought import add_box, bought_wall
from in_godot import ask, import_project, take_screenshots
from model_readers import READ_USD, read_back, read_fbx, validate
from seen import assert_shows_the_scene, file_faces, gltf_json
from support import ROOMS, assert_is_level, noise, pixels, scene_triangles, tree, write_map

from wallslice_addon import api
from wallslice_addon.assembly import merge, sharing
from wallslice_addon.blender.levels.shown import portray_level
from wallslice_addon.geometry.weld import Triangles

pytestmark = pytest.mark.usefixtures("blender")
ROWS = ["########", "#..#...#", "#.###..#", "#.###..+", "#....#.#", "########"]


def modelled_level(rows):
    level = api.import_map(write_map(rows), size=2, height=2).level
    kit = api.slice_mesh(api.KitUser(bpy.context.scene, level), bought_wall()).kit
    slab = add_box("slab", (0.1, 0, -0.1), (1.7, 1.9, 0.2))
    api.assign_piece(kit, slab, "floor")
    api.rebuild(level)
    return level


@pytest.fixture
def level(monkeypatch):
    """A small one that counts as heavy. It is stretched, and reaches west and north of its root."""
    monkeypatch.setattr(sharing, "HEAVY", 1000)
    level = modelled_level(ROWS)
    api.paint(level, "#", [(-1, row) for row in range(-2, 4)])
    level.root.scale = (1, 1.5, 2)
    return level


def merged_triangles(level):
    """Not from a file, since Blender drops one of two faces that have the same points."""
    assembly = portray_level(level).assembly
    parts = [Triangles.of(merge.merged(assembly)).points]
    for surface, placements in sharing.separate(assembly):
        parts += [
            Triangles.of(surface).points @ pose[:3, :3].T + pose[:3, 3] for pose in placements.matrices(assembly.map)
        ]
    return np.concatenate(parts) * assembly.size * assembly.stretch


def assert_same_faces(first, second, tolerance=1e-4):
    """However welding has split them: the same area looks each way, and lies in the same place."""

    def moments(triangles):
        triangles = np.array(triangles, float)
        crosses = trimesh.triangles.cross(triangles)
        areas = np.hstack([crosses.clip(min=0), -crosses.clip(max=0)])
        return np.vstack([areas.sum(0), triangles.mean(1).T @ areas])

    assert moments(first) == pytest.approx(moments(second), rel=tolerance)


@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_gltf_has_plain_nodes_that_make_the_merged_level(level, gltf_validator, name):
    assert api.build(level, name).notes == ()
    document = gltf_json(name) if name == "a.glb" else json.loads(Path(name).read_text())
    names = [node["name"] for node in document["nodes"]]
    assert len(set(names)) == len(names) > 2 * len(document["meshes"]) and "floor_1_1" in names
    assert "EXT_mesh_gpu_instancing" not in document.get("extensionsUsed", [])
    assert validate(gltf_validator, name) == []
    assert_same_faces(file_faces(name)[0], merged_triangles(level))


def test_a_built_in_style_with_variants_and_modelled_ground_is_the_merged_level():
    level = api.import_map(write_map(ROWS), style="brick").level
    api.build(level, "a.glb", instances=True)
    assert any(node["name"].startswith("ground a_") for node in gltf_json("a.glb")["nodes"])
    assert_same_faces(file_faces("a.glb")[0], merged_triangles(level))


def test_shared_meshes_are_what_the_viewport_shows(level):
    level.root.scale = (1, 1, 1)
    assert_shows_the_scene(level)


def test_no_face_is_exported_where_a_joined_wall_hides_it():
    rows = noise(12, 12)
    api.build(write_map(rows), "merged.glb")
    api.build("map.json", "shared.glb", instances=True)
    assert_is_level(file_faces("shared.glb")[0], rows)
    assert_same_faces(file_faces("shared.glb")[0], file_faces("merged.glb")[0], 1e-5)


def test_fbx_for_any_reader_and_for_unity(level, assimp):
    merged = merged_triangles(level)
    api.build(level, "a/level.fbx")
    api.build(level, "b/level.fbx")
    assert tree("a") == tree("b")
    api.export(level, "unity", "unity")
    nodes = read_fbx(assimp, "unity/map.fbx")
    drawn = [face for name, node in nodes.items() if name != "WallSlice_Collider" for face in node["faces"]]
    assert_same_faces(np.array(drawn)[..., [0, 2, 1]] * (-1, 1, 1), merged)
    objects = read_back(bpy, "a/level.fbx")
    assert len(bpy.data.meshes) < len(objects) / 2
    assert {each.material_slots[0].name for each in objects if each.name.startswith("floor_")} == {"slab"}
    assert_same_faces(scene_triangles(), merged)


def test_unreal_gets_a_scene_and_one_mesh_with_the_hulls(level, assimp):
    (note,) = api.export(level, "out", "unreal").notes
    assert "Import Into Level" in note and "map_collision.fbx" in note
    drawn = [face for node in read_fbx(assimp, "out/map.fbx").values() for face in node["faces"]]
    assert_same_faces(np.array(drawn) / 100, merged_triangles(level))
    plain, *hulls = sorted(read_fbx(assimp, "out/map_collision.fbx").items(), reverse=True)
    assert plain[0] == "map_collision" and all(name.startswith("UCX_map_collision_") for name, _ in hulls)
    solid = np.concatenate([face for _, hull in hulls for face in hull["faces"]])
    assert np.ptp(solid, 0)[:2] == pytest.approx(np.ptp(drawn, (0, 1))[:2], abs=0.1)


def test_usd_has_instances_with_their_materials(level, usd_python):
    api.build(level, "a.usda")
    found = json.loads(subprocess.check_output([usd_python, "-c", READ_USD, "a.usda"], timeout=120))
    assert found["meshes"] < len("".join(ROWS)) / 2 and found["missing"] == []
    assert_same_faces(found["triangles"], merged_triangles(level))


@pytest.mark.slow
def test_godot_draws_multimeshes_as_it_draws_plain_nodes(level, godot, desktop):
    api.export(level, "out/multi", "godot", chunk=4)
    api.export(level, "out/nodes", "godot", instances=True)
    import_project(godot)
    multi, nodes = ask(godot, "multi/map.tscn"), ask(godot, "nodes/map.tscn")
    assert multi["nodes"]["floor"] == "MultiMeshInstance3D" and {"Chunk_-1_-1", "Chunk_1_1"} < multi["nodes"].keys()
    assert "MultiMeshInstance3D" not in nodes["nodes"].values()
    assert (multi["looks"], multi["heights"]) == (nodes["looks"], nodes["heights"])
    assert_same_faces(np.reshape(multi["triangles"], (-1, 3, 3))[:, ::-1], merged_triangles(level), 5e-3)
    take_screenshots(desktop, godot, "multi/map.tscn sunny", "nodes/map.tscn sunny")
    first, second = (pixels(f"game/levels/{each}/map.png") for each in ("multi", "nodes"))
    assert first[..., :3].std() > 10 and (np.abs(first - second).max(-1) > 8).mean() < 0.01


@pytest.mark.parametrize(
    ("name", "options", "way_out"),
    [
        ("a.glb", {"chunk": 99}, "leave out --chunk"),
        ("a.glb", {"lightmap": True}, "leave out --lightmap"),
        ("a.obj", {}, "OBJ cannot share"),
    ],
)
def test_what_needs_a_merged_level_gets_one_and_a_note(level, name, options, way_out):
    (note,) = api.build(level, name, **options).notes
    assert way_out in note
    assert not any(node.startswith("floor_") for node in trimesh.load_scene(name).graph.nodes)


def test_usd_copies_are_not_confused_with_prims_of_the_same_name(usd_python):
    """Within an instance, Blender calls the mesh `solid_3` `solid_3_0`, which is also the node of a cell."""
    rows = ["#" * 12, "#" * 12, *noise(12, 8)]
    api.build(write_map(rows), "a.usda", instances=True)
    found = json.loads(subprocess.check_output([usd_python, "-c", READ_USD, "a.usda"], timeout=120))
    assert_is_level(np.array(found["triangles"]), rows)


def test_a_light_level_is_merged():
    api.build(modelled_level(ROOMS), "a.glb")
    assert len(gltf_json("a.glb")["nodes"]) == 1


@pytest.mark.slow
def test_a_large_map_is_a_small_file_or_is_refused_with_a_way_out():
    level = api.import_map(write_map(noise(160, 160)), style="brick").level
    api.build(level, "a.glb")
    assert Path("a.glb").stat().st_size < 20e6 and len(gltf_json("a.glb")["nodes"]) > 160 * 160
    for name, options in (("a.obj", {}), ("a.usdc", {}), ("b.glb", {"chunk": 16})):
        with pytest.raises(api.WallSliceError, match="--detail plain"):
            api.build(level, name, **options)
        assert not Path(name).exists()


@pytest.mark.slow
def test_berlin_in_brick_is_under_20_mb(shared, gltf_validator):
    api.build(shared / "maps/Berlin_1_256.map", "a.glb", style="brick")
    assert Path("a.glb").stat().st_size < 20e6 and validate(gltf_validator, "a.glb") == []
