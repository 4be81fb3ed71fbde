"""Shows an assembly's placements and floor in a scene, reusing the objects that are there.

Placements are face instances: one carrier mesh for each asset, with a small square for each copy, and a
model as its child. That is hundreds of times as fast as an object for each wall and, unlike Geometry Nodes
instances, all of Blender's exporters keep it. Some exporters also write the carrier and the model, so both
are tiny and lie inside the first copy. The flat floor is a plain mesh.
"""

from collections.abc import Mapping
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Material, Object
from mathutils import Matrix

from ...assembly.assembly import Assembly, Placements
from ...assembly.entities import refuse_many
from ...assembly.merge import laid
from ...geometry.surface import TURNS, Surface
from ...kits.extras import split_measure
from ...kits.terrain import TERRAIN
from ...maps.tilemap import TileMap
from .. import fingerprints, meshes
from ..access import custom, mesh_in
from ..kits.kit import Piece
from ..kits.kit_art import material_name
from ..names import CARRIER, FLOOR, MODEL, OVERHEAD
from ..ownership import Holding, disown
from ..scratch import free_name, still_copy
from .blueprint import Blueprint
from .finishes import Finisher
from .parts import Parts, lock

_OWN_PIECE = "own piece"  # in a model's details: the name and the slot of an edited piece that has a measure
_RECIPE = "recipe"  # in a carrier's details: a fingerprint of what its mesh was made from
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


def instanced(blueprint: Blueprint) -> list[Instanced]:
    assembly = blueprint.assembly
    first_with: dict[object, int] = {}
    for index, tile in enumerate(assembly.map.tiles):
        first_with.setdefault((tile.kind, tile.look), index)
    found = []
    for placements in assembly.placements:
        look, slot, variant = placements.key
        if variant < len(pieces := blueprint.pieces[look.style].get(slot, ())):
            first = first_with[assembly.map.tiles[placements.tiles[0]].kind, look]
            key = f"{tile_key(assembly.map, first)} {slot} {variant}"
            found.append(
                Instanced(placements, pieces[variant], CARRIER + key, f"{MODEL}{key} {pieces[variant].shaping}")
            )
    return found


def show_placements(blueprint: Blueprint, parts: Parts, finisher: Finisher, pitch: float) -> None:
    """`pitch` is the size of a tile in the scene's units."""
    wanted = instanced(blueprint)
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
    for holding in (each for key, each in parts.held.items() if key not in keys and _OWN_PIECE in each.details):
        name, slot = holding.details[_OWN_PIECE].split("\n")
        parts.set_aside += [name] if name not in shown and slot in ours else []  # it was made for another height
    parts.release(is_unwanted)
    for each in wanted:
        look, name, _ = each.placements.key
        art = blueprint.art[look.style]
        slot = blueprint.kits[look.style].slots[name]
        depth = slot.core * art.profile.rise
        carrier = _carry(blueprint.map, each, parts, depth, pitch, slot.is_overhead)
        _model(each, carrier, parts, finisher, depth)
        base, measure = split_measure(name)
        if measure and not each.piece.is_ours:
            parts.held[each.model].details[_OWN_PIECE] = f"{each.piece.object.name}\n{base}"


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
    where = (placements.places, placements.turns, placements.shifts, placements.angles)
    recipe = fingerprints.of_values(tile_map.origin, tile_map.width, depth, *where)
    is_current = holding.mesh and holding.details.get(_RECIPE) == recipe  # as most are after an edit
    if not is_current and carrier.mode != "EDIT":
        parts.fill(holding, _squares(tile_map, placements, first, depth), is_checked=True)
        holding.details[_RECIPE] = recipe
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


def floor_swaps(holding: Holding) -> dict[str, Material]:
    """The materials that the artist has put in place of ours since the floor was laid, by tile."""
    shown = meshes.shown_materials(holding.block)
    laid_with = zip(holding.details.get("tiles", "").split(","), holding.materials, shown)
    return {key: now for key, before, now in laid_with if now and now != before}


