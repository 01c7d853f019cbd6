"""The rules of `test_ownership.py` in replays: one of version 1 plays by the rules of its time."""

import json

from commands import hyperview

GAME = """
import ecs_hyperview as hv

game, menu = hv.Scene(), hv.Scene()
empty = game.snapshot()
keys = game.input

def spawn():
    game.spawn(hv.Gob(hv.box(40, 40), 0, 0), hv.Pickable())

spawn()
game.on_press("p")(lambda: game.stack.push(menu))
menu.on_press("space")(menu.stack.pop)
game.on_press("l")(lambda: game.restore(empty))
game.on(hv.Restored, lambda _: spawn())

@game.add_system
def report(world):
    print(keys.held("space"), keys.released("mouse_left"), keys.drag and keys.drag.entity)

SCRIPT = iter(["+p -p", "+space", "", "-space +mouse_left", "-mouse_left +mouse_left", "+l", ""])

def supply(world):
    for word in next(SCRIPT, "").split():
        world.input.hold(word[1:], word[0] == "+")

game.run(steps=8, pilot=lambda scene: scene.add_system(supply))
"""
VERSION_1 = {
    **{"format": "hyperview-replay", "version": 1, "kind": "script", "name": "game.py", "seed": 0},
    **{"scene_seeds": [0, 0], "steps": 8, "stops": [8], "error": None, "rewinds": {}, "hashes": {}},
    "input": {
        "2": [["p", 1], ["p", 0]],
        "3": [["space", 1]],
        "5": [["space", 0], ["mouse_left", 1]],
        "6": [["mouse_left", 0], ["mouse_left", 1]],
        "7": [["l", 1]],
    },
}
IDLE, DRAGGING = "False False None", "False False 1"
"""Of the eight steps, six report: the menu has one, and the load ends another before its turn."""


def test_a_version_1_replay_still_jumps_misses_a_release_and_drags_a_stranger(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "r.json").write_text(json.dumps(VERSION_1))
    done = hyperview("replay", "r.json", "game.py", cwd=tmp_path)
    assert done.stdout.splitlines()[:6] == [IDLE, IDLE, "True False None", *[DRAGGING] * 3]


def test_a_new_recording_does_none_of_that_and_replays_so(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    wanted = [IDLE, IDLE, IDLE, DRAGGING, "False True 1", IDLE]
    for command in (("run", "game.py", "--save-replay", "r.json"), ("replay", "r.json", "game.py")):
        done = hyperview(*command, cwd=tmp_path)
        assert (done.returncode, done.stdout.splitlines()[:6]) == (0, wanted), done.stderr
