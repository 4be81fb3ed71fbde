"""A private scene to render in, with the camera and lights of the sprite layouts."""

import math
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Camera, Object, Scene, SunLight
from mathutils import Vector

from ..core.color import Image
from ..core.errors import WallSliceError
from ..core.files import not_recording
from ..sprites.projection import NUDGE, Projection
from ..sprites.shading import AMBIENT, TO_SUN
from . import compat
from .images import read_render
from .materials import set_value
from .node_graphs import add_node
from .rendering.matte import Matte, Unlit
from .scratch import new_object

_PLAIN_VIEW: Any = "Standard"
_TO_SUN = Vector(TO_SUN)
_MIN_RESOLUTION = 4


def new_studio(renderer: str, samples: int) -> Scene:
    """Factory settings, less all that would change a colour: view transform, dither and compositor."""
    scene = bpy.data.scenes.new("WallSlice")
    render: Any = scene.render  # its stubs know only one engine
    render.engine = compat.ENGINES[renderer]
    render.film_transparent, render.dither_intensity = True, 0
    render.use_compositing = render.use_sequencer = False
    render.resolution_percentage = 100
    with suppress(TypeError):  # another OpenColorIO configuration may not have it
        scene.view_settings.view_transform = _PLAIN_VIEW
    scene.view_settings.exposure = 1.2 if renderer == "workbench" else 0  # its studio light is dim
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    scene.cycles.use_denoising = False
    scene.display.shading.color_type = "TEXTURE"
    scene.camera = new_object("Camera", bpy.data.cameras.new("Camera"), scene.collection)
    return scene


def camera_of(scene: Scene) -> tuple[Object, Camera]:
    assert scene.camera
    return scene.camera, cast(Camera, scene.camera.data)


def light(scene: Scene, sky: tuple[float, ...], to_sun: Vector, strength: float) -> SunLight:
    scene.world = bpy.data.worlds.new("Sky")
    background = next(node for node in compat.node_tree(scene.world).nodes if node.type == "BACKGROUND")
    set_value(background.inputs["Color"], (*sky, 1))
    scene.world.cycles.sampling_method = "NONE"
    sun = cast(SunLight, bpy.data.lights.new("Sun", "SUN"))
    new_object("Sun", sun, scene.collection).rotation_euler = to_sun.to_track_quat("Z", "Y").to_euler()
    sun.energy = strength
    return sun


def soften(scene: Scene) -> None:
    """For a picture to look at, rather than one to cut sprites from."""
    scene.cycles.max_bounces, scene.cycles.filter_width = 2, 1.2
    if compat.can_denoise():
        scene.cycles.use_denoising, scene.cycles.denoising_prefilter = True, "FAST"


def light_flat(scene: Scene, is_unlit: bool = False) -> None:
    """Light that depends on nothing but a face's direction, and shows a top in exactly its own colour.

    Call it last: it stops the scene's objects from shading each other, and makes their materials matte.
    """
    if scene.render.engine == compat.ENGINES["cycles"]:
        (Unlit() if is_unlit else Matte(_flat_light_at)).apply(scene)
    ambient = 1 if is_unlit else AMBIENT
    sun = light(scene, (ambient,) * 3, _TO_SUN, (1 - ambient) * math.pi / _TO_SUN.z)
    sun.angle, sun.use_shadow = 0, False
    cycles = scene.cycles
    cycles.max_bounces, cycles.use_adaptive_sampling, cycles.use_light_tree = 0, False, False
    cycles.light_sampling_threshold = 0  # or dim light is dropped at random
    cycles.pixel_filter_type, cycles.filter_width = "GAUSSIAN", 0.01
    scene.render.filter_size = 0
    scene.display.render_aa = "OFF"
    scene.display.shading.show_specular_highlight = False
    if is_unlit:
        scene.display.shading.light, scene.view_settings.exposure = "FLAT", 0
    for each in scene.objects:
        if each.type == "MESH" or each.is_instancer:
            each.visible_shadow = each.visible_diffuse = each.visible_glossy = False


def _flat_light_at(normal: Any) -> Any:
    """The light of `light_flat`, as nodes."""
    facing = add_node(normal, "ShaderNodeVectorMath", normal, _TO_SUN, operation="DOT_PRODUCT")
    lit = add_node(normal, "ShaderNodeMath", facing, 0, operation="MAXIMUM")
    return add_node(normal, "ShaderNodeMath", lit, (1 - AMBIENT) / _TO_SUN.z, AMBIENT, operation="MULTIPLY_ADD")


def aim_flat(
    scene: Scene,
    size: tuple[int, int],
    corner: tuple[float, float],
    per_unit: float,
    projection: Projection,
    tallest: float,
) -> None:
    """`corner` is the spot at the top left, as the projection sees it, and `per_unit` its scale in pixels.

    The camera tilts, and pixels that are not square undo the foreshortening.
    """
    width, height = (max(side, _MIN_RESOLUTION) for side in size)
    tilt, (across, up), render, (camera, lens) = projection.tilt, projection.scales, scene.render, camera_of(scene)
    render.resolution_x, render.resolution_y = width, height
    aspect = up / across / math.cos(tilt)
    render.pixel_aspect_x, render.pixel_aspect_y = max(aspect, 1), max(1 / aspect, 1)
    distance = height / per_unit / up / 2 * math.sin(tilt) + 2 * tallest / math.cos(tilt)
    middle = projection.on_ground(corner + (np.array([width, height]) / 2 + NUDGE) / per_unit)
    camera.location = Vector((*middle, 0)) + distance * Vector(projection.to_camera.tolist()).normalized()
    camera.rotation_euler = (tilt, 0, projection.turn)
    lens.type, lens.sensor_fit, lens.ortho_scale = ("ORTHO", "HORIZONTAL", width / per_unit / across)
    lens.clip_start, lens.clip_end = tallest / 100, 2 * distance + tallest


def render_pixels(scene: Scene, is_color: bool = True) -> Image:
    """By way of a file, because the pixels of Render Result cannot be read.

    Colours are sRGB. Blender's plain view gives that quickest; without it we convert the scene's own values.
    """
    is_viewed = (
        is_color
        and scene.view_settings.view_transform == _PLAIN_VIEW
        and scene.display_settings.display_device == "sRGB"
    )
    settings = scene.render.image_settings
    settings.file_format, settings.color_mode = "TARGA_RAW" if is_viewed else "OPEN_EXR", "RGBA"
    if not is_viewed:
        settings.color_depth, settings.exr_codec = "32", "NONE"
    with tempfile.TemporaryDirectory() as folder, not_recording():
        path = Path(folder) / ("render.tga" if is_viewed else "render.exr")
        scene.render.filepath = str(path)
        try:
            bpy.ops.render.render(write_still=True, scene=scene.name)
        except RuntimeError as error:
            raise WallSliceError(f"Blender could not render into {path.parent.parent}: {str(error).strip()}") from None
        if path.stat().st_size < 4 * scene.render.resolution_x * scene.render.resolution_y:
            raise WallSliceError(f"{path.parent.parent}: has no room for the render; nothing was changed")
        return read_render(path, is_color)


def crisp(image: Image) -> Image:
    """Every pixel opaque or clear."""
    opaque = image[..., 3:] >= 128
    return np.where(opaque, image | np.array([0, 0, 0, 255], np.uint8), np.uint8(0))
