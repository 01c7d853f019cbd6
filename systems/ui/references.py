"""What widgets refer to outside themselves: pictures, actions and the game's functions."""

import re
from functools import cache
from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.widgets import UiButton, UiNode, UiPicture, UiRebind
from ecs_hyperview.core.registry import OldSave
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.api import name_function
from ecs_hyperview.saves.names import adopted_name
from ecs_hyperview.systems.input import Input

CALLBACKS = ("on_press", "on_change", "on_submit", "on_answer", "on_back", "source")


def check_references(world: World, widgets: list[dict[type, Any]]) -> None:
    """Raises for a picture or an action that is missing."""
    images = [it[UiPicture].image for it in widgets if UiPicture in it]
    for image in filter(None, images + [it[UiButton].icon for it in widgets if UiButton in it]):
        world.resource(Assets).check(image)
    for part in [it[UiRebind] for it in widgets if UiRebind in it]:
        if part.action not in world.resource(Input).player(part.player).bindings:
            raise ValueError(f"{part.action!r} cannot be rebound before scene.input.bind names it")


def name_callbacks(world: World, widgets: list[dict[type, Any]]) -> None:
    """Lets a save name the functions of a menu that is made as the scene is built."""
    for parts in widgets:
        for kind, part in parts.items():
            for field in _callbacks_of(kind):
                if (function := getattr(part, field)) is not None:
                    node: UiNode = parts[UiNode]
                    own = node.name or ("" if field == "source" else str(node.label)[:40])
                    name_function(world, function, field, repr(own))


@cache
def _callbacks_of(kind: type) -> list[str]:
    return [field for field in CALLBACKS if hasattr(kind, field)]


def mark_callbacks(save: OldSave) -> None:
    """Migration to version 3. Until then such a function was named as "on_press of 'Play' 2"."""
    for node in save.nodes("$name"):
        if found := re.fullmatch(
            rf"({'|'.join(CALLBACKS)}) of (['\"].*['\"])(?: (\d+))?", str(node["$name"])
        ):
            node["$name"] = adopted_name([found[1], found[2]], int(found[3] or 1))
