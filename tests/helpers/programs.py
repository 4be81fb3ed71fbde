"""Finds the outside programs that tests run, and skips a test whose program is missing."""

import os
import shutil
from pathlib import Path

import pytest


def tool(relative, required_in_ci=True):
    path = Path(os.environ.get("WALLSLICE_TOOLS", "/nowhere")) / relative
    if not path.exists():
        missing(f"{relative} is not under WALLSLICE_TOOLS", required_in_ci)
    return path


def missing(what, required_in_ci=True):
    stop = pytest.fail if required_in_ci and os.environ.get("WALLSLICE_CI") else pytest.skip
    stop(f"NOT RUN: {what}; .ci/run shows how to install it")


def program(name):
    return shutil.which(name) or missing(f"{name} is not on the PATH")
