"""The verbs that turn a map into a model, a picture or an engine's files."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..assembly.entities import first_markers
from ..blender.exporting import blend_files, exporters
from ..blender.levels.finishes import refuse_too_many_finishes
from ..blender.levels.level import Level
from ..blender.levels.shown import Portrait
from ..blender.rendering.contact_sheet import contact_sheet_of
from ..blender.rendering.render import editable_scene
from ..blender.rendering.render import render as render_level
from ..blender.scratch import scratch
from ..core import png
from ..core.files import file_name
from ..core.outputs import Output, writing, writing_file
from ..core.requests import Request
from ..engines import ENGINES
from ..engines.copies import save_with_copies
from ..engines.custom import write_level
from ..engines.export import Export
from ..engines.library import Library, Sharing
from ..engines.model import Meshing, entity_node, mesh_nodes
from ..maps.reader import level_name, map_path
from ..maps.reading import Reading
from ..maps.tilemap import TileMap
from ..sprites.rendering import Rendering
from ..tiling.passages import Body
from .opening import LevelSource, opened
from .options import Result
from .orders import order_for
from .sheets import default_style, picture_of, sheet_of

__all__ = ["build", "contact_sheet", "export", "render"]

_TURN_SECONDS = 6
_EMBEDDED = {".fbx": {"path_mode": "COPY", "embed_textures": True}}


def build(map: LevelSource, output: str | Path, *, may_close_file: bool = False, **options: Any) -> Result:
    """Writes what is seen of the level, in the format that the suffix names.

    With `may_close_file`, a .blend is opened once, to give it a window layout that looks at the level.
    """
    order = order_for("build", map, output, options)
    suffix = order.output.suffix.lower()
    with writing_file(order.output, order.recorded()) as written:
        with opened(map, order.request) as (portrait, _, notes, work):
            name = portrait.blueprint.name
            if suffix == ".blend":
                with editable_scene(portrait, work) as scene:
                    blend_files.save_blend(scene, name, written.file, order.folder, work)
            elif suffix == ".json":
                write_level(name, _with_entities(portrait, written).assembly, order.request.read(Body), written.file)
            else:
                _refuse_many_materials(map, portrait)
                portrait = _with_entities(portrait, written)
                nodes = mesh_nodes(file_name(name), portrait.assembly, order.request.read(Meshing), suffix, notes)
                nodes += [entity_node(entity) for entity in portrait.assembly.entities]
                _saver(portrait)(nodes, written.file, _EMBEDDED.get(suffix, {}))
                notes += exporters.losses(portrait, suffix)
        if suffix == ".blend" and may_close_file:
            blend_files.resave_blend(written.file)
        written.notes += notes
    return Result(order.output, tuple(written.notes))


def render(map: LevelSource, output: str | Path, **options: Any) -> Result:
    """Writes a framed and lit picture of the level."""
    order = order_for("render", map, output, options)
    rendering = order.request.read(Rendering)
    with (
        writing_file(order.output, order.recorded()) as written,
        opened(map, order.request, default_style(rendering.layout)) as level,
    ):
        frames = (png.encode(each) for each in render_level(level.portrait, rendering))
        if rendering.turntable:
            _write_turntable(frames, written.file)
        else:
            written.file.write_bytes(*frames)
        written.notes += level.notes
    return Result(order.output, tuple(written.notes))


def _write_turntable(frames: Iterable[bytes], file: Path) -> None:
    folder, paths = file.with_name(f"{file.stem}_frames"), []
    folder.mkdir()
    for number, frame in enumerate(frames, 1):
        paths.append(folder / f"{number:04}.png")
        paths[-1].write_bytes(frame)
    with file.open("wb") as animation:
        animation.writelines(png.animated(map(Path.read_bytes, paths), len(paths), _TURN_SECONDS))


def contact_sheet(pictures: Sequence[str | Path], output: str | Path) -> Result:
    """Writes one picture that shows all of these, each above its name."""
    order = order_for("contact_sheet", list(pictures), output, {})
    with writing_file(order.output, order.recorded()) as written, scratch():
        written.file.write_bytes(png.encode(contact_sheet_of([Path(each) for each in pictures])))
    return Result(order.output, tuple(written.notes))


def export(map: LevelSource, output: str | Path, engine: str, **options: Any) -> Result:
    """Writes a folder for an engine, with collision."""
    order = order_for("export", map, output, options, engine)
    request, name = order.request, _name_of(map, order.request)
    style = ENGINES[engine].style or default_style(options.get("layout"))
    with (
        writing(order.output, f"{name} for {engine}", order.recorded()) as written,
        opened(map, request, style) as level,
    ):
        written.origin = order.origin()
        if ENGINES[engine].has_meshes:
            _refuse_many_materials(map, level.portrait)
        portrait = _with_entities(level.portrait, written)
        save = _saver(portrait)
        bake, picture = partial(sheet_of, level, request), partial(picture_of, level, request)
        stem, notes = _stem(name, written), level.notes
        library = Library(request.read(Sharing).tileset, engine, written)
        job = Export(
            stem, portrait.assembly, request, save, bake, picture, library, notes, written.starters, order.output
        )
        ENGINES[engine].write(job, written.stage)
        written.notes += [*level.notes, *exporters.losses(portrait)]
    return Result(order.output, tuple(written.notes))


def _refuse_many_materials(source: LevelSource, portrait: Portrait) -> None:
    """A level that is in the file already has been let in."""
    if not isinstance(source, Level):
        refuse_too_many_finishes(portrait.blueprint.map)


def _saver(portrait: Portrait) -> Callable[..., None]:
    return partial(save_with_copies, partial(exporters.save_model, portrait), portrait.assembly.size)


def _name_of(source: LevelSource, request: Request) -> str:
    if isinstance(source, Level):
        return source.name
    return level_name(Path("level") if isinstance(source, TileMap) else map_path(source), request.read(Reading))


def _stem(name: str, written: Output) -> str:
    """What a level's files are called. If another level in the folder would have the same, it gets a number too."""
    stem = file_name(name)
    rivals = {
        each.memory.get("level") for each in written.others if str(each.memory.get("stem")).lower() == stem.lower()
    }
    numbered = f"{stem}_{zlib.crc32(name.encode(errors='replace')):08x}"
    if rivals - {name} or written.previous.memory.get("stem") == numbered:
        stem = numbered
    written.memory |= {"level": name, "stem": stem}
    return stem


def _with_entities(portrait: Portrait, written: Output) -> Portrait:
    remembered = written.previous.memory.get("first markers")
    portrait = replace(portrait, first_markers=remembered if isinstance(remembered, dict) else {}).with_entities()
    written.memory["first markers"] = first_markers(portrait.assembly.entities)
    return portrait
