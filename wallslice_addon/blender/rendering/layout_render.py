"""A whole level as a layout's sprites would show it."""

from collections.abc import Iterator
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Material, Object, Scene
from mathutils import Matrix

from ...assembly.assembly import Placements
from ...core import png
from ...core.color import Image, paint_over
from ...core.grids import groups
from ...geometry.surface import Surface
from ...kits.door import DOOR, LEAF, WINDOW
from ...kits.floor import FLOOR, GROUND_NAMES
from ...maps.tile import Finish
from ...sprites import edges, fittings, ground
from ...sprites.draw import paint_layers, picture_size
from ...sprites.drawing import FLAT, PIXEL, UNLIT
from ...sprites.film import AIR, COLOR, FORM, NORMAL, Film, Views, layers_to_render
from ...sprites.floor_layers import shadow_layer
from ...sprites.layouts import LAYOUTS, refuse_unfit
from ...sprites.recipes import Shot
from ...sprites.rendering import MAX_RENDERED, Rendering
from ...sprites.shading import Swatch
from ...sprites.sheet import tile_for
from ...sprites.sight import Sight
from ...sprites.tilesets import Tileset
from ...sprites.variants import choose_variants
from .. import meshes, studio
from ..levels import instancing
from ..levels.flooring import floors_in
from ..levels.shown import Portrait
from ..names import SCAFFOLDING
from ..ownership import world_scale
from ..scratch import new_object
from .bake import painter_for, samples_for
from .drawn_kit import DrawnKit
from .layer_materials import DataLayer, Swatches
from .showing import gathered, objects_of, private_level, show, studio_for, unroofed

_FLOORS = (FLOOR.name, *GROUND_NAMES)
_RELIEF = 0.1  # in tiles; floor that is no higher than this does not hide the foot of a wall


def render_as_sprites(portrait: Portrait, rendering: Rendering) -> Image:
    """Through a layout's camera and lights, in the frame that `draw` gives."""
    stage = _Stage(portrait, rendering)
    if not stage.is_in_layers:
        return stage.picture(None)[0]
    (floor, floor_heights), (standing, heights) = stage.picture(is_floor=True), stage.picture(is_floor=False)
    if rendering.shadow:
        stage.paint_shadows(floor)
    standing[(floor[..., 3] > 0) & (floor_heights > heights + _RELIEF / edges.SPAN * 255)] = 0
    paint_over(floor, standing)
    return floor


