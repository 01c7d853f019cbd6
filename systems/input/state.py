"""`scene.input`: what the player is doing in this step, by action or by key."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from ecs_hyperview.components.rules import Point, is_finite
from ecs_hyperview.core.sharing import shared_play
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.camera import Camera, Unproject
from ecs_hyperview.systems.input.actions import Actions, ActionTable
from ecs_hyperview.systems.input.bindings import KeyMap
from ecs_hyperview.systems.input.controls import (
    HELD_LEVEL,
    MAX_COORDINATE,
    MAX_PASTE,
    check_player,
    owner,
)
from ecs_hyperview.systems.input.devices import DROP, Devices, Signal
from ecs_hyperview.systems.input.players import PlayerInput
from ecs_hyperview.systems.picking import pick

Interceptor = Callable[[Signal, int, int], bool]
"""Is given a signal, 1 for a press or -1 for a release or else 0, and the player."""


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


class Input(Actions):
    """Reads the keyboard, mouse and gamepads, and lets tests and pilots stand in for them.

    A `name` is an action or, where no action has that name, a control such as "space".
    What is supplied takes effect at the next step. It hears every pad; a `player` hears one.
    """

    __rollback__ = ("devices", "_table", "_players", "_last_asked", "_drag", "claimed", "typing")

    def __init__(self, world: World) -> None:
        super().__init__(world, Devices(), ActionTable(), None)
        self.interceptors: list[Interceptor] = []
        self.listeners: list[Callable[[], object]] = []
        self.covered: Callable[[Point], bool] | None = None
        """Says whether a menu hides what lies under this point of the HUD."""
        self.clicker: Callable[[int | None, Point, Point], object] | None = None
        """Takes the place of `click`. Is given what was pressed, and where in scene and HUD."""
        self.claimed: set[str] = set()
        """Controls that a menu wants, and which the window therefore leaves to it."""
        self.typing = False
        """Whether a text field is being edited. Only then is the clipboard read."""
        self.copied: str | None = None
        """The text last given to `copy`, until a window has put it on the clipboard."""
        self._drag: Drag | None = None
        self._players = [PlayerInput(world, self, self._table, 0)]
        self._last_asked = 0

    def player(self, n: int) -> PlayerInput:
        """One player, from 0, with bindings and a pad of their own. Player 0 has the scene's."""
        check_player(n)
        self._last_asked = max(self._last_asked, n)
        return self._player_numbered(n)

    def _player_numbered(self, n: int) -> PlayerInput:
        for number in range(len(self._players), n + 1):
            self._players.append(PlayerInput(self._world, self, ActionTable(), number))
        return self._players[n]

    @property
    def players(self) -> Sequence[PlayerInput]:
        """From player 0 up to the highest that this scene has asked for."""
        return tuple(self._players[: self._last_asked + 1])

    @property
    def everyone(self) -> Sequence[PlayerInput]:
        """The `players`, and those whom only the KeyMap knows. Not for games."""
        key_map = self._world.find_resource(KeyMap)
        last = max(self._last_asked, key_map.last_player if key_map else 0)
        return [self._player_numbered(number) for number in range(last + 1)]

    def bound_by(self, key: str) -> int | None:
        """Whose a key is: the first player who has bound it. Not for games."""
        return next((it.number for it in self.everyone if it.has_bound(key)), None)

    @property
    def all_rebound(self) -> Mapping[int, Mapping[str, tuple[str, ...]]]:
        """What `rebind` has chosen, by player."""
        return {n: dict(chosen) for n, chosen in self.devices.preferences.rebound.items() if chosen}

    @property
    def fullscreen(self) -> bool:
        """Whether the window fills the screen. Set it, and the window follows."""
        return bool(self.devices.preferences.fullscreen) and not shared_play()

    @fullscreen.setter
    def fullscreen(self, fullscreen: bool) -> None:
        if shared := shared_play():
            shared.for_actor(lambda: setattr(self, "fullscreen", fullscreen))
        else:
            self.devices.preferences.fullscreen = bool(fullscreen)

    def intercept(self, handler: Interceptor) -> None:
        """Shows `handler` each signal before the game. What it returns True for is hidden."""
        self.interceptors.append(handler)
        self._world.on_unuse(lambda: self.interceptors.remove(handler))

    def after_reading(self, listener: Callable[[], object]) -> None:
        """Calls `listener()` in each step, once the signals are read and before `on_press` is."""
        self.listeners.append(listener)
        self._world.on_unuse(lambda: self.listeners.remove(listener))

    def is_down(self, control: str, player: int | None = None) -> bool:
        """Whether anyone, or that player, holds a control, even one hidden from the game."""
        down = (owner(it) for it, level in self.devices.levels.items() if level >= HELD_LEVEL)
        return any(
            name == control and (player is None or whose is None or max(whose, 0) == player)
            for whose, name in down
        )

    def is_covered(self) -> bool:
        """Whether the pointer is over a menu."""
        return self.covered is not None and self.covered(self.on_hud(self.devices.pointer))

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
        return self.on_hud(self.devices.press_pointer or self.devices.pointer)

    @property
    def hovered(self) -> int | None:
        """The Pickable under the pointer, or None."""
        if (signal := self.devices.pointer) is None:
            return None
        (x, y), screen = self.locate(signal)
        if self.covered is not None and self.covered(screen):
            return None
        if self.devices.press_pointer:
            (x, y), screen = self.locate(self.devices.press_pointer)
        return pick(self._world, x, y, screen=screen)

    @property
    def wheel(self) -> float:
        """Notches that the mouse wheel turned in this step; away from the player is positive."""
        return self.devices.wheel

    @property
    def text(self) -> str:
        """The characters typed in this step."""
        self.devices.text_read = True
        return self.devices.text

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

    def paste(self, text: str) -> None:
        """Supplies text from the clipboard, for a text field."""
        self.devices.send(("paste", str(text)[:MAX_PASTE]))

    def copy(self, text: str) -> None:
        """Puts text on the clipboard, if there is a window."""
        self.copied = str(text)

    def uses(self, control: str) -> bool:
        """Whether the game or a menu wants a control, which the window then leaves it."""
        if control in self.claimed or super().uses(control):
            return True
        return any(player.uses(control) for player in self.everyone)

    def on_hud(self, signal: Signal | None) -> Point:
        """The second half of `locate`, which is less work. Not for games."""
        return signal[1:] if signal and signal[0] != "pointer" else self.locate(signal)[1]

    def locate(self, signal: Signal | None, lens: Unproject | None = None) -> tuple[Point, Point]:
        """A pointer signal in scene and in HUD coordinates. None is the HUD's top left."""
        kind, x, y = signal or ("screen_pointer", 0.0, 0.0)
        camera = self._world.resource(Camera)
        if kind == "pointer":
            return (x, y), camera.to_hud(x, y)
        return (lens or camera.to_scene)(x, y), (x, y)
