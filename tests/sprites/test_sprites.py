import json
import os
from pathlib import Path

import numpy as np
import oracle
import pytest
import scipy.ndimage
from PIL import Image
from support import ROOMS, TOUR, all_neighbourhoods, assert_same_picture, census, pixels, tree, write_map

from wallslice_addon import api
from wallslice_addon.core.color import colorize, paint_over
from wallslice_addon.sprites import atlas
from wallslice_addon.sprites.layouts import LAYOUTS
from wallslice_addon.styles.style import PRESETS, load_style

STYLES = {name: load_style(name) for name in PRESETS if name != "keep"}  # which is brick again
SEAMED = [name for name in LAYOUTS if name != "gamemaker"]  # which is blob47 in another order
PAIRS = [(layout, name) for layout in SEAMED for name, style in STYLES.items() if not LAYOUTS[layout].objection(style)]
EVERYTHING = [*all_neighbourhoods(), *ROOMS]


def index(folder):
    return json.loads(Path(folder, "sheet.json").read_text())


def cut(image, rect):
    return image[rect[1] : rect[1] + rect[3], rect[0] : rect[0] + rect[2]]


def assert_seamless(path, layout, **options):
    floor = {"floor": options.pop("floor", True)}
    api.bake("sheet", layout=layout, **options)
    api.draw(path, "drawn.png", sheet="sheet", **floor)
    api.render(path, "rendered.png", layout=layout, **options, **floor)
    if layout == "quad5" and "detail" not in options:  # boulders are squeezed at corners, so quadrants meet less well
        assert (np.abs(pixels("drawn.png") - pixels("rendered.png")).max(-1) > 2).mean() < 0.01
    else:
        assert_same_picture("drawn.png", "rendered.png")


def test_plain_quadrants_meet_exactly(blender):
    assert_seamless(write_map(EVERYTHING), "quad5", detail="plain", tile_px=32)


@pytest.mark.parametrize(
    ("layout", "style", "view"),
    [
        pytest.param(layout, style, view, marks=[pytest.mark.slow] * (style not in ("blocks", "brick")))
        for layout, style in PAIRS
        for view in LAYOUTS[layout].views
        if view == "oblique" or style in ("blocks", "brick") or layout == "blob47"
    ],
)
def test_a_drawn_map_equals_the_render(blender, layout, style, view):
    assert_seamless(
        write_map(EVERYTHING), layout, style=style, view=view, tile_px=32 if view == "iso" else 16, floor=view != "top"
    )


@pytest.mark.parametrize(
    "options",
    [
        {"style": "brick", "variants": 4, "shadow": True},
        {"style": "rock", "variants": 3, "view": "iso", "tile_px": 64, "shadow": True},
        {"style": "brick", "ink": True, "tile_px": 32},
        {"style": "blocks", "drawn_height": 0.4},
        {"style": "brick", "shading": "flat"},
        {"style": "blocks", "shading": "unlit", "view": "iso", "tile_px": 32},
    ],
    ids=str,
)
def test_it_does_with_the_looks_of_sprites(blender, options):
    assert_seamless(write_map(ROOMS), "blob47", **{"tile_px": 16} | options)


@pytest.mark.parametrize("layout", SEAMED)
def test_it_does_with_each_layouts_defaults(blender, layout):
    assert_seamless(write_map(ROOMS), layout, floor=False)


@pytest.mark.parametrize(
    "options",
    [{"tile_px": 13}, {"samples": 16}, {"height": 1.7}, {"size": 3, "height": 2}, {"slice": 0}, {"slice": 0.5}],
    ids=str,
)
def test_it_does_with_other_settings(blender, options):
    assert_seamless(write_map(ROOMS), "edge16", **options)


def test_it_does_with_an_inset_doors_and_several_styles(blender):
    assert_seamless(write_map(ROOMS), "blob47", inset=0.1, tile_px=32)
    legend = {"%": {"kind": "wall", "style": "brick"}, ",": {"kind": "floor", "style": "garden"}}
    path = write_map(["##+%%%", "#..,,%", "+.#,%+", "#..,,%", "##+%%%"], legend=legend)
    api.draw(path, "drawn.png")
    api.render(path, "rendered.png", layout="edge16")
    assert_same_picture("drawn.png", "rendered.png")


