"""Maps from a seed, judged from their text alone."""

import sys
import zlib
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import run, tree

from wallslice_addon import api
from wallslice_addon.cli import main

KINDS = ("rooms", "caves", "maze")
SIDES = st.integers(9, 48)


def cells_of(rows, glyphs):
    return {(col, row) for row, line in enumerate(rows) for col, glyph in enumerate(line) if glyph in glyphs}


def flood(start, cells, steps=((0, 1), (1, 0), (0, -1), (-1, 0))):
    found, waiting = {start}, [start]
    while waiting:
        col, row = waiting.pop()
        new = {(col + x, row + y) for x, y in steps} & cells - found
        found |= new
        waiting += new
    return found


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=30)
@given(width=SIDES, height=SIDES, seed=st.integers(0, 2**31 - 1))
@example(width=9, height=9, seed=0)
@example(width=10, height=200, seed=1)
def test_a_map_is_closed_and_connected_and_its_doors_sit_in_walls(kind, width, height, seed):
    tile_map = api.generate_map(kind=kind, width=width, height=height, seed=seed)
    rows = tile_map.rows()
    assert (len(rows[0]), len(rows)) == (width, height)
    (spawn,), floor, walls, doors = (cells_of(rows, glyphs) for glyphs in ("@", ".@+", "#", "+"))
    assert flood(spawn, floor) == floor
    assert {(col + x, row + y) for col, row in floor for x in (-1, 0, 1) for y in (-1, 0, 1)} <= floor | walls
    for col, row in doors:
        sides = rows[row][col - 1] + rows[row][col + 1] + rows[row - 1][col] + rows[row + 1][col]
        assert sides.replace("@", ".") in ("##..", "..##")
    assert doors or kind != "rooms"
    assert api.check(tile_map).unreachable == []


@pytest.mark.parametrize("seed", range(8))
def test_rooms_are_joined_in_loops(seed):
    rows = api.generate_map(seed=seed).rows()
    (spawn,), floor = cells_of(rows, "@"), cells_of(rows, ".@+")
    spare_doors = [door for door in cells_of(rows, "+") if flood(spawn, floor - {door}) == floor - {door}]
    assert len(spare_doors) >= 4


def test_a_seed_gives_the_same_map_everywhere():
    def digest(kind, seed):
        return zlib.crc32("".join(api.generate_map(kind=kind, width=64, height=41, seed=seed).rows()).encode())

    assert [digest(kind, 7) for kind in KINDS] == [3676278240, 2942105599, 88423845]
    assert all(digest(kind, 7) != digest(kind, 8) for kind in KINDS)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("suffix", [".txt", ".json"])
def test_a_written_map_reads_back(kind, suffix):
    options = {"kind": kind, "width": 20, "height": 12, "seed": 4}
    report = api.check(api.generate(f"map{suffix}", **options).output)
    assert report.file.map == api.generate_map(**options) and report.file.notes == ()


def test_the_command_needs_no_blender_and_keeps_a_file_that_was_in_the_way():
    Path("map.json").write_text("mine")
    script = "import sys; from wallslice_addon.cli import main; print(main(sys.argv[1:]), 'bpy' in sys.modules)"
    done = run([sys.executable, "-c", script, "generate", "-o", "map.json"])
    assert done.stdout.endswith("0 False\n"), done.stderr
    assert [path.read_text() for path in Path(".wallslice").rglob("map.json")] == ["mine"]


def test_a_batch_counts_up_from_the_seed_and_resumes(capsys):
    batch = ["generate", "--kind", "caves", "--seed", "9", "-o", "out/{name}.json", "--resume", "--count"]
    assert main([*batch, "2"]) == 0 and main([*batch, "3"]) == 0
    assert "1 done, 2 skipped" in capsys.readouterr().out
    assert sorted(tree("out")) == ["caves_10.json", "caves_11.json", "caves_9.json"]
    assert api.check("out/caves_11.json").file.map == api.generate_map(kind="caves", seed=11)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--width 8 -o a.txt", "from 9 to 1024"),
        ("--height 99999999999 -o a.txt", "from 9 to 1024"),
        ("--kind town -o a.txt", "invalid choice"),
        ("--count 0 -o a.txt", "from 1 to 10000"),
        ("--count 2 -o a.txt", "{name}"),
        ("--count 2 --seed 2147483647 -o {name}.txt", "seed must be"),
        ("-o a.png", ".txt or .json"),
    ],
)
def test_bad_options_are_refused(capsys, arguments, message):
    assert main(["generate", *arguments.split()]) != 0
    assert message in capsys.readouterr().err and tree(".") == {}


def test_the_operator_builds_the_same_map_at_human_scale(blender):
    blender.ops.wallslice.generate_level(kind="maze", width=11, height=9, seed=3)
    (level,) = api.levels()
    assert level.map.rows() == api.generate_map(kind="maze", width=11, height=9, seed=3).rows()
    assert level.pitch == 2 and blender.context.object == level.root
