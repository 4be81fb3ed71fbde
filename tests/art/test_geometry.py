from dataclasses import replace
from pathlib import Path

import numpy as np
import oracle
import pytest
import shapely
import trimesh
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import all_neighbourhoods, assert_covers_once, assert_is_level, facing_up, grids, noise, write_map

from wallslice_addon import api
from wallslice_addon.art import flat
from wallslice_addon.assembly import colliders, merge
from wallslice_addon.assembly.rules import assemble, assemble_part
from wallslice_addon.geometry import nine_slice
from wallslice_addon.geometry.weld import Triangles
from wallslice_addon.kits.materials import material_specs
from wallslice_addon.maps.tilemap import Region
from wallslice_addon.styles.patterns import OVERLAYS, texture
from wallslice_addon.styles.style import PRESETS, Profile, load_style
from wallslice_addon.tiling.shapes import piece_set

SLICES = st.sampled_from([0.0, 0.5, 1e-5, 0.49999]) | st.floats(0, 0.5)
SETBACKS = st.sampled_from([0.0, 0.1, 0.2, 0.225])
PROFILES = st.builds(
    Profile, slice=SLICES, round=st.booleans(), inset=SETBACKS, taper=SETBACKS, height=st.floats(0.2, 3)
)


def as_trimesh(surface):
    return trimesh.Trimesh(surface.points, surface.corners[surface.triangle_corners()], process=False)


def open_edges(surface):
    mesh = as_trimesh(surface)
    return mesh.vertices[mesh.edges_sorted[trimesh.grouping.group_rows(mesh.edges_sorted, require_count=1)]]


def assert_even_uvs(surface, tolerance=1e-3):
    """Each edge is as long in the texture as it is in space."""
    triangles = Triangles.of(surface)
    lengths = [np.linalg.norm(each - np.roll(each, 1, 1), axis=2) for each in (triangles.points, triangles.uvs)]
    assert np.abs(lengths[0] - lengths[1]).max() < tolerance


@given(PROFILES)
@settings(max_examples=60)
def test_pieces_are_closed_outward_and_evenly_textured(profile):
    for _, shape in piece_set(profile.family).pieces:
        surface = nine_slice.piece(shape, profile)
        mesh = as_trimesh(surface)
        assert mesh.is_watertight and mesh.is_winding_consistent and mesh.volume > 0
        areas = np.add.reduceat(Triangles.of(surface).crosses(), np.cumsum(surface.sizes - 2) - (surface.sizes - 2))
        assert np.linalg.norm(areas, axis=1).min() > 1e-9
        assert_even_uvs(surface)
        assert profile.tapered or np.allclose(mesh.bounds, [(-0.5, -0.5, 0), (0.5, 0.5, profile.height)])


@given(grids(), st.sampled_from([0.0, 0.25, 0.4, 0.5]), st.booleans())
@settings(max_examples=60)
def test_merged_level_is_the_solid_that_the_map_describes(rows, cut, slice_room_corners):
    plan = api.check(write_map(rows), slice=cut, slice_room_corners=slice_room_corners).plan
    triangles = Triangles.of(merge.merged(assemble(plan)))
    assert_is_level(triangles.points, rows, cut, slice_room_corners=slice_room_corners)
    upright = np.abs(triangles.crosses()[:, 2]) < 1e-9
    outline = oracle.walls_from_above(rows, cut, slice_room_corners=slice_room_corners).length
    assert np.linalg.norm(triangles.crosses()[upright], axis=1).sum() / 2 == pytest.approx(outline, abs=1e-3)


@pytest.mark.parametrize(
    "style", [{}, {"style": "rock"}, {"style": "garden"}, {"inset": 0.1, "taper": 0.1}, {"inset": 0.2, "round": True}]
)
@pytest.mark.parametrize("chunk", [0, 5])
def test_merged_level_has_no_gap_t_junction_or_sliver(style, chunk):
    inner = [row.ljust(31, ".") for row in all_neighbourhoods() + noise(31, 12, glyphs="##%..,") + ["#" * 20] * 5]
    rows = ["." * 33, *(f".{row}." for row in inner), "." * 33]
    legend = {"%": {"kind": "wall", "tint": "#FF0000"}, ",": {"kind": "floor", "tint": "#00FF00"}}
    surface = merge.merged(assemble(api.check(write_map(rows, legend=legend), **style).plan), chunk)
    rim = open_edges(surface)
    assert np.linalg.norm(rim[:, 0] - rim[:, 1], axis=1).sum() == pytest.approx(2 * (33 + len(rows)))
    assert as_trimesh(surface).area_faces.min() > 1e-6
    assert Triangles.of(surface).crosses()[:, 2].sum() / 2 == pytest.approx(33 * len(rows), rel=1e-5)
    assert_even_uvs(surface)
    for col, row, part in merge.chunks(surface, chunk) if chunk else ():
        middle = np.array([col + 0.5, -row - 0.5]) * chunk
        assert np.abs(part.points[:, :2] - middle).max() <= chunk / 2 + 1e-4


