"""LDtk projects, and choosing a level by name."""

import copy
import json
import os
import re
import sys
from pathlib import Path

import pytest
from editors import ROOM, drawn, entities, entity, grid, kinds, png, project, save, save_apart
from hypothesis import given
from hypothesis import strategies as st
from support import run, tree

from wallslice_addon import api
from wallslice_addon.cli import arguments, jobs, main, worker
from wallslice_addon.core.tables import table_in

MIXED = ["1111", "1231", "1001", "1111"]


def read(*layers, legend="", **options):
    if legend:
        Path("world.legend.toml").write_text(f"[legend]\n{legend}")
    return api.check(save(project(Hall=layers)), **options).file


@pytest.mark.parametrize(
    ("layer", "values", "options", "second_row", "walls"),
    [
        ("Terrain", ("StoneWalls", "water", "door"), {}, "#.+#", "StoneWalls (a value named like a wall)"),
        ("Collisions", ("dirt", "rock", "floor"), {}, "##.#", "dirt, rock (a layer named like walls)"),
        ("Terrain", ("dirt", "rock", None), {"wall": "DIRT,3"}, "#.##", "dirt, 3 (named by --wall)"),
        ("Terrain", ("dirt", "walls", None), {"wall": "Terrain:1"}, "#..#", "dirt (named by --wall)"),
        ("Terrain", ("dirt", "rock", None), {"wall": "terrain"}, "####", "dirt, rock, 3 (named by --wall)"),
        ("Terrain", ("a", "b", "c"), {"legend": '1 = "wall"\nc = "void"'}, "#. #", "a (named by the legend)"),
        ("Terrain", ("dirt", "b", "c"), {"legend": 'Terrain = "wall"\nb = "floor"'}, "#.##", "dirt, c (named by"),
    ],
)
def test_which_values_are_walls(layer, values, options, second_row, walls):
    found = read(grid(MIXED, layer, values), **options)
    assert kinds(found.map) == ["####", second_row, "#..#", "####"]
    assert found.walls.startswith(walls)


def test_the_only_value_is_the_wall_and_of_several_none_is_guessed():
    assert read(grid(ROOM, values=[None])).walls == "1 (the only value)"
    with pytest.raises(api.WallSliceError, match=r"world.ldtk: level Hall: .* it holds dirt, rock, 3; .*--wall"):
        read(grid(MIXED, values=("dirt", "rock", None)))
    with pytest.raises(api.WallSliceError, match="nothing is called rok; the values are dirt, rock, 3, in the layers"):
        read(grid(MIXED, values=("dirt", "rock", None)), wall="dirt,rok")
    assert kinds(read(grid(["010"], values=["path"]), wall="0").map) == ["#.#"]


def test_a_level_without_walls_is_an_error_unless_that_is_meant():
    pond = grid(["22"], values=("walls", "water"))
    with pytest.raises(api.WallSliceError, match=r"no cell is a wall \(walls\): it holds water"):
        read(pond)
    assert kinds(read(pond, wall="walls").map) == kinds(read(grid(["11"]), wall="none").map) == [".."]
    assert read(pond, legend='water = {kind = "floor", water = 0.2, height = -0.3}').map.tile_at(0, 0).water == 0.2


def test_empty_cells_are_floor_inside_the_walls_and_where_an_entity_stands():
    rows = ["01110", "01010", "01110"]
    found = read(grid(rows))
    assert kinds(found.map) == [" ### ", " #.# ", " ### "] and "--spaces floor" in found.notes[-1]
    assert kinds(read(grid(rows), spaces="floor").map)[1] == ".#.#."
    assert kinds(read(grid(rows), spaces="void").map)[1] == " # # "
    assert kinds(read(entities(entity("Player", 4, 0)), grid(rows)).map) == [" ###@", " #.#.", " ###."]
    assert kinds(read(grid(rows), legend='0 = {kind = "floor", style = "garden"}').map)[1] == " #.# "


