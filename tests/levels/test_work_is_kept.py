"""Blender's own tools, and ours, never cost an artist the map, a kit, a material or an object."""

import json
import shutil
from pathlib import Path

import artist
import numpy as np
import pytest
from awkward import new_material
from seen import assert_shows_the_scene, is_same_shape, scene_faces
from support import ROOT, TOUR, assert_is_level, census, scene_triangles, write_map

from wallslice_addon import api

pytestmark = pytest.mark.usefixtures("blender")
ROOM = ["##+##", "#@..#", "#.#.#", "#...#", "#####"]
RED = {"#": {"kind": "wall", "tint": "#FF8080"}}


def imported(rows=ROOM, **more):
    return api.import_map(write_map(rows, **more)).level


def the_level():
    (level,) = api.levels()
    return level


def dent(kit):
    kit.pieces()["pillar"][0].data.vertices[0].co.z = 0.125


def is_dented(kit):
    return kit.pieces()["pillar"][0].data.vertices[0].co.z == 0.125


def test_make_instances_real(blender):
    level = imported(TOUR)
    artist.select(*level.root.children)
    blender.ops.object.duplicates_make_real()
    real = [each for each in blender.context.scene.objects if not each.parent and each != level.root]
    artist.tick()
    api.build(level, "level.glb")
    assert len(real) == 68 and not any(each.is_instancer for each in blender.data.objects)
    blender.ops.wallslice.rebuild()
    api.change_style(level.kits[""], taper=0.1)
    api.change_style(level.kits[""], taper=0)
    assert all(each.users_collection and each.data.polygons for each in real)
    blender.data.batch_remove(real)
    assert_is_level(scene_triangles(), TOUR)


def test_an_unparented_copy_of_a_piece_is_the_artists(blender):
    level = imported()
    copy = artist.duplicate(blender.data.objects["map pillar piece"])
    blender.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    artist.tick()
    api.erase(level, [(2, 2)])
    assert copy.users_collection and copy.data.polygons and not copy.hide_render


def test_x_on_the_empty_alone_leaves_a_level(blender):
    level = imported(TOUR)
    level.root.location.z = 3
    artist.delete(level.root)
    artist.tick()
    artist.reopen()
    assert_is_level(scene_triangles() - (0, 0, 3), TOUR)
    assert [row.rstrip() for row in the_level().map.rows()] == TOUR
    blender.ops.wallslice.rebuild()
    assert "map" in blender.context.scene.objects
    assert_is_level(scene_triangles() - (0, 0, 3), TOUR)


@pytest.mark.parametrize("how", ["X on all", "Delete Level", "Shift+X", "its collection"])
def test_a_deleted_level_leaves_its_kit_its_painted_map_and_the_props(blender, how):
    level = imported()
    dent(level.kits[""])
    api.paint(level, "#", [(3, 3)])
    rows, prop = level.map.rows(), artist.add_cube("crate", location=(1, 2, 3))
    prop.parent = level.root
    family = [each for each in (level.root, *level.root.children_recursive) if each != prop]
    if how == "X on all":
        artist.delete(*family)
    elif how == "Delete Level":
        blender.ops.wallslice.delete_level()
    elif how == "Shift+X":
        artist.select(*family)
        blender.ops.object.delete(use_global=True)
    else:
        blender.data.collections.remove(blender.data.collections["map"])
    artist.reopen()
    assert api.levels() == [] and blender.context.scene.objects.keys() == ["crate"]
    assert blender.data.objects["crate"].matrix_world.translation[:] == (1, 2, 3)
    assert json.loads(blender.data.texts["map painted"].as_string())["tiles"] == rows
    again = api.import_map("map.json").level
    assert is_dented(again.kits[""]) and again.name == "map"


def test_deleting_an_untouched_level_leaves_only_its_kit(blender):
    api.build_kit()
    before = census()
    api.delete_level(imported(legend=RED))
    assert census() == before


@pytest.mark.parametrize("with_parts", [False, True])
@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_is_a_level_of_its_own_at_once(blender, with_parts, linked):
    level = imported(legend=RED)
    blender.data.objects["marker commercial at"]["health"] = 3
    shown = scene_faces(level)[0]
    root = artist.duplicate(level.root, *(level.root.children_recursive if with_parts else ()), linked=linked)
    (copy,) = [each for each in api.levels() if each.root == root]
    root.location.z = 10
    assert is_same_shape(scene_faces(copy)[0], shown)
    api.paint(copy, "#", [(3, 3), (-1, 0)])
    api.change_tile(copy, "#", tint="#00FF00")
    assert np.array_equal(scene_faces(level)[0], shown) and level.map.rows() == ROOM
    assert [each["health"] for each in root.children if each.type == "EMPTY"] == [3]
    api.change_style(level.kits[""], slice=0.2)
    for each in (level, copy):
        assert_shows_the_scene(each)
        assert each.set_aside == []


