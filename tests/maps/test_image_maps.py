"""Maps that are PNG images. Pillow is the oracle for their pixels."""

import io
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from editors import ROOM, chunk, drawn, kinds, picture, png, save
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms
from support import census, pixels

from wallslice_addon import api
from wallslice_addon.cli import arguments, jobs

COLORS = {"r": (255, 0, 0), "g": (1, 128, 77)}
PAINTED = ["11r11  10", "1g001 011", "10rg11101", "111111111", "0g0 r0100"]


def read(image, legend="", **options):
    image.save("map.png")
    if legend:
        Path("map.legend.toml").write_text(f"[legend]\n{legend}")
    return api.check("map.png", **options).file


def saved(image, **options):
    file = io.BytesIO()
    image.save(file, "PNG", **options)
    return file.getvalue()


def raw_rows(array):
    return b"".join(b"\0" + row.tobytes() for row in array if row.size)


def encodings():
    image = picture(PAINTED, COLORS)
    array, rgb, grey = np.array(image), image.convert("RGB"), image.convert("L")
    palette = rgb.quantize(5)
    passes = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
    woven = b"".join(raw_rows(array[y::down, x::across]) for x, y, across, down in passes)
    deep = (array.astype(int) * 257).astype(">u2")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()
    return {
        "rgba": saved(image),
        "rgb": saved(rgb),
        "rgb, tRNS": saved(rgb, transparency=(9, 9, 9)),
        "grey": saved(grey),
        "grey, tRNS": saved(grey, transparency=9),
        "grey and alpha": saved(image.convert("LA")),
        "one bit": saved(grey.point(lambda value: 255 * (value > 100)).convert("1")),
        "palette": saved(palette),
        "palette, tRNS": saved(palette, transparency=palette.getpixel((5, 0)), bits=4),
        "16 bits": png(9, 5, raw_rows(deep), 16, 6),
        "16 bits, rgb": png(9, 5, raw_rows(deep[..., :3]), 16, 2),
        "interlaced": png(9, 5, woven, 8, 6, interlaced=True),
        "gamma": png(9, 5, raw_rows(array), 8, 6, before=chunk(b"gAMA", struct.pack(">I", 100_000))),
        "profile": saved(image, icc_profile=profile),
    }


ENCODINGS = encodings()
NAMED = ("000000", "FFFFFF", "FF0000", "01804D", "090909", "4C4C4C", "545454")
LEGEND = "[legend]\n" + "".join(f'"#{color}" = "wall"\n' for color in NAMED)


def ids_of(path):
    tile_map = api.check(path, legend=save(LEGEND.encode(), "all.toml")).file.map
    return tile_map.per_cell([tile.id for tile in tile_map.tiles]).tolist()


@pytest.mark.parametrize("name", ENCODINGS)
def test_colours_are_the_stored_bytes(name):
    path = save(ENCODINGS[name], "map.png")
    expected = [[f"#{r:02X}{g:02X}{b:02X}" if a else "transparent" for r, g, b, a in row] for row in pixels(path)]
    assert ids_of(path) == expected


@pytest.mark.parametrize(("before", "last"), [(b"", "#FFFFFF"), (chunk(b"tRNS", b"\xff\xff"), "transparent")])
def test_grey_of_16_bits(before, last):
    path = save(png(3, 1, b"\0\0\0\x40\x40\xff\xff", 16, before=before), "map.png")
    assert ids_of(path) == [["#000000", "#404040", last]]


def test_of_two_colours_the_darker_is_the_wall_and_nothing_is_left_in_the_file(blender):
    before = census()
    found = read(picture(["1 0", "110"], {"1": (0, 0, 255), "0": (0, 160, 0)}))
    assert (kinds(found.map), found.walls) == (["# .", "##."], "#0000FF (the darker of two colours)")
    assert kinds(read(picture(["0 0"])).map) == ["# #"]
    assert kinds(read(picture(["1 1"]), spaces="floor").map) == ["#.#"]
    assert kinds(read(picture(["101"]), wall="#ffffff").map) == [".#."]
    assert census() == before


