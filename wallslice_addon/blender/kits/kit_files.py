"""Kits from other files, and from collections that we did not make."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from bpy.types import Collection, Object

from ...core.errors import InputError, WallSliceError
from ...core.files import note_input
from ...geometry.blocks import body_of
from ...geometry.fit import corner_depths
from ...geometry.weld import Triangles
from ...kits.hints import Hints
from ...styles.style import Profile, Style
from ...tiling.shapes import piece_set
from ..access import current_scene, custom, mesh_in, unit_of
from ..names import KIT, MADE_FOR
from ..ownership import ancestors
from ..scratch import scratch
from .asset_kits import join_children
from .kit import Kit, new_collection
from .kit_art import model_of
from .kit_labels import made_for, slot_of
from .model_files import IMPORTERS, append
from .pack_files import kit_from_files, kit_from_folder

_PIECES = [piece.name for piece in piece_set("sliced").pieces]
_NEEDED = "meshes with solid, corner, end and pillar in their names"


def load_kit(path: Path, style: Style, hints: Hints, wanted: str = "") -> Kit:
    """Appends the file's kit, or the collection `wanted`. `style` fills in what it does not say."""
    if path.is_dir():
        return kit_from_folder(path, style, hints)
    if path.suffix.lower() in IMPORTERS:
        return kit_from_files([path], style, hints)
    note_input(path)
    with scratch():
        names = _kit_collections(path)
        objects = {} if names else append(path, "objects")
        pieces = {each for each in objects.values() if _slot_of(each)}
        loose = {_slot_of(each) for each in pieces}
        parts = [name for name, each in objects.items() if not pieces.isdisjoint((each, *ancestors(each)))]
    with scratch():
        unit = next(map(unit_of, append(path, "scenes").values()), 1.0)
    if wanted and wanted not in names:
        raise InputError(path, f"has no kit {wanted!r}; it has {', '.join(names) or 'none'}")
    if len(names) > 1 and not wanted:
        raise InputError(path, f"holds several kits ({', '.join(names)}); name one, as in {path.name}:{names[0]}")
    if (names or len(loose) > 1) and hints != Hints():
        raise InputError(path, "holds a whole kit, to which take_as and front do not apply")
    if names:
        (collection,) = append(path, "collections", [wanted or names[0]]).values()
    elif loose >= set(_PIECES):
        collection = new_collection(path.stem)
        for piece in append(path, "objects", parts).values():
            collection.objects.link(piece)
    elif len(loose) > 1:
        raise InputError(path, f"has no kit: a kit is four {_NEEDED}")
    else:
        return kit_from_files([path], style, hints)
    kit = as_kit(collection, style, unit, is_shelved=True)
    for said in ("taken_for", "taken"):  # when it was made
        kit.writable().pop(said, None)
    return kit


def as_kit(collection: Collection, style: Style, unit: float, is_shelved: bool = False) -> Kit:
    """The collection as a kit. If it is not one yet, it is measured, with `unit` metres to each of its units."""
    if KIT in custom(collection):
        collection.use_fake_user = True
        return Kit(collection)
    pieces = _pieces(collection.all_objects)
    if missing := [name for name in _PIECES if name not in pieces]:
        raise WallSliceError(f"{collection.name} has no {missing[0]}: a kit is four {_NEEDED}")
    solid, pillar = (model_of(pieces[name], np.eye(3)).surface for name in ("solid", "pillar"))
    width, depth, height = np.ptp(body_of(Triangles.of(solid)), axis=0).tolist()
    size = max(width, depth, 0.01 / unit)
    cut = float(np.clip(np.median(corner_depths(pillar.scaled(1 / size))), 0, 0.5))
    measures = {"size": round(size * unit, 5), "height": round(height * unit, 5), "slice": round(cut, 5)}
    measured = replace(style, **Profile.own(vars(Profile())) | measures)
    for piece in filter(_slot_of, collection.all_objects):
        custom(piece)[MADE_FOR] = made_for(measured.size / unit, measured.height / unit)
    join_children(collection, measured, unit, None if is_shelved else current_scene())
    return Kit.adopt(collection, measured, Profile(), is_shelved=is_shelved)


def _slot_of(candidate: Object) -> str:
    return slot_of(candidate) if candidate.type == "MESH" and mesh_in(candidate).polygons else ""


def _pieces(objects: Iterable[Object]) -> dict[str, Object]:
    """A child that is named after its parent is only a part of it."""
    named = (each for each in objects if not (each.parent and _slot_of(each.parent)))
    return {name: each for each in named if (name := _slot_of(each))}


def _kit_collections(path: Path) -> list[str]:
    """Ours if the file has any, and of those the ones that an artist has worked on."""
    collections = append(path, "collections")
    ours = [name for name, collection in collections.items() if KIT in custom(collection)]
    worked_on = [name for name in ours if not Kit(collections[name]).is_untouched()]
    return (
        worked_on
        or ours
        or [name for name, each in collections.items() if _pieces(each.objects).keys() >= set(_PIECES)]
    )
