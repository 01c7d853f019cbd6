"""Follows a replay: dictates each step's input, repeats its rewinds and checks its hashes."""

from collections.abc import Iterable

from ecs_hyperview.app.replay import SOLVER, Read, Replay
from ecs_hyperview.core.stopwatch import charged_to
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.api import state_hash
from ecs_hyperview.saves.memory import RewindState
from ecs_hyperview.systems.input import Devices, Input

HASH_LENGTH = 16
"""Characters of a state hash that a replay keeps."""


class ReplayDiffersError(Exception):
    """The game did not do what it did when it was recorded."""


def short_hash(scene: World) -> str:
    with charged_to("(replay hashes)"):
        return state_hash(scene)[:HASH_LENGTH]


class Playback:
    """The place reached in a replay."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.checking = replay.solver == SOLVER
        """False for another solver's hashes, and once the viewer has rewound, since a restore need
        not continue bit for bit."""
        self.hashes_checked = 0
        self.written: dict[str, bytes] = {}
        """What the game has written, by path. None of it reaches the disk."""
        self._unread = _by_step(replay.reads)
        self._matched = -1
        self._snapshots: dict[int, RewindState] = {}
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
            return
        where = f"first differs between steps {self._matched + 1} and {step}"
        if step == 0:
            where = "differs at step 0, before any input"
        elif self._matched == step - 1:
            where = f"first differs at step {step}"
        skipped = [read for at, reads in self._unread.items() if at <= step for read in reads]
        if skipped:
            where += f"; the recorded run loaded {skipped[0].name!r}, and this one did not try to"
        raise ReplayDiffersError(f"the state {where}")

    def take_read(self, step: int, name: str) -> Read | None:
        """The next time in this step that the recorded run read a file of this name."""
        reads = self._unread.get(step, [])
        return next((reads.pop(i) for i, read in enumerate(reads) if read.name == name), None)

    def summary(self, steps: int) -> str:
        """What to tell the viewer at the end."""
        checked, replay = self.hashes_checked, self.replay
        verdict = f"all {checked} state hashes checked match" if checked else "no hashes to check"
        if replay.solver != SOLVER:
            which = "an older" if replay.solver < SOLVER else "a newer"
            verdict = f"it was recorded with {which} solver, so its hashes were not checked"
        return f"Replayed {steps} of {replay.steps} steps; {verdict}."

    def rewinds_after(self, scene: World, step: int) -> list[tuple[int, RewindState]]:
        """The snapshots that the player restored after this step, each with its own step."""
        if step in self._last_use:
            self._snapshots[step] = RewindState(scene)
        targets = self.replay.rewinds.get(step, [])
        due = [(to, self._snapshots[to]) for to in targets if to in self._snapshots]
        for to, _ in due:
            if self._last_use[to] == step:
                self._snapshots.pop(to, None)
        return due

    def seek(self, scene: World, step: int) -> None:
        """Puts the keys and the pointer back as they were after an earlier step."""
        self.checking = False
        self._unread = _by_step(read for read in self.replay.reads if read.step > step)
        earlier = Devices()
        for recorded, signals in self.replay.input.items():
            for signal in signals if recorded <= step else ():
                earlier.apply(signal)
        scene.resource(Input).devices.take_over(earlier)


def _by_step(reads: Iterable[Read]) -> dict[int, list[Read]]:
    table: dict[int, list[Read]] = {}
    for read in reads:
        table.setdefault(read.step, []).append(read)
    return table
