"""Which settings each verb takes, and what the verbs share that needs no Blender."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..core.color import Image
from ..core.errors import UsageError
from ..core.requests import Request
from ..core.settings import Settings, setting
from ..core.wording import listed
from ..kits.hints import Hints
from ..maps.reader import MapFile, read_map
from ..maps.reading import Reading
from ..maps.tilemap import TileMap
from ..styles.style import PRESETS, Profile, Style, load_style
from ..tiling.passages import Body
from ..tiling.plan import Rules

AnyProfile = TypeVar("AnyProfile", bound=Profile)
MapSource = str | Path | TileMap
Notes = tuple[str, ...]  # what the user should know, though the job is done


class Result(NamedTuple):
    output: Path
    notes: Notes = ()


@dataclass(frozen=True)
class Gap(Settings):
    heading = "size and shape of the walls"
    gap: float = setting(-1.0, "The gap between diagonal walls in metres, instead of slice", (0, 100), subtype="length")


@dataclass(frozen=True)
class Styling(Hints, Gap):
    heading = "choosing a style or kit"
    style: str = setting("", f"A built-in style ({', '.join(PRESETS)}) or a style file", subtype="style")
    kit: str = setting(
        "",
        "One wall or block (.glb, .gltf, .fbx, .obj, .blend), a folder of pieces, or FILE.blend[:Collection]",
        subtype="path",
    )


LEVEL_GROUPS = (Reading, Rules, Styling, Style)


def groups_of(verb: str) -> tuple[type[Settings], ...]:
    if verb == "convert":
        return (Reading,)
    if verb == "check":
        return (*LEVEL_GROUPS, Body)
    # Imported here to keep `check` quick.
    if verb == "generate":
        from ..maps.generator import Generating

        return (Generating,)
    from ..engines.library import Sharing
    from ..engines.model import Meshing
    from ..sprites.minimap import Minimap
    from ..sprites.rendering import Rendering
    from ..sprites.sheet import Baking, SheetFile

    table: dict[str, tuple[type[Settings], ...]] = {
        "build_kit": (Styling, Style),
        "change_style": (Gap, Style),
        "import_map": LEVEL_GROUPS,
        "build": (*LEVEL_GROUPS, Meshing, Body),
        "render": (*LEVEL_GROUPS, Rendering),
        "export": (*LEVEL_GROUPS, Meshing, Body, SheetFile, Baking, Sharing),
        "draw": (*LEVEL_GROUPS, SheetFile, Baking, Minimap),
        "bake": (*LEVEL_GROUPS, Baking),
        "bake_map": (*LEVEL_GROUPS, Baking),
        "expand": (),
        "slice_mesh": (Hints,),
        "contact_sheet": (),
    }
    return table[verb]


def request_for(verb: str, options: Mapping[str, Any]) -> Request:
    """Any option that is unknown or out of range is refused before the work."""
    request = Request.parse(options, groups_of(verb))
    if "gap" in request and "slice" in request:
        raise UsageError("give slice or gap, not both")
    if verb == "check" and "kit" in request:
        raise UsageError("kit does not apply to check, which does not load Blender")
    if verb != "slice_mesh" and "kit" not in request and (hints := request.given(Hints)):
        raise UsageError(f"{hints[0]} says how to take the mesh of a kit, so give kit too")
    return request


def read(source: MapSource, request: Request) -> MapFile:
    reading = request.read(Reading)
    if isinstance(source, TileMap):
        return MapFile(source.completed(), reading.name or "level", "", "", 1, ())
    found = read_map(source, reading, _decode_png)
    if found.levels > 1 and "level" not in request:
        names = f": {listed(found.level_names)}" if found.level_names else ""
        note = f"took level 1 of {found.levels}; choose another with --level{names}"
        return found._replace(notes=(*found.notes, note))
    return found


def _decode_png(data: bytes) -> Image:
    from ..blender.images import decode_png  # only a map that is an image pays for starting Blender

    return decode_png(data)


def kit_file(source: str) -> tuple[Path, str]:
    """The file of `FILE.blend` or `FILE.blend:Collection`, and the collection if one is named."""
    file, _, collection = source.partition(".blend:")
    return Path(file + ".blend" if collection else source), collection


def adjusted(style: Style, request: Request, is_main: bool = True) -> Style:
    """With the settings that were given. Other wall types follow only those of the profile."""
    return with_settings(style, request if is_main else request.only(Profile, Gap))


def with_settings(profile: AnyProfile, request: Request) -> AnyProfile:
    """A gap stands for the slice that gives it."""
    profile = request.over(profile)
    return profile.with_gap(request.read(Gap).gap) if "gap" in request else profile


def main_style(tile_map: TileMap, request: Request, fallback: str = "") -> str:
    return request.read(Styling).style or tile_map.style or fallback


def styles_of(tile_map: TileMap, request: Request) -> dict[str, Style]:
    """By the style that a tile names; "" is the level's own."""
    named = {name: adjusted(load_style(name), request, is_main=False) for name in tile_map.styles[1:]}
    return {"": adjusted(load_style(main_style(tile_map, request)), request)} | named
