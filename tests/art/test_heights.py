"""Floors at different heights, stairs, water and ceilings. Rays and a plain walk over the cells are the judges."""

import json
from pathlib import Path

import bpy
import artist
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from mathutils.bvhtree import BVHTree
from seen import assert_shows_the_scene, file_faces, gltf_json
from support import grids, pixels, scene_triangles, write_map

from wallslice_addon import api
from wallslice_addon.assembly.colliders import collision_mesh, hulls
from wallslice_addon.assembly.rules import assemble
from wallslice_addon.core.grids import STEPS
from wallslice_addon.geometry.weld import Triangles
from wallslice_addon.tiling.passages import Body, legal_moves

HEIGHTS = {".": 0, "D": 1, "p": -1.5, "w": -0.75}
LEGEND = {glyph: {"kind": "floor", "height": height} for glyph, height in HEIGHTS.items()} | {"^": "stairs"}
LEGEND["w"]["water"] = 0.5
HALL = [
    "##########",
    "#D#D#ww^.#",
    "#DDD.w#..#",
    "#.^^..w#.#",
    "#p.......#",
    "#pp^^.#D.#",
    "#p#p.D#p.#",
    "##########",
]
HUMAN = {"size": 2, "height": 3}


def hall(rows=HALL):
    return write_map(rows, legend=LEGEND)


def tree(triangles):
    points = triangles.reshape(-1, 3)
    return BVHTree.FromPolygons(points.tolist(), np.arange(len(points)).reshape(-1, 3).tolist())


