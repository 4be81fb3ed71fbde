"""A MeshLibrary of every piece, and a GridMap scene of the level, for editing inside Godot."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..assembly.assembly import Assembly, AssetKey
from ..assembly.rules import RULES, slots_for
from ..core.errors import WallSliceError
from ..geometry import nine_slice
from ..geometry.surface import Surface
from ..kits import floor
from ..kits.extras import EXTRAS, split_measure
from ..kits.slot import Collider
from ..maps.tilemap import Tile
from ..tiling.shapes import CORNER_NAMES, HALVES
from .export import Export, stable_ids
from .glb import Glb
from .godot_meshes import Resources
from .godot_text import Code, Document, call, transform, y_up
from .model import Node

ITEMS_PER_TILE = 64
_SPARE_IDS = 32 * ITEMS_PER_TILE
_SPREAD = 313  # keeps the further items of different glyphs apart, so that their ids seldom depend on each other
_ORIENTATIONS = np.array([0, 16, 10, 22])  # Godot's numbers for the quarter turns about +Y
_FIRST_GROUND = 1  # a floor's items are its first variant, its four quarters, and then its other variants
# A cell holds one item, so the ground under the cuts has a grid of its own, twice as fine.
_GROUND = "Ground"
_CELLS_PER_TILE = {"Walls": 1, "Floor": 1, _GROUND: 2}


class _Item(NamedTuple):
    number: int  # within its tile
    name: str
    mesh: Surface
    collider: Collider | None


class _Ids:
    """Each tile has a block of its own. Items past it go in the blocks of the control codes, which are no glyphs."""

    def __init__(self, assembly: Assembly) -> None:
        self.firsts = np.array(stable_ids(assembly.map)) * ITEMS_PER_TILE
        self._further: dict[tuple[int, int], int] = {}

    def of(self, tiles: np.ndarray, number: int) -> np.ndarray:
        distinct, which = np.unique(self.firsts[tiles], return_inverse=True)
        return np.array([self._id(first, number) for first in distinct.tolist()])[which]

    def _id(self, first: int, number: int) -> int:
        if number < ITEMS_PER_TILE:
            return first + number
        if (first, number) not in self._further:
            if len(self._further) == _SPARE_IDS:
                raise WallSliceError("a MeshLibrary has no room for so many variants; use fewer, or fewer wall types")
            taken, attempt = set(self._further.values()), first * _SPREAD // ITEMS_PER_TILE + number
            while attempt % _SPARE_IDS in taken:
                attempt += 1
            self._further[first, number] = attempt % _SPARE_IDS
        return self._further[first, number]


def write_gridmap(export: Export, folder: Path) -> None:
    assembly = export.assembly
    ids = _Ids(assembly)
    _library(export, ids, folder).save(folder / f"{export.name}_library.tres")

    scene, layers = Document(), _layers(assembly, ids)
    library = scene.external("MeshLibrary", f"{export.name}_library.tres")
    scene.node(export.name, "Node3D", parent="", transform=transform(np.diag(assembly.stretch), np.zeros(3)))
    for name, fineness in _CELLS_PER_TILE.items():
        data = Code(f'{{"cells": {call("PackedInt32Array", np.zeros(0, int), *layers[name])}}}')
        cell_size = call(
            "Vector3", assembly.size / fineness, assembly.plan.profiles[""].height, assembly.size / fineness
        )
        scene.node(name, "GridMap", mesh_library=library, cell_size=cell_size, cell_center_y=False, data=data)
    scene.save(folder / f"{export.name}_gridmap.tscn")
    if assembly.edited_floor:
        export.notes.append(
            f"a GridMap is made of tiles, so your changes to the floor's mesh are only in {export.name}.tscn"
        )


def _layers(assembly: Assembly, ids: _Ids) -> dict[str, list[np.ndarray]]:
    layers, firsts = defaultdict(list), ids.firsts
    for key, places, turns, tiles, *_ in assembly.placements:
        if split_measure(key.slot)[0] in EXTRAS:
            continue
        if key.slot in floor.GROUND_NAMES:
            layers[_GROUND].append(_ground(assembly, places, firsts[tiles], floor.GROUND_NAMES.index(key.slot)))
            continue
        tile = assembly.map.tiles[tiles[0]]
        items = ids.of(tiles, _item_number(assembly, tile, key))
        layers[RULES[tile.kind].layer].append(
            _cells(*assembly.map.cells_of(places), items | (_ORIENTATIONS[turns] << 16))
        )
    for _, places, floors, corner, _ in assembly.areas:
        if corner is None:
            layers["Floor"].append(_cells(*assembly.map.cells_of(places), firsts[floors]))
        else:
            layers[_GROUND].append(_ground(assembly, places, firsts[floors], corner))
    return layers


def _ground(assembly: Assembly, places: np.ndarray, firsts: np.ndarray, corner: int) -> np.ndarray:
    (cols, rows), (east, south) = assembly.map.cells_of(places), HALVES[corner]
    return _cells(2 * cols + east, 2 * rows + south, firsts + _FIRST_GROUND + corner)


def _cells(cols: np.ndarray, rows: np.ndarray, items: np.ndarray) -> np.ndarray:
    return np.stack([cols & 0xFFFF, rows & 0xFFFF, items], 1)


def _item_number(assembly: Assembly, tile: Tile, key: AssetKey) -> int:
    slots = list(slots_for(assembly, tile))
    number = key.variant * len(slots) + slots.index(key.slot)
    if tile.kind == "floor" and number >= _FIRST_GROUND:
        number += len(CORNER_NAMES)
    return number


def _library(export: Export, ids: _Ids, folder: Path) -> Document:
    library, assembly = Document("MeshLibrary", format=4), export.assembly
    items: dict[int, tuple[Tile, _Item]] = {}
    floor_materials = assembly.floor_numbers()
    for index in np.argsort(ids.firsts).tolist():
        tile = assembly.map.tiles[index]
        found = _floor_items(assembly, tile, floor_materials[index]) if tile.kind == "floor" else _items(assembly, tile)
        items |= {int(ids.of(np.array([index]), item.number)[0]): (tile, item) for item in found}
    pieces = folder / f"{export.name}_pieces"
    pieces.mkdir()
    model = pieces / "pieces.glb"
    export.save_model([Node(str(number), item.mesh) for number, (_, item) in items.items()], model, is_part=True)
    resources = Resources(Glb(model), library, pieces)
    model.unlink()
    properties: dict[str, Any] = {}
    for number, (tile, item) in items.items():
        properties[f"item/{number}/name"] = f"{tile.label} {item.name}".removesuffix(f" {tile.label}")
        properties[f"item/{number}/mesh"] = resources.mesh(str(number))
        if item.collider:
            shape = _shape(library, item.collider, assembly.size)
            properties[f"item/{number}/shapes"] = [shape, transform(np.eye(3), np.zeros(3))]
    library.add("resource", {}, properties)
    return library


def _shape(library: Document, collider: Collider, size: float) -> Code:
    surface = collider.surface.scaled(size)
    if not collider.is_convex:
        return library.triangle_shape(surface)
    return library.internal("ConvexPolygonShape3D", {"points": call("PackedVector3Array", y_up(surface.points))})


def _items(assembly: Assembly, tile: Tile) -> Iterator[_Item]:
    for slot in slots_for(assembly, tile):
        for variant in range(len(assembly.kits[tile.style].slots[slot])):
            key, name = AssetKey(tile.look, slot, variant), f"{slot} {variant + 1}" if variant else slot
            yield _Item(_item_number(assembly, tile, key), name, assembly.surface(key), assembly.asset(key).collider())


def _floor_items(assembly: Assembly, tile: Tile, material: int) -> Iterator[_Item]:
    flat = {0: (floor.FLOOR.name, nine_slice.floor_tile())}
    if not assembly.kits[tile.style].has_flat_floor:
        yield from _items(assembly, tile)
        flat = {}
    for corner, name in enumerate(floor.GROUND_NAMES):
        flat[_FIRST_GROUND + corner] = name, nine_slice.ground_quarter(corner)[0]
    for number, (name, polygon) in flat.items():
        to_middle = -np.mean(polygon.points, 0)
        is_modelled = assembly.kits[tile.style].has_modelled_ground
        mesh = (
            assembly.surface(AssetKey(tile.look, name))
            if is_modelled
            else Surface.of([polygon._replace(material=material)])
        )
        yield _Item(number, name, mesh.moved(to_middle), Collider(floor.slab(polygon).surface.moved(to_middle)))
