"""Reads a kit's objects as the arrays that the assembly works with."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Material, Object

from ...geometry.nine_slice import Mapped
from ...geometry.surface import Surface
from ...kits.art import Asset, KitArt, Model, generated_asset
from ...kits.first_door import FIRST_FITTINGS
from ...kits.floor import FLOOR, GROUNDS
from ...kits.slot import Slot
from ...kits.slots import slots_of
from ...styles.style import Profile
from .. import materials, meshes
from ..access import mesh_in
from .apertures import collider_of
from .kit import Kit, Piece
from .kit_labels import variant_of

NO_MATERIAL = ""
_ON_FLOOR = 1e-3


def material_name(material: Material | None) -> str:
    """Unique in the file, linked materials included."""
    return material.name_full if material else NO_MATERIAL


def kit_art(kit: Kit, pieces: Mapping[str, Sequence[Piece]], profile: Profile, extras: Sequence[str]) -> KitArt:
    slots = {
        # Only a linked kit can lack a piece, since any other is repaired.
        name: [_asset(slot, piece, profile, kit.style) for piece in pieces.get(name, ())]
        or _stand_ins(kit, slot, kit.style)
        for name, slot in slots_of(kit.family, tuple(dict.fromkeys([*kit.extras, *extras]))).items()
    }
    floors = pieces[FLOOR.name]
    is_flat = len(floors) == 1 and floors[0].is_generated and floors[0].materials
    ground = floors[0].materials[0] if is_flat else kit.material(FLOOR.name)
    return KitArt(profile, slots, material_name(ground), kit.family)


def _asset(slot: Slot, piece: Piece, profile: Profile, unscaled: Profile) -> Asset:
    """What depends on metres, such as the number of steps, does not change with the scale of the level."""
    if piece.is_generated:
        read = partial(_generated_model, slot, unscaled, piece.mapped, piece.materials)
    else:
        read = partial(model_of, piece.object, np.diag(piece.stretch))
    has_full_foot = piece.is_generated or slot.name != "solid" or _has_full_foot(piece)
    return Asset(
        read,
        collider_of(slot, piece, read, unscaled) or partial(slot.collider, profile),
        piece.weight,
        piece.is_generated,
        has_full_foot,
        variant_of(piece.object),
        slot.is_separate,
    )


def _has_full_foot(solid: Piece) -> bool:
    points = meshes.points_of(mesh_in(solid.object)) * solid.stretch
    feet = points[points[:, 2] < _ON_FLOOR, :2]
    return not solid.object.modifiers and len(feet) > 0 and bool((np.ptp(feet, axis=0) > 1 - _ON_FLOOR).all())


def _stand_ins(kit: Kit, slot: Slot, profile: Profile) -> list[Asset]:
    if first := FIRST_FITTINGS.get(slot.name):  # as a linked level of version 1.0 shows it
        model = Model(first(profile.rise), (material_name(kit.material(slot.name)),))
        return [replace(generated_asset(slot, profile), read=lambda: model)]
    read = partial(_generated_model, slot, profile, Mapped(), list(map(kit.material, slot.materials)))
    return [] if slot in GROUNDS else [replace(generated_asset(slot, profile), read=read)]


def _generated_model(slot: Slot, profile: Profile, mapped: Mapped, shown: Sequence[Material | None]) -> Model:
    shown = [*shown, *[None] * (len(slot.materials) - len(shown))]
    return Model(slot.lean(profile, mapped), tuple(map(material_name, shown)), all(map(materials.repeats, shown)))


def model_of(mesh_object: Object, to_tiles: np.ndarray) -> Model:
    """As it is seen, modifiers and all. `to_tiles` is a 3 x 3 matrix for row vectors."""
    surface, shown = meshes.seen_surface(mesh_object)
    return Model(surface.transformed(to_tiles), tuple(map(material_name, shown)))


NOTHING = Model(Surface.of([]), (NO_MATERIAL,))
