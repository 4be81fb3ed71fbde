"""Shows an assembly's placements and floor in a scene, reusing the objects that are there.

Placements are face instances: one carrier mesh for each asset, with a small square for each copy, and a
model as its child. That is hundreds of times as fast as an object for each wall and, unlike Geometry Nodes
instances, all of Blender's exporters keep it. Some exporters also write the carrier and the model, so both
are tiny and lie inside the first copy.
"""

from collections.abc import Mapping
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Material, Object
from mathutils import Matrix

from ...assembly.assembly import Assembly, Placements
from ...assembly.entities import refuse_many
from ...assembly.sectors import divided
from ...geometry.surface import TURNS, Surface
from ...kits.extras import split_measure
from ...kits.terrain import TERRAIN
from ...maps.tilemap import TileMap
from .. import fingerprints, meshes
from ..access import custom, mesh_in
from ..kits.kit import Piece
from ..names import CARRIER, FLOOR, MODEL, OVERHEAD
from ..ownership import Holding, disown
from ..scratch import free_name, still_copy
from .blueprint import Blueprint
from .finishes import Finisher
from .part_storage import key_in
from .parts import Parts, lock
from .scopes import Scope

# Powers of two, so that the instances' scale comes out as exactly 1.
_SQUARE = 1 / 16
SHRINK = 1 / 256
_SQUARES = (np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * _SQUARE / 2 @ TURNS).astype(np.float32)


class Instanced(NamedTuple):
    """Placements, the kit's piece that they show, and the keys of their two objects."""

    placements: Placements
    piece: Piece
    carrier: str
    model: str


def tile_key(tile_map: TileMap, index: int) -> str:
    """The same for a tile when its legend entry is edited, or others are added."""
    tile = tile_map.tiles[index]
    is_entry = tile_map.legend[tile.glyph] == index
    return str(ord(tile.glyph)) if is_entry else f"{ord(tile.glyph)} {fingerprints.of_values(tile.color)}"


def instanced(blueprint: Blueprint, sectors: Mapping[str, Assembly]) -> list[Instanced]:
    tile_map = blueprint.map
    first_with: dict[object, int] = {}
    for index, tile in enumerate(tile_map.tiles):
        first_with.setdefault((tile.kind, tile.look), index)
    found = []
    for placements in (each for sector in sectors.values() for each in sector.placements):
        look, slot, variant, sector = placements.key
        if variant < len(pieces := blueprint.pieces[look.style].get(slot, ())):
            first = first_with[tile_map.tiles[placements.tiles[0]].kind, look]
            key = f"{tile_key(tile_map, first)} {slot} {variant}"
            carrier, model = CARRIER + key, f"{MODEL}{key} {pieces[variant].shaping}"
            found.append(Instanced(placements, pieces[variant], key_in(sector, carrier), key_in(sector, model)))
    return found


def all_instanced(blueprint: Blueprint, side: int) -> list[Instanced]:
    """Of a level whose sectors have this side."""
    return instanced(blueprint, divided(blueprint.assembly, side))


def show_placements(scope: Scope, parts: Parts, finisher: Finisher, pitch: float) -> None:
    """`pitch` is the size of a tile in the scene's units."""
    blueprint = scope.near
    wanted = instanced(blueprint, scope.sectors)
    keys = {key for each in wanted for key in (each.carrier, each.model)}

    def is_unwanted(key: str, holding: Holding) -> bool:
        if not key.startswith((CARRIER, MODEL)):
            return False
        # No export could show what an artist does to a carrier.
        is_bent = (
            key.startswith(CARRIER)
            and holding.block.mode != "EDIT"
            and (holding.block.modifiers or holding.is_reshaped())
        )
        return key not in keys or holding.block not in parts.census.placed or bool(is_bent)

    shown = {each.piece.object.name for each in wanted}
    ours = {split_measure(each.placements.key.slot)[0] for each in wanted if each.piece.is_ours} - TERRAIN.keys()
    for holding in (each for key, each in parts.held.items() if key not in keys and "own_piece" in each.details):
        name, base = holding.details["own_piece"]
        parts.set_aside += [name] if name not in shown and base in ours else []  # it was made for another height
    parts.release(is_unwanted)
    for each in wanted:
        look, name, *_ = each.placements.key
        art = blueprint.art[look.style]
        slot = blueprint.kits[look.style].slots[name]
        depth = slot.core * art.profile.rise
        carrier = _carry(blueprint.map, each, parts, depth, pitch, slot.is_overhead)
        _model(each, carrier, parts, finisher, depth)
        base, measure = split_measure(name)
        if measure and not each.piece.is_ours:
            parts.held[each.model].details["own_piece"] = [each.piece.object.name, base]


