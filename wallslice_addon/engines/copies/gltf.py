"""Adds plain nodes to a .glb or .gltf file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...core.files import write_text
from ..glb import Glb
from .record import Copies


def add(path: Path, copies: Sequence[Copies]) -> None:
    if path.suffix.lower() == ".glb":
        model = Glb(path)
        _add_nodes(model.tree["nodes"], copies)
        model.save(path)
    else:
        tree = json.loads(path.read_bytes())
        _add_nodes(tree["nodes"], copies)
        write_text(path, json.dumps(tree, separators=(",", ":")) + "\n")


def _add_nodes(nodes: list[dict[str, Any]], copies: Sequence[Copies]) -> None:
    by_name = {node["name"]: node for node in nodes}
    for parent, originals, names, places in copies:
        original = by_name[originals[0]]
        if "rotation" in original:  # further digits would only make the file longer
            original["rotation"] = [round(part, 8) for part in original["rotation"]]
        by_name[parent]["children"].extend(range(len(nodes), len(nodes) + len(names)))
        for name, (east, north, up) in zip(names, places.tolist()):
            nodes.append(original | {"name": name, "translation": [east, up, -north]})
