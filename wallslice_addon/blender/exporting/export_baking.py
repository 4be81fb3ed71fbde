"""Gives the surfaces of one exported file materials that its format can hold, baking as little as will do.

| What a material depends on | What is baked |
|---|---|
| Images that all lie alike | One repeat of them; the UVs stay |
| The mesh | One atlas of the kit's pieces, which all their copies share |
| The world, or the flat floor, which is one mesh | An atlas of those faces of the level |
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Image, Material, Mesh, Object
from mathutils import Matrix

from ...assembly.merge import floor_surface
from ...geometry.atlas import atlas_of
from ...geometry.surface import Surface
from .. import fingerprints, images, meshes, shaders
from ..levels.shown import Portrait
from ..materials import note_images
from ..ownership import world_matrix
from . import export_fit, origins
from .channels import MaterialChannels
from .export_fit import Fit, Layers, Mapping, Reach
from .export_names import Names
from .origins import GENERATED, OBJECT, corners_of
from .oven import Canvas
from .remaking import baked_channels, remade

PIECE_DENSITY, LEVEL_DENSITY = 256, 128  # pixels along a tile
PIECE_SIDE, LEVEL_SIDE = 2048, 4096  # the most pixels along an image
_BLURRED = 32
_APART = 4  # tiles between pieces, so that Ambient Occlusion does not see the next


class Surfaced(NamedTuple):
    surface: Surface
    materials: dict[int, Material | None]  # by the numbers of its faces


class Baker:
    def __init__(self, portrait: Portrait, fit: Fit) -> None:
        self._portrait, self._fit, self._names = portrait, fit, Names(portrait)
        self._readings: dict[tuple[Material | None, Layers], MaterialChannels | None] = {}
        self._remade: dict[Hashable, Material] = {}
        self._images: dict[tuple[bytes, str], Image] = {}
        self._uncolored: dict[Material, str] = {}  # the name of the one that each is a tile's copy of
        self._scales: dict[Any, Matrix] = {}
        self._origin = cache(lambda number: portrait.origins[number].surface())
        level = portrait.level
        self._pitch = level.pitch if level else portrait.assembly.size / portrait.unit
        self._to_world = (world_matrix(level.root) if level else Matrix()) @ Matrix.Scale(self._pitch, 4)

    def level(self, surfaces: Sequence[Surface], to_tiles: np.ndarray) -> list[Surfaced]:
        """Of the assembly's surfaces, all at once, so that they share their images."""
        used = [np.flatnonzero(np.bincount(each.materials)).tolist() for each in surfaces]
        materials = {number: self._portrait.material(number) for number in sorted({n for some in used for n in some})}
        layers = _layers_of(surfaces)
        readings = {n: reading for n, material in materials.items() if (reading := self._reading(material, layers))}
        if readings:
            surfaces = [_own_triangles(each) for each in surfaces]
        for number, reading in readings.items():
            self._uncolored[reading.material] = self._portrait.assembly.materials[number].name
            if not reading.needs_atlas:
                matrix = self._to_world @ Matrix(to_tiles.T.tolist()).to_4x4()
                materials[number] = self._repeating(reading, surfaces, number, matrix)
                continue
            # The faces that are baked where they lie get a number of their own.
            apart = len(self._portrait.assembly.materials) + number
            for each in surfaces:
                is_in_place = (origins.origin_numbers(each) < 0) | (reading.reach == Reach.WORLD)
                each.materials[(each.materials == number) & is_in_place] = apart
            materials[number] = self._on_pieces(reading, surfaces, number)
            materials[apart] = self._in_place(reading, surfaces, apart, to_tiles)
        return [Surfaced(origins.untraced(each), materials) for each in surfaces]

    def is_needed(self, materials: Sequence[Material | None], mesh: Any) -> bool:
        """For a prop's materials on its mesh or curve."""
        layers = Layers()
        if isinstance(mesh, Mesh):
            main = getattr(meshes.main_uv_layer(mesh), "name", "")
            layers = Layers(main, frozenset(mesh.uv_layers.keys()) - {main}, mesh.color_attributes.default_color_name)
        return any(self._reading(each, layers) for each in materials)

    def prop(self, subject: Object, surface: Surface, shown: Sequence[Material | None]) -> Surfaced:
        """`surface` is what the object shows, in its own space."""
        surface = _own_triangles(origins.with_coordinates(surface, surface.points, subject.data))
        materials, layers, world = dict(enumerate(shown)), _layers_of([surface]), world_matrix(subject)
        # Scale changes only sharpness and bump, so all the props of one mesh take the first one's and share images.
        sizes = (abs(each) or 1 for each in world.to_scale()[:])
        scale = self._scales.setdefault(subject.data, Matrix.Diagonal((*sizes, 1)))
        for number in np.unique(surface.materials).tolist():
            if not (reading := self._reading(shown[number], layers)):
                continue
            if not reading.needs_atlas:
                materials[number] = self._repeating(reading, [surface], number, scale)
                continue
            faces = np.flatnonzero(surface.materials == number)
            part = surface.faces(faces)
            in_tiles = replace(part, points=part.points * scale.to_scale()[:] / self._pitch)
            atlas = atlas_of(in_tiles, PIECE_DENSITY, PIECE_SIDE)
            canvas = Canvas(part, world if reading.reach >= Reach.HEIGHT else scale, atlas)
            materials[number] = self._material(reading, fingerprints.unnumbered(subject.name), canvas)
            surface.uvs[corners_of(faces)] = atlas.uvs
        return Surfaced(origins.untraced(surface), materials)

    def _reading(self, material: Material | None, layers: Layers) -> MaterialChannels | None:
        """None if the format holds the material as it is."""
        if (material, layers) not in self._readings:
            self._readings[material, layers] = None
            self._portrait.notes.update(export_fit.losses_of(material))
            if material and export_fit.unfit_inputs(material, self._fit, layers) != []:
                note_images(material.node_tree)
                self._readings[material, layers] = MaterialChannels(material, self._fit, layers)
        return self._readings[material, layers]

    def _repeating(
        self, reading: MaterialChannels, surfaces: Sequence[Surface], number: int, matrix: Matrix
    ) -> Material:
        faces = [np.flatnonzero(each.materials == number) for each in surfaces]
        lengths = (1.0, 1.0)
        if shaders.NORMAL in reading.channels and (mapping := reading.mapping(reading.channels[shaders.NORMAL])):
            lengths = _uv_lengths(_joined([each.faces(which) for each, which in zip(surfaces, faces)]), mapping, matrix)
        if reading.fit.moved != Mapping():
            for each, corners in zip(surfaces, map(corners_of, faces)):
                each.uvs[corners] = _mapped_uvs(each, reading.fit.moved)[corners]
        return self._material(reading, "", None, lengths)

    def _on_pieces(self, reading: MaterialChannels, surfaces: Sequence[Surface], number: int) -> Material | None:
        """With every piece that has the material, so that the image does not depend on the map."""
        if not any((each.materials == number).any() for each in surfaces):
            return None
        name, faces = self._portrait.assembly.materials[number].name, {}
        for index, origin in enumerate(self._portrait.origins):
            model = origin.asset.model
            if name in model.materials:
                faces[index] = np.flatnonzero(np.array(model.materials)[self._origin(index).materials] == name)
        parts = [self._origin(n).faces(which).moved((n * _APART, 0, 0)) for n, which in faces.items()]
        joined = _joined(parts)
        atlas, uvs = atlas_of(joined, PIECE_DENSITY, PIECE_SIDE), {}
        for (index, which), some in zip(faces.items(), _split(atlas.uvs, parts)):
            uvs[index] = np.zeros((len(self._origin(index).corners), 2))
            uvs[index][corners_of(which)] = some
        for each in surfaces:
            for corners, found in origins.from_origins(each, np.flatnonzero(each.materials == number), uvs.__getitem__):
                each.uvs[corners] = found
        return self._material(reading, "", Canvas(joined, self._to_world, atlas))

    def _in_place(
        self, reading: MaterialChannels, surfaces: Sequence[Surface], number: int, to_tiles: np.ndarray
    ) -> Material | None:
        faces = [np.flatnonzero(each.materials == number) for each in surfaces]
        if not any(map(len, faces)):
            return None
        parts = [each.faces(which) for each, which in zip(surfaces, faces)]
        joined = _joined(parts).transformed(to_tiles)
        joined = replace(joined, attributes={**joined.attributes, **self._coordinates(joined)})
        atlas = atlas_of(joined, LEVEL_DENSITY, LEVEL_SIDE)
        uvs = atlas.uvs.reshape(-1, 3, 2)[:, ::-1].reshape(-1, 2) if np.linalg.det(to_tiles) < 0 else atlas.uvs
        for each, which, some in zip(surfaces, faces, _split(uvs, parts)):
            each.uvs[corners_of(which)] = some
        if atlas.density < _BLURRED:
            self._portrait.notes.add(
                f"{reading.material.name} does not repeat, so it is baked over the whole level, at only "
                f"{atlas.density:.0f} pixels a tile; for a sharp one, make it of images on UVs"
            )
        return self._material(reading, "level", Canvas(joined, self._to_world, atlas))

    def _coordinates(self, triangles: Surface) -> dict[Any, np.ndarray]:
        """A piece's own, and for the other faces those of the floor's object."""
        points, floor = triangles.points[triangles.corners], floor_surface(self._portrait.assembly).points
        low, high = (floor.min(0), floor.max(0)) if len(floor) else (np.zeros(3), np.ones(3))
        span = np.where(high > low, high - low, 2 / self._pitch)
        found = {OBJECT: points * self._pitch, GENERATED: (points - (low + high) / 2) / span + 0.5}
        for attribute, values in found.items():
            of_origin = lambda number, key=attribute: self._origin(number).attributes[key]  # noqa: E731
            for corners, own in origins.from_origins(triangles, np.arange(len(triangles.sizes)), of_origin):
                values[corners] = own
        return found

    def _material(
        self, reading: MaterialChannels, place: str, canvas: Canvas | None, lengths: tuple[float, float] = (1, 1)
    ) -> Material:
        """What is baked is kept for the export's other files, and for props that are alike."""
        kept, where = self._portrait.baked, (reading.fit, _fingerprint(canvas) if canvas else lengths)
        key = (reading.material.session_uid, *reading.channels, where)
        if key not in self._remade:
            if key not in kept:
                shared = kept.setdefault((self._uncolored.get(reading.material, key), where), {})
                kept[key] = baked_channels(reading, canvas, lengths, shared)
            name = f"{self._names.plain(reading.material)} {place}".strip()
            self._remade[key] = remade(reading, kept[key], partial(self._image, name))
            self._names.give(self._remade[key], key, name)
        return self._remade[key]

    def _image(self, material_name: str, data: bytes, word: str) -> Image:
        if (data, word) not in self._images:
            image = self._images[data, word] = images.packed("WallSlice", data)
            self._names.give(image, (data, word), f"{material_name} {word}")
        return self._images[data, word]


