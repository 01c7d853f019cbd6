"""Reads the input once, at the start of the step."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, overload

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.pickable import Deselected, Pickable, Picked, Selected
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.sharing import shared_play
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import HandedOver, Restored, World
from ecs_hyperview.systems import bodies, camera
from ecs_hyperview.systems.input.actions import Pressed
from ecs_hyperview.systems.input.bindings import KeyMap
from ecs_hyperview.systems.input.controls import CONTROLS, LEFT_BUTTON, NOBODY, owner
from ecs_hyperview.systems.input.devices import BACK, DROP, GONE, Signal
from ecs_hyperview.systems.input.players import PadChanged, PlayerJoined, PlayerLeft, PlayerReturned
from ecs_hyperview.systems.input.state import Drag, Input
from ecs_hyperview.systems.picking import click, pick
from ecs_hyperview.systems.render import hud_entities

_F = TypeVar("_F", bound=Callable[..., object])


@declare(
    Pickable,
    Picked,
    Selected,
    Deselected,
    PadChanged,
    PlayerJoined,
    PlayerLeft,
    PlayerReturned,
    Pressed,
    resources=[Input, KeyMap],
)
def install(world: World) -> None:
    """The keyboard, mouse and gamepads are read."""
    world.ensure_system(InputSystem)
    world.on(HandedOver, lambda event: _take_devices(world, event))


@overload
def on_press(world: World, name: str) -> Callable[[_F], _F]: ...
@overload
def on_press(world: World, name: str, handler: _F) -> _F: ...
def on_press(world: World, name: str, handler: Any = None) -> Any:
    """Calls `handler()` when an action or key is pressed, even while paused.

    Works as a decorator. `off(Pressed, handler)` undoes it.
    """
    world.use(install)
    return world.resource(Input).on_press(name, handler)


def _take_devices(new: World, event: HandedOver) -> None:
    """Moves the devices from one scene to another. One that leaves for good keeps its presses."""
    if (old := event.previous).find_resource(Input) is None:
        return
    left, devices = old.resource(Input), new.resource(Input).devices
    taken = left.devices.taken | left.devices.seen
    left.drag = None
    if LEFT_BUTTON in left.devices.captured:
        left.devices.notices.append(DROP)
    devices.take_over(left.devices)
    if devices.preferences is not left.devices.preferences:
        left.devices.preferences.absorb(devices.preferences)
    for name in ("preferences", "joined", "leaving", "rumbles"):
        setattr(devices, name, getattr(left.devices, name))
    if event.for_good:
        held = taken & devices.levels.keys() - devices.captured
        devices.notices += [("hide", name) for name in sorted(held) if owner(name)[1] in CONTROLS]


class InputSystem(System):
    """Applies the signals that arrived since the last step, then clicks, drags and calls handlers.

    All that the player causes happens here, inside the step, so a replay of the signals repeats it.
    """

    __rollback__ = ("_press_target", "_press_steps", "_lens", "_on_hud")

    phase, priority = Phase.INPUT, 10
    defers_errors = while_paused = True

    def install(self) -> None:
        self.world.use(bodies.install)
        self.world.use(camera.install)
        world = self.world
        self._input = world.find_resource(Input) or world.add_resource(Input(world))
        world.on(Restored, self._check_capture)
        self._press_target: tuple[object, ...] | None = None
        """What the left button went down on, as `_identify` describes it."""
        self._press_steps = range(0)
        """The values of `world.steps` since it did."""
        self._lens: camera.Unproject | None = None
        self._on_hud = False
        """Of the view in which the drag began."""

    def process(self) -> None:
        keys, devices = self._input, self._input.devices
        if not self._is_button_down():
            keys.drag = self._press_target = None
        for signal in devices.begin_step():
            self._read(signal)
        if self._is_button_down():
            self._follow_pointer()
        if self._press_target is not None:
            self._press_steps = range(self._press_steps.start, self.world.steps + 2)
        for listener in keys.listeners:
            listener()
        for number, reader in ((None, keys), *enumerate(keys.players)):
            for name in reader.watched:
                if reader.pressed(name):
                    self.world.emit(Pressed(name, number))

    def _is_button_down(self) -> bool:
        """Online, each player's mouse button has a name of its own."""
        levels = self._input.devices.levels
        return bool(levels) and any(name.endswith(LEFT_BUTTON) for name in levels)

    def _read(self, signal: Signal) -> None:
        keys, devices = self._input, self._input.devices
        wheel, text, pads = devices.wheel, devices.text, devices.pads
        edge = devices.apply(signal)
        player, name = owner(signal[0])
        for number in sorted(pads ^ devices.pads):
            self.world.emit(PadChanged(number, number in devices.pads))
        if name in (GONE, BACK):
            self.world.emit((PlayerLeft if name == GONE else PlayerReturned)(signal[1]))
            return
        if edge and (shared := shared_play()):
            shared.actor = player
        if player is None and edge:
            player = keys.bound_by(name)
        if edge > 0 and player is not None and player != NOBODY:
            self._join(player)
        plain, number = (name, *signal[1:]), max(player or 0, 0)
        if any(take(plain, edge, number) for take in keys.interceptors):
            devices.wheel, devices.text = wheel, text
            if edge > 0:
                devices.capture(signal[0])
                if name == LEFT_BUTTON:
                    self._capture(None)
                return
        if signal == DROP:
            keys.drag = keys.drag and replace(keys.drag, entity=None)
        elif name == LEFT_BUTTON and edge > 0:
            self._press()
        elif name == LEFT_BUTTON and edge < 0:
            self._follow_pointer()

    def _join(self, player: int) -> None:
        joined = self._input.devices.joined
        if player not in joined:
            joined.add(player)
            self.world.emit(PlayerJoined(player))

    def _press(self) -> None:
        keys = self._input
        in_scene, screen = keys.pointer, keys.screen_pointer
        entity = pick(self.world, *in_scene, screen=screen)
        # What is on the HUD is dragged in the HUD's coordinates.
        self._on_hud = entity in hud_entities(self.world)
        self._lens = self.world.resource(camera.Camera).unproject_at(*screen)
        x, y = point = screen if self._on_hud else in_scene
        gob = None if entity is None else self.world.find(entity, Gob)
        keys.drag = Drag(entity, point, point, (gob.x - x, gob.y - y) if gob else (0.0, 0.0))
        if keys.clicker is None:
            click(self.world, *in_scene, screen=screen)
        else:
            keys.clicker(entity, in_scene, screen)
        self._capture(entity)
        if entity is not None:
            keys.devices.taken.add(LEFT_BUTTON)

    def _capture(self, entity: int | None) -> None:
        self._press_target = self._identify(entity)
        self._press_steps = range(self.world.steps, self.world.steps + 2)

    def _identify(self, entity: int | None) -> tuple[object, ...]:
        """What tells an entity from another that a load gives the same id."""
        parts = self.world.components(entity) if entity and self.world.alive(entity) else {}
        gob, pickable = parts.get(Gob), parts.get(Pickable)
        return entity, gob and gob.image, pickable and pickable.selected

    def _check_capture(self, _: Restored) -> None:
        """Holds on through a restore only if the state is one from during this very press."""
        drag, devices = self._input.drag, self._input.devices
        entity = drag.entity if drag else None
        is_same = (
            self.world.steps in self._press_steps and self._identify(entity) == self._press_target
        )
        if (entity or LEFT_BUTTON in devices.captured) and not (is_same or DROP in devices.notices):
            devices.notices.append(DROP)

    def _follow_pointer(self) -> None:
        keys = self._input
        if drag := keys.drag:
            gone = drag.entity is not None and not self.world.alive(drag.entity)
            position = keys.locate(keys.devices.pointer, self._lens)[self._on_hud]
            keys.drag = replace(drag, position=position, entity=None if gone else drag.entity)
