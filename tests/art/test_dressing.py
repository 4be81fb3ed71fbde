"""Markers that stand, hang, collide and shine by their legend entries, and props placed by rules."""

import json
import math
from dataclasses import replace
from pathlib import Path

import artist
import numpy as np
import pytest
import shapely
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from seen import assert_shows_the_scene, gltf_json, gltf_nodes
from support import census, write_map

from wallslice_addon import api
from wallslice_addon.art.props import PROPS, modelled
from wallslice_addon.assembly.colliders import collision_mesh, hulls
from wallslice_addon.assembly.dressing import dressed, rules_of
from wallslice_addon.assembly.lamps import MAX_LAMPS
from wallslice_addon.assembly.obstacles import obstacles
from wallslice_addon.assembly.rules import assemble
from wallslice_addon.blender.levels.level import Level
from wallslice_addon.core.grids import components
from wallslice_addon.maps.tile import Tile
from wallslice_addon.maps.tilemap import TileMap
from wallslice_addon.styles.style import load_style, save_style
from wallslice_addon.tiling.plan import Rules, make_plan

STYLES = ("brick", "rock", "office", "garden", "ship")
HUMAN = {"size": 2, "height": 3}
ROOM = ["#######", "#..t..#", "#.....#", "#....$#", "#.....#", "###+###"]
TILES = (
    Tile("#"),
    Tile(".", "floor"),
    Tile(" ", "void"),
    Tile("+", "door"),
    Tile("^", "stairs"),
    Tile("w", "floor", height=-0.5, water=0.3),
    Tile("D", "floor", height=0.5),
)
CROWDED = ", ".join(
    f'{{prop = "stores", where = "{where}", collides = true, chance = 0.8}}' for where in ("corner", "edge", "floor")
)


def plan_of(rows, style, seed=0):
    glyphs = [tile.glyph for tile in TILES]
    cells = np.array([[glyphs.index(glyph) for glyph in row] for row in rows], np.uint16)
    return make_plan(TileMap(cells, TILES), {"": style}, Rules(dress=True, seed=seed))


def props_of(plan):
    return {
        divmod(int(place), plan.map.width): (each.rule.name, *shift.round(6), round(angle, 6))
        for each in dressed(plan)
        for place, shift, angle in zip(each.places, *each.stances)
    }


@st.composite
def dungeons(draw):
    """Rooms and corridors that overlap, with a few odd cells."""
    grid, spot = np.full((14, 14), "#"), st.integers(1, 12)
    for row, col, height, width in draw(st.lists(st.tuples(spot, spot, spot, spot), min_size=2, max_size=6)):
        grid[row : min(row + height, 13), col : min(col + width, 13)] = "."
    for row, col, glyph in draw(st.lists(st.tuples(spot, spot, st.sampled_from("##+^wD")), max_size=10)):
        grid[row, col] = glyph
    return ["".join(row) for row in grid]


@given(dungeons(), st.integers(0, 99), st.sampled_from([0, 0.41]))
def test_dressing_blocks_no_way(rows, seed, inset):
    plan = plan_of(rows, replace(load_style("blocks"), dressing=CROWDED, inset=inset, **HUMAN), seed)
    grid, props = np.array([list(row) for row in rows]), props_of(plan)
    free = grid == "."
    for row, col in props:
        near = grid[row - 1 : row + 2, col - 1 : col + 2]
        assert set(near.ravel()) <= set("#.") or set(near.ravel()) <= set("#D")
        assert "#" not in {*near[0, 1], *near[2, 1]} or near[0, 1] != near[2, 1], "in a corridor"
        assert "#" not in {*near[1, 0], *near[1, 2]} or near[1, 0] != near[1, 2], "in a corridor"
        assert not any(near[y, 1] == near[1, x] == "#" != near[y, x] for y in (0, 2) for x in (0, 2)), "in a gap"
        free[row, col] = False
    before, after = components(grid == "."), components(free)
    assert len(set(zip(before[free], after[free]))) == len(set(before[free]))
    for outline, _, _ in obstacles(assemble(plan)):
        shape = shapely.Polygon(outline)
        assert shape.exterior.is_ccw
        touched = [
            (row, col)
            for row, col in np.argwhere(grid != "#").tolist()
            if abs(col - outline[0, 0]) < 2 and abs(row + outline[0, 1]) < 2
            if shape.intersection(shapely.box(col, -row - 1, col + 1, -row)).area > 1e-3
        ]
        assert set(touched) <= props.keys()


