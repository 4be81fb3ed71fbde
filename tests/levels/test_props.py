"""Props and markers with all that Blender lets an artist do to them."""

import sys
from pathlib import Path

import bpy
import artist
import numpy as np
import pytest
from seen import assert_shows_the_scene, exported_nodes, file_faces
from support import census, run, scene_triangles, write_map

from wallslice_addon import api

ROOM = ["#######", "#@..$.#", "#.$$..#", "#.....#", "###+###"]
LEGEND = {"@": {"kind": "marker", "name": "spawn"}, "$": {"kind": "marker", "name": "coin"}}


@pytest.fixture
def level(blender):
    return api.import_map(write_map(ROOM, legend=LEGEND)).level


def named(name):
    bpy.context.view_layer.update()
    return bpy.data.objects[name]


def place(name):
    return np.round(named(name).matrix_world.translation, 3).tolist()


def add_empty(name, parent=None):
    bpy.ops.object.empty_add()
    bpy.context.object.name, bpy.context.object.parent = name, parent
    return bpy.context.object


def scatter(subject):
    """A small cube on each of its points, in a material that only the nodes name."""
    tree = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("InstanceOnPoints", "MeshCube", "SetMaterial")
    on_points, cube, paint = (tree.nodes.new(f"GeometryNode{kind}") for kind in kinds)
    cube.inputs[0].default_value, paint.inputs["Material"].default_value = (0.1,) * 3, bpy.data.materials.new("moss")
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], on_points.inputs[0])
    tree.links.new(cube.outputs[0], paint.inputs[0])
    tree.links.new(paint.outputs[0], on_points.inputs["Instance"])
    tree.links.new(on_points.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    subject.modifiers.new("scatter", "NODES").node_group = tree


@pytest.mark.parametrize("where", ["prop", "collection"])
def test_what_geometry_nodes_scatter_is_in_every_format(level, where):
    bush = artist.add_cube("bush", level.root if where == "prop" else None, 1, (3, -3, 3))
    scatter(bush)
    if where == "collection":
        bpy.data.collections.new("Bush").objects.link(bush)
        api.change_tile(level, "@", object="Bush")
    before = census()
    readers = {"glb": bpy.ops.import_scene.gltf, "fbx": bpy.ops.import_scene.fbx, "usdc": bpy.ops.wm.usd_import}
    for suffix in readers:
        api.build(level, f"a.{suffix}")
    assert census() == before
    for suffix, read in readers.items():
        bpy.ops.wm.read_homefile(use_empty=True)
        read(filepath=str(Path(f"a.{suffix}").absolute()))
        assert (scene_triangles()[..., 2].min(1) > 2).sum() == 8 * 12 and "moss" in bpy.data.materials, suffix


@pytest.mark.parametrize("kind", ["BOOLEAN", "MIRROR"])
def test_a_modifier_that_names_another_object_works_wherever_the_level_is(level, kind):
    crate = artist.add_cube("crate", level.root, 1, (3, -3, 2))
    other = artist.add_cube("other", level.root, 0.6, (3.6, -3, 2.4))
    other.hide_render = other.hide_viewport = True
    setattr(crate.modifiers.new("it", kind), "object" if kind == "BOOLEAN" else "mirror_object", other)
    level.root.location.x = 20
    assert_shows_the_scene(level)


def test_a_rigged_model_follows_its_own_armature(level):
    bpy.ops.object.armature_add(location=(9, 9, 0))
    rig = bpy.context.object
    artist.select(rig, artist.add_cube("body", size=0.5, location=(9, 9, 0.5)))
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    rig.name, rig.pose.bones[0].rotation_quaternion = "Guard", (0.97, 0.25, 0, 0)
    api.change_tile(level, "@", object="Guard")
    assert named("spawn body").modifiers[0].object == named("spawn")
    assert_shows_the_scene(level)


@pytest.mark.parametrize("name", ["crate", "map solid piece"])
def test_an_export_in_edit_mode_has_the_edit(level, name):
    artist.add_cube("crate", level.root, 1, (3, -3, 0.5))
    artist.select(named(name))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(1, 1, 3))
    api.build(level, "a.glb")
    assert file_faces("a.glb")[0][..., 2].max() > 1.4 and bpy.context.mode == "EDIT_MESH"


@pytest.mark.parametrize("how", ["hidden", "excluded", "unlinked"])
def test_a_prop_in_a_collection_that_is_not_shown_is_left_out(level, how):
    prop, collection = artist.add_cube("blockout", level.root), bpy.data.collections.new("Unfinished")
    prop.users_collection[0].objects.unlink(prop)
    collection.objects.link(prop)
    if how != "unlinked":
        bpy.context.scene.collection.children.link(collection)
        bpy.context.view_layer.layer_collection.children["Unfinished"].exclude = how == "excluded"
        collection.hide_render = how == "hidden"
    assert "blockout" not in exported_nodes(level)


