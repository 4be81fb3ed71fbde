"""FBX, USD and Unity's script, in readers that are not Blender."""

import json
import shutil
import subprocess
from pathlib import Path

import artist
import numpy as np
import oracle
import pytest
from model_readers import READ_USD, read_fbx
from support import TOUR, assert_is_level, write_map

from wallslice_addon import api

SPAWN = {"@": {"kind": "marker", "name": "spawn"}}


def test_unity_finds_the_level_and_its_props_in_their_places(blender, assimp):
    level = api.import_map(write_map([*TOUR[:-1], "@" + TOUR[-1][1:]], legend=SPAWN)).level
    hat = artist.add_cube("hat", blender.data.objects["spawn"], location=(1, 0, 2))
    artist.add_cube("feather", hat, location=(0, 3, 1))
    api.export(level, "out", "unity")
    nodes = read_fbx(assimp, "out/map.fbx")
    assert np.allclose(nodes["map"]["own"], np.eye(4), atol=1e-5)
    assert np.allclose(nodes["spawn"]["own"][:3, :3], np.eye(3), atol=1e-5)
    for name, east_up_north in {"spawn": (0.5, 0, -10.5), "hat": (1.5, 2, -10.5), "feather": (1.5, 3, -7.5)}.items():
        assert nodes[name]["world"][:3, 3] * (-1, 1, 1) == pytest.approx(east_up_north, abs=1e-4)
    for name in ("map", "WallSlice_Collider"):
        in_blender = np.array(nodes[name]["faces"])[..., [0, 2, 1]] * (-1, 1, 1)
        assert_is_level(in_blender, [*TOUR[:-1], "." + TOUR[-1][1:]])


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 1, 3)])
def test_unreal_sockets_belong_to_their_mesh_and_have_no_scale(blender, assimp, scale):
    level = api.import_map(write_map(["###", "#@#"], legend=SPAWN)).level
    level.root.scale, blender.data.objects["spawn"].rotation_euler.z = scale, np.pi / 2
    api.export(level, "out", "unreal")
    nodes = read_fbx(assimp, "out/map.fbx")
    socket = nodes["SOCKET_spawn"]
    assert socket["parent"] == "map" and np.allclose(nodes["map"]["world"], np.eye(4), atol=1e-5)
    assert np.allclose(socket["own"][:3], [[0, -1, 0, 150 * scale[0]], [1, 0, 0, -150], [0, 0, 1, 0]], atol=1e-3)
    assert np.ptp(nodes["map"]["faces"], (0, 1)) == pytest.approx(np.multiply((300, 200, 100), scale))


def test_assimp_finds_the_textures_inside_an_fbx_file(blender, assimp):
    api.build(write_map(TOUR), "level.fbx")
    report = subprocess.check_output([assimp, "info", "level.fbx"], encoding="utf-8", timeout=120)
    assert "Textures (embed.):  3" in report and "level.fbm/blocks_top.png" in report


def test_any_unity_exports_compile_together_and_filter_only_pixel_art(blender, mcs):
    brick = {"%": {"kind": "wall", "style": "brick"}}
    api.export(write_map(["#%"], legend=brick), "Assets/a", "unity")
    api.export("map.json", "Assets/b", "unity")
    api.export("map.json", "Assets/b", "unity", name='"; } é')
    for copy, rows in (("c", ["#."]), ("d", [".#"])):  # written to one folder, and copied from there
        api.export(write_map(rows), "out", "unity")
        shutil.move("out", f"Assets/{copy}")
    sources = [Path(__file__).with_name("unity_stubs.cs"), *Path("Assets").rglob("*.cs")]
    assert len(sources) == 6
    Path("sources").mkdir()
    sources = [shutil.copy(path, f"sources/{number}.cs") for number, path in enumerate(sources)]
    subprocess.run([mcs, "-warnaserror", "-target:library", "-out:game.dll", *sources], check=True)
    subprocess.run([mcs, "-warnaserror", "-define:UNITY_EDITOR", "-out:editor.exe", *sources], check=True)
    textures = sorted(Path("Assets/a").rglob("*.png"))
    filters = subprocess.check_output(["mono", "editor.exe", *(each.as_posix() for each in textures)], encoding="utf-8")
    found = {(path.name.split("_")[0], filter) for path, filter in zip(textures, filters.split())}
    assert found == {("blocks", "Point"), ("brick", "Bilinear")}


@pytest.mark.parametrize(("name", "instances"), [("a.usdc", False), ("a.usdc", True), ("a.usda", True)])
def test_usd_is_the_level_and_its_instances_share_meshes(blender, usd_python, name, instances):
    api.build(write_map(TOUR), f"out/{name}", instances=instances)
    Path("out").rename("moved")
    found = json.loads(subprocess.check_output([usd_python, "-c", READ_USD, f"moved/{name}"], timeout=120))
    assert_is_level(np.array(found["triangles"]), TOUR)
    assert len(oracle.cells(TOUR, "#")) > 60
    assert (found["meshes"], found["textures"], found["missing"]) == (11 if instances else 1, 3, [])
