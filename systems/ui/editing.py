"""Typing in a text field, with a keyboard or, from a gamepad, with keys on the screen."""

import unicodedata
from bisect import bisect_left, bisect_right

from ecs_hyperview.components.rich import verbatim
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
from ecs_hyperview.graphics.text.segments import cluster_edges
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.ui.controls import changed
from ecs_hyperview.systems.ui.layout import mirror, value_area
from ecs_hyperview.systems.ui.look import LONGEST_LINE, MenuLook
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree, Rect

KEYS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ.,-'0123456789"
COLUMNS = 10
SHIFT, SPACE, ERASE = "Shift", "Space", "Erase"
SHOWN = 30
"""Characters of the field, before its caret."""


def text_area(item: LayoutItem, look: MenuLook) -> Rect:
    area = value_area(item, look).inset(look.gap)
    return mirror(area, item.area) if look.mirrored else area


def selection(field: UiTextField) -> tuple[int, int]:
    start, end = sorted(min(at, len(field.value)) for at in (field.caret, field.mark))
    return start, end


def write(world: World, item: LayoutItem, look: MenuLook, text: str) -> None:
    """Puts text in the place of the selection, as much of it as fits."""
    field: UiTextField = item.part
    start, end = selection(field)
    room = max(field.max_length - len(field.value) + end - start, 0)
    line = " ".join(text.splitlines()).replace("\t", " ")
    line = "".join(char for char in line if unicodedata.category(char) not in ("Cc", "Cs"))
    if len(line) > room:
        stops = cluster_edges(line[: room + 1])
        line = line[: stops[bisect_right(stops, room) - 1]]
    if text and not line:
        return
    before, field.value = field.value, field.value[:start] + line + field.value[end:]
    move_caret(item, look, start + len(line), False)
    if field.value != before:
        changed(world, item, field.value)


def move_caret(item: LayoutItem, look: MenuLook, to: int, selecting: bool) -> None:
    field: UiTextField = item.part
    field.caret, field.mark = to, field.mark if selecting else to
    room = text_area(item, look).width

    def earliest(end: int) -> int:
        """The first character from which all up to `end` fits."""
        starts = range(max(end - LONGEST_LINE, 0), end + 1)
        fits = bisect_left(starts, True, key=lambda at: look.width(field.value[at:end]) <= room)
        return starts[min(fits, len(starts) - 1)]

    field.first = max(min(field.first, to, earliest(len(field.value))), earliest(to))


def point_at(item: LayoutItem, look: MenuLook, x: float, selecting: bool) -> None:
    field: UiTextField = item.part
    shown, x = field.value[field.first :][:LONGEST_LINE], x - text_area(item, look).left
    stops = cluster_edges(shown)
    after = bisect_left(stops, x, key=lambda at: look.width(shown[:at]))
    near = min(stops[max(after - 1, 0) : after + 1], key=lambda at: abs(look.width(shown[:at]) - x))
    to = min(field.first + near, len(field.value))
    move_caret(item, look, _step(field.value, to, -1, False) if x < 0 else to, selecting)


def edit(world: World, item: LayoutItem, look: MenuLook, key: str) -> None:
    """Acts on a key, with whatever Shift and Ctrl are doing."""
    field: UiTextField = item.part
    keys, (start, end) = world.resource(Input), selection(field)
    shift, ctrl, alt = (
        keys.is_down(f"l{name}") or keys.is_down(f"r{name}") for name in ("shift", "ctrl", "alt")
    )
    caret, way = min(field.caret, len(field.value)), 1 if key in ("right", "delete") else -1
    if key in ("home", "end"):
        move_caret(item, look, 0 if key == "home" else len(field.value), shift)
    elif key in ("left", "right") and start != end and not shift:
        move_caret(item, look, end if way > 0 else start, False)
    elif key in ("left", "right"):
        move_caret(item, look, _step(field.value, caret, way, ctrl), shift)
    elif key in ("backspace", "delete"):
        if start == end:
            field.mark = _step(field.value, caret, way, ctrl)
        write(world, item, look, "")
    elif ctrl and not alt:  # Windows reports AltGr, which types characters, as both.
        # Shortcuts go by what is printed on a key, unless that is no Latin letter.
        label = keys.devices.layout.get(key, key).lower()
        letter = label if label.isascii() else key
        if letter == "a":
            field.mark = 0
            move_caret(item, look, len(field.value), True)
        elif letter in ("c", "x") and start != end:
            keys.copy(field.value[start:end])
            if letter == "x":
                write(world, item, look, "")


def _step(text: str, caret: int, way: int, by_word: bool) -> int:
    stops = cluster_edges(text)
    if by_word:
        inner = (at for at in stops[1:-1] if text[at - 1].isspace() and not text[at].isspace())
        stops = [0, *inner, len(text)]
    at = bisect_right(stops, caret) if way > 0 else bisect_left(stops, caret) - 1
    return stops[min(max(at, 0), len(stops) - 1)]


def open_keypad(world: World, item: LayoutItem, player: int | None) -> None:
    def key(label: str, **more: bool) -> int:
        button = UiButton(closes=more.get("back", False), is_back=more.get("back", False))
        return world.spawn(UiNode(label=verbatim(label) if len(label) > 1 else label), button)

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
            letter.node.label = str(letter.node.label).swapcase()
    elif label == ERASE:
        edit(world, item, menus.look, "backspace")
    else:
        write(world, item, menus.look, " " if label == SPACE else label)
    preview.node.label = _preview(item.part)


def _preview(field: UiTextField) -> str:
    return field.value[: field.caret][-SHOWN:] + "|" + field.value[field.caret :][:SHOWN]