def test_layers_of_other_sizes_and_offsets_are_laid_on_the_grid_of_the_walls():
    art = {"__identifier": "Decor", "__type": "Tiles", "gridTiles": [{"t": 1}]}
    zones = grid(["10"], "Zones", ["moss"], pitch=48)
    pond = grid(["1"], "Pond", ["water"], offset=(64, 32))
    specks = grid(["0000", "0000", "0000", "0001"], "Specks", ["speck"], pitch=8)
    hidden = grid(["1"], "Hidden", ["sand"])
    found = read(art, specks, pond, zones, grid(ROOM), hidden)
    ids = [[found.map.tile_at(col, row).key for col in range(6)] for row in (1, 2)]
    assert ids == [
        ["walls", "speck", "moss", "empty", "empty", "walls"],
        ["walls", "moss", "moss", "empty", "water", "walls"],
    ]
    assert [note.rpartition(": ")[2] for note in found.notes] == ["taken as floor", "Decor", "Hidden", "Specks"]


def test_values_of_one_name_in_two_layers_stay_apart():
    found = read(grid(["10"], "High"), grid(["01"], "Low"), legend='"Low:walls" = {kind = "wall", style = "brick"}')
    assert [(tile.id, tile.style) for tile in map(found.map.tile_at, (0, 1), (0, 0))] == [
        ("High:walls", ""),
        ("Low:walls", "brick"),
    ]


def test_entities_are_markers_with_their_fields_and_doors_fill_their_boxes():
    things = entities(
        entity("Door", 2, 0, size=(2, 1)),
        entity("Chest", 1, 1, pivot=(0.5, 1), name="hoard", gold=30, loot=["key"], lock=None),
        entity("Trap", 2, 3, size=(3, 1)),
        entity("Crate", 3, 1, size=(2, 1)),
        entity("Lost", 900, 900),
    )
    found = read(things, grid(["110011", *ROOM[1:]]), wall="walls,Crate")
    assert kinds(found.map) == ["##++##", "#@.###", "#....#", "#..@.#", "######"]
    chest, trap = found.map.tile_at(1, 1), found.map.tile_at(3, 3)
    assert (chest.name, table_in(chest.properties)) == (
        "hoard",
        {"class": "Chest", "name": "hoard", "gold": 30, "loot": '["key"]'},
    )
    assert table_in(trap.properties) == {"width_px": 48, "height_px": 16}
    assert any("Lost" in note for note in found.notes)


def test_a_legend_names_the_spawn_and_gives_entities_props():
    legend = 'Player = {kind = "marker", name = "spawn"}\nChest = {kind = "marker", prop = "chest"}'
    found = read(entities(entity("Player", 1, 1, life=3), entity("Chest", 2, 2, gold=1)), grid(ROOM), legend=legend)
    assert (found.map.tile_at(1, 1).name, found.map.tile_at(2, 2).prop) == ("spawn", "chest")


def test_a_project_of_before_version_0_8():
    old = project(Hall=[entities({"__identifier": "Mob", "px": [24, 32]}), grid(ROOM)])
    old["defs"]["layers"][0]["intGridValues"] = [{"identifier": "water"}, {"identifier": "walls"}]
    old["defs"]["entities"][0] |= {"pivotX": 0.5, "pivotY": 1}
    layer = old["levels"][0]["layerInstances"][1]
    layer["intGrid"] = [{"coordId": n, "v": 1} for n, value in enumerate(layer.pop("intGridCsv")) if value]
    assert kinds(api.check(save(old, "old.json")).file.map) == ["######", "#@...#", *drawn(ROOM[2:])]


