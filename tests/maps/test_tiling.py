import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import oracle
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from support import all_neighbourhoods, grids, noise, write_map

from wallslice_addon import api
from wallslice_addon.assembly.rules import assemble
from wallslice_addon.kits.art import generated_art
from wallslice_addon.tiling.passages import Body, legal_moves, tight_diagonals


def assert_follows_the_rule(rows, **rules):
    expected = []
    for col, row in oracle.cells(rows, "#"):
        square = oracle.square_corners(rows, col, row, **rules)
        piece, rotation = oracle.piece_and_rotation(square)
        expected.append({"col": col, "row": row, "corners": square, "piece": piece, "rotation": rotation})
    assert api.check(write_map(rows), **rules).as_dict()["walls"] == expected


def test_all_256_neighbourhoods():
    for bits in range(256):
        a, b, c, d, e, f, g, h = ("#" if bits >> n & 1 else "." for n in range(8))
        assert_follows_the_rule([a + b + c, d + "#" + e, f + g + h])


@given(grids("##..  +"), st.booleans(), st.booleans())
def test_random_maps_with_void_doors_and_each_border_rule(rows, slice_room_corners, outside_is_wall):
    assert_follows_the_rule(rows, slice_room_corners=slice_room_corners, outside_is_wall=outside_is_wall)


def test_pieces_share_the_sixteen_masks_as_7_4_4_1():
    pieces = Counter()
    for bits in range(16):
        north, east, south, west = ("#" if bits >> n & 1 else "." for n in range(4))
        walls = api.check(write_map([f".{north}.", f"{west}#{east}", f".{south}."])).as_dict()["walls"]
        pieces[next(wall["piece"] for wall in walls if wall["col"] == wall["row"] == 1)] += 1
    assert pieces == {"solid": 7, "corner": 4, "end": 4, "pillar": 1}


def test_a_tapered_kit_has_fifteen_shapes_for_47_masks():
    rows = all_neighbourhoods()
    plan = api.check(write_map(rows), style="rock").plan
    assert [plan.masks[row, col] for col, row in oracle.cells(rows, "#")] == [
        oracle.blob_mask(rows, *cell) for cell in oracle.cells(rows, "#")
    ]
    assert (len(set(plan.pieces)), len({*zip(plan.pieces, plan.turns)})) == (15, 47)


def test_ground_takes_the_floor_of_its_own_side():
    plan = api.check(write_map(["gg.", "g#.", "..."], legend={"g": "floor"})).plan
    assert [plan.map.tiles[index].glyph for index in plan.ground[0]] == [".", "g", ".", "."]


def test_doors_turn_with_their_wall_and_stand_on_floor():
    plan = api.check(write_map(["#+#", "..+", "..#"])).plan
    assert [each.turns.tolist() for each in assemble(plan).placements if each.key.slot == "door"] == [[0, 1]]
    assert plan.map.tiles[plan.map.floors[0, 1]].glyph == "."


def test_groups_say_which_walls_join():
    def corners(**entry):
        path = write_map(["....", ".#%.", "...."], legend={"%": {"kind": "wall", **entry}})
        return api.check(path).as_dict()["walls"][0]["corners"]

    assert corners(style="brick") == "ad"
    assert corners(group="apart") == corners(style="rock") == ""


def test_a_group_that_would_not_line_up_is_refused():
    legend = {"#": {"kind": "wall", "group": "g"}, "%": {"kind": "wall", "group": "g", "style": "rock"}}
    with pytest.raises(api.WallSliceError, match=r"map\.json: .*would not line up: height is 1 for one and 0\.9"):
        api.check(write_map(["#%"], legend=legend))


def test_variants_follow_their_weights_and_stay_put():
    def variants(rows, seed=0):
        plan = api.check(write_map(rows), seed=seed).plan
        art = generated_art(plan.profiles[""])
        walls = {
            name: [replace(art.slots[name][0], weight=w) for w in (3, 1)]
            for name in ("solid", "corner", "end", "pillar")
        }
        placed = assemble(plan, {"": replace(art, slots=art.slots | walls)}).placements
        return {divmod(int(place), len(rows[0])): each.key.variant for each in placed for place in each.places}

    large = variants(["#" * 60] * 60)
    assert sum(large.values()) / 3600 == pytest.approx(0.25, abs=0.03)
    assert variants(noise(20, 20)).items() <= large.items()
    assert variants(["#" * 60] * 60, seed=1) != large


@pytest.mark.parametrize(("width", "passes"), [(0.56, True), (0.57, False)])
def test_moves_pass_a_diagonal_only_if_the_body_fits(width, passes):
    rows = noise(14, 14)
    plan, walls = api.check(write_map(rows)).plan, oracle.walls_from_above(rows)
    moves, passages = legal_moves(plan, Body(width)), list(oracle.diagonal_passages(rows))
    for (col, row), (to_col, to_row) in passages:
        path = shapely.LineString([(col + 0.5, -row - 0.5), (to_col + 0.5, -to_row - 0.5)])
        assert (path.distance(walls) >= width / 2) == passes
        assert bool(moves[row, col] & (8 if to_col > col else 32)) == passes
        assert bool(moves[to_row, to_col] & (128 if to_col > col else 2)) == passes
    assert len(tight_diagonals(plan, Body(width))) == (0 if passes else len(passages))
    assert passages


@pytest.mark.parametrize(
    ("width", "inset", "steps"), [(0.9, 0, "ab"), (1.1, 0, "b"), (1.1, 0.1, "ab"), (1.9, 0, "b"), (5, 0, "")]
)
def test_straight_moves_count_the_bodys_width(width, inset, steps):
    plan = api.check(write_map(["####", "....", "####", "....", "....", "####"]), inset=inset).plan
    moves = legal_moves(plan, Body(width))
    east, south_east = 4, 8
    assert [name for name, row in zip("ab", (1, 3)) if moves[row, 1] & east] == list(steps)
    assert bool(moves[3, 1] & south_east) == ("b" in steps)


def test_gap_sets_the_slice():
    profile = api.check("sample:tour", gap=0.5, size=2).plan.profiles[""]
    assert profile.slice == pytest.approx(0.25 / 2**0.5)
    with pytest.raises(api.WallSliceError, match=r"gap must be from 0 to 0\.707"):
        api.check("sample:tour", gap=0.8)


def test_level_json_for_custom_engines(blender):
    api.build(write_map(["#+#", ".#@", "#.#"]), "level.json")
    level = json.loads(Path("level.json").read_text())
    assert level["moves"][1][0] == level["bits"]["SE"]
    assert [level["legend"][index]["kind"] for index in level["cells"][0]] == ["wall", "door", "wall"]
    assert [(door["col"], door["row"], door["rotation"]) for door in level["doors"]] == [(1, 0, 0)]
    assert [(marker["col"], marker["row"]) for marker in level["markers"]] == [(2, 1)]
    assert (len(level["walls"]), level["masks"][0][0]) == (5, level["bits"]["E"])
