"""The last seconds of play, kept so that they can be taken again with the code as it is now."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from types import CellType
from typing import Any

from ecs_hyperview.app.layers import Layers
from ecs_hyperview.app.rollback import StackSnapshot
from ecs_hyperview.components.character import Character
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rules import Point
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.input import POINTER_SIGNALS, Input, Signal
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.tools.reloading.values import content_of

TAKE_STEPS = 300
IDLE_STEPS = 90
"""A take ends this long after the last input, however long the author then spends in the editor."""
START_EVERY_STEPS = 30
_PLAIN = (int, float, str, bool, complex)


class Moment:
    """The stack between two steps, with the numbers and texts in the game's own variables."""

    def __init__(
        self, layers: Layers, namespaces: Iterable[dict[str, Any]], cells: Iterable[CellType]
    ) -> None:
        self._stack = StackSnapshot(layers)
        self._variables = [
            (it, {key: value for key, value in it.items() if type(value) in _PLAIN})
            for it in namespaces
        ]
        self._cells = [(it, value) for it in cells if type(value := content_of(it)) in _PLAIN]

    def restore(self) -> None:
        self._stack.restore()
        for namespace, values in self._variables:
            namespace.update(values)
        for cell, value in self._cells:
            cell.cell_contents = value


@dataclass(slots=True)
class Played:
    """One step."""

    number: int
    scene: World
    before: Moment | None
    signals: list[Signal]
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

    def note(self, number: int, scene: World, before: Moment | None) -> Played:
        """Call after each step."""
        devices, rows = scene.resource(Input).devices, scene.query(Gob)
        last = self._steps[-1] if self._steps else None
        if last and last.scene is scene and number % START_EVERY_STEPS:
            before = None
        step = Played(
            number, scene, before, devices.consumed, list(rows.entities), rows.read(Gob, "x", "y")
        )
        self._steps.append(step)
        if devices.levels or any(it[0] not in POINTER_SIGNALS for it in devices.consumed):
            self._held, self._idle_steps = [], 0
        else:
            self._idle_steps += 1
        if self._idle_steps == IDLE_STEPS and len(self._steps) > IDLE_STEPS:
            self._held = list(self._steps)
        return step

    @property
    def latest(self) -> list[Played]:
        """It begins with a step that has the moment before it, in the scene played the longest."""
        steps = self._held or list(self._steps)
        scenes = [it.scene for it in steps]
        scene = max(reversed(dict.fromkeys(scenes)), key=scenes.count, default=None)
        starts = (at for at, it in enumerate(steps) if it.before and it.scene is scene)
        return steps[next(starts, len(steps)) :]


def moment_of(make: Callable[[], Moment]) -> Moment | None:
    """None if the state holds something that nothing could bring back."""
    with suppress(HyperViewError, TypeError, ValueError):
        return make()
    return None


def path_of(entity: int, scene: World, steps: list[Played]) -> list[Point]:
    path = []
    for step in steps:
        if step.scene is scene and entity in step.entities:
            row = step.entities.index(entity)
            path.append((float(step.places[0][row]), float(step.places[1][row])))
    return path


def chosen_entity(scene: World, before: list[Played], after: list[Played]) -> int | None:
    """The one that the author has picked, or else the likeliest to be the player's."""
    first = before[0].entities
    likely = [
        scene.resource(Overlay).inspected,
        *scene.query(Character).entities[:1],
        scene.resource(Camera).target,
    ]
    if found := next((it for it in likely if it and path_of(it, scene, before)), None):
        return found
    moves = dict.fromkeys(first, (0.0, 0.0))
    for old, new in zip(before[::10], after[::10], strict=False):
        here, there, start = _places(old), _places(new), _places(before[0])
        for entity in moves.keys() & here.keys() & there.keys():
            apart, gone = moves[entity]
            apart += abs(here[entity] - there[entity])
            moves[entity] = apart, gone + abs(here[entity] - start[entity])
    return max(moves, key=moves.__getitem__, default=None)


def _places(step: Played) -> dict[int, complex]:
    x, y = step.places
    return dict(zip(step.entities, (x + 1j * y).tolist(), strict=True))
