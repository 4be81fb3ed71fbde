"""Reads a .glb file that Blender has written, and writes it back."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

_HEAD = struct.Struct("<4sIII4s")  # magic, version, length; and the length and type of the JSON
_CHUNK_HEAD = struct.Struct("<I4s")
_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_CODES = {np.dtype(type): code for code, type in _TYPES.items()}

Tree = dict[str, Any]
_Reference = tuple[Tree, str]  # what holds the number of an accessor or a view, and under which key


class Glb:
    def __init__(self, path: Path) -> None:
        data = memoryview(path.read_bytes())
        end = _HEAD.size + _HEAD.unpack_from(data)[3]
        self.tree: Tree = json.loads(bytes(data[_HEAD.size : end]))
        binary, views = data[end + _CHUNK_HEAD.size :], self.tree.get("bufferViews", ())
        self._views = [binary[each.get("byteOffset", 0) :][: each["byteLength"]] for each in views]

    def view(self, number: int) -> memoryview:
        return self._views[number]

    def stored(self, number: int) -> np.ndarray:
        """An accessor's rows, as the file has them. Blender gives each one a view of its own."""
        accessor = self.tree["accessors"][number]
        width = 1 if accessor["type"] == "SCALAR" else int(accessor["type"].removeprefix("VEC"))
        data, type = self.view(accessor["bufferView"]), _TYPES[accessor["componentType"]]
        return np.frombuffer(data, type, accessor["count"] * width).reshape(-1, width)

    def array(self, number: int) -> np.ndarray:
        """An accessor's rows, as they are meant."""
        values = self.stored(number)
        return values / np.iinfo(values.dtype).max if self.tree["accessors"][number].get("normalized") else values

    def add(self, rows: np.ndarray, like: int) -> int:
        """A new accessor for the same purpose as another. Returns its number."""
        accessors, views = self.tree["accessors"], self.tree["bufferViews"]
        facts = {"bufferView": len(views), "count": len(rows), "componentType": _CODES[rows.dtype]}
        if "min" in accessors[like]:
            facts |= {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        accessors.append(accessors[like] | facts)
        views.append(dict(views[accessors[like]["bufferView"]]))
        self._views.append(memoryview(rows.tobytes()))
        return len(accessors) - 1

    def drop_unused(self) -> None:
        """Accessors and views. We export no animation."""
        tree = self.tree
        tree["accessors"] = [tree["accessors"][number] for number in _renumber(list(_to_accessors(tree)))]
        kept = _renumber(list(_to_views(tree)))
        tree["bufferViews"] = [tree["bufferViews"][number] for number in kept]
        self._views = [self._views[number] for number in kept]

    def save(self, path: Path) -> None:
        binary = self._packed()
        text = json.dumps(self.tree, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        head = _HEAD.pack(b"glTF", 2, _HEAD.size + len(text) + len(binary), len(text), b"JSON")
        path.write_bytes(head + text + binary)

    def _packed(self) -> bytes:
        """The binary chunk. It tells the views where they lie in it."""
        if not self._views:
            return b""
        parts: list[bytes | memoryview] = []
        length = 0
        for view, data in zip(self.tree["bufferViews"], self._views):
            padding = bytes(-len(data) % 4)
            view["byteOffset"], view["byteLength"] = length, len(data)
            parts += [data, padding]
            length += len(data) + len(padding)
        self.tree["buffers"][0]["byteLength"] = length
        return b"".join([_CHUNK_HEAD.pack(length, b"BIN"), *parts])


def siblings_in(tree: Tree) -> dict[int, list[int]]:
    """For each node, the list in its parent or its scene that holds it."""
    lists = [each.get("nodes", []) for each in tree["scenes"]] + [each.get("children", []) for each in tree["nodes"]]
    return {number: holder for holder in lists for number in holder}


def _to_accessors(tree: Tree) -> Iterator[_Reference]:
    for primitive in (each for mesh in tree["meshes"] for each in mesh["primitives"]):
        for holder in (primitive["attributes"], *primitive.get("targets", ())):
            yield from ((holder, name) for name in holder)
        if "indices" in primitive:
            yield primitive, "indices"
    yield from ((skin, "inverseBindMatrices") for skin in tree.get("skins", ()) if "inverseBindMatrices" in skin)


def _to_views(tree: Tree) -> Iterator[_Reference]:
    sparse = [each["sparse"][part] for each in tree["accessors"] if "sparse" in each for part in ("indices", "values")]
    holders = [*tree["accessors"], *sparse, *tree.get("images", ())]
    return ((each, "bufferView") for each in holders if "bufferView" in each)


def _renumber(references: list[_Reference]) -> list[int]:
    """Closes the gaps between the numbers that are used. Returns those as they were."""
    used = sorted({holder[key] for holder, key in references})
    numbers = {old: new for new, old in enumerate(used)}
    for holder, key in references:
        holder[key] = numbers[holder[key]]
    return used
