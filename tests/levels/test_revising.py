"""A region takes the artist's work along, and loses none of it."""

import artist
import numpy as np
import pytest
from mathutils import Matrix
from seen import assert_shows_the_scene, exported_nodes
from support import write_map

from wallslice_addon import api

ROWS = ["######", "#t.$.#", "#.@..#", "#..$:#", "######"]
ROOM = (0, 0, 6, 5)
LEGEND = {
    "@": {"kind": "marker", "name": "spawn"},
    "$": {"kind": "marker", "name": "chest", "object": "Box"},
    "t": {"kind": "marker", "name": "torch", "place": "wall", "light": 20},
    ":": {"kind": "floor", "height": 0.5},
    "^": "stairs",
}


@pytest.fixture
def level(blender):
    artist.add_cube("Lid", artist.add_cube("Box", location=(-9, 9, 0)), size=0.1, location=(0, 0, 0.3))
    level = api.import_map(write_map(ROWS, legend=LEGEND)).level
    spawn, crate = blender.data.objects["spawn"], artist.add_cube("crate", level.root, location=(4.25, -1.5, 0.1))
    spawn.location.x += 0.25
    spawn.rotation_euler.z, spawn["health"], crate.rotation_euler.z = 0.5, 3, 0.25
    artist.add_cube("hat", spawn, location=(0, 0, 1))
    cart = artist.add_cube("cart", level.root, location=(1.5, -3.5, 0))
    for walker in (spawn, cart):
        walker.keyframe_insert("location", frame=1)
        walker.location.x += 1
        walker.keyframe_insert("location", frame=9)
    artist.add_cube("signpost", level.root, location=(-5, 0, 0))
    blender.context.scene.frame_set(1)
    return level


def poses(blender, level, frame=1):
    """Of all that is shown in the level but its walls and floors."""
    blender.context.scene.frame_set(frame)
    walls = {each.block for key, each in level.held.items() if key.startswith(("floor", "carrier", "model"))}
    shown = (each for each in level.root.children_recursive if each not in walls and not each.hide_viewport)
    return {each.name: each.matrix_world.copy() for each in shown}


def about_the_middle(matrix, after=(3, -2.5, 0)):
    return Matrix.Translation(after) @ matrix @ Matrix.Translation((-3, 2.5, 0))


FLIP = Matrix.Diagonal((-1, 1, 1, 1))


@pytest.mark.parametrize(
    "verb, how, change",
    [
        ("move", [(-9, 2)], Matrix.Translation((-9, -2, 0))),
        ("move", [(1, 0)], Matrix.Translation((1, 0, 0))),
        ("turn", [], about_the_middle(Matrix.Rotation(np.pi / 2, 4, "Z"), (2.5, -3, 0))),
        ("mirror", [], about_the_middle(FLIP)),
        ("mirror", ["north-south"], about_the_middle(Matrix.Diagonal((1, -1, 1, 1)))),
    ],
)
def test_the_same_objects_go_along_on_every_frame(blender, level, verb, how, change):
    before, objects = {frame: poses(blender, level, frame) for frame in (9, 1)}, set(blender.data.objects)
    markers = {key: each.block for key, each in level.held.items() if key.startswith(("marker", "lamp", "child"))}
    assert getattr(api, verb)(level, ROOM, *how).notes == ()
    assert markers.items() <= {key: each.block for key, each in level.held.items()}.items()
    api.rebuild(level)
    for frame, old in before.items():
        new = poses(blender, level, frame)
        assert new.keys() == old.keys() and new.pop("signpost") == old["signpost"]
        for name, matrix in new.items():
            assert np.allclose(matrix, change @ old[name] @ (FLIP if change.is_negative else Matrix()), atol=1e-4), name
    assert level.map.count("marker") == 4 and len(blender.data.objects) == len(objects)


def test_a_copy_has_linked_duplicates_and_is_exported_as_it_is_seen(blender, level):
    before, objects = poses(blender, level), blender.data.objects
    assert api.copy(level, ROOM, by=(7, 0)) == ((7, 0, 6, 5), ())
    after = poses(blender, level)
    assert level.map.rows() == [f"{row} {row}" for row in ROWS] and len(after) == 2 * len(before) - 1
    assert all(after[name] == matrix for name, matrix in before.items())
    twin = objects["spawn_9_2"]
    assert (twin["health"], twin.animation_data.action) == (3, objects["spawn"].animation_data.action)
    assert objects["hat.001"].parent == twin and objects["crate.001"].data == objects["crate"].data
    assert (after["crate.001"].translation.x, after["spawn_9_2"].translation.x) == (11.25, 9.75)
    api.mirror(level, (7, 0, 6, 5))
    assert_shows_the_scene(level)
    nodes = exported_nodes(level)
    assert nodes["lamp_8_1"]["parent"] == "torch_8_1" and np.linalg.det(nodes["spawn_9_2"]["world"]) > 0
    assert api.delete(level, (7, 0, 6, 5)).notes and poses(blender, level).keys() == before.keys()


