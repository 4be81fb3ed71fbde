"""A MeshLibrary of every piece, and a GridMap scene of the level, for editing inside Godot."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..assembly.assembly import Assembly, AssetKey, Placements
from ..assembly.colliders import prop_hulls
from ..assembly.entities import unused
from ..assembly.rules import RULES, slots_for
from ..core.errors import WallSliceError
from ..core.grids import groups
from ..geometry import nine_slice
from ..geometry.surface import Surface
from ..geometry.weld import Triangles, weld
from ..kits import floor
from ..kits.extras import EXTRAS, split_measure
from ..kits.slot import Collider
from ..maps.tile import Tile
from ..tiling.shapes import CORNER_NAMES, HALVES
from .export import Export, stable_ids
from .godot_doors import add_doors, is_leaf
from .godot_lights import Lighting, add_lights
from .godot_meshes import Resources
from .godot_models import model_nodes, write_model
from .godot_multimeshes import DEFAULT_CHUNK, add_multimeshes
from .godot_text import Code, Document, call, transform, y_up

ITEMS_PER_TILE = 64
_SPARE_IDS = 32 * ITEMS_PER_TILE
_OCTANT = 8  # Godot's own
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


def write_gridmap(export: Export, folder: Path, lighting: Lighting) -> None:
    assembly, chunk = export.assembly, lighting.chunk
    ids = _Ids(assembly)
    items = _all_items(assembly, ids)
    others = [each for each in assembly.placements if not _is_item(each) and len(assembly.surface(each.key).sizes)]
    surfaces = {str(number): item.mesh for number, (_, item) in items.items()}
    surfaces |= {f"other {n}": weld(Triangles.of(assembly.surface(each.key))) for n, each in enumerate(others)}
    library, scene = Document("MeshLibrary", format=4), Document(format=4 if others else 3)
    resources = Resources.of(export, surfaces, library, folder / f"{export.name}_pieces")
    _fill_library(library, items, resources, assembly.size)
    library.save(folder / f"{export.name}_library.tres")

    scene.node(export.name, "Node3D", parent="")
    _add_grids(scene, assembly, ids, scene.external("MeshLibrary", f"{export.name}_library.tres"), chunk)
    resources = resources.into(scene)
    pieces = [(each, resources.mesh(f"other {number}")) for number, each in enumerate(others)]
    fixed = [(each, mesh) for each, mesh in pieces if not is_leaf(each)]
    add_multimeshes(scene, assembly, fixed, chunk or DEFAULT_CHUNK)
    add_doors(scene, assembly, {each.key: mesh for each, mesh in pieces if is_leaf(each)})
    _add_collision(scene, assembly, [each for each, _ in fixed])
    if models := model_nodes(assembly):
        write_model(export, models, folder / f"{export.name}_pieces" / "props.glb")
        scene.instance("Props", f"{export.name}_pieces/props.glb")
    add_lights(scene, assembly, lighting)
    scene.save(folder / f"{export.name}_gridmap.tscn")
    if assembly.edited_floors:
        export.notes.append(
            f"a GridMap is made of tiles, so your changes to the floor's mesh are only in {export.name}.tscn"
        )


def _is_item(placements: Placements) -> bool:
    """The slots that kits get on demand lie off the grid, or share their cells. One sector's own piece has no id."""
    return not placements.key.sector and split_measure(placements.key.slot)[0] not in EXTRAS


