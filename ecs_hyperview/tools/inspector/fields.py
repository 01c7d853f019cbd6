"""A widget for each field, chosen by its value, its annotation and its range."""

import ast
import dataclasses
import math
import reprlib
from collections.abc import Callable
from enum import Enum, Flag
from functools import partial
from itertools import islice
from numbers import Integral, Real
from typing import Any, NamedTuple

from slimgui import imgui

from ecs_hyperview.app.edits.applying import fields_of, rule_for
from ecs_hyperview.components.rules import BYTE, Rule
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.saves.layout import layout_of
from ecs_hyperview.tools.inspector.classes import types_of

LABEL_PIXELS = 130
BUTTON_PIXELS = 44
SLIDER_SPAN = 1000
"""A range that is no wider gets a slider."""
MOST_ITEMS = 100
MOST_DEPTH = 8
_INT_LIMIT = 2**30
_CLAMP = imgui.SliderFlags.CLAMP_ON_INPUT

Path = tuple[Any, ...]
Commit = Callable[[Any], object]


class ValueSlot(NamedTuple):
    """A place that holds a value."""

    path: Path
    commit: Commit
    """Puts another value there."""
    rule: Rule | None = None
    types: tuple[Any, ...] = ()


class FieldWidgets:
    """Shows an object. A change is handed to `later` as a function, to be made between steps."""

    def __init__(self, later: Callable[[Callable[[], object]], None]) -> None:
        self._later = later
        self._root: object = None
        self._typed: dict[tuple[int, Path], Any] = {}
        """By its object and path, a number that is still being typed."""
        self._set: Callable[[Path, Any], object] = lambda *_: None
        self._button: Callable[[str], Callable[[], object] | None] = lambda _: None

    def show(
        self,
        root: object,
        set_at: Callable[[Path, Any], object],
        saver: Callable[[str], Callable[[], object] | None] = lambda _: None,
    ) -> None:
        """`saver(field)` may give a function, which the field then offers on a button."""
        self._root, self._set, self._button = root, set_at, saver
        whole = ValueSlot((), partial(set_at, ()))
        if _items(root) or dataclasses.is_dataclass(root):
            self._show_items(root, whole)
        elif isinstance(root, Real | str | Enum):
            self._row("value", root, whole)

    def _show_items(self, holder: Any, slot: ValueSlot) -> None:
        kind: type = type(holder)
        layout = layout_of(kind)
        is_value = isinstance(holder, tuple) or bool(layout and layout.is_value)
        for number, (key, value) in enumerate(_items(holder)):
            path = (*slot.path, key)
            commit: Commit = partial(self._set, path)
            if is_value:
                commit = partial(_commit_copy, slot.commit, holder, key)
            types = types_of(kind).get(key, ()) if layout else ()
            imgui.push_id(number)
            self._row(str(key), value, ValueSlot(path, commit, rule_for(holder, key), types))
            imgui.pop_id()
        if isinstance(holder, list | tuple | dict) and len(holder) > MOST_ITEMS:
            imgui.text_disabled(f"and {len(holder) - MOST_ITEMS:,} more")

    def _row(self, label: str, value: Any, slot: ValueSlot) -> None:
        is_tree = _items(value) and not _is_short_tuple(value) and len(slot.path) < MOST_DEPTH
        if is_tree:
            is_open = imgui.tree_node("node", label)
        else:
            imgui.align_text_to_frame_padding()
            imgui.text(label if len(label) <= 16 else label[:15] + "~")
        imgui.set_item_tooltip(label + (f": {slot.rule.wanted}" if slot.rule else ""))
        self._menu(value, slot)
        imgui.same_line(LABEL_PIXELS + imgui.get_style().indent_spacing * (len(slot.path) - 1))
        save = self._button(label) if len(slot.path) == 1 else None
        imgui.set_next_item_width(-BUTTON_PIXELS if save else -1)
        if is_tree:
            imgui.text_disabled(type(value).__name__)
        else:
            self._widget(value, slot)
        if save:
            imgui.same_line()
            if imgui.button("save"):
                self._later(save)
            imgui.set_item_tooltip("Write this value to the prefab's file")
        if is_tree and is_open:
            self._show_items(value, slot)
            imgui.tree_pop()

    def _menu(self, value: Any, slot: ValueSlot) -> None:
        """A right click on a name takes a value of another type, such as None."""
        if imgui.begin_popup_context_item("menu"):
            imgui.text_disabled("A Python value, then Enter:")
            if imgui.is_window_appearing():
                imgui.set_keyboard_focus_here()
            if self._literal(repr(value) if _is_literal(value) else "", slot):
                imgui.close_current_popup()
            imgui.end_popup()

    def _widget(self, value: Any, slot: ValueSlot) -> None:
        if isinstance(value, bool):
            changed, new = imgui.checkbox("##value", value)
        elif isinstance(value, Enum) and not isinstance(value, Flag):
            members = list(type(value))
            changed, at = imgui.combo("##value", members.index(value), [it.name for it in members])
            new = members[at]  # type: ignore[assignment]
        elif isinstance(value, str):
            changed, new = imgui.input_text("##value", value, _ON_ENTER)  # type: ignore[assignment]
        else:
            if _is_number(value):
                self._number(value, slot)
            elif _is_short_tuple(value):
                self._numbers(value, slot)
            elif _is_literal(value):
                self._literal(repr(value), slot)
            else:
                imgui.text_disabled(reprlib.repr(value))
            return
        if changed:
            self._later(partial(slot.commit, new))

    def _literal(self, text: str, slot: ValueSlot) -> bool:
        entered, text = imgui.input_text("##literal", text, _ON_ENTER)
        if entered:
            self._later(lambda: slot.commit(_parsed(text)))
        return entered

    def _numbers(self, numbers: tuple[Any, ...], slot: ValueSlot) -> None:
        span = getattr(slot.rule, "span", None)
        if len(numbers) == 3 and (span == BYTE.span or _is_named_as_color(numbers, slot)):
            red, green, blue = (it / 255 for it in numbers)
            changed, color = imgui.color_edit3("##value", (red, green, blue))
            if changed:
                self._later(partial(slot.commit, tuple(round(255 * it) for it in color)))
            return
        width = imgui.calc_item_width() / len(numbers) - 2
        for at, number in enumerate(numbers):
            imgui.push_id(at)
            if at:
                imgui.same_line(spacing=2)
            imgui.set_next_item_width(width)
            commit = partial(_commit_copy, slot.commit, numbers, at)
            types = (float,) if span else ()
            self._number(number, ValueSlot((*slot.path, at), commit, slot.rule, types))
            imgui.pop_id()

    def _number(self, value: Any, slot: ValueSlot) -> None:
        """A drag changes the game as it goes, and a typed number only once it is complete."""
        key = id(self._root), slot.path
        low, high = getattr(slot.rule, "span", (-math.inf, math.inf))
        shown, is_narrow = self._typed.get(key, value), high - low <= SLIDER_SPAN
        new: float
        if isinstance(value, Integral) and float not in slot.types:
            bounds = int(max(low, -_INT_LIMIT)), int(min(high, _INT_LIMIT))
            if is_narrow:
                changed, new = imgui.slider_int("##value", int(shown), *bounds, flags=_CLAMP)
            else:
                changed, new = imgui.drag_int("##value", int(shown), 0.2, *bounds, flags=_CLAMP)
        else:
            if is_narrow:
                changed, new = imgui.slider_float("##value", float(shown), low, high, flags=_CLAMP)
            else:
                bounds_ = max(low, -1e30), min(high, 1e30)
                speed = min(max(abs(value) / 100, 0.01), 1.0)
                changed, new = imgui.drag_float(
                    "##value", float(shown), speed, *bounds_, "%g", _CLAMP
                )
            new = float(f"{new:.6g}")  # ImGui's floats have 32 bits.
        if changed:
            self._typed[key] = new
        is_typing = imgui.is_item_active() and imgui.get_io().want_text_input
        if key in self._typed and not is_typing and (new := self._typed.pop(key)) != value:
            self._later(partial(slot.commit, new))


