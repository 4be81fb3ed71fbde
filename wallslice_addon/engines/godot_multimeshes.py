"""Copies in Godot: in each square of cells, a MultiMesh for each shared mesh."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..assembly.assembly import Assembly, Placements
from ..assembly.entities import unused
from ..core.grids import groups
from ..kits.extras import split_measure
from .godot_text import Code, Document, call, transform, y_up
from .model import PIECES

DEFAULT_CHUNK = 16  # Godot culls and lights a MultiMesh as a whole
_TRANSFORM_3D = 1


def add_multimeshes(scene: Document, assembly: Assembly, pieces: Sequence[tuple[Placements, Code]], chunk: int) -> None:
    """`pieces` pairs each set of copies with its mesh."""
    if not pieces:
        return
    squares: dict[tuple[int, int], dict[str, Code]] = defaultdict(dict)
    for placements, mesh in pieces:
        rows = _buffer_rows(placements.matrices(assembly.map), assembly.size)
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
