"""A kit: a collection of pieces, with the style that they were made from.

The collection is in no scene, so it is never rendered or exported with a level. What we know about it
is kept in custom properties, which need no add-on to load. Whatever an artist has touched is theirs:
only `reset` overwrites it.
"""

import json
import re
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, Self

import bpy
import numpy as np

from ..core.files import FORMAT, check_format
from ..geometry import nine_slice
from ..geometry.surface import ROLES
from ..styles.style import PRESETS, Profile, Style, load_style, style_name
from ..tiling.shapes import Piece, kit_kind
from . import materials, meshes
from .carving import carve
from .finishes import DERIVED
from .scratch import free_name, marked, new_object

KIT = "wallslice_kit"
PIECE = "wallslice_piece"
WEIGHT = "wallslice_weight"
_MADE_FOR = "wallslice_made_for"  # the profile that a piece's mesh fits
_MEASURES = ("size", "height", "slice", "round")
_SPARE = "spare"
_SHELF_SPACING = 1.6
_SHELF_WIDTH = 5


@lru_cache(64)
def _parse_style(text: str) -> Style:
    return Style(**json.loads(text))


@dataclass(frozen=True)
class Kit:
    collection: Any

    @classmethod
    def all(cls) -> list[Self]:
        return [cls(collection) for collection in marked("collections", KIT)]

    @classmethod
    def create(cls, name: str, style: Style, source: str = "") -> Self:
        """`source` is the style's name or file, by which legends find this kit again."""
        return cls.adopt(new_collection(name), style, source)

    @classmethod
    def adopt(cls, collection: Any, style: Style, source: str = "", carved: bool = False) -> Self:
        """Makes a kit of a collection, and adds the pieces that it lacks."""
        collection[KIT] = {"format": FORMAT, "source": source, "carved": carved, "materials": {}}
        kit = cls(collection)
        kit.set_style(style)
        return kit

    @classmethod
    def of_style(cls, source: str, like: "Kit | None" = None) -> Self:
        """The file's kit for a style, made if there is none. It takes over the measures that were set on `like`."""
        kits = [kit for kit in cls.all() if kit.source == source and not kit.collection.library]
        measures = like._measures() if like else {}
        found = next((kit for kit in kits if kit.style == replace(kit.style, **measures)), None)
        return found or cls.create(style_name(source), replace(load_style(source), **measures), source)

    def _measures(self) -> dict[str, Any]:
        usual = load_style(self.source if self.source in PRESETS else "")
        return {
            name: getattr(self.style, name) for name in _MEASURES if getattr(self.style, name) != getattr(usual, name)
        }

    @property
    def _data(self) -> Any:
        check_format(self.collection[KIT]["format"], self.collection.name)
        return self.collection[KIT]

    @property
    def name(self) -> str:
        return str(self.collection.name).removesuffix(" kit")

    @property
    def style(self) -> Style:
        return _parse_style(self._data["style"])

    @property
    def source(self) -> str:
        return str(self._data["source"])

    def set_source(self, source: str) -> None:
        self._data["source"] = source

    def material(self, role: str) -> Any:
        return self._data["materials"].get(role)

    def materials(self) -> set[Any]:
        slots = (slot for each in self.all_pieces() for slot in each.material_slots)
        return {*map(self.material, ROLES), *(slot.material for slot in slots)} - {None}

    def _made_for(self, piece: Any) -> Profile:
        return _parse_style(piece[_MADE_FOR]) if _MADE_FOR in piece else self.style

    def stretch(self, piece: Any) -> np.ndarray:
        """The scale at which a piece is used. An artist's mesh follows the size and height this way, untouched."""
        made, style = self._made_for(piece), self.style
        return np.array([style.size / made.size] * 2 + [style.height / made.height])

    def pieces(self) -> dict[str, list[Any]]:
        """The variants of each piece. A mesh with no mark of ours counts if its name says which it is."""
        found: dict[str, list[Any]] = {piece.name: [] for piece in kit_kind(self.style.tapered).pieces}
        for each in sorted(self.collection.all_objects, key=lambda each: each.name):
            if each.type == "MESH" and (name := each.get(PIECE) or piece_in_name(each.name)) in found:
                found[name].append(each)
        return found

    def all_pieces(self) -> list[Any]:
        return [each for variants in self.pieces().values() for each in variants]

    def has_waiting(self) -> bool:
        """Whether an artist's meshes are out of use because the kit is of the other kind now."""
        return any(each.get(PIECE, _SPARE) not in (_SPARE, *self.pieces()) for each in self.collection.objects)

    def edited(self) -> list[Any]:
        """The pieces that settings no longer change."""
        return [each for each in self.all_pieces() if meshes.is_edited(each.data)]

    def is_own(self) -> bool:
        """Whether the pieces are anything other than what the generator makes from the style."""
        ours = [self.material(role) for role in ROLES[:3]]
        return any(
            len(variants) != 1
            or variants[0].modifiers
            or [slot.material for slot in variants[0].material_slots] != ours
            or meshes.is_edited(variants[0].data)
            for variants in self.pieces().values()
        )

    def is_stock(self) -> bool:
        """Whether any quarter of a piece can stand in for any other of the same form."""
        return not self.is_own() and all(materials.is_stock(self.material(role)) for role in ROLES)

    def set_style(self, style: Style) -> None:
        self._paint(style)  # first, because an image file may be missing
        for piece in self.all_pieces() if "style" in self._data else ():
            piece[_MADE_FOR] = piece.get(_MADE_FOR, self._data["style"])
        self._data["style"] = json.dumps(asdict(style))
        self._remove_unused()
        self._shape(kit_kind(style.tapered).pieces)

    def repair(self) -> None:
        """Makes again whatever has been deleted, or missed a change by being in Edit Mode."""
        behind = [each for each in self.all_pieces() if self._made_for(each) != self.style]
        is_stale = not self._data["carved"] and any(not meshes.is_edited(each.data) for each in behind)
        if is_stale or not all(self.pieces().values()) or not all(map(self.material, ROLES)):
            self.set_style(self.style)

    def reset(self) -> None:
        """Throws away the artist's changes to the pieces."""
        self._data["carved"] = False
        _discard(self.all_pieces(), self.collection)
        self.set_style(self.style)

    def _paint(self, style: Style) -> None:
        for role in ROLES:
            if not self.material(role):
                self._data["materials"][role] = materials.new_material(f"{self.name} {role}")
        materials.paint({role: self.material(role) for role in ROLES}, style, self.name)

    def _remove_unused(self) -> None:
        """Drops our pieces of the other kind of kit. Edited ones wait for the kit to change back."""
        names = self.pieces().keys()
        theirs = [each for each in self.collection.objects if each.get(PIECE, "") not in ("", *names)]
        _discard([each for each in theirs if not (each.modifiers or meshes.is_edited(each.data))], self.collection)

    def _shape(self, pieces: tuple[Piece, ...]) -> None:
        style, found = self.style, self.pieces()
        block = found["solid"][0] if self._data["carved"] and found.get("solid") else None
        for place, (name, shape) in enumerate(pieces):
            for each in found[name] or [self._new_piece(name, place)]:
                if each.data.vertices and meshes.is_edited(each.data):
                    continue
                made_for = style
                if block:
                    made_for = replace(style, size=self._made_for(block).size, height=self._made_for(block).height)
                    carve(block.data, each.data, shape, made_for)
                else:
                    meshes.fill(each.data, nine_slice.piece(shape, style).scaled(style.size))
                meshes.mark_as_ours(each.data)
                each[_MADE_FOR] = json.dumps(asdict(made_for))

    def _new_piece(self, name: str, place: int) -> Any:
        mesh = meshes.new_mesh(f"{self.name} {name}")
        meshes.set_materials(mesh, [self.material(role) for role in ROLES[:3]])
        piece = new_object(mesh.name, mesh, self.collection)
        piece[PIECE] = name
        row, col = divmod(place, _SHELF_WIDTH)
        piece.location = [step * _SHELF_SPACING * self.style.size for step in (col, -row, 0)]
        return piece

    def assign(self, source: Any, piece: str, as_variant: bool) -> Any:
        """Makes a linked copy of `source` this piece, in place of ours or beside it."""
        present = self.pieces()[piece]
        copy = source.copy()
        copy.name = free_name(bpy.data.objects, f"{self.name} {piece} {source.name}")
        copy[PIECE], copy[_MADE_FOR], copy.parent = piece, self._data["style"], None
        copy.location = present[0].location if present else (0, 0, 0)
        if not as_variant:
            for each in present:
                each[PIECE] = _SPARE  # an edited one stays in the collection, unused
            self._remove_unused()
        behind = sum(each.get(PIECE) in (piece, _SPARE) for each in self.collection.objects)
        copy.location.y += behind * _SHELF_SPACING * self.style.size
        self.collection.objects.link(copy)
        return copy


def new_collection(name: str) -> Any:
    taken = {each.name.removesuffix(" kit") for each in bpy.data.collections if each.name.endswith(" kit")}
    return bpy.data.collections.new(f"{free_name(taken, name[:40])} kit")


def chosen_kit(scene: Any) -> Kit | None:
    """The kit that the artist last built or picked for this scene's new levels."""
    collection = scene.get(KIT)
    return Kit(collection) if collection and KIT in collection else None


def choose_kit(scene: Any, kit: Kit) -> None:
    scene[KIT] = kit.collection


def piece_in_name(name: str) -> str:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return next((word for word in reversed(words) if word in dict(kit_kind(False).pieces)), "")


def _discard(pieces: list[Any], collection: Any) -> None:
    """Levels may still show the meshes; marked as derived, they go when the last level lets go."""
    for each in pieces:
        if len(each.users_collection) > 1:
            collection.objects.unlink(each)
            continue
        mesh = each.data
        bpy.data.objects.remove(each)
        if not mesh.users:
            bpy.data.meshes.remove(mesh)
        elif meshes.was_ours(mesh):
            mesh[DERIVED] = mesh.name = free_name(bpy.data.meshes, "replaced piece")
