"""Reads a .glb file that Blender has written, and writes it back."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

_HEAD = struct.Struct("<4sIII4s")  # magic, version, length; and the length and type of the JSON
_CHUNK_HEAD = 8
_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}


class Glb:
    def __init__(self, path: Path) -> None:
        data = memoryview(path.read_bytes())
        end = _HEAD.size + _HEAD.unpack_from(data)[3]
        self.tree: dict[str, Any] = json.loads(bytes(data[_HEAD.size : end]))
        self._binary = data[end:]

    def view(self, number: int) -> memoryview:
        view = self.tree["bufferViews"][number]
        start = _CHUNK_HEAD + view.get("byteOffset", 0)
        return self._binary[start : start + view["byteLength"]]

    def array(self, number: int) -> np.ndarray:
        """An accessor's rows. Blender gives each one a view of its own."""
        accessor = self.tree["accessors"][number]
        width = 1 if accessor["type"] == "SCALAR" else int(accessor["type"].removeprefix("VEC"))
        data, type = self.view(accessor["bufferView"]), _TYPES[accessor["componentType"]]
        values = np.frombuffer(data, type, accessor["count"] * width).reshape(-1, width)
        return values / np.iinfo(values.dtype).max if accessor.get("normalized") else values

    def save(self, path: Path) -> None:
        text = json.dumps(self.tree, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        head = _HEAD.pack(b"glTF", 2, _HEAD.size + len(text) + len(self._binary), len(text), b"JSON")
        path.write_bytes(head + text + self._binary)
