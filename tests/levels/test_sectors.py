"""Large levels stand in sectors. Here the sectors are tiny, so that small maps have many borders between them."""

from collections import defaultdict
from dataclasses import replace

import bpy
import artist
import numpy as np
import pytest
from awkward import new_material
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial import cKDTree
from seen import assert_shows_the_scene
from support import write_map

from wallslice_addon import api
from wallslice_addon.assembly import assistance, lamps, sectors
from wallslice_addon.assembly.rules import assemble
from wallslice_addon.blender.levels import building, marker_clouds, scopes
from wallslice_addon.blender.levels.level import Level
from wallslice_addon.maps import strokes
from wallslice_addon.maps.tile import Tile
from wallslice_addon.maps.tilemap import Region, TileMap
from wallslice_addon.styles.style import load_style
from wallslice_addon.tiling.plan import Rules, make_plan

SIDE = 8
LEGEND = {
    "%": {"kind": "wall", "tint": "#FF8080", "group": "red"},
    "^": {"kind": "floor", "height": 0.5},
    "~": {"kind": "floor", "height": -0.5, "water": 0.3},
    "=": "stairs",
    "+": "door",
    "w": "window",
    "@": {"kind": "marker", "name": "spawn"},
    "t": {"kind": "marker", "name": "torch", "prop": "torch"},
}
BRUSHES = "##%..^^~==++w@t "


@pytest.fixture
def small_sectors(monkeypatch):
    monkeypatch.setattr(sectors, "MOST_CELLS_UNDIVIDED", SIDE * SIDE)
    monkeypatch.setattr(sectors, "LEAST_SIDE", SIDE)
    monkeypatch.setattr(sectors, "_MOST_CARRIERS", 10**6)


@pytest.fixture
def partial_edits(monkeypatch):
    """Whether each edit has kept to some sectors."""
    found, scope_of_edit = [], building.scope_of_edit

    def noted(level, blueprint):
        found.append(scope := scope_of_edit(level, blueprint))
        return scope

    monkeypatch.setattr(building, "scope_of_edit", noted)
    return found


def rooms(size=48):
    return ["".join("#" if col % 7 == 0 or row % 6 == 0 else "." for col in range(size)) for row in range(size)]


def shown(level):
    """Every instance, lamp, marker and stretch of floor, as Blender has evaluated them."""
    found, floor = defaultdict(list), np.zeros(4)
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        subject, owner = each.object.original, (each.parent if each.is_instance else each.object).original
        if Level.holding(owner) != level or owner == level.root or (subject.is_instancer and not each.is_instance):
            continue
        if subject.name.endswith(" floor"):
            floor += sum((np.array([1, *face.center]) * face.area for face in subject.data.polygons), np.zeros(4))
        elif each.is_instance or not subject.name.endswith(" piece"):
            mesh = subject.data if subject.type == "MESH" else None
            look = (len(mesh.vertices), *(each.diffuse_color[:] for each in mesh.materials)) if mesh else subject.type
            found[look].append(np.array(each.matrix_world).ravel())
    return found | {"floor": [floor / 1000]}


def assert_alike(ours, right):
    assert {look: len(poses) for look, poses in ours.items()} == {look: len(poses) for look, poses in right.items()}
    for look, poses in ours.items():
        assert cKDTree(poses).query(right[look])[0].max() < 1e-3, look


def undivided(level):
    return Level.create(level.blueprint(), bpy.context.scene, sector_side=0)


def part(sector, title):
    return next(each for each in bpy.data.objects if each.name.endswith(f" {sector} {title}"))


@pytest.mark.parametrize(
    ("options", "more"),
    [
        ({}, {}),
        ({"taper": 0.1, "ceiling": True}, {}),
        ({"style": "brick", "dress": True}, {}),
        ({}, {"@": {"kind": "marker", "name": "spawn", "place": "facing"}}),
    ],
)
def test_painting_sector_by_sector_shows_what_a_whole_build_does(blender, small_sectors, partial_edits, options, more):
    level = api.import_map(write_map(rooms(), legend=LEGEND | more), **options).level
    chance = np.random.default_rng(3)
    for _ in range(60):
        start = chance.integers(1, 47, 2)
        end = np.clip(start + chance.integers(-12, 13, 2) * chance.permutation([0, 1]), 0, 47)
        api.paint(level, chance.choice(list(BRUSHES)), [start, end], "line", assist=True)
        if len(partial_edits) % 10 == 0:
            whole = undivided(level)
            assert_alike(shown(level), shown(whole))
            api.delete_level(whole)
    assert level.sector_side == SIDE
    assert sum(map(bool, partial_edits)) > 20


