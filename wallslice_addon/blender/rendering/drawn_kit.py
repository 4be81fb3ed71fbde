"""A kit as sprites show it. What we generated is modelled afresh for them; the artist's work is only squashed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import bmesh
import numpy as np
from bpy.types import Material, Mesh
from mathutils import Matrix, Vector

from ...art import gates, sketch
from ...art.parts import with_normals
from ...art.tiles import on_ramps
from ...assembly.stances import hangs
from ...core.color import to_hex
from ...geometry.clipping import clipped
from ...geometry.surface import TURNS, Surface
from ...geometry.weld import Triangles
from ...kits.door import DOOR
from ...kits.editions import Edition, Purpose, edition_of
from ...kits.floor import FLOOR, GROUND_NAMES
from ...kits.materials import has_modelled_floor, material_specs
from ...kits.props import OWN, tiles_per_metre
from ...maps.kinds import FIXTURES
from ...sprites import fittings
from ...sprites.drawing import PAINTED, PIXEL, UNLIT, Drawing, grain
from ...sprites.layout import Layout
from ...sprites.projection import VIEWS, Projection
from ...sprites.recipes import Maker, Shot
from ...sprites.shading import Swatch
from ...styles.ramps import RAMP
from ...tiling.shapes import HALVES
from .. import materials, meshes
from ..colors import srgb
from ..kits.apertures import aperture_of, posed_leaves
from ..kits.kit import Kit, Piece
from ..kits.kit_labels import variant_of
from ..kits.kit_materials import is_painted_by_hand
from ..kits.own_kits import rise_of
from ..names import DOORWAY, LEAF, PANEL

_GATES = {
    fittings.DOOR: gates.Gate.open_door,
    fittings.SHUT_DOOR: gates.Gate.shut_door,
    fittings.WINDOW: gates.Gate.window,
}
# Props are drawn larger than life, as they are in games, but within these many tiles.
_PROP_TILES_A_METRE, _WIDEST_PROP, _TALLEST_PROP, _PROP_SQUASH = 0.68, 0.94, 0.9, 0.8
_HUNG = (0.14, 1.1)  # the shares of a wall's height between which a prop hangs
_UNSTRETCHED = 1e-8


class Figure(NamedTuple):
    """Meshes in metres, and how their objects stand."""

    meshes: list[Mesh]
    turns: int = 0
    squash: float = 1.0

    @property
    def basis(self) -> Matrix:
        return Matrix.Rotation(self.turns * np.pi / 2, 4, "Z") @ Matrix.Diagonal((1, 1, self.squash, 1))


class DrawnKit:
    """It holds references to Blender's data, and makes meshes, so it lives inside one scratch."""

    def __init__(self, kit: Kit, drawing: Drawing, layout: Layout, view: str, tile: int, is_true_height: bool) -> None:
        self.kit, self.style, self._layout, self._view = kit, kit.style, layout, VIEWS[view]
        self._survey, self._wanted_variants = kit.survey(), drawing.variants
        self._grain = grain(tile, self._view)
        self.shading = drawing.shading_for(self.style, tile, self._view)
        own_height = self.style.rise if is_true_height else drawing.height_for(self.style, tile, self._view)
        self.height = layout.drawn_height or own_height

    @property
    def projection(self) -> Projection:
        """A layout with a height of its own tilts the camera at plain walls, so that they keep their normals."""
        is_tilted = self._layout.drawn_height and not self.style.is_modelled
        return self._view._replace(lift=self._view.lift * self.height / self.style.rise) if is_tilted else self._view

    @property
    def squash(self) -> float:
        return self.height / self.style.rise if self.projection == self._view else 1.0

    @property
    def tallest(self) -> float:
        """As it is drawn, in tiles."""
        return self.height * (1 if self._has_edition_walls else rise_of(self.kit) / self.style.rise)

    @cached_property
    def _edition(self) -> Edition:
        layout, is_pixel_art = self._layout, self.shading == PIXEL
        purpose = Purpose(self.height, self._grain, is_pixel_art, bool(layout.drawn_height), layout.has_diagonals)
        return edition_of(self.style, purpose)

    @cached_property
    def _walls(self) -> list[Piece]:
        return [piece for name in self.kit.pieces() for piece in self._survey[name]]

    def _are_as_made(self, pieces: list[Piece]) -> bool:
        ours = {self.kit.material(name) for name in sketch.MATERIALS}
        return all(piece.is_ours and not piece.shaping and ours.issuperset(piece.materials) for piece in pieces)

    @cached_property
    def _has_edition(self) -> bool:
        return self.style.is_modelled and self.shading in (PAINTED, PIXEL)

    @cached_property
    def _has_edition_walls(self) -> bool:
        return self._has_edition and not self.kit.sources(PANEL) and self._are_as_made(self._walls)

    @cached_property
    def _has_edition_floor(self) -> bool:
        return self._has_edition and has_modelled_floor(self.style) and self._are_as_made(self._survey[FLOOR.name])

    def _has_edition_of(self, opening: str) -> bool:
        has_own = self.kit.sources(DOORWAY) or self.kit.sources(LEAF)
        return self._has_edition_walls and not has_own and self._are_as_made(self._survey[opening])

    @cached_property
    def is_exact(self) -> bool:
        """Whether one sample renders it exactly. It does our own materials, also those that glow."""
        if self.shading == UNLIT or self.kit.has_plain_materials():
            return True
        held, shown = self.kit.held, {each for piece in self._shown_pieces() for each in piece.materials if each}
        is_generated = self.style.with_paths(lambda path: "") == self.style and shown <= self.kit.faces().keys()
        return is_generated and not any(
            is_painted_by_hand(each, held) or not materials.is_matte(each, may_glow=True) for each in shown
        )

    def _shown_pieces(self) -> Iterator[Piece]:
        """Sprites have no water or glass."""
        slots = (name for name, slot in self.kit.slots.items() if not {"water", "glass"} & set(slot.materials))
        return (piece for name in slots for piece in self._survey[name])

    def maker(self, variant: int) -> Maker:
        """Quarters stand in for each other if they were generated, since each is then the same in every piece."""
        is_generated = all(
            (piece.is_generated or (self.style.is_modelled and piece.is_ours and not piece.shaping))
            and piece.materials == self._walls[0].materials
            for piece in self._walls
        )
        is_whole = not (is_generated and self.is_exact)
        varied = frozenset(name for name in self.kit.pieces() if variant and self.has_variant(name, variant))
        return Maker(self.style, self._view.is_iso, is_whole, variant, varied)

    def has_variant(self, slot: str, variant: int) -> bool:
        return self._edition.is_varied(slot) if self._has_edition_walls else variant < len(self._survey[slot])

    def wall_choices(self) -> list[tuple[str, float]]:
        """The names and weights of the variants that it shows."""
        count = self._wanted_variants if self._layout.shows_whole_walls else 1
        if self._has_edition_walls:
            return self._edition.wall_choices()[:count]
        return _choices(max((self._survey[name] for name in self.kit.pieces()), key=len))[:count]

    def floor_choices(self) -> list[tuple[str, float]]:
        choices = self._edition.floor_choices() if self._has_edition_floor else _choices(self._survey[FLOOR.name])
        return choices[: self._wanted_variants]

    def swatches(self) -> dict[Material, Swatch]:
        """Of the materials that are one colour, or shades of one."""
        faces, specs = self.kit.faces(), self.kit.specs
        named = {name: material for name in specs if (material := self.kit.material(name))}
        colors = {name: to_hex(srgb(np.array(material.diffuse_color[:3]))) for name, material in named.items()}
        walls = tuple(colors[name] for name in ("top", "side") if name in colors)
        return {
            material: Swatch(self.shading, colors[name], walls if name == FLOOR.name else ())
            for name, material in named.items()
            if faces[material] == RAMP or not ((texture := specs[name].texture) and (texture.file or texture.shaping))
        }

    def figure(self, shot: Shot) -> Figure:
        name, turns, corner, variant = shot
        if name in GROUND_NAMES and self._has_edition_floor:
            return self._sketched(self._edition.floor(0), GROUND_NAMES.index(name))
        if name == FLOOR.name and self._has_edition_floor:
            return self._sketched(self._edition.floor(variant))
        if name in (FLOOR.name, *GROUND_NAMES):
            return Figure([self._mesh(self._survey[name][variant])], 0, self.squash)
        if name in _GATES:
            return self._opening(name, turns)
        if name in FIXTURES:
            return Figure([self._mesh(self._survey[name][0])], turns, self.squash)
        if name == fittings.STAIRS:
            return self._sketched(_stairs(self.style.rise * self.squash, turns))
        if name.startswith(OWN):
            return self._prop(name, turns)
        if self._has_edition_walls:
            return self._sketched(self._edition.wall(name, turns, variant), corner)
        mesh = self._mesh(self._survey[name][variant])
        if corner is not None:
            to_camera = TURNS[turns] @ self.projection.to_camera / (1, 1, self.squash)
            _keep_quarter(mesh, (corner - turns) % 4, Vector(to_camera))
        return Figure([mesh], turns, self.squash)

    def _opening(self, name: str, turns: int) -> Figure:
        slot = name if name == fittings.WINDOW else DOOR.name
        if self._has_edition_of(slot):
            return self._sketched(self._edition.opening(_GATES[name], turns))
        return Figure(list(self._with_leaves(slot, is_open=name == fittings.DOOR)), turns, self.squash)

    def _with_leaves(self, slot: str, is_open: bool) -> Iterator[Mesh]:
        piece = self._survey[slot][0]
        frame, aperture = self._mesh(piece), aperture_of(piece.object, self.style)
        # On a low wall, what is above a door would hide it. One without hinges has its leaves in the same mesh.
        if slot == DOOR.name and self.squash < 1 and aperture.hinges:
            _open_to_the_sky(frame, aperture.width / 2 * self.style.size, self.style.height / 10)
        yield frame
        for leaf, matrix in posed_leaves(self._survey, slot, self.style, is_open):
            mesh = self._mesh(leaf)
            mesh.transform(matrix)
            yield mesh

    def _prop(self, slot: str, turns: int) -> Figure:
        mesh, size, wall = self._mesh(self._survey[slot][0]), self.style.size, self.style.rise * self.squash
        points = meshes.points_of(mesh) / size if mesh.vertices else np.zeros((1, 3))
        low, high = points.min(0), points.max(0)
        is_hung = turns >= fittings.BY_WALL and hangs(slot.removeprefix(f"{OWN}_"))
        width, _, height = np.maximum(np.ptp(points, axis=0), 1e-6)
        scale = min(_PROP_TILES_A_METRE / tiles_per_metre(self.style), _WIDEST_PROP / max(width, high[1] - low[1]))
        if is_hung:
            upward = min(scale * _PROP_SQUASH, (_HUNG[1] - _HUNG[0]) * wall / height)
            north, lift = 0.5 + self.style.inset + self.style.taper / 2, _HUNG[1] * wall - upward * high[2]
        else:
            upward = min(scale * _PROP_SQUASH, (wall if self._layout.drawn_height else _TALLEST_PROP) / height)
            north, lift = 0.5 - scale * high[1], -upward * low[2]
        place = Vector((0, north if turns >= fittings.BY_WALL else 0, lift)) * size
        mesh.transform(Matrix.Translation(place) @ Matrix.Diagonal((scale, scale, upward, 1)))
        return Figure([mesh], turns % fittings.BY_WALL)

    def _mesh(self, piece: Piece) -> Mesh:
        mesh, stretch = meshes.evaluated_mesh(piece.object), piece.stretch * self.style.size
        if np.abs(stretch - 1).max() > _UNSTRETCHED:
            mesh.transform(Matrix.Diagonal((*stretch, 1)))
        return mesh

    def _sketched(self, surface: Surface, corner: int | None = None) -> Figure:
        triangles = Triangles.of(surface)
        is_smooth = triangles.attributes[meshes.NORMALS].std(1).any(1)  # such as foliage, whose inside may show
        triangles = triangles.take((triangles.crosses() @ self.projection.to_camera > 1e-12) | is_smooth)
        if corner is not None:
            east, south = HALVES[corner]
            triangles = clipped(clipped(triangles, (2 * east - 1, 0, 0), 0), (0, 1 - 2 * south, 0), 0)
        shown, ramped = self._sketch_materials
        surface = on_ramps(triangles.loose(), ramped, keeps_parts=True).scaled(self.style.size)
        return Figure([meshes.mesh_of("sprite", surface, shown.__getitem__)])

    @cached_property
    def _sketch_materials(self) -> tuple[list[Material | None], list[int]]:
        """And the numbers of those that show ramps. A plain kit has none of them, so they are made."""
        if self.style.is_modelled:
            shown, faces = list(map(self.kit.material, sketch.MATERIALS)), self.kit.faces()
            return shown, [number for number, each in enumerate(shown) if each and faces[each] == RAMP]
        spec = material_specs(replace(self.style, detail="full", side_texture=""))["side"]
        side = materials.new_material("stairs")
        materials.apply_spec(side, spec, None, spec.texture and materials.new_image("stairs", spec.texture))
        return [side] * len(sketch.MATERIALS), list(range(len(sketch.MATERIALS)))


