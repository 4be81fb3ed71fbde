"""What goes wrong only on Windows. `tools/test-on-windows` runs these under Wine."""

import ctypes
import os
import stat
from pathlib import Path

import pytest
from support import command, environment, run, tree

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def set_access(path, descriptor):
    """`descriptor` is a list of permissions in SDDL."""
    security, binary = ctypes.windll.advapi32, ctypes.c_void_p()
    assert security.ConvertStringSecurityDescriptorToSecurityDescriptorW(descriptor, 1, ctypes.byref(binary), None)
    assert security.SetFileSecurityW(str(path), 4, binary)


@pytest.fixture
def shut():
    """A folder that everyone may read and no one may write in."""
    folder = Path("shut").absolute()
    folder.mkdir()
    set_access(folder, "D:P(A;;FRFX;;;WD)")
    yield folder
    set_access(folder, "D:P(A;;FA;;;WD)")


@pytest.mark.parametrize("arguments", ["convert sample:tour -o shut/a.json", "bake -o shut"])
def test_a_folder_without_permission_gets_one_message(shut, arguments):
    done = run(command(*arguments.split()))
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "shut: cannot write here" in done.stderr
    assert not list(shut.iterdir())


def test_a_render_goes_on_when_the_temporary_folder_has_no_permission(shut):
    done = run(command("bake", "--tile-px", 8, "-o", "out"), env=environment() | {"TMPDIR": str(shut)})
    assert done.returncode == 0 and "wall_0.png" in tree("out"), done.stderr


def test_the_folder_of_records_is_hidden():
    assert run(command("convert", "sample:tour", "-o", "out/a.json")).returncode == 0
    assert Path("out/.wallslice").stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN
    assert not Path("out/a.json").stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN
