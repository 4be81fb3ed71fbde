"""One straight wall, bent round every neighbourhood. Rays are the judge."""

from pathlib import Path

import bpy
import artist
import numpy as np
import pytest
from awkward import new_material
from bought import add_box, assert_is_tight, bought_wall, walled
from hypothesis import given, settings
from hypothesis import strategies as st
from seen import assert_shows_the_scene, file_faces, gltf_json
from support import ROOMS, all_neighbourhoods, census, pixels, write_map

from wallslice_addon import api
from wallslice_addon.cli import main

pytestmark = pytest.mark.usefixtures("blender")
PROFILES = [
    {},
    {"slice": 0},
    {"slice": 0.5, "size": 2, "height": 3},
    {"slice": 0.5, "round": True},
    {"inset": 0.4, "slice": 0.05},
    {"inset": 0.1, "taper": 0.2},
]


def save_wall(path="wall.glb"):
    wall = bought_wall()
    wall.location, wall.rotation_euler.z = (700, -300, 50), np.pi / 2
    write = {".glb": bpy.ops.export_scene.gltf, ".fbx": bpy.ops.export_scene.fbx, ".obj": bpy.ops.wm.obj_export}
    write[".blend"] = bpy.ops.wm.save_as_mainfile
    options = {"export_apply": True} if path.endswith(".glb") else {}
    write[Path(path).suffix](filepath=str(Path(path).absolute()), **options)
    bpy.ops.wm.read_homefile(use_empty=True)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("profile", PROFILES, ids=str)
def test_no_daylight_no_back_face_and_nothing_in_the_gap(profile):
    assert_is_tight(save_wall(), walled(all_neighbourhoods()), **profile)


@given(st.floats(0, 0.5), st.booleans(), st.floats(0, 0.25), st.floats(0, 0.2))
@settings(max_examples=15)
def test_any_profile_gives_sound_meshes_inside_the_tile(cut, is_round, inset, taper):
    bpy.ops.wm.read_homefile(use_empty=True)
    kit = api.slice_mesh(api.KitUser(bpy.context.scene), bought_wall()).kit
    api.change_style(kit, slice=cut, round=is_round, inset=inset, taper=taper)
    for (piece,) in kit.pieces().values():
        assert all(len(set(face.vertices)) == 3 for face in piece.data.polygons)
        assert np.abs(np.array([each.co[:2] for each in piece.data.vertices])).max() <= 0.5 + 1e-5


def test_the_corners_of_rooms_stay_square():
    api.build(write_map(["###", "#.#", "###"]), "a.glb", kit=save_wall())
    assert np.linalg.norm(file_faces("a.glb")[0], axis=2).min() < 1e-4


def test_a_joined_wall_hides_all_that_faces_it():
    api.build(write_map(["#####"] * 5), "a.glb", kit=save_wall())
    triangles = file_faces("a.glb")[0]
    is_inside = (np.abs(triangles.mean(1)[:, :2] - (2.5, -2.5)) < 2.3).all(1)
    assert is_inside.any() and np.allclose(triangles[is_inside, :, 2], 0.75)


def test_collision_is_that_of_the_plain_kit():
    api.export(write_map(ROOMS), "art", "godot", kit=save_wall())
    api.export("map.json", "plain", "godot", height=0.75)
    assert Path("art/map.tscn").read_text() == Path("plain/map.tscn").read_text()


@pytest.mark.parametrize("suffix", ["glb", "fbx", "obj", "blend"])
def test_any_format_scale_origin_and_facing(suffix, capsys):
    wall, before = save_wall(f"wall.{suffix}"), census()
    assert main(["build", str(write_map(["#"])), "--kit", wall, "-o", "a.glb"]) == 0
    assert "took wall for a wall 400 long and 300 high, whose front faces east (+X)" in capsys.readouterr().err
    triangles, names = file_faces("a.glb")
    assert np.allclose([triangles.min((0, 1)), triangles.max((0, 1))], [(0, -1, 0), (1, 0, 0.75)], atol=1e-3)
    assert {"trim", "plaster", "stone"} < set(names) and census() == before


def test_the_modelled_side_is_the_front():
    wall = bought_wall()
    wall.rotation_euler.z = np.pi
    assert api.slice_mesh(api.KitUser(bpy.context.scene), wall).kit.taken_for.endswith("faces north (+Y)")


def test_a_file_adds_nothing_but_its_kit():
    wall = save_wall()
    kit = api.load_kit(api.KitUser(bpy.context.scene), wall).kit
    assert set(bpy.data.objects) == set(kit.collection.objects) and len(bpy.data.scenes) == 1
    assert all(block.users for block in (*bpy.data.meshes, *bpy.data.materials, *bpy.data.images))


