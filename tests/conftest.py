import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from programs import missing, program, tool

pytest.register_assert_rewrite("bought", "in_godot", "layered", "seen", "support")

# Before bpy loads, so that no test can read or change the developer's own Blender settings.
_resources = tempfile.TemporaryDirectory(prefix="wallslice-tests-")
os.environ["BLENDER_USER_RESOURCES"] = _resources.name

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=120, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PWD", str(tmp_path))  # Blender trusts this over the real directory


@pytest.fixture
def blender():
    """An empty file with the add-on registered."""
    import bpy

    import wallslice_addon

    bpy.ops.wm.read_homefile(use_empty=True)
    wallslice_addon.register()
    yield bpy
    wallslice_addon.unregister()


@pytest.fixture
def shared():
    if "WALLSLICE_SHARED" not in os.environ:
        pytest.skip("set WALLSLICE_SHARED to the folder of public maps and reference vectors")
    return Path(os.environ["WALLSLICE_SHARED"])


@pytest.fixture
def desktop():
    """Runs Blender with a window, or Tiled, on a virtual screen."""
    return tool("window/run")


@pytest.fixture
def godot():
    return tool("godot/godot", required_in_ci=False)


@pytest.fixture
def gltf_validator():
    return tool("validator/node_modules/gltf-validator")


@pytest.fixture
def assimp():
    return program("assimp")


@pytest.fixture
def mcs():
    """Mono's C# compiler."""
    return program("mcs")


@pytest.fixture
def usd_python():
    """A Python that has Pixar's usd-core. It must be a process of its own, since bpy brings another `pxr`."""
    if subprocess.run([sys.executable, "-c", "import pxr.Usd"], capture_output=True).returncode:
        missing("usd-core is not installed")
    return sys.executable


def pytest_sessionfinish(session, exitstatus):
    session.config.exit_status = int(exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """Blender 4.2 crashes while Python shuts down if it has exported glTF."""
    if "bpy" in sys.modules and sys.modules["bpy"].app.version < (4, 3) and not hasattr(config, "workerinput"):
        sys.stdout.flush()
        os._exit(config.exit_status)
