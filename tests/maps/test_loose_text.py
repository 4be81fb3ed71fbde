"""No row is lost, no remark becomes a row, and whatever is left out is reported."""

import re
import string
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from wallslice_addon import api
from wallslice_addon.api import WallSliceError
from wallslice_addon.maps.reader import read_map
from wallslice_addon.maps.reading import Reading

ROOM = "#######\n#..#..#\n#.#...#\n#######\n"


def read(text, name="map.txt", **options):
    Path(name).write_text(text, "utf-8")
    return read_map(name, Reading(**options))


def walls(found):
    return ["".join(" #"[int(each)] for each in row) for row in found.map.where("wall")]


@pytest.mark.parametrize(
    ("name", "wall", "expected"),
    [
        ("ones_and_dots.txt", "", (14, 10, 46)),
        ("ones_and_dots.txt", "1", (14, 10, 46)),
        ("dash_sky.txt", "", (12, 5, 15)),
        ("letter_ground.txt", "", (8, 5, 3)),
        ("letter_ground.txt", "Bb", (8, 5, 15)),
        ("ringed.txt", "", (6, 5, 8)),
        ("start_outside.txt", "", (7, 4, 15)),
        ("commented.sok", "", (5, 3, 12)),
        ("hash_map_among_rules.txt", "", (6, 4, 16)),
        ("lower_x.txt", "", "found no walls"),
        ("lower_x.txt", "x", (7, 4, 17)),
        ("vaults.des", "", "found no walls"),
        ("vaults.des", "x", (7, 4, 17)),
        ("outline_with_margin.txt", "", (9, 6, 17)),
        ("ids_first.csv", "1", (4, 3, 6)),
        ("tiled_export.csv", "", "which cells are walls"),
        ("tiled_export.csv", "17", (5, 4, 15)),
        ("tiled_export_small_ids.csv", "", "which cells are walls"),
        ("tiled_export_small_ids.csv", "0", (5, 4, 15)),
        ("tiled_export_empty_top.csv", "3", (6, 5, 16)),
        ("literal_trailing_comma.py", "", (5, 4, 15)),
        ("literal.c", "1,2", (5, 4, 15)),
        ("strings.cpp", "1", (4, 3, 10)),
    ],
)
def test_typed_maps(shared, name, wall, expected):
    path = shared / "maps/typed" / name
    if isinstance(expected, str):
        with pytest.raises(WallSliceError, match=expected):
            read_map(path, Reading(wall=wall))
    else:
        found = read_map(path, Reading(wall=wall)).map
        assert (found.width, found.height, found.count("wall")) == expected


@st.composite
def any_grids(draw):
    """Rectangles over a few of any glyphs, with a wall. Quotes and separators have meanings of their own."""
    signs = sorted(set(string.digits + string.ascii_letters + string.punctuation + "é♣墙") - set("#,;\"'`"))
    alphabet = ["#", *draw(st.lists(st.sampled_from(signs) | st.just("."), min_size=1, max_size=4))]
    width = draw(st.integers(2, 9))
    rows = draw(st.lists(st.text(alphabet, min_size=width, max_size=width), min_size=2, max_size=7))
    assume("#" in "".join(rows))
    return rows


def could_be_a_word(row):
    return any(len(set(run)) > 1 for run in re.findall(r"[^\W\d_]{2,}", row))


@settings(max_examples=400)
@given(any_grids())
def test_no_row_of_any_grid_is_lost(rows):
    try:
        found = read("\n".join(rows), wall="#")
    except WallSliceError:
        assert re.search(r"[\[{(]", "".join(rows)) or any(map(could_be_a_word, rows))
        return
    lost = [rows[each.line - 1] for each in found.left_out]
    assert not lost or any(map(could_be_a_word, lost))
    if not lost:
        assert walls(found) == [re.sub("[^#]", " ", row) for row in rows]


WORDS = st.sampled_from(["Level", "cave", "BOSS", "Exit", "Xanadu", "of", "über", "地下城", "v1.2", "3", "10x10", "#4"])
PHRASES = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)
REMARKS = st.one_of(
    st.builds(
        str.format, st.sampled_from(["{}", "# {}", "; {}", "// {}", "{}:", "[{}]", "== {} ==", "* {}", "{}."]), PHRASES
    ),
    st.builds(str.__mul__, st.sampled_from("-=_"), st.sampled_from([3, 12, 60])),
    st.sampled_from(["", "<>^v<<>", "(c) 2020", "S = start", "# = wall", "a.b", ":-)", "42"]),
)


@settings(max_examples=400)
@given(
    st.sampled_from([ROOM, "1111111\n1001001\n1111111\n", "1,1,1\n1,0,1\n1,1,1\n"]),
    *[st.lists(REMARKS, max_size=3)] * 2,
)
def test_any_remark_gives_the_same_map_or_a_refusal(grid, above, below):
    rows = grid.split()
    # By the rule, what touches the map and has its width is a row unless it has words.
    assume(not any(len(text) == len(rows[0]) and not re.search("[a-z]{3}", text) for text in above + below))
    clean = read(grid)
    try:
        found = read("\n".join([*above, *rows, *below]))
    except WallSliceError:
        return
    assert found.map == clean.map
    numbered = [*enumerate(above, 1), *enumerate(below, len(above) + len(rows) + 1)]
    assert [each.line for each in found.left_out] == [number for number, text in numbered if text]


