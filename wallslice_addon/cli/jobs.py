"""A command as a list of jobs."""

import glob
import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..api.orders import Order, bake_order, order_for
from ..core.errors import UsageError, WallSliceError
from ..core.records import read_record, record_path
from ..maps.generator import Generating
from ..maps.legend import legend_beside
from ..maps.reader import SAMPLE, SUFFIXES, level_suffix, levels_of
from ..maps.reading import Reading
from .arguments import ALL_LEVELS, Command

NAME = "{name}"
_REPORT = re.compile(rb'\{\s*("format": \d+,\s*)?"jobs"')


class Job(NamedTuple):
    verb: str
    source: str  # a map or a sheet; empty for a bake, a contact sheet or a generated map
    output: str
    options: dict[str, Any]

    def order(self) -> Order:
        options = dict(self.options)
        if self.verb == "bake":
            return bake_order(self.output, options.pop("style", []), options.pop("map", []), options)
        source = [] if self.verb == "generate" else options.pop("pictures", self.source)
        return order_for(self.verb, source, self.output, options, options.pop("engine", ""))

    @property
    def title(self) -> str:
        if self.verb == "generate":
            return f"seed {self.options['seed']}"
        level = f" level {self.options['level']}" if "level" in self.options else ""
        if self.source or level:
            return self.source + level
        return " ".join(self.options.get("map") or self.options.get("style", [self.verb]))


def list_jobs(command: Command) -> tuple[list[Job], bool]:
    """The jobs, and whether they are a batch."""
    verb, flags, options, _ = command
    options = options | ({"engine": flags.engine} if verb == "export" else {})
    if verb == "expand":
        return [Job(verb, flags.sheet, flags.output, {})], False
    sources = list(dict.fromkeys(source for given in flags.maps for source in _maps_in(given)))
    if verb == "generate":
        named = _seeds(options, flags.count)
    elif verb == "bake" and sources:
        alone = zip(_names(sources), ([each] for each in sources)) if NAME in flags.output else [("", sources)]
        named = [(name, "", options | {"map": maps}) for name, maps in alone]
    elif verb == "bake":
        styles = options.get("style", []) if NAME in flags.output else []
        named = [(name, "", options | {"style": [style]}) for name, style in zip(_names(styles), styles)]
        named = named or [(options.get("layout", "edge16"), "", options)]
    else:
        named = [job for name, source in zip(_names(sources), sources) for job in _levels(name, source, options)]
        if verb in ("build", "export") and options.get("level") == ALL_LEVELS:
            named = [(name, source, own | {"name": name}) for name, source, own in named]
    if len(named) > 1 and NAME not in flags.output and not options.get("tileset"):
        raise UsageError(
            f'{len(named)} maps would share one output; put {NAME} in it, as in "out/{NAME}{Path(flags.output).suffix}"'
        )
    jobs = [Job(verb, source, flags.output.replace(NAME, name), own) for name, source, own in named]
    jobs[0].order()  # an option that does not apply is refused once, and not by each job
    sheets = [contact_sheet_job(jobs, flags.contact_sheet)] if flags.contact_sheet else []
    for sheet in sheets:
        sheet.order()
    _refuse_clashes([*jobs, *sheets], flags.report)
    return jobs, len(jobs) > 1


def _seeds(options: dict[str, Any], count: int) -> list[tuple[str, str, dict[str, Any]]]:
    first = Generating.pick(options)
    last = Generating.cleaned("seed", first.seed + count - 1)
    return [(f"{first.kind}_{seed}", "", options | {"seed": seed}) for seed in range(first.seed, last + 1)]


def contact_sheet_job(jobs: list[Job], output: str) -> Job:
    return Job("contact_sheet", "", output, {"pictures": [job.output for job in jobs]})


def _claim(job: Job) -> str:
    """What no other job may write. Levels that share a tileset share their folder too."""
    if not job.options.get("tileset"):
        return job.output
    return str(Path(job.output, job.options.get("name") or Path(job.source.removeprefix(SAMPLE)).stem))


