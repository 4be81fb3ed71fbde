"""Kits of an artist's own meshes: measuring and checking them."""

from collections import defaultdict

import bpy
import numpy as np

from ...assembly.entities import safe_names
from ...core.color import Image
from ...geometry import fit
from ...geometry.uv_template import uv_template
from .. import meshes
from ..access import mesh_in
from ..images import pixels
from ..materials import base_image, image_nodes
from ..names import SOURCES
from . import originals
from .gathering import loose_children
from .kit import Kit
from .kit_art import model_of


def rise_of(kit: Kit) -> float:
    """The height in tiles of the tallest piece, which an artist may have made taller than the style."""
    own = [piece for variants in kit.survey().values() for piece in variants if not piece.is_generated]
    surfaces = [model_of(piece.object, np.diag(piece.stretch)).surface for piece in own]
    return max([kit.style.rise, *(float(each.points[:, 2].max(initial=0)) for each in surfaces)])


def check_fit(kit: Kit) -> list[str]:
    """What is wrong with each piece of wall, by name."""
    survey, problems = kit.survey(), []
    for name in kit.pieces():
        problems += [] if survey[name] else [f"{name}: missing"]
        for piece in survey[name]:
            title = f"{name} ({piece.object.name})"
            if not np.allclose(np.array(piece.object.matrix_basis.to_3x3()), np.eye(3), atol=1e-4):
                problems.append(f"{title}: unapplied transform: apply its rotation and scale")
            elif kit.family == "sliced" and not (piece.is_generated or (piece.is_ours and kit.data["is_carved"])):
                surface = model_of(piece.object, np.diag(piece.stretch)).surface
                problems += [f"{title}: {fault}" for fault in fit.misfits(surface, name, kit.style)]
    members = {each for variants in kit.objects().values() for each in variants}
    members.update(each for role in SOURCES for each in kit.sources(role))
    for parent in sorted({each.parent for each in bpy.data.objects if each.parent in members}, key=str):
        if parent and set(loose_children(parent)) - members:
            problems.append(f"{parent.name}: levels do not show its children: join them to it, or use it as a piece")
    lost = {
        node.image.name
        for each in kit.materials()
        for node in image_nodes(each)
        if node.image and not node.image.packed_file and not node.image.size[0]
    }
    return problems + originals.parted(kit) + [f"the image {name} cannot be found" for name in sorted(lost)]


def uv_templates(kit: Kit) -> dict[str, Image]:
    """By file name. For each material of the pieces: its UV layout, and the texture that it has now."""
    edges = defaultdict(list)
    for piece in (each for variants in kit.objects().values() for each in variants):
        ends, slots = meshes.uv_edges(mesh_in(piece))
        for index, material in enumerate(meshes.shown_materials(piece) or [None]):
            edges[material].append(ends[slots == index])
    pictures = {}
    for (material, found), name in zip(edges.items(), safe_names(each.name if each else kit.name for each in edges)):
        pictures[f"{name} uv.png"] = uv_template(np.concatenate(found))
        if (image := base_image(material)) and image.size[0]:
            pictures[f"{name} texture.png"] = pixels(image)
    return pictures
