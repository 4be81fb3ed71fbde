"""Runs what the manual shows. A block that follows a line such as `name.txt`: is written to that file first."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from support import ROOT, run, tree

from wallslice_addon.cli import main
from wallslice_addon.maps.tile import Tile
from wallslice_addon.styles.style import Style

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:^`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Bare and plain, or in double quotes and free of what a shell expands even there.
PORTABLE_WORD = re.compile(r'[\w./:=*+…-]+|"[^"$%`!\\]+"')
FIRST_MANUAL = (ROOT / "tests/stored/1/manual.md").read_text(encoding="utf-8").split("\n## ")[1:]


def run_examples(text, do=lambda command: main(shlex.split(command))):
    names = {}
    for file, language, code in BLOCK.findall(text):
        if file:
            Path(file).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for command in re.findall(r"(?:^|&& )wallslice ([^&\n]+)", code, re.MULTILINE):
                assert do(command) == 0, command


@pytest.mark.parametrize("page", FIRST_MANUAL, ids=lambda page: page.split()[0])
@pytest.mark.slow
def test_the_examples_of_version_1_still_run(blender, page):
    run_examples(page)
    assert list(Path().iterdir())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.slow
def test_examples_run_and_links_lead_somewhere(blender, page):
    text = page.read_text(encoding="utf-8")
    run_examples(text)
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []


@pytest.mark.slow
@pytest.mark.skipif(os.name != "nt", reason="needs cmd.exe")
@pytest.mark.parametrize("page", [page for page in PAGES if "```sh" in page.read_text("utf-8")], ids=lambda p: p.name)
def test_examples_run_in_cmd(blender, page):
    def in_cmd(command):
        done = run(f'"{sys.executable}" -m wallslice_addon {command}', shell=True)
        assert done.returncode == 0, done.stderr
        return done.returncode

    run_examples(page.read_text(encoding="utf-8"), in_cmd)
    assert [name for name in tree(".") if set(name) & set("'\"{}")] == []


def commands(page):
    """What a reader would type: the lines of shell blocks, and commands and options within sentences."""
    text = page.read_text(encoding="utf-8")
    blocks = [code for _, language, code in BLOCK.findall(text) if language == "sh" and "-m venv" not in code]
    inline = re.findall(r"`([^`]+)`", BLOCK.sub("", text))
    typed = [each for each in inline if re.match(r"--\w|(wallslice|blender|python|pip) ", each)]
    return [line for code in blocks for line in code.splitlines()] + typed


def is_portable(command):
    return all(PORTABLE_WORD.fullmatch(word) for word in re.findall(r'(?:"[^"]*"|\S)+', command))


@pytest.mark.parametrize(
    "word", ["'a b'", "1,2", "#FF0000", "@", "{name}.png", "$A", '"$A"', '"%A%"', "a && b", "a; b", "a\\b", '""', '"a']
)
def test_a_word_that_some_shell_would_change_is_noticed(word):
    assert not is_portable(f"wallslice build {word}")


def test_commands_mean_the_same_in_sh_cmd_and_powershell():
    found = [command for page in PAGES for command in commands(page)]
    assert len(found) > 40 and [command for command in found if not is_portable(command)] == []


def test_the_readme_installs_in_the_same_way_on_windows():
    blocks = [(language, code.strip()) for _, language, code in BLOCK.findall(PAGES[0].read_text(encoding="utf-8"))]
    expected = [
        code.replace("python3", "python").replace(". .venv/bin/", ".venv\\Scripts\\").replace("'", "")
        for language, code in blocks
        if language == "sh"
    ]
    # Windows PowerShell 5.1 has no &&, so it hands the line to cmd.exe.
    assert [code for language, code in blocks if language == "bat"] == [f'cmd /c "{code}"' for code in expected] != []


@pytest.mark.parametrize(("settings", "page"), [(Style, "kits.md"), (Tile, "maps.md")])
def test_every_key_of_a_file_is_documented(settings, page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert [name for name in settings.specs() if f"`{name}`" not in text and name != "glyph"] == []


def test_what_loops_over_the_assembly_knows_no_kind_of_tile():
    package = ROOT / "wallslice_addon"
    general = (
        "blender/levels/*.py",
        "blender/exporting/*.py",
        "engines/copies/*.py",
        "engines/model.py",
        "assembly/merge.py",
    )
    paths = [path for pattern in general for path in package.glob(pattern) if path.stem != "level_upgrades"]
    assert len(paths) > 30
    assert [path.name for path in paths if re.search(r"(?i)door|stairs", path.read_text("utf-8"))] == []
