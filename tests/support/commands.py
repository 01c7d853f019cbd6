"""Small scripts that stand for a user's game, and ways to give them to the command."""

import subprocess
import sys

from xvfb import environment

COMMAND = ["-m", "ecs_hyperview"]

WALKER = """
import random
import ecs_hyperview as hv

def level():
    scene = hv.Scene((200, 100), seed=7, title="walker")
    gob = hv.Gob(hv.box(10, 10, color=(255, 0, 0)), 50, 50)
    scene.spawn(gob, hv.Pickable())

    @scene.add_system
    def walk(world):
        gob.x += world.input.axis("left", "right")
        gob.z = world.random.random() + random.random()
        # MORE

    return scene

def pilot(scene):
    @scene.add_system
    def fly(world):
        world.input.tap("enter")
        world.input.hold("right", world.steps % 10 < 5)
        if world.steps == 3:
            world.input.click(52, 50)

title = hv.Scene((200, 100), seed=5)
title.on_press("enter")(lambda: title.stack.replace(level()))
title.run(pilot=pilot)
print("final", title.stack.top.state_hash())
"""
"""A title screen, then a box that the arrow keys move. Its pilot leaves the title in two steps."""


def hyperview(*arguments, cwd, **variables) -> subprocess.CompletedProcess[str]:
    """Runs the command in a fresh process with no display."""
    return python(*COMMAND, *arguments, cwd=cwd, **variables)


def python(*arguments, cwd, **variables) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, *map(str, arguments)]
    env = environment(**{"HYPERVIEW_HEADLESS": "1", **variables})
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=600)
