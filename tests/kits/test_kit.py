from pathlib import Path

import pytest
from support import TOUR, assert_is_level, census, pixels, scene_triangles, write_map

from wallslice_addon import api


def the_kit():
    from wallslice_addon.blender.kits.kit import Kit

    return Kit.all()[-1]


def test_operator_builds_four_editable_meshes(blender):
    import bmesh

    blender.ops.wallslice.build_kit(size=2, height=3, slice=0.25)
    pieces = {name: variants[0] for name, variants in the_kit().pieces().items()}
    assert list(pieces) == ["solid", "corner", "end", "pillar"]
    for piece, cuts in zip(pieces.values(), (0, 1, 2, 4)):
        mesh = bmesh.new()
        mesh.from_mesh(piece.data)
        assert all(edge.is_manifold and edge.is_contiguous for edge in mesh.edges)
        assert mesh.calc_volume(signed=True) == pytest.approx(3 * (4 - cuts * 0.125))
        assert [material.name for material in piece.data.materials] == ["blocks top", "blocks side", "blocks cut"]
        assert sum(face.material_index == 2 for face in mesh.faces) == cuts
        assert not piece.data.validate()


@pytest.mark.parametrize("name", ["solid", "corner", "end", "pillar"])
@pytest.mark.parametrize(("axis", "place"), [(0, 0.1), (0, -0.1), (1, 0.1), (1, -0.1)])
def test_each_edge_loop_selects_with_blenders_own_tool(blender, name, axis, place):
    import bmesh

    piece = api.build_kit().pieces()[name][0]
    blender.context.scene.collection.objects.link(piece)
    blender.context.view_layer.objects.active = piece
    mesh = piece.data
    loop = [e.index for e in mesh.edges if all(abs(mesh.vertices[v].co[axis] - place) < 1e-6 for v in e.vertices)]
    blender.ops.object.mode_set(mode="EDIT")
    blender.ops.mesh.select_all(action="DESELECT")
    editable = bmesh.from_edit_mesh(mesh)
    list(editable.edges)[loop[0]].select = True
    if "loop_multi_select" in dir(blender.ops.mesh):
        blender.ops.mesh.loop_multi_select()
    else:
        blender.ops.mesh.select_edge_loop_multi()
    blender.ops.object.mode_set(mode="OBJECT")
    assert [edge.index for edge in mesh.edges if edge.select] == loop
    assert len(loop) == 8


def test_gap_and_style_in_the_operator(blender):
    blender.ops.wallslice.build_kit(gap=0.3)
    assert the_kit().style.slice == pytest.approx(0.3 / 2**0.5, abs=1e-5)
    blender.ops.wallslice.build_kit(style="rock", height=2)
    assert (len(the_kit().pieces()), the_kit().style.height, the_kit().style.taper) == (23, 2, 0.3125)


def test_a_new_level_uses_the_kit_just_built(blender):
    blender.ops.wallslice.build_kit(slice=0.2)
    blender.ops.wallslice.import_map(filepath=str(write_map(TOUR)))
    assert_is_level(scene_triangles(), TOUR, 0.2)


def test_every_level_follows_the_sidebar(blender):
    first = api.import_map("sample:tour").level
    second = api.import_map("sample:tour").level
    second.root.location.z = 10
    before, settings = census(), first.kits[""].collection.wallslice
    settings.gap, settings.height = 0.25 * 2**0.5, 1.5
    triangles = scene_triangles()
    assert_is_level(triangles, TOUR, 0.25, 1.5)
    assert_is_level(triangles - (0, 0, 10), TOUR, 0.25, 1.5)
    settings.size = 2
    assert_is_level(scene_triangles() / 2, TOUR, 0.25, 0.75)
    settings.top_color, settings.pattern, settings.taper = (1, 0, 0), "brick", 0.2
    settings.taper = 0
    assert census() == before


