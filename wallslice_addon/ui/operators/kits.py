"""Operators that make, choose and edit kits."""

from typing import Any

import bpy
from bpy.types import Context, Event, Menu, Object

from ... import api
from ...api.options import Gap
from ...blender.access import custom
from ...blender.kits import workshop
from ...blender.kits.gathering import family_of, shown_parts
from ...blender.kits.kit import Kit
from ...blender.kits.model_files import SUFFIXES
from ...blender.levels.level import Level
from ...blender.names import LEVEL
from ...core.wording import sentence
from ...kits.extras import EXTRAS
from ...kits.floor import GROUND_NAMES
from ...kits.hints import Hints
from ...kits.packs import ROLES
from ...kits.slots import slots_of
from ...styles.style import DEFAULT_STYLE, PRESETS, Profile, load_style
from .. import state
from ..fields import absolute, bpy_props, draw_fields, field, fields, path_field, to_blender, values_of
from ..operator import CONFIRM_OVERWRITE, FILEPATH, Action, Outcome, file_filter, the_kit
from ..workshop import enter_workshop, leave_workshop, show_if_unused

STYLES = [(name, name.title(), path.read_text().splitlines()[0].strip("# .")) for name, path in PRESETS.items()]
_FITTED = [(name, name.title(), "At any scale, origin and facing: it is fitted to the kit") for name in ROLES]
_EXACT = [
    (name, name.title(), "Modelled to fit the tile: it is used as it is")
    for name in (*slots_of("sliced"), *EXTRAS)
    if name not in (*GROUND_NAMES, *ROLES)
]


def _made(action: Action, kit: Kit) -> str:
    """The status bar shows the last line, and the Info editor all."""
    for note in kit.taken[1:]:
        action.report({"WARNING" if note.startswith("left out") else "INFO"}, sentence(note))
    more = "; the Info editor lists the other pieces" if kit.taken[1:] else ""
    return f"Made {kit.collection.name} from {kit.taken_for}{more}"


def _user(context: Context) -> api.KitUser:
    """The workshop has no level to give a kit to."""
    leave_workshop(context)
    return state.kit_user(context)


def _take_preset(self: Any, context: Context) -> None:
    preset = load_style(self.style)
    for name, spec in Profile.specs().items():
        setattr(self, name, to_blender(spec, getattr(preset, name)))


class BuildKit(Action):
    """Build the base wall meshes. The active level, and levels added later, use them"""

    bl_idname = "wallslice.build_kit"
    bl_label = "New Wall Kit"
    needs = ("object mode",)
    __annotations__ = {
        "style": bpy_props.EnumProperty(name="Style", items=STYLES, default=DEFAULT_STYLE, update=_take_preset),
        **fields(Profile),
        "by_gap": bpy_props.BoolProperty(name="Set by Gap", description="Give the diagonal gap instead of the slice"),
        **fields(Gap),
        "gap": field(
            "gap", Gap.specs()["gap"]._replace(default=0.5), update=lambda self, _: setattr(self, "by_gap", True)
        ),
    }

    def draw(self, context: Context) -> None:
        cut = "gap" if self.by_gap else "slice"
        draw_fields(
            self.split_layout(), self, "style", "detail", "size", "height", "by_gap", cut, "round", "inset", "taper"
        )

    def act(self, context: Context) -> str:
        options = values_of(self.properties, Profile, only_set=True)
        kit = api.build_kit(
            _user(context), style=self.style, **options | ({"slice": None, "gap": self.gap} if self.by_gap else {})
        )
        show_if_unused(context, kit)
        return f"Built {kit.collection.name}"


class UseStyle(Action):
    """Switch to a built-in style, keeping a size, height or slice that you have set"""

    bl_idname = "wallslice.use_style"
    bl_label = "Use Wall Style"
    __annotations__ = {"style": bpy_props.EnumProperty(name="Style", items=STYLES)}

    def act(self, context: Context) -> None:
        self.warn(api.use_style(_user(context), self.style).notes)


class UseCollection(Action):
    """Switch to this kit"""

    bl_idname = "wallslice.use_collection"
    bl_label = "Use Collection as Kit"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"collection": bpy_props.StringProperty(name="Collection")}

    def act(self, context: Context) -> None:
        collection = bpy.data.collections.get(self.collection) or context.collection
        self.warn(api.use_collection(_user(context), collection).notes)


