"""A level as a list of nodes, ready for any 3D file."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.errors import WallSliceError
from ..core.files import file_name
from ..core.settings import Settings, setting
from ..geometry.merge import OwnKit, chunks, level_batches, merged, piece_surface
from ..geometry.stamps import floor_surface
from ..geometry.surface import Surface
from ..geometry.weld import Triangles, weld
from ..maps.tilemap import Tile
from ..tiling.placements import centres, markers
from ..tiling.plan import Plan

MAX_NODES = 100_000
MODEL_SUFFIXES = (".glb", ".gltf", ".fbx", ".obj", ".usdc", ".usda", ".usd")


@dataclass(frozen=True)
class Meshing(Settings):
    chunk: int = setting(
        0,
        "Split the mesh into squares of this many cells, for culling; 0 for one mesh",
        (1, 4096),
        label="Chunk (0: none)",
    )
    lightmap: bool = setting(False, "Add a second UV set without overlaps", label="Lightmap UVs")
    instances: bool = setting(False, "Write a node for each wall, sharing the kit's meshes, instead of merging them")


class Node(NamedTuple):
    """Lengths are in tiles. Nodes with the very same surface share one mesh."""

    name: str
    surface: Surface | None  # none for a marker
    place: tuple[float, ...] = (0, 0, 0)
    angle: float = 0
    shows: str = ""  # a marker's object or collection
    drawn: bool = True  # colliders have no materials
    lightmap: bool = False
    basis: np.ndarray | None = None  # a prop's whole rotation and scale


class Marker(NamedTuple):
    name: str  # safe in every format, and unique
    tile: Tile
    col: int
    row: int
    place: tuple[float, ...]
    angle: float

    def node(self, prefix: str = "") -> Node:
        return Node(prefix + self.name, None, self.place, self.angle, shows=self.tile.object)


def refuse_many(count: int, what: str, remedy: str) -> None:
    if count > MAX_NODES:
        raise WallSliceError(f"the level would have {count:,} {what}, and the limit is {MAX_NODES:,}; {remedy}")


def named_markers(plan: Plan) -> list[Marker]:
    groups = markers(plan)
    refuse_many(sum(len(group.places) for group in groups), "markers", "make some of their glyphs floor in a legend")
    found: dict[str, Marker] = {}
    for group in groups:
        for label, place in zip(group.names(), group.places.tolist()):
            row, col = divmod(place, plan.map.width)
            name = file_name(label)
            name = f"{name}_{col}_{row}" if name in found else name
            *point, angle = plan.poses.get((col, row), (col + 0.5, -row - 0.5, 0, 0))
            found[name] = Marker(name, group.tile, col, row, tuple(point), angle)
    return list(found.values())


def mesh_nodes(name: str, plan: Plan, own: Mapping[str, OwnKit], meshing: Meshing) -> list[Node]:
    if meshing.instances:
        nodes = list(_instances(name, plan, own))
    elif meshing.chunk:
        parts = chunks(merged(plan, own, meshing.chunk), meshing.chunk)
        nodes = [Node(f"{name}_{col}_{row}", surface) for col, row, surface in parts]
    else:
        nodes = [Node(name, merged(plan, own))]
    nodes = [node._replace(lightmap=meshing.lightmap) for node in nodes if node.surface and len(node.surface.sizes)]
    if not nodes:
        raise WallSliceError("there is nothing to export: the level has no wall and no floor")
    return nodes


def _instances(name: str, plan: Plan, own: Mapping[str, OwnKit]) -> Iterator[Node]:
    refuse_many(len(plan.walls), "nodes", "merge it instead")
    yield Node(f"{name}_floor", weld(Triangles.of(floor_surface(plan, own))))
    for batch in level_batches(plan, own):
        surface = piece_surface(plan, own, batch)
        cells = np.divmod(batch.places, plan.map.width)
        for row, col, place, turns in zip(*cells, centres(plan, batch.places).tolist(), batch.turns.tolist()):
            yield Node(f"{batch.piece}_{col}_{row}", surface, tuple(place), turns * math.pi / 2)
