"""A level as JSON, for engines of one's own. docs/engines.md describes each member."""

from pathlib import Path

import numpy as np

from ..core.files import FORMAT, write_json
from ..sprites.layout import DIRECTIONS
from ..styles.style import Profile, style_name
from ..tiling.passages import Body, legal_moves
from ..tiling.placements import wall_records
from ..tiling.plan import Plan
from .model import named_markers


def write_level(name: str, plan: Plan, body: Body, path: Path) -> None:
    tile_map = plan.map
    tiles = [
        {"glyph": tile.glyph, "kind": tile.kind, "name": tile.label}
        | {key: value for key, value in tile.changes().items() if key not in ("style", "sprite", "glyph")}
        | ({"style": style_name(tile.style)} if tile.style else {})
        | ({"profile": Profile.own(vars(plan.profiles[tile.style]))} if tile.kind == "wall" else {})
        for tile in tile_map.tiles
    ]
    door_rows, door_cols = np.divmod(plan.doors[0], tile_map.width)
    document = {
        "format": FORMAT,
        "name": name,
        "width": tile_map.width,
        "height": tile_map.height,
        "size": plan.size,
        "body_width": body.body_width,
        "bits": {direction: 1 << bit for bit, direction in enumerate(DIRECTIONS)},
        "legend": tiles,
        "cells": tile_map.cells.tolist(),
        "floors": plan.floors.tolist(),
        "masks": plan.masks.tolist(),
        "moves": legal_moves(plan, body).tolist(),
        "walls": [wall | {"ground": ground} for wall, ground in zip(wall_records(plan), plan.ground.tolist())],
        "doors": [
            {"col": col, "row": row, "rotation": 90 * turns}
            for col, row, turns in zip(door_cols.tolist(), door_rows.tolist(), plan.doors[1].tolist())
        ],
        "markers": [{"name": m.name, "type": m.tile.label, "col": m.col, "row": m.row} for m in named_markers(plan)],
    }
    write_json(path, document)
