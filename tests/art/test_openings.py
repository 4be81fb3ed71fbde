"""Doors, their leaves, and windows. Rays through what is shown and what collides are the judges."""

import json
import shutil
from pathlib import Path

import bpy
import artist
import numpy as np
import pytest
from bought import add_box, bought_doorway
from hypothesis import given, settings
from mathutils.bvhtree import BVHTree
from seen import assert_shows_the_scene, file_faces, gltf_json
from support import KINDS, ROOT, assert_same_picture, grids, pixels, scene_triangles, write_map

import wallslice_addon
from wallslice_addon import api
from wallslice_addon.assembly.colliders import collision_mesh, hulls
from wallslice_addon.assembly.doors import leaves
from wallslice_addon.assembly.rules import assemble
from wallslice_addon.core.grids import STEPS
from wallslice_addon.geometry.weld import Triangles
from wallslice_addon.maps.tile import Tile
from wallslice_addon.maps.tilemap import TileMap
from wallslice_addon.styles.style import Profile
from wallslice_addon.tiling.openings import doorways
from wallslice_addon.tiling.passages import Body, legal_moves
from wallslice_addon.tiling.plan import Rules, make_plan

LEGEND = {"x": {"kind": "door", "open": False}, "=": {"kind": "window"}}
HUMAN = {"size": 2, "height": 3}
SOUTH, UP, DOWN = (0, -1, 0), (0, 0, 1), (0, 0, -1)
slow = pytest.mark.slow
pytestmark = pytest.mark.usefixtures("blender")


def level_of(wall, floor=0, **options):
    """With `wall` as row 1, between two rows of floor."""
    legend = LEGEND | {".": {"kind": "floor", "height": floor}}
    rows = ["." * len(wall), wall, "." * len(wall)]
    return api.import_map(write_map(rows, legend=legend), **(HUMAN | options)).level


def plan_of(rows, **profile):
    entries = {glyph: {"kind": kind} for glyph, kind in KINDS.items()} | LEGEND
    tiles = tuple(Tile(glyph, **entry) for glyph, entry in entries.items())
    cells = np.array([[list(entries).index(glyph) for glyph in row] for row in rows], np.uint16)
    return make_plan(TileMap(cells, tiles), {"": Profile(**profile)}, Rules())


def tree(triangles):
    points = triangles.reshape(-1, 3)
    return BVHTree.FromPolygons(points.tolist(), np.arange(len(points)).reshape(-1, 3).tolist())


def colliders(assembly):
    solids = ([collision_mesh(assembly)], hulls(assembly))
    return [tree(np.concatenate([Triangles.of(each).points for each in some]) * assembly.size) for some in solids]


def is_clear(shapes, x, z, size=2):
    return shapes.ray_cast((x, -size / 2, z), SOUTH, 2 * size)[0] is None


@pytest.mark.parametrize(
    ("options", "floor"),
    [
        ({}, 0),
        ({"inset": 0.1, "taper": 0.2}, 0.5),
        ({}, -1.5),
        ({"style": "brick"}, -1.5),
        ({"style": "office"}, 0.5),
        *(pytest.param({"style": style}, 0, marks=slow) for style in ("rock", "garden", "ship")),
    ],
    ids=str,
)
def test_openings_are_holes_in_a_wall_with_a_level_top(options, floor):
    level = level_of("#+=x#++#", floor, **options)
    seen, solid = tree(scene_triangles()), colliders(level.blueprint().assembly)
    for shapes in (seen, *solid):
        assert all(is_clear(shapes, x, floor + z) for x in (2.6, 3, 3.4, 10.7, 12, 13.3) for z in (0.2, 1.6))
        assert not any(is_clear(shapes, x, floor + z) for x in (2.1, 3.9, 10.1, 13.9) for z in np.arange(0.2, 2, 0.3))
        assert not any(is_clear(shapes, x, z) for x in (3, 5, 7, 12) for z in np.arange(floor + 2.3, 2.75, 0.2))
        assert all(2.7 < shapes.ray_cast((x, -3.01, 9), DOWN)[0].z < 3.15 for x in (2.2, 3, 5, 12))
        assert shapes.ray_cast((3, -3, floor + 1), UP)[0].z - floor == pytest.approx(2.2, abs=0.11)
    assert not all(is_clear(seen, x, floor + 1) for x in (6.95, 7, 7.05))
    assert not any(is_clear(shapes, x, floor + 1.3) for shapes in solid for x in (4.6, 5.1))
    if options.get("style") not in ("office", "ship"):  # which have glass
        assert is_clear(seen, 5.13, floor + 1.3)
    assert_shows_the_scene(level)


