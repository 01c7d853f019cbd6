"""The keyboard on the screen, with which a gamepad writes in a text field."""

from ecs_hyperview.components.widgets import (
    UiBox,
    UiButton,
    UiKeypad,
    UiLabel,
    UiMenu,
    UiNode,
    UiTextField,
)
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.ui import editing
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree

KEYS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ.,-'0123456789"
COLUMNS = 10
SHIFT, SPACE, ERASE = "Shift", "Space", "Erase"
SHOWN = 30
"""Characters of the field, before its caret."""


def open_keypad(world: World, item: LayoutItem, player: int | None) -> None:
    def key(label: str, **more: bool) -> int:
        button = UiButton(closes=more.get("back", False), is_back=more.get("back", False))
        return world.spawn(UiNode(label=label), button)

    def box(columns: int, *children: int) -> int:
        return world.spawn(UiNode(), UiBox(children=children, columns=columns))

    parts = (
        world.spawn(UiNode(label=_preview(item.part)), UiLabel(role="accent")),
        box(COLUMNS, *map(key, KEYS)),
        box(4, key(SHIFT), key(SPACE), key(ERASE), key("Done", back=True)),
    )
    world.spawn(
        UiNode(),
        UiBox(children=parts, panel=True),
        UiMenu(anchor=(0.5, 1), overlay=True, player=player),
        UiKeypad(field=item.entity),
    )


def press_key(menus: Menus, keypad: MenuTree, label: str) -> None:
    world, entity = menus.world, menus.world.get(keypad.root.entity, UiKeypad).field
    tree = menus.tree_of(entity)
    if tree is None or not isinstance(tree.items[entity].part, UiTextField):
        world.despawn(keypad.root.entity)
        return
    item, (preview, letters, _) = tree.items[entity], keypad.root.children
    if label == SHIFT:
        for letter in letters.children:
            letter.node.label = letter.node.label.swapcase()
    elif label == ERASE:
        editing.edit(world, item, menus.look, "backspace")
    else:
        editing.write(world, item, menus.look, " " if label == SPACE else label)
    preview.node.label = _preview(item.part)


def _preview(field: UiTextField) -> str:
    return field.value[: field.caret][-SHOWN:] + "|" + field.value[field.caret :][:SHOWN]
