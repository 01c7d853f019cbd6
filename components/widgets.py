"""The parts of menus. Every widget is an entity with a UiNode and one of the kinds below.

Games make and change them through `hv.ui`, so only the events are public.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from ecs_hyperview.components.gob import IMAGE
from ecs_hyperview.components.paint import PAINT
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rich import TextLike
from ecs_hyperview.components.rules import (
    COUNT,
    ENTITY,
    NOT_NEGATIVE,
    POSITIVE,
    Count,
    Entity,
    Finite,
    NotNegative,
    Point,
    Positive,
    Rule,
    component,
    is_whole,
    optional,
)
from ecs_hyperview.components.text import ALIGN, MAX_CHARACTERS, SIZE, TEXT, WORDS

Align = Literal["left", "center", "right"]
_CALLBACK = optional(Rule(callable, "a function, given without brackets"))
_ENTITIES = Rule(
    lambda it: isinstance(it, tuple) and min(map(operator.index, it), default=1) > 0, "entities"
)
_OPTIONS = Rule(lambda it: isinstance(it, tuple) and it, "one or more options")
_LENGTH = Rule(lambda n: is_whole(n) and 1 <= n <= MAX_CHARACTERS, f"from 1 to {MAX_CHARACTERS}")
_BOOL = Rule(lambda value: isinstance(value, bool), "True or False")

Words = Annotated[str, WORDS]
Shown = Annotated[TextLike, TEXT]
Callback = Annotated[Callable[..., object] | None, _CALLBACK]
_Length = Annotated[float | None, optional(NOT_NEGATIVE)]
_MaybeEntity = Annotated[int | None, optional(ENTITY)]


@component
@dataclass(slots=True, kw_only=True)
class UiNode:
    """What every widget has."""

    label: Shown = ""
    name: Words = ""
    """What events and `hv.ui.find` call it."""
    enabled: bool = True
    visible: bool = True
    width: _Length = None
    """In HUD pixels. None fits what it shows, or its container."""
    height: _Length = None
    grow: bool | None = None
    """Whether it takes a share of a row's spare width. By default, all but labels and pictures."""
    align: Annotated[Align | None, optional(ALIGN)] = None
    """For its text and what it contains. None is as its container has it."""


@component
@dataclass(slots=True, kw_only=True)
class UiMenu:
    """Marks the outermost container, which stands on the screen."""

    anchor: Point = (0.5, 0.5)
    """Its place, from (0, 0) at the top left of the screen to (1, 1)."""
    margin: _Length = None
    """Pixels kept clear at the edges of the screen."""
    modal: bool = True
    """Whether it takes keys and pads, and covers earlier menus. If not, it takes only clicks."""
    overlay: bool = False
    """Whether earlier menus show behind it, dimmed."""
    pause: bool = False
    was_paused: bool = False
    """State: whether the game had paused itself too, which a save's `paused` cannot tell."""
    player: Annotated[int | None, optional(COUNT)] = None
    on_back: Callback = None
    focus: _MaybeEntity = None
    down: _MaybeEntity = None
    """State: the widget on which the left mouse button is held."""


@component
@dataclass(slots=True, kw_only=True)
class UiBox:
    """Lays its children out in rows, and scrolls if they do not fit."""

    children: Annotated[tuple[int, ...], _ENTITIES] = ()
    columns: Count = 1
    """With 0, all are in one row, each as wide as it needs."""
    gap: _Length = None
    padding: _Length = None
    min_width: NotNegative = 0.0
    panel: bool = False
    """Whether the theme's panel is drawn behind it."""
    shrinks: bool = False
    """Whether it gives up height, and scrolls, to spare its container that."""
    offset: NotNegative = 0.0
    """State: the pixels scrolled past."""


