"""Operators that make, choose and edit kits."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .. import api
from ..blender import own_kits, workshop
from ..blender.kit import Kit, choose_kit
from ..blender.kit_files import as_kit, load_kit
from ..blender.level import Level, rebuild_users
from ..blender.scratch import all_or_nothing
from ..core.errors import WallSliceError
from ..styles.style import DEFAULT_STYLE, PRESETS, Profile, Style, load_style, save_style, style_name
from ..tiling.shapes import kit_kind
from . import state
from .fields import absolute, draw_fields, field, fields, path_field, to_blender, values_of
from .operator import CONFIRM_OVERWRITE, FILEPATH, Action, file_filter, the_kit
from .properties import GAP

_props: Any = bpy.props
_STYLES = [(name, name.title(), path.read_text().splitlines()[0].strip("# .")) for name, path in PRESETS.items()]


def _use(context: Any, kit: Kit) -> None:
    """Gives the kit to the active level, or keeps it for the next one."""
    leave_workshop(context)
    if level := state.active_level(context):
        level.set_kit(kit, state.active_style(context))
    else:
        choose_kit(context.scene, kit)


def _use_and_show(context: Any, kit: Kit) -> None:
    _use(context, kit)
    if not state.active_level(context) and state.viewport(context):
        _enter_workshop(context, kit)


def _enter_workshop(context: Any, kit: Kit) -> None:
    view = state.viewport(context)
    workshop.enter(kit, context.window, [*view.view_location, view.view_distance] if view else [0, 0, 0, 15])
    places = np.array([piece.location for piece in kit.collection.all_objects])
    state.look_at(context, np.concatenate([places - kit.style.size, places + kit.style.size]))


def leave_workshop(context: Any) -> None:
    if workshop.is_workshop(context.scene):
        *place, distance = workshop.leave(context.window)
        if view := state.viewport(context):
            view.view_location, view.view_distance = place, distance


def _take_preset(self: Any, context: Any) -> None:
    preset = load_style(self.style)
    for name, spec in Profile.specs().items():
        setattr(self, name, to_blender(spec, getattr(preset, name)))


class BuildKit(Action):
    """Build the base wall meshes. The active level, and levels added later, use them"""

    bl_idname = "wallslice.build_kit"
    bl_label = "New Wall Kit"
    needs = ("object mode",)
    __annotations__ = {
        "style": _props.EnumProperty(name="Style", items=_STYLES, default=DEFAULT_STYLE, update=_take_preset),
        **fields(Profile),
        "by_gap": _props.BoolProperty(name="Set by Gap", description="Give the diagonal gap instead of the slice"),
        "gap": field("gap", GAP._replace(default=0.5), update=lambda self, context: setattr(self, "by_gap", True)),
    }

    def draw(self, context: Any) -> None:
        cut = "gap" if self.by_gap else "slice"
        draw_fields(self.split_layout(), self, "style", "size", "height", "by_gap", cut, "round", "inset", "taper")

    def act(self, context: Any) -> str:
        leave_workshop(context)
        options = values_of(self.properties, Profile, only_set=True)
        kit = api.build_kit(style=self.style, **options | ({"slice": None, "gap": self.gap} if self.by_gap else {}))
        _use_and_show(context, kit)
        return f"Built {kit.collection.name}"


class UseStyle(Action):
    """Switch to a built-in style, keeping a size, height or slice that you have set"""

    bl_idname = "wallslice.use_style"
    bl_label = "Use Wall Style"
    __annotations__ = {"style": _props.EnumProperty(name="Style", items=_STYLES)}

    def act(self, context: Any) -> None:
        with all_or_nothing():
            _use(context, Kit.of_style(self.style, like=state.active_kit(context)))


class UseCollection(Action):
    """Switch to this kit"""

    bl_idname = "wallslice.use_collection"
    bl_label = "Use Collection as Kit"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"collection": _props.StringProperty(name="Collection")}

    def act(self, context: Any) -> None:
        collection = bpy.data.collections.get(self.collection) or context.collection
        if collection == context.scene.collection or collection.library:
            raise WallSliceError("make a local collection with the four pieces active first")
        kit = as_kit(collection, Style())
        _use(context, kit)
        self.warn(own_kits.check_fit(kit))


class LoadKit(Action):
    """Use a style file, or the kit in another .blend file"""

    bl_idname = "wallslice.load_kit"
    bl_label = "Load Style or Kit"
    __annotations__ = FILEPATH | file_filter(".toml", ".blend")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return self.browse(context)

    def act(self, context: Any) -> None:
        path = str(absolute(self.filepath).resolve())
        with all_or_nothing():
            is_style = Path(path).suffix.lower() == ".toml"
            kit = Kit.create(style_name(path), load_style(path), path) if is_style else load_kit(Path(path), Style())
            _use(context, kit)
        self.warn(own_kits.check_fit(kit))


class SaveStyle(Action):
    """Save the kit's settings as a style file, for other files and for --style"""

    bl_idname = "wallslice.save_style"
    bl_label = "Save Style"
    bl_options = set()
    needs = ("kit",)
    __annotations__ = FILEPATH | file_filter(".toml") | CONFIRM_OVERWRITE

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.filepath = f"{bpy.path.clean_name(the_kit(context).name)}.toml"
        return self.browse(context)

    def act(self, context: Any) -> str:
        path = absolute(bpy.path.ensure_ext(self.filepath, ".toml"))
        save_style(the_kit(context).style, path)
        return f"Saved {path}"


