"""`--watch` from the command, in a real window."""

import json

import pytest

from tests.support.xvfb import virtual_display, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.desktop]

DEMO = '''"""A square."""
import ecs_hyperview as hv

def build(seed):
    scene = hv.Scene((200, 200), title="Square", background="blue")
    gob = hv.Gob(hv.box(4, 4), 20, 50)
    scene.spawn(gob)

    @scene.on_press("d")
    def hop():
        gob.x += 80
        gob.y += 0

    return scene
'''
COMMAND = """
import sys
from ecs_hyperview import demos
from ecs_hyperview.tools.cli.main import main
demos.__path__ = [sys.argv[1]]
main(["demo", "square", "--watch", "--save-replay", sys.argv[1] + "/run.json"])
"""


def test_a_demo_is_edited_broken_mended_and_taken_again(tmp_path):
    path = tmp_path / "square.py"
    path.write_text(DEMO)
    with virtual_display() as screen:

        def shows(place, color):
            def is_near():
                found = screen.grab().getpixel(place)
                return all(abs(a - b) < 40 for a, b in zip(found, color, strict=True))

            wait_for(is_near, f"{color} at {place}")

        process = screen.start(["-c", COMMAND, tmp_path])
        screen.window("Square")
        shows((20, 50), (255, 255, 255))
        green = DEMO.replace("blue", "lime")
        path.write_text(green.replace("+= 0", "+= nothing"))
        shows((150, 150), (0, 255, 0))
        screen.key("d")
        shows((150, 150), (32, 45, 12))  # Under the traceback.
        path.write_text(green)
        shows((100, 50), (255, 255, 255))
        screen.key("F9")
        shows((60, 50), (255, 64, 200))
        screen.key("Escape")
        output = process.communicate(timeout=60)[0]
    assert process.returncode == 0
    assert "NameError" in output
    signals = json.loads((tmp_path / "run.json").read_text())["input"].values()
    assert sum(["d", 1] in step for step in signals) == 1