def test_the_same_lamps_are_lit_when_there_are_too_many(blender, small_sectors, partial_edits, monkeypatch):
    for module in (lamps, scopes):
        monkeypatch.setattr(module, "MAX_LAMPS", 6)
    level = api.import_map(write_map(rooms(), legend=LEGEND)).level
    cells = [(col, row) for col in (1, 15, 29, 43) for row in (1, 19, 37)]
    for glyph, cell in [*(("t", cell) for cell in cells), *((".", cell) for cell in cells)]:
        api.paint(level, glyph, [cell])
        lit = sorted(each.name for each in bpy.data.objects if each.type == "LIGHT")
        assert lit == sorted("lamp_{}_{}".format(*each.cell) for each in lamps.lamps(level.blueprint().assembly))
    assert any(partial_edits)


def test_a_dab_leaves_the_other_sectors_alone(blender):
    level = api.import_map(write_map(rooms(300))).level
    api.paint(level, "#", [(190, 67)])  # so that the sector has every piece that the dab needs
    bpy.context.view_layer.update()
    updated = []

    def note(scene, graph):
        updated.extend(each.id.name for each in graph.updates)

    bpy.app.handlers.depsgraph_update_post.append(note)
    api.paint(level, "#", [(197, 67)])
    bpy.context.view_layer.update()
    bpy.app.handlers.depsgraph_update_post.remove(note)
    assert {name.split()[1] for name in updated} == {"128,0"}


def test_an_edit_in_one_sector_is_exported_there_only(blender, small_sectors):
    level = api.import_map(write_map([*rooms(20), "##+######+#+########", "." * 20], legend=LEGEND)).level
    for title in ("solid piece", "floor"):
        part("8,8", title).modifiers.new("lift", "DISPLACE").strength = 0.125
    part("8,16", "leaf single piece").modifiers.new("lift", "DISPLACE").strength = 0.02
    part("0,0", "solid").hide_render = part("0,0", "solid").hide_viewport = True
    part("16,0", "floor").data.materials[0] = new_material("Mine")
    api.paint(level, "#", [(2, 2), (17, 17)])
    api.rebuild(level)
    assert not level.set_aside
    assert [part(sector, "floor").data.materials[0].name == "Mine" for sector in ("16,0", "0,8")] == [True, False]
    assert_shows_the_scene(level)
    assert_shows_the_scene(level, instances=True)
    assert api.export(level, "game", engine="godot").output.exists()
    assert api.render(level, "cut.png", resolution=64, cutaway=True).output.exists()


def test_each_sector_keeps_its_own_floor_material(blender, small_sectors):
    level = api.import_map(write_map(rooms(24))).level
    for sector, name in (("0,0", "Grass"), ("16,16", "Sand")):
        part(sector, "floor").data.materials[0] = new_material(name)
    api.paint(level, "#", [(0, 0), (7, 7)], "rectangle")
    assert_shows_the_scene(level)
    api.paint(level, ".", [(2, 2)])
    assert [part(sector, "floor").data.materials[0].name for sector in ("0,0", "16,16")] == ["Grass", "Sand"]


def test_a_floor_that_was_moved_is_not_taken_for_an_applied_transform(blender, small_sectors):
    level = api.import_map(write_map(["#" + "." * 63, *["." * 64] * 7])).level
    for col in range(24, 64, SIDE):
        part(f"{col},0", "floor").location.z = -0.5
    api.paint(level, " ", [(44, 4)])
    assert level.root.location.z == 0


def lamp_names():
    return sorted(each.name for each in bpy.data.objects if each.type == "LIGHT" and not each.hide_render)


def test_lamps_elsewhere_outlast_their_markers_becoming_a_cloud(blender, small_sectors, monkeypatch):
    monkeypatch.setattr(marker_clouds, "MAX_OBJECTS", 3)
    level = api.import_map(write_map(rooms(), legend={"l": {"kind": "marker", "light": 5}})).level
    api.paint(level, "l", [(1, 1), (1, 43), (43, 1)])
    bpy.data.objects["lamp_1_1"].name = "mine"
    api.paint(level, "l", [(43, 43)])
    assert lamp_names() == ["lamp_1_43", "lamp_43_1", "lamp_43_43", "mine"]


def test_a_marker_that_is_deleted_and_painted_again_has_its_lamp(blender, small_sectors):
    level = api.import_map(write_map(rooms(), legend=LEGEND)).level
    api.paint(level, "t", [(43, 43)])
    artist.delete(bpy.data.objects["torch"])
    api.paint(level, "t", [(43, 43)])
    assert len(lamp_names()) == 1


