"""A level in Blender follows the files that an editor saves."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

import artist
import pytest
import tiled_maps
from artist import tick
from editors import ROOM, drawn, entities, entity, grid, kinds, picture, project, save, save_apart
from support import census, tree

from wallslice_addon import api

PILLARED = ["111111", "100001", "101001", "100001", "111111"]


def hall(*things, rows=ROOM, **others):
    return project(**others, Hall=[entities(*things), grid(rows)])


def status(level):
    from wallslice_addon.blender.levels import sources

    return sources.status_of(level)


def hang_on(bpy, marker):
    child = bpy.data.objects.new("child", None)
    bpy.context.scene.collection.objects.link(child)
    child.parent, marker.rotation_euler.z = marker, 1
    return child


def cell_of(marker):
    return (marker.location.x - 0.5, -marker.location.y - 0.5) if not marker.hide_viewport else None


def test_a_level_chosen_by_name_follows_that_name(blender):
    document = hall(Cave=[grid(["11"])])
    blender.ops.wallslice.import_map(filepath=str(save(document)), level_name="Hall")
    (level,) = api.levels()
    assert level.name == "world_Hall"
    blender.ops.wallslice.import_map(filepath="world.ldtk", level=2)
    assert api.levels() == [level] == [api.import_map("world.ldtk", level="hall").level]
    save(project(Hall=[grid(PILLARED)], Cave=[grid(["11"])]))
    tick()
    assert kinds(level.map) == drawn(PILLARED)
    save(project(Lobby=[grid(ROOM)]))
    tick()
    assert "there are Lobby" in status(level) and kinds(level.map) == drawn(PILLARED)


def test_follows_a_levels_own_file_and_the_legend_after_the_project_is_moved(blender):
    api.import_map(save_apart(hall(), "game/maps/world.ldtk"))
    blender.ops.wm.save_as_mainfile(filepath=str(Path("game/scene.blend").absolute()))
    shutil.copytree("game", "moved")
    artist.open_file("moved/scene.blend")
    (level,), own = api.levels(), "moved/maps/world/Hall.ldtkl"
    whole = json.dumps(hall(rows=PILLARED)["levels"][0]).encode()
    save(whole[:100], own)
    tick()
    assert "Hall.ldtkl" in status(level) and kinds(level.map) == drawn(ROOM)
    Path(own).unlink()
    tick()
    assert "cannot be read" in status(level)
    save(whole, own)
    tick()
    assert (kinds(level.map), status(level)) == (drawn(PILLARED), "")
    save(b'[legend]\nwalls = {kind = "wall", tint = "#FF0000"}', "moved/maps/world.legend.toml")
    tick()
    assert level.map.tile_at(0, 0).tint == "#FF0000"


def test_a_levels_file_may_be_written_after_the_project_that_names_it(blender):
    level = api.import_map(save(hall())).level
    save_apart(hall(rows=PILLARED))
    late = Path("world/Hall.ldtkl").rename("late")
    tick()
    tick()
    assert "cannot be read" in status(level)
    late.rename("world/Hall.ldtkl")
    tick()
    assert (kinds(level.map), status(level)) == (drawn(PILLARED), "")


def test_markers_stay_themselves_when_entities_are_added_moved_renamed_and_brought_back(blender):
    red, blue, coin = {"iid": "r", "name": "red"}, {"iid": "b", "name": "blue"}, entity("Coin", 4, 3)
    level = api.import_map(save(hall(entity("Mob", 1, 1, **red), entity("Mob", 2, 1, **blue), coin))).level
    child = hang_on(blender, blender.data.objects["red"])
    marker = child.parent
    for things, cell, name in (
        ([entity("Mob", 3, 2, name="rat"), entity("Mob", 2, 1, **red), entity("Mob", 1, 1, **blue)], (2, 1), "red"),
        ([entity("Mob", 4, 1, iid="r", name="boss"), coin], (4, 1), "boss"),
        ([coin], None, "boss"),
        ([entity("Mob", 1, 1, name="bat"), entity("Mob", 4, 1, name="bee")], None, "boss"),
        ([entity("Mob", 1, 3, iid="r", name="boss"), entity("Mob", 4, 1, name="bee")], (1, 3), "boss"),
    ):
        save(hall(*things))
        tick()
        assert (child.parent, cell_of(marker), marker.name, marker.rotation_euler.z) == (marker, cell, name, 1)
    api.import_map(save(hall(entity("Mob", 1, 1, name="boar"), entity("Mob", 2, 2, iid="r", name="boss"))))
    assert (cell_of(marker), status(level)) == ((2, 2), "")


def test_a_plain_entity_keeps_its_marker_when_it_is_given_a_name(blender):
    api.import_map(save(hall(entity("Coin", 1, 1, "a"), entity("Coin", 4, 3, "b"))))
    marker = hang_on(blender, blender.data.objects["Coin_1_1"]).parent
    for first, cell in ((entity("Coin", 2, 1, "a", name="lucky"), (2, 1)), (entity("Coin", 2, 2, "a"), (2, 2))):
        save(hall(first, entity("Coin", 4, 3, "b")))
        tick()
        assert cell_of(marker) == cell


def test_the_level_stays_in_place_when_its_map_grows_to_the_north_west(blender):
    level = api.import_map(save(hall(entity("Mob", 3, 1, "m", hp=1), rows=PILLARED))).level
    marker = blender.data.objects["Mob"]
    grown = hall(entity("Mob", 5, 2, "m", hp=1), rows=["1" * 9, *(f"10{row}1" for row in PILLARED)])
    save(grown)
    tick()
    assert (level.map.origin, cell_of(marker), level.map.tile_at(2, 2).kind) == ((-2, -1), (3, 1), "wall")
    api.import_map("world.ldtk")
    api.reload(level)
    assert level.map.origin == (-2, -1) and not level.is_painted
    save(hall(entity("Mob", 3, 1, "m", hp=1), rows=PILLARED))
    tick()
    assert (level.map.origin, cell_of(marker)) == ((0, 0), (3, 1))


def test_an_image_is_followed(blender):
    picture(PILLARED).save("map.png")
    blender.ops.wallslice.import_map(filepath="map.png")
    (level,), images = api.levels(), census()["images"]
    rows = [f"10{row}" for row in PILLARED]
    picture(rows, scale=3).save("next.png")
    save(Path("next.png").read_bytes()[:-20], "map.png")
    tick()
    assert "cut short" in status(level)
    save(Path("next.png").read_bytes(), "map.png")
    tick()
    assert (kinds(level.map), level.map.origin, census()["images"]) == (drawn(rows), (-2, 0), images)


def test_painting_is_kept_and_a_change_to_another_level_is_no_conflict(blender):
    level = api.import_map(save(hall(entity("Mob", 4, 3), Cave=[grid(["1"])])), level="Hall").level
    api.paint(level, "walls", [(1, 1)])
    save(hall(entity("Mob", 4, 3), Cave=[grid(["11"])]))
    tick()
    assert (status(level), level.is_painted) == ("", True)
    save(hall(rows=PILLARED))
    tick()
    assert (status(level), kinds(level.map)[1:3]) == ("conflict", ["##...#", "#....#"])


def test_saving_and_editing_as_text_keep_the_ids_and_leave_the_editors_files(blender):
    save(b'[legend]\nwalls = {kind = "wall", tint = "#FF0000"}', "world.legend.toml")
    level = api.import_map(save(hall(entity("Mob", 1, 1, hp=3), entity("Door", 0, 2)), "world.json")).level
    tile_map, before = level.map, tree(".")
    for output in ("world.json", "world.txt"):
        with pytest.raises(api.WallSliceError, match="overwrite"):
            api.save_map(level, output)
    assert tree(".") == before
    for output in ("copy.txt", "copy.json"):
        api.save_map(level, output)
        assert api.check(output).file.map == tile_map
    text = api.edit_as_text(level)
    text.from_string(text.as_string().replace("#....#", "#.#..#"))
    tick()
    assert (level.map.tile_at(2, 3).id, level.map.tile_at(1, 1)) == ("walls", tile_map.tile_at(1, 1))


def test_a_save_while_the_level_is_being_built_is_not_missed(blender):
    path = save(hall())

    def save_again(*_):
        if blender.data.objects:
            sys.setprofile(None)
            path.write_text(json.dumps(hall(rows=PILLARED)))
            os.utime(path, ns=(time.time_ns(),) * 2)

    sys.setprofile(save_again)  # as soon as the first object is there
    try:
        level = api.import_map(path).level
    finally:
        sys.setprofile(None)
    assert kinds(level.map) == drawn(ROOM)
    tick()
    assert kinds(level.map) == drawn(PILLARED)


def test_a_tiled_map_follows_its_tileset_and_its_template(blender):
    def rewrite(members, name):
        save(tiled_maps.save(members, f"draft{Path(name).suffix}").read_bytes(), name)
        tick()

    def template(name):
        return {"type": "template", "object": {"name": name, "type": "Mob", "point": True}}

    rewrite(tiled_maps.tileset({"id": 0, "type": "wall"}), "sets/set.tsx")
    rewrite(template("rat"), "sets/mob.tj")
    ground = tiled_maps.layer("Main", ["#####", "#,,.#", "#...#", "#####"], {"#": 1, ",": 2, ".": 3})
    things = tiled_maps.objects("Things", {"template": "sets/mob.tj", "x": 24, "y": 40})
    rewrite(tiled_maps.document(ground, things, tilesets=[{"firstgid": 1, "source": "sets/set.tsx"}]), "map.tmx")
    blender.ops.wallslice.import_map(filepath="map.tmx")
    (level,), marker = api.levels(), hang_on(blender, blender.data.objects["rat"]).parent
    rewrite(tiled_maps.tileset({"id": 0, "type": "wall"}, {"id": 1, "type": "wall"}), "sets/set.tsx")
    assert kinds(level.map)[1:3] == ["###.#", "#@..#"]
    rewrite(template("bat"), "sets/mob.tj")
    assert (marker.name, cell_of(marker), status(level)) == ("bat", (1, 2), "")


def test_an_infinite_map_is_where_its_file_says(blender):
    def infinite(row):
        piece = {"x": 0, "y": 0, "width": 16, "height": 1, "data": [int(each == "#") for each in row.ljust(16)]}
        return tiled_maps.document({"type": "tilelayer", "name": "Walls", "chunks": [piece]}, infinite=True)

    level = api.import_map(save(infinite("#.##"), "map.tmj")).level
    save(infinite("#....#.##"), "map.tmj")
    tick()
    assert level.region == (0, 0, 9, 1)


@pytest.mark.parametrize("first", [[], [entity("Mob", 1, 1, "a", hp=9)]], ids=["deleted", "changed"])
def test_of_two_entities_that_are_alike_the_second_keeps_its_marker(blender, first):
    second = entity("Mob", 4, 3, "b", hp=1)
    api.import_map(save(hall(entity("Mob", 1, 1, "a", hp=1), second)))
    marker = hang_on(blender, blender.data.objects["Mob_4_3"]).parent
    save(hall(*first, second))
    tick()
    assert cell_of(marker) == (4, 3)
