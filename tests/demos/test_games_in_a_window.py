"""Each game, played with real key presses and clicks."""

import pytest
from xvfb import PATIENCE_SECONDS, virtual_display

WATCHER = """
import ecs_hyperview as hv
from ecs_hyperview.demos.{name} import *

scene = build()
game = scene.resource(Game)
scene.add_system(lambda _: scene.stop() if {goal} else None)
scene.run()
print("reached:", bool({goal}))
"""


@pytest.mark.parametrize(
    ("name", "title", "clicks", "keys", "goal"),
    [
        ("artillery", "Artillery", [], ["space"], "game.wait > 0"),
        ("asteroids", "Asteroids", [], ["space"], "len(scene.query(Shot)) >= 2"),
        ("dungeon", "Dungeon", [], ["Right", "space"], "game.stones >= 2"),
        ("platformer", "Meadow Run", [(400, 310)], ["Right"], "game.coins >= 2"),
        ("strategy", "Strategy", [(268, 608)], ["space"], "scene.selection and game.gold == 110"),
        ("towers", "Towers", [(60, 60), (727, 574)], [], "game.wave and game.money == 80"),
    ],
)
def test_a_game_answers_its_controls(name, title, clicks, keys, goal):
    with virtual_display() as screen:
        game = screen.start(["-c", WATCHER.format(name=name, goal=goal)])
        screen.window(title)
        for x, y in clicks:
            screen.click(x, y)
        for key in keys:
            screen.xdotool("keydown", key)
        assert "reached: True" in game.communicate(timeout=PATIENCE_SECONDS)[0]
