"""The exports for Pixel Agents and Mountaincore, read as those games read them."""

import colorsys
import json
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import pixels, write_map

from wallslice_addon import api

NAVY = {"h": 214, "s": 30, "b": -100, "c": -55}  # the walls of the game's default office
WOOD = {"h": 25, "s": 48, "b": -43, "c": -88}
NO_COLOR = {"h": 0, "s": 0, "b": 0, "c": 0}
ROOM = ["#####", "#...#", "#...#", "#...#", "#####"]


def load(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def save(layout, path="office.json"):
    Path(path).write_text(json.dumps(layout), encoding="utf-8")
    return path


def office():
    """Walls north of nine floors, with all that a layout can hold."""
    tiles = [0, 0, 0, 255, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 1]
    colors = [NAVY if value == 0 else WOOD for value in tiles]
    colors[1], colors[5], colors[6] = None, None, WOOD | {"h": 12.5, "colorize": True}
    return {
        "version": 1,
        "cols": 4,
        "rows": 4,
        "layoutRevision": 7,
        "tiles": tiles,
        "tileColors": colors,
        "furniture": [{"uid": "a", "type": "DESK", "col": 1, "row": 2, "color": WOOD}],
        "carpetTiles": [{"variant": 1} if place == 9 else None for place in range(16)],
        "areas": [{"label": "Küche", "color": "#ff6b6b"}],
        "areaTiles": ["Küche" if place == 4 else None for place in range(16)],
        "pets": [{"id": "p", "petType": 0}],
        'a "new" member': {"tiles": [1]},
    }


def colorized(pixel, color):
    light = (0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2]) / 255
    if color["c"]:
        light = 0.5 + (light - 0.5) * ((100 + color["c"]) / 100)
    light = min(max(light + color["b"] / 200, 0), 1)
    channels = colorsys.hls_to_rgb(color["h"] / 360, light, color["s"] / 100)
    return [*(math.floor(255 * each + 0.5) for each in channels), pixel[3]]


