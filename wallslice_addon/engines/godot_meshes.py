"""The meshes and materials of a .glb file as resources inside a Godot document.

A MeshLibrary cannot point into a glTF file, and an OBJ file holds no filtering and is not imported again when
only its materials change. Going through glTF gives the GridMap the materials that the scene has.
"""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..assembly.entities import unused
from ..core.color import to_bytes
from ..core.files import file_name
from ..geometry.surface import Surface
from .export import Export
from .glb import Glb
from .godot_text import Code, Document, call, color
from .model import Node

# Bits of a surface's format, which is that of Godot 4.2 and later.
_VERTEX, _NORMAL, _TANGENT, _COLOR, _UV, _UV2, _INDEX, _VERSION_2 = (1 << bit for bit in (0, 1, 2, 3, 4, 5, 12, 35))
_TRIANGLES = 3
_MAX_SHORT_INDICES = 1 << 16
_GLTF_NEAREST, _GLTF_CLAMP = 9728, 33071
_NEAREST_WITH_MIPMAPS, _LINEAR_WITH_MIPMAPS = 2, 3
_TRANSPARENCY = {"OPAQUE": 0, "MASK": 2, "BLEND": 4}
_CULL_BACK, _CULL_NONE = 0, 2
_GREEN, _BLUE = 1, 2
_SUFFIXES = {"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp"}


class Resources:
    def __init__(self, source: Glb, document: Document, folder: Path, stems: dict[int, str] | None = None) -> None:
        """Images are written to `folder`, which is beside the document. `stems` are the names given to them so far."""
        self._source, self._document, self._folder = source, document, folder
        self._meshes = {node["name"]: node.get("mesh") for node in source.tree["nodes"]}
        self._materials: dict[tuple[int, bool], Code] = {}
        self._images: dict[int, Code] = {}
        self._stems = {} if stems is None else stems

    @classmethod
    def of(cls, export: Export, surfaces: Mapping[str, Surface], document: Document, folder: Path) -> "Resources":
        """For these meshes, by name."""
        folder.mkdir()
        model = folder / "pieces.glb"
        export.save_model([Node(*each) for each in surfaces.items()], model, is_part=True)
        resources = cls(Glb(model), document, folder)
        model.unlink()
        return resources

    def into(self, document: Document) -> "Resources":
        """The same meshes and image files for another document."""
        return Resources(self._source, document, self._folder, self._stems)

    def mesh(self, node: str) -> Code:
        number = self._meshes[node]
        primitives = [] if number is None else self._source.tree["meshes"][number]["primitives"]
        return self._document.internal("ArrayMesh", {"_surfaces": list(map(self._surface, primitives))})

    def _surface(self, primitive: dict[str, Any]) -> dict[str, Any]:
        arrays = {name: self._source.array(number) for name, number in primitive["attributes"].items()}
        points, normals = arrays["POSITION"], arrays["NORMAL"]
        tangents = arrays["TANGENT"] if "TANGENT" in arrays else _any_tangents(normals)
        further = {_COLOR: to_bytes(255 * _with_alpha(arrays["COLOR_0"]))} if "COLOR_0" in arrays else {}
        further |= {bit: arrays[name] for bit, name in ((_UV, "TEXCOORD_0"), (_UV2, "TEXCOORD_1")) if name in arrays}
        clockwise = self._source.array(primitive["indices"]).reshape(-1, 3)[:, ::-1]
        surface = {
            "format": _VERSION_2 | _VERTEX | _NORMAL | _TANGENT | _INDEX | sum(further),
            "primitive": _TRIANGLES,
            "aabb": call("AABB", points.min(0), np.ptp(points, axis=0)),
            "vertex_count": len(points),
            "vertex_data": _packed(points.tobytes() + _frames(normals, tangents).tobytes()),
            "index_count": clockwise.size,
            "index_data": _packed(clockwise.astype("<u2" if len(points) <= _MAX_SHORT_INDICES else "<u4").tobytes()),
        }
        if further:
            surface["attribute_data"] = _packed(np.hstack([each.view(np.uint8) for each in further.values()]).tobytes())
        if "material" in primitive:
            surface["material"] = self._material(primitive["material"], _COLOR in further)
        return surface

    def _material(self, number: int, has_colors: bool) -> Code:
        if (number, has_colors) not in self._materials:
            material = self._source.tree["materials"][number]
            properties = _plain_values(material) | self._maps(material) | {"vertex_color_use_as_albedo": has_colors}
            self._materials[number, has_colors] = self._document.internal("StandardMaterial3D", properties)
        return self._materials[number, has_colors]

    def _maps(self, material: dict[str, Any]) -> dict[str, Any]:
        pbr = material.get("pbrMetallicRoughness", {})
        maps: dict[str, Any] = {}
        if base := pbr.get("baseColorTexture"):
            maps |= {"albedo_texture": self._image(base)} | self._sampling(base)
        if both := pbr.get("metallicRoughnessTexture"):
            maps |= {"metallic_texture": self._image(both), "metallic_texture_channel": _BLUE}
            maps |= {"roughness_texture": self._image(both), "roughness_texture_channel": _GREEN}
        if bump := material.get("normalTexture"):
            maps |= {"normal_enabled": True, "normal_texture": self._image(bump), "normal_scale": bump.get("scale", 1)}
        if shade := material.get("occlusionTexture"):
            maps |= {"ao_enabled": True, "ao_texture": self._image(shade)}
        if glow := material.get("emissiveTexture"):  # Godot adds the colour to the image
            maps |= {"emission_enabled": True, "emission": color((0, 0, 0)), "emission_texture": self._image(glow)}
        return maps

    def _sampling(self, use: dict[str, Any]) -> dict[str, Any]:
        texture = self._source.tree["textures"][use["index"]]
        sampler = self._source.tree["samplers"][texture["sampler"]]
        is_crisp = sampler.get("magFilter") == _GLTF_NEAREST
        mapping = use.get("extensions", {}).get("KHR_texture_transform", {})
        return {
            "texture_filter": _NEAREST_WITH_MIPMAPS if is_crisp else _LINEAR_WITH_MIPMAPS,
            "texture_repeat": sampler.get("wrapS") != _GLTF_CLAMP,
            "uv1_scale": call("Vector3", mapping.get("scale", (1, 1)), 1),
            "uv1_offset": call("Vector3", mapping.get("offset", (0, 0)), 0),
        }

    def _image(self, use: dict[str, Any]) -> Code:
        texture = self._source.tree["textures"][use["index"]]
        number = texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]
        if number not in self._images:
            image = self._source.tree["images"][number]
            stem = self._stems.setdefault(number, unused(file_name(image["name"]).lower(), self._stems.values()))
            path = self._folder / (stem + _SUFFIXES[image["mimeType"]])
            path.write_bytes(self._source.view(image["bufferView"]))
            self._images[number] = self._document.external("Texture2D", f"{self._folder.name}/{path.name}")
        return self._images[number]


