"""What the player has chosen: volumes, full screen, controls, and the game's own options."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.assets.text import decode_json
from ecs_hyperview.backends import backend, files
from ecs_hyperview.components.widgets import UiNode, UiRebind, UiTextField, UiToggle, WidgetChanged
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.sharing import shared_play, sharing
from ecs_hyperview.core.stack import stack_of
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError, UnreadableFileError, warn
from ecs_hyperview.systems.audio import Audio
from ecs_hyperview.systems.input import MAX_PLAYERS, Input, Signal
from ecs_hyperview.systems.options.player_files import player_folder, read_document, set_aside
from ecs_hyperview.systems.translation import find_language, language_files, set_language

FORMAT = "ecs_hyperview options"
VERSION = 1
FILE_NAME = "options.json"
VOLUMES = {"volume": "master", "music": "music", "effects": "effects"}
"""The bus that each sets."""
FULLSCREEN = "fullscreen"
LANGUAGE = "language"
MASK = "x"
"""Stands for each typed character in a crash file, so that a filled field is filled again."""

_T = TypeVar("_T")


class Options:
    """A resource of every scene of a stack. `load_options` makes it."""

    __transient__ = True

    def __init__(self, world: World, game: str) -> None:
        self.path = player_folder(game) / FILE_NAME
        """The file. It is written whenever an option changes."""
        self.error: OSError | None = None
        """Why the file could not be read or written, until it next is."""
        self._stack = stack_of(world)
        self._values: dict[str, Any] = {}
        self._followed = {*VOLUMES, FULLSCREEN}
        self._unwritten: list[Callable[[dict[str, Any]], object]] = []
        """Changes to make to the file as it then is, since other copies of the game share it."""
        self._is_read = self._is_newer = False

    def get(self, name: str, default: _T) -> _T:
        """The option's value, or `default` if it has none, or one of another type.

        An online game gets `default`, since its players' options differ.
        """
        if shared_play():
            return default
        value = self._values.get(name)
        fits = type(value) is type(default) or {type(value), type(default)} == {int, float}
        chosen: _T = self._values.get(name, default) if fits or default is None else default
        return chosen

    def set(self, name: str, value: bool | float | str) -> None:
        """Changes an option, puts it into effect if it is one of ours, and writes the file."""
        if problem := _problem(name, value):
            raise ValueError(problem)
        if shared := shared_play():
            shared.for_actor(partial(self.set, name, value))
            return
        self._values[name] = value
        self._apply(name)
        self._keep(lambda document: document["values"].update({name: value}))

    def follow(self, name: str, value: object) -> None:
        """Keeps the value of each widget of this name. `value` is one that it may have."""
        if problem := _problem(name, value):
            raise ValueError(problem)
        self._followed.add(name)

    def reset_controls(self) -> None:
        """Goes back to the controls that the game binds."""
        if shared := shared_play():
            shared.for_actor(self.reset_controls)
            return
        keys = self._stack.top.resource(Input)
        for player, actions in list(keys.all_rebound.items()):
            for action in list(actions):
                keys.rebind(action, None, player=player)
        self._keep(lambda document: document["controls"].clear())

    def _load(self) -> None:
        """Reads the file and puts it into effect, unless that has been done."""
        if not self._is_read:
            with sharing(None):
                self._read_and_apply()

    def _read_and_apply(self) -> None:
        self._start_from_the_systems_language()
        try:
            document = self._read(files().read)
        except OSError as error:
            self.error = error
            warn(f"the options in {str(self.path)!r} cannot be read: {error.strerror}")
            return
        self._is_read, self.error = True, None
        if document is None:
            return
        for change in self._unwritten:
            change(document)
        self._values = document["values"]
        for name in self._values:
            self._apply(name)
        keys = self._stack.top.resource(Input)
        for player, actions in document["controls"].items():
            for action, controls in actions.items():
                # A later release may know more controls. They stay in the file.
                with suppress(ValueError):
                    keys.rebind(action, controls, player=int(player))

    def _start_from_the_systems_language(self) -> None:
        """It goes by way of the file, so that a replay holds it."""
        known = language_files(self._stack.top) if files().keeps_writes() else {}
        for wanted in backend().languages() if known else ():
            if code := find_language(wanted, known):
                with suppress(OSError):  # Reading the file next says why.
                    self._write([partial(_suggest_language, code)])
            if code or wanted.startswith("en"):
                return

    def _note(self, world: World, event: WidgetChanged) -> None:
        if rebind := world.find(event.entity, UiRebind):
            if shared := shared_play():
                shared.for_actor(partial(self._keep_controls, world, 0, rebind.action))
            else:
                self._keep_controls(world, rebind.player, rebind.action)
        elif event.name in self._followed and not _problem(event.name, event.value):
            if world.find(event.entity, UiTextField):
                self._unwritten.append(partial(_mark_typed, event.name))
            self.set(event.name, event.value)
            if VOLUMES.get(event.name) in ("master", "music"):
                stacked = (scene.resource(Audio) for scene in reversed(list(self._stack)))
                world.resource(Audio).preview_music(next((it for it in stacked if it.music), None))

    def _keep_controls(self, world: World, player: int, action: str) -> None:
        chosen = {action: list(world.resource(Input).all_rebound[player][action])}
        self._keep(lambda document: document["controls"].setdefault(str(player), {}).update(chosen))

    def _apply(self, name: str) -> None:
        world, value = self._stack.top, self._values[name]
        if name == FULLSCREEN:
            world.resource(Input).fullscreen = value
        elif name in VOLUMES:
            world.resource(Audio).bus(VOLUMES[name]).volume = value
        elif name == LANGUAGE and isinstance(value, str):
            try:
                set_language(world, value and find_language(value, language_files(world)))
            except (OSError, BadFileError) as error:
                warn(str(error))

    def _read(self, read: Callable[[Path, str], bytes]) -> dict[str, Any] | None:
        """The file's content, or None if it must be left alone. OSError if it is unreadable."""
        label = f"options file {str(self.path)!r}"
        blank: dict[str, Any] = {"format": FORMAT, "version": VERSION, "values": {}, "controls": {}}
        try:
            document = read_document(self.path, "options file", FORMAT, read) or blank
            if document["version"] > VERSION:
                self._is_newer = True
                warn(
                    f"{label} is from a newer version of the game; it is left as it is, and "
                    "options that are changed now will not be kept"
                )
                return None
            with reading(f"{label} is damaged"):
                _check(document)
        except UnreadableFileError as error:
            raise error.__cause__ or OSError(0, str(error)) from None
        except BadFileError as error:
            return blank if set_aside(self.path, str(error)) else None
        return document

    def _keep(self, change: Callable[[dict[str, Any]], object]) -> None:
        """Makes a change to the file, after any that could not be made before."""
        if self._is_newer:
            return
        self._unwritten.append(change)
        try:
            if not self._write(self._unwritten):
                return
        except OSError as error:
            self.error = error
            warn(f"the options cannot be kept in {str(self.path)!r}: {error.strerror}")
        else:
            self._unwritten, self.error = [], None
            self._load()

    def _write(self, changes: list[Callable[[dict[str, Any]], object]]) -> bool:
        """Returns False if the file must be left alone."""
        with files().updating(self.path) as read:
            if (document := self._read(read)) is None:
                return False
            before = _as_text(document)
            for change in changes:
                change(document)
            if (text := _as_text(document)) != before:
                files().write(self.path, text.encode("ascii"))
        return True


