"""Real keyboard layouts in a real window, and the signals that end it."""

import ctypes
import os
import shutil
import signal
import subprocess

import pytest
from commands import COMMAND, hyperview
from xvfb import PATIENCE_SECONDS, virtual_display, wait_for

GAME = """
import ecs_hyperview as hv

scene = hv.Scene((160, 120), title="layouts")
keys = scene.input
keys.bind_defaults()
names = "up left 1 semicolon equal plus tab escape shift ralt num_4 num_enter".split()
hint = hv.Text("")
scene.spawn(hv.Gob(x=80, y=60), hint)

@scene.add_system
def report(world):
    for sign, happened in (("+", keys.pressed), ("-", keys.released)):
        for name in filter(happened, names):
            print(sign + name)
    labels = "".join(map(keys.label, ["w", "a", "semicolon", "bracketleft", "1"]))
    if labels != hint.text:
        hint.text = labels
        print(ascii(labels))

scene.run()
"""
W, A, ONE, SEMICOLON, EQUAL, TAB, SHIFT, ALTGR, NUM_4, NUM_ENTER, CAPS = (
    *(25, 38, 10, 47, 21, 23, 50, 108, 83, 104, 66),
)
"""X key codes, from xkb's keycodes/evdev. xdotool takes a number of two digits or more as one."""
CORE_KEYBOARD = 0x100


class Typist:
    def __init__(self, screen, folder):
        self.screen, self.folder, self.read = screen, folder, 0

    def layout(self, *arguments):
        subprocess.run(["setxkbmap", *arguments], env=self.screen.env, check=True)

    def switch_to_layout(self, index):
        """As a desktop's indicator does. xdotool undoes a switch that its own keys make."""
        xlib = ctypes.CDLL("libX11.so.6")
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(xlib.XOpenDisplay(self.screen.display.encode()))
        xlib.XkbLockGroup(display, CORE_KEYBOARD, index)
        xlib.XCloseDisplay(display)

    def start(self, *flags):
        (self.folder / "game.py").write_text(GAME)
        with (self.folder / "log").open("w") as log:
            arguments = [*COMMAND, "run", "game.py", "--save-replay", "r.json", *flags]
            self.process = self.screen.start(arguments, cwd=self.folder, stdout=log)
        self.screen.window("layouts")

    def expect(self, *lines):
        def arrived():
            log = (self.folder / "log").read_text().splitlines()[self.read :]
            return log if len(log) >= len(lines) or self.process.poll() is not None else None

        assert sorted(wait_for(arrived, lines)) == sorted(lines)
        self.read += len(lines)

    def replays(self):
        again = hyperview("replay", "r.json", "game.py", "--no-window", cwd=self.folder)
        assert again.returncode == 0, again.stderr
        return "hashes checked match" in again.stdout


@pytest.fixture
def typist(tmp_path):
    if not shutil.which("setxkbmap"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs setxkbmap")
    with virtual_display((320, 240)) as screen:
        # The server gives xdotool's keyboard a layout of its own at its first key.
        screen.key("Shift_L")
        yield Typist(screen, tmp_path)


def test_keys_stay_in_place_and_labels_follow_the_layout_in_a_replay_too(typist):
    typist.layout("fr")
    typist.start()
    places = {W: "up", A: "left", ONE: "1", SEMICOLON: "semicolon", ALTGR: "ralt"}
    places |= {NUM_4: "num_4", NUM_ENTER: "num_enter"}
    for layout, labels in (("fr", "ZQM^1"), ("ru", "ЦФЖ\u04251"), ("de", "WAÖÜ1"), ("us", "WA;[1")):
        typist.layout(layout)
        typist.expect(ascii(labels))
        typist.screen.key(*places)
        typist.expect(*(sign + name for name in places.values() for sign in "+-"))

    for key, names in ((ONE, ["1"]), (TAB, ["tab"]), (EQUAL, ["equal", "plus"])):
        typist.screen.xdotool("keydown", SHIFT, "keydown", key, "keyup", SHIFT, "keyup", key)
        typist.expect(*(sign + name for name in ("shift", *names) for sign in "+-"))

    typist.layout("us,ru", "-option", "caps:escape")
    typist.screen.key(CAPS)
    typist.expect("+escape", "-escape")
    typist.screen.xdotool("keydown", W)
    typist.expect("+up")
    typist.switch_to_layout(1)
    typist.expect(ascii("ЦФЖ\u04251"))
    typist.screen.xdotool("keyup", W)
    typist.expect("-up")

    typist.process.send_signal(signal.SIGINT)
    assert typist.process.wait(PATIENCE_SECONDS) == 130
    assert typist.replays()


def test_a_game_that_is_told_to_end_writes_its_files(typist):
    typist.start("--screenshot", "last.png")
    typist.expect(ascii("WA;[1"))
    typist.process.terminate()
    assert typist.process.wait(PATIENCE_SECONDS) == 143
    assert (typist.folder / "last.png").exists()
    assert typist.replays()
