"""The camera and lights that are added for F12."""

from pathlib import Path

import numpy as np
import pytest
from support import census, pixels, tree, write_map

from wallslice_addon import api

ROOM = ["#######", "#@....#", "#...t.#", "#######"]
LAMP = {"t": {"kind": "marker", "light": 20}}
ADDED = ["Level Camera", "Level Fill", "Level Sky", "Level Sun"]


def level_of(legend=None, **options):
    return api.import_map(write_map(ROOM, legend=legend or {"t": "floor"}), **options).level


def corners_in_frame(bpy, level):
    from bpy_extras.object_utils import world_to_camera_view
    from mathutils import Vector

    bpy.context.view_layer.update()
    scene, (_, _, width, height) = bpy.context.scene, level.region
    corners = [Vector((x, -y, z)) * level.pitch for x in (0, width) for y in (0, height) for z in (0, 1)]
    return np.array([world_to_camera_view(scene, scene.camera, level.root.matrix_world @ each) for each in corners])


@pytest.mark.parametrize(
    ("unit", "scale", "size"), [(1, (1, 1, 1), (1920, 1080)), (0.01, (-2, 1, 3), (500, 900))], ids=["usual", "odd"]
)
def test_the_level_fills_the_frame(blender, unit, scale, size):
    scene = blender.context.scene
    scene.unit_settings.scale_length, (scene.render.resolution_x, scene.render.resolution_y) = unit, size
    level = level_of()
    api.stage(level)
    api.paint(level, "#", [(11, 6)])
    level.root.location, level.root.rotation_euler.z, level.root.scale = (30, 5, -2), 1, scale
    assert api.stage(level) == ()
    seen, lens = corners_in_frame(blender, level), scene.camera.data
    assert seen[:, :2].min() > 0 and seen[:, :2].max() < 1 and np.ptp(seen[:, :2], axis=0).max() > 0.85
    assert lens.clip_start < seen[:, 2].min() and seen[:, 2].max() < lens.clip_end
    assert sorted(name for name in blender.data.objects.keys() if name.startswith("Level")) == ADDED  # noqa: SIM118


def test_it_lights_the_factory_scene_and_changes_nothing_of_the_artists(blender):
    from wallslice_addon.blender import fingerprints

    def artists():
        objects = [blender.data.objects[name] for name in ("Camera", "Light")]
        settings = (scene.world, scene.render.engine, scene.render.resolution_y, scene.view_settings.view_transform)
        return settings, [(fingerprints.of_pose(each), fingerprints.of_data(each)) for each in objects]

    blender.ops.wm.read_homefile(use_factory_startup=True)
    scene, level = blender.context.scene, level_of()
    before, names = artists(), census()
    assert api.stage(level) == ("your own lights shine on the level too: Light",)
    assert artists() == before and scene.camera.name == "Level Camera"
    assert {kind for kind, now in census().items() if now != names[kind]} == {"objects", "cameras", "lights"}

    blender.data.objects["Light"].hide_render = True
    scene.render.engine, scene.render.resolution_percentage, scene.render.film_transparent = "CYCLES", 3, True
    scene.cycles.samples, scene.cycles.use_denoising, scene.render.filepath = 4, False, str(Path("a.png").absolute())
    blender.ops.render.render(write_still=True)
    picture = pixels("a.png")
    assert 80 < picture[picture[..., 3] == 255][:, :3].mean() < 200


def test_lamps_bring_night_and_a_ceiling_brings_the_camera_inside(blender):
    objects = blender.data.objects
    api.stage(level_of())
    by_day = objects["Level Sun"].data.energy
    assert api.stage(level_of(LAMP, ceiling=True)) == ()
    assert objects["Level Sun"].data.energy < by_day / 2 and not objects["Level Sun"].data.use_shadow
    assert objects["Level Camera"].location[:] == pytest.approx((1.5, -1.5, 0.6), abs=0.01)


def test_what_the_artist_changed_stays_and_what_they_deleted_returns(blender):
    level = level_of()
    blender.ops.wallslice.stage()
    blender.ops.wm.save_as_mainfile(filepath=str(Path("a.blend").absolute()))
    blender.ops.wm.open_mainfile(filepath=blender.data.filepath)
    (level,), objects, scene = api.levels(), blender.data.objects, blender.context.scene
    assert api.stage(level) == ()
    objects["Level Camera"].location.z, objects["Level Sun"].data.energy = 50, 9
    scene.collection.objects.unlink(objects["Level Sky"])
    level.root.location.x, fill = 10, objects["Level Fill"].location.x
    (note,) = api.stage(level)
    assert "Level Camera, Level Sun;" in note
    assert (objects["Level Camera"].location.z, objects["Level Sun"].data.energy) == (50, 9)
    assert objects["Level Fill"].location.x == pytest.approx(fill + 10)
    assert "Level Sky" in scene.objects and len(blender.data.lights) == 3


def test_exports_do_not_change(blender):
    level = level_of(LAMP)
    api.export(level, "before", engine="godot")
    api.stage(level)
    api.export(level, "after", engine="godot")
    assert tree("before") == tree("after") != {}
