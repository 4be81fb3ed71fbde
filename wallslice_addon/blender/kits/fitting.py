"""Turns an artist's objects into the meshes that a kit keeps of them: in its frame and at its scale."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...art.design import FLOOR_RELIEF
from ...core.errors import WallSliceError
from ...geometry.backing import backing
from ...geometry.blocks import tucked
from ...geometry.door_assets import two_sided
from ...geometry.floor_assets import floor_of, footprint_of
from ...geometry.nine_slice import Point2
from ...geometry.probing import bounds, spans
from ...geometry.surface import Surface
from ...geometry.wall_assets import Bearings, bearings_of, panel_of
from ...geometry.weld import Triangles, weld
from ...kits import packs
from ...kits.hints import Hints
from ...kits.modelled import renumbered
from ...maps.ids import words_of
from ...tiling.apertures import EAST, WEST
from ..names import DOORWAY, FLOOR, HINGE, HUNG_IN, LEAF, PANEL
from ..ownership import world_matrix
from .gathering import Art, family_of, gathered, shown_parts

SLOTS = {packs.WALL: PANEL, packs.BLOCK: "solid", packs.FLOOR: FLOOR, packs.DOORWAY: DOORWAY, packs.LEAF: LEAF}
_SOLE = -0.001  # just under the floor
_LEAF_WORDS, _FRAME_WORDS = {"door", "leaf", "gate"}, {"frame", "doorframe", "arch", "trim"}


class Fitted(NamedTuple):
    slot: str
    art: Art  # in tiles
    labels: dict[str, Any] = {}


class Original:
    """One piece of an artist's, which may be several objects. It lives for one action."""

    def __init__(self, name: str, objects: Sequence[Object], root: Object | None = None) -> None:
        """`root` is given if it stays in the file, where the kit can follow it."""
        self.name, self.root, self._parts = name, root, shown_parts(objects)

    @classmethod
    def in_scene(cls, root: Object) -> "Original":
        return cls(root.name, family_of(root), root)

    @cached_property
    def art(self) -> Art:
        return gathered(self._parts)

    @cached_property
    def leaves(self) -> list[list[Object]]:
        """If it is a doorway: the parts of each leaf that hangs in it."""
        found: list[list[Object]] = []
        for part in self._parts if len(self._parts) > 1 else ():
            words = set(words_of(part.name))
            if words & _LEAF_WORDS and not words & _FRAME_WORDS and not any(part in leaf for leaf in found):
                leaf = [each for each in family_of(part) if each in self._parts]
                if len(leaf) < len(self._parts) and _may_hang_in(gathered(leaf).surface, self.art.surface):
                    found.append(leaf)
        return found if sum(map(len, found)) < len(self._parts) else []

    @cached_property
    def frame(self) -> Art:
        """Without those leaves."""
        rest = [part for part in self._parts if not any(part in leaf for leaf in self.leaves)]
        return gathered(rest) if self.leaves else self.art

    def stance(self, role: str, front: Point2 | None = None, usual: Point2 | None = None) -> Bearings:
        surface = (self.frame if role == packs.DOORWAY else self.art).surface
        is_wall = role != packs.BLOCK
        packs.measured(self.name, surface, Hints(packs.WALL if is_wall else packs.BLOCK))  # it may be refused
        return bearings_of(surface, is_wall, front, usual)

    def as_floor(self, cell: float, filler: "Original | None" = None) -> Fitted:
        """`cell` is the width of one in its own units."""
        surface, materials = self.art
        if not len(surface.sizes) or footprint_of(surface).min() < 1e-6:
            raise WallSliceError(f"{self.name} covers no ground, so it cannot be a floor")
        if not filler:
            return Fitted(FLOOR, Art(floor_of(surface, cell, FLOOR_RELIEF), materials))
        more = [] if filler.art.materials == materials else filler.art.materials
        around = renumbered(filler.art.surface, len(materials) if more else 0)
        return Fitted(FLOOR, Art(floor_of(surface, cell, FLOOR_RELIEF, around), [*materials, *more]))

    def as_upright(self, role: str, stance: Bearings, rise: float) -> list[Fitted]:
        surface, materials = self.frame if role == packs.DOORWAY else self.art
        if role == packs.LEAF:
            return [self._loose_leaf(self._parts, stance)]
        surface = stance.in_tiles(surface, rise)
        if role == packs.WALL:
            return [Fitted(PANEL, Art(panel_of(surface), materials))]
        if role == packs.BLOCK:
            return [Fitted(SLOTS[role], Art(_welded(tucked(_with_sole(surface))), materials))]
        leaves = [self._own_leaf(parts, stance, rise) for parts in self.leaves]
        return [Fitted(DOORWAY, Art(_welded(two_sided(surface)), materials)), *leaves]

    def as_it_is(self, slot: str, size: float) -> Fitted:
        """For a piece that was modelled to fit, about its root. `size` is the width of a tile in its units."""
        surface, materials = gathered(self._parts, world_matrix(self.root) if self.root else None)
        return Fitted(slot, Art(_welded(surface.scaled(1 / size)), materials))

    def _own_leaf(self, parts: list[Object], doorway: Bearings, rise: float) -> Fitted:
        surface, materials = gathered(parts)
        own = bearings_of(surface, True, usual=doorway.front)
        if abs(np.dot(own.front, doorway.front)) < 0.99:  # it was modelled ajar
            return self._loose_leaf(parts, own)
        surface = doorway.in_tiles(surface, rise)
        labels = {HINGE: _hinge_side(surface, parts[0], doorway), HUNG_IN: self.name}
        return Fitted(LEAF, Art(_welded(surface), materials), labels)

    def _loose_leaf(self, parts: list[Object], stance: Bearings) -> Fitted:
        surface, materials = gathered(parts)
        surface = stance.in_tiles(surface)
        side = _hinge_side(surface, parts[0], stance)
        return Fitted(LEAF, Art(_welded(surface.scaled(0.5)), materials), {HINGE: side})


def _with_sole(block: Surface) -> Surface:
    """Where four blocks with rounded corners meet, the eye would see through. No floor lies inside a thick wall."""
    triangles, corners = Triangles.of(block), np.array([-0.499, 0.499])
    if np.isfinite(spans(triangles, 2, corners, corners)[0]).all():
        return block
    return Triangles.joined([triangles, backing(triangles, _SOLE)]).loose()


def _may_hang_in(leaf: Surface, whole: Surface) -> bool:
    if not len(leaf.sizes):
        return False
    is_narrower = footprint_of(leaf).max() < 0.95 * footprint_of(whole).max()
    return bool(is_narrower and np.ptp(leaf.points[:, 2]) > 0.3 * np.ptp(whole.points[:, 2]))


def _hinge_side(leaf: Surface, part: Object, stance: Bearings) -> int:
    """One of a pair hangs on the nearer jamb. Otherwise the artist has usually put its origin on the hinge."""
    low, high = bounds(Triangles.of(leaf))
    middle, width = (low[0] + high[0]) / 2, high[0] - low[0]
    origin = (np.array(world_matrix(part).translation) @ stance.turn - stance.foot)[0] / stance.length
    offsets = (origin - middle if abs(origin) > 0.01 else 0, middle)
    return EAST if next((each for each in offsets if abs(each) > width / 4), 0) > 0 else WEST


def _welded(surface: Surface) -> Surface:
    return weld(Triangles.of(surface))
