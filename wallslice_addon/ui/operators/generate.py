"""The operator that adds a level from a seed."""

from bpy.types import Context, Scene

from ... import api
from ...api.scenes import Imported
from ...maps.generator import Generating
from ..fields import bpy_props, field, values_of
from .levels import Adding

_SPECS = Generating.specs()
_KINDS = [
    ("rooms", "Generate Rooms", "Rooms of many shapes, joined by corridors"),
    ("caves", "Generate Caves", "Rough chambers, joined by tunnels"),
    ("maze", "Generate a Maze", "Winding paths, with a few short cuts and small courts"),
]
_LONGEST_DRAG = 96  # cells; the level is built again at every step of a drag. More can be typed


class GenerateLevel(Adding):
    """Add a level of rooms, caves or a maze to start from. Change its size and seed in the panel that appears"""

    bl_idname = "wallslice.generate_level"
    bl_label = "Generate Level"
    needs = ("object mode",)
    __annotations__ = {
        "kind": bpy_props.EnumProperty(name="Kind", items=_KINDS),
        "width": field("width", _SPECS["width"], soft_max=_LONGEST_DRAG),
        "height": field("length", _SPECS["height"], soft_max=_LONGEST_DRAG),  # in the window, height is upwards
        "seed": field("seed", _SPECS["seed"]),
    }

    def draw(self, context: Context) -> None:
        layout = self.split_layout()
        for name in ("kind", "width", "height", "seed"):
            layout.prop(self, name)

    def add(self, scene: Scene) -> Imported:
        tile_map = api.generate_map(**values_of(self, Generating))
        return api.new_level(scene, map=tile_map)