@pytest.mark.parametrize(("height", "floor"), [(2.3, 0), (3, 1), (3, 3.5)])
def test_a_low_wall_has_a_gateway(height, floor):
    level = level_of("#+=#", floor, height=height)
    for shapes in (tree(scene_triangles()), *colliders(level.blueprint().assembly)):
        assert shapes.ray_cast((3, -3, 9), DOWN)[0].z == pytest.approx(floor)


def test_leaves_are_nodes_on_their_hinges_and_level_json_agrees():
    level = api.import_map(write_map(["#+#xx#", "=....+", "######"], legend=LEGEND), **HUMAN).level
    api.build(level, "a.glb")
    api.build(level, "a.json")
    document = json.loads(Path("a.json").read_text())
    assert [(each["col"], each["open"], len(each["leaves"])) for each in document["doors"]] == [
        (1, True, 1),
        (3, False, 1),
        (4, False, 1),
        (5, True, 1),
    ]
    assert [each["width"] for each in document["doors"]] == [1.03, 2.96, 2.96, 1.03]
    assert [(each["col"], each["row"], each["rotation"]) for each in document["windows"]] == [(0, 1, 90)]
    nodes = [node for node in gltf_json("a.glb")["nodes"] if node["name"].startswith("leaf")]
    found = []
    for node in nodes:
        (x, z, south), (_, sine, _, cosine) = node["translation"], node.get("rotation", (0, 0, 0, 1))
        found.append((x, -south, z, round(np.degrees(2 * np.arctan2(sine, cosine))) % 360))
    listed = [
        (*leaf["hinge"], (leaf["rotation"] + leaf["swing"] * door["open"]) % 360)
        for door in document["doors"]
        for leaf in door["leaves"]
    ]
    assert np.allclose(sorted(found), sorted(listed), atol=1e-4) and len({node["mesh"] for node in nodes}) == 2


