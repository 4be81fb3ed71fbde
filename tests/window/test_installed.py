"""The built zip, installed in a clean Blender: the bpy module, and a real one with a window."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from editors import grid, picture, project, save, save_apart
from support import ROOT, pixels, run, tree


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    done = run([sys.executable, ROOT / "tools/build-extension", folder])
    assert done.returncode == 0 and "Success parsing" in done.stdout, done.stdout + done.stderr
    return next(folder.iterdir())


@pytest.fixture(autouse=True)
def clean_settings(tmp_path, monkeypatch):
    (tmp_path / "settings").mkdir()
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path / "settings"))


def install(archive):
    options = f"filepath={str(archive)!r}, repo='user_default', enable_on_install=True"
    return f"bpy.ops.extensions.package_install_files({options})"


def test_the_zip_holds_nothing_stray(archive):
    names = [name for name in zipfile.ZipFile(archive).namelist() if not name.endswith("/")]
    others = {
        name
        for name in names
        if not name.endswith((".py", ".gd"))
        and not name.startswith(("sample_maps/", "styles/presets/", "ui/pictures/"))
    }
    assert others == {"blender_manifest.toml", "LICENSE"}


def test_blender_alone_builds_the_same_zip(archive, desktop, tmp_path):
    blender = [desktop, "blender", "--background", "--python", "tools/build-extension"]
    done = run([*blender, "--", tmp_path / "dist"], cwd=ROOT)  # the virtual screen sees only this folder and /tmp
    assert "Success parsing" in done.stdout, done.stdout + done.stderr
    assert sorted(zipfile.ZipFile(f"dist/{archive.name}").namelist()) == sorted(zipfile.ZipFile(archive).namelist())


def test_the_zip_does_the_main_job(archive):
    script = f"""if True:
        import bpy, os, sys
        bpy.ops.wm.read_homefile(use_empty=True)
        {install(archive)}
        bpy.ops.wallslice.build_kit(style="brick")
        bpy.ops.wallslice.add_sample(sample="tour")
        bpy.ops.wallslice.bake_sprites(directory="sheet")
        bpy.ops.wallslice.export_level(filepath="level.glb")
        instances = sum(each.is_instance and max(v.co.z for v in each.object.data.vertices) > 0.5
                        for each in bpy.context.evaluated_depsgraph_get().object_instances)
        print(instances, "walls", "wallslice_addon" in sys.modules, flush=True)
        os._exit(0)
    """
    done = run([sys.executable, "-c", script])
    assert "68 walls False" in done.stdout, done.stdout + done.stderr
    assert pixels("sheet/wall_0.png").shape == (128, 64, 4) and Path("level.glb").exists()


def test_the_commands_run_inside_an_installed_blender(archive, desktop):
    run([desktop, "blender", "-b", "--python-expr", f"import bpy; {install(archive)}; bpy.ops.wm.save_userpref()"])
    done = run(
        [
            desktop,
            "blender",
            "-c",
            "wallslice",
            "build",
            "sample:tour",
            "sample:mine",
            "-o",
            "out/{name}.blend",
            "--jobs",
            "2",
        ]
    )
    assert done.returncode == 0 and sorted(tree("out")) == ["mine.blend", "tour.blend"], done.stdout + done.stderr
    assert run([desktop, "blender", "-c", "wallslice", "check", "missing.txt"]).returncode == 1


def drive(archive, desktop, scenario, script="drive_window.py"):
    for name in {"drive_window.py", script}:
        shutil.copy(Path(__file__).with_name(name), ".")
    window = ["blender", "--factory-startup", "--enable-event-simulate", "-p", "0", "0", "1600", "1000"]
    done = run([desktop, *window, "--python", script, "--", archive, scenario])
    output = done.stdout + done.stderr
    assert "PASSED" in output and "Traceback" not in output and "rna_uiItem" not in output, output


@pytest.mark.parametrize("scenario", ["paint", "slice_and_kits", "blenders_own_tools", "rough_handling"])
def test_in_a_real_window(archive, desktop, scenario):
    drive(archive, desktop, scenario)


@pytest.mark.slow
def test_a_level_is_revised_in_a_real_window(archive, desktop):
    drive(archive, desktop, "revise", "drive_revising.py")


@pytest.mark.slow
def test_an_editors_files_are_dropped_and_followed_in_a_real_window(archive, desktop):
    rows = ["111111", "100001", "101001", "100001", "111111"]
    wider = [f"10{row}" for row in rows]
    save_apart(project(Hall=[grid(rows)]))
    save(project(Hall=[grid(wider)])["levels"][0], "next.ldtkl")
    picture(rows).save("cave.png")
    picture(wider).save("next.png")
    drive(archive, desktop, "live_preview")


@pytest.mark.slow
def test_the_first_minute_with_the_mouse_in_a_real_window(archive, desktop):
    drive(archive, desktop, "first_minute", "drive_sidebar.py")


@pytest.mark.slow
def test_a_level_is_generated_walked_and_staged_in_a_real_window(archive, desktop):
    drive(archive, desktop, "walk_and_stage", "drive_walk.py")
