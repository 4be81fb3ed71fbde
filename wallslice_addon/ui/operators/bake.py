"""Baking sprites from the window: with progress and Esc, and the result shown at the end."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews
import numpy as np
from bpy.types import Context, Event, UILayout

from ... import api
from ...api.sprites import preview
from ...blender.rendering.bake import finished
from ...core.color import Image, paste, resized
from ...core.errors import WallSliceError
from ...maps.reader import SAMPLE, read_map
from ...maps.reading import Reading
from ...sprites.film import COLOR
from ...sprites.sheet import Baking, Sheet
from .. import state
from ..fields import absolute, fields, path_field, values_of
from ..icons import preview_pixels
from ..operator import Action, Outcome

_PREVIEW = 512  # pixels a side
_BACKDROP = (96, 96, 100, 255)
_operators: Any = getattr(bpy.ops, "wallslice")  # noqa: B009
_shown: dict[str, Any] = {}  # the previews of the last bake, which are no part of the file
progress: float | None = None


def beside_blend(suffix: str) -> Path:
    if not bpy.data.filepath:
        raise WallSliceError("save the .blend first, or choose where to write")
    return Path(bpy.data.filepath).with_name(Path(bpy.data.filepath).stem + suffix)


class BakeSprites(Action):
    """Bake an autotile sprite sheet from the level's kits. Your scene and its settings are not touched"""

    bl_idname = "wallslice.bake_sprites"
    bl_label = "Bake Sprites"
    bl_options = set()
    __annotations__ = fields(Baking, options={"SKIP_SAVE", "HIDDEN"}) | {
        "directory": path_field("Folder", "", "DIR_PATH", {"SKIP_SAVE"})
    }

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("A bake is running")
        return progress is None

    def _start(self, context: Context) -> Generator[float, None, Sheet]:
        settings = state.settings_of(context.scene)
        chosen = self.directory or settings.directory
        is_lost = chosen.startswith("//") and not bpy.data.filepath
        self._folder = absolute(chosen) if chosen and not is_lost else beside_blend("_sprites")
        options = values_of(settings, Baking) | values_of(self.properties, Baking, only_set=True)
        subject: Any = state.active_level(context) or state.active_kit(context) or ()
        return api.bake_in_steps(self._folder, subject, **options)

    def act(self, context: Context) -> str:
        return self._end(finished(self._start(context)))

    def _end(self, sheet: Sheet) -> str:
        self.warn(sheet.notes)
        if not bpy.app.background:
            _show(sheet, self._folder)
        return f"Baked {sheet.layout.name} to {self._folder}"

    def invoke(self, context: Context, event: Event) -> Outcome:
        global progress
        if bpy.app.background:
            return self.execute(context)
        if not (self.directory or state.settings_of(context.scene).directory or bpy.data.filepath):
            _operators.choose_sprite_folder("INVOKE_DEFAULT")
            return {"CANCELLED"}
        try:
            self._steps = self._start(context)
        except WallSliceError as error:
            return self.fail(error)
        progress = 0.0
        self._timer = context.window_manager.event_timer_add(0.02, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Outcome:
        """Takes all events, so that nothing can change the kits between two steps."""
        global progress
        if event.type == "ESC":
            self.cancel(context)
            self.report({"WARNING"}, "Bake cancelled; nothing was written")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        try:
            progress = next(self._steps)
        except StopIteration as end:
            self.cancel(context)
            self.report({"INFO"}, self._end(end.value))
            return {"FINISHED"}
        except Exception as error:
            self.cancel(context)
            if isinstance(error, WallSliceError):
                return self.fail(error)
            raise
        context.workspace.status_text_set(f"Baking sprites: {progress:.0%}    Esc: cancel")
        state.redraw()
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        global progress
        progress = None
        self._steps.close()
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)
        state.redraw()


class ChooseSpriteFolder(Action):
    """Choose where sprites go, and bake them"""

    bl_idname = "wallslice.choose_sprite_folder"
    bl_label = "Bake Here"
    bl_options = {"INTERNAL"}
    __annotations__ = {"directory": path_field("Folder", "", "DIR_PATH")}

    def invoke(self, context: Context, event: Event) -> Outcome:
        return self.browse(context)

    def act(self, context: Context) -> None:
        state.settings_of(context.scene).directory = self.directory
        _operators.bake_sprites("INVOKE_DEFAULT")


class ShowBake(Action):
    """Show the last baked sheet, and a sample map drawn with it"""

    bl_idname = "wallslice.show_bake"
    bl_label = "Last Bake"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Context, event: Event) -> Outcome:
        return context.window_manager.invoke_popup(self, width=680)

    def draw(self, context: Context) -> None:
        draw_result(self.layout, scale=16)

    def act(self, context: Context) -> None:
        pass


def draw_result(layout: UILayout, scale: float) -> None:
    if _shown.get("scene") == getattr(bpy.context.scene, "session_uid", ""):
        row = layout.row()
        for name in ("sheet", "map"):
            row.template_icon(_shown["previews"][name].icon_id, scale=scale)
        layout.operator("wm.path_open", text=_shown["folder"], icon="FILE_FOLDER").filepath = _shown["folder"]


def _show(sheet: Sheet, folder: Path) -> None:
    sample = read_map(SAMPLE + "tour", Reading()).map
    pictures = {"sheet": sheet.layout.pack(sheet.sets[0].layers[COLOR]), "map": preview(sheet, sample)}
    _shown["previews"].clear()
    for name, picture in pictures.items():
        icon = _shown["previews"].new(name)
        icon.image_size = (_PREVIEW, _PREVIEW)
        icon.image_pixels.foreach_set(preview_pixels(_squared(picture)))
    _shown.update(folder=str(folder), scene=getattr(bpy.context.scene, "session_uid", ""))
    _operators.show_bake("INVOKE_DEFAULT")


def _squared(picture: Image) -> Image:
    scale = _PREVIEW / max(picture.shape[:2])
    if scale > 1:
        scale = int(scale)  # so that its pixels stay alike
    height, width = (max(int(side * scale), 1) for side in picture.shape[:2])
    canvas = np.full((_PREVIEW, _PREVIEW, 4), _BACKDROP, np.uint8)
    paste(canvas, resized(picture, width, height), (_PREVIEW - width) // 2, (_PREVIEW - height) // 2)
    return canvas


def attach() -> None:
    _shown["previews"] = bpy.utils.previews.new()


def detach() -> None:
    bpy.utils.previews.remove(_shown["previews"])
    _shown.clear()


CLASSES = (BakeSprites, ChooseSpriteFolder, ShowBake)
