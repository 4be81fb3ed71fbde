"""The verbs that turn a map into a model, a picture or an engine's files."""

from functools import partial
from pathlib import Path
from typing import Any

from ..blender import exporters
from ..blender.render import render as render_level
from ..blender.render import showcase
from ..core import png
from ..core.errors import WallSliceError
from ..core.files import file_name, staged, staged_file
from ..engines import ENGINES
from ..engines.custom import write_level
from ..engines.job import Job
from ..engines.model import MODEL_SUFFIXES, Meshing, mesh_nodes, named_markers
from ..sprites.sheet import Rendering
from ..tiling.passages import Body
from .blueprints import LevelSource, opened
from .options import Result, checked, inputs_of, output_path
from .sprites import default_style, picture_of, sheet_of

_EMBEDDED = {".fbx": {"path_mode": "COPY", "embed_textures": True}}


def build(map: LevelSource, output: str | Path, **options: Any) -> Result:
    """Writes what is seen of the level, in the format that the suffix names."""
    options = checked("build", options)
    path = output_path(output, (".blend", *MODEL_SUFFIXES, ".json"))
    suffix = path.suffix.lower()
    with staged_file(path, inputs_of(map, options)) as stage, opened(map, options) as (blueprint, _, notes, work):
        if suffix == ".blend":
            exporters.save_blend(showcase(blueprint, Rendering()), blueprint.name, stage, work)
        elif suffix == ".json":
            write_level(blueprint.name, blueprint.plan, Body.pick(options), stage)
        else:
            nodes = mesh_nodes(file_name(blueprint.name), blueprint.plan, blueprint.own_kits, Meshing.pick(options))
            nodes += [marker.node() for marker in named_markers(blueprint.plan)] + [*blueprint.props]
            notes += exporters.losses(blueprint)
            exporters.save_model(blueprint, nodes, stage, _EMBEDDED.get(suffix, {}))
    return Result(path, tuple(notes))


def render(map: LevelSource, output: str | Path, **options: Any) -> Result:
    """Writes a framed and lit picture of the level."""
    options = checked("render", options)
    path, rendering = output_path(output, (".png",)), Rendering.pick(options)
    with staged_file(path, inputs_of(map, options)) as stage, opened(map, options, default_style(options)) as level:
        stage.write_bytes(png.encode(render_level(level.blueprint, rendering)))
    return Result(path, tuple(level.notes))


def export(map: LevelSource, output: str | Path, engine: str, **options: Any) -> Result:
    """Writes a folder for an engine, with collision."""
    options = checked("export", options)
    if engine not in ENGINES:
        raise WallSliceError(f"there is no engine {engine!r}; there are {', '.join(ENGINES)}")
    with (
        staged(Path(output), inputs_of(map, options)) as stage,
        opened(map, options, ENGINES[engine].style or default_style(options)) as level,
    ):
        blueprint = level.blueprint
        job = Job(
            file_name(blueprint.name),
            blueprint.plan,
            blueprint.own_kits,
            blueprint.props,
            options,
            partial(exporters.save_model, blueprint),
            partial(sheet_of, level, options),
            partial(picture_of, level, options),
            level.notes,
        )
        ENGINES[engine].write(job, stage)
        level.notes.extend(exporters.losses(blueprint) if ENGINES[engine].is_3d else ())
    return Result(Path(output), tuple(level.notes))
