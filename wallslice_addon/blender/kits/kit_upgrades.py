"""Kits of format 1, as format 2 stores them.

Format 1 told what was ours by marks on the data-blocks. Here the marks are read once, and become holdings.
"""

import json
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Collection, Image, Material, Mesh

from ...core.formats import Document
from ...kits.materials import material_specs
from ...styles.style import PRESETS, Profile, Style, load_style
from .. import fingerprints, materials, meshes
from ..access import custom, mesh_in
from ..details import Details
from ..names import MADE_FOR, PIECE, SLOT
from ..ownership import Holding, Holdings, stored_holdings
from .kit_materials import IMAGE, MATERIAL, spec_text

PLAIN_OBJECT = "/"  # the fingerprint of one to which nothing has been added
_MADE = "wallslice_made"
_WALL_MATERIALS = ("top", "side", "cut")


def is_as_made(mesh: Mesh) -> bool:
    """By the fingerprint of format 1."""
    layers = ("position", "material_index", "sharp_face", "UVMap")
    added = [each for each in mesh.attributes if each.name[0] != "." and each.name not in layers]
    counts = np.array([len(mesh.loops), len(added), mesh.has_custom_normals], np.int32)
    arrays = (meshes.points_of(mesh), meshes.uvs_of(mesh), meshes.materials_of(mesh), meshes.flat_faces(mesh), counts)
    return not mesh.shape_keys and custom(mesh).get(_MADE) == fingerprints.of_values(*arrays)


def is_our_image(image: Image | None) -> bool:
    return bool(image and not image.is_dirty and custom(image).get(_MADE) == fingerprints.of_image(image))


def kit_from_1(old: Document) -> Document:
    collection: Collection = old["owner"]
    style = Style(**json.loads(old["style"]))
    held = _kit_materials(old["materials"], style)
    for piece in collection.objects:
        key = PIECE + custom(piece).get(SLOT, "")
        if piece.type == "MESH" and SLOT in custom(piece) and key not in held and is_as_made(mesh_in(piece)):
            made_for = json.dumps(vars(Profile.pick(json.loads(custom(piece).get(MADE_FOR, old["style"])))))
            is_carved = old["carved"] and not style.tapered
            ours = list(mesh_in(piece).materials) if is_carved else [old["materials"].get(n) for n in _WALL_MATERIALS]
            details: Details = (
                {"profile": json.dumps(Profile.own(vars(style)))}
                if is_carved
                else {"profile": made_for, "shows": made_for}
            )
            held[key] = Holding(piece, PLAIN_OBJECT, fingerprints.of_mesh(mesh_in(piece)), ours, details)
    base = replace(load_style(old["source"] if old["source"] in PRESETS else ""), detail="plain")
    is_displayed = any(collection in scene.collection.children_recursive for scene in bpy.data.scenes)
    return {
        "source": old["source"],
        "style": old["style"],
        "base": json.dumps(Profile.own(vars(base))),
        "is_carved": bool(old["carved"]),
        "is_shelved": not is_displayed or collection.name.endswith(" kit"),
        "held": stored_holdings(held),
        "home": "",
        "is_in_scene_units": True,  # until a level tells which those are
    }


def _kit_materials(stored: dict[str, Material | None], style: Style) -> Holdings:
    held = {}
    for name, spec in material_specs(style).items():
        if material := stored.get(name):
            held[MATERIAL + name] = Holding(material, details={"spec": spec_text(spec)})
            image = materials.base_image(material)
            if image and is_our_image(image) and all(each.block != image for each in held.values()):
                held[IMAGE + name] = Holding.of(image)
    return held
