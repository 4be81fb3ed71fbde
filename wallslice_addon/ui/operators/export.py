"""File > Export."""

from functools import partial
from pathlib import Path

import bpy
from bpy.types import Context, Event

from ... import api
from ...api.options import Result
from ...api.orders import applicable
from ...core.errors import WallSliceError
from ...core.files import file_name
from ...engines import ENGINES
from ...engines.model import Meshing
from ...sprites.sheet import Baking
from ...tiling.passages import Body
from .. import state
from ..fields import absolute, bpy_props, draw_fields, values_of
from ..operator import CONFIRM_OVERWRITE, FILEPATH, Action, Outcome, the_level

_FILES = {
    "glb": "glTF (.glb)",
    "fbx": "FBX (.fbx)",
    "obj": "Wavefront (.obj)",
    "usdc": "USD (.usdc)",
    "usda": "USD as text (.usda)",
    "json": "Placements (.json)",
}
_IN_BROWSER = (*Meshing.specs(), "body_width", "view", "tile_px", "variants", "shadow", "normals", "outline")


class ExportLevel(Action):
    """Export the level as one model file, or as a folder for a game engine, with collision"""

    bl_idname = "wallslice.export_level"
    bl_label = "Export Level"
    bl_options = set()
    needs = ("level", "object mode")
    __annotations__ = (
        FILEPATH
        | CONFIRM_OVERWRITE
        | {
            "engine": bpy_props.EnumProperty(
                name="For",
                description="An engine gets a folder with collision; a model file holds only what is seen",
                items=[(name, engine.label, "") for name, engine in ENGINES.items()]
                + [(*item, "") for item in _FILES.items()],
                default="glb",
                options={"SKIP_SAVE"},
            )
        }
    )

    def _default_name(self, context: Context) -> str:
        name = file_name(the_level(context).name)
        return f"{name}_{self.engine}" if self.engine in ENGINES else f"{name}.{self.engine}"

    def invoke(self, context: Context, event: Event) -> Outcome:
        last = state.last_export(context)
        is_again = state.was_exported(context) and state.settings_of(context.scene).last_engine == self.engine
        self.filepath = str(
            last if is_again else (last or Path(bpy.data.filepath)).parent / self._default_name(context)
        )
        return self.browse(context)

    def check(self, context: Context) -> bool:
        """Keeps the name's suffix in step with the format."""
        path, before = Path(self.filepath), self.filepath
        if path.name and path.suffix[1:] in ("", *_FILES):
            self.filepath = str(path.with_suffix("" if self.engine in ENGINES else f".{self.engine}"))
        return bool(self.filepath != before)

    def draw(self, context: Context) -> None:
        layout = self.split_layout()
        layout.prop(self, "engine")
        applies = applicable("export" if self.engine in ENGINES else "build", self._target())
        draw_fields(layout, state.settings_of(context.scene), *(name for name in _IN_BROWSER if name in applies))

    def _target(self) -> str:
        return self.engine if self.engine in ENGINES else f".{self.engine}"

    def _path(self, context: Context) -> Path:
        path = absolute(self.filepath or "//" + self._default_name(context))
        if self.engine in ENGINES:
            return path
        if path.is_dir() or self.filepath.endswith(("/", "\\")):
            path /= self._default_name(context)
        if self.properties.is_property_set("engine") and path.suffix.lower()[1:] in set(_FILES) - {self.engine}:
            raise WallSliceError(f"{path.name} is not a name for a .{self.engine} file")
        return path if path.suffix else path.with_suffix(f".{self.engine}")

    def act(self, context: Context) -> str:
        if not self.filepath and not bpy.data.filepath:
            raise WallSliceError("save the .blend first, or choose where to write")
        path = self._path(context)
        result = _export(context, path, self.engine)
        if self.options.is_invoke:
            state.note_export(context, the_level(context), path, self.engine)
        return self.tell("Exported to", result)


class ExportAgain(Action):
    """Export this level as it was last exported, to the same place. Files that you have changed there are kept"""

    bl_idname = "wallslice.export_again"
    bl_label = "Export Again"
    bl_options = set()
    needs = ("level", "object mode", "export")

    def act(self, context: Context) -> str:
        settings = state.settings_of(context.scene)
        return self.tell("Exported to", _export(context, absolute(settings.last_export), settings.last_engine))


def _export(context: Context, path: Path, engine: str) -> Result:
    # The sidebar holds the settings of every kind of output.
    applies = applicable("export", engine) if engine in ENGINES else applicable("build", path.suffix.lower())
    settings = values_of(state.settings_of(context.scene), Meshing, Body, Baking)
    options = {name: value for name, value in settings.items() if name in applies}
    if options.get("instances"):
        options.pop("chunk", None)
    write = partial(api.export, engine=engine) if engine in ENGINES else api.build
    return write(the_level(context), path, **options)