class _Stage:
    """The kits' pieces are shown as their sprites are. The level's other objects are squashed to suit."""

    def __init__(self, portrait: Portrait, rendering: Rendering) -> None:
        self._portrait, self._rendering, self._painter = portrait, rendering, painter_for(rendering)
        layout, view, blueprint = LAYOUTS[rendering.layout], rendering.camera, portrait.blueprint
        tile = tile_for(layout, view, rendering)
        self._kits = {name: DrawnKit(kit, rendering, layout, view, tile, False) for name, kit in blueprint.kits.items()}
        for style in blueprint.wall_styles:
            refuse_unfit(layout, blueprint.kits[style].name, blueprint.kits[style].style)
        self._frame = layout.frame(view, tile, [self._kits[style].tallest for style in blueprint.wall_styles])
        self._size = picture_size(self._frame, blueprint.map.width, blueprint.map.height)
        png.refuse_huge(*self._size, "use smaller tiles (--tile-px), or draw it", MAX_RENDERED // rendering.fineness**2)
        self._pitch = portrait.assembly.size / portrait.unit
        self._layers = layers_to_render(self._painter, [each.shading for each in self._kits.values()])
        self._as_baked = replace(blueprint, has_diagonals=layout.has_diagonals, has_variants=False)
        self._known = {key: swatch for each in self._kits.values() for key, swatch in each.swatches().items()}
        self._is_edited = portrait.assembly.is_edited
        self._level = portrait.level if self._is_edited else None
        self._level = self._level or private_level(replace(self._as_baked, scale=1.0), portrait.unit)
        if portrait.level and not self._is_edited:
            self._level.root.scale = world_scale(portrait.level.root)
        is_as_built = all(each.shading in (FLAT, UNLIT) and each.squash == 1 for each in self._kits.values())
        self._is_redrawn = not (self._is_edited or (is_as_built and rendering.variants == 1))
        self._pieces = [each for each in self._as_baked.assembly.placements if self._is_piece(each)]
        self._instancers = list(self._new_instancers())

    @property
    def is_in_layers(self) -> bool:
        """Whether the walls must be seen without the floor, as their sprites are."""
        return FORM in self._layers or self._rendering.outline or self._rendering.smooth or self._rendering.shadow

    def _is_piece(self, placements: Placements) -> bool:
        look, slot, *_ = placements.key
        own = (*_FLOORS, DOOR.name, LEAF.name, WINDOW.name, *self._kits[look.style].kit.pieces())
        return self._is_redrawn and slot in own

    def picture(self, is_floor: bool | None) -> tuple[Image, np.ndarray]:
        """Of the floor, of all else, or of both; and the height at each pixel."""
        film, swatches, fineness = Film(), [Swatch(self._kits[""].shading)], self._rendering.fineness
        layers = {name: self._render(name, is_floor, swatches) for name in self._layers}
        numbers = film.add(layers)
        developed = film.developed(swatches, self._painter, self._frame.tile)
        margin, sight = developed.margin, None
        numbers = np.pad(numbers, margin, constant_values=AIR)
        if FORM in layers and not is_floor and not LAYOUTS[self._rendering.layout].is_dual:  # which sees all round
            form, normal = (np.pad(layers[name], ((margin,) * 2, (margin,) * 2, (0, 0))) for name in (FORM, NORMAL))
            plan, view = self._as_baked.plan, self._kits[""].projection
            sight = Sight(plan, view, self._frame.times(fineness), form, normal, margin)
        picture = developed.layers(Views(numbers, numbers, margin, sight), not is_floor, bool(is_floor))[COLOR]
        return picture, layers.get(FORM, 0 * layers[COLOR])[::fineness, ::fineness, edges.HEIGHT]

    def _render(self, layer: str, is_floor: bool | None, swatches: list[Swatch]) -> Image:
        rendering, own, tile_map = self._rendering, self._kits[""], self._as_baked.map
        samples = samples_for(rendering, self._kits.values())
        scene = studio_for(self._portrait, *((rendering.renderer, samples) if layer == COLOR else ("cycles", 1)))
        self._show(scene, is_floor)
        if layer != COLOR:
            DataLayer(layer, self._pitch, Swatches(self._known, swatches).number_of).apply(scene)
        studio.light_flat(scene, is_unlit=own.shading == UNLIT)
        fine = self._frame.times(rendering.fineness)
        width, height = (side * rendering.fineness for side in self._size)
        origin = np.array(tile_map.origin) @ own.projection.steps
        x, y = (origin - np.array(fine.map_corner(tile_map.height)) / fine.tile) * self._pitch
        tallest = max(max(each.tallest, each.style.rise) for each in self._kits.values()) * self._pitch
        studio.aim_flat(scene, (width, height), (x, y), fine.tile / self._pitch, own.projection, tallest)
        return studio.crisp(studio.render_pixels(scene, is_color=layer not in (NORMAL, FORM)))[:height, :width]

    def _show(self, scene: Scene, is_floor: bool | None) -> None:
        level, theirs = self._level, self._portrait.level
        assert level
        floors, redrawn, scaffolding = self._parts()
        shown = [(level, [each for each in objects_of(level) if each not in redrawn])]
        if theirs and theirs != level:  # the pieces are those of the private copy, and the rest is the artist's
            own = {each.block for key, each in theirs.held.items() if key.startswith(SCAFFOLDING)}
            shown = [(level, [each for each in shown[0][1] if each in scaffolding])]
            shown.append((theirs, [each for each in objects_of(theirs) if each not in own]))
        for owner, objects in shown:
            show(owner, unroofed([each for each in objects if is_floor in (None, each in floors)]), scene)
        for stand_in in (each for each in scene.collection.objects if each.instance_collection):
            stand_in.matrix_basis = Matrix.Diagonal((1, 1, self._kits[""].squash, 1)) @ stand_in.matrix_basis
        stand_in = new_object("Pieces", None, scene.collection)
        wanted = (each for lies, pair in self._instancers if is_floor in (None, lies) for each in pair)
        stand_in.instance_type, stand_in.instance_collection = "COLLECTION", gathered(wanted)

    def _parts(self) -> tuple[set[Object], set[Object], set[Object]]:
        """Of the level that is shown: its floors, those that are drawn afresh, and all that it has built."""
        assert self._level
        held, blueprint = self._level.held, self._portrait.blueprint if self._is_edited else self._as_baked
        floors, redrawn = {each.block for each in floors_in(held).values()}, set()
        for each in instancing.all_instanced(blueprint, self._level.sector_side):
            objects = {held[key].block for key in (each.carrier, each.model) if key in held}
            floors |= objects if each.placements.key.slot in _FLOORS else set()
            redrawn |= objects if self._is_piece(each.placements) else set()
        return floors, redrawn, {each.block for key, each in held.items() if key.startswith(SCAFFOLDING)}

    def _new_instancers(self) -> Iterator[tuple[bool, tuple[Object, Object]]]:
        """Whether each is floor, and its points with the piece that stands on them."""
        collection, camera = bpy.data.collections.new("WallSlice"), self._kits[""].projection
        for placements in (each for each in self._pieces if each.key.slot != LEAF.name):
            drawn = self._kits[placements.key.look.style]
            scale = self._pitch / drawn.style.size
            lift = drawn.projection.lift / camera.lift if camera.lift else 1
            points = placements.origins(self._as_baked.map) * (1, 1, self._kits[""].squash) * self._pitch
            for shot, which in self._shots(placements, drawn):
                figure = drawn.figure(shot)
                for mesh in figure.meshes:
                    finish = placements.key.look.finish
                    meshes.set_materials(mesh, [self._finished(each, finish, drawn) for each in mesh.materials])
                    cloud = replace(Surface.of([]), points=points[which])
                    parent = new_object("points", meshes.new_mesh("points"), collection)
                    meshes.fill(parent.data, cloud)  # type: ignore[arg-type]
                    child = new_object("piece", mesh, collection)
                    parent.instance_type, child.parent = "VERTS", parent
                    child.matrix_basis = Matrix.Diagonal((scale, scale, scale * lift, 1)) @ figure.basis
                    yield placements.key.slot in _FLOORS, (parent, child)

    def _shots(self, placements: Placements, drawn: DrawnKit) -> Iterator[tuple[Shot, np.ndarray]]:
        plan, slot = self._portrait.assembly.plan, placements.key.slot
        choices = drawn.wall_choices() if slot in drawn.kit.pieces() else []
        if slot == FLOOR.name:
            choices = drawn.floor_choices()
        variants = choose_variants(plan, placements.places, placements.tiles, choices or [("", 1)])
        is_open = np.take([tile.open for tile in plan.map.tiles], placements.tiles)
        for _, which in groups((variants * 4 + placements.turns) * 2 + is_open):
            variant, first = int(variants[which[0]]), which[0]
            name = fittings.SHUT_DOOR if slot == DOOR.name and not is_open[first] else slot
            is_varied = variant and (slot == FLOOR.name or drawn.has_variant(slot, variant))
            yield Shot(name, int(placements.turns[first]), variant=variant if is_varied else 0), which

    def _finished(self, material: Material | None, finish: Finish, drawn: DrawnKit) -> Material | None:
        finished = self._portrait.finisher.material(material, finish)
        if finished:
            self._known.setdefault(finished, Swatch(drawn.shading))
        return finished

    def paint_shadows(self, floor: Image) -> None:
        plan, frame, tilesets = self._portrait.assembly.plan, self._frame, dict[int, Tileset]()
        by_style = {name: ground.shadows(each.style, frame, each.shading == PIXEL) for name, each in self._kits.items()}
        if plan.rules.floor:
            layer = shadow_layer(plan, [by_style[tile.style] for tile in plan.map.tiles], frame, tilesets)
            paint_layers(floor, [layer], tilesets, frame)
