"""Renders the parts that a sheet is assembled from."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from bpy.types import Material, Mesh

from ...core import png
from ...core.color import Image
from ...sprites.drawing import UNLIT, Drawing
from ...sprites.film import COLOR, FORM, NORMAL, Film, layers_to_render
from ...sprites.finishing import Programme, SetMaker
from ...sprites.fittings import BUILT, fittings_named
from ...sprites.layout import Layout
from ...sprites.layouts import BLOB47, LAYOUTS, refuse_unfit
from ...sprites.palettes import read_palette
from ...sprites.projection import Frame
from ...sprites.recipes import Cutout, Shot, fitting_recipe, floor_recipe, wall_recipes
from ...sprites.shading import Painter, Swatch
from ...sprites.sheet import Baking, Sheet, WallSet
from .. import meshes, studio
from ..images import read_image
from ..kits.kit import Kit
from ..kits.own_kits import check_fit
from ..scratch import new_object, scratch
from .drawn_kit import DrawnKit, Figure
from .layer_materials import DataLayer, Swatches, overlay_material

OWN_SAMPLES = 16  # for materials that one sample does not render exactly
_SAMPLES_PER_STEP = 6_000_000  # about a second, so that a window can show progress and hear Esc
_MAX_WIDTH = 16384


class KitSource(NamedTuple):
    name: str
    kit: Callable[[], Kit]  # called inside each step, so it may make a kit that lasts only for that step
    has_walls: bool = True  # if not, it is baked for its other slots, and need not fit the layout
    fittings: Sequence[str] = BUILT
    may_leave_layout: bool = False  # if that cannot show it

    def made_now(self) -> "KitSource":
        """For a bake that does not pause, and so can keep one kit through all its steps. Call it in a scratch."""
        kit = self.kit()
        return self._replace(kit=lambda: kit)


class _Subject(NamedTuple):
    source: KitSource
    programme: Programme
    tallest: float
    samples: int
    faults: list[str]


def painter_for(drawing: Drawing) -> Painter:
    return Painter(drawing, read_palette(Path(drawing.palette), read_image) if drawing.palette else None)


def samples_for(drawing: Drawing, kits: Iterable[DrawnKit]) -> int:
    return drawing.samples or (1 if all(each.is_exact for each in kits) else -(-OWN_SAMPLES // drawing.fineness**2))


def bake_steps(sources: Sequence[KitSource], baking: Baking) -> Generator[float, None, Sheet]:
    """Yields the share that is done. Between steps the file holds nothing of ours, so stopping is safe."""
    layout, tile, painter = LAYOUTS[baking.layout], baking.tile(), painter_for(baking)
    subjects = [_survey(source, baking) for source in sources]
    heights = [subject.tallest for subject in subjects if subject.source.has_walls]
    frame = layout.frame(baking.view, tile, heights or [subjects[0].tallest])
    png.refuse_huge(len(layout.grid[0]) * tile, len(layout.grid) * frame.height, "use smaller tiles or lower walls")
    sets = []
    for number, subject in enumerate(subjects):
        steps = _bake_set(subject, baking, painter, frame, number / len(subjects), 1 / len(subjects))
        sets.append((yield from steps))
    faults = tuple(fault for each in subjects for fault in each.faults)
    return Sheet(layout, baking.view, frame, tuple(sets), faults, palette=painter.palette)


def finished(steps: Generator[float, None, Sheet]) -> Sheet:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def _drawn(kit: Kit, baking: Baking, layout: Layout) -> DrawnKit:
    return DrawnKit(kit, baking, layout, baking.view, baking.tile(), is_true_height=bool(baking.cap_rows))


def _survey(source: KitSource, baking: Baking) -> _Subject:
    with scratch():
        kit, layout = source.kit(), LAYOUTS[baking.layout]
        kit.note_images()
        if source.may_leave_layout and layout.objection(kit.style):
            layout = BLOB47
        if source.has_walls:
            refuse_unfit(layout, source.name, kit.style)
        drawn = _drawn(kit, baking, layout)
        walls, floors = drawn.wall_choices() if source.has_walls else [], drawn.floor_choices()
        programme = Programme(
            source.name,
            kit.style,
            layout,
            drawn.shading,
            drawn.height,
            [wall_recipes(layout, drawn.maker(variant)) for variant in range(len(walls))],
            walls,
            [floor_recipe(variant) for variant in range(len(floors))],
            floors,
            {each: fitting_recipe(each, drawn.maker(0)) for each in fittings_named(source.fittings)},
        )
        return _Subject(source, programme, drawn.tallest, samples_for(baking, [drawn]), check_fit(kit))


def _bake_set(
    subject: _Subject, baking: Baking, painter: Painter, frame: Frame, start: float, share: float
) -> Generator[float, None, WallSet]:
    programme, fine = subject.programme, frame.times(baking.fineness)
    normals = [NORMAL] if baking.normals else []
    layers = [*layers_to_render(painter, [programme.shading]), *normals, *baking.overlays()]
    layers, shots = list(dict.fromkeys(layers)), programme.shots()
    samples = fine.tile * fine.height * (subject.samples + len(layers) - 1)
    at_once = max(min(_SAMPLES_PER_STEP // samples, _MAX_WIDTH // (fine.tile + 1)), 1)
    film, swatches = Film(), [Swatch(programme.shading)]
    cutouts: dict[Shot, Cutout] = {}
    for first in range(0, len(shots), at_once):
        yield start + share * first / len(shots)
        with scratch():
            drawn = _drawn(subject.source.kit(), baking, programme.layout)
            strip = _Strip(drawn, shots[first : first + at_once], fine.tile, Swatches(drawn.swatches(), swatches))
            cutouts |= strip.cutouts(film.add({each: strip.render(each, baking, subject) for each in layers}))
    developed = film.developed(swatches, painter, frame.tile)
    return SetMaker(developed, cutouts, frame, baking, painter.palette).wall_set(programme)


class _Box(NamedTuple):
    """In pixels: where a shot is in the strip, its size, and where its top left is from the middle of its cell."""

    start: int
    width: int
    height: int
    left: int
    top: int


class _Strip:
    """Shots side by side, each in a box just large enough, to be rendered at once."""

    def __init__(self, drawn: DrawnKit, shots: Sequence[Shot], tile: int, swatches: Swatches) -> None:
        self._drawn, self._tile, self._swatches = drawn, tile, swatches
        self._figures = {shot: drawn.figure(shot) for shot in shots}
        self._middle = np.array([1, 0.5 if drawn.projection.is_iso else 1]) * tile / 2
        self._boxes: dict[Shot, _Box] = {}
        self._width = 0
        for shot, figure in self._figures.items():
            self._boxes[shot] = box = self._box(figure)
            self._width += box.width + 1

    def _box(self, figure: Figure) -> _Box:
        points = np.concatenate(list(map(meshes.points_of, figure.meshes))) @ np.array(figure.basis)[:3, :3].T
        seen = self._drawn.projection.seen(points if len(points) else np.zeros((1, 3))) / self._drawn.style.size
        pixels = seen * self._tile + self._middle
        (left, top), (right, bottom) = np.floor(pixels.min(0) + 0.01).tolist(), np.ceil(pixels.max(0)).tolist()
        return _Box(self._width, int(right - left), int(bottom - top), int(left), int(top))

    def cutouts(self, numbers: np.ndarray) -> dict[Shot, Cutout]:
        return {
            shot: Cutout(numbers[: box.height, box.start : box.start + box.width], box.left, box.top)
            for shot, box in self._boxes.items()
        }

    def render(self, layer: str, baking: Baking, subject: _Subject) -> Image:
        drawn, size = self._drawn, self._drawn.style.size
        scene = studio.new_studio(*((baking.renderer, subject.samples) if layer == COLOR else ("cycles", 1)))
        overlays = _Overlays(layer, drawn.kit) if layer in baking.overlays() else None
        for shot, figure in self._figures.items():
            box = self._boxes[shot]
            spot = (np.array([box.start - box.left, -box.top]) + self._middle) / self._tile
            for mesh in figure.meshes:
                placed = new_object("shot", overlays.on(mesh, shot) if overlays else mesh, scene.collection)
                placed.matrix_basis = figure.basis
                placed.location = (*drawn.projection.on_ground(spot) * size, 0)
        if layer in (NORMAL, FORM):
            DataLayer(layer, size, self._swatches.number_of).apply(scene)
        studio.light_flat(scene, is_unlit=drawn.shading == UNLIT)
        pixels = (self._width, max(box.height for box in self._boxes.values()))
        tallest = max(subject.tallest, drawn.style.rise, 1) * size
        studio.aim_flat(scene, pixels, (0, 0), self._tile / size, drawn.projection, tallest)
        return studio.crisp(studio.render_pixels(scene, is_color=layer not in (NORMAL, FORM)))


class _Overlays:
    def __init__(self, layer: str, kit: Kit) -> None:
        self._layer, self._walls = layer, kit.pieces()
        self._faces: Mapping[Material | None, str] = dict(kit.faces().items())
        self._made: dict[str, Material] = {}

    def on(self, mesh: Mesh, shot: Shot) -> Mesh:
        """A copy that shows only the overlay."""
        originals = list(mesh.materials) or [None]
        faces = [self._faces.get(each, "side") if shot.name in self._walls else "" for each in originals]
        self._made |= {face: overlay_material(self._layer, face) for face in set(faces) - self._made.keys()}
        copy = mesh.copy()
        meshes.set_materials(copy, [self._made[face] for face in faces])
        return copy
