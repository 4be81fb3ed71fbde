"""A level in a .blend: an empty that stores the map, and the parts built from it.

Everything is in one custom property of the root, so it saves, undoes, duplicates and appends with the
object, and needs no add-on to load.
"""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import bpy
import numpy as np

from ..core.errors import WallSliceError
from ..core.files import FORMAT, check_format
from ..maps.tilemap import Tile, TileMap
from ..styles.style import Style
from ..tiling.plan import Rules, make_plan
from . import instancing
from .blueprint import Blueprint, kits_for
from .kit import KIT, Kit
from .parts import PART
from .scratch import free_name, new_object

LEVEL = "wallslice_level"


@lru_cache(16)
def _parse_tiles(text: str) -> tuple[Tile, ...]:
    return tuple(Tile(**values) for values in json.loads(text))


@lru_cache(16)
def _format_tiles(tiles: tuple[Tile, ...]) -> str:
    return json.dumps([tile.changes() for tile in tiles])


@dataclass(frozen=True)
class Level:
    root: Any

    @classmethod
    def all(cls, scene: Any = None) -> list[Self]:
        objects: Any = scene.objects if scene else bpy.data.objects
        return [cls(each) for each in objects if LEVEL in each and not each.library and each.users_collection]

    @classmethod
    def holding(cls, each: Any) -> Self | None:
        """The level that an object is the root or a part of."""
        while each and LEVEL not in each:
            each = each.parent if PART in each else None
        return cls(each) if each and not each.library else None

    @classmethod
    def create(cls, blueprint: Blueprint, scene: Any) -> Self:
        blueprint.plan  # noqa: B018  refuses a bad legend before anything is made
        name = free_name({*bpy.data.objects.keys(), *bpy.data.collections.keys()}, blueprint.name)
        collection = bpy.data.collections.new(name)
        scene.collection.children.link(collection)
        root = new_object(name, None, collection)
        root.empty_display_type = "ARROWS"
        root[LEVEL] = {"format": FORMAT}
        level = cls(root)
        level.set_blueprint(blueprint)
        return level

    @property
    def data(self) -> Any:
        check_format(self.root[LEVEL]["format"], self.root.name)
        return self.root[LEVEL]

    @property
    def name(self) -> str:
        return str(self.root.name)

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return _parse_tiles(self.data["tiles"])

    @property
    def map(self) -> TileMap:
        cells = np.frombuffer(zlib.decompress(self.data["cells"]), "<u2").reshape(tuple(self.data["shape"]))
        return TileMap(cells, self.tiles, self.data["style"])

    @property
    def map_digest(self) -> int:
        return zlib.crc32(self.data["tiles"].encode() + self.data["cells"]) >> 1  # properties are signed

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        return self.data["shape"][1], self.data["shape"][0]

    @property
    def origin(self) -> tuple[int, int]:
        return self.data["origin"][0], self.data["origin"][1]

    @property
    def rules(self) -> Rules:
        return Rules(**json.loads(self.data["rules"]))

    @property
    def kits(self) -> dict[str, Kit]:
        """By the style that a tile names; "" is the level's own. Deleted kits are missing."""
        stored = ((entry["style"], entry.get("kit")) for entry in self.data.get("kits", ()))
        return {style: Kit(collection) for style, collection in stored if collection and KIT in collection}

    def blueprint(self, tile_map: TileMap | None = None, kits: Mapping[str, Kit] = {}) -> Blueprint:
        """The level as it stands, or as it would with another map or other kits."""
        tile_map = tile_map or self.map
        known = self.kits | dict(kits)
        if tile_map.style not in ("", self.data["style"]) and "" not in kits:
            known.pop("", None)
        return Blueprint(self.name, tile_map, kits_for(tile_map, known), self.rules, self.origin)

    def set_blueprint(self, blueprint: Blueprint) -> None:
        """Stores and builds it. If the rules refuse it, the level stays as it was."""
        tile_map = blueprint.plan.map
        stored = {
            "cells": zlib.compress(tile_map.cells.astype("<u2").tobytes(), 1),
            "shape": tile_map.cells.shape,
            "tiles": _format_tiles(tile_map.tiles),
            "style": tile_map.style,
            "rules": json.dumps(vars(blueprint.rules)),
            "origin": blueprint.origin,
            "kits": [{"style": style, "kit": kit.collection} for style, kit in blueprint.kits.items()],
        }
        for kit in self.kits.values():
            if kit not in blueprint.kits.values():
                kit.collection.use_fake_user = True  # or saving would drop it, with any work in it
        for name, value in stored.items():
            self.data.pop(name, None)
            self.data[name] = value
        instancing.build(blueprint, self.root)

    def set_map(self, tile_map: TileMap, origin: tuple[int, int] | None = None) -> None:
        self.set_blueprint(replace(self.blueprint(tile_map), origin=origin or self.origin))

    def set_rules(self, rules: Rules) -> None:
        self.set_blueprint(replace(self.blueprint(), rules=rules))

    def set_kit(self, kit: Kit, style: str = "") -> None:
        self.set_blueprint(self.blueprint(kits={style: kit}))

    def rebuild(self) -> None:
        self.set_blueprint(self.blueprint())

    def dissolve(self) -> int:
        """Turns the level into plain objects, one for each wall, and returns how many walls there are."""
        self.rebuild()
        walls = instancing.make_objects(self.blueprint(), self.root)
        for kit in self.kits.values():
            kit.collection.use_fake_user = True
        del self.root[LEVEL]
        return walls


def levels_using(kit: Kit) -> list[Level]:
    return [level for level in Level.all() if kit in level.kits.values()]


def rebuild_users(kit: Kit) -> None:
    for level in levels_using(kit):
        level.rebuild()


def restyle(kit: Kit, style: Style) -> None:
    """Changes a kit and every level that uses it, or refuses if one of their legends would break."""
    for level in levels_using(kit):
        if any(tile.group for tile in level.tiles):
            blueprint = level.blueprint()
            profiles = {name: style if each == kit else each.style for name, each in blueprint.kits.items()}
            try:
                make_plan(blueprint.map, profiles, blueprint.rules)
            except WallSliceError as error:
                raise WallSliceError(f"{level.name}: {error}") from None
    kit.set_style(style)
    rebuild_users(kit)
