"""Adds plain nodes to a .glb or .gltf file."""

import json
from collections.abc import Sequence
from pathlib import Path

from ...core.files import write_text
from ..glb import Glb, Tree, siblings_in
from .record import Copies


def add(path: Path, copies: Sequence[Copies]) -> None:
    if path.suffix.lower() == ".glb":
        model = Glb(path)
        _add_nodes(model.tree, copies)
        model.save(path)
    else:
        tree = json.loads(path.read_bytes())
        _add_nodes(tree, copies)
        write_text(path, json.dumps(tree, separators=(",", ":")) + "\n")


def _add_nodes(tree: Tree, copies: Sequence[Copies]) -> None:
    nodes, siblings = tree["nodes"], siblings_in(tree)
    numbers = {node["name"]: number for number, node in enumerate(nodes)}
    for _, originals, names, places in copies:
        original = nodes[numbers[originals[0]]]
        if "rotation" in original:  # further digits would only make the file longer
            original["rotation"] = [round(part, 8) for part in original["rotation"]]
        holder = siblings[numbers[originals[0]]]
        for name, (east, north, up) in zip(names, places.tolist()):
            holder.append(_append(nodes, original | {"name": name, "translation": [east, up, -north]}))


def _append(nodes: list[Tree], node: Tree) -> int:
    """With copies of all that is under it, such as the members of a collection. Returns its number."""
    if "children" in node:
        node = node | {"children": [_append(nodes, nodes[child]) for child in node["children"]]}
    nodes.append(node)
    return len(nodes) - 1