@pytest.mark.parametrize("style", [{}, {"slice": 0.5, "round": True}, {"style": "rock"}, {"inset": 0.1}])
def test_hulls_and_collision_mesh_fill_the_walls_footprint(style):
    plan = api.check(write_map(all_neighbourhoods()), **style).plan
    uncovered = shapely.union_all(facing_up(Triangles.of(merge.merged(assemble(plan))).points, 0), grid_size=1e-6)
    footprint = shapely.box(0, -plan.map.height, plan.map.width, 0).difference(uncovered)
    hulls, height = list(map(as_trimesh, colliders.hulls(assemble(plan)))), plan.profiles[""].height
    assert all(hull.is_watertight and hull.volume == pytest.approx(hull.convex_hull.volume) for hull in hulls)
    tops = facing_up(np.concatenate([hull.triangles for hull in hulls]), height)
    assert_covers_once(
        tops,
        shapely.union_all(
            facing_up(Triangles.of(colliders.collision_mesh(assemble(plan))).points, height), grid_size=1e-6
        ),
    )
    # Ground is laid only where there is floor beside it, so compare away from the map's edge.
    inside = shapely.box(0.5, 0.5 - plan.map.height, plan.map.width - 0.5, -0.5)
    assert shapely.union_all(tops, grid_size=1e-6).symmetric_difference(footprint).intersection(inside).area < 0.02


def test_a_straight_wall_is_one_hull():
    assert (
        len(list(colliders.hulls(assemble(api.check(write_map(["." * 9, ".#######.", "." * 9])).plan)))) == 2
    )  # and the floor


def test_a_mesh_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(merge, "MAX_TRIANGLES", 100)
    with pytest.raises(api.WallSliceError, match="triangles, and the limit is 100"):
        merge.merged(assemble(api.check("sample:tour").plan))


def picture(style, material):
    return flat.pixels(material_specs(replace(load_style(style), detail="plain"))[material].texture)


@pytest.mark.parametrize("name", [*PRESETS, *OVERLAYS])
def test_tops_are_the_same_after_a_quarter_turn(name):
    top = texture(name, "top", "#808080") if name in OVERLAYS else picture(name, "top")
    assert (top == np.rot90(top)).all()


@pytest.mark.parametrize("style", ["rock", "garden", "brick"])
@pytest.mark.parametrize("material", ["side", "floor"])
def test_textures_repeat_without_a_seam(style, material):
    image = picture(style, material).astype(int)
    steps = np.abs(image - np.roll(image, 1, 1)).mean((0, 2))
    assert steps[0] <= max(1.1 * steps[1:].max(), 2)


def mixed(rows):
    """Inset walls that stand beside others which they do not join."""
    Path("thin.toml").write_text("inset = 0.2")
    legend = {"%": {"kind": "wall", "style": "brick"}, "r": {"kind": "wall", "style": "rock"}}
    return assemble(api.check(write_map(rows, legend=legend), style="thin.toml").plan)


@given(grids("##%r.", 5))
@example(["##", "#%"])
@settings(max_examples=60)
def test_the_ground_has_no_hole_between_wall_types(rows):
    rows = ["." * (len(rows[0]) + 2), *(f".{row}." for row in rows), "." * (len(rows[0]) + 2)]
    for surface in (merge.merged(mixed(rows)), colliders.collision_mesh(mixed(rows))):
        from_above = Triangles.of(surface).crosses()[:, 2].sum() / 2
        assert from_above == pytest.approx(len(rows) * len(rows[0]), abs=1e-3)


@given(
    PROFILES | st.builds(Profile, slice=st.floats(0.09, 0.12), round=st.just(True), inset=SETBACKS, taper=st.just(0.1))
)
@example(Profile(slice=0.102, round=True, inset=0.2, taper=0.1))
def test_a_merged_pillar_is_closed_down_to_its_floor(profile):
    surface = merge.merged(assemble(api.check(write_map(["...", ".#.", "..."]), **vars(profile)).plan))
    rim = open_edges(surface)
    assert np.linalg.norm(rim[:, 0] - rim[:, 1], axis=1).sum() == pytest.approx(12)


@given(grids("##.,+@ ", 9), st.tuples(*[st.integers(0, 6)] * 2, *[st.integers(1, 4)] * 2), st.sampled_from([0.0, 0.2]))
def test_a_part_of_the_assembly_is_what_the_whole_has_there(rows, region, inset):
    def contents(assembly):
        def cells(places):
            return zip(*(each.tolist() for each in assembly.map.cells_of(places)))

        found = {
            (*cell, each.key, turn)
            for each in assembly.placements
            for cell, turn in zip(cells(each.places), each.turns)
        }
        found |= {
            (*cell, each.corner, floor)
            for each in assembly.areas
            for cell, floor in zip(cells(each.places), each.floors)
        }
        return found | {(*cell, tile) for tile, places in assembly.markers for cell in cells(places)}

    whole = assemble(api.check(write_map(rows, legend={",": "floor"}, origin=[-1, 0]), inset=inset).plan)
    region = Region(min(region[0], len(rows[0]) - 2), min(region[1], len(rows) - 1), *region[2:])
    part = assemble_part(whole.map, whole.kits, whole.plan.rules, region)
    assert contents(part) == {each for each in contents(whole) if region.holds(*np.array(each[:2]))}
