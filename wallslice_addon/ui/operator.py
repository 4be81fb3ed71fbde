"""What all our operators share."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Context, UILayout

from ..api.options import Result
from ..blender.kits.kit import Kit
from ..blender.kits.workshop import is_workshop
from ..blender.levels.level import Level
from ..core.errors import WallSliceError
from ..core.wording import sentence
from . import state
from .fields import bpy_props, path_field

Outcome = set[Any]  # what Blender wants back from an operator
FILEPATH = {"filepath": path_field("File Path", "", "FILE_PATH", {"SKIP_SAVE"})}
CONFIRM_OVERWRITE = {"check_existing": bpy_props.BoolProperty(default=True, options={"HIDDEN"})}


def file_filter(*suffixes: str) -> dict[str, Any]:
    return {
        "filter_glob": bpy_props.StringProperty(default=";".join(f"*{each}" for each in suffixes), options={"HIDDEN"})
    }


_NEEDS: dict[str, tuple[Callable[[Context], object], str]] = {
    "level": (lambda context: (level := state.active_level(context)) and level.data, "Add or import a level first"),
    "kit": (lambda context: (kit := state.active_kit(context)) and kit.style, "Add a level or a kit first"),
    "mesh": (lambda context: context.object and context.object.type in ("MESH", "EMPTY"), "Select a mesh first"),
    "level's scene": (lambda context: not is_workshop(context.scene), "Go back to the level first"),
    "export": (state.was_exported, "Choose where this level goes with Export first"),
    "object mode": (lambda context: context.mode == "OBJECT", "Switch to Object Mode first"),
}


def lacking(needs: Iterable[str], context: Context) -> str:
    """Why an operator or panel with these needs is not available; empty if it is."""
    try:
        return next((_NEEDS[need][1] for need in needs if not _NEEDS[need][0](context)), "")
    except WallSliceError as error:
        return str(error)


class Action(bpy.types.Operator):
    """Subclasses write `act`. What it returns is reported, and so is a WallSliceError."""

    bl_options: Any = {"REGISTER", "UNDO"}
    needs: tuple[str, ...] = ()  # keys of _NEEDS

    @classmethod
    def poll(cls, context: Context) -> bool:
        reason = lacking(cls.needs, context)
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def act(self, context: Context) -> str | None:
        raise NotImplementedError

    def execute(self, context: Context) -> Outcome:
        try:
            message = self.act(context)
        except WallSliceError as error:
            return self.fail(error)
        if message:
            self.report({"INFO"}, message)
        state.redraw()
        return {"FINISHED"}

    def fail(self, error: WallSliceError) -> Outcome:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}

    def warn(self, notes: Iterable[str]) -> None:
        for note in notes:
            self.report({"WARNING"}, sentence(note))

    def tell(self, done: str, result: Result) -> str:
        self.warn(result.notes)
        return f"{done} {result.output}"

    def split_layout(self) -> UILayout:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        return layout

    def browse(self, context: Context) -> Outcome:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    if TYPE_CHECKING:  # properties are declared at run time

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


def the_level(context: Context) -> Level:
    """For operators that need one."""
    level = state.active_level(context)
    assert level
    return level


def the_kit(context: Context) -> Kit:
    kit = state.active_kit(context)
    assert kit
    return kit
