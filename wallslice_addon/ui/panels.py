"""The sidebar tab, in the order of the work: level, paint, walls, sprites, export."""

import textwrap
from typing import Any, cast

import bpy
from bpy.types import Context, SpaceView3D, UILayout

from ..blender import sources, workshop
from ..blender.access import custom
from ..blender.level import Level
from ..blender.names import SLOT
from ..blender.stored import is_linked
from ..core.errors import WallSliceError
from ..maps.kinds import KINDS
from ..sprites.layouts import LAYOUTS, refuse_unfit
from ..styles.style import Profile, Style
from ..tiling.plan import Rules
from . import bake, menus, overlay, state
from . import kit_operators as kits
from . import level_operators as levels
from . import prop_operators as props
from .export import ExportLevel
from .fields import draw_fields
from .operator import lacking, the_kit, the_level
from .paint import PaintTool

_MAX_BRUSH_BUTTONS = 16
_MAX_NAMED = 6  # of the things that have been set aside


def _message(layout: UILayout, context: Context, text: str, icon: Any = "ERROR") -> UILayout:
    """Labels do not wrap by themselves."""
    box = layout.box()
    column = box.column(align=True)
    width = max(int(context.region.width / context.preferences.system.ui_scale / 6.2) - 14, 16)
    for number, line in enumerate(textwrap.wrap(text[0].upper() + text[1:], width)):
        column.label(text=line, icon="BLANK1" if number else icon)
    return box


def _tool_button(layout: UILayout, context: Context, tool: str, text: str, icon: Any) -> None:
    active = context.workspace.tools.from_space_view3d_mode(context.mode)
    row = layout.row()
    row.scale_y, row.enabled = 1.3, context.mode == "OBJECT"
    is_active = bool(active and active.idname == tool)
    button = row.operator("wm.tool_set_by_id", text=text, icon=icon, depress=is_active)
    button.name = "builtin.select_box" if is_active else tool  # a second press puts it down


class _Panel(bpy.types.Panel):
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "UI"
    bl_category = "WallSlice"
    needs: tuple[str, ...] = ()

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not lacking(cls.needs, context)

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        try:
            self.fill(layout, context)
        except WallSliceError as error:  # data from a newer WallSlice
            _message(layout, context, str(error))

    def fill(self, layout: UILayout, context: Context) -> None:
        raise NotImplementedError


class _Folded(_Panel):
    bl_options = {"DEFAULT_CLOSED"}


class LevelPanel(_Panel):
    bl_idname, bl_label = "WALLSLICE_PT_level", "Level"

    def fill(self, layout: UILayout, context: Context) -> None:
        if state.refusal:
            _message(layout, context, state.refusal)
        if workshop.is_workshop(context.scene):
            _message(
                layout,
                context,
                "This scene shows the kit. Model on the pieces; duplicate one to add a variant.",
                "INFO",
            )
            layout.operator(kits.CloseKit.bl_idname, icon="LOOP_BACK")
            return
        row = layout.row(align=True)
        row.scale_y = 1.3
        row.operator(levels.NewLevel.bl_idname, text="New", icon="ADD")
        row.operator_menu_enum(levels.AddSample.bl_idname, "sample", text="Sample")
        row.operator(levels.ImportMap.bl_idname, text="Import", icon="IMPORT")
        if level := state.active_level(context):
            self._describe(layout, context, level)
        else:
            _message(layout, context, "Start a new level, open a sample, or drop a map file on the viewport.", "INFO")

    def _describe(self, layout: UILayout, context: Context, level: Level) -> None:
        row = layout.row()
        row.label(text="{}    {} x {}".format(level.name, *level.region[2:]), icon="MOD_BUILD")
        row.menu(menus.ObjectMenu.bl_idname, text="", icon="DOWNARROW_HLT")
        if (source := sources.source_of(level)) is not None:
            layout.label(text=f"Follows {source.name}", icon="LINKED")
        if (status := sources.status_of(level)) == sources.CONFLICT:
            box = _message(layout, context, "Both the source and the painted level have changed.")
            box.operator(levels.Reload.bl_idname)
            box.operator(levels.KeepPainted.bl_idname)
        elif status:
            _message(layout, context, status.replace(str(source), source.name) if source else status)
        self._tell(layout, context, level)
        row = layout.row(align=True)
        row.operator(levels.EditAsText.bl_idname, icon="TEXT")
        row.operator(levels.SaveMap.bl_idname, icon="FILE_TICK")
        shading = cast(SpaceView3D, context.space_data).shading
        if shading.type == "SOLID" and shading.color_type != "TEXTURE":
            layout.use_property_split = False
            layout.prop_enum(shading, "color_type", "TEXTURE", text="Show Textures in Viewport", icon="TEXTURE")

    def _tell(self, layout: UILayout, context: Context, level: Level) -> None:
        if is_linked(level.root):
            _message(
                layout, context, "This level is linked. It can be exported here, and edited in its own file.", "INFO"
            )
        elif level.name not in context.scene.objects:
            box = _message(layout, context, "The level's empty was deleted. It comes back with the next edit.", "INFO")
            box.operator(levels.DeleteLevel.bl_idname, icon="TRASH")
        if names := level.set_aside:
            box = _message(
                layout, context, "Your changes to these no longer fit the level. They are kept, out of sight.", "INFO"
            )
            column = box.column(align=True)
            for name in names[-_MAX_NAMED:]:
                column.label(text=name, icon="HIDE_ON")
            if len(names) > _MAX_NAMED:
                column.label(text=f"and {len(names) - _MAX_NAMED} more", icon="BLANK1")
            box.operator(levels.DismissNotes.bl_idname)


