"""A kit: a collection of meshes for the slots, with the style that they were made from.

A collection that we make is in no scene, so it is never rendered or exported with a level. The kit holds
what we generated; any other mesh in it is the artist's, and so is one of ours once they have reshaped it.
"""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self, cast

import bpy
import numpy as np
from bpy.types import Collection, Material, Object, Scene

from ..core.formats import Format
from ..core.settings import names_file
from ..kits.slot import Slot
from ..kits.slots import material_specs, slots_of
from ..kits.walls import TOP, wall_slots
from ..styles.style import Family, Profile, Style, load_style, style_name
from ..tiling.shapes import piece_set
from . import fingerprints, kit_materials, kit_upgrades, materials, meshes
from .access import Properties, custom, marked, mesh_in, put
from .kit_materials import MATERIAL
from .names import KIT, MADE_FOR, PANEL, PIECE, SLOT, SPARE, WEIGHT
from .ownership import Holding, Holdings, discard, read_holdings, stored_holdings
from .scratch import free_name, new_object
from .shapers import Carver, Generator, PanelShaper, Shaper
from .stored import blend_folder, is_linked, is_readable, read_document, writable_document

KIT_FORMAT = Format((kit_upgrades.kit_from_1,))
_SHELF_SPACING = 1.6  # tiles
_SHELF_WIDTH = 4


@lru_cache(64)
def _parse_style(text: str) -> Style:
    return Style(**json.loads(text))


def _profile_text(profile: Profile) -> str:
    return json.dumps(Profile.own(vars(profile)))


class Piece(NamedTuple):
    """One variant of a slot, as it is at this moment."""

    object: Object
    mesh: str  # fingerprints
    shaping: str
    materials: list[Material | None]
    stretch: np.ndarray  # from its own units to tiles
    weight: float
    is_ours: bool  # so settings still change it
    is_generated: bool  # and it shows exactly the profile


