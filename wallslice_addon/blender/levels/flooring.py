"""Shows a level's flat floor, as a plain mesh for each sector."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from bpy.types import Material
from mathutils import Matrix

from ...assembly.assembly import Assembly
from ...assembly.merge import laid
from ...maps.tilemap import TileMap
from .. import meshes
from ..kits.kit_art import material_name
from ..names import FLOOR
from ..ownership import Holding
from .finishes import Finisher
from .instancing import tile_key
from .part_storage import key_in, sector_of, without_sector
from .parts import Parts
from .scopes import Scope


def floors_in(held: Mapping[str, Holding]) -> dict[str, Holding]:
    return {key: each for key, each in held.items() if key.startswith(FLOOR)}


def floor_swaps(held: Mapping[str, Holding]) -> dict[str, Material]:
    """The materials that the artist has put in place of ours since the floor was laid, by tile and sector."""
    swaps: dict[str, Material] = {}
    for key, floor in floors_in(held).items():
        shown = meshes.shown_materials(floor.block)
        laid_with = zip(floor.details.get("tiles", "").split(","), floor.materials, shown)
        swaps |= {key_in(sector_of(key), tile): now for tile, before, now in laid_with if now and now != before}
    return swaps


def lay_floors(scope: Scope, parts: Parts, finisher: Finisher, pitch: float, swaps: Mapping[str, Material]) -> None:
    """`swaps` are the artist's materials. One that names no sector is from before the level was divided."""
    assembly, kits = scope.near.assembly, scope.near.kits.values()
    by_name = {material_name(material): material for kit in kits for material in kit.materials()}
    bare = replace(assembly, areas=())
    for sector, share in ({sector_of(key): bare for key in floors_in(parts.held)} | scope.sectors).items():
        surface, tiles = meshes.compact_materials(laid(share, np.arange(len(assembly.map.tiles))))
        key = key_in(sector, FLOOR)
        own = {without_sector(each): swap for each, swap in swaps.items() if sector_of(each) == sector}
        own = {each: swap for each, swap in swaps.items() if not sector_of(each)} | own
        if key in parts.held:
            parts.set_aside += _hidden_by_models(assembly, parts.held[key], own)
            _release_if_spent(key, parts, has_tiles=bool(tiles))
        if not tiles and key not in parts.held:
            continue
        holding = parts.held.get(key) or parts.add_mesh(key, "floor")
        parts.fill(holding, surface.scaled(pitch))
        if holding.details.get("put") != np.eye(4).ravel().tolist() or not holding.block.parent:
            parts.put(holding, Matrix())  # after that, it stays where the artist puts it
        keys = [tile_key(assembly.map, tile) for tile in tiles]
        named = map(assembly.floor_material, tiles)
        ours = [finisher.material(by_name.get(name), finish) for name, finish in named]
        _cover(holding, keys, [own.get(each, material) for each, material in zip(keys, ours)])


def _release_if_spent(key: str, parts: Parts, has_tiles: bool) -> None:
    """A floor with modifiers or the like waits, empty, for its tiles to come back."""
    floor = parts.held[key]
    if floor.block not in parts.census.placed or not (has_tiles or floor.is_changed()):
        floor.materials = list(floor.block.data.materials)  # the swaps have been noted
        parts.release(lambda each, holding: each == key)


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


def swapped_floors(tile_map: TileMap, swaps: Mapping[str, Material]) -> dict[int, str]:
    """The names of the artist's materials, by the index of the floor tile."""
    keys = {tile_key(tile_map, index): index for index in range(len(tile_map.tiles))} if swaps else {}
    return {keys[key]: material_name(material) for key, material in swaps.items() if key in keys}
