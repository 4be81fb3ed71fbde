from pathlib import Path

import numpy as np
import oracle
import pytest
import shapely
import trimesh
from support import TOUR, assert_same_picture, census, facing_up, pixels, scene_triangles, write_map, z_up

from wallslice_addon import api


@pytest.fixture
def block(blender):
    from awkward import awkward_block

    return awkward_block()


@pytest.fixture
def level(blender, block):
    level = api.import_map(write_map(TOUR)).level
    blender.ops.wallslice.slice_mesh()
    blender.data.objects.remove(block)
    return level


def assert_walls(triangles, cut=0.4):
    """Their tops have the outline that the rules give, less a bevel along the edges of each tile and each cut."""
    tops, walls = shapely.union_all(facing_up(triangles, 1), grid_size=1e-6), oracle.walls_from_above(TOUR, cut)
    cells = shapely.union_all([shapely.box(c, -r - 1, c + 1, -r).buffer(-0.026) for c, r in oracle.cells(TOUR, "#")])
    assert tops.difference(walls).area < 1e-3 and (walls.buffer(-0.026) & cells).difference(tops).area < 1e-3


def faults(kit):
    from wallslice_addon.blender.kits.own_kits import check_fit

    return "\n".join(check_fit(kit))


@pytest.mark.parametrize("is_round", [False, True])
def test_slice_my_mesh_keeps_a_block_closed_with_its_paint_and_materials(level, is_round):
    import bmesh

    kit = level.kits[""]
    kit.collection.wallslice.round = is_round
    for (piece,) in kit.pieces().values():
        mesh = bmesh.new()
        mesh.from_mesh(piece.data)
        edges = [edge for edge in mesh.edges if edge.verts[0].co.z > -1e-4]  # less the sole under its bevels
        assert all(edge.is_manifold and edge.is_contiguous for edge in edges) and mesh.calc_volume(signed=True) > 0.6
        assert [material.name for material in piece.data.materials] == ["Mine"]
        dirt = mesh.loops.layers.float_color["Dirt"]
        loops = [loop for face in mesh.faces for loop in face.loops]
        assert all(loop[dirt][0] == pytest.approx(0.3 + 0.6 * loop.vert.co.z, abs=0.04) for loop in loops)
    assert faults(kit) == ""


def test_sliced_pieces_follow_the_slice(level):
    assert_walls(scene_triangles())
    level.kits[""].collection.wallslice.slice = 0.2
    assert_walls(scene_triangles(), 0.2)


def test_a_flat_mesh_is_refused(blender, block):
    block.scale.z = 0
    before = census()
    with pytest.raises(RuntimeError, match="needs height"):
        blender.ops.wallslice.slice_mesh()
    assert census() == before


def test_fit_check_names_the_piece_and_the_fault(level):
    from mathutils import Matrix

    kit = level.kits[""]
    pieces = {name: variants[0] for name, variants in kit.pieces().items()}
    pieces["solid"].scale.z = 2
    pieces["corner"].data.transform(Matrix.Rotation(np.pi / 2, 4, "Z"))
    pieces["end"].data.transform(Matrix.Translation((0, 0, -0.5)))
    pieces["pillar"].data.transform(Matrix.Scale(2, 4))
    found = faults(kit)
    for name, fault in zip(pieces, ("unapplied transform", "wrong corner: a", "wrong origin", "wrong size")):
        assert f"{name} ({pieces[name].name}): {fault}" in found
    pieces["solid"].scale.z = 1
    pieces["solid"].data.transform(Matrix.Diagonal((0.98, 1, 1, 1)))
    assert "open seam: the east side" in faults(kit)


def test_variants_are_mixed_and_exported_alike(blender):
    level = api.import_map(write_map(["#" * 12] * 12)).level
    blender.ops.mesh.primitive_cube_add(size=1)
    for vertex in blender.context.object.data.vertices:
        vertex.co.z = 2 * (vertex.co.z + 0.5)
    cube = blender.context.object
    blender.ops.wallslice.assign_piece(piece="solid", as_variant=True)
    blender.data.objects.remove(cube)
    api.build(level, "level.glb")

    def tall(triangles):
        return {tuple(cell) for cell in np.floor(triangles[(triangles[..., 2] > 1.9).all(1)].mean(1)[:, :2])}

    assert 50 < len(tall(scene_triangles())) < 95
    assert tall(z_up(trimesh.load("level.glb").to_mesh())) == tall(scene_triangles())


@pytest.mark.slow
def test_an_own_kit_draws_as_it_renders(level):
    api.draw(level, "drawn.png", layout="blob47", tile_px=8, samples=512)
    api.render(level, "rendered.png", layout="blob47", tile_px=8, samples=512)
    assert_same_picture("drawn.png", "rendered.png")