def _mapped_uvs(surface: Surface, mapping: Mapping) -> np.ndarray:
    uvs = next((values for key, values in surface.attributes.items() if key.name == mapping.uvs), surface.uvs)
    return uvs * mapping.scale[:2] + mapping.offset[:2]


def _uv_lengths(surface: Surface, mapping: Mapping, matrix: Matrix) -> tuple[float, float]:
    """How long one repeat of a bump's image is in the world, on the typical face. Its slopes depend on that."""
    uvs = _mapped_uvs(surface, mapping).reshape(-1, 3, 2)
    points = (surface.points @ np.array(matrix)[:3, :3].T)[surface.corners].reshape(-1, 3, 3)
    uv_sides, sides = uvs[:, 1:] - uvs[:, :1], points[:, 1:] - points[:, :1]
    is_mapped = np.abs(np.linalg.det(uv_sides)) > 1e-12
    if not is_mapped.any():
        return (1, 1)
    lengths = np.linalg.norm(np.linalg.solve(uv_sides[is_mapped], sides[is_mapped]), axis=2)
    areas = np.linalg.norm(np.cross(sides[is_mapped, 0], sides[is_mapped, 1]), axis=1) + 1e-12
    across, up = np.exp(np.average(np.log(lengths + 1e-9), axis=0, weights=areas))
    return float(f"{across:.2g}"), float(f"{up:.2g}")