class RulesPanel(_Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_rules", "Rules", LevelPanel.bl_idname
    needs = ("level",)

    def fill(self, layout: UILayout, context: Context) -> None:
        layout.use_property_split = False
        draw_fields(layout, state.settings_of(the_level(context).root), *Rules.specs())
        if the_level(context).rules.dress:
            column = layout.column(align=True)
            column.operator(props.RemoveProp.bl_idname, icon="X")
            column.operator(props.KeepProp.bl_idname, icon="PINNED")


class PaintPanel(_Panel):
    bl_idname, bl_label = "WALLSLICE_PT_paint", "Paint"
    needs = ("level",)

    def fill(self, layout: UILayout, context: Context) -> None:
        level = the_level(context)
        layout.use_property_split = False
        _tool_button(layout, context, PaintTool.bl_idname, "Paint Walls", "BRUSH_DATA")
        row = layout.row(align=True)
        row.prop(state.settings_of(context.scene), "shape", expand=True, icon_only=True)
        row.label(text=f"  {state.settings_of(context.scene).shape.title()}")
        row = layout.row()
        if len({tile.glyph for tile in level.tiles}) > _MAX_BRUSH_BUTTONS:
            row.prop(state.settings_of(level.root), "brush", text="")
        else:
            row.grid_flow(row_major=True, columns=2, even_columns=True, align=True).prop(
                state.settings_of(level.root), "brush", expand=True
            )
        column = row.column(align=True)
        column.operator_menu_enum(levels.AddTile.bl_idname, "kind", text="", icon="ADD")
        column.operator(levels.RemoveTile.bl_idname, text="", icon="REMOVE")


class LegendPanel(_Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_legend", "Legend Entry", PaintPanel.bl_idname
    needs = ("level",)

    def fill(self, layout: UILayout, context: Context) -> None:
        tile = state.settings_of(the_level(context).root).tile
        draw_fields(layout, tile, "name")
        if tile.id:  # the file says it, so it is only shown
            row = layout.row()
            row.enabled = False
            draw_fields(row, tile, "id")
        draw_fields(layout, tile, "glyph", "kind", *KINDS[tile.kind].settings)
        if tile.kind == "wall" and tile.overlay != "none":
            layout.prop(tile, "overlay_color")


class WallsPanel(_Panel):
    bl_idname, bl_label = "WALLSLICE_PT_walls", "Walls"

    def fill(self, layout: UILayout, context: Context) -> None:
        kit = state.active_kit(context)
        layout.menu(menus.KitMenu.bl_idname, text=f"Style: {kit.name}" if kit else "Choose a Style", icon="MOD_BEVEL")
        if not kit:
            return
        settings = state.settings_of(kit.collection)
        draw_fields(layout.column(align=True), settings, "size", "height")
        draw_fields(layout.column(align=True), settings, "slice", "gap")
        layout.prop(settings, "round")
        layout.row().prop(settings, "detail", expand=True)
        stock = kit.data.get("stock", {})
        if own := stock.get("own_meshes"):
            text = f"Your own meshes ({own}) are stretched to the size and height, and never changed."
            _message(layout, context, text, "INFO").operator(kits.ResetKit.bl_idname, text="Reset Meshes")
        if stock.get("is_waiting"):
            _message(
                layout,
                context,
                "Your own meshes return when detail, pattern, inset and taper are as they were.",
                "INFO",
            )
        _tool_button(layout, context, overlay.SLICE_TOOL, "Slice in the Viewport", "GIZMO")


class ProfilePanel(_Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_profile", "Taper and Passage", WallsPanel.bl_idname
    needs = ("kit",)

    def fill(self, layout: UILayout, context: Context) -> None:
        draw_fields(layout.column(align=True), state.settings_of(the_kit(context).collection), "inset", "taper")
        draw_fields(layout, state.settings_of(context.scene), "body_width", "show_tight")


class SurfacePanel(_Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_surface", "Surface", WallsPanel.bl_idname
    needs = ("kit",)

    def fill(self, layout: UILayout, context: Context) -> None:
        settings = state.settings_of(the_kit(context).collection)
        surface = {name: spec.subtype == "path" for name, spec in Style.specs().items() if name not in Profile.specs()}
        draw_fields(layout, settings, *(name for name, is_file in surface.items() if not is_file))
        draw_fields(layout.column(align=True), settings, *(name for name, is_file in surface.items() if is_file))
        if the_kit(context).data.get("stock", {}).get("has_own_textures"):
            _message(layout, context, "Textures of your own are not changed by these.", "INFO")
        layout.operator(kits.UvTemplate.bl_idname, icon="UV")


class OwnMeshesPanel(_Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_own", "Your Own Meshes", WallsPanel.bl_idname

    def fill(self, layout: UILayout, context: Context) -> None:
        layout.operator(kits.SliceMesh.bl_idname, icon="MOD_BEVEL")
        layout.operator_menu_enum(kits.AssignPiece.bl_idname, "piece", icon="MESH_DATA")
        layout.operator(kits.EditKit.bl_idname, icon="EDITMODE_HLT")
        layout.operator(kits.CheckFit.bl_idname, icon="CHECKMARK")
        if context.object and SLOT in custom(context.object):
            layout.prop(state.settings_of(context.object), "weight")


class SpritesPanel(_Panel):
    bl_idname, bl_label = "WALLSLICE_PT_sprites", "Sprites"
    needs = ("level's scene",)

    def fill(self, layout: UILayout, context: Context) -> None:
        settings, kit = state.settings_of(context.scene), state.active_kit(context)
        draw_fields(layout, settings, "layout", "view", "tile_px", "directory")
        if bake.progress is not None:
            layout.progress(factor=bake.progress, text="Baking; Esc cancels")
            return
        row = layout.row()
        row.scale_y = 1.3
        row.operator(bake.BakeSprites.bl_idname, icon="RENDER_STILL")
        bake.draw_result(layout, scale=5)
        if kit:
            refuse_unfit(LAYOUTS[settings.layout], kit.name, kit.style)


class LookPanel(_Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_sprite_look", "Look", SpritesPanel.bl_idname

    def fill(self, layout: UILayout, context: Context) -> None:
        settings = state.settings_of(context.scene)
        draw_fields(layout, settings, "shading", "drawn_height", "variants", "outline", "ink", "smooth")
        draw_fields(layout, settings, "palette", "color", "tint")


class LayersPanel(_Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_layers", "Layers and Quality", SpritesPanel.bl_idname

    def fill(self, layout: UILayout, context: Context) -> None:
        settings = state.settings_of(context.scene)
        draw_fields(layout, settings, "normals", "grey", "shadow", "atlas", "overlay")
        draw_fields(layout, settings, *["cap_rows"] * (settings.layout == "edge16"), "renderer", "samples")


class ExportPanel(_Panel):
    bl_idname, bl_label = "WALLSLICE_PT_export", "Export"
    needs = ("level's scene",)

    def fill(self, layout: UILayout, context: Context) -> None:
        row = layout.row()
        row.scale_y = 1.3
        row.operator_menu_enum(ExportLevel.bl_idname, "engine", text="Export Level", icon="EXPORT")


CLASSES = (
    LevelPanel,
    RulesPanel,
    PaintPanel,
    LegendPanel,
    WallsPanel,
    ProfilePanel,
    SurfacePanel,
    OwnMeshesPanel,
    SpritesPanel,
    LookPanel,
    LayersPanel,
    ExportPanel,
)