@dataclass(frozen=True)
class Kit:
    collection: Collection

    @classmethod
    def all(cls) -> list[Self]:
        """Those that can be changed."""
        return [
            cls(each)
            for each in marked("collections", KIT)
            if is_readable(each, KIT, KIT_FORMAT) and not is_linked(each)
        ]

    @classmethod
    def create(cls, name: str, style: Style, base: Profile, source: str = "") -> Self:
        """`source` is the style's name or file, by which legends find this kit again."""
        return cls.adopt(new_collection(name), style, base, source=source, is_shelved=True)

    @classmethod
    def adopt(cls, collection: Collection, style: Style, base: Profile, **facts: Any) -> Self:
        """Makes a kit of a collection, and adds what it lacks. `base` is the profile that nobody has set."""
        usual = {"source": "", "is_carved": False, "is_shelved": False, "held": {}, "home": blend_folder()}
        custom(collection)[KIT] = KIT_FORMAT.stamped(usual | facts | {"base": _profile_text(base)})
        collection.use_fake_user = True  # the work in it must outlast its levels
        kit = cls(collection)
        kit.set_style(style)
        return kit

    @classmethod
    def of_style(cls, source: str, measures: Mapping[str, Any], is_exact: bool = False) -> Self:
        """The file's kit for a style, made if none has these measures. If `is_exact`, it has no others set."""
        for kit in (kit for kit in cls.all() if kit.source == source):
            wanted = Profile.own(vars(kit.base)) | dict(measures) if is_exact else measures
            if all(getattr(kit.style, name) == value for name, value in wanted.items()):
                return kit
        base = load_style(source)
        return cls.create(style_name(source), replace(base, **measures), base, source)

    @property
    def data(self) -> Mapping[str, Any]:
        return read_document(self.collection, KIT, KIT_FORMAT)

    def writable(self) -> Properties:
        return writable_document(self.collection, KIT, KIT_FORMAT)

    @property
    def name(self) -> str:
        return self.collection.name.removesuffix(" kit")

    @property
    def style(self) -> Style:
        return _parse_style(self.data["style"])

    @property
    def panel(self) -> Object | None:
        """The straight wall that its walls are bent from."""
        members = self.collection.objects if self.data["is_carved"] else ()
        return next((each for each in members if slot_of(each) == PANEL), None)

    @property
    def family(self) -> Family:
        return "panelled" if self.panel else self.style.family

    @property
    def base(self) -> Profile:
        return _parse_style(self.data["base"])

    @property
    def source(self) -> str:
        return str(self.data["source"])

    @property
    def taken_for(self) -> str:
        """What the artist's mesh was taken for, if the kit was made from one in this file."""
        return str(self.data.get("taken_for", ""))

    @property
    def held(self) -> Holdings:
        return read_holdings(self.data["held"])

    def measures(self) -> dict[str, Any]:
        """The settings of shape that someone has set."""
        style, base = self.style, self.base
        return {name: getattr(style, name) for name in Profile.specs() if getattr(style, name) != getattr(base, name)}

    def material(self, name: str) -> Material | None:
        """One of those that the style makes."""
        entry = self.data["held"].get(MATERIAL + name)
        return entry["block"] if entry else None

    def materials(self) -> set[Material]:
        shown = (material for each in self._members() for material in meshes.shown_materials(each))
        return {each for each in (*map(self.material, material_specs(self.style)), *shown) if each}

    def note_images(self) -> None:
        for material in self.materials():
            materials.note_images(material.node_tree)

    def objects(self) -> dict[str, list[Object]]:
        """The variants of each slot. A mesh with no label of ours counts if its name says which wall it is."""
        found: dict[str, list[Object]] = {name: [] for name in slots_of(self.family)}
        for each in sorted(self.collection.all_objects, key=lambda each: each.name):
            if (name := slot_of(each)) in found:
                found[name].append(each)
        return found

    def pieces(self) -> dict[str, list[Object]]:
        """The variants of each piece of wall."""
        objects = self.objects()
        return {slot.name: objects[slot.name] for slot in wall_slots(self.family)}

    def _members(self) -> list[Object]:
        return [each for variants in self.objects().values() for each in variants]

    def survey(self) -> dict[str, list[Piece]]:
        style, held = self.style, {each.block: each for each in self.held.values()}
        profile = _profile_text(style)

        def piece(each: Object) -> Piece:
            holding, mesh, shaping = held.get(each), fingerprints.of_mesh(mesh_in(each)), fingerprints.of_shaping(each)
            is_ours = bool(holding and holding.mesh == mesh and not each.vertex_groups)
            is_generated = bool(holding and is_ours and holding.details.get("shows") == profile and not each.modifiers)
            size, height = self._made_for(each)
            stretch = np.array([1 / size, 1 / size, style.rise / height])
            return Piece(
                each, mesh, shaping, meshes.shown_materials(each), stretch, weight_of(each), is_ours, is_generated
            )

        return {slot: list(map(piece, variants)) for slot, variants in self.objects().items()}

    def _made_for(self, piece: Object) -> tuple[float, float]:
        """The size and height that its mesh fits. An artist's mesh is stretched from those, and never changed."""
        made = json.loads(custom(piece).get(MADE_FOR) or self.data["style"])
        return made["size"], made["height"]

    def waiting(self) -> list[Object]:
        """The artist's meshes that are out of use because the kit is of the other kind now."""
        slots = (SPARE, PANEL, *slots_of(self.family))
        return [each for each in self.collection.objects if custom(each).get(SLOT, SPARE) not in slots]

    def set_style(self, style: Style) -> None:
        data, held = self.writable(), self.held
        before = self.style if "style" in data else None
        try:
            kit_materials.paint(self.collection, self.name, held, style, before)
            for each in self._members() if before else ():
                if MADE_FOR not in custom(each):
                    custom(each)[MADE_FOR] = data["style"]
            data["style"] = json.dumps(asdict(style))
            self._shape(held, self._clear_out(held))
        finally:
            put(data, {"held": stored_holdings(held)})

    def repair(self) -> None:
        """Makes again whatever has been deleted, has changed on disk, or missed a change by being in Edit Mode."""
        if is_linked(self.collection):
            return
        style, held, profile = self.style, self.held, self._recipe()
        pieces = [
            each for key, each in held.items() if key.startswith(PIECE) and slot_of(each.block) in slots_of(self.family)
        ]
        is_stale = any(each.details.get("profile") != profile and not each.is_reshaped() for each in pieces)
        is_whole = all(self.objects().values()) and all(MATERIAL + name in held for name in material_specs(style))
        if is_stale or not is_whole or kit_materials.has_new_images(held, style):
            self.set_style(style)

    def _recipe(self) -> str:
        """What the pieces that follow the settings are made from."""
        source, profile = self._source_mesh(), _profile_text(self.style)
        if not source:
            return profile
        shown = [each and each.name_full for each in meshes.shown_materials(source)]
        mesh, shaping = fingerprints.of_mesh(mesh_in(source)), fingerprints.of_shaping(source)
        return profile + fingerprints.of_values(mesh, shaping, shown)

    def has_new_images(self) -> bool:
        return not is_linked(self.collection) and kit_materials.has_new_images(self.held, self.style)

    def take_stock(self) -> None:
        """Notes what the sidebar says about the kit, which would be too much to work out while drawing."""
        held, survey = self.held, self.survey()
        self.writable()["stock"] = {
            "own_meshes": sum(not piece.is_ours for variants in survey.values() for piece in variants),
            "has_own_textures": any(kit_materials.is_painted_by_hand(each, held) for each in self.materials()),
            "is_waiting": bool(self.waiting()),
        }

    def with_paths(self, change: Callable[[str], str]) -> None:
        source = change(self.source) if names_file(self.source) else self.source
        put(self.writable(), {"style": json.dumps(asdict(self.style.with_paths(change))), "source": source})

    def convert_from_scene_units(self, unit: float) -> None:
        """Format 1 took a scene's units for metres. The walls keep the size that they have there."""
        if is_linked(self.collection) or not self.writable().pop("is_in_scene_units", False) or unit == 1:
            return
        (least, most), style = Profile.specs()["size"].limits or (0, 0), self.style
        size, height = (float(np.clip(round(length * unit, 6), least, most)) for length in (style.size, style.height))
        self.set_style(replace(style, size=size, height=height))

    def put_on_shelf(self) -> None:
        """Appending a level also puts its kits on display in the scene, and lets them go when the level does."""
        if self.collection.use_fake_user:
            return
        self.collection.use_fake_user = True
        holders = [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]
        for holder in holders if self.data["is_shelved"] else ():
            if self.collection in holder.children.values():
                holder.children.unlink(self.collection)

    def reset(self) -> list[str]:
        """Goes back to generated meshes. The artist's stay in the collection as spares, whose names are returned."""
        held, members = (
            {each.block: each for each in self.held.values()},
            [*self._members(), *filter(None, [self.panel])],
        )
        own = [each for each in members if each not in held or held[each].is_touched()]
        self.writable()["is_carved"] = False
        self._retire(members)
        return [each.name for each in own]

    def assign(self, source: Object, slot: str, as_variant: bool, unit: float) -> Object:
        """Puts a linked copy of `source` in a slot, in place of what is there or beside it."""
        style, present = self.style, self.objects()[slot]
        copy = source.copy()
        copy.name, copy.parent = free_name(bpy.data.objects, f"{self.name} {slot} {source.name}"), None
        put(custom(copy), {SLOT: slot, MADE_FOR: made_for(style.size / unit, style.height / unit)})
        copy.location = present[0].location if present else (0, 0, 0)
        self.collection.objects.link(copy)
        if as_variant:
            self._move_back(copy)
        else:
            self._retire(present)
        return copy

    def _retire(self, pieces: list[Object]) -> None:
        ours = {each.block for each in self.held.values() if isinstance(each.block, Object) and not each.is_touched()}
        for each in pieces:
            custom(each)[SLOT] = SPARE
            if each not in ours and self.data["is_shelved"]:
                each.name = free_name(bpy.data.objects, f"{each.name[:46]} (spare)")
                self._move_back(each)
        self.set_style(self.style)

    def _move_back(self, piece: Object) -> None:
        """To a free place on the shelf, behind the pieces."""
        piece.location.y = max(each.location.y for each in self.collection.objects) + _SHELF_SPACING * self.style.size

    def _clear_out(self, held: Holdings) -> list[Material | None] | None:
        """Lets go of the pieces that are no longer in a slot. Those with work in them stay in the collection.

        Returns the materials that the walls among them shared, for the walls that take their place.
        """
        in_use, members = set(self._members()), set(self.collection.all_objects)
        unused = {key: each for key, each in held.items() if key.startswith(PIECE) and each.block not in in_use}
        walls = [list(each.block.data.materials) for each in unused.values() if slot_of(each.block) != SPARE]
        spent = [
            key
            for key, each in unused.items()
            if not each.block.users_collection
            or (each.block.users_collection == (self.collection,) and not each.is_touched())
        ]
        discard([held.pop(key) for key in spent], self.collection)
        for key in [
            key
            for key, each in unused.items()
            if key in held and (each.block not in members or slot_of(each.block) == SPARE)
        ]:
            del held[key]
        is_shared = (
            len(walls) > 1
            and all(each == walls[0] for each in walls)
            and len(walls[0]) == len(wall_slots("sliced")[0].materials)
        )
        return walls[0] if is_shared else None

    def _shape(self, held: Holdings, wall_materials: list[Material | None] | None) -> None:
        found, members, recipe = self.objects(), self._members(), self._recipe()
        walls = {slot.name for slot in wall_slots(self.family)}
        generator, wall_shaper = Generator(self.style), self._wall_shaper(held)
        for position, slot in enumerate(slots_of(self.family).values()):
            is_wall, key = slot.name in walls, PIECE + slot.name
            if not found[slot.name]:
                held[key] = self._new_piece(slot, position, held, wall_materials if is_wall else None)
            holding, shaper = held.get(key), wall_shaper if is_wall else generator
            if not holding or holding.details.get("profile") == recipe or holding.is_reshaped():
                continue
            self._unshare(holding)
            shaper.shape(holding, slot)
            holding.details = {"profile": recipe} | (
                {"shows": _profile_text(self.style)} if shaper == generator else {}
            )
            for each in (each for each in [holding.block, *members] if each.data == holding.block.data):
                custom(each)[MADE_FOR] = made_for(shaper.profile.size, shaper.profile.height)

    def _wall_shaper(self, held: Holdings) -> Shaper:
        source, style = self._source_mesh(), self.style
        if not source:
            return Generator(style)
        size, height = self._made_for(source)
        if source == self.panel:
            return PanelShaper(style, source, (size, height), held[MATERIAL + TOP].block)
        return Carver(replace(style, size=size, height=height), source)

    def _source_mesh(self) -> Object | None:
        """The artist's panel or block, if the walls are made from one."""
        if not self.data["is_carved"]:
            return None
        return self.panel or next(iter(self.objects().get("solid", ())), None)

    def _unshare(self, holding: Holding) -> None:
        """Walls that have become the artist's objects must not change with the kit."""
        mesh, find_users = mesh_in(holding.block), cast(Any, bpy.data.user_map)
        users = find_users(subset=[mesh], value_types={"OBJECT"})[mesh] if mesh.users > 1 else ()
        members = set(self.collection.all_objects)
        if any(each not in members and not (each.parent and each.parent.instance_type == "FACES") for each in users):
            name, copy = mesh.name, mesh.copy()
            mesh.name, copy.name = free_name(bpy.data.meshes, f"{name[:46]} (in use)"), name
            for each in (each for each in members if each.data == mesh):
                each.data = copy

    def _new_piece(self, slot: Slot, position: int, held: Holdings, shown: list[Material | None] | None) -> Holding:
        mesh = meshes.new_mesh(f"{self.name} {slot.name}")
        meshes.set_materials(mesh, shown or [held[MATERIAL + name].block for name in slot.materials])
        piece = new_object(mesh.name, mesh, self.collection)
        custom(piece)[SLOT] = slot.name
        row, col = divmod(position, _SHELF_WIDTH)
        piece.location = [step * _SHELF_SPACING * self.style.size for step in (col, -row, 0)]
        # A collection of the artist's may be on display.
        piece.hide_viewport = piece.hide_render = not self.data["is_shelved"]
        holding = Holding.of(piece)
        holding.materials = list(mesh.materials)
        return holding

    def is_untouched(self) -> bool:
        """Whether it is just what its style makes."""
        held = self.held
        pieces = [each for key, each in held.items() if key.startswith(PIECE)]
        is_whole = {each.block for each in pieces} == set(self.collection.all_objects)
        return is_whole and not any(each.is_touched() for each in pieces) and self.has_plain_materials()

    def has_plain_materials(self) -> bool:
        """Whether all are matte, and a colour or one of our patterns: one sample then renders them exactly."""
        held, has_files = self.held, self.style.with_paths(lambda path: "") != self.style
        return not has_files and all(
            materials.is_matte(each) and not kit_materials.is_painted_by_hand(each, held) for each in self.materials()
        )


