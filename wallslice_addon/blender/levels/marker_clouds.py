"""Too many markers of one type for an object each become a cloud: the points of one mesh."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from mathutils import Matrix

from ...assembly import stances
from ...assembly.assembly import Markers
from ...geometry.surface import Surface
from ...maps.tile import Tile
from ...maps.tilemap import Cell
from ..names import CHILD, CLOUD
from ..ownership import Holding
from .instancing import tile_key
from .marker_objects import Shown, Stance, add_children, child_keys, new_marker, recipe_of, turn
from .parts import Parts
from .scopes import Scope

MAX_OBJECTS = 1000  # of one type


def is_cloud(markers: Markers) -> bool:
    """The points of a mesh cannot be turned."""
    return len(markers.places) > MAX_OBJECTS and not stances.is_turned(markers.tile)


def cloudy(markers: Iterable[Markers]) -> set[Tile]:
    return {each.tile for each in markers if is_cloud(each)}


@dataclass(frozen=True)
class Clouds:
    """Lives for one rebuild."""

    parts: Parts
    scope: Scope
    models: Mapping[str, Shown]  # what each entry of the legend shows
    pitch: float

    def keep_up(self, with_objects: Iterable[Cell]) -> None:
        """`with_objects` are the cells whose markers have objects of their own."""
        parts = self.parts
        clouds = {self._key(each.tile): each for each in self.scope.markers if is_cloud(each)}
        children = {child for key in clouds if key in parts.held for child in child_keys(key, parts)}

        def is_unwanted(key: str, holding: Holding) -> bool:
            if key.startswith(CHILD + CLOUD):
                return key not in children
            return key.startswith(CLOUD) and (
                key not in clouds or holding.block not in parts.census.placed or holding.is_reshaped()
            )

        parts.release(is_unwanted)
        taken = [self.scope.whole.map.place_of(cell) for cell in with_objects] if clouds else []
        for key, (tile, places) in clouds.items():
            if key not in parts.held:
                self._add(key, tile)
            self._fill(parts.held[key], tile, np.setdiff1d(places, taken).astype(int))

    def _key(self, tile: Tile) -> str:
        model, tile_map = self.models.get(tile.shows), self.scope.whole.map
        recipe = f"{recipe_of(model, self.parts.census) or model.id_type}" if model else ""
        recipe += f" {self.scope.near.prop_scale(tile, self.pitch)}" if tile.prop else ""
        return f"{CLOUD}{tile_key(tile_map, tile_map.legend[tile.glyph])} {recipe}"

    def _add(self, key: str, tile: Tile) -> None:
        cloud = self.parts.add_mesh(key, tile.label)
        if model := self.models.get(tile.shows):
            cloud.block.instance_type = "VERTS"
            copy = new_marker(tile.label, model, self.parts.collection, self.pitch)
            turn(copy, Stance(), Stance(scale=self.scope.near.prop_scale(tile, self.pitch)))
            add_children(key, model, self.parts, with_itself=copy)

    def _fill(self, cloud: Holding, tile: Tile, places: np.ndarray) -> None:
        plan = self.scope.whole.plan
        points = (plan.map.centres(places) + stances.marker_stances(plan, tile, places).shifts) * self.pitch
        first = points[0] if len(points) else np.zeros(3)
        self.parts.fill(cloud, replace(Surface.of([]), points=points - first))
        self.parts.put(cloud, Matrix.Translation(first.tolist()))