class LoadKit(Action):
    """Use a style file, the kit in another .blend file, a wall or block, several pieces or a folder of them"""

    bl_idname = "wallslice.load_kit"
    bl_label = "Load Style or Kit"
    __annotations__ = {
        **FILEPATH,
        **file_filter(".toml", *SUFFIXES),
        "files": bpy_props.CollectionProperty(type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"}),
        **fields(Hints, options={"SKIP_SAVE"}),
    }

    def invoke(self, context: Context, event: Event) -> Outcome:
        return self.browse(context)

    def draw(self, context: Context) -> None:
        draw_fields(self.split_layout(), self, *Hints.specs())

    def act(self, context: Context) -> str:
        path = absolute(self.filepath)
        paths = [path.parent / each.name for each in self.files] if len(self.files) > 1 else [path]
        kit, notes = api.load_kit(_user(context), paths, **values_of(self, Hints))
        self.warn(notes)
        return _made(self, kit) if kit.taken_for else f"Loaded {kit.collection.name}"


class SaveStyle(Action):
    """Save the kit's settings as a style file, for other files and for --style"""

    bl_idname = "wallslice.save_style"
    bl_label = "Save Style"
    bl_options = set()
    needs = ("kit",)
    __annotations__ = FILEPATH | file_filter(".toml") | CONFIRM_OVERWRITE

    def invoke(self, context: Context, event: Event) -> Outcome:
        self.filepath = f"{bpy.path.clean_name(the_kit(context).name)}.toml"
        return self.browse(context)

    def act(self, context: Context) -> str:
        return self.tell("Saved", api.save_style(the_kit(context), absolute(self.filepath)))


class EditKit(Action):
    """Show the kit's meshes in a scene of their own, to model on"""

    bl_idname = "wallslice.edit_kit"
    bl_label = "Edit Kit Meshes"
    needs = ("kit", "object mode")

    def act(self, context: Context) -> None:
        if not workshop.is_workshop(context.scene):
            enter_workshop(context, the_kit(context))


class CloseKit(Action):
    """Go back to the level's scene"""

    bl_idname = "wallslice.close_kit"
    bl_label = "Back to the Level"

    def act(self, context: Context) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        self.warn(leave_workshop(context))


class ResetKit(Action):
    """Go back to generated meshes. Your own stay in the kit as spares"""

    bl_idname = "wallslice.reset_kit"
    bl_label = "Reset Kit Meshes"
    needs = ("kit", "object mode")

    def act(self, context: Context) -> None:
        self.warn(api.reset_kit(the_kit(context)))


class SliceMesh(Action):
    """Make a kit from the selected wall or block. Further walls, floors and doors are matched by name"""

    bl_idname = "wallslice.slice_mesh"
    bl_label = "Slice My Mesh"
    needs = ("mesh", "object mode")
    __annotations__ = fields(Hints, options={"SKIP_SAVE"})

    def act(self, context: Context) -> str:
        # Of the scene that is left, if this is the workshop.
        others = [each for each in context.selected_objects if _is_model(each)]
        pieces = [context.object, *others] if context.object in others else [context.object]
        kit, notes = api.slice_mesh(_user(context), *pieces, **values_of(self, Hints))
        show_if_unused(context, kit)
        self.warn(notes)
        return _made(self, kit)


def _is_model(candidate: Object) -> bool:
    is_of_level = Level.holding(candidate) or LEVEL in custom(candidate)
    return not is_of_level and bool(shown_parts(family_of(candidate)))


class AssignPiece(Action):
    """Use the selected mesh as one of the kit's pieces"""

    bl_idname = "wallslice.assign_piece"
    bl_label = "Use Mesh as Piece"
    needs = ("kit", "mesh", "object mode")
    __annotations__ = {
        "piece": bpy_props.EnumProperty(name="Piece", items=[*_FITTED, *_EXACT], default="solid"),
        "as_variant": bpy_props.BoolProperty(
            name="As Variant", description="Keep the present mesh too, and mix the two", options={"SKIP_SAVE"}
        ),
        "front": field("front", Hints.specs()["front"], options={"SKIP_SAVE"}),
    }

    def act(self, context: Context) -> None:
        self.warn(api.assign_piece(the_kit(context), context.object, self.piece, self.as_variant, self.front))


class CheckFit(Action):
    """Check each piece's size, origin, transform, corners and seams"""

    bl_idname = "wallslice.check_fit"
    bl_label = "Check Kit Fit"
    bl_options = set()
    needs = ("kit",)

    def act(self, context: Context) -> str | None:
        problems = api.check_fit(the_kit(context))
        self.warn(problems)
        if problems and state.viewport(context):

            def draw(menu: Menu, context: Context) -> None:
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

    def invoke(self, context: Context, event: Event) -> Outcome:
        return self.browse(context)

    def act(self, context: Context) -> str:
        return self.tell("Wrote the templates to", api.uv_template(the_kit(context), absolute(self.directory)))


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
