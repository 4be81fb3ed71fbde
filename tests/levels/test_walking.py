"""Walking through a level of the scene."""

import math
import random

import numpy as np
import oracle
import pytest
import shapely
from support import ROOMS, census, write_map

from wallslice_addon import api

HUMAN = {"size": 2, "height": 3}
HALL = ["#########", "#...#...#", "#@..+...#", "#...#...#", "#########"]
TERRACE = {"=": {"kind": "floor", "height": 1.0}, "^": "stairs"}
EAST = -math.pi / 2


def level_of(rows, legend=None, **options):
    return api.import_map(write_map(rows, legend=legend), **HUMAN | options).level


def ahead(visit):
    return -np.array(visit.rotation.to_matrix())[:, 2]


def face(visit, turn):
    x, y, _ = ahead(visit)
    visit.look(turn - math.atan2(-x, y), 0)


def walk(visit, seconds, **way):
    for _ in range(round(seconds * 10)):
        visit.walk(0.1, **way or {"ahead": 1})
    return np.array(visit.eye)


def test_it_starts_at_the_spawn_facing_the_room_and_leaves_nothing(blender):
    level = level_of(HALL)
    before = census()
    visit = api.visit(level)
    assert visit.eye[:] == pytest.approx((3, -5, 1.6)) and ahead(visit)[0] > 0.9
    assert walk(visit, 6) == pytest.approx((15.76, -5, 1.6), abs=0.01)  # through the door, and up to the far wall
    visit.restart()
    assert visit.eye[:] == pytest.approx((3, -5, 1.6)) and census() == before
    next(each for each in level.root.children if each.type == "EMPTY").rotation_euler.z = math.pi
    assert ahead(api.visit(level))[1] < -0.99


def test_without_a_spawn_it_starts_in_the_largest_room(blender):
    rows = ["##############", "#..#.......###", "#..#.......###", *["#..........###"] * 3, "#" * 14]
    assert api.visit(level_of(rows)).eye[:] == pytest.approx((13, -7, 1.6))
    with pytest.raises(api.WallSliceError, match="no floor"):
        api.visit(api.new_level(blank_at=(0, 0), is_board=True).level)


def test_it_never_enters_a_wall_or_leaves_the_floor(blender):
    visit, chance, seen = api.visit(level_of(ROOMS, size=1, height=1)), random.Random(1), []
    for _ in range(250):
        visit.look(chance.uniform(-1, 1), 0)
        visit.walk(0.25, ahead=chance.choice((1, 3)))
        seen.append(visit.eye[:2])
    path = shapely.LineString(seen)
    assert oracle.floor_from_above(ROOMS, 0.4).contains(shapely.MultiPoint(seen))
    assert oracle.walls_from_above(ROOMS, 0.4).distance(shapely.MultiPoint(seen)) > 0.08 and path.length > 30


@pytest.mark.parametrize(("gap", "passes"), [(0.6, True), (0.4, False)])
def test_it_passes_a_diagonal_gap_only_if_it_fits(blender, gap, passes):
    visit = api.visit(level_of(["####", "##.#", "#@##", "####"], gap=gap))
    face(visit, EAST / 2)
    assert (walk(visit, 2)[0] > 4) == passes


def test_it_slides_along_walls_and_stops_at_props(blender):
    crate = {"c": {"kind": "marker", "prop": "crate", "collides": True}}
    visit = api.visit(level_of(["#######", "#.....#", "#@.c..#", "#######"], crate))
    face(visit, EAST)
    assert 6 < walk(visit, 1.2)[0] < 6.6
    visit.restart()
    face(visit, EAST / 2)
    assert walk(visit, 5)[:2] == pytest.approx((11.76, -2.24), abs=0.01)


def test_it_climbs_stairs_but_not_ledges_and_falls_from_them(blender):
    visit = api.visit(level_of(["######", "#@^==#", "#....#", "######"], TERRACE))
    face(visit, EAST)
    assert walk(visit, 2) == pytest.approx((9, -3, 2.6), abs=0.01)
    assert 1.6 < walk(visit, 0.5, right=1)[2] < 2.6
    assert walk(visit, 1, ahead=0)[2] == pytest.approx(1.6)
    _, y, z = walk(visit, 1, right=-1)
    assert y < -4.2 and z == pytest.approx(1.6)


@pytest.mark.parametrize(("unit", "scale"), [(0.01, (1, 1, 1)), (1, (-1.5, 0.8, 2)), (1, (0.1, 0.1, 0.1))])
def test_it_follows_the_root_and_the_unit(blender, unit, scale):
    from mathutils import Vector

    blender.context.scene.unit_settings.scale_length = unit
    level = level_of(HALL)
    level.root.location, level.root.rotation_euler, level.root.scale = (40, -7, 3), (0.3, 0.1, 2), scale
    visit = api.visit(level)
    to_metres = level.root.matrix_world.inverted() * unit
    eye = min(1.6, 0.6 * 3 * scale[2]) / scale[2]
    assert (to_metres @ visit.eye)[:] == pytest.approx((3, -5, eye), abs=1e-3)
    start, right = visit.eye, visit.rotation @ Vector((1, 0, 0))
    assert (Vector(walk(visit, 0.1, right=1)) - start).normalized().dot(right) > 0.999
    visit.restart()
    x, y, z = to_metres @ Vector(walk(visit, 10))
    assert 15.5 < x < 15.9 and (y, z) == pytest.approx((-5, eye), abs=0.01)