_ON_ENTER = imgui.InputTextFlags.ENTER_RETURNS_TRUE


def _items(holder: Any) -> list[tuple[Any, Any]]:
    if names := fields_of(holder):
        return [(name, getattr(holder, name)) for name in names]
    if isinstance(holder, dict):
        return list(islice(holder.items(), MOST_ITEMS))
    return list(enumerate(holder[:MOST_ITEMS])) if isinstance(holder, list | tuple) else []


def _commit_copy(commit: Commit, holder: Any, key: Any, value: Any) -> None:
    """For what cannot be changed in place."""
    if type(key) is int:
        commit((*holder[:key], value, *holder[key + 1 :]))
    elif isinstance(holder, tuple):
        commit(holder._replace(**{key: value}))  # type: ignore[attr-defined]
    else:
        commit(dataclasses.replace(holder, **{key: value}))


def _is_number(value: Any) -> bool:
    limit = _INT_LIMIT if isinstance(value, Integral) else 1e30
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    return is_real and bool(abs(value) <= limit)


def _is_short_tuple(value: Any) -> bool:
    return type(value) is tuple and 0 < len(value) <= 4 and all(map(_is_number, value))


def _is_named_as_color(numbers: tuple[Any, ...], slot: ValueSlot) -> bool:
    is_named = any(word in str(slot.path[-1:]) for word in ("color", "tint", "background"))
    return is_named and all(map(BYTE.allows, numbers))


def _is_literal(value: Any) -> bool:
    if type(value) in (list, tuple, set):
        return len(value) <= MOST_ITEMS and all(type(it) in (int, float, str) for it in value)
    return (
        value is None
        or type(value) in (bool, int, float, str)
        or (type(value) is dict and not value)
    )


def _parsed(text: str) -> Any:
    if text.strip() in ("inf", "-inf"):
        return float(text)
    try:
        return ast.literal_eval(text.strip())
    except (SyntaxError, ValueError):
        raise HyperViewError(f'{text!r} is no Python value, such as 2, "a" or None') from None
