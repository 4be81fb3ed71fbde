"""The verbs that turn a map into a model, a picture or an engine's files."""

from functools import partial
from pathlib import Path
from typing import Any

from ..blender import exporters
from ..blender.render import editable_scene
from ..blender.render import render as render_level
from ..core import png
from ..core.errors import WallSliceError
from ..core.files import file_name, staged, staged_file
from ..engines import ENGINES
from ..engines.custom import write_level
from ..engines.export import Export
from ..engines.model import MODEL_SUFFIXES, Meshing, entity_node, mesh_nodes
from ..sprites.sheet import Rendering
from ..tiling.passages import Body
from .opening import LevelSource, opened
from .options import Result, output_path, request_for
from .sprites import default_style, picture_of, sheet_of

__all__ = ["build", "export", "render"]

_EMBEDDED = {".fbx": {"path_mode": "COPY", "embed_textures": True}}


def build(map: LevelSource, output: str | Path, **options: Any) -> Result:
    """Writes what is seen of the level, in the format that the suffix names."""
    request = request_for("build", options)
    path = output_path(output, (".blend", *MODEL_SUFFIXES, ".json"))
    suffix = path.suffix.lower()
    with staged_file(path) as stage, opened(map, request) as (portrait, _, notes, work):
        name = portrait.blueprint.name
        if suffix == ".blend":
            with editable_scene(portrait, work) as scene:
                exporters.save_blend(scene, name, stage, work)
        elif suffix == ".json":
            write_level(name, portrait.with_entities().assembly, request.read(Body), stage)
        else:
            nodes = mesh_nodes(file_name(name), portrait.assembly, request.read(Meshing))
            nodes += [entity_node(entity) for entity in portrait.entities]
            notes += exporters.losses(portrait)
            exporters.save_model(portrait, nodes, stage, _EMBEDDED.get(suffix, {}))
    return Result(path, tuple(notes))


def render(map: LevelSource, output: str | Path, **options: Any) -> Result:
    """Writes a framed and lit picture of the level."""
    request = request_for("render", options)
    path, rendering = output_path(output, (".png",)), request.read(Rendering)
    with staged_file(path) as stage, opened(map, request, default_style(rendering.layout)) as level:
        stage.write_bytes(png.encode(render_level(level.portrait, rendering)))
    return Result(path, tuple(level.notes))


def export(map: LevelSource, output: str | Path, engine: str, **options: Any) -> Result:
    """Writes a folder for an engine, with collision."""
    request = request_for("export", options)
    if engine not in ENGINES:
        raise WallSliceError(f"there is no engine {engine!r}; there are {', '.join(ENGINES)}")
    style = ENGINES[engine].style or default_style(options.get("layout"))
    with staged(Path(output)) as stage, opened(map, request, style) as level:
        portrait = level.portrait.with_entities()
        save, bake, picture = (
            partial(exporters.save_model, portrait),
            partial(sheet_of, level, request),
            partial(picture_of, level, request),
        )
        name = file_name(portrait.blueprint.name)
        ENGINES[engine].write(Export(name, portrait.assembly, request, save, bake, picture, level.notes), stage)
        level.notes.extend(exporters.losses(portrait))
    return Result(Path(output), tuple(level.notes))
