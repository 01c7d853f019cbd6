"""Runs one of the docs' programs in a process that was started for it."""

import multiprocessing
import os
import runpy
import sys

import pytest


def run_program(script, log):
    """Does what `python script` would with no display, or `pytest script` if it holds tests."""
    with open(log, "wb") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    os.chdir(script.parent)
    os.environ["HYPERVIEW_HEADLESS"] = "1"
    os.environ["HYPERVIEW_PLAYER_FOLDER"] = str(script.parent / "player")
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    # A program that starts processes of its own gets the system's usual way to do so.
    multiprocessing.set_start_method(None, force=True)
    sys.argv[:] = [str(script)]
    sys.path.insert(0, str(script.parent))
    if "def test_" in script.read_text("utf-8"):
        sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", script.name]))
    runpy.run_path(str(script), run_name="__main__")
