"""A level in a .blend: an empty that stores the map, and holds the objects that are built from it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import bpy
from bpy.types import Material, Mesh, Object, Scene

from ...assembly.sectors import WHOLE, fitting_side
from ...core.formats import Format
from ...core.settings import names_file
from ...maps.tile import Finish, Tile
from ...maps.tilemap import Cell, Region, TileMap
from ...tiling.plan import Rules
from .. import fingerprints
from ..access import Properties, current_scene, custom, mesh_in, put, unit_of
from ..kits.kit import Kit
from ..names import CARRIER, KIT, LEVEL
from ..ownership import OWNER, Census, Holdings
from ..scratch import free_name, new_object
from ..stored import blend_folder, is_linked, is_readable, read_document, writable_document
from . import building, level_upgrades
from .blueprint import Blueprint, kits_for
from .carrying import Porter
from .finishes import refuse_too_many_finishes
from .map_storage import map_fingerprint, parse_tiles, read_stored_map, stored_map
from .marker_edits import MarkerEdits, marker_edits
from .marker_objects import Shown, recipe_of, shown_by
from .markers import refuse_too_many_turned
from .part_storage import read_parts, stored_part, stored_parts
from .parts import Parts, root_of
from .scopes import Scope

LEVEL_FORMAT = Format((level_upgrades.level_from_1,))
KEPT_MEASURES = ("size", "height", "slice", "round")  # when a level changes its style


@dataclass(frozen=True)
class Level:
    root: Object

    @classmethod
    def all(cls, scene: Scene | None = None) -> list[Self]:
        """Those that can be changed, and of which the root or some part still stands in a scene."""
        found: dict[Object, None] = {}
        for each in scene.objects if scene else bpy.data.objects:
            root = each if LEVEL in custom(each) else root_of(each)
            if root and root not in found and (scene or each.users_collection) and cls.holding(each):
                found[root] = None
        return [cls(root) for root in found if not is_linked(root) and is_readable(root, LEVEL, LEVEL_FORMAT)]

    @classmethod
    def holding(cls, candidate: Object | None) -> Self | None:
        """The level that an object is the root or a part of."""
        if not candidate or LEVEL in custom(candidate):
            return cls(candidate) if candidate else None
        root = root_of(candidate)
        if not root or LEVEL not in custom(root):
            return None
        entry = stored_part(custom(root)[LEVEL], custom(candidate)[OWNER]["key"])
        return cls(root) if entry and entry["block"] == candidate else None

    @classmethod
    def create(cls, blueprint: Blueprint, scene: Scene, sector_side: int | None = None) -> Self:
        """Without a `sector_side`, it is divided as suits its size."""
        refuse_too_many_finishes(blueprint.map)
        refuse_too_many_turned(blueprint.assembly.markers)  # and a bad legend, before anything is made
        collection = bpy.data.collections.new(free_name(bpy.data.collections, blueprint.name))
        scene.collection.children.link(collection)
        root = new_object(blueprint.name, None, collection)
        root.empty_display_type = "ARROWS"
        empty: dict[str, Any] = {name: {} for name in ("parts", "finishes", "floor_materials")}
        as_found = {"unpainted": map_fingerprint(blueprint.map), "home": blend_folder(), "unit": unit_of(scene)}
        custom(root)[LEVEL] = LEVEL_FORMAT.stamped(empty | as_found)
        level = cls(root)
        side = fitting_side(blueprint.assembly) if sector_side is None else sector_side
        building.bring_about(level, Scope(blueprint, blueprint, side))
        return level

    @property
    def data(self) -> Mapping[str, Any]:
        return read_document(self.root, LEVEL, LEVEL_FORMAT)

    def writable(self) -> Properties:
        is_old = custom(self.root)[LEVEL].get("format") != LEVEL_FORMAT.version
        data = writable_document(self.root, LEVEL, LEVEL_FORMAT)
        if is_old:
            level_upgrades.finish_level(self.root, self.held, [kit.collection for kit in self.kits.values()])
            data["unit"] = self.unit
            for kit in self.kits.values():
                kit.convert_from_scene_units(self.unit)
        return data

    @property
    def name(self) -> str:
        return self.root.name

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return parse_tiles(self.data["tiles"])

    @property
    def built_map(self) -> TileMap:
        """As it was last built. It is quicker to get than `map`."""
        return read_stored_map(self.data)

    @property
    def map(self) -> TileMap:
        """With the markers that the artist has deleted or duplicated since it was built."""
        has_markers = any(tile.kind == "marker" for tile in self.tiles)
        return self.marker_edits(read_parts(self.data, [WHOLE]), Census()).map if has_markers else self.built_map

    def marker_edits(self, held: Holdings, census: Census) -> MarkerEdits:
        return marker_edits(self.built_map, self.root, held, census, self.stored_cells("marker_cells"), self.pitch)

    def stored_cells(self, name: str) -> list[Cell]:
        return [(col, row) for col, row in json.loads(self.data.get(name, "[]"))]

    @property
    def is_painted(self) -> bool:
        """Whether the map has changed since it was read or saved."""
        return self.differs_from_source(self.map)

    def differs_from_source(self, tile_map: TileMap) -> bool:
        return bool(self.data["unpainted"] != map_fingerprint(tile_map))

    @property
    def region(self) -> Region:
        (height, width), (col, row) = self.data["shape"], self.data["origin"]
        return Region(col, row, width, height)

    @property
    def pitch(self) -> float:
        """The size of a tile in the scene's units."""
        return float(self.data["pitch"])

    @property
    def rules(self) -> Rules:
        return Rules(**json.loads(self.data["rules"]))

    @property
    def held(self) -> Holdings:
        return read_parts(self.data)

    @property
    def sector_side(self) -> int:
        """In cells; 0 if it is not divided."""
        return int(self.data.get("sector_side", 0))

    @property
    def kits(self) -> dict[str, Kit]:
        """By the style that a tile names; "" is the level's own. One that it no longer shows is remembered."""
        stored = ((entry["style"], entry.get("kit")) for entry in self.data.get("kits", ()))
        return {style: Kit(collection) for style, collection in stored if collection and KIT in custom(collection)}

    @property
    def scene(self) -> Scene | None:
        scenes = [current_scene(), *bpy.data.scenes]
        return next((each for each in scenes if each and each.objects.get(self.root.name) == self.root), None)

    @property
    def unit(self) -> float:
        """Metres in one unit of its scene. A linked level stays as its own file has built it."""
        scene = self.scene
        return unit_of(scene) if scene and not is_linked(self.root) else float(self.data["unit"])

    @property
    def floor_materials(self) -> dict[str, Material]:
        """The artist's own, by tile and sector."""
        return {key: material for key, material in self.data["floor_materials"].items() if material}

    @property
    def set_aside(self) -> list[str]:
        """The names of the artist's work that the level could no longer show, until they have taken note."""
        return json.loads(self.data.get("set_aside", "[]"))

    def models(self, tiles: Iterable[Tile]) -> dict[str, Shown]:
        """What the `object` of each marker names. Once found, it is known whatever it is renamed to."""
        known = {entry["name"]: entry["model"] for entry in self.data.get("models", ())}
        names = {tile.object for tile in tiles if tile.kind == "marker" and tile.object}
        return {name: model for name in sorted(names) if (model := known.get(name) or shown_by(name))}

    def blueprint(self, tile_map: TileMap | None = None, kits: Mapping[str, Kit] = {}) -> Blueprint:
        """The level as it stands, or as it would with another map or other kits."""
        if not is_linked(self.root):
            self.writable()  # an upgrade may add to the kits
        tile_map, known = tile_map or self.map, self.kits
        if tile_map.style not in ("", self.data["style"]) and "" in known and "" not in kits:
            known[""] = Kit.of_style(tile_map.style, kept_measures(known[""]))
        return Blueprint(self.name, tile_map, kits_for(tile_map, known | dict(kits)), self.rules)

    def build(
        self,
        blueprint: Blueprint,
        is_retyped: bool = False,
        kept: Cell | None = None,
        errand: Callable[[Porter], None] | None = None,
    ) -> list[str]:
        """Stores and shows it, and returns what had to be set aside. If the rules refuse it, nothing changes.

        `is_retyped` says that the map was read again, so that markers may have moved in it. `kept` is the cell of a
        prop that becomes a marker. `errand` takes objects to their cells in the new map.
        """
        self.writable()
        refuse_too_many_finishes(blueprint.map, self.built_map)
        return building.bring_about(self, building.scope_of_all(self, blueprint), is_retyped, kept, errand)

    def edit(self, blueprint: Blueprint) -> list[str]:
        """As `build`, but of a large level it visits only the sectors round the cells that differ."""
        scope = building.scope_of_edit(self, blueprint)
        return building.bring_about(self, scope) if scope else self.build(blueprint)

    def ingredients(self, blueprint: Blueprint, census: Census | None = None) -> str:
        """A fingerprint of all that the level's objects were copied from, and so do not follow by themselves."""
        is_finished = any(tile.look.finish != Finish() for tile in blueprint.map.tiles)
        pieces = [each for kit in blueprint.pieces.values() for variants in kit.values() for each in variants]
        materials = list(dict.fromkeys(material for piece in pieces for material in piece.materials if material))
        numbers: dict[Material | None, object] = {
            material: (n, fingerprints.unnumbered(material.name)) for n, material in enumerate(materials)
        }
        models = self.models(blueprint.map.tiles).values()
        census = census or (Census() if models else None)
        return fingerprints.of_values(
            self.unit,
            [(each.mesh, each.shaping, each.weight, list(map(numbers.get, each.materials))) for each in pieces],
            [fingerprints.of_material(material) for material in materials] if is_finished else (),
            [recipe_of(model, census) for model in models] if census else [],
        )

    def is_made_real(self) -> bool:
        """Whether Make Instances Real has switched its own walls off. Only an edit or Rebuild shows them again."""
        carriers = (each["block"] for key, each in stored_parts(self.data) if key.startswith(CARRIER))
        return any(each and each.instance_type == "NONE" for each in carriers)

    def is_stale(self) -> bool:
        """Whether a kit, a marker's model or the scene's unit has changed since it was built, or it is a fresh copy."""
        first = next((entry for _, entry in stored_parts(self.data)), None)
        if first and first["block"] and root_of(first["block"]) not in (self.root, None):
            return True
        kits = self.kits
        if any(not kit.collection.use_fake_user for kit in kits.values()):
            return True
        tile_map = self.built_map
        if "built_from" not in self.data or not kits.keys() >= set(tile_map.styles):
            return False  # it has just been upgraded, or a kit has been deleted: the next edit sees to both
        blueprint = Blueprint(self.name, tile_map, {style: kits[style] for style in tile_map.styles}, self.rules)
        return self.data["built_from"] != self.ingredients(blueprint)

    def rebuild(self) -> list[str]:
        return self.build(self.blueprint())

    def change_paths(self, change: Callable[[str], str]) -> None:
        data = self.writable()
        kits = [
            {"style": change(style) if names_file(style) else style, "kit": kit.collection}
            for style, kit in self.kits.items()
        ]
        put(data, stored_map(self.built_map.with_paths(change)) | {"kits": kits})

    def point_to_props(self, census: Census | None) -> None:
        """Only in a saved file, so that Append brings them. In the open one, deleted props would linger."""
        data = self.writable()
        data.pop("props", None)
        if census:
            props = [each for each in census.descendants(self.root) if each in census.placed and not root_of(each)]
            data["props"] = {str(number): each for number, each in enumerate(props)}

    def parts(self, new_kits: Iterable[Kit] = (), sectors: Sequence[str] | None = None) -> Parts:
        return Parts(self.root, read_parts(self.data, sectors), _meshes_of([*self.kits.values(), *new_kits]))


def set_aside_notes(names: Iterable[str]) -> list[str]:
    return [f'the level can no longer show your changes to "{name}", so that is kept, out of sight' for name in names]


def kept_measures(kit: Kit | None) -> dict[str, Any]:
    return {name: value for name, value in kit.measures().items() if name in KEPT_MEASURES} if kit else {}


def _meshes_of(kits: Iterable[Kit]) -> set[Mesh]:
    return {mesh_in(each) for kit in set(kits) for each in kit.collection.all_objects if each.type == "MESH"}
