"""The style of the brush's walls, and the shape of all walls."""

from typing import cast

from bpy.types import Context, SpaceView3D, UILayout

from ...blender.access import custom
from ...blender.names import SLOT
from ...kits import packs
from ...maps.tile import Tile
from ...styles.style import Profile, Style
from .. import icons, menus, state
from ..fields import draw_fields
from ..operator import the_kit
from ..operators import kits
from ..tools.tool_settings import SLICE_TOOL
from .base import Folded, Open, beside_thumbnail, message, tool_button

# What a mesh can be used as, and a tile that shows it.
_PIECES = {
    packs.WALL: Tile(kind="wall"),
    packs.FLOOR: Tile(kind="floor"),
    packs.DOORWAY: Tile(kind="door"),
    packs.LEAF: Tile(kind="door", open=False),
    "window": Tile(kind="window"),
    "stairs": Tile(kind="stairs"),
}


class StylePanel(Open):
    bl_idname, bl_label = "WALLSLICE_PT_style", ""
    is_split = False

    def draw_header(self, context: Context) -> None:
        self.layout.label(text="Style of This Wall Type" if state.has_own_style(context) else "Style of the Level")

    def fill(self, layout: UILayout, context: Context) -> None:
        kit = state.active_kit(context)
        column = beside_thumbnail(layout, state.settings_of(context.scene), "style")
        column.menu(menus.KitMenu.bl_idname, text=kit.name.capitalize() if kit else "Choose a Style")
        row = column.row(align=True)
        row.operator(kits.LoadKit.bl_idname, text="Load a Kit", icon="FILEBROWSER")
        row.prop_enum(cast(SpaceView3D, context.space_data).shading, "color_type", "TEXTURE", text="", icon="TEXTURE")
        if kit:
            column.row(align=True).prop(state.settings_of(kit.collection), "detail", expand=True)


class SurfacePanel(Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_surface", "Pattern and Colours", StylePanel.bl_idname
    needs = ("kit",)

    def fill(self, layout: UILayout, context: Context) -> None:
        settings = state.settings_of(the_kit(context).collection)
        surface = {name: spec.subtype == "path" for name, spec in Style.specs().items() if name not in Profile.specs()}
        draw_fields(layout, settings, *(name for name, is_file in surface.items() if not is_file))
        draw_fields(layout.column(align=True), settings, *(name for name, is_file in surface.items() if is_file))
        layout.operator(kits.UvTemplate.bl_idname, icon="UV")
        if the_kit(context).data.get("stock", {}).get("has_own_textures"):
            message(layout, context, "Textures of your own are not changed by these.", "INFO")


class PiecesPanel(Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_own", "Your Own Meshes", StylePanel.bl_idname

    def fill(self, layout: UILayout, context: Context) -> None:
        layout.operator(kits.SliceMesh.bl_idname, icon="MOD_BEVEL")
        self._pieces(layout, context)
        layout.operator_menu_enum(kits.AssignPiece.bl_idname, "piece", text="Use Mesh as Another Piece")
        row = layout.row(align=True)
        row.operator(kits.EditKit.bl_idname, text="Edit", icon="EDITMODE_HLT")
        row.operator(kits.CheckFit.bl_idname, text="Check Fit", icon="CHECKMARK")
        if context.object and SLOT in custom(context.object):
            layout.prop(state.settings_of(context.object), "weight")
        kit = state.active_kit(context)
        stock = kit.data.get("stock", {}) if kit else {}
        if own := stock.get("own_meshes"):
            text = f"Your own meshes ({own}) are stretched to the size and height, and never changed."
            message(layout, context, text, "INFO").operator(kits.ResetKit.bl_idname, text="Reset Meshes")
        if stock.get("is_waiting"):
            text = "Your own meshes return when detail, pattern, inset and taper are as they were."
            message(layout, context, text, "INFO")

    def _pieces(self, layout: UILayout, context: Context) -> None:
        """Each button puts the selected mesh in the place of the piece above it."""
        if not (level := state.active_level(context)):
            return
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        style = state.kit_user(context).style
        for name, tile in _PIECES.items():
            cell = grid.column(align=True)
            cell.box().template_icon(icons.of_tile(level, Tile.pick(vars(tile) | {"style": style}), name), scale=2.6)
            cell.operator(kits.AssignPiece.bl_idname, text=name.title()).piece = name


class WallsPanel(Open):
    bl_idname, bl_label = "WALLSLICE_PT_walls", "Shape of All Walls"
    needs = ("kit",)
    is_split = False

    def fill(self, layout: UILayout, context: Context) -> None:
        settings, column = state.settings_of(the_kit(context).collection), layout.column(align=True)
        draw_fields(column.row(align=True), settings, "size", "height")
        draw_fields(column.row(align=True), settings, "slice", "gap")
        row = column.row(align=True)
        row.prop(settings, "round", toggle=True)
        tool_button(row, context, SLICE_TOOL, "Drag Slice", "GIZMO")


class ProfilePanel(Folded):
    bl_idname, bl_label, bl_parent_id = "WALLSLICE_PT_profile", "Taper and Passage", WallsPanel.bl_idname
    needs = ("kit",)

    def fill(self, layout: UILayout, context: Context) -> None:
        draw_fields(layout.column(align=True), state.settings_of(the_kit(context).collection), "inset", "taper")
        draw_fields(layout, state.settings_of(context.scene), "body_width", "show_tight")


CLASSES = (StylePanel, SurfacePanel, PiecesPanel, WallsPanel, ProfilePanel)
