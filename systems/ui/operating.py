"""What the keyboard and gamepads do to the menu that has the focus."""

from typing import Any

from ecs_hyperview.components.widgets import (
    UiButton,
    UiChoice,
    UiDialogue,
    UiKeypad,
    UiRebind,
    UiTextField,
    UiToggle,
    WidgetPressed,
)
from ecs_hyperview.systems.audio import Audio
from ecs_hyperview.systems.input import GAMEPAD, Input
from ecs_hyperview.systems.ui import controls, editing, navigation, rebinding, typewriter
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree

_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
ARROWS = {
    f"{device}{name}": way for name, way in _WAYS.items() for device in ("", "pad_", "stick_")
}
ACCEPT = ("enter", "num_enter", "pad_a")
BACK = ("escape", "pad_b")
NEXT = {"tab": 1, "pad_right_shoulder": 1, "pad_left_shoulder": -1}
PAGES = {"pageup": -1, "pagedown": 1, "right_stick_up": -1, "right_stick_down": 1}
REPEATING = frozenset((*ARROWS, *NEXT, *PAGES, "backspace", "delete"))
MENU_CONTROLS = frozenset((*ARROWS, *ACCEPT, *BACK, *NEXT, *PAGES))
_ACCEPTING_ACTIONS = ("action", "start")
_NOT_TYPED = frozenset((*GAMEPAD, *BACK, *ACCEPT, *NEXT, *PAGES, "up", "down"))
_NOT_TYPED |= {f"f{number}" for number in range(1, 13)}


def menu_key(keys: Input, tree: MenuTree, control: str, player: int) -> str:
    """A control that steers the game, such as W, is an arrow too, unless it would be typed.

    Players who share a keyboard have one Enter, so in their own menus their action key is one too.
    """
    typed = tree.focus and isinstance(tree.focus.part, UiTextField) and control not in GAMEPAD
    if typed or control in REPEATING or control in (*ACCEPT, *BACK):
        return control
    bindings = keys.player(player).bindings
    meanings = {way: way for way in _WAYS}
    if tree.menu.player is not None and control not in GAMEPAD:
        meanings |= dict.fromkeys(_ACCEPTING_ACTIONS, "enter")
    return next((it for name, it in meanings.items() if control in bindings.get(name, ())), control)


def handle_key(menus: Menus, tree: MenuTree, control: str) -> bool:
    """Acts on a press. Returns whether the menu has a use for that control."""
    item, look = tree.focus, menus.look
    if control in BACK:
        return go_back(menus, tree)
    if item is None:
        return False
    if isinstance(item.part, UiTextField) and control not in _NOT_TYPED:
        editing.edit(menus.world, item, look, control)
    elif control in ACCEPT or (control == "space" and tree.dialogue):
        activate(menus, tree, item, by_pad=control in GAMEPAD)
    elif control in ARROWS:
        across, down = ARROWS[control]
        if across and isinstance(item.part, UiTextField):
            editing.edit(menus.world, item, look, "right" if across > 0 else "left")
        elif across and isinstance(item.part, navigation.ADJUSTABLE):
            sound(menus, menus.look.theme.move_sound)
            controls.adjust(menus.world, item, -across if look.mirrored else across)
        else:
            _go_to(menus, tree, navigation.neighbour(tree, item, across, down, look))
    elif control in NEXT:
        keys = menus.world.resource(Input)
        back = control == "tab" and (keys.is_down("lshift") or keys.is_down("rshift"))
        _go_to(menus, tree, navigation.following(tree, item, -1 if back else NEXT[control]))
    elif control in PAGES and (box := navigation.scroller(item)):
        distance = PAGES[control] * box.area.height * 0.8
        navigation.scroll(box, distance)
        landing = min(box.stops(), key=lambda it: abs(it.area.y - item.area.y - distance))
        tree.menu.focus = landing.entity
    else:
        return False
    return True


def _go_to(menus: Menus, tree: MenuTree, item: LayoutItem) -> None:
    if item is not tree.focus:
        focus(menus, tree, item)
        navigation.scroll_into_view(item, menus.look)


def focus(menus: Menus, tree: MenuTree, item: LayoutItem | None) -> None:
    if item is not tree.focus:
        tree.menu.focus = None if item is None else item.entity
        if item is not None:
            sound(menus, menus.look.theme.move_sound)


def sound(menus: Menus, name: Any) -> None:
    if name is not None:
        menus.world.resource(Audio).play(name)


def back_button(tree: MenuTree) -> LayoutItem | None:
    return next((it for it in tree.backs if it.enabled), None)


def go_back(menus: Menus, tree: MenuTree) -> bool:
    if tree.menu.on_back is not None:
        menus.world.call(tree.menu.on_back)
    elif button := back_button(tree):
        activate(menus, tree, button)
    else:
        return False
    return True


def activate(menus: Menus, tree: MenuTree, item: LayoutItem, by_pad: bool = False) -> None:
    world, part = menus.world, item.part
    sound(menus, menus.look.theme.press_sound)
    match part:
        case UiButton() if tree.dialogue:
            typewriter.answer(world, tree, tree.dialogue.part, item)
        case UiButton() if world.has(tree.root.entity, UiKeypad) and not part.is_back:
            editing.press_key(menus, tree, str(item.node.label))
        case UiButton():
            controls.press(world, tree, item)
        case UiToggle():
            controls.adjust(world, item, -1 if part.value else 1)
        case UiChoice():
            controls.adjust(world, item, 1)
        case UiTextField() if by_pad:
            editing.open_keypad(world, item, tree.menu.player)
        case UiTextField():
            event = WidgetPressed(item.entity, item.node.name)
            controls.notify(world, event, part.on_submit, part.value)
        case UiRebind():
            part.waiting = rebinding.WAIT_STEPS
        case UiDialogue():
            typewriter.advance(world, tree, item, menus.look)
