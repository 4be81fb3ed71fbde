"""Our Tiled export reads back as the same level, and what is done to it in Tiled shows."""

import json
import shutil
from pathlib import Path

import layered
import numpy as np
import pytest
import pytiled_parser
import shapely
from PIL import Image
from support import ROOT, tree, write_map
from tiled_maps import ROOM, document, kinds, layer, objects, properties, read, save, tiled

from wallslice_addon import api
from wallslice_addon.maps.tiled.stamp import stamp_text

LEGEND = layered.LEGEND | {
    "t": {"kind": "marker", "name": "lamp", "prop": "torch", "light": 20, "properties": 'hp = 3, say = "<é>"'},
    "s": {"kind": "marker", "name": "lamp", "sprite": "icon.png", "shift_x": 1.25, "turn": 30, "floor": ","},
    "~": "void",
    "p": {"kind": "floor", "height": -1, "water": 0.5},
}
ROWS = ["###w##%%%%~ ", "#b..,,..t%  ", "#.@.,....+.p", "w..>^.#s.#  ", "#t.....#.#  ", "##+###x###  "]
COLORS = [{"color": [200, 40, 0, 0], "cells": [[0, 0], [2, 1], [2, 2]]}]
SMALL = {"tile_px": 8, "detail": "plain"}


@pytest.fixture
def source():
    Image.new("RGBA", (4, 4), "red").save("icon.png")
    return write_map(ROWS, legend=LEGEND, colors=COLORS, origin=[-2, -1], style="brick")


