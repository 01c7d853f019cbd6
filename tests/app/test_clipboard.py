"""The clipboard of a real X display, with xclip as the other program."""

import shutil
import signal
import subprocess

import pytest
from xvfb import PATIENCE_SECONDS, virtual_display, wait_for

TEXT = "\u043f\u0440\u0438\u0432\u0435\u0442"
GAME = """
import ecs_hyperview as hv

scene = hv.Scene((320, 240), title="test game")
hv.ui.menu(scene, field := hv.ui.text_field("Name"))
scene.after(0.1, lambda: print("ready"))

def report(signal, edge, _player):
    if signal[0] in ("paste", "fullscreen"):
        print(ascii(signal[1]))

scene.input.interceptors.insert(0, report)
scene.run()
"""
XCLIP = ["xclip", "-selection", "clipboard"]


def test_pasting_and_copying_survive_a_hung_program_and_full_screen():
    if not shutil.which("xclip"):
        pytest.skip("needs xclip")
    with virtual_display((640, 480)) as screen:

        def copied():
            ask = {"env": screen.env, "capture_output": True, "timeout": PATIENCE_SECONDS}
            return subprocess.run([*XCLIP, "-o"], **ask).stdout == TEXT.encode()

        owner = subprocess.Popen([*XCLIP, "-quiet"], env=screen.env, stdin=subprocess.PIPE)
        screen.processes.append(owner)
        owner.stdin.write(TEXT.encode())
        owner.stdin.close()
        wait_for(copied, "xclip's text")
        lines = screen.start(["-c", GAME]).stdout
        screen.window("test game")
        assert next(lines) == "ready\n"
        screen.key("ctrl+v")
        assert next(lines).strip() == ascii(TEXT)
        owner.send_signal(signal.SIGSTOP)
        screen.key("ctrl+v")
        assert next(lines).strip() == "''"
        owner.kill()
        screen.key("--delay", "200", "ctrl+a", "ctrl+c")
        wait_for(copied, "the game's text")
        screen.key("F11")
        assert next(lines) == "1\n"
        assert copied()