def test_settings_never_overwrite_an_edited_mesh_or_texture(blender):
    kit = api.import_map("sample:tour").level.kits[""]
    pillar, end = (kit.pieces()[name][0].data for name in ("pillar", "end"))
    pillar.vertices[0].co.z += 0.1
    edited, generated = [vertex.co[:] for vertex in pillar.vertices], [vertex.co[:] for vertex in end.vertices]
    painted = blender.data.images["blocks top"]
    painted.pixels[0] = 0.123
    settings = kit.collection.wallslice
    settings.slice, settings.top_color, settings.taper = 0.1, (1, 0, 0), 0.2
    settings.taper = 0
    assert [vertex.co[:] for vertex in kit.pieces()["pillar"][0].data.vertices] == edited
    assert [vertex.co[:] for vertex in kit.pieces()["end"][0].data.vertices] != generated
    assert blender.data.images["blocks top"].pixels[0] == pytest.approx(0.123, abs=0.01)
    blender.ops.wallslice.reset_kit()
    assert_is_level(scene_triangles(), TOUR, 0.1)


def test_a_style_saves_and_loads(blender):
    kit = api.import_map("sample:tour", style="brick", slice=0.3, detail="plain").level.kits[""]
    blender.ops.wallslice.save_style(filepath="mine.toml")
    assert api.check("sample:tour", style="mine.toml").plan.profiles[""] == kit.style
    blender.ops.wallslice.use_style(style="office")
    blender.ops.wallslice.load_kit(filepath="mine.toml")
    assert_is_level(scene_triangles(), TOUR, 0.3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("slice = 0.7", "slice must be from 0 to 0.5"),
        ("slise = 0.1", "no setting 'slise'"),
        ("slice = ", "not valid TOML"),
        ("format = 2", "update WallSlice"),
        ('top_color = "red"', "a colour such as"),
    ],
)
def test_a_bad_style_file_is_refused(text, message):
    Path("bad.toml").write_text(text)
    with pytest.raises(api.WallSliceError, match=f"bad.toml: .*{message}"):
        api.check("sample:tour", style="bad.toml")


def test_uv_template_can_be_painted_and_used(blender):
    api.build_kit()
    blender.ops.wallslice.uv_template(directory="uv")
    lines = pixels("uv/blocks top uv.png")[..., 3] > 0
    assert lines[:, round(0.4 * 1024)].all() and not lines[512, 512]
    api.bake("out", top_texture="uv/blocks side texture.png", view="top")
    assert pixels("out/wall_0.png")[-8, -8].tolist() == [0x98, 0x9E, 0xB4, 255]


def test_the_workshop_scene_comes_and_goes(blender):
    level = api.import_map("sample:tour").level
    before = census()
    blender.ops.wallslice.edit_kit()
    assert len(blender.context.scene.objects) == 8
    blender.data.objects["blocks pillar"].modifiers.new("Bevel", "BEVEL")
    blender.ops.wallslice.close_kit()
    assert census() == before
    assert level.root.name in blender.context.scene.objects
    assert blender.data.objects["tour pillar piece"].modifiers


def test_a_piece_in_edit_mode_bakes_and_catches_up(blender):
    kit = api.import_map("sample:tour").level.kits[""]
    blender.ops.wallslice.edit_kit()
    blender.context.view_layer.objects.active = kit.pieces()["pillar"][0]
    blender.ops.object.mode_set(mode="EDIT")
    api.bake("sheet", kit)
    kit.collection.wallslice.slice = 0.2
    blender.ops.wallslice.close_kit()
    assert_is_level(scene_triangles(), TOUR, 0.2)


def test_choosing_a_style_keeps_the_measures_that_were_set(blender):
    level = api.import_map("sample:tour").level
    level.kits[""].collection.wallslice.size = 2
    blender.ops.wallslice.use_style(style="office")
    style = level.kits[""].style
    assert (style.pattern, style.size, style.slice) == ("office", 2, 0.03)


def test_a_bevel_weight_counts_as_an_edit(blender):
    kit = api.build_kit()
    mesh = kit.pieces()["end"][0].data
    mesh.attributes.new("bevel_weight_edge", "FLOAT", "EDGE").data[0].value = 1
    kit.collection.wallslice.slice = 0.1
    assert mesh.attributes["bevel_weight_edge"].data[0].value == 1
