"""Copies of materials and images for one exported file."""

import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Self

import bpy
from bpy.types import ID, Image, Material, NodeTree, ShaderNodeGroup, ShaderNodeTexImage

from ...core import png
from ...core.files import file_name
from .. import fingerprints, images
from ..access import custom
from ..colors import rec709_color, to_rec709
from ..compat import drop_mirrored_properties
from ..levels.shown import Portrait
from ..materials import has_normal_map, nodes_of, note_images, set_value, value_of
from ..node_graphs import add_node, feed, output_of, reroute, source
from ..shaders import PRINCIPLED, keep_one_output
from .export_names import Names

_MERGED = ("Roughness", "Metallic")


class TextureFiles(NamedTuple):
    """Where the images go."""

    folder: Path
    prefix: str = ""
    crisp: str = ""  # a folder within it for those that are not smoothed

    @classmethod
    def beside(cls, model: Path) -> Self:
        """`a b.obj`, `a_b.obj` and `a_b.gltf` have one folder, so the prefix tells their files apart."""
        stem, prefix = file_name(model.stem).replace(" ", "_"), f"{model.suffix[1:].lower()}_"
        if stem != model.stem:
            prefix += f"{zlib.crc32(model.stem.encode(errors='replace')):08x}_"
        return cls(model.with_name(f"{stem}_textures"), prefix)

    def path(self, name: str, is_crisp: bool) -> Path:
        return self.folder / (self.crisp if is_crisp else "") / f"{self.prefix}{name}.png"


def drop_our_properties(copy: ID) -> None:
    for name in [name for name in custom(copy).keys() if name.startswith(fingerprints.OUR_PROPERTIES)]:  # noqa: SIM118
        del custom(copy)[name]
    drop_mirrored_properties(copy)


class Materials:
    def __init__(self, portrait: Portrait, files: TextureFiles | None) -> None:
        """Without `files`, the exporter takes the images from memory."""
        self._names, self._files = Names(portrait), files
        self._copies: dict[Material, Material] = {}
        self._images: dict[tuple[Image, Path | None], Image] = {}
        self.need_tangents = False
        self.need_merging = False  # glTF has roughness and metal in two channels of one image

    def copy_of(self, material: Material | None) -> Material | None:
        if not material:
            return None
        if material not in self._copies:
            self.need_tangents |= has_normal_map(material)
            shaders = (node for node in nodes_of(material) if node.type == PRINCIPLED)
            self.need_merging |= any(node.inputs[name].is_linked for node in shaders for name in _MERGED)
            copy = self._copies[material] = material.copy()
            drop_our_properties(copy)
            note_images(copy.node_tree)
            _straighten(copy)
            self._replace_images(copy.node_tree)
            _use_srgb_primaries(copy)
        return self._copies[material]

    def named(self) -> Iterator[tuple[ID, str]]:
        """Each copy, with the name that it should have."""
        yield from ((copy, self._names.of(material)) for material, copy in self._copies.items())
        yield from ((copy, self._names.of(image)) for (image, _), copy in self._images.items() if copy != image)

    def written(self) -> list[Path]:
        return [path for _, path in self._images if path]

    def _replace_images(self, tree: NodeTree | None) -> None:
        for node in tree.nodes if tree else ():
            if isinstance(node, ShaderNodeGroup) and node.node_tree:
                node.node_tree = node.node_tree.copy()
                self._replace_images(node.node_tree)
            elif isinstance(node, ShaderNodeTexImage) and node.image:
                image = self._image(node.image, node.interpolation == "Closest")
                if image != node.image:  # each change to a node updates the whole tree
                    node.image = image

    def _image(self, image: Image, is_crisp: bool) -> Image | None:
        name = self._names.of(image)
        path = self._files.path(name, is_crisp) if self._files else None
        if path and not image.size[0]:  # its file is missing, and the exporter would write where it used to be
            return None
        if (image, path) not in self._images:
            self._images[image, path] = _as_file(image, path) if path else _in_memory(image, name)
        return self._images[image, path]


def _straighten(copy: Material) -> None:
    """Most exporters follow only direct links, from whichever output they find first."""
    if not output_of(copy):
        return
    keep_one_output(copy)
    node: Any
    for node in nodes_of(copy):
        if node.type == "UVMAP" and not node.uv_map:  # USD would look for UVs with no name
            reroute(node.outputs[0], add_node(node, "ShaderNodeTexCoord").node.outputs["UV"])
        elif node.type == "REROUTE" or node.mute:
            for reader in [link.to_socket for each in node.outputs for link in each.links or ()]:
                found = source(reader)
                if found.socket.is_output and not found.groups:
                    feed(reader, found.socket)


def _use_srgb_primaries(copy: Material) -> None:
    """Every format means those, and the exporters write the scene's numbers as they are."""
    if to_rec709() is None:
        return
    copy.diffuse_color = rec709_color(copy.diffuse_color)
    for node in nodes_of(copy):
        for socket in node.outputs if node.type == "RGB" else node.inputs:
            if socket.type == "RGBA":
                set_value(socket, rec709_color(value_of(socket)))


def _as_file(image: Image, path: Path) -> Image:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png.encode(images.pixels(image)))
    copy = bpy.data.images.load(str(path))
    images.color_space(copy).is_data = images.color_space(image).is_data
    return copy


def _in_memory(image: Image, name: str) -> Image:
    """glTF names an image after its file, which for a packed one is a name that it once had."""
    if not image.packed_file or image.is_dirty:  # a copy would lack what has been painted on it
        return image
    # Windows reads "//textures/a.png" as a share with no file name, here as in the exporter, so there it is copied.
    if Path(image.filepath_raw).name == f"{name}.png":
        return image
    copy = image.copy()
    copy.filepath_raw = f"//{name}{PurePosixPath(image.filepath_raw).suffix}"
    return copy
