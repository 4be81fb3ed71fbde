import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import ROOMS, pixels, write_map

from wallslice_addon import api


def tiled(desktop, *command):
    subprocess.run(
        [desktop, "env", "QT_QPA_PLATFORM=offscreen", *command], check=True, timeout=120, capture_output=True
    )


@pytest.mark.parametrize(
    ("sample", "options"),
    [("dungeon", {"outline": True}), ("office", {}), ("mine", {"tile_px": 32}), ("mine", {"layout": "quad5"})],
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
    assert (wang.get("name"), wang.get("type"), len(wang.findall("wangtile"))) == (name, kind, count)
    ids = {tile.get("wangid"): tile.get("tileid") for tile in wang.findall("wangtile")}
    lone = ids["2,0,2,0,2,0,2,0" if kind == "edge" else "2,2,2,2,2,2,2,2"]
    shape = root.find(f".//tile[@id='{lone}']/objectgroup/object")
    assert (shape.get("x"), shape.get("y"), len(shape.find("polygon").get("points").split())) == ("8", "24", 8)
    marker = root.find("objectgroup/object")
    assert (marker.get("type") or marker.get("class"), marker.get("x")) == (name, "24")


def test_a_baked_sheet_can_be_exported(blender):
    api.bake("sheet", color=(20, 40, 10, 0), normals=True)
    api.export(write_map(ROOMS), "out", "tiled", sheet="sheet")
    assert (pixels("out/map_wall_35.png")[1:33, 1:17] == pixels("sheet/wall_0.png")[:32, :16]).all()
    assert Path("out/map_wall_35_normal.png").exists()


def test_a_pixel_agents_layout_goes_back_unchanged(blender):
    color = {"h": 10, "s": 20, "b": -30, "c": 40}
    layout = {"version": 1, "cols": 3, "rows": 2, "layoutRevision": 1, "tiles": [0, 0, 255, 3, 1, 0], "furniture": []}
    layout["tileColors"] = [None, color, None, color, None, None]
    Path("office.json").write_text(json.dumps(layout))
    api.export("office.json", "out", "pixel-agents")
    assert json.loads(Path("out/office.json").read_text()) == layout
    assert [pixels(path).shape for path in sorted(Path("out/floors").iterdir())] == [(16, 16, 4)] * 3
    sheet = pixels("out/walls/wall_0.png")
    assert sheet.shape == (128, 64, 4) and (sheet[..., 3] == 255).all()
    api.export("office.json", "out", "pixel-agents", slice=0.3)
    assert pixels("out/walls/wall_0.png")[0, 0, 3] == 0


def test_mountaincore_gets_five_tiles_normals_and_an_overlay(blender):
    api.export("sample:tour", "out", "mountaincore")
    walls = Path("out/terrain/walls")
    overlay = json.loads((walls / "rock/definition.json").read_text())["overlayWallTypeName"]
    for name in ("rock", overlay):
        assert json.loads((walls / name / "definition.json").read_text())["wallTypeName"] == name
        for mask in (0, 24, 66, 90, 255):
            tile, normals = (pixels(walls / name / f"{name}_{mask}_0{end}.png") for end in ("", "_NORMALS"))
            assert tile.shape == (64, 64, 4) and (tile[..., 3] == normals[..., 3]).all()
    assert (pixels(walls / "rock/rock_255_0_NORMALS.png") == (127, 127, 255, 255)).all()
