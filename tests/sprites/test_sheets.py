"""Sheets of what a map needs, painting over them, and art from elsewhere."""

import json
import shutil
from pathlib import Path

import numpy as np
import oracle
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from sheets import LEGEND, ROOM, SMALL, colors, drawn, index, paint, save
from support import ROOT, pixels, tree, write_map

from wallslice_addon import api
from wallslice_addon.cli import main
from wallslice_addon.sprites.sheet_writer import distinct_stems

PLAIN = ["#####", "#.#.#", "#.+.#", "#+###", "#...#", "#...#", "#####"]
GAMEMAKER = """255 127 253 125 247 119 245 117 223 95 221 93 215 87 213 85 31 29 23 21 124 116 92 84 241 209 113 81
199 71 197 69 17 68 28 20 112 80 193 65 7 5 16 4 1 64 0"""


@pytest.mark.parametrize("options", [{"shadow": True, "variants": 2}, {"view": "iso", "tint": "#FF8080"}], ids=str)
def test_a_map_is_drawn_the_same_from_its_own_sheet(blender, options):
    level = write_map(ROOM, legend=LEGEND)
    api.bake("sheet", map=level, **SMALL, **options)
    names = ["wall", "floor", "door", "mossy stone", "carpet", "floor-7e", "window"]
    assert sorted(each["name"] for each in index("sheet")["wall_types"]) == sorted(names)
    assert {f"{name}.png" for name in names} < set(tree("sheet"))
    assert not [name for name in tree("sheet") if name.endswith("_ore.png")]
    red, green, blue = pixels("sheet/floor-7e.png").mean((0, 1))[:3]
    assert blue > red + 20 < green
    notes = api.draw(level, "from_sheet.png", sheet="sheet").notes
    assert not [note for note in notes if "sheet" in note]
    assert np.array_equal(pixels("from_sheet.png"), drawn(level, **SMALL, **options))


@pytest.mark.slow
def test_exports_are_the_same_from_a_maps_own_sheet(blender):
    level = write_map(ROOM, legend={glyph: each for glyph, each in LEGEND.items() if glyph != "X"})
    options = {"shadow": True, "variants": 2, "normals": True, **SMALL}
    api.bake("sheet", map=level, **options)
    for engine in ("tiled", "godot-2d"):
        api.export(level, f"direct/{engine}", engine, **options)
        api.export(level, f"from_sheet/{engine}", engine, sheet="sheet")
        direct, from_sheet = tree(f"direct/{engine}"), tree(f"from_sheet/{engine}")
        assert direct.keys() == from_sheet.keys() and len(direct) > 5
        assert [name for name in direct if direct[name] != from_sheet[name]] == []


@pytest.mark.slow
def test_a_pixel_agents_layout_is_drawn_the_same_from_its_own_sheet(blender):
    hues = [{"h": 40 * (place % 3), "s": 50, "b": -20, "c": 0} for place in range(9)]
    layout = {"version": 1, "cols": 3, "rows": 3, "tiles": [0, 0, 1, 0, 1, 1, 2, 2, 0], "tileColors": hues}
    Path("office.json").write_text(json.dumps(layout))
    api.bake("sheet", map="office.json")
    assert np.array_equal(drawn("office.json", sheet="sheet"), drawn("office.json"))


@pytest.mark.slow
def test_a_new_wall_type_changes_no_other_file(blender):
    api.bake("before", map=write_map(PLAIN))
    rock = {"R": {"kind": "wall", "style": "rock", "overlay": "ore"}}
    legend = json.loads(Path("map.json").read_text())["legend"]
    Path("map.json").write_text(json.dumps({"legend": rock | legend, "tiles": [*PLAIN[:4], "#..R#", *PLAIN[5:]]}))
    api.bake("after", map="map.json")
    before, after = tree("before"), tree("after")
    assert [name for name in before if before[name] != after[name]] == ["sheet.json"]
    assert set(after) - set(before) == {"wall-R.png"}
    old, new = index("before"), index("after")
    assert old | {"wall_types": new["wall_types"]} == new and all(
        each in new["wall_types"] for each in old["wall_types"]
    )
    assert np.array_equal(drawn("map.json", sheet="after"), drawn("map.json"))


@settings(max_examples=50)
@given(st.lists(st.sampled_from(["a", "A", "a_extras", "a_v2", "2_a", "a/", "a?", "con", ""]) | st.text(max_size=60)))
def test_no_two_entries_share_a_file_whatever_their_names(labels):
    endings = ("", "_extras", "_normal", "_v2", "_extras_v2_grey", "_shadow")
    files = [f"{stem}{ending}.png".casefold() for stem in distinct_stems(labels) for ending in endings]
    assert len(set(files)) == len(labels) * len(endings)
    assert not set("".join(files)) & set('/\\:*?"<>|\0')


