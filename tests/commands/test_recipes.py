"""Follows the architecture page's recipe for a kind of tile, in a copy of the package."""

import os
import shutil
from pathlib import Path

import pytest
import trimesh
from support import ROOT, command, pixels, run, write_map

SLOT = """
from ..geometry.solids import prism
from .slot import Collider


def _fence(profile, mapped=None):
    return prism([(0.5, 0.1), (-0.5, 0.1), (-0.5, -0.1), (0.5, -0.1)], 0, profile.rise / 2)


FITTINGS += (Slot("fence", ("door",), _fence, _fence, 0.25, lambda profile: Collider(_fence(profile))),)
"""
KIND = '    "fence": Kind("F", "MESH_CUBE", (*_COLOURED, "floor"), stands_on_floor=True, is_fixture=True),\n'


def insert(path, before, text):
    source = Path(path).read_text("utf-8")
    assert before in source
    Path(path).write_text(source.replace(before, text + before, 1), "utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("style", ["blocks", "brick"])
def test_a_kind_of_tile_is_one_row_and_one_slot(style):
    shutil.copytree(ROOT / "wallslice_addon", "copy/wallslice_addon")
    insert("copy/wallslice_addon/maps/kinds.py", '    "void": Kind', KIND)
    insert("copy/wallslice_addon/kits/slots.py", "\n\n@lru_cache", SLOT)
    fenced = write_map([".#.", ".F.", ".#."], "fenced.json", {"F": "fence"})
    environment = os.environ | {"PYTHONPATH": str(Path("copy").absolute())}
    for arguments in (
        ("build", fenced, "--no-floor", "-o", "fenced.glb"),
        ("draw", fenced, write_map([".#.", "...", ".#."], "open.json"), "-o", "{name}.png"),
    ):
        done = run(command(*arguments, "--style", style), env=environment)
        assert done.returncode == 0, done.stderr
    level = trimesh.load("fenced.glb").to_mesh()
    # It has turned to run from wall to wall.
    assert level.ray.intersects_any([(1.5, 9, 1.1), (1.1, 9, 1.5)], [(0, -1, 0)] * 2).tolist() == [True, False]
    assert (pixels("fenced.png") != pixels("open.png")).any()