def test_a_kit_from_another_file_goes_through_every_verb(blender, level):
    blender.ops.wm.save_as_mainfile(filepath=str(Path("kit.blend").absolute()))
    blender.ops.wm.read_homefile(use_empty=True)
    before = census()
    api.build("sample:tour", "level.glb", kit="kit.blend")
    scene = trimesh.load("level.glb")
    assert_walls(z_up(scene.to_mesh()))
    assert "Mine" in {mesh.visual.material.name for mesh in scene.geometry.values()}
    api.bake("sheet", kit="kit.blend", layout="dual16", normals=True)
    assert len(np.unique(pixels("sheet/wall_0.png").reshape(-1, 4), axis=0)) > 100
    for engine in ("godot", "godot-2d", "tiled", "unity", "unreal", "pixel-agents"):
        assert api.export("sample:tour", engine, engine, kit="kit.blend").notes == ()
    assert census() == before


def test_plain_meshes_are_a_kit_by_their_names(blender):
    kit = api.build_kit(size=2, height=2, slice=0.25)
    for name, (piece,) in kit.pieces().items():
        copy = blender.data.objects.new(f"Wall_{name.title()}", piece.data)
        blender.context.scene.collection.objects.link(copy)
    blender.data.batch_remove([kit.collection, *kit.collection.objects])
    blender.ops.wm.save_as_mainfile(filepath=str(Path("kit.blend").absolute()))
    blender.ops.wm.read_homefile(use_empty=True)
    style = api.import_map("sample:tour", kit="kit.blend").level.kits[""].style
    assert (style.size, style.height, style.slice) == (2, 2, 0.25)
    assert_walls(scene_triangles() / 2, 0.25)


@pytest.mark.parametrize(
    ("name", "message"), [("missing.blend", "no such file"), ("empty.blend", "has no kit"), ("text.blend", "not a")]
)
def test_a_file_without_a_kit_is_refused(blender, name, message):
    blender.data.libraries.write(str(Path("empty.blend").absolute()), {blender.context.scene})
    Path("text.blend").write_text("no")
    with pytest.raises(api.WallSliceError, match=f"{name}: .*{message}"):
        api.build("sample:tour", "out.glb", kit=name)


def test_own_meshes_follow_size_and_height_untouched(level):
    kit = level.kits[""]
    block = [vertex.co[:] for vertex in kit.pieces()["solid"][0].data.vertices]
    settings = kit.collection.wallslice
    settings.size, settings.height, settings.slice = 2, 3, 0.3
    api.build(level, "level.glb")
    for triangles in (scene_triangles(), z_up(trimesh.load("level.glb").to_mesh())):
        assert_walls(triangles / (2, 2, 3), 0.3)
    assert [vertex.co[:] for vertex in kit.pieces()["solid"][0].data.vertices] == block
    assert faults(kit) == ""


def test_assigning_a_mesh_replaces_an_earlier_one_without_losing_it(blender):
    kit = api.import_map("sample:tour").level.kits[""]
    for add in (blender.ops.mesh.primitive_cube_add, blender.ops.mesh.primitive_cylinder_add):
        add()
        blender.ops.wallslice.assign_piece(piece="pillar")
    assert [piece.data.name for piece in kit.pieces()["pillar"]] == ["Cylinder"]
    assert "Cube" in [each.data.name for each in kit.collection.objects]


def test_a_missing_texture_is_reported(blender, level):
    tree = blender.data.materials["Mine"].node_tree
    tree.nodes["Image Texture"].image.source = "FILE"
    assert api.bake("sheet", level).notes == ("the image grid cannot be found",)


@pytest.mark.parametrize("is_procedural", [False, True])
def test_a_tiles_colour_works_on_a_material_without_an_image(blender, level, is_procedural):
    tree = blender.data.materials["Mine"].node_tree
    for name in ("Mix", "Normal Map"):
        tree.nodes.remove(tree.nodes[name])
    grey = tree.nodes["Principled BSDF"].inputs[0]
    if is_procedural:
        tree.links.new(tree.nodes.new("ShaderNodeRGB").outputs[0], grey)
        grey = grey.links[0].from_socket
    grey.default_value = (0.21586, 0.21586, 0.21586, 1)  # 128 in sRGB
    api.change_tile(level, "#", color=(240, 25, 0, 0), tint="#FFFF80")
    api.render(level, "top.png", layout="edge16", view="top")
    assert np.abs(pixels("top.png")[8, 8] - (0x60, 0x60, 0x50, 255)).max() <= 3


def test_one_of_several_kits_is_chosen_by_name(blender):
    api.build_kit(style="brick", slice=0.2, detail="plain")
    api.build_kit(style="office")
    blender.ops.wm.save_as_mainfile(filepath=str(Path("kits.blend").absolute()))
    blender.ops.wm.read_homefile(use_empty=True)
    with pytest.raises(api.WallSliceError, match="holds several kits"):
        api.build("sample:tour", "level.glb", kit="kits.blend")
    with pytest.raises(api.WallSliceError, match="would overwrite an input"):
        api.build("sample:tour", "kits.blend", kit="kits.blend:brick kit")
    api.build("sample:tour", "level.glb", kit="kits.blend:brick kit")
    assert_walls(z_up(trimesh.load("level.glb").to_mesh()), 0.2)
