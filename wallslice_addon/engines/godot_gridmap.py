"""A MeshLibrary of every piece, and a GridMap scene of the level, for editing inside Godot."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.color import from_linear
from ..core.errors import WallSliceError
from ..core.files import write_text
from ..geometry import nine_slice
from ..geometry.colliders import FLOOR_THICKNESS
from ..geometry.merge import level_batches, piece_surface
from ..geometry.stamps import SLOTS
from ..geometry.surface import Surface
from ..maps.tilemap import Tile
from ..tiling.placements import DOOR, Batch
from ..tiling.plan import NONE
from ..tiling.shapes import CORNER_NAMES, HALVES, kit_kind
from .godot_text import Code, Document, call, y_up
from .job import Job, stable_ids
from .model import Node

ITEMS_PER_TILE = 64
_ORIENTATIONS = np.array([0, 16, 10, 22])  # Godot's numbers for the quarter turns about +Y
_NOWHERE = np.zeros(0, int)


class _Item(NamedTuple):
    number: int  # within its tile
    name: str
    mesh: Surface
    collider: Surface | None = None
    is_convex: bool = True


def write_gridmap(job: Job, folder: Path) -> None:
    plan, size = job.plan, job.plan.size
    firsts = np.array(stable_ids(plan.map)) * ITEMS_PER_TILE
    _library(job, firsts, folder).save(folder / f"{job.name}_library.tres")

    walls = []
    for batch in level_batches(plan, job.own_kits):
        items = firsts[plan.map.cells.ravel()[batch.places]] + _item_number(job, batch)
        walls.append(_cells(*np.divmod(batch.places, plan.map.width), items | _ORIENTATIONS[batch.turns] << 16))
    floors, ground = [], []
    if plan.rules.floor:
        rows, cols = np.nonzero(plan.floors != NONE)
        floors.append(_cells(rows, cols, firsts[plan.floors[rows, cols]]))
        for corner, (east, south) in enumerate(HALVES):
            bare = plan.ground[:, corner] != NONE
            rows, cols = np.divmod(plan.walls[bare], plan.map.width)
            ground.append(_cells(2 * rows + south, 2 * cols + east, firsts[plan.ground[bare, corner]] + 1 + corner))

    scene = Document()
    library = scene.external("MeshLibrary", f"{job.name}_library.tres")
    scene.node(job.name, "Node3D", parent="")
    # A cell holds one item, so the ground under the cuts has a grid of its own, twice as fine.
    for name, cells, step in (("Walls", walls, size), ("Floor", floors, size), ("Ground", ground, size / 2)):
        data = Code(f'{{"cells": {call("PackedInt32Array", _NOWHERE, *cells)}}}')
        cell_size = call("Vector3", step, plan.profiles[""].height, step)
        scene.node(name, "GridMap", mesh_library=library, cell_size=cell_size, cell_center_y=False, data=data)
    scene.save(folder / f"{job.name}_gridmap.tscn")


def _cells(rows: np.ndarray, cols: np.ndarray, items: np.ndarray) -> np.ndarray:
    return np.stack([cols, rows, items], 1)


def _item_number(job: Job, batch: Batch) -> int:
    if batch.piece == DOOR:
        return 0
    names = [piece.name for piece in kit_kind(job.plan.profiles[batch.look.style].tapered).pieces]
    number = batch.variant * len(names) + names.index(batch.piece)
    if number >= ITEMS_PER_TILE:
        raise WallSliceError(f"a MeshLibrary has room for {ITEMS_PER_TILE // len(names)} variants of a piece")
    return number


def _library(job: Job, firsts: np.ndarray, folder: Path) -> Document:
    library, size = Document("MeshLibrary"), job.plan.size
    pieces = folder / f"{job.name}_pieces"
    pieces.mkdir()
    properties: dict[str, Any] = {}
    for tile, first in sorted(zip(job.plan.map.tiles, firsts.tolist()), key=lambda pair: pair[1]):
        for item in _items(job, tile):
            number = first + item.number
            # Godot reads an OBJ file as a mesh; it would read glTF as a scene.
            job.save_model([Node("piece", item.mesh)], pieces / f"{number}.obj", textures=f"{first}_textures")
            properties[f"item/{number}/name"] = f"{tile.label} {item.name}".removesuffix(f" {tile.label}")
            properties[f"item/{number}/mesh"] = library.external("ArrayMesh", f"{pieces.name}/{number}.obj")
            if item.collider and item.is_convex:
                points = call("PackedVector3Array", y_up(item.collider.points * size))
                shape = library.internal("ConvexPolygonShape3D", {"points": points})
            elif item.collider:
                shape = library.triangle_shape(item.collider.scaled(size))
            else:
                continue
            properties[f"item/{number}/shapes"] = [shape, call("Transform3D", np.eye(3, dtype=int), 0, 0, 0)]
    for path in pieces.glob("*.mtl"):
        write_text(path, _for_godot(path.read_text(encoding="utf-8")))
    library.add("resource", {}, properties)
    return library


def _for_godot(materials: str) -> str:
    """Godot warns about Ka, takes Ks and Ns for metal, and reads Kd as sRGB."""

    def srgb(found: re.Match[str]) -> str:
        return "Kd {:.4f} {:.4f} {:.4f}".format(*from_linear(np.array(found[1].split(), float)) / 255)

    return re.sub(r"(?m)^Kd (.*)", srgb, re.sub(r"(?m)^(Ka|Ks|Ns) .*\n", "", materials))


def _items(job: Job, tile: Tile) -> Iterator[_Item]:
    plan, profile = job.plan, job.plan.profiles[tile.style]
    if tile.kind == "door":
        yield _Item(0, DOOR, piece_surface(plan, job.own_kits, Batch(tile.look, DOOR, 0, _NOWHERE, _NOWHERE)))
    if tile.kind == "wall":
        for name, shape in kit_kind(profile.tapered).pieces:
            collider = Surface.of(nine_slice.shell(shape, replace(profile, taper=0.0)))
            for variant in range(len(job.own_kits[tile.style][name]) if tile.style in job.own_kits else 1):
                batch = Batch(tile.look, name, variant, _NOWHERE, _NOWHERE)
                title, mesh = (f"{name} {variant + 1}" if variant else name, piece_surface(plan, job.own_kits, batch))
                yield _Item(_item_number(job, batch), title, mesh, collider, is_convex=not profile.inset)
    if tile.kind == "floor":
        quarters = {f"ground {name}": nine_slice.ground_quarter(turns)[0] for turns, name in enumerate(CORNER_NAMES)}
        for number, (name, polygon) in enumerate(({"floor": nine_slice.floor_tile()} | quarters).items()):
            mesh = Surface.of([polygon._replace(slot=polygon.slot + plan.looks.index(tile.look) * SLOTS)])
            mesh = replace(mesh, points=mesh.points - mesh.points.mean(0))
            slab = np.concatenate([mesh.points, mesh.points - (0, 0, FLOOR_THICKNESS)])
            yield _Item(number, name, mesh, replace(mesh, points=slab))
