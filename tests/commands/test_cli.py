import json
import os
import re
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import ROOT, TOUR, command, environment, noise, pixels, run, tree, write_map

from wallslice_addon.cli import main
from wallslice_addon.cli.arguments import VERBS

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses signals, /proc or a pseudo-terminal")


@pytest.fixture
def maps():
    Path("maps").mkdir()
    for number in range(4):
        Path(f"maps/{number}.txt").write_text("\n".join(noise(8, 8, number)))
    return "maps"


def test_check_shows_the_sliced_map_without_loading_blender():
    script = (
        "import sys; from wallslice_addon.cli import main; main(['check', 'sample:tour']); print('bpy' in sys.modules)"
    )
    output = run([sys.executable, "-c", script]).stdout
    assert "▟██▙" in output and "68 walls: 49 solid, 6 corner, 3 end, 10 pillar" in output
    assert output.endswith("False\n")


def test_a_pipe_gets_utf_8_whatever_the_code_page():
    done = run(command("check", "sample:tour"), env=environment() | {"PYTHONIOENCODING": "cp1252"})
    assert "▟██▙" in done.stdout


def test_check_json(capsys):
    assert main(["check", str(write_map([".#", "##"])), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["width"], report["height"], len(report["walls"])) == (2, 2, 3)
    assert report["walls"][0] == {"col": 1, "row": 0, "corners": "acd", "piece": "corner", "rotation": 90}


@pytest.mark.parametrize("verb", VERBS)
def test_help(verb, capsys):
    assert main([verb, "--help"]) == 0
    assert f"usage: wallslice {verb}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "build a.txt",
        "check a.txt --slice 0.6",
        "check a --slice 0.1 --gap 0.1",
        "bake -o x --layout y",
        "build a b -o c.glb",
        "build a -o c.glb --colour red",
        "build a -o c.gif",
    ],
)
def test_wrong_usage_exits_with_2_and_shows_that_commands_usage(arguments, capsys):
    assert main(arguments.split()) == 2
    assert capsys.readouterr().err.startswith(f"usage: wallslice {arguments.partition(' ')[0]}")


def test_version(capsys):
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text())
    assert main(["--version"]) == 0 and capsys.readouterr().out == f"wallslice {manifest['version']}\n"


def test_help_is_grouped_for_users(capsys):
    main(["export", "--help"])
    sections = dict(re.findall(r"(?ms)^(\w[^\n]*):\n(.*?)(?=^\w|\Z)", capsys.readouterr().out))
    assert "--gap" in sections["size and shape of the walls"] and "--top-color" in sections["colours and textures"]


def test_a_pattern_that_the_shell_left_alone_is_expanded(maps):
    assert run(command("convert", "maps/[12]*.txt", "-o", "out/{name}.json")).returncode == 0
    assert sorted(tree("out")) == ["1.json", "2.json"]


def test_a_bad_map_gives_one_message_and_leaves_the_output():
    Path("bad.txt").write_text("###\n#\t#\n###")
    Path("level.glb").write_text("old")
    done = run(command("build", "bad.txt", "-o", "level.glb"))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "wallslice: bad.txt: line 2, column 2: a tab inside the map has no clear width; use spaces\n"
    assert tree(".").keys() == {"bad.txt", "level.glb"} and Path("level.glb").read_text() == "old"


@pytest.mark.parametrize(
    "arguments",
    [
        "build map.json -o map.json",
        "build map.json -o a.glb --report map.json",
        "export map.json --engine pixel-agents -o .",
        "draw map.json --sheet sheet -o sheet/wall_0.png",
        "expand sheet -o sheet",
    ],
)
def test_an_output_never_overwrites_an_input(arguments, capsys):
    write_map(TOUR)
    main(["bake", "--layout", "quad5", "--tile-px", "8", "-o", "sheet"])
    before = tree(".")
    assert main(arguments.split()) == 1
    assert "would overwrite an input" in capsys.readouterr().err and tree(".") == before


def test_success_prints_one_line_and_nothing_of_blenders():
    done = run(command("build", "sample:tour", "-o", "a.glb"))
    assert (done.returncode, done.stdout, done.stderr) == (0, "wrote a.glb\n", "")


def test_berlin_goes_to_blend_glb_and_png(shared, blender):
    for verb, name, *more in (("build", "b.blend"), ("build", "b.glb"), ("render", "b.png", "--resolution", 200)):
        done = run(command(verb, shared / "maps/Berlin_1_256.map", "-o", name, *more))
        assert (done.returncode, done.stdout, done.stderr) == (0, f"wrote {name}\n", "")
    blender.ops.wm.open_mainfile(filepath="b.blend")
    assert sum(each.is_instance for each in blender.context.evaluated_depsgraph_get().object_instances) == 17996
    assert sorted(tree(".")) == ["b.blend", "b.glb", "b.png"]


@pytest.mark.parametrize("view", ["top", "oblique", "iso", "perspective"])
def test_render_frames_the_whole_level(view):
    assert main(["render", "sample:tour", "-o", "a.png", "--view", view, "--resolution", "128", "--samples", "2"]) == 0
    alpha = pixels("a.png")[..., 3]
    assert max(alpha.shape) == 128 and (alpha > 0).mean() > 0.35
    assert not (alpha[[0, -1]].any() or alpha[:, [0, -1]].any())


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes():
    for folder in ("a", "b"):
        run(command("export", "sample:dungeon", "--engine", "godot", "-o", folder))
        run(command("bake", "--style", "brick", "--normals", "--samples", "4", "-o", folder))
    assert tree("a") == tree("b") != {}


