"""Doors that open: a node with a script for each, and under it a body on each hinge."""

from collections.abc import Mapping
from itertools import groupby

import numpy as np

from ..assembly.assembly import Assembly, AssetKey, Placements
from ..assembly.doors import Leaf, leaves
from ..assembly.entities import unused
from ..kits.door import LEAVES
from ..kits.extras import split_measure
from .godot_text import Code, Document, call, transform, y_up

_DOORS = "Doors"


def is_leaf(placements: Placements) -> bool:
    return split_measure(placements.key.slot)[0] in LEAVES


def add_doors(scene: Document, assembly: Assembly, meshes: Mapping[AssetKey, Code]) -> None:
    """`meshes` lacks the leaves that an artist has emptied."""
    if not meshes:
        return
    scene.node(_DOORS, "Node3D", transform=transform(np.diag(assembly.stretch), np.zeros(3)))
    colliders = {key: assembly.asset(key).collider() for key in meshes}
    shapes = {key: scene.shape(collider, assembly.size) for key, collider in colliders.items() if collider}
    for door, group in groupby((leaf for leaf in leaves(assembly) if leaf.key in meshes), lambda leaf: leaf.door):
        hung, name = list(group), "door_{}_{}".format(*assembly.map.cells_of(np.array(door.places[0])))
        scene.node(
            name,
            "Node3D",
            _DOORS,
            groups=list(dict.fromkeys(["doors", assembly.map.tiles[door.tile].label])),
            position=call("Vector3", y_up(door.centre) * assembly.size),
            script=scene.script("door"),
            width=round(door.width * assembly.size, 4),
            is_open=hung[0].is_open,
        )
        names: list[str] = []
        for leaf in hung:
            names.append(unused("Leaf", names))
            scene.node(names[-1], "AnimatableBody3D", f"{_DOORS}/{name}", **_pose(leaf, assembly.size))
            scene.node("Mesh", "MeshInstance3D", f"{_DOORS}/{name}/{names[-1]}", mesh=meshes[leaf.key])
            if leaf.key in shapes:
                scene.node("Shape", "CollisionShape3D", f"{_DOORS}/{name}/{names[-1]}", shape=shapes[leaf.key])


def _pose(leaf: Leaf, size: float) -> dict[str, object]:
    shut = float(np.arctan2(leaf.shut[1, 0], leaf.shut[0, 0]))
    return {
        "position": call("Vector3", y_up(leaf.shut[:3, 3] - leaf.door.centre) * size),
        "rotation": call("Vector3", 0, shut + leaf.swing if leaf.is_open else shut, 0, digits=6),
        "sync_to_physics": False,  # with it, a body stays behind when the level is moved
        "metadata/shut": round(shut, 6),
        "metadata/swing": round(leaf.swing, 6),
    }