def test_levels_by_number_and_by_name(capsys):
    path = save(project(Hall=[grid(ROOM)], Cave=[grid(["11"])]))
    assert [api.check(path, level=each).file.map.width for each in (1, 2, "2", "Cave", "hall")] == [6, 2, 2, 2, 6]
    assert api.check(path).file.notes[-1].endswith("--level: Hall, Cave")
    assert main(["check", "world.ldtk", "--level", "Cave"]) == 0
    assert "world_Cave: 2 x 1, read as LDtk\nwalls: walls (a value named like a wall)" in capsys.readouterr().out
    for source, level, message in (
        (path, "Attic", "no level 'Attic'; there are Hall, Cave"),
        (path, 3, "holds 2: Hall, Cave"),
        (path, "0", "from 1 to"),
        ("sample:tour", "Cave", "numbers, not names"),
    ):
        with pytest.raises(api.WallSliceError, match=message):
            api.check(source, level=level)


def test_several_worlds_and_all_their_levels_in_a_batch():
    document = project(Hall=[grid(ROOM)], Cave=[grid(["11"])], Bare=[grid(["0"])])
    hall, cave, bare = document["levels"]
    worlds = [
        {"identifier": "Day", "levels": [bare, hall]},
        {"identifier": "Night", "levels": [cave | {"identifier": "Hall"}]},
    ]
    path = save(document | {"levels": [], "worlds": worlds})
    assert [api.check(path, level=each).file.map.width for each in ("Day/Hall", "night/hall", 3)] == [6, 2, 2]
    with pytest.raises(api.WallSliceError, match=r"choose one of Day/Hall \(number 2\), Night/Hall"):
        api.check(path, level="Hall")
    assert main(["convert", "world.ldtk", "--level", "all", "-o", "out/{name}.json"]) == 1  # Bare has no walls
    assert sorted(tree("out")) == ["world_Day_Hall.json", "world_Night_Hall.json"]
    assert api.check("out/world_Day_Hall.json").file.map == api.check(path, level=2).file.map


def test_levels_in_files_of_their_own_are_inputs_and_find_their_project():
    document = project(Hall=[grid(ROOM)], Cave=[grid(["12"], values=("walls", "water"))])
    path = save_apart(document)
    assert api.check("world/Cave.ldtkl").file.map == api.check(path, level="Cave").file.map
    (job,), _ = jobs.list_jobs(arguments.parse(["convert", "world.ldtk", "-o", "hall.json"]))
    worker.do(job, owns_blender=False)
    assert job.order().current_record()
    save(document["levels"][1], "world/Hall.ldtkl")
    assert not job.order().current_record()
    Path("world/Hall.ldtkl").unlink()
    with pytest.raises(api.WallSliceError, match=r"Hall\.ldtkl: cannot be read"):
        api.check(path)
    path.unlink()
    with pytest.raises(api.WallSliceError, match=r"one level of an LDtk project.*world\.ldtk is not there"):
        api.check("world/Cave.ldtkl")


@pytest.mark.parametrize("output", ["copy.txt", "world.json"])
def test_convert_keeps_the_ids(output):
    found = read(entities(entity("Chest", 1, 2, gold=3), entity("Door", 0, 2)), grid(MIXED, values=("wall", "b", None)))
    api.convert("world.ldtk", output)
    assert api.check(output).file.map == found.map
    assert api.check("world.ldtk").file.map == found.map


def test_convert_never_writes_over_an_editors_file_or_its_legend():
    read(grid(ROOM))
    save(project(Hall=[grid(ROOM)]), "other.json")
    before = tree(".")
    for output in ("other.json", "world.txt"):
        with pytest.raises(api.WallSliceError, match="overwrite"):
            api.convert("world.ldtk", output)
    assert tree(".") == before


@pytest.mark.parametrize(
    ("name", "walls"),
    [("Typical_TopDown_example", [200, 90, 73]), ("tile-based-game", [132, 28, 98, 92])],
)
def test_real_projects(shared, name, walls):
    path = shared / f"maps/editors/ldtk/{name}.ldtk"
    assert [len(api.check(path, level=n).plan.walls) for n in range(1, len(walls) + 1)] == walls


def places(value, place=()):
    yield place
    children = value.items() if isinstance(value, dict) else enumerate(value[:3]) if isinstance(value, list) else ()
    for key, child in children:
        yield from places(child, (*place, key))