def test_what_is_deleted_or_overwritten_is_set_aside_if_it_holds_work(blender, level):
    objects = blender.data.objects
    objects["chest_3_1"]["gold"] = 5
    (note,) = api.move(level, (3, 3, 1, 1), by=(0, -2)).notes
    assert "chest_3_1" in note and objects["chest_3_1"].hide_viewport and objects["chest_3_3"].location.y == -1.5
    api.delete(level, (1, 1, 4, 3))
    assert level.map.rows()[1:4] == ["#....#"] * 3 and list(poses(blender, level)) == ["signpost"]
    assert sorted(level.set_aside) == ["cart (edited)", "chest_3_1", "crate (edited)", "hat (edited)", "spawn"]
    assert all(objects[name].users_collection for name in level.set_aside) and "chest_3_3" not in objects


def test_a_marker_that_travels_alone_takes_the_floor_and_the_wall_where_it_lands(blender, level):
    api.move(level, (3, 3, 1, 1), by=(1, 0))
    api.move(level, (1, 1, 1, 1), by=(3, 1))
    found = poses(blender, level)
    assert found["chest_3_3"].translation[:] == (4.5, -3.5, 0.5)
    assert found["torch"].translation.x > 4.9 and found["torch"].to_euler().z == pytest.approx(-np.pi / 2)


def test_a_duplicated_marker_and_the_props_in_an_empty_of_their_own_go_along(blender, level):
    copy, folder = artist.duplicate(blender.data.objects["chest_3_1"]), blender.data.objects.new("Props", None)
    copy.location.y -= 1
    blender.context.scene.collection.objects.link(folder)
    folder.parent = level.root
    blender.data.objects["crate"].parent = blender.data.objects["signpost"].parent = folder
    api.move(level, ROOM, by=(0, 10))
    found = poses(blender, level)
    assert [found[name].translation.y for name in (copy.name, "crate", "signpost")] == [-12.5, -11.5, 0]


def test_a_changed_lamp_of_the_dressing_goes_along(blender):
    rows = ["#" * 9, *["#.......#"] * 5, "#" * 9]
    level = api.import_map(write_map(rows), style="brick", detail="plain", dress=True).level
    key, lamp = next((key, each.block) for key, each in level.held.items() if key.startswith("lamp"))
    lamp.data.energy, (col, row) = 7, map(int, key.split()[1:])
    api.move(level, level.region, by=(12, 0))
    assert level.held[f"lamp {col + 12} {row}"].block == lamp and lamp.data.energy == 7


def test_markers_keep_their_objects_when_replaced_or_given_a_dais(blender, level):
    spawn, before = blender.data.objects["spawn"], level.map
    artist.add_cube("chandelier", level.root, location=(4.5, -1.5, 0.9))
    api.paint(level, ":", [(2, 2), (4, 1)], assist=True)
    api.lift_props(level, before)
    assert [blender.data.objects[name].location.z for name in ("crate", "chandelier")] == pytest.approx([0.6, 0.9])
    assert not spawn.hide_viewport and poses(blender, level)["spawn"].translation[:] == (2.75, -2.5, 0.5)
    blender.data.objects["chest_3_1"]["gold"] = 5
    assert api.replace_tile(level, "$", "@", (0, 0, 6, 2)).notes == ()
    assert blender.data.objects["spawn_3_1"]["gold"] == 5 and level.map.rows()[3] == ROWS[3]


def test_a_refusal_changes_nothing(blender, level):
    api.paint(level, "^", [(4, 2)])
    before = level.map, poses(blender, level)
    for verb, arguments, complaint in [
        (api.move, [(3, 1, 2, 2), (9, 0)], "lead nowhere"),
        (api.delete, [(4, 3, 1, 1)], "lead nowhere"),
        (api.copy, [ROOM, (4_000_000, 4_000_000)], "past the limit"),
        (api.move, [(0, 0, 0, 1), (1, 1)], "at least one cell"),
        (api.move, [ROOM, (0.5, 1)], "whole numbers"),
        (api.mirror, [ROOM, "up"], "east-west or north-south"),
        (api.replace_tile, ["?", "#"], "the legend has no"),
    ]:
        with pytest.raises(api.WallSliceError, match=complaint):
            verb(level, *arguments)
        assert (level.map, poses(blender, level)) == before
