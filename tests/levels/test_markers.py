"""Markers keep their identity, and what the artist does to them in the scene reaches the map."""

from pathlib import Path

import artist
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from seen import assert_shows_the_scene, exported_nodes, gltf_nodes
from support import census, write_map

from wallslice_addon import api
from wallslice_addon.assembly.tracking import TextEdit
from wallslice_addon.maps.reader import read_map
from wallslice_addon.maps.reading import Reading

ROOM = ["#######", "#@..$.#", "#.$$$.#", "#######"]
LEGEND = '[legend]\n"@" = { kind = "marker", name = "spawn" }\n"$" = { kind = "marker", name = "coin" }\n'


@pytest.fixture
def level(blender):
    Path("map.legend.toml").write_text(LEGEND)
    Path("map.txt").write_text("\n".join(ROOM))
    return api.import_map("map.txt").level


@pytest.fixture
def spawn(blender, level):
    """With all that an artist can do to a marker. Calling it checks that, and gives its place."""
    marker = blender.data.objects["spawn"]
    marker.location.x += 0.25
    marker.rotation_euler.z, marker.scale, marker["health"] = 1, (2, 2, 2), 3
    for frame in (1, 20):
        marker.keyframe_insert("location", frame=frame)
    artist.add_cube("hat", marker, location=(0, 0, 1))

    def place(name="spawn"):
        blender.context.scene.frame_set(5)
        marker, hat = blender.data.objects[name], blender.data.objects["hat"]
        assert (marker.rotation_euler.z, *marker.scale, marker["health"]) == pytest.approx((1, 2, 2, 2, 3))
        assert marker.animation_data.action and hat.parent == marker and not marker.hide_render
        assert (hat.matrix_world.translation - marker.matrix_world.translation)[:] == pytest.approx((0, 0, 2), abs=1e-5)
        return tuple(round(each, 4) for each in marker.matrix_world.translation[:2])

    return place


def test_it_is_the_same_marker_under_a_new_name_glyph_or_object(blender, level, spawn):
    api.change_tile(level, "@", name="start")
    assert spawn("start") == (1.75, -1.5)
    api.change_tile(level, "@", glyph="S")
    artist.add_cube("Hero", location=(9, 9, 9))
    api.change_tile(level, "S", object="Hero")
    assert spawn("start") == (1.75, -1.5) and blender.data.objects["start"].data == blender.data.objects["Hero"].data
    assert_shows_the_scene(level)
    api.change_tile(level, "S", object="")
    assert spawn("start") == (1.75, -1.5) and blender.data.objects["start"].type == "EMPTY"
    assert level.set_aside == []


def test_it_follows_the_size(level, spawn):
    api.change_style(level.kits[""], size=2)
    assert spawn() == (3.5, -3)


def test_it_follows_its_glyph_through_the_text(level, spawn):
    artist.rewrite("map.txt", ["#######", "#...$.#", "#@$$$.#", "#######"])
    artist.tick()
    assert spawn() == (1.75, -2.5)
    artist.rewrite("map.txt", ["#######", "#...$.#", "#.$$$.#", "#######"])  # cut
    artist.tick()
    artist.rewrite("map.txt", ["#######", "#...$@#", "#.$$$.#", "#######"])  # and pasted
    artist.tick()
    assert spawn() == (5.75, -1.5) and level.set_aside == []


def test_inserted_columns_and_rows_take_each_marker_along(blender, level, spawn):
    coins = {each.name: each.location.copy() for each in blender.data.objects if each.name.startswith("coin")}
    artist.rewrite(
        "map.txt", [row[0] + row[0].replace("#", row[-2]) + row[1:] for row in [ROOM[0], "#.....#", *ROOM[1:]]]
    )
    artist.tick()
    assert spawn() == (2.75, -2.5)
    assert {name: (blender.data.objects[name].location - place)[:] for name, place in coins.items()} == dict.fromkeys(
        coins, (1, -1, 0)
    )


