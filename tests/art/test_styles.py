"""The built-in styles as modelled kits."""

from dataclasses import replace
from pathlib import Path

import bpy
import artist
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from mathutils.bvhtree import BVHTree
from PIL import Image
from seen import assert_shows_the_scene, file_faces, gltf_json
from support import ROOMS, all_neighbourhoods, pixels, scene_triangles, write_map

from wallslice_addon import api
from wallslice_addon.art import catalogue
from wallslice_addon.art.floors import FLOORS
from wallslice_addon.blender import meshes
from wallslice_addon.blender.scratch import new_object
from wallslice_addon.geometry.surface import Surface
from wallslice_addon.kits.modelled import Modeller
from wallslice_addon.styles.style import PRESETS, load_style

pytestmark = pytest.mark.usefixtures("blender")
MODELLED = [name for name in PRESETS if load_style(name).is_modelled and name != "keep"]
HUMAN = {"size": 2, "height": 3}


def tree_of(rows, **options):
    bpy.ops.wm.read_homefile(use_empty=True)
    api.import_map(write_map(rows), **options)
    triangles, mesh = scene_triangles(), bpy.data.meshes.new("all")
    meshes.fill(mesh, Surface.loose(triangles, np.zeros((0, 2)), np.zeros(len(triangles), int)))
    whole = new_object("all", mesh, bpy.context.scene.collection)
    return BVHTree.FromObject(whole, bpy.context.evaluated_depsgraph_get())


def test_all_but_the_greyboxes_are_modelled():
    assert set(PRESETS) - set(MODELLED) == {"blocks", "greys", "keep"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "options"),
    [
        *((style, HUMAN) for style in MODELLED),
        ("brick", {"slice": 0.5, "round": True, "relief": 2, "wear": 1}),
        ("ship", {"inset": 0.3}),
    ],
    ids=str,
)
def test_no_daylight_no_back_face_and_nothing_in_the_gap(style, options):
    inside = [f"..{row}." for row in ["." * 31, *all_neighbourhoods()]]
    rows = ["#" * 36, *(f"#{row}#" for row in inside), "#" * 36]
    art, plain = (tree_of(rows, style=style, detail=detail, **options) for detail in ("full", "plain"))
    profile, chance = replace(load_style(style), **options), np.random.default_rng(1)
    floors = [(col, -row - 1, 0) for row, line in enumerate(rows) for col, glyph in enumerate(line) if glyph == "."]
    starts = chance.choice(floors, 20_000) + chance.uniform((0, 0, 0.08), (1, 1, 1.5 * profile.rise), (20_000, 3))
    aims = chance.normal(size=starts.shape)
    aims[:, 2] = -abs(aims[:, 2]) / 2 - 0.01
    faults, backs, met = [], 0, 0
    for start, aim in zip((starts * profile.size).tolist(), aims.tolist()):
        point, normal, _, distance = art.ray_cast(start, aim)
        plain_point, _, _, plain_distance = plain.ray_cast(start, aim)
        if not plain_point or not (1 < plain_point.x / profile.size < 35 and 1 < -plain_point.y / profile.size < 26):
            continue  # it may graze the top of the outermost wall
        if not point and plain_point.z > 0.9 * profile.height:
            continue  # it has passed over a top that is lower than the plain one
        is_wall = bool(point) and point.z > 0.06 * profile.size
        met += is_wall
        is_proud = is_wall and distance < plain_distance - 0.02 * profile.size
        backs += bool(point) and normal.dot(aim) > 0
        if not point or is_proud:
            faults.append((start, aim, point, normal, is_proud))
    assert met > 3000 and faults == []
    assert backs <= (20 if style == "garden" else 0)  # a leaf that is cut or bent may show a sliver of its inside


def test_walls_that_do_not_join_leave_no_slit():
    Path("tall.toml").write_text('base = "brick"\nheight = 2')
    api.import_map(
        write_map(["#%#", "%.%", "#%#"], legend={"%": {"kind": "wall", "style": "tall.toml"}}), style="brick"
    )
    points = scene_triangles().reshape(-1, 3)
    tree = BVHTree.FromPolygons(points.tolist(), np.arange(len(points)).reshape(-1, 3).tolist())
    chance = np.random.default_rng(0)
    rays = zip(chance.uniform((1, -2, 0.1), (2, -1, 0.9), (6000, 3)), chance.normal(size=(6000, 3)) * (1, 1, 0))
    assert all(tree.ray_cast(start.tolist(), aim.tolist())[0] for start, aim in rays)


def on_border(surface, axes):
    """The points in the tile's sides, without those that only a cut through a flat face has made."""
    points = surface.points.round(4) + 0.0
    return {tuple(point) for point in points[(np.abs(points[:, axes]) == 0.5).any(1)].tolist()}


