"""Godot 4 in 3D: a scene with meshes, collision and markers, and the same level as a GridMap."""

import math
import re
from pathlib import Path

import numpy as np

from ..assembly.assembly import Entity
from ..assembly.colliders import collision_mesh
from ..assembly.sharing import is_heavy
from .export import Export
from .glb import Glb
from .godot_gridmap import write_gridmap
from .godot_lights import add_lights
from .godot_multimeshes import DEFAULT_CHUNK, add_multimeshes
from .godot_text import Document, call, refuse_long, transform, write_starter
from .model import Meshing, Node, entity_node, floor_nodes

# Godot's importer removes, or makes a body of, whatever has one of these after a sign in its name.
_HINTS = "noimp|(?:conv)?col(?:only)?|occ(?:only)?|navmesh|rigid|vehicle|wheel|alpha|vcol"
_HINT_SIGN = re.compile(rf"(?i)[-_.:@/%\"](?=(?:{_HINTS})[\d\s_.]*$)|\$(?={_HINTS})")


def write(export: Export, folder: Path) -> None:
    refuse_long(export.assembly.map)
    assembly = export.assembly
    scene = _scene_with_meshes(export, folder)
    scene.node("Collision", "StaticBody3D")
    collision = collision_mesh(assembly).transformed(np.diag(assembly.stretch) * assembly.size)
    if len(collision.sizes):
        scene.node("Shape", "CollisionShape3D", "Collision", shape=scene.triangle_shape(collision))
    scene.node("Markers", "Node3D")
    for marker, tile in assembly.marker_entities:
        place = marker.place * assembly.stretch * assembly.size
        scene.marker(marker, tile, "Marker3D", transform=transform(marker.matrix[:3, :3], place))
    add_lights(scene, assembly)
    scene.save(folder / f"{export.name}.tscn")
    _preview(export).save(folder / f"{export.name}_preview.tscn")
    write_starter(export, folder, "Node3D")
    write_gridmap(export, folder)


def _scene_with_meshes(export: Export, folder: Path) -> Document:
    assembly, meshing = export.assembly, export.request.read(Meshing)
    # Godot bakes no lightmap for a MultiMesh.
    has_multimeshes = is_heavy(assembly) and not (meshing.lightmap or meshing.instances)
    chunk = meshing.chunk or DEFAULT_CHUNK
    scene = Document(format=4 if has_multimeshes else 3)
    scene.node(export.name, "Node3D", parent="")
    nodes = floor_nodes("Level", assembly, chunk) if has_multimeshes else export.meshes("Level")
    parents = {entity.parent for entity in assembly.entities}
    nodes += [entity_node(each) for each in assembly.entities if each.name in parents or _is_model(each)]
    if nodes:
        _write_model(export, nodes, folder / f"{export.name}.glb")
        scene.instance("Meshes", f"{export.name}.glb")
    if has_multimeshes:
        add_multimeshes(scene, export, chunk, folder / f"{export.name}_textures")
    return scene


def _write_model(export: Export, nodes: list[Node], path: Path) -> None:
    export.save_model(nodes, path, {"export_lights": False})
    model = Glb(path)
    named = [each for kind in ("nodes", "meshes", "materials") for each in model.tree.get(kind, ())]
    if hinted := [each for each in named if _HINT_SIGN.search(each.get("name", ""))]:
        for each in hinted:
            each["name"] = _HINT_SIGN.sub(" ", each["name"])
        model.save(path)


def _is_model(entity: Entity) -> bool:
    """Bare markers and lights are nodes of the scene instead."""
    is_light = any(not light.name for light in entity.lights)
    return not is_light and bool(entity.shows or not entity.tile or entity.parent)


def _preview(export: Export) -> Document:
    """The level with a camera, and a sun if it has no lights; apart from it so that a game keeps its own."""
    left, top, width, depth = (cells * export.assembly.size for cells in export.assembly.map.region)
    distance, pitch = 1.1 * max(width, 1.3 * depth) + 3 * export.assembly.size, math.radians(55)
    scene = Document()
    scene.node("Preview", "Node3D", parent="")
    scene.instance("Level", f"{export.name}.tscn")
    is_lit = any(entity.lights for entity in export.assembly.entities)
    sky = (0.25, 0.25, 0.25) if is_lit else (0.72, 0.75, 0.84)  # the first is Blender's own world
    ambient = {"ambient_light_source": 2, "ambient_light_color": call("Color", sky, 1)}
    scene.node("Sky", "WorldEnvironment", environment=scene.internal("Environment", ambient))
    if not is_lit:
        # No shadows: with them, the Compatibility renderer adds the sun in sRGB and burns out light floors.
        scene.node("Sun", "DirectionalLight3D", rotation=call("Vector3", -0.9, -0.7, 0), light_energy=0.6)
    south = top + 0.55 * depth + distance * math.cos(pitch)
    position = call("Vector3", left + width / 2, distance * math.sin(pitch), south)
    scene.node(
        "Camera", "Camera3D", position=position, rotation=call("Vector3", -pitch, 0, 0), fov=45.0, far=4 * distance
    )
    return scene
