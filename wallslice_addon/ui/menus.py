"""Our menus, and our entries in Blender's. F3 finds whatever is in a menu."""

import bpy
from bpy.types import Context, Menu

from ..art.props import PROPS
from ..blender.kits.kit import Kit
from ..styles.style import PRESETS
from .operators import kits, levels, props
from .operators.bake import BakeSprites
from .operators.export import ExportLevel
from .operators.generate import GenerateLevel
from .operators.stage import Stage
from .operators.walk import Walk
from .tools import region_tool

_PROPS_IN_A_COLUMN = 10


class KitMenu(bpy.types.Menu):
    """Choose a built-in style, or another kit"""

    bl_idname = "WALLSLICE_MT_kit"
    bl_label = "Style"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_enum(kits.UseStyle.bl_idname, "style")
        layout.separator()
        for kit in (kit for kit in Kit.all() if kit.source not in PRESETS or kit.name != kit.source):
            choice = layout.operator(kits.UseCollection.bl_idname, text=kit.name, icon="OUTLINER_COLLECTION")
            choice.collection = kit.collection.name
        layout.operator(
            kits.UseCollection.bl_idname, text="Use Active Collection", icon="COLLECTION_NEW"
        ).collection = ""
        layout.operator(kits.BuildKit.bl_idname, icon="ADD")
        layout.separator()
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator(kits.LoadKit.bl_idname, text="Load Style or Kit...", icon="FILEBROWSER")
        layout.operator(kits.SaveStyle.bl_idname, text="Save Style...", icon="FILE_TICK")


class StartMenu(bpy.types.Menu):
    """Other ways to start"""

    bl_idname = "WALLSLICE_MT_start"
    bl_label = "WallSlice"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_enum(levels.NewLevel.bl_idname, "scale")
        layout.separator()
        layout.operator_enum(GenerateLevel.bl_idname, "kind")
        layout.separator()
        layout.operator_menu_enum(levels.AddSample.bl_idname, "sample", text="Sample", icon="ASSET_MANAGER")
        layout.operator(kits.BuildKit.bl_idname, text="Kit Only", icon="MOD_BEVEL")


class BrushMenu(bpy.types.Menu):
    """Add a brush"""

    bl_idname = "WALLSLICE_MT_brush"
    bl_label = "Add Brush"

    def draw(self, context: Context) -> None:
        row = self.layout.row()
        row.column().operator_enum(levels.AddTile.bl_idname, "kind")
        for start in range(0, len(PROPS), _PROPS_IN_A_COLUMN):
            column = row.column()
            for name in sorted(PROPS)[start : start + _PROPS_IN_A_COLUMN]:
                choice = column.operator(levels.AddTile.bl_idname, text=name.replace("_", " ").capitalize())
                choice.kind, choice.prop = "marker", name


class ObjectMenu(bpy.types.Menu):
    bl_idname = "WALLSLICE_MT_object"
    bl_label = "WallSlice"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        for group in (
            (levels.Rebuild, levels.SaveMap, levels.EditAsText, levels.Reload, levels.MakeObjects, levels.DeleteLevel),
            (kits.EditKit, kits.CloseKit, kits.SliceMesh, kits.CheckFit, kits.UvTemplate, kits.ResetKit),
            region_tool.MENU,
            props.CLASSES,
            (Walk, Stage, BakeSprites, ExportLevel),
        ):
            for operator in group:
                layout.operator(operator.bl_idname)
            layout.separator()
        layout.menu(KitMenu.bl_idname)


def _add(menu: Menu, context: Context) -> None:
    menu.layout.separator()
    menu.layout.menu(StartMenu.bl_idname, icon="MOD_BUILD")


def _object(menu: Menu, context: Context) -> None:
    menu.layout.menu(ObjectMenu.bl_idname)


def _import(menu: Menu, context: Context) -> None:
    menu.layout.operator(levels.ImportMap.bl_idname, text="WallSlice Tile Map (.txt, .json, .csv)")


def _export(menu: Menu, context: Context) -> None:
    menu.layout.operator_menu_enum(ExportLevel.bl_idname, "engine", text="WallSlice Level")


CLASSES = (KitMenu, StartMenu, BrushMenu, ObjectMenu)
_ENTRIES = {
    "VIEW3D_MT_add": _add,
    "VIEW3D_MT_object": _object,
    "TOPBAR_MT_file_import": _import,
    "TOPBAR_MT_file_export": _export,
}


def attach() -> None:
    for menu, draw in _ENTRIES.items():
        getattr(bpy.types, menu).append(draw)


def detach() -> None:
    for menu, draw in _ENTRIES.items():
        getattr(bpy.types, menu).remove(draw)
