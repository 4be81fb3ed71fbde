"""A scenario for `drive_window`: painting on uneven ground beside tall walls, and rearranging a region."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

import bpy
from mathutils import Euler

sys.path.insert(0, str(Path(__file__).parent))
import drive_window
from drive_window import PACKAGE, cell, level, region, run, send, view, window

ROWS = [
    "#########",
    "#::.....#",
    "#::..@..#",
    "#.......#",
    "#....~~.#",
    "#.......#",
    "####+####",
]
LEGEND = {
    "#": "wall",
    ".": "floor",
    "+": "door",
    "^": "stairs",
    ":": {"kind": "floor", "name": "dais", "height": 1, "tint": "#E0C090"},
    "~": {"kind": "floor", "name": "pit", "height": -0.6},
    "@": {"kind": "marker", "name": "spawn"},
}


def screenshot(name):
    """Only for looking at, as they take time."""
    if "WALLSLICE_SCREENSHOTS" in os.environ:
        yield from drive_window.screenshot(name)


def press(kind, at, **details):
    """The events are queued together, so that the screen is drawn once for all."""
    window().event_simulate("MOUSEMOVE", "NOTHING", **at)
    window().event_simulate(kind, "PRESS", **at, **details)
    yield from send(kind, "RELEASE", **at, **details)


def stroke(*places, release=True, **details):
    window().event_simulate("MOUSEMOVE", "NOTHING", **places[0])
    window().event_simulate("LEFTMOUSE", "PRESS", **places[0], **details)
    yield from send("MOUSEMOVE", **places[-1], **details)
    if release:
        yield from send("LEFTMOUSE", "RELEASE", **places[-1], **details)


def glyphs(*cells):
    return "".join(tile.glyph if (tile := level().map.tile_at(*each)) else " " for each in cells)


def set_brush(glyph):
    level().root.wallslice.brush = glyph


def painting():
    yield from run("wm.tool_set_by_id", name="wallslice.paint_tool")
    yield from press("E", cell(1, 1, 1))
    assert level().root.wallslice.brush == ":"
    yield from press("THREE", cell(3, 3))
    yield from stroke(cell(4, 1), cell(6, 2))  # a dais goes under the spawn
    assert glyphs((4, 1), (5, 2), (6, 2)) == ":@:" and bpy.data.objects["spawn"].location.z == 1

    set_brush("^")
    yield from press("LEFTMOUSE", cell(2, 5))  # behind the south wall, and leading nowhere yet
    assert level().map.tile_at(2, 5).name == "unfinished stairs"
    yield from screenshot("waiting")
    yield from press("LEFTMOUSE", cell(5, 1, 1), alt=True)
    yield from press("LEFTMOUSE", cell(1, 5))
    assert glyphs((1, 5), (2, 5)) == ":^"

    set_brush("+")
    yield from press("Y", cell(3, 3))
    yield from send("MOUSEMOVE", **cell(2, 0, 3))
    yield from screenshot("mirror")
    yield from press("LEFTMOUSE", cell(2, 0, 3))
    assert level().map.rows()[0] == "##+###+##"


def rearranging():
    yield from run("wm.tool_set_by_id", name="wallslice.region_tool")
    rows, spawn = level().map.rows(), bpy.data.objects["spawn"].location.copy()
    yield from stroke(cell(0, 0, 3), cell(8, 6, 3))
    assert bpy.context.scene.wallslice_tools.selection[:] == (0, 0, 9, 7)
    yield from screenshot("selected")
    yield from stroke(cell(3, 3), cell(9, 4), release=False)
    yield from screenshot("dragging")
    yield from press("RIGHTMOUSE", cell(9, 4))
    yield from send("LEFTMOUSE", "RELEASE", **cell(9, 4))
    assert level().region == (0, 0, 9, 7) and not window().modal_operators

    yield from stroke(cell(3, 3), cell(1, 4))
    assert level().region == (-2, 1, 9, 7) and (bpy.data.objects["spawn"].location - spawn)[:] == (-2, -1, 0)
    yield from press("Z", cell(3, 3), ctrl=True)
    assert level().region == (0, 0, 9, 7) and bpy.data.objects["spawn"].location == spawn

    yield from stroke(cell(3, 3), cell(13, 3), ctrl=True)
    yield from press("F", cell(3, 3))
    assert level().map.rows() == [f"{row} {row[::-1]}" for row in rows]
    yield from press("R", cell(3, 3))
    assert level().region == (0, -1, 18, 9) and level().map.count("marker") == 2
    yield from screenshot("turned")

    with bpy.context.temp_override(window=window(), area=drive_window.area(), region=region("UI")):
        bpy.ops.wallslice.move_region("INVOKE_DEFAULT", True)  # as its button in the sidebar does
    yield from press("LEFTMOUSE", cell(13, 4))
    assert level().region == (0, 0, 17, 9)
    yield from press("X", cell(3, 3))
    assert level().map.rows() == rows

    yield from press("ESC", cell(3, 3))
    set_brush("~")
    yield from run("wallslice.replace_brush", "INVOKE_DEFAULT")
    yield from screenshot("replace")
    yield from press("RET", cell(3, 3))
    assert glyphs((3, 3), (1, 1)) == "~:"


def in_sectors():
    """A far wall makes the level large. The stroke crosses a border between sectors, and can be undone."""
    import_module(f"{PACKAGE}.api").paint(level(), "#", [(300, 300)])
    view().view_location = (128, -20, 0)
    view().update()
    yield from run("ed.undo_push")
    yield from run("wm.tool_set_by_id", name="wallslice.paint_tool")
    set_brush("#")
    yield from press("THREE", cell(128, 20))
    yield from stroke(cell(126, 20), cell(129, 20))
    assert level().sector_side == 128 and glyphs((125, 20), (126, 20), (129, 20)) == " ##"
    assert any(" 128,0 " in each.name for each in bpy.data.objects)
    yield from screenshot("sectors")
    yield from press("Z", cell(128, 20), ctrl=True)
    assert glyphs((126, 20)) == " " and not any(" 128,0 " in each.name for each in bpy.data.objects)
    yield from stroke(cell(127, 22), cell(128, 22))
    assert glyphs((127, 22), (128, 22)) == "##"


def revise():
    Path("hall.json").write_text(json.dumps({"legend": LEGEND, "tiles": ROWS}))
    import_module(f"{PACKAGE}.api").import_map("hall.json", style="blocks", height=3)
    view().view_rotation = Euler((0.7, 0, 0.25)).to_quaternion()
    view().view_location, view().view_distance = (11, -3, 0), 27
    yield from run("ed.undo_push")
    yield from painting()
    yield from rearranging()
    yield from in_sectors()


drive_window.play(revise)