@given(
    seed=st.integers(0, 2**32),
    odds=st.sampled_from([(0.4, 0.5, 0.1), (0.1, 0.4, 0.5), (0.03, 0.9, 0.07)]),
    splice=st.tuples(st.integers(0, 12), st.integers(0, 8)),
    added=st.tuples(st.integers(0, 12), st.integers(0, 3)),
)
@example(seed=12970, odds=(0.4, 0.5, 0.1), splice=(2, 0), added=(1, 0))  # two markers that look alike
def test_tracking_finds_markers_after_columns_and_rows_are_inserted_or_deleted(seed, odds, splice, added):
    small = np.random.default_rng(seed).choice(list("#.$"), (8, 12), p=odds)
    wide = np.insert(small, np.full(added[0], splice[0]), ".", axis=1)
    large = np.insert(wide, np.full(added[1], splice[1]), ".", axis=0)
    maps = [
        read_map(write_map(["".join(row) for row in each], legend={"$": "marker"}), Reading()).map
        for each in (small, large)
    ]
    # An insertion keeps the order in which markers are read.
    old, new = ([(int(col), int(row)) for row, col in np.argwhere(each == "$")] for each in (small, large))
    assert TextEdit(*maps).track(old, new) == dict(zip(old, new))
    assert TextEdit(*maps[::-1]).track(new, old) == dict(zip(new, old))


def test_it_survives_being_painted_over_and_appended(blender, level, spawn):
    before = level.map
    (note,) = api.paint(level, "#", [(1, 1)])
    assert '"spawn"' in note and "spawn" not in exported_nodes(level) and "hat" in exported_nodes(level)
    api.set_map(level, before)
    assert spawn() == (1.75, -1.5) and level.set_aside == []
    artist.save("old/work.blend")
    artist.append("old/work.blend", "Collection", "map")
    api.paint(api.levels()[0], "#", [(5, 2)])
    assert spawn() == (1.75, -1.5)


def test_its_pose_and_properties_are_exported(level, spawn):
    node = exported_nodes(level)["spawn"]
    assert (node["extras"], exported_nodes(level)["hat"]["parent"]) == ({"health": 3}, "spawn")
    assert node["world"][:2, [0, 3]].ravel() == pytest.approx([2 * np.cos(1), 1.75, 2 * np.sin(1), -1.5], abs=1e-5)
    for engine in ("godot", "godot-2d", "tiled"):
        api.export(level, engine, engine)
    assert (
        "Transform3D(1.0806, 0.0, 1.6829, 0.0, 2.0, 0.0, -1.6829, 0.0, 1.0806, 1.75"
        in Path("godot/map.tscn").read_text()
    )
    assert 'metadata/extras = {"health": 3}' in Path("godot-2d/map.tscn").read_text()
    assert 'rotation="-57.296"' in Path("tiled/map.tmx").read_text()


@pytest.mark.parametrize("how", ["X", "script"])
def test_deleting_one_removes_it_from_the_map(blender, level, how):
    (artist.delete if how == "X" else blender.data.objects.remove)(blender.data.objects["coin_3_2"])
    assert level.map.rows()[2] == "#.$.$.#"
    api.paint(level, "#", [(5, 1)])
    assert level.map.rows()[2] == "#.$.$.#" and "coin_3_2" not in blender.data.objects
    assert "coin_3_2" not in exported_nodes(level)


def test_duplicating_one_adds_one_where_it_is_dropped(blender, level):
    artist.add_cube("Chest", location=(9, 9, 9))
    api.change_tile(level, "@", object="Chest")
    copy = artist.duplicate(blender.data.objects["spawn"])
    blender.context.view_layer.update()
    copy.location = (5.4, -2.6, 0)
    assert level.map.rows()[1:3] == ["#@..$.#", "#.$$$@#"]
    assert_shows_the_scene(level)
    nodes = gltf_nodes("seen.glb")
    assert nodes["spawn"]["translation"] == [1.5, 0, 1.5]
    assert nodes["spawn_5_2"]["translation"] == pytest.approx([5.4, 0, 2.6]) and copy.name == "spawn_5_2"


