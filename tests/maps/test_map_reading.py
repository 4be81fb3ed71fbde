import json
import re
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import grids

from wallslice_addon import api
from wallslice_addon.api import WallSliceError
from wallslice_addon.maps.reader import read_map, samples
from wallslice_addon.maps.reading import Reading

ROOM = ["#######", "#..#..#", "#.#.@.#", "#######"]
CLEAN = "\n".join(ROOM) + "\n"
LETTERS = {"wall": "#", "floor": ".", "void": " ", "door": "+", "marker": "@"}


def read(content, name="map.txt", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_map(name, Reading(**options))


def kinds(found):
    return ["".join(LETTERS[found.map.tiles[index].kind] for index in row) for row in found.map.cells]


def lines(template):
    return "".join(template.format(row) + "\n" for row in ROOM)


def table(separator, end=""):
    return "".join(separator.join(row) + end + "\n" for row in ROOM)


SAVED_AS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "crcrlf": CLEAN.replace("\n", "\r\r\n"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without bom": CLEAN.encode("utf-16-le"),
    "no final newline": CLEAN.rstrip(),
    "blank lines": "\n  \n" + CLEAN + "\n\n",
    "double spaced": lines("{}\n"),
    "stray blank line": CLEAN.replace("\n", "\n\n", 1),
    "rule above": "#######\n\n" + CLEAN,
    "csv with an empty row": table(",").replace("\n", "\n,,,,,,\n", 2),
    **{
        f"under {title!r}": title + CLEAN
        for title in ("# 7x5\n", "# v1.0\n\n", "v1.0.2\n", "#level1\n", "#1\n", "1-1\n", "7 4\n")
    },
    **{
        f"under {title!r}": title + CLEAN
        for title in ("7\n4\n", "1.1\n\n", "Date: 2020-01-01\n2020-01-01\n\n", "DUNGEON\n")
    },
    "banner in capitals": "###########\n# LEVEL 1 #\n###########\n\n" + CLEAN,
    "banner above a table": "###########\n# Level 1 #\n###########\n\n" + table(","),
    "size above a table": "7,4\n" + table(","),
    "indented tsv": "".join("\t" + "\t".join(row) + "\n" for row in ROOM),
    "tilde fence": "~~~\n" + json.dumps(ROOM) + "\n~~~\n",
    "bracketed title above json": "[Level 1]\n" + json.dumps(ROOM),
    "long word above": "a" * 50_000 + "\n" + CLEAN,
    "boxed title": "+-------+\n| Cave  |\n+-------+\n\n" + CLEAN,
    "banner directly above": "####\n# My level\n####\n" + CLEAN,
    "quoted rows": lines('"{}",'),
    "python list": "level = [\n" + lines("    '{}',") + "]\n",
    "commas after plain rows": lines("{},"),
    "quotation": lines("> {}"),
    "fence on the rows": "```" + CLEAN.rstrip() + "```",
    "title": "Level 1\n" + CLEAN,
    "one word title": "Dungeon\n" + CLEAN,
    "number as title": "12\n\n" + CLEAN,
    "hash comments": "# Kerker für Anfänger\n#\n# Room #2\n#\n" + CLEAN,
    "comment as wide as the map": "# Cave.\n" + CLEAN,
    "numbered comment": "# 1\n" + CLEAN,
    "legacy code page title": "; café\n".encode("cp1252") + CLEAN.encode(),
    "underlined title": "My map\n------\n" + CLEAN,
    "banner": "############\n# The Cave #\n############\n\n" + CLEAN,
    "key below": CLEAN + "\n# = wall\n. = floor\n",
    "author below": CLEAN + "Author: nobody\n",
    "indented": lines("    {}"),
    "tab indented": lines("\t{}"),
    "trailing spaces": lines("{}  "),
    "fence": "Here it is, see #4:\n```text\n" + CLEAN + "```\nThanks.\n",
    "spaced": table(" "),
    "spaced with title": "My map\n" + table(" "),
    "csv": table(","),
    "csv with spaces": table(", "),
    "semicolons": table(";"),
    "tsv": table("\t"),
    "trailing separator": table(",", ","),
    "csv with title and empty rows": "My map,,,,,,\n,,,,,,\n" + table(",") + ",,,,,,\n",
    "csv with column letters": "A,B,C,D,E,F,G\n" + table(","),
    "excel hint": "sep=;\n" + table(";"),
    "quoted csv": "".join(",".join(f'"{glyph}"' for glyph in row) + "\n" for row in ROOM),
    "json": json.dumps({"tiles": ROOM}),
    "bare json": json.dumps(ROOM, indent=2),
    "json of lists": json.dumps([list(row) for row in ROOM]),
    "json member": '"tiles": [\n' + lines('  "{}",') + "],\n",
    "fenced json": "```json\n" + json.dumps({"tiles": ROOM}) + "\n```",
    "title in brackets": "[1] The cave\n" + CLEAN,
    "quoted title": '"The cave"\n' + CLEAN,
    **{f"walls of {glyph}": CLEAN.replace("#", glyph) for glyph in "%*X█"},
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_reads_like_a_clean_file(form):
    found = read(SAVED_AS[form], "MAP.TXT")
    assert (kinds(found), found.levels) == (ROOM, 1)


def test_a_blank_line_parts_only_whole_levels():
    tall = ["#######", *["#..#..#"] * 6, "#######"]
    assert kinds(read("\n".join([*tall[:4], "", *tall[4:]]))) == tall
    assert read("\n".join([*tall, "", *tall])).levels == 2
    assert read("\n".join([*tall, " " * 7, *tall])).levels == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,1,1\n1,0\n1,1,1", ["###", "#. ", "###"]),
        ("1,1,1,1\n1,2,3,4\n1,0,0,1\n1,1,1", ["####", "#@@@", "#..#", "### "]),
        ("#,#,#\n,,\n#,#,#", ["###", "...", "###"]),
        ("#,,,#\n,,,\n,#,,", ["#..#", "....", ".#.."]),
        ("1,0,1", ["#.#"]),
        ("#####\n#,,,#\n#,,,#\n#,,,#\n#####", ["#####", *["#@@@#"] * 3, "#####"]),
        ("*******\n*.....*\nP..AG..", ["#######", "#.....#", "@..@@.."]),
        ("#######\n#.....#\n#.GP.A#", ["#######", "#.....#", "#.@@.@#"]),
        ("#####\n#   #\n orc \n#   #\n#####", ["#####", "#...#", " @@@ ", "#...#", "#####"]),
        ("~~~~~\n~###~\n~#.#~\n~###~\n~~~~~", ["@@@@@", "@###@", "@#.#@", "@###@", "@@@@@"]),
        ("#####\n;...#\n#####", ["#####", "@...#", "#####"]),
        (" #  \n    \n#  #", [".#..", "....", "#..#"]),
        ("  #  \n    #\n#    ", ["..#..", "....#", "#...."]),
        ("#####\n .  #\n### #\n#    \n#####", ["#####", "....#", "###.#", "#....", "#####"]),
        ("+---+---+\n| .   * |\n+---+ . +\n|     . |\n+---+---+", ["#####", "#..@#", "###.#", "#...#", "#####"]),
        ("╔═══╗\n║.#.║\n╚═══╝", ["#####", "#.#.#", "#####"]),
        ("#   # # #\n#       #\n# # #   #", ["#.###", "#...#", "###.#"]),
        ("+---+\n|...|\n|...|\n+---+", ["#####", "#...#", "#...#", "#####"]),
        ("My map\n------\n+--+--+\n|     |\n+     +\n|     |\n+--+--+", ["#####", *["#...#"] * 3, "#####"]),
        ("10x10\n111\n101\n111", ["###", "#.#", "###"]),
        ("#", ["#"]),
        ("#\n.\n#", ["#", ".", "#"]),
    ],
)
def test_no_row_is_lost(text, expected):
    assert kinds(read(text)) == expected


