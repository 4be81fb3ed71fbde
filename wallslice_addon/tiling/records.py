"""The walls of a plan, one by one, for other programs to read."""

import numpy as np

from .plan import Plan
from .shapes import CORNER_NAMES, Corner, piece_set


def wall_records(plan: Plan) -> list[dict[str, object]]:
    """Each wall's cell, square corners, piece and rotation, as `check --json` prints them."""
    tapered = plan.per_wall(lambda profile: profile.tapered)
    names = np.array([piece.name for piece in (*piece_set("sliced").pieces, *piece_set("tapered").pieces)], object)
    letters = np.array(["".join(c for i, c in enumerate(CORNER_NAMES) if bits >> i & 1) for bits in range(16)], object)
    cols, rows = plan.map.cells_of(plan.walls)
    columns = (
        cols,
        rows,
        letters[(plan.corners != Corner.CUT) @ (1, 2, 4, 8)],
        names[plan.pieces + tapered * len(piece_set("sliced").pieces)],
        plan.turns.astype(int) * 90,
    )
    return [
        {"col": col, "row": row, "corners": corners, "piece": piece, "rotation": rotation}
        for col, row, corners, piece, rotation in zip(*(column.tolist() for column in columns))
    ]