@given(st.sampled_from(MODELLED), st.floats(0.3, 4), st.floats(0.25, 2), st.floats(0.5, 2), st.floats(0, 1))
@settings(max_examples=25, phases=[Phase.generate])
def test_variants_share_their_borders_at_any_setting(name, height, relief, stone_size, wear):
    style = replace(load_style(name), height=height, relief=relief, stone_size=stone_size, wear=wear)
    variants = catalogue.wall_design(style.pattern).variants
    panels = [catalogue.panel(style.pattern, style.shaping, variant) for variant in variants]
    floors = [
        catalogue.floor(style.floor_pattern, style.shaping, each) for each in FLOORS[style.floor_pattern].variants
    ]
    assert all(on_border(each, [0]) == on_border(panels[0], [0]) for each in panels)
    assert all(on_border(each, [0, 1]) == on_border(floors[0], [0, 1]) for each in floors)
    for slot in ("peak", "tee"):
        points = Modeller(style).walls(slot)[0].make().points
        assert np.abs(points[:, :2]).max() <= 0.5 + 1e-5
        assert points[:, 2].min() > -1e-5 and points[:, 2].max() == pytest.approx(style.rise, rel=0.08, abs=0.02)


@pytest.mark.parametrize("style", MODELLED)
def test_collision_is_that_of_the_plain_style(style):
    for detail in ("full", "plain"):
        api.export(write_map(ROOMS[:3]), detail, "godot", style=style, detail=detail)
    assert Path("full/map.tscn").read_text() == Path("plain/map.tscn").read_text()


def test_variants_are_mixed_and_one_can_be_pinned():
    legend = {"b": {"kind": "wall", "variant": "Barred"}}
    level = api.import_map(write_map(["#" * 30, "." * 30, "b" * 30], legend=legend), style="brick", **HUMAN).level
    assembly = level.blueprint().assembly
    names = {row: set() for row in range(3)}
    for key, places, *_ in (each for each in assembly.placements if each.key.slot in ("ridge", "floor")):
        for row in set(assembly.map.cells_of(places)[1].tolist()):
            names[row].add(assembly.asset(key).name)
    assert len(names[0]) > 3 and len(names[1]) > 3 and names[2] == {"barred"}


def test_the_floor_runs_on_to_a_thin_wall_and_no_further():
    tree = tree_of(["###", "#.#", "###"], style="office")
    for x, y, is_floor in ((0.6, -1.5, True), (0.6, -0.6, True), (0.4, -1.5, False)):
        assert bool(tree.ray_cast((x, y, 0.5), (0, 0, -1))[0]) == is_floor


@pytest.mark.slow
def test_detail_and_the_other_settings_work_live():
    level = api.import_map(write_map(["###.", "#...", "#+##"]), style="brick").level
    kit, counts = level.kits[""], []
    for change in ({"wear": 1}, {"detail": "plain"}, {"detail": "full"}, {"stone_size": 2}, {"floor_pattern": "tiles"}):
        assert api.change_style(kit, **change) == ()
        assert_shows_the_scene(level)
        counts.append(len(kit.collection.objects))
    assert counts[1] == 8 and counts[0] == counts[2] > counts[4] and kit.is_untouched()


def test_a_deleted_variant_stays_away_and_an_edited_one_stays():
    level = api.import_map(write_map(ROOMS), style="brick").level
    kit = level.kits[""]
    _, deleted, edited, *_ = before = kit.pieces()["ridge"]
    edited.data.vertices[0].co.z = 9
    bpy.data.objects.remove(deleted)
    api.change_style(kit, height=2)
    assert len(kit.pieces()["ridge"]) == len(before) - 1 and edited.data.vertices[0].co.z == 9
    api.change_style(kit, detail="plain")
    artist.reopen()
    (level,) = api.levels()
    api.change_style(level.kits[""], detail="full")
    ridges = level.kits[""].pieces()["ridge"]
    assert max(vertex.co.z for each in ridges for vertex in each.data.vertices) == 9 and len(ridges) == len(before) - 1


@pytest.mark.parametrize("change", [{"detail": "plain"}, {"pattern": "ship", "floor_pattern": "deck"}], ids=str)
def test_work_on_variants_waits_while_it_does_not_suit(change):
    kit = api.build_kit(style="brick")
    before, edited = (
        set(kit.collection.objects.keys()),
        [bpy.data.objects[f"brick {name}"] for name in ("ridge barred", "floor cracked")],
    )
    for each in edited:
        each.data.vertices[0].co.z = 9
    bpy.data.objects["brick face barred"].wallslice.weight = 0
    assert len(api.change_style(kit, **change)) == 2
    assert not set(edited) & {each for variants in kit.objects().values() for each in variants}
    assert api.change_style(kit, detail="full", pattern="brick", floor_pattern="flagstones") == ()
    assert set(kit.collection.objects.keys()) == before and kit.waiting() == []
    assert bpy.data.objects["brick face barred"].wallslice.weight < 1e-3


