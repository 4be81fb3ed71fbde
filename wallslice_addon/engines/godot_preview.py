"""A scene to run: the level with a walker, a view from above and some light. A game keeps its own of each."""

import math

import numpy as np

from ..assembly.assembly import Assembly
from ..core.grids import STEPS
from ..tiling.passages import Body, legal_moves
from ..tiling.reach import is_spawn, middle_of_largest_area
from .export import Export
from .godot_text import Document, call, color, y_up

_PERSON = 1.7  # metres
_UNDER_LINTELS = 0.6  # the walker's height at most, as a share of the walls'
_EYES = 0.92  # of its height
_SLIMMER = 0.96  # than the body, since Godot keeps a margin round it
_PACE = 2.2  # its own heights in a second
_STEEPEST = math.radians(48)
_LONGEST_LOOK = 32  # cells
_BOUNCE = 0.17
_NIGHT, _DAY = (0.07, 0.08, 0.11), (0.45, 0.55, 0.68)
_HELP = (
    "WASD, mouse: walk    Shift: run    Space: jump    E: door    R: restart    Tab: from above    Esc: free the mouse"
)


def preview(export: Export) -> Document:
    scene = Document()
    scene.node("Preview", "Node3D", parent="")
    scene.instance("Level", f"{export.name}.tscn")
    _add_light(scene, export.assembly)
    _add_overview(scene, export.assembly)
    _add_walker(scene, export.assembly, export.request.read(Body))
    return scene


def _add_light(scene: Document, assembly: Assembly) -> None:
    hues = [np.divide(light.color, max(*light.color, 1e-6)) for each in assembly.entities for light in each.lights]
    is_lit = bool(hues)
    # Godot has no bounced light, so a dim fill of half the lamps' hue stands in for it.
    fill = color(_BOUNCE * (1 + np.mean(hues, 0)) / 2) if is_lit else call("Color", 0.72, 0.75, 0.84, 1)
    ambient = {"ambient_light_source": 2, "ambient_light_color": fill}
    backdrop = {"background_mode": 1, "background_color": call("Color", _NIGHT if is_lit else _DAY, 1)}
    scene.node("Sky", "WorldEnvironment", environment=scene.internal("Environment", backdrop | ambient))
    if not is_lit:
        # No shadows: with them, the Compatibility renderer adds the sun in sRGB and burns out light floors.
        scene.node("Sun", "DirectionalLight3D", rotation=call("Vector3", -0.9, -0.7, 0), light_energy=0.6)


def _add_overview(scene: Document, assembly: Assembly) -> None:
    east, south, _ = np.multiply(assembly.stretch, assembly.size).tolist()
    left, top, width, depth = np.multiply(assembly.map.region, (east, south, east, south)).tolist()
    distance, pitch = 1.1 * max(abs(width), 1.3 * abs(depth)) + 3 * assembly.size, math.radians(55)
    back = top + 0.55 * depth + distance * math.cos(pitch)
    position = call("Vector3", left + width / 2, distance * math.sin(pitch), back)
    scene.node(
        "Camera", "Camera3D", position=position, rotation=call("Vector3", -pitch, 0, 0), fov=45.0, far=4 * distance
    )


def _add_walker(scene: Document, assembly: Assembly, body: Body) -> None:
    start = _start(assembly, body)
    if start is None:
        return
    plan, scale = assembly.plan, np.multiply(assembly.stretch, assembly.size)
    height = min(_PERSON, _UNDER_LINTELS * plan.profiles[""].rise * scale[2])
    radius = max(min(_SLIMMER * body.body_width, height) / 2, height / 20)
    lowest = float(np.nanmin(plan.heights.low, initial=0)) * scale[2] if plan.heights else 0.0
    scene.node(
        "Walker",
        "CharacterBody3D",
        position=call("Vector3", y_up(start[0] * scale + (0, 0, height / 100))),
        rotation=call("Vector3", 0, start[1], 0),
        floor_max_angle=round(_STEEPEST, 4),
        floor_constant_speed=True,
        floor_snap_length=round(height / 5, 4),
        script=scene.script("walker"),
        speed=round(_PACE * max(height, min(assembly.size, _PERSON)), 4),
        jump_height=round(height / 2, 4),
        reach=round(assembly.size, 4),
        lowest=round(lowest - 10 * height, 4),
    )
    capsule = scene.internal("CapsuleShape3D", {"radius": round(radius, 4), "height": round(height, 4)})
    scene.node("Shape", "CollisionShape3D", "Walker", position=call("Vector3", 0, height / 2, 0), shape=capsule)
    eyes = call("Vector3", 0, _EYES * height, 0)
    scene.node("Eyes", "Camera3D", "Walker", position=eyes, current=True, fov=65.0, near=round(radius / 4, 4))
    scene.node("Help", "Label", offset_left=12.0, offset_top=8.0, modulate=call("Color", 1, 1, 1, 0.6), text=_HELP)
    if not plan.rules.floor:
        scene.node("Ground", "StaticBody3D", position=call("Vector3", 0, lowest, 0))
        scene.node("Shape", "CollisionShape3D", "Ground", shape=scene.internal("WorldBoundaryShape3D", {}))


def _start(assembly: Assembly, body: Body) -> tuple[np.ndarray, float] | None:
    """A place in tiles, and a turn from the north. Unless the spawn is turned, it faces the longest way."""
    plan = assembly.plan
    if spawn := next((marker for marker, tile in assembly.marker_entities if is_spawn(tile)), None):
        return spawn.place, spawn.angle or _longest_way(assembly, body, plan.map.place_of(spawn.cell))
    place = middle_of_largest_area(plan, body)
    if place is None:
        return None
    lift = plan.heights.low.ravel()[place] if plan.heights else 0
    return plan.map.centres(np.array([place]))[0] + (0, 0, lift), _longest_way(assembly, body, place)


def _longest_way(assembly: Assembly, body: Body, start: int) -> float:
    moves = legal_moves(assembly.plan, body).ravel()

    def length(bit: int) -> int:
        (east, south), place, steps = STEPS[bit], start, 0
        while steps < _LONGEST_LOOK and 0 <= place < len(moves) and moves[place] & (1 << bit):
            place, steps = place + south * assembly.map.width + east, steps + 1
        return steps

    return -max(range(0, 8, 2), key=length) * math.pi / 4
