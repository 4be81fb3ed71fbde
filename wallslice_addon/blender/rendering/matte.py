"""Stand-ins for materials that a sprite's flat light cannot show.

That light has no bounces and few samples. Glass would be black in it, and gloss, lamps and smooth shading would be
noise.
"""

from typing import Any

import bpy
from bpy.types import Collection, Material, Object, Scene

from .. import meshes, shaders
from ..access import mesh_in
from ..materials import feeder, new_material, principled, set_value, value_of
from ..members import members_of
from ..node_graphs import add_node, all_nodes, feed, reroute
from ..shaders import COLOR, EMISSION, PRINCIPLED, SPECULAR, STRENGTH, TRANSMISSION, Lighting

_GLOSS = (SPECULAR, TRANSMISSION, "Metallic", "Coat Weight", "Sheen Weight", "Subsurface Weight")
_KEPT = ("BSDF_DIFFUSE", "EMISSION", "BSDF_TRANSPARENT", "HOLDOUT", PRINCIPLED)
_DEFAULT_COLOR = (0.8, 0.8, 0.8, 1)


class Matte:
    """Changes only the scene's own objects. What they instance is copied. Use it inside a scratch."""

    def __init__(self, lighting: Lighting) -> None:
        self._lighting = lighting
        self._found: dict[Any, Any] = {}  # what stands in for a material, a mesh or a collection

    def apply(self, scene: Scene) -> None:
        for each in scene.objects:
            if self._needs_change(each):
                self._change(each)

    def _needs_change(self, subject: Object) -> bool:
        if subject.instance_type == "COLLECTION" and subject.instance_collection:
            return self._collection(subject.instance_collection) != subject.instance_collection
        if subject.is_instancer or subject.type not in meshes.SOLIDS:
            return False
        return any(self._material(each, subject) != each for each in meshes.shown_materials(subject) or [None])

    def _change(self, subject: Any) -> None:
        if subject.instance_type == "COLLECTION" and subject.instance_collection:
            subject.instance_collection = self._collection(subject.instance_collection)
            return
        if not subject.material_slots:
            subject.data = subject.data.copy()
            subject.data.materials.append(None)
        for slot in subject.material_slots:
            stand_in = self._material(slot.material, subject)
            slot.link = "OBJECT"
            slot.material = stand_in

    def _collection(self, original: Collection) -> Collection:
        if original not in self._found:
            self._found[original] = original
            members = {each: self._needs_change(each) for each in members_of(original)}
            if any(members.values()):
                copy = self._found[original] = bpy.data.collections.new("WallSlice")
                copy.instance_offset = original.instance_offset
                for member, needs_change in members.items():
                    shown = member.copy() if needs_change else member
                    copy.objects.link(shown)
                    if needs_change:
                        self._change(shown)
        return self._found[original]

    def _material(self, material: Material | None, subject: Object) -> Material:
        if material not in self._found:
            self._found[material] = material if _is_flat(material) else _stand_in(material, self._lighting)
        if subject.type != "MESH" or meshes.flat_faces(mesh_in(subject)).all():
            return self._found[material]
        if (material, "smooth") not in self._found:
            self._found[material, "smooth"] = _self_lit(self._found[material], self._lighting)
        return self._found[material, "smooth"]


class Unlit(Matte):
    """Each texel comes out in exactly its own colour."""

    def __init__(self) -> None:
        super().__init__(lambda normal: 1)

    def _material(self, material: Material | None, subject: Object) -> Material:
        if material not in self._found:
            self._found[material] = copy = _self_lit(_stand_in(material, self._lighting), self._lighting)
            for node in (each for each in all_nodes(copy.node_tree) if each.type == "TEX_IMAGE"):
                node.interpolation = "Closest"
        return self._found[material]


class WithoutToon(Matte):
    """For a lit picture in Cycles, which would show Shader to RGB black. Other materials stay."""

    def __init__(self) -> None:
        super().__init__(lambda normal: 1)

    def _material(self, material: Material | None, subject: Object) -> Any:
        if material not in self._found:
            self._found[material] = shaders.for_cycles(material) if material and shaders.is_toon(material) else material
        return self._found[material]


def _is_flat(material: Material | None) -> bool:
    surface = shaders.surface_of(material)
    if not material or not surface or surface.kind != PRINCIPLED or shaders.is_toon(material):
        return False
    inputs = surface.node.inputs
    is_dull = not any(inputs[name].is_linked or value_of(inputs[name]) for name in _GLOSS)
    has_color = feeder(inputs[EMISSION]) or any(value_of(inputs[EMISSION])[:3])
    return is_dull and not (has_color and (inputs[STRENGTH].is_linked or value_of(inputs[STRENGTH])))


def _self_lit(matte: Material, lighting: Lighting) -> Material:
    """It emits what it would reflect. Cycles drops the rays that a bent normal sends into the surface."""
    copy: Any = shaders.for_cycles(matte, lighting)
    copy.cycles.emission_sampling = "NONE"
    for node in (each for each in all_nodes(copy.node_tree) if each.type in (PRINCIPLED, "BSDF_DIFFUSE")):
        color, light = shaders.setting(node, COLOR), lighting(shaders.normal_of(node))
        lit = add_node(node, "ShaderNodeVectorMath", color, light, operation="MULTIPLY")
        if node.type == PRINCIPLED:
            own = node.inputs[EMISSION], node.inputs[STRENGTH]
            feed(node.inputs[EMISSION], add_node(node, "ShaderNodeVectorMath", *own, lit, operation="MULTIPLY_ADD"))
            feed(node.inputs[STRENGTH], 1)
            feed(node.inputs[COLOR], 0)
        else:
            reroute(node.outputs[0], add_node(node, "ShaderNodeEmission", lit, 1))
    return copy


def _stand_in(material: Material | None, lighting: Lighting) -> Material:
    if not material or not shaders.surface_of(material):
        plain = new_material("WallSlice")
        set_value(principled(plain).inputs[0], material.diffuse_color if material else _DEFAULT_COLOR)
        return plain
    copy: Any = shaders.for_cycles(material, lighting)
    copy.cycles.emission_sampling = "NONE"
    for node in all_nodes(copy.node_tree):
        if node.type == PRINCIPLED:
            for name in _GLOSS:
                feed(node.inputs[name], 0)
        elif shaders.is_shader(node) and node.type not in _KEPT:
            color, normal = shaders.setting(node, COLOR), shaders.normal_of(node)
            reroute(node.outputs[0], add_node(node, "ShaderNodeBsdfDiffuse", color, 0, normal))
    return copy
