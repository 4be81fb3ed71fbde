"""Lets a face of the merged level be traced to the piece that it is a copy of, so that a piece is baked once.

The trace is a pair of mesh attributes, which joining, cutting and turning all carry along.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...assembly.assembly import Assembly
from ...geometry.surface import Attribute, Surface
from ...kits.art import Asset, Model
from ..kits.kit import Piece
from .export_fit import PLAIN, Layers, unfit_inputs

_PIECE = Attribute("wallslice_piece", "value")  # its number, from 1
_SPOT = Attribute("wallslice_spot", "vector")  # the triangle in it, and the shares of its second and third corners
OBJECT = Attribute("wallslice_object", "vector")  # as the Texture Coordinate node gives them
GENERATED = Attribute("wallslice_generated", "vector")
_SHARES = np.array([(0, 0), (1, 0), (0, 1)])


class Origin(NamedTuple):
    asset: Asset
    piece: Piece

    def surface(self) -> Surface:
        """Its triangles, in tiles, with the coordinates that its materials see."""
        surface = triangulated(self.asset.model.surface)
        return with_coordinates(surface, surface.points / self.piece.stretch, self.piece.object.data)


def with_coordinates(surface: Surface, own_points: np.ndarray, data: Any) -> Surface:
    """`data` is the mesh or curve whose texture space it has."""
    own = own_points[surface.corners]
    generated = (own - data.texspace_location[:]) / (2 * np.array(data.texspace_size)) + 0.5
    return replace(surface, attributes={**surface.attributes, OBJECT: own, GENERATED: generated})


def triangulated(surface: Surface) -> Surface:
    if (surface.sizes == 3).all():
        return surface
    corners, counts = surface.triangle_corners().ravel(), surface.sizes - 2
    materials, smooth = np.repeat(surface.materials, counts), np.repeat(surface.smooth, counts)
    attributes = {attribute: values[corners] for attribute, values in surface.attributes.items()}
    sizes = np.full(len(materials), 3, np.int32)
    return Surface(surface.points, surface.corners[corners], surface.uvs[corners], sizes, materials, smooth, attributes)


def traced(
    assembly: Assembly, pieces: Mapping[str, Mapping[str, Sequence[Piece]]]
) -> tuple[Assembly, Sequence[Origin]]:
    """Models are still read only when needed, and traced only if some format would bake them."""
    origins: list[Origin] = []

    @cache
    def may_be_baked(name: str) -> bool:
        material = next((each for each in bpy.data.materials if each.name_full == name), None)
        return unfit_inputs(material, PLAIN, Layers()) != []

    def trace(asset: Asset, style: str, slot: str, variant: int) -> Asset:
        if variant >= len(pieces[style].get(slot, ())):
            return asset
        origins.append(Origin(asset, pieces[style][slot][variant]))
        return replace(asset, read=partial(_traced_model, asset, len(origins), may_be_baked))

    kits = {}
    for style, art in assembly.kits.items():
        slots = {slot: [trace(a, style, slot, n) for n, a in enumerate(assets)] for slot, assets in art.slots.items()}
        kits[style] = replace(art, slots=slots)
    edited = {key: trace(asset, key.look.style, key.slot, key.variant) for key, asset in assembly.edited.items()}
    return replace(assembly, kits=kits, edited=edited), origins


def _traced_model(asset: Asset, number: int, may_be_baked: Callable[[str], bool]) -> Model:
    model = asset.model
    if model.repeats or not any(map(may_be_baked, model.materials)):
        return model
    surface = triangulated(model.surface)
    count = len(surface.sizes)
    spots = np.column_stack([np.repeat(np.arange(count), 3), np.tile(_SHARES, (count, 1))]).astype(np.float32)
    trace = {_PIECE: np.full((3 * count, 1), number, np.float32), _SPOT: spots}
    return model._replace(surface=replace(surface, attributes={**surface.attributes, **trace}))


def origin_numbers(triangles: Surface) -> np.ndarray:
    """For each face, an index of the origins; -1 if it has none, as the flat floor has."""
    if _PIECE not in triangles.attributes:
        return np.full(len(triangles.sizes), -1)
    return np.rint(triangles.attributes[_PIECE][::3, 0]).astype(int) - 1


def from_origins(
    triangles: Surface, faces: np.ndarray, values_of: Callable[[int], np.ndarray]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Corners of these faces, and what they get of the values that their origins have for each corner."""
    numbers = origin_numbers(triangles)[faces]
    for number in np.unique(numbers[numbers >= 0]).tolist():
        corners = corners_of(faces[numbers == number])
        spots, values = triangles.attributes[_SPOT][corners], values_of(number)
        first, second, third = (values[3 * np.rint(spots[:, 0]).astype(int) + corner] for corner in range(3))
        yield corners, first + (second - first) * spots[:, 1:2] + (third - first) * spots[:, 2:]


def corners_of(triangles: np.ndarray) -> np.ndarray:
    return (3 * triangles[:, None] + np.arange(3)).ravel()


def untraced(surface: Surface) -> Surface:
    ours = (_PIECE, _SPOT, OBJECT, GENERATED)
    return replace(surface, attributes={key: values for key, values in surface.attributes.items() if key not in ours})