@component
@dataclass(slots=True, kw_only=True)
class UiLabel:
    """Shows its node's label, wrapped."""

    source: Callback = None
    """Asked for the label in each step."""
    size: Annotated[float | None, optional(SIZE)] = None
    color: Annotated[tuple[int, ...] | str | None, optional(PAINT)] = None
    role: Annotated[
        str, Rule(lambda it: it in ("body", "heading", "accent"), "'body', 'heading' or 'accent'")
    ] = "body"


@component
@dataclass(slots=True, kw_only=True)
class UiPicture:
    """Shows a picture, which keeps its shape."""

    image: Annotated[ImageRef, IMAGE]


@component
@dataclass(slots=True, kw_only=True)
class UiButton:
    on_press: Callback = None
    icon: Annotated[ImageRef | None, optional(IMAGE)] = None
    detail: Shown = ""
    """A second, smaller line."""
    closes: bool = False
    is_back: bool = False
    """Whether Escape and `pad_b` press it."""


@component
@dataclass(slots=True, kw_only=True)
class UiSlider:
    value: Finite = 0.0
    low: Finite = 0.0
    high: Finite = 1.0
    step: Positive = 0.1
    on_change: Callback = None


@component
@dataclass(slots=True, kw_only=True)
class UiToggle:
    value: Annotated[bool, _BOOL] = False
    on_change: Callback = None


@component
@dataclass(slots=True, kw_only=True)
class UiChoice:
    options: Annotated[tuple[Any, ...], _OPTIONS]
    index: Count = 0
    on_change: Callback = None

    @property
    def value(self) -> Any:
        return self.options[self.index % len(self.options)]


@component
@dataclass(slots=True, kw_only=True)
class UiTextField:
    value: Words = ""
    placeholder: Shown = ""
    max_length: Annotated[int, _LENGTH] = 200
    on_change: Callback = None
    on_submit: Callback = None
    caret: Count = 0
    """State: how many characters lie before it."""
    mark: Count = 0
    """State: the other end of the selection."""
    first: Count = 0
    """State: the characters scrolled past."""


@component
@dataclass(slots=True, kw_only=True)
class UiKeypad:
    """Marks a menu of keys, with which a gamepad writes in a text field."""

    field: Entity


@component
@dataclass(slots=True, kw_only=True)
class UiRebind:
    action: Words
    player: Count = 0
    on_change: Callback = None
    words: tuple[tuple[str, TextLike], ...] = ()
    """What shows in place of some of the framework's English."""
    waiting: Count = 0
    """State: for how many more steps it waits for a control."""


@component
@dataclass(slots=True, kw_only=True)
class UiDialogue:
    """Types its node's label out, a page at a time."""

    lines: Annotated[int, _LENGTH] = 3
    speed: Annotated[float | None, optional(POSITIVE)] = 45.0
    """Characters a second. None shows each page at once."""
    choices: _MaybeEntity = None
    """The container of the answers, which shows after the last page."""
    on_answer: Callback = None
    page: Count = 0
    typed: NotNegative = 0.0
    """State: how many characters of the page show."""


@component
@dataclass(slots=True, kw_only=True)
class UiLine:
    """Marks a dialogue box that a sequence waits for."""

    asked: Count
    """The step in which the sequence last asked. Once it stops, it has been cancelled."""
    answer: Count = 0


KINDS = (
    *(UiBox, UiLabel, UiPicture, UiButton, UiSlider),
    *(UiToggle, UiChoice, UiTextField, UiRebind, UiDialogue),
)


@dataclass(slots=True)
class WidgetPressed:
    """The player pressed a button, or Enter in a text field."""

    entity: int
    name: str


@dataclass(slots=True)
class WidgetChanged:
    """The player changed a widget's value."""

    entity: int
    name: str
    value: Any


@dataclass(slots=True)
class MenuClosed:
    """A menu's entity has gone, with all of its widgets."""

    entity: int
    name: str


@dataclass(slots=True)
class Answered:
    """The player ended a dialogue box."""

    entity: int
    name: str
    answer: TextLike | None
    """The choice, or None if there were none."""
