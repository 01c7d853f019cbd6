"""Notes how each scene was made, and makes it again without touching the game."""

import copy
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from inspect import getargvalues
from types import CellType, FrameType, FunctionType
from typing import Any, NoReturn

from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.layers import PARENT, Inheritance
from ecs_hyperview.app.playback import Playback
from ecs_hyperview.app.replay import Replay
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.layout import layout_of
from ecs_hyperview.tools.reloading.builds import SceneBuild
from ecs_hyperview.tools.reloading.functions import Functions, Variable
from ecs_hyperview.tools.reloading.values import fields_of

ID_STRIDE = 7_207_200
FIRST_ID = 150 * ID_STRIDE
"""A trial's entities begin so high that an int which means one is known wherever it lies. Both are
multiples of 1 to 16, for a game that takes a remainder of an entity."""
MAX_SCENES = 100


class ReachedRun(BaseException):
    """Ends a trial of a script, at its call of `run`."""


@dataclass(slots=True)
class BuildCall:
    """A call of one of the game's functions, during which a scene was made."""

    function: Callable[..., object]
    args: list[Any]
    named: dict[str, Any]
    originals: list[tuple[Any, Any]]
    """Each argument as it was then, with the living object."""
    frame: FrameType | None
    place: int = 0
    """How many scenes it had made before."""


@dataclass(eq=False)
class Origin:
    """A resource of each scene under `--watch`: how it was made, and what that gave."""

    __transient__ = True

    chance: tuple[Any, Any]
    """The states of its own source, and of the `random` module's."""
    parent: Inheritance | None
    calls: list[BuildCall]
    """From the outermost. Once `build` is known, just the one that makes the scene again."""
    build: SceneBuild | None = None
    is_known: bool = False
    """Whether `build` has been looked for."""
    cells: dict[Variable, CellType] = field(default_factory=dict)
    classes: dict[str, type] = field(default_factory=dict)
    """These and the cells are the living scene's."""


def note_origin(scene: World, functions: Functions, made_by: dict[FrameType, int]) -> None:
    """Call as a scene is made. `made_by` counts the scenes that each call under way has made."""
    calls: list[BuildCall] = []
    frame: FrameType | None = sys._getframe()  # noqa: SLF001
    while frame is not None and not functions.owns(frame.f_code):
        frame = frame.f_back
    while frame is not None and functions.owns(frame.f_code):
        function = frame.f_globals.get(frame.f_code.co_qualname)
        if isinstance(function, FunctionType):
            calls.insert(0, _call_of(function, frame, made_by.get(frame, 0)))
            made_by[frame] = calls[0].place + 1
        elif frame.f_code is getattr(type(scene).__init__, "__code__", None):
            calls.insert(0, call := _call_of(type(scene).__init__, frame, 0))
            call.function, call.args = type(scene), call.args[1:]
        frame = frame.f_back
    scene.add_resource(Origin((scene.random.getstate(), random.getstate()), PARENT.get(), calls))


def likely_calls(scene: World, origin: Origin) -> list[BuildCall]:
    """Those that had the scene in a variable, from the outermost, and then the innermost."""
    holding = [
        call
        for call in origin.calls[:-1]
        if call.frame and any(it is scene for it in call.frame.f_locals.values())
    ]
    for call in origin.calls:
        call.frame = None
    return holding + origin.calls[-1:]


class Trial:
    """Stands in for the watcher while the game's code builds scenes that will never be played."""

    def __init__(self, origins: dict[int, Origin]) -> None:
        """`origins` are those of the living scenes, by their places among the ones to be made."""
        self.scenes: list[World] = []
        self.counterparts: dict[int, Any] = {}
        """By the `id` of each copy of an argument, the living object."""
        self.reached_run = False
        self._origins, self._copies = origins, list[object]()

    def note_scene(self, scene: World) -> None:
        if origin := self._origins.get(len(self.scenes)):
            scene.random.setstate(origin.chance[0])
            random.setstate(origin.chance[1])
        scene.replace_entities({}, first_id(len(self.scenes)))
        self.scenes.append(scene)

    @contextmanager
    def running(self, parent: Inheritance | None = None) -> Iterator[None]:
        """No file is written in the block, and `run` ends it."""
        launch = Launch(playback=Playback(Replay()), driver=self._stop, watcher=self)
        chance, outer = random.getstate(), PARENT.set(parent)
        try:
            with launched(launch), suppress(ReachedRun):
                yield
        finally:
            PARENT.reset(outer)
            random.setstate(chance)

    def repeat(self, call: BuildCall, parent: Inheritance | None) -> World | None:
        """Calls a function again, with its arguments as they were."""
        copies = {id(then): _copied(then) for then, _ in call.originals}
        self.counterparts |= {id(copies[id(then)]): it for then, it in call.originals}
        self._copies += copies.values()
        args = [copies.get(id(it), it) for it in call.args]
        named = {name: copies.get(id(it), it) for name, it in call.named.items()}
        with self.running(parent):
            call.function(*args, **named)
        return self.scenes[call.place] if call.place < len(self.scenes) else None

    def _stop(self, scene: World, pilot: object) -> NoReturn:
        self.reached_run = True
        raise ReachedRun


def first_id(place: int) -> int:
    return FIRST_ID + place % MAX_SCENES * ID_STRIDE + 1


def _call_of(function: Any, frame: FrameType, place: int) -> BuildCall:
    names, rest, keywords, held = getargvalues(frame)
    count, originals = frame.f_code.co_argcount, []

    def as_now(value: Any) -> Any:
        if (then := _copied(value)) is not value:
            originals.append((then, value))
        return then

    args = [*(held.get(name) for name in names[:count]), *held.get(rest or "", ())]
    named = {name: held.get(name) for name in names[count:]} | held.get(keywords or "", {})
    # An argument that is the default is left out, so that an edit of that default shows.
    for default in reversed(function.__defaults__ or () if len(args) == count else ()):
        if args[-1] is not default:
            break
        args.pop()
    named = {name: as_now(it) for name, it in named.items()}
    return BuildCall(function, list(map(as_now, args)), named, originals, frame, place)


def _copied(value: Any, depth: int = 8) -> Any:
    """A copy of data that the call, or play, goes on to change."""
    if depth and type(value) is list:
        return [_copied(it, depth - 1) for it in value]
    if depth and type(value) is dict:
        return {key: _copied(it, depth - 1) for key, it in value.items()}
    if type(value) is set:
        return value.copy()
    if depth and type(value) is tuple:
        return tuple(_copied(it, depth - 1) for it in value)
    layout, fields = layout_of(type(value)), fields_of(value)
    if not depth or fields is None or not layout or layout.is_value:
        return value
    made = copy.copy(value)
    for name, it in fields.items():
        object.__setattr__(made, name, _copied(it, depth - 1))
    return made
