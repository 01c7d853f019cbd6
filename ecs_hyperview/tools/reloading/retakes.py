"""The last seconds of play, kept so that they can be taken again with the code as it is now."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from typing import Any

from ecs_hyperview.components.character import Character
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rules import Point
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.input import POINTER_SIGNALS, Input, Signal
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.tools.reloading.moments import Moment

TAKE_STEPS = 300
IDLE_STEPS = 90
"""A take ends this long after the last input, however long the author then spends in the editor."""
START_EVERY_STEPS = 30
SAMPLE_STEPS = 10
MAX_INPUTS_COMPARED = 20
LEAST_ANSWER = 0.05
"""Pixels per step, each step."""


@dataclass(slots=True)
class Played:
    """One step."""

    number: int
    scene: World
    before: Moment | None
    signals: list[Signal]
    has_input: bool
    entities: list[int]
    places: Any
    """The arrays of those entities' x and y, after the step."""


class Takes:
    """What was played lately."""

    def __init__(self) -> None:
        self._steps: deque[Played] = deque(maxlen=TAKE_STEPS)
        self._held: list[Played] = []
        """The take, if the player has been idle since its end."""
        self._idle_steps = 0

    def clear(self) -> None:
        self._steps.clear()
        self._held, self._idle_steps = [], 0

    def note(self, number: int, scene: World, before: Moment | None) -> None:
        """Call after each step."""
        devices, rows = scene.resource(Input).devices, scene.query(Gob)
        last = self._steps[-1] if self._steps else None
        if last and last.scene is scene and number % START_EVERY_STEPS != 1:
            before = None
        signals, places = devices.consumed, rows.read(Gob, "x", "y")
        has_input = bool(devices.levels) or any(it[0] not in POINTER_SIGNALS for it in signals)
        step = Played(number, scene, before, signals, has_input, list(rows.entities), places)
        self._steps.append(step)
        if has_input:
            self._held, self._idle_steps = [], 0
        else:
            self._idle_steps += 1
        if self._idle_steps == IDLE_STEPS and len(self._steps) > IDLE_STEPS:
            self._held = list(self._steps)

    @property
    def last(self) -> Played:
        return self._steps[-1]

    @property
    def latest(self) -> list[Played]:
        """It begins with a step that has the moment before it, in the scene with the most input."""
        steps = self._held or list(self._steps)
        scenes = [it.scene for it in steps if it.has_input] or [it.scene for it in steps[-1:]]
        scene = max(reversed(dict.fromkeys(scenes)), key=scenes.count, default=None)
        starts = (
            at
            for at, it in enumerate(steps)
            if it.before and it.before.is_whole and it.scene is scene
        )
        return steps[next(starts, len(steps)) :]


def path_of(entity: int, scene: World, steps: list[Played]) -> list[Point]:
    path = []
    for step in steps:
        if step.scene is scene and entity in step.entities:
            row = step.entities.index(entity)
            path.append((float(step.places[0][row]), float(step.places[1][row])))
    return path


def chosen_entity(scene: World, before: list[Played], after: list[Played]) -> int | None:
    """The one that the author has picked, or else the player's, or what the edit moved most."""
    before, after = ([it for it in steps if it.scene is scene] for steps in (before, after))
    seen = {entity for step in before[::SAMPLE_STEPS] for entity in step.entities}
    if (picked := scene.resource(Overlay).inspected) in seen:
        return picked
    apart: dict[int, float] = defaultdict(float)
    for old, new in zip(before[::SAMPLE_STEPS], after[::SAMPLE_STEPS], strict=False):
        here, there = _places(old), _places(new)
        for entity in here.keys() & there.keys():
            apart[entity] += abs(here[entity] - there[entity])
    likely = [*scene.query(Character).entities[:1], _steered(before), scene.resource(Camera).target]
    players = next((it for it in likely if it in seen), None)
    most = max(sorted(apart), key=apart.__getitem__, default=None)
    return most if players is None or (most and apart[most] and not apart[players]) else players


def _steered(steps: list[Played]) -> int | None:
    """The entity whose velocity most often changes just when the input does."""
    answers = Counter[int]()
    for at in [at for at in range(2, len(steps)) if steps[at].signals][:MAX_INPUTS_COMPARED]:
        first, second, third = map(_places, steps[at - 2 : at + 1])
        for it in sorted(first.keys() & second.keys() & third.keys()):
            answers[it] += abs(third[it] - 2 * second[it] + first[it]) > LEAST_ANSWER
    return next((entity for entity, count in answers.most_common(1) if count), None)


def _places(step: Played) -> dict[int, complex]:
    x, y = step.places
    return dict(zip(step.entities, (x + 1j * y).tolist(), strict=True))
