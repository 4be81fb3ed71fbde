"""A scenario for the real window: from New to Export with the mouse, at 1600 x 1000. See drive_window.py."""

import sys
from importlib import import_module
from pathlib import Path

import bpy
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
from drive_window import PACKAGE, area, drag, level, pixel, play, region, run, screenshot, send, wait_until

# From the top left of the screen. They stay where they are, whichever brush is in hand.
BUTTONS = {
    "New": (1109, 130),
    "Rectangle": (1110, 297),
    "Door": (1250, 346),
    "Stairs": (1171, 366),
    "Spawn": (1250, 366),
    "Dais": (1171, 387),
    "Pool": (1250, 387),
    "Torch": (1094, 408),
    "Again": (1232, 844),
}


def click(name):
    x, y = BUTTONS[name]
    yield from send("MOUSEMOVE", x=x - 3, y=1000 - y)
    yield from drag({"x": x, "y": 1000 - y})


def cell(col, row, height=0.0):
    return pixel(level().root.matrix_world @ Vector((2 * col + 1, -2 * row - 1, height)))


def first_minute():
    area().spaces.active.shading.color_type = "MATERIAL"
    yield from screenshot("empty")
    yield from click("New")
    assert all(region("TOOLS").width < cell(*at)["x"] < region("UI").x for at in ((0, 0), (0, 8), (11, 8)))
    yield from click("Rectangle")
    for brush, places in {
        "Dais": [cell(2, 1), cell(6, 2)],
        "Stairs": [cell(4, 3)],
        "Pool": [cell(8, 3), cell(9, 5)],
        "Door": [cell(4, 8, 3)],
        "Torch": [cell(1, 4)],
        "Spawn": [cell(4, 5)],
    }.items():
        yield from click(brush)
        yield from drag(*places)
    rows = level().map.rows()
    assert (rows[3], rows[4][:2], rows[5][4], rows[8][4]) == ("#...^...~~.#", "#!", "@", "+"), rows

    icons = import_module(f"{PACKAGE}.ui.icons")
    yield from wait_until(lambda: not icons._wanted)
    assert icons.of_tile(level(), level().tiles[0])
    yield from screenshot("paint")

    settings = bpy.context.scene.wallslice
    settings.last_export, settings.last_engine, settings.last_exported = str(Path.cwd() / "a.json"), "json", "Level"
    yield from run("wallslice.select_level")
    yield from click("Again")
    assert Path("a.json").exists()


play(first_minute)
