"""Runs inside a real Blender window and uses the add-on as an artist would, with simulated input.

Arguments: the zip, and the name of a scenario. Each scenario is a generator: it yields to let Blender
handle events and redraw. The last line printed is "PASSED" or a traceback.
"""

import os
import subprocess
import sys
import traceback
from functools import partial
from importlib import import_module
from pathlib import Path

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler, Vector

PACKAGE = "bl_ext.user_default.wallslice"
ARCHIVE, SCENARIO = sys.argv[sys.argv.index("--") + 1 :]


def window():
    return bpy.context.window_manager.windows[0]


def area():
    return next(each for each in window().screen.areas if each.type == "VIEW_3D")


def region(kind="WINDOW"):
    return next(each for each in area().regions if each.type == kind)


def in_viewport():
    return bpy.context.temp_override(window=window(), area=area(), region=region())


def level():
    return import_module(f"{PACKAGE}.blender.levels.level").Level.all()[0]


def view():
    return area().spaces.active.region_3d


def pixel(point):
    place = location_3d_to_region_2d(region(), view(), point)
    return {"x": int(place.x + region().x), "y": int(place.y + region().y)}


def cell(col, row, height=0.0):
    """Counted from the level's root."""
    return pixel(level().root.matrix_world @ Vector((col + 0.5, -row - 0.5, height)))


def send(kind, value="NOTHING", **details):
    window().event_simulate(kind, value, **details)
    yield
    yield


def key(kind, unicode="", **details):
    middle = {"x": region().x + region().width // 3, "y": region().y + 60}
    yield from send("MOUSEMOVE", **middle)
    yield from send(kind, "PRESS", **middle, **details, **({"unicode": unicode} if unicode else {}))
    yield from send(kind, "RELEASE", **middle, **details)


def drag(*places, release=True, **details):
    yield from send("MOUSEMOVE", **places[0] | {"x": places[0]["x"] + 1})
    yield from send("MOUSEMOVE", **places[0])
    yield from send("LEFTMOUSE", "PRESS", **places[0], **details)
    for place in places[1:]:
        yield from send("MOUSEMOVE", **place, **details)
    if release:
        yield from send("LEFTMOUSE", "RELEASE", **places[-1], **details)


def run(operator, *how, **options):
    """As a click on its button would: with an undo step."""
    module, name = operator.split(".")
    with in_viewport():
        getattr(getattr(bpy.ops, module), name)(*how or ["EXEC_DEFAULT"], True, **options)
    yield
    yield


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        yield
    raise TimeoutError


def screenshot(name):
    for _ in range(6):
        area().tag_redraw()
        yield
    subprocess.run(["xwd", "-root", "-silent", "-out", f"{name}.xwd"], check=True)


def add_plain(sample):
    """The virtual screen draws modelled walls slowly."""
    yield from run("wallslice.add_sample", sample=sample)
    level().kits[""].collection.wallslice.detail = "plain"
    with in_viewport():
        bpy.ops.ed.undo_push()
    yield


def start():
    bpy.context.preferences.view.smooth_view = 0
    bpy.context.preferences.system.viewport_aa = "OFF"  # the virtual screen draws without a graphics card
    bpy.ops.extensions.package_install_files(filepath=ARCHIVE, repo="user_default", enable_on_install=True)
    yield from key("ESC")  # the splash screen
    bpy.data.batch_remove(list(bpy.data.objects))
    area().spaces.active.show_region_ui = True
    view().view_rotation = Euler((0.75, 0, 0.2)).to_quaternion()
    yield from run("ed.undo_push")
    yield from wait_until(lambda: region("UI").active_panel_category not in ("", "UNSUPPORTED"))
    region("UI").active_panel_category = "WallSlice"
    area().spaces.active.shading.color_type = "TEXTURE"


def paint():
    yield from screenshot("empty")
    yield from run("wallslice.new_level", scale="board")
    room = level().map.rows()
    assert room[:2] == ["#" * 12, "#" + "." * 10 + "#"]

    yield from drag(cell(2, 2), cell(4, 4), release=False)
    assert [level().map.rows()[n][n] for n in (2, 3, 4)] == ["#"] * 3
    assert len(bpy.data.objects["Level pillar"].data.polygons) == 3  # sliced while the button is still down
    yield from send("LEFTMOUSE", "RELEASE", **cell(4, 4))
    painted = level().map.rows()
    yield from key("Z", ctrl=True)
    assert level().map.rows() == room and "Level pillar" not in bpy.data.objects
    yield from key("Z", ctrl=True, shift=True)
    assert level().map.rows() == painted

    yield from drag(cell(6, 2), cell(9, 2), release=False)
    distance = view().view_distance
    yield from send("WHEELDOWNMOUSE", "PRESS", **cell(9, 2))
    assert level().map.rows() != painted and view().view_distance > distance
    yield from send("ESC", "PRESS", **cell(9, 2))
    yield from send("LEFTMOUSE", "RELEASE", **cell(9, 2))
    assert level().map.rows() == painted

    yield from drag(cell(3, 3, 1), ctrl=True)
    assert level().map.rows()[3][3] == "."

    level().root.rotation_euler.z, level().root.scale, level().root.location = 0.3, (0.7, 0.6, 0.8), (2, -2, 0.5)
    bpy.context.scene.wallslice.shape = "room"
    yield
    yield from drag(cell(0, 2), cell(-2, 4), cell(-4, 6))
    assert (level().map.origin, level().map.rows()[2][:6]) == ((-4, 0), "#####.")
    assert level().map.rows()[4][:5] == "#...#"
    level().root.wallslice.brush, bpy.context.scene.wallslice.shape = "+", "freehand"
    yield from drag(cell(0, 4, 1))
    level().root.wallslice.brush = "@"
    yield from drag(cell(7, 3))
    assert level().map.rows()[4][4] == "+" and bpy.data.objects["spawn"].location[:2] == (7.5, -3.5)

    rows = level().map.rows()
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("level.blend").absolute()))
    yield from run("wallslice.bake_sprites", "INVOKE_DEFAULT", tile_px=256, samples=64)
    yield from key("ESC")
    yield from wait_until(lambda: not window().modal_operators)
    assert not Path("level_sprites").exists() and len(bpy.data.scenes) == 1
    yield from run("wallslice.bake_sprites", "INVOKE_DEFAULT")
    yield from wait_until(Path("level_sprites/wall_0.png").exists)
    yield from screenshot("baked")
    yield from key("ESC")
    bpy.context.scene.wallslice.lightmap = True
    yield from run("wallslice.export_level", engine="godot")
    assert Path("Level_godot/Level.tscn").exists() and bpy.context.mode == "OBJECT" and len(bpy.data.scenes) == 1
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    yield
    assert level().map.rows() == rows