@settings(max_examples=60)
@given(dungeons(), st.sampled_from(STYLES), st.integers(1, 12), st.integers(1, 12), st.sampled_from("#.+D"))
def test_an_edit_moves_only_the_props_near_it(rows, name, row, col, glyph):
    edited = [*rows[:row], rows[row][:col] + glyph + rows[row][col + 1 :], *rows[row + 1 :]]
    before, after = (props_of(plan_of(each, replace(load_style(name), **HUMAN))) for each in (rows, edited))
    changed = {cell for cell, _ in before.items() ^ after.items()}
    assert [cell for cell in changed if max(abs(cell[0] - row), abs(cell[1] - col)) > 3] == []


@pytest.mark.parametrize("name", STYLES)
def test_each_style_has_a_handful_of_props_and_a_lamp(name):
    rows = (["#" * 61] + ["#....." * 10 + "#"] * 5) * 4
    placed = {each.rule.name for each in dressed(plan_of(rows, replace(load_style(name), **HUMAN)))}
    assert len(placed) >= 5
    assert placed == {rule.name for rule in rules_of(load_style(name))}
    assert any(PROPS[each].lamp for each in placed)


def test_props_fit_a_cell_and_a_budget():
    for name, design in PROPS.items():
        surface = modelled(name)
        assert np.ptp(surface.points, axis=0)[:2].max() <= 1.7, name
        assert len(surface.sizes) <= (320 if design.lamp else 1000), name
        assert set(surface.materials) == set(range(len(design.materials))), name


def test_props_that_collide_are_in_the_mesh_and_the_hulls():
    style = replace(load_style(), dressing='{prop = "crate", where = "corner", collides = true}', **HUMAN)
    plan = plan_of(["######", *["#DDDD#"] * 4, "######"], style)
    assembly, bare = assemble(plan), assemble(replace(plan, rules=Rules()))
    assert len(list(hulls(assembly))) == len(list(hulls(bare))) + 4
    surface = collision_mesh(assembly)
    tree = BVHTree.FromPolygons(surface.points.tolist(), surface.corners[surface.triangle_corners()].tolist())
    for outline, base, top in obstacles(assembly):
        assert (base, top) == pytest.approx((0.25, 0.65))
        assert tree.ray_cast((*outline.mean(0), 1), (0, 0, -1))[0].z == pytest.approx(top, abs=1e-3)


def level_with(torch=(), chest=(), rows=ROOM, floor=(), **options):
    legend = {"#": "wall", ".": {"kind": "floor", **dict(floor)}, "+": "door"}
    legend["t"] = {"kind": "marker", "name": "torch", "prop": "torch", **dict(torch)}
    legend["$"] = {"kind": "marker", "name": "chest", "prop": "chest", **dict(chest)}
    Path("map.json").write_text(json.dumps({"legend": legend, "tiles": rows}))
    return api.import_map("map.json", **HUMAN | options).level


def document(source, **options):
    api.build(source, "level.json", **options)
    return json.loads(Path("level.json").read_text())


def lamps_of(blender):
    return [each for each in blender.context.scene.objects if each.type == "LIGHT"]


@pytest.mark.parametrize("style", ["brick", "rock", "office"])
def test_a_torch_meets_its_wall(blender, style):
    level_with(style=style)
    torch, graph = blender.data.objects["torch"], blender.context.evaluated_depsgraph_get()
    start = torch.location + Vector((0.2, -1, 0))
    is_hit, place, *_ = blender.context.scene.ray_cast(graph, start, (0, 1, 0))
    assert is_hit
    assert place.y == pytest.approx(torch.location.y, abs=0.2 if style == "rock" else 0.06)


@pytest.mark.parametrize(("place", "degrees", "x"), [("middle", 0, 11), ("facing", 90, 11), ("wall", -90, 11.64)])
def test_a_marker_turns_by_its_wall_and_stands_on_its_floor(blender, place, degrees, x):
    level_with(chest={"place": place}, floor={"height": 0.5})
    chest = blender.data.objects["chest"]
    assert (*chest.location, math.degrees(chest.rotation_euler.z)) == pytest.approx((x, -7, 0.5, degrees), abs=0.01)