def _layers_of(surfaces: Sequence[Surface]) -> Layers:
    attributes = [attribute for each in surfaces for attribute in each.attributes]
    color = next((each.name for each in attributes if each.holds == "color"), "")
    return Layers(meshes.MAIN_UVS, frozenset(each.name for each in attributes if each.holds == "uv"), color)


def _own_triangles(surface: Surface) -> Surface:
    """With UVs and material numbers that may be changed."""
    surface = origins.triangulated(surface)
    return replace(surface, uvs=surface.uvs.copy(), materials=surface.materials.copy())


def _joined(parts: Sequence[Surface]) -> Surface:
    def values(attribute: Any) -> Iterator[np.ndarray]:
        for each in parts:
            yield each.attributes.get(attribute, np.tile(attribute.neutral, (len(each.corners), 1)))

    every = dict.fromkeys(attribute for each in parts for attribute in each.attributes)
    return replace(Surface.joined(parts), attributes={each: np.concatenate(list(values(each))) for each in every})


def _split(corner_values: np.ndarray, parts: Sequence[Surface]) -> list[np.ndarray]:
    return np.split(corner_values, np.cumsum([len(each.corners) for each in parts])[:-1])


def _fingerprint(canvas: Canvas) -> str:
    surface = canvas.surface
    return fingerprints.of_values(
        fingerprints.of_surface(surface), np.array(canvas.matrix), *surface.attributes.values()
    )
