"""Giving an action the control that the player presses next."""

from ecs_hyperview.components.widgets import UiRebind
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.input import GAMEPAD, Input, us_label
from ecs_hyperview.systems.ui.controls import changed
from ecs_hyperview.systems.ui.tree import Place

WAIT_STEPS = 300
"""Then it gives up, so that a player with only a gamepad can change their mind."""


def bound(world: World, rebind: UiRebind) -> tuple[str, ...]:
    return tuple(world.resource(Input).player(rebind.player).bindings.get(rebind.action, ()))


def is_on_pad(entry: str) -> bool:
    """An entry of a binding is a control, or a chord such as "ctrl+z"."""
    return entry.rpartition("+")[2] in GAMEPAD


def entry_label(world: World, entry: str) -> str:
    """Not `Input.label`, for which "left" may be an action that is now on another key."""
    layout = world.resource(Input).devices.layout
    *held, last = entry.split("+")
    return "+".join(map(us_label, [*held, last])) if held else layout.get(last) or us_label(last)


def assign(world: World, place: Place, control: str) -> None:
    """A key replaces the action's keys, and a pad's control replaces those of the pad."""
    rebind: UiRebind = place.part
    rebind.waiting = 0
    kept = [it for it in bound(world, rebind) if is_on_pad(it) != is_on_pad(control)]
    world.resource(Input).player(rebind.player).rebind(rebind.action, (control, *kept))
    changed(world, place, control)


def conflicts(world: World, rebind: UiRebind) -> dict[str, str]:
    """Each of its controls that also does something else, with the name of that."""
    keys, mine = world.resource(Input), bound(world, rebind)
    found: dict[str, str] = {}
    for number, player in enumerate(keys.players):
        own = number == rebind.player
        for action, controls in player.bindings.items():
            if own and action == rebind.action:
                continue
            name = action_label(action) if own else f"P{number + 1} {action_label(action)}"
            # Players share the keyboard, but each has a pad.
            found |= {it: name for it in mine if it in controls and (own or not is_on_pad(it))}
    return found


def action_label(action: str) -> str:
    words = action.replace("_", " ")
    return words[:1].upper() + words[1:]
