"""Godot 4 in 3D: a scene with meshes, collision and markers, and the same level as a GridMap."""

import math
from pathlib import Path

import numpy as np

from ..assembly.colliders import collision_mesh
from .export import Export
from .godot_gridmap import write_gridmap
from .godot_text import Document, call, refuse_long, transform
from .model import entity_node


def write(export: Export, folder: Path) -> None:
    refuse_long(export.assembly.map)
    assembly = export.assembly
    parents = {entity.parent for entity in assembly.entities}
    seen = [each for each in assembly.entities if each.shows or not each.tile or each.parent or each.name in parents]
    # Not the map's name: Godot would act on an ending such as "-col" or "_noimp".
    nodes = [*export.meshes("Level"), *map(entity_node, seen)]
    export.save_model(nodes, folder / f"{export.name}.glb")

    scene = Document()
    scene.node(export.name, "Node3D", parent="")
    scene.add(
        "node", {"name": "Meshes", "parent": ".", "instance": scene.external("PackedScene", f"{export.name}.glb")}
    )
    scene.node("Collision", "StaticBody3D")
    collision = collision_mesh(assembly).transformed(np.diag(assembly.stretch) * assembly.size)
    scene.node("Shape", "CollisionShape3D", "Collision", shape=scene.triangle_shape(collision))
    scene.node("Markers", "Node3D")
    for marker, tile in assembly.marker_entities:
        place = marker.place * assembly.stretch * assembly.size
        scene.marker(marker, tile, "Marker3D", transform=transform(marker.matrix[:3, :3], place))
    scene.save(folder / f"{export.name}.tscn")
    _preview(export).save(folder / f"{export.name}_preview.tscn")
    write_gridmap(export, folder)


def _preview(export: Export) -> Document:
    """The level with a sun and a camera, apart from it so that a game keeps its own."""
    left, top, width, depth = (cells * export.assembly.size for cells in export.assembly.map.region)
    distance, pitch = 1.1 * max(width, 1.3 * depth) + 3 * export.assembly.size, math.radians(55)
    scene = Document()
    scene.node("Preview", "Node3D", parent="")
    scene.add(
        "node", {"name": "Level", "parent": ".", "instance": scene.external("PackedScene", f"{export.name}.tscn")}
    )
    ambient = {"ambient_light_source": 2, "ambient_light_color": call("Color", 0.72, 0.75, 0.84, 1)}
    scene.node("Sky", "WorldEnvironment", environment=scene.internal("Environment", ambient))
    # No shadows: with them, the Compatibility renderer adds the sun in sRGB and burns out light floors.
    scene.node("Sun", "DirectionalLight3D", rotation=call("Vector3", -0.9, -0.7, 0), light_energy=0.6)
    south = top + 0.55 * depth + distance * math.cos(pitch)
    position = call("Vector3", left + width / 2, distance * math.sin(pitch), south)
    scene.node(
        "Camera", "Camera3D", position=position, rotation=call("Vector3", -pitch, 0, 0), fov=45.0, far=4 * distance
    )
    return scene