def _add_grids(scene: Document, assembly: Assembly, ids: _Ids, library: Code, chunk: int) -> None:
    """A GridMap for each layer and height."""
    grids: dict[tuple[str, float], list[np.ndarray]] = {(layer, 0.0): [] for layer in _CELLS_PER_TILE}
    for layer, cells, lifts in _layers(assembly, ids):
        distinct, numbers = np.unique(np.round(lifts, 6), return_inverse=True)
        for number, which in groups(numbers) if len(distinct) > 1 else [(0, np.arange(len(cells)))]:
            grids.setdefault((layer, float(distinct[number])), []).append(cells[which])
    names: list[str] = []
    for (layer, lift), found in grids.items():
        names.append(unused(f"{layer} {lift * assembly.size * 100:+.0f} cm" if lift else layer, names))
        side = assembly.size / _CELLS_PER_TILE[layer]
        settings = {
            "transform": transform(
                np.diag(assembly.stretch), np.multiply(assembly.stretch, (0, 0, lift * assembly.size))
            ),
            "mesh_library": library,
            "cell_size": call("Vector3", side, assembly.plan.profiles[""].height, side),
            "cell_octant_size": chunk * _CELLS_PER_TILE[layer] or _OCTANT,
            "cell_center_y": False,
            "data": Code(f'{{"cells": {call("PackedInt32Array", np.zeros(0, int), *found)}}}'),
        }
        scene.node(names[-1], "GridMap", ".", **settings)


def _layers(assembly: Assembly, ids: _Ids) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Cells for a layer, with the height of each or one for all."""
    firsts = ids.firsts
    for key, places, turns, tiles, shifts, _ in filter(_is_item, assembly.placements):
        lifts = np.zeros(1) if shifts is None else shifts[:, 2]
        if key.slot in floor.GROUND_NAMES:
            yield _GROUND, _ground(assembly, places, firsts[tiles], floor.GROUND_NAMES.index(key.slot)), lifts
            continue
        tile = assembly.map.tiles[tiles[0]]
        items = ids.of(tiles, _item_number(assembly, tile, key)) | (_ORIENTATIONS[turns] << 16)
        yield RULES[tile.kind].layer, _cells(*assembly.map.cells_of(places), items), lifts
    for _, places, floors, corner, lift in assembly.areas:
        if corner is None:
            yield "Floor", _cells(*assembly.map.cells_of(places), firsts[floors]), np.array([lift])
        else:
            yield _GROUND, _ground(assembly, places, firsts[floors], corner), np.array([lift])


def _add_collision(scene: Document, assembly: Assembly, pieces: list[Placements]) -> None:
    """Of what is not in a grid."""
    triangles = [Triangles.of(hull).points for hull in prop_hulls(assembly)]
    for placements in pieces:
        if collider := assembly.asset(placements.key).collider():
            points, poses = Triangles.of(collider.surface).points, placements.matrices(assembly.map)
            triangles.append(np.einsum("nij,tcj->ntci", poses[:, :3, :3], points) + poses[:, None, None, :3, 3])
    if triangles:
        points = np.concatenate([each.reshape(-1, 3, 3) for each in triangles]) * assembly.stretch * assembly.size
        shape = scene.internal("ConcavePolygonShape3D", {"data": call("PackedVector3Array", y_up(points[:, ::-1]))})
        scene.node("Collision", "StaticBody3D")
        scene.node("Shape", "CollisionShape3D", "Collision", shape=shape)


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


def _all_items(assembly: Assembly, ids: _Ids) -> dict[int, tuple[Tile, _Item]]:
    items: dict[int, tuple[Tile, _Item]] = {}
    floor_materials = assembly.floor_numbers()
    for index in np.argsort(ids.firsts).tolist():
        tile = assembly.map.tiles[index]
        found = _floor_items(assembly, tile, floor_materials[index]) if tile.kind == "floor" else _items(assembly, tile)
        items |= {int(ids.of(np.array([index]), item.number)[0]): (tile, item) for item in found}
    return items


def _fill_library(library: Document, items: dict[int, tuple[Tile, _Item]], resources: Resources, size: float) -> None:
    properties: dict[str, Any] = {}
    for number, (tile, item) in items.items():
        properties[f"item/{number}/name"] = f"{tile.label} {item.name}".removesuffix(f" {tile.label}")
        properties[f"item/{number}/mesh"] = resources.mesh(str(number))
        if item.collider:
            shape = library.shape(item.collider, size)
            properties[f"item/{number}/shapes"] = [shape, transform(np.eye(3), np.zeros(3))]
    library.add("resource", {}, properties)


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
