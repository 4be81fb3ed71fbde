"""2D exports in Godot itself. They are made once, and one run of Godot answers all the questions."""

import json
import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import layered
import numpy as np
import oracle
import pytest
import shapely
from layered import ORIGIN, TILE
from programs import tool
from support import all_neighbourhoods, pixels, write_map

from wallslice_addon import api
from wallslice_addon.assembly.dressing import colliding_places

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("godot_2d")]  # one worker makes the game, once

VIEWS = ("oblique", "iso")
BRUSHES = {
    "edge16": {},
    "blob47": {"layout": "blob47"},
    "iso edge16": {"view": "iso", "tile_px": 16},
    "iso blob47": {"layout": "blob47", "view": "iso", "tile_px": 16},
}
POINTS = np.random.default_rng(3).uniform(0, (10, 6), (400, 2))
# Out through the door, through the diagonal gap, and to the far side of the west wall.
YARD = ["#####...", "#.#.#...", "#..#....", "#.#.....", "#+#.....", "........"]
WALKS = [[(1.5, 1.5), (1.5, 5.5)], [(2.4, 2.5), (3.5, 3.5)], [(1.5, 3.5), (3.5, 4.5)]]
BARRELS = {"B": {"kind": "marker", "prop": "barrel", "collides": True}, "b": {"kind": "marker", "prop": "barrel"}}

# The brush adds the walls that are written as 1 (like #), 2 (like %) and 3 (like R).
EXTENDED = [
    " 1  1  22 ",
    " 1  1   2 ",
    "###+##%%%%",
    "#11.1....%",
    "w...1....+",
    "#..11....R",
    "##+###RRRR",
    "11     33 ",
    "       33 ",
]
LIKE = {"1": ("#", (0, 3)), "2": ("%", (9, 3)), "3": ("R", (9, 5))}
TYPES = {"%": {"kind": "wall", "tint": "#FF8080"}, "R": {"kind": "wall", "style": "rock"}, "w": "window"}
FAR = 20  # rows south of the level, where the brush paints every neighbourhood


def cells_of(rows, glyphs):
    return [(col, row) for row, line in enumerate(rows) for col, glyph in enumerate(line) if glyph in glyphs]


def with_glyphs(rows, glyphs):
    return [row.translate(str.maketrans(glyphs)) for row in rows]


def picture_question(scene, drawn, view, rows, origin=(0, 0), **more):
    """Godot's picture is framed as `draw` frames its own."""
    height, width = pixels(drawn).shape[:2]
    tile = width // len(rows[0]) if view == "oblique" else TILE
    if view == "iso":
        corner = (len(rows) * tile / 2, height - (len(rows) + len(rows[0])) * tile / 4)
        step = ((origin[0] - origin[1]) * tile / 2, sum(origin) * tile / 4)
    else:
        corner, step = (0, height - len(rows) * tile), np.multiply(origin, tile)
    root = np.subtract(corner, step).tolist()
    return {"ask": "picture", "scene": scene, "file": f"shot {drawn}", "size": [width, height], "root": root} | more


def export_layered(questions):
    level = layered.layered_level()
    plan = level.blueprint().plan
    for view in VIEWS:
        api.export(level, f"game/levels/{view}", "godot-2d", view=view, normals=True, **layered.OPTIONS)
        api.draw(level, f"{view}.png", view=view, **layered.OPTIONS)
        scene = f"{view}/map.tscn"
        questions[view] = picture_question(scene, f"{view}.png", view, layered.ROWS, ORIGIN)
        # The second is right behind the south wall.
        for name, lamp in (("lit", (3.5, 1.5)), ("behind", (2.5, 3.8))):
            questions[f"{name} {view}"] = questions[view] | {"file": f"{name} {view}.png", "lamps": [lamp]}
        questions[f"dark {view}"] = questions[view] | {"file": f"dark {view}.png", "lamps": []}
        questions[f"ground {view}"] = {
            "ask": "ground",
            "scene": scene,
            "points": (POINTS + ORIGIN).tolist(),
            "walks": [],
            "furnished": [cell for places in colliding_places(plan).values() for cell in plan.map.cell_list(places)],
        }
        api.export(write_map(YARD, "yard.json"), f"game/levels/{view}", "godot-2d", view=view)
        questions[f"yard {view}"] = {"ask": "ground", "scene": f"{view}/yard.tscn", "points": [], "walks": WALKS}
        api.export(write_map(["#####", "#Bb.#"], "cellar.json", BARRELS), f"game/levels/{view}", "godot-2d", view=view)
        points = [(1.5, 1.5), (2.5, 1.5), (1.95, 1.95)]
        questions[f"cellar {view}"] = {"ask": "ground", "scene": f"{view}/cellar.tscn", "points": points, "walks": []}


