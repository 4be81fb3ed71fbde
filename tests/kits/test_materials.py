"""Materials arrive as they look: an export is imported again, and Cycles renders both it and the artist's scene."""

import io
import json
from pathlib import Path
from urllib.parse import unquote

import bpy
import artist
import numpy as np
import pytest
from awkward import new_material
from mathutils import Vector
from model_readers import validate
from PIL import Image
from seen import gltf_json
from support import assert_same_picture, census, pixels, tree, write_map

from wallslice_addon import api
from wallslice_addon.blender.exporting import export_baking
from wallslice_addon.engines.glb import Glb

ROOM = ["###.", "#..#", "...."]
READERS = {
    ".glb": bpy.ops.import_scene.gltf,
    ".gltf": bpy.ops.import_scene.gltf,
    ".fbx": bpy.ops.import_scene.fbx,
    ".obj": bpy.ops.wm.obj_import,
    ".usdc": bpy.ops.wm.usd_import,
}


@pytest.fixture(autouse=True)
def small_bakes(monkeypatch):
    monkeypatch.setattr(export_baking, "PIECE_DENSITY", 64)
    monkeypatch.setattr(export_baking, "LEVEL_DENSITY", 64)


def node(owner, kind, inputs=None, **settings):
    """Its outputs. `inputs` holds values and other nodes' outputs."""
    made = getattr(owner, "node_tree", owner).nodes.new(f"ShaderNode{kind}")
    for name, value in settings.items():
        setattr(made, name, value)
    connect(made, inputs or {})
    return made.outputs


def connect(reader, inputs):
    for name, given in inputs.items():
        if isinstance(given, bpy.types.NodeSocket):
            reader.id_data.links.new(given, reader.inputs[name])
        else:
            reader.inputs[name].default_value = given


def shade(material, inputs):
    connect(material.node_tree.nodes["Principled BSDF"], inputs)


def show(material, shader):
    connect(material.node_tree.nodes["Material Output"], {"Surface": shader})


def picture(material, vector=None, is_data=False, seed=0, mode="RGB", **settings):
    """Soft blotches."""
    name = f"{'data' if is_data else 'blots'}{seed}"
    blots = np.random.default_rng(seed).integers(30, 226, (4, 4, 3), np.uint8)
    Image.fromarray(blots).resize((32, 32), Image.BICUBIC).convert(mode).save(f"{name}.png")
    image = bpy.data.images.load(str(Path(f"{name}.png").absolute()), check_existing=True)
    image.colorspace_settings.is_data = is_data
    return node(material, "TexImage", {"Vector": vector} if vector else {}, image=image, **settings)[0]


def group_of(material, fill):
    """`fill` makes the group's result from the group and its input, which is red."""
    group = bpy.data.node_groups.new("Group", "ShaderNodeTree")
    group.interface.new_socket("Color", in_out="INPUT", socket_type="NodeSocketColor")
    group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    connect(group.nodes.new("NodeGroupOutput"), {0: fill(group, group.nodes.new("NodeGroupInput").outputs[0])})
    return node(material, "Group", {0: (0.8, 0.1, 0.05, 1)}, node_tree=group)[0]


def noise(owner, vector=None, scale=3):
    color = node(owner, "TexNoise", {"Scale": scale, "Detail": 0} | ({"Vector": vector} if vector else {}))["Color"]
    return node(owner, "MapRange", {"Vector": color, 7: (0.3,) * 3, 8: (0.7,) * 3}, data_type="FLOAT_VECTOR")[1]


def images_as_they_are(m):
    bumps = node(m, "NormalMap", {"Color": picture(m, is_data=True, seed=1), "Strength": 0.3})[0]
    shade(m, {"Base Color": picture(m), "Normal": bumps, "Roughness": picture(m, is_data=True, seed=2, mode="L")})
    shade(m, {"Emission Color": picture(m, seed=3), "Emission Strength": 1, "Metallic": 1})


def hue(m):
    tiled = node(m, "Mapping", {"Vector": node(m, "TexCoord")["UV"], "Scale": (2, 1, 1)})[0]
    shade(m, {"Base Color": node(m, "HueSaturation", {"Hue": 0.2, "Color": picture(m, tiled)})[0]})


def box(m):
    shade(m, {"Base Color": picture(m, node(m, "TexCoord")["Object"], projection="BOX")})


