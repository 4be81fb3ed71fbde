import json
import sys
from pathlib import Path

import numpy as np
import oracle
import pytest
import shapely
import trimesh
from artist import rewrite, tick
from support import ROOMS, TOUR, assert_is_level, census, noise, pixels, run, scene_triangles, write_map, z_up

from wallslice_addon import api
from wallslice_addon.core.color import colorize


def imported(rows, name="map.json", **more):
    return api.import_map(write_map(rows, name, **more)).level


@pytest.mark.parametrize("rows", [TOUR, ROOMS, noise(16, 12, glyphs="##.. ")])
def test_walls_are_turned_right_and_the_floor_has_no_hole_or_double(blender, rows):
    blender.ops.wallslice.import_map(filepath=str(write_map(rows)))
    assert_is_level(scene_triangles(), rows)


def test_rays_find_walls_and_floor_and_a_disc_passes_every_diagonal(blender):
    rows = noise(12, 12)
    imported(rows)
    scene, graph = blender.context.scene, blender.context.evaluated_depsgraph_get()
    walls = oracle.walls_from_above(rows)
    for x, y in np.random.default_rng(1).uniform(0.5, 11.5, (400, 2)) * (1, -1):
        hit, place, *_ = scene.ray_cast(graph, (x, y, 5), (0, 0, -1))
        assert hit and place.z == pytest.approx(float(walls.contains(shapely.Point(x, y))), abs=1e-4)
    for (col, row), (to_col, _) in oracle.diagonal_passages(rows):
        along = np.array([to_col - col, -1, 0]) / 2**0.5
        for radius, passes in ((0.4 / 2**0.5 - 0.002, True), (0.4 / 2**0.5 + 0.002, False)):
            for side in (-1, 1):
                start = np.array([col + 0.5, -row - 0.5, 0.3]) + side * radius * np.array([along[1], -along[0], 0])
                assert scene.ray_cast(graph, start, along, distance=2**0.5)[0] != passes


def test_importing_again_replaces_in_place_and_leaves_nothing(blender):
    colored = {"%": {"kind": "wall", "color": [10, 50, 0, 0], "overlay": "ore"}}
    level = imported(TOUR)
    before = census()
    imported(["#%+@", "%..."], legend=colored)
    imported(TOUR)
    level.rebuild()
    assert census() == before
    assert not [name for names in before.values() for name in names if ".00" in name]
    assert not [
        block for kind in ("meshes", "materials", "images") for block in getattr(blender.data, kind) if not block.users
    ]


def test_a_bad_map_leaves_the_scene_as_it_was(blender):
    imported(TOUR)
    before = census()
    legend = {"#": {"kind": "wall", "group": "g"}, "%": {"kind": "wall", "group": "g", "style": "rock"}}
    with pytest.raises(RuntimeError, match="would not line up"):
        blender.ops.wallslice.import_map(filepath=str(write_map(["#%"], legend=legend)))
    assert census() == before
    assert_is_level(scene_triangles(), TOUR)


def test_painting_with_no_glyph_is_refused(blender):
    level = api.new_level(is_board=True).level
    before = level.map
    with pytest.raises(api.WallSliceError, match="a glyph is one printable character"):
        api.paint(level, "", [(2, 2)])
    assert level.map == before


def test_the_level_does_not_depend_on_the_order_of_painting(blender):
    level = imported(["." * 8] * 8)
    target = noise(8, 8)
    walls = oracle.cells(target, "#")
    for index in np.random.default_rng(2).permutation(len(walls)):
        api.paint(level, "#", [walls[index]])
    assert_is_level(scene_triangles(), target)


def test_what_the_artist_adds_or_edits_survives_rebuilds(blender):
    level = imported(["#.@", "..."])
    parents = [level.root, blender.data.objects["map corner"], blender.data.objects["marker commercial at"]]
    props = [blender.data.objects.new("prop", None) for _ in parents]
    for prop, parent in zip(props, parents):
        blender.context.scene.collection.objects.link(prop)
        prop.parent, prop.location = parent, (1, 2, 3)
    blender.context.view_layer.update()
    places = [prop.matrix_world.translation.copy() for prop in props]
    blender.data.meshes["map floor"].vertices[0].co.z = -1
    imported(["...", ".##"])
    blender.context.view_layer.update()
    assert [prop.matrix_world.translation for prop in props] == places
    assert blender.data.meshes["map floor (edited)"].vertices[0].co.z == -1
    assert_is_level(scene_triangles(), ["...", ".##"])


