"""The three ways in which a kit's piece gets its mesh: generated, carved from a block, or bent from a panel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from bpy.types import Material, Object

from ..geometry.panels import Bender
from ..kits.slot import Slot
from ..styles.style import Profile
from ..tiling.shapes import piece_set
from . import fingerprints, meshes
from .access import mesh_in
from .carving import carve
from .ownership import Holding


@dataclass(frozen=True)
class Generator:
    profile: Profile  # that the pieces are made for

    def shape(self, holding: Holding, slot: Slot) -> None:
        surface = slot.editable(self.profile).scaled(self.profile.size)
        meshes.fill(mesh_in(holding.block), surface)
        holding.mesh = fingerprints.of_surface(surface)


@dataclass(frozen=True)
class Carver:
    profile: Profile
    block: Object

    def shape(self, holding: Holding, slot: Slot) -> None:
        target = mesh_in(holding.block)
        carve(mesh_in(self.block), target, dict(piece_set("sliced").pieces)[slot.name], self.profile)
        _finish(holding, meshes.shown_materials(self.block))


@dataclass(frozen=True)
class PanelShaper:
    profile: Profile
    panel: Object
    panel_size: tuple[float, float]  # its length and height
    core: Material

    @cached_property
    def _bender(self) -> tuple[Bender, list[Material | None]]:
        """Made only if a piece needs it."""
        (surface, shown), (length, height) = meshes.seen_surface(self.panel), self.panel_size
        in_tiles = surface.transformed(np.diag([1 / length, 1 / length, self.profile.rise / height]))
        return Bender(in_tiles, self.profile, len(shown)), [*shown, self.core]

    def shape(self, holding: Holding, slot: Slot) -> None:
        bender, materials = self._bender
        wall = bender.wall(dict(piece_set("panelled").pieces)[slot.name])
        meshes.fill(mesh_in(holding.block), wall.scaled(self.profile.size))
        _finish(holding, materials)


Shaper = Generator | Carver | PanelShaper


def _finish(holding: Holding, materials: list[Material | None]) -> None:
    mesh = mesh_in(holding.block)
    holding.mesh = fingerprints.of_mesh(mesh)
    if list(mesh.materials) == holding.materials:  # otherwise they are the artist's choice
        holding.materials = materials
        meshes.set_materials(mesh, materials)
