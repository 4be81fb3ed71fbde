import json
import math
import re
from pathlib import Path

import artist
import numpy as np
import oracle
import pytest
import shapely
from awkward import awkward_block
from in_godot import POINTS, ask, import_project, run_godot, take_screenshots
from PIL import Image
from support import all_neighbourhoods, assert_is_level, noise, pixels, tree, write_map

from wallslice_addon import api
from wallslice_addon.engines import ENGINES

ROWS = [f".{row}." for row in ["." * 12, *noise(12, 12), "." * 12]]
NASTY = 'a "b" \\ é\'s/..-col'
IN_WALL = oracle.walls_from_above(ROWS).contains(shapely.points(POINTS * (1, -1)))


def test_3d_scene_and_gridmap(blender, godot):
    rows = ["@" + ROWS[0][1:], *ROWS[1:]]
    path = write_map(rows, "é level-col.json", legend={"@": {"kind": "marker", "name": NASTY}})
    api.export(path, "out/a", "godot", size=2, height=2)
    api.export("sample:mine", "out/b", "godot", chunk=8, lightmap=True, detail="plain")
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


def test_a_new_export_shows_in_the_scene_the_gridmap_and_the_users_own(blender, godot):
    def export(folder, side):
        Image.new("RGB", (8, 8), side).save("side.png")
        legend = {"%": {"kind": "wall", "style": "brick"}}
        api.export(write_map(["#+#.%"], legend=legend), folder, "godot", side_texture="side.png", floor_color=side)

    export("out", "#FF0000")
    import_project(godot)
    before = ask(godot, "map_gridmap.tscn")["looks"]
    export("game/levels", "#0000FF")
    run_godot(godot, "--import")
    scene, grid, own = (ask(godot, f"map{name}.tscn")["looks"] for name in ("", "_gridmap", "_game"))
    assert (before["blocks side"]["color"], grid["blocks side"]["color"]) == ("ff0000ff", "0000ffff")
    assert before["blocks floor"] != grid["blocks floor"]
    assert scene == grid == own
    assert (grid["blocks top"]["filter"], grid["brick top"]["filter"]) == (2, 3)  # nearest and linear


@pytest.mark.parametrize("engine", ["godot", "godot-2d"])
def test_the_users_own_scene_is_a_starter(blender, monkeypatch, engine):
    starters, write = [], ENGINES[engine].write

    def watched(export, folder):
        write(export, folder)
        starters.extend(path.relative_to(folder).as_posix() for path in export.starters)

    monkeypatch.setitem(ENGINES, engine, ENGINES[engine]._replace(write=watched))
    api.export(write_map(["#."]), "out", engine)
    assert starters == ["map_game.tscn"] and b'path="map.tscn"' in tree("out")["map_game.tscn"]


def test_cells_west_and_north_of_the_root_and_no_floor(blender, godot):
    level = api.import_map(write_map([row[5:] for row in ROWS[5:]])).level
    for glyph in ".#":
        api.paint(level, glyph, [(col - 5, row - 5) for col, row in oracle.cells(ROWS, glyph)])
    api.export(level, "out/3d", "godot")
    api.export(level, "out/2d", "godot-2d")
    api.export(write_map(ROWS), "out/bare", "godot", floor=False)
    import_project(godot)
    for scene in ("map.tscn", "map_gridmap.tscn"):
        answers = ask(godot, f"3d/{scene}", shift=-5)
        assert np.allclose(answers["heights"], IN_WALL, atol=0.01)
        triangles = np.array(answers["triangles"]).reshape(-1, 3, 3)[:, ::-1].round(2) + np.array([5, -5, 0])
        assert_is_level(triangles[triangles[..., 2].max(1) > 0.1], ROWS, floor=False)
        assert [height is not None for height in ask(godot, f"bare/{scene}")["heights"]] == IN_WALL.tolist()
    for scene in ("map.tscn", "map_game.tscn"):
        assert ask(godot, f"2d/{scene}", shift=-5)["blocked"] == IN_WALL.tolist()


def test_props_with_the_names_of_import_hints_stay_plain(blender, godot):
    level = api.import_map(write_map(["#."])).level
    names = ["x-col", "y_noimp", "car_WHEEL_2", "z-convcolonly.001", "a-navmesh", "b-rigid", "c-occonly", "d-col_noimp"]
    for name in [*names, "plain"]:
        artist.add_cube(name, level.root).data.name = "mesh$col" if name == "plain" else name
    api.export(level, "out", "godot")
    import_project(godot)
    nodes = ask(godot, "map.tscn")["nodes"]
    assert (nodes["x col"], nodes["y noimp"]) == ("MeshInstance3D", "MeshInstance3D")
    others = {name for name, type in nodes.items() if type != "MeshInstance3D"}
    assert (others, len(nodes) - len(others)) == (
        {"Meshes", "Collision", "Shape", "Markers", "Navigation"},
        len(names) + 2,
    )


