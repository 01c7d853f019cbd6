"""The scenes of a stack, and the stepping of the top one."""

from dataclasses import dataclass

from ecs_hyperview.app.inheritance import Inheritance
from ecs_hyperview.app.pacing import Pacer
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import HandedOver, World
from ecs_hyperview.saves.api import register
from ecs_hyperview.saves.layout import is_transient
from ecs_hyperview.saves.names import Names
from ecs_hyperview.systems.transitions import ActiveTransition, Transition


@dataclass(slots=True, frozen=True)
class Layer:
    """One scene on a stack."""

    scene: World
    overlay: bool = False
    """Whether the scene below shows through."""


class Layers:
    """What the scenes on one stack share. It is never empty."""

    def __init__(self, scene: World, origin: Inheritance) -> None:
        self.origin = origin
        """That of the stack's first scene, from which a scene at the bottom takes."""
        self.items = [Layer(scene)]
        """From the bottom up."""
        self._plugins: list[Plugin | str] = []
        """Installed in each scene as it comes to the top."""
        self.resources: dict[type, object] = {}
        """Those that every scene on the stack has."""
        self.stopped = False
        self.running = False
        self._transition: ActiveTransition | None = None
        self._pacer = Pacer()
        self.attended = scene
        """The scene that has the input and the speaker."""

    @property
    def top(self) -> World:
        return self.items[-1].scene

    @property
    def fraction(self) -> float:
        """How far between the previous step and the latest a frame should be drawn."""
        return self._pacer.fraction if self.top.resource(Settings).real_time_step else 1.0

    def use(self, plugin: Plugin | str) -> None:
        self.attend().use(plugin)
        self._plugins.append(plugin)

    def share_with(self, scene: World) -> None:
        """Gives a scene the stack's resources, and the names by which to save them."""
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

    def attend(self) -> World:
        """Returns the top scene, once it has the input and the plugins."""
        top = self.top
        if top is not self.attended:
            previous, self.attended = self.attended, top
            try:
                for plugin in self._plugins:
                    top.use(plugin)
            finally:
                top.emit(HandedOver(previous, for_good=not self.holds(previous)))
        return top

    def attend_by_hand(self, scene: World) -> None:
        """For a scene that a program steps itself. In mid-play, the input must stay where it is."""
        if scene is self.top and not (self.running or self.attended.stepping):
            self.attend()

    def step(self) -> None:
        """Steps the top scene. A paused one only reads its input, so that it can resume."""
        scene = self.attend()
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
            return self._pacer.steps_for(scene.step_seconds, speed / scene.step_seconds)
        scale = 1.0 if is_still(scene) else settings.time_scale
        return self._pacer.steps_for(seconds, speed * scale / scene.step_seconds)


def is_still(scene: World) -> bool:
    """Whether the game has stopped its own time."""
    settings = scene.resource(Settings)
    return settings.paused or settings.time_scale == 0
