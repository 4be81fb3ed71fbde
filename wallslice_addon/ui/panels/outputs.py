"""Export, and sprites."""

from bpy.types import Context, UILayout

from ...sprites.layouts import LAYOUTS, refuse_unfit
from .. import state
from ..fields import draw_fields
from ..operators import bake
from ..operators.export import ExportAgain, ExportLevel
from .base import Folded, Open, tall_row


class ExportPanel(Open):
    bl_idname, bl_label = "WALLSLICE_PT_export", "Export"
    needs = ("level's scene", "level")

    def fill(self, layout: UILayout, context: Context) -> None:
        row = tall_row(layout)
        row.operator_menu_enum(ExportLevel.bl_idname, "engine", text="Export", icon="EXPORT")
        row.operator(ExportAgain.bl_idname, text="Again", icon="FILE_REFRESH")


class SpritesPanel(Folded):
    bl_idname, bl_label = "WALLSLICE_PT_sprites", "Sprites"
    needs = ("level's scene",)

    def fill(self, layout: UILayout, context: Context) -> None:
        settings, kit = state.settings_of(context.scene), state.active_kit(context)
        draw_fields(layout, settings, "layout", "view", "tile_px", "directory")
        if bake.progress is not None:
            tall_row(layout).progress(factor=bake.progress, text="Baking; Esc cancels")
            return
        tall_row(layout).operator(bake.BakeSprites.bl_idname, icon="RENDER_STILL")
        bake.draw_result(layout, scale=5)
        if kit:
            refuse_unfit(LAYOUTS[settings.layout], kit.name, kit.style)


class LookPanel(Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_sprite_look", "Look", SpritesPanel.bl_idname

    def fill(self, layout: UILayout, context: Context) -> None:
        settings = state.settings_of(context.scene)
        draw_fields(layout, settings, "shading", "drawn_height", "variants", "outline", "ink", "smooth")
        draw_fields(layout, settings, "palette", "color", "tint")


class LayersPanel(Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_layers", "Layers and Quality", SpritesPanel.bl_idname

    def fill(self, layout: UILayout, context: Context) -> None:
        settings = state.settings_of(context.scene)
        draw_fields(layout, settings, "normals", "grey", "shadow", "atlas", "overlay")
        draw_fields(layout, settings, *LAYOUTS[settings.layout].settings, "renderer", "samples")


CLASSES = (ExportPanel, SpritesPanel, LookPanel, LayersPanel)