def generated(m):
    shade(m, {"Base Color": noise(m), "Roughness": noise(m, scale=2), "Emission Color": noise(m, scale=4)})
    shade(m, {"Emission Strength": 0.3})


def world(m):
    shade(m, {"Base Color": noise(m, node(m, "NewGeometry")["Position"], 1)})


def grouped(m):
    def fill(group, red):
        blots = noise(group, node(group, "TexCoord")["Object"])
        bump = node(group, "Bump", {"Height": blots, "Distance": 0.1})[0]
        first = node(group, "BsdfDiffuse", {"Color": red, "Normal": bump})[0]
        second = node(group, "BsdfDiffuse", {"Color": (0.1, 0.2, 0.8, 1), "Normal": bump})[0]
        return node(group, "MixShader", {0: blots, 1: first, 2: second})[0]

    show(m, group_of(m, fill))


def image_bump(m):
    shade(m, {"Base Color": picture(m), "Normal": node(m, "Bump", {"Height": picture(m), "Distance": 0.08})[0]})


def painted(m):
    paint = node(m, "VertexColor", layer_name="Paint")[0]
    product = node(m, "Mix", {0: 1, 6: picture(m), 7: paint}, data_type="RGBA", blend_type="MULTIPLY")
    shade(m, {"Base Color": product[2]})


def second_uvs(m):
    shade(m, {"Base Color": picture(m, node(m, "UVMap", uv_map="Detail")[0])})


def for_cycles_only(m):
    green = node(m, "BsdfPrincipled", {"Base Color": node(m, "RGB")[0]})[0]
    green.node.inputs[0].links[0].from_socket.default_value = (0.1, 0.7, 0.2, 1)
    m.node_tree.nodes["Material Output"].target = "EEVEE"
    node(m, "OutputMaterial", {"Surface": green}, target="CYCLES")


def moss(m):
    up = node(m, "SeparateXYZ", {0: node(m, "NewGeometry")["Normal"]})["Z"]
    shade(m, {"Base Color": node(m, "Mix", {0: up, 6: noise(m), 7: (0.1, 0.5, 0.1, 1)}, data_type="RGBA")[2]})


def holes(m):
    cut = node(m, "Math", {0: picture(m), 1: 0.2}, operation="GREATER_THAN")[0]
    solid = node(m, "BsdfDiffuse", {"Color": picture(m, seed=1)})[0]
    show(m, node(m, "MixShader", {0: cut, 1: node(m, "BsdfTransparent")[0], 2: solid})[0])


def level_in(recipe, rows=ROOM, has_floor=True, has_walls=True, **more):
    """The material is on painted walls with two UV maps, and on the floor and a turned, round prop."""
    material = new_material("Mine")
    recipe(material)
    level = api.import_map(write_map(rows, **more), size=1.5).level
    bpy.ops.mesh.primitive_uv_sphere_add(segments=12, ring_count=6, location=(2.2, -3.6, 0.5), rotation=(0.5, 0, 1))
    ball = bpy.context.object
    ball.name, ball.parent, ball.scale = "ball", level.root, (0.6, 0.6, 0.5)
    ball.data.shade_smooth()
    ball.data.materials.append(material)
    kit = level.kits[""]
    for mesh in [ball.data, *(each[0].data for each in kit.pieces().values() if has_walls)]:
        for index in range(len(mesh.materials)):
            mesh.materials[index] = material
        places = np.array([mesh.vertices[loop.vertex_index].co for loop in mesh.loops])
        mesh.uv_layers.new(name="Detail").uv.foreach_set("vector", (places[:, :2] + places[:, 2:] / 2).ravel() / 2)
        colors = np.column_stack([np.clip(np.abs(places), 0.1, 1), np.ones(len(places))])
        mesh.color_attributes.new("Paint", "FLOAT_COLOR", "CORNER").data.foreach_set("color", colors.ravel())
    if has_floor:
        kit.material("floor").user_remap(material)
    api.rebuild(level)
    return level


