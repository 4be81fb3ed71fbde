"""A heavy level in Godot: in each square of cells, a MultiMesh for each shared mesh."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from ..assembly.entities import unused
from ..assembly.sharing import shared
from ..core.grids import groups
from ..kits.extras import split_measure
from .export import Export
from .glb import Glb
from .godot_meshes import Resources
from .godot_text import Code, Document, call, transform, y_up
from .model import PIECES, Node

DEFAULT_CHUNK = 16  # Godot culls and lights a MultiMesh as a whole
_TRANSFORM_3D = 1


def add_multimeshes(scene: Document, export: Export, chunk: int, folder: Path) -> None:
    """Textures are written to `folder`, which is beside the scene."""
    assembly = export.assembly
    pieces = list(shared(assembly))
    folder.mkdir()
    model = folder / "pieces.glb"
    export.save_model([Node(str(number), each.surface) for number, each in enumerate(pieces)], model, is_part=True)
    resources = Resources(Glb(model), scene, folder)
    model.unlink()

    squares: dict[tuple[int, int], dict[str, Code]] = defaultdict(dict)
    for number, (_, placements) in enumerate(pieces):
        mesh, rows = resources.mesh(str(number)), _buffer_rows(placements.matrices(assembly.map), assembly.size)
        across, down = (each // chunk for each in assembly.map.cells_of(placements.places))
        for _, which in groups((down - down.min()) * (np.ptp(across) + 1) + across - across.min()):
            square = squares[int(across[which[0]]), int(down[which[0]])]
            # In this order: Godot makes the buffer when it reads the count.
            properties = {"transform_format": _TRANSFORM_3D, "instance_count": len(which), "mesh": mesh}
            properties["buffer"] = call("PackedFloat32Array", rows[which])
            square[unused(split_measure(placements.key.slot)[0], square)] = scene.internal("MultiMesh", properties)

    scene.node(PIECES, "Node3D", transform=transform(np.diag(assembly.stretch), np.zeros(3)))
    for (col, row), multimeshes in sorted(squares.items()):
        parent = f"Chunk_{col}_{row}"
        scene.node(parent, "Node3D", PIECES)
        for name, multimesh in multimeshes.items():
            scene.node(name, "MultiMeshInstance3D", f"{PIECES}/{parent}", multimesh=multimesh)


def _buffer_rows(poses: np.ndarray, size: float) -> np.ndarray:
    """For each copy, three rows of its basis with Y up, each followed by that part of its place."""
    bases = y_up(y_up(poses[:, :3, :3]).swapaxes(1, 2)).swapaxes(1, 2)
    return np.concatenate([bases, y_up(poses[:, :3, 3] * size)[..., None]], 2)