def export_for_brushes(questions):
    start = with_glyphs(EXTENDED, dict.fromkeys(LIKE, "."))
    rows = with_glyphs(EXTENDED, {new: glyph for new, (glyph, _) in LIKE.items()})
    whole = rows + [""] * (FAR - len(rows)) + all_neighbourhoods()
    strokes = [{"like": like, "cells": [cell]} for new, (_, like) in LIKE.items() for cell in cells_of(EXTENDED, new)]
    far = [(col, row + FAR) for col, row in cells_of(all_neighbourhoods(), "#")]
    strokes.append({"like": LIKE["1"][1], "cells": far})
    for name, options in BRUSHES.items():
        # Without a layout, the level is edge16 and its rock is blob47.
        legend = TYPES | {"R": {"kind": "wall", "tint": "#8080FF"}} if "layout" in options else TYPES
        for path in (write_map(start, "start.json", legend), write_map(whole, "whole.json", legend)):
            api.export(path, f"game/levels/{name}", "godot-2d", **options)
        questions[f"whole {name}"] = {"ask": "brush", "scene": f"{name}/whole.tscn", "strokes": []}
        for ignore in (True, False):
            question = {"ask": "brush", "scene": f"{name}/start.tscn", "strokes": strokes, "ignore_empty": ignore}
            questions[f"brush {name} {ignore}"] = question
    line = [(col, FAR) for col in range(900)]
    questions["variants"] = {"ask": "brush", "scene": "oblique/map.tscn", "ignore_empty": False}
    questions["variants"]["strokes"] = [{"like": ORIGIN, "cells": line}]


def export_shared(questions):
    maps = {
        "a": (["#%+#", "#..%"], {"%": {"kind": "wall", "name": "red", "tint": "#FF0000"}}),
        "b": (["%#R", "+.R", "##%"], {"%": {"kind": "wall", "tint": "#0000FF"}, "R": TYPES["R"]}),
    }
    for name in "aba":
        rows, legend = maps[name]
        path = write_map(rows, f"{name}.json", legend)
        api.export(path, "game/levels/shared", "godot-2d", tileset="x")
        api.draw(path, f"{name}.png")
        questions[f"shared {name}"] = picture_question(f"shared/{name}.tscn", f"{name}.png", "oblique", rows)


def run_in_godot(command, godot):
    done = subprocess.run(command, cwd=godot.parent, capture_output=True, encoding="utf-8", timeout=120)
    assert [line for line in (done.stdout + done.stderr).splitlines() if "ERROR" in line] == []
    return done.stdout


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    import bpy

    import wallslice_addon

    godot, desktop = tool("godot/godot", required_in_ci=False), tool("window/run")
    folder, questions = tmp_path_factory.mktemp("flat"), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("PWD", os.fspath(folder))
        bpy.ops.wm.read_homefile(use_empty=True)
        wallslice_addon.register()
        try:
            for export in (export_layered, export_for_brushes, export_shared):
                export(questions)
        finally:
            wallslice_addon.unregister()
    project = folder / "game"
    (project / "project.godot").write_text("config_version=5\n")
    (project / "questions.json").write_text(json.dumps(questions))
    shutil.copy(Path(__file__).with_name("flat.gd"), project)
    run_in_godot([godot, "--headless", "--path", project, "--import"], godot)
    options = ["--path", project, "--rendering-driver", "opengl3", "--audio-driver", "Dummy"]
    output = run_in_godot([desktop, "./godot", *options, "-s", "flat.gd"], godot)
    answers = json.loads(output.split("ANSWERS ")[1].splitlines()[0])
    return SimpleNamespace(folder=folder, project=project, questions=questions, answers=answers)


