"""Plays every few steps twice, with a rewind between, and names the state that it left behind."""

from typing import Any

from ecs_hyperview.components.rigid_body import RigidBody
from ecs_hyperview.saves.api import first_difference
from ecs_hyperview.tools.check.findings import Finding, Place
from ecs_hyperview.tools.check.playing import Play
from ecs_hyperview.tools.check.variables import (
    PLAIN,
    Variable,
    find_variables,
    fingerprint,
    where_changed,
)

_WINDOWS = (7, 3, 11, 7, 60)
"""The steps that are rolled back, in turn. Unequal lengths keep out of time with timers."""


class RollbackTest:
    """A variable is at fault if a rewind leaves it changed, and a second try then ends otherwise.

    A cache is filled only once, and changes nothing, so it passes.
    """

    def __init__(self, whole_file: Place) -> None:
        self.findings: dict[str, Finding] = {}
        self.has_rigid_bodies = False
        self._whole_file = whole_file

    def drive(self, play: Play) -> None:
        scenes, variables = None, []
        while play.steps < play.replay.steps:
            for window in _WINDOWS:
                if window == _WINDOWS[0] or scenes != play.scenes():
                    scenes = play.scenes()
                    variables = find_variables(play.source, scenes)
                if steps := min(window, play.replay.steps - play.steps):
                    self._play_twice(play, steps, variables)

    def _play_twice(self, play: Play, steps: int, variables: list[Variable]) -> None:
        rewind, before = play.bookmark(), _read(variables)
        early, late, first = self._attempt(play, steps, variables)
        first_end = play.stack.snapshot()
        rewind()
        left = [n for n, value in enumerate(_read(variables)) if value != before[n]]
        early_again, late_again, second = self._attempt(play, steps, variables)
        # Box2D cannot be restored exactly.
        differs = first != second and not self.has_rigid_bodies
        guilty = [
            n
            for n in left
            if late[n] != late_again[n]
            or (isinstance(variables[n].read(), PLAIN) and early[n] != early_again[n])
        ]
        for n in guilty or (left if differs else ()):
            variable = variables[n]
            if variable.label not in self.findings:
                self.findings[variable.label] = Finding(
                    where_changed(play.source, variable),
                    f"{variable.label} changes during play, but a save or a rewind leaves it out; "
                    "keep it in a component, or in a dataclass given to scene.add_resource.",
                )
        if differs and not self.findings:
            difference = first_difference(first_end, play.stack.snapshot())
            self.findings[""] = Finding(
                self._whole_file,
                f"after a rewind to step {play.steps - steps}, the same input gives another state "
                f"({difference}); the game keeps state outside its components and resources.",
            )

    def _attempt(
        self, play: Play, steps: int, variables: list[Variable]
    ) -> tuple[list[Any], list[Any], str]:
        """The variables after the first step and after the last, and then the stack's hash."""
        early: list[Any] = []
        for step in range(steps):
            play.step()
            self.has_rigid_bodies |= RigidBody in play.layers.top.component_types()
            early = early if step else _read(variables)
        return early, _read(variables), play.stack.state_hash()


def _read(variables: list[Variable]) -> list[Any]:
    return [fingerprint(variable.read()) for variable in variables]
