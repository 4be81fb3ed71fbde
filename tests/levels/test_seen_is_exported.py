"""The viewport, `render` and every file show the same level in the same place."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import artist
import numpy as np
import pytest
import trimesh
from awkward import awkward_block, new_material
from model_readers import validate
from PIL import Image
from seen import assert_shows_the_scene, exported_nodes, file_faces, gltf_json, is_same_shape, scene_faces
from support import TOUR, assert_is_level, assert_same_picture, pixels, scene_triangles, write_map

from wallslice_addon import api

pytestmark = pytest.mark.usefixtures("blender")
ROOM = ["##+##", "#@..#", "#.#.#", "#...#", "#####"]
SPAWN = {"@": {"kind": "marker", "name": "spawn"}}
RED = {"#": {"kind": "wall", "tint": "#FF8080"}, "+": {"kind": "door", "tint": "#FF8080"}}


def room(**legend):
    return api.import_map(write_map(ROOM, legend=SPAWN | legend)).level


@pytest.fixture
def grown():
    """By two columns to the west and a row to the north."""
    level = room()
    api.paint(level, "#", [(-2, -1)])
    level.root.location, level.root.rotation_euler.z = (5, 6, 7), 1
    return level


@pytest.mark.parametrize("options", [{}, {"chunk": 2}, {"instances": True}], ids=str)
def test_the_root_is_the_origin_of_a_model(grown, options):
    assert_shows_the_scene(grown, **options)
    assert trimesh.load("seen.glb").bounds.round(4).tolist() == [[-2, 0, -1], [5, 1, 5]]
    assert exported_nodes(grown)["spawn"]["translation"] == [1.5, 0, 1.5]


def test_the_root_is_the_origin_for_every_engine(blender, grown):
    api.build(grown, "level.json")
    level = json.loads(Path("level.json").read_text())
    assert (level["origin"], level["walls"][0]["col"], level["doors"][0]["col"]) == ([-2, -1], -2, 2)
    assert level["markers"][0] | {"col": 1, "row": 1, "position": [1.5, -1.5, 0]} == level["markers"][0]
    for engine in ("godot", "godot-2d", "tiled", "unreal"):
        api.export(grown, engine, engine)
    assert "1.5, 0.0, 1.5)" in Path("godot/map.tscn").read_text()
    assert f"PackedInt32Array({-2 & 0xFFFF}, {-1 & 0xFFFF}," in re.sub(
        r"\(.*?(?=65534)", "(", Path("godot/map_gridmap.tscn").read_text().split('name="Walls"')[1].split("data = ")[1]
    )
    assert "Vector2(24.0, 24.0)" in Path("godot-2d/map.tscn").read_text()
    tiled = ElementTree.parse("tiled/map.tmx")
    assert (tiled.find("layer").get("offsetx"), tiled.find("objectgroup/object").get("x")) == ("-32", "24.0")
    blender.ops.wm.read_homefile(use_empty=True)
    blender.ops.import_scene.fbx(filepath=str(Path("unreal/map.fbx").absolute()))
    assert np.allclose(scene_triangles().min((0, 1)), (-2, -5, -0.25), atol=1e-4)


def test_a_grown_level_keeps_its_place_in_a_saved_map_and_as_text(blender, grown):
    for name in ("saved.txt", "saved.json"):
        api.save_map(grown, name)
        api.build(name, "saved.glb")
        assert trimesh.load("saved.glb").bounds[0].round(4).tolist() == [-2, 0, -1]
    text = api.edit_as_text(grown)
    text.from_string(text.as_string().replace("#...#", "#.#.#"))
    artist.tick()
    assert (grown.map.origin, grown.map.tile_at(2, 3).kind) == ((-2, -1), "wall")


def test_taking_the_sources_map_leaves_the_level_under_its_props(grown):
    api.reload(grown)
    assert (grown.map.origin, grown.map.rows()) == ((0, 0), ROOM)
    assert exported_nodes(grown)["spawn"]["translation"] == [1.5, 0, 1.5]


def test_a_grown_level_draws_as_it_renders(grown):
    api.draw(grown, "drawn.png")
    api.render(grown, "rendered.png", layout="edge16")
    assert_same_picture("drawn.png", "rendered.png")


@pytest.mark.parametrize("legend", [{}, RED], ids=["plain", "tinted"])
@pytest.mark.parametrize("name", ["map door piece", "map pillar piece", "map floor"])
def test_an_edited_mesh_is_exported_as_shown(blender, legend, name):
    level = room(**legend)
    blender.data.objects[name].data.vertices[0].co.z += 0.125
    edited = scene_faces(level)[0]
    assert_shows_the_scene(level)
    api.rebuild(level)
    assert np.array_equal(scene_faces(level)[0], edited) and level.set_aside == []


@pytest.mark.parametrize("name", ["map solid piece", "map floor", "blocks solid", "blocks door", "blocks floor"])
def test_a_modifier_is_exported_as_shown(blender, name):
    level = room()
    plain = len(scene_faces(level)[0])
    blender.data.objects[name].modifiers.new("Solidify", "SOLIDIFY").thickness = 0.03
    assert len(scene_faces(level)[0]) > plain
    assert_shows_the_scene(level)


def test_a_part_that_is_hidden_in_renders_is_left_out(blender):
    level = room()
    blender.data.objects["map floor"].hide_render = True
    api.build(level, "level.glb")
    assert "blocks floor" not in file_faces("level.glb")[1]


def test_an_awkward_kit_keeps_its_normals_colours_and_uv_maps(blender, gltf_validator):
    level, block = room(), awkward_block()
    kit = api.slice_mesh(api.KitUser(blender.context.scene, level), block).kit
    assert_shows_the_scene(level)
    assert validate(gltf_validator, "seen.glb") == []
    gltf = gltf_json("seen.glb")
    (mine,) = [
        each for each in gltf["meshes"][0]["primitives"] if gltf["materials"][each["material"]]["name"] == "Mine"
    ]
    assert {"NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"} <= mine["attributes"].keys()
    assert gltf["materials"][mine["material"]]["normalTexture"]["texCoord"] == 1

    blender.ops.import_scene.gltf(filepath=str(Path("seen.glb").absolute()))
    mesh = blender.data.objects["map.001"].data
    slot = mesh.materials.find("Mine.001")
    for face in (face for face in mesh.polygons if face.material_index == slot):
        for loop in face.loop_indices:
            height = mesh.vertices[mesh.loops[loop].vertex_index].co.z
            colors = mesh.color_attributes[0]
            dirt = colors.data[loop if colors.domain == "CORNER" else mesh.loops[loop].vertex_index].color[0]
            assert dirt == pytest.approx(0.3 + 0.6 * height, abs=0.04)
            if face.normal.z > 0.999 and face.area > 0.01:  # weighted normals keep a top flat
                assert mesh.corner_normals[loop].vector.z > 0.99
    bevels = [face for face in mesh.polygons if 0.6 < face.normal.z < 0.8 and face.material_index == slot]
    assert max(mesh.corner_normals[loop].vector.z for face in bevels for loop in face.loop_indices) > 0.99
    assert api.check_fit(kit) == ()


def test_faces_between_bevelled_blocks_are_hidden(blender):
    level = api.import_map(write_map(["###"] * 3)).level
    api.slice_mesh(api.KitUser(blender.context.scene, level), awkward_block())
    api.build(level, "level.glb")
    triangles = file_faces("level.glb")[0]
    assert not (np.abs(triangles[..., 0] - 1) < 1e-4).all(1).any()


def test_a_top_texture_turns_with_its_piece_as_in_the_viewport(blender):
    Image.new("RGB", (2, 2)).save("top.png")
    level = api.import_map(write_map(["....", ".##.", "...."]), top_texture="top.png").level
    api.build(level, "level.glb")
    (top,) = [m for m in trimesh.load("level.glb").geometry.values() if m.visual.material.name == "blocks top"]
    exported = {(*point[[0, 2]].round(3), *(uv.round(3) % 1)) for point, uv in zip(top.vertices, top.visual.uv)}
    shown = set()
    for each in blender.context.evaluated_depsgraph_get().object_instances:
        mesh = each.object.data
        for loop in mesh.loops if each.is_instance else ():
            x, y, z = np.array(each.matrix_world @ mesh.vertices[loop.vertex_index].co).round(3)
            shown |= {(x, -y, *(np.array(mesh.uv_layers[0].uv[loop.index].vector, float).round(3) % 1))} if z else set()
    assert {tuple(np.round(each, 3)) for each in exported} <= {tuple(np.round(each, 3)) for each in shown}


def test_variants_follow_their_weights_in_the_scene_and_the_export(blender):
    level = api.import_map(write_map(["#" * 20] * 20)).level
    kit = level.kits[""]
    cube = artist.add_cube("tall", size=1)
    for vertex in cube.data.vertices:
        vertex.co.z = 2 * (vertex.co.z + 0.5)
    api.assign_piece(kit, cube, "solid", as_variant=True)
    kit.pieces()["solid"][1].wallslice.weight = 9
    triangles = scene_faces(level)[0]
    assert (triangles[..., 2] > 1.9).all(1).sum() / 2 / 400 == pytest.approx(0.9, abs=0.05)
    assert_shows_the_scene(level)


def test_a_kit_with_open_sides_hides_nothing_behind_them(blender):
    level = api.import_map(write_map(["#" * 6] * 6)).level
    cube = artist.add_cube("low", size=1)
    for vertex in cube.data.vertices:
        vertex.co.z = (vertex.co.z + 0.5) / 2
    api.assign_piece(level.kits[""], cube, "solid", as_variant=True)
    assert_shows_the_scene(level)


@pytest.mark.parametrize("scale", [(2, 2, 2), (1, 1, 3), (2, 0.5, 1), (-1, 1, 1)])
def test_the_roots_scale_is_exported(scale):
    level = room()
    level.root.scale = scale
    artist.add_cube("crate", level.root, location=(1, -3, 0.1)).rotation_euler.z = 0.5
    assert_shows_the_scene(level)


def test_a_scaled_marker_and_the_children_of_its_object_reach_every_output(blender):
    torch = artist.add_cube("Torch", location=(9, 9, 9))
    artist.add_cube("Flame", torch, size=0.1, location=(0, 0, 2))
    path = write_map(ROOM, legend={"@": {"kind": "marker", "name": "lamp", "object": "Torch"}})
    api.build(path, "file.glb")
    assert file_faces("file.glb")[0][..., 2].max() == pytest.approx(2.05)
    level = api.import_map(path).level
    blender.data.objects["lamp"].scale, blender.data.objects["lamp"]["fuel"] = (1, 1, 2), 3
    artist.add_cube("crate", level.root, location=(3, -3, 0.1))
    assert_shows_the_scene(level)
    nodes = exported_nodes(level)
    assert (nodes["lamp"]["extras"], nodes["lamp Flame"]["parent"]) == ({"fuel": 3}, "lamp")
    assert nodes["lamp Flame"]["world"][2, 3] == pytest.approx(4)

    level.root.location = (7, 8, 9)
    shown = scene_faces(level)[0]
    api.build(level, "level.blend")
    assert level.root.location[:] == (7, 8, 9)
    artist.open_file("level.blend")
    (saved,) = api.levels()
    assert saved.root.location[:] == (0, 0, 0) and {"crate", "lamp", "lamp Flame"} < set(
        blender.context.scene.objects.keys()
    )
    assert is_same_shape(scene_faces(saved)[0], shown)


def test_render_shows_the_artists_props(blender):
    level = room()
    level.root.location, level.root.rotation_euler.z = (30, 0, 0), 2
    cube = artist.add_cube("crate", level.root, size=0.8, location=(3.5, -3.5, 0))
    cube.data.materials.append(new_material("Black"))
    cube.data.materials[0].node_tree.nodes["Principled BSDF"].inputs[0].default_value = (0, 0, 0, 1)
    api.render(level, "top.png", layout="edge16", view="top")
    assert pixels("top.png")[56, 56, :3].max() < 90 < pixels("top.png")[56, 40, :3].min()


@pytest.mark.parametrize("is_set_first", [True, False])
def test_a_metre_is_a_metre_in_a_scene_of_centimetres(blender, is_set_first):
    units = blender.context.scene.unit_settings
    units.scale_length = 0.01 if is_set_first else 1
    level = api.import_map(write_map(TOUR)).level
    blender.context.view_layer.update()
    units.scale_length = 0.01
    assert_is_level(scene_triangles() / 100, TOUR)
    settings = level.kits[""].collection.wallslice
    settings.size_in_scene_units, settings.height_in_scene_units = 200, 300
    assert (settings.size, settings.height, round(settings.size_in_scene_units)) == (2, 3, 200)
    artist.add_cube("crate", level.root, size=50, location=(300, -300, 25))
    assert_shows_the_scene(level)
    assert trimesh.load("seen.glb").bounds[1].round(4).tolist() == [30, 3, 22]
    api.render(level, "small.png", layout="edge16", samples=1)
    api.draw(level, "drawn.png")
    assert (pixels("small.png")[..., 3] == pixels("drawn.png")[..., 3]).all()


def test_pieces_modelled_in_centimetres_fit(blender):
    blender.context.scene.unit_settings.scale_length = 0.01
    level = api.import_map(write_map(["###"])).level
    cube = artist.add_cube("block", size=100)
    for vertex in cube.data.vertices:
        vertex.co.z += 50
    assert api.assign_piece(level.kits[""], cube, "solid") == ()
    assert scene_faces(level)[0].max((0, 1)) == pytest.approx((3, 0, 1), abs=1e-4)


def test_a_shape_set_in_the_sidebar_is_that_of_the_option(blender):
    path = write_map([".....", ".#%B.", "....."], legend={"%": {"kind": "wall", "style": "brick"}, "B": "wall"})
    level = api.import_map(path).level
    settings = level.kits[""].collection.wallslice
    settings.height, settings.slice = 2, 0.25
    api.change_tile(level, "B", style="ship")  # one that is added later follows too
    api.save_map(level, "saved.json")
    api.build("saved.json", "option.glb", height=2, slice=0.25)
    api.build(level, "sidebar.glb")
    assert np.array_equal(file_faces("option.glb")[0], file_faces("sidebar.glb")[0])
    assert (level.blueprint().assembly.plan.group[1, 1:4] == 1).all()  # they still join


def test_a_changed_texture_file_is_read_again(blender):
    Image.new("RGB", (2, 2), "red").save("side.png")
    level = api.import_map(write_map(ROOM, legend=RED), side_texture="side.png").level
    for color, catch_up in (("lime", lambda: api.rebuild(level)), ("blue", artist.tick)):
        Image.new("RGB", (3, 3), color).save("side.png")
        catch_up()
        side = blender.data.objects["map solid piece"].data.materials[1].node_tree.nodes["Image Texture"].image
        assert np.argmax(side.pixels[:3]) == ["red", "lime", "blue"].index(color)
    Path("side.png").unlink()
    api.change_style(level.kits[""], height=2)
    assert blender.data.images["blocks side"].size[:] == (3, 3)


@pytest.mark.parametrize("parent", ["map solid", "map solid piece"])
def test_a_prop_parented_to_a_wall_appears_once(blender, parent):
    level, cube = room(), artist.add_cube("torch", location=(1, -1, 3))
    artist.select(blender.data.objects[parent], cube)
    blender.ops.object.parent_set()
    high = scene_triangles()[(scene_triangles()[..., 2] > 2).all(1)]
    assert len(high) == 12 and np.allclose(high.mean((0, 1)), (1, -1, 3), atol=1e-3)
    assert_shows_the_scene(level)


def test_two_style_files_with_one_stem_each_draw_their_own():
    for folder, color in (("x", "#FF0000"), ("y", "#0000FF")):
        Path(folder).mkdir()
        Path(folder, "wall.toml").write_text(f'top_color = "{color}"')
    path = write_map(["a.b"], legend={g: {"kind": "wall", "style": f"{f}/wall.toml"} for g, f in ("ax", "by")})
    api.render(path, "rendered.png", layout="edge16")
    api.draw(path, "drawn.png")
    assert_same_picture("drawn.png", "rendered.png")
    api.bake("sheet", ["blocks", "y/wall.toml", "x/wall.toml"])
    assert api.draw(path, "drawn.png", sheet="sheet").notes == ()
    assert_same_picture("drawn.png", "rendered.png")


def test_a_tinted_material_follows_its_original(blender):
    level = room(**RED)
    level.kits[""].material("top").node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 0.75
    blender.context.view_layer.update()
    top = blender.data.objects["map solid piece"].data.materials[0]
    assert (
        top.name.endswith("FF8080") and top.node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value == 0.75
    )
    assert sum(each.name.startswith("blocks top FF8080") for each in blender.data.materials) == 1


def test_a_materials_bump_is_in_the_normal_sprites(blender):
    level = room()
    api.slice_mesh(api.KitUser(blender.context.scene, level), awkward_block())
    api.bake("sheet", level, normals=True, view="top")
    middle = pixels("sheet/wall_0_normal.png")[-8, -8]
    assert np.abs(middle[:2] - 127).max() > 30 and middle[2] > 200
