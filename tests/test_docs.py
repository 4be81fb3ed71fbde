"""Runs what the manual shows. A block that follows a line such as `name.txt`: is written to that file first."""

import re
import shlex
from pathlib import Path

import pytest
from support import ROOT

from wallslice_addon.cli import main
from wallslice_addon.maps.tilemap import Tile
from wallslice_addon.styles.style import Style

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:^`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FIRST_MANUAL = (ROOT / "tests/stored/1/manual.md").read_text(encoding="utf-8").split("\n## ")[1:]


def run_examples(text):
    names = {}
    for file, language, code in BLOCK.findall(text):
        if file:
            Path(file).write_text(code)
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for command in re.findall(r"(?:^|&& )wallslice ([^&\n]+)", code, re.MULTILINE):
                assert main(shlex.split(command)) == 0, command


@pytest.mark.parametrize("page", FIRST_MANUAL, ids=lambda page: page.split()[0])
def test_the_examples_of_version_1_still_run(blender, page):
    run_examples(page)
    assert list(Path().iterdir())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(blender, page):
    text = page.read_text(encoding="utf-8")
    run_examples(text)
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(("settings", "page"), [(Style, "kits.md"), (Tile, "maps.md")])
def test_every_key_of_a_file_is_documented(settings, page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert [name for name in settings.specs() if f"`{name}`" not in text and name != "glyph"] == []


def test_doors_are_known_only_to_their_rule_their_art_and_the_formats():
    package = ROOT / "wallslice_addon"
    texts = {p.relative_to(package).as_posix(): p.read_text("utf-8").lower() for p in package.rglob("*.py")}
    knowing = {name for name, text in texts.items() if "door" in text.replace("door_color", "")}
    rule, art = {"assembly/doors.py", "assembly/rules.py"}, {"kits/door.py", "kits/slots.py"}
    assert knowing == rule | art | {"maps/kinds.py", "styles/style.py", "engines/custom.py"}
