"""A level as JSON, for engines of one's own. docs/engines.md describes each member."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from ..assembly.assembly import Assembly, Entity
from ..assembly.doors import Leaf, leaves
from ..assembly.prop_records import dressing_records, light_records, obstacle_records
from ..core.files import write_json
from ..core.formats import Format
from ..core.tables import table_in
from ..kits.props import label_of
from ..maps.tile import Tile
from ..maps.tilemap import NONE
from ..sprites.layout import DIRECTIONS
from ..styles.style import Profile, style_name
from ..tiling.openings import Opening, doorways, windows
from ..tiling.passages import Body, legal_moves
from ..tiling.plan import Plan
from ..tiling.records import wall_records

LEVEL_JSON_FORMAT = Format()
_DIGITS = 6


def write_level(name: str, assembly: Assembly, body: Body, path: Path) -> None:
    plan, tile_map = assembly.plan, assembly.map
    grounds = np.where(plan.rules.floor, plan.ground, NONE).tolist()
    document = {
        "name": name,
        "width": tile_map.width,
        "height": tile_map.height,
        "origin": tile_map.origin,
        "size": plan.size,
        "stretch": assembly.stretch,
        "body_width": body.body_width,
        "bits": {direction: 1 << bit for bit, direction in enumerate(DIRECTIONS)},
        "legend": [_entry(tile, plan.profiles[tile.style]) for tile in tile_map.tiles],
        "cells": tile_map.cells.tolist(),
        "floors": np.where(plan.rules.floor, tile_map.floors, NONE).tolist(),
        "heights": _heights(plan),
        "stairs": _stairs(plan),
        "masks": plan.masks.tolist(),
        "moves": legal_moves(plan, body).tolist(),
        "walls": [wall | {"ground": ground} for wall, ground in zip(wall_records(plan), grounds)],
        "doors": _doors(assembly),
        "windows": [record for window in windows(plan) for record in _opening(plan, window)],
        "markers": [_entity(entity, plan.size) for entity in assembly.entities if entity.tile],
        "props": [_entity(entity, plan.size) for entity in assembly.entities if not entity.tile],
        "dressing": dressing_records(assembly),
        "lights": light_records(assembly),
        "obstacles": obstacle_records(assembly),
    }
    write_json(path, LEVEL_JSON_FORMAT.stamped(document))


def _entry(tile: Tile, profile: Profile) -> dict[str, Any]:
    return (
        {"glyph": tile.glyph, "kind": tile.kind, "name": tile.label}
        | {key: value for key, value in tile.changes().items() if key not in ("style", "sprite", "glyph")}
        | ({"prop": label_of(tile.prop)} if tile.prop else {})
        | ({"properties": table_in(tile.properties)} if tile.properties else {})
        | ({"style": style_name(tile.style)} if tile.style else {})
        | ({"profile": Profile.own(vars(profile))} if tile.kind == "wall" else {})
    )


def _heights(plan: Plan) -> list[list[float]]:
    """In metres; 0 where there is no floor."""
    low = np.nan_to_num(plan.heights.low) if plan.heights else np.zeros(plan.map.cells.shape, int)
    return ((low * plan.size).round(_DIGITS) + 0.0 if plan.heights else low).tolist()


def _stairs(plan: Plan) -> list[dict[str, float]]:
    if not plan.heights:
        return []
    _, rise, turns = (grid.ravel() for grid in plan.heights)
    places = np.flatnonzero(rise)
    columns = (*plan.map.cells_of(places), turns[places].astype(int) * 90, (rise[places] * plan.size).round(_DIGITS))
    return [
        dict(zip(("col", "row", "rotation", "rise"), each)) for each in zip(*(column.tolist() for column in columns))
    ]


def _metres(tiles: Any, plan: Plan) -> Any:
    return (np.multiply(tiles, plan.size).round(_DIGITS) + 0.0).tolist()


def _opening(plan: Plan, opening: Opening) -> list[dict[str, Any]]:
    """A record for each of its cells."""
    shared = {
        "rotation": 90 * opening.turn,
        "centre": _metres(opening.centre, plan),
        "width": _metres(opening.width, plan),
        "bottom": _metres(opening.aperture.bottom, plan),
        "top": None if opening.aperture.is_gateway else _metres(opening.aperture.top, plan),
    }
    cols, rows = plan.map.cells_of(np.array(opening.places))
    return [{"col": col, "row": row} | shared for col, row in zip(cols.tolist(), rows.tolist())]


def _doors(assembly: Assembly) -> list[dict[str, Any]]:
    """In reading order. A leaf is listed with the cell that its hinge is in."""
    plan, hung = assembly.plan, defaultdict(list)
    for leaf in leaves(assembly):
        hung[leaf.cell].append(_leaf(leaf, plan))
    found = [
        record | {"open": plan.map.tiles[door.tile].open, "leaves": hung[record["col"], record["row"]]}
        for door in doorways(plan)
        for record in _opening(plan, door)
    ]
    return sorted(found, key=lambda record: (record["row"], record["col"]))


def _leaf(leaf: Leaf, plan: Plan) -> dict[str, Any]:
    shut = round(np.degrees(np.arctan2(leaf.shut[1, 0], leaf.shut[0, 0]))) % 360
    hinge = _metres(leaf.shut[:3, 3], plan)
    return {"name": leaf.name, "hinge": hinge, "rotation": shut, "swing": round(np.degrees(leaf.swing))}


def _entity(entity: Entity, size: float) -> dict[str, Any]:
    col, row = entity.cell
    marker = {"id": entity.id, "type": entity.tile.label, "col": col, "row": row} if entity.tile else {}
    pose = {"position": entity.place * size, "basis": entity.matrix[:3, :3].T}
    return (
        {"name": entity.name, **marker}
        | {name: (values.round(_DIGITS) + 0.0).tolist() for name, values in pose.items()}
        | {"parent": entity.parent or None, "properties": dict(entity.properties)}
    )
