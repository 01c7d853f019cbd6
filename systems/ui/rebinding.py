"""Giving an action the control that the player presses next."""

from collections.abc import Callable

from ecs_hyperview.components.rich import TextLike, joined
from ecs_hyperview.components.widgets import UiRebind
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input import (
    CONTROLS,
    EITHER_SIDE,
    GAMEPAD,
    Input,
    action_label,
    owner,
    us_label,
)
from ecs_hyperview.systems.translation import said
from ecs_hyperview.systems.ui.controls import changed
from ecs_hyperview.systems.ui.tree import LayoutItem

WAIT_STEPS = 300
"""Then it gives up, so that a player with only a gamepad can change their mind."""
_MODIFIERS = frozenset(key for sides in EITHER_SIDE.values() for key in sides)


def bound(world: World, rebind: UiRebind) -> tuple[str, ...]:
    return tuple(world.resource(Input).player(rebind.player).bindings.get(rebind.action, ()))


def is_on_pad(entry: str) -> bool:
    """An entry of a binding is a control, or a chord such as "ctrl+z"."""
    return entry.rpartition("+")[2] in GAMEPAD


def key_labels(world: World, entry: str) -> list[str]:
    """Those of a control, or of a chord's keys. `Input.label` would take "left" for an action."""
    layout = world.resource(Input).devices.layout
    *held, last = entry.split("+")
    return [*map(us_label, [*held, last])] if held else [layout.get(last) or us_label(last)]


def offer(
    world: World, item: LayoutItem, control: str, edge: int, is_own: Callable[[str], bool]
) -> None:
    """Gives a waiting row a press or a release. A modifier may begin a chord until it comes up."""
    keys = world.resource(Input)
    if control == "escape" and edge > 0:
        item.part.waiting = 0
    elif control not in _MODIFIERS:
        if edge > 0:
            assign(world, item, _with_modifiers(keys, control, is_own))
    # The game sees the release of one that was down before the row began to wait.
    elif edge < 0 and all(owner(it)[1] != control for it in keys.devices.released):
        assign(world, item, _with_modifiers(keys, control, is_own))


def _with_modifiers(keys: Input, control: str, is_own: Callable[[str], bool]) -> str:
    held = [
        name
        for name in ("ctrl", "alt", "shift")
        if control not in EITHER_SIDE[name]
        and any(keys.is_down(it) and is_own(it) for it in EITHER_SIDE[name])
    ]
    if control in GAMEPAD or not held:
        return control
    # A chord goes by the letter on its key, and not by the key's place.
    letter = keys.devices.layout.get(control, "").lower()
    return "+".join((*held, letter if len(letter) == 1 and letter in CONTROLS else control))


def assign(world: World, item: LayoutItem, control: str) -> None:
    """A key replaces the action's keys, and a pad's control replaces those of the pad."""
    rebind: UiRebind = item.part
    rebind.waiting = 0
    kept = [it for it in bound(world, rebind) if is_on_pad(it) != is_on_pad(control)]
    world.resource(Input).player(rebind.player).rebind(rebind.action, (control, *kept))
    changed(world, item, control)


def conflicts(world: World, rebind: UiRebind) -> dict[str, TextLike]:
    """Each of its controls that also does something else, with the name of that."""
    keys, mine = world.resource(Input), bound(world, rebind)
    found: dict[str, TextLike] = {}
    for number, player in enumerate(keys.everyone):
        own = number == rebind.player
        for action, controls in player.bindings.items():
            if own and action == rebind.action:
                continue
            name = said(dict(rebind.words), action_label(action))
            name = name if own else joined(" ", [f"P{number + 1}", name])
            # Players share the keyboard, but each has a pad.
            found |= {it: name for it in mine if it in controls and (own or not is_on_pad(it))}
    return found
