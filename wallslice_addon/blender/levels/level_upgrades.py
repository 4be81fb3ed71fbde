"""Levels of format 1, as format 2 stores them. As for kits, marks are read once and become holdings."""

import json
import zlib
from ast import literal_eval
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

import bpy
from bpy.types import Collection, Material, Mesh, Object

from ...assembly.entities import marker_name, new_id
from ...core.formats import Document
from ...kits.first_door import FIRST_FITTINGS
from ...maps.tile import Finish
from ...maps.tilemap import TileMap
from .. import fingerprints, materials, meshes
from ..access import custom, mesh_in, put
from ..details import Details
from ..kits.kit_materials import MATERIAL
from ..kits.kit_upgrades import PLAIN_OBJECT, is_as_made, is_our_image
from ..names import CARRIER, CLOUD, FLOOR, KIT, MADE_FOR, MARKER, MODEL, SLOT
from ..ownership import EDITED, OWNER, Census, Holding, Holdings, stored_holdings
from ..scratch import new_object
from ..stored import blend_folder
from .finishes import finish_key
from .instancing import tile_key
from .map_storage import map_fingerprint, read_stored_map
from .marker_objects import note_model, recipe_of, shown_by

_PART, _PLACED, _LAID, _DERIVED = "wallslice_part", "wallslice_placed", "wallslice_laid", "wallslice_derived"


def level_from_1(old: Document) -> Document:
    root: Object = old["owner"]
    cells = {"cells": zlib.decompress(old["cells"])}
    tile_map, census = read_stored_map(old | cells), Census()
    kits = {entry["style"]: entry["kit"] for entry in old.get("kits", ()) if entry.get("kit") and KIT in entry["kit"]}
    size = json.loads(custom(kits[""])[KIT]["style"])["size"] if "" in kits else 1.0
    kit_meshes = {each.data for kit in kits.values() for each in kit.all_objects}
    held: Holdings = {}
    seen = set()
    for child in census.children[root]:
        if (
            _PART in custom(child) and custom(child)[_PART] not in seen
        ):  # a second with one key is the artist's duplicate
            seen.add(custom(child)[_PART])
            held |= (
                _marker(child, tile_map, size, held, census)
                if _PLACED in custom(child)
                else _part(child, census, kit_meshes)
            )
    source, home = _source(old, tile_map)
    is_painted = old.get("source", {}).get("map") != zlib.crc32(old["tiles"].encode() + old["cells"]) >> 1
    kept = {name: old[name] for name in ("shape", "tiles", "style", "origin", "rules", "kits", "brush") if name in old}
    if source and not is_painted:
        source["shift"] = old["origin"]
    return kept | {
        **cells,
        "parts": stored_holdings(held),
        "finishes": stored_holdings(_finishes(tile_map, kits)),
        "floor_materials": _floor_materials(tile_map, kits, held.get(FLOOR)),
        "marker_cells": json.dumps([each.details["cell"] for key, each in held.items() if key.startswith(MARKER)]),
        "unpainted": EDITED if is_painted else map_fingerprint(tile_map),
        "unit": 1.0,
        "pitch": size,
        "home": home,
        **({"source": source} if source else {}),
    }


def _part(part: Object, census: Census, kit_meshes: set[Any]) -> Holdings:
    """All but the floor are under keys that no rebuild wants, so the first one replaces them."""
    if part.type != "MESH":
        return {}
    put: Details = {"put": list(custom(part)["wallslice_put"])} if "wallslice_put" in custom(part) else {}
    is_floor, mesh = custom(part)[_PART] == FLOOR, mesh_in(part)
    fingerprint = fingerprints.of_mesh(mesh) if not is_floor or is_as_made(mesh) else EDITED
    key = FLOOR if is_floor else f"{CARRIER if part.instance_type == 'FACES' else CLOUD}old {part.session_uid}"
    held = {key: Holding(part, PLAIN_OBJECT, fingerprint, list(mesh.materials), put)}
    for model in (child for child in census.children[part] if _PART in custom(child)):
        holding = held[f"{MODEL}old {model.session_uid}"] = Holding.of(model)
        if model.type == "MESH" and model.data not in kit_meshes and _DERIVED in custom(mesh_in(model)):
            holding.note_mesh("" if _is_plain_copy(mesh_in(model), kit_meshes) else EDITED)
    return held


def _is_plain_copy(mesh: Mesh, kit_meshes: set[Any]) -> bool:
    """A tinted copy of a piece, or a generated fitting, whose key ends in the height that it was made for."""
    if any(isinstance(each, Mesh) and fingerprints.of_mesh(each) == fingerprints.of_mesh(mesh) for each in kit_meshes):
        return True
    slot, *_, rise = custom(mesh)[_DERIVED].split()
    with suppress(KeyError, ValueError):
        return fingerprints.of_surface(FIRST_FITTINGS[slot](float(rise))) == fingerprints.of_mesh(mesh)
    return False


