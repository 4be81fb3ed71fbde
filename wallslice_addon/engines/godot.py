"""Godot 4 in 3D: a scene with meshes, collision and markers, and the same level as a GridMap."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..assembly.assembly import Assembly
from ..assembly.colliders import collision_mesh
from ..assembly.sharing import is_heavy, separate, shared
from ..kits.extras import is_overhead
from ..kits.terrain import CEILING
from .export import Export
from .godot_doors import add_doors, is_leaf
from .godot_gridmap import write_gridmap
from .godot_lights import add_lights, lighting_for
from .godot_meshes import Resources
from .godot_models import model_nodes, write_model
from .godot_multimeshes import DEFAULT_CHUNK, add_multimeshes
from .godot_navigation import add_navigation, add_occluders
from .godot_preview import preview
from .godot_text import Document, refuse_long, transform, write_starter
from .model import Meshing, Node, floor_nodes, mesh_nodes


def write(export: Export, folder: Path) -> None:
    refuse_long(export.assembly.map)
    assembly = export.assembly
    lighting = lighting_for(assembly)
    lighting = lighting._replace(chunk=export.request.read(Meshing).chunk or lighting.chunk)
    scene = _scene_with_meshes(export, folder, lighting.chunk)
    scene.node("Collision", "StaticBody3D")
    collision = collision_mesh(assembly).transformed(np.diag(assembly.stretch) * assembly.size)
    if len(collision.sizes):
        scene.node("Shape", "CollisionShape3D", "Collision", shape=scene.triangle_shape(collision))
    scene.node("Markers", "Node3D")
    for marker, tile in assembly.marker_entities:
        place = marker.place * assembly.stretch * assembly.size
        scene.marker(marker, tile, "Marker3D", transform=transform(marker.matrix[:3, :3], place))
    add_lights(scene, assembly, lighting)
    add_navigation(scene, export)
    add_occluders(scene, assembly)
    scene.save(folder / f"{export.name}.tscn")
    preview(export).save(folder / f"{export.name}_preview.tscn")
    write_starter(export, folder, "Node3D")
    write_gridmap(export, folder, lighting)


def _scene_with_meshes(export: Export, folder: Path, chunk: int) -> Document:
    assembly, meshing = export.assembly, export.request.read(Meshing)
    fixed = assembly.only([each for each in assembly.placements if not is_leaf(each)])
    # Godot bakes no lightmap for a MultiMesh.
    has_multimeshes = is_heavy(assembly) and not (meshing.lightmap or meshing.instances)
    pieces = [*shared(fixed), *separate(fixed)] if has_multimeshes else []
    doors = [each for each in separate(assembly) if is_leaf(each.placements)]
    scene = Document(format=4 if pieces or doors else 3)
    scene.node(export.name, "Node3D", parent="")
    if has_multimeshes:
        nodes = floor_nodes("Level", assembly, chunk or DEFAULT_CHUNK)
    else:
        nodes = _mesh_nodes(fixed, replace(meshing, chunk=chunk), export.notes)
    nodes += model_nodes(assembly)
    if nodes:
        write_model(export, nodes, folder / f"{export.name}.glb")
        scene.instance("Meshes", f"{export.name}.glb")
    if pieces or doors:
        surfaces = {str(number): each.surface for number, each in enumerate([*pieces, *doors])}
        resources = Resources.of(export, surfaces, scene, folder / f"{export.name}_textures")
        meshes = [(each.placements, resources.mesh(name)) for name, each in zip(surfaces, [*pieces, *doors])]
        add_multimeshes(scene, assembly, meshes[: len(pieces)], chunk or DEFAULT_CHUNK)
        add_doors(scene, assembly, {each.key: mesh for each, mesh in meshes[len(pieces) :]})
    return scene


def _mesh_nodes(assembly: Assembly, meshing: Meshing, notes: list[str]) -> list[Node]:
    """The ceiling is not merged with the rest, so that it can be hidden."""
    overhead = [each for each in assembly.joinable if is_overhead(each.key.slot)]
    if meshing.instances or not overhead:
        return mesh_nodes("Level", assembly, meshing, notes=notes)
    below = assembly.only([each for each in assembly.placements if not is_overhead(each.key.slot)])
    ceiling = mesh_nodes(CEILING, assembly.only(overhead, has_floor=False), meshing)
    return mesh_nodes("Level", below, meshing, notes=notes) + ceiling