def in_game(folder, name):
    """The walls and the floors that the folder holds, as the game draws them."""
    layout, sheet = load(f"{folder}/{name}.json"), pixels(f"{folder}/walls/wall_0.png")
    grid = np.reshape(layout["tiles"], (layout["rows"], layout["cols"]))
    is_wall = np.pad(grid == 0, 1)
    canvas = np.zeros((16 * len(grid) + 16, 16 * layout["cols"], 4), int)
    for ((row, col), value), color in zip(np.ndenumerate(grid), layout["tileColors"]):
        if value == 0:
            mask = is_wall[[row, row + 1, row + 2, row + 1], [col + 1, col + 2, col + 1, col]] @ (1, 2, 4, 8)
            sprite = sheet[mask // 4 * 32 :, mask % 4 * 16 :][:32, :16]
        elif (floor := Path(f"{folder}/floors/floor_{value - 1}.png")).exists():
            sprite, color = pixels(floor), color or NO_COLOR
        else:
            continue
        shown = np.apply_along_axis(colorized, -1, sprite, color) if color else sprite
        canvas[16 * row + 32 - len(sprite) : 16 * row + 32, 16 * col : 16 * col + 16] = shown
    return canvas


def test_the_oracle_colours_as_the_game_does(shared):
    for vector in load(shared / "vectors/colorize.json")["vectors"]:
        if vector.get("in"):
            source, expected = (list(bytes.fromhex((vector[key][1:] + "FF")[:8])) for key in ("in", "out"))
            assert np.abs(np.subtract(colorized(source, vector), expected)).max() <= 1


def test_a_layout_goes_back_unchanged_and_leaves_the_games_floors_alone(blender):
    api.export(save(office()), "out", "pixel-agents")
    assert json.dumps(load("out/office.json")) == json.dumps(office())
    assert not Path("out/floors").exists()


def test_a_layout_from_before_revisions_and_colours_goes_back_unchanged(blender):
    layout = {"version": 1, "cols": 2, "rows": 2, "tiles": [0, 8, 1, 255], "furniture": []}
    assert api.check(save(layout)).as_dict()["counts"]["void"] == 2
    api.export("office.json", "out", "pixel-agents")
    assert load("out/office.json") == layout


def test_a_layout_survives_our_json_and_is_refused_as_text(blender):
    api.convert(save(office()), "ours.json")
    api.export("ours.json", "out", "pixel-agents")
    assert load("out/ours.json") == office()
    with pytest.raises(api.WallSliceError, match="cannot hold the furniture"):
        api.convert(save(office() | {"tileColors": None}), "ours.txt")
    for broken in ([], {"cols": 2}, office() | {"rows": 3}):
        with pytest.raises(api.WallSliceError, match='"pixel_agents": '):
            api.check(save(load("ours.json") | {"pixel_agents": broken}, "broken.json"))


@pytest.mark.parametrize("as_text", [False, True])
def test_furniture_keeps_its_place_in_a_level_that_has_grown(blender, as_text):
    level = api.import_map(save(office())).level
    api.paint(level, "#", [(-2, -1)])
    api.paint(level, "3", [(4, 3)])
    if as_text:
        api.edit_as_text(level)
        api.reload(level)
    Path("office.json").unlink()
    blender.ops.wm.save_as_mainfile(filepath=str(Path("level.blend").absolute()))
    blender.ops.wm.open_mainfile(filepath=str(Path("level.blend").absolute()))
    api.export(api.levels()[0], "out", "pixel-agents")

    expected = office() | {"cols": 7, "rows": 5}
    for name, empty in {"tiles": 255, "tileColors": None, "carpetTiles": None, "areaTiles": None}.items():
        old = office()[name]
        expected[name] = [empty] * 7 + [x for n in range(0, 16, 4) for x in (empty, empty, *old[n : n + 4], empty)]
    expected["tiles"][0], expected["tileColors"][0] = 0, NAVY
    expected["tiles"][-1], expected["tileColors"][-1] = 3, WOOD | {"h": 12.5}
    expected["furniture"][0] |= {"col": 3, "row": 3}
    assert load("out/office.json") == expected


def test_a_floor_of_ours_is_added_after_the_games(blender):
    layout = office()
    layout["tiles"][-1] = 11
    level = api.import_map(save(layout)).level
    glyph = api.add_tile(level, "floor").glyph
    api.change_tile(level, glyph, style="garden")
    api.paint(level, glyph, [(0, 3)])
    api.export(level, "out", "pixel-agents")
    assert load("out/office.json")["tiles"][-4:] == [12, 8, 9, 11]
    assert [path.name for path in Path("out/floors").iterdir()] == ["floor_11.png"]
    red, green, blue, _ = in_game("out", "office")[64:, :16].mean((0, 1))
    assert green > red > blue + 30


@pytest.mark.parametrize("style", ["blocks", "brick", "office", "garden"])
def test_walls_are_not_black_in_the_default_office_and_draw_agrees(blender, style):
    api.export(save(office()), "out", "pixel-agents", style=style, inset=0)
    api.draw("office.json", "drawn.png", style=style, inset=0)
    game = in_game("out", "office")
    walls = game[..., 3] > 0
    assert np.abs(game - pixels("drawn.png"))[walls].max() <= 1
    inside_outline = game[12:22, 6:10] if style == "garden" else game[2:30, 2:14]
    assert inside_outline[..., 2].min() >= 30 and (inside_outline[..., 2] > inside_outline[..., 0]).all()


@pytest.mark.parametrize(
    ("legend", "options"),
    [
        ({}, {"style": "brick"}),
        ({}, {"style": "garden", "detail": "plain"}),
        ({}, {"color": (0, 60, -20, 0)}),
        ({"#": {"kind": "wall", "color": [200, 40, 0, 0]}}, {"color": (0, 60, -60, 0)}),
        ({"#": {"kind": "wall", "tint": "#FF8040"}, ".": {"kind": "floor", "tint": "#305030"}}, {"style": "brick"}),
    ],
)
def test_our_maps_have_their_colours_in_the_game(blender, legend, options):
    api.export(write_map(ROOM, legend=legend), "out", "pixel-agents", **options)
    api.draw("map.json", "drawn.png", outline=True, cap_rows=8, slice=0, **options)
    game, drawn = in_game("out", "map"), pixels("drawn.png")
    for part in (np.s_[:32], np.s_[32:64, 16:64]):  # the north wall, and floor
        assert (
            np.abs(game[part].mean((0, 1)) - drawn[part].mean((0, 1))).max() < 16
        )  # it limits the contrast of dark walls
    assert set(load("out/map.json")["tiles"]) == {0, 10}


def test_corners_are_square_unless_a_slice_is_given(blender):
    api.export(write_map(ROOM), "out", "pixel-agents")
    sheet = pixels("out/walls/wall_0.png")
    assert sheet.shape == (128, 64, 4) and (sheet[..., 3] == 255).all()
    api.export("map.json", "out", "pixel-agents", slice=0.3)
    assert pixels("out/walls/wall_0.png")[0, 0, 3] == 0


def test_a_sheet_painted_for_the_game_is_left_as_it_is(blender):
    painted = np.full((128, 64, 4), 255, np.uint8)
    painted[::4, :, :3] = 198
    Image.fromarray(painted).save("painted.png")
    api.export(save(office()), "out", "pixel-agents", sheet="painted.png")
    assert (pixels("out/walls/wall_0.png") == painted).all()


def test_the_commonest_walls_give_the_one_sheet(blender):
    path = write_map(["#%%"], legend={"%": {"kind": "wall", "style": "brick"}})
    (note,) = api.export(path, "out", "pixel-agents").notes
    assert "all walls are brick" in note
    assert [path.name for path in Path("out/walls").iterdir()] == ["wall_0.png"]


def test_a_mountaincore_mod_replaces_every_image_of_the_generated_walls(blender):
    assert api.export("sample:mine", "out", "mountaincore").notes == ()
    assert load("out/modInfo.json").keys() >= {"name", "version", "gameVersion"}
    five = [f"{mask}_0" for mask in (0, 24, 66, 90, 255)]
    base = [f"rough_stone_wall_{end}" for end in (*five, "0_1", "24_2", "24_4", "66_1", "66_2", "66_3", "90_1")]
    base += [f"basic_{ore}{rim}_{end}" for ore in ("ore", "gems") for rim in ("", "_overlay") for end in five]
    images = {path.stem: pixels(path) for path in Path("out/terrain").rglob("*.png")}
    assert images.keys() == {name + end for name in base for end in ("", "_NORMALS")}
    for name in base:
        assert images[name].shape == (64, 64, 4) and images[name][..., 3].any()
        assert (images[name][..., 3] == images[f"{name}_NORMALS"][..., 3]).all()
    for end in five:
        stone, ore, rim = (
            images[f"{name}_{end}"][..., 3] > 0 for name in ("rough_stone_wall", "basic_ore", "basic_ore_overlay")
        )
        assert not (ore & rim).any() and not ((ore | rim) & ~stone).any()
    mass = images["rough_stone_wall_255_0_NORMALS"]
    assert np.abs(mass.mean((0, 1))[:2] - 127).max() < 12 < mass.std((0, 1))[:2].min()  # level, and lumpy


def test_mountaincore_says_what_a_sheet_lacks(blender):
    api.bake("sheet", layout="quad5", grey=True, normals=True, overlay="ore")
    (note,) = api.export("sample:tour", "out", "mountaincore", sheet="sheet").notes
    assert "no gems layer" in note
    api.bake("small", layout="quad5", grey=True, normals=True, tile_px=32)
    with pytest.raises(api.WallSliceError, match="64 pixels"):
        api.export("sample:tour", "out", "mountaincore", sheet="small")


def test_a_layouts_colours_are_as_light_in_3d(blender):
    layout = {"version": 1, "cols": 1, "rows": 2, "layoutRevision": 1, "tiles": [0, 1], "tileColors": [NAVY, WOOD]}
    api.render(save(layout), "a.png", layout="blob47", view="top", tile_px=16)
    assert np.abs(pixels("a.png")[8, 8].astype(int) - colorized((255, 255, 255, 255), NAVY)).max() <= 3
    assert np.abs(pixels("a.png")[24, 8].astype(int) - colorized((160, 160, 160, 255), WOOD)).max() <= 3