def test_the_report_gives_each_line_that_is_left_out():
    Path("a.txt").write_text("The cave\n--------\n; by me\n" + ROOM + "\nsee you\n")
    report = api.check("a.txt").as_dict()
    reasons = [(each["line"], each["reason"]) for each in report["left_out"]]
    assert reasons == [(1, "title"), (2, "frame of a title"), (3, "comment"), (9, "title")]
    assert report["notes"] == ["left out lines 1 (title), 2 (frame of a title), 3 (comment), 9 (title)"]


def test_a_map_without_walls_must_be_meant():
    with pytest.raises(WallSliceError, match=r"found no walls.*--wall none"):
        read("...\n...")
    assert read("...\n...", wall="none").map.count("floor") == 6
    api.convert("map.txt", "saved.txt", wall="none")
    assert read_map("saved.txt", Reading()).map.count("floor") == 6


def test_a_legend_that_styles_the_walls_keeps_the_family():
    Path("map.legend.toml").write_text('[legend]\n"1" = {kind = "wall", style = "brick"}')
    found = read("1\n1111\n1001\n1111").map
    assert (found.height, found.count("floor"), found.tile_at(0, 0).style) == (3, 2, "brick")


@pytest.mark.parametrize(
    "text",
    [
        "level = [\n  [1, 1, 1],\n  [1, 0, 1],  # the room\n  [1, 1, 0],\n]",
        "const int m[3][3] = {{1,1,1},{1,0,1},{1,1,0}};",
        "int m[] = {\n 1,1,1, // top\n 1,0,1,\n 1,1,0\n};",
        "[[1 1 1]\n [1 0 1]\n [1 1 0]]",
        "array([[1., 1., 1.],\n       [1., 0., 1.],\n       [1., 1., 0.]])",
        "[1, 1, 1]\n[1, 0, 1]\n[1, 1, 0]",
        "((1,1,1),(1,0,1),(1,1,0))",
        'rows = ["111",\n        "101",\n        "110"]',
        ",0,1,2\n0,1,1,1\n1,1,0,1\n2,1,1,0",
        "x,y,z\n1,1,1\n1,0,1\n1,1,0".replace("x,y,z", "col1,col2,col3"),
        "wall,wall,wall\nwall,floor,wall\nwall,wall,floor",
    ],
)
def test_grids_from_programs(text):
    assert walls(read(text)) == ["###", "# #", "## "]


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from([-1, 0, 1, 2, 39, 395]), min_size=4, max_size=4), min_size=2, max_size=5))
def test_ids_of_any_length(separator, rows):
    assume(np.isin([395, -1], rows).all())
    found = read("\n".join(separator.join(map(str, row)) for row in rows), wall="395,2")
    assert np.array_equal(found.map.where("wall"), np.isin(rows, [395, 2]))


def test_a_legend_names_ids_and_they_outlast_saving():
    Path("map.legend.toml").write_text(
        '[legend]\n395 = {kind = "wall", style = "rock"}\n12 = {kind = "floor", height = 0.5}\n'
        '7 = "door"\n40 = {kind = "marker", name = "chest", floor = "12"}'
    )
    found = read("-1,395,395,395,395\n-1,395,-1,12,7\n-1,395,-1,40,395\n-1,395,395,395,395", "map.csv").map
    assert [found.tile_at(col, 1).kind for col in range(5)] == ["void", "wall", "floor", "floor", "door"]
    assert found.tiles[found.floors[2, 3]].height == 0.5 and found.tile_at(1, 0).style == "rock"
    for name in ("saved.txt", "saved.json"):
        api.convert("map.csv", name)
        assert read_map(name, Reading()).map == found


@pytest.mark.parametrize(
    "text",
    [
        'import os\n\ndef main():\n    rows = """\n#####\n#...#\n#####\n"""\n    area = 2 * 3\n    print(rows)\n',
        '#include <stdio.h>\nint main() {\n  puts("#####");\n  puts("#...#");\n  puts("#####");\n  return 0;\n}\n',
    ],
)
def test_programs_are_refused_as_such(text):
    for wall in ("", "#"):
        with pytest.raises(WallSliceError, match="source code or a script"):
            read(text, wall=wall)


def test_rooms_of_a_roguelike():
    found = read("------\n|....|   ---\n|....+###+.|\n------   ---")
    assert (found.map.count("door"), found.map.count("wall"), found.map.count("marker")) == (2, 22, 0)


def test_a_stray_glyph_is_not_taken_for_the_walls():
    with pytest.raises(WallSliceError, match="both 'x' and '\\*'"):
        read("xxxxxxx\nx..*..x\nx.....x\nxxxxxxx")
