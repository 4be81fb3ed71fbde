"""The verbs that make, choose and change the kits of the open file."""

from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Collection, Object, Scene

from ..blender import events, own_kits, restyling
from ..blender.access import current_scene, unit_of
from ..blender.asset_kits import kit_from_asset
from ..blender.kit import Kit, choose_kit, chosen_kit
from ..blender.kit_files import as_kit
from ..blender.kit_files import load_kit as append_kit
from ..blender.level import Level, kept_measures, set_aside_notes
from ..blender.scratch import all_or_nothing, busy
from ..blender.stored import is_linked
from ..core import png
from ..core.errors import WallSliceError, plain_errors
from ..core.outputs import writing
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
def load_kit(user: KitUser, file: str | Path) -> KitInUse:
    """From a style file, another .blend, or a model file of one wall or block."""
    path = Path(file).resolve()
    with all_or_nothing():
        if path.suffix.lower() != ".toml":
            return _use(user, append_kit(path, Style()))
        style = load_style(str(path))
        return _use(user, Kit.create(style_name(str(path)), style, style, str(path)))


def slice_mesh(user: KitUser, block: Object) -> KitInUse:
    """Makes a kit from one modelled wall or block with its children, which are themselves left as they are."""
    _refuse_part(block)
    user.scene.view_layers[0].update()
    with all_or_nothing():
        style = user.kit.style if user.kit else Style()
        return _use(user, kit_from_asset(block.name, [block, *block.children_recursive], style))


def assign_piece(kit: Kit, mesh_object: Object, slot: str, as_variant: bool = False) -> Notes:
    """Uses a mesh in one of the kit's slots. What it replaces stays in the kit as a spare if there is work in it."""
    _refuse_part(mesh_object)
    if slot not in kit.objects():
        raise WallSliceError(
            f"{kit.name} has no {slot}: a kit with full detail, inset or taper has other pieces of wall"
        )
    with busy():
        kit.assign(mesh_object, slot, as_variant, unit_of(current_scene()))
        return (*set_aside_notes(restyling.rebuild_users(kit)), *check_fit(kit))


def _refuse_part(mesh_object: Object) -> None:
    if mesh_object.type != "MESH" or Level.holding(mesh_object):
        raise WallSliceError("select a mesh of your own, which is not part of a level")


def change_style(kit: Kit, **options: Any) -> Notes:
    """Settings of shape change all the wall types of the kit's levels, and the others this kit alone."""
    request = request_for("change_style", options)

    def shape(style: Style) -> Style:
        style = request.only(Profile).over(style)
        return style.with_nearest_gap(request.read(Gap).gap) if "gap" in request else style

    return tuple(set_aside_notes(restyling.restyle(kit, request.without(Profile), shape)))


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