HALL = ["########", *["#......#"] * 2, "#...@#.#", *["#......#"] * 3, "########"]


def add_light(blender, kind, watts, parent=None, location=(3, -4, 2.5), **settings):
    blender.ops.object.light_add(type=kind, location=location, rotation=(0.3, 0.2, 0))
    lamp = blender.context.object
    lamp.parent, lamp.data.energy = parent, watts
    for name, value in settings.items():
        setattr(lamp.data, name, value)
    return lamp


def render_from_above(blender, path, unit=1):
    """As screenshot.gd frames it, and without bounces, which Godot lacks."""
    scene = blender.context.scene
    blender.ops.object.camera_add(location=(4 / unit, -4 / unit, 10 / unit), rotation=(0, 0, 0))
    scene.camera = blender.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale, scene.camera.data.clip_end = "ORTHO", 8 / unit, 20 / unit
    scene.render.engine, scene.view_settings.view_transform = "CYCLES", "Standard"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 4, 0, False
    scene.render.resolution_x = scene.render.resolution_y = 256
    scene.render.filepath = str(Path(path).absolute())
    blender.ops.render.render(write_still=True)


def light_the_hall(blender, case):
    if case == "marker":  # a collection, whose light is away from its origin
        torch = blender.data.collections.new("Torch")
        lamp = add_light(blender, "POINT", 80, location=(9, 0, 2), color=(1, 0.5, 0.2))
        torch.objects.link(lamp)
        blender.context.scene.collection.objects.unlink(lamp)
        torch.instance_offset = (10, 0, 0)
    blender.context.scene.unit_settings.scale_length = 0.01 if case == "centimetres" else 1
    legend = {"@": {"kind": "marker", "object": "Torch"}} if case == "marker" else {}
    level = api.import_map(write_map(HALL, legend=legend)).level
    lights = {
        "point": lambda: add_light(blender, "POINT", 160, level.root),
        "spot": lambda: add_light(blender, "SPOT", 200, level.root, spot_size=math.radians(80), spot_blend=0.4),
        "area": lambda: add_light(blender, "AREA", 40, level.root, size=0.2),
        "sun": lambda: add_light(blender, "SUN", 2, level.root),
        "centimetres": lambda: add_light(blender, "POINT", 160e4, level.root, (300, -400, 250)),
        "marker": lambda: None,
    }
    lights[case]()
    return level


def test_lights_are_as_bright_as_in_cycles(blender, godot, desktop):
    cases = ["point", "spot", "area", "sun", "centimetres", "marker"]
    for case in cases:
        blender.ops.wm.read_homefile(use_empty=True)
        api.export(light_the_hall(blender, case), f"out/{case}", "godot")
        render_from_above(blender, f"{case}.png", blender.context.scene.unit_settings.scale_length)
        assert b"KHR_lights" not in tree("out")[str(Path(case, "map.glb"))]
    import_project(godot)
    take_screenshots(desktop, godot, *(f"{case}/map.tscn" for case in cases))
    for case in cases:
        cycles, ours = pixels(f"{case}.png")[..., :3], pixels(f"game/levels/{case}/map.png")[..., :3]
        assert cycles.mean() > 15, case
        assert ours.mean() == pytest.approx(cycles.mean(), rel=0.1), case
        assert np.abs(ours - cycles).mean() < 8, case


def test_the_gridmap_looks_like_the_scene(blender, godot, desktop):
    level = api.import_map(write_map(HALL)).level
    api.export(level, "out/plain", "godot")
    api.slice_mesh(api.KitUser(blender.context.scene, level), awkward_block())
    api.export(level, "out/own", "godot")
    import_project(godot)
    scenes = [f"{kit}/map{name}.tscn sunny" for kit in ("plain", "own") for name in ("", "_gridmap")]
    take_screenshots(desktop, godot, *scenes)
    for kit in ("plain", "own"):
        scene, grid = (pixels(f"game/levels/{kit}/map{name}.png")[..., :3] for name in ("", "_gridmap"))
        assert scene.mean() > 40 and np.abs(scene - grid).mean() < 2, kit
