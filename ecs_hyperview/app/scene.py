"""A World with the standard systems."""

from collections.abc import Callable
from os import PathLike
from typing import Any, Generic, Self, TypeVar

from ecs_hyperview.app.launch import choose_seed, current_launch
from ecs_hyperview.app.layers import PARENT, Inheritance
from ecs_hyperview.app.loop import run
from ecs_hyperview.app.stack import SceneStack
from ecs_hyperview.app.verbs import Verbs
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.paint import Opaque
from ecs_hyperview.components.rules import Point
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.settings import Bounds, Settings
from ecs_hyperview.features import PACKAGE, PLUGINS, fetch
from ecs_hyperview.systems.picking import selection

_T = TypeVar("_T")


class _Setting(Generic[_T]):
    """A Scene attribute that lives in the Settings resource, where systems can read it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, scene: "Scene", owner: Any = None) -> _T:
        value: _T = self if scene is None else getattr(scene.resource(Settings), self._name)
        return value

    def __set__(self, scene: "Scene", value: _T) -> None:
        settings = scene.resource(Settings)
        setattr(settings, self._name, value)
        settings.explicit_bounds |= self._name == "bounds"


class _ColorSetting(_Setting[tuple[int, int, int]]):
    """It takes a colour's name too, and gives numbers."""

    def __set__(self, scene: "Scene", value: Opaque) -> None:
        setattr(scene.resource(Settings), self._name, value)


class Scene(Verbs):
    """A World with the standard systems, pictures and a window.

    With no `size`, `title` or `assets`, it takes them from the stack that it joins. On its own it
    is 800 by 600, and looks for files beside the game's script.
    """

    title = _Setting[str]()
    background = _ColorSetting()
    gravity = _Setting[Point]()
    bounds = _Setting[Bounds]()
    time_scale = _Setting[float]()
    real_time_step = _Setting[bool]()
    damage_scale = _Setting[float]()
    contact_effect = _Setting[bool]()
    paused = _Setting[bool]()

    def __init__(
        self,
        size: tuple[int, int] | None = None,
        *,
        assets: str | PathLike[str] | None = None,
        title: str | None = None,
        background: tuple[int, int, int] | str = (0, 0, 0),
        gravity: Point = (0, 0),
        bounds: Bounds | None = None,
        seed: int = 0,
        time_scale: float = 1.0,
        real_time_step: bool = True,
        damage_scale: float = 1.0,
        contact_effect: bool = False,
    ) -> None:
        settings = Settings(
            background=background,  # type: ignore[arg-type]  # It turns a name into numbers.
            gravity=gravity,
            explicit_bounds=bounds is not None,
            time_scale=time_scale,
            real_time_step=real_time_step,
            damage_scale=damage_scale,
            contact_effect=contact_effect,
        )
        settings.size = settings.size if size is None else size
        settings.title = settings.title if title is None else title
        settings.bounds = (0, 0, *settings.size) if bounds is None else bounds
        super().__init__(choose_seed(seed))
        for it in PLUGINS.values():
            modules = [f"{PACKAGE}.components.{module}" for module in it.components]
            self.use_on_demand(f"{PACKAGE}.{it.module}:install", *modules)
        self.add_resource(settings)
        self.add_resource(Assets("." if assets is None else assets))
        self._inheritance = Inheritance(
            self, size=size is None, title=title is None, assets=assets is None
        )
        if parent := PARENT.get():
            self._inheritance.take(self, parent)
        for it in PLUGINS.values():
            if it.always:
                self.use(fetch(it.module, "install"))
        self.add_resource(SceneStack(self, self._inheritance))
        if watcher := current_launch().watcher:
            watcher.note_scene(self)

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height, in pixels."""
        return self.resource(Settings).size

    @property
    def assets(self) -> Assets:
        """The scene's pictures."""
        return self.resource(Assets)

    @property
    def outline_compute_count(self) -> int:
        """How many traces have run."""
        return self.assets.trace_count

    @property
    def selected(self) -> int | None:
        """The selected entity, or None. Of many, it is the one with the lowest id."""
        return next(iter(selection(self)), None)

    @property
    def selection(self) -> list[int]:
        """All the selected entities, in id order."""
        return selection(self)

    @property
    def stack(self) -> SceneStack[Self]:
        """The stack of scenes that this one belongs to."""
        return self.resource(SceneStack)

    def run(
        self,
        *,
        steps: int | None = None,
        pilot: Plugin | None = None,
        fullscreen: bool = False,
        tools: bool | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        """Plays in a window until it is closed or `stop` is called.

        With `steps`, takes that many without a window. With no display, plays for five seconds
        of game time and writes a picture. Either way the plugin `pilot` supplies the input.
        `tools` is whether the overlay and time control keys work; by default they do, unless the
        game is frozen. `clock` gives seconds.
        """
        run(self, steps=steps, pilot=pilot, fullscreen=fullscreen, tools=tools, clock=clock)

    def step(self, n: int = 1) -> None:
        """Runs each system once, `n` times over. The top scene of a stack first takes the input."""
        if stack := self.find_resource(SceneStack):
            stack.layers.focus_if_idle(self)
        outer = PARENT.set(self._inheritance)
        try:
            super().step(n)
        finally:
            PARENT.reset(outer)

    def step_paused(self) -> None:
        """Runs the systems that have `while_paused`, as a paused scene does in place of a step."""
        outer = PARENT.set(self._inheritance)
        try:
            super().step_paused()
        finally:
            PARENT.reset(outer)

    def stop(self) -> None:
        """Makes `run` return, once the current step is complete."""
        self.stack.layers.stopped = True

    def advance(self, seconds: float) -> int:
        """Takes the steps that `run` would in a frame of `seconds`, and returns how many."""
        return self.stack.advance(seconds)
