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
