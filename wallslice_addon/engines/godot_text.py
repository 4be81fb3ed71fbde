"""Godot's text format for scenes and resources."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..assembly.assembly import Entity
from ..core.color import from_linear
from ..core.errors import WallSliceError
from ..core.files import write_text
from ..geometry.surface import Surface
from ..kits.slot import Collider
from ..maps.tile import Tile
from ..maps.tilemap import TileMap
from .export import Export

_MAX_CELLS_A_SIDE = 16383  # cells are 16-bit numbers, and the ground's grid is twice as fine


class Code(str):
    """Written as it stands. Any other string is quoted, so users' text stays text."""


def call(constructor: str, *numbers: Any, digits: int = 4) -> Code:
    values = np.concatenate([np.ravel(each) for each in numbers])
    # A level has millions of numbers but few different ones, so each is formatted once.
    distinct = np.unique(values)
    texts = np.array([str(round(number, digits)) for number in distinct.tolist()], object)
    return Code(f"{constructor}({', '.join(texts[np.searchsorted(distinct, values)].tolist())})")


def color(linear: Any) -> Code:
    """From linear red, green and blue, and perhaps alpha."""
    return call("Color", from_linear(np.array(linear[:3], float)) / 255, linear[3] if len(linear) > 3 else 1)


def _text(value: Any) -> str:
    if isinstance(value, Code):
        return value
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_text(key)}: {_text(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def y_up(points: Any) -> np.ndarray:
    return np.asarray(points, float)[..., [0, 2, 1]] * (1, 1, -1) + 0.0


def transform(basis: np.ndarray, place: np.ndarray) -> Code:
    """From a matrix for column vectors and a place, both with Z up."""
    return call("Transform3D", y_up(y_up(basis).T).T, y_up(place))


class Document:
    def __init__(self, resource_type: str = "", format: int = 3) -> None:
        """A scene, or a resource of this type. Format 4 allows bytes in base64, and needs Godot 4.3."""
        kind = f'gd_resource type="{resource_type}"' if resource_type else "gd_scene"
        self._head = f"[{kind} format={format}]"
        self._sections: dict[str, list[str]] = {"ext_resource": [], "sub_resource": [], "resource": [], "node": []}
        self._scripts: dict[str, Code] = {}

    def add(self, kind: str, header: Mapping[str, Any], properties: Mapping[str, Any] = {}) -> None:
        opening = " ".join([kind, *(f"{name}={_text(value)}" for name, value in header.items())])
        lines = [f"[{opening}]", *(f"{name} = {_text(value)}" for name, value in properties.items())]
        self._sections[kind].append("\n".join(lines))

    def external(self, type: str, path: str) -> Code:
        """`path` is relative, so that the folder can be moved."""
        number = str(len(self._sections["ext_resource"]) + 1)
        self.add("ext_resource", {"type": type, "path": path, "id": number})
        return Code(f'ExtResource("{number}")')

    def internal(self, type: str, properties: Mapping[str, Any]) -> Code:
        name = f"{type}_{len(self._sections['sub_resource']) + 1}"
        self.add("sub_resource", {"type": type, "id": name}, properties)
        return Code(f'SubResource("{name}")')

    def script(self, name: str) -> Code:
        """One of ours, built into the scene so that it needs no set-up."""
        if name not in self._scripts:
            source = (Path(__file__).parent / "scripts" / f"{name}.gd").read_text(encoding="utf-8")
            self._scripts[name] = self.internal("GDScript", {"script/source": source})
        return self._scripts[name]

    def node(self, name: str, type: str, parent: str = ".", **properties: Any) -> None:
        """The root has an empty `parent`. `groups` may be among the properties."""
        header = {"name": name, "type": type, "parent": parent, "groups": properties.pop("groups", [])}
        self.add("node", {key: value for key, value in header.items() if value}, properties)

    def instance(self, name: str, path: str) -> None:
        """Another scene, under the root."""
        self.add("node", {"name": name, "parent": ".", "instance": self.external("PackedScene", path)})

    def marker(self, marker: Entity, tile: Tile, type: str, **pose: Any) -> None:
        header = {"name": marker.name, "type": type, "parent": "Markers", "groups": [tile.label]}
        extras = {"metadata/extras": dict(marker.properties)} if marker.properties else {}
        self.add("node", header, pose | {"metadata/cell": call("Vector2i", marker.cell)} | extras)

    def shape(self, collider: Collider, size: float) -> Code:
        surface = collider.surface.scaled(size)
        if not collider.is_convex:
            return self.triangle_shape(surface)
        return self.internal("ConvexPolygonShape3D", {"points": call("PackedVector3Array", y_up(surface.points))})

    def triangle_shape(self, surface: Surface) -> Code:
        clockwise = y_up(surface.points)[surface.corners[surface.triangle_corners()[:, ::-1]]]
        return self.internal("ConcavePolygonShape3D", {"data": call("PackedVector3Array", clockwise)})

    def save(self, path: Path) -> None:
        sections = [section for sections in self._sections.values() for section in sections]
        write_text(path, "\n\n".join([self._head, *sections]) + "\n")


def write_starter(export: Export, folder: Path, type: str, **properties: Any) -> None:
    """A scene for the user's own work, which shows whatever the latest export has written."""
    scene, path = Document(), folder / f"{export.name}_game.tscn"
    scene.node("Game", type, parent="", **properties)
    scene.instance("Level", f"{export.name}.tscn")
    scene.save(path)
    export.starters.append(path)


def refuse_long(tile_map: TileMap) -> None:
    left, top, width, height = tile_map.region
    if max(-left, -top, left + width, top + height) > _MAX_CELLS_A_SIDE:
        raise WallSliceError(f"Godot's grids reach at most {_MAX_CELLS_A_SIDE:,} cells from the root; split the map")
