"""Binding, reading and supplying actions: what `scene.input` and each of its players can do."""

import itertools
import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, overload

from ecs_hyperview.components.button import Button
from ecs_hyperview.components.rules import is_finite
from ecs_hyperview.core.sharing import shared_play
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input.bindings import (
    DEFAULT_BINDINGS,
    Chord,
    KeyMap,
    chord,
    entries,
    expand,
)
from ecs_hyperview.systems.input.controls import (
    ACTION_PREFIX,
    CONTROLS,
    EITHER_SIDE,
    HELD_LEVEL,
    check_player,
    owned,
    owner,
    us_label,
)
from ecs_hyperview.systems.input.devices import Devices, Rumble

MAX_RUMBLE_SECONDS = 30.0

_Handler = TypeVar("_Handler", bound=Callable[[], object])


@dataclass(slots=True)
class Pressed:
    """A name that was given to `on_press` went down in this step."""

    name: str
    """The action, control or chord."""
    player: int | None = None
    """The player whose `on_press` it was given to, or None for the scene's."""


@dataclass(slots=True)
class ActionTable:
    """One player's actions in one scene."""

    __rollback__ = ("bound", "declared", "asked", "has_chords")

    bound: dict[str, tuple[str, ...]] = field(default_factory=dict)
    declared: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The actions of Buttons, which give way to any binding."""
    asked: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The controls and chords that were read by their own names."""
    has_chords: bool = False


class _PressHandler:
    """Equal to the game's own function, so that `world.off(Pressed, function)` finds it."""

    def __init__(self, event: Pressed, function: Callable[[], object]) -> None:
        self.event, self.handler = event, function

    def __call__(self, event: Pressed) -> None:
        if event == self.event:
            self.handler()

    def __eq__(self, other: object) -> bool:
        return other is self or other == self.handler

    def __hash__(self) -> int:
        return hash(self.handler)