def test_entries_of_one_name_keep_their_own_sprites(blender):
    named = zip("abcd", ("../é", "../é", "../É", "sheet"), ("#FF0000", "#00FF00", "#0000FF", "#808080"))
    level = write_map(["a.b.c.d"], legend={glyph: {"kind": "wall", "name": n, "tint": t} for glyph, n, t in named})
    api.bake("sheet", map=level, **SMALL)
    assert len(index("sheet")["wall_types"]) == 5
    assert np.array_equal(drawn(level, sheet="sheet"), drawn(level, **SMALL))


@pytest.mark.slow
def test_maps_are_baked_together_or_apart_and_resumed(blender, capsys):
    write_map(["#.#"], "a.json")
    write_map(["#,%"], "b.json", LEGEND)
    assert main(["bake", "a.json", "b.json", "--tile-px", "8", "-o", "both"]) == 0
    assert [each["name"] for each in index("both")["wall_types"]] == ["wall", "mossy stone", "floor", "carpet"]
    assert np.array_equal(drawn("b.json", sheet="both"), drawn("b.json", **SMALL))
    apart = ["bake", "a.json", "b.json", "--tile-px", "8", "-o", "{name}", "--resume"]
    assert main(apart) == 0 and "carpet.png" in tree("b").keys() - tree("a").keys()
    write_map(["#.+"], "a.json")
    capsys.readouterr()
    assert main(apart) == 0 and "1 done, 1 skipped" in capsys.readouterr().out and "door.png" in tree("a")


@pytest.mark.slow
def test_a_style_baked_with_its_props_dresses_any_map(blender):
    api.bake("sheet", "brick", dress=True, **SMALL)
    level = write_map(["#######", *["#.....#"] * 4, "#######"])
    assert api.draw(level, "dressed.png", sheet="sheet", style="brick", dress=True).notes == ()
    assert (pixels("dressed.png") != drawn(level, sheet="sheet", style="brick")).any()


@pytest.mark.parametrize(
    ("is_for_map", "options"), [(False, {}), (True, {}), (False, {"layout": "blob47", "view": "iso"})], ids=str
)
def test_paint_reaches_room_corners_variants_and_the_wall_beside_doors(blender, is_for_map, options):
    level, walls = write_map(PLAIN), write_map([row.replace("+", "#") for row in PLAIN], "walls.json")
    api.bake("sheet", "blocks", [level] if is_for_map else [], variants=2, tile_px=16, **options)
    wall, floor = (f"sheet/{name}{'' if is_for_map else '_0'}.png" for name in ("wall", "floor"))
    before, old_colors = drawn(level, sheet="sheet"), colors(pixels(wall))
    paint(wall, (255, 0, 255))
    paint(floor, (0, 255, 0))
    assert colors(drawn(walls, sheet="sheet")) == {(255, 0, 255), (0, 255, 0)}
    after = drawn(level, sheet="sheet")
    assert (after[..., 3] == before[..., 3]).all()
    left = after[(after[..., 3] > 0) & (after == before).all(-1)][:, :3].tolist()
    assert left and not old_colors & set(map(tuple, left))  # only the leaves


def test_what_is_painted_beside_the_standard_sheet_is_kept(blender):
    api.bake("sheet", variants=2, **SMALL)
    level = write_map(PLAIN)
    for name in ("extras_0", "wall_0_v2", "extras_0_v2"):
        paint(f"sheet/{name}.png", (0, 0, 255))
    is_theirs = (drawn(level, sheet="sheet") == (0, 0, 255, 255)).all(-1)
    paint("sheet/wall_0.png", (255, 0, 0))
    after = drawn(level, sheet="sheet")
    assert is_theirs.any() and (after[is_theirs] == (0, 0, 255, 255)).all() and (255, 0, 0) in colors(after)


def members_of(node):
    """Each container with each of its keys; of a list, only the ends."""
    keys = node if isinstance(node, dict) else {0, len(node) - 1} if isinstance(node, list) and node else ()
    for key in list(keys):
        yield node, key
        yield from members_of(node[key])


@pytest.mark.slow
def test_a_damaged_index_draws_or_gives_one_message(blender):
    Path("two.hex").write_text("000000\nFFFFFF")
    level = write_map(["#+#", "#,."], legend=LEGEND)
    api.bake("sheet", map=level, variants=2, shadow=True, palette="two.hex", tile_px=4)
    document, refused = index("sheet"), 0
    junk = [None, "x", -1, [], {}, 1e999, 2.5]
    for number, (node, key) in enumerate(list(members_of(document))):
        was, node[key] = node[key], junk[number % len(junk)]
        Path("sheet/sheet.json").write_text(json.dumps(document))
        node[key] = was
        try:
            api.draw(level, "drawn.png", sheet="sheet")
        except api.WallSliceError as error:
            refused += 1
            assert "sheet" in str(error) and "\n" not in str(error)
    assert refused > 50


def test_an_index_that_is_cut_short_is_named_with_its_line(blender):
    shutil.copytree(ROOT / "tests/stored/1/sheet", "sheet")
    Path("sheet/sheet.json").write_text('{\n"format": 1,\n')
    with pytest.raises(api.WallSliceError, match=r"sheet\.json\D+3\b.*not valid JSON"):
        api.draw(write_map(PLAIN), "drawn.png", sheet="sheet")


