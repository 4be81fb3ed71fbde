"""Pixels in and out of Blender's images."""

import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..core import png
from ..core.color import Image, from_linear
from ..core.errors import InputError
from ..core.files import read_bytes
from .scratch import free_name

_MADE = "wallslice_made"


def pixels(image: Any) -> Image:
    width, height = image.size
    floats = np.empty(width * height * image.channels, np.float32)
    image.pixels.foreach_get(floats)
    floats = floats.reshape(height, width, -1)[::-1]
    if image.is_float and not image.colorspace_settings.is_data:
        floats[..., :3] = from_linear(floats[..., :3]) / 255
    floats *= 255  # in place: a large render has gigabytes of these
    floats += 0.5
    return np.clip(floats, 0, 255, out=floats).astype(np.uint8, order="C")


def packed(name: str, data: bytes, suffix: str = ".png") -> Any:
    """An image that lives inside the .blend, from the bytes of an image file."""
    image: Any = bpy.data.images.new(free_name(bpy.data.images, name), 1, 1)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    image.filepath_raw = f"//textures/{bpy.path.clean_name(image.name)}{suffix}"
    image[_MADE] = digest(image)
    return image


def packed_pixels(name: str, array: Image) -> Any:
    return packed(name, png.encode(array))


def packed_file(name: str, path: Path) -> Any:
    image = packed(name, read_bytes(path), path.suffix)
    if not image.size[0]:
        bpy.data.images.remove(image)
        raise InputError(path, "is not an image that Blender can read")
    return image


def digest(image: Any) -> str:
    """Changes when the image is painted on, replaced or packed again."""
    if image.is_dirty:
        return f"{zlib.crc32(pixels(image).data):08x}"
    return f"{zlib.crc32(image.packed_file.data):08x}" if image.packed_file else image.filepath


def is_ours(image: Any) -> bool:
    return bool(image and not image.is_dirty and image.get(_MADE) == digest(image))


def read_image(path: Path) -> Image:
    """The bytes in the file, with no colour management."""
    image = packed_file("WallSlice", path)
    try:
        png.refuse_huge(image.size[0], image.size[1], f"{path} is too large to read")
        image.colorspace_settings.is_data = True
        image.alpha_mode = "CHANNEL_PACKED"
        return pixels(image)
    finally:
        bpy.data.images.remove(image)
