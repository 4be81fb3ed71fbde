"""A level's lamps as point lights. One that the artist has moved, changed or deleted stays so."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...assembly.lamps import Lamp
from ...assembly.tracking import TextEdit
from ...core.color import rgb
from ...maps.regions import Motion
from ...maps.tilemap import Cell, TileMap
from .. import fingerprints
from ..access import custom
from ..colors import scene_color
from ..details import Details
from ..fingerprints import unnumbered
from ..names import LAMP, MARKER
from ..ownership import EDITED, OWNER, Holding, reparent
from ..scratch import free_name
from .marker_edits import Duplicate, cell_of, present
from .marker_objects import is_lamp, model_basis
from .parts import Parts
from .scopes import Scope

_RAYS = ("diffuse", "glossy", "transmission", "volume_scatter")


class _Wanted(NamedTuple):
    cell: Cell
    parent: Object
    frame: Matrix  # undoes the rotation and scale that the parent has for the sake of its model
    place: Vector  # in that frame
    values: dict[str, Any]  # of its light

    @property
    def spot(self) -> Details:
        """As a holding notes it."""
        return {"frame": np.array(self.frame).ravel().tolist(), "place": list(self.place[:])}


def lamp_name(cell: Cell) -> str:
    return f"lamp_{cell[0]}_{cell[1]}"


def new_lamp(name: str, lamp: Lamp, pitch: float, unit: float) -> Object:
    """In no collection."""
    return _new_light(name, _values(lamp, pitch, unit))


def _values(lamp: Lamp, pitch: float, unit: float) -> dict[str, Any]:
    """Light falls off by the scene's units, whatever their length."""
    color = list(scene_color(rgb(lamp.color))[:3])
    return {"energy": lamp.watts / unit**2, "shadow_soft_size": lamp.radius * pitch, "color": color}


def _new_light(name: str, values: Mapping[str, Any]) -> Object:
    data = bpy.data.lights.new(name, "POINT")
    for setting, value in values.items():
        setattr(data, setting, value)
    return bpy.data.objects.new(free_name(bpy.data.objects, name), data)


def _key(cell: Cell) -> str:
    return f"{LAMP}{cell[0]} {cell[1]}"


