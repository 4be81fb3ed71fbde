import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import layered
import numpy as np
import pytest
import shapely
from PIL import Image
from support import ROOMS, command, pixels, run, tree, write_map

from wallslice_addon import api
from wallslice_addon.core.errors import WallSliceError


def tiled(desktop, *command):
    subprocess.run(
        [desktop, "env", "QT_QPA_PLATFORM=offscreen", *command], check=True, timeout=120, capture_output=True
    )


@pytest.mark.parametrize(
    ("sample", "options"),
    [
        ("dungeon", {"outline": True}),
        ("office", {}),
        ("mine", {"tile_px": 32, "detail": "plain"}),
        ("mine", {"layout": "quad5", "detail": "plain"}),
    ],
)
def test_tiled_draws_the_same_pixels_as_draw(blender, desktop, sample, options):
    api.export(f"sample:{sample}", "out", "tiled", **options)
    api.draw(f"sample:{sample}", "drawn.png", **options)
    Path("out").rename("moved")
    tiled(desktop, "tmxrasterizer", "--no-smoothing", f"moved/{sample}.tmx", "tiled.png")
    theirs = pixels("tiled.png")
    assert (pixels("drawn.png")[-len(theirs) :] == theirs).all()  # it cuts off the top row's overhang


@pytest.mark.parametrize(("layout", "kind", "count"), [("edge16", "edge", 16), ("blob47", "mixed", 47)])
def test_tiled_keeps_the_wang_set_shapes_and_names(blender, desktop, layout, kind, count):
    name = 'wall <"é"> & co'
    path = write_map(["#@"], legend={"#": {"kind": "wall", "name": name}, "@": {"kind": "marker", "name": name}})
    api.export(path, "out", "tiled", layout=layout, tile_px=16, style="blocks")
    tiled(desktop, "tiled", "--embed-tilesets", "--export-map", "tmx", "out/map.tmx", "again.tmx")
    root = ElementTree.parse("again.tmx")
    wang = root.find(".//wangset")
    corners = {tile.get("id") for tile in root.findall(".//tile[@probability='0']")}
    ids = {tile.get("wangid"): tile.get("tileid") for tile in wang if tile.get("tileid") not in {None, *corners}}
    assert (wang.get("name"), wang.get("type"), len(ids)) == (name, kind, count)
    assert corners and len(wang.findall("wangtile")) == count + len(corners)
    lone = ids["2,0,2,0,2,0,2,0" if kind == "edge" else "2,2,2,2,2,2,2,2"]
    shape = root.find(f".//tile[@id='{lone}']/objectgroup/object")
    assert (shape.get("x"), shape.get("y"), len(shape.find("polygon").get("points").split())) == ("8", "24", 8)
    marker = root.find("objectgroup/object")
    assert (marker.get("type") or marker.get("class"), marker.get("x")) == (name, "24")


def test_a_baked_sheet_can_be_exported(blender):
    api.bake("sheet", color=(20, 40, 10, 0), normals=True)
    api.export(write_map(ROOMS), "out", "tiled", sheet="sheet")
    assert (pixels("out/map_wall.png")[1:33, 1:17] == pixels("sheet/wall_0.png")[:32, :16]).all()
    assert Path("out/map_wall_normal.png").exists()


def rasterised(desktop, tmx):
    tiled(desktop, "tmxrasterizer", "--no-smoothing", tmx, "tiled.png")
    return pixels("tiled.png")


def polygon_of(tile):
    shape = tile.find("objectgroup/object")
    points = [pair.split(",") for pair in shape.find("polygon").get("points").split()]
    return np.array(points, float) + np.array([shape.get("x"), shape.get("y")], float)