def _plain_values(material: dict[str, Any]) -> dict[str, Any]:
    pbr = material.get("pbrMetallicRoughness", {})
    values = {
        "resource_name": material["name"],
        "albedo_color": color(pbr.get("baseColorFactor", (1, 1, 1))),
        "metallic": pbr.get("metallicFactor", 1),
        "roughness": pbr.get("roughnessFactor", 1),
        "cull_mode": _CULL_NONE if material.get("doubleSided") else _CULL_BACK,
        "transparency": _TRANSPARENCY[material.get("alphaMode", "OPAQUE")],
        "alpha_scissor_threshold": material.get("alphaCutoff", 0.5),
    }
    extensions = material.get("extensions", {})
    if "KHR_materials_unlit" in extensions:
        values["shading_mode"] = 0
    if "emissiveFactor" in material:
        strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        values |= {"emission_enabled": True, "emission": color(material["emissiveFactor"])}
        values["emission_energy_multiplier"] = strength
    return values


def _packed(data: bytes) -> Code:
    return Code(f'PackedByteArray("{base64.b64encode(data).decode()}")')


def _with_alpha(colors: np.ndarray) -> np.ndarray:
    return np.hstack([colors, np.ones((len(colors), 1))])[:, :4]


def _any_tangents(normals: np.ndarray) -> np.ndarray:
    """Godot stores one with every normal, though only a normal map reads it."""
    across = np.cross(normals, np.eye(3)[np.abs(normals).argmin(1)])
    return np.hstack([across, np.ones((len(normals), 1))])


def _octahedral(vectors: np.ndarray) -> np.ndarray:
    """Directions as two numbers from 0 to 1."""
    unit = vectors / np.maximum(np.abs(vectors).sum(1, keepdims=True), 1e-12)
    folded = (1 - np.abs(unit[:, 1::-1])) * np.where(unit[:, :2] >= 0, 1, -1)
    return np.where(unit[:, 2:] >= 0, unit[:, :2], folded) / 2 + 0.5


def _frames(normals: np.ndarray, tangents: np.ndarray) -> np.ndarray:
    """A normal and a tangent in eight bytes. The half that its second number is in gives the tangent's hand."""
    along = _octahedral(tangents[:, :3])
    upper = np.maximum(along[:, 1], 1 / 32767) / 2 + 0.5
    along[:, 1] = np.where(tangents[:, 3] >= 0, upper, 1 - upper)
    return np.rint(np.hstack([_octahedral(normals), along]) * 65535).astype("<u2")