def test_a_material_on_the_pieces_outlasts_a_taper(blender):
    level = imported()
    kit, marble = level.kits[""], new_material("Marble")
    for (piece,) in kit.pieces().values():
        piece.data.materials[1] = marble
    api.change_style(kit, slice=0.2, taper=0.01)
    assert "Marble" in scene_faces(level)[1]
    artist.reopen()
    api.change_style(the_level().kits[""], taper=0, slice=0.25)
    assert "Marble" in scene_faces(the_level())[1] and "blocks side" not in scene_faces(the_level())[1]
    assert 2.25 in scene_faces(the_level())[0][..., 0].round(3)


@pytest.mark.parametrize("edit", ["modifier", "vertex group", "property"])
def test_what_was_added_to_a_piece_outlasts_any_setting(blender, edit):
    level = imported()
    kit = level.kits[""]
    piece = kit.pieces()["pillar"][0]
    if edit == "modifier":
        piece.modifiers.new("Bevel", "BEVEL")
    elif edit == "property":
        piece["cost"] = 3
    else:
        piece.vertex_groups.new(name="Top").add([0], 0.5, "REPLACE")
    for change in ({"door_color": "#102030"}, {"height": 2}, {"taper": 0.1}, {"taper": 0}):
        api.change_style(kit, **change)
    assert kit.pieces()["pillar"] == [piece]
    assert piece.modifiers or "cost" in piece or piece.vertex_groups["Top"].weight(0) == 0.5


def changes(blender, level):
    api.change_style(level.kits[""], door_color="#102030")
    api.paint(level, "#", [(3, 3)])
    api.change_rules(level, floor=False)
    api.change_rules(level, floor=True)
    api.change_style(level.kits[""], height=2)
    blender.ops.wallslice.use_style(style="brick")


def test_the_floors_modifiers_and_material_outlast_any_change(blender):
    level, floor = imported(), blender.data.objects["map floor"]
    floor.modifiers.new("Solidify", "SOLIDIFY")
    floor.data.materials[0] = new_material("Carpet")
    changes(blender, level)
    artist.reopen()
    assert set(the_level().set_aside) == {"map floor", "Carpet"}  # the floor of brick is modelled
    api.change_style(the_level().kits[""], detail="plain")
    assert blender.data.objects["map floor"].modifiers and "Carpet" in scene_faces(the_level())[1]
    assert_shows_the_scene(the_level())


def test_a_floor_with_a_vertex_group_is_set_aside_and_named(blender):
    level = imported()
    blender.data.objects["map floor"].vertex_groups.new(name="Moss").add([0], 0.5, "REPLACE")
    assert api.change_style(level.kits[""], door_color="#102030") == ()
    (note,) = api.paint(level, "#", [(3, 3)])
    assert "map floor (edited)" in note and level.set_aside == ["map floor (edited)"]
    assert blender.data.objects["map floor (edited)"].vertex_groups["Moss"].weight(0) == 0.5
    assert api.paint(level, "#", [(3, 1)]) == ()
    blender.ops.wallslice.dismiss_notes()
    assert level.set_aside == []


def test_an_edited_door_outlasts_any_change(blender):
    level, kit = imported(), the_level().kits[""]
    blender.data.objects["map door piece"].data.vertices[0].co.z = 5
    changes(blender, level)
    artist.reopen()  # the kit is no longer in use
    blender.ops.wallslice.use_style(style="blocks")
    assert scene_faces(the_level())[0][..., 2].max() == pytest.approx(10) and kit != the_level().kits[""]


def test_an_edited_tinted_piece_is_set_aside_when_the_kit_changes(blender):
    level = imported(legend=RED)
    blender.data.objects["map pillar piece"].data.vertices[0].co.z = 5
    assert api.paint(level, "#", [(3, 1)]) == ()
    (note,) = api.change_style(level.kits[""], slice=0.1)
    assert blender.data.objects[note.split('"')[1]].data.vertices[0].co.z == 5
    assert_shows_the_scene(level)


@pytest.mark.parametrize("edit", ["node", "pixels"])
def test_an_edited_tinted_material_is_honoured_and_then_set_aside(blender, edit):
    level, top = imported(legend=RED), blender.data.materials["blocks top FF8080"]
    sofa = top.copy()
    sofa.name, sofa.use_fake_user = "A sofa", True
    if edit == "node":
        top.node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 1
    else:
        top.node_tree.nodes["Image Texture"].image.pixels[0] = 0.5
    api.paint(level, "#", [(3, 3)])
    assert top.name in scene_faces(level)[1] and "A sofa" not in scene_faces(level)[1]
    assert_shows_the_scene(level)
    (note,) = api.change_tile(level, "#", tint="#00FF00")
    assert top.name in note and top.use_fake_user and top.node_tree.nodes["Image Texture"].image
    assert sofa.name == "A sofa" and "blocks side FF8080" not in blender.data.materials


