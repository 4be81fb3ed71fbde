"""The commands and their options. Options come from the settings; only those of the chosen command are loaded."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from ..core.errors import InputError, WallSliceError
from ..core.settings import Spec
from ..core.version import VERSION
from ..core.wording import for_terminal


class Verb(NamedTuple):
    summary: str
    output: str = ""  # what -o names
    takes_maps: bool = True


VERBS = {
    "check": Verb("show what was read from a map, and each wall's piece"),
    "build": Verb("write the level as .blend .glb .gltf .fbx .obj .usdc or .json", "FILE"),
    "render": Verb("write a framed, lit picture of the level", "FILE.png"),
    "bake": Verb("write autotile sprite sheets", "DIR", takes_maps=False),
    "draw": Verb("compose a picture of the level from a sprite sheet", "FILE.png"),
    "export": Verb("write a folder for a game engine, with collision", "DIR"),
    "expand": Verb("turn five tiles into the 47 that they make", "DIR", takes_maps=False),
    "convert": Verb("write a map of any family as plain text or JSON", "FILE"),
    "generate": Verb("write a map of rooms, caves or a maze from a seed", "FILE", takes_maps=False),
}
ALL_LEVELS = "all"
_MOST_SEEDS = 10_000
_EXAMPLES = """\
examples:
  wallslice check sample:tour
  wallslice build level.txt -o level.glb
  wallslice render maps/ -o "out/{name}.png" --jobs 4
  wallslice bake --layout blob47 --normals -o sprites
  wallslice export level.txt --engine godot -o game/level

`wallslice COMMAND --help` lists a command's options."""
_METAVARS = {"hsbc": "H,S,B,C", "rgb": "#RRGGBB", "path": "PATH", "number or name": "N|NAME"}


class Command(NamedTuple):
    verb: str
    flags: argparse.Namespace  # what only the command line has
    options: dict[str, Any]  # the settings that were given
    usage: str


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(for_terminal(message))


def parse(argv: Sequence[str]) -> Command:
    parser = _Parser(
        "wallslice",
        description="Tile maps to sliced 3D walls, autotile sprites and game levels.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"wallslice {VERSION}")
    commands = parser.add_subparsers(dest="verb", metavar="COMMAND", required=True)
    names: list[str] = []
    chosen: argparse.ArgumentParser = parser
    for name, verb in VERBS.items():
        command = commands.add_parser(name, help=verb.summary, description=verb.summary.capitalize() + ".")
        if list(argv[:1]) == [name]:
            chosen = command
            _add_flags(command, name, verb)
            names = _add_settings(command, name)
            command.usage = " ".join(["%(prog)s", *_required(name, verb), "[options]"])
    flags, unknown = parser.parse_known_args(argv)
    if unknown:
        chosen.error(f"unrecognized arguments: {' '.join(unknown)}")
    options = {name: value for name in names if (value := getattr(flags, name)) is not None}
    return Command(flags.verb, flags, options, chosen.format_usage())


def _required(name: str, verb: Verb) -> list[str]:
    inputs = {"check": ["MAP"], "bake": ["[MAP...]"], "expand": ["SHEET"], "export": ["MAP...", "--engine NAME"]}
    return inputs.get(name, ["MAP..."] if verb.takes_maps else []) + ([f"-o {verb.output}"] if verb.output else [])


def _add_flags(parser: argparse.ArgumentParser, name: str, verb: Verb) -> None:
    parser.set_defaults(maps=[], jobs=1, resume=False, report=None, contact_sheet=None)
    if name == "check":
        parser.add_argument("map", metavar="MAP", help="a map file, or sample:NAME")
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        return
    if verb.takes_maps:
        parser.add_argument(
            "maps", metavar="MAP", nargs="+", help="map files, folders of them, patterns such as *.txt, or sample:NAME"
        )
    if name == "bake":
        parser.add_argument(
            "maps", metavar="MAP", nargs="*", help="bake just what these maps need, named by their legends"
        )
    if name == "expand":
        parser.add_argument("sheet", metavar="SHEET", help="a quad5 sheet, a strip of five tiles or a folder of them")
    parser.add_argument("-o", "--output", metavar=verb.output, required=True, help="with {name} in it for several")
    if name == "export":
        from ..engines import ENGINES

        parser.add_argument("--engine", required=True, choices=ENGINES)
    if name != "expand":
        batch = parser.add_argument_group("batches")
        if name == "generate":
            count = _typed(Spec(1, "", (1, _MOST_SEEDS)))
            batch.add_argument("--count", metavar="N", type=count, default=1, help="maps to make, from --seed upwards")
        batch.add_argument("--jobs", metavar="N", type=_typed(Spec(1, "", (1, 256))), help="processes to use")
        batch.add_argument(
            "--resume", action="store_true", help="skip outputs that are there, made from the same files and options"
        )
        batch.add_argument("--report", metavar="FILE.json", help="write how each job ended")
        if name in ("render", "draw"):
            batch.add_argument("--contact-sheet", metavar="FILE.png", help="also show all the pictures on one sheet")


def as_typed(error: WallSliceError, verb: str) -> str:
    """Its message, with `--tile-px` where a script would need `tile_px`. The keys in a file keep their names."""
    from ..api.options import groups_of

    if isinstance(error, InputError) or verb not in VERBS:
        return str(error)
    names = {name for group in groups_of(verb) for name in group.specs() if "_" in name}
    return re.sub(r"(?<!\S)\w+(?![^\s,;])", lambda word: _flag(word[0]) if word[0] in names else word[0], str(error))


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _add_settings(parser: argparse.ArgumentParser, verb: str) -> list[str]:
    from ..api.options import groups_of

    names, sections = [], {}
    for group in groups_of(verb):
        for name, spec in group.specs().items():
            if verb == "check" and name in ("kit", "take_as", "front"):
                continue
            # A group may extend another; a setting stands under the heading of the one that declares it.
            heading = next(each for each in group.__mro__ if name in vars(each).get("__annotations__", ())).heading  # type: ignore[attr-defined]
            if heading not in sections:
                sections[heading] = parser.add_argument_group(heading)
            sections[heading].add_argument(_flag(name), **_argument(verb, name, spec))
            names.append(name)
    return names


def _argument(verb: str, name: str, spec: Spec) -> dict[str, Any]:
    text = spec.help[0].lower() + spec.help[1:]
    if isinstance(spec.default, bool):
        return {
            "action": argparse.BooleanOptionalAction if spec.default else "store_true",
            "default": None,
            "help": text,
        }
    if spec.default and spec.default not in (-1, "none", "auto") and spec.subtype != "rgb":
        text += f" (default: {spec.default})"
    if spec.choices:
        return {"choices": list(spec.choices), "help": text}
    metavar = _METAVARS.get(spec.subtype) or {int: "N", float: "F"}.get(type(spec.default), "TEXT")
    argument = {"type": _typed(spec), "metavar": metavar, "help": text}
    if name == "level" and verb not in ("check", "bake"):
        return argument | {"type": _typed(spec, also=ALL_LEVELS), "help": f"{text}, or {ALL_LEVELS}"}
    if name == "style" and verb == "bake":
        return argument | {"action": "extend", "nargs": "+", "help": f"{text}; several make wall_0, wall_1..."}
    return argument


def _typed(spec: Spec, also: str | None = None) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        if text == also:
            return text
        try:
            value = type(spec.default)(text) if isinstance(spec.default, int | float) else text
        except ValueError:
            value = text
        try:
            return spec.clean(value)
        except ValueError as wanted:
            raise argparse.ArgumentTypeError(f"must be {wanted}, not {text!r}") from None

    return convert
