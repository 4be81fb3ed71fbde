"""Kits from the files of an asset pack: one, several, or a folder of them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bpy.types import Material, Object

from ...core.errors import InputError, WallSliceError
from ...core.files import note_input
from ...kits import packs
from ...kits.hints import Hints
from ...styles.style import Style
from .. import fingerprints
from .asset_kits import kit_from_assets
from .fitting import Original
from .gathering import family_of, shown_parts
from .kit import Kit
from .kit_labels import is_hull
from .model_files import SUFFIXES, imported

_INNER = ("*/*", "*/*/*", "*/*/*/*", "*/*/*/*/*")  # no deeper, or a slip in the file browser would search a whole disk


def kit_from_folder(folder: Path, style: Style, hints: Hints) -> Kit:
    """From its own model files, or if it has none from those of the folders in it."""
    files = _models_in(folder, "*") or _in_one_format([file for each in _INNER for file in _models_in(folder, each)])
    if not files:
        raise InputError(folder, f"has no model files ({', '.join(SUFFIXES)})")
    for each in {folder, *(file.parent for file in files)}:
        note_input(each)  # so that a file which is added to it counts as a change
    return kit_from_files(files, style, hints, folder)


def _models_in(folder: Path, pattern: str) -> list[Path]:
    found = (each for each in folder.glob(pattern) if each.suffix.lower() in SUFFIXES and each.is_file())
    return [each for each in found if not any(part.startswith(".") for part in each.relative_to(folder).parts)]


def _in_one_format(files: list[Path]) -> list[Path]:
    """A pack has all its pieces in each of several formats, and may have a stray file of another."""
    counts = Counter(map(_rank, files))
    best = min((rank for rank, count in counts.items() if 2 * count > max(counts.values())), default=0)
    return [file for file in files if _rank(file) == best]


def kit_from_files(files: Sequence[Path], style: Style, hints: Hints, folder: Path | None = None) -> Kit:
    """Each file is one piece, unless one alone holds a pack. Of several formats of a piece, the best is read."""
    by_name: dict[str, Path] = {}
    for file in sorted(files, key=lambda file: (_rank(file), file)):
        by_name.setdefault(file.stem.removesuffix(".gltf"), file)
    left_out = packs.unwanted(list(by_name), are_picked=not folder)
    where = folder or (files[0] if len(files) == 1 else files[0].parent)
    with imported() as read:
        assets = []
        for name in sorted(by_name.keys() - left_out.keys()):
            try:
                objects = read(by_name[name])
            except InputError:
                if len(by_name) == 1 or not folder:
                    raise
                left_out[name] = "Blender cannot read them"
                continue
            if len(by_name) == 1 and not any(each.type == "MESH" for each in objects):
                raise InputError(where, "has no kit: there is no mesh in it")
            assets.append((name, objects))
        _share_materials([each for _, objects in assets for each in objects])
        try:
            originals, title = [Original(name, objects) for name, objects in assets], where.resolve().name
            if len(by_name) == 1 and (pack := _pack_in(assets[0][1], hints)):
                (originals, left_out), title = pack, assets[0][0]
            elif not folder:
                title = ""
            return kit_from_assets(originals, style, hints, pack=title, left_out=left_out)
        except WallSliceError as error:
            raise InputError(where, str(error)) from None


def _pack_in(objects: Sequence[Object], hints: Hints) -> tuple[list[Original], dict[str, str]] | None:
    """The pieces of a file that holds a whole pack, and those left out. Several objects may also be just one wall."""
    roots = [each for each in objects if not each.parent and shown_parts(family_of(each))]
    while len(roots) == 1 and roots[0].type == "EMPTY" and roots[0].children:
        roots = list(roots[0].children)
    roots = [each for each in roots if not is_hull(each)]
    if len(roots) < 2 or not any(packs.named_as(each.name) in (packs.WALL, packs.BLOCK) for each in roots):
        return None
    left_out = packs.unwanted([each.name for each in roots], are_picked=False)
    pieces = [Original(each.name, family_of(each)) for each in roots if each.name not in left_out]
    is_pack = packs.are_separate({each.name: each.frame.surface for each in pieces}, hints)
    return (pieces, left_out) if is_pack else None


def _rank(file: Path) -> int:
    return SUFFIXES.index(file.suffix.lower()) if file.suffix.lower() in SUFFIXES else len(SUFFIXES)


def _share_materials(objects: Sequence[Object]) -> None:
    """Each file brings its own copy of the pack's material and atlas."""
    first: dict[tuple[str, str], Material] = {}
    shown = dict.fromkeys(slot.material for each in objects for slot in each.material_slots)
    for material in (each for each in shown if each and not each.library):
        key = fingerprints.unnumbered(material.name), fingerprints.of_material(material)
        if first.setdefault(key, material) != material:
            material.user_remap(first[key])
