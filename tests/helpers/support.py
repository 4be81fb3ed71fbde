"""Maps, and ways of looking at results, that several test files use."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import oracle
import shapely
from hypothesis import strategies as st
from PIL import Image

ROOT = Path(__file__).parents[2]
TOUR = (ROOT / "sample_maps/tour.txt").read_text().splitlines()
ROOMS = [
    "#####  ####",
    "#...#  #..#",
    "#.#.####..#",
    "#..#....#.#",
    "#.#.......#",
    "#####.#####",
    " #. #.#  # ",
    " .. ###    ",
]
KINDS = {"#": "wall", ".": "floor", " ": "void", "+": "door", "@": "marker"}


def grids(glyphs="#. ", most=9):
    row = lambda width: st.text(glyphs, min_size=width, max_size=width)  # noqa: E731
    return st.integers(1, most).flatmap(lambda width: st.lists(row(width), min_size=1, max_size=most))


def noise(width, height, seed=1, glyphs="#."):
    chance = random.Random(seed)
    return ["".join(chance.choices(glyphs, k=width)) for _ in range(height)]


def all_neighbourhoods():
    """A map in which each of the 47 neighbourhoods stands once, with floor between them."""
    patterns = {}
    for bits in range(256):
        glyphs = ["#" if bits >> n & 1 else "." for n in range(8)]
        block = ["".join(glyphs[:3]), glyphs[3] + "#" + glyphs[4], "".join(glyphs[5:])]
        patterns.setdefault(oracle.blob_mask(block, 1, 1), block)
    blocks = [*patterns.values(), ["#.#", ".#.", "#.#"]]
    assert len(patterns) == 47
    return [
        ".".join(b[line] if line < 3 else "..." for b in blocks[n : n + 8])
        for n in range(0, 48, 8)
        for line in range(4)
    ]


def write_map(rows, name="map.json", legend=None, **more):
    """As JSON with a legend, so that nothing is left to recognition."""
    Path(name).write_text(json.dumps({"legend": KINDS | (legend or {}), "tiles": rows, **more}))
    return Path(name)


def pixels(path):
    return np.array(Image.open(path).convert("RGBA")).astype(int)


def assert_same_picture(first, second):
    """The same alpha, and colour within 2/255 on 99.9% of pixels."""
    first, second = pixels(first), pixels(second)
    assert first.shape == second.shape
    assert (first[..., 3] != second[..., 3]).sum() == 0
    assert (np.abs(first - second).max(-1)[first[..., 3] > 0] > 2).mean() <= 0.001


def command(*arguments):
    return [sys.executable, "-m", "wallslice_addon", *map(str, arguments)]


def environment():
    return os.environ | {"PYTHONPATH": str(ROOT)}


def run(arguments, **options):
    return subprocess.run(
        arguments, capture_output=True, encoding="utf-8", timeout=300, **{"env": environment()} | options
    )


def tree(folder):
    """The files that a user sees."""
    files = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if ".wallslice" not in name.split("/")}


def census():
    """The names of everything in the open file."""
    import bpy

    kinds = [name for name in dir(bpy.data) if isinstance(getattr(bpy.data, name), bpy.types.bpy_prop_collection)]
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds if kind != "all_ids"}


def scene_triangles():
    """All that the scene shows, in world space, shaped (triangles, 3, 3)."""
    import bpy

    found = [np.zeros((0, 3, 3))]
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        hidden = not each.is_instance and each.object.parent and each.object.parent.is_instancer
        if each.object.type == "MESH" and not hidden and not each.object.is_instancer:
            mesh, matrix = each.object.data, np.array(each.matrix_world)
            points, corners = np.empty((len(mesh.vertices), 3)), np.empty((len(mesh.loop_triangles), 3), np.int32)
            mesh.vertices.foreach_get("co", points.ravel())
            mesh.loop_triangles.foreach_get("vertices", corners.ravel())
            found.append((points @ matrix[:3, :3].T + matrix[:3, 3])[corners])
    return np.concatenate(found)


def z_up(mesh):
    return mesh.triangles[..., [0, 2, 1]] * (1, -1, 1)


def facing_up(triangles, height):
    level = triangles[(np.abs(triangles[..., 2] - height) < 1e-4).all(1)]
    return shapely.polygons(level[np.cross(level[:, 1] - level[:, 0], level[:, 2] - level[:, 0])[:, 2] > 0][..., :2])


def assert_covers_once(faces, region):
    """No hole, nothing beyond the region, and nothing doubled."""
    tolerance = 1e-4 + 2e-5 * region.length
    assert abs(shapely.area(faces).sum() - region.area) < tolerance
    if len(faces):
        assert shapely.union_all(faces, grid_size=1e-6).symmetric_difference(region).area < tolerance


def assert_is_level(triangles, rows, cut=0.4, height=1.0, floor=True, **rules):
    assert_covers_once(facing_up(triangles, height), oracle.walls_from_above(rows, cut, **rules))
    assert_covers_once(
        facing_up(triangles, 0), oracle.floor_from_above(rows, cut, **rules) if floor else shapely.Polygon()
    )