@lru_cache(4 * len(TURNS))
def _stairs(rise: float, turns: int) -> Surface:
    return with_normals(gates.stairs(rise).transformed(TURNS[turns]))


def _choices(pieces: list[Piece]) -> list[tuple[str, float]]:
    return [(variant_of(each.object), each.weight) for each in pieces]


def _open_to_the_sky(mesh: Mesh, half_width: float, above: float) -> None:
    with meshes.editing(mesh, mesh) as work:
        for x in (-half_width, half_width):
            everything: Any = [*work.verts, *work.edges, *work.faces]
            bmesh.ops.bisect_plane(work, geom=everything, dist=1e-7, plane_co=(x, 0, 0), plane_no=(1, 0, 0))
        middles = ((face, face.calc_center_median()) for face in work.faces)
        lintel: Any = [face for face, middle in middles if abs(middle.x) < 0.999 * half_width and middle.z > above]
        bmesh.ops.delete(work, geom=lintel, context="FACES")


def _keep_quarter(mesh: Mesh, corner: int, to_camera: Vector) -> None:
    """Cuts the other three quarters away, and with them the faces that the camera cannot see."""
    with meshes.editing(mesh, mesh) as work:
        east, south = HALVES[corner]
        for away in ((1 - 2 * east, 0, 0), (0, 2 * south - 1, 0)):
            everything: Any = [*work.verts, *work.edges, *work.faces]
            bmesh.ops.bisect_plane(work, geom=everything, dist=1e-7, plane_no=away, clear_outer=True)
        if any(face.smooth for face in work.faces):  # such as foliage, whose inside may show
            return
        work.normal_update()
        unseen: Any = [face for face in work.faces if face.normal.dot(to_camera) < 1e-6]
        bmesh.ops.delete(work, geom=unseen, context="FACES")