@pytest.mark.parametrize("between", ["Level 2", "; 2", "---", "\n", "# Level 2", "#2", "2."])
def test_a_title_always_ends_a_level(between):
    found = read(f".##....\n..###..\n{between}\n.##....\n..###..")
    assert (found.levels, found.map.height) == (2, 2)


def test_a_legend_that_fits_is_not_written_again():
    Path("map.legend.toml").write_text('# mine\n[legend]\n"+" = "door"')
    read("#,+,#\n.,.,.", "map.csv")
    api.convert("map.csv", "map.txt")
    assert Path("map.legend.toml").read_text().startswith("# mine")


@given(grids("#."), st.sampled_from(["", " ", ",", ";", "\t"]), st.sampled_from(["", "Level 1\n", "# a map\n\n"]))
def test_any_grid_reads_the_same_under_any_title_and_separator(rows, separator, title):
    assume("#" in "".join(rows))
    assume(separator != " " or set(rows) != {"##"})  # "# #" is as likely to be two posts
    assert kinds(read(title + "\n".join(separator.join(row) for row in rows))) == rows


@pytest.mark.parametrize("opening", ["```", "-----"])
def test_a_top_wall_is_not_taken_for_the_frame_of_a_title(opening):
    assert kinds(read(f"{opening}\nLevel 1\n####\n#..###\n######\n```")) == ["####  ", "#..###", "######"]


