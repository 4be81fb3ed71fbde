"""An artist's block, bent to the cuts, and pieces that are more than one plain mesh."""

import bpy
import artist
import numpy as np
import pytest
from awkward import awkward_block
from bought import add_box, assert_is_tight, named, points_of, save_pieces, tree_of, walled
from seen import assert_shows_the_scene, file_faces, scene_faces
from support import ROOMS, all_neighbourhoods, write_map

from wallslice_addon import api

pytestmark = pytest.mark.usefixtures("blender")
PIECES = ("solid", "corner", "end", "pillar")


def trimmed_block():
    """2 wide and 3 high, of overlapping closed parts. Its plinth and cap stand 0.13 proud."""
    block = add_box("plaster", (0, 0, 1.45), (2, 2, 2.9))
    add_box("trim", (0, 0, 0.2), (2.26, 2.26, 0.4), block)
    add_box("trim", (0, 0, 2.85), (2.26, 2.26, 0.3), block)
    return block


def sliced(block, rows=ROOMS, **style):
    level = api.import_map(write_map(rows), **style).level
    kit, notes = api.slice_mesh(api.KitUser(bpy.context.scene, level), block)
    assert notes == ()
    return level, kit


def test_proud_trim_does_not_shrink_a_block():
    level, kit = sliced(trimmed_block(), size=2)
    assert kit.style.height == pytest.approx(3) and kit.taken_for == "a block 2 wide and 3 high"
    assert np.ptp(points_of(kit.pieces()["solid"][0], "plaster"), axis=0)[:2] == pytest.approx((2, 2))
    assert scene_faces(level)[0][..., 2].max() == pytest.approx(3)


@pytest.mark.slow
@pytest.mark.parametrize("profile", [{}, {"slice": 0.5, "round": True}], ids=str)
@pytest.mark.parametrize("make", [trimmed_block, awkward_block])
def test_no_daylight_between_or_under_blocks_and_no_back_face_in_a_cut(make, profile):
    save_pieces("pack", {"block": make})
    trim = 0.07 if make is trimmed_block else 0
    assert_is_tight("pack/block.glb", walled(all_neighbourhoods()), trim=trim, **profile)


def test_there_is_floor_under_a_bevelled_foot_and_between_four_blocks():
    level, _ = sliced(awkward_block(), [".....", ".###.", ".###.", "....."])
    api.build(level, "a.glb")
    tree = tree_of("a.glb")
    for x, y in ((2, -2), (2, -1.005), (1.5, -1.005), (1.005, -2)):
        point, normal, _, _ = tree.ray_cast((x, y, 0.003), (0, 0, -1))
        assert point.z == pytest.approx(0, abs=0.002) and normal.z > 0.99


def test_the_trims_of_neighbours_do_not_lie_in_one_plane():
    level, _ = sliced(trimmed_block(), ["###"], slice=0)
    api.build(level, "a.glb")
    tree = tree_of("a.glb")
    for start, aim in (((0.97, -0.5, 3), (0, 0, -1)), ((0.97, -3, 1.42), (0, 1, 0))):
        point = tree.ray_cast(start, aim)[0]
        assert len(tree.find_nearest_range(point, 1e-4)) == 1


@pytest.mark.parametrize("is_round", [False, True])
def test_a_cut_shows_the_same_part_of_an_atlas_as_the_sides_and_the_top_stays_flat(is_round):
    block = add_box("atlas", (0, 0, 1), (2, 2, 2))
    mesh = block.data
    for face in mesh.polygons:
        for corner in face.loop_indices:
            mesh.uv_layers[0].uv[corner].vector *= 0.1
            mesh.uv_layers[0].uv[corner].vector.x += 0.5 if abs(face.normal.z) < 0.5 else 0
    mesh.shade_smooth()
    mesh.normals_split_custom_set([face.normal for face in mesh.polygons for _ in face.vertices])
    pillar = sliced(block, round=is_round)[1].pieces()["pillar"][0].data
    assert any(0.2 < face.normal.x < 0.8 for face in pillar.polygons)
    for face in pillar.polygons:
        for corner in face.loop_indices:
            u = pillar.uv_layers[0].uv[corner].vector.x - (0.5 if abs(face.normal.z) < 0.5 else 0)
            assert 0 <= u <= 0.1 and pillar.corner_normals[corner].vector.dot(face.normal) > 0.999


