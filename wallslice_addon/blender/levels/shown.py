"""A level as outputs read it: the assembly, with all that the artist has done to it in the scene."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Material, Object, Scene
from mathutils import Matrix

from ...assembly.assembly import Assembly, Entity, Placements
from ...assembly.entities import marker_entities, safe_names
from ...assembly.lamps import lamps
from ...assembly.sectors import set_apart
from ...core.tables import table_in
from ...kits.art import Asset, Model
from ...maps.tilemap import Cell
from .. import fingerprints
from ..access import current_scene, custom, unit_of
from ..exporting.origins import Origin, traced
from ..kits.gathering import family_of, gathered, shown_parts
from ..kits.kit_art import NOTHING, model_of
from ..lights import lights_in
from ..names import CHILD, CLOUD, MARKER, MODEL, SCAFFOLDING
from ..ownership import (
    EDITED,
    OWNER,
    Census,
    Holding,
    from_root,
    read_holdings,
    rendered_with,
    world_matrix,
    world_scale,
)
from ..stored import is_linked
from . import flooring, instancing
from .blueprint import Blueprint
from .finishes import Finisher
from .lamp_objects import lamp_name, new_lamp
from .level import Level, set_aside_notes
from .marker_edits import cell_of, present
from .marker_objects import Shown, Stance, children_of, own_basis, shown_by
from .markers import is_renamed
from .part_storage import sector_of
from .parts import root_of

_BEFORE_ID = "\0"  # which no name can hold


@dataclass(frozen=True, eq=False)
class Portrait:
    """It holds references to Blender's data, so it lives for one action."""

    blueprint: Blueprint
    assembly: Assembly  # without its entities
    finisher: Finisher
    models: Mapping[str, Shown]  # by the name that the legend gives
    unit: float  # metres in one unit of the artist's objects
    level: Level | None = None
    origins: Sequence[Origin] = ()
    first_markers: Mapping[str, str] = field(default_factory=dict)  # as the last export into this folder named them
    _materials: dict[str, Material] = field(default_factory=dict)
    exported_names: dict[str, Any] = field(default_factory=dict)  # by the type of block
    baked: dict[Hashable, Any] = field(default_factory=dict)  # for the files of one export to share
    notes: set[str] = field(default_factory=set)  # from writing those files

    def material(self, number: int) -> Material | None:
        """For a face of one of the assembly's surfaces."""
        name, finish = self.assembly.materials[number]
        if name and name not in self._materials:
            self._materials.update({each.name_full: each for each in bpy.data.materials})
        return self.finisher.material(self._materials.get(name), finish)

    @cached_property
    def entities(self) -> list[Entity]:
        census = Census()
        found = list(_Cast(self, census).entities())
        lights = {shown: tuple(lights_in(shown, self.unit)) for shown in {each.shows for each in found}}
        found = [each._replace(lights=lights[each.shows]) if lights[each.shows] else each for each in found]
        found = _with_points(found)
        names = dict(zip((each.name for each in found), safe_names(_title_of(each.name) for each in found)))
        return [each._replace(name=names[each.name], parent=names.get(each.parent, "")) for each in found]

    def with_entities(self) -> "Portrait":
        return replace(self, assembly=replace(self.assembly, entities=self.entities))


def _with_points(entities: list[Entity]) -> list[Entity]:
    """For markers that collide. Many may show one mesh."""
    known: dict[Hashable, np.ndarray] = {}
    for number, entity in enumerate(entities):
        if entity.tile and entity.tile.collides and (shown := entity.shows):
            is_bare = isinstance(shown, Object) and not shown.modifiers and not shown.children
            key = (shown.data or shown.instance_collection) if is_bare else shown
            if key not in known:
                known[key] = _points_of(shown)
            entities[number] = entity._replace(points=known[key] if len(known[key]) else None)
    return entities


def _points_of(shown: Object | Collection) -> np.ndarray:
    if isinstance(shown, Collection):
        return gathered(shown_parts(list(shown.all_objects)), Matrix.Translation(shown.instance_offset)).surface.points
    return gathered(shown_parts(family_of(shown)), world_matrix(shown)).surface.points


def _draft_name(title: str, id: str = "") -> str:
    """Titles may repeat, so until all are known, an entity's name also holds its id."""
    return f"{title}{_BEFORE_ID}{id}"


def _title_of(draft_name: str) -> str:
    return draft_name.partition(_BEFORE_ID)[0]


def portray_map(blueprint: Blueprint) -> Portrait:
    """Of a level that is in no scene."""
    names = {tile.object for tile in blueprint.map.tiles if tile.kind == "marker" and tile.object}
    models = blueprint.with_props({name: model for name in names if (model := shown_by(name))})
    assembly, origins = traced(blueprint.assembly, blueprint.pieces)
    return Portrait(blueprint, assembly, Finisher({}, blueprint.roles), models, unit_of(current_scene()), None, origins)