@pytest.mark.parametrize("content", [None, "", "not a model"])
@pytest.mark.parametrize("suffix", ["glb", "fbx", "obj"])
def test_a_bad_file_is_named_and_leaves_nothing(suffix, content):
    if content is not None:
        Path(f"bad.{suffix}").write_text(content)
    before = census()
    with pytest.raises(api.WallSliceError, match=rf"bad\.{suffix}: "):
        api.load_kit(api.KitUser(bpy.context.scene), f"bad.{suffix}")
    assert census() == before


def test_normals_and_colours_turn_with_the_wall():
    wall = add_box("plaster", (0, 0, 1), (2, 0.4, 2))
    wall.data.shade_smooth()
    wall.data.normals_split_custom_set([face.normal for face in wall.data.polygons for _ in face.vertices])
    wall.data.color_attributes.new("paint", "FLOAT_COLOR", "POINT").data.foreach_set("color", [1, 0, 0, 1] * 8)
    mesh = api.slice_mesh(api.KitUser(bpy.context.scene), wall).kit.pieces()["peak"][0].data
    own = [face for face in mesh.polygons if mesh.materials[face.material_index].name == "plaster"]
    assert own
    for face in (face for face in own if face.area > 1e-4):
        for corner in face.loop_indices:
            assert mesh.corner_normals[corner].vector.dot(face.normal) > 0.99
            assert mesh.color_attributes["paint"].data[corner].color[:] == pytest.approx((1, 0, 0, 1))


@pytest.fixture
def level():
    level = api.import_map(write_map(["#+#.", "#..#"])).level
    api.slice_mesh(api.KitUser(bpy.context.scene, level), bought_wall())
    return level


@pytest.mark.slow
def test_settings_work_live_and_outlast_saving(level):
    for change in ({"gap": 0.2}, {"round": True, "height": 2}, {"inset": 0.3}, {"inset": 0, "size": 2}):
        assert api.change_style(level.kits[""], **change) == ()
        assert_shows_the_scene(level)
        artist.reopen()
        (level,) = api.levels()
    assert api.check_fit(level.kits[""]) == ()
    bpy.ops.wm.read_homefile(use_empty=True)
    api.build("map.json", "again.glb", kit="work.blend")
    assert len(file_faces("again.glb")[0]) == len(file_faces("seen.glb")[0])


def test_the_walls_follow_the_panel_and_an_edited_one_stays(level):
    kit = level.kits[""]
    edited = kit.pieces()["peak"][0].data
    edited.vertices[0].co.z = 9
    panel = kit.sources("panel")[0].data
    panel.materials[0] = new_material("gold")
    assert api.rebuild(level) == ()
    assert "gold" in kit.pieces()["ridge"][0].data.materials and edited.vertices[0].co.z == 9
    assert len(api.reset_kit(kit)) == 2 and kit.family == "sliced"
    artist.reopen()
    assert "trim panel" in bpy.data.meshes
    assert_shows_the_scene(api.levels()[0])


def test_the_pieces_of_a_block_follow_it(level):
    kit = api.slice_mesh(api.KitUser(bpy.context.scene, level), add_box("crate", (0, 0, 1), (2, 2, 2))).kit
    for vertex in kit.pieces()["solid"][0].data.vertices:
        vertex.co.z *= 1.5
    api.rebuild(level)
    assert max(vertex.co.z for vertex in kit.pieces()["pillar"][0].data.vertices) == pytest.approx(1.5)


def test_hulls_beside_the_pieces_are_not_variants():
    for name in ("solid", "corner", "end", "pillar", "UCX_solid_00", "pillar-colonly"):
        add_box(name, (0, 0, 0.5), (1, 1, 1))
    artist.save("kit.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    kit = api.load_kit(api.KitUser(bpy.context.scene), "kit.blend").kit
    assert [len(variants) for variants in kit.pieces().values()] == [1] * 4


def test_instances_share_the_pieces(level):
    api.paint(level, "#", [(0, 2), (30, 2)], "line")
    api.build(level, "a.glb", instances=True)
    document = gltf_json("a.glb")
    assert len(document["meshes"]) < len(document["nodes"]) / 2


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["blob47", "dual16"])
def test_sprites_agree_with_the_level(layout):
    options = {"kit": save_wall(), "layout": layout, "tile_px": 32, "floor_pattern": "plain", "samples": 64}
    api.draw(write_map(ROOMS), "drawn.png", **options)
    api.render("map.json", "rendered.png", **options)
    drawn, rendered = pixels("drawn.png"), pixels("rendered.png")
    assert (drawn[..., 3] != rendered[..., 3]).sum() == 0
    assert (np.abs(drawn - rendered).max(-1) > 8).mean() < 0.002