def slice_and_kits():
    yield from run("wallslice.add_sample", sample="dungeon")
    yield from run("wm.tool_set_by_id", name="wallslice.paint_tool")
    view().view_distance *= 0.95
    view().view_location.x += 2
    yield
    yield from send("MOUSEMOVE", **cell(12, 11))
    yield from screenshot("paint")

    yield from run("wm.tool_set_by_id", name="wallslice.slice_tool")
    view().view_location, view().view_distance = (10.5, -11, 0), 11
    yield from screenshot("slice")
    with in_viewport():
        wall = import_module(f"{PACKAGE}.ui.tools.overlay").example_wall(bpy.context)
    yield from drag(*(pixel(wall @ Vector((0, y, 1))) for y in (0.5, 0.6, 0.7)))
    assert abs(level().kits[""].style.slice - 0.2) < 0.03, level().kits[""].style.slice
    yield from send("MOUSEMOVE", **cell(6, 13))  # away from the tooltip
    yield from screenshot("slice")
    yield from key("Z", ctrl=True)
    assert level().kits[""].style.slice == 0.4

    yield from run("mesh.primitive_cube_add", location=(-3, 0, 1))
    yield from run("wallslice.slice_mesh")
    assert level().kits[""].name == "Cube"
    yield from run("wallslice.edit_kit")
    assert len(window().scene.objects) == 8
    yield from screenshot("kit")
    yield from run("wallslice.close_kit")
    yield from run("wallslice.edit_as_text")
    bpy.data.texts[0].from_string("###\n#.#\n###")
    yield from wait_until(lambda: level().region[2:] == (3, 3))
    bpy.data.texts[0].from_string("###\n#\t#\n###")
    yield from wait_until(lambda: "line 2" in level().data["source"]["status"])
    yield from screenshot("text")


def blenders_own_tools():
    """Shift+D, X and undo by their keys, where our handlers run in the middle of Blender's operators."""
    api, objects = import_module(f"{PACKAGE}.api"), bpy.data.objects

    def walls():
        return sum(each.is_instance for each in bpy.context.evaluated_depsgraph_get().object_instances)

    def select(name):
        for each in bpy.context.view_layer.objects:
            each.select_set(each.name == name)
        bpy.context.view_layer.objects.active = bpy.data.objects[name]
        yield from run("ed.undo_push")

    def duplicate(*keys):
        yield from key("D", shift=True)
        for kind, text in keys:
            yield from key(kind, unicode=text)
        yield from key("RET")

    yield from add_plain("dungeon")
    one = walls()
    yield from duplicate(("Z", "z"), ("FIVE", "5"))
    assert (walls(), len(api.levels()), objects["dungeon.001"].location.z) == (2 * one, 2, 5)
    yield from key("Z", ctrl=True)
    assert (walls(), len(api.levels())) == (one, 1)

    yield from select("spawn")
    yield from duplicate(("X", "x"), ("TWO", "2"))
    assert level().map.rows()[3][4:7] == "@.@"
    yield from select("spawn")
    yield from key("DEL")
    assert level().map.rows()[3][4:7] == "..@"
    yield from key("Z", ctrl=True)
    assert level().map.rows()[3][4:7] == "@.@"

    bpy.data.meshes["dungeon floor"].vertices[0].co.z = 0.25
    yield from run("wm.tool_set_by_id", name="wallslice.paint_tool")
    yield from drag(cell(3, 5))
    assert level().set_aside == ["dungeon floor (edited)"]
    yield from select("dungeon")
    yield from key("DEL")
    assert walls() == one + 1 and "dungeon" not in bpy.context.scene.objects
    yield from screenshot("deleted")
    yield from drag(cell(5, 5))
    assert walls() == one + 2 and "dungeon" in bpy.context.scene.objects

    bpy.context.scene.unit_settings.scale_length = 0.01
    yield from wait_until(lambda: level().pitch == 100)
    bpy.context.scene.unit_settings.length_unit = "CENTIMETERS"
    yield from run("wallslice.dismiss_notes")
    yield from screenshot("centimetres")