def bring_up_to_date(level: Level) -> list[str]:
    """So that the viewport shows what is about to be exported. Returns notes."""
    for each in bpy.context.objects_in_mode or ():
        each.update_from_editmode()
    if is_linked(level.root):
        is_stuck = any(each.mesh == EDITED for each in level.held.values())
        return (
            [f"open and save the file of {level.name} once, or edits that 1.0 could not export stay out"]
            if is_stuck
            else []
        )
    return [] if level.is_made_real() else set_aside_notes(level.rebuild())


def portray_level(level: Level) -> Portrait:
    if scene := level.scene:
        scene.view_layers[0].update()  # for objects that constraints place
    scale = np.array(world_scale(level.root))
    even = float(f"{abs(scale[0]):.6g}") or 1.0
    is_even = np.allclose(scale, even, rtol=1e-4)
    blueprint, held = replace(level.blueprint(), scale=even), level.held
    swaps = level.floor_materials | flooring.floor_swaps(held)
    edited = list(_edited_assets(blueprint, held, level.sector_side))
    assembly = replace(
        blueprint.assembly,
        placements=set_apart(blueprint.assembly.placements, [placements for placements, _ in edited]),
        edited={placements.key: asset for placements, asset in edited},
        edited_floors=_edited_floors(level, held, any(map(sector_of, swaps))),
        floor_materials=flooring.swapped_floors(blueprint.map, swaps),
        stretch=(1.0, 1.0, 1.0) if is_even else tuple((scale / even).round(6).tolist()),
    )
    assembly, origins = traced(assembly, blueprint.pieces)
    finisher = Finisher(read_holdings(level.data["finishes"]), blueprint.roles)
    models = blueprint.with_props(level.models(blueprint.map.tiles))
    return Portrait(blueprint, assembly, finisher, models, level.unit, level, origins)


def _edited_assets(blueprint: Blueprint, held: Mapping[str, Holding], side: int) -> Iterator[tuple[Placements, Asset]]:
    """Those whose object in the level shows something else than the kit's piece."""
    for placements, piece, carrier, model in instancing.all_instanced(blueprint, side):
        if carrier not in held or model not in held:
            continue
        shown = held[model].block
        is_edited = shown.data != piece.object.data and (held[model].is_reshaped() or held[model].has_other_materials())
        if shown.hide_render or held[carrier].block.hide_render or held[carrier].block.instance_type == "NONE":
            read: Any = lambda: NOTHING  # noqa: E731
        elif is_edited or fingerprints.of_shaping(shown):
            read = partial(_finished_model, shown, np.diag(piece.stretch))
        else:
            continue
        yield placements, replace(blueprint.assembly.asset(placements.key), read=read, is_generated=False)


def _finished_model(shown: Object, to_tiles: np.ndarray) -> Model:
    return model_of(shown, to_tiles)._replace(is_finished=True)


def _edited_floors(level: Level, held: Mapping[str, Holding], has_own_materials: bool) -> list[Model]:
    """The floors of all sectors as they are seen, if the artist has changed any, or given one its own materials."""
    floors = [each for each in flooring.floors_in(held).values() if "tiles" in each.details]
    matrices = [np.array(from_root(level.root, each.block)) for each in floors]
    is_moved = not all(np.allclose(matrix, np.eye(4), atol=1e-5) for matrix in matrices)
    is_changed = any(each.block.hide_render or each.block.modifiers or each.is_reshaped() for each in floors)
    if not (is_moved or is_changed or has_own_materials):
        return []
    return [_floor_model(each.block, matrix / level.pitch) for each, matrix in zip(floors, matrices)]


def _floor_model(floor: Object, to_tiles: np.ndarray) -> Model:
    if floor.hide_render:
        return NOTHING
    model = _finished_model(floor, to_tiles[:3, :3].T)
    return model._replace(surface=model.surface.moved(to_tiles[:3, 3]))


