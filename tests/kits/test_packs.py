"""Kits of several pieces from an asset pack: walls, floors, doorways and leaves."""

from pathlib import Path

import bpy
import artist
import numpy as np
import pytest
from bought import add_box, assert_is_tight, bought_doorway, bought_wall, named, points_of, save_pieces, tree_of, walled
from seen import assert_shows_the_scene, file_faces, scene_faces
from support import ROOMS, all_neighbourhoods, census, write_map

from wallslice_addon import api
from wallslice_addon.cli import main

pytestmark = pytest.mark.usefixtures("blender")
DOOR_MAP = ["#####", "#...#", "##+##", "#...#", "#####"]


def plain_wall(name="wall", length=400, height=300):
    return named(name, add_box("plaster", (0, 0, height / 2), (length, 80, height)))


def buttressed_wall():
    wall = plain_wall("wall_buttress")
    add_box("stone", (0, -45, 100), (60, 50, 200), wall)
    return wall


def planks(name="floor", width=200):
    """With gaps between them, and their origin on top."""
    floor = named(name, add_box("wood", (-0.26 * width, 0, -10), (0.48 * width, width, 20)))
    add_box("wood", (0.26 * width, 0, -12), (0.48 * width, width, 16), floor)
    return floor


PACK = {
    "Wall": plain_wall,
    "Wall_Buttress": buttressed_wall,
    "WallCorner": plain_wall,
    "wall_half": lambda: plain_wall(length=200),
    "wall_low": lambda: plain_wall(height=100),
    "wall_doorway": bought_doorway,
    "door_iron": lambda: add_box("iron", (0, 0, 110), (200, 6, 220)),
    "floor": planks,
    "floor_huge": lambda: planks(width=1600),
    "barrel": lambda: add_box("wood", (0, 0, 50), (80, 80, 100)),
}


def user(level=None):
    return api.KitUser(bpy.context.scene, level)


def open_leaves(level):
    """Their points, from the middle of the door."""
    assembly = level.blueprint().assembly
    posed = [(assembly.surface(each.key), pose) for each in assembly.separate for pose in each.matrices(assembly.map)]
    return np.concatenate([leaf.points @ pose[:3, :3].T + pose[:3, 3] for leaf, pose in posed]) - (2.5, -2.5, 0)


def sliced(*pieces, rows=DOOR_MAP, **options):
    level = api.import_map(write_map(rows)).level
    return level, api.slice_mesh(user(level), *pieces, **options).kit


def test_a_folder_is_sorted_by_name_and_measure_and_each_file_is_accounted_for(capsys):
    save_pieces("pack", PACK)
    Path("pack/wall_torn.glb").write_text("not a model")
    before = census()
    assert main(["build", str(write_map(DOOR_MAP)), "--kit", "pack", "-o", "a.glb"]) == 0
    assert [line[6:] for line in capsys.readouterr().err.splitlines() if line.startswith("note: ")] == [
        "took Wall for a wall 400 long and 300 high, whose front faces south (-Y)",
        "took for variants of the wall: Wall_Buttress",
        "took for doorways: wall_doorway",
        "took for door leaves: door_iron",
        "took for floors: floor",
        "left out (corners and ends are made from the straight wall): WallCorner",
        "left out (not named as a wall, block, floor or door): barrel",
        "left out (floors larger than the wall is long): floor_huge",
        "left out (of another length than the wall): wall_half",
        "left out (of another height than the wall): wall_low",
        "left out (Blender cannot read them): wall_torn",
    ]
    assert census() == before
    bpy.ops.wallslice.load_kit(filepath="pack/")
    assert not [each.name for each in bpy.data.materials if ".0" in each.name] and len(bpy.data.scenes) == 1


def test_other_sets_in_a_folder_show_only_where_a_tile_names_them():
    walls = dict.fromkeys(("wall", "wall_b", "wall_cracked", "wall_window", "wood_wall"), plain_wall)
    floors = dict.fromkeys(("floor_dirt", "floor_tile_small", "floor_tile_small_weeds"), planks)
    doors = dict.fromkeys(("door", "fridge_door"), PACK["door_iron"])
    Path("pack").mkdir()
    save_pieces("pack/gltf", walls | floors | doors | {"floor_tile": lambda: planks(width=400)})
    kit = api.load_kit(user(), "pack").kit
    shown = {slot: kit.objects()[slot] for slot in ("ridge", "floor", "door")}
    weights = {each["wallslice_variant"]: round(each.wallslice.weight, 2) for slot in shown.values() for each in slot}
    assert weights == {
        "wall": 1,
        "wall_b": 1,
        "wall_cracked": 0.25,
        "wall_window": 0,
        "wood_wall": 0,
        "door": 1,
        "floor_tile": 1,
        "floor_tile_small": 0,
        "floor_tile_small_weeds": 0.25,
        "floor_dirt": 0,
    }
    assert [round(each.wallslice.weight, 2) for each in kit.pieces()["peak"]] == [1, 1, 0, 0, 0]


