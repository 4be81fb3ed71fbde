"""What `draw` adds to walls and floors: variants, borders, fittings, palettes and minimaps."""

from pathlib import Path

import numpy as np
import oracle
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from sheets import LEGEND, ROOM, SMALL, colors, drawn, index, paint, save
from support import ROOMS, pixels, write_map

from wallslice_addon import api
from wallslice_addon.sprites.palettes import read_palette

RGB = st.tuples(*[st.integers(0, 255)] * 3)


def cells_of(image, tile=8):
    """Indexed by row and column."""
    return image.reshape(-1, tile, image.shape[1] // tile, tile, 4).swapaxes(1, 2)


def test_variants_vary_by_cell_and_an_edit_changes_nothing_elsewhere(blender):
    api.bake("sheet", variants=3, view="top", **SMALL)
    rows = ["#" * 30, "." * 30, "." * 30]
    before = cells_of(drawn(write_map(rows), sheet="sheet"))
    assert [len(np.unique(before[row, 1:-1], axis=0)) for row in (0, 1)] == [3, 3]
    after = cells_of(drawn(write_map([*rows[:2], "#" + "." * 34, "#+#"]), sheet="sheet"))
    assert np.array_equal(after[:2, 2:28], before[:2, 2:28])
    assert not np.array_equal(cells_of(drawn(write_map(rows), sheet="sheet", seed=1)), before)


@pytest.mark.slow
def test_pinned_variants_hold_and_missing_ones_are_noted(blender):
    notes = api.bake("sheet", "brick", variants=8, view="top", **SMALL).notes
    (brick,) = index("sheet")["wall_types"]
    assert f"brick has only {len(brick['wall_variants']) + 1} of 8 wall variants" in notes
    last = brick["floor_variants"][-1]
    level = write_map([",,,,,,#"], legend={",": {"kind": "floor", "variant": last["name"]}})
    assert (cells_of(drawn(level, sheet="sheet"))[0, :5] == pixels(f"sheet/{last['image']}")).all()
    write_map([".#"], legend={"#": {"kind": "wall", "variant": "barred"}})
    (note,) = api.draw(level, "drawn.png", style="brick", **SMALL).notes
    assert "lack the wall variant 'barred'" in note
    assert any("do not vary" in note for note in api.bake("dual", layout="dual16", variants=2, **SMALL).notes)


@pytest.mark.parametrize("view", ["top", "iso"])
def test_a_floor_that_blends_has_a_ragged_edge_on_other_floors_only(blender, view):
    rows = ["........", ".,,,,,,.", ".,,,,,, ", ".,,,,,, ", "....... "]
    level = write_map(rows, legend={",": {"kind": "floor", "name": "grass", "blend": True}})
    api.bake("sheet", map=level, view=view, tile_px=32)
    paint("sheet/grass.png", (0, 255, 0))
    ragged = drawn(level, sheet="sheet")
    straight = drawn(write_map(rows, legend={",": {"kind": "floor", "name": "grass"}}), sheet="sheet")
    assert (ragged[..., 3] == straight[..., 3]).all()
    is_grass, was_grass = ((each == (0, 255, 0, 255)).all(-1) for each in (ragged, straight))
    assert is_grass[was_grass].all() and 1.03 < is_grass.sum() / was_grass.sum() < 1.4
    if view == "top":
        edge = is_grass[:, 48:208].argmax(0)
        at_seams = np.abs(np.diff(edge))[15::16]
        assert np.ptp(edge) >= 3 and edge.min() > 16 and at_seams.max() <= np.abs(np.diff(edge[1:15])).max() + 1


def test_stairs_water_and_props_show_in_their_cells(blender):
    legend = {"^": "stairs", "R": {"kind": "floor", "height": 0.5}, "@": {"kind": "marker", "prop": "barrel"}}
    level = write_map(["..^R.@.~#"], legend=legend | {"~": LEGEND["~"]})
    (cells,) = cells_of(drawn(level, view="top", **SMALL))
    assert [col for col in range(8) if (cells[col] != cells[0]).any()] == [2, 5, 7]


def test_a_minimap_has_the_shape_of_the_level(blender):
    image = drawn(write_map(ROOMS), minimap=True, tile_px=10)
    down, across = (np.indices(image.shape[:2]) + 0.5) / 10
    for shape, is_light in ((oracle.walls_from_above(ROOMS), False), (oracle.floor_from_above(ROOMS), True)):
        (color,) = colors(image[shapely.contains_xy(shape.buffer(-0.04), across, -down)])
        assert (sum(color) > 384) == is_light
    whole = oracle.walls_from_above(ROOMS) | oracle.floor_from_above(ROOMS)
    assert not image[~shapely.contains_xy(whole.buffer(0.04), across, -down)].any()


@pytest.mark.parametrize("style", ["blocks", pytest.param("brick", marks=pytest.mark.slow)])
def test_every_pixel_is_in_the_palette(blender, style):
    palette = np.random.default_rng(1).integers(0, 256, (24, 3))
    Path("colors.hex").write_text("\n".join(bytes(each).hex() for each in palette.tolist()))
    save(np.full((4, 4, 4), (1, 2, 3, 255)), "hero.png")
    level = write_map([*ROOM, "..@...."], legend=LEGEND | {"@": {"kind": "marker", "sprite": "hero.png"}})
    found = colors(drawn(level, palette="colors.hex", style=style, variants=2, outline=True, **SMALL))
    assert len(found) > 4 and found <= set(map(tuple, palette.tolist()))


@given(st.sets(RGB, min_size=2, max_size=20), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_a_palette_is_the_same_in_every_format(wanted, encoding, is_windows):
    texts = {
        "a.hex": [bytes(each).hex() for each in wanted],
        "b.HEX": ["; ours", "", *(f" #{bytes(each).hex().upper()} " for each in wanted)],
        "c.gpl": ["GIMP Palette", "Name: é", "Columns: 4", "#", *("{:3} {:3}\t{:3}\tsky 2".format(*c) for c in wanted)],
    }
    for name, lines in texts.items():
        Path(name).write_bytes(("\r\n" if is_windows else "\n").join(lines).encode(encoding))
    save(np.array([[*((*each, 255) for each in wanted), (1, 2, 3, 0)]] * 2), "d.png")
    for name in (*texts, "d.png"):
        found = read_palette(Path(name), lambda path: pixels(path).astype(np.uint8))
        assert sorted(map(tuple, found.tolist())) == sorted(wanted)


@given(st.sampled_from([("p.hex", "000000\nFFFFFF\n"), ("p.gpl", "0 0 0\n9 9 9\n")]), st.text("0123456789aF# \t-.²"))
def test_any_line_of_a_palette_is_read_or_refused_by_its_number(file, line):
    Path(file[0]).write_text(file[1] + line, encoding="utf-8")
    try:
        assert len(read_palette(Path(file[0]), pixels)) in (2, 3)
    except api.WallSliceError as error:
        assert str(error).startswith(f"{file[0]}: line 3,")
