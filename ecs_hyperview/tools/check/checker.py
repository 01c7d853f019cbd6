"""Runs the plays of a check, and words what they show."""

import os
import tempfile
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from ecs_hyperview.app.replay import Replay
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.problems import UnsaveableError
from ecs_hyperview.systems.options import FOLDER_VARIABLE
from ecs_hyperview.tools.check.findings import Finding, Place
from ecs_hyperview.tools.check.hazards import Hazard
from ecs_hyperview.tools.check.playing import Play, record_input
from ecs_hyperview.tools.check.probe import RunProbe
from ecs_hyperview.tools.check.rollback import RollbackTest
from ecs_hyperview.tools.check.saving import refusal, unsaveable
from ecs_hyperview.tools.check.source import GameSource
from ecs_hyperview.tools.script import Script

DEFAULT_STEPS = 600
_STEPS_PER_HASH = 5
_STEPS_PER_SAVE = 30
_GROSS_ERROR, _SLIGHT_ERROR = 0.4, 1e-9
"""A gross one shows through a comparison too. The slight one is for a game that it crashes."""


def check(script: Script, steps: int | None, replay: Replay | None) -> tuple[list[Finding], str]:
    """The game's faults in the order of their lines, and a sentence that sums up."""
    checker = _Checker(script, replay or Replay(steps=DEFAULT_STEPS))
    if replay is not None:
        last = min([replay.steps, *replay.stops[:1]])
        checker.replay = replace(replay, steps=last if steps is None else min(steps, last))
    elif steps is not None:
        checker.replay.steps = steps
    with _no_player_files():
        findings = sorted(set(checker.run(records=replay is None)))
    played = f"{checker.replay.steps} steps of {checker.input}"
    if findings:
        return findings, f"Found {len(findings)} fault{'s' * (len(findings) > 1)} in {played}."
    rigid = " Its rigid bodies were checked from the start." * checker.has_rigid_bodies
    return findings, f"After {played}, the game can be saved, rewound and played online.{rigid}"


@contextmanager
def _no_player_files() -> Iterator[None]:
    """The author's own options and saves would make the result depend on the machine."""
    before = os.environ.get(FOLDER_VARIABLE)
    with tempfile.TemporaryDirectory() as empty:
        os.environ[FOLDER_VARIABLE] = empty
        try:
            yield
        finally:
            del os.environ[FOLDER_VARIABLE]
            os.environ.update({} if before is None else {FOLDER_VARIABLE: before})


class _Checker:
    def __init__(self, script: Script, replay: Replay) -> None:
        self.replay, self.input, self.has_rigid_bodies = replay, "the replay's input", False
        self._script, self._source = script, GameSource(script.path)
        self._kept: dict[Any, Any] = {}
        self._hashes: list[str] = []
        self._findings: list[Finding] = []

    def run(self, *, records: bool) -> list[Finding]:
        whole_file = Place(str(self._script.path), 0)
        try:
            if records:
                self.input = "random input"
                self._play(self._record)
            met = self._play(self._first_play).probe.met
            if (step := self._first_change(met)) is not None:
                if (step := self._first_change(())) is not None:
                    sentence = (
                        f"two runs on the same input differ by step {step}, so the game reads "
                        "something from outside, such as a file or a thread."
                    )
                    return [*self._findings, Finding(whole_file, sentence)]
                guilty = [site for site in met if self._first_change((site,)) is not None]
                self._findings += [self._blame(site, met[site]) for site in guilty or met]
            rollback = RollbackTest(whole_file)
            self._play(rollback.drive)
            self.has_rigid_bodies = rollback.has_rigid_bodies
            self._findings += rollback.findings.values()
        except UnsaveableError as error:
            self._note([refusal(self._source, error)])
        except Exception as error:
            self._findings.append(self._crash(error))
        return self._findings

    def _play(
        self, drive: Callable[[Play], None], falsified: Collection[int] = (), error: float = 0
    ) -> Play:
        play = Play(self._source, self.replay, RunProbe(self._kept, falsified, error))
        play.run(self._script, drive)
        return play

    def _record(self, play: Play) -> None:
        if play.pilot:
            self.input = "its pilot's input"
        record_input(play)

    def _first_play(self, play: Play) -> None:
        """Notes the hashes that other plays are compared with, and tries saving."""
        for hashes in _hashes_of(play):
            self._hashes.append(hashes)
            if play.steps % _STEPS_PER_SAVE == 0 or play.steps == self.replay.steps:
                self._note(unsaveable(play))

    def _note(self, findings: Iterable[Finding]) -> None:
        """One value may be refused again and again, on other entities."""
        for finding in findings:
            if all(finding.place != known.place for known in self._findings):
                self._findings.append(finding)

    def _first_change(self, falsified: Collection[int]) -> int | None:
        """The step by which the state has changed, if these sites' results are falsified."""
        changed: list[int] = []

        def compare(play: Play) -> None:
            pairs = zip(_hashes_of(play), self._hashes, strict=True)
            changed.extend(islice((play.steps for ours, first in pairs if ours != first), 1))

        for error in (_GROSS_ERROR, _SLIGHT_ERROR):
            with suppress(Exception):
                self._play(compare, falsified, error)
                return changed[0] if changed else None
        return 0

    def _blame(self, site: int, hazard: Hazard) -> Finding:
        place, text = self._source.sites[site]
        fault = f"`{text}` {hazard.cause.value}, and that changes the game's state"
        return Finding(place, f"{fault}; use {hazard.remedy}.")

    def _crash(self, error: Exception) -> Finding:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename in self._source.trees]
        if isinstance(error, HyperViewError) and not own and not self._hashes:
            raise error
        place = Place(own[-1].filename, own[-1].lineno or 0) if own else None
        sentence = f"the game raised {type(error).__name__}: {' '.join(str(error).split())}"
        return Finding(place or Place(str(self._script.path), 0), sentence)


def _hashes_of(play: Play) -> Iterator[str]:
    """Plays to the end, and yields the stack's hash every few steps."""
    while True:
        yield play.stack.state_hash()
        if play.steps >= play.replay.steps:
            return
        for _ in range(min(_STEPS_PER_HASH, play.replay.steps - play.steps)):
            play.step()
