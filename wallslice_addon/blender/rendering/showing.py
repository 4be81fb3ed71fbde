"""Shows a level in a private scene. It is instanced there, so that nothing of the artist's is changed."""

from collections.abc import Iterable, Sequence

import bpy
from bpy.types import Collection, Object, Scene
from mathutils import Matrix

from .. import studio
from ..access import custom
from ..levels.blueprint import Blueprint
from ..levels.level import Level
from ..levels.shown import Portrait
from ..materials import note_images
from ..members import members_of
from ..meshes import shown_materials
from ..names import OVERHEAD
from ..ownership import Census, rendered_with, world_matrix, world_scale
from ..scratch import new_object


def studio_for(portrait: Portrait, renderer: str, samples: int) -> Scene:
    scene = studio.new_studio(renderer, samples)
    scene.unit_settings.scale_length = portrait.unit
    if artists := portrait.level and portrait.level.scene:
        scene.frame_current = artists.frame_current
    return scene


def private_level(blueprint: Blueprint, unit: float, sector_side: int = 0) -> Level:
    scene = bpy.data.scenes.new("WallSlice level")
    scene.unit_settings.scale_length = unit
    level = Level.create(blueprint, scene, sector_side)
    scene.view_layers[0].update()  # until then, Blender 5.3 has no layers for its collections
    return level


def scale_of(level: Level) -> Matrix:
    return Matrix.Diagonal((*world_scale(level.root), 1))


def objects_of(level: Level) -> list[Object]:
    """Its own, and the artist's props."""
    census = Census()
    shown = rendered_with(level.root, level.scene) if level.scene else census.placed
    tops = [level.root, *(each.block for each in level.held.values())]
    family = dict.fromkeys([*tops, *census.descendants(level.root)])
    return [each for each in family if each in shown or each == level.root]


def gathered(objects: Iterable[Object]) -> Collection:
    collection = bpy.data.collections.new("WallSlice")
    for each in objects:
        collection.objects.link(each)
    return collection


def show(level: Level, objects: Sequence[Object], scene: Scene) -> None:
    """Some of a level's objects, with its root at the origin."""
    stand_in = new_object("Level", None, scene.collection)
    stand_in.instance_type, stand_in.instance_collection = "COLLECTION", gathered(objects)
    for material in {each for shown in objects for each in shown_materials(shown) if each}:
        note_images(material.node_tree)
    stand_in.matrix_basis = scale_of(level) @ world_matrix(level.root).inverted_safe()


def clear(scene: Scene) -> None:
    """Takes out all that `show` has put in."""
    for each in [each for each in scene.collection.objects if each.instance_collection]:
        scene.collection.objects.unlink(each)


def has_overhead(objects: Iterable[Object]) -> bool:
    return any(_is_overhead(each) or has_overhead(_members(each)) for each in objects)


def unroofed(objects: Sequence[Object]) -> list[Object]:
    """Without ceilings. An instance of a collection that holds one gives way to a copy that does not."""
    kept = []
    for each in objects:
        if _is_overhead(each):
            continue
        if has_overhead(_members(each)):
            assert each.instance_collection
            rest = gathered(unroofed(_members(each)))
            rest.instance_offset = each.instance_collection.instance_offset
            kept.append(each.copy())
            kept[-1].instance_collection = rest
        else:
            kept.append(each)
    return kept


def _is_overhead(subject: Object) -> bool:
    """Either of a face instance's two objects may have the mark."""
    parent = subject.parent
    marked = [subject, parent] if parent and parent.instance_type in ("FACES", "VERTS") else [subject]
    return any(custom(each).get(OVERHEAD) for each in marked)


def _members(subject: Object) -> list[Object]:
    collection = subject.instance_collection if subject.instance_type == "COLLECTION" else None
    return members_of(collection) if collection else []
