"""What widgets refer to outside themselves: pictures, actions and the game's functions."""

import re
from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.widgets import UiNode, UiRebind
from ecs_hyperview.core.registry import OldSave
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.api import name_function
from ecs_hyperview.saves.names import adopted_name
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
    """Lets a save name the functions of a menu that is made as the scene is built."""
    for parts in widgets:
        node: UiNode = parts[UiNode]
        found = ((field, getattr(it, field, None)) for it in parts.values() for field in CALLBACKS)
        for field, function in found:
            if function is not None:
                own = node.name or ("" if field == "source" else str(node.label)[:40])
                name_function(world, function, field, repr(own))


def mark_callbacks(save: OldSave) -> None:
    """Migration to version 3. Until then such a function was named as "on_press of 'Play' 2"."""
    for node in save.nodes("$name"):
        if found := re.fullmatch(
            rf"({'|'.join(CALLBACKS)}) of (['\"].*['\"])(?: (\d+))?", str(node["$name"])
        ):
            node["$name"] = adopted_name([found[1], found[2]], int(found[3] or 1))