class Actions:
    """A `name` is an action or, where no action has that name, a control or a chord."""

    __rollback__: tuple[str, ...] = ("_table",)

    def __init__(
        self,
        world: World,
        devices: Devices,
        table: ActionTable,
        player: int | None,
        first_bindings: Callable[[], Mapping[str, tuple[str, ...]]] = dict,
    ) -> None:
        self._first_bindings = first_bindings
        self.devices = devices
        """The raw state, which the window and replays feed. Not for games."""
        self._world, self._table, self._player = world, table, player
        self._handlers = weakref.WeakValueDictionary[int, _PressHandler]()
        """Only the world holds them, so one that `off` removes leaves here too."""
        self._serial = itertools.count()

    def bind(
        self, action: str | None = None, /, *controls: str, **more: str | Iterable[str]
    ) -> None:
        """`bind("fire", "space", "pad_a")` or `bind(undo="ctrl+z pad_b")`. Replaces a binding."""
        wanted = more if action is None else {action: controls, **more}
        self._table.bound |= {name: self._noted(expand(given)) for name, given in wanted.items()}

    def bind_defaults(self) -> None:
        """Binds "left", "right", "up", "down", "action", "start" and "pause" in the usual way."""
        self.bind(**DEFAULT_BINDINGS)

    def rebind(
        self, action: str, controls: str | Iterable[str] | None, *, player: int | None = None
    ) -> None:
        """Lays the player's choice over `bind`, in every scene of the stack. None removes it."""
        number = (self._player or 0) if player is None else player
        check_player(number)
        if shared := shared_play():
            wanted = None if controls is None else expand(controls)
            shared.for_actor(lambda: self.rebind(action, wanted, player=0))
            return
        chosen = self.devices.preferences.rebound.setdefault(number, {})
        if controls is None:
            chosen.pop(action, None)
        else:
            chosen[action] = expand(controls)

    @property
    def default_bindings(self) -> Mapping[str, tuple[str, ...]]:
        """What `bind`, or else the KeyMap, gave each action."""
        return {**self._table.declared, **self._shared, **self._table.bound, **self._online}

    @property
    def _online(self) -> Mapping[str, tuple[str, ...]]:
        """In an online game, every player has player 0's bindings."""
        if not self._player or (shared := shared_play()) is None or self._player >= shared.players:
            return {}
        return self._first_bindings()

    @property
    def _shared(self) -> Mapping[str, tuple[str, ...]]:
        key_map = self._world.find_resource(KeyMap)
        return {} if key_map is None else key_map.actions(self._player or 0)

    @property
    def rebound(self) -> Mapping[str, tuple[str, ...]]:
        """What `rebind` gave each action. An online game does not see that."""
        if shared_play():
            return {}
        return self.devices.preferences.rebound.get(self._player or 0, {})

    @property
    def bindings(self) -> Mapping[str, tuple[str, ...]]:
        """The controls that each of this scene's actions has now."""
        return {name: self.rebound.get(name, it) for name, it in self.default_bindings.items()}

    @overload
    def on_press(self, name: str, handler: _Handler) -> _Handler: ...
    @overload
    def on_press(self, name: str) -> Callable[[_Handler], _Handler]: ...
    def on_press(self, name: str, handler: Any = None) -> Any:
        """Calls `handler()` at the start of each step in which `name` is pressed.

        Works as a decorator. `world.off(Pressed, handler)` undoes it.
        """
        if handler is None:
            return lambda decorated: self.on_press(name, decorated)
        if not callable(handler):
            raise TypeError(f"on_press({name!r}) needs a function to call, not {handler!r}")
        if "+" in name and all(part in CONTROLS or part in EITHER_SIDE for part in name.split("+")):
            self.controls(name)
        listener = _PressHandler(Pressed(name, self._player), handler)
        self._handlers[next(self._serial)] = self._world.on(Pressed, listener)  # type: ignore[assignment]
        return handler

    @property
    def watched(self) -> list[str]:
        """The names that have an `on_press` handler. Not for games."""
        if not self._handlers:
            return []
        return list(dict.fromkeys(handler.event.name for handler in self._handlers.values()))

    def held(self, name: str) -> bool:
        """Whether it is down. A press shorter than a step is held for that one step."""
        return self.value(name) >= HELD_LEVEL

    def pressed(self, name: str) -> bool:
        """Whether it went down since the previous step."""
        down = [source for source, _ in self._matches(name, self.devices.pressed)]
        self.devices.taken.update(down)
        if down and (shared := shared_play()):
            shared.actor = owner(down[0])[0]
        return bool(down)

    def released(self, name: str) -> bool:
        """Whether it came up since the previous step, leaving none of its controls down."""
        devices = self.devices
        down = [source for source, level in devices.levels.items() if level >= HELD_LEVEL]
        matches = self._matches(name, [*down, *devices.released] if devices.released else ())
        if not matches:
            return False
        now, before = self._heard(down), self._heard([*down, *devices.released])
        return any(it.fits(before) for _, it in matches) and not any(
            source in down and it.fits(now) for source, it in matches
        )

    def value(self, name: str) -> float:
        """How far it is down, from 0 to 1. Only sticks and triggers give values in between."""
        devices = self.devices
        active = devices.levels | devices.pressed if devices.pressed else devices.levels
        return devices.level(
            source
            for source, it in self._matches(name, active)
            if not it.modifiers or it.fits(self._heard(active))
        )

    def axis(self, negative: str, positive: str) -> float:
        """From -1 to 1: `value(positive) - value(negative)`."""
        return self.value(positive) - self.value(negative)

    def label(self, name: str) -> str:
        """What to call it on screen: "w" is "Z" on a French keyboard.

        An action goes by its first control, or by its own name if it has none.
        """
        control, layout = self.controls(name)[0], self.devices.layout
        if control.startswith(ACTION_PREFIX):
            return name
        if "+" in control:
            *parts, last = control.split("+")
            if len(keys := chord(control).on_layout(layout).keys) == 1:
                last = keys[0]
            return "+".join(layout.get(part) or us_label(part) for part in (*parts, last))
        if self.controls(name)[:2] == EITHER_SIDE.get(control[1:]):
            control = control[1:]
        return layout.get(control) or us_label(control)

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
        first = slice(1 if level else None)
        was_asked, controls = name in self._table.asked, self.controls(name)
        if not was_asked:  # A replay runs without the pilot, so supplying must leave no trace.
            self._table.asked.pop(name, None)
        for entry in controls[first]:
            modifiers, keys = chord(entry).on_layout(self.devices.layout)
            for group in (*modifiers, keys):
                for control in group[first]:
                    self.devices.set_level(owned(control, self._player), float(level))

    def steer(self, negative: str, positive: str, amount: float) -> None:
        """Supplies the levels that make `axis` give `amount`, cut off at -1 and 1."""
        self.hold(negative, min(max(-amount, 0.0), 1.0))
        self.hold(positive, min(max(amount, 0.0), 1.0))

    def rumble(self, strength: float = 1.0, seconds: float = 0.2) -> None:
        """Shakes the pad, in the place of any rumble that it has. A strength of 0 stops it."""
        for what, value, most in (
            ("strength", strength, 1),
            ("seconds", seconds, MAX_RUMBLE_SECONDS),
        ):
            if not (is_finite(value) and 0 <= value <= most):
                raise ValueError(f"a rumble's {what} must be from 0 to {most:g}, not {value!r}")
        self.devices.rumbles.append(Rumble(self._player, float(strength), float(seconds)))

    def declare(self, action: str) -> None:
        """Makes an action's name valid without binding it, as a Button does for its own."""
        if action not in self._table.declared:
            known = action in CONTROLS or action in EITHER_SIDE
            self._table.declared[action] = expand(action) if known else ()

    def controls(self, name: str) -> tuple[str, ...]:
        """The controls behind a name. Raises ValueError, with the nearest name, for a typo."""
        table = self._table
        usual = table.bound.get(name, self._shared.get(name, table.declared.get(name)))
        usual = self._online.get(name, usual)
        if usual is None and name not in table.asked:
            # Loading a save brings Buttons back without running their add hooks.
            for _, button in self._world.query(Button):
                self.declare(button.action)
            if (usual := table.declared.get(name)) is None:
                table.asked[name] = self._noted(entries(name, self.default_bindings))
        if usual is None:
            return (*table.asked[name], ACTION_PREFIX + name)
        return (*self._noted(self.rebound.get(name, usual)), ACTION_PREFIX + name)

    def uses(self, control: str) -> bool:
        """Whether the game has bound or asked about a control, which the window then leaves it."""
        return control in self.watched or any(control in it.keys for it in self._known())

    def _known(self) -> list[Chord]:
        groups = (*self.bindings.values(), *self._table.asked.values())
        return [chord(entry).on_layout(self.devices.layout) for group in groups for entry in group]

    def _noted(self, controls: tuple[str, ...]) -> tuple[str, ...]:
        self._table.has_chords = self._table.has_chords or "+" in "".join(controls)
        return controls

    def _heard(self, sources: Iterable[str]) -> frozenset[str]:
        return frozenset(control for control in map(self._hear, sources) if control)

    def _hear(self, source: str) -> str | None:
        """The control, unless it is another player's."""
        player, control = owner(source)
        return control if self._player is None or player in (None, self._player) else None

    def _matches(self, name: str, sources: Iterable[str]) -> list[tuple[str, Chord]]:
        """Those of the sources whose latest press was one of `name`, and by which chord."""
        controls = self.controls(name)
        if sources and not self._table.has_chords:
            for elsewhere in (*self._shared.values(), *self.rebound.values()):
                self._noted(elsewhere)
        if not self._table.has_chords:
            return [(it, chord(c)) for it in sources if (c := self._hear(it)) and c in controls]
        found = []
        for source in sources:
            control = self._hear(source)
            down = self._heard(self.devices.pressed_with.get(source, ()))
            for entry in controls:
                it = chord(entry).on_layout(self.devices.layout)
                if control in it.keys and it.fits(down) and not self._is_outdone(it, control, down):
                    found.append((source, it))
        return found

    def _is_outdone(self, short: Chord, key: str | None, down: frozenset[str]) -> bool:
        """The longest chord takes the press: Ctrl+Shift+Z is neither Ctrl+Z nor Z."""
        return bool(down) and any(
            key in it.keys and len(it.modifiers) > len(short.modifiers) and it.fits(down)
            for it in self._known()
        )
