"""What widgets refer to outside themselves: pictures, actions and the game's functions."""

from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.widgets import UiNode, UiRebind
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.api import install, register
from ecs_hyperview.saves.names import Names
from ecs_hyperview.systems.input import Input

CALLBACKS = ("on_press", "on_change", "on_submit", "on_answer", "on_back", "source")


def check_references(world: World, part: object) -> None:
    if image := getattr(part, "image", None) or getattr(part, "icon", None):
        world.resource(Assets).check(image)
    if isinstance(part, UiRebind):
        player = world.resource(Input).player(part.player)
        if part.action not in player.bindings:
            raise ValueError(f"{part.action!r} cannot be rebound before scene.input.bind names it")


def name_callbacks(world: World, widgets: list[dict[type, Any]]) -> None:
    """Registers the functions of a menu that is made as the scene is built.

    Whoever loads a save builds the scene first, and so has these functions again, by these names.
    """
    world.use(install)
    names, new = world.resource(Names), {}
    for parts in widgets:
        node: UiNode = parts[UiNode]
        found = ((field, getattr(it, field, None)) for it in parts.values() for field in CALLBACKS)
        for field, function in found:
            if function is None or names.name_of(function) is not None:
                continue
            own = node.name or ("" if field == "source" else node.label[:40])
            name, count = f"{field} of {own!r}", 1
            while name in new or names.find(name) is not None:
                name = f"{field} of {own!r} {(count := count + 1)}"
            new[name] = function
    register(world, **new)
