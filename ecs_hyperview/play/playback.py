"""Follows a replay: dictates each step's input, repeats its rewinds and checks its hashes."""

from ecs_hyperview.core.world import World
from ecs_hyperview.saves.api import Moment, state_hash
from ecs_hyperview.saves.replay import Replay
from ecs_hyperview.systems.input import Devices, Input

HASH_LENGTH = 16
"""Characters of a state hash that a replay keeps."""


class ReplayDiffersError(Exception):
    """The game did not do what it did when it was recorded."""


def short_hash(scene: World) -> str:
    return state_hash(scene)[:HASH_LENGTH]


class Playback:
    """The place reached in a replay."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.checking = True
        """False once the viewer has rewound, since a restore need not continue bit for bit."""
        self.hashes_checked = 0
        self._matched = -1
        self._snapshots: dict[int, Moment] = {}
        self._last_use = {to: step for step, targets in replay.rewinds.items() for to in targets}

    def dictate(self, scene: World, step: int) -> None:
        """Makes the scene's next step read the recorded input, and no other."""
        scene.resource(Input).devices.dictated = self.replay.input.get(step, [])

    def check(self, scene: World, step: int) -> None:
        """Raises ReplayDiffersError unless the scene is as it was after `step` in the recording."""
        if not self.checking or step not in self.replay.hashes:
            return
        if short_hash(scene) == self.replay.hashes[step]:
            self._matched = step
            self.hashes_checked += 1
        elif step == 0:
            raise ReplayDiffersError("the state differs at step 0, before any input")
        elif self._matched == step - 1:
            raise ReplayDiffersError(f"the state first differs at step {step}")
        else:
            first = self._matched + 1
            raise ReplayDiffersError(f"the state first differs between steps {first} and {step}")

    def rewinds_after(self, scene: World, step: int) -> list[tuple[int, Moment]]:
        """The snapshots that the player restored after this step, each with its own step."""
        if step in self._last_use:
            self._snapshots[step] = Moment(scene)
        targets = self.replay.rewinds.get(step, [])
        due = [(to, self._snapshots[to]) for to in targets if to in self._snapshots]
        for to, _ in due:
            if self._last_use[to] == step:
                self._snapshots.pop(to, None)
        return due

    def seek(self, scene: World, step: int) -> None:
        """Puts the keys and the pointer back as they were after an earlier step."""
        self.checking = False
        earlier = Devices()
        for recorded, signals in self.replay.input.items():
            for signal in signals if recorded <= step else ():
                earlier.apply(signal)
        scene.resource(Input).devices.take_over(earlier)