def lay_floor(blueprint: Blueprint, parts: Parts, finisher: Finisher, pitch: float, swaps: dict[str, Material]) -> None:
    """`swaps` are the artist's materials by tile. It is brought up to date."""
    assembly = blueprint.assembly
    if FLOOR in parts.held:
        swaps.update(floor_swaps(parts.held[FLOOR]))
    surface, tiles = meshes.compact_materials(laid(assembly, np.arange(len(assembly.map.tiles))))
    if old := parts.held.get(FLOOR):
        parts.set_aside += _hidden_by_models(assembly, old, swaps)
        # A floor with modifiers or the like waits, empty, for its tiles to come back.
        is_spent = not tiles and not old.is_changed()
        if is_spent or old.block not in parts.census.placed:
            old.materials = list(old.block.data.materials)  # the swaps have been noted
            parts.release(lambda key, holding: key == FLOOR)
    if not tiles and FLOOR not in parts.held:
        return
    holding = parts.held.get(FLOOR) or parts.add_mesh(FLOOR, "floor")
    parts.fill(holding, surface.scaled(pitch))
    if holding.details.get("put") != np.eye(4).ravel().tolist() or not holding.block.parent:
        parts.put(holding, Matrix())  # after that, it stays where the artist puts it
    by_name = {material_name(material): material for kit in blueprint.kits.values() for material in kit.materials()}
    keys = [tile_key(assembly.map, tile) for tile in tiles]
    ours = [finisher.material(by_name.get(name), finish) for name, finish in map(assembly.floor_material, tiles)]
    _cover(holding, keys, [swaps.get(key, material) for key, material in zip(keys, ours)])


def _hidden_by_models(assembly: Assembly, floor: Holding, swaps: Mapping[str, Material]) -> list[str]:
    """The artist's work on tiles that were flat until now. It shows again when they are."""
    tiles, laid_before = assembly.map.tiles, floor.details.get("tiles", "").split(",")
    if all(kit.has_flat_floor for kit in assembly.kits.values()):
        return []
    modelled = (
        n for n, tile in enumerate(tiles) if tile.kind == "floor" and not assembly.kits[tile.style].has_flat_floor
    )
    keys = [key for key in (tile_key(assembly.map, index) for index in modelled) if key in laid_before]
    own = [floor.block.name] if len(keys) == len(laid_before) and floor.is_changed() else []
    return [*own, *(swaps[key].name for key in keys if key in swaps)]


def _cover(holding: Holding, keys: list[str], materials: list[Material | None]) -> None:
    floor = holding.block
    for slot in floor.material_slots:
        if slot.link != "DATA":
            slot.link = "DATA"
    added = list(floor.data.materials)[len(holding.materials) :] if holding.is_reshaped() else []
    meshes.set_materials(floor.data, [*materials, *added])
    holding.materials, holding.details["tiles"] = materials, ",".join(keys)


def make_objects(blueprint: Blueprint, parts: Parts, pitch: float) -> None:
    """Puts one linked object for each placement in place of the instances."""
    tile_map, root = blueprint.map, parts.root
    every = instanced(blueprint)
    refuse_many(sum(len(each.placements.places) for each in every), "objects", "split the map first")
    for placements, _, _, key in every:
        model = parts.held[key].block
        cells = (each.tolist() for each in tile_map.cells_of(placements.places))
        places = (placements.origins(tile_map) * pitch).tolist()
        angles = placements.turns * np.pi / 2 + (0 if placements.angles is None else placements.angles)
        for col, row, place, angle in zip(*cells, places, angles.tolist()):
            wall = model.copy()
            wall.name = f"{root.name[:24]} {placements.key.slot} {col},{row}"
            wall.parent, wall.location, wall.rotation_euler.z = root, place, angle
            wall.scale = model.scale * (pitch / SHRINK)
            parts.collection.objects.link(wall)
            disown(wall)
        parts.held[key] = Holding.of(model)  # what the artist did to it lives on in its copies
    parts.release(lambda key, holding: key.startswith((CARRIER, MODEL)))


def swapped_floors(tile_map: TileMap, swaps: Mapping[str, Material]) -> dict[int, str]:
    """The names of the artist's materials, by the index of the floor tile."""
    keys = {tile_key(tile_map, index): index for index in range(len(tile_map.tiles))} if swaps else {}
    return {keys[key]: material_name(material) for key, material in swaps.items() if key in keys}