class LampKeeper:
    """Lives for one rebuild, and is made before the markers are brought up to date.

    A lamp is given once, so one that was given and is no longer held has been deleted. A marker notes that as
    `is_lit`; for the other lamps, the level stores the cells in `lit`.
    """

    def __init__(self, parts: Parts, lit: Iterable[Cell], scope: Scope) -> None:
        self._parts, self.lit, self._scope = parts, set(lit), scope
        self._data_prints: dict[str, str] = {}  # of new lights, by their values
        parts.release(lambda key, holding: key.startswith(LAMP) and holding.block not in parts.census.placed)
        for holding in self._held().values():
            if self._has_unprinted_edits(holding):
                holding.made = EDITED

    def _held(self) -> dict[str, Holding]:
        """Those in the scope."""
        held = self._parts.held
        found = {key: each for key, each in held.items() if key.startswith(LAMP)}
        # A marker's lamp goes where the marker goes.
        cells = {key: cell_of(held.get(key.removeprefix(LAMP), each)) for key, each in found.items()}
        return {key: each for key, each in found.items() if self._scope.holds(cells[key])}

    def _has_unprinted_edits(self, holding: Holding) -> bool:
        """Those that a fingerprint leaves out."""
        light = holding.block
        is_renamed = unnumbered(light.name) != holding.details["name"]
        is_masked = light.hide_viewport or not all(getattr(light, f"visible_{ray}") for ray in _RAYS)
        return is_renamed or is_masked or bool(self._parts.census.children[light])

    def follow_text(self, before: TileMap, after: TileMap) -> None:
        """When columns or rows have been typed in or out, the artist's work moves with the walls round it."""
        self._follow(TextEdit(before, after).carried)

    def follow_motion(self, motion: Motion) -> None:
        """The same for a region that is moved. A lamp that another lands on is set aside."""

        def new_cells(cells: list[Cell]) -> dict[Cell, Cell]:
            inside = [cell for cell in cells if motion.region.has(cell)]
            landed = [(col, row) for col, row in motion.cells(np.reshape(inside, (-1, 2))).tolist()]
            return {cell: cell for cell in cells if cell not in landed} | dict(zip(inside, landed))

        self._follow(new_cells)

    def _follow(self, new_cells: Callable[[list[Cell]], dict[Cell, Cell]]) -> None:
        """For the lamps of the dressing that the artist has changed or deleted."""
        parts = self._parts
        loose = {key: each for key, each in self._held().items() if not key.startswith(LAMP + MARKER)}
        deleted = [cell for cell in self.lit if _key(cell) not in loose]
        standing = {cell_of(each): key for key, each in loose.items()}
        edited = [cell for cell, key in standing.items() if loose[key].is_touched()]
        moves = new_cells(sorted([*deleted, *edited]))
        stays = {cell: cell for cell in standing if cell not in edited and cell not in moves.values()}
        homes = {standing[old]: new for old, new in (moves | stays).items() if old in standing}
        parts.release(lambda key, holding: key in loose and key not in homes)
        for key in homes:
            del parts.held[key]
        for key, cell in homes.items():
            loose[key].details["cell"] = cell
            self._hold(_key(cell), loose[key])
        self.lit = {new for old, new in (moves | stays).items() if old in self.lit}

    def adopt(self, duplicates: Sequence[Duplicate]) -> None:
        """The lamp that was duplicated with a marker is that marker's, and as edited as its original was."""
        parts, objects = self._parts, {each.object for each in duplicates}
        for key, marker in [(key, each) for key, each in parts.held.items() if each.block in objects]:
            light = next((each for each in marker.block.children if is_lamp(each)), None)
            if light and LAMP + key not in parts.held:
                marker.details["is_lit"] = True
                if original := parts.held.get(custom(light)[OWNER]["key"]):
                    self._hold(LAMP + key, Holding(light, original.made, details=original.details.copy()))

    def _hold(self, key: str, holding: Holding) -> None:
        self._parts.held[key] = holding
        custom(holding.block)[OWNER].update({"root": self._parts.root, "key": key})

    def keep_up(self, pitch: float, unit: float, kept: Cell | None) -> None:
        """`kept` is the cell of a prop that has just become a marker."""
        parts, wanted = self._parts, self._wanted(pitch, unit)
        for key, each in wanted.items():
            if each.cell == kept and key not in parts.held:
                self._hand_over(key, each)
        self._retire({key: each for key, each in self._held().items() if key not in wanted})
        held = self._held()
        _follow_values([(held[key], each.values) for key, each in wanted.items() if key in held])
        for key, each in wanted.items():
            if key in held:
                self._bring_back(held[key])
                _follow_place(held[key], each)
            elif not self._is_lit(key, each.cell):
                self._add(key, each)
            self._note_lit(key, each.cell, True)

    def _wanted(self, pitch: float, unit: float) -> dict[str, _Wanted]:
        """A marker's is its child, and so follows it."""
        found = self._scope.lamps
        markers = {cell_of(each): (key, each) for key, each in present(self._parts.held).items()} if found else {}
        wanted = {}
        for lamp in found:
            values = _values(lamp, pitch, unit)
            if lamp.cell in markers:
                key, marker = markers[lamp.cell]
                frame, place = model_basis(marker).inverted_safe(), Vector(lamp.offset * pitch)
                wanted[LAMP + key] = _Wanted(lamp.cell, marker.block, frame, place, values)
            else:
                place = Vector(lamp.place * pitch)
                wanted[_key(lamp.cell)] = _Wanted(lamp.cell, self._parts.root, Matrix(), place, values)
        return wanted

    def _is_lit(self, key: str, cell: Cell) -> bool:
        marker = self._parts.held.get(key.removeprefix(LAMP))
        return bool(marker.details.get("is_lit")) if marker else cell in self.lit

    def _note_lit(self, key: str, cell: Cell, is_lit: bool) -> None:
        if marker := self._parts.held.get(key.removeprefix(LAMP)):
            marker.details["is_lit"] = is_lit
        elif is_lit:
            self.lit.add(cell)
        else:
            self.lit.discard(cell)

    def _add(self, key: str, wanted: _Wanted) -> None:
        light = _new_light(lamp_name(wanted.cell), wanted.values)
        self._parts.collection.objects.link(light)
        light.parent = wanted.parent
        light.matrix_parent_inverse, light.location = wanted.frame, wanted.place
        details = Details(cell=wanted.cell, name=light.name, values=wanted.values) | wanted.spot
        if (sort := repr(wanted.values)) not in self._data_prints:
            self._data_prints[sort] = fingerprints.of_data(light)
        prints = Details(pose=fingerprints.of_pose(light), data=self._data_prints[sort])
        self._parts.add(key, light).details = details | prints

    def _hand_over(self, key: str, wanted: _Wanted) -> None:
        """To a marker, from the prop that it replaces: the edited lamp, or the lack of one."""
        holding = self._parts.held.get(_key(wanted.cell))
        if not holding and wanted.cell in self.lit:
            self._note_lit(key, wanted.cell, True)
        elif holding and holding.is_touched():
            self.lit.discard(wanted.cell)
            self._hold(key, self._parts.held.pop(_key(wanted.cell)))
            reparent(holding.block, wanted.parent)
            holding.made, holding.details = EDITED, holding.details | wanted.spot

    def _retire(self, unwanted: Mapping[str, Holding]) -> None:
        """An edited lamp is hidden until its prop comes back."""
        plain = {key for key, each in unwanted.items() if not each.is_touched()}
        self._parts.release(lambda key, holding: key in plain)
        for key, holding in unwanted.items():
            self._note_lit(key, cell_of(holding), False)
            if key not in plain and "was_hidden" not in holding.details:
                light = holding.block
                holding.details["was_hidden"] = [int(light.hide_render), int(light.hide_viewport)]
                light.hide_render = light.hide_viewport = True
                self._parts.set_aside.append(light.name)

    def _bring_back(self, holding: Holding) -> None:
        if "was_hidden" in holding.details:
            light = holding.block
            light.hide_render, light.hide_viewport = map(bool, holding.details.pop("was_hidden"))
            self._parts.restored.append(light.name)


