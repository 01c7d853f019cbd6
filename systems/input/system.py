"""Reads the input once, at the start of the step."""

from dataclasses import replace

from ecs_hyperview.components.button import Button
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import bodies, camera
from ecs_hyperview.systems.input.buttons import button_at, release_buttons, shade_buttons
from ecs_hyperview.systems.input.controls import ACTION_PREFIX
from ecs_hyperview.systems.input.state import Drag, Input, Pressed
from ecs_hyperview.systems.picking import click, pick

LEFT_BUTTON = "mouse_left"


def install(world: World) -> None:
    """The keyboard, mouse and gamepads are read, and Buttons work."""
    world.ensure_system(InputSystem, priority=1000)


class InputSystem(System):
    """Applies the signals that arrived since the last step, then clicks, drags and calls handlers.

    All that the player causes happens here, inside the step, so a replay of the signals repeats it.
    """

    reports_writes = while_paused = True

    def install(self) -> None:
        self.world.use(bodies.install)
        self.world.use(camera.install)
        world = self.world
        self._input = keys = world.find_resource(Input) or world.add_resource(Input(world))
        self._buttons = world.table(Button)
        world.on_add(Button, lambda _, button: keys.declare(button.action), existing=True)

    def process(self) -> None:
        keys, devices = self._input, self._input.devices
        if keys.drag is not None and LEFT_BUTTON not in devices.levels:
            keys.drag = None
        for signal in devices.begin_step():
            edge = devices.apply(signal)
            if signal[0] == LEFT_BUTTON and edge > 0:
                self._press()
            elif signal[0] == LEFT_BUTTON and edge < 0:
                self._release()
        if LEFT_BUTTON in devices.levels:
            self._follow_pointer()
        if self._buttons.entities:
            shade_buttons(self.world, self._button_under_pointer())
            self.world.note_writes()
        for name in tuple(keys.watched):
            if keys.pressed(name):
                self.world.emit(Pressed(name))

    def _press(self) -> None:
        keys = self._input
        if (under := self._button_under_pointer()) is not None:
            self.world.get(under, Button).down = True
            # The click is the Button's: a game that fires on "mouse_left" must not see it.
            keys.devices.capture(LEFT_BUTTON)
            return
        x, y = point = keys.pointer
        entity = pick(self.world, x, y)
        gob = None if entity is None else self.world.find(entity, Gob)
        keys.drag = Drag(entity, point, point, (gob.x - x, gob.y - y) if gob else (0.0, 0.0))
        click(self.world, x, y)

    def _release(self) -> None:
        self._follow_pointer()
        devices = self._input.devices
        for event in release_buttons(self.world, self._button_under_pointer()):
            devices.apply((ACTION_PREFIX + event.action, 1.0))
            devices.apply((ACTION_PREFIX + event.action, 0.0))
            self.world.emit(event)

    def _follow_pointer(self) -> None:
        keys = self._input
        if drag := keys.drag:
            gone = drag.entity is not None and not self.world.alive(drag.entity)
            position = keys.locate(keys.devices.pointer)[0]
            keys.drag = replace(drag, position=position, entity=None if gone else drag.entity)

    def _button_under_pointer(self) -> int | None:
        pointer = self._input.devices.pointer
        if pointer is None or not self._buttons.entities:
            return None
        return button_at(self.world, *self._input.locate(pointer))
