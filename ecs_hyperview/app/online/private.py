"""The scene that only this peer has. It reads the window, and shows the lobby and the options."""

from collections.abc import Callable

from ecs_hyperview.app.launch import Launch, launched
from ecs_hyperview.app.layers import PARENT, Layers
from ecs_hyperview.app.scene import Scene
from ecs_hyperview.app.stack import SceneStack
from ecs_hyperview.components.rich import TextLike
from ecs_hyperview.components.theme import Theme
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.systems import ui
from ecs_hyperview.systems.audio import Audio
from ecs_hyperview.systems.input import Input, Signal
from ecs_hyperview.systems.options import Options, lend_options
from ecs_hyperview.systems.translation import Language


class PrivateScene:
    def __init__(self, game: Layers) -> None:
        outer = PARENT.set(game.top.resource(SceneStack).inheritance)
        try:
            with launched(Launch()):  # Its seed is no part of the recording.
                self.scene = Scene()
        finally:
            PARENT.reset(outer)
        self.keys = self.scene.input
        theirs, devices = game.focus().resource(Input).devices, self.keys.devices
        devices.layout, devices.pointer, devices.pads = theirs.layout, theirs.pointer, theirs.pads
        devices.preferences = theirs.preferences
        self._notice: ui.Widget | None = None
        self.dress_as(game)

    @property
    def is_open(self) -> bool:
        """Whether a menu of its own has the player's input."""
        return ui.active(self.scene) is not None

    @property
    def is_shown(self) -> bool:
        return self.is_open or self._notice is not None

    def dress_as(self, game: Layers) -> None:
        for kind in (Theme, Language):
            if (found := game.top.find_resource(kind)) is not None:
                self.scene.stack.add_resource(found)

    def open(self, game: Layers, screen: Callable[[Scene], object]) -> None:
        """Calls `screen` as if its scene were the game's, with player 0's actions alone."""
        if self.is_open:
            return
        self.dress_as(game)
        for layer in game.items:
            for action, controls in layer.scene.resource(Input).default_bindings.items():
                if controls:
                    self.keys.bind(action, *controls)
        if (options := game.top.find_resource(Options)) is not None:
            lend_options(options, self.scene)
        self.scene.resource(Audio).borrow_mixer(game.top.resource(Audio))
        screen(self.scene)

    def step(self) -> list[Signal]:
        """Returns what the player did."""
        self.scene.stack.step()
        return self.keys.devices.consumed

    def tell(self, notice: TextLike) -> None:
        """Shows a line at the top, or with "" none."""
        if self._notice is not None and not notice:
            self._notice.close()
            self._notice = None
        elif self._notice is not None:
            if self._notice.children[0].label != notice:
                self._notice.children[0].label = notice
        elif notice:
            width = self.scene.resource(Settings).size[0]
            line = ui.label(notice, size=max(width // 50, 8))
            self._notice = ui.hud(self.scene, line, anchor=(0.5, 0), panel=True)
