"""Real processes on loopback, with and without windows."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from xvfb import environment, virtual_display, wait_for

pytest.importorskip("websockets")
pytestmark = [pytest.mark.slow, pytest.mark.desktop]

HOST = ("--host", "--address", "127.0.0.1")
GAME = """
import random
import ecs_hyperview as hv

SPEED = 1
scene = hv.Scene(seed=random.SystemRandom().getrandbits(80))
scene.input.bind(go="space")
gobs = [hv.Gob(hv.box(9, 9), random.random(), scene.random.random()) for _ in range(2)]
for gob in gobs:
    scene.spawn(gob)

@scene.add_system
def move(world):
    for player, gob in enumerate(gobs):
        gob.x += SPEED * scene.input.player(player).value("go") * random.random()

def pilot(scene):
    scene.add_system(lambda _: scene.input.hold("go", scene.steps % 14 < 7))

scene.run(pilot=pilot)
print("At", [gob.x for gob in gobs])
"""


@pytest.fixture
def start(tmp_path):
    with ExitStack() as cleanup:

        def start(*arguments):
            command = [sys.executable, "-m", "ecs_hyperview", *arguments]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            process = subprocess.Popen(command, text=True, cwd=tmp_path, env=environment(), **pipes)
            cleanup.enter_context(process)
            cleanup.callback(process.kill)
            return process

        (tmp_path / "game.py").write_text(GAME)
        yield start


def line_of(process, start):
    return next(it for it in process.stdout if it.startswith(start)).removeprefix(start).strip()


def test_a_script_plays_by_the_flags_and_each_peer_writes_the_same_replay(start, tmp_path):
    run = ("run", "game.py", "--steps", "120", "--save-replay")
    host = start(*run, "a.json", *HOST)
    guest = start(*run, "b.json", "--join", line_of(host, "Invitation:"), "--lag", "150")
    places = line_of(host, "At")
    assert line_of(guest, "At") == places
    assert (host.wait(60), guest.wait(60)) == (0, 0)
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    replay = start("replay", "b.json", "game.py", "--no-window")
    assert line_of(replay, "At") == places
    assert "hashes checked match" in replay.stdout.read()


def test_other_code_is_refused_on_both_sides(start, tmp_path):
    (tmp_path / "other.py").write_text(GAME.replace("SPEED = 1", "SPEED = 2"))
    host = start("run", "game.py", "--steps", "60", *HOST)
    guest = start("run", "other.py", "--steps", "60", "--join", line_of(host, "Invitation:"))
    for process in (guest, host):
        assert "different code or assets: the game's script" in process.stdout.read()
        assert process.wait(60) == 2


WATCHED = """
import ecs_hyperview as hv
from ecs_hyperview.demos import versus

def build():
    scene = versus.build()
    duel = scene.resource(versus.Duel)
    scene.every(0.25, lambda: print("Chosen", *duel.chosen))
    return scene

scene = versus.build()
hv.ui.lobby(scene, build, address="127.0.0.1")
scene.run()
"""


def test_two_windows_meet_in_the_lobby(tmp_path):
    (tmp_path / "game.py").write_text(WATCHED)
    with virtual_display((800, 600)) as one, virtual_display((800, 600)) as two:
        host, guest = (it.start([tmp_path / "game.py"]) for it in (one, two))
        for screen in (one, two):
            screen.window("Versus")
            wait_for(lambda screen=screen: len(screen.grab().getcolors(2**20)) > 50, "the lobby")
        one.key("Return")
        invitation = line_of(host, "Invitation:")
        time.sleep(1)
        one.grab().save(tmp_path / "lobby.png")
        two.key("Down")
        two.xdotool("type", invitation)
        two.key("Return")
        line_of(guest, "Chosen")
        two.key("d")
        line_of(host, "Chosen Fern Wren")
        two.grab().save(tmp_path / "game.png")


SAVER = """
import ecs_hyperview as hv
from ecs_hyperview.demos import emberdeep

def pilot(scene):
    @scene.add_system
    def play(_):
        stack, menu = scene.stack, hv.ui.active(scene)
        if scene.steps % 20 == 10:
            if menu and menu.name == "slots":
                print("Slots", menu.children[1].children[0].label)
            is_at_top = len(stack) > 1 and scene.steps < 20
            is_playing = not menu and scene.find_resource(emberdeep.parts.Cave)
            # Only the host presses, since the same key from both would count twice.
            if "one" in str(hv.player_folder("x").parent.name):
                scene.input.tap("p" if is_playing else "down" if is_at_top else "enter")

emberdeep.build().run(pilot=pilot)
"""


def test_players_with_other_folders_options_and_clocks_save_in_one_game(
    start, tmp_path, monkeypatch
):
    (tmp_path / "game.py").write_text(SAVER)
    (own := tmp_path / "two" / "Emberdeep").mkdir(parents=True)
    values = {"language": "de", "shake": False}
    options = {"format": "ecs_hyperview options", "version": 1, "values": values}
    (own / "options.json").write_text(json.dumps(options | {"controls": {"0": {"fire": ["x"]}}}))
    run = ("run", "game.py", "--steps", "700")
    monkeypatch.setenv("HYPERVIEW_PLAYER_FOLDER", str(tmp_path / "one"))
    host = start(*run, *HOST)
    monkeypatch.setenv("HYPERVIEW_PLAYER_FOLDER", str(own.parent))
    monkeypatch.setenv("TZ", "XYZ-9")
    guest = start(*run, "--join", line_of(host, "Invitation:"))
    said = host.stdout.read(), guest.stdout.read()
    assert (host.wait(60), guest.wait(60)) == (0, 0), said
    assert "Slots Slot 1: " in said[0]
    assert len(list(tmp_path.glob("*/Emberdeep/slot-*.json"))) >= 2
