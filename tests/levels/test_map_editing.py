from pathlib import Path

import numpy as np
import pytest
import scipy.ndimage
from hypothesis import given
from hypothesis import strategies as st
from support import grids, tree, write_map

from wallslice_addon import api
from wallslice_addon.core.grids import components, rectangles
from wallslice_addon.maps import strokes
from wallslice_addon.maps.legend import legend_beside
from wallslice_addon.maps.reader import read_map
from wallslice_addon.maps.reading import Reading

AWKWARD = {
    ";": {"kind": "wall", "name": 'say "hé" \\', "overlay": "ore", "tint": "#102030"},
    "a": {"kind": "floor", "style": "brick"},
    "b": {"kind": "marker", "floor": "a"},
    '"': "door",
    ",": "floor",
}


def load(rows, **more):
    return read_map(write_map(rows, **more), Reading()).map


@given(grids("#. ") | grids('#. +@;ab",'), st.sampled_from(["out.txt", "out.json"]), st.sampled_from([[0, 0], [-3, 2]]))
@pytest.mark.slow
def test_a_saved_map_reads_back_the_same(rows, name, origin):
    legend_beside(Path(name)).unlink(missing_ok=True)
    tile_map = load(rows, legend=AWKWARD, origin=origin)
    api.convert(tile_map, Path(name))
    assert read_map(name, Reading()).map == tile_map


def test_a_plain_map_saves_as_one_file():
    api.convert("sample:tour", "out.txt")
    assert list(tree(".")) == ["out.txt"]


def test_cell_colours_survive_json_and_are_refused_by_text():
    tile_map = load(["##", ".."], colors=[{"color": [10, 20, 30, 40], "cells": [[1, 0], [0, 1]]}])
    api.convert(tile_map, Path("out.json"))
    again = read_map("out.json", Reading()).map
    assert again == tile_map
    assert [again.tile_at(*cell).color for cell in ((0, 0), (1, 0))] == [(), (10, 20, 30, 40)]
    with pytest.raises(api.WallSliceError, match=r"save as \.json"):
        api.convert(tile_map, Path("out.txt"))


def test_style_files_are_found_again_from_another_folder():
    Path("mine.toml").write_text("slice = 0.1")
    api.convert(write_map(["#."], style="mine.toml"), "elsewhere/out.json")
    assert '"../mine.toml"' in Path("elsewhere/out.json").read_text()
    assert api.check("elsewhere/out.json").plan.profiles[""].slice == 0.1


@pytest.mark.parametrize(
    ("shape", "points", "expected", "origin"),
    [
        ("freehand", [(0, 0), (2, 0), (2, 2)], ["###", "..#", "..#"], (0, 0)),
        ("line", [(0, 0), (2, 0), (2, 2)], ["#..", ".#.", "..#"], (0, 0)),
        ("rectangle", [(1, 1), (0, 0)], ["##.", "##.", "..."], (0, 0)),
        ("room", [(-1, -1), (1, 1)], ["### ", "#.#.", "###.", " ..."], (-1, -1)),
        ("cells", [(0, 0), (2, 2), (-1, 0)], ["##..", " ...", " ..#"], (-1, 0)),
        ("fill", [(1, 1)], ["###"] * 3, (0, 0)),
        ("fill", [(9, 9)], ["..."] * 3, (0, 0)),
    ],
)
def test_strokes(shape, points, expected, origin):
    tile_map = load(["..."] * 3)
    painted = strokes.paint(tile_map, shape, points, tile_map.legend["#"])
    assert (painted.rows(), painted.origin) == (expected, origin)


def test_erasing_neither_grows_the_map_nor_floors_the_void():
    tile_map = load(["#+ ."])
    assert strokes.erase(tile_map, "line", [(-3, 0), (9, 0)], "floor").rows() == [".. ."]
    assert strokes.erase(tile_map, "line", [(1, 0), (9, 0)], "void").rows() == ["#   "]


@given(grids("012", 12))
def test_regions_and_rectangles_agree_with_scipy(rows):
    keys = np.array([list(map(int, row)) for row in rows])
    ours, (theirs, count) = components(keys > 0), scipy.ndimage.label(keys > 0)
    assert len({*zip(ours[keys > 0], theirs[keys > 0])}) == len(set(ours[keys > 0])) == count
    covered = np.zeros_like(keys)
    for key, col, row, width, height in zip(*rectangles(keys)):
        covered[row : row + height, col : col + width] += key
    assert (covered == keys).all()