def test_ragged_rows_end_in_void():
    assert kinds(read("####\n#..###\n######\n")) == ["####  ", "#..###", "######"]


@pytest.mark.parametrize(
    ("text", "family", "expected"),
    [
        ("1,1,1\n1,0,1\n1,1,1", "CSV, 0/1 grid", ["###", "#.#", "###"]),
        ("1.0;0.0\n0.0;1.0", "CSV, 0/1 grid", ["#.", ".#"]),
        ("[[1,0],[0,1]]", "JSON, 0/1 grid", ["#.", ".#"]),
        ("111\n101\n111", "0/1 grid", ["###", "#.#", "###"]),
        ("type octile\nheight 2\nwidth 3\nmap\n@.T\n.GO\n", "Moving AI", ["#.#", "..#"]),
        ("%%%%%\n%P .%\n%G% o\n%%%%%", "Pac-Man", ["#####", "#@..#", "#@#.@", "#####"]),
        ("+--+--+\n|      \n+  +--+\n|S |  |\n+--+--+", "line maze", ["#####", "#....", "#.###", "#@#.#", "#####"]),
        ("┌─ ┐\n│  │\n└──┘", "box drawing", ["##.#", "#..#", "####"]),
        ("  ###\n###.#\n#@$ #\n#####", "Sokoban", ["  ###", "###@#", "#@@.#", "#####"]),
    ],
)
def test_recognises_families(text, family, expected):
    found = read(text)
    assert (found.family, kinds(found)) == (family, expected)


@pytest.mark.parametrize(
    "expected",
    [
        ["#.#####", "#...#.#", "###...#", "#...#..", "#######"],  # a maze with two entrances
        ["  #####", "###...#", "#.....#", "#######"],
        ["###  ###", "#.#  #.#", "#.####.#", "#......#", "########"],  # a notch is not an entrance
        ["#######", "#.#...#", "###.#.#", "#...#..", "#######"],
    ],
)
def test_spaces_are_floor_inside_and_nothing_outside(expected):
    assert kinds(read("\n".join(row.replace(".", " ").rstrip() for row in expected))) == expected


def test_spaces_are_nothing_where_floor_has_a_glyph():
    rows = ["#########", "#.......#", "#.#####.#", "#.#   #.#", "#.#####.#", "#.......#", "#########"]
    assert kinds(read("\n".join(rows))) == rows
    assert kinds(read("\n".join(rows), spaces="floor"))[3] == "#.#...#.#"


def test_collections_are_counted_and_chosen_from():
    text = "Set #1\nAuthor: x\n\n; 1\n#####\n#@$.#\n#####\nSolution\nrR\n\nTitle: two\n######\n#@ $.#\n######\nrRR\n"
    assert (read(text).levels, read(text, level=2).map.width) == (2, 6)
    assert "took level 1 of 2" in api.check("map.txt").file.notes[-1]
    with pytest.raises(WallSliceError, match="no level 3; the file holds 2"):
        read(text, level=3)


def test_wall_option_overrides():
    assert kinds(read("0,1\n1,0", wall="0")) == ["#.", ".#"]
    assert kinds(read("WWWW\nW..W\nWWWW", wall="W")) == ["####", "#..#", "####"]


def test_unknown_glyphs_become_markers_and_are_reported():
    found = read("#####\n#.k?#\n#####")
    assert kinds(found)[1] == "#.@@#"
    assert "? k" in found.notes[0]


def test_legend_beside_the_map():
    Path("map.legend.toml").write_text('[legend]\n"W" = {kind="wall", color=[200,30,0,0]}\n"D" = "door"\n"~" = "void"')
    found = read("WWDWW\nW.~.W\nWWWWW")
    assert kinds(found) == ["##+##", "#. .#", "#####"]
    assert found.map.tile_at(0, 0).color == (200, 30, 0, 0)