def test_a_kit_that_becomes_plain_looks_as_one_that_began_so_and_keeps_what_was_painted():
    level = api.import_map(write_map(["#+#", "..."]), style="brick").level
    kit = level.kits[""]
    ramp = kit.material("side").node_tree.nodes["Image Texture"].image
    ramp.pixels[0] = 1
    api.change_style(kit, detail="plain")
    api.render(level, "became.png", layout="edge16")
    api.render("map.json", "began.png", layout="edge16", style="brick", detail="plain")
    assert (pixels("became.png") == pixels("began.png")).all()
    api.change_style(kit, detail="full")
    assert kit.material("side").node_tree.nodes["Image Texture"].image == ramp and ramp.pixels[0] == 1


@pytest.mark.parametrize("suffix", ["obj", "usdc"])
def test_normals_come_back_unsmeared(suffix):
    api.build(write_map(["###", "#.+", "###"]), f"a.{suffix}", style="brick")
    (bpy.ops.wm.obj_import if suffix == "obj" else bpy.ops.wm.usd_import)(filepath=str(Path(f"a.{suffix}").absolute()))
    for mesh in bpy.data.meshes:
        large = (face for face in mesh.polygons if face.area > 1e-3)
        assert all(
            mesh.corner_normals[loop].vector.dot(face.normal) > 0.99 for face in large for loop in face.loop_indices
        )
    assert len(bpy.data.meshes)


@pytest.mark.parametrize("detail", ["full", "plain"])
@pytest.mark.parametrize("by_hand", [False, True])
def test_an_artists_image_lies_at_one_repeat_for_each_tile(detail, by_hand):
    Image.new("RGB", (4, 4), "red").save("red.png")
    options = {} if by_hand else {"side_texture": "red.png"}
    level = api.import_map(write_map(["###"]), style="brick", detail=detail, height=3, **options).level
    kit = level.kits[""]
    if by_hand:
        kit.material("side").node_tree.nodes["Image Texture"].image = bpy.data.images.load(
            str(Path("red.png").absolute())
        )
        api.rebuild(level)
    mesh = kit.pieces()["ridge" if detail == "full" else "solid"][0].data
    faces = [face for face in mesh.polygons if face.material_index == 1 and face.normal.y < -0.99]
    loops = [loop for face in faces for loop in face.loop_indices]
    heights = [mesh.vertices[mesh.loops[loop].vertex_index].co.z for loop in loops]
    assert np.polyfit(heights, [mesh.uv_layers[0].uv[loop].vector.y for loop in loops], 1)[0] == pytest.approx(
        1, abs=0.01
    )


@pytest.mark.parametrize("detail", ["full", "plain"])
def test_trims_stay_at_the_foot_and_the_top(detail):
    colors = {"trim_color": "#FF0000", "side_color": "#0000FF", "top_color": "#00FF00"}
    api.render(
        write_map(["###"]),
        "a.png",
        layout="edge16",
        tile_px=32,
        style="brick",
        detail=detail,
        height=3,
        drawn_height=3,
        **colors,
    )
    front = pixels("a.png")[32:, 36:60].mean(1)
    is_trim = front[:, 0] > front[:, 2]
    assert is_trim[:4].all() and is_trim[-4:].all() and not is_trim[10:-10].any()


def test_the_outline_of_blocks_follows_the_cuts():
    api.render(write_map(["#"]), "a.png", layout="edge16", view="top", tile_px=64, floor=False)
    top = pixels("a.png")
    is_wall = np.pad(top[..., 3] > 0, 1)
    is_rim = is_wall[1:-1, 1:-1] & ~(is_wall[:-2, 1:-1] & is_wall[2:, 1:-1] & is_wall[1:-1, :-2] & is_wall[1:-1, 2:])
    assert is_rim.sum() > 100 and (top[is_rim][:, 0] < 0.85 * top[32, 32, 0]).all()


@pytest.mark.parametrize("style", MODELLED)
@pytest.mark.parametrize("overlay", ["ore", "gems"])
def test_an_overlay_shows_on_every_style(style, overlay):
    legend = {"o": {"kind": "wall", "overlay": overlay, "overlay_color": "#FF00FF"}}
    api.render(write_map(["ooooo"] * 2, legend=legend), "a.png", layout="blob47", tile_px=64, style=style)
    red, green, blue, _ = np.moveaxis(pixels("a.png"), 2, 0)
    is_vein = (red > 80) & (blue > 80) & (green < 20)
    assert all(is_vein[:, 64 * col : 64 * col + 64].any() for col in range(1, 4)) and is_vein.mean() < 0.2


def test_the_ships_strips_glow_in_the_file():
    api.build(write_map(ROOMS), "a.glb", style="ship")
    glowing = [each["name"] for each in gltf_json("a.glb")["materials"] if each.get("emissiveFactor")]
    assert len(glowing) == 1 and glowing[0] in file_faces("a.glb")[1]
