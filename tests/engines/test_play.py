"""Navigation, reach, and walking in Godot."""

import json
import re
import shutil
import subprocess
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import oracle
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from in_godot import ask, import_project, run_godot
from support import grids, noise, pixels, write_map

from wallslice_addon import api
from wallslice_addon.assembly import sharing
from wallslice_addon.assembly.navigation import navigation
from wallslice_addon.assembly.rules import assemble
from wallslice_addon.cli.summary import describe
from wallslice_addon.core.grids import STEPS
from wallslice_addon.engines.godot_navigation import add_occluders
from wallslice_addon.engines.godot_text import Document
from wallslice_addon.tiling.openings import doorways
from wallslice_addon.tiling.passages import Body, legal_moves
from wallslice_addon.tiling.reach import areas

PLAY = ["--fixed-fps", "60", "-s", "play.gd", "--", "res://questions.json"]
LEGEND = {
    "@": {"kind": "marker", "name": "spawn"},
    "^": "stairs",
    "+": {"kind": "door", "open": False},
    "D": {"kind": "floor", "height": 0.75},
    "p": {"kind": "floor", "height": -0.5, "water": 0.2},
}
# From the spawn, the only way to the dais is through a diagonal gap, a door and up the stairs.
COURSE = [
    "##########",
    "#@#...#DD#",
    "#.#...#^##",
    "#..#..+.p#",
    "##########",
]