def looks():
    """Pictures of what the open scene's surfaces feed their shaders, which no reader's taste in gloss changes."""
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.render.resolution_x, scene.render.resolution_y, scene.render.dither_intensity = 160, 120, 0
    scene.view_settings.view_transform, scene.cycles.max_bounces, scene.render.film_transparent = "Standard", 0, True
    scene.cycles.use_light_tree = False
    for material in bpy.data.materials:
        material.cycles.emission_sampling = "NONE"
        for each in material.node_tree.nodes if material.node_tree else ():
            if each.type == "BSDF_PRINCIPLED":
                connect(each, {"Specular IOR Level": 0})
                for link in each.inputs["Specular IOR Level"].links:
                    material.node_tree.links.remove(link)
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0, 0.5))
    bpy.context.object.data.energy, bpy.context.object.data.angle = 3, 0
    bpy.ops.object.camera_add(rotation=(0.8, 0, 0.3))
    camera = scene.camera = bpy.context.object
    camera.location = Vector((3, -2.3, 0.3)) + camera.rotation_euler.to_matrix() @ Vector((0, 0, 10))
    scene.render.filepath = str(Path(f"look{len(list(Path().glob('look*')))}.png").absolute())
    bpy.ops.render.render(write_still=True)
    return pixels(scene.render.filepath)


def looks_of(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    READERS[Path(path).suffix](filepath=str(Path(path).absolute()))
    for image in bpy.data.images if path.endswith(".obj") else ():  # its importer takes every image for a colour
        image.colorspace_settings.is_data = any(word in image.name for word in ("normal", "roughness", "data"))
    for mesh in bpy.data.meshes:  # or Cycles smooths all that was read from OBJ and USD, whatever its normals
        normals = [each.vector.copy() for each in mesh.corner_normals]
        mesh.edges.foreach_set("use_edge_sharp", [True] * len(mesh.edges))
        mesh.normals_split_custom_set(normals)
    return looks()


def assert_alike(first, second):
    is_shown = (first[..., 3] == 255) | (second[..., 3] == 255)
    errors = np.abs(first - second).max(-1)[is_shown]
    assert is_shown.mean() > 0.2 and errors.mean() < 3 and np.percentile(errors, 95) < 12


def textures(path):
    """The images of a .glb file, by name."""
    model = Glb(Path(path))
    return {each["name"]: bytes(model.view(each["bufferView"])) for each in model.tree.get("images", ())}


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("recipe", "suffixes"),
    [
        slow(images_as_they_are, ".gltf .fbx .usdc"),
        (hue, ".glb .fbx"),
        slow(box, ".usdc"),
        slow(generated, ".gltf .obj"),
        slow(world, ".glb"),
        slow(moss, ".glb"),
        (grouped, ".glb"),
        slow(image_bump, ".obj"),
        slow(painted, ".glb .fbx"),
        slow(second_uvs, ".obj .usdc"),
        slow(for_cycles_only, ".obj"),
        slow(holes, ".gltf .fbx"),
    ],
)
def test_an_export_looks_as_the_scene_does(blender, recipe, suffixes):
    # The floor has no paint or further UVs, and holes would show the faces between walls, which exports leave out.
    level = level_in(recipe, has_floor=recipe not in (painted, second_uvs), has_walls=recipe != holes)
    before = census(), len(bpy.data.materials["Mine"].node_tree.links)
    for suffix in suffixes.split():
        assert api.build(level, f"out/level{suffix}").notes == ()
    assert (census(), len(bpy.data.materials["Mine"].node_tree.links)) == before
    seen = looks()
    for suffix in suffixes.split():
        assert_alike(seen, looks_of(f"out/level{suffix}"))


def test_what_a_format_holds_is_not_baked(blender):
    api.build(level_in(painted, has_floor=False), "level.glb")
    assert textures("level.glb")["blots0"] == Path("blots0.png").read_bytes()
    assert not [name for name in textures("level.glb") if "Mine" in name]
    assert any("COLOR_0" in each["attributes"] for each in gltf_json("level.glb")["meshes"][0]["primitives"])


def test_a_kit_is_baked_alike_for_every_map(blender):
    for name, rows in (("small", ROOM), ("large", ["##.#" * 8, "#..#" * 8] * 8)):
        bpy.ops.wm.read_homefile(use_empty=True)
        api.build(level_in(moss, rows, has_floor=False), f"{name}.glb")
    assert textures("small.glb")["Mine_color"] == textures("large.glb")["Mine_color"]