def test_a_duplicate_on_a_wall_or_in_place_takes_the_nearest_floor(blender, level):
    artist.duplicate(blender.data.objects["coin_3_2"])
    assert level.map.rows()[1] == "#@.$$.#"
    assert sum(name.startswith("coin") for name in exported_nodes(level)) == 5


def test_a_duplicate_stands_on_the_same_floor_in_the_scene_and_the_export(blender):
    legend = {",": {"kind": "floor", "tint": "#4080FF"}}
    level = api.import_map(write_map(["######", "#..@,#", "######"], legend=legend)).level
    artist.duplicate(next(each for each in level.root.children if each.type == "EMPTY")).location.x -= 1
    assert_shows_the_scene(level)
    assert level.map.rows()[1] == "#.@@,#"


def test_adding_one_renames_no_other(blender, level):
    before = exported_nodes(level)
    api.build("map.txt", "before.glb")
    api.paint(level, "$", [(2, 1)])
    api.paint(level, "@", [(1, 2)])
    api.save_map(level, "more.txt")
    api.build("more.txt", "after.glb")
    coins = {name: node for name, node in gltf_nodes("before.glb").items() if name.startswith("coin")}
    for old, new in ((before, exported_nodes(level)), (coins, gltf_nodes("after.glb"))):
        assert all(new[name].get("translation") == node.get("translation") for name, node in old.items())
    assert before.keys() <= set(blender.data.objects.keys())


def test_a_name_that_the_artist_gives_is_kept_and_exported(blender, level):
    blender.data.objects["coin_4_1"].name = "secret"
    api.change_tile(level, "$", name="gem")
    assert {"secret", "gem_2_2"} < exported_nodes(level).keys() and "secret" in blender.data.objects


def test_props_stay_props_when_their_object_is_renamed_or_the_level_appended(blender, level):
    artist.add_cube("Coin", location=(9, 9, 9))
    api.change_tile(level, "$", object="Coin")
    blender.data.objects["Coin"].name = "Doubloon"
    api.paint(level, "$", [(2, 1)])
    artist.save("old/work.blend")
    artist.append("old/work.blend", "Collection", "map")
    api.paint(api.levels()[0], "$", [(3, 1)])
    assert [each.type for each in blender.data.objects if each.name.startswith("coin")] == ["MESH"] * 6


def test_props_follow_changes_to_their_object(blender, level):
    coin = artist.add_cube("Coin", location=(9, 9, 9))
    api.change_tile(level, "$", object="Coin")
    coin.modifiers.new("Bevel", "BEVEL")
    artist.add_cube("Glint", coin, size=0.05, location=(0, 0, 0.5))
    blender.context.view_layer.update()
    marker = blender.data.objects["coin_2_2"]
    assert len(marker.modifiers) == len(marker.children) == 1 and level.set_aside == []
    assert_shows_the_scene(level)


def test_plain_markers_come_and_go_without_a_trace(blender, level):
    artist.add_cube("Glint", artist.add_cube("Coin"))
    api.change_tile(level, "$", object="Coin")
    before = census()
    api.paint(level, "$", [(2, 1)])
    assert api.erase(level, [(2, 1)]) == () and census() == before


def test_a_marker_with_work_in_it_stays_an_object_among_thousands(blender, level):
    artist.add_cube("Coin", location=(-9, 0, 0))
    api.change_tile(level, "$", object="Coin")
    blender.data.objects["coin_2_2"]["value"] = 5
    api.paint(level, "$", [(0, 5), (39, 34)], "rectangle")
    assert len(blender.data.objects) < 25 and blender.data.objects["coin_2_2"]["value"] == 5
    assert (
        sum(
            each.is_instance and each.object.original.data == blender.data.objects["Coin"].data
            for each in blender.context.evaluated_depsgraph_get().object_instances
        )
        == 1203
    )
    nodes = exported_nodes(level)
    assert sum(name.startswith("coin") for name in nodes) == 1204 and nodes["coin_2_2"]["extras"] == {"value": 5}