def hilly(seed, side=10):
    """Blocks of three heights, with stairs wherever some would lead somewhere."""
    patches = noise(side // 3 + 1, side // 3 + 1, seed, "..Dp")
    walls = noise(side, side, seed, "......## " if seed % 2 else "...#")
    cells = np.array(
        [[patches[y // 3][x // 3] if g == "." else g for x, g in enumerate(r)] for y, r in enumerate(walls)]
    )
    for grid in (cells, cells.T):
        for row, col in np.ndindex(side, side - 2):
            is_alone = "^" not in grid[max(row - 1, 0) : row + 2, col : col + 3]
            if is_alone and {grid[row, col], grid[row, col + 2]} in ({".", "D"}, {".", "p"}):
                grid[row, col + 1] = "^"
    return ["".join(row) for row in cells]


def polygons_of(mesh):
    return np.split(mesh.corners, np.cumsum(mesh.sizes)[:-1]) if len(mesh.sizes) else []


def islands(mesh, cells):
    """For the middle of each cell, a number for the polygons that whole edges link to the one under it."""
    polygons = polygons_of(mesh)
    owners = {edge: n for n, each in enumerate(polygons) for edge in pairwise([*each, each[0]])}
    numbers = list(range(len(polygons)))
    for (start, end), owner in owners.items():
        ours, theirs = numbers[owner], numbers[owners.get((end, start), owner)]
        numbers = [ours if number == theirs else number for number in numbers] if ours != theirs else numbers
    shapes = [shapely.Polygon(mesh.points[each, :2]) for each in polygons]
    return [numbers[shapely.intersects_xy(shapes, col + 0.5, -row - 0.5).nonzero()[0][0]] for col, row in cells]


def assert_same_groups(ours, theirs):
    assert len(set(ours)) == len(set(theirs)) == len(set(zip(ours, theirs)))


@settings(max_examples=40)
@given(grids("##... ", 7), st.sampled_from([0.1, 0.5, 0.56, 0.57, 0.9]), st.booleans())
def test_the_mesh_keeps_clear_of_walls_and_has_no_t_junction(rows, width, is_round):
    plan = api.check(write_map(rows), round=is_round).plan
    mesh = navigation(plan, (width / 2, width / 2))
    shapes = [shapely.Polygon(mesh.points[each, :2]) for each in polygons_of(mesh)]
    whole = shapely.union_all(shapes)
    assert sum(shape.area for shape in shapes) == pytest.approx(whole.area)
    assert all(shape.area == pytest.approx(shape.convex_hull.area) and shape.area for shape in shapes)
    assert not whole.distance(oracle.walls_from_above(rows)) < width / 2 - 0.003
    edges = Counter(frozenset(edge) for each in polygons_of(mesh) for edge in pairwise([*each, each[0]]))
    rim = sum(np.linalg.norm(np.subtract(*mesh.points[list(edge)])) for edge, count in edges.items() if count == 1)
    assert rim == pytest.approx(whole.length)
    cells = oracle.cells(rows, ".")
    numbers = areas(plan, Body(width))
    assert_same_groups(islands(mesh, cells), [numbers[row, col] for col, row in cells])


@pytest.mark.parametrize("options", [{}, {"round": True}, {"inset": 0.2}, {"taper": 0.2, "slice": 0.1}])
def test_the_mesh_has_every_move_among_heights(options):
    for seed in range(12):
        rows = hilly(seed)
        plan = api.check(write_map(rows, legend=LEGEND), **options).plan
        moves = legal_moves(plan, Body())
        cells = [(col, row) for row, col in np.argwhere(moves).tolist()]
        island = dict(zip(cells, islands(navigation(plan, (0.25, 0.25)), cells)))
        for col, row in cells:
            steps = [step for bit, step in enumerate(STEPS) if moves[row, col] >> bit & 1]
            assert all(island[col + dx, row + dy] == island[col, row] for dx, dy in steps), (seed, col, row)


@pytest.mark.parametrize("rows", [["#.#", "#+#", "#.#"], ["###", ".+.", "###"]])
@pytest.mark.parametrize("inset", [0, 0.3])
def test_a_door_passes_what_fits_between_its_leaves(rows, inset):
    plan = api.check(write_map(rows), size=2, height=3, inset=inset).plan
    (door,), ends = doorways(plan), oracle.cells(rows, ".")
    for width, count in ((door.width, 1), (door.width + 0.01, 2)):
        assert len(set(islands(navigation(plan, (width / 2, width / 2)), ends))) == count


@pytest.mark.parametrize("width", [0.3, 0.6, 0.8])
def test_the_mesh_agrees_with_moves_among_doors_and_windows(width):
    for seed in range(20):
        rows = noise(8, 8, seed, "......####+=")
        plan = api.check(write_map(rows, legend={"=": "window"})).plan
        cells, numbers = oracle.cells(rows, "."), areas(plan, Body(width))
        found = islands(navigation(plan, (width / 2, width / 2)), cells)
        assert_same_groups(found, [numbers[row, col] for col, row in cells])


def test_the_mesh_keeps_clear_of_an_obstacle():
    crate = np.array([(1.5, -1.1), (1.1, -1.6), (1.7, -1.9)])
    mesh = navigation(api.check(write_map(["...."] * 4)).plan, (0.2, 0.2), [crate])
    whole = shapely.union_all([shapely.Polygon(mesh.points[each, :2]) for each in polygons_of(mesh)])
    assert whole.distance(shapely.Polygon(crate)) == pytest.approx(0.2, abs=0.003)


def test_occluders_lie_inside_the_walls():
    rows, scene = noise(12, 12, glyphs="##.+"), Document()
    add_occluders(scene, assemble(api.check(write_map(rows)).plan))
    scene.save(Path("a.tscn"))
    numbers = re.search(r"Vector3Array\((.*)\)", Path("a.tscn").read_text())[1]
    feet = np.array(numbers.split(","), float).reshape(-1, 4, 3)[:, :2, ::2] * (1, -1)
    solid = shapely.union_all([shapely.box(x, -y - 1, x + 1, -y) for x, y in oracle.cells(rows, "#")])
    assert len(feet) > 10 and solid.buffer(-0.45).contains(shapely.linestrings(feet)).all()


def test_check_reports_the_floor_that_a_body_cannot_reach():
    path = write_map(COURSE, legend=LEGEND)
    slim, stout = api.check(path), api.check(path, body_width=0.6)
    assert slim.as_dict()["unreachable"] == [{"col": 8, "row": 3, "cells": 1}]
    assert stout.as_dict()["unreachable"] == [{"col": 3, "row": 1, "cells": 13}, {"col": 8, "row": 3, "cells": 1}]
    assert "0.6 m wide cannot reach from the spawn: 14\n  13 from column 3, row 1\n" in describe(stout)
    assert "reaches all the floor" in describe(api.check(write_map(["@.#"])))
    assert api.check(write_map([".#."])).as_dict()["unreachable"] is None


def write_questions(questions):
    shutil.copy(Path(__file__).with_name("play.gd"), "game")
    Path("game/questions.json").write_text(json.dumps(questions))


def play(godot, *questions):
    write_questions(questions)
    output = run_godot(godot, *PLAY)
    return json.loads(output.split("ANSWERS ")[1].splitlines()[0])


@pytest.mark.slow
def test_godot_walks_the_course_and_its_paths_agree_with_moves(blender, godot):
    api.export(write_map(COURSE, legend=LEGEND), "out/course", "godot", size=2, height=3, ceiling=True)
    questions, expected = [], []
    for seed, width in enumerate([0.5, 0.5, 0.56, 0.58]):
        path = write_map(hilly(seed), legend=LEGEND)
        api.export(path, f"out/{seed}", "godot", body_width=width, height=2)
        plan = api.check(path).plan
        numbers, heights = areas(plan, Body(width)), plan.heights.low + plan.heights.rise / 2
        pairs = np.random.default_rng(seed).choice(np.argwhere(numbers), (150, 2))
        paths = [[[col + 0.5, heights[row, col], row + 0.5] for row, col in pair] for pair in pairs]
        questions.append({"scene": f"{seed}/map.tscn", "paths": paths})
        expected.append([numbers[*start] == numbers[*end] for start, end in pairs])
    import_project(godot)
    walk, *answers = play(godot, {"scene": "course/map_preview.tscn", "goal": [17, 0.75, 3]}, *questions)

    assert walk["trail"][0] == pytest.approx([3, 0, 3], abs=0.03)
    assert walk["trail"][-1] == pytest.approx([17, 0.75, 3], abs=0.25)
    assert (walk["were_open"], walk["are_open"]) == ([False], [True])
    for question, answer, is_linked in zip(questions, answers, expected):
        misses = np.linalg.norm(np.subtract(answer["ends"], [end for _, end in question["paths"]]), axis=1)
        assert (misses < 0.01).tolist() == is_linked and 0 < sum(is_linked) < len(is_linked)

    # A shut door stops a ray until a game opens it.
    through = {"scene": "course/map.tscn", "rays": [[[11, 1, 7.1], [15, 1, 7.1]]]}
    # The GridMap scene shows and collides as the level does.
    spots = np.random.default_rng(0).uniform((2, 2), (18, 8), (400, 2))
    rays = [[[x, 5, z], [x, -5, z]] for x, z in spots] + [[[15.3, y, 7], [19, y, 7]] for y in (-0.2, 1)]
    rays += [[[17, -0.3, 7], [x, -0.3, z]] for x, z in ((10, 7), (25, 7), (17, 12))]
    both = [{"scene": f"course/map{name}.tscn", "rays": rays} for name in ("", "_gridmap")]
    shut, opened, scene, grid = play(godot, through, through | {"call": "open"}, *both)
    assert 12 < shut["heights"][0][0] < 14 and opened["heights"] == [[0, 0, 0]]
    assert np.allclose(scene["heights"], grid["heights"], atol=0.01)
    scene, grid = (np.array(ask(godot, f"course/map{name}.tscn")["triangles"]) for name in ("", "_gridmap"))
    assert set(scene[:, 2].round(2)) == set(grid[:, 2].round(2))


@pytest.mark.slow
def test_a_level_with_many_lamps_is_lit_in_godot_light_or_heavy(blender, godot, desktop, monkeypatch):
    rows = ["#" * 14, "#*..*.#*..*.*#", "#@....+......#", "#*..*.#*..*.*#", "#" * 14]
    path = write_map(rows, legend=LEGEND | {"*": {"kind": "marker", "light": 25, "properties": {"fuel": 3}}})
    options = {"style": "brick", "detail": "plain", "size": 2, "height": 3, "ceiling": True, "dress": True}
    api.export(path, "out/light", "godot", **options)
    monkeypatch.setattr(sharing, "HEAVY", 0)
    api.export(path, "out/heavy", "godot", **options)
    assert 'metadata/extras = {"fuel": 3}' in Path("out/light/map.tscn").read_text()
    import_project(godot)
    light, heavy = (ask(godot, f"{name}/map.tscn") for name in ("light", "heavy"))
    assert "MultiMeshInstance3D" in heavy["nodes"].values() and light["looks"].keys() == heavy["looks"].keys()
    assert sum(name.startswith("Level_") for name in light["nodes"]) > 2

    shots = {"light.png": ("light", False), "heavy.png": ("heavy", False), "above.png": ("light", True)}
    write_questions([{"scene": f"{s}/map_preview.tscn", "picture": p, "from_above": a} for p, (s, a) in shots.items()])
    window = ["--rendering-driver", "opengl3", "--audio-driver", "Dummy", "--resolution", "240x135"]
    command = [desktop, "./godot", "--path", Path("game").absolute(), *window, *PLAY]
    subprocess.run(command, cwd=godot.parent, check=True, timeout=300)
    light, heavy, above = (pixels(f"game/{name}")[..., :3] for name in shots)
    assert 35 < light.mean() < 150 and (light.min(-1) > 250).mean() < 0.02 and (light.max(-1) < 8).mean() < 0.02
    assert np.abs(light - heavy).mean() < 6  # only the textures of a .glb have mipmaps from the start
    assert (above.max(-1) > 100).mean() > 0.01  # the ceiling is out of the way