def test_a_batch_goes_on_past_a_bad_map_and_resumes(maps):
    Path("maps/2.txt").write_text("")
    Path("maps/0.json").write_text('["#."]')
    batch = command("build", maps, "-o", "out/{name}.glb", "--jobs", 2, "--report", "report.json")
    done = run(batch)
    assert done.returncode == 1 and "4 done, 1 failed" in done.stdout
    assert len(done.stderr.splitlines()) == 1 and "2.txt: the file is empty" in done.stderr
    assert sorted(tree("out")) == ["0_json.glb", "0_txt.glb", "1.glb", "3.glb"]
    assert [job["status"] for job in json.loads(Path("report.json").read_text())["jobs"]].count("failed") == 1
    Path("maps/2.txt").write_text("#.")
    assert "1 done, 4 skipped" in run([*batch, "--resume"]).stdout


@pytest.mark.slow
def test_every_level_of_a_collection_and_every_style():
    Path("set.sok").write_text("; 1\n#####\n#@$.#\n#####\n\n; 2\n######\n#@ $.#\n######\n")
    assert run(command("export", "set.sok", "--level", "all", "--engine", "tiled", "-o", "out/{name}")).returncode == 0
    assert [path.as_posix() for path in sorted(Path("out").rglob("*.tmx"))] == [
        "out/set_1/set_1.tmx",
        "out/set_2/set_2.tmx",
    ]
    assert run(command("bake", "--style", "brick", "office", "-o", "sheets/{name}")).returncode == 0
    assert tree("sheets/brick")["wall_0.png"] != tree("sheets/office")["wall_0.png"]


def start_slow_batch(maps):
    arguments = command("render", maps, "-o", "out/{name}.png", "--resolution", 200, "--samples", 8)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background job ignores Ctrl-C, and would hand that on.
    own = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    batch = subprocess.Popen(arguments, text=True, env=environment(), **own, **pipes)
    assert "wrote out/0.png" in batch.stdout.readline()
    return batch, arguments


@needs_linux
def test_a_crashed_worker_does_not_stop_the_rest(maps):
    batch, _ = start_slow_batch(maps)
    worker = Path(f"/proc/{batch.pid}/task/{batch.pid}/children").read_text().split()[0]
    os.kill(int(worker), signal.SIGKILL)
    output, errors = batch.communicate(timeout=200)
    assert batch.returncode == 1 and "3 done, 1 failed" in output and "crashed" in errors
    assert len(tree("out")) == 3 and not list(Path("out/.wallslice").glob("work*"))


@needs_linux
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interrupted_batch_resumes(maps, how):
    batch, arguments = start_slow_batch(maps)
    os.killpg(batch.pid, getattr(signal, how))
    summary, errors = batch.communicate(timeout=60)
    assert "Traceback" not in errors and ("not run" in summary or how == "SIGKILL")
    done = run([*arguments, "--resume"])
    assert done.returncode == 0 and "skipped out/0.png" in done.stdout and "wrote out/3.png" in done.stdout
    assert sorted(tree("out")) == ["0.png", "1.png", "2.png", "3.png"]


@needs_linux
def test_a_terminal_gets_a_progress_bar(maps):
    ours, theirs = os.openpty()
    subprocess.run(
        command("convert", maps, "-o", "{name}.json"), stderr=theirs, env=environment(), timeout=60, check=True
    )
    assert "░ [2/4]" in os.read(ours, 9999).decode()


def test_resume_does_again_a_map_whose_legend_has_changed(maps):
    batch = command("convert", maps, "sample:none", "-o", "out/{name}.json", "--resume")
    assert "4 done, 1 failed" in run(batch).stdout
    Path("maps/1.legend.toml").write_text('style = "brick"')
    assert "1 done, 3 skipped, 1 failed" in run(batch).stdout


def test_a_resumed_batch_repeats_the_notes_of_what_it_skips():
    Path("titled.txt").write_text("My first level\n\n###\n#.#\n###\n")
    batch = command("convert", "titled.txt", "-o", "out.json", "--resume", "--report", "report.json")
    first, second = run(batch), run(batch)
    (job,) = json.loads(Path("report.json").read_text())["jobs"]
    assert job["status"] == "skipped" and job["notes"] and first.stderr == second.stderr


def test_a_failed_level_names_its_file_once():
    Path("one.txt").write_text("###\n#.#\n###\n")
    assert run(command("convert", "one.txt", "--level", 3, "-o", "a.json", "--resume")).stderr.count("one.txt") == 1


def test_messages_spell_options_as_they_are_typed():
    assert (
        "--tile-px does not apply"
        in run(command("export", "sample:tour", "--engine", "godot", "--tile-px", 8, "-o", "x")).stderr
    )


def test_a_worker_that_cannot_start_fails_its_job_with_one_message(capsys):
    assert main(["convert", "sample:tour", "-o", "a.json", "--resume"], launcher=["no such program"]) == 1
    said = capsys.readouterr()
    assert "Blender could not be started" in said.err and "1 failed" in said.out