@given(grids("##..+x=", 7))
@settings(max_examples=40)
def test_each_cell_is_in_one_door_and_no_move_meets_a_wall(rows):
    plan = plan_of(rows, **HUMAN)
    assembly, glyphs = assemble(plan), "".join(rows)
    assert sorted(place for door in doorways(plan) for place in door.places) == [
        place for place, glyph in enumerate(glyphs) if glyph in "+x"
    ]
    hung = leaves(assembly)
    assert len({leaf.name for leaf in hung}) == len(hung) == sum(len(each.places) for each in assembly.separate)
    assert all((leaf.shut[0, 3] // 1, -leaf.shut[1, 3] // 1) == leaf.cell for leaf in hung)
    solid = tree(Triangles.of(collision_mesh(assembly)).points)
    for (row, col), mask in np.ndenumerate(legal_moves(plan, Body())):
        for east, south in (step for bit, step in enumerate(STEPS) if mask >> bit & 1):
            starts = [(col + 0.5 + aside, -row - 0.5, 0.7) for aside in (-0.02, 0.02)]  # a diagonal may graze a corner
            assert any(solid.ray_cast(each, (east, -south, 0), np.hypot(east, south))[0] is None for each in starts)


def test_a_body_must_fit_between_the_leaves_and_a_shut_door_opens():
    plan = plan_of([".........", "#+#x#=#++", "........."], **HUMAN)
    passes = {width: (legal_moves(plan, Body(width))[0] >> 4 & 1).tolist() for width in (1.03, 1.04, 3)}
    assert passes == {1.03: [0, 1, 0, 1, 0, 0, 0, 1, 1], 1.04: [0] * 7 + [1, 1], 3: [0] * 9}


def test_runs_are_split_where_they_differ_or_grow_too_long():
    assert [len(door.places) for door in doorways(plan_of(["#++xx#" + "+" * 7 + "#"]))] == [2, 2, 3, 4]
    assert [door.turn for door in doorways(plan_of([".###.", ".+++.", ".###."]))] == [1, 1, 1]


@pytest.mark.parametrize(("layout", "options"), [("edge16", {}), ("blob47", {"style": "brick", **HUMAN})], ids=str)
def test_sprites_show_whole_doors_and_windows(layout, options):
    write_map(["#+x=++#", "=.....x", "#.....+", "#######"], legend=LEGEND)
    api.bake("sheet", options.get("style", ()), layout=layout, **{n: v for n, v in options.items() if n != "style"})
    assert api.draw("map.json", "drawn.png", sheet="sheet").notes == ()
    api.render("map.json", "rendered.png", layout=layout, **options)
    assert_same_picture("drawn.png", "rendered.png")
    picture = pixels("drawn.png")
    _, *cells = np.split(picture, 7, axis=1)[:4]
    assert len({cell.tobytes() for cell in cells}) == 3


def test_an_edited_doorway_keeps_a_leaf_that_fits():
    level = level_of("#x#")
    kit = level.kits[""]
    kit.objects()["door"][0].data.vertices[0].co.z += 0.01
    api.change_style(kit, size=4, height=6)
    seen = tree(scene_triangles())
    assert not any(is_clear(seen, x, z, 4) for x in np.arange(5.05, 7, 0.2) for z in (1, 4.3))
    assert doorways(level.blueprint().plan)[0].aperture.width == pytest.approx(0.55)
    assert_shows_the_scene(level)


def test_a_whole_door_gets_no_leaves_and_is_not_widened():
    level = level_of("#xx#", 1)
    api.assign_piece(level.kits[""], add_box("beam", (0, 0, 2.75), (2, 0.2, 0.5)), "door")
    artist.delete(bpy.data.objects["beam"])
    assembly = level.blueprint().assembly
    assert leaves(assembly) == [] and [door.width for door in doorways(assembly.plan)] == [0.8, 0.8]
    assert scene_triangles()[..., 2].max() == pytest.approx(3)
    assert_shows_the_scene(level)


@pytest.mark.parametrize("floor", [0, -1])
def test_an_artists_leaves_shut_their_own_doorway(floor):
    level, doorway = level_of("#+#x#", floor), bought_doorway(leaves=2)
    api.assign_piece(level.kits[""], doorway, "doorway")
    api.build(level, "a.glb")
    seen, assembly = tree(file_faces("a.glb")[0]), level.blueprint().assembly
    assert is_clear(seen, 3.1, floor + 1) and not any(is_clear(seen, x, floor + 1) for x in (6.6, 6.9, 7.1, 7.4))
    for shapes in colliders(assembly):
        assert is_clear(shapes, 2.52, floor + 1) and not is_clear(shapes, 2.48, floor + 1)
    assert len(hung := leaves(assembly)) == 4
    assert np.ptp(assembly.asset(hung[0].key).collider().surface.points[:, 0]) == pytest.approx(0.25, abs=1e-3)


def test_a_scaled_level_keeps_its_doors():
    level = level_of("#+=xx#")
    level.root.scale = (0.5, 0.5, 0.5)
    assert_shows_the_scene(level)


def test_engines_get_leaves_and_solid_windows():
    level = level_of("#+=#")
    (note,) = api.export(level, "unreal", "unreal").notes
    assert "map_pieces.fbx" in note and b"UCX_map_00" in Path("unreal/map.fbx").read_bytes()
    assert b"leaf" in Path("unreal/map_pieces.fbx").read_bytes()
    api.export(level, "tiled", "tiled")
    (window,) = Path("tiled").glob("*window*.tsx")
    assert window.read_text().count("<polygon") == 2


def test_a_door_that_was_edited_in_version_1_stays_whole():
    shutil.copytree(ROOT / "tests/stored/1", "stored")
    wallslice_addon.unregister()  # or opening the file would upgrade it
    artist.open_file("stored/level.blend")
    (door,) = (each for each in bpy.data.meshes if str(each.get("wallslice_derived")).startswith("door"))
    door.vertices[0].co.z = 5
    artist.save("stored/edited.blend")
    wallslice_addon.register()
    artist.open_file("stored/edited.blend")
    (level,) = api.levels()
    api.rebuild(level)
    assembly = level.blueprint().assembly
    assert leaves(assembly) == [] and {door.width for door in doorways(assembly.plan)} == {0.8}
    assert scene_triangles()[..., 2].max() == pytest.approx(5 * assembly.size)
    assert_shows_the_scene(level)