def test_nudges_survive_changes_of_the_entry_and_the_floor(blender):
    level = level_with()
    chest = blender.data.objects["chest"]
    chest.location.y += 0.3
    chest.rotation_euler.z = 0.2
    api.change_tile(level, "$", place="facing", light=20, random_turn=True)
    api.change_tile(level, "$", random_turn=False, lift=0.25)
    api.change_tile(level, ".", height=1)
    assert (*chest.location, chest.rotation_euler.z) == pytest.approx((11, -6.7, 1.25, 0.2 + math.pi / 2), abs=1e-4)
    assert [each.data.energy for each in chest.children] == [20]
    assert level.set_aside == []


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_map_and_its_live_level_export_alike(blender, unit):
    blender.context.scene.unit_settings.scale_length = unit
    chest = {"random_turn": True, "collides": True, "light": 5, "properties": {"gold": 25, "a b": 'x"y'}}
    level = level_with(chest=chest, dress=True, floor={"height": 0.25})
    live, direct = document(level), document("map.json", dress=True, **HUMAN)
    assert live["dressing"] == direct["dressing"] != []
    assert {each["name"]: each["properties"] for each in live["markers"]}["chest"] == chest["properties"]
    for member, key in [
        ("markers", "position"),
        ("markers", "basis"),
        ("lights", "position"),
        ("lights", "brightness"),
    ]:
        ours, theirs = (sorted(np.round(each[key], 3).tolist() for each in it[member]) for it in (live, direct))
        assert np.allclose(ours, theirs, atol=2e-3), (member, key)
    areas = [[shapely.Polygon(each["outline"]).area for each in it["obstacles"]] for it in (live, direct)]
    assert areas[0] == pytest.approx(areas[1], abs=1e-3)
    assert 0.6 < areas[0][-1] < 1


def test_what_is_seen_is_exported_with_lamps_and_shared_meshes(blender):
    level = level_with(dress=True, rows=[row.replace("$", "t") for row in ROOM])
    assert_shows_the_scene(level)
    api.build("map.json", "direct.glb", dress=True, **HUMAN)
    for path in ("seen.glb", "direct.glb"):
        nodes = gltf_nodes(path)
        assert len({node["mesh"] for name, node in nodes.items() if name.startswith("torch")}) == 1
        lamps = [node["world"][:3, 3] for node in nodes.values() if "KHR_lights_punctual" in node.get("extensions", ())]
        places = [each.matrix_world.translation[:] for each in lamps_of(blender)]
        assert len(lamps) > 2
        assert np.allclose(sorted(np.round(lamps, 3).tolist()), sorted(np.round(places, 3).tolist()), atol=2e-3)
        assert gltf_json(path)["extensions"]["KHR_lights_punctual"]["lights"]


def test_lamps_keep_the_artists_changes_and_leave_nothing_behind(blender):
    level = level_with(dress=True, rows=["#" * 12, "#" + "." * 10 + "#", "#" * 12])
    moved, dimmed, deleted, *others = lamps_of(blender)
    moved.location.z, dimmed.data.energy = 1, 7
    artist.delete(deleted)
    api.paint(level, "t", [(20, 20)])
    api.erase(level, [(20, 20)])
    assert (moved.location.z, dimmed.data.energy, len(lamps_of(blender))) == (1, 7, len(others) + 2)
    api.change_rules(level, dress=False)
    assert sorted(level.set_aside) == sorted([moved.name, dimmed.name])
    assert len(blender.data.lights) == 2


def test_resizing_and_deleting_a_dressed_level_leave_nothing_behind(blender):
    level = level_with(dress=True)
    before = census()
    api.change_style(level.kits[""], size=1, height=1)
    assert blender.data.objects["chest"].dimensions.x < 0.5
    assert max(each.data.energy for each in lamps_of(blender)) < 10
    api.change_style(level.kits[""], **HUMAN)
    assert census() == before
    api.delete_level(level)
    assert (list(blender.context.scene.objects), list(blender.data.lights)) == ([], [])


def test_lamps_are_bounded_and_the_user_is_told(blender):
    write_map(["#" * 90, "." * 90] * 10)
    level, notes = api.import_map("map.json", dress=True)
    assert len(lamps_of(blender)) == MAX_LAMPS
    assert len(level.root.children) < MAX_LAMPS + 20
    assert any(f"only {MAX_LAMPS} of" in note for note in notes)