def test_a_tinted_material_that_the_artist_uses_elsewhere_stays(blender):
    level, sofa = imported(legend=RED), artist.add_cube("sofa")
    sofa.data.materials.append(blender.data.materials["blocks top FF8080"])
    assert api.change_tile(level, "#", tint="#00FF00") == ()
    assert sofa.data.materials[0].node_tree.nodes["Image Texture"].image.size[0]


def test_a_replaced_kit_is_saved(blender):
    dent(imported().kits[""])
    blender.ops.wallslice.use_style(style="brick")
    api.delete_level(the_level())
    artist.reopen()
    assert is_dented(api.import_map("map.json").level.kits[""])


def test_resetting_a_kit_keeps_the_artists_meshes_as_spares(blender):
    level = imported(TOUR)
    dent(level.kits[""])
    (note,) = api.reset_kit(level.kits[""])
    assert_is_level(scene_triangles(), TOUR)
    assert blender.data.objects[note.split('"')[1]].data.vertices[0].co.z == 0.125


@pytest.fixture
def project(blender):
    """Imported before its first save, with a style file whose kit has been edited."""
    Path("a/maps").mkdir(parents=True)
    Path("a/moss.toml").write_text('base = "brick"\ndetail = "plain"')
    level = imported(name="a/maps/map.json", legend={"#": {"kind": "wall", "style": "../moss.toml"}})
    dent(level.kits[level.tiles[0].style])
    artist.save("a/work.blend")


def retype(path, row):
    artist.rewrite(path, Path(path).read_text().replace("#...#", row))
    artist.tick()


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_project_can_be_moved_or_copied(project, carry):
    carry("a", "elsewhere/b")
    artist.open_file("elsewhere/b/work.blend")
    retype("elsewhere/b/maps/map.json", "##..#")
    level = the_level()
    assert level.map.rows()[3] == "##..#" and is_dented(level.kits[level.tiles[0].style])
    assert api.import_map("elsewhere/b/maps/map.json").level == level


@pytest.mark.parametrize("how", ["Save As", "Save Copy", "Append"])
def test_another_map_of_the_same_name_is_not_taken(blender, project, how):
    Path("b/maps").mkdir(parents=True)
    write_map(["#"], "b/maps/map.json")
    if how == "Append":
        artist.append("a/work.blend", "Collection", "map")
    blender.ops.wm.save_as_mainfile(filepath=str(Path("b/work.blend").absolute()), copy=how == "Save Copy")
    for row in ("##..#", None):
        retype("a/maps/map.json", row) if row else artist.open_file("b/work.blend")
        artist.tick()
        assert the_level().map.rows()[3] == "##..#"


@pytest.mark.parametrize("kind", ["Collection", "Object"])
def test_an_appended_level_is_whole_and_its_kit_is_not_on_display(blender, kind):
    dent(imported(TOUR, legend=RED).kits[""])
    shown = len(scene_triangles())
    artist.save("old/work.blend")
    artist.append("old/work.blend", kind, "map")
    assert len(scene_triangles()) == shown
    api.change_style(the_level().kits[""], height=2)
    assert is_dented(the_level().kits[""]) and the_level().set_aside == []
    assert_shows_the_scene(the_level())


@pytest.mark.parametrize("file", ["old/work.blend", ROOT / "tests/stored/1/level.blend"], ids=["today", "format 1"])
def test_a_linked_level_is_exported_and_never_changed(blender, file):
    from wallslice_addon.blender.levels.level import Level

    imported(name="level.json", legend=RED)
    artist.save("old/work.blend")
    artist.append(file, "Collection", "level", link=True)
    level = Level(blender.data.objects["level"])
    artist.tick()
    before = census()
    assert_shows_the_scene(level)
    with pytest.raises(api.WallSliceError, match="linked from another file"):
        api.paint(level, "#", [(1, 1)])
    assert census() == before
    assert imported(name="other.json").kits[""].collection.library is None


def test_a_level_from_a_later_version_blocks_no_other(blender):
    later = imported(style="brick")
    later.kits[""].collection["wallslice_kit"]["format"] = later.root["wallslice_level"]["format"] = 99
    level = api.import_map(write_map(TOUR, "other.json")).level
    api.change_style(level.kits[""], slice=0.2)
    artist.tick()
    artist.reopen()
    assert blender.data.objects["map"]["wallslice_level"]["format"] == 99 and the_level().name == "other"
    with pytest.raises(api.WallSliceError, match="update WallSlice"):
        api.paint(type(level)(blender.data.objects["map"]), "#", [(0, 0)])


def test_the_timer_removes_nothing(blender):
    level = imported(legend=RED)
    blender.data.objects.remove(blender.data.objects["map solid"])
    blender.data.objects.remove(level.root)
    before = set(blender.data.objects.keys())
    artist.tick()
    assert set(blender.data.objects.keys()) == before and "map painted" in blender.data.texts