def test_each_block_gives_a_variant_of_every_piece():
    level, kit = sliced(add_box("crate", (0, 0, 1), (2, 2, 2)))
    assert api.assign_piece(kit, add_box("marble", (9, 9, 50), (30, 30, 30)), "block", as_variant=True) == ()
    for variants in kit.pieces().values():
        assert [each.data.materials[0].name for each in variants] == ["crate", "marble"]
    assert_shows_the_scene(level)


def with_child(piece):
    add_box("knob", (0, 0, 1.25), (0.2, 0.2, 0.5), piece).name = f"{piece.name} knob"


def with_instances(piece):
    tree = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeGeometryToInstance", "GeometryNodeTransform", "NodeGroupOutput")
    nodes = [tree.nodes.new(kind) for kind in kinds]
    for before, after in zip(nodes, nodes[1:]):  # noqa: RUF007
        tree.links.new(before.outputs[0], after.inputs[0])
    nodes[2].inputs["Scale"].default_value = (1, 1, 1.5)
    piece.modifiers.new("scatter", "NODES").node_group = tree


def with_shape_key(piece):
    piece.shape_key_add()
    key = piece.shape_key_add()
    key.value = 1
    for point in key.data:
        point.co.z *= 1.5


def with_mirror_and_array(piece):
    for vertex in piece.data.vertices:
        vertex.co = (max(vertex.co.x, 0), vertex.co.y, vertex.co.z * 0.75)
    piece.modifiers.new("mirror", "MIRROR")
    piece.modifiers.new("array", "ARRAY").relative_offset_displace = (0, 0, 1)


def with_curve(piece):
    bpy.ops.curve.primitive_bezier_circle_add(radius=0.3, location=(0, 0, 1.4))
    bpy.context.object.data.bevel_depth, bpy.context.object.parent = 0.1, piece


def with_collection_instance(piece):
    knob, collection = add_box("knob", (0, 0, 0.25), (0.2, 0.2, 0.5)), bpy.data.collections.new("knob")
    knob.users_collection[0].objects.unlink(knob)
    collection.objects.link(knob)
    bpy.ops.object.collection_instance_add(collection="knob", location=(0, 0, 1))
    bpy.context.object.parent = piece


def disabled(piece):
    with_mirror_and_array(piece)
    piece.hide_viewport = True


ADDITIONS = [
    *(with_child, with_instances, with_shape_key, with_mirror_and_array),
    *(with_curve, with_collection_instance, disabled),
]


@pytest.mark.parametrize("way", ["slice", "assign", "file"])
@pytest.mark.parametrize("add", ADDITIONS)
def test_a_piece_is_taken_as_it_is_seen(add, way):
    """Each addition makes a unit cube 1.5 high."""
    pieces = [named(name, add_box("plaster", (0, 0, 0.5), (1, 1, 1))) for name in PIECES[: 4 if way == "file" else 1]]
    add(pieces[0])
    if way == "file":
        artist.save("kit.blend")
        bpy.ops.wm.read_homefile(use_empty=True)
    level = api.import_map(write_map(["###"] * 3), kit="kit.blend" if way == "file" else None).level
    if way == "slice":
        api.slice_mesh(api.KitUser(bpy.context.scene, level), pieces[0])
    elif way == "assign":
        api.assign_piece(level.kits[""], pieces[0], "solid")
    assert_shows_the_scene(level)
    assert len(level.kits[""].pieces()["solid"]) == 1
    for triangles in (scene_faces(level)[0], file_faces("seen.glb")[0]):
        assert triangles.max((0, 1)) == pytest.approx((3, 0, 1.5), abs=0.01)


def test_a_child_that_is_added_to_a_piece_later_is_named():
    kit = api.import_map(write_map(ROOMS)).level.kits[""]
    add_box("knob", (0, 0, 1), (0.2, 0.2, 0.5), kit.pieces()["end"][0])
    assert api.check_fit(kit) == ("blocks end: levels do not show its children: join them to it, or use it as a piece",)


def test_as_variant_is_not_remembered():
    api.import_map(write_map(ROOMS))
    add_box("crate", (0, 0, 0.5), (1, 1, 1))
    bpy.ops.wallslice.assign_piece(piece="solid", as_variant=True)
    assert bpy.ops.wallslice.assign_piece.get_rna_type().properties["as_variant"].is_skip_save
    bpy.ops.wallslice.assign_piece(piece="solid")
    assert len(api.levels()[0].kits[""].pieces()["solid"]) == 1
