"""Shows a level with its near walls lowered. Its pieces are those of a private copy; the rest is the level's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from bpy.types import Object, Scene

from ...assembly.assembly import Assembly, AssetKey, Placements
from ...assembly.rules import assemble
from ...assembly.walls import WALLS
from ...kits.extras import EXTRAS, split_measure
from ...kits.terrain import SEAL, TERRAIN
from ...tiling.cutaway import Cutaway, cut_away
from ..levels.blueprint import Blueprint
from ..levels.flooring import floors_in
from ..levels.instancing import all_instanced
from ..levels.level import Level
from ..levels.shown import Portrait
from ..names import CARRIER, MODEL, SCAFFOLDING
from ..ownership import from_root, world_scale
from .showing import objects_of, private_level, show, unroofed


@dataclass(frozen=True, eq=False)
class _CutBlueprint(Blueprint):
    """Its props are the whole level's, since others might be placed in the changed map, away from their lamps."""

    props: Sequence[Placements] = ()

    @cached_property
    def extras(self) -> dict[str, tuple[str, ...]]:
        """Without seals, which would stand up between the lowered walls and the others."""
        return {style: tuple(each for each in slots if not _is_seal(each)) for style, slots in super().extras.items()}

    @cached_property
    def assembly(self) -> Assembly:
        whole = assemble(self.plan, self.art)
        built = (each for each in whole.placements if not (_is_prop(each.key) or _is_seal(each.key.slot)))
        return replace(whole, placements=[*built, *self.props])


def show_cut_away(portrait: Portrait, level: Level, scene: Scene, tilt: float, turn: float) -> None:
    blueprint = portrait.blueprint
    cutaway = cut_away(blueprint.plan, turn, tilt)
    kits = {**blueprint.kits, **{style: blueprint.kits[each.style] for style, each in cutaway.lowered.items()}}
    props = list(_standing_props(blueprint.assembly, cutaway))
    cut = _CutBlueprint(blueprint.name, cutaway.map, kits, blueprint.rules, props=props)
    copy = private_level(cut, portrait.unit, level.sector_side)
    copy.root.scale = world_scale(level.root)

    has_own_floor = portrait.assembly.edited_floors or portrait.assembly.floor_materials
    built = (CARRIER, MODEL) if has_own_floor else SCAFFOLDING
    floors = [] if has_own_floor else [each.block for each in floors_in(copy.held).values()]
    show(copy, unroofed([*_pieces(portrait, level, cut, copy, cutaway), *floors]), scene)

    replaced = {each.block for key, each in level.held.items() if key.startswith(built)}
    rest = [each for each in objects_of(level) if each not in replaced]
    show(level, unroofed(_without_hanging(rest, level, cutaway)), scene)


def _is_seal(slot: str) -> bool:
    return split_measure(slot)[0] == SEAL


def _is_prop(key: AssetKey) -> bool:
    name, _ = split_measure(key.slot)
    return name in EXTRAS and name not in TERRAIN


def _standing_props(assembly: Assembly, cutaway: Cutaway) -> Iterator[Placements]:
    for each in (each for each in assembly.placements if _is_prop(each.key)):
        feet = each.matrices(assembly.map) @ (*_foot(assembly.asset(each.key).model.surface.points), 1)
        is_in_wall = ~np.isnan(cutaway.tops.ravel()[each.places])
        if (stays := ~(is_in_wall | cutaway.leaves_hanging(feet))).any():
            yield each.some(stays)


def _foot(points: np.ndarray) -> np.ndarray:
    return np.array([*points[:, :2].mean(0), points[:, 2].min()]) if len(points) else np.zeros(3)


def _pieces(portrait: Portrait, level: Level, cut: Blueprint, copy: Level, cutaway: Cutaway) -> Iterator[Object]:
    """The copy's carriers and models, with the artist's edits, and squashed where they are lowered."""
    held, own = copy.held, level.held
    originals = {each.placements.key: each for each in all_instanced(portrait.blueprint, level.sector_side)}
    for each in all_instanced(cut, level.sector_side):
        key, carrier, model = each.placements.key, held[each.carrier].block, held[each.model].block
        if lowered := cutaway.lowered.get(key.look.style):
            key = key._replace(look=key.look._replace(style=lowered.style))
        if key in portrait.assembly.edited:
            model, matrix = own[originals[key].model].block.copy(), model.matrix_basis
            model.parent, model.matrix_basis = carrier, matrix
            model.hide_render |= own[originals[key].carrier].block.hide_render
        if lowered and key.slot in WALLS.slots(cut.art[lowered.style]):  # its footings keep their depth
            model.scale.z *= lowered.share
        yield from (carrier, model)


def _without_hanging(objects: Sequence[Object], level: Level, cutaway: Cutaway) -> list[Object]:
    """Lamps stay, so that the light is the same from every side."""
    feet = np.zeros((len(objects), 3))
    for foot, subject in zip(feet, objects):
        if subject.type != "LIGHT" and subject.instance_type not in ("FACES", "VERTS"):
            matrix = np.array(from_root(level.root, subject))
            foot[:] = _foot(np.array(subject.bound_box) @ matrix[:3, :3].T + matrix[:3, 3])
    return [each for each, hangs in zip(objects, cutaway.leaves_hanging(feet / level.pitch)) if not hangs]
