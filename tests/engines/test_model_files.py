"""A model file is whole, and holds nothing of the machine, the moment or the open file that made it."""

import errno
import re
import subprocess
import sys
from pathlib import Path

import artist
import pytest
from PIL import Image
from seen import gltf_json
from support import ROOT, census, environment, tree, write_map

from wallslice_addon import api
from wallslice_addon.api.opening import opened
from wallslice_addon.api.options import request_for
from wallslice_addon.blender.exporting import exporters
from wallslice_addon.blender.materials import new_material, show_image
from wallslice_addon.core.files import recording_inputs
from wallslice_addon.engines import whole_files
from wallslice_addon.engines.model import Meshing, mesh_nodes

SUFFIXES = ["glb", "gltf", "fbx", "obj", "usda", "usdc"]
ENGINES = ["godot", "unity", "unreal"]


def write_all(source, folder, suffixes=SUFFIXES):
    for suffix in suffixes:
        api.build(source, f"{folder}/level.{suffix}")
    for engine in ENGINES:
        api.export(source, f"{folder}/Assets/{engine}", engine)
    return tree(folder)


def usd_lines(files):
    """Blender writes USD's prims in an order of chance."""
    return files | {"level.usda": sorted(files["level.usda"].splitlines()), "level.usdc": None}


def differing(first, second):
    first, second = usd_lines(first), usd_lines(second)
    return [name for name in first.keys() | second.keys() if first.get(name) != second.get(name)]


@pytest.mark.slow
def test_the_bytes_are_the_same_in_a_new_process_and_in_a_file_that_has_our_names(blender):
    script = "from test_model_files import write_all; write_all('sample:dungeon', 'fresh'); import os; os._exit(0)"
    paths = f"import sys; sys.path += {[str(ROOT / 'tests' / each) for each in ('engines', 'helpers')]!r}; import bpy; "
    subprocess.run([sys.executable, "-c", paths + script], env=environment(), check=True, timeout=300)
    for name in ("brick top", "brick side", "brick 2 floor", "dungeon", "Level", "spawn"):
        blender.data.materials.new(name)
        blender.data.images.new(name, 1, 1)
        blender.data.objects.new(name, blender.data.meshes.new(name))
    assert differing(tree("fresh"), write_all("sample:dungeon", "taken")) == []
    level = api.import_map("sample:dungeon").level
    artist.save("work.blend")
    before = census()
    assert differing(tree("fresh"), write_all("sample:dungeon", "again")) == []
    api.build(level, "scene/level.glb")
    api.build(level, "scene/level.obj")
    assert census() == before
    assert tree("scene")["level.mtl"] == tree("fresh")["level.mtl"]
    for kind in ("materials", "images"):
        fresh, scene = ([each["name"] for each in gltf_json(f"{f}/level.glb")[kind]] for f in ("fresh", "scene"))
        assert fresh == scene and not re.search(r"~|\.\d{3}|[ _]\d\b", " ".join(fresh))
    assert b"newmtl brick_top\n" in tree("fresh")["level.mtl"].replace(b"\r", b"")
    assert Path("fresh/level_textures/obj_brick_top.png").exists()


@pytest.fixture
def furnished(blender):
    """A saved level with a prop, a text and a collection, each with an image file from another folder."""

    def textured(each, name):
        Path("private").mkdir(exist_ok=True)
        Image.new("RGB", (4, 4), "red").save(f"private/{name}.png")
        each.data.materials.append(material := new_material(name))
        show_image(material, blender.data.images.load(str(Path(f"private/{name}.png").absolute())), is_crisp=False)
        for block in (each, each.data, material):
            block["wallslice_piece"], block["weight"] = "solid", 3
        return each

    barrel, lid = blender.data.collections.new("Barrel"), textured(artist.add_cube("lid"), "oak")
    barrel.objects.link(lid)
    blender.context.scene.collection.objects.unlink(lid)
    level = api.import_map(write_map(["#@."], legend={"@": {"kind": "marker", "object": "Barrel"}})).level
    textured(artist.add_cube("crate", level.root), "pine")
    blender.ops.object.text_add()
    textured(blender.context.object, "gold").parent = level.root
    artist.save("private/work.blend")
    return level


def test_no_file_holds_a_path_or_a_property_of_ours(furnished, tmp_path):
    before = census()
    for name, data in write_all(furnished, "out").items():
        secrets = (tmp_path.name, "private", "work.blend", "wallslice_", "wallslice-")
        assert [each for each in secrets if each.encode() in data] == [], name
    assert census() == before
    for prefix in ("obj", "gltf", "usdc"):
        assert all(Path(f"out/level_textures/{prefix}_{name}.png").exists() for name in ("oak", "pine", "gold"))
    assert {"lid", "crate"} < {node["name"] for node in gltf_json("out/level.glb")["nodes"]}


@pytest.mark.parametrize("suffix", ["glb", "obj"])
def test_the_artists_images_are_inputs(furnished, suffix):
    with recording_inputs() as inputs:
        api.build(furnished, f"level.{suffix}")
    assert {"oak.png", "pine.png", "gold.png"} <= {path.name for path in inputs}


def test_a_prop_with_the_levels_name_gets_a_readable_one(blender):
    level = api.import_map(write_map(["#."])).level
    artist.add_cube("Level", level.root).data.name = "Level"
    api.export(level, "out", "godot")
    gltf = gltf_json("out/map.glb")
    assert {each["name"] for each in gltf["nodes"]} == {each["name"] for each in gltf["meshes"]} == {"Level", "Level_2"}


def test_models_in_one_folder_never_share_a_texture_file(blender):
    for number, name in enumerate(["a b.obj", "a_b.obj", "a+b.obj", "a_b.gltf", "a_b.usda"]):
        before = tree("out")
        api.build(write_map(["."]), f"out/{name}", floor_color=f"#{40 * number:02X}0000")
        assert before.items() < tree("out").items()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_is_an_os_error_that_names_the_file(blender, suffix):
    import resource

    usual, path = resource.getrlimit(resource.RLIMIT_FSIZE), Path(f"level.{suffix}").absolute()
    with opened("sample:office", request_for("build", {})) as level:
        nodes = mesh_nodes("level", level.portrait.assembly, Meshing(instances=True))
        exporters.save_model(level.portrait, nodes, path)
        whole = tree(".")
        limits = [max(map(len, whole.values())) - (500 if suffix == "usdc" else 4), len(whole[path.name]) * 3 // 4, 100]
        if suffix == "obj":  # at the end of a line, where the file looks complete
            limits.append(whole[path.name].rindex(b"\nf ") + 1)
        for limit in limits:
            path.unlink(missing_ok=True)
            with pytest.raises(OSError) as caught:
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, usual[1]))
                try:
                    exporters.save_model(level.portrait, nodes, path)
                finally:
                    resource.setrlimit(resource.RLIMIT_FSIZE, usual)
            assert caught.value.errno in (errno.EFBIG, errno.EIO)
            assert Path(caught.value.filename).stem == "level"


@pytest.mark.parametrize("suffix", ["obj", "usda", "usdc"])
def test_a_short_file_is_noticed_though_the_disk_has_room_again(blender, suffix):
    api.build(write_map(["#."]), path := Path(f"level.{suffix}"))
    data = path.read_bytes()
    for end in (0, len(data) // 2, len(data) - 4):
        path.write_bytes(data[:end])
        with pytest.raises(OSError, match="whole"):
            whole_files.check_obj(path, data.count(b"\nf ")) if suffix == "obj" else whole_files.check_usd(path)