def test_the_lamp_of_a_duplicate_goes_out_when_that_is_erased(blender):
    level = api.import_map(write_map(["####", "#t.#"], legend=LEGEND)).level
    torch = bpy.data.objects["torch"]
    artist.duplicate(torch, *torch.children).location.x += 1
    api.erase(level, [(2, 1)])
    assert lamp_names() == ["lamp_1_1"]


def thicken(floor):
    floor.modifiers.new("thick", "SOLIDIFY")


def rename(floor):
    floor.name = "Lawn"


def file_away(floor):
    bpy.data.collections.new("Mine").objects.link(floor)


def aim_at(floor):
    artist.add_cube("rug").modifiers.new("lie", "SHRINKWRAP").target = floor


@pytest.mark.parametrize("work", [thicken, rename, file_away, aim_at])
def test_a_level_that_grows_is_divided_unless_that_would_set_work_aside(blender, small_sectors, work):
    plain, worked = (api.import_map(write_map(rooms(SIDE), name)).level for name in ("plain.json", "worked.json"))
    work(bpy.data.objects["worked floor"])
    for level in (plain, worked):
        api.paint(level, ".", [(20, 20)])
    assert (plain.sector_side, worked.sector_side, worked.set_aside) == (SIDE, 0, [])
    assert "plain floor" not in bpy.data.objects


def test_sectors_survive_saving_duplicating_and_applying_a_transform(blender, small_sectors, tmp_path):
    level = api.import_map(write_map(rooms(24), legend=LEGEND)).level
    artist.duplicate(level.root).location.x += 30
    artist.save(tmp_path / "work.blend")
    artist.open_file(tmp_path / "work.blend")
    first, second = api.levels()
    api.paint(second, "%", [(3, 3)])
    assert (first.map.tile_at(3, 3).glyph, second.map.tile_at(3, 3).glyph) == (".", "%")
    for each in (first, second):
        assert_shows_the_scene(each)
    api.delete_level(second)
    api.delete_level(first)
    assert not [each.name for each in bpy.data.objects if each.parent]


TILES = (
    Tile("#"),
    Tile(".", "floor"),
    Tile("^", "floor", height=1),
    Tile("=", "stairs"),
    Tile("@", "marker"),
    Tile("+", "door"),
    Tile(" ", "void"),
)
CELL = st.tuples(st.integers(0, 29), st.integers(0, 29))
STROKE = st.tuples(st.integers(0, 6), st.sampled_from(["cells", "line", "rectangle", "fill"]), CELL, CELL)


@given(st.lists(STROKE, max_size=8))
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_help_near_a_stroke_is_that_of_the_whole_map(monkeypatch, drawn):
    tile_map = TileMap(np.ones((30, 30), np.uint16), TILES)
    for brush, shape, *points in drawn:
        results = []
        for margin in (99, 3):
            monkeypatch.setattr(assistance, "_MARGIN", margin)

            def stroke(start, brush=brush, shape=shape, points=points):
                return strokes.paint(start, shape, points, brush)

            results.append(assistance.assisted(tile_map, stroke, TILES[brush].kind == "floor"))
        assert results[0] == results[1]
        tile_map = results[0]


def contents(tile_map, style, rules, sector):
    """In their order, which decides whether an edited floor may stay."""
    plan = replace(make_plan(tile_map, {"": style}, rules), is_of_raised_level=True)
    (share,) = sectors.divided(assemble(plan), SIDE, sector).values()
    pieces = {each.key: each.matrices(tile_map).round(6).tolist() for each in share.placements}
    return pieces, [(tile_map.cell_list(each.places), each.floors.tolist(), each.lift) for each in share.areas]


@pytest.mark.parametrize(("style", "dress"), [("blocks", False), ("rock", False), ("brick", True), ("office", True)])
def test_a_sector_depends_only_on_its_surroundings(style, dress):
    tiles = (*TILES, Tile("~", "floor", height=-1, water=0.5), Tile("t", "marker", prop="torch"), Tile("w", "window"))
    style, rules, sector = load_style(style), Rules(dress=dress, ceiling=True), Region(24, 24, SIDE, SIDE)
    for seed in range(40):
        chance = np.random.default_rng(seed)
        cells = np.where(np.array([list(row) for row in rooms(56)]) == "#", 0, 1).astype(np.uint16)
        for _ in range(chance.integers(10, 300)):
            (col, row), size = chance.integers(0, 56, 2), chance.permutation([1, chance.choice([1, 1, 2, 5, 14])])
            cells[row : row + size[0], col : col + size[1]] = chance.integers(len(tiles))
        whole = TileMap(cells, tiles)
        near = whole.cropped(sectors.surroundings(whole, rules, sector))
        assert contents(near, style, rules, sector) == contents(whole, style, rules, sector), seed