@pytest.mark.slow
def test_vertex_colours_tint_only_the_materials_that_use_them(blender):
    level = level_in(painted, has_floor=False)
    other, ignoring = new_material("Other"), new_material("Ignoring")
    shade(other, {"Base Color": node(other, "Invert", {"Color": node(other, "VertexColor", layer_name="Paint")[0]})[0]})
    shade(ignoring, {"Base Color": RED})
    for name, material in (("corner", other), ("pillar", ignoring)):
        slots = level.kits[""].pieces()[name][0].data.materials
        for index in range(len(slots)):
            slots[index] = material
    api.rebuild(level)
    api.build(level, "level.glb")
    # A reader multiplies by COLOR_0 whatever the material was.
    model = Glb(Path("level.glb"))
    for each in (primitive for mesh in model.tree["meshes"] for primitive in mesh["primitives"]):
        colors = model.array(each["attributes"]["COLOR_0"]) if "COLOR_0" in each["attributes"] else np.ones(1)
        assert (colors.min() < 0.9) == (model.tree["materials"][each["material"]]["name"] == "Mine")
    assert_alike(looks(), looks_of("level.glb"))


@pytest.mark.slow
def test_a_collection_of_props_is_baked(blender):
    level = level_in(generated, has_floor=False, has_walls=False)
    ball, group = bpy.data.objects["ball"], bpy.data.collections.new("Group")
    ball.users_collection[0].objects.unlink(ball)
    group.objects.link(ball)
    ball.parent = None
    ball.modifiers.new("Smooth", "SUBSURF").render_levels = 1
    for x in (0, 2):
        bpy.ops.object.collection_instance_add(collection="Group", location=(x, 0, 0))
        bpy.context.object.parent = level.root
    for name in ("first", "second"):
        api.build(level, f"{name}/level.glb")
    assert tree("first") == tree("second")
    assert_alike(looks(), looks_of("first/level.glb"))


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"instances": True}, {"chunk": 2, "lightmap": True}])
def test_parts_of_a_level_share_their_images(blender, gltf_validator, options):
    level = level_in(grouped)
    artist.duplicate(bpy.data.objects["ball"], linked=True).location.x += 2
    api.build(level, "level.glb", **options)
    assert validate(gltf_validator, "level.glb") == []
    assert len(textures("level.glb")) == 6  # colour and normal, of the pieces, the floor and the balls
    assert_alike(looks(), looks_of("level.glb"))


@pytest.mark.slow
def test_engines_get_what_depends_on_the_world(blender):
    level = level_in(world)
    bpy.data.objects.remove(bpy.data.objects["ball"])
    level.root.location = (5, 3, 1)
    api.build(level, "level.glb")
    expected = pixels(io.BytesIO(textures("level.glb")["Mine_level_color"]))
    for engine in ("unity", "unreal"):
        api.export(level, engine, engine)
        (found,) = Path(engine).rglob("Mine_level_color.png")
        assert np.abs(pixels(found) - expected).mean() < 1
    api.export(level, "godot", "godot")
    assert [path.name for path in Path("godot").rglob("mine*.png")]
    level.root.location = (0, 0, 0)
    api.build(level, "level.glb")
    assert not np.array_equal(pixels(io.BytesIO(textures("level.glb")["Mine_level_color"])), expected)


@pytest.mark.slow
def test_legend_colours_reach_into_groups(blender, monkeypatch):
    monkeypatch.setattr(export_baking, "PIECE_DENSITY", 128)  # as fine as the overlay
    level = level_in(grouped, has_floor=False)
    before = census()["node_groups"]
    api.change_tile(level, "#", color=(0, 80, 0, 0))
    api.change_tile(level, "#", color=(120, 80, 0, 0), overlay="ore", overlay_color="#FFFF00")
    api.build(level, "level.glb")
    (name,) = [name for name in textures("level.glb") if "h120" in name and name.endswith("color")]
    colors = pixels(io.BytesIO(textures("level.glb")[name]))
    red, green, _, _ = np.median(colors, (0, 1))
    assert green > 2 * red and (colors[..., 0] > 200).any()
    assert len(bpy.data.node_groups) == len(before) + 1
    assert_alike(looks(), looks_of("level.glb"))


