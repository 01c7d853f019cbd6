"""One play of the game from its start, with no window, and the input for it."""

import ast
import io
import random
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from inspect import isfunction
from typing import Any

from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.playback import Playback
from ecs_hyperview.app.replay import Replay
from ecs_hyperview.app.stack import SceneStack, layers_of
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input import CONTROLS, Input, Signal
from ecs_hyperview.tools.check.probe import RunProbe
from ecs_hyperview.tools.check.source import GameSource
from ecs_hyperview.tools.script import Script

_USUAL_CONTROLS = ("left", "right", "up", "down", "space", "enter", "mouse_left")
_CHANGES_PER_STEP = 0.3


class _Over(BaseException):
    """Leaves the script, so that what follows its call of `run` does not run."""


class Play:
    """The game under way on a recording's input. As in a replay, it writes no file."""

    def __init__(self, source: GameSource, replay: Replay, probe: RunProbe) -> None:
        self.source, self.replay, self.probe = source, replay, probe
        self.playback = Playback(replace(replay, hashes={}))
        self.launch = Launch(playback=self.playback, steps=replay.steps)
        self.pilot: Any = None

    @property
    def steps(self) -> int:
        return self.launch.recording.steps

    def run(self, script: Script, drive: Callable[["Play"], None]) -> None:
        """Starts the script, and has `drive` take the steps in place of its call of `run`."""

        def driver(scene: World, pilot: Any) -> None:
            self.layers = layers_of(scene)
            if not self.layers.holds(scene):
                scene.resource(SceneStack).reset(scene)
            own = getattr(sys.modules["__main__"], "pilot", None)
            self.pilot = pilot or (own if isfunction(own) else None)
            self.layers.running = True
            try:
                drive(self)
            finally:
                for layer in self.layers.items:
                    layer.scene.close()
            raise _Over

        self.launch.driver = driver
        script.code = self.source.compiled(str(script.path))
        self.probe.begin_step(0)
        silenced = redirect_stdout(io.StringIO())
        with self.source.probed(self.probe), launched(self.launch), silenced, suppress(_Over):
            script.start()

    @property
    def stack(self) -> SceneStack[Any]:
        return self.layers.top.resource(SceneStack)

    def bookmark(self) -> Callable[[], None]:
        """Returns a function that rewinds to now: the scenes, the recording and the files."""
        recording, snapshot = self.launch.recording, self.stack.snapshot()
        steps, seeds, written = self.steps, len(recording.scene_seeds), dict(self.playback.written)

        def rewind() -> None:
            snapshot.restore()
            recording.steps, self.playback.written = steps, written
            del recording.scene_seeds[seeds:]

        return rewind

    def scenes(self) -> list[World]:
        return [layer.scene for layer in self.layers.items]

    def step(self, *, dictated: bool = True) -> list[Signal]:
        """Takes the recording's next step, and returns the signals that it read."""
        self.launch.recording.steps += 1
        self.probe.begin_step(self.steps)
        scene = self.layers.focus()
        devices = scene.resource(Input).devices
        devices.consumed = []
        if dictated:
            self.playback.dictate(scene, self.steps)
        self.layers.step()
        return devices.consumed


def record_input(play: Play) -> None:
    """Fills the play's replay with its pilot's input or, if it has none, a random player's."""
    replay = play.replay
    # A scene's seed is often drawn by chance, and a replay keeps it.
    replay.scene_seeds = play.launch.recording.scene_seeds.copy()
    if play.pilot:
        play.layers.use(play.pilot)
    player = None if play.pilot else _RandomPlayer(play.source)
    while play.steps < replay.steps:
        if player:
            player.act(play.layers.focus())
        if signals := play.step(dictated=False):
            replay.input[play.steps] = signals
        if play.pilot and play.layers.stopped:
            replay.steps = play.steps


class _RandomPlayer:
    """Works the pointer, and the controls that the game binds or names."""

    def __init__(self, source: GameSource) -> None:
        nodes = [node for tree in source.trees.values() for node in ast.walk(tree)]
        texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
        self._named = {*_USUAL_CONTROLS, *(control for control in CONTROLS if control in texts)}
        self._chance = random.Random(0)

    def act(self, scene: World) -> None:
        chance, keys = self._chance, scene.resource(Input)
        if chance.random() >= _CHANGES_PER_STEP:
            return
        width, height = scene.resource(Settings).size
        keys.move_pointer(chance.uniform(0, width), chance.uniform(0, height), screen=True)
        control = chance.choice(sorted(c for c in CONTROLS if c in self._named or keys.uses(c)))
        keys.devices.set_level(control, float(not keys.devices.levels.get(control)))