def test_a_mirrored_level_and_one_under_a_scaled_parent(level):
    level.root.scale.x = -1
    assert exported_nodes(level)["spawn"]["world"][:3, 3].round(3).tolist() == place("spawn") == [-1.5, -1.5, 0]
    level.root.scale.x, level.root.parent = 1, add_empty("World")
    level.root.parent.scale = (2, 2, 2)
    assert_shows_the_scene(level)
    assert file_faces("seen.glb")[0][..., 0].max() == pytest.approx(14)


def test_a_marker_keeps_a_mesh_of_its_own(level):
    coin = artist.add_cube("Coin", location=(9, 9, 0))
    api.change_tile(level, "$", object="Coin")
    artist.select(named("coin_4_1"))
    bpy.ops.object.make_single_user(object=True, obdata=True)
    named("coin_4_1").data.name = "sculpt"
    named("coin_4_1").data.vertices[0].co.z = 3
    coin.modifiers.new("bevel", "BEVEL")
    assert named("coin_4_1").data.name == "sculpt" and named("coin_2_2").modifiers
    assert "coin_4_1" in api.paint(level, "#", [(4, 1)])[0]
    artist.reopen()
    assert bpy.data.meshes["sculpt"].vertices[0].co.z == 3


def test_a_markers_child_keeps_its_changes_when_the_models_child_changes(level):
    flame = artist.add_cube("flame", artist.add_cube("Torch", location=(9, 9, 0)), location=(0, 0, 0.5))
    api.change_tile(level, "$", object="Torch")
    named("coin_4_1 flame").location.z = 2
    flame.location.z = 0.75
    assert (place("coin_4_1 flame"), place("coin_2_2 flame")) == ([4.5, -1.5, 2], [2.5, -2.5, 0.75])


def test_markers_follow_a_model_that_gets_another_mesh(level):
    coin = artist.add_cube("Coin", location=(9, 9, 0))
    api.change_tile(level, "$", object="Coin")
    bpy.ops.mesh.primitive_monkey_add()
    coin.data = bpy.context.object.data
    assert named("coin_4_1").data == coin.data


def test_a_new_model_leaves_a_markers_children_and_keys_in_place(level):
    artist.add_cube("hat", named("spawn"), location=(0, 0, 1))
    for channel in ("location", "rotation_euler", "scale"):
        named("spawn").keyframe_insert(channel, frame=1)
    hero = artist.add_cube("Hero", size=100)
    hero.scale, hero.rotation_euler.x = (0.01,) * 3, np.pi / 2
    api.change_tile(level, "@", object="Hero")
    bpy.context.scene.frame_set(2)
    assert place("hat") == [1.5, -1.5, 1]
    assert (*named("hat").dimensions, *named("spawn").dimensions) == pytest.approx((0.2,) * 3 + (1,) * 3)


def test_an_animated_model_moves_about_each_of_its_markers(level):
    coin = artist.add_cube("Coin", location=(9, 9, 0))
    for frame, height in ((1, 0), (20, 1)):
        coin.location.z = height
        coin.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(1)
    api.change_tile(level, "$", object="Coin")
    bpy.context.scene.frame_set(20)
    assert (place("coin_4_1"), place("coin_2_2")) == ([4.5, -1.5, 1], [2.5, -2.5, 1])


def test_a_marker_under_an_empty_of_the_artists_still_follows_its_cell(level):
    named("coin_4_1").parent = add_empty("Pickups", level.root)
    api.change_style(level.kits[""], size=2)
    assert place("coin_4_1") == [9, -3, 0] and named("coin_4_1").parent.name == "Pickups"


def test_walls_made_real_are_exported_as_the_artist_leaves_them(level):
    before = set(bpy.data.objects)
    artist.select(*bpy.context.scene.objects)
    bpy.ops.object.duplicates_make_real()
    kept, *others = (each for each in bpy.data.objects if each not in before and "solid" in each.name)
    artist.delete(*others)
    kept.location.z = 5
    artist.delete(named("spawn"))
    shown = len(scene_triangles())
    artist.save("work.blend")
    api.build(level, "a.glb")
    api.export(level, "out", "godot")
    assert len(scene_triangles()) == shown and file_faces("a.glb")[0][..., 2].max() == pytest.approx(6)


SCRIPTS = {
    "the API alone": "api.import_map('sample:dungeon')",
    "a library override": """
        wallslice_addon.register()
        asset = bpy.data.collections.new("Asset")
        for number in range(5):
            asset.objects.link(bpy.data.objects.new(str(number), bpy.data.meshes.new("mesh")))
        bpy.data.libraries.write(os.path.abspath("asset.blend"), {asset})
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.wm.link(directory=os.path.abspath("asset.blend") + "/Collection/", filename="Asset")
        scene, layer = bpy.context.scene, bpy.context.view_layer
        bpy.data.collections["Asset"].override_hierarchy_create(scene, layer, do_fully_editable=True)
        bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("shot.blend"))""",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_blender_neither_hangs_nor_crashes(name):
    script = f"import os, bpy, wallslice_addon\nfrom wallslice_addon import api\nif True: {SCRIPTS[name]}"
    assert run([sys.executable, "-c", script]).returncode == 0