@pytest.mark.parametrize("layout", ["blob47", "dual16"])
def test_it_does_with_doors_in_other_layouts(blender, layout):
    assert_seamless(
        write_map(["##+###", "#....#", "+.#.#+", "#....#", "##++##"]),
        layout,
        style="brick",
        tile_px=16,
        detail="plain" if layout == "dual16" else "full",
    )


def test_the_maps_style_chooses_among_a_sheets_wall_types(blender):
    api.bake("sheet", ["blocks", "brick"])
    assert api.draw(write_map(TOUR, style="brick"), "drawn.png", sheet="sheet").notes == ()
    api.render("map.json", "rendered.png", layout="edge16")
    assert_same_picture("drawn.png", "rendered.png")


def test_edge16_is_in_the_games_order_with_crisp_alpha(blender):
    api.bake("sheet")
    sheet = pixels("sheet/wall_0.png")
    assert sheet.shape == (128, 64, 4) and set(sheet[..., 3].ravel()) == {0, 255}
    for mask in range(16):
        alpha = cut(sheet, [mask % 4 * 16, mask // 4 * 32, 16, 32])[..., 3] > 0
        corners = [alpha[0, -1], alpha[0, 0], alpha[-1, 0], alpha[-1, -1]]
        assert corners == [bool(mask & sides) for sides in (1 | 2, 1 | 8, 4 | 8, 4 | 2)]


def test_quad5_is_the_games_frustum_and_table(blender, shared):
    api.bake("sheet", layout="quad5", normals=True, detail="plain")
    normals = pixels("sheet/wall_0_normal.png")
    assert normals.shape == (64, 320, 4)
    rows, cols = np.nonzero((normals[:, :64] == (127, 127, 255, 255)).all(-1))
    assert (cols.min(), cols.max(), rows.min(), rows.max()) == (20, 43, 2, 25)
    assert normals[50, 32, 1] < 16 and normals[30, 5, 0] < 16 and normals[30, 58, 0] > 240
    ours = {mask: [corners[name] for name in "bacd"] for mask, corners in index("sheet")["quadrants"].items()}
    assert ours == json.loads((shared / "vectors/quadrants.json").read_text())["layouts"]


def test_colourising_equals_the_games(shared):
    for vector in json.loads((shared / "vectors/colorize.json").read_text())["vectors"]:
        if vector.get("in"):
            source, expected = (list(bytes.fromhex((vector[key][1:] + "FF")[:8])) for key in ("in", "out"))
            assert colorize(np.array(source, np.uint8), [vector[key] for key in "hsbc"]).tolist() == expected


def test_soft_alpha_blends_as_pillow_does():
    under, over = np.random.default_rng(0).integers(1, 256, (2, 20, 20, 4), np.uint8)
    expected = np.array(Image.alpha_composite(Image.fromarray(under), Image.fromarray(over)))
    paint_over(under, over)
    assert np.abs(under.astype(int) - expected).max() <= 1


needs_opengl = pytest.mark.skipif("WALLSLICE_NO_OPENGL" in os.environ, reason="Workbench crashes without OpenGL")


@pytest.mark.parametrize("renderer", ["cycles", pytest.param("workbench", marks=needs_opengl)])
def test_layers_share_one_alpha(blender, renderer):
    api.bake("sheet", layout="blob47", tile_px=16, normals=True, grey=True, overlay="ore", renderer=renderer)
    color, normal, grey, ore = (pixels(f"sheet/wall_0{layer}.png") for layer in ("", "_normal", "_grey", "_ore"))
    assert (color[..., 3] == normal[..., 3]).all() and (color[..., 3] == grey[..., 3]).all()
    assert 0.01 < ore[..., 3].sum() / color[..., 3].sum() < 0.5 and (ore[..., 3] <= color[..., 3]).all()
    seen = grey[grey[..., 3] > 0]
    assert seen[:, 0].min() > 155 and (seen[:, 0] == seen[:, 2]).all()


def test_an_overlay_is_where_the_render_has_it(blender):
    path = write_map([".....", ".oo#.", ".o#..", "....."], legend={"o": {"kind": "wall", "overlay": "gems"}})
    api.draw(path, "drawn.png", tile_px=32)
    api.render(path, "rendered.png", layout="edge16", tile_px=32)
    api.draw(write_map([".....", ".###.", ".##..", "....."]), "bare.png", tile_px=32)
    assert np.abs(pixels("drawn.png") - pixels("rendered.png")).max() <= 6
    assert np.abs(pixels("drawn.png") - pixels("bare.png")).max() > 100


@pytest.mark.parametrize("layout", SEAMED)
def test_the_outline_follows_the_shape_and_no_tile_border(blender, layout):
    path = write_map(
        ["." * 11, *(f".{row}." for row in ["#########", "####...##", "####.#...", "##......."]), "." * 11]
    )
    for name, outline in (("plain", False), ("outlined", True)):
        api.draw(path, f"{name}.png", layout=layout, tile_px=16, outline=outline, floor=False, view="top")
    solid = pixels("plain.png")[..., 3] > 0
    assert (
        (pixels("plain.png") != pixels("outlined.png")).any(-1) == solid & ~scipy.ndimage.binary_erosion(solid)
    ).all()


def test_cap_rows_moves_the_split(blender):
    api.bake("sheet", cap_rows=8, pattern="plain")
    wall = cut(pixels("sheet/wall_0.png"), [32, 64, 16, 32])  # east and west
    assert (wall[:, 8] == (0xB4, 0xB9, 0xCC, 255)).all(-1).tolist() == [True] * 8 + [False] * 24


def test_an_unlit_colour_bakes_exactly(blender):
    kit = api.build_kit()
    tree = kit.material("side").node_tree
    emission = tree.nodes.new("ShaderNodeEmission")
    emission.inputs[0].default_value = kit.material("side").diffuse_color
    tree.links.new(emission.outputs[0], tree.nodes["Material Output"].inputs[0])
    api.bake("sheet", kit)
    assert (cut(pixels("sheet/wall_0.png"), [48, 112, 16, 16]) == (0x98, 0x9E, 0xB4, 255)).all()


def test_wall_colour_and_tile_colour(blender):
    api.bake("sheet", top_color="#8D8FC2")
    path = write_map(["#.%"], legend={"%": {"kind": "wall", "tint": "#FF8000", "color": [0, 0, 0, 0]}})
    api.draw(path, "drawn.png", sheet="sheet", color="120,50,10,0")
    api.bake("green", top_color="#8D8FC2", color=(120, 50, 10, 0))
    drawn = pixels("drawn.png")
    assert drawn[8, 8].tolist() == pixels("green/wall_0.png")[8, 8].tolist() == [114, 208, 114, 255]
    assert drawn[8, 40].tolist() == [148, 74, 0, 255]


def test_atlas_pages_hold_every_sprite_with_extruded_edges(blender, monkeypatch):
    monkeypatch.setattr(atlas, "MAX_PAGE", 200)
    api.bake("sheet", ["blocks", "brick"], atlas=True)
    sheet = index("sheet")
    pages, pad = [pixels(f"sheet/{name}") for name in sheet["atlas"]["pages"]], sheet["atlas"]["extrude"]
    assert len(pages) > 1 and pad and max(max(page.shape) for page in pages) <= 200
    for sprite in (sprite for wall_type in sheet["wall_types"] for sprite in wall_type["sprites"]):
        x, y, width, height = sprite["atlas"]["rect"]
        expected = np.pad(
            cut(pixels(f"sheet/{sprite['image']}"), sprite["rect"]), ((pad, pad), (pad, pad), (0, 0)), "edge"
        )
        assert (
            cut(pages[sprite["atlas"]["page"]], [x - pad, y - pad, width + 2 * pad, height + 2 * pad]) == expected
        ).all()


def test_draws_hand_painted_art_as_the_game_would(blender):
    art = np.random.default_rng(0).integers(0, 256, (128, 64, 4), np.uint8)
    art[..., 3] = np.where(art[..., 3] > 99, 255, 0)
    Image.fromarray(art).save("art.png")
    api.draw(write_map(TOUR), "drawn.png", sheet="art.png", floor=False)
    expected = Image.new("RGBA", (15 * 16, 12 * 16))
    for col, row in oracle.cells(TOUR, "#"):
        mask = sum(1 << n for n in range(4) if oracle.blob_mask(TOUR, col, row) >> 2 * n & 1)
        expected.alpha_composite(
            Image.fromarray(cut(art, [mask % 4 * 16, mask // 4 * 32, 16, 32])), (col * 16, row * 16)
        )
    assert (pixels("drawn.png") == np.array(expected)).all()


def test_five_painted_tiles_expand_to_47(blender):
    Path("five").mkdir()
    for mask in (0, 24, 66, 90, 255):
        Image.new("RGBA", (64, 64), (mask, 0, 0, 255)).convert("P").save(f"five/stone_2_wall_{mask}_0.png")
    api.expand("five", "blob")
    sprite = next(each for each in index("blob")["wall_types"][0]["sprites"] if each["mask"] == 1 | 2 | 4)
    red = cut(pixels("blob/wall_0.png"), sprite["rect"])[13:15, 31:33, 0]
    expected = np.array(
        [[pixels(f"five/stone_2_wall_{m}_0.png")[0, 0, 0] for m in row] for row in ((66, 255), (0, 24))]
    )
    assert (red == expected).all()


def test_marker_sprites_sort_with_the_walls(blender):
    Image.new("RGBA", (16, 32), "red").save("post.png")
    api.draw(write_map(["#", "@", "#"], legend={"@": {"kind": "marker", "sprite": "post.png"}}), "drawn.png")
    assert (pixels("drawn.png")[8::16, 8] == (255, 0, 0, 255)).all(-1).tolist() == [False, True, False, False]


def test_a_sheet_of_the_wrong_size_is_refused(blender):
    Image.new("RGBA", (64, 100)).save("art.png")
    with pytest.raises(api.WallSliceError, match="is 64 x 100 pixels; expected 64 x 128 for edge16"):
        api.draw("sample:tour", "out.png", sheet="art.png")
    api.bake("sheet")
    Path("art.png").replace("sheet/wall_0.png")
    with pytest.raises(api.WallSliceError, match=r"wall_0\.png: is 64 x 100 pixels; expected 64 x 128"):
        api.draw("sample:tour", "out.png", sheet="sheet")
    assert not Path("out.png").exists()


def test_a_layout_that_cannot_show_a_kit_names_one_that_can(blender):
    with pytest.raises(
        api.WallSliceError, match=r"edge16 cannot show rock: .*use quad5 or blob47 or dual16 or gamemaker"
    ):
        api.bake("sheet", "rock")
    assert not Path("sheet").exists()


def test_an_image_too_large_is_refused(blender):
    path = write_map(["#" * 2000] * 2000)
    for verb in (api.draw, api.render):
        with pytest.raises(api.WallSliceError, match=r"32000 x 32016 pixels.*--tile-px"):
            verb(path, "out.png", layout="edge16")


def test_a_bake_neither_reads_nor_changes_the_users_scene(blender):
    api.bake("clean", normals=True)
    scene = blender.context.scene
    api.import_map("sample:tour")
    blender.ops.object.light_add(type="SUN")
    scene.render.engine, scene.view_settings.exposure, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 3, 10
    blender.ops.wm.save_as_mainfile(filepath=str(Path("work.blend").absolute()))
    before = census()
    blender.ops.wallslice.bake_sprites(normals=True)
    assert tree("work_sprites") == tree("clean")
    assert census() == before
    assert (blender.context.scene, scene.render.engine, blender.context.object.type) == (
        scene,
        "BLENDER_WORKBENCH",
        "LIGHT",
    )


def test_a_cancelled_bake_leaves_nothing(blender):
    from wallslice_addon.api.sprites import bake_in_steps

    before = census()
    steps = bake_in_steps("sheet", ["blocks", "brick"], normals=True)
    assert [next(steps), next(steps)] == [0, 0.5]
    assert census() == before
    steps.close()
    assert census() == before and not list(Path().iterdir())


def test_a_bad_folder_is_refused_before_the_work(blender):
    from wallslice_addon.api.sprites import bake_in_steps

    Path("file").touch()
    with pytest.raises(api.WallSliceError, match="cannot write here"):
        next(bake_in_steps("file/sheet", ()))
    with pytest.raises(RuntimeError, match=r"save the \.blend first"):
        blender.ops.wallslice.bake_sprites()
