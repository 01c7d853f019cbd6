import os
import subprocess
import sys

import pytest

from ecs_hyperview.tools.export.desktop import RUN_WHAT_IS_BUILT

GAME = b"""
import ecs_hyperview as hv

class Errand:
    def run(self):
        pass

def build():
    print("built")
    scene = hv.Scene()
    scene.after(0.1, scene.stop)
    return scene

"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", [b"", b"Errand().run()", b"build().run()"])
def test_a_packed_script_plays_its_scene_once_whatever_else_it_runs(tmp_path, ending):
    (script := tmp_path / "game.py").write_bytes(GAME + ending + RUN_WHAT_IS_BUILT)
    headless = os.environ | {"HYPERVIEW_HEADLESS": "1"}
    said = subprocess.check_output([sys.executable, script], env=headless, cwd=tmp_path)
    assert (said.count(b"built"), said.count(b"Wrote")) == (1, 1)