def test_pixel_agents_layout_keeps_colours_and_void():
    color = {"h": 10, "s": 20, "b": -30, "c": 40}
    layout = {"version": 1, "cols": 2, "rows": 2, "tiles": [0, 0, 8, 1], "tileColors": [None, color, None, None]}
    old, new = read(json.dumps(layout)), read(json.dumps(layout | {"layoutRevision": 1}))
    assert (kinds(old), kinds(new)) == (["##", " ."], ["##", ".."])
    assert [new.map.tile_at(col, 0).color for col in (0, 1)] == [(), (10, 20, -30, 40)]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.txt", "empty"),
        (b"GIF89a\0\0\0\rIHDR", "a.txt", "binary"),
        ("Just a few words.\nNothing more.", "a.txt", "no map found"),
        ("####\n#.\t#\n####", "a.txt", "line 2, column 3: a tab"),
        ("  ####\n  #.\x07#\n  ####", "a.txt", "line 2, column 5: the invisible character U\\+0007"),
        (b"####\n#\xe9.#\n####", "a.txt", "line 2, column 2: .*UTF-8"),
        ("##XX\n#..X\n##XX", "a.txt", "both .* look like walls.*--wall"),
        ('{"tiles": [\n"###",\n"#.', "a.json", "line 3, column 1: the JSON is cut short"),
        ('{"tiles": [\n"###"\n"###"]}', "a.json", "line 3, column 1: not valid JSON"),
        ('{"tiles": [\n  "###",\n  7]}', "a.json", "line 3, column 3: a row is text"),
        ('{"tiles": [\n  "###",\n  ["#", null]]}', "a.json", "line 3, column 3: a row is text"),
        ('{"rows": []}', "a.json", "expected a list of rows"),
        ('{"tiles": []}', "a.json", "no cells"),
        ("[" * 100_000, "a.json", "nested too deeply"),
        ('{"width": 9, "tiles": ["###"]}', "a.json", '"width" says 9'),
        ('{"format": 2, "tiles": ["###"]}', "a.json", "update WallSlice"),
        ('{"legend": {"#": {"kind": "wal"}}, "tiles": ["#"]}', "a.json", "legend entry '#': kind must be one of"),
        ('{"cols": 2, "rows": 2, "tiles": [0, 1]}', "a.json", "must hold 2 x 2"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "a.map", "line 2, column 1: .*height 3.*2 rows"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n.", "a.map", "line 6, column 2: .*width 2"),
        ("1,1,1\n1,n/a,1\n1,1,1", "a.csv", "line 2, column 3: the cell 'n/a' is not a whole number"),
        ("7,7,7\n7,10,7\n7,7,7", "a.csv", "nothing says which cells are walls.*--wall. It has 7, 10"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_names_the_file_and_the_cause(content, name, message):
    with pytest.raises(WallSliceError, match=f"^{name}: .*{message}"):
        read(content, name)


def test_missing_file():
    with pytest.raises(FileNotFoundError) as missing:  # each system has its own words for it
        Path("nowhere.txt").stat()
    with pytest.raises(WallSliceError, match=re.escape(f"nowhere.txt: cannot be read: {missing.value.strerror}")):
        api.check("nowhere.txt")


@pytest.mark.parametrize(
    "text",
    ["#" * 100_000 + "\n" + "#\n" * 50_000, "type octile\nheight 99999\nwidth 99999\nmap\n"],
    ids=["ragged", "header"],
)
def test_refuses_a_small_file_that_describes_a_huge_grid(text):
    with pytest.raises(WallSliceError, match="limit of 4,194,304 cells"):
        read(text)


def test_reads_a_map_at_the_limit():
    assert read(("#." * 1024 + "\n") * 2048).map.count("wall") == 2048 * 1024


FRAGMENTS = [
    *'#.% \n\r\t,;01+-|o[]{}":@$X\\',
    "```",
    '"tiles":',
    '"legend":',
    "type a\n",
    "height 2\n",
    "width 2\n",
    "ab",
    "é",
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.sampled_from(["#", "#.", "wall", "", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["#", "kind", "color", "cells", "style", "h", "floor"]), inner, max_size=3)
    ),
    max_leaves=8,
)
MEMBERS = ["tiles", "legend", "colors", "style", "cols", "rows", "tileColors", "format", "width"]


@given(
    st.binary(max_size=60)
    | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map(lambda parts: "".join(parts).encode())
    | st.dictionaries(st.sampled_from(MEMBERS), JSON).map(lambda more: json.dumps({"tiles": ["#."]} | more).encode()),
    st.sampled_from(["a.txt", "a.json"]),
)
def test_no_input_gives_a_traceback(content, name):
    Path(name).write_bytes(content)
    try:
        assert api.check(name).as_dict()["width"] > 0
    except WallSliceError as error:
        assert name in str(error)


def test_public_maps_match_their_true_counts(shared):
    for name, levels in json.loads((shared / "maps/truth.json").read_text()).items():
        for number, expected in enumerate(levels, 1):
            found = read_map(shared / "maps" / name, Reading(level=number, wall="0" * name.startswith("flowfield")))
            assert [found.map.width, found.map.height, found.map.count("wall")] == expected, (name, number)
            assert found.levels == len(levels)


@pytest.mark.parametrize("name", samples())
def test_samples_read_without_notes(name):
    assert api.check(f"sample:{name}").file.notes == ()
