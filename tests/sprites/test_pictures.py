"""The cameras, light and files of `render`."""

import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import census, pixels, tree, write_map

from wallslice_addon import api
from wallslice_addon.cli import main

ROOM = ["#######", "#.....#", "#..@..#", "#.....#", "#######"]
LEGEND = {"#": "wall", ".": "floor", "+": "door", "@": {"kind": "marker", "name": "spawn"}}
LEGEND["d"] = {"kind": "floor", "height": 1.2}
RED, GREEN = (1, 0, 0, 1), (0, 1, 0, 1)


def room(rows=ROOM, **options):
    return api.import_map(write_map(rows, legend=LEGEND), size=2, height=3, **options).level


def shot(level, **options):
    api.render(level, "shot.png", **{"image_size": "64x48", "samples": 2} | options)
    return pixels("shot.png")


def glowing(blender, color):
    material = blender.data.materials.new("Glow")
    if not material.node_tree:
        material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["Specular IOR Level"].default_value = (0, 0, 0, 1), 0
    inputs["Emission Color"].default_value, inputs["Emission Strength"].default_value = color, 1
    material.cycles.emission_sampling = "NONE"
    return material


def box(blender, level, place, size=(1, 1, 1), color=RED):
    blender.ops.mesh.primitive_cube_add(size=1, location=place)
    prop = blender.context.object
    prop.parent, prop.scale = level.root, size
    prop.data.materials.append(glowing(blender, color))
    return prop


def lamp(blender, level, place, watts=60):
    blender.ops.object.light_add(type="POINT", location=place)
    light = blender.context.object
    light.parent, light.data.energy, light.data.color = level.root, watts, (1, 0.55, 0.22)
    return light


def where(picture, color=RED):
    return np.abs(picture - np.multiply(color, 255)).max(-1) < 70


def test_shader_to_rgb_is_not_black(blender):
    level = api.import_map("sample:tour").level
    tree = level.kits[""].material("floor").node_tree
    to_rgb = tree.nodes.new("ShaderNodeShaderToRGB")
    tree.links.new(tree.nodes["Principled BSDF"].outputs[0], to_rgb.inputs[0])
    tree.links.new(to_rgb.outputs[0], tree.nodes["Material Output"].inputs[0])
    api.render(level, "a.png", view="top", resolution=48, samples=1)
    picture = pixels("a.png")
    assert (picture[picture[..., 3] == 255][:, :3].max(1) < 30).mean() < 0.05


def test_the_camera_turns_and_tilts(blender):
    level = room()
    box(blender, level, (11, -5, 3), (2, 2, 2))  # in the east
    places = {turn: np.argwhere(where(shot(level, view="top", turn=turn))).mean(0) for turn in (0, 90, 180)}
    assert places[0][1] > 38 and places[180][1] < 26 and places[90][0] > 30
    assert np.array_equal(shot(level, view="top", tilt=45), shot(level, view="oblique"))


@pytest.mark.parametrize("size", [(128, 64), (64, 128)])
def test_a_fixed_size_holds_all_that_is_there_however_deep(blender, size):
    level = room()
    box(blender, level, (7, -9, -8), (3, 3, 3))
    picture = shot(level, tilt=70, image_size="{}x{}".format(*size))
    alpha = picture[..., 3]
    assert alpha.shape == size[::-1] and where(picture).any()
    assert not (alpha[[0, -1]].any() or alpha[:, [0, -1]].any())


def test_a_pit_is_framed_to_its_bottom(blender):
    path = write_map(["p.", ".."], legend=LEGEND | {"p": {"kind": "floor", "height": -4}})
    rows = np.flatnonzero(shot(path, view="oblique", tilt=80, image_size="64x96")[..., 3].any(1))
    assert 0 < rows[0] < 12 and 84 < rows[-1] < 95


def test_backgrounds(blender):
    level = room()
    clear, plain, dark = shot(level), shot(level, background="#102030"), shot(level, background="dark")
    alpha = clear[..., 3]
    assert (plain[alpha == 0] == (16, 32, 48, 255)).all() and (alpha == 0).any()
    assert (plain[alpha == 255] == clear[alpha == 255]).all()
    assert (dark[..., 3] == 255).all() and dark[alpha == 0][:, :3].max() < 60


@pytest.mark.parametrize("watts", [60, 400])
def test_lamps_pool_warmly_against_a_cool_fill(blender, watts):
    level = room(["#" * 12, *["#..........#"] * 3, "#" * 12], style="brick")
    lamp(blender, level, (4, -2.4, 2), watts)
    assert (shot(level)[..., 3] == 255).all() and shot(level, daylight=True)[0, 0, 3] == 0
    picture = shot(level, view="oblique", background="clear", image_size="96x48", samples=8)
    warmth, lit = picture[..., 0] - picture[..., 2], picture[picture[..., 3] == 255][:, :3]
    assert warmth[:, :32].max() > 50 and warmth[:, 64:].max() < 10
    assert np.percentile(lit.max(-1), 2) > 20 and lit.min(-1).max() < 245


