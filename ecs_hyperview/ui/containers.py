"""The widgets that lay others out. `gap` and `padding` are pixels, by default the theme's."""

from typing import Unpack

from ecs_hyperview.components.rules import is_whole
from ecs_hyperview.components.widgets import UiBox
from ecs_hyperview.ui.handle import Common, Widget, make


def column(*widgets: Widget, gap: float | None = None, **common: Unpack[Common]) -> Widget:
    """One below the other, all as wide as the widest."""
    return make("", UiBox(gap=gap), inner=widgets, **common)


def row(*widgets: Widget, gap: float | None = None, **common: Unpack[Common]) -> Widget:
    """Side by side. Those that `grow` share the spare width."""
    return make("", UiBox(columns=0, gap=gap), inner=widgets, **common)


def grid(
    *widgets: Widget, columns: int, gap: float | None = None, **common: Unpack[Common]
) -> Widget:
    """In rows of equal cells."""
    if not (is_whole(columns) and columns >= 1):
        raise ValueError(f"a grid's columns is {columns!r}; it must be a whole number, 1 or more")
    return make("", UiBox(columns=columns, gap=gap), inner=widgets, **common)


def scroll(*widgets: Widget, gap: float | None = None, **common: Unpack[Common]) -> Widget:
    """A column that scrolls, within its `height` or else in the room that its menu has left."""
    return make("", UiBox(gap=gap, shrinks=True), inner=widgets, **common)


def panel(
    *widgets: Widget,
    gap: float | None = None,
    padding: float | None = None,
    **common: Unpack[Common],
) -> Widget:
    """A column on the theme's panel."""
    return make("", UiBox(gap=gap, padding=padding, panel=True), inner=widgets, **common)


def spacer(size: float | None = None) -> Widget:
    """Empty room: `size` pixels of it, or else all that its container has to spare."""
    return make("", width=size, height=size)
