"""`scene.input`: what the player is doing in this step, by action or by key."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.components.button import Button
from ecs_hyperview.components.rules import Point, is_finite
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.input.controls import (
    ACTION_PREFIX,
    CONTROLS,
    EITHER_SIDE,
    HELD_LEVEL,
    MAX_COORDINATE,
    us_label,
)
from ecs_hyperview.systems.input.devices import DROP, Devices, Signal
from ecs_hyperview.systems.picking import pick

_Handler = TypeVar("_Handler", bound=Callable[[], object])

DEFAULT_BINDINGS = {
    "left": "left a pad_left stick_left",
    "right": "right d pad_right stick_right",
    "up": "up w pad_up stick_up",
    "down": "down s pad_down stick_down",
    "action": "space pad_a",
    "start": "enter pad_start",
    "pause": "p pad_back",
}
OTHER_NAMES = {"return": "enter", "esc": "escape", "control": "ctrl", "click": "mouse_left"}
"""What other libraries call some controls; too unlike ours for `nearest` to suggest."""


@dataclass(slots=True, frozen=True)
class Drag:
    """The left mouse button is down. Points are in scene coordinates."""

    entity: int | None
    """The Pickable that it went down on, if any."""
    start: Point
    """Where it went down."""
    position: Point
    """Where the pointer is now, or where the button came up."""
    offset: Point
    """From `start` to where the grabbed Gob was."""

    @property
    def target(self) -> Point:
        """Where the grabbed Gob's `x, y` must be for the same spot to stay under the pointer."""
        return self.position[0] + self.offset[0], self.position[1] + self.offset[1]


@dataclass(slots=True)
class Pressed:
    """A name that was given to `on_press` went down in this step."""

    name: str


