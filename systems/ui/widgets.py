"""The calls that make widgets. A container's `gap` and `padding` are pixels."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, Unpack

from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rich import TextLike, as_text, tr
from ecs_hyperview.components.rules import is_whole
from ecs_hyperview.components.widgets import (
    UiBox,
    UiButton,
    UiChoice,
    UiLabel,
    UiPicture,
    UiRebind,
    UiSlider,
    UiTextField,
    UiToggle,
)
from ecs_hyperview.kernel.fields.schema import Constructor
from ecs_hyperview.systems.ui.handle import Common, Widget, make

_T = TypeVar("_T")
_BACK = tr("Back")
_Color = tuple[int, ...] | str | None
_new_label = Constructor(UiLabel, "source size color")
_new_button = Constructor(UiButton, "on_press icon detail closes")


def label(
    text: TextLike | Callable[[], object],
    *,
    size: float | None = None,
    color: _Color = None,
    **common: Unpack[Common],
) -> Widget:
    """Text that wraps. A function is asked for it in each step."""
    words, source = (as_text(text()), text) if callable(text) else (text, None)
    return make(words, _new_label(source, size, color), common)


def heading(
    text: TextLike, *, size: float | None = None, color: _Color = None, **common: Unpack[Common]
) -> Widget:
    """A label in large letters."""
    return make(text, UiLabel(size=size, color=color, role="heading"), common)


def picture(image: ImageRef, **common: Unpack[Common]) -> Widget:
    """A picture at its own size, or as large as fits `width` and `height`."""
    return make("", UiPicture(image=image), common)


def button(
    label: TextLike,
    on_press: Callable[[], object] | None = None,
    *,
    icon: ImageRef | None = None,
    detail: TextLike = "",
    closes: bool = False,
    **common: Unpack[Common],
) -> Widget:
    """Calls `on_press()`. With `closes`, it closes its menu first. `detail` is a second line."""
    return make(label, _new_button(on_press, icon, detail, closes), common)


def back(
    label: TextLike = _BACK, on_press: Callable[[], object] | None = None, **common: Unpack[Common]
) -> Widget:
    """A button that closes its menu, and that Escape and `pad_b` press too."""
    return make(label, UiButton(on_press=on_press, closes=True, is_back=True), common)


def slider(
    label: TextLike,
    value: float,
    *,
    step: float = 0.1,
    low: float = 0.0,
    high: float = 1.0,
    on_change: Callable[[float], object] | None = None,
    **common: Unpack[Common],
) -> Widget:
    """A number from `low` to `high`. One from 0 to 1 is shown as a percentage."""
    widget = make(label, UiSlider(low=low, high=high, step=step, on_change=on_change), common)
    if low >= high:
        raise ValueError(f"{widget!r}: low is {low!r}; it must be below high, which is {high!r}")
    widget.value = value
    return widget


def toggle(
    label: TextLike,
    value: bool,
    *,
    on_change: Callable[[bool], object] | None = None,
    **common: Unpack[Common],
) -> Widget:
    """A switch."""
    return make(label, UiToggle(value=value, on_change=on_change), common)


def choice(
    label: TextLike,
    options: Iterable[_T],
    value: _T | None = None,
    *,
    on_change: Callable[[_T], object] | None = None,
    **common: Unpack[Common],
) -> Widget:
    """One of the options, each shown by `str`. It begins on `value`, or else on the first."""
    if isinstance(options, str):
        raise TypeError(f"the choice {label!r} takes a list of options, not the text {options!r}")
    widget = make(label, UiChoice(options=tuple(options), on_change=on_change), common)
    if value is not None:
        widget.value = value
    return widget


def text_field(
    label: TextLike,
    value: str = "",
    *,
    placeholder: TextLike = "",
    max_length: int = 200,
    on_change: Callable[[str], object] | None = None,
    on_submit: Callable[[str], object] | None = None,
    **common: Unpack[Common],
) -> Widget:
    """A line that the player types while it has the focus. Enter calls `on_submit(value)`."""
    calls: dict[str, Any] = {"on_change": on_change, "on_submit": on_submit}
    field = UiTextField(placeholder=placeholder, max_length=max_length, **calls)
    widget = make(label, field, common)
    widget.value = value
    return widget


def rebind(
    label: TextLike,
    action: str,
    *,
    player: int = 0,
    on_change: Callable[[str], object] | None = None,
    words: Mapping[str, TextLike] | None = None,
    **common: Unpack[Common],
) -> Widget:
    """Shows an action's controls. Once activated, it gives the action the next one pressed."""
    own = tuple((words or {}).items())
    return make(
        label, UiRebind(action=action, player=player, on_change=on_change, words=own), common
    )


def column(*widgets: Widget, gap: float | None = None, **common: Unpack[Common]) -> Widget:
    """One below the other, all as wide as the widest."""
    return make("", UiBox(gap=gap), common, widgets)


def row(*widgets: Widget, gap: float | None = None, **common: Unpack[Common]) -> Widget:
    """Side by side. Those that `grow` share the spare width."""
    return make("", UiBox(columns=0, gap=gap), common, widgets)


def grid(
    *widgets: Widget, columns: int, gap: float | None = None, **common: Unpack[Common]
) -> Widget:
    """In rows of equal cells."""
    if not (is_whole(columns) and columns >= 1):
        raise ValueError(f"a grid's columns is {columns!r}; it must be a whole number, 1 or more")
    return make("", UiBox(columns=columns, gap=gap), common, widgets)


def scroll(*widgets: Widget, gap: float | None = None, **common: Unpack[Common]) -> Widget:
    """A column that scrolls, within its `height` or else in the room that its menu has left."""
    return make("", UiBox(gap=gap, shrinks=True), common, widgets)


def panel(
    *widgets: Widget,
    gap: float | None = None,
    padding: float | None = None,
    **common: Unpack[Common],
) -> Widget:
    """A column on the theme's panel."""
    return make("", UiBox(gap=gap, padding=padding, panel=True), common, widgets)


def spacer(size: float | None = None) -> Widget:
    """Empty room: `size` pixels of it, or else all that its container has to spare."""
    return make("", None, {"width": size, "height": size})
