"""Operators that add, change and save levels."""

from typing import Any

import bpy
from bpy.types import Context, Event, Scene

from ... import api
from ...api.scenes import Imported
from ...blender.levels.level import Level
from ...core.errors import WallSliceError
from ...maps.kinds import KINDS
from ...maps.reader import SAMPLE, SUFFIXES, samples
from ...maps.reading import Reading
from .. import framing, state
from ..fields import absolute, bpy_props, draw_fields, fields, values_of
from ..operator import CONFIRM_OVERWRITE, FILEPATH, Action, Outcome, file_filter, the_level
from ..tools.paint import PaintTool
from ..workshop import leave_workshop

_SCALES = [
    ("walkable", "Walkable Room", "Stone walls 3 m high, on tiles of 2 m"),
    ("board", "1 m Board", "Plain blocks of 1 m, as for a board game or a blockout"),
]
# A property of Blender's is a number or text, never either.
_LEVEL_NAME = {
    "level_name": bpy_props.StringProperty(
        name="Level Name",
        description="Which level of an LDtk project to take, instead of by number",
        options={"SKIP_SAVE"},
    )
}


class Adding(Action):
    """Subclasses write `add`. The new level is put clear of all else, selected and framed."""

    is_from_file = False  # then a script finds it at the origin

    def add(self, scene: Scene) -> Imported:
        raise NotImplementedError

    def act(self, context: Context) -> str:
        leave_workshop(context)
        others = Level.all(context.scene)
        level, notes = self.add(context.scene)
        self.warn(notes)
        if level not in others and (state.viewport(context) or not self.is_from_file):
            framing.put_clear(context, level)
        state.select(context, level)
        framing.look_at(context, framing.corners_of(level), is_from_south=level not in others)
        return f"Built {level.region.width} x {level.region.height} cells"


class ImportMap(Adding):
    """Build a level from a tile map: text, JSON, CSV, Tiled, LDtk or PNG"""

    bl_idname = "wallslice.import_map"
    bl_label = "Import Tile Map"
    is_from_file = True
    __annotations__ = FILEPATH | file_filter(*SUFFIXES) | fields(Reading, options={"SKIP_SAVE"}) | _LEVEL_NAME

    def invoke(self, context: Context, event: Event) -> Outcome:
        return self.execute(context) if self.filepath else self.browse(context)

    def draw(self, context: Context) -> None:
        draw_fields(self.split_layout(), self, "wall", "level", "level_name", "spaces", "cell_px")

    def add(self, scene: Scene) -> Imported:
        options = values_of(self, Reading)
        if self.level_name and "level" in options:
            raise WallSliceError("give a level's number or its name, not both")
        options |= {"level": self.level_name} if self.level_name else {}
        return api.import_map(absolute(self.filepath), scene, **options)


class DropMap(bpy.types.FileHandler):
    bl_idname = "WALLSLICE_FH_map"
    bl_label = "WallSlice Tile Map"
    bl_import_operator = ImportMap.bl_idname
    bl_file_extensions = ";".join(SUFFIXES)

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return bool(context.area and context.area.type == "VIEW_3D")


class NewLevel(Adding):
    """Add a walled room to paint on"""

    bl_idname = "wallslice.new_level"
    bl_label = "New Level"
    needs = ("object mode",)
    __annotations__ = {"scale": bpy_props.EnumProperty(name="Scale", items=_SCALES, options={"SKIP_SAVE"})}

    def add(self, scene: Scene) -> Imported:
        return api.new_level(scene, is_board=self.scale == "board")

    def act(self, context: Context) -> str:
        message = super().act(context)
        if context.area and context.area.type == "VIEW_3D" and state.viewport(context):
            bpy.ops.wm.tool_set_by_id(name=PaintTool.bl_idname)
        return message


class AddSample(Adding):
    """Add one of the sample levels"""

    bl_idname = "wallslice.add_sample"
    bl_label = "Sample Level"
    is_from_file = True
    needs = ("object mode",)
    __annotations__ = {
        "sample": bpy_props.EnumProperty(name="Sample", items=[(n, n.title(), "") for n in samples()], default="tour")
    }

    def add(self, scene: Scene) -> Imported:
        return api.import_map(SAMPLE + self.sample, scene)


class SelectLevel(Action):
    """Select the whole level, to move, turn or scale it, and show all of it"""

    bl_idname = "wallslice.select_level"
    bl_label = "Select Level"
    needs = ("level", "object mode")

    def act(self, context: Context) -> None:
        state.select(context, the_level(context))
        framing.look_at(context, framing.corners_of(the_level(context)))


