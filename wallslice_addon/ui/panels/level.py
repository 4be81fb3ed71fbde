"""Starting a level, and what there is to know about it."""

from collections.abc import Iterator
from typing import NamedTuple

from bpy.types import Context, UILayout

from ...blender.kits import workshop
from ...blender.levels import sources
from ...blender.levels.level import Level
from ...blender.stored import is_linked
from ...core.wording import sentence
from ...tiling.plan import Rules
from .. import menus, state
from ..fields import draw_fields
from ..operator import the_level
from ..operators import kits, levels, props
from ..operators.stage import Stage
from ..operators.walk import Walk
from .base import Folded, Open, Popover, message, tall_row

_MAX_NAMED = 6  # of the things that have been set aside
_LETTERS = 42  # on a line of the popover


class _Notice(NamedTuple):
    text: str
    is_urgent: bool = False
    remedies: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


def _notices(context: Context, level: Level) -> Iterator[_Notice]:
    if state.refusal:
        yield _Notice(state.refusal, True)
    source, status = sources.source_of(level), sources.status_of(level)
    if status == sources.CONFLICT:
        remedies = (levels.Reload.bl_idname, levels.KeepPainted.bl_idname)
        yield _Notice("Both the source and the painted level have changed.", True, remedies)
    elif status:
        yield _Notice(status.replace(str(source), source.name) if source else status, True)
    if names := level.set_aside:
        more = [f"and {len(names) - _MAX_NAMED} more"] if len(names) > _MAX_NAMED else []
        text = "Work was set aside: your changes to these no longer fit the level. They are kept, out of sight."
        yield _Notice(text, True, (levels.DismissNotes.bl_idname,), (*names[-_MAX_NAMED:], *more))
    if is_linked(level.root):
        yield _Notice("This level is linked. It can be exported here, and edited in its own file.")
    elif level.name not in context.scene.objects:
        text = "The level's empty was deleted. It comes back with the next edit."
        yield _Notice(text, remedies=(levels.DeleteLevel.bl_idname,))


class NoticesPopover(Popover):
    """What the level has to tell you"""

    bl_idname, bl_label = "WALLSLICE_PT_notices", "Notices"
    needs = ("level",)

    def fill(self, layout: UILayout, context: Context) -> None:
        for notice in _notices(context, the_level(context)):
            box = message(layout, context, notice.text, "ERROR" if notice.is_urgent else "INFO", _LETTERS)
            column = box.column(align=True)
            for name in notice.names:
                column.label(text=name, icon="HIDE_ON")
            for remedy in notice.remedies:
                box.operator(remedy)


class LevelPanel(Open):
    bl_idname, bl_label = "WALLSLICE_PT_level", "Level"

    def fill(self, layout: UILayout, context: Context) -> None:
        if workshop.is_workshop(context.scene):
            text = "This scene shows the kit. Model on the pieces; duplicate one to add a variant."
            message(layout, context, text, "INFO")
            layout.operator(kits.CloseKit.bl_idname, icon="LOOP_BACK")
        else:
            row = tall_row(layout)
            row.operator(levels.NewLevel.bl_idname, text="New", icon="ADD")
            row.menu(menus.StartMenu.bl_idname, text="", icon="DOWNARROW_HLT")
            row.operator(levels.ImportMap.bl_idname, text="Import", icon="IMPORT")
        if level := state.active_level(context):
            self._describe(layout.column(align=True), context, level)
        elif state.refusal:
            message(layout, context, state.refusal)
        elif not workshop.is_workshop(context.scene):
            message(layout, context, "Start a new level, or drop a map file on the viewport.", "INFO")

    def _describe(self, layout: UILayout, context: Context, level: Level) -> None:
        row = layout.row(align=True)
        if notice := next(_notices(context, level), None):
            told = row.row(align=True)
            told.alert, text = notice.is_urgent, sentence(notice.text)
            told.popover(NoticesPopover.bl_idname, text=text, icon="ERROR" if notice.is_urgent else "INFO")
        else:
            source = sources.source_of(level)
            name = "{}    {} × {}".format(level.name if source is None else source.name, *level.region[2:])
            row.operator(levels.SelectLevel.bl_idname, text=name, icon="MOD_BUILD" if source is None else "LINKED")
        row.menu(menus.ObjectMenu.bl_idname, text="", icon="DOWNARROW_HLT")
        row = layout.row(align=True)
        row.operator(Walk.bl_idname, text="Walk", icon="ARMATURE_DATA")
        row.operator(Stage.bl_idname, text="Light", icon="OUTLINER_OB_CAMERA")


class RulesPanel(Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_rules", "Props, Ceiling and Floor", LevelPanel.bl_idname
    needs = ("level",)
    is_split = False

    def fill(self, layout: UILayout, context: Context) -> None:
        level = the_level(context)
        names = dict.fromkeys(["dress", "ceiling", *Rules.specs()])
        draw_fields(layout.column(align=True), state.settings_of(level.root), *names)
        column = layout.column(align=True)
        column.enabled = level.rules.dress
        column.operator(props.RemoveProp.bl_idname, icon="X")
        column.operator(props.KeepProp.bl_idname, icon="PINNED")


CLASSES = (NoticesPopover, LevelPanel, RulesPanel)
