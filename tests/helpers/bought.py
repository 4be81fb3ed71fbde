"""Pieces as they come from an asset pack, and rays to judge the levels that are made of them."""

from pathlib import Path

import bpy
import artist
import numpy as np
from awkward import new_material
from mathutils.bvhtree import BVHTree
from seen import file_faces
from support import write_map

from wallslice_addon import api


def add_box(name, middle, size, parent=None):
    box = artist.add_cube(name, parent, 1)
    for vertex in box.data.vertices:
        vertex.co = np.multiply(vertex.co, size) + middle
    box.data.materials.append(bpy.data.materials.get(name) or new_material(name))
    return box


def bought_wall():
    """In centimetres, of overlapping parts, with a window, and with stones on its south face alone."""
    wall = add_box("trim", (0, 0, 20), (400, 80, 40))
    add_box("trim", (0, 0, 280), (400, 70, 40), wall).modifiers.new("bevel", "BEVEL").width = 4
    for x in (-125, 125):
        add_box("plaster", (x, 0, 150), (150, 40, 280), wall)
    for x, z in ((-150, 90), (-90, 200), (110, 120), (160, 210), (-130, 150), (100, 180)):
        stone = add_box("stone", (x, -22, z), (50, 14, 25), wall)
        stone.modifiers.new("bevel", "BEVEL").width = 3
    add_box("UCX_wall_00", (0, 0, 200), (500, 300, 400), wall)
    return wall


def bought_doorway(name="doorway", leaves=1):
    """To match that wall. Its opening is 200 wide and 220 high, and its leaves are 10 thick."""
    doorway = add_box("plaster", (0, 0, 260), (400, 80, 80))
    for side in (-1, 1):
        add_box("plaster", (150 * side, 0, 110), (100, 80, 220), doorway)
    for side in (1, -1)[:leaves]:
        leaf = add_box("oak", (-100 / leaves * side, 0, 110), (200 / leaves, 10, 220), doorway)
        leaf.name, leaf.location.x = f"{name}_door", 100 * side
    doorway.name = name
    return doorway


def named(name, piece):
    piece.name = name
    return piece


def save_pieces(folder, pieces):
    """`pieces` gives, by file name, a function that models it."""
    Path(folder).mkdir(exist_ok=True)
    for name, make in pieces.items():
        make()
        bpy.ops.export_scene.gltf(filepath=str(Path(folder, f"{name}.glb").absolute()), export_apply=True)
        bpy.ops.wm.read_homefile(use_empty=True)
    return folder


def points_of(piece, material=None):
    mesh = piece.data
    faces = [face for face in mesh.polygons if material in (None, mesh.materials[face.material_index].name)]
    return np.array([mesh.vertices[vertex].co for face in faces for vertex in face.vertices])


def tree_of(path):
    triangles = file_faces(path)[0]
    return BVHTree.FromPolygons(
        triangles.reshape(-1, 3).tolist(), np.arange(triangles.size // 3).reshape(-1, 3).tolist()
    )


def assert_is_tight(kit, rows, trim=0, **profile):
    """Nothing but `trim` stands proud of the plain walls, and no ray that meets them gets out or meets a back face."""
    profile = {"size": 1, "height": 1} | profile
    api.build(write_map(rows), "art.glb", kit=kit, **profile)
    api.build("map.json", "plain.glb", **profile)
    art, plain, chance = tree_of("art.glb"), tree_of("plain.glb"), np.random.default_rng(1)
    floors = [(col, -row - 1, 0) for row, line in enumerate(rows) for col, glyph in enumerate(line) if glyph == "."]
    scale = (profile["size"], profile["size"], 1.5 * profile["height"])
    starts = (chance.choice(floors, 12_000) + chance.uniform(0.02 + trim, 0.98 - trim, (12_000, 3))) * scale
    aims = chance.normal(size=starts.shape)
    aims[:, 2] = -abs(aims[:, 2]) / 2 - 0.01
    faults, met, middle = [], 0, np.array([len(rows[0]), -len(rows)]) / 2
    for start, aim in zip(starts.tolist(), aims.tolist()):
        point, normal, _, distance = art.ray_cast(start, aim)
        plain_point, _, _, plain_distance = plain.ray_cast(start, aim)
        if not plain_point or (np.abs(np.array(plain_point.xy) / scale[0] - middle) > np.abs(middle) - 0.5).any():
            continue  # it may pass through the relief of the outermost face
        met += bool(point and point.z > 1e-3)
        may_be_proud = trim or (point and point.z < 0.02 * scale[0])  # as a modelled floor is
        if not (point and normal.dot(aim) < 0 and (may_be_proud or distance > plain_distance - 0.02 * scale[0])):
            faults.append((start, aim, point))
    assert met > 2000 and faults == []


def walled(rows):
    width = len(rows[0]) + 2
    return ["#" * (width + 2), *(f"#{row}#" for row in ["." * width, *(f".{row}." for row in rows)]), "#" * (width + 2)]