VALID = project(
    Hall=[entities(entity("Door", 0, 1), entity("Mob", 1, 1, hp=2)), grid(["12"], "Zones", "ab", 32), grid(ROOM)]
)
ODD = [None, True, -1, 0, 2**31 - 1, 10**400, 1e308, 0.5, float("nan"), float("inf"), "", "\0\ud800\n", "1", [], {}]


@given(st.lists(st.tuples(st.sampled_from(list(places(VALID))[1:]), st.sampled_from([*ODD, [ODD], ...])), max_size=2))
def test_any_damage_gives_a_map_or_one_message_with_the_file(changes):
    document = copy.deepcopy(VALID)
    for (*parents, last), value in sorted(dict(changes).items(), key=lambda change: -len(change[0]))[:2]:
        owner = document
        for key in parents:
            owner = owner[key]
        if value is not ...:
            owner[last] = copy.deepcopy(value)
        elif isinstance(owner, dict):
            del owner[last]
    try:
        assert api.check(save(document)).file.map.count("wall")
    except api.WallSliceError as error:
        assert re.fullmatch(r"world\.ldtk: .{10,400}", str(error)) and str(error).isprintable()


def test_a_fault_is_named_by_its_place():
    document = copy.deepcopy(VALID)
    document["levels"][0]["layerInstances"][2]["intGridCsv"][7] = float("nan")
    with pytest.raises(api.WallSliceError, match=r"levels\[0\].layerInstances\[2\].intGridCsv\[7\] must be .* not NaN"):
        api.check(save(document))
    with pytest.raises(api.WallSliceError, match=r"world.ldtk: line \d+, column \d+: the JSON is cut short"):
        api.check(save(json.dumps(VALID, indent=1).encode()[:500]))


@pytest.mark.slow
def test_limits_are_refused_before_anything_is_expanded():
    def with_layers(count, **changes):
        document = project(Hall=[grid(["1"]) | changes] * count)
        del document["levels"][0]["layerInstances"][0]["intGridCsv"]
        return document

    files = {
        "deep.ldtk": (b"[" * 1_000_000, "limit of 64 deep"),
        "lists.ldtk": (b"[" + b"{}," * 6_000_000 + b"0]", "limit of 5,000,000 lists"),
        "values.ldtk": (b"[" + b"0," * 20_000_001 + b"0]", "limit of 20,000,000 values"),
        "cells.ldtk": (with_layers(1, __cWid=10**9, __cHei=10**9, intGrid=[]), "limit of 4,194,304"),
        "layers.ldtk": (with_layers(200, __cWid=2048, __cHei=2048, intGrid=[]), "limit of 16,777,216 cells"),
        "levels.ldtk": (VALID | {"levels": [{}] * 10_001}, "limit is 10,000"),
        "entities.ldtk": (project(Hall=[{"__type": "Entities", "entityInstances": []}]), "limit is 100,000"),
        "huge.png": (png(60_000, 60_000, b""), "limit of 16,777,216 pixels"),
        "swollen.png": (png(1, 1, bytes(30_000_000)), "do not agree with its header"),
    }
    files["entities.ldtk"][0]["levels"][0]["layerInstances"][0]["entityInstances"] = [0] * 100_001
    for name, (document, _) in files.items():
        save(document, name)
    caps = "import resource as r; r.setrlimit(r.RLIMIT_DATA, (400 << 20,) * 2); r.setrlimit(r.RLIMIT_CPU, (30, 30))"
    script = f"""if True:
        {caps if os.name != "nt" else ""}
        import os, sys
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each would reserve memory of its own
        from wallslice_addon.cli import main
        print([main(["check", name]) for name in sys.argv[1:]], "bpy" in sys.modules)
    """
    done = run([sys.executable, "-c", script, *files])
    assert done.stdout.strip() == f"{[1] * len(files)} False", done.stderr
    for line, (name, (_, message)) in zip(done.stderr.splitlines(), files.items(), strict=True):
        assert line.startswith(f"wallslice: {name}: ") and message in line