def rough_handling():
    yield from run("wm.tool_set_by_id", name="wallslice.paint_tool")
    yield from drag(pixel((-3, -1, 0)), pixel((3, -1, 0)))  # a first stroke makes a level of 2 m tiles
    assert level().map.rows() == ["####"]
    Path("dropped.txt").write_text("#.#")
    yield from run("wm.drop_import_file", "INVOKE_DEFAULT", directory=f"{Path.cwd()}/", files=[{"name": "dropped.txt"}])
    assert bpy.data.objects["dropped"].location.x > 4  # beside the first level
    yield from add_plain("mine")
    yield from run("wallslice.build_kit", style="brick", detail="plain")
    yield from run("wm.tool_set_by_id", name="wallslice.slice_tool")
    yield from run("object.select_all", action="SELECT")
    yield from run("object.duplicate")
    yield from run("wallslice.rebuild")
    bpy.context.object.name = "Renamed"
    bpy.data.collections.remove(bpy.data.collections["brick kit"])
    yield from run("ed.undo_push")
    yield from run("object.delete")
    for shift in (False, True):
        for _ in range(8):
            yield from key("Z", ctrl=True, shift=shift)
    for switch in (bpy.ops.preferences.addon_disable, bpy.ops.preferences.addon_enable):
        with in_viewport():
            switch(module=PACKAGE)
        yield from screenshot("rough")
    yield from add_plain("office")
    panels = import_module(f"{PACKAGE}.ui.panels").CLASSES
    for panel in reversed(panels):
        bpy.utils.unregister_class(panel)
    for panel in panels:  # again under new names and unfolded, so that every one is drawn
        panel.bl_options, panel.bl_idname = set(), panel.bl_idname + "_open"
        panel.bl_parent_id = getattr(panel, "bl_parent_id", "") and panel.bl_parent_id + "_open"
        bpy.utils.register_class(panel)
    bpy.context.preferences.view.ui_scale = 0.55
    yield from screenshot("panels")
    for menu in ("WALLSLICE_MT_kit", "WALLSLICE_MT_object", "VIEW3D_MT_mesh_add", "TOPBAR_MT_file_export"):
        yield from run("wm.call_menu", name=menu)
        yield from key("ESC")
    bpy.ops.wm.read_homefile()
    yield from screenshot("rough")


def live_preview():
    """A PNG is also Blender's to take, as a reference image, so dropping one opens a menu."""
    pointer = {"x": region().x + 500, "y": region().y + 400}

    def drop(name):
        yield from send("MOUSEMOVE", **pointer)
        yield from run("wm.drop_import_file", "INVOKE_DEFAULT", directory=f"{Path.cwd()}/", files=[{"name": name}])

    yield from drop("world.ldtk")
    assert level().region == (0, 0, 6, 5)
    Path("next.ldtkl").replace("world/Hall.ldtkl")
    yield from wait_until(lambda: level().region == (-2, 0, 8, 5))
    yield from drop("cave.png")
    yield from screenshot("menu")
    assert "cave" not in bpy.data.objects
    yield from send("I", "PRESS", unicode="i", **pointer)  # for Import Tile Map
    yield from wait_until(lambda: "cave" in bpy.data.objects)
    cave = type(level())(bpy.data.objects["cave"])
    Path("next.png").replace("cave.png")
    yield from wait_until(lambda: cave.region == (-2, 0, 8, 5))
    yield from screenshot("followed")


def steps(scenario):
    yield from start()
    yield from scenario()


def advance(scenario):
    try:
        next(scenario)
        return 0.03
    except StopIteration:
        print("PASSED", flush=True)
    except BaseException:
        traceback.print_exc()
        subprocess.run(["xwd", "-root", "-silent", "-out", "failure.xwd"], check=False)
    sys.stderr.flush()
    os._exit(0)


def play(scenario):
    bpy.app.timers.register(partial(advance, steps(scenario)), first_interval=1, persistent=True)


if __name__ == "__main__":
    play(globals()[SCENARIO])