@pytest.mark.parametrize(
    "options",
    [
        {"layout": "edge16", "shadow": True},
        pytest.param({"view": "iso", "variants": 2, "dress": True, "tileset": "all"}, marks=pytest.mark.slow),
        pytest.param({"layout": "quad5", "view": "top", "floor": False, "style": "rock"}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_it_reads_back_as_the_same_level(blender, source, options):
    api.export(source, "out", "tiled", **SMALL | options)
    found, expected = read("out/map.tmx"), read(source).map
    assert found.map.rows() == expected.rows() and found.map.entries == expected.entries and found.map == expected
    assert not any(Path.cwd().name.encode() in data for data in tree("out").values())
    for path in Path("out").glob("*.tsx"):
        path.unlink()
    assert read("out/map.tmx").map == expected


def test_a_prop_that_collides_has_an_outline_which_does_not_read_back(blender):
    source = write_map(["###", ".b."], legend={"b": {"kind": "marker", "prop": "barrel", "collides": True}})
    api.export(source, "out", "tiled", **SMALL)
    layers = {each.name: each for each in pytiled_parser.parse_map(Path("out/map.tmx")).layers}
    (barrel,) = layers["Obstacles"].tiled_objects
    outline = shapely.Polygon(np.add(barrel.points, barrel.coordinates) / SMALL["tile_px"])
    assert outline.contains(shapely.Point(1.5, 1.5)) and shapely.box(1, 1, 2, 2).contains(outline)
    assert read("out/map.tmx").map == read(source).map


def test_cells_that_a_sheet_has_no_sprite_for_read_back(blender, source):
    Image.new("RGBA", (64, 128), "red").save("art.png")
    api.export(source, "out", "tiled", sheet="art.png", layout="edge16")
    assert read("out/map.tmx").map == read(source).map
    Path("icon.png").unlink()
    assert "not found: ../icon.png" in read("out/map.tmx").notes[0]
    restyled = read(
        "out/map.tmx", 'spawn = { kind = "marker", prop = "barrel" }\n"#" = { kind = "wall", tint = "#00FF00" }'
    )
    assert (restyled.map.tile_at(0, 1).prop, restyled.map.tile_at(-1, -1).tint) == ("barrel", "#00FF00")


def test_a_marker_keeps_what_was_done_to_it_in_blender(blender):
    Image.new("RGBA", (64, 128), "red").save("art.png")
    level = api.import_map(write_map(["####", "#@.#"], legend={"@": {"kind": "marker", "name": "spawn"}})).level
    spawn = blender.data.objects["spawn"]
    spawn.location.x += 0.25
    spawn.rotation_euler.z, spawn["hp"] = 1, 3
    api.export(level, "out", "tiled", sheet="art.png", layout="edge16")
    tile = read("out/map.tmx").map.tile_at(1, 1)
    assert (tile.name, tile.shift_x, tile.turn, tile.properties) == ("spawn", 0.25, 57.3, "hp = 3")


EDITS = """
    const map = tiled.mapFormat("tmx").read("out/map.tmx"), unit = map.tileHeight;
    const named = (list, name) => list.find(each => each.name == name);
    const walls = named(map.layers, "Walls"), markers = named(map.layers, "Markers");
    const brush = walls.wangEdit(named(map.tilesets, "red").wangSets[0]);
    brush.setEdge(3, 1, WangIndex.Bottom, 1);
    brush.apply();
    for (const [layer, x, y] of [[walls, 6, 2], [walls, 0, 0], [named(map.layers, "Floor"), 5, 3]]) {
        const eraser = layer.edit();
        eraser.setTile(x, y, null);
        eraser.apply();
    }
    const spawn = named(markers.objects, "spawn");
    spawn.y += 1.8 * unit;
    spawn.setProperty("team", "red");
    markers.removeObject(named(markers.objects, "key"));
    for (const [name, x] of [["coin", 3.5], ["Chest", 4.5]]) {
        const added = new MapObject();
        added.className = name;
        added.pos = Qt.point(x * unit, 0.5 * unit);
        markers.addObject(added);
    }
    tiled.mapFormat("tmx").write(map, "out/edited.tmx");
"""


@pytest.mark.slow
@pytest.mark.parametrize("view", ["oblique", "iso"])
def test_edits_made_in_tiled_show(blender, desktop, view):
    legend = {name[0]: {"kind": "marker", "name": name} for name in ("spawn", "key")}
    legend |= {
        "c": {"kind": "marker", "name": "coin", "lift": 1},
        "%": {"kind": "wall", "name": "red", "tint": "#FF0000"},
    }
    path = write_map(["#######", "#s....#", "#.k...#", "#.c...#", "###+###"], legend=legend, origin=[-1, -1])
    api.export(path, "out", "tiled", view=view, shadow=True, **SMALL)
    Path("edit.js").write_text(EDITS)
    tiled(desktop, "--evaluate", "edit.js")
    found = read("out/edited.tmx")
    at = found.map.tile_at
    assert (kinds(found), found.map.origin) == ([" ######", "#..#@@#", "#..#...", "#@@.. #", "###+###"], (-1, -1))
    assert (at(2, 0).name, at(0, 2).properties, at(3, 0), at(4, 0).name) == ("red", 'team = "red"', at(1, 2), "Chest")
    if view == "iso":
        tiled(desktop, "--embed-tilesets", "--export-map", "json", "out/edited.tmx", "out/embedded.json")
        assert read("out/embedded.json").map == found.map


def test_a_map_from_tiled_can_go_out_and_come_back(blender):
    things = objects("Things", {"name": "loot", "type": "Chest", "x": 8, "y": 24, "properties": properties(gold=3)})
    source = save(document(layer("Walls", ROOM), things))
    api.export(source, "out", "tiled", layout="edge16", **SMALL)
    assert read("out/map.tmx").map == read(source).map


def test_a_file_far_from_the_export_keeps_only_its_name():
    tile_map = read(write_map(["#"])).map.with_entry("@", sprite=str(Path("icon.png").absolute()))
    stamp = json.loads(stamp_text(tile_map, {}, False, Path(Path.cwd().anchor, "elsewhere", "map.tmx")))
    assert stamp["legend"]["@"]["sprite"] == "icon.png"


def test_an_export_of_version_1_reads():
    shutil.copytree(ROOT / "tests/stored/1/tiled", "old")
    found = read("old/m1.tmx")
    assert found.map.rows() == ["##+###  ", "#.@.c#  ", "D.o,,###", "#c..,.m#", "########"]
    names = [found.map.tile_at(*cell).label for cell in ((2, 1), (4, 1), (1, 3), (0, 2), (2, 2), (3, 2))]
    assert names == ["spawn", "coin", "coin", "oak", "gold", "moss"]
    for path in Path("old").glob("*.tsx"):
        path.unlink()
    assert kinds(read("old/m1.tmx")) == ["##+###  ", "#.@.@#  ", "+.#..###", "#@....@#", "########"]