@pytest.mark.parametrize("name", [*VIEWS, "a", "b"])
def test_godot_draws_what_draw_does(game, name):
    layered.assert_looks_like(pixels(game.project / f"shot {name}.png"), pixels(game.folder / f"{name}.png"))


@pytest.mark.parametrize("view", VIEWS)
def test_collision_and_markers_are_on_the_ground(game, view):
    answers = game.answers[f"ground {view}"]
    rows = with_glyphs(layered.ROWS, {"%": "#", "w": "#", "x": "#"} | dict.fromkeys("b@,>^", "."))
    cols, lines = POINTS.astype(int).T
    is_middle = np.abs(POINTS % 1 - 0.5).sum(1) < 0.5  # clear of any sliced corner
    is_wall = np.array([rows[line][col] == "#" for col, line in zip(cols, lines)])
    blocked = np.array(answers["blocked"])
    furnished = game.questions[f"ground {view}"]["furnished"]
    is_bare = np.array([tuple(cell) not in furnished for cell in POINTS.astype(int) + ORIGIN]) & ~is_wall
    assert blocked[is_wall & is_middle].all() and not blocked[is_bare].any()
    assert answers["markers"]["spawn"] == pytest.approx(np.add(layered.SPAWN, 0.5), abs=1e-3)


@pytest.mark.parametrize("view", VIEWS)
def test_a_prop_collides_if_its_entry_says_so(game, view):
    assert game.answers[f"cellar {view}"]["blocked"] == [True, False, False]


@pytest.mark.parametrize("view", VIEWS)
def test_paths_take_doors_and_diagonal_gaps_and_no_wall(game, view):
    paths = [shapely.LineString(np.array(path) * (1, -1)) for path in game.answers[f"yard {view}"]["paths"]]
    for path, (_, (col, row)) in zip(paths, WALKS, strict=True):
        assert path.coords[-1] == pytest.approx((col, -row), abs=0.01)
        assert not path.intersects(oracle.walls_from_above(YARD))
    door, gap, detour = (path.length for path in paths)
    assert door < 4.2 and gap < 1.6 and detour > 3


@pytest.mark.parametrize("view", VIEWS)
def test_a_lamp_lights_fronts_and_is_stopped_by_walls(game, view):
    dark = pixels(game.project / f"dark {view}.png")

    def gain(name, col, row, up=0):
        x, y = ((col - row) / 2, (col + row) / 4) if view == "iso" else (col, row)
        x, y = (game.questions[view]["root"] + np.array([x, y - up]) * TILE).astype(int)
        return (pixels(game.project / f"{name} {view}.png") - dark)[y - 1 : y + 2, x - 1 : x + 2, :3].mean()

    assert gain("lit", 3.5, 0, up=0.2) > 10  # the front of the north wall
    assert gain("lit", 2.5, 5, up=0.2) == 0  # that of the south wall, which is outside
    assert gain("lit", 2.5, 4.1, up=0.3) == 0  # its top
    assert gain("behind", 3, 2) > 10 and gain("behind", 2.5, 5, up=0.2) == 0


def by_cell(tiles):
    return {(col, row): (source, number) for col, row, source, number, _ in tiles}


@pytest.mark.parametrize("ignore_empty", [True, False])
@pytest.mark.parametrize("name", BRUSHES)
def test_the_brush_extends_a_room_as_an_export_would(game, name, ignore_empty):
    answers, whole = game.answers[f"brush {name} {ignore_empty}"], game.answers[f"whole {name}"]["before"]
    before, after, wanted = by_cell(answers["before"]), by_cell(answers["after"]), by_cell(whole)
    # The brush cannot know a new corner of a room from any other bend.
    new_corners = {
        (col, row) for col, row, *_, chance in whole if not chance and before.get((col, row)) != wanted[col, row]
    }
    assert after.keys() == wanted.keys()
    assert {cell for cell in wanted if after[cell] != wanted[cell]} <= new_corners
    assert len(new_corners) < 8


def test_the_brush_mixes_variants_by_weight(game):
    line = [tile[3:] for tile in game.answers["variants"]["after"] if tile[1] == FAR and 0 < tile[0] < 899]
    counts = Counter(map(tuple, line))
    total = sum(weight for _, weight in counts)
    assert len(counts) == 3
    for (_, weight), count in counts.items():
        assert count / len(line) == pytest.approx(weight / total, abs=0.05)