def _carry(
    tile_map: TileMap, instanced: Instanced, parts: Parts, depth: float, pitch: float, is_overhead: bool
) -> Object:
    placements = instanced.placements
    if instanced.carrier not in parts.held:
        tile, slot = tile_map.tiles[placements.tiles[0]], placements.key.slot
        title = f"{tile.name[:16]} {slot}" if tile.name not in ("", tile.kind) else slot
        new = parts.add_mesh(instanced.carrier, f"{title} tiles" if slot == FLOOR else title).block
        if is_overhead:  # so that the rooms under it can be seen and painted
            new.display_type, custom(new)[OVERHEAD] = "BOUNDS", True
    holding = parts.held[instanced.carrier]
    carrier = holding.block
    if carrier.instance_type != "FACES":  # it is new, or Make Instances Real has switched it off
        carrier.instance_type, carrier.use_instance_faces_scale = "FACES", True
        carrier.instance_faces_scale = 1 / _SQUARE / SHRINK
        carrier.show_instancer_for_render = carrier.show_instancer_for_viewport = False
    # An instance stands where the model does, moved by its square's place in the carrier. With the
    # carrier twice as high as `depth`, both lie at that depth and the instance stands on the floor.
    first = placements.some(np.array([0])).origins(tile_map)[0]
    cells = (each.astype(np.int32) for each in tile_map.cells_of(placements.places))
    recipe = fingerprints.of_values(depth, *cells, placements.turns, placements.shifts, placements.angles)
    is_current = holding.mesh and holding.details.get("recipe") == recipe  # as most are after an edit
    if not is_current and carrier.mode != "EDIT":
        parts.fill(holding, _squares(tile_map, placements, first, depth), is_checked=True)
        holding.details["recipe"] = recipe
    parts.put(holding, Matrix.Translation((first + np.array([0, 0, 2 * depth])) * pitch) @ Matrix.Scale(pitch, 4))
    return carrier


def _squares(tile_map: TileMap, placements: Placements, first: np.ndarray, depth: float) -> Surface:
    """One for each copy. `first` is the origin of the first."""
    if placements.angles is None:
        squares = _SQUARES.take(placements.turns, axis=0)
    else:
        squares = (_SQUARES[0] @ placements.matrices(tile_map)[:, :3, :3].swapaxes(1, 2)).astype(np.float32)
    middles = placements.origins(tile_map)
    for axis, lowered in enumerate((0, 0, depth)):  # numpy is slow along axes as short as the other two
        steps = (middles[:, axis] - first[axis] - lowered).astype(np.float32)
        for corner in range(4):
            squares[:, corner, axis] += steps
    return Surface.loose(squares, np.zeros((0, 2)), np.zeros(len(squares), np.int32))


def _model(instanced: Instanced, carrier: Object, parts: Parts, finisher: Finisher, depth: float) -> None:
    piece = instanced.piece
    if instanced.model not in parts.held:
        model = still_copy(piece.object, f"{carrier.name} piece", parts.collection)
        for slot in model.material_slots:
            slot.link = "DATA"
        model.matrix_basis, model.instance_type = Matrix(), "NONE"
        lock(model)
        parts.add(instanced.model, model, carrier)
    holding = parts.held[instanced.model]
    model = holding.block
    matrix = Matrix.Translation((0, 0, -depth)) @ Matrix.Diagonal((*piece.stretch * SHRINK, 1))
    if model.parent != carrier or model.matrix_basis != matrix:
        model.parent, model.matrix_basis = carrier, matrix
        model.matrix_parent_inverse.identity()
    if model.mode != "EDIT":
        finish = instanced.placements.key.look.finish
        _dress(holding, piece, [finisher.material(material, finish) for material in piece.materials], parts)


def _dress(holding: Holding, piece: Piece, materials: list[Material | None], parts: Parts) -> None:
    """Gives a model the piece's mesh, or a copy of it with these materials.

    A copy, because the FBX exporter confuses materials that are linked to objects.
    """
    mesh = mesh_in(piece.object)
    is_shared = materials == list(mesh.materials)
    is_current = holding.mesh == piece.mesh and holding.materials == materials
    is_edited = holding.has_other_materials() or holding.is_reshaped()
    if is_current and (is_edited or not is_shared):
        return
    if is_edited:
        parts.keep_a_copy(holding)
    if not is_shared:
        mesh = mesh.copy()
        mesh.use_fake_user = False
        meshes.set_materials(mesh, materials)
    parts.show(holding, mesh, piece.mesh)
    if not is_shared:
        mesh.name = free_name(bpy.data.meshes, holding.block.name)


def make_objects(blueprint: Blueprint, parts: Parts, pitch: float, side: int) -> None:
    """Puts one linked object for each placement in place of the instances."""
    tile_map, root = blueprint.map, parts.root
    every = all_instanced(blueprint, side)
    refuse_many(sum(len(each.placements.places) for each in every), "objects", "split the map first")
    for placements, _, _, key in every:
        model = parts.held[key].block
        cells = tile_map.cell_list(placements.places)
        places = (placements.origins(tile_map) * pitch).tolist()
        angles = placements.turns * np.pi / 2 + (0 if placements.angles is None else placements.angles)
        for (col, row), place, angle in zip(cells, places, angles.tolist()):
            wall = model.copy()
            wall.name = f"{root.name[:24]} {placements.key.slot} {col},{row}"
            wall.parent, wall.location, wall.rotation_euler.z = root, place, angle
            wall.scale = model.scale * (pitch / SHRINK)
            parts.collection.objects.link(wall)
            disown(wall)
        parts.held[key] = Holding.of(model)  # what the artist did to it lives on in its copies
    parts.release(lambda key, holding: key.startswith((CARRIER, MODEL)))
