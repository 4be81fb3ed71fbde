"""A scenario for the real window: generate a level, walk through it, and frame it. See drive_window.py."""

import sys
from importlib import import_module
from pathlib import Path

import bpy
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
from drive_window import PACKAGE, area, key, level, play, region, run, screenshot, send, view, wait_until, window


def view_settings():
    space = area().spaces.active
    pose = (*view().view_location, *view().view_rotation, view().view_distance)
    tool = window().workspace.tools.from_space_view3d_mode("OBJECT").idname
    return (
        pose,
        tool,
        view().view_perspective,
        space.lens,
        space.clip_start,
        space.clip_end,
        space.overlay.show_overlays,
    )


def ahead():
    return view().view_rotation @ Vector((0, 0, -1))


def eye():
    """In metres from the level's root."""
    return view().view_location - ahead() * view().view_distance - level().root.location


def walk_and_stage():
    system = bpy.context.preferences.system  # the virtual screen draws slowly
    system.viewport_aa, system.anisotropic_filter, system.use_overlay_smooth_wire = "OFF", "FILTER_0", False
    area().spaces.active.show_region_ui = False
    import_module(f"{PACKAGE}.api").build_kit(style="keep", detail="plain")
    yield from run("ed.undo_push")
    yield from run("wallslice.generate_level", width=17, height=13)
    first = level().map.rows()
    bpy.context.window_manager.operators[-1].seed = 4  # as its panel does
    yield from run("ed.undo_redo")
    assert level().map.rows() != first and level().name == "Level"

    mouse = {"x": region().x + 500, "y": region().y + 400}
    yield from send("MOUSEMOVE", **mouse)
    view().view_perspective = "ORTHO"
    yield from run("wm.tool_set_by_id", name="wallslice.paint_tool")
    before, objects = view_settings(), bpy.data.objects.keys()
    with bpy.context.temp_override(window=window(), area=area(), region=region("HEADER")):  # as from a menu
        bpy.ops.wallslice.walk("INVOKE_DEFAULT", True)
    start, facing = eye(), ahead()
    assert (start - bpy.data.objects["spawn"].location - Vector((0, 0, 1.6))).length < 1e-3
    yield from screenshot("walk")
    yield from send("W", "PRESS", **mouse)
    yield from wait_until(lambda: (eye() - start).dot(facing) > 1)
    yield from send("W", "RELEASE", **mouse)
    mouse["x"] += 300
    yield from send("MOUSEMOVE", **mouse)
    assert facing.cross(ahead()).z < -0.5  # to the right
    yield from send("ESC", "PRESS", **mouse)
    assert view_settings() == before and bpy.data.objects.keys() == objects and not window().modal_operators

    yield from run("wallslice.stage")
    assert bpy.context.scene.camera.name == "Level Camera"
    yield from screenshot("staged")
    yield from key("Z", ctrl=True)
    assert bpy.data.objects.keys() == objects and not bpy.context.scene.camera


play(walk_and_stage)