def _marker(marker: Object, tile_map: TileMap, size: float, held: Holdings, census: Census) -> Holdings:
    x, y, _ = custom(marker)[_PLACED]
    cell = int(x // size), int(-y // size)
    tile = tile_map.tile_at(*cell)
    if not tile or tile.kind != "marker":
        return {}
    id, model = new_id(cell), shown_by(literal_eval(custom(marker)[_PART])[1])
    is_alone = bool(tile_map.counts[tile_map.legend[tile.glyph]] == 1)
    title = marker_name(tile, id, is_alone)
    # A name such as `coin_2` counts as the artist's, so that engines go on finding it.
    details: Details = {"cell": cell, "glyph": tile.glyph, "is_alone": is_alone, "is_away": False, "pitch": size}
    details |= {"name": title, "title": title, "recipe": recipe_of(model, census)}
    holding = Holding(marker, Holding.of(model).made if isinstance(model, Object) else PLAIN_OBJECT, details=details)
    note_model(holding, model, fingerprints.of_data(model) if isinstance(model, Object) else "")
    return {MARKER + id: holding}


def _tinted(base: Material, finish: Finish) -> Material | None:
    if finish == Finish():
        return base
    tag = f"{finish.overlay} {zlib.crc32(repr(finish).encode()):08x}".strip()
    material = bpy.data.materials.get((f"{base.name[:40]} {tag}", base.library.filepath if base.library else None))
    return material if material and _DERIVED in custom(material) else None


def _base_materials(kit: Collection) -> dict[str, Material]:
    stored = custom(kit)[KIT]
    if "materials" in stored:
        return {name: material for name, material in stored["materials"].items() if material}
    return {
        key.removeprefix(MATERIAL): each["block"]
        for key, each in stored["held"].items()
        if key.startswith(MATERIAL) and each["block"]
    }


def _finishes(tile_map: TileMap, kits: dict[str, Collection]) -> Holdings:
    """Format 1 kept no fingerprint of a tinted material, so it is compared with its original."""
    held = {}
    for style, finish in {tile.look for tile in tile_map.tiles if tile.style in kits and tile.look.finish != Finish()}:
        named = _base_materials(kits[style])
        shown = {
            m for each in kits[style].all_objects if each.type == "MESH" for m in meshes.shown_materials(each) if m
        }
        for base in sorted({*named.values(), *shown}, key=lambda each: each.name, reverse=True):
            if not (material := _tinted(base, finish)):
                continue
            key = finish_key(
                fingerprints.of_material(base), finish, next((role for role in named if named[role] == base), "")
            )
            image = materials.base_image(material)
            is_plain = is_our_image(image) or not image
            is_plain &= fingerprints.of_material(material, with_color=False) == fingerprints.of_material(
                base, with_color=False
            )
            key = f"old {material.session_uid}" if key in held and is_plain else key
            image_key = f"old {image.session_uid}" if image and is_our_image(image) else ""
            held[key] = Holding(
                material, fingerprints.of_material(material) if is_plain else EDITED, details={"image": image_key}
            )
            held |= {image_key: Holding.of(image)} if image and image_key else {}
    return held


def _floor_materials(tile_map: TileMap, kits: dict[str, Collection], floor: Holding | None) -> dict[str, Material]:
    if not floor:
        return {}
    laid = custom(floor.block.data).get(_LAID, {})
    swaps = {laid[str(n)]: now for n, now in enumerate(floor.materials) if now and laid.get(str(n)) not in (None, now)}
    found = {}
    for index, tile in enumerate(tile_map.tiles):
        base = _base_materials(kits[tile.style]).get(FLOOR) if tile.kind == "floor" and tile.style in kits else None
        if base and (ours := _tinted(base, tile.look.finish)) in swaps:
            found[tile_key(tile_map, index)] = swaps[ours]
    return found


def _source(old: Document, tile_map: TileMap) -> tuple[dict[str, Any], str]:
    """What the level follows, and the folder that the .blend was in when its paths were stored."""
    source = {name: value for name, value in old.get("source", {}).items() if name not in ("map", "absolute")}
    if not source:
        return {}, ""
    home = ""
    if "path" in source:
        relative, source["path"] = source["path"], old["source"]["absolute"]
        if relative.startswith("//"):
            steps = PurePath(relative[2:].replace("\\", "/")).parts
            ups = steps.count("..")
            with suppress(IndexError):
                home = str(Path(source["path"]).parents[len(steps) - ups - 1].joinpath(*["_"] * ups))
    return source | {"shift": (0, 0)}, home or blend_folder()


def finish_level(root: Object, held: Holdings, kits: list[Collection]) -> None:
    """The one step that changes more than the root."""
    for key, holding in held.items():
        if key.startswith(MODEL) and holding.mesh == EDITED:
            _move_into_kit(holding.block.data, kits)
        glyph = {"glyph": holding.details["glyph"]} if key.startswith(MARKER) else {}
        custom(holding.block)[OWNER] = {"root": root, "key": key, **glyph}
        for name in (_PART, _PLACED, "wallslice_put"):
            custom(holding.block).pop(name, None)
    if FLOOR in held:
        custom(held[FLOOR].block.data).pop(_LAID, None)


def _move_into_kit(mesh: Mesh, kits: list[Collection]) -> None:
    """Fittings were not part of a kit. One that the artist has edited becomes its kit's own."""
    slot, *_, rise = custom(mesh)[_DERIVED].split()
    for kit in kits if slot in FIRST_FITTINGS else ():
        is_taken = any(custom(each).get(SLOT) == slot for each in kit.objects)
        if not is_taken and _base_materials(kit).get(slot) in mesh.materials.values():
            piece = new_object(f"{kit.name.removesuffix(' kit')} {slot}", mesh, kit)
            put(custom(piece), {SLOT: slot, MADE_FOR: json.dumps({"size": 1.0, "height": float(rise)})})
            piece.location.y = -2 * json.loads(custom(kit)[KIT]["style"])["size"]