def test_flat_art_for_a_dual_grid_is_recognised_and_brings_its_ground(blender):
    order = [4, 10, 13, 12, 9, 14, 15, 7, 2, 3, 11, 5, 0, 8, 6, 1]
    inks = np.array([(0, 160, 0, 255), (120, 60, 0, 255)])
    quarters = [[np.array([[m & 1, m & 2], [m & 4, m & 8]]) > 0 for m in order[row : row + 4]] for row in (0, 4, 8, 12)]
    save(inks[np.kron(np.block(quarters), np.ones((4, 4), int))], "art.png")
    rows = ["......", ".#....", "..##..", "......", "......"]
    (note,) = api.draw(write_map(rows), "drawn.png", sheet="art.png").notes
    assert "for dual16" in note
    is_wall = np.array([[glyph == "#" for glyph in row] for row in rows])
    assert np.array_equal(pixels("drawn.png"), inks[np.kron(is_wall, np.ones((8, 8), int))])


@pytest.mark.parametrize(
    ("layout", "view"),
    [("gamemaker", "oblique"), ("blob47", "oblique"), ("dual16", "oblique"), ("edge16", "iso"), ("dual16", "iso")],
)
def test_a_bare_image_is_taken_for_the_layout_that_it_was_baked_in(blender, layout, view):
    api.bake("sheet", "blocks", layout=layout, view=view, tile_px=16)
    level = write_map([".....", ".##..", ".##.#", "...#.", "....."])
    (note,) = api.draw(level, "bare.png", sheet="sheet/wall_0.png", view=view, floor=False).notes
    assert f"for {layout};" in note
    assert np.array_equal(pixels("bare.png"), drawn(level, sheet="sheet", floor=False))
    if layout == "gamemaker":
        at = {sprite["mask"]: sprite["rect"] for sprite in index("sheet")["wall_types"][0]["sprites"][:47]}
        assert [at[int(mask)][0] // 16 + at[int(mask)][1] // 32 * 12 for mask in GAMEMAKER.split()] == [*range(1, 48)]


@pytest.mark.parametrize(("view", "cut"), [("top", 0.0), ("top", 0.4), ("iso", 0.4)])
def test_shadows_lie_on_the_floor_beside_walls(blender, view, cut):
    """With clear art for the walls, so that all of the floor is seen."""
    rows, tile = ["......  ", ".###..# ", ".#....# ", ".#.#....", "....#..."], 32
    depth = tile // 2 if view == "iso" else tile
    save(np.zeros((4 * depth, 4 * tile, 4)), "art.png")
    options = {"sheet": "art.png", "layout": "edge16", "view": view, "slice": cut, "slice_room_corners": True}
    bare, shaded = drawn(write_map(rows), **options), drawn("map.json", shadow=True, **options)
    assert (bare[..., 3] == shaded[..., 3]).all()
    down, across = (np.indices(bare.shape[:2]) + 0.5) / tile
    if view == "iso":
        across, down = 2 * down + (across - len(rows) / 2), 2 * down - (across - len(rows) / 2)
    walls = oracle.walls_from_above(rows, cut, slice_room_corners=True)
    distance = shapely.distance(walls, shapely.points(across, -down))
    is_floor, is_darker = bare[..., 3] > 0, shaded.sum(-1) < bare.sum(-1)
    assert not is_darker[distance > 0.38].any() and is_darker[is_floor & (distance < 0.05)].all()
    # No seams: how dark a pixel is follows from its distance to the walls, as the light shifts them.
    cast = shapely.distance(walls, shapely.points(across - 0.045, 0.06 - down))[is_floor]
    darkness = (1 - shaded[..., 0] / np.maximum(bare[..., 0], 1))[is_floor]
    assert (darkness[cast < 0.04].min() > darkness[cast > 0.17].max()) and darkness[cast > 0.31].max() == 0


@pytest.mark.parametrize(
    "arguments",
    [
        "bake a --no-floor",
        "bake a --seed 3",
        "bake a --style brick office",
        "bake --wall x",
        "draw a --ceiling",
        "draw a --shadow --no-floor",
        "draw a --minimap --seed 3",
        "draw a --minimap --shadow",
        "draw a --sheet s --variants 2",
        "draw a --palette p.hex --smooth",
        "render a --variants 2",
        "export a --engine tiled --ceiling",
        "export a --engine pixel-agents --shadow",
        "export a --engine mountaincore --variants 2",
    ],
)
def test_an_option_without_effect_is_refused(arguments):
    assert main([*arguments.split(), "-o", "out.png"]) == 2


def test_a_baked_sheet_and_a_kit_keep_their_own_shape(blender):
    with pytest.raises(api.WallSliceError, match="slice does not apply"):
        api.draw(write_map(PLAIN), "drawn.png", sheet=ROOT / "tests/stored/1/sheet", slice=0)
    with pytest.raises(api.WallSliceError, match="slice does not apply"):
        api.bake("sheet", api.build_kit(), slice=0.1)
