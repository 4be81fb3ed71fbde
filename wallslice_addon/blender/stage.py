"""A private scene to render in, with the camera and lights of the sprite layouts."""

import math
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..core.color import Image
from . import compat
from .images import read_image
from .scratch import new_object

_AMBIENT = 0.42
_TO_SUN = Vector((-0.45, -0.45, 0.77)).normalized()
# In pixels. Without it, diagonal edges and texel borders would run through the very middle of pixels.
_NUDGE = (0.031, 0.073)
_MIN_RESOLUTION = 4


def new_stage(renderer: str, samples: int) -> Any:
    """Factory settings, less all that would change a colour: view transform, dither and compositor."""
    scene: Any = bpy.data.scenes.new("WallSlice")
    render = scene.render
    render.engine = compat.ENGINES[renderer]
    render.film_transparent, render.dither_intensity = True, 0
    render.use_compositing = render.use_sequencer = False
    render.resolution_percentage = 100
    scene.view_settings.view_transform = "Standard"
    scene.view_settings.exposure = 1.2 if renderer == "workbench" else 0  # its studio light is dim
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    scene.cycles.use_denoising = False
    scene.display.shading.color_type = "TEXTURE"
    scene.camera = new_object("Camera", bpy.data.cameras.new("Camera"), scene.collection)
    return scene


def light(scene: Any, sky: tuple[float, ...], to_sun: Vector, strength: float) -> Any:
    scene.world = bpy.data.worlds.new("Sky")
    background = next(node for node in compat.node_tree(scene.world).nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (*sky, 1)
    scene.world.cycles.sampling_method = "NONE"
    sun = new_object("Sun", bpy.data.lights.new("Sun", "SUN"), scene.collection)
    sun.rotation_euler = to_sun.to_track_quat("Z", "Y").to_euler()
    sun.data.energy = strength
    return sun.data


def light_flat(scene: Any) -> None:
    """Light that depends on nothing but a face's direction, and shows a top in exactly its own colour.

    Call it last: it stops the scene's objects from shading each other.
    """
    sun = light(scene, (_AMBIENT,) * 3, _TO_SUN, (1 - _AMBIENT) * math.pi / _TO_SUN.z)
    sun.angle, sun.use_shadow = 0, False
    cycles = scene.cycles
    cycles.max_bounces, cycles.use_adaptive_sampling, cycles.use_light_tree = 0, False, False
    cycles.light_sampling_threshold = 0  # or dim light is dropped at random
    cycles.pixel_filter_type, cycles.filter_width = "GAUSSIAN", 0.01
    scene.render.filter_size = 0
    scene.display.render_aa = "OFF"
    scene.display.shading.show_specular_highlight = False
    for each in scene.objects:
        if each.type == "MESH":
            each.visible_shadow = each.visible_diffuse = each.visible_glossy = False


def aim_flat(scene: Any, size: tuple[int, int], top: float, per_metre: float, lift: float, tallest: float) -> None:
    """Shows the ground at true scale from x = 0 and y = `top`, with heights raised by `lift`.

    The camera tilts, and wide pixels undo the foreshortening.
    """
    width, height = (max(side, _MIN_RESOLUTION) for side in size)
    tilt, render, camera = math.atan(lift), scene.render, scene.camera
    render.resolution_x, render.resolution_y = width, height
    render.pixel_aspect_x = 1 / math.cos(tilt)
    distance = height / per_metre / 2 * math.sin(tilt) + 2 * tallest / math.cos(tilt)
    middle = Vector(((width / 2 + _NUDGE[0]) / per_metre, top - (height / 2 + _NUDGE[1]) / per_metre, 0))
    camera.location = middle + distance * Vector((0, -math.sin(tilt), math.cos(tilt)))
    camera.rotation_euler = (tilt, 0, 0)
    camera.data.type, camera.data.sensor_fit, camera.data.ortho_scale = ("ORTHO", "HORIZONTAL", width / per_metre)
    camera.data.clip_start, camera.data.clip_end = tallest / 100, 2 * distance + tallest


def render_pixels(scene: Any) -> Image:
    """By way of a file, because the pixels of Render Result cannot be read."""
    settings = scene.render.image_settings
    settings.file_format, settings.color_mode = "TARGA_RAW", "RGBA"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "render.tga"
        scene.render.filepath = str(path)
        bpy.ops.render.render(write_still=True, scene=scene.name)
        return read_image(path)


def crisp(image: Image) -> Image:
    """Every pixel opaque or clear."""
    opaque = image[..., 3:] >= 128
    return (image | np.array([0, 0, 0, 255], np.uint8)) * opaque
