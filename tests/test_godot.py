import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import oracle
import pytest
import shapely
from support import all_neighbourhoods, assert_is_level, noise, write_map

from wallslice_addon import api

ROWS = [f".{row}." for row in ["." * 12, *noise(12, 12), "." * 12]]
NASTY = 'a "b" \\ é\'s/..-col'
POINTS = np.random.default_rng(3).uniform(0, 14, (300, 2))
IN_WALL = oracle.walls_from_above(ROWS).contains(shapely.points(POINTS * (1, -1)))


def run_godot(godot, *arguments):
    done = subprocess.run(
        [godot, "--headless", "--path", "game", *arguments], capture_output=True, text=True, timeout=300
    )
    lines = (done.stdout + done.stderr).splitlines()
    assert [line for line in lines if "ERROR" in line or "WARNING" in line] == []  # it exits with 0 anyway
    return done.stdout


def import_project(godot):
    """Moves the exports into a new project first, as a user would."""
    shutil.move("out", "game/levels")
    Path("game/project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("check.gd"), "game")
    run_godot(godot, "--import")


def ask(godot, scene, walks=(), size=1):
    Path("game/questions.json").write_text(json.dumps({"points": (POINTS * size).tolist(), "walks": walks}))
    output = run_godot(godot, "-s", "check.gd", "--", f"res://levels/{scene}", "res://questions.json")
    return json.loads(output.split("ANSWERS ")[1].splitlines()[0])


def test_3d_scene_and_gridmap(blender, godot):
    rows = ["@" + ROWS[0][1:], *ROWS[1:]]
    path = write_map(rows, "é level-col.json", legend={"@": {"kind": "marker", "name": NASTY}})
    api.export(path, "out/a", "godot", size=2, height=2)
    api.export("sample:mine", "out/b", "godot", chunk=8, lightmap=True)
    import_project(godot)
    walks = [
        {"start": [2 * col + 1, 2 * row + 1], "step": [2 * (to_col - col), 2], "radius": radius}
        for (col, row), (to_col, _) in oracle.diagonal_passages(ROWS)
        for radius in (0.54, 0.6)
    ]
    for scene in ("a/é level-col.tscn", "a/é level-col_gridmap.tscn"):
        answers = ask(godot, scene, walks, size=2)
        assert np.allclose(answers["heights"], 2 * IN_WALL, atol=0.01)
        assert answers["arrived"] == [True, False] * (len(walks) // 2)
        triangles = np.array(answers["triangles"]).reshape(-1, 3, 3)[:, ::-1].round(2) / 2  # it keeps 16 bits
        is_grid = "gridmap" in scene  # its ground is whole quarters, partly under the walls
        assert_is_level(triangles[triangles[..., 2].max(1) > 0.1] if is_grid else triangles, ROWS, floor=not is_grid)
        assert answers["textured"]
        assert answers["markers"] == ({} if is_grid else {NASTY: "Vector3(1, 0, 1)"})
    assert ask(godot, "b/mine_preview.tscn")["triangles"] and ask(godot, "b/mine_gridmap.tscn")["triangles"]


def test_2d_tile_set_and_layers(blender, godot):
    api.export(write_map(ROWS), "out/edge", "godot-2d", normals=True)
    api.export(write_map(all_neighbourhoods()), "out/blob", "godot-2d", style="rock", tile_px=16)
    api.export("sample:office", "out/office", "godot-2d")
    import_project(godot)
    edge, blob = ask(godot, "edge/map.tscn"), ask(godot, "blob/map.tscn")
    assert edge["blocked"] == IN_WALL.tolist()
    assert (edge["origins"], edge["normals"]) == ([8, 8, True], True)
    assert (edge["cells"], edge["solved_differently"]) == (len(oracle.cells(ROWS, "#")), 0)
    assert (blob["cells"], blob["solved_differently"]) == (len(oracle.cells(all_neighbourhoods(), "#")), 0)
    assert ask(godot, "office/office.tscn")["markers"] == {"spawn": "Vector2(136, 120)"}


@pytest.mark.parametrize(
    ("engine", "file", "pattern"), [("godot", "library", r"item/\d+/name.*"), ("godot-2d", "tiles", r"sources/\d+")]
)
def test_ids_and_names_survive_a_new_wall_type(blender, engine, file, pattern):
    def entries(path):
        api.export(path, "out", engine)
        return set(re.findall(pattern, Path(f"out/map_{file}.tres").read_text()))

    before = entries(write_map(["#."]))
    Path("map.json").write_text(json.dumps({"legend": {"!": {"kind": "wall", "name": "new"}}, "tiles": ["!#."]}))
    assert {entry for entry in before if "door" not in entry and "/43" not in entry} < entries("map.json")
