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