def weight_of(piece: Object) -> float:
    return max(float(custom(piece).get(WEIGHT, 1)), 1e-6)


def made_for(size: float, height: float) -> str:
    return json.dumps({"size": size, "height": height})


def new_collection(name: str) -> Collection:
    taken = {each.name.removesuffix(" kit") for each in bpy.data.collections if each.name.endswith(" kit")}
    return bpy.data.collections.new(f"{free_name(taken, name[:40])} kit")


def chosen_kit(scene: Scene) -> Kit | None:
    """The kit that the artist last built or picked for this scene's new levels."""
    collection = custom(scene).get(KIT)
    return Kit(collection) if collection and KIT in custom(collection) else None


def choose_kit(scene: Scene, kit: Kit) -> None:
    custom(scene)[KIT] = kit.collection


def is_hull(mesh_object: Object) -> bool:
    """Whether its name marks it as collision, for Unreal or Godot."""
    return bool(re.search(r"^U(CX|BX|SP|CP)_|-(conv)?colonly$", mesh_object.name))


def slot_of(candidate: Object) -> str:
    """By our label, or else by the last word of its name that is a piece of wall."""
    if candidate.type != "MESH":
        return ""
    if SLOT in custom(candidate):
        return str(custom(candidate)[SLOT])
    if is_hull(candidate):
        return ""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", candidate.name).lower())
    return next((word for word in reversed(words) if word in dict(piece_set("sliced").pieces)), "")