def without_typed_text(data: bytes) -> bytes:
    """An options file with the values of its text fields masked. Empty if it is damaged."""
    try:
        document = decode_json(data, FILE_NAME)
        values = document["values"]
        for name in _typed(document):
            if type(values.get(name)) is str:
                values[name] = MASK * len(values[name])
    except (BadFileError, KeyError, TypeError, AttributeError):
        return b""
    return _as_text(document).encode("ascii")


def _typed(document: dict[str, Any]) -> list[str]:
    names = document.get("typed")
    return [name for name in names if type(name) is str] if type(names) is list else []


def _suggest_language(code: str, document: dict[str, Any]) -> None:
    document["values"].setdefault(LANGUAGE, code)


def _mark_typed(name: str, document: dict[str, Any]) -> None:
    document["typed"] = sorted({name, *_typed(document)})


def _as_text(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=2) + "\n"


def _keep_changes(world: World) -> None:
    world.on(WidgetChanged, lambda event: world.resource(Options)._note(world, event))  # noqa: SLF001

    def follow_window(signal: Signal, _edge: int, _player: int) -> bool:
        """F11 changes the option too."""
        if signal[0] == FULLSCREEN:
            for _, node, toggle in world.query(UiNode, UiToggle):
                if node.name == FULLSCREEN:
                    toggle.value = bool(signal[1])
            world.resource(Options).set(FULLSCREEN, bool(signal[1]))
        return False

    world.resource(Input).intercept(follow_window)


def load_options(scene: World, game: str) -> Options:
    """Reads the player's options, and puts them into effect for every scene of this one's stack."""
    found = scene.find_resource(Options)
    if found is None or found.path.parent != player_folder(game):
        found = stack_of(scene).add_resource(Options(scene, game))
        stack_of(scene).use(_keep_changes)
    found._load()  # noqa: SLF001
    return found


def lend_options(options: Options, scene: World) -> None:
    """Lets the menus of another stack change them."""
    if scene.find_resource(Options) is not options:
        stack_of(scene).add_resource(options)
        stack_of(scene).use(_keep_changes)


def options_of(scene: World) -> Options:
    """Those that were loaded, or else those of a game that is called as the scene is."""
    found = scene.find_resource(Options) or load_options(scene, scene.resource(Settings).title)
    found._load()  # noqa: SLF001
    return found


def _problem(name: object, value: Any) -> str | None:
    is_number = type(value) is int or (type(value) is float and math.isfinite(value))
    if not isinstance(name, str):
        return f"an option's name must be text, not {name!r:.40}"
    if name in VOLUMES:
        fits, wanted = is_number and 0 <= value <= 1, "a number from 0 to 1"
    elif name == FULLSCREEN:
        fits, wanted = type(value) is bool, "true or false"
    else:
        fits, wanted = is_number or type(value) in (bool, str), "a number, text, true or false"
    return None if fits else f"the option {name!r:.40} is {value!r:.40}; it must be {wanted}"


def _check(document: dict[str, Any]) -> None:
    from ecs_hyperview.assets.schema import checked  # On first use, with msgspec.

    players = checked(document.get("controls"), dict[str, dict[str, list[str]]], "its controls")
    if strangers := players.keys() - map(str, range(MAX_PLAYERS)):
        raise FormatError(f"{min(strangers)!r:.40} is not a player")
    for name, value in checked(document.get("values"), dict, "its values").items():
        if problem := _problem(name, value):
            raise FormatError(problem)
