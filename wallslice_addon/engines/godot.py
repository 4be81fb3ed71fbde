"""Godot 4 in 3D: a scene with meshes, collision and markers, and the same level as a GridMap."""

import math
from pathlib import Path

from ..geometry.colliders import collision_mesh
from .godot_gridmap import write_gridmap
from .godot_text import Document, call, refuse_long, y_up
from .job import Job
from .model import named_markers


def write(job: Job, folder: Path) -> None:
    refuse_long(job.plan.map)
    size, markers = job.plan.size, named_markers(job.plan)
    # Not the map's name: Godot would act on an ending such as "-col" or "_noimp".
    nodes = job.meshes("Level") + [marker.node() for marker in markers if marker.tile.object] + [*job.props]
    job.save_model(nodes, folder / f"{job.name}.glb")

    scene = Document()
    scene.node(job.name, "Node3D", parent="")
    scene.add("node", {"name": "Meshes", "parent": ".", "instance": scene.external("PackedScene", f"{job.name}.glb")})
    scene.node("Collision", "StaticBody3D")
    scene.node(
        "Shape", "CollisionShape3D", "Collision", shape=scene.triangle_shape(collision_mesh(job.plan).scaled(size))
    )
    scene.node("Markers", "Node3D")
    for marker in markers:
        scene.marker(
            marker,
            "Marker3D",
            position=call("Vector3", y_up(marker.place) * size),
            rotation=call("Vector3", 0, marker.angle, 0),
        )
    scene.save(folder / f"{job.name}.tscn")
    _preview(job).save(folder / f"{job.name}_preview.tscn")
    write_gridmap(job, folder)


def _preview(job: Job) -> Document:
    """The level with a sun and a camera, apart from it so that a game keeps its own."""
    width, depth = job.plan.map.width * job.plan.size, job.plan.map.height * job.plan.size
    distance, pitch = 1.1 * max(width, 1.3 * depth) + 3 * job.plan.size, math.radians(55)
    scene = Document()
    scene.node("Preview", "Node3D", parent="")
    scene.add("node", {"name": "Level", "parent": ".", "instance": scene.external("PackedScene", f"{job.name}.tscn")})
    ambient = {"ambient_light_source": 2, "ambient_light_color": call("Color", 0.72, 0.75, 0.84, 1)}
    scene.node("Sky", "WorldEnvironment", environment=scene.internal("Environment", ambient))
    # No shadows: with them, the Compatibility renderer adds the sun in sRGB and burns out light floors.
    scene.node("Sun", "DirectionalLight3D", rotation=call("Vector3", -0.9, -0.7, 0), light_energy=0.6)
    position = call("Vector3", width / 2, distance * math.sin(pitch), 0.55 * depth + distance * math.cos(pitch))
    scene.node(
        "Camera", "Camera3D", position=position, rotation=call("Vector3", -pitch, 0, 0), fov=45.0, far=4 * distance
    )
    return scene