class Input:
    """Reads the keyboard, mouse and gamepads, and lets tests and pilots stand in for them.

    A `name` is an action or, where no action has that name, a control such as "space".
    What is supplied takes effect at the next step.
    """

    def __init__(self, world: World) -> None:
        self.devices = Devices()
        """The raw state, which the window and replays feed. Not for games."""
        self.watched: list[str] = []
        """The names that have an `on_press` handler."""
        self._world = world
        self._drag: Drag | None = None
        self._bindings: dict[str, tuple[str, ...]] = {}
        self._resolved: dict[str, tuple[str, ...]] = {}

    def bind(
        self, action: str | None = None, /, *controls: str, **more: str | Iterable[str]
    ) -> None:
        """`bind("fire", "space", "pad_a")` or `bind(fire="space pad_a")`. Replaces a binding."""
        wanted = more if action is None else {action: controls, **more}
        self._bindings |= {name: _expand(given) for name, given in wanted.items()}
        self._resolved.clear()

    def bind_defaults(self) -> None:
        """Binds "left", "right", "up", "down", "action", "start" and "pause" in the usual way."""
        self.bind(**DEFAULT_BINDINGS)

    def on_press(self, name: str, handler: _Handler) -> _Handler:
        """Calls `handler()` at the start of each step in which `name` is pressed."""
        if name not in self.watched:
            self.watched.append(name)
        self._world.on(Pressed, lambda event: event.name == name and handler())
        return handler

    def held(self, name: str) -> bool:
        """Whether it is down. A press shorter than a step is held for that one step."""
        return self.value(name) >= HELD_LEVEL

    def pressed(self, name: str) -> bool:
        """Whether it went down since the previous step."""
        down = self.devices.pressed.keys() & self.controls(name)
        self.devices.taken |= down
        return bool(down)

    def released(self, name: str) -> bool:
        """Whether it came up since the previous step, leaving none of its controls down."""
        controls, devices = self.controls(name), self.devices
        return not devices.released.isdisjoint(controls) and all(
            devices.levels.get(control, 0) < HELD_LEVEL for control in controls
        )

    def value(self, name: str) -> float:
        """How far it is down, from 0 to 1. Only sticks and triggers give values in between."""
        return self.devices.level(self.controls(name))

    def axis(self, negative: str, positive: str) -> float:
        """From -1 to 1: `value(positive) - value(negative)`."""
        return self.value(positive) - self.value(negative)

    def label(self, name: str) -> str:
        """What to call it on screen: "w" is "Z" on a French keyboard.

        An action goes by its first control, or by its own name if it has none.
        """
        control = self.controls(name)[0]
        if control.startswith(ACTION_PREFIX):
            return name
        if self.controls(name)[:2] == EITHER_SIDE.get(control[1:]):
            control = control[1:]
        return self.devices.layout.get(control) or us_label(control)

    @property
    def drag(self) -> Drag | None:
        """Set from the left button's press up to and including the step of its release."""
        if self._drag is not None and DROP in self.devices.notices:
            return replace(self._drag, entity=None)
        return self._drag

    @drag.setter
    def drag(self, drag: Drag | None) -> None:
        self._drag = drag

    @property
    def pointer(self) -> Point:
        """The pointer in scene coordinates; in the step of a mouse press, where that was."""
        return self.locate(self.devices.press_pointer or self.devices.pointer)[0]

    @property
    def screen_pointer(self) -> Point:
        """The same point in the HUD's coordinates, which ignore the camera."""
        return self.locate(self.devices.press_pointer or self.devices.pointer)[1]

    @property
    def hovered(self) -> int | None:
        """The Pickable under the pointer, or None."""
        return None if self.devices.pointer is None else pick(self._world, *self.pointer)

    @property
    def wheel(self) -> float:
        """Notches that the mouse wheel turned in this step; away from the player is positive."""
        return self.devices.wheel

    @property
    def text(self) -> str:
        """The printable characters typed in this step."""
        return self.devices.text

    def press(self, name: str) -> None:
        """Supplies a press, which lasts until `release`. An action presses its first control."""
        self.hold(name, True)

    def release(self, name: str) -> None:
        """Supplies a release."""
        self.hold(name, False)

    def tap(self, name: str) -> None:
        """Supplies a press that lasts one step."""
        for level in (False, True, False):
            self.hold(name, level)

    def hold(self, name: str, level: float) -> None:
        """Supplies a level: True, False, or from 0 to 1. Repeating a level changes nothing."""
        if not 0 <= level <= 1:
            raise ValueError(f"the level of {name!r} is {level!r}; it must be from 0 to 1")
        controls = self.controls(name)
        for control in controls[:1] if level else controls:
            self.devices.set_level(control, float(level))

    def steer(self, negative: str, positive: str, amount: float) -> None:
        """Supplies the levels that make `axis` give `amount`, cut off at -1 and 1."""
        self.hold(negative, min(max(-amount, 0.0), 1.0))
        self.hold(positive, min(max(amount, 0.0), 1.0))

    def move_pointer(self, x: float, y: float, *, screen: bool = False) -> None:
        """Supplies the pointer's place, in scene coordinates or, with `screen`, the HUD's."""
        if not all(is_finite(value) and abs(value) <= MAX_COORDINATE for value in (x, y)):
            raise ValueError(f"the pointer cannot go to ({x}, {y}); give two finite numbers")
        self.devices.send(("screen_pointer" if screen else "pointer", float(x), float(y)))

    def click(self, x: float, y: float, *, screen: bool = False) -> None:
        """Supplies a movement of the pointer and a click of the left button."""
        self.move_pointer(x, y, screen=screen)
        self.tap("mouse_left")

    def type_text(self, text: str) -> None:
        """Supplies typed characters, for `text`. It presses no keys."""
        self.devices.send(("text", str(text)))

    def declare(self, action: str) -> None:
        """Makes an action's name valid without binding it, as a Button does for its own."""
        if action not in self._bindings:
            known = action in CONTROLS or action in EITHER_SIDE
            self._bindings[action] = _expand(action) if known else ()

    def controls(self, name: str) -> tuple[str, ...]:
        """The controls behind a name. Raises ValueError, with the nearest name, for a typo."""
        if name not in self._resolved:
            # Loading a save brings Buttons back without running their add hooks.
            for _, button in self._world.query(Button):
                self.declare(button.action)
            bound = self._bindings.get(name)
            controls = _control(name, self._bindings) if bound is None else bound
            self._resolved[name] = (*controls, ACTION_PREFIX + name)
        return self._resolved[name]

    def uses(self, control: str) -> bool:
        """Whether the game has bound or asked about a control, which the window then leaves it."""
        groups = (*self._bindings.values(), *self._resolved.values(), self.watched)
        return any(control in group for group in groups)

    def locate(self, signal: Signal | None) -> tuple[Point, Point]:
        """A pointer signal in scene and in HUD coordinates. None is the HUD's top left."""
        kind, x, y = signal or ("screen_pointer", 0.0, 0.0)
        camera = self._world.resource(Camera)
        if kind == "pointer":
            return (x, y), camera.to_hud(x, y)
        return camera.to_scene(x, y), (x, y)


def _expand(names: str | Iterable[str]) -> tuple[str, ...]:
    text = names if isinstance(names, str) else " ".join(map(str, names))
    return tuple(control for name in text.split() for control in _control(name, ()))


def _control(name: str, actions: Iterable[str]) -> tuple[str, ...]:
    if name in CONTROLS:
        return (name,)
    if name in EITHER_SIDE:
        return EITHER_SIDE[name]
    guess = OTHER_NAMES.get(str(name).lower())
    guess = guess or nearest(str(name), (*actions, *CONTROLS, *EITHER_SIDE))
    advice = f"did you mean {guess!r}?" if guess else "scene.input.bind gives an action its keys"
    raise ValueError(f"there is no action, key or button called {name!r}; {advice}")