class _Cast:
    """Finds a level's entities, under draft names."""

    def __init__(self, portrait: Portrait, census: Census) -> None:
        self._portrait, self._census, self._level = portrait, census, portrait.level
        self._metres = portrait.unit * portrait.blueprint.scale
        self._pitch = portrait.assembly.size / self._metres
        self._names: dict[Cell, str] = {}  # of the markers that have no object

    def entities(self) -> Iterator[Entity]:
        held = self._level.held if self._level else {}
        markers = {cell_of(each): (key, each) for key, each in present(held).items()}
        in_scene: dict[Object, Entity] = {}
        for entity in marker_entities(self._portrait.assembly, self._portrait.first_markers):
            assert entity.tile
            entity = entity._replace(properties=table_in(entity.tile.properties)) if entity.tile.properties else entity
            if entity.cell not in markers:
                yield from self._from_legend(entity)
                continue
            key, holding = markers[entity.cell]
            title = holding.block.name if is_renamed(holding) else holding.details["title"]
            in_scene[holding.block] = entity._replace(name=_draft_name(title, key), id=key.removeprefix(MARKER))
        if self._level:
            yield from self._from_scene(self._level.root, self._level.scene, in_scene, held)
        else:
            yield from self._lamps()

    def _lamps(self) -> Iterator[Entity]:
        """Of a level that is in no scene. Those that are alike show one light, which the scratch clears away."""
        made: dict[Hashable, Object] = {}
        for lamp in lamps(self._portrait.assembly):
            name, sort = lamp_name(lamp.cell), (lamp.watts, lamp.color)
            if sort not in made:
                made[sort] = new_lamp("lamp", lamp, self._pitch, self._portrait.unit)
            matrix = self._matrix(Matrix.Translation(lamp.place * self._pitch), made[sort])
            yield Entity(_draft_name(name), matrix, parent=self._names.get(lamp.cell, ""), shows=made[sort])

    def _from_legend(self, entity: Entity) -> Iterator[Entity]:
        """A marker that has no object of its own, with the children of what it shows."""
        assert entity.tile
        model, name = self._portrait.models.get(entity.tile.shows), _draft_name(entity.name, entity.id)
        stance = Stance(angle=entity.angle, scale=self._portrait.blueprint.prop_scale(entity.tile, self._pitch))
        place = Matrix.Translation(entity.place * self._pitch) @ stance.basis @ own_basis(model)
        properties = {**entity.properties, **(_properties(model) if isinstance(model, Object) else {})}
        self._names[entity.cell] = name
        yield entity._replace(name=name, matrix=self._matrix(place, model), shows=model, properties=properties)
        names: dict[Any, str] = {model: name}
        for child in children_of(model, self._census):
            assert isinstance(model, Object)
            names[child] = _draft_name(f"{entity.name[:30]} {child.name}", entity.id)
            prop = Entity(names[child], np.eye(4), parent=names.get(child.parent, name))
            yield self._posed(prop, child, place @ from_root(model, child))

    def _from_scene(
        self, root: Object, scene: Scene | None, markers: dict[Object, Entity], held: Mapping[str, Holding]
    ) -> Iterator[Entity]:
        scaffolding = {each.block for key, each in held.items() if key.startswith((*SCAFFOLDING, CLOUD, CHILD + CLOUD))}
        family = self._census.descendants(root)
        members, shown = set(family), rendered_with(root, scene) if scene else self._census.placed
        tops = [*markers, *self._made_real(root, held)]
        family += [each for top in tops if top not in members for each in (top, *self._census.descendants(top))]
        found: dict[Object | None, str] = {}
        for each in dict.fromkeys(family):
            is_prop = each in shown and each not in scaffolding and not each.hide_render
            if each in markers or is_prop:
                entity = markers.get(each) or Entity(_draft_name(each.name), np.eye(4))
                found[each] = entity.name
                yield self._posed(entity._replace(parent=found.get(each.parent, "")), each, from_root(root, each))

    def _made_real(self, root: Object, held: Mapping[str, Holding]) -> list[Object]:
        """The objects that stand in for the level's own walls after Make Instances Real."""
        off = {
            key
            for key, each in held.items()
            if key.startswith(MODEL) and each.block.parent and not each.block.parent.is_instancer
        }
        loose = self._census.children[None] if off else ()
        return [each for each in loose if root_of(each) == root and custom(each)[OWNER]["key"] in off]

    def _posed(self, entity: Entity, subject: Object, matrix_in_root: Matrix) -> Entity:
        is_empty = subject.type == "EMPTY" and not subject.is_instancer
        shows = None if is_empty or (entity.tile and subject.hide_render) else subject
        properties = {**entity.properties, **_properties(subject)}  # one marker's own come before the legend's
        return entity._replace(matrix=self._matrix(matrix_in_root, shows), shows=shows, properties=properties)

    def _matrix(self, matrix_in_root: Matrix, shows: Shown) -> np.ndarray:
        matrix = np.array(matrix_in_root, float)
        matrix[:3, 3] /= self._pitch
        if isinstance(shows, Object) and shows.type == "LIGHT":  # whatever reads a light converts it to metres
            matrix[:3, :3] *= self._portrait.blueprint.scale
        elif shows:  # its own points are in the scene's units
            matrix[:3, :3] *= self._metres
        return matrix


def _properties(subject: Object) -> dict[str, Any]:
    """Its custom properties, as far as they are plain values. Those of add-ons and renderers are left out."""

    def plain(value: Any) -> Any:
        if hasattr(value, "to_dict"):
            return {name: plain(item) for name, item in value.items()}
        if isinstance(value, bpy.types.ID):
            return value.name
        if isinstance(value, bytes):
            return value.hex()
        if isinstance(value, float):
            return value if np.isfinite(value) else str(value)
        return [plain(item) for item in value] if hasattr(value, "__len__") and not isinstance(value, str) else value

    registered = subject.bl_rna.properties.keys()
    return {
        name: plain(value)
        for name, value in custom(subject).items()
        if name not in registered and not name.startswith(fingerprints.OUR_PROPERTIES)
    }
