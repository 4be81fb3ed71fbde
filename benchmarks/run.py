"""Times WallSlice: `python benchmarks/run.py [targets] [sweep] [memory] [limits]`, by default the first three.

Each row runs in a process of its own, so its peak memory is its own. Prints Markdown.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
WALLSLICE = [sys.executable, "-m", "wallslice_addon"]

import editing  # noqa: E402
import inputs  # noqa: E402
import limits  # noqa: E402
import outputs  # noqa: E402
from timing import Target, timed  # noqa: E402

from wallslice_addon import api, register  # noqa: E402


def command(*arguments: Any, runs: int = 1) -> float:
    call = list(map(str, arguments))
    return timed(lambda: subprocess.run(call, check=True, capture_output=True), runs, before=lambda: None)


def build_time(shape: str, size: int) -> float:
    """From the file to an evaluated scene, in an empty .blend, so making the kit is included."""
    import bpy

    path = inputs.write_map(shape, size)
    seconds = timed(lambda: (api.import_map(path), bpy.context.view_layer.update()))
    placed = sum(len(each.data.polygons) for each in bpy.data.objects if each.is_instancer)
    assert placed == inputs.walls_of(shape, size).sum()
    return seconds


# Each of these gives our time and the baseline's.


def build_small() -> tuple[float, float]:
    import baselines

    walls = inputs.walls_of("maze", 129)
    return build_time("maze", 129), timed(lambda: baselines.mesh_of_cubes(walls))


def build_huge(shape: str) -> tuple[float, float]:
    return build_time(shape, 1024), build_time(shape, 256)


def bake(layout: str, style: str, tile: int, count: int, samples: int = 0) -> tuple[float, float]:
    import baselines
    from PIL import Image

    ours = timed(lambda: api.bake("sheet", style, layout=layout, tile_px=tile, samples=samples))
    staged = baselines.sprite_stage(style, tile, 16)
    theirs = timed(lambda: baselines.render_each_sprite(*staged, count), 3, before=lambda: None)
    assert Image.open("sheet/wall_0.png").height == 4 * Image.open("sprite0.png").height
    return ours, theirs


def to_glb(shape: str) -> tuple[float, float]:
    import baselines
    import trimesh

    path, walls = inputs.write_map(shape, 160), inputs.walls_of(shape, 160)
    ours = timed(lambda: api.build(path, "ours.glb"), 3)
    assert 0.68 <= trimesh.load("ours.glb").to_mesh().volume / walls.sum() <= 1.001
    return ours, timed(lambda: baselines.linked_objects_to_glb(walls), runs=1)


def draw() -> tuple[float, float]:
    import numpy as np
    from PIL import Image

    path = inputs.write_map("caves", 64)
    api.bake("sheet")
    ours = timed(lambda: api.draw(path, "drawn.png", sheet="sheet"))
    theirs = timed(lambda: api.render(path, "rendered.png", layout="edge16"), 3)
    drawn, rendered = (np.array(Image.open(name)).astype(int) for name in ("drawn.png", "rendered.png"))
    assert (np.abs(drawn - rendered) > 2).mean() < 0.001
    return ours, theirs


def batch() -> tuple[float, float]:
    """The baseline is the mean of ten levels, times 332."""
    boxoban = Path(os.environ.get("WALLSLICE_SHARED", "/nowhere"), "maps/boxoban_hard_003.txt")
    path = boxoban if boxoban.exists() else inputs.write_collection(332)
    ours = command(*WALLSLICE, "build", path, "--level", "all", "-o", "out/{name}.glb")
    assert len(list(Path("out").glob("*.glb"))) == 332
    singles = [command(*WALLSLICE, "build", path, "--level", n, "-o", "one.glb") for n in range(1, 332, 34)]
    return ours, 332 * statistics.mean(singles)


def start(*arguments: str) -> tuple[float, float]:
    return command(*WALLSLICE, *arguments, runs=21), command(sys.executable, "-c", "import numpy", runs=21)


TARGETS: list[Target] = [
    ("Build 129×129 maze", "One mesh of cubes", 4, build_small),
    *((f"Build 1024×1024 {s}", "Our own 256×256", 1 / 24, build_huge, s) for s in ("caves", "noise")),
    *editing.TARGETS,
    ("Bake `edge16` at 16 px", "One render a sprite", 2, bake, "edge16", "blocks", 16, 16),
    ("Bake `blob47` at 64 px, `blocks`", "One render a sprite", 10, bake, "blob47", "blocks", 64, 47),
    ("The same at 16 samples", "One render a sprite", 10, bake, "blob47", "blocks", 64, 47, 16),
    ("Bake `blob47` at 64 px, `rock`", "One render a sprite", 6, bake, "blob47", "rock", 64, 47),
    ("The same at 16 samples", "One render a sprite", 6, bake, "blob47", "rock", 64, 47, 16),
    *((f"160×160 {s} to .glb", "Linked objects, exported", 60, to_glb, s) for s in ("caves", "noise")),
    *outputs.targets(),
    ("`draw` 64×64", "A direct render", 20, draw),
    ("332 levels to .glb", "One process a level", 10, batch),
    ("`check`", "Python importing numpy", 1 / 1.5, start, "check", "sample:tour"),
    ("`--help`", "Python importing numpy", 1 / 1.5, start, "--help"),
]


def sweep_row(shape: str, size: int) -> list[float]:
    import bpy

    register()
    operators, path = bpy.ops.wallslice, inputs.write_map(shape, size)
    row = [timed(lambda: operators.import_map(filepath=str(path)), 3), build_time(shape, size)]
    level, cells = api.import_map(path).level, iter(range(99))

    def stroke() -> None:
        api.paint(level, level.tiles[0].glyph, [(next(cells), 5)])
        bpy.context.view_layer.update()

    row += [
        timed(stroke, 9, before=lambda: None),
        timed(lambda: operators.export_level(filepath="a.glb"), 1, lambda: None),
    ]
    row += [timed(lambda: api.build(path, "a.glb"), 1), command(*WALLSLICE, "build", path, "-o", "a.glb")]
    row += [timed(lambda: api.export(path, "godot", "godot"), 1), timed(lambda: api.draw(path, "a.png"), 1)]
    return [*row, command(*WALLSLICE, "check", path, runs=3)]


SWEEP = (
    "import, operator | import, API | paint a cell | .glb, operator | .glb, API | .glb, command"
    " | Godot | bake and draw | check"
)


def growth() -> list[float]:
    """Resident megabytes after 20 rebuilds and bakes, and after 100 more."""
    level, sizes = api.import_map("sample:dungeon").level, []
    for count in (20, 100):
        for _ in range(count):
            level.rebuild()
            api.bake("sheet", level)
        sizes.append(int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20)
    return sizes


def in_own_process(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The function's result, and the process's peak memory in megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PYTHONPATH": str(ROOT), "PWD": folder}
        row = [function.__module__, function.__name__, arguments]
        call = [sys.executable, str(ROOT / "benchmarks/run.py"), "--row", json.dumps(row)]
        subprocess.run(call, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
        return json.loads(Path(folder, "result.json").read_text())


def main(parts: list[str]) -> None:
    if "targets" in parts:
        print("| Work | Beside | Ours | Baseline | Ratio | Target | Met | Peak MB |\n|---|---|--:|--:|--:|--:|---|--:|")
        for work, beside, least, *call in TARGETS:
            (ours, theirs), peak = in_own_process(*call)
            ratio, target = (
                f"{n:.3g}× as fast" if least > 1 else f"{1 / n:.3g}× the time" for n in (theirs / ours, least)
            )
            met = "yes" if theirs / ours >= least else "**no**"
            print(
                f"| {work} | {beside} | {ours:.3f} s | {theirs:.3f} s | {ratio} | {target} | {met} | {peak:.0f} |",
                flush=True,
            )
    if "sweep" in parts:
        print(f"\n| Milliseconds | {SWEEP} | Peak MB |\n|---|{'--:|' * (SWEEP.count('|') + 2)}")
        for shape, size in [("caves", 32), *((shape, 256) for shape in inputs.SHAPES), ("caves", 810)]:
            row, peak = in_own_process(sweep_row, shape, size)
            print(f"| {shape} {size}² | {' | '.join(f'{1000 * each:.0f}' for each in row)} | {peak:.0f} |", flush=True)
    if "memory" in parts:
        seconds, peak = in_own_process(build_time, "noise", 2048)
        print(f"\nAt the cell limit, 2048×2048 noise builds in {seconds:.2f} s and {peak:.0f} MB.")
        print("After 20 rebuilds and bakes: {:.0f} MB. After 100 more: {:.0f} MB.".format(*in_own_process(growth)[0]))
    if "limits" in parts:
        print("\n| At the limit | A quarter | The limit | Ratio | Peak MB |\n|---|--:|--:|--:|--:|")
        for work, *call in limits.ROWS:
            (quarter, _), (whole, peak) = (in_own_process(*call, side) for side in (0.5, 1))
            print(f"| {work} | {quarter:.1f} s | {whole:.1f} s | {whole / quarter:.1f}× | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--row"]:
        module, name, arguments = json.loads(sys.argv[2])
        result = getattr(sys.modules[module], name)(*arguments)
        Path("result.json").write_text(json.dumps([result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))
        os._exit(0)
    main(sys.argv[1:] or ["targets", "sweep", "memory"])