@pytest.mark.slow
@pytest.mark.parametrize("view", ["oblique", "iso"])
def test_tiled_has_every_layer_in_both_views(blender, desktop, view):
    level, tile = layered.layered_level(), layered.TILE
    api.export(level, "out", "tiled", view=view, **layered.OPTIONS)
    api.draw(level, "drawn.png", view=view, **layered.OPTIONS)
    tiled(desktop, "tiled", "--embed-tilesets", "--export-map", "tmx", "out/map.tmx", "again.tmx")
    root = ElementTree.parse("again.tmx").getroot()
    assert [layer.get("name") for layer in root.findall("layer")][-3:] == ["Blend", "Shadows", "Walls"]

    # Tiled's picture lacks what rises above the map, and has the spare row and column of the shadows.
    rows, columns, depth = len(layered.ROWS), len(layered.ROWS[0]), int(root.get("tileheight"))
    height = (rows + columns) * depth // 2 if view == "iso" else rows * depth
    left, drawn = tile // 2 if view == "iso" else 0, pixels("drawn.png")[-height:]
    layered.assert_looks_like(rasterised(desktop, "out/map.tmx")[:height, left : left + drawn.shape[1]], drawn)

    spawn = root.find("objectgroup/object[@name='spawn']")
    assert (float(spawn.get("x")) // depth, float(spawn.get("y")) // depth) == layered.SPAWN
    (walls,) = (each for each in root.findall("tileset") if each.get("name") == layered.NAME)
    solid = [each.get("tileid") for each in walls.findall(".//wangtile[@wangid='1,1,1,1,1,1,1,1']")]
    tiles = [walls.find(f"tile[@id='{number}']") for number in solid]
    written = ElementTree.parse(next(Path("out").glob("map_red*.tsx")))
    chances = [written.find(f"tile[@id='{number}']").get("probability") for number in solid]
    assert len(tiles) == 3 and [each.get("probability") for each in tiles] == chances
    # On an isometric grid the whole diamond is a square as wide as the diamond is high.
    top = 0 if view == "iso" else int(walls.get("tileheight")) - depth
    outline = polygon_of(tiles[0])
    assert (outline.min(0).tolist(), outline.max(0).tolist()) == ([0, top], [depth, top + depth])


def sources(folder):
    """The file of each source's image, by its id."""
    text = Path(folder, "map_tiles.tres").read_text(encoding="utf-8")
    files = {number: path for path, number in re.findall(r'path="(.*)" id="(\d+)"', text)}
    images = dict(re.findall(r'id="(TileSetAtlasSource_\d+)"]\n.*\ntexture = ExtResource\("(\d+)"', text))
    return {int(id): files[images[name]] for id, name in re.findall(r'sources/(\d+) = SubResource\("(.*)"', text)}


@pytest.mark.parametrize("style", ["blocks", pytest.param("brick", marks=pytest.mark.slow)])
def test_a_new_wall_type_changes_nothing_for_the_others(blender, style):
    def export(folder, rows, legend):
        legend = legend | {"#": "wall", ".": "floor", "+": "door", "%": {"kind": "wall", "name": "../mossy: wall"}}
        Path("map.json").write_text(json.dumps({"legend": legend, "tiles": rows}))
        assert api.export("map.json", folder, "godot-2d", style=style, shadow=True).notes == ()
        return {id: (file, Path(folder, file).read_bytes()) for id, file in sources(folder).items()}

    before = export("same", ["#+#%."], {})
    assert {file for file, _ in before.values()} == {
        f"map_{stem}.png" for stem in ("wall", "floor", "door", "shadow", "___mossy_ wall")
    }
    newcomers = {"!": {"kind": "wall", "style": "rock"}, "$": {"kind": "wall", "tint": "#FF0000"}}
    for folder in ("same", "fresh"):
        after = export(folder, ["#+#%.!$"], newcomers)
        assert before.items() < after.items() and after[ord("!")][0] == "map_rock_33.png"


def test_the_cells_of_version_1_keep_their_ids_and_coordinates(blender):
    api.export(write_map(["##+#", "#..+", "####"]), "out", "godot-2d")
    walls = re.findall(r"PackedByteArray\((.*)\)", Path("out/map.tscn").read_text())[-1]
    cells = np.array(walls.split(","), np.uint8).view("<u2")[1:].reshape(-1, 6)
    assert cells[:, 2].tolist() == [35, 35, 43, 35, 35, 43, 35, 35, 35, 35]
    assert cells[:, 3].tolist() == [3, 2, 0, 0, 1, 1, 3, 2, 2, 3]
    assert cells[:, 4].tolist() == [8, 2, 0, 10, 1, 0, 7, 2, 2, 9]


def test_levels_share_a_tileset(blender, desktop):
    write_map(["#%+#", "#..%"], "a.json", {"%": {"kind": "wall", "name": "red", "tint": "#FF0000"}})
    write_map(["%#", "+.", "#%"], "b.json", {"%": {"kind": "wall", "name": "blue", "tint": "#0000FF"}})
    done = run(command("export", "a.json", "b.json", "--engine", "tiled", "--tileset", "x", "-o", "out"))
    assert (done.returncode, done.stderr) == (0, "")
    stems = ("blue", "door", "floor", "red", "wall")
    assert sorted(path.name for path in Path("out").glob("*.tsx")) == [f"x_{stem}.tsx" for stem in stems]

    write_map(["##", ".."], "a.json")
    for name in "aba":
        assert api.export(f"{name}.json", "out", "tiled", tileset="x", variants=2).notes == ()
    api.draw("b.json", "b.png", variants=2)
    theirs = rasterised(desktop, "out/b.tmx")
    assert (pixels("b.png")[-len(theirs) :] == theirs).all()
    assert not Path("out/x_red.tsx").exists() and not Path("out/.wallslice/kept").exists()


def test_two_levels_of_one_name_cannot_share_a_folder():
    Path("other").mkdir()
    maps = [write_map(["#."], name) for name in ("map.json", "other/map.json")]
    done = run(command("export", *maps, "--engine", "tiled", "--tileset", "x", "-o", "out"))
    assert done.returncode and "two outputs would have this name" in done.stderr and not Path("out").exists()


def test_a_level_cannot_break_a_shared_tileset(blender):
    options = {"tileset": "x", "style": "brick", "layout": "edge16", "tile_px": 8, "variants": 2}
    api.export(write_map(["#."], "a.json"), "out", "godot-2d", **options)
    before = tree("out")
    for change, words in (({"tile_px": 4}, "at 8 px .* would be .* at 4 px"), ({"variants": 1}, "same --variants")):
        with pytest.raises(WallSliceError, match=words):
            api.export(write_map(["#."], "b.json"), "out", "godot-2d", **options | change)
    assert tree("out") == before


@pytest.mark.parametrize(("options", "corners"), [({}, 4), ({"slice": 0}, 4), ({"slice": 0.25}, 8)])
def test_square_art_collides_as_squares(blender, options, corners):
    Image.new("RGBA", (64, 128), "red").save("art.png")
    api.export(write_map(["#."]), "out", "tiled", sheet="art.png", layout="edge16", **options)
    outline = polygon_of(ElementTree.parse("out/map_wall.tsx").find("tile[@id='0']"))
    assert shapely.Polygon(outline).convex_hull.area == 256 - (corners - 4) * 8


def test_a_tint_leaves_tiles_that_have_their_own_colour(blender):
    path = write_map(["#%"], legend={"%": {"kind": "wall", "name": "own", "tint": "#00FF00"}})
    api.export(path, "plain", "tiled")
    api.export(path, "tinted", "tiled", tint="#FF0000")
    plain, tinted = tree("plain"), tree("tinted")
    assert [name for name in plain if plain[name] != tinted[name]] == ["map_wall.png"]
