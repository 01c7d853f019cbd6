"""The scenes of a stack, and the stepping of the top one."""

import math
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import HandedOver, World
from ecs_hyperview.saves.api import register
from ecs_hyperview.saves.layout import is_transient
from ecs_hyperview.saves.names import Names
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.transitions import ActiveTransition, Transition

MAX_FRAME_SECONDS = 0.1
"""A longer frame counts as this long, so after a stall the game goes on and does not race."""
ROUNDING_STEPS = 1e-6
"""Sixty frames of 1/60 s must make sixty steps, however their sum rounds."""


class Inheritance:
    """What one scene leaves open, and what it passes on. It does not keep the scene alive."""

    def __init__(self, scene: World, *, size: bool, title: bool, assets: bool) -> None:
        """Each flag says whether the scene takes that from others."""
        self.settings, self.folders = scene.resource(Settings), scene.resource(Assets).folders
        self._takes_size, self._takes_assets = size, assets
        self._taken_title = self.settings.title if title else None

    def take(self, scene: World, parent: "Inheritance") -> None:
        """Fills in what the scene left open, and has not set since."""
        settings, theirs = self.settings, parent.settings
        if settings.title == self._taken_title:
            settings.title = self._taken_title = theirs.title
        if self._takes_assets:
            # The earlier folders stay behind them, since the scene may have found files there.
            self.folders = tuple(dict.fromkeys(parent.folders + self.folders))
            scene.resource(Assets).folders = self.folders
        if self._takes_size and settings.size != theirs.size:
            (width, height), settings.size = settings.size, theirs.size
            if not settings.explicit_bounds:
                settings.bounds = (0, 0, *settings.size)
            camera = scene.find_resource(Camera)
            if camera is not None and (camera.x, camera.y) == (width / 2, height / 2):
                camera.x, camera.y = settings.size[0] / 2, settings.size[1] / 2


PARENT: ContextVar[Inheritance | None] = ContextVar("parent", default=None)
"""That of the scene whose step is under way. A scene made meanwhile takes from it at once, since
it needs its pictures and its size while it is built, before it can join the stack."""


@dataclass(slots=True, frozen=True)
class Layer:
    """One scene on a stack."""

    scene: World
    overlay: bool = False
    """Whether the scene below shows through."""


@dataclass(slots=True)
class Arrival:
    """A link in the chain of scenes that have come onto a stack since a snapshot of it."""

    state: Any
    """The SceneState with which it came."""
    next: "Arrival | None" = None


class Layers:
    """What the scenes on one stack share. It is never empty."""

    __rollback__ = ("items", "_plugins", "resources", "stopped", "_transition", "focused")

    def __init__(self, scene: World, origin: Inheritance) -> None:
        self.origin = origin
        """That of the stack's first scene, from which a scene at the bottom takes."""
        self.items = [Layer(scene)]
        """From the bottom up."""
        self._plugins: list[Plugin | str] = []
        """Installed in each scene as it comes to the top."""
        self.resources: dict[type, object] = {}
        """Those that every scene on the stack has."""
        self.origins: dict[type, dict[str, Any]] = {}
        """By the class of each of those, the objects that it began with."""
        self.latest_arrival: Arrival | None = None
        """None until a snapshot is taken."""
        self.online_request: Any = None
        """What `hv.net` or the lobby has asked for, until the loop takes it up."""
        self.stopped = False
        self.running = False
        self._transition: ActiveTransition | None = None
        self._accumulator = 0.0
        """How far time has run beyond the latest step, from 0 to 1."""
        self.focused = scene
        """The scene that has the input and the speaker."""

    @property
    def top(self) -> World:
        return self.items[-1].scene

    @property
    def fraction(self) -> float:
        """How far between the previous step and the latest a frame should be drawn."""
        return self._accumulator if self.top.resource(Settings).real_time_step else 1.0

    def use(self, plugin: Plugin | str) -> None:
        self.focus().use(plugin)
        self._plugins.append(plugin)

    def share_with(self, scene: World) -> None:
        """Gives a scene the stack's resources, and the names by which to save them."""
        scene.resource(Names).stack_origins = self.origins
        for kind, resource in self.resources.items():
            if scene.find_resource(kind) is not resource:
                scene.add_resource(resource)
            if not (prefix_of(kind) or is_transient(kind) or scene.resource(Names).name_of(kind)):
                register(scene, kind)

    def holds(self, scene: World) -> bool:
        return any(layer.scene is scene for layer in self.items)

    def visible(self) -> list[World]:
        """The scenes to draw, from the bottom up."""
        first = max((i for i, layer in enumerate(self.items) if not layer.overlay), default=0)
        return [layer.scene for layer in self.items[first:]]

    def drawn(self) -> list[World]:
        """The visible scenes, and over them any transition."""
        return self.visible() + (
            [self._transition.drawn_over(self.top)] if self._transition else []
        )

    def begin_transition(self, transition: Transition | None) -> None:
        """Call just before the scenes change. With None, one that is under way goes on."""
        if transition is not None:
            last = self._transition and self._transition.world
            active = ActiveTransition(transition, self.visible() + ([last] if last else []))
            self._transition = None if active.is_over else active

    def focus(self) -> World:
        """Returns the top scene, once it has the input and the plugins."""
        top = self.top
        if top is not self.focused:
            previous, self.focused = self.focused, top
            try:
                for plugin in self._plugins:
                    top.use(plugin)
            finally:
                top.emit(HandedOver(previous, for_good=not self.holds(previous)))
        return top

    def focus_if_idle(self, scene: World) -> None:
        """For a scene that a program steps itself. In mid-play, the input must stay where it is."""
        if scene is self.top and not (self.running or self.focused.stepping):
            self.focus()

    def step(self) -> None:
        """Steps the top scene. A paused one only reads its input, so that it can resume."""
        scene = self.focus()
        if self._transition is not None:
            self._transition.steps += 1
            if self._transition.is_over:
                self._transition = None
        (scene.step_paused if is_still(scene) else scene.step)()

    def steps_for(self, seconds: float, speed: float = 1.0) -> int:
        """How many calls of `step` a display frame of `seconds` is worth."""
        scene = self.top
        settings = scene.resource(Settings)
        if not settings.real_time_step:
            seconds = scene.step_seconds
        elif not is_still(scene):
            speed *= settings.time_scale
        if not seconds >= 0:
            raise ValueError(f"a frame's seconds must not be negative or NaN, not {seconds}")
        owed = self._accumulator + min(seconds, MAX_FRAME_SECONDS) * (speed / scene.step_seconds)
        steps = math.floor(owed + ROUNDING_STEPS)
        self._accumulator = max(0.0, owed - steps)
        return steps


def is_still(scene: World) -> bool:
    """Whether the game has stopped its own time."""
    settings = scene.resource(Settings)
    return settings.paused or settings.time_scale == 0