def test_a_lamp_counts_in_what_a_marker_shows_and_not_when_it_is_off(blender):
    level = room()
    light = lamp(blender, level, (0, 0, 2))
    light.hide_render = True
    assert shot(level)[0, 0, 3] == 0
    light.parent, light.hide_render = None, False
    blender.data.collections.new("Torch").objects.link(light)
    assert shot(write_map(ROOM, "lit.json", LEGEND | {"@": {"kind": "marker", "object": "Torch"}}))[0, 0, 3] == 255


@pytest.mark.parametrize("is_instanced", [False, True])
def test_a_ceiling_is_seen_only_from_inside(blender, is_instanced):
    level = room()
    open_air, ceiling = shot(level), box(blender, level, (7, -5, 3.1), (14, 10, 0.2))
    ceiling["wallslice_overhead"] = True
    if is_instanced:
        ceiling.parent = None
        blender.data.collections.new("Roof").objects.link(ceiling)
        blender.ops.object.collection_instance_add(collection="Roof", location=(0, 0, 0))
        blender.context.object.parent = level.root
    assert np.array_equal(shot(level), open_air)
    assert not where(shot(level, layout="edge16", image_size=None)).any()
    inside = shot(level, view="eye")
    assert where(inside)[0, 24:40].all() and inside[-8:, :, 2].mean() > 60


def test_a_levels_own_ceiling_is_left_out_from_above(blender):
    path = write_map(ROOM, legend=LEGEND)
    for options in ({}, {"cutaway": True}):
        assert np.abs(shot(path, ceiling=True, **options) - shot(path, **options)).mean() < 0.5
    assert np.abs(shot(path, ceiling=True, at="@", tilt=170) - shot(path, at="@", tilt=170)).mean() > 20


def test_the_eye_stands_at_a_marker_and_looks_where_it_does(blender):
    level = room()
    box(blender, level, (3, -5, 1.6), (0.5, 0.5, 0.5))  # in the west
    marker = blender.data.objects["spawn"]
    body = box(blender, level, (0, 0, 1.5), color=GREEN)
    body.parent = marker
    assert where(shot(level, at="@", turn=90, tilt=90))[23:25, 31:33].all()
    assert not where(shot(level, at="spawn", turn=270)).any()
    assert where(shot(level, at="5,2", turn=90), GREEN).any()
    marker.rotation_euler.z = math.pi / 2
    assert where(shot(level, view="eye", tilt=90))[23:25, 31:33].all()
    for place, words in (("nobody", "no marker 'nobody'; give spawn or a cell"), ("0,0", "no floor to stand on")):
        with pytest.raises(api.WallSliceError, match=words):
            shot(level, at=place)


def test_the_eye_goes_down_with_the_floor_and_finds_the_long_view(blender):
    level = room(["##########", "#@.......#", "##########"], floor=False)
    box(blender, level, (10, -3, -2.1), (20, 6, 0.2), GREEN)
    box(blender, level, (12, -3, -0.4))
    assert where(shot(level, view="eye", tilt=90))[23:25, 31:33].all()


def test_a_cutaway_shows_what_near_walls_hide_and_changes_nothing(blender):
    level = room()
    box(blender, level, (7, -6.8, 0.5))
    box(blender, level, (5, -7.9, 2), (1, 0.2, 0.6), GREEN)  # hangs on the south wall
    assert not where(shot(level, view="oblique", tilt=65)).any()
    before, tile_map = census(), level.map
    cut = shot(level, view="oblique", tilt=65, cutaway=True)
    assert where(cut).any() and not where(cut, GREEN).any()
    assert where(shot(level, view="oblique", turn=180, cutaway=True), GREEN).any()
    assert census() == before and level.map == tile_map


def test_a_cutaway_keeps_the_roots_scale_and_the_artists_edits(blender):
    level = room()
    level.root.location, level.root.scale = (40, 9, 3), (2, 1, 1)
    whole, cut = (shot(level, view="oblique", cutaway=each)[..., 3] > 0 for each in (False, True))
    assert np.array_equal(whole.any(0), cut.any(0)) and np.array_equal(whole.any(1), cut.any(1))
    blender.data.objects["map floor"].hide_render = True
    piece = blender.data.objects["map solid piece"]
    piece.data = piece.data.copy()
    for slot in piece.material_slots:
        slot.material = glowing(blender, RED)
    edited = shot(level, view="oblique", cutaway=True)
    assert edited[26, 32, 3] == 0 and where(edited)[:24].any() and where(edited)[28:].any()


