"""A block as an artist would make it: bevelled, with weighted normals, vertex colours, two UV maps and a node group."""

import bpy

BEVEL = 0.025  # of a tile


def new_material(name):
    material = bpy.data.materials.new(name)
    if not material.node_tree:
        material.use_nodes = True
    return material


def _image(name, **settings):
    image = bpy.data.images.new(name, 64, 64)
    for setting, value in settings.items():
        setattr(image, setting, value)
    return image


def _roughness_group():
    group = bpy.data.node_groups.new("Wear", "ShaderNodeTree")
    group.interface.new_socket("Roughness", in_out="OUTPUT", socket_type="NodeSocketFloat")
    value, output = group.nodes.new("ShaderNodeValue"), group.nodes.new("NodeGroupOutput")
    value.outputs[0].default_value = 1
    group.links.new(value.outputs[0], output.inputs[0])
    return group


def awkward_material():
    material = new_material("Mine")
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    shader, grid, bumps = nodes["Principled BSDF"], nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeTexImage")
    shader.inputs["Specular IOR Level"].default_value = 0
    grid.image = _image("grid", generated_type="COLOR_GRID")
    paint, product = nodes.new("ShaderNodeVertexColor"), nodes.new("ShaderNodeMix")
    paint.layer_name, product.data_type, product.blend_type = "Dirt", "RGBA", "MULTIPLY"
    product.inputs[0].default_value = 1
    link(grid.outputs[0], product.inputs[6])
    link(paint.outputs[0], product.inputs[7])
    link(product.outputs[2], shader.inputs[0])

    bumps.image = _image("bumps")
    bumps.image.colorspace_settings.is_data = True
    bumps.image.generated_color = (0.7, 0.5, 0.95, 1)
    detail, normal, wear = nodes.new("ShaderNodeUVMap"), nodes.new("ShaderNodeNormalMap"), nodes.new("ShaderNodeGroup")
    detail.uv_map, wear.node_tree = "Detail", _roughness_group()
    link(detail.outputs[0], bumps.inputs[0])
    link(bumps.outputs[0], normal.inputs["Color"])
    link(normal.outputs[0], shader.inputs["Normal"])
    link(wear.outputs[0], shader.inputs["Roughness"])
    return material


def awkward_block():
    """2 m a side, away from the origin and out of the scene's way. It is darker at its foot."""
    bpy.ops.mesh.primitive_cube_add(location=(-9, 9, 9))
    block = bpy.context.object
    mesh = block.data
    mesh.materials.append(awkward_material())
    mesh.shade_smooth()
    for uv in mesh.uv_layers.new(name="Detail").uv:
        uv.vector = uv.vector * 3
    for vertex, color in zip(mesh.vertices, mesh.color_attributes.new("Dirt", "FLOAT_COLOR", "POINT").data):
        color.color = (0.9, 0.8, 0.7, 1) if vertex.co.z > 0 else (0.3, 0.2, 0.1, 1)
    block.modifiers.new("Bevel", "BEVEL").width = 2 * BEVEL
    block.modifiers.new("Weighted Normal", "WEIGHTED_NORMAL").weight = 100
    return block