def _follow_place(holding: Holding, wanted: _Wanted) -> None:
    """Whatever the artist has added to its place stays."""
    light, details = holding.block, holding.details
    spot = wanted.spot
    if np.allclose([*details["frame"], *details["place"]], [*spot["frame"], *spot["place"]], atol=1e-6):
        return
    is_unmoved = fingerprints.of_pose(light) == list(details["pose"])
    own = Matrix(np.reshape(details["frame"], (4, 4)).tolist()).inverted_safe() @ light.matrix_parent_inverse
    light.matrix_parent_inverse = wanted.frame @ own
    step = own.inverted_safe().to_3x3() @ (wanted.place - Vector(details["place"]))
    if light.animation_data:  # keyframes would undo a change to its own channels
        light.delta_location += step
    else:
        light.location += step
    details |= spot
    if is_unmoved:
        details["pose"] = fingerprints.of_pose(light)
    else:
        holding.made = EDITED


def _follow_values(wanted: Sequence[tuple[Holding, dict[str, Any]]]) -> None:
    """Each that the artist has not changed. A light stays shared if all who have it want the same."""
    behind = [(holding, values) for holding, values in wanted if holding.details["values"] != values]
    plain = [holding for holding, _ in behind if not holding.has_own_data()]
    alike = Counter((holding.block.data, repr(values)) for holding, values in behind)
    for holding, values in behind:
        lamp, before = holding.block, holding.details["values"]
        holding.details["values"] = values
        if lamp.data.library:
            continue
        if lamp.data.users > alike[lamp.data, repr(values)]:
            lamp.data = lamp.data.copy()
        for name, value in values.items():
            if np.allclose(getattr(lamp.data, name), before[name], atol=1e-7):
                setattr(lamp.data, name, value)
    for holding in plain:
        holding.details["data"] = fingerprints.of_data(holding.block)