def test_any_one_prop_can_be_removed_or_kept(blender):
    level = level_with(dress=True, dressing=CROWDED)
    before = document(level)
    first, second, *others = before["dressing"]
    blender.context.view_layer.objects.active = level.root
    blender.context.scene.cursor.location = first["position"]
    assert blender.ops.wallslice.remove_prop() == {"FINISHED"}
    blender.context.scene.cursor.location = second["position"]
    assert blender.ops.wallslice.keep_prop() == {"FINISHED"}
    after = document(level)
    assert (after["dressing"], len(after["obstacles"])) == (others, len(before["obstacles"]) - 1)
    api.change_rules(level, seed=5)
    (kept,) = (each for each in document(level)["markers"] if each["type"] == "stores")
    assert kept["position"] == pytest.approx(second["position"], abs=1e-4)
    api.save_map(level, "saved.txt")
    assert document("saved.txt", dress=True, dressing=CROWDED, **HUMAN)["dressing"] == others
    with pytest.raises(api.WallSliceError, match="no prop at column 0, row 0"):
        api.remove_prop(level, (0, 0))


def test_rules_place_the_users_objects_and_files(blender):
    Path("art").mkdir()
    trimesh.creation.box((4, 1, 2)).export("art/slab.glb")
    Path("art/mine.toml").write_text(
        '[[dressing]]\nobject = "Urn.001"\nwhere = "corner"\ncollides = true\nlight = 9\n'
        '[[dressing]]\nprop = "slab.glb"\nwhere = "wall"\nspacing = 2\n'
    )
    save_style(load_style("art/mine.toml"), Path("copy.toml"))
    urn = artist.add_cube("Urn.001", size=0.5, location=(40, 3, 9))
    level = level_with(dress=True, style="copy.toml")
    found = document(level)
    assert {each["prop"] for each in found["dressing"]} == {"Urn.001", "slab"}
    assert found["obstacles"][0]["top"] == pytest.approx(0.5)
    assert np.min(found["obstacles"][0]["outline"], 0) == pytest.approx((2.04, -2.54))
    assert_shows_the_scene(level)
    urn.scale.z = 2
    assert document(level)["obstacles"][0]["top"] == pytest.approx(1)
    cell = next((each["col"], each["row"]) for each in found["dressing"] if each["prop"] == "Urn.001")
    api.keep_prop(level, cell)
    assert len(document(level)["obstacles"]) == len(found["obstacles"])
    blender.data.objects.remove(urn)
    notes = api.build("map.json", "out.glb", dress=True, style="copy.toml").notes
    assert any("no object or collection 'Urn.001'" in note for note in notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"chest": {"prop": "chset"}}, "there is no prop 'chset'; name a model file or one of banner"),
        ({"chest": {"prop": "gone.glb"}}, "gone.glb: there is no such file"),
        ({"chest": {"object": "Cube"}}, "an object or a prop, not both"),
        ({"chest": {"properties": {"a": [1]}}}, "properties must be names with text"),
        ({"dressing": '{prop = "torch", where = "roof"}'}, "dressing rule 1: where must be one of wall"),
        ({"dressing": '{where = "wall"}'}, "needs either a prop or an object"),
        ({"dressing": "torch"}, "dressing must be a list of tables"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(blender, options, message):
    before = census()
    with pytest.raises(api.WallSliceError, match=message):
        level_with(dress=True, **options)
    assert census() == before


def test_markers_follow_a_change_of_style_after_the_file_is_opened_again(blender):
    level_with(dress=True, style="brick")
    blender.data.objects["torch"].location.x += 0.5
    artist.reopen()
    (level,) = Level.all()
    assert not level.is_stale()
    blender.context.view_layer.objects.active = level.root
    assert blender.ops.wallslice.use_style(style="office") == {"FINISHED"}
    torch = blender.data.objects["torch"]
    assert torch.data == level.kits[""].objects()["prop_torch"][0].data
    assert (*torch.location[:2], len(torch.children)) == pytest.approx((7.5, -1.14, 1))
    api.reset_kit(level.kits[""])
    assert blender.data.objects["torch"].data == level.kits[""].objects()["prop_torch"][0].data
    assert level.set_aside == []


def test_check_refuses_a_prop_that_is_not_there():
    write_map(ROOM, legend={"#": "wall", "t": {"kind": "marker", "prop": "troch"}})
    with pytest.raises(api.WallSliceError, match="there is no prop 'troch'"):
        api.check("map.json")


@pytest.mark.slow
def test_many_markers_of_one_prop_stand_on_their_floor(blender):
    level = level_with(rows=["$" * 40] * 26 + ["." * 39 + "#"], chest={"floor": "."}, floor={"height": 1})
    graph = blender.context.evaluated_depsgraph_get()
    chests = [
        each.matrix_world.copy() for each in graph.object_instances if "chest" in each.object.name and each.is_instance
    ]
    assert (len(chests), {round(each.translation.z, 4) for each in chests}) == (1040, {1})
    assert {each["position"][2] for each in document(level)["markers"]} == {1}


def test_the_artists_mesh_replaces_a_prop_everywhere(blender):
    level = level_with(
        chest={"collides": True}, dress=True, dressing='{prop = "chest", where = "corner", collides = true}'
    )
    api.assign_piece(level.kits[""], artist.add_cube("mine", size=0.4), "prop_chest")
    assert len(blender.data.objects["chest"].data.vertices) == 8
    assert {round(each["top"], 4) for each in document(level)["obstacles"]} == {0.2}
    assert level.set_aside == []
    level.root.scale = (2, 2, 2)
    assert_shows_the_scene(level)


def test_a_duplicated_torch_stays_where_it_is_put_and_shines(blender):
    level = level_with()
    artist.duplicate(blender.data.objects["torch"], linked=True)
    copy = blender.data.objects["torch.001"]
    copy.location.x += 4
    place = copy.location[:]
    api.rebuild(level)
    assert (level.map.rows()[1], copy.location[:], len(lamps_of(blender))) == ("#..t.t#", place, 2)
    artist.delete(copy)
    api.rebuild(level)
    assert (len(lamps_of(blender)), level.set_aside) == (1, [])


def lit_level():
    """With torches of the dressing on every wall."""
    return level_with(dress=True, dressing='{prop = "torch", where = "wall", spacing = 2}')


def dressing_lamps(level):
    return sorted((each for each in level.root.children if each.type == "LIGHT"), key=lambda each: each.name)


def cell_of_lamp(lamp):
    return tuple(map(int, lamp.name.split("_")[1:]))


def shining(blender):
    """The place and power of each lamp."""
    blender.context.view_layer.update()
    lit = [each for each in lamps_of(blender) if not each.hide_render]
    return sorted((*np.round(each.matrix_world.translation, 3).tolist(), round(each.data.energy, 3)) for each in lit)


def test_a_kept_prop_takes_its_lamp_as_the_artist_left_it(blender):
    level = lit_level()
    edited, deleted, plain, *_ = dressing_lamps(level)
    cells = [cell_of_lamp(each) for each in (edited, deleted, plain)]
    edited.data.energy, edited.location.z = 500, 1
    artist.delete(deleted)
    before = shining(blender)
    assert [api.keep_prop(level, cell) for cell in cells] == [(), (), ()]
    api.rebuild(level)
    assert (shining(blender), edited.parent.type, level.set_aside) == (before, "MESH", [])


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_marker_that_is_painted_back_has_its_lamp_as_it_was(blender, is_deleted):
    level = level_with()
    (lamp,) = lamps_of(blender)
    lamp.data.energy = 500
    if is_deleted:
        artist.delete(lamp)
    before = shining(blender)
    api.paint(level, ".", [(3, 1)])
    assert shining(blender) == []
    api.paint(level, "t", [(3, 1)])
    assert (shining(blender), level.set_aside) == (before, [])


def test_lamp_edits_outlast_dress_being_switched_off_and_the_file_closed(blender):
    level = lit_level()
    edited, deleted, removed, renamed, *_ = dressing_lamps(level)
    edited.data.energy, renamed.name = 500, "mine"
    artist.delete(deleted)
    blender.data.objects.remove(removed)
    blender.data.objects.remove(blender.data.objects["torch"].children[0])
    before = shining(blender)
    api.change_rules(level, dress=False)
    assert shining(blender) == []
    artist.reopen()
    (level,) = Level.all()
    api.change_rules(level, dress=True)
    assert (shining(blender), level.set_aside) == (before, [])
    assert not blender.data.objects["mine"].hide_viewport


def test_a_duplicated_level_has_the_same_lamps_with_lights_of_its_own(blender):
    level = lit_level()
    artist.delete(dressing_lamps(level)[0], blender.data.objects["torch"].children[0])
    before = shining(blender)
    api.rebuild(Level(artist.duplicate(level.root)))
    assert shining(blender) == sorted(before * 2)
    assert {each.data.users for each in lamps_of(blender)} == {1}


def test_a_lamp_is_resized_in_place(blender):
    level = lit_level()
    renamed, matt, strong, plain, *_ = dressing_lamps(level)
    renamed.name, matt.visible_glossy, strong.data.energy = "mine", False, 500
    api.change_style(level.kits[""], size=1)
    direct = document("map.json", dress=True, dressing=level.kits[""].style.dressing, size=1, height=3)["lights"]
    places = sorted(np.round(each["position"], 3).tolist() for each in direct)
    assert np.allclose([each[:3] for each in shining(blender)], places, atol=2e-3)
    assert (renamed.name, matt.visible_glossy, strong.data.energy) == ("mine", False, 500)
    assert renamed.data.energy == matt.data.energy == plain.data.energy < 60
    api.change_rules(level, dress=False)
    assert sorted(level.set_aside) == sorted(each.name for each in (renamed, matt, strong))


@pytest.mark.parametrize("linked", [False, True])
def test_moved_and_duplicated_lamps_follow_their_entry(blender, linked):
    level = level_with()
    torch = blender.data.objects["torch"]
    artist.duplicate(torch, *torch.children, linked=linked).location.x += 4
    (moved,) = torch.children
    moved.location.z += 0.1
    api.change_tile(level, "t", light=200)
    assert [each.data.energy for each in lamps_of(blender)] == [200, 200]
    api.change_tile(level, "t", light=0, prop="banner")
    assert level.set_aside == [each.name for each in lamps_of(blender)] == [moved.name]


@pytest.mark.parametrize(
    "rule",
    [
        'prop = "torch", where = "wall"',
        'prop = "crate", where = "wall"',
        'prop = "table", where = "edge"',
        'prop = "barrel", where = "corner"',
        'prop = "shield", where = "floor", spacing = 2',
    ],
)
def test_kept_props_are_saved_with_their_poses(blender, rule):
    level = level_with(dress=True, dressing=f"{{{rule}}}", rows=["#####", *["#...#"] * 3, "#####"])
    props = document(level)["dressing"][-2:]
    for each in props:
        api.keep_prop(level, (each["col"], each["row"]))
    api.save_map(level, "saved.txt")
    for markers in (document(level)["markers"], document("saved.txt", **HUMAN)["markers"]):
        found = {(each["col"], each["row"]): each for each in markers}
        assert len(found) == len(props) > 0
        for prop in props:
            marker, angle = found[prop["col"], prop["row"]], math.radians(prop["rotation"])
            assert marker["position"] == pytest.approx(prop["position"], abs=1e-4)
            assert marker["basis"][0] == pytest.approx([math.cos(angle), math.sin(angle), 0], abs=1e-4)


@pytest.mark.parametrize("spacing", [1, 2])
def test_an_edited_lamp_moves_with_its_wall_when_the_text_gains_a_row(blender, spacing):
    level = level_with(dress=True, dressing=f'{{prop = "torch", where = "wall", spacing = {spacing}}}')
    lamp = blender.data.objects["lamp_1_2"]
    lamp.data.energy, place = 500, lamp.location.copy()
    saved = json.loads(Path("map.json").read_text())
    Path("map.json").write_text(json.dumps(saved | {"tiles": ["#" * 7, *ROOM]}))
    notes = api.reload(level)
    if spacing == 1:
        assert (notes, lamp.hide_render) == ((), False)
        assert lamp.location[:] == pytest.approx((place.x, place.y - 2, place.z))
    else:
        assert lamp.hide_render and lamp.name in notes[0]
    assert len(shining(blender)) == len(
        document("map.json", dress=True, dressing=level.kits[""].style.dressing, **HUMAN)["lights"]
    )


def test_lamps_are_exported_alike_at_any_unit_scale(blender):
    level, found = lit_level(), []
    for unit in (1, 0.01):
        blender.context.scene.unit_settings.scale_length = unit
        assert {round(np.linalg.det(each["basis"]), 4) for each in document(level)["props"]} == {1}
        api.build(level, "level.glb")
        lights = gltf_json("level.glb")["extensions"]["KHR_lights_punctual"]["lights"]
        found.append(sorted(each["intensity"] for each in lights))
    assert found[1] == pytest.approx(found[0], rel=1e-4)
    assert len(blender.data.lights) == len(lamps_of(blender))


def test_a_lamp_whose_cycles_settings_were_changed_is_kept(blender):
    level = api.import_map(write_map(["###", ".t."], legend={"t": {"kind": "marker", "prop": "torch"}})).level
    blender.data.lights[0].cycles.max_bounces = 2
    api.erase(level, [(1, 1)])
    assert [light.cycles.max_bounces for light in blender.data.lights] == [2]
