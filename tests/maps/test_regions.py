"""Regions of a map against a per-cell oracle, symmetry, painting in any order, and what a line of sight meets."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import grids

from wallslice_addon.assembly import twins
from wallslice_addon.assembly.assistance import assisted, count_waiting
from wallslice_addon.maps import regions, strokes
from wallslice_addon.maps.regions import Motion
from wallslice_addon.maps.tile import Tile
from wallslice_addon.maps.tilemap import Region, TileMap
from wallslice_addon.styles.style import Profile
from wallslice_addon.tiling.relief import Relief

TILES = (
    Tile("#", "wall"),
    Tile(".", "floor"),
    Tile(" ", "void"),
    Tile(":", "floor", "dais", height=1),
    Tile("~", "floor", "pit", height=-1),
    Tile("^", "stairs"),
    Tile("@", "marker"),
    Tile("t", "marker", "torch", place="wall", side="west", shift_x=0.25, turn=10),
    Tile("c", "marker", "chair", turn=90, shift_y=0.125),
)
STEPS = st.tuples(st.integers(-7, 7), st.integers(-7, 7))
BOXES = st.builds(Region, st.integers(-3, 4), st.integers(-3, 4), st.integers(1, 6), st.integers(1, 6))
FEW = settings(max_examples=40)


def drawn(rows, origin=(0, 0)):
    glyphs = [tile.glyph for tile in TILES]
    return TileMap(np.array([[glyphs.index(glyph) for glyph in row] for row in rows], np.uint16), TILES, origin=origin)


MAPS = st.builds(drawn, grids("#. tc", most=6), st.sampled_from([(0, 0), (-2, 1)]))


def by_cell(tile_map):
    rows = enumerate(tile_map.rows(), tile_map.origin[1])
    return {(c, r): glyph for r, row in rows for c, glyph in enumerate(row, tile_map.origin[0]) if glyph != " "}


def moved(tile_map, motion):
    return twins.after_motion(tile_map, regions.moved(tile_map, motion), motion)


@FEW
@given(MAPS, BOXES, STEPS, st.integers(0, 3), st.booleans())
def test_a_region_lands_where_the_oracle_puts_it(tile_map, box, by, turns, is_mirrored):
    motion, before = Motion(box, by, turns, is_mirrored), by_cell(tile_map)
    block = [[(box.col + c, box.row + r) for c in range(box.width)] for r in range(box.height)]
    inside = {cell for row in block for cell in row}
    block = [row[::-1] for row in block] if is_mirrored else block
    for _ in range(turns):
        block = list(zip(*block))[::-1]
    col, row, width, height = motion.target
    assert (width, height) == (len(block[0]), len(block))
    assert np.abs(regions.middle_of(motion.target) - regions.middle_of(box) - by).max() <= 0.5
    landed = {
        (col + c, row + r): before[at] for r, line in enumerate(block) for c, at in enumerate(line) if at in before
    }
    outside = {cell: glyph for cell, glyph in before.items() if cell not in inside}
    assert by_cell(regions.copied(tile_map, motion)) == before | landed
    assert by_cell(regions.moved(tile_map, motion, "void")) == outside | landed
    assert by_cell(regions.cleared(tile_map, box, "floor")) == dict.fromkeys(before, ".") | outside


@FEW
@given(MAPS, STEPS, st.sampled_from([0, 2]))
def test_four_turns_two_mirrors_and_there_and_back_change_nothing(tile_map, by, axis):
    for changes in ([{"turns": 1}] * 4, [{"turns": 1}, {"turns": 3}], [{"turns": axis, "is_mirrored": True}] * 2):
        result, box = tile_map, tile_map.region
        for change in changes:
            result, box = moved(result, Motion(box, **change)), Motion(box, **change).target
        assert (box, by_cell(result)) == (tile_map.region, by_cell(tile_map))
    there = Motion(tile_map.region, by)
    assert by_cell(moved(moved(tile_map, there), Motion(there.target, (-by[0], -by[1])))) == by_cell(tile_map)


@pytest.mark.parametrize(
    "rows, box, left",
    [
        (["######", "#.#..#", "######"], (0, 0, 3, 3), ["###", "..#", "###"]),  # a room: the map shrinks
        (["#####", "#:#:#", "#:::#", "#####"], (2, 1, 1, 1), ["#####", "#:::#", "#:::#", "#####"]),
        (["####", "#:t#", "####"], (1, 1, 2, 1), ["####", "#::#", "####"]),
        (["#####", "#####", "##...", "#####", "#####"], (1, 1, 3, 3), ["#####"] * 2 + ["####."] + ["#####"] * 2),
    ],
)
def test_what_is_left_behind_is_what_surrounds_it(rows, box, left):
    assert regions.cleared(drawn(rows), Region(*box)).rows() == left


def test_colours_heights_and_poses_turn_with_their_cells():
    tile_map = drawn([":@.", "tc."]).with_colors(np.array([2, 4]), [(10, 20, 0, 0)] * 2)
    turned = moved(tile_map, Motion(tile_map.region, turns=1))
    assert turned.tile_at(0, 0).color == turned.tile_at(1, 1).color == (10, 20, 0, 0)
    torch, chair = turned.tile_at(1, 2), turned.tile_at(1, 1)
    assert (torch.name, torch.side, torch.shift_x, torch.shift_y, torch.turn) == ("torch", "south", 0, 0.25, 10)
    assert (chair.shift_x, chair.shift_y, chair.turn) == (-0.125, 0, 180)
    assert turned.tiles[turned.floors[1, 0]].name == "dais"  # though it would take the floor to its north
    mirrored = moved(tile_map, Motion(tile_map.region, is_mirrored=True))
    torch, chair = mirrored.tile_at(2, 1), mirrored.tile_at(1, 1)
    assert (torch.side, torch.shift_x, torch.turn, chair.turn) == ("east", -0.25, 350, 270)


def test_a_replaced_cell_keeps_its_own_colour():
    tile_map = drawn(["...#"]).with_colors(np.array([1]), [(10, 20, 0, 0)])
    result = regions.replaced(tile_map, ".", ":", Region(1, -5, 9, 9))
    assert result.rows() == [".::#"] and [result.tile_at(n, 0).color for n in (1, 2)] == [(10, 20, 0, 0), ()]


def test_a_replaced_floor_goes_under_markers_and_a_replaced_marker_keeps_its_floor():
    beside_dais = stroke(drawn([".@."]), ":", (0, 0))
    result = twins.replaced(twins.replaced(beside_dais, "@", "c", Region(0, 0, 3, 1)), ".", "~", Region(0, 0, 3, 1))
    assert result.tile_at(1, 0).name == "chair" and [result.tiles[n].glyph for n in result.floors[0]] == list(":~~")


@FEW
@given(st.sampled_from(["cells", "freehand", "line", "rectangle", "room"]), st.lists(STEPS, min_size=1), STEPS)
def test_a_mirrored_stroke_is_symmetric(shape, points, twice):
    painted = by_cell(strokes.paint(drawn([" "]), shape, points, 0, strokes.Symmetry(twice[0] / 2, twice[1] / 2)))
    assert painted.keys() >= by_cell(strokes.paint(drawn([" "]), shape, points, 0)).keys()
    assert painted == {(twice[0] - 1 - col, row): glyph for (col, row), glyph in painted.items()}
    assert painted == {(col, twice[1] - 1 - row): glyph for (col, row), glyph in painted.items()}


def stroke(tile_map, glyph, *points, shape="rectangle"):
    brush = tile_map.legend[glyph]
    paint = partial(strokes.paint, shape=shape, points=points, brush=brush)
    return assisted(tile_map, paint, tile_map.tiles[brush].kind == "floor")


def test_stairs_wait_for_their_dais_and_outlast_it():
    waiting = stroke(drawn(["....."]), "^", (1, 0), (2, 0))
    assert (count_waiting(waiting), waiting.count("stairs")) == (2, 0)
    finished = stroke(waiting, ":", (3, 0))
    assert finished.rows() == [".^^:."] and finished.tiles == TILES
    assert stroke(finished, ".", (3, 0)) == waiting


def test_a_dais_goes_under_markers_and_lifts_none_beside_it():
    def heights(tile_map):
        return [tile_map.tiles[floor].height for floor in tile_map.floors[0]]

    painted = stroke(drawn([".@..@."]), ":", (1, 0), (3, 0))
    assert painted.where("marker").tolist() == [[0, 1, 0, 0, 1, 0]] and heights(painted) == [0, 1, 1, 1, 0, 0]
    assert heights(stroke(painted, "~", (2, 0), shape="fill")) == [0, -1, -1, -1, 0, 0]


@FEW
@given(st.floats(0, 6.28), st.floats(0.2, 3), st.floats(-1, 8), st.floats(-1, 5), st.booleans())
def test_a_line_of_sight_meets_what_small_steps_along_it_meet(heading, slope, col, row, with_walls):
    rows = ["#######", "#.^::.#", "#.~~..#", "#######"]
    relief = Relief(drawn(rows), {"": replace(Profile(), height=3)})
    direction = np.array([np.cos(heading), np.sin(heading), -slope])
    start = np.array([col + 0.013, row + 0.017, 0]) - direction * 4 / slope
    hit = relief.first_hit(start, direction, with_walls)

    def top(x, y):
        glyph = rows[int(y)][int(x)] if 0 <= x < 7 and 0 <= y < 4 else " "
        wall = (
            (3 if with_walls else relief.heights(np.array([(x, y)], int), np.array([(x, y)]), False)[0])
            if glyph == "#"
            else 0
        )
        return {":": 1, "~": -1, "^": x - 2}.get(glyph, wall)

    points = start + np.linspace(0, 5.1 / slope, 1500)[:, None] * direction
    x, y, z = next(point for point in points.tolist() if point[2] <= top(*point[:2]))
    if hit:
        assert hit.height == pytest.approx(z, abs=0.01) and np.abs(np.add(hit.cell, 0.5) - (x, y)).max() < 0.52
    else:
        assert not (0 <= x < 7 and 0 <= y < 4)