def test_props_of_every_kind_are_baked_and_have_tangents(blender, gltf_validator):
    level = api.import_map(write_map(ROOM)).level
    bumpy, procedural = new_material("Bumpy"), new_material("Noise")
    images_as_they_are(bumpy)
    show(procedural, node(procedural, "BsdfDiffuse", {"Color": noise(procedural)})[0])
    connect(procedural.node_tree.nodes["Material Output"], {"Volume": node(procedural, "VolumeScatter")[0]})
    for add, material in ((bpy.ops.mesh.primitive_cylinder_add, bumpy), (bpy.ops.object.text_add, procedural)):
        add()
        bpy.context.object.parent = level.root
        bpy.context.object.data.materials.append(material)
    assert api.build(level, "level.gltf").notes == ("Noise has a volume, which no model file holds",)
    assert validate(gltf_validator, "level.gltf") == []
    images = {Path(each["uri"]).name for each in json.loads(Path("level.gltf").read_text())["images"]}
    assert "gltf_Noise_Text_color.png" in images and images == tree("level_textures").keys()


def test_a_large_level_that_cannot_be_sharp_says_so(blender, monkeypatch):
    monkeypatch.setattr(export_baking, "LEVEL_SIDE", 128)
    (note,) = api.build(level_in(world, ["." * 20] * 20, has_walls=False), "level.glb").notes
    assert "Mine does not repeat" in note and "6 pixels a tile" in note


RED = (0.8, 0.1, 0.05, 1)


def plain(m):
    show(m, node(m, "BsdfDiffuse", {"Color": RED})[0])


def default(m):
    shade(m, {"Base Color": RED})


def glass(m):
    show(m, group_of(m, lambda group, red: node(group, "BsdfGlass", {"Color": red})[0]))


def toon(m):
    show(m, node(m, "ShaderToRGB", {0: node(m, "BsdfDiffuse", {"Color": RED})[0]})[0])


def cycles_output(m):
    node(m, "OutputMaterial", {"Surface": node(m, "BsdfPrincipled", {"Base Color": RED})[0]}, target="CYCLES")


def sprites_of(recipe, **options):
    bpy.ops.wm.read_homefile(use_empty=True)
    level = level_in(recipe)
    bpy.data.objects.remove(bpy.data.objects["ball"])
    api.bake(recipe.__name__, level, normals=True, samples=1, tile_px=16, **options)
    api.render(level, f"{recipe.__name__}/level.png", layout="edge16", samples=1)
    return level


@pytest.mark.slow
def test_sprites_show_any_surface_in_its_colour(blender):
    sprites_of(plain)
    for recipe in (default, glass, toon, cycles_output):
        sprites_of(recipe)
        for name in ("wall_0.png", "wall_0_normal.png", "level.png"):
            assert_same_picture(f"plain/{name}", f"{recipe.__name__}/{name}")


def test_bump_inside_a_group_is_in_the_normal_sprites(blender):
    sprites_of(grouped, view="top")
    assert pixels("grouped/wall_0_normal.png")[-12:-4, -12:-4, 0].std() > 3


def test_a_glow_does_not_make_sprites_noisy(blender):
    level = api.import_map(write_map(ROOM)).level
    api.render(level, "dark.png", layout="edge16", samples=1)
    shade(level.kits[""].material("top"), {"Emission Color": (0.5, 0, 0, 1), "Emission Strength": 1})
    api.render(level, "glowing.png", layout="edge16", samples=1)
    difference = pixels("glowing.png") - pixels("dark.png")
    assert difference[..., 0].max() > 50 and np.abs(difference[..., 1:]).max() <= 1


def test_an_atlas_takes_in_the_occlusion_map(blender, gltf_validator):
    def occluded(material):
        generated(material)
        settings = bpy.data.node_groups.new("glTF Material Output", "ShaderNodeTree")
        settings.interface.new_socket("Occlusion", in_out="INPUT", socket_type="NodeSocketFloat")
        reader = material.node_tree.nodes.new("ShaderNodeGroup")
        reader.node_tree = settings
        connect(reader, {"Occlusion": picture(material, is_data=True, mode="L")})

    api.build(level_in(occluded), "level.gltf")
    assert validate(gltf_validator, "level.gltf") == []
    document = json.loads(Path("level.gltf").read_text())
    shown = [each["occlusionTexture"] for each in document["materials"] if "emissiveTexture" in each]
    assert shown
    given = np.array(Image.open("data0.png"))
    for texture in shown:
        uri = document["images"][document["textures"][texture["index"]]["source"]]["uri"]
        baked = pixels(unquote(uri))[..., 0]
        assert given.min() - 2 <= np.median(baked[baked > 0]) <= given.max() + 2 and baked[baked > 0].std() > 5
