"""Every difference between versions of Blender."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.types import Material, ShaderNodeTree, World

_IS_4 = bpy.app.version < (5, 0)

ENGINES = {
    "cycles": "CYCLES",
    "eevee": "BLENDER_EEVEE_NEXT" if _IS_4 else "BLENDER_EEVEE",
    "workbench": "BLENDER_WORKBENCH",
}
PATH_OPTIONS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
# What a newer Blender does to a material as it opens it, which is no edit: it adds sockets, and renames a choice.
LATER_SOCKETS = {
    "Diffuse Roughness": 0.0,
    "Thin Wall": False,
    "Transmission Dispersion Scale": 0.0,
    "Transmission Dispersion Abbe Number": 20.0,
}
FIRST_NAMES = {"RANDOM_WALK_LEGACY": "RANDOM_WALK"}


def node_tree(owner: Material | World) -> ShaderNodeTree:
    """The shader nodes of a material or world, which a new one is given."""
    if _IS_4 and not owner.use_nodes:
        owner.use_nodes = True
    assert owner.node_tree
    return owner.node_tree


def uses_nodes(material: Material) -> bool:
    return not _IS_4 or material.use_nodes


def keep_custom_normals(triangulate: Any) -> None:
    """The first releases of 4.2 lack this setting of the modifier."""
    if hasattr(triangulate, "keep_custom_normals"):
        triangulate.keep_custom_normals = True


def can_denoise() -> bool:
    """Some Linux distributions build Blender without the denoiser."""
    import _cycles

    return bool(_cycles.with_openimagedenoise)


def call(operator: Callable[..., Any], **options: Any) -> None:
    """Calls an exporter with those of `options` that this version of it has."""
    known = operator.get_rna_type().properties.keys()  # type: ignore[attr-defined]
    operator(**{name: value for name, value in options.items() if name in known})


def drop_mirrored_properties(copy: Any) -> None:
    """Blender 5 opens an older file with a hidden twin of each custom property, which glTF then exports."""
    hidden = copy.bl_system_properties_get() if hasattr(copy, "bl_system_properties_get") else None
    if hidden is None:
        return
    for name in set(hidden.keys()) - set(copy.bl_rna.properties.keys()):
        del hidden[name]