class EditKit(Action):
    """Show the kit's meshes in a scene of their own, to model on"""

    bl_idname = "wallslice.edit_kit"
    bl_label = "Edit Kit Meshes"
    needs = ("kit", "object mode")

    def act(self, context: Any) -> None:
        if not workshop.is_workshop(context.scene):
            _enter_workshop(context, the_kit(context))


class CloseKit(Action):
    """Go back to the level's scene"""

    bl_idname = "wallslice.close_kit"
    bl_label = "Back to the Level"

    def act(self, context: Any) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        leave_workshop(context)


class ResetKit(Action):
    """Replace the edited meshes with generated ones"""

    bl_idname = "wallslice.reset_kit"
    bl_label = "Reset Kit Meshes"
    needs = ("kit", "object mode")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        message = f"Your own meshes ({len(the_kit(context).edited())}) will be replaced."
        return context.window_manager.invoke_confirm(
            self, event, message=message, confirm_text="Replace", icon="WARNING"
        )

    def act(self, context: Any) -> None:
        kit = the_kit(context)
        kit.reset()
        rebuild_users(kit)


class SliceMesh(Action):
    """Make a kit from the selected block: its corners are cut and capped, and its UVs and materials kept"""

    bl_idname = "wallslice.slice_mesh"
    bl_label = "Slice My Mesh"
    needs = ("mesh", "object mode")

    def act(self, context: Any) -> str:
        if Level.holding(context.object):
            raise WallSliceError("select your own block; this object is part of a level")
        current = state.active_kit(context)
        context.view_layer.update()
        kit = own_kits.slice_block(context.object, current.style if current else Style())
        _use_and_show(context, kit)
        self.warn(own_kits.check_fit(kit))
        return f"Made {kit.collection.name}"


class AssignPiece(Action):
    """Use the selected mesh as one of the kit's pieces"""

    bl_idname = "wallslice.assign_piece"
    bl_label = "Use Mesh as Piece"
    needs = ("kit", "mesh", "object mode")
    __annotations__ = {
        "piece": _props.EnumProperty(
            name="Piece", items=[(name, name.title(), "") for name, _ in kit_kind(False).pieces]
        ),
        "as_variant": _props.BoolProperty(name="As Variant", description="Keep the present mesh too, and mix the two"),
    }

    def act(self, context: Any) -> None:
        kit = the_kit(context)
        if kit.style.tapered or Level.holding(context.object):
            raise WallSliceError("select a mesh of your own, and a kit without inset or taper")
        kit.assign(context.object, self.piece, self.as_variant)
        rebuild_users(kit)
        self.warn(own_kits.check_fit(kit))


class CheckFit(Action):
    """Check each piece's size, origin, transform, corners and seams"""

    bl_idname = "wallslice.check_fit"
    bl_label = "Check Kit Fit"
    bl_options = set()
    needs = ("kit",)

    def act(self, context: Any) -> str | None:
        problems = own_kits.check_fit(the_kit(context))
        self.warn(problems)
        if problems and state.viewport(context):

            def draw(menu: Any, context: Any) -> None:
                for problem in problems:
                    menu.layout.label(text=problem)

            context.window_manager.popup_menu(draw, title="These pieces do not fit", icon="ERROR")
        return None if problems else "Every piece fits"


class UvTemplate(Action):
    """Write each material's UV layout and texture, to paint over"""

    bl_idname = "wallslice.uv_template"
    bl_label = "Export UV Template"
    bl_options = set()
    needs = ("kit", "object mode")
    __annotations__ = {"directory": path_field("Folder", "", "DIR_PATH")}

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return self.browse(context)

    def act(self, context: Any) -> str:
        folder = absolute(self.directory)
        return f"Wrote {len(own_kits.write_uv_templates(the_kit(context), folder))} images to {folder}"


CLASSES = (
    BuildKit,
    UseStyle,
    UseCollection,
    LoadKit,
    SaveStyle,
    EditKit,
    CloseKit,
    ResetKit,
    SliceMesh,
    AssignPiece,
    CheckFit,
    UvTemplate,
)
