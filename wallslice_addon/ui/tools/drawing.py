"""Lines, panes and text over the viewport."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

HIGHLIGHT = (1.0, 0.72, 0.15, 1.0)
FONT = 0  # Blender's own
_LINE_WIDTH = 3.0  # pixels
_PANE_ALPHA = 0.07
_TWO_TRIANGLES = [0, 1, 2, 0, 2, 3]
_OUTLINE = 6  # as the blur of a shadow, it asks for an outline
_gpu: Any = gpu  # its stubs leave out what functions return


class DrawHandlers:
    """The functions that draw over every viewport, in the scene's space and in pixels."""

    def __init__(self) -> None:
        self._handlers: list[object] = []

    def add_in_scene(self, draw: Callable[[], None]) -> None:
        self._handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_VIEW"))

    def add_in_pixels(self, draw: Callable[[], None]) -> None:
        self._handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_PIXEL"))

    def remove_all(self) -> None:
        while self._handlers:
            bpy.types.SpaceView3D.draw_handler_remove(self._handlers.pop(), "WINDOW")


def draw_lines(points: Any, color: tuple[float, ...], matrix: Matrix | None = None) -> None:
    """`points` are the two ends of each line."""
    uniforms = {"viewportSize": _gpu.state.viewport_get()[2:], "lineWidth": _LINE_WIDTH, "color": color}
    _draw("POLYLINE_UNIFORM_COLOR", "LINES", points, uniforms, matrix or Matrix())


def draw_pane(corners: np.ndarray, color: tuple[float, ...], matrix: Matrix) -> None:
    """A faint quadrilateral."""
    _draw("UNIFORM_COLOR", "TRIS", corners[_TWO_TRIANGLES], {"color": (*color[:3], _PANE_ALPHA)}, matrix)


def _draw(shader_name: str, primitive: str, points: Any, uniforms: dict[str, Any], matrix: Matrix) -> None:
    shader = _gpu.shader.from_builtin(shader_name)
    batch = batch_for_shader(shader, primitive, {"pos": np.ascontiguousarray(points, np.float32)})
    gpu.state.blend_set("ALPHA")
    with _gpu.matrix.push_pop():
        gpu.matrix.multiply_matrix(matrix)
        shader.bind()
        for name, value in uniforms.items():
            shader.uniform_float(name, value)
        batch.draw(shader)
    gpu.state.blend_set("NONE")


@contextmanager
def outlined_text(size: float) -> Iterator[None]:
    """White in black, which can be read on any floor."""
    blf.size(FONT, size)
    blf.color(FONT, 1, 1, 1, 1)
    blf.enable(FONT, blf.SHADOW)
    blf.shadow(FONT, _OUTLINE, 0, 0, 0, 1)
    try:
        yield
    finally:
        blf.disable(FONT, blf.SHADOW)


def draw_text(text: str, left: float, bottom: float) -> None:
    blf.position(FONT, left, bottom, 0)
    blf.draw(FONT, text)