def test_a_prop_on_a_wall_stays_put_when_other_walls_change(blender):
    imported(["....", "..#.", "...."])
    prop = blender.data.objects.new("torch", None)
    blender.context.scene.collection.objects.link(prop)
    prop.parent = blender.data.objects["map pillar"]
    blender.context.view_layer.update()
    place = prop.matrix_world.translation.copy()
    imported(["....", "#.#.", "...."])
    blender.context.view_layer.update()
    assert prop.matrix_world.translation == place


def test_markers_are_named_empties_or_instances(blender):
    blender.ops.mesh.primitive_monkey_add()
    blender.data.collections.new("Chest")
    entries = {
        "@": {"name": "spawn"},
        "m": {"name": "ape", "object": "Suzanne"},
        "c": {"name": "loot", "object": "Chest"},
    }
    imported(["@mcc"], legend={glyph: entry | {"kind": "marker"} for glyph, entry in entries.items()})
    objects = blender.data.objects
    assert (objects["spawn"].type, objects["spawn"].location[:]) == ("EMPTY", (0.5, -0.5, 0))
    assert objects["ape"].data == objects["Suzanne"].data
    assert objects["loot_3_0"].instance_collection.name == "Chest"


def test_thousands_of_markers_do_not_become_objects(blender):
    imported(["@" * 60] * 60)
    assert len(blender.data.objects) < 12
    assert len(blender.data.meshes["map marker @"].vertices) == 3600


def test_a_tiles_colour_uses_the_formula_of_the_sprites(blender):
    color = [140, 60, 20, 10]
    api.render(write_map(["#"], legend={"#": {"kind": "wall", "color": color}}), "a.png", layout="edge16", view="top")
    assert pixels("a.png")[8, 8].tolist() == colorize(np.array([0xB4, 0xB9, 0xCC, 255], np.uint8), color).tolist()


def test_the_sidebar_edits_the_legend_and_rules(blender):
    from wallslice_addon.ui import state

    level = imported(TOUR)
    settings = level.root.wallslice
    settings.tile.colorize, settings.tile.color_h, settings.tile.glyph = True, 90, "W"
    assert (level.map.tile_at(0, 0).color, level.map.rows()[0][:2]) == ((90, 30, 0, 0), "WW")
    settings.tile.glyph = "."
    assert "already in the legend" in state.refusal
    blender.ops.wallslice.add_tile(kind="floor")
    assert settings.brush == ","
    blender.ops.wallslice.remove_tile()
    settings.floor, settings.slice_room_corners = False, True
    assert_is_level(scene_triangles(), TOUR, floor=False, slice_room_corners=True)


def test_convert_to_objects(blender):
    imported(TOUR)
    blender.ops.wallslice.make_objects()
    walls = [each for each in blender.context.scene.objects if each.type == "MESH" and "floor" not in each.name]
    assert (len(walls), len({wall.data for wall in walls})) == (len(oracle.cells(TOUR, "#")), 4)
    assert_is_level(scene_triangles(), TOUR)


def test_follows_its_file_and_keeps_the_last_good_map(blender):
    from wallslice_addon.blender.levels import sources

    path = Path("map.txt")
    path.write_text("###\n#.#\n###")
    level = api.import_map(path).level
    rewrite(path, TOUR)
    tick()
    assert_is_level(scene_triangles(), TOUR)
    rewrite(path, ["###", "#\t#", "###"])
    tick()
    assert "line 2, column 2" in sources.status_of(level)
    assert_is_level(scene_triangles(), TOUR)
    rewrite(path, ["#.#"])
    tick()
    assert (level.map.rows(), sources.status_of(level)) == (["#.#"], "")


def test_when_file_and_painting_both_change_neither_is_lost(blender):
    from wallslice_addon.blender.levels import sources

    path = Path("map.txt")
    path.write_text("#..")
    level = api.import_map(path).level
    api.paint(level, "#", [(1, 0)])
    rewrite(path, ["#.."])
    tick()
    assert sources.status_of(level) == ""  # saving it unchanged is no conflict
    rewrite(path, ["..#"])
    tick()
    assert (level.map.rows(), path.read_text(), sources.status_of(level)) == (["##."], "..#", sources.CONFLICT)
    blender.ops.wallslice.reload()
    assert level.map.rows() == ["..#"]
    assert json.loads(blender.data.texts["map painted"].as_string())["tiles"] == ["##."]


def test_follows_a_text_block_and_keeps_its_legend(blender):
    level = api.import_map("sample:dungeon").level
    blender.ops.wallslice.edit_as_text()
    blender.data.texts["dungeon map"].from_string("#+%\n#,#")
    tick()
    assert [level.map.tile_at(col, 0).label for col in range(3)] == ["stone", "door", "column"]


