"""Runs exports in Godot itself, and asks it about them."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np

POINTS = np.random.default_rng(3).uniform(0, 14, (300, 2))


def run_godot(godot, *arguments):
    done = subprocess.run(
        [godot, "--headless", "--path", "game", *arguments], capture_output=True, encoding="utf-8", timeout=300
    )
    lines = (done.stdout + done.stderr).splitlines()
    assert [line for line in lines if "ERROR" in line or "WARNING" in line] == []  # it exits with 0 anyway
    return done.stdout


def import_project(godot):
    """Moves the exports into a new project first, as a user would."""
    shutil.move("out", "game/levels")
    Path("game/project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("check.gd"), "game")
    run_godot(godot, "--import")


def ask(godot, scene, walks=(), size=1, shift=0):
    Path("game/questions.json").write_text(json.dumps({"points": (POINTS * size + shift).tolist(), "walks": walks}))
    output = run_godot(godot, "-s", "check.gd", "--", f"res://levels/{scene}", "res://questions.json")
    return json.loads(output.split("ANSWERS ")[1].splitlines()[0])


def take_screenshots(desktop, godot, *scenes):
    shutil.copy(Path(__file__).with_name("screenshot.gd"), "game")
    options = ["--path", Path("game").absolute(), "--rendering-driver", "opengl3", "--audio-driver", "Dummy"]
    command = [desktop, "./godot", *options, "-s", "screenshot.gd", "--", *(f"res://levels/{each}" for each in scenes)]
    subprocess.run(command, cwd=godot.parent, check=True, timeout=300)