def _refuse_clashes(jobs: list[Job], report: str | None) -> None:
    def identity(path: str) -> str:
        return os.path.realpath(path).casefold()

    outputs = [_claim(job) for job in jobs] + ([report] if report else [])
    counts, maps = Counter(map(identity, outputs)), {identity(job.source) for job in jobs if job.source}
    for output in outputs:
        if identity(output) in maps:
            raise WallSliceError(f"{output}: the output would overwrite an input; write elsewhere")
        if counts[identity(output)] > 1:
            raise WallSliceError(f"{output}: two outputs would have this name; rename one of them")
    # The report is written before the jobs have read anything, so any other file there could be an input.
    if report and os.path.isfile(report) and Path(report).stat().st_size and not _is_report(Path(report)):  # noqa: PTH113
        raise WallSliceError(
            f"{report}: is not a report, so one would overwrite an input or other work; write elsewhere"
        )


def _is_report(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return bool(_REPORT.match(file.read(64)))
    return False


def _is_made_from(path: Path, beside: set[str]) -> bool:
    """Whether an earlier batch wrote it from the maps beside it."""
    order = read_record(record_path(path.parent, path.name)).order
    sources = order.get("from") if isinstance(order, dict) else None
    return isinstance(sources, list) and any(str(source) in beside for source in sources)


def _maps_in(given: str) -> list[str]:
    if not os.path.isdir(given):  # noqa: PTH112  it does not raise, so the job reports a bad name
        # The shells of Windows leave patterns to the program.
        matches = [] if os.path.lexists(given) else sorted(glob.glob(given))  # noqa: PTH207
        return matches or [given]
    suffixes = set(SUFFIXES) - {".md"}  # a folder's README is not a map
    files = [path for path in sorted(Path(given).iterdir()) if path.suffix.lower() in suffixes and path.name[0] != "."]
    names = {path.name for path in files}
    stems = Counter(path.stem for path in files)
    # A PNG is likelier to be a tileset or a render than a map, unless it has a legend to itself.
    files = [
        path
        for path in files
        if path.suffix.lower() != ".png" or (stems[path.stem] == 1 and os.path.isfile(legend_beside(path)))  # noqa: PTH113
    ]
    maps = [str(path) for path in files if not _is_report(path) and not _is_made_from(path, names)]
    if not maps:
        kinds = " ".join(sorted(suffixes - {".png"}))
        raise WallSliceError(f"{given}: holds no map ({kinds}); for images, give a pattern such as *.png")
    return maps


def _names(sources: list[str]) -> list[str]:
    """Each file's stem, with its suffix and then its folder added where two would be the same."""
    paths = [Path(source.removeprefix(SAMPLE)).absolute() for source in sources]
    names = [path.stem for path in paths]
    for longer in (
        lambda path: path.stem + path.suffix.replace(".", "_"),
        lambda path: f"{path.parent.name}_{path.stem}",
    ):
        counts = Counter(name.casefold() for name in names)
        names = [longer(path) if counts[name.casefold()] > 1 else name for name, path in zip(names, paths)]
    return names


def _levels(name: str, source: str, options: dict[str, Any]) -> list[tuple[str, str, dict[str, Any]]]:
    if options.get("level") != ALL_LEVELS:
        return [(name, source, options)]
    levels: list[int | str] = [1]
    with suppress(WallSliceError):  # the job will report it
        levels = levels_of(source, Reading.pick(options | {"level": 1})) or levels
    name, digits = options.get("name", name), len(str(len(levels)))

    def output_name(level: int | str) -> str:
        if isinstance(level, str):  # also for the only one, whose output keeps its name when a second is added
            return f"{name}_{level_suffix(level)}"
        return f"{name}_{level:0{digits}}" if len(levels) > 1 else name

    return [(output_name(level), source, options | {"level": level}) for level in levels]