def test_more_colours_need_names():
    image = picture(["1r0g"], COLORS)
    with pytest.raises(api.WallSliceError, match=r"map.png: .* has #000000, #01804D, #FF0000, #FFFFFF; .*--wall"):
        read(image)
    with pytest.raises(api.WallSliceError, match="has no colour #FF0001"):
        read(image, wall="#000000,#FF0001")
    found = read(image, wall="#000000,#ff0000")
    assert kinds(found.map) == ["##.."] and found.notes == ("no legend entry for #01804D, #FFFFFF: taken as floor",)
    assert kinds(read(image, '"#ff0000" = "door"\n"#01804d" = "marker"').map) == ["#+.@"]
    assert kinds(read(image, '"#ffffff" = "wall"').map) == ["..#."]


def test_an_image_without_walls_is_an_error_unless_a_legend_says_so():
    with pytest.raises(api.WallSliceError, match="no colour is known to be a wall"):
        read(picture(["00"]))
    assert kinds(read(picture(["01"]), wall="none").map) == [".."]
    assert kinds(read(picture(["00"]), '"#FFFFFF" = "floor"').map) == [".."]


def test_blocks_of_pixels_are_cells_unless_the_user_says_otherwise():
    found = read(picture(ROOM, scale=6))
    assert kinds(found.map) == drawn(ROOM) and "6 x 6 pixels" in found.notes[0] and "--cell-px 1" in found.notes[0]
    assert [read(picture(ROOM, scale=6), cell_px=n).map.width for n in (1, 3)] == [36, 12]
    with pytest.raises(api.WallSliceError, match="not made of whole cells of 4"):
        read(picture(ROOM, scale=6), cell_px=4)
    with pytest.raises(api.WallSliceError, match="x 3, y 3 differs"):
        read(picture([*ROOM, ROOM[0]], scale=3), cell_px=2)
    with pytest.raises(api.WallSliceError, match="applies only to images"):
        api.check("sample:tour", cell_px=2)


def test_soft_and_photographic_images_are_refused():
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (40, 40, 3), np.uint8))
    for image, message in (
        (picture(ROOM, scale=8).resize((37, 31), Image.Resampling.BILINEAR), "looks anti-aliased"),
        (picture(["1 ", " 1"]).resize((9, 9), Image.Resampling.BILINEAR), r"x \d, y 0 is partly transparent"),
        (noise, "looks like a photograph"),
    ):
        with pytest.raises(api.WallSliceError, match=message):
            read(image, wall="#000000")


@given(
    st.sampled_from(sorted(ENCODINGS)),
    st.integers(0, 10**6),
    st.integers(0, 255),
    st.sampled_from(["cut", "byte", "chunk"]),
)
def test_any_damage_gives_the_map_or_one_message_with_the_file(name, place, byte, how):
    data = bytearray(ENCODINGS[name])
    if how == "cut":
        del data[place % len(data) :]
    elif how == "byte":
        data[place % len(data)] = byte
    else:  # with a checksum that agrees
        data[16 + place % 13] = byte % 17
        data[8:33] = chunk(b"IHDR", bytes(data[16:29]))
    try:
        found = ids_of(save(bytes(data), "map.png"))
    except api.WallSliceError as error:
        assert re.fullmatch(r"map\.png: .{10,400}", str(error))
    else:
        assert how == "chunk" or found == ids_of(save(ENCODINGS[name], "whole.png"))


def test_a_folders_stray_images_are_not_maps():
    for name in ("tiles", "hall", "cave"):
        save(saved(picture(ROOM)), f"maps/{name}.png")
    for name in ("hall.txt", "hall.legend.toml", "cave.legend.toml"):
        Path("maps", name).touch()

    def sources(given):
        found, _ = jobs.list_jobs(arguments.parse(["build", given, "-o", "{name}.glb"]))
        return [Path(job.source).name for job in found]

    assert sources("maps") == ["cave.png", "hall.txt"]
    assert sources("maps/*.png") == ["cave.png", "hall.png", "tiles.png"]


def test_an_image_converts_and_is_never_overwritten():
    found = read(picture(PAINTED, COLORS), wall="#000000")
    for output in ("copy.txt", "copy.json"):
        api.convert("map.png", output, wall="#000000")
        assert api.check(output).file.map == found.map
    with pytest.raises(api.WallSliceError, match="overwrite"):
        api.draw("map.png", "map.png", wall="#000000", minimap=True)
