"""Fills a kit's pieces with walls that are bent from its panel."""

from functools import cached_property

import numpy as np
from bpy.types import Material, Object

from ..geometry.panels import Bender
from ..styles.style import Profile
from ..tiling.shapes import Shape
from . import fingerprints, meshes
from .access import mesh_in
from .ownership import Holding


class PanelShaper:
    """Reads the panel only if a piece needs it."""

    def __init__(self, panel: Object, to_tiles: np.ndarray, profile: Profile, core: Material) -> None:
        self._panel, self._to_tiles, self._profile, self._core = panel, to_tiles, profile, core

    @cached_property
    def _bender(self) -> tuple[Bender, list[Material | None]]:
        surface, shown = meshes.seen_surface(self._panel)
        return Bender(surface.transformed(self._to_tiles), self._profile, len(shown)), [*shown, self._core]

    def shape(self, holding: Holding, shape: Shape) -> None:
        (bender, materials), mesh = self._bender, mesh_in(holding.block)
        if list(mesh.materials) == holding.materials:  # otherwise they are the artist's choice
            holding.materials = materials
            meshes.set_materials(mesh, materials)
        meshes.fill(mesh, bender.wall(shape).scaled(self._profile.size))
        holding.mesh = fingerprints.of_mesh(mesh)
