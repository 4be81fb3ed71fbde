"""Adds models to a binary FBX file."""

import struct
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from ..fbx_records import FbxFile, Record, identity, integer, string
from .record import Copies

_FIRST_ID = 1_000_000_000  # far beyond those that the file has
_PLACE = struct.Struct("<cdcdcd")


def add(path: Path, copies: Sequence[Copies]) -> None:
    file = FbxFile(path.read_bytes())
    objects, connections = file.root.child(b"Objects").children, file.root.child(b"Connections").children
    models = {each.values[1]: each for each in objects if each.name == b"Model"}
    links = defaultdict(list)  # to its parent, and from its mesh and its materials, whose order matters
    for link in connections:
        for end in link.values[1:3]:
            links[end].append(link)
    ids = map(identity, count(_FIRST_ID))
    for _, originals, names, places in copies:
        original = models[_model_name(originals[0])]
        old_id, _, kind = original.values
        ends = [(link, link.values) for link in links[old_id]]
        for name, place, new_id in zip(names, places.tolist(), ids):
            objects.append(original.changed(new_id + _model_name(name) + kind, _moved(original, place)))
            for link, values in ends:
                connections.append(link.changed(b"".join([new_id if each == old_id else each for each in values])))
    _count_in(file.root.child(b"Definitions"), sum(len(each.names) for each in copies))
    path.write_bytes(file.encode())


def _model_name(name: str) -> bytes:
    return string(name.encode() + b"\0\1Model")


def _moved(model: Record, place: list[float]) -> list[Record]:
    """Its children, with another place among its properties."""
    properties = model.child(b"Properties70")
    old = properties.child(b"P", string(b"Lcl Translation"))
    new = old.changed(old.data[: -_PLACE.size] + _PLACE.pack(b"D", place[0], b"D", place[1], b"D", place[2]))
    moved = properties.changed(properties.data, [new if each is old else each for each in properties.children])
    return [moved if each is properties else each for each in model.children]


def _count_in(definitions: Record, added: int) -> None:
    for holder in (definitions, definitions.child(b"ObjectType", string(b"Model"))):
        total = holder.child(b"Count")
        total.data = integer(int.from_bytes(total.data[1:], "little") + added)
