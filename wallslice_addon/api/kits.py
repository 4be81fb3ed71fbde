"""The verbs that make, choose and change the kits of the open file."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Collection, Object, Scene

from ..blender.access import current_scene, custom, unit_of
from ..blender.kits import own_kits
from ..blender.kits.asset_kits import add_asset, kit_from_assets
from ..blender.kits.fitting import Original
from ..blender.kits.gathering import family_of, shown_parts
from ..blender.kits.kit import Kit, choose_kit, chosen_kit
from ..blender.kits.kit_files import as_kit
from ..blender.kits.kit_files import load_kit as append_kit
from ..blender.kits.pack_files import kit_from_files
from ..blender.levels import events, restyling
from ..blender.levels.level import Level, kept_measures, set_aside_notes
from ..blender.names import LEVEL
from ..blender.ownership import ancestors
from ..blender.scratch import all_or_nothing, busy
from ..blender.stored import is_linked
from ..core import png
from ..core.errors import WallSliceError, plain_errors
from ..core.outputs import writing
from ..kits import packs
from ..kits.extras import EXTRAS
from ..kits.hints import Hints
from ..styles import style as styles
from ..styles.style import Profile, Style, load_style, style_key, style_name
from .opening import new_kit
from .options import Gap, Notes, Result, Styling, request_for

__all__ = [
    "KitUser",
    "assign_piece",
    "build_kit",
    "change_style",
    "check_fit",
    "load_kit",
    "reset_kit",
    "save_style",
    "slice_mesh",
    "use_collection",
    "use_style",
    "uv_template",
]
_SELECT = "select a mesh of your own, which is not part of a level"


class KitUser(NamedTuple):
    """Who gets a kit: the tiles of one style in a level, or else the levels that are added to a scene from now on."""

    scene: Scene
    level: Level | None = None
    style: str = ""

    @property
    def kit(self) -> Kit | None:
        return self.level.kits.get(self.style) if self.level else chosen_kit(self.scene)


class KitInUse(NamedTuple):
    kit: Kit
    notes: Notes


def _use(user: KitUser, kit: Kit) -> KitInUse:
    events.attach()
    if not user.level:
        choose_kit(user.scene, kit)
        return KitInUse(kit, check_fit(kit))
    aside = user.level.build(user.level.blueprint(kits={user.style: kit}))
    return KitInUse(kit, (*set_aside_notes(aside), *check_fit(kit)))


@plain_errors()
def build_kit(user: KitUser | None = None, **options: Any) -> Kit:
    """Adds a kit to the file. Levels that are imported into this scene afterwards use it."""
    request, user = request_for("build_kit", options), user or KitUser(current_scene())
    with all_or_nothing():
        kit = _use(user, new_kit(request.read(Styling).style, request)).kit
    choose_kit(user.scene, kit)
    return kit


def use_style(user: KitUser, style: str) -> KitInUse:
    """Switches to a style, keeping a size, height or slice that has been set."""
    with all_or_nothing():
        return _use(user, Kit.of_style(style_key(style), kept_measures(user.kit)))


def use_collection(user: KitUser, collection: Collection) -> KitInUse:
    if collection == user.scene.collection or is_linked(collection):
        raise WallSliceError("make a local collection with the four pieces active first")
    with all_or_nothing():
        return _use(user, as_kit(collection, Style(), unit_of(user.scene)))


@plain_errors()
def load_kit(user: KitUser, file: str | Path | Sequence[str | Path], **options: Any) -> KitInUse:
    """From a style file, another .blend, a model file of one wall or block, several pieces, or a folder of them."""
    hints = request_for("slice_mesh", options).read(Hints)
    paths = [Path(each).resolve() for each in ([file] if isinstance(file, str | PathLike) else file)]
    if not paths:
        raise WallSliceError("name a file or a folder")
    with all_or_nothing():
        if len(paths) > 1 or paths[0].suffix.lower() != ".toml":
            return _use(user, _kit_of_models(paths, kept_measures(user.kit), hints))
        style = load_style(str(paths[0]))
        return _use(user, Kit.create(style_name(str(paths[0])), style, style, str(paths[0])))


def _kit_of_models(paths: list[Path], measures: dict[str, Any], hints: Hints) -> Kit:
    """A bought wall is fitted to the measures that have been set, so that the level keeps its size and its doors."""
    style = Style(**measures)
    kit = kit_from_files(paths, style, hints) if len(paths) > 1 else append_kit(paths[0], style, hints)
    if "height" in measures and kit.taken_for and paths[0].suffix.lower() != ".blend":
        kit.set_style(replace(kit.style, height=measures["height"]))
    return kit


def slice_mesh(user: KitUser, *pieces: Object, **options: Any) -> KitInUse:
    """Makes a kit from a wall or block with its children, and any further pieces. The kit follows edits to them."""
    hints = request_for("slice_mesh", options).read(Hints)
    roots = {each.name: each for each in pieces if set(pieces).isdisjoint(ancestors(each))}
    if not roots:
        raise WallSliceError(_SELECT)
    left_out = packs.unwanted(list(roots), are_picked=True)
    user.scene.view_layers[0].update()
    originals = [_original(root) for name, root in roots.items() if name not in left_out]
    with all_or_nothing():
        style = user.kit.style if user.kit else Style()
        return _use(user, kit_from_assets(originals, style, hints, user.scene, left_out=left_out))


def assign_piece(kit: Kit, mesh_object: Object, slot: str, as_variant: bool = False, front: str = "auto") -> Notes:
    """Uses a mesh in a kit. What it replaces stays in the kit as a spare if there is work in it.

    A wall, block, floor, doorway or leaf is fitted to the kit. A mesh for any other slot is used as it is.
    """
    original, scene = _original(mesh_object), current_scene()
    if slot not in (*packs.ROLES, *EXTRAS, *kit.objects()):
        raise WallSliceError(f"{kit.name} has no {slot}; use the mesh as a {', '.join(packs.ROLES)} or door")
    with busy():
        if slot in packs.ROLES or shown_parts(family_of(mesh_object)) != [mesh_object] or mesh_object.type != "MESH":
            add_asset(kit, original, slot, as_variant, Hints(front=front), scene)
        else:
            kit.assign(mesh_object, slot, as_variant, unit_of(scene))
        return (*set_aside_notes(restyling.rebuild_users(kit)), *check_fit(kit))


def _original(root: Object) -> Original:
    if not shown_parts(family_of(root)) or Level.holding(root) or LEVEL in custom(root):
        raise WallSliceError(_SELECT)
    return Original.in_scene(root)


def change_style(kit: Kit, **options: Any) -> Notes:
    """Settings of shape change all the wall types of the kit's levels, and the others this kit alone."""
    request = request_for("change_style", options)

    def shape(style: Style) -> Style:
        style = request.only(Profile).over(style)
        return style.with_nearest_gap(request.read(Gap).gap) if "gap" in request else style

    waiting = kit.waiting()
    notes = set_aside_notes(restyling.restyle(kit, request.without(Profile), shape))
    new = (each.name for each in kit.waiting() if each not in waiting)
    return (
        *notes,
        *(f'"{name}" does not suit these settings, and waits in the kit until they are as they were' for name in new),
    )


def reset_kit(kit: Kit) -> Notes:
    """Goes back to generated meshes."""
    with busy():
        spares = [f'"{name}" stays in the kit as a spare' for name in kit.reset()]
        return (*spares, *set_aside_notes(restyling.rebuild_users(kit)))


def check_fit(kit: Kit) -> Notes:
    """What is wrong with each piece, by name."""
    return tuple(own_kits.check_fit(kit))


def save_style(kit: Kit, output: str | Path) -> Result:
    path = Path(bpy.path.ensure_ext(str(output), ".toml"))
    return Result(path, tuple(styles.save_style(kit.style, path)))


def uv_template(kit: Kit, output: str | Path) -> Result:
    """Writes each material's UV layout and texture, to paint over."""
    with writing(Path(output), f"templates of {kit.name}") as written:
        kit.repair()  # which notes its image files as inputs
        for name, picture in own_kits.uv_templates(kit).items():
            (written.stage / name).write_bytes(png.encode(picture))
    return Result(Path(output), tuple(written.notes))
