"""Painted sprites and pixel art: what an artist would check close up."""

from pathlib import Path

import numpy as np
import pytest
import scipy.ndimage
from PIL import Image
from support import pixels, write_map

from wallslice_addon import api

MODELLED = ["brick", "rock", "office", "garden", "ship"]
HALL = ["." * 9, ".#######.", ".#######.", ".#######.", "." * 9]
INK = (40, 36, 54, 255)


def colors(image):
    return {tuple(each) for each in np.unique(image[image[..., 3] > 0], axis=0).tolist()}


def lightness(image):
    return image[..., :3] @ (0.299, 0.587, 0.114)


@pytest.mark.parametrize("style", MODELLED)
def test_pixel_art_has_few_shades_and_a_rim_round_the_whole_wall(blender, style):
    api.draw(write_map(HALL), "walls.png", style=style, tile_px=16, floor=False)
    walls = pixels("walls.png")
    solid = walls[..., 3] > 0
    assert len(colors(walls)) <= 16 and set(walls[..., 3].ravel()) == {0, 255}
    assert colors(walls * (solid & ~scipy.ndimage.binary_erosion(solid))[..., None]) == {INK}


@pytest.mark.parametrize("tile", [16, 21, 24, 30])
def test_mortar_runs_unbroken_at_any_size(blender, tile):
    api.draw(write_map(HALL), "walls.png", style="brick", tile_px=tile, floor=False)
    front = lightness(pixels("walls.png"))[5 * tile - tile // 2 + 3 : 5 * tile - 2, 2 * tile : 7 * tile]
    assert (front.max(1) < np.quantile(front, 0.7)).any(), "no row is all mortar"


@pytest.mark.parametrize("style", ["brick", "rock", "keep"])
def test_a_corridor_one_tile_wide_is_seen(blender, style):
    api.draw(write_map(["#####", ".....", "#####"]), "walls.png", style=style, tile_px=16, floor=False)
    assert (pixels("walls.png")[32:48, 24:56, 3] == 0).mean() >= 0.45


def test_rock_is_ragged_and_each_stone_has_its_own_normals(blender):
    api.bake("sheet", layout="quad5", normals=True, grey=True, overlay="ore")
    grey, normal, ore = (pixels(f"sheet/wall_0_{layer}.png") for layer in ("grey", "normal", "ore"))
    foot = 63 - grey[::-1, 64:128, 3].argmax(0)
    assert np.ptp(foot) >= 4
    seen = grey[grey[..., 3] > 0, 0]
    assert seen.min() <= 81 and seen.max() == 255  # as Mountaincore's
    assert normal[:, 256:, :2].std((0, 1)).min() > 25 and len(colors(normal[:, 256:])) > 60
    assert ore[:, 256:, 3].any() and not ore[:, [256, -1], 3].any()  # so no vein ends on the side of a tile


@pytest.mark.parametrize("view", ["oblique", "iso"])
def test_smooth_edges_leave_no_hairline_between_tiles(blender, view):
    options = {"style": "brick", "tile_px": 32, "view": view, "floor": False, "smooth": True, "layout": "blob47"}
    api.draw(write_map(HALL), "drawn.png", **options)
    api.render("map.json", "rendered.png", **options)
    drawn, rendered = pixels("drawn.png"), pixels("rendered.png")
    inside = scipy.ndimage.binary_erosion(rendered[..., 3] == 255)
    assert len(set(drawn[..., 3].ravel())) > 4 and (drawn[inside, 3] == 255).all()
    assert (np.abs(drawn - rendered).max(-1)[inside] > 2).mean() < 0.001


def test_ink_darkens_the_joints_inside_a_wall(blender):
    for name, ink in (("plain", False), ("inked", True)):
        api.draw(write_map(HALL), f"{name}.png", style="rock", tile_px=48, floor=False, ink=ink)
    plain, inked = (lightness(pixels(f"{name}.png")[120:170, 100:330]) for name in ("plain", "inked"))
    assert (inked == plain).mean() > 0.7 and 0.05 < (inked < plain - 10).mean() < 0.3


def test_a_palette_gives_each_material_one_ramp(blender):
    ramps = {
        "grey": "30303A 50505C 787880 A0A0A4 D0D0D0",
        "green": "1E3A22 35602F 568A45 8CC063",
        "red": "802020 C04030",
    }
    Path("some.hex").write_text("\n".join(["101018", *" ".join(ramps.values()).split()]))
    for style, ramp in (("rock", "grey"), ("garden", "green")):
        api.draw(write_map(HALL), "walls.png", style=style, tile_px=16, floor=False, palette="some.hex")
        used = {bytes(each[:3]).hex().upper() for each in colors(pixels("walls.png"))} - {"101018"}
        assert len(used) >= 3 and used <= set(ramps[ramp].split())


def test_pixel_textures_keep_their_exact_colours(blender):
    art = np.array([(171, 82, 54, 255), (29, 43, 83, 255), (255, 204, 170, 255)], np.uint8)
    Image.fromarray(art[np.random.default_rng(0).integers(0, 3, (16, 16))]).save("art.png")
    api.bake("sheet", side_texture="art.png", top_texture="art.png", shading="unlit")
    assert colors(pixels("sheet/wall_0.png")) == colors(art[None])
    assert (pixels("sheet/wall_0.png")[112:, 48:] == pixels("art.png")).all()


@pytest.mark.parametrize("style", ["brick", "office"])
def test_doors_read_open_and_shut_in_both_directions(blender, style):
    legend = {"D": {"kind": "door", "open": False}}
    path = write_map(["#+#D#", ".....", "#...#", "+...D", "#...#"], legend=legend)
    api.draw(path, "doors.png", style=style, tile_px=32, floor=False, door_color="#FF2000")
    image = pixels("doors.png")
    is_leaf = image[..., 0] > 2.5 * image[..., 1] + 20
    cells = {
        (col, row): np.s_[32 * row + 16 : 32 * row + 64, 32 * col : 32 * col + 32] for col in range(5) for row in (0, 3)
    }
    assert all(is_leaf[cells[cell]].sum() > 20 for cell in ((1, 0), (3, 0), (0, 3), (4, 3)))
    assert is_leaf[cells[3, 0]][:, 16].any() and not is_leaf[cells[1, 0]][:, 16].any()