@pytest.mark.parametrize("options", [{}, {"taper": 0.1, "inset": 0.1}, {"style": "brick"}], ids=str)
def test_a_cutaway_shows_no_inside_of_a_wall(blender, options):
    beside_near_walls = "#..#..#" if "taper" in options else "#..#dd#"
    level = room(["#######", "#..#..#", "#..+..#", beside_near_walls, "##+####"], **options)
    for material in blender.data.materials:  # only the back of a face is red
        nodes, links = material.node_tree.nodes, material.node_tree.links
        light, geometry = nodes.new("ShaderNodeEmission"), nodes.new("ShaderNodeNewGeometry")
        light.inputs["Color"].default_value = RED
        links.new(geometry.outputs["Backfacing"], light.inputs["Strength"])
        links.new(light.outputs[0], material.node_tree.get_output_node("ALL").inputs["Surface"])
    for turn in (15, 135):
        cut = shot(level, cutaway=True, turn=turn, tilt=60, image_size="96x64")
        assert (cut[..., 3] == 255).mean() > 0.2 and where(cut).sum() <= 2


def test_a_turntable_is_an_animation_and_its_frames(blender):
    order = ["render", str(write_map(ROOM)), "-o", "out/spin.png", "--resolution", "48", "--cutaway", "--turntable"]
    assert main([*order, "4"]) == 0
    frames = [pixels(f"out/spin_frames/000{number}.png") for number in range(1, 5)]
    with Image.open("out/spin.png") as animation:
        assert (animation.n_frames, animation.info["duration"]) == (4, 1500)
        for number, frame in enumerate(frames):
            animation.seek(number)
            assert np.array_equal(np.array(animation), frame) and not np.array_equal(frame, frames[number - 1])
            assert not (frame[[0, -1], :, 3].any() or frame[:, [0, -1], 3].any())
    assert main([*order, "2"]) == 0
    assert sorted(tree("out")) == ["spin.png", "spin_frames/0001.png", "spin_frames/0002.png"]


@pytest.mark.slow
def test_a_contact_sheet_follows_its_batch(capsys):
    Path("maps").mkdir()
    for name, text in (("a", "###\n#.#"), ("b", "#.#"), ("c", "")):
        Path(f"maps/{name}.txt").write_text(text)
    batch = ["render", "maps", "-o", "out/{name}.png", "--resolution", "32", "--contact-sheet", "all.png", "--resume"]
    assert main(batch) == 1 and "3 done, 1 failed" in capsys.readouterr().out
    two = pixels("all.png")
    Path("maps/c.txt").write_text("#\n.")
    assert main(batch) == 0 and "2 done, 2 skipped" in capsys.readouterr().out
    assert pixels("all.png").shape[0] > two.shape[0]
    assert main(batch) == 0 and "\n4 skipped" in capsys.readouterr().out
    assert main([*batch[:-2], "out/a.png"]) == 1 and "two outputs would have this name" in capsys.readouterr().err


def test_a_contact_sheet_shrinks_and_names_each_picture(blender):
    Image.new("RGB", (960, 480), "red").save("wide.png")
    Image.new("RGB", (40, 30), "lime").save("small.png")
    api.contact_sheet(["wide.png", "small.png"], "all.png")
    sheet = pixels("all.png")
    assert (where(sheet).sum(), where(sheet, GREEN).sum()) == (480 * 240, 40 * 30)
    assert all(half.sum() > 20 for half in np.hsplit(where(sheet, (1, 1, 1, 1)), 2))
    with pytest.raises(api.WallSliceError, match="would overwrite an input"):
        api.contact_sheet(["wide.png", "small.png"], "wide.png")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--view eye --cutaway", "cutaway does not apply"),
        ("--view top --cutaway", "cutaway does not apply"),
        ("--view iso --at spawn", "at does not apply"),
        ("--at spawn --tile-px 8", "--tile-px does not apply"),
        ("--tilt 120", "at most 90"),
        ("--layout edge16 --turn 0", "turn does not apply"),
        ("--layout edge16 --turntable 4", "turntable does not apply"),
        ("--layout edge16 --image-size 64x64", "give --tile-px"),
        ("--image-size 64x64 --resolution 64", "not both"),
        ("--image-size 64", "like 1920x1080"),
        ("--background mauve", "clear, dark or a colour"),
        ("--contact-sheet all.jpg", "must end in .png"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(capsys, options, words):
    assert main(["render", "sample:tour", "-o", "a.png", *options.split()]) == 2
    assert words in capsys.readouterr().err and not list(Path().iterdir())


def test_a_render_may_be_larger_than_any_file_that_is_read(blender, monkeypatch):
    level = api.import_map("sample:tour").level
    monkeypatch.setattr("wallslice_addon.core.files.MAX_BYTES", 4000)
    api.render(level, "large.png", resolution=96)
    assert pixels("large.png").shape[1] == 96


@pytest.mark.parametrize(
    "size", [{"resolution": 16384}, {"image_size": "9000x9000"}, {"layout": "edge16", "tile_px": 1024}]
)
def test_a_render_that_would_not_fit_in_memory_is_refused(blender, size):
    with pytest.raises(api.WallSliceError, match="the limit is 67,108,864 pixels"):
        api.render("sample:tour", "large.png", **size)
