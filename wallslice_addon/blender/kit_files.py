"""Kits from other .blend files, and from collections that we did not make."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..core.errors import InputError, WallSliceError
from ..geometry.fit import corner_depths
from ..styles.style import Style
from ..tiling.shapes import kit_kind
from . import meshes
from .kit import KIT, PIECE, Kit, new_collection, piece_in_name
from .scratch import scratch

_NEEDED = "meshes with solid, corner, end and pillar in their names"


def load_kit(path: Path, style: Style, wanted: str = "") -> Kit:
    """Appends the file's kit, or the collection `wanted`. `style` fills in what it does not say."""
    with scratch():
        names = _kit_collections(path)
        loose = [] if names else [name for name, each in _append(path, "objects").items() if _piece_of(each)]
    if wanted and wanted not in names:
        raise InputError(path, f"has no kit {wanted!r}; it has {', '.join(names) or 'none'}")
    if len(names) > 1 and not wanted:
        raise InputError(path, f"holds several kits ({', '.join(names)}); name one, as in {path.name}:{names[0]}")
    if names:
        (collection,) = _append(path, "collections", [wanted or names[0]]).values()
    elif len({piece_in_name(name) for name in loose}) >= 4:
        collection = new_collection(path.stem)
        for piece in _append(path, "objects", loose).values():
            collection.objects.link(piece)
    else:
        raise InputError(path, f"has no kit: a kit is four {_NEEDED}")
    return as_kit(collection, style)


def as_kit(collection: Any, style: Style) -> Kit:
    """The collection as a kit. If it is not one yet, its size, height and slice are measured."""
    if KIT in collection:
        return Kit(collection)
    pieces = _pieces(collection.all_objects)
    if missing := [name for name, _ in kit_kind(False).pieces if name not in pieces]:
        raise WallSliceError(f"{collection.name} has no {missing[0]}: a kit is four {_NEEDED}")
    solid, pillar = (meshes.triangles_of(pieces[name].data) for name in ("solid", "pillar"))
    width, depth, height = np.ptp(solid.points, axis=0).round(5).tolist()
    size = max(width, depth, 0.01)
    cut = float(np.clip(np.median(corner_depths(pillar.scaled(1 / size))), 0, 0.5))
    measured = replace(style, size=size, height=height, slice=round(cut, 5), round=False, inset=0.0, taper=0.0)
    return Kit.adopt(collection, measured)


def _piece_of(each: Any) -> str:
    return (each.get(PIECE) or piece_in_name(each.name)) if each.type == "MESH" and each.data.polygons else ""


def _pieces(objects: Any) -> dict[str, Any]:
    return {name: each for each in objects if (name := _piece_of(each))}


def _kit_collections(path: Path) -> list[str]:
    """Ours if the file has any, and of those the ones that an artist has worked on."""
    collections = _append(path, "collections")
    ours = [name for name, collection in collections.items() if KIT in collection]
    worked_on = [name for name in ours if not Kit(collections[name]).is_stock()]
    return worked_on or ours or [name for name, each in collections.items() if len(_pieces(each.objects)) == 4]


def _append(path: Path, kind: str, names: list[str] | None = None) -> dict[str, Any]:
    """Data-blocks by the names that they had in their file."""
    libraries: Any = bpy.data.libraries
    before = set(libraries)
    try:
        with libraries.load(str(path.absolute())) as (available, taken):
            names = list(getattr(available, kind)) if names is None else names
            setattr(taken, kind, list(names))
    except (OSError, ValueError):
        cause = "is not a .blend file that can be appended from" if path.exists() else "there is no such file"
        raise InputError(path, cause) from None
    bpy.data.batch_remove([library for library in bpy.data.libraries if library not in before and not library.users_id])
    return dict(zip(names, getattr(taken, kind)))