class Rebuild(Action):
    """Build the level again from its stored map and its kits"""

    bl_idname = "wallslice.rebuild"
    bl_label = "Rebuild Level"
    needs = ("level",)

    def act(self, context: Context) -> None:
        self.warn(api.rebuild(the_level(context)))


class SaveMap(Action):
    """Save the level's map as text or JSON. The level then follows that file"""

    bl_idname = "wallslice.save_map"
    bl_label = "Save Map"
    bl_options = {"UNDO"}
    needs = ("level",)
    __annotations__ = FILEPATH | file_filter(".txt", ".json") | CONFIRM_OVERWRITE

    def invoke(self, context: Context, event: Event) -> Outcome:
        self.filepath = f"{bpy.path.clean_name(the_level(context).name)}.json"
        return self.browse(context)

    def act(self, context: Context) -> str:
        return self.tell("Saved", api.save_map(the_level(context), absolute(self.filepath)))


class EditAsText(Action):
    """Put the map in a Text block. The level follows as you type"""

    bl_idname = "wallslice.edit_as_text"
    bl_label = "Edit as Text"
    needs = ("level",)

    def act(self, context: Context) -> str:
        text = api.edit_as_text(the_level(context))
        if state.viewport(context) and context.area and context.area.type == "VIEW_3D":
            if not any(area.type == "TEXT_EDITOR" for area in context.screen.areas):
                bpy.ops.screen.area_split(direction="VERTICAL", factor=0.3)
                context.screen.areas[-1].type = "TEXT_EDITOR"
            editor: Any = next(area for area in context.screen.areas if area.type == "TEXT_EDITOR").spaces.active
            editor.text, editor.top = text, 0
        return f'The level follows the Text block "{text.name}"'


class Reload(Action):
    """Take the map from its file or Text block. What you have painted is kept in a Text block"""

    bl_idname = "wallslice.reload"
    bl_label = "Take the Source's Map"
    needs = ("level",)

    def act(self, context: Context) -> None:
        self.warn(api.reload(the_level(context)))


class KeepPainted(Action):
    """Keep the level as painted and stop following its source, which is left as it is"""

    bl_idname = "wallslice.keep_painted"
    bl_label = "Keep the Painted Map"
    needs = ("level",)

    def act(self, context: Context) -> None:
        api.keep_painted(the_level(context))


class MakeObjects(Action):
    """Turn the level into one linked object for each wall, for editing by hand. It can no longer be painted"""

    bl_idname = "wallslice.make_objects"
    bl_label = "Convert Level to Objects"
    needs = ("level", "object mode")

    def act(self, context: Context) -> str:
        return f"Made the walls objects; {'; '.join(api.make_objects(the_level(context)))}"


class DeleteLevel(Action):
    """Remove the level. Its kits, your props and anything that you have changed stay, and so does a painted map"""

    bl_idname = "wallslice.delete_level"
    bl_label = "Delete Level"
    needs = ("level", "object mode")

    def act(self, context: Context) -> None:
        self.warn(api.delete_level(the_level(context)))


class DismissNotes(Action):
    """Empty this list. What it names stays in the file"""

    bl_idname = "wallslice.dismiss_notes"
    bl_label = "Dismiss"
    bl_options = {"UNDO", "INTERNAL"}
    needs = ("level",)

    def act(self, context: Context) -> None:
        api.dismiss_notes(the_level(context))


class AddTile(Action):
    """Add a brush, and paint with it"""

    bl_idname = "wallslice.add_tile"
    bl_label = "Add Brush"
    needs = ("level",)
    __annotations__ = {
        "kind": bpy_props.EnumProperty(
            name="Kind", items=[(k, k.title(), "", KINDS[k].icon, n) for n, k in enumerate(KINDS) if k != "void"]
        ),
        "prop": bpy_props.StringProperty(name="Prop", options={"SKIP_SAVE", "HIDDEN"}),
    }

    def act(self, context: Context) -> None:
        level = the_level(context)
        state.set_brush(level, api.add_tile(level, self.kind, name=self.prop, prop=self.prop).glyph)


class RemoveTile(Action):
    """Remove this brush, if nothing is painted with it"""

    bl_idname = "wallslice.remove_tile"
    bl_label = "Remove Brush"
    needs = ("level",)

    def act(self, context: Context) -> None:
        level = the_level(context)
        self.warn(api.remove_tile(level, state.brush_tile(level).glyph))


CLASSES = (
    ImportMap,
    DropMap,
    NewLevel,
    AddSample,
    SelectLevel,
    Rebuild,
    SaveMap,
    EditAsText,
    Reload,
    KeepPainted,
    MakeObjects,
    DeleteLevel,
    DismissNotes,
    AddTile,
    RemoveTile,
)
