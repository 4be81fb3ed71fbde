"""A level's dressing, lights and obstacles as plain records in metres, and what the user should know of them."""

from typing import Any

import numpy as np

from ..kits.props import is_own, label_of, prop_slot
from .assembly import Assembly
from .dressing import dressed, prop_names
from .lamps import lamp_notes
from .obstacles import obstacles
from .stances import is_on_wall, nearest_walls

_DIGITS = 6


def _plain(values: Any) -> Any:
    return (np.round(values, _DIGITS) + 0.0).tolist()


def dressing_records(assembly: Assembly) -> list[dict[str, Any]]:
    """In reading order."""
    records = []
    for rule, places, _, (shifts, angles) in dressed(assembly.plan):
        cells = assembly.map.cell_list(places)
        positions = _plain((assembly.map.centres(places) + shifts) * assembly.size)
        same = {"prop": label_of(rule.name), "slot": prop_slot(rule.name), "collides": rule.collides}
        records += [
            same | {"col": col, "row": row, "position": position, "rotation": rotation}
            for (col, row), position, rotation in zip(cells, positions, _plain(np.degrees(angles) % 360))
        ]
    return sorted(records, key=lambda record: (record["row"], record["col"]))


def light_records(assembly: Assembly) -> list[dict[str, Any]]:
    return [
        {
            "entity": entity.name,
            "kind": light.kind.lower(),
            "position": _plain(entity.place * assembly.size + entity.matrix[:3, :3] @ light.matrix[:3, 3]),
            "color": _plain(light.color),
            "brightness": _plain(light.brightness),
        }
        for entity in assembly.entities
        for light in entity.lights
    ]


def obstacle_records(assembly: Assembly) -> list[dict[str, Any]]:
    return [
        {name: _plain(value * assembly.size) for name, value in each._asdict().items()} for each in obstacles(assembly)
    ]


def prop_notes(assembly: Assembly) -> list[str]:
    plan = assembly.plan
    missing = [name for name in prop_names(plan) if is_own(name) and name not in plan.prop_boxes]
    notes = [f"there is no object or collection {label_of(name)!r} with a mesh, so it is left out" for name in missing]
    for tile, places in (each for each in assembly.markers if is_on_wall(each.tile)):
        if len(adrift := places[~nearest_walls(plan, places, 1)[1]]):
            col, row = assembly.map.cells_of(adrift[0])
            notes.append(f"{tile.label} at column {col}, row {row} has no wall beside it, so it is in mid-cell")
    return notes + lamp_notes(assembly)