@pytest.mark.parametrize(("away", "variants"), [(0, 1), (600, 2)])
def test_one_file_may_hold_a_pack_or_the_parts_of_one_wall(away, variants):
    plain_wall()
    buttressed_wall().location.x = away
    artist.save("all.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    kit = api.load_kit(user(), "all.blend").kit
    assert len(kit.sources("panel")) == variants and kit.taken_for.startswith("a wall 400 long")


def front_alone(niche):
    """One face, with no back, top or ends."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=3, y_subdivisions=3, rotation=(np.pi / 2, 0, 0))
    for vertex in bpy.context.object.data.vertices:
        vertex.co.z -= niche * (np.abs(vertex.co.xy).max() < 0.9)


@pytest.mark.parametrize("niche", [0, 0.2])
def test_a_wall_that_is_only_a_front_is_tight(niche):
    save_pieces("pack", {"wall": lambda: front_alone(niche)})
    assert_is_tight("pack/wall.glb", walled([row.replace(" ", ".") for row in ROOMS]))


def test_several_files_are_one_kit_and_resume_notices_a_new_one():
    save_pieces("pack", {name: PACK[name] for name in ("Wall", "floor")})
    bpy.ops.wallslice.load_kit(filepath="pack/Wall.glb", files=[{"name": "Wall.glb"}, {"name": "floor.glb"}])
    assert user().kit.taken[1:] == ["took for floors: floor"]
    command = ["build", str(write_map(["#" * 30])), "--kit", "pack", "-o", "a.glb", "--resume"]
    assert main(command) == 0 and "stone" not in file_faces("a.glb")[1]
    bpy.ops.wm.read_homefile(use_empty=True)
    save_pieces("pack", {"wall_b": buttressed_wall})
    assert main(command) == 0 and "stone" in file_faces("a.glb")[1]


@pytest.mark.parametrize(
    ("pieces", "message"), [((), "has no model files"), (("floor", "door_iron"), "no straight wall")]
)
def test_a_folder_without_a_wall_is_refused(pieces, message):
    save_pieces("pack", {name: PACK[name] for name in pieces})
    before = census()
    with pytest.raises(api.WallSliceError, match=f"pack: .*{message}"):
        api.load_kit(user(), "pack")
    assert census() == before


@pytest.mark.slow
@pytest.mark.parametrize("profile", [{}, {"inset": 0.25, "taper": 0.1}], ids=str)
def test_kaykits_folder_is_tight(shared, profile):
    assert_is_tight(str(shared / "art/kaykit"), walled(all_neighbourhoods()), **profile)


@pytest.mark.slow
def test_no_daylight_between_variants_or_through_a_floor_of_planks():
    pieces = {
        "wall": bought_wall,
        "wall_b": buttressed_wall,
        "wall_c": lambda: add_box("stone", (0, 0, 0), (400, 30, 300)),
    }
    assert_is_tight(save_pieces("pack", pieces | {"floor": planks}), walled(all_neighbourhoods()))


def test_variants_stand_with_their_ends_aligned_and_one_can_be_pinned():
    other = buttressed_wall()
    other.location, other.rotation_euler.z = (900, 40, -70), 2
    legend = {"B": {"kind": "wall", "variant": "wall_buttress"}, "#": {"kind": "wall", "variant": "wall"}}
    level = api.import_map(write_map(["##B##"], legend=legend)).level
    artist.select(plain_wall(), other)
    bpy.ops.wallslice.slice_mesh()
    api.build(level, "a.glb")
    tree = tree_of("a.glb")
    fronts = [tree.ray_cast((x, -2, 0.3), (0, 1, 0))[0].y for x in (1.95, 2.05, 2.5, 2.95, 3.05)]
    assert fronts == pytest.approx([-0.925, -0.925, -1, -0.925, -0.925], abs=1e-3)


def test_a_variant_that_no_kit_has_is_named_with_those_there_are():
    level, _ = sliced(plain_wall(), buttressed_wall())
    api.change_tile(level, "#", variant="mossy")
    assert api.build(level, "a.glb").notes == ("wall has no wall variant 'mossy'; it has wall, wall_buttress",)


def test_small_floor_tiles_repeat_and_stand_on_the_ground():
    level, kit = sliced(plain_wall(), planks())
    (floor,) = kit.objects()["floor"]
    points = points_of(floor)
    assert np.allclose([points.min(0)[:2], points.max(0)[:2]], [(-0.5, -0.5), (0.5, 0.5)])
    assert points[:, 2].min() == pytest.approx(0, abs=1e-6) and points[:, 2].max() < 0.02
    assert sum(face.normal.z > 0.9 and face.center.z > 1e-4 for face in floor.data.polygons) == 2 * 2 * 4
    assert_shows_the_scene(level)


@pytest.mark.parametrize("degrees", [30, 135, 250])
def test_a_wall_may_face_any_way(degrees):
    wall = bought_wall()
    wall.rotation_euler.z = np.radians(degrees)
    kit = api.slice_mesh(user(), wall).kit
    assert kit.taken_for.startswith("a wall 400 long and 300 high")
    assert len(points_of(kit.sources("panel")[0], "stone"))


def test_the_artist_can_say_which_side_is_the_front_and_what_it_is(capsys):
    save_pieces("pack", {"wall": bought_wall})
    command = ["build", str(write_map(["#"])), "--kit", "pack/wall.glb", "-o", "a.glb"]
    assert main([*command, "--front", "north"]) == 0 and "stone" not in file_faces("a.glb")[1]
    assert main([*command, "--take-as", "block"]) == 0 and "took wall for a block" in capsys.readouterr().err
    assert main([*command, "--front", "east"]) != 0 and "has an end to the east" in capsys.readouterr().err
    assert main([*command[:2], "-o", "a.glb", "--front", "east"]) != 0 and "give kit too" in capsys.readouterr().err
    add_box("crate", (0, 0, 1), (2, 2, 2))
    bpy.ops.wallslice.slice_mesh(take_as="wall", front="west")
    assert user().kit.family == "panelled" and user().kit.taken_for.endswith("west (-X)")


def test_the_generated_frame_takes_the_colour_of_the_wall():
    wall = plain_wall()
    wall.data.materials[0].node_tree.nodes["Principled BSDF"].inputs[0].default_value = (0.21586, 0, 0, 1)
    style = api.slice_mesh(user(), wall).kit.style
    assert (style.side_color, style.trim_color, style.top_color) == ("#800000", "#6D0000", "#4F0000")


@pytest.mark.parametrize("profile", [{}, {"inset": 0.42}, {"inset": 0.1, "taper": 0.2}], ids=str)
def test_a_thin_doorway_serves_a_wall_of_any_thickness(profile):
    level, kit = sliced(plain_wall(), bought_doorway())
    api.change_style(kit, **profile)
    api.build(level, "a.glb")
    tree, half = tree_of("a.glb"), 0.5 - profile.get("inset", 0) - profile.get("taper", 0)
    for start, aim in ((-1.5, -1), (-3.5, 1)):
        assert tree.ray_cast((2.45, start, 0.3), (0, aim, 0))[3] > 2
        for z in (0.1, 0.7):
            wall, doorway = (tree.ray_cast((x, start, z), (0, aim, 0))[0].y for x in (1.9, 2.1))
            assert doorway == pytest.approx(wall, abs=2e-3)
    for y in np.linspace(-0.98, 0.98, 13) * half - 2.5:
        assert tree.ray_cast((2.45, y, 0.3), (-1, 0, 0))[0].x == pytest.approx(2.25, abs=1e-3)
        assert tree.ray_cast((2.45, y, 0.3), (0, 0, 1))[0].z == pytest.approx(0.55, abs=1e-3)
        assert tree.ray_cast((2.45, y, 2), (0, 0, -1))[0].z == pytest.approx(0.75, abs=1e-3)
    leaf = open_leaves(level)
    assert np.allclose([leaf.min(0), leaf.max(0)], [(0.225, -0.5, 0), (0.25, 0, 0.55)], atol=1e-3)


def test_a_pair_of_leaves_opens_against_both_jambs():
    level, _ = sliced(plain_wall(), bought_doorway(leaves=2))
    leaves = open_leaves(level)
    assert np.unique(leaves[:, 0].round(3)).tolist() == pytest.approx([-0.25, -0.225, 0.225, 0.25])


@pytest.mark.parametrize("style", ["blocks", "brick"])
def test_pieces_are_added_to_any_kit_and_fitted_to_it(style):
    level = api.import_map(write_map(DOOR_MAP), style=style, size=2, height=3).level
    kit = level.kits[""]

    def use(piece, role, **options):
        artist.select(piece)
        bpy.ops.wallslice.assign_piece(piece=role, **options)

    def shown(slot):
        return [{each.data.materials[face.material_index].name for face in each.data.polygons} for each in slot]

    use(add_box("iron", (5, 5, 5), (0.03, 1, 2)), "leaf")
    assert all("iron" in each for each in shown(kit.objects()["leaf single"]))
    use(bought_doorway("arch", leaves=0), "doorway")
    use(bought_doorway(), "doorway", as_variant=True)
    assert len(kit.objects()["door"]) == 3
    assert set.union(*shown(kit.objects()["leaf single"])) == {"iron", "oak"}
    use(planks(), "floor")
    use(plain_wall(), "wall")
    use(named("another", buttressed_wall()), "wall", as_variant=True)
    assert ["stone" in each for each in shown(kit.pieces()["ridge"])] == [False, True]
    assert shown(kit.objects()["floor"]) == [{"wood"}] and api.check_fit(kit) == ()
    assert scene_faces(level)[0][..., 2].max() == pytest.approx(3, abs=1e-3)
    assert_shows_the_scene(level)
    assert len(api.reset_kit(kit)) == 7 and not any("oak" in each for each in shown(kit.objects()["leaf single"]))


def top_of(level):
    bpy.context.view_layer.update()
    return scene_faces(level)[0][..., 2].max()


def make_taller(piece, factor=2):
    for vertex in piece.data.vertices:
        vertex.co.z *= factor
    piece.data.update()


@pytest.mark.parametrize("depth", [80, 400], ids=["wall", "block"])
def test_a_level_follows_the_original_by_itself_and_outlasts_it(depth):
    level, _ = sliced(add_box("plaster", (0, 0, 150), (400, depth, 300)), rows=ROOMS)
    artist.reopen()
    (level,), original = api.levels(), bpy.data.objects["plaster"]
    original.name, original.location.x, original.rotation_euler.z = "renamed", 50, 1
    assert top_of(level) == pytest.approx(0.75)
    make_taller(original)
    assert top_of(level) == pytest.approx(1.5)
    add_box("gold", (0, 0, 300), (40, depth + 20, 40), original)
    assert top_of(level) and bpy.data.materials["gold"] in level.kits[""].materials()
    artist.delete(original, *original.children)
    assert api.rebuild(level) == () and top_of(level) == pytest.approx(1.5)
    artist.reopen()
    assert "renamed" not in bpy.data.objects


def test_a_copy_that_was_edited_no_longer_follows_and_says_so():
    level, kit = sliced(wall := plain_wall())
    panel = kit.sources("panel")[0]
    panel.data.vertices[0].co.y -= 0.01
    edited = points_of(panel)
    make_taller(wall)
    assert api.build(level, "a.glb").notes == ('"wall panel" has been edited, so it no longer follows "wall"',)
    assert (points_of(panel) == edited).all()


def test_the_door_follows_its_leaf_and_the_front_outlasts_an_applied_turn():
    wall, doorway = buttressed_wall(), bought_doorway()
    wall.rotation_euler.z = np.pi
    level, kit = sliced(wall, doorway)
    make_taller(bpy.data.objects["doorway_door"], 0.5)
    artist.select(wall)
    bpy.ops.object.transform_apply()
    api.rebuild(level)
    assert open_leaves(level)[:, 2].max() == pytest.approx(0.275, abs=1e-3)
    assert points_of(kit.sources("panel")[0], "stone")[:, 1].min() == pytest.approx(-0.575, abs=1e-3)


def test_appending_a_level_does_not_bring_the_original():
    level, _ = sliced(plain_wall())
    name = level.root.users_collection[0].name
    artist.save("level.blend")
    artist.append("level.blend", "Collection", name)
    assert "wall" not in bpy.data.objects and top_of(api.levels()[0]) == pytest.approx(0.75)