def height_at(shapes, x, y, start=2.5):
    return max(hit.z for shape in shapes if (hit := shape.ray_cast((x, y, start), (0, 0, -1))[0]))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"inset": 0.2, "taper": 0.1},
        {"style": "brick"},
        pytest.param({"style": "office"}, marks=pytest.mark.slow),
        pytest.param({"style": "rock"}, marks=pytest.mark.slow),
        pytest.param({"style": "garden"}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_no_ray_gets_out_of_a_roofed_level(blender, options):
    api.import_map(hall(), ceiling=True, **HUMAN | options)
    level, chance = tree(scene_triangles()), np.random.default_rng(2)
    cells = [
        (col, -row - 1, HEIGHTS[glyph])
        for row, line in enumerate(HALL)
        for col, glyph in enumerate(line)
        if glyph in HEIGHTS
    ]
    starts = (chance.choice(cells, 8000) + chance.uniform((0.1, 0.1, 0.15), (0.9, 0.9, 1.5), (8000, 3))) * (2, 2, 1)
    hits = [
        (start, aim, *level.ray_cast(start, aim))
        for start, aim in zip(starts.tolist(), chance.normal(size=starts.shape).tolist())
    ]
    assert [(start, aim) for start, aim, point, *_ in hits if not point] == []
    backs = [
        point[:] for _, aim, point, normal, *_ in hits if normal.dot(aim) > 0 and abs(point.z + 0.25) > 1e-4
    ]  # not water
    assert len(backs) <= (8 if "style" in options else 0), backs


def test_collision_follows_the_floors_and_stairs_are_ramps():
    assembly = assemble(api.check(hall(), **HUMAN).plan)
    welded = [tree(2 * Triangles.of(collision_mesh(assembly)).points)]
    convex = [tree(2 * Triangles.of(hull).points) for hull in hulls(assembly)]
    for shapes in (welded, convex):
        for row, line in enumerate(HALL):
            for col in (col for col, glyph in enumerate(line) if glyph in HEIGHTS):
                assert height_at(shapes, 2 * col + 1, -2 * row - 1) == pytest.approx(HEIGHTS[line[col]], abs=1e-4)
        slope = [height_at(shapes, x, -11) for x in np.linspace(6.01, 9.99, 9)]
        assert slope == pytest.approx(np.linspace(-1.5, 0, 9), abs=0.01)


def test_the_ground_under_a_cut_lies_with_its_floor(blender):
    api.import_map(hall(["DDD", "D#.", "D.."]), **HUMAN)
    level = [tree(scene_triangles())]
    assert [height_at(level, x, y) for x, y in ((2.1, -2.1), (3.9, -3.9))] == pytest.approx([1, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("rows", "rotation"), [("D^^.", 90), (".^^D", 270), (["D", "^", "^", "."], 0), (["p", "^", "^", "w"], 180)]
)
def test_stairs_climb_to_the_higher_floor_and_share_the_rise(blender, rows, rotation):
    api.build(hall([rows] if isinstance(rows, str) else rows), "level.json")
    level = json.loads(Path("level.json").read_text())
    heights = np.ravel(level["heights"])
    rise = abs(heights[0] - heights[3]) / 2
    assert [(each["rotation"], each["rise"]) for each in level["stairs"]] == [(rotation, rise)] * 2
    assert sorted(heights[1:3]) == [heights.min(), heights.min() + rise]


@pytest.mark.parametrize("rows", [["..", ".^", ".."], ["..", "D^"], ["....", ".^^#"]])
def test_stairs_that_lead_nowhere_are_refused_with_their_cell(rows):
    with pytest.raises(api.WallSliceError, match=r"map.json: the stairs at column 1, row 1 lead nowhere"):
        api.check(hall(rows))


@given(grids("..DDp#", most=6))
@settings(max_examples=60, phases=[Phase.generate])
def test_a_body_steps_only_between_floors_of_one_height(rows):
    moves, flat = (
        legal_moves(api.check(write_map(rows, legend=legend), size=2).plan, Body())
        for legend in (LEGEND, dict.fromkeys(HEIGHTS, "floor"))
    )
    for (row, col), mask in np.ndenumerate(flat):
        for bit, (east, south) in enumerate(STEPS):
            passed = (
                {rows[r][c] for r in (row, row + south) for c in (col, col + east)} - {"#"} if mask >> bit & 1 else ()
            )
            assert bool(moves[row, col] >> bit & 1) == (len(passed) == 1)


@pytest.mark.parametrize(("size", "climbs"), [(2, True), (0.9, False)])
def test_stairs_are_walked_from_end_to_end_unless_they_are_too_steep(size, climbs):
    moves = legal_moves(api.check(hall(["DDD", ".^.", "..."]), size=size).plan, Body())
    assert moves[1, 1] == (0b10001 if climbs else 0)


def test_a_raised_floor_meets_a_leaning_wall(blender):
    api.import_map(hall(["###", "#D#", "###"]), taper=0.3, **HUMAN)
    assert height_at([tree(scene_triangles())], 1.85, -3) == pytest.approx(1)


@pytest.mark.slow
def test_modelled_heights_are_exported_as_they_show(blender):
    assert_shows_the_scene(api.import_map(hall(["D^w#"]), style="brick", ceiling=True, **HUMAN).level)


def test_edits_show_and_are_exported(blender):
    level = api.import_map(hall(["#####", "#D^.#", "#w..#", "#####"]), **HUMAN).level
    assert_shows_the_scene(level)
    api.change_tile(level, "D", height=0.5)
    api.change_rules(level, ceiling=True)
    api.change_style(level.kits[""], size=1.5)
    artist.reopen()
    (level,) = api.levels()
    assert_shows_the_scene(level)
    before = level.map
    with pytest.raises(api.WallSliceError, match="lead nowhere"):
        api.paint(level, ".", [(1, 1)])
    assert level.map == before
    level.root.scale = (2, 2, 2)
    assert_shows_the_scene(level)


def test_an_artists_stairs_are_stretched_to_each_rise(blender):
    level = api.import_map(hall(["D^.^p"])).level
    steps = artist.add_cube("steps", None, 1)
    steps.data.transform(type(steps.matrix_world).Translation((0, 0, 0.5)))
    assert api.assign_piece(level.kits[""], steps, "stairs") == ()
    api.build(level, "a.glb")
    level_tree = [tree(file_faces("a.glb")[0])]
    assert [height_at(level_tree, x, -0.1) for x in (1.9, 3.9)] == pytest.approx([1, 0], abs=1e-4)


def test_edited_stairs_outlast_a_change_of_size_and_an_edited_window_is_named(blender):
    legend = LEGEND | {"o": {"kind": "window", "floor": "D"}}
    level = api.import_map(write_map(["#o#", "DDD", ".^.", "..."], legend=legend), **HUMAN).level
    for name in ("blocks stairs 0.5", "blocks window single 0.5"):
        bpy.data.objects[name].data.vertices[0].co.x = -0.25
    api.rebuild(level)
    (note,) = api.change_style(level.kits[""], size=4)
    assert "window single 0.5" in note
    assert min(abs(each.co.x + 0.5) for each in level.kits[""].objects()["stairs 0.25"][0].data.vertices) < 1e-5


def test_erasing_or_duplicating_a_marker_changes_no_height(blender):
    legend = LEGEND | {"$": {"kind": "marker", "name": "chest", "floor": "D"}}
    level = api.import_map(write_map(["D$D", "DD.", "..."], legend=legend)).level
    copy = bpy.data.objects["chest"].copy()
    level.root.users_collection[0].objects.link(copy)
    copy.location = (1.5, -2.5, 0)
    api.rebuild(level)
    assert level.map.rows() == ["D$D", "D$.", "..."]
    api.erase(level, [(1, 0)])
    assert level.map.rows()[0] == "DDD"


def test_a_floor_above_the_ceiling_is_refused():
    with pytest.raises(api.WallSliceError, match="column 1, row 0 is above the ceiling"):
        api.check(hall([".D"]), ceiling=True)


def test_the_cutaway_of_a_mirrored_level_is_its_mirror_image(blender):
    level = api.import_map(hall(["####", "#D.#", "####"]), height=2).level
    options = {"cutaway": True, "turn": 0, "tilt": 45, "resolution": 48, "samples": 1}
    api.render(level, "a.png", **options)
    level.root.scale.x = -1
    api.render(level, "b.png", **options)
    assert np.abs(pixels("a.png")[:, ::-1, 3] - pixels("b.png")[..., 3]).mean() < 8


def test_water_is_clear_and_has_no_collision(blender):
    api.build(hall(["###", "#w#", "###"]), "a.glb")
    triangles, names = file_faces("a.glb")
    surface = triangles[np.array(names) == "blocks water"]
    assert np.allclose(surface[..., 2], -0.25) and len(surface)
    assert [each["alphaMode"] for each in gltf_json("a.glb")["materials"] if each["name"] == "blocks water"] == [
        "BLEND"
    ]
    solid = collision_mesh(assemble(api.check("map.json").plan))
    assert not np.isclose(solid.points[:, 2], -0.25).any()


def test_2d_says_that_it_draws_floors_flat(blender):
    assert any("at one height" in note for note in api.draw(hall(), "a.png").notes)


def test_a_kit_keeps_few_pieces_of_heights_that_are_gone(blender):
    level = api.import_map(hall(["D."])).level
    for step in range(1, 40):
        api.change_tile(level, "D", height=step / 50)
    assert len(bpy.data.objects) < 80
