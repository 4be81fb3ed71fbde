"""A kit: a collection of meshes for the slots, with the style that they were made from.

A collection that we make is in no scene, so it is never rendered or exported with a level. The kit holds
what we generated; any other mesh in it is the artist's, and so is one of ours once they have reshaped it.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

import bpy
import numpy as np
from bpy.types import Collection, Material, Object, Scene

from ...core.formats import Format
from ...core.settings import names_file
from ...geometry.nine_slice import Mapped
from ...kits.extras import EXTRAS
from ...kits.materials import material_specs
from ...kits.slot import Slot
from ...kits.slots import slots_of
from ...kits.walls import TOP, wall_slots
from ...styles.materials import MaterialSpec
from ...styles.ramps import RAMP
from ...styles.style import Family, Profile, Style, load_style, style_name
from .. import fingerprints, materials, meshes
from ..access import Properties, custom, marked, mesh_in, put
from ..names import KIT, MADE_FOR, PANEL, PIECE, RANK, SLOT, SOURCES, SPARE, VARIANT
from ..ownership import Holdings, read_holdings, stored_holdings
from ..scratch import free_name
from ..stored import blend_folder, is_linked, is_readable, read_document, writable_document
from . import kit_materials, kit_upgrades, originals
from .kit_labels import made_for, profile_text, slot_of, stretch_of, weight_of
from .kit_materials import MATERIAL
from .kit_pieces import SHELF_SPACING, PieceKeeper

KIT_FORMAT = Format((kit_upgrades.kit_from_1,))
_SPARE_EXTRAS = 48


@lru_cache(64)
def _parse_style(text: str) -> Style:
    return Style(**json.loads(text))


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
    mapped: Mapped  # if it is generated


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
        custom(collection)[KIT] = KIT_FORMAT.stamped(usual | facts | {"base": profile_text(base)})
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

    def sources(self, role: str) -> list[Object]:
        """The artist's meshes that its pieces are made from."""
        found = (each for each in self.collection.all_objects if slot_of(each) == role)
        return sorted(found, key=lambda each: (custom(each).get(RANK, 0), each.name))

    @property
    def extras(self) -> tuple[str, ...]:
        """The slots that it has because a level has needed them, with the latest last."""
        return tuple(json.loads(self.data.get("extras", "[]")))

    @property
    def slots(self) -> dict[str, Slot]:
        return slots_of(self.family, self.extras)

    @property
    def specs(self) -> dict[str, MaterialSpec]:
        return material_specs(self.style, self.extras)

    def require(self, needed: Sequence[str]) -> None:
        """Slots that no level has asked for lately are let go, or dragging a height would fill the kit."""
        if is_linked(self.collection) or set(needed) <= set(self.extras):
            return
        others = [name for name in self.extras if name not in needed]
        self.writable()["extras"] = json.dumps([*others[-_SPARE_EXTRAS:], *needed])
        self.set_style(self.style)

    def first_source(self) -> Object | None:
        """The wall or block that its height came from."""
        return next(iter(self.sources(PANEL if self.style.is_modelled else "solid")), None)

    @property
    def family(self) -> Family:
        return self.style.kit_family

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
    def taken(self) -> list[str]:
        """The same as notes, with what became of each other mesh or file that was offered."""
        return json.loads(self.data.get("taken", "[]"))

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
        return {each for each in (*map(self.material, self.specs), *shown) if each}

    def faces(self) -> dict[Material, str]:
        """For each of the style's materials, how its UVs lie: on a ramp, a top or a side."""
        held = self.held
        named = {held[key].block: key.removeprefix(MATERIAL) for key in held if key.startswith(MATERIAL)}
        usual = {material: TOP if name == TOP else "side" for material, name in named.items()}
        return usual | {material: RAMP for material in named if kit_materials.face_shown(material, held) == RAMP}

    def note_images(self) -> None:
        for material in self.materials():
            materials.note_images(material.node_tree)

    def objects(self) -> dict[str, list[Object]]:
        """The variants of each slot. A mesh with no label of ours counts if its name says which wall it is."""
        found: dict[str, list[Object]] = {name: [] for name in self.slots}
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
        profile, slots = profile_text(style), self.slots

        def piece(each: Object, slot: Slot) -> Piece:
            holding, mesh, shaping = held.get(each), fingerprints.of_mesh(mesh_in(each)), fingerprints.of_shaping(each)
            is_ours = bool(holding and holding.mesh == mesh and not each.vertex_groups)
            details = holding.details if holding else {}
            is_generated = is_ours and details.get("shows") == profile and not each.modifiers
            mapped = Mapped(*map(bool, details.get("mapped", ())))
            stretch, shown = stretch_of(each, style, slot.is_upright), meshes.shown_materials(each)
            return Piece(each, mesh, shaping, shown, stretch, weight_of(each), is_ours, is_generated, mapped)

        return {name: [piece(each, slots[name]) for each in variants] for name, variants in self.objects().items()}

    def waiting(self) -> list[Object]:
        """The artist's meshes that are out of use because the kit is of the other kind now."""
        slots = (SPARE, *SOURCES, *EXTRAS, *self.slots)
        return [each for each in self.collection.objects if custom(each).get(SLOT, SPARE) not in slots]

    def set_style(self, style: Style) -> None:
        data, held = self.writable(), self.held
        before = self.style if "style" in data else None
        try:
            specs, earlier = material_specs(style, self.extras), material_specs(before) if before else {}
            kit_materials.paint(self.collection, self.name, held, specs, earlier)
            for each in self._members() if before else ():
                if MADE_FOR not in custom(each):
                    custom(each)[MADE_FOR] = data["style"]
            data["style"] = json.dumps(asdict(style))
            PieceKeeper(self, held).keep_up()
        finally:
            put(data, {"held": stored_holdings(held)})

    def repair(self) -> None:
        """Makes again whatever has been deleted, has changed on disk, or missed a change by being in Edit Mode."""
        if is_linked(self.collection):
            return
        self.follow_originals()
        style, held = self.style, self.held
        is_stale = not PieceKeeper(self, held).is_current()
        is_whole = all(MATERIAL + name in held for name in self.specs)
        if is_stale or not is_whole or kit_materials.has_new_images(held, style):
            self.set_style(style)

    def follow_originals(self) -> None:
        if style := originals.catch_up(self):
            self.set_style(style)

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

    def change_paths(self, change: Callable[[str], str]) -> None:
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
            [*self._members(), *(each for role in SOURCES for each in self.sources(role))],
        )
        own = [each for each in members if each not in held or held[each].is_touched()]
        put(self.writable(), {"is_carved": False, "variants": "{}"})
        self.retire(members, replace(self.style, detail=self.base.detail) if self.sources(PANEL) else self.style)
        return [each.name for each in own]

    def assign(self, source: Object, slot: str, as_variant: bool, unit: float) -> Object:
        """Puts a linked copy of `source` in a slot, in place of what is there or beside it."""
        style, present = self.style, self.objects().get(slot) or self.sources(slot)
        copy = source.copy()
        copy.name, copy.parent = free_name(bpy.data.objects, f"{self.name} {slot} {source.name}"), None
        put(
            custom(copy), {SLOT: slot, VARIANT: source.name, MADE_FOR: made_for(style.size / unit, style.height / unit)}
        )
        copy.location = present[0].location if present else (0, 0, 0)
        self.collection.objects.link(copy)
        if as_variant:
            self._move_back(copy)
            self.repair()
        else:
            self.retire(present, style)
        return copy

    def retire(self, pieces: list[Object], style: Style) -> None:
        """Takes them out of use. Those with work in them stay as spares."""
        ours = {each.block for each in self.held.values() if isinstance(each.block, Object) and not each.is_touched()}
        for each in pieces:
            custom(each)[SLOT] = SPARE
            if each not in ours and self.data["is_shelved"]:
                each.name = free_name(bpy.data.objects, f"{each.name[:46]} (spare)")
                self._move_back(each)
        self.set_style(style)

    def _move_back(self, piece: Object) -> None:
        """To a free place on the shelf, behind the pieces."""
        piece.location.y = max(each.location.y for each in self.collection.objects) + SHELF_SPACING * self.style.size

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


def new_collection(name: str) -> Collection:
    taken = {each.name.removesuffix(" kit") for each in bpy.data.collections if each.name.endswith(" kit")}
    return bpy.data.collections.new(f"{free_name(taken, name[:40])} kit")


def chosen_kit(scene: Scene) -> Kit | None:
    """The kit that the artist last built or picked for this scene's new levels."""
    collection = custom(scene).get(KIT)
    return Kit(collection) if collection and KIT in custom(collection) else None


def kit_for_new_levels(scene: Scene) -> Kit | None:
    """The chosen one, unless it is linked or from a later WallSlice."""
    chosen = chosen_kit(scene)
    return chosen if chosen in Kit.all() else None


def choose_kit(scene: Scene, kit: Kit) -> None:
    custom(scene)[KIT] = kit.collection
