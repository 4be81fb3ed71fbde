"""Our own versions of the usual ways to do each job."""

import math
from itertools import product
from pathlib import Path

import bpy
import numpy as np

from wallslice_addon import api
from wallslice_addon.blender import studio
from wallslice_addon.sprites.projection import VIEWS

_CUBE_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def mesh_of_cubes(walls: np.ndarray) -> None:
    """One mesh with a cube for each wall, gathered in Python lists: how the fastest maze add-ons work."""
    points, faces = [], []
    for row, col in np.argwhere(walls).tolist():
        faces += [[len(points) + corner for corner in face] for face in _CUBE_FACES]
        points += product((col, col + 1), (-row - 1, -row), (0, 1))
    mesh = bpy.data.meshes.new("cubes")
    mesh.from_pydata(points, [], faces)
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("cubes", mesh))
    bpy.context.view_layer.update()


def linked_objects(walls: np.ndarray) -> None:
    """One object for each cell, sharing two meshes. Distinct names spare it Blender's search for a free one."""
    cube, plane = bpy.data.meshes.new("wall"), bpy.data.meshes.new("floor")
    cube.from_pydata(list(product((0, 1), repeat=3)), [], _CUBE_FACES)
    plane.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [], [(0, 1, 2, 3)])
    for (row, col), is_wall in np.ndenumerate(walls):
        tile = bpy.data.objects.new(f"{row:04} {col:04}", cube if is_wall else plane)
        tile.location = (col, -row - 1, 0)
        bpy.context.scene.collection.objects.link(tile)
    bpy.context.view_layer.update()


def linked_objects_to_glb(walls: np.ndarray) -> None:
    linked_objects(walls)
    bpy.ops.export_scene.gltf(filepath="baseline.glb")


def sprite_stage(style: str, tile: int, samples: int) -> tuple[bpy.types.Scene, list[bpy.types.Mesh]]:
    """One piece in front of the same camera and lights as ours."""
    kit = api.build_kit(style=style)
    meshes, size = [variants[0].data for variants in kit.pieces().values()], kit.style.size
    scene = studio.new_studio("cycles", samples)
    piece = bpy.data.objects.new("piece", meshes[0])
    piece.location = (size / 2, -size / 2, 0)
    scene.collection.objects.link(piece)
    studio.light_flat(scene)
    studio.aim_flat(scene, (tile, 2 * tile), (0, -size), tile / size, VIEWS["oblique"], max(kit.style.height, size))
    assert studio.render_pixels(scene)[..., 3].any(), "the camera misses the piece"
    scene.render.image_settings.file_format = "PNG"
    return scene, meshes


def render_each_sprite(scene: bpy.types.Scene, meshes: list[bpy.types.Mesh], count: int) -> None:
    """One render and one file for each sprite, without even joining them into a sheet."""
    piece = scene.objects["piece"]
    for number in range(count):
        piece.data, piece.rotation_euler.z = meshes[number % len(meshes)], number * math.pi / 2
        scene.render.filepath = str(Path(f"sprite{number}.png").absolute())
        bpy.ops.render.render(write_still=True, scene=scene.name)
