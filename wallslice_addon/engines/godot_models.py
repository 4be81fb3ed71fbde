"""The glTF files of a Godot scene."""

import re
from pathlib import Path

from ..assembly.assembly import Assembly, Entity
from .export import Export
from .glb import Glb
from .model import Node, entity_node

# Godot's importer removes, or makes a body of, whatever has one of these after a sign in its name.
_HINTS = "noimp|(?:conv)?col(?:only)?|occ(?:only)?|navmesh|rigid|vehicle|wheel|alpha|vcol"
_HINT_SIGN = re.compile(rf"(?i)[-_.:@/%\"](?=(?:{_HINTS})[\d\s_.]*$)|\$(?={_HINTS})")


def model_nodes(assembly: Assembly) -> list[Node]:
    """The markers and props that show something, and their parents."""
    parents = {entity.parent for entity in assembly.entities}
    return [entity_node(each) for each in assembly.entities if each.name in parents or _is_model(each)]


def write_model(export: Export, nodes: list[Node], path: Path) -> None:
    export.save_model(nodes, path, {"export_lights": False})
    model = Glb(path)
    named = [each for kind in ("nodes", "meshes", "materials") for each in model.tree.get(kind, ())]
    if hinted := [each for each in named if _HINT_SIGN.search(each.get("name", ""))]:
        for each in hinted:
            each["name"] = _HINT_SIGN.sub(" ", each["name"])
        model.save(path)


def _is_model(entity: Entity) -> bool:
    """Bare markers and lights are nodes of the scene instead."""
    is_light = any(not light.name for light in entity.lights)
    return not is_light and bool(entity.shows or not entity.tile or entity.parent)
