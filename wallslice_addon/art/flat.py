"""The textures of plain kits: pictures of the modelled art, so that a style is defined once."""

import numpy as np

from ..core.color import Image, rgb, to_bytes
from ..geometry.raster import foremost
from ..geometry.surface import Surface
from ..geometry.weld import Triangles
from ..styles import patterns
from ..styles.materials import FRONT, Texture
from ..styles.ramps import toned
from . import catalogue
from .design import FIRST
from .sketch import MATERIALS, TONE
from .tiles import STANDING

_SIZE = 256  # texels along a tile
_MAX_HEIGHT = 1024
_RELIEF_LIGHT = 0.22  # how much a face that looks straight up is lightened


def pixels(texture: Texture) -> Image:
    if not texture.shaping:
        return patterns.texture(texture.pattern, texture.face, texture.color)
    colors = np.array([rgb(color) for color in texture.colors])
    backing = colors[MATERIALS.index("top")] * catalogue.wall_design(texture.pattern).mass_shade
    if texture.face == FRONT:
        panel, rise = catalogue.panel(texture.pattern, texture.shaping, FIRST), texture.shaping.rise
        relief = panel.transformed(STANDING.T @ np.diag([1, 1 / rise, 1])).moved((0, -0.5, 0))
        return _picture(relief, int(np.clip(_SIZE * rise, 16, _MAX_HEIGHT)), colors, backing, _RELIEF_LIGHT)
    if texture.face == "floor":
        return _picture(catalogue.floor(texture.pattern, texture.shaping, FIRST), _SIZE, colors, backing, 0)
    top = _picture(catalogue.cap(texture.pattern, texture.shaping, FIRST) or Surface.of([]), _SIZE, colors, backing, 0)
    return np.ascontiguousarray(np.max([np.rot90(top, turns) for turns in range(4)], 0))  # pieces turn


def _picture(relief: Surface, height: int, colors: np.ndarray, backing: np.ndarray, light: float) -> Image:
    """Of a tile that spans ±½, from above."""
    triangles = Triangles.of(relief)
    triangles = triangles.take(triangles.crosses()[:, 2] > 1e-12)
    picture = np.tile(backing, (height, _SIZE, 1))
    if len(triangles.points):
        faces, weights = foremost((triangles.points * (1, -1, 1) + (0.5, 0.5, 0)) * (_SIZE, height, 1), _SIZE, height)
        normals = triangles.crosses() / np.linalg.norm(triangles.crosses(), axis=1, keepdims=True)
        warmth, shade = np.einsum("yxc,yxct->tyx", weights, triangles.attributes[TONE][faces])
        lit = (shade + 1) * (1 + light * normals[faces, 1])
        picture = np.where(faces[..., None] < 0, picture, toned(colors[triangles.materials[faces]], warmth, lit))
    return to_bytes(np.dstack([picture, np.full((height, _SIZE), 255)]))
