"""Pixels in and out of Blender's images."""

from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import ColorManagedInputColorspaceSettings

from ..core import png
from ..core.color import Image
from ..core.errors import InputError, WallSliceError
from ..core.files import read_bytes
from .colors import srgb
from .scratch import busy, free_name


def color_space(image: bpy.types.Image) -> ColorManagedInputColorspaceSettings:
    return cast(ColorManagedInputColorspaceSettings, image.colorspace_settings)


def pixels(image: bpy.types.Image) -> Image:
    return _as_bytes(floats_of(image), is_linear=image.is_float and not color_space(image).is_data)


def floats_of(image: bpy.types.Image) -> np.ndarray:
    width, height = image.size
    floats = np.empty(width * height * image.channels, np.float32)
    cast(Any, image.pixels).foreach_get(floats)
    return floats.reshape(height, width, -1)[::-1]


def _as_bytes(floats: np.ndarray, is_linear: bool) -> Image:
    if is_linear:
        floats[..., :3] = srgb(floats[..., :3]) / 255
    floats *= 255  # in place: a large render has gigabytes of these
    floats += 0.5
    return np.clip(floats, 0, 255, out=floats).astype(np.uint8, order="C")


def packed(name: str, data: bytes, suffix: str = ".png", like: bpy.types.Image | None = None) -> bpy.types.Image:
    """An image that lives inside the .blend, from the bytes of an image file.

    `like` is one that was just made so. Copying it is quicker, since setting a source visits every material.
    """
    name = free_name(bpy.data.images, name)
    image = like.copy() if like else bpy.data.images.new(name, 1, 1)
    image.name, image.filepath_raw = name, ""  # or a copy would unpack to the file of its original
    image.pack(data=cast(str, data), data_len=len(data))
    if not like:
        image.source = "FILE"
    image.filepath_raw = f"//textures/{bpy.path.clean_name(image.name)}{suffix}"
    return image


def packed_pixels(name: str, array: Image, like: bpy.types.Image | None = None) -> bpy.types.Image:
    return packed(name, png.encode(array), like=like)


def packed_file(name: str, path: Path) -> bpy.types.Image:
    image = packed(name, read_bytes(path), path.suffix)
    if not image.size[0]:
        bpy.data.images.remove(image)
        raise InputError(path, "is not an image that Blender can read")
    return image


def read_image(path: Path) -> Image:
    """The bytes in the file, with no colour management."""
    image = packed_file("WallSlice", path)
    try:
        png.refuse_huge(image.size[0], image.size[1], f"{path} is too large to read")
        return _stored_pixels(image)
    finally:
        bpy.data.images.remove(image)


def decode_png(data: bytes) -> Image:
    """The same for the bytes of a file whose size has been checked."""
    with busy():
        image = packed("WallSlice", data)
        try:
            return _stored_pixels(image)
        finally:
            bpy.data.images.remove(image)


def _stored_pixels(image: bpy.types.Image) -> Image:
    color_space(image).is_data = True
    image.alpha_mode = "CHANNEL_PACKED"
    if not image.size[0]:
        raise WallSliceError("is not an image that Blender can read")
    return pixels(image)


def read_render(path: Path, is_color: bool) -> Image:
    """From a file of any size. The values in OpenEXR are the scene's own, times their alpha."""
    image = bpy.data.images.load(str(path))
    try:
        color_space(image).is_data = True
        image.alpha_mode = "CHANNEL_PACKED"
        floats = floats_of(image)
    finally:
        bpy.data.images.remove(image)
    is_raw = path.suffix == ".exr"
    if is_raw:
        floats[..., :3] /= np.maximum(floats[..., 3:], 1e-6)
    return _as_bytes(floats, is_linear=is_color and is_raw)
