"""Operators that add, change and save levels."""

from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from .. import api
from ..blender import sources
from ..blender.level import Level
from ..maps.reader import SAMPLE, SUFFIXES, Reading, samples
from ..maps.strokes import blank_map, paint
from ..maps.tilemap import KINDS
from ..maps.writer import write_map
from . import kit_operators, picking, state
from .fields import absolute, draw_fields, fields, values_of
from .operator import CONFIRM_OVERWRITE, FILEPATH, Action, file_filter, the_level
from .paint import PaintTool
from .properties import ICONS

_props: Any = bpy.props
_NEW_ROOM = (11, 8)


def _corners(level: Level) -> np.ndarray:
    (left, top), (width, height) = level.origin, level.size
    matrix = picking.grid_matrix(level)
    return np.array([matrix @ Vector((left + x, -top - y, 0)) for x in (0, width) for y in (0, height)])


def _add(operator: Action, context: Any, source: Any, **options: Any) -> Level:
    kit_operators.leave_workshop(context)
    others = Level.all(context.scene)
    level, notes = api.import_map(source, context.scene, **options)
    operator.warn(notes)
    if others and level not in others and state.viewport(context):  # beside them, rather than on top
        level.root.location.x = (
            max(_corners(other)[:, 0].max() for other in others) + 2 * picking.profile_of(level).size
        )
    state.select(context, level)
    state.look_at(context, _corners(level))
    return level


class ImportMap(Action):
    """Build a level from a text, JSON or CSV tile map"""

    bl_idname = "wallslice.import_map"
    bl_label = "Import Tile Map"
    __annotations__ = FILEPATH | file_filter(*SUFFIXES) | fields(Reading, options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return self.execute(context) if self.filepath else self.browse(context)

    def draw(self, context: Any) -> None:
        draw_fields(self.split_layout(), self, "wall", "level", "spaces")

    def act(self, context: Any) -> str:
        tile_map = _add(self, context, absolute(self.filepath), **values_of(self, Reading)).map
        return f"Built {tile_map.width} x {tile_map.height} cells with {tile_map.count('wall'):,} walls"


class DropMap(bpy.types.FileHandler):
    bl_idname = "WALLSLICE_FH_map"
    bl_label = "WallSlice Tile Map"
    bl_import_operator = ImportMap.bl_idname
    bl_file_extensions = ";".join(SUFFIXES)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return bool(context.area and context.area.type == "VIEW_3D")


class NewLevel(Action):
    """Add a walled room to paint on"""

    bl_idname = "wallslice.new_level"
    bl_label = "New Level"
    needs = ("object mode",)

    def act(self, context: Any) -> None:
        blank = blank_map()
        room, _ = paint(blank, "room", [(0, 0), _NEW_ROOM], blank.first("wall"))
        _add(self, context, room, name="Level")
        if context.area and context.area.type == "VIEW_3D" and state.viewport(context):
            bpy.ops.wm.tool_set_by_id(name=PaintTool.bl_idname)


class AddSample(Action):
    """Add one of the sample levels"""

    bl_idname = "wallslice.add_sample"
    bl_label = "Sample Level"
    needs = ("object mode",)
    __annotations__ = {
        "sample": _props.EnumProperty(name="Sample", items=[(n, n.title(), "") for n in samples()], default="tour")
    }

    def act(self, context: Any) -> None:
        _add(self, context, SAMPLE + self.sample)


class Rebuild(Action):
    """Build the level again from its stored map and its kits"""

    bl_idname = "wallslice.rebuild"
    bl_label = "Rebuild Level"
    needs = ("level",)

    def act(self, context: Any) -> None:
        the_level(context).rebuild()


class SaveMap(Action):
    """Save the level's map as text or JSON. The level then follows that file"""

    bl_idname = "wallslice.save_map"
    bl_label = "Save Map"
    bl_options = {"UNDO"}
    needs = ("level",)
    __annotations__ = FILEPATH | file_filter(".txt", ".json") | CONFIRM_OVERWRITE

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.filepath = f"{bpy.path.clean_name(the_level(context).name)}.json"
        return self.browse(context)

    def act(self, context: Any) -> str:
        level, path = the_level(context), absolute(self.filepath)
        path = path if path.suffix.lower() in (".txt", ".json") else path.with_name(path.name + ".json")
        written = write_map(level.map, path)
        sources.follow(level, path, Reading())
        return f"Saved {' and '.join(map(str, written))}"


class EditAsText(Action):
    """Put the map in a Text block. The level follows as you type"""

    bl_idname = "wallslice.edit_as_text"
    bl_label = "Edit as Text"
    needs = ("level",)

    def act(self, context: Any) -> str:
        text = sources.as_text_block(the_level(context))
        if state.viewport(context) and context.area and context.area.type == "VIEW_3D":
            if not any(area.type == "TEXT_EDITOR" for area in context.screen.areas):
                bpy.ops.screen.area_split(direction="VERTICAL", factor=0.3)
                context.screen.areas[-1].type = "TEXT_EDITOR"
            editor = next(area for area in context.screen.areas if area.type == "TEXT_EDITOR").spaces.active
            editor.text, editor.top = text, 0
        return f'The level follows the Text block "{text.name}"'


class Reload(Action):
    """Take the map from its file or Text block. What you have painted is kept in a Text block"""

    bl_idname = "wallslice.reload"
    bl_label = "Take the Source's Map"
    needs = ("level",)

    def act(self, context: Any) -> None:
        self.warn(sources.reload(the_level(context)))


class KeepPainted(Action):
    """Keep the level as painted and stop following its source, which is left as it is"""

    bl_idname = "wallslice.keep_painted"
    bl_label = "Keep the Painted Map"
    needs = ("level",)

    def act(self, context: Any) -> None:
        sources.keep_painted(the_level(context))


class MakeObjects(Action):
    """Turn the level into one linked object for each wall, for editing by hand. It can no longer be painted"""

    bl_idname = "wallslice.make_objects"
    bl_label = "Convert Level to Objects"
    needs = ("level", "object mode")

    def act(self, context: Any) -> str:
        level = the_level(context)
        tile_map = level.map
        walls = level.dissolve()
        return f'Made {walls:,} walls; the map is kept in the Text block "{sources.back_up(level, tile_map).name}"'


class AddTile(Action):
    """Add an entry to the legend, and paint with it"""

    bl_idname = "wallslice.add_tile"
    bl_label = "Add Tile Type"
    needs = ("level",)
    __annotations__ = {
        "kind": _props.EnumProperty(
            name="Kind", items=[(k, k.title(), "", ICONS[k], n) for n, k in enumerate(KINDS[:-1])]
        )
    }

    def act(self, context: Any) -> None:
        level = the_level(context)
        level.set_map(level.map.with_new_tile(self.kind))
        level.data[state.BRUSH] = ord(level.tiles[-1].glyph)


class RemoveTile(Action):
    """Remove the brush's entry from the legend, if no cell uses it"""

    bl_idname = "wallslice.remove_tile"
    bl_label = "Remove Tile Type"
    needs = ("level",)

    def act(self, context: Any) -> None:
        level = the_level(context)
        level.set_map(level.map.without_entry(state.brush_tile(level).glyph))


CLASSES = (
    ImportMap,
    DropMap,
    NewLevel,
    AddSample,
    Rebuild,
    SaveMap,
    EditAsText,
    Reload,
    KeepPainted,
    MakeObjects,
    AddTile,
    RemoveTile,
)