def test_save_map_operator(blender):
    level = api.import_map("sample:dungeon").level
    blender.ops.wallslice.save_map(filepath="saved.txt")
    assert api.check("saved.txt").file.map == level.map


def test_renaming_duplicating_and_deleting_never_raise(blender):
    level = imported(TOUR)
    level.root.name, level.kits[""].collection.name = "Renamed", "Also renamed"
    for linked in (False, True):
        for each in blender.context.scene.objects:
            each.select_set(each == level.root or each in level.root.children_recursive)
        blender.context.view_layer.objects.active = level.root
        blender.ops.object.duplicate(linked=linked)
        copy = type(level)(blender.context.object)
        copy.root.location.z = 20
        api.paint(copy, "#", [(0, 0), (9, 9)], "rectangle")
        assert_is_level(scene_triangles(), TOUR)
        blender.data.batch_remove([copy.root, *copy.root.children_recursive])
    blender.data.objects.remove(level.kits[""].pieces()["end"][0])
    level.rebuild()
    blender.data.collections.remove(level.kits[""].collection)
    blender.data.batch_remove(level.root.children_recursive[:3])
    tick()
    blender.ops.wallslice.rebuild()
    assert_is_level(scene_triangles(), TOUR)
    blender.data.objects.remove(level.root)
    tick()
    assert not blender.ops.wallslice.rebuild.poll()


@pytest.mark.slow
def test_many_rebuilds_and_bakes_leak_no_data(blender):
    level = api.import_map("sample:dungeon").level
    before = census()
    for step in range(8):
        level.kits[""].collection.wallslice.side_color = (step / 100, 0.5, 0.5)
        api.bake("sheet", level, tile_px=4)
    assert census() == before


def test_a_saved_file_renders_whole_without_the_add_on(blender):
    api.build("sample:tour", "level.blend", style="brick")
    script = """if True:
        import bpy
        bpy.ops.wm.open_mainfile(filepath="level.blend")
        scene = bpy.context.scene
        scene.render.filepath, scene.render.resolution_percentage = "//farm.png", 10
        bpy.ops.render.render(write_still=True)
    """
    assert run([sys.executable, "-c", script]).returncode == 0
    api.render("sample:tour", "ours.png", style="brick", resolution=128)
    farm, ours = pixels("farm.png"), pixels("ours.png")
    assert np.abs(farm[farm[..., 3] == 255].mean(0) - ours[ours[..., 3] == 255].mean(0)).max() < 3
    assert (farm[..., 3] > 0).mean() == pytest.approx((ours[..., 3] > 0).mean(), abs=0.02)


def test_blenders_own_gltf_export_gives_the_level_and_nothing_else(blender):
    blender.ops.wallslice.build_kit()
    imported(TOUR)
    shown = len(scene_triangles())
    blender.ops.export_scene.gltf(filepath="level.glb")
    triangles = z_up(trimesh.load("level.glb").to_mesh())
    assert len(triangles) == shown
    assert_is_level(triangles, TOUR)


@pytest.mark.parametrize("suffix", ["fbx", "obj", "usdc"])
def test_blenders_other_exporters_lose_no_wall_and_show_nothing_stray(blender, suffix):
    imported(TOUR)
    ops, shown = blender.ops, scene_triangles()
    write, read = {
        "fbx": (ops.export_scene.fbx, ops.import_scene.fbx),
        "obj": (ops.wm.obj_export, ops.wm.obj_import),
        "usdc": (ops.wm.usd_export, ops.wm.usd_import),
    }[suffix]
    write(filepath=str(Path(f"level.{suffix}").absolute()))
    ops.wm.read_homefile(use_empty=True)
    read(filepath=str(Path(f"level.{suffix}").absolute()))
    triangles = scene_triangles()
    assert_is_level(triangles, TOUR)
    extra = triangles[(np.abs(triangles[..., 2] - 0.5) < 0.1).all(1)]
    assert len(triangles) - len(extra) == len(shown)
    assert oracle.walls_from_above(TOUR).contains(shapely.points(extra.reshape(-1, 3)[:, :2])).all()


def test_applying_the_roots_scale_or_deleting_a_part_does_no_harm(blender):
    level = imported(TOUR)
    before = census()
    level.root.scale = (2, 2, 2)
    level.root.select_set(True)
    blender.context.view_layer.objects.active = level.root
    blender.ops.object.transform_apply()
    blender.data.batch_remove([blender.data.objects["map solid"], blender.data.meshes["map solid"]])
    level.rebuild()
    assert_is_level(scene_triangles() / 2, TOUR)
    assert census() == before
